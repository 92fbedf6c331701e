"""The layouts in which people, meters and serial monitors save readings."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple
from unicodedata import normalize

from hexanalog.basics.errors import InputError, notify
from hexanalog.basics.phrases import listing, quoted, suggestion
from hexanalog.basics.quantities import parse_reading
from hexanalog.formats.table import Columns, Row, column_key, pass_over, read_rows
from hexanalog.games.position import Position
from hexanalog.hardware.kit import Kit
from hexanalog.machines.machine import Machine

# Where it stands, the moves, the node and the volts.
Entry = tuple[str, str, str, float]

# The titles of each column, best first.
_TITLES = {
    "position": ("position", "positions", "moves", "pos"),
    "node": ("node", "nodes", "cell", "probe", "name", "point", "net", "channel", "hole"),
    "unit": ("unit", "units"),
}
# The words of a title over voltages.
_MEASURED = re.compile(r"[vu]?(meas(ured|urement)?|actual|read(ing)?|meter|observed|dmm)s?")
_VOLTS = re.compile(r"(milli)?volts?|voltages?|m?v(dc)?|u|value")
_FILLERS = ("my", "our", "in", "dc", "node")
_EXPECTED = re.compile(r"hole|low|high|expected|ideal|nominal", re.IGNORECASE)
_CLOCKS = ("millis", "ms", "t", "time", "sample")
_NO_READING = re.compile(r"|[-–—?]+|n/?a|nan|none|float(s|ing)?", re.IGNORECASE)
_NUMBER = re.compile(r"[+\-−]?[.,]?\d")
_MILLIVOLTS = re.compile(r"(?<![a-z])mv(?![a-z])|millivolt|(?-i:mV)", re.IGNORECASE)
# A line that is parted by spaces, and whose only comma is in its last number: `a1 2,41`.
_SPACED = re.compile(r'^([^\n,;|\t"]*[^\s,;|"] +)([+-]?\d+),(\d+)(?= *m?v? *$)', re.IGNORECASE | re.MULTILINE)
# A serial monitor puts the time before each line.
_TIME = r"\[?(?:\d{4}-\d\d-\d\d[ T])?\d\d?:\d\d:\d\d(?:[.:,]\d+)?(?:\]|Z)?|\[ *[\d.]+ ?m?s?\]|\d+ ?ms\b"
_STAMP = re.compile(rf"^(?:{_TIME})(?: *-?>| -|:)? +", re.MULTILINE)
_PAIR = re.compile(
    r"([^\s,;:=|]+) ?[:=] ?([+-]?\d+(?:[.,]\d+)?(?: ?m?V(?:olts?)?\b)?)[\s,;|]*", re.IGNORECASE
)


class Unbuilt(NamedTuple):
    """What the readers need to know of a kit, for a machine that was built without one."""

    position: Position
    machine: Machine
    probes: Mapping[str, str]
    supply: float
    lowest: float

    @classmethod
    def of(cls, machine: Machine) -> "Unbuilt":
        high, *_, low = machine.wiring.rails.values()
        nodes = {node: node for node in machine.wiring.nodes}
        return cls(machine.game.start(), machine, nodes, high, low)


class NodeFinder:
    """A node by its name, in any letter case if only one fits, as in the deck, or by its probe's hole."""

    def __init__(self, kit: Kit | Unbuilt) -> None:
        self._nodes, self._game = kit.probes, kit.position.game
        self._owner = "kit" if isinstance(kit, Kit) else "machine"
        self._loose: dict[str, set[str]] = {}
        for node, hole in kit.probes.items():
            for alias in (node, f"n_{node}", f"v({node})", f"v(n_{node})", str(hole)):
                self._loose.setdefault(self._folded(alias), set()).add(node)

    def fits(self, name: str) -> set[str]:
        return {name} if name in self._nodes else self._loose.get(self._folded(name), set())

    def is_time(self, cell: str) -> bool:
        """Whether a row's first cell is a time or a count, and so no move."""
        return bool(re.fullmatch(rf"{_TIME}|[\d.]+", cell)) and self._game.find_site(cell) is None

    def find(self, name: str, where: str) -> str:
        if len(fits := self.fits(name)) == 1:
            return min(fits)
        if fits:
            raise InputError(f"{where}: {quoted(name)} could mean {listing(sorted(fits))}.")
        hint = suggestion(name, self._nodes)
        raise InputError(f"{where}: the {self._owner} has no node {quoted(name)}.{hint}")

    @staticmethod
    def _folded(name: str) -> str:
        return " ".join(normalize("NFC", name).casefold().split())


