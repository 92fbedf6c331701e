"""Edge lists: a link on each line, as `node node [ohms] [name]` or under a header in any order."""

import ast
import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

from hexanalog.basics.errors import InputError, notify
from hexanalog.basics.phrases import listing, quoted
from hexanalog.formats.link_attributes import NAME_KEYS, OHMS_KEYS, link_from_attributes
from hexanalog.formats.table import Row, column_key, read_rows, write_rows
from hexanalog.games.graph import Link, check_link_count

_TAILS = re.compile("from|source|src|tail|start|u|node1|nodea|n1|vertex1|end1|fromnode")
_HEADS = re.compile("to|target|dst|dest|destination|head|end|v|node2|nodeb|n2|vertex2|end2|tonode")
_TUPLE = re.compile(r"(?<!\S)\(-?\d+(?:, -?\d+)+\)(?!\S)")
_ARROWS = {"-", "--", "->", "<->", "–", "—"}
_LOOKS_NUMERIC = re.compile(r"[+\-−]?([.,]?\d|nan$|inf$|infinity$)", re.IGNORECASE)
_TITLE_ROWS = 20


def read_edge_list(text: str) -> list[Link]:
    """The links in the file's order. Messages start with the line's number."""
    # Counted roughly first, since parsing a file far past the limit would be slow.
    check_link_count(len(re.findall(r"^[ \t]*\w", text, re.MULTILINE)) - _TITLE_ROWS)
    text, attributes = _without_attribute_dicts(text)
    if _TUPLE.match(text):  # networkx names a grid's nodes (0, 0), (0, 1) and so on
        text = _TUPLE.sub(r'"\g<0>"', text)
    rows = read_rows(text)
    mentions = Counter(cell for row in rows for cell in set(row.cells))
    for index, row in enumerate(rows[:_TITLE_ROWS]):
        if (columns := _header(row, mentions)) and (index + 1 < len(rows) or len(columns) > 2):
            return _under_header(row, columns, rows[index + 1 :])

    def stands_alone(row: Row) -> bool:
        return len(rows) > 1 and all(mentions[cell] == 1 for cell in _filled(row)[:2])

    while rows and stands_alone(rows[0]) and (rows[0].odd or not 2 <= len(_filled(rows[0])) <= 4):
        del rows[0]
    indent = min((next(i for i, cell in enumerate(row.cells) if cell) for row in rows), default=0)
    links = [_by_place(row, indent, attributes.get(row.line, {})) for row in rows]
    if rows and stands_alone(rows[0]):
        notify(
            f"Line {rows[0].line} is read as a link from {quoted(links[0].tail)} to {quoted(links[0].head)}, "
            "which no other line mentions. If it is a title, put # before it."
        )
    return links


def write_edge_list(links: Iterable[Link]) -> str:
    return write_rows([("from", "to", "ohms", "name"), *links])


def _without_attribute_dicts(text: str) -> tuple[str, dict[int, dict[Any, Any]]]:
    """networkx ends each line with the link's attributes, as in `a b {'weight': 2}`."""
    lines, attributes = text.split("\n"), {}
    for index, line in enumerate(lines):
        if line.rstrip().endswith("}") and len(line) < 2000 and (start := re.search(r"[\s,;]\{", line)):
            try:
                value = ast.literal_eval(line[start.end() - 1 :].strip())
            except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                continue
            if isinstance(value, dict):
                lines[index], attributes[index + 1] = line[: start.start()], value
    return "\n".join(lines), attributes


def _filled(row: Row) -> list[str]:
    return [cell for cell in row.cells if cell]


def _header(row: Row, mentions: Counter[str]) -> dict[str, int] | None:
    """Where each column is, if this row is a header and not a link between nodes named like columns."""
    keys = [column_key(cell) for cell in row.cells]
    places = {key: keys.index(key) for key in (*OHMS_KEYS, *NAME_KEYS) if key in keys}
    ends = [
        next((place for place, key in enumerate(keys) if names.fullmatch(key)), None)
        for names in (_TAILS, _HEADS)
    ]
    tail, head = ends
    if tail is None or head is None:
        # Unknown names for the nodes' columns, as in `von;nach;Ohm`.
        unknown = [place for place, cell in enumerate(row.cells) if cell and place not in places.values()]
        if (
            not set(places) - {"r"}
            or len(unknown) != 2
            or any(mentions[row.cells[place]] > 1 for place in unknown)
        ):
            return None
        tail, head = unknown
    elif not places:
        reused = [mentions[row.cells[place]] > 1 for place in (tail, head)]
        if all(reused) or (any(reused) and keys[tail] == "u") or any(map(_LOOKS_NUMERIC.match, row.cells)):
            return None
    return {"tail": tail, "head": head} | places


def _under_header(header: Row, columns: dict[str, int], rows: list[Row]) -> list[Link]:
    if unused := [cell for place, cell in enumerate(header.cells) if cell and place not in columns.values()]:
        notify(f"These columns are not read: {listing(unused)}. The known ones are from, to, ohms and name.")
    links = []
    for row in rows:
        if row.cells == header.cells:
            continue
        if any(row.cells[len(header.cells) :]) and len(header.cells) > 2:
            raise InputError(
                f"line {row.line} has more cells than the header. Put quotation marks round a cell that "
                "holds the separator, such as a decimal comma."
            )
        if any(row.cells[len(header.cells) :]) and columns["tail"] < columns["head"]:
            links.append(_by_place(row, 0, {}))
            continue
        cells = {key: row.cells[place] if place < len(row.cells) else "" for key, place in columns.items()}
        titled = {
            header.cells[columns[key]]: cell for key, cell in cells.items() if key not in ("tail", "head")
        }
        links.append(_link(row, cells["tail"], cells["head"], titled))
    return links


def _by_place(row: Row, indent: int, attributes: dict[Any, Any]) -> Link:
    cells = [*row.cells[indent:], ""]
    if cells[1] in _ARROWS and any(cells[2:]):
        del cells[1]
    rest = [cell for cell in cells[2:] if cell]
    # `4.7 k` or `470 Ω` in a list parted by spaces
    if len(rest) > 1 and re.fullmatch(r"([mkKMG]|(?i:meg))?(?i:ohms?|Ω|\u2126)|[kKM]|(?i:meg)", rest[1]):
        rest[:2] = [rest[0] + rest[1]]
    numbers = [cell for cell in rest if _LOOKS_NUMERIC.match(cell)]
    names = [cell for cell in rest if not _LOOKS_NUMERIC.match(cell)]
    if len(numbers) > 1 or len(names) > 1:
        raise InputError(
            f"line {row.line}: can't tell what {listing(rest)} stand for. A line is "
            "`node node [ohms] [name]`; put quotation marks round a name with spaces, or add the header "
            "`from,to,ohms,name`."
        )
    found = dict(zip(["ohms"], numbers, strict=False)) | dict(zip(["name"], names, strict=False))
    return _link(row, cells[0], cells[1], attributes | found)


def _link(row: Row, tail: str, head: str, attributes: dict[Any, Any]) -> Link:
    if not (tail and head):
        raise InputError(
            f"line {row.line}: a link needs two nodes, but this is {quoted(' '.join(_filled(row)))}."
        )
    return link_from_attributes(tail, head, attributes, f"line {row.line}")
