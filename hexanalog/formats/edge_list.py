"""Edge lists: a link on each line, as `node node [ohms] [name]` or under a header in any order.

Above the links there may be a title, a table of the nodes, or their counts. Any other row is refused.
"""

import ast
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import takewhile
from typing import Any, NamedTuple

from hexanalog.basics.errors import InputError, notify
from hexanalog.basics.phrases import listing, quoted
from hexanalog.formats.edge_header import ATTRIBUTE_KEYS, NUMBER, Header, find_header
from hexanalog.formats.edge_lookalikes import notice_row_numbers, refuse_matrix, refuse_neighbour_rows
from hexanalog.formats.link_attributes import (
    DRAWING_KEYS,
    NAME_KEYS,
    OHMS_KEYS,
    Graph,
    attribute_key,
    is_unit,
    link_from_attributes,
    linked_nodes,
    unit_prefix,
)
from hexanalog.formats.table import (
    SPACES,
    Columns,
    Row,
    check_thousands,
    read_table,
    report_unread,
    words_of,
    write_rows,
)
from hexanalog.games.graph import Link, check_link_count

MAKE_IT_PLAIN = (
    "A line is one link, and not a list of neighbours. Add a header such as from,to,ohms,name, part every "
    "line in the same way, and put quotation marks round a name with spaces."
)

_ATTRIBUTE_DICT = re.compile(r"[\s,;](\{.*\})\s*$")
_NUMPY_NUMBER = re.compile(r"\b(?:np|numpy)\.(?:float\d+|u?int\d+|str_)\(([^()\n]*)\)")  # np.float64(2.5)
_GRID_NODE = re.compile(r"(?<!\S)\(-?\d+(?:, -?\d+)+\)(?!\S)")  # networkx's (0, 1)
_COUNTS = re.compile(r"(?P<nodes>\d{1,9})( (?P=nodes))? (?P<links>\d{1,9})")
_ARROWS = ("-", "--", "->", "<->", "–", "—")
_MOST_CELLS = 4


class _LinkRow(NamedTuple):
    """A row's cells, by what they stand for."""

    row: Row
    tail: str
    head: str
    attributes: dict[str, str]