def entries(text: str, nodes: NodeFinder, is_expected: Callable[[Sequence[Entry]], bool]) -> Iterator[Entry]:
    """`is_expected` tells a column of the values that the kit should show."""
    stamped = {number for number, line in enumerate(text.split("\n"), start=1) if _STAMP.match(line)}
    # Only the kit can tell `a1 2,41` from a reading of 41 at a node named `a1 2`.
    text = _SPACED.sub(
        lambda m: m[0] if nodes.fits(m[1] + m[2]) else f'{m[1]}"{m[2]},{m[3]}"', _STAMP.sub("", text)
    )
    lines, pairs = text.split("\n"), []
    for index, line in enumerate(lines):
        line = re.sub(rf"^(?:{_TIME})[\t,;]", "", line)
        found = [
            pair for pair in _PAIR.findall(line) if nodes.fits(pair[0]) or pair[0].lower() not in _CLOCKS
        ]
        if found and not _PAIR.sub("", line).strip() and all(nodes.fits(name) for name, _ in found):
            pairs += [Row(index + 1, list(pair)) for pair in found]
            lines[index] = ""
    rows = sorted([*read_rows("\n".join(lines)), *pairs], key=lambda row: row.line)
    for index, row in enumerate(rows[:30]):
        above, below = rows[:index], [each for each in rows[index + 1 :] if each.cells != row.cells]
        if below and below[0].line in stamped and row.line not in stamped:
            row = _without_clock(row, below[0], nodes)
        if (places := _header(row)) or (across := _node_columns(row, nodes, below)):
            pass_over(above, lambda each: _is_reading(each, nodes))
            unit = _stated_unit(above)
            if places:
                return _down(row, places, below, unit, is_expected)
            return _across(row, across, below, unit)
    return _without_header(rows, nodes)


def _without_clock(header: Row, first: Row, nodes: NodeFinder) -> Row:
    """The times are gone from the rows, so the titles over them must go too."""
    cells = list(header.cells)
    while len(cells) > len(units_joined(first.cells)) and not (
        nodes.fits(cells[0]) or any(column_key(cells[0]) in titles for titles in _TITLES.values())
    ):
        del cells[0]
    return header._replace(cells=cells)


def _kind_of_volts(title: str) -> re.Pattern[str] | None:
    """`_MEASURED` for a title such as `V measured`, and `_VOLTS` for one such as `U/mV`."""
    parted = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", title.replace("mV", " mv")).lower()
    words = [word for word in re.findall(r"[^\W\d_]+", parted) if word not in _FILLERS]
    kinds = [next((kind for kind in (_MEASURED, _VOLTS) if kind.fullmatch(word)), None) for word in words]
    if None in kinds:  # as in `Voltage (to ground)`
        key = column_key(title)
        return _kind_of_volts(key) if key != title and not _EXPECTED.search(title) else None
    return _MEASURED if _MEASURED in kinds else _VOLTS if kinds else None


def _header(row: Row) -> dict[str, int]:
    """The places of its columns. Each that could hold the readings is listed as `volts N`, the best first."""
    keys, kinds = list(map(column_key, row.cells)), list(map(_kind_of_volts, row.cells))
    titled = ((column, title) for column, titles in _TITLES.items() for title in reversed(titles))
    places = {column: keys.index(title) for column, title in titled if title in keys}
    best = _MEASURED if _MEASURED in kinds else _VOLTS
    values = {f"volts {place}": place for place, kind in enumerate(kinds) if kind is best}
    return places | values if values and "node" in places else {}


