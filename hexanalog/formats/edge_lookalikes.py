"""Tables that could pass for an edge list, and would then give another graph."""

import re
from collections.abc import Sequence

from hexanalog.basics.errors import InputError, notify
from hexanalog.formats.table import Row, counts_rows

_ZERO = re.compile(r"|-|0([.,]0*)?(e\+00)?")  # empty, `-`, `0`, `0,0` or `0.000e+00`
_MOST_TITLE_ROWS = 5


def refuse_matrix(rows: Sequence[Row]) -> None:
    for start in range(min(_MOST_TITLE_ROWS, len(rows) - 2)):
        if _has_names_on_both_sides(rows[start], rows[start + 1 :]) or _has_empty_diagonal(rows[start:]):
            raise InputError(
                f"{rows[start].where} starts an adjacency matrix, which is not read. "
                "Save it as an edge list, with a line for each link under the header from,to,ohms."
            )


def _has_names_on_both_sides(titles: Row, rows: Sequence[Row]) -> bool:
    """Whether the last titles are the rows' first cells, in order, as over and beside a matrix."""
    size = len(rows)
    names = titles.filled[-size:]
    if len(names) < size or names != [row.filled[0] for row in rows]:
        return False
    has_cell_for_each_name = max(len(row.cells) for row in rows) > size
    # The links `a b`, `a 1 5` and `b 1 5` pass all that. A matrix so small shows itself by its empty corner.
    has_empty_corner = not titles.cells[0]
    return has_cell_for_each_name and (size > 2 or has_empty_corner)


def _has_empty_diagonal(rows: Sequence[Row]) -> bool:
    """Whether they make a square with zeros down its diagonal, perhaps after one column of names."""
    name_columns = len(rows[0].cells) - len(rows)
    if name_columns not in (0, 1):
        return False
    return all(
        len(row.cells) == len(rows[0].cells) and _ZERO.fullmatch(row.cells[name_columns + index])
        for index, row in enumerate(rows)
    )


def refuse_neighbour_rows(rows: Sequence[Row]) -> None:
    """Where nodes are numbers, `1 2 3` could be a link of 3 Ω, or a node and its two neighbours."""
    lists = [row.filled for row in rows]
    are_ragged = len({len(cells) for cells in lists}) > 1
    if are_ragged and _starts_with_metis_counts(lists):
        raise InputError(f"{rows[0].where} starts METIS's list of neighbours. Save it as an edge list.")
    if not _could_list_neighbours(lists):
        return
    nodes = {cell for cells in lists for cell in cells[:2]}
    wide = [row for row in rows if len(row.filled) > 2]
    naming_nodes = [row for row in wide if row.filled[2] in nodes]
    if naming_nodes and (are_ragged or naming_nodes == wide):
        raise InputError(
            f"{naming_nodes[0].where} could be a node and its neighbours, since its third cell is a node. "
            "If so, end the file's name in .adjlist and part it by spaces. If it is a link, add a header "
            "such as from,to,ohms."
        )


def _starts_with_metis_counts(lists: Sequence[list[str]]) -> bool:
    """METIS counts the nodes and links, and then lists each node's neighbours, and so each link twice."""
    counts, *neighbours = lists
    link_count = sum(map(len, neighbours)) / 2
    return counts == [str(len(neighbours)), f"{link_count:g}"]


def _could_list_neighbours(lists: Sequence[list[str]]) -> bool:
    """A list of neighbours gives each node one row, and names no node twice in it."""
    has_row_for_each = len({cells[0] for cells in lists}) == len(lists)
    return has_row_for_each and all(len(set(cells)) == len(cells) for cells in lists)


def notice_row_numbers(rows: Sequence[Row]) -> None:
    """`1 a b` and `2 b c` may be numbered links. Only a path numbers its second nodes too."""
    if len(rows) > 3 and all(len(row.filled) > 2 for row in rows):
        tails = [row.cells[0] for row in rows]
        heads = [row.cells[1] for row in rows]
        is_path = counts_rows([tails[0], *heads])
        if counts_rows(tails) and not is_path:
            notify("The first column is read as nodes, though it counts the rows. If it isn't, add a header.")