def read_edge_list(text: str) -> Graph:
    """The links in the file's order. A refusal names its line."""
    # Counted roughly first, since parsing a file far past the limit would be slow.
    check_link_count(len(re.findall(r"^[ \t]*\w", text, re.MULTILINE)) // 2)
    text, dicts = _without_python(text)
    table = read_table(text)
    refuse_matrix(table.rows)

    if header := find_header(table):
        above = header.above
        found = _under_header(header, table.separator)
    else:
        above, rows = _split_off_title(table.rows)
        refuse_neighbour_rows(rows)
        notice_row_numbers(rows)
        found = _by_place(_without_counts(rows))
    if not header or table.separator == SPACES:
        _check_names(found)
    check_thousands(_resistances(found), table.separator)
    _notice_stated_unit([*above, *table.comments], header)

    links = [_link(each, dicts.get(each.row.line, {})) for each in found]
    lines = [each.row.line for each in found]
    nodes = linked_nodes(links)
    labels = _labels(above, nodes, table.separator)
    report_unread(above, lambda row: row.filled[0] not in labels and _could_be_link(row, nodes))
    return Graph(links, labels=labels, lines=lines)


def write_edge_list(links: Iterable[Link]) -> str:
    return write_rows([("from", "to", "ohms", "name"), *links])


def _without_python(text: str) -> tuple[str, dict[int, dict[Any, Any]]]:
    """networkx writes `(0, 0) (0, 1) {'weight': 2}`. This gives a plain table, and each line's dictionary."""
    if _GRID_NODE.match(text):
        text = _GRID_NODE.sub(r'"\g<0>"', text)
    lines = _NUMPY_NUMBER.sub(r"\1", text).split("\n")
    dicts = {}
    for index, line in enumerate(lines):
        if len(line) < 2000 and (found := _ATTRIBUTE_DICT.search(line)):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                dicts[index + 1] = {**ast.literal_eval(found[1])}
                lines[index] = line[: found.start()]
    return "\n".join(lines), dicts


def _under_header(header: Header, separator: str) -> list[_LinkRow]:
    attributes = _attribute_places(header, separator)
    columns = Columns(
        header.row, {"tail": header.tail, "head": header.head} | attributes, header.below, DRAWING_KEYS
    )
    found = []
    for row in header.below:
        given = columns.cells_of(row)
        found.append(_LinkRow(row, given.pop("tail"), given.pop("head"), given))
    return found


def _attribute_places(header: Header, separator: str) -> dict[str, int]:
    """The columns of resistances and names by their titles. One that holds only units is `unit`."""
    places: dict[str, int] = {}
    for place, title in enumerate(header.row.cells):
        if place in (header.tail, header.head):
            continue
        cells = {row.cell(place) for row in header.below} - {""}
        key = attribute_key(title)
        if cells and key not in NAME_KEYS and all(map(_is_unit_or_prefix, cells)):
            places.setdefault("unit", place)
        elif separator == SPACES and not cells and unit_prefix(title):  # `R kOhm` was meant as one title
            raise InputError(
                f"{header.row.where}: nothing stands under {quoted(title)}. Write a title as one word."
            )
        elif key in ATTRIBUTE_KEYS:
            places.setdefault(title, place)
        if key in OHMS_KEYS and separator in (",", SPACES):
            _notice_split_number(header.below, place, separator)
    return places


def _is_unit_or_prefix(cell: str) -> bool:
    return is_unit(cell) or cell in ("k", "K", "M", "meg", "Meg", "MEG")


def _notice_split_number(rows: Sequence[Row], place: int, separator: str) -> None:
    """Under `ohms,name`, `4,7` is a link of 4 Ω named 7, which is likely only if all names are numbers."""
    split = [row for row in rows if row.cell(place).isdecimal() and row.cell(place + 1).isdecimal()]
    if split and not all(row.cell(place + 1).isdecimal() for row in rows):
        cells = separator.join(split[0].cells[place : place + 2])
        notify(f"On {split[0].where}, {cells} is read as two cells. If it is one number, join them.")


def _split_off_title(rows: list[Row]) -> tuple[list[Row], list[Row]]:
    """With no header, the links start at the first row that is neither one cell nor a sentence."""
    mentions = Counter(cell for row in rows for cell in row.filled)

    def is_title(row: Row) -> bool:
        words = row.filled
        if len(words) < _MOST_CELLS:
            return len(words) == 1
        starts_like_a_link = any(mentions[word] > 1 or word in _ARROWS for word in words[:2])
        return not (starts_like_a_link or NUMBER.match(words[2]))

    titles = list(takewhile(is_title, rows[:-1]))
    return titles, rows[len(titles) :]


def _without_counts(rows: list[Row]) -> list[Row]:
    """A first line such as `4 5` or `4 4 5` may give the numbers of nodes and of links."""
    counts = _COUNTS.fullmatch(" ".join(rows[0].filled)) if len(rows) > 1 else None
    if not counts:
        return rows
    first, *links = rows
    node_count = int(counts["nodes"])
    link_count = int(counts["links"])
    nodes = {cell for row in links for cell in row.filled[:2]}
    if link_count == len(links) and node_count >= len(nodes):
        notify(f"Line {first.line} is read as the counts of nodes and links. If it is a link, add a header.")
        return links
    could_be_miscounted = abs(link_count - len(links)) < 3 or counts["links"] not in nodes
    if node_count == len(nodes) and could_be_miscounted:
        notify(f"Line {first.line} is read as a link, since it doesn't fit as counts of nodes and links.")
    return rows


def _by_place(rows: Sequence[Row]) -> list[_LinkRow]:
    """`node node [ohms] [name]`, perhaps with an arrow between the nodes."""
    # A spreadsheet may leave whole columns empty, and so do tabs that line the cells up.
    places = sorted({place for row in rows for place, cell in enumerate(row.cells) if cell})
    found = []
    for row in rows:
        tail, head, *others = [*map(row.cell, places), "", ""]  # a missing node is refused later
        rest = [cell for cell in others if cell]
        if head in _ARROWS and rest:
            head = rest.pop(0)
        found.append(_LinkRow(row, tail, head, _untitled_attributes(rest, row.where)))
    return found


def _untitled_attributes(cells: Sequence[str], where: str) -> dict[str, str]:
    """At most one resistance, one unit after it, and one name."""
    attributes: dict[str, str] = {}
    for cell in cells:
        if "ohms" in attributes and _is_unit_or_prefix(cell):
            kind = "unit"
        else:
            kind = "ohms" if NUMBER.match(cell) else "name"
        if kind in attributes:
            raise InputError(f"{where}: can't tell what {listing(cells)} stand for. {MAKE_IT_PLAIN}")
        attributes[kind] = cell
    return attributes


def _check_names(found: Sequence[_LinkRow]) -> None:
    """Without a header, or among spaces, only the names can show that the cells are not the ones meant."""
    nodes = {node for each in found for node in (each.tail, each.head)}
    for row, tail, head, _ in found:
        for cell in row.filled:
            if cell in nodes and cell not in (tail, head) and not NUMBER.match(cell):
                raise InputError(
                    f"{row.where}: {quoted(cell)} is also a node, so it can't be the name of this link. "
                    + MAKE_IT_PLAIN
                )


def _resistances(found: Sequence[_LinkRow]) -> list[tuple[str, str]]:
    return [
        (each.row.where, cell)
        for each in found
        for title, cell in each.attributes.items()
        if attribute_key(title) in OHMS_KEYS
    ]


def _notice_stated_unit(remarks: Iterable[Row], header: Header | None) -> None:
    """A unit that follows no number, as in `All values in kΩ`, is read only in the header."""
    for row in remarks:
        words = re.findall(r"(?<![\w.])(?<!\d )[^\W\d]+", row.text)
        units = [word for word in words if is_unit(word) and unit_prefix(word)]
        if units and not (header and header.row.line == row.line):
            notify(f"The words {quoted(row.text)} are not read. Put the unit in a title: from,to,{units[0]}.")


def _link(found: _LinkRow, more: dict[Any, Any]) -> Link:
    row, tail, head, attributes = found
    if not (tail and head):
        raise InputError(
            f"{row.where}: a link needs two nodes, but this is {quoted(row.text)}. {MAKE_IT_PLAIN}"
        )
    return link_from_attributes(tail, head, more | attributes, row.where)


def _labels(above: Sequence[Row], nodes: set[str], separator: str) -> dict[str, str]:
    """The nodes' labels, if a table of all the nodes stands above the links."""
    labels = {}
    for row in above:
        node, *rest = row.filled
        label = " ".join(rest if separator == SPACES else rest[:1])
        is_link = label != node and not nodes.isdisjoint(rest[:1])
        if node in nodes and not is_link:
            labels[node] = label
    return labels if labels.keys() == nodes else {}


def _could_be_link(title: Row, nodes: set[str]) -> bool:
    """Either as it was split, or if it is parted in another way than the rest."""
    if not nodes.isdisjoint(title.filled[:2]):
        return True
    words = words_of(" ".join(title.filled))
    return len(words) <= _MOST_CELLS and not nodes.isdisjoint(words[:1])
