"""Edge lists: a link on each line, as `node node [ohms] [name]` or under a header in any order."""

import ast
import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

from hexanalog.basics.errors import InputError, notify
from hexanalog.basics.phrases import listing, quoted
from hexanalog.formats.link_attributes import (
    DRAWING_KEYS,
    NAME_KEYS,
    OHMS_KEYS,
    UNIT_KEYS,
    Graph,
    attribute_key,
    link_from_attributes,
    unit_prefix,
)
from hexanalog.formats.table import Columns, Row, counts_rows, pass_over, read_rows, write_rows
from hexanalog.games.graph import Link, check_link_count

_TAILS = re.compile("from|source|src|tail|start|u|node1|nodea|n1|vertex1|end1|fromnode|v1|x1|id1|sourceid")
_HEADS = re.compile(
    "to|target|dst|dest|destination|head|end|v|node2|nodeb|n2|vertex2|end2|tonode|v2|x2|id2|targetid"
)
_TUPLE = re.compile(r"(?<!\S)\(-?\d+(?:, -?\d+)+\)(?!\S)")
_NUMPY = re.compile(r"\b(?:np|numpy)\.(?:float\d+|u?int\d+|str_)\(([^()\n]*)\)")
_ARROWS = {"-", "--", "->", "<->", "–", "—"}
_LOOKS_NUMERIC = re.compile(r"[+\-−]?([.,]?\d|nan$|inf$|infinity$)", re.IGNORECASE)
_TITLE_ROWS = 20