def _down(
    header: Row,
    places: dict[str, int],
    rows: list[Row],
    unit: str,
    is_expected: Callable[[Sequence[Entry]], bool],
) -> Iterator[Entry]:
    """A row for each reading."""
    titles = {key: header.cells[place] for key, place in places.items() if key.startswith("volts")}
    rows = [_mended(row, header, places | {"volts": places[next(iter(titles))]}) for row in rows]
    known = [title for title in header.cells if _EXPECTED.search(title) or _kind_of_volts(title)]
    table, columns = Columns(header, places, rows, [*_CLOCKS, *map(column_key, known)]), {}
    for key, title in titles.items():
        own = "mV" if _MILLIVOLTS.search(title) else "V" if re.search(r"(?i)\bv\b|volts", title) else unit
        cells = ((f"line {row.line}", table.cells_of(row)) for row in rows)
        if found := [
            (where, cell.get("position", ""), cell["node"], _volts(cell[key], cell.get("unit") or own, where))
            for where, cell in cells
            if not _NO_READING.fullmatch(cell[key])
        ]:
            columns[title] = found
    if len(columns) > 1:
        columns = {title: found for title, found in columns.items() if not is_expected(found)} or columns
    first, *others = [*columns.values()] or [[]]
    if any(
        len(other) != len(first) or any(abs(a[3] - b[3]) > 6e-3 for a, b in zip(first, other, strict=True))
        for other in others
    ):
        raise InputError(
            f"any of the columns {listing(columns)} could hold your readings. Title that one measured."
        )
    for place, title in enumerate(header.cells):
        numbers = (re.match(r"\d*[.,]\d", "".join(row.cells[place : place + 1])) for row in rows)
        is_spare = place not in places.values() and title not in known and column_key(title) not in _CLOCKS
        if is_spare and any(numbers) and is_expected(first):
            raise InputError(
                f"the column {listing(columns)} holds just what the kit should show. If your readings are in "
                f"column {place + 1}, title it measured."
            )
    if {"low", "high"} <= set(map(column_key, header.cells)) and list(map(column_key, columns)) == ["volts"]:
        notify("The file has no `measured` column, so its column of volts is taken for your readings.")
    return iter(first)


def _node_columns(row: Row, nodes: NodeFinder, below: Sequence[Row]) -> dict[str, int]:
    """A header whose titles are nodes, over rows of numbers."""
    names = [re.sub(r"(?i)[\s_]*[(\[]m?v[)\]]$|[\s_]+m?v$", "", cell) for cell in row.cells]
    places = {name: place for place, name in enumerate(names) if nodes.fits(name)}
    others = [cell for place, cell in enumerate(row.cells) if place not in places.values()]
    is_data = any(_NUMBER.match(cell) or cell in places for cell in others)
    cells = units_joined(below[0].cells) if len(places) > 1 and below and not is_data else []
    if not any(_NUMBER.match(cell) or not cell for n, cell in enumerate(cells) if n in places.values()):
        return {}
    if all(name.isdecimal() for name in places) and len(places) < 3:  # `2 1` is a reading of node 2
        return {}
    moves = [place for place, cell in enumerate(row.cells) if column_key(cell) in _TITLES["position"]]
    return places | ({"": moves[0]} if moves else {})


def _across(header: Row, places: dict[str, int], rows: list[Row], unit: str) -> Iterator[Entry]:
    """A column for each node."""
    pass_over((row for row in rows if not any(map(_NUMBER.match, row.cells))), lambda row: True)
    rows = [row._replace(cells=units_joined(row.cells)) for row in rows if any(map(_NUMBER.match, row.cells))]
    if len(rows) > 2 and "" not in places and len(rows[-1].cells) < len(rows[-2].cells):
        pass_over([rows.pop()], lambda row: True)  # the log was stopped in the middle of a line
    table = Columns(header, places, rows, _CLOCKS)
    for row in rows:
        if row.loose and len(row.cells) < len(header.cells):
            raise InputError(
                f"line {row.line} has fewer cells than the header. Write - for a missing reading."
            )
        cells, where = table.cells_of(row), f"line {row.line}"
        moves = cells.pop("", "")
        for node, cell in cells.items():
            if not _NO_READING.fullmatch(cell):
                own = "mV" if _MILLIVOLTS.search(header.cells[places[node]]) else unit
                yield where, moves, node, _volts(cell, own, where)


