"""An edge list's header, as people write it or as NumPy, pandas, R and SPICE imply it."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from hexanalog.basics.errors import notify
from hexanalog.formats.link_attributes import NAME_KEYS, OHMS_KEYS, attribute_key
from hexanalog.formats.table import SPACES, UNIT_KEYS, Row, Table, split_cells

ATTRIBUTE_KEYS = (*OHMS_KEYS, *NAME_KEYS, *UNIT_KEYS)
NUMBER = re.compile(r"[+\-−]?([.,]?\d|nan$|inf$|infinity$)", re.IGNORECASE)

_TAILS = re.compile("from|source|src|tail|start|u|node1|nodea|n1|vertex1|end1|fromnode|v1|x1|id1|sourceid")
_HEADS = re.compile(
    "to|target|dst|dest|destination|head|end|v|node2|nodeb|n2|vertex2|end2|tonode|v2|x2|id2|targetid"
)
_ONLY_NUMBER = re.compile(r"[\d.,]+(k\d*)? ?([kM]?(Ω|ohms?))?")  # `470`, `4k7` or `4.7 kΩ`
_USUAL_TITLES = ["from", "to", "ohms"]


class Header(NamedTuple):
    """`tail` and `head` are the places of the two nodes. The links are in the rows `below`."""

    row: Row
    tail: int
    head: int
    above: list[Row]
    below: list[Row]


def find_header(table: Table) -> Header | None:
    if not table.rows:
        return None
    recurring = _recurring_cells(table.rows)
    rows = _with_implied_header(table, recurring)
    for index, row in enumerate(rows):
        ends = _places_of_ends(row, recurring)
        is_last = index + 1 == len(rows)
        if ends and not (is_last and len(row.filled) == 2):  # `source target` alone is a link
            # A file that was pasted together from pieces repeats its header.
            below = [each for each in rows[index + 1 :] if each.cells != row.cells]
            return Header(row, *ends, above=rows[:index], below=_without_row_names(row, below))
    return None


def _recurring_cells(rows: Sequence[Row]) -> set[str]:
    """The cells that occur in several unlike rows, as a node's name does and a title doesn't."""
    different_rows = {tuple(row.cells) for row in rows}
    counts = Counter(cell for cells in different_rows for cell in set(cells))
    return {cell for cell, count in counts.items() if count > 1}


def _places_of_ends(row: Row, recurring: set[str]) -> tuple[int, int] | None:
    """The columns of the two nodes, if this row is a header."""
    if any(map(_ONLY_NUMBER.fullmatch, row.cells)):
        return None
    keys = [attribute_key(cell) for cell in row.cells]
    has_attribute = any(key in ATTRIBUTE_KEYS and key != "r" for key in keys)  # a node may be called r
    others = [place for place, key in enumerate(keys) if key and key not in ATTRIBUTE_KEYS]
    also_nodes = {keys[place] for place in others if row.cells[place] in recurring}

    tail = _first_place(_TAILS, keys, others)
    head = _first_place(_HEADS, keys, others)
    if tail is not None and head is not None:
        # `source target` is a link if both are nodes elsewhere. `u v` is one if either is.
        is_link = len(also_nodes) > 1 or "u" in also_nodes or "v" in also_nodes
        if is_link and not has_attribute:
            return None
        return tail, head
    if has_attribute and len(others) == 2 and not also_nodes:  # as in `von;nach;Ohm`
        return others[0], others[1]
    return None


def _first_place(titles: re.Pattern[str], keys: Sequence[str], places: Sequence[int]) -> int | None:
    """The first of these places whose key is one of the titles."""
    return next((place for place in places if titles.fullmatch(keys[place])), None)


def _with_implied_header(table: Table, recurring: set[str]) -> list[Row]:
    """The table's rows, with a header spelt out where a program's habits imply one."""
    first, *rest = table.rows
    if _places_of_ends(first, recurring):
        return table.rows
    header = _header_in_comment(table, recurring)
    if header:
        return [header, *table.rows]
    if all(_is_spice_resistor(row, recurring) for row in table.rows):
        return [Row(0, ["name", *_USUAL_TITLES]), *table.rows]
    if _has_numbered_columns(table):
        titles = [_USUAL_TITLES[int(cell)] if cell else "" for cell in first.cells]
        return [Row(first.line, titles), *rest]
    return table.rows


def _header_in_comment(table: Table, recurring: set[str]) -> Row | None:
    """NumPy writes `# from,to,ohms` right above the rows."""
    first = table.rows[0]
    for comment in table.comments:
        if comment.line == first.line - 1:
            header = Row(comment.line, split_cells(comment.text.lstrip("#% "), table.separator))
            if len(header.cells) == len(first.cells) and _places_of_ends(header, recurring):
                return header
    return None


def _is_spice_resistor(row: Row, recurring: set[str]) -> bool:
    """As in `R1 a b 100`, where R1 is no node."""
    part = row.cells[0]
    return len(row.cells) == 4 and bool(re.match(r"[Rr][\d_]", part)) and part not in recurring


def _has_numbered_columns(table: Table) -> bool:
    """pandas writes `0,1,2` over columns that have no titles. That could also be a link of 2 Ω."""
    first, *rest = table.rows
    if not rest or table.separator == SPACES or first.filled not in (["0", "1"], ["0", "1", "2"]):
        return False
    has_index_column = not first.cells[0] and bool(rest[0].cells[0])
    are_nodes = any(cell in ("0", "1") for row in rest for cell in row.cells[:2])
    if has_index_column or not are_nodes:
        return True
    if len(first.filled) == 3:
        notify(f"Line {first.line} is read as a link of 2 Ω. If it numbers the columns, take it out.")
    return False


def _without_row_names(header: Row, rows: Sequence[Row]) -> list[Row]:
    """R's write.table puts a name before each row, and no title over those. It quotes both."""
    names = [row.cells[0] for row in rows]
    are_wider = all(len(row.cells) == len(header.cells) + 1 and row.cells[-1] for row in rows)
    are_quoted = all(row.text.startswith('"') for row in (header, *rows))
    are_numbers = all(name.isdecimal() for name in names) and len(set(names)) == len(names)
    if are_wider and are_quoted and are_numbers:
        return [row._replace(cells=row.cells[1:]) for row in rows]
    return list(rows)