def read_edge_list(text: str, suffix: str = "") -> Graph:
    """The links in the file's order. Messages start with the line's number."""
    # Counted roughly first, since parsing a file far past the limit would be slow.
    check_link_count(len(re.findall(r"^[ \t]*\w", text, re.MULTILINE)) // 2 - _TITLE_ROWS)
    text, attributes = _without_attribute_dicts(_NUMPY.sub(r"\1", text))
    if _TUPLE.match(text):  # networkx names a grid's nodes (0, 0), (0, 1) and so on
        text = _TUPLE.sub(r'"\g<0>"', text)
    rows = read_rows(text)
    mentions = Counter(cell for row in rows for cell in set(row.cells))
    rows = _with_implied_header(text, rows, mentions)
    _notice_stated_unit(text)
    _notice_thousands(rows)
    for index, row in enumerate(rows):
        # Far down a file, only the usual titles tell that a table of nodes has ended.
        is_likely = index < _TITLE_ROWS or (
            len(row.cells) > 1 and _TAILS.fullmatch(row.cells[0].lower()) and mentions[row.cells[0]] == 1
        )
        if is_likely and (columns := _header(row, mentions)) and (index + 1 < len(rows) or len(columns) > 2):
            return _with_nodes(_under_header(row, columns, rows[index + 1 :]), rows[:index])

    def stands_alone(row: Row) -> bool:
        return len(rows) > 1 and all(mentions[cell] == 1 for cell in row.filled[:2])

    first = _end_of_node_table(text, rows, is_sure=suffix == ".tgf")
    labels = {row.filled[0]: " ".join(row.filled[1:]) for row in rows[:first]}
    while first < len(rows) - 1 and (
        len(rows[first].filled) == 1
        or (stands_alone(rows[first]) and (rows[first].odd or len(rows[first].filled) > 4))
    ):
        first += 1
    above, rows = rows[:first], _without_counts(rows[first:], is_matrix=text.startswith("%%MatrixMarket"))
    indent = min((next(i for i, cell in enumerate(row.cells) if cell) for row in rows), default=0)
    links = [_by_place(row, indent, attributes.get(row.line, {})) for row in rows]
    if rows and stands_alone(rows[0]):
        notify(
            f"Line {rows[0].line} is read as a link from {quoted(links[0].tail)} to {quoted(links[0].head)}, "
            "which no other line mentions. If it is a title, put # before it."
        )
    ends = [[row.cells[place] for row in rows if len(row.filled) > 2] for place in (0, 1)]
    if len(ends[0]) == len(rows) > 3 and counts_rows(ends[0]) and not counts_rows([ends[0][0], *ends[1]]):
        notify("The first column is read as nodes, though it counts the rows. If it isn't, add a header.")
    return Graph(links, (), labels) if labels and suffix == ".tgf" else _with_nodes(links, above)


def _with_implied_header(text: str, rows: list[Row], mentions: Counter[str]) -> list[Row]:
    """NumPy writes its header as a comment, pandas numbers its columns, and SPICE puts the part first."""
    if len(rows) < 2 or len({len(row.cells) for row in rows}) > 1 or _header(first := rows[0], mentions):
        return rows
    titles, numbers = ["from", "to", "ohms"][: len(first.filled)], first.filled
    if numbers in (["0", "1"], ["0", "1", "2"]):
        if not first.cells[0] and any(row.cells[0] for row in rows):
            return [first._replace(cells=["", *titles]), *rows[1:]]
        if not first.loose and mentions["0"] == 1 and not any("1" in row.cells[:2] for row in rows[1:]):
            return [first._replace(cells=titles), *rows[1:]]
        if len(numbers) == 3 and not first.loose:
            notify(f"Line {first.line} is read as a link of 2 Ω. If it numbers the columns, take it out.")
    above = text.split("\n", first.line)[max(first.line - 2, 0)]
    for comment in read_rows(above[1:]) if above.startswith("#") else ():
        if len(comment.cells) == len(first.cells) and _header(comment, mentions):
            return [comment, *rows]
    if len(numbers) == 4 and all(
        re.match(r"[Rr][\d_]", row.cells[0]) and mentions[row.cells[0]] == 1 for row in rows
    ):
        return [Row(0, ["name", *titles]), *rows]
    return rows


def _notice_stated_unit(text: str) -> None:
    stated = re.finditer(
        r"(?i)\b(?:values?|resistances?|weights?|all|units?)\b[^,;\n]* in (\w+)", text[:2000]
    )
    for found in (found for found in stated if unit_prefix(found[1])):
        notify(f"The words {quoted(found[0])} are not read. Put the unit in the title: from,to,{found[1]}.")


def _notice_thousands(rows: list[Row]) -> None:
    """In a column that has `4,7`, the point in `1.000` may part thousands."""
    cells = ((place, cell) for row in rows for place, cell in enumerate(row.cells) if "," in cell)
    places = {place for place, cell in cells if re.fullmatch(r"\d+,\d+", cell)}
    beside = ((row, cell) for row in rows for place, cell in enumerate(row.cells) if place in places)
    for row, cell in beside:
        if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", cell):
            notify(
                f"Line {row.line}: {cell} is read with a decimal point. For thousands, leave the point out."
            )
            return


def _end_of_node_table(text: str, rows: list[Row], *, is_sure: bool) -> int:
    """Trivial Graph Format lists each node once, then has a line with # alone, and then the links."""
    if not (mark := re.search(r"(?m)^\s*#[ \t]*$", text)):
        return 0
    line = text.count("\n", 0, mark.end()) + 1
    nodes = [row.filled[0] for row in rows if row.line < line]
    linked = {cell for row in rows[len(nodes) :] for cell in row.filled[:2]}
    labels = {cell for row in rows[: len(nodes)] for cell in row.filled[1:] if cell != row.filled[0]}
    is_table = linked and len(set(nodes)) == len(nodes) and linked <= set(nodes) and labels.isdisjoint(nodes)
    return len(nodes) if is_table or is_sure else 0


def _without_counts(rows: list[Row], *, is_matrix: bool) -> list[Row]:
    """A first line may give the numbers of nodes and of links."""
    if len(rows) < 2 or not all(cell.isdecimal() and len(cell) < 10 for cell in rows[0].filled):
        return rows
    *nodes, links = map(int, rows[0].filled)
    linked = {cell for row in rows[1:] for cell in row.filled[:2]}
    fits = links == len(rows) - 1 and len(set(nodes)) == 1 and nodes[0] >= len(linked)
    if is_matrix and not fits:
        raise InputError(
            f"line {rows[0].line}: a graph's matrix is square, and has as many entries as it says."
        )
    if not fits and len(nodes) == 1:
        if nodes[0] == len(rows) - 1 and sum(len(row.filled) for row in rows[1:]) == 2 * links:
            raise InputError(
                "this is METIS's list of neighbours, which is not read. Save it as an edge list."
            )
        if nodes[0] == len(linked) and (abs(links + 1 - len(rows)) < 3 or str(links) not in linked):
            notify(
                f"Line {rows[0].line} is read as a link, since it doesn't fit as counts of nodes and links."
            )
    if fits and not is_matrix:
        notify(
            f"Line {rows[0].line} is read as the counts of nodes and links. If it is a link, add a header."
        )
    return rows[1:] if fits else rows


def _with_nodes(links: list[Link], above: list[Row]) -> Graph:
    """What stands above the links is a title, or a table of the nodes and their labels."""
    linked = {node for link in links for node in link[:2]}
    naming = (row for row in above if row.filled[0] in linked)
    table = [row for row in naming if linked.isdisjoint(set(row.filled[1:2]) - {row.filled[0]})]
    labels = {row.filled[0]: " ".join(row.filled[1 : None if row.loose else 2]) for row in table}
    is_whole, counts = set(labels) == linked, {str(len(linked)), str(len(links))}
    unread = (row for row in above if not (is_whole and row.filled[0] in labels))
    pass_over(unread, lambda row: not (linked.isdisjoint(row.filled[:2]) or set(row.filled) <= counts))
    return Graph(links, (), labels if is_whole else {})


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


def _header(row: Row, mentions: Counter[str]) -> dict[str, int] | None:
    """Where each column is, if this row is a header and not a link between nodes named like columns."""
    keys = [attribute_key(cell)[0] for cell in row.cells]
    places = {
        f"{key} {place}": place
        for place, key in enumerate(keys)
        if key in (*OHMS_KEYS, *NAME_KEYS, *UNIT_KEYS) and row.cells.index(row.cells[place]) == place
    }
    tail, head = (
        next((place for place, key in enumerate(keys) if names.fullmatch(key)), None)
        for names in (_TAILS, _HEADS)
    )
    if tail is None or head is None:
        # Unknown names for the nodes' columns, as in `von;nach;Ohm`.
        unknown = [place for place, cell in enumerate(row.cells) if cell and place not in places.values()]
        if (
            not {keys[place] for place in places.values()} - {"r"}
            or any(_LOOKS_NUMERIC.match(cell) for cell in row.cells)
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
    rows, width = [row for row in rows if row.cells != header.cells], len(header.cells)
    # R's write.table puts a name before each row, and no title over those.
    if rows and all(len(row.cells) == width + 1 for row in rows):
        is_counted = len(rows) > 1 and counts_rows([row.cells[0] for row in rows])
        are_quoted = header.quoted and all(row.quoted for row in rows)
        is_by_r = are_quoted and len({row.cells[0] for row in rows}) == len(rows)
        is_numbered = all(row.cells[0].isdecimal() for row in rows)
        if (is_by_r and (is_numbered or width > 2)) or (is_counted and width > 2):
            rows = [row._replace(cells=row.cells[1:]) for row in rows]
        elif is_counted:
            raise InputError(
                f"line {rows[0].line} has more cells than the header, and the first could be row names or "
                "nodes. Give each column a title."
            )
    table, links = Columns(header, columns, rows, DRAWING_KEYS), []
    for row in rows:
        if any(row.cells[width:]) and width == 2 and columns["tail"] < columns["head"]:
            links.append(_by_place(row, 0, {}))
            continue
        cells = table.cells_of(row)
        tail, head = cells.pop("tail"), cells.pop("head")
        attributes = {header.cells[columns[key]]: cell for key, cell in cells.items()}
        links.append(_link(row, tail, head, attributes))
    return links


def _by_place(row: Row, indent: int, attributes: dict[Any, Any]) -> Link:
    cells = [*row.cells[indent:], ""]
    if cells[1] in _ARROWS and any(cells[2:]):
        del cells[1]
    rest = [cell for cell in cells[2:] if cell]
    # `4.7 k` or `470 Ω` in a list parted by spaces
    if len(rest) > 1 and re.fullmatch(r"[kKM]|(?i:meg)", rest[1]):
        rest[:2] = [rest[0] + rest[1]]
    elif len(rest) > 1 and (prefix := unit_prefix(rest[1])) is not None:
        rest[:2] = [rest[0] + prefix]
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
    where = f"line {row.line}"
    if not (tail and head):
        raise InputError(f"{where}: a link needs two nodes, but this is {quoted(' '.join(row.filled))}.")
    return link_from_attributes(tail, head, attributes, where)