def _without_header(rows: Sequence[Row], nodes: NodeFinder) -> Iterator[Entry]:
    """Rows of `[position] node volts`, after any title."""
    first = next((index for index, row in enumerate(rows) if _is_reading(row, nodes)), None)
    if first is None:
        raise InputError("it has no readings under a header such as position,node,volts.")
    unit = _stated_unit(rows[:first])
    chatter = [row for row in rows[:first] if len(row.filled) == 2 and _NUMBER.match(row.filled[1])]
    for row in rows[first:]:
        where, cells = f"line {row.line}", units_joined(row.filled)
        if len(cells) > 2 and nodes.is_time(cells[0]) and not (nodes.fits(cells[0]) and len(cells) == 3):
            del cells[0]
        if len(cells) > 2 and re.fullmatch(r"[+-]?\d+", cells[-2]) and not nodes.fits(cells[-2]):
            cells[-2:] = [",".join(cells[-2:])]
        if _NO_READING.fullmatch(cells[-1]) or (nodes.fits(cells[-1]) and not cells[-1].isdigit()):
            continue
        if len(cells) > 1 and (_NUMBER.match(cells[-1]) or any(map(nodes.fits, cells))):
            yield where, " ".join(cells[:-2]), cells[-2], _volts(cells[-1], unit, where)
        else:
            chatter.append(row)
    pass_over(chatter, lambda row: True)


def _is_reading(row: Row, nodes: NodeFinder) -> bool:
    *names, value = units_joined(row.filled)
    return bool(_NUMBER.match(value)) and any(map(nodes.fits, names))


def _stated_unit(titles: Sequence[Row]) -> str:
    millivolts = re.compile(r"(?i)(\bin |[(\[]|units?\W+)(mv\b|millivolt)")
    return "mV" if any(millivolts.search(" ".join(row.cells)) for row in titles) else "V"


def _volts(cell: str, unit: str, where: str) -> float:
    """A cell's own unit comes before its column's. Meters write DC after it."""
    cell, unit = (re.sub(r"(?i)(?<=v)[ _]?dc$|^dc ?(?=m?v$)", "", text).strip() for text in (cell, unit))
    return parse_reading(cell + re.sub("(?i)^milli", "m", unit) * cell[-1:].isdigit(), where)


def _mended(row: Row, header: Row, places: Mapping[str, int]) -> Row:
    """The row's cells under the header's, though a comma or a space has split a value."""
    cells, width, at = list(row.cells), len(header.cells), places["volts"]
    while len(cells) > width and not cells[-1]:
        cells.pop()
    if row.loose:
        cells = cells if "unit" in places else units_joined(cells)
        if places.get("position") == 0 and len(cells) >= max(width - 1, 2):  # any number of moves
            cut = len(cells) - width + 1
            cells = [" ".join(cells[:cut]), *cells[cut:]]
    elif len(cells) == width + 1 and re.fullmatch(
        r"[+-]?\d+,\d+\s*[a-zA-Z]*", value := ",".join(cells[at : at + 2])
    ):
        cells[at : at + 2] = [value]
    return row._replace(cells=cells)


def units_joined(cells: Sequence[str]) -> list[str]:
    joined: list[str] = []
    for cell in cells:
        if joined and re.fullmatch(r"(?i)m?v(dc|olts?)?", cell) and re.fullmatch(r"[\d.,+-]+", joined[-1]):
            joined[-1] += cell
        else:
            joined.append(cell)
    return joined
