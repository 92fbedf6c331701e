"""An edge list's header, as people write it or as NumPy, pandas, R and SPICE imply it."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from hexanalog.basics.errors import notify
from hexanalog.formats.link_attributes import NAME_KEYS, OHMS_KEYS, UNIT_KEYS, attribute_key
from hexanalog.formats.table import SPACES, Row, Table, split_cells

ATTRIBUTE_KEYS = (*OHMS_KEYS, *NAME_KEYS, *UNIT_KEYS)
NUMBER = re.compile(r"[+\-−]?([.,]?\d|nan$|inf$|infinity$)", re.IGNORECASE)

_TAILS = re.compile("from|source|src|tail|start|u|node1|nodea|n1|vertex1|end1|fromnode|v1|x1|id1|sourceid")
_HEADS = re.compile(
    "to|target|dst|dest|destination|head|end|v|node2|nodeb|n2|vertex2|end2|tonode|v2|x2|id2|targetid"
)
_ONLY_NUMBER = re.compile(r"[\d.,]+(k\d*)? ?([kM]?(Ω|ohms?))?")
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
    mentions = Counter(cell for cells in {tuple(row.cells) for row in table.rows} for cell in set(cells))
    rows = _with_implied_header(table, mentions)
    for index, row in enumerate(rows):
        ends = _places_of_ends(row, mentions)
        is_last = index + 1 == len(rows)
        if ends and not (is_last and len(row.filled) == 2):  # `source target` alone is a link
            below = [each for each in rows[index + 1 :] if each.cells != row.cells]
            return Header(row, *ends, above=rows[:index], below=_without_row_names(row, below))
    return None


def _places_of_ends(row: Row, mentions: Counter[str]) -> tuple[int, int] | None:
    """None unless the row is a header, and not a link between nodes that are named like columns."""
    if any(map(_ONLY_NUMBER.fullmatch, row.cells)):
        return None
    keys = [attribute_key(cell) for cell in row.cells]
    tails = [place for place, key in enumerate(keys) if _TAILS.fullmatch(key)]
    heads = [place for place, key in enumerate(keys) if _HEADS.fullmatch(key)]
    others = [place for place, key in enumerate(keys) if key and key not in ATTRIBUTE_KEYS]
    used_elsewhere = {keys[place] for place in others if mentions[row.cells[place]] > 1}
    has_attribute = any(key in ATTRIBUTE_KEYS and key != "r" for key in keys)
    if tails and heads:
        is_link = len(used_elsewhere) > 1 or not used_elsewhere.isdisjoint({"u", "v"})
        return None if is_link and not has_attribute else (tails[0], heads[0])
    if has_attribute and len(others) == 2 and not used_elsewhere:  # as in `von;nach;Ohm`
        return others[0], others[1]
    return None


def _with_implied_header(table: Table, mentions: Counter[str]) -> list[Row]:
    first, *rest = table.rows
    if _places_of_ends(first, mentions):
        return table.rows

    # NumPy writes its header as a comment.
    for comment in table.comments:
        if comment.line == first.line - 1:
            header = Row(comment.line, split_cells(comment.text.lstrip("#% "), table.separator))
            if len(header.cells) == len(first.cells) and _places_of_ends(header, mentions):
                return [header, *table.rows]

    # SPICE puts the part first: `R1 a b 100`.
    parts = {
        row.cells[0] for row in table.rows if len(row.cells) == 4 and re.match(r"[Rr][\d_]", row.cells[0])
    }
    if len(parts) == len(table.rows) and all(mentions[part] == 1 for part in parts):
        return [Row(0, ["name", *_USUAL_TITLES]), *table.rows]

    # pandas numbers the columns that have no titles.
    if rest and table.separator != SPACES and first.filled in (["0", "1"], ["0", "1", "2"]):
        has_index = not first.cells[0] and bool(rest[0].cells[0])
        if has_index or all({"0", "1"}.isdisjoint(row.cells[:2]) for row in rest):
            titles = [cell and _USUAL_TITLES[int(cell)] for cell in first.cells]
            return [Row(first.line, titles), *rest]
        if len(first.filled) == 3:
            notify(f"Line {first.line} is read as a link of 2 Ω. If it numbers the columns, take it out.")
    return table.rows


def _without_row_names(header: Row, rows: Sequence[Row]) -> list[Row]:
    """R's write.table puts a name before each row, and no title over those. It quotes both."""
    names = [row.cells[0] for row in rows]
    are_wider = all(len(row.cells) == len(header.cells) + 1 and row.cells[-1] for row in rows)
    are_quoted = all(row.text.startswith('"') for row in (header, *rows))
    are_numbers = all(name.isdecimal() for name in names) and len(set(names)) == len(names)
    if are_wider and are_quoted and are_numbers:
        return [row._replace(cells=row.cells[1:]) for row in rows]
    return list(rows)
