"""Tables as people type them or spreadsheets save them, and tables that are safe to open in one.

Every cell, column and line of a table is used, is known to be harmless, or is reported. `Columns` holds that
for the cells under a header, and `pass_over` for the lines that a reader leaves out.
"""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from hexanalog.basics.errors import InputError, notify
from hexanalog.basics.phrases import listing, quoted

_SEPARATORS = "\t;|,"
_QUOTED = re.compile(r'(?:^|(?<=[\s,;|]))"(?:[^"]|"")*"')
_OPEN_QUOTE = re.compile(r'(?:^|[\s,;|])"')
# Parted by spaces. A comma between digits after the second word is a decimal comma.
_LOOSE_CELL = re.compile(r'"((?:[^"]|"")*)"|([^\s,;|]+)')
_DECIMAL_COMMA = re.compile(r"^(\s*[^\s,;|]+\s+[^\s,;|]+\s+(?:[^\s,;|]+\s+)?[+-]?\d+),(?=\d)")
_REMARKS = ("note", "notes", "comment", "comments", "remark", "remarks", "time", "timestamp", "date")
_NUMBERING = re.compile(r"(?<=[^\W\d])\s#\w+(?=\s*(?:[,;\t|]|$))")  # as in `wire #1`
_FORMULA = re.compile(r"'*\s*[=+\-@\t\r]")
_MAX_RECORD, _SAMPLE_ROWS = 10_000, 200


class Row(NamedTuple):
    line: int
    cells: list[str]
    odd: bool = False  # it lacks the separator that the other rows have, as a title does
    loose: bool = False  # it is parted by spaces, so it has no empty cells
    quoted: bool = False  # its first cell is in quotation marks

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


class Columns:
    """The cells under a header, by the reader's own names for the columns."""

    def __init__(
        self, header: Row, places: Mapping[str, int], rows: Sequence[Row], harmless: Collection[str] = ()
    ) -> None:
        """A filled column is reported, unless it is placed, is harmless, or numbers the rows."""
        self.header, self.places, unread = header, places, []
        for place, title in enumerate(header.cells):
            cells = [row.cells[place] for row in rows if place < len(row.cells) and row.cells != header.cells]
            is_known = place in places.values() or column_key(title) in (*harmless, *_REMARKS)
            if any(cells) and not (is_known or (not title and counts_rows(cells))):
                unread.append(title or f"number {place + 1}")
        if unread:
            notify(f"These columns are not read: {listing(unread)}.")

    def cells_of(self, row: Row) -> dict[str, str]:
        if any(row.cells[len(self.header.cells) :]):
            raise InputError(
                f"line {row.line} has more cells than the header. Put quotation marks round a cell that "
                "holds the separator, such as a decimal comma."
            )
        return {key: "".join(row.cells[place : place + 1]) for key, place in self.places.items()}


def pass_over(rows: Iterable[Row], could_be_data: Callable[[Row], bool]) -> None:
    """Leave these rows out. A title is harmless, and anything that could be data is reported."""
    if doubtful := [row for row in rows if could_be_data(row)]:
        others = f", nor are {len(doubtful) - 1} more like it" * (len(doubtful) > 1)
        notify(f"Line {doubtful[0].line}, {quoted(' '.join(doubtful[0].filled), 40)}, is not read{others}.")


def counts_rows(cells: Sequence[str]) -> bool:
    return any(list(cells) == list(map(str, range(first, first + len(cells)))) for first in (0, 1))


def read_rows(text: str) -> list[Row]:
    """The rows that hold something. Comments start with `#`, or fill a line after `%` or `//`."""
    records = list(_records(text))
    if records and re.fullmatch(r'"?sep=."?[,;\t]*', records[0][1], re.IGNORECASE):
        del records[0]
    bare = (_blank_quotes(each if _NUMBERING.match(each, at) else each[:at]) for _, each, at in records)
    filled_lines = (line.strip(" \t;") for line in bare if line.strip(_SEPARATORS + " "))
    in_use = [_DECIMAL_COMMA.sub(r"\1.", line) for line in filled_lines]
    separator = _separator(in_use[:_SAMPLE_ROWS])
    first_width = next((line.count(separator) for line in in_use if separator in line), 0)

    # Tabs that line columns up by eye make no empty cells. A spreadsheet fills at least one row.
    aligned = all("\t\t" in line for line in in_use if "\t" in line)

    # `#a,b,100` may be a row that is commented out, or one whose first cell starts with #.
    hashed = (Row(n, [line]) for n, line in enumerate(text.split("\n"), 1) if re.match(r"#(?!\d+\b)\w", line))
    pass_over(hashed, lambda row: row.line > 1 and row.cells[0].count(separator) == first_width > 0)

    rows = []
    for line, whole, comment in records:
        # In a cell, `wire #1` is text. So is `wire # 1`, where the row is only then as wide as the first.
        cut, uncut = (_blank_quotes(text).count(separator) for text in (whole[:comment], whole))
        is_text = separator and uncut and (_NUMBERING.match(whole, comment) or 0 < cut < uncut == first_width)
        record = whole if is_text else whole[:comment]
        parted = bool(separator) and separator in _blank_quotes(record)
        cells = _split(record, separator) if parted else _split_loosely(record)
        if separator == "\t" and aligned:
            cells = [cell for cell in cells if cell]
        cells = [cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell for cell in cells]
        filled = [cell for cell in cells if cell]
        if filled and not (len(filled) == 1 and filled[0].startswith("#")):
            is_odd, is_quoted = bool(separator) and not parted, record.lstrip()[:1] == '"'
            rows.append(Row(line, cells, odd=is_odd, loose=not parted, quoted=is_quoted))
    return rows


def write_rows(rows: Iterable[Sequence[object]]) -> str:
    """CSV in which text that a spreadsheet would run as a formula has an apostrophe before it."""
    out = io.StringIO()
    for row in rows:
        cells = [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
        awkward = any(isinstance(cell, str) and re.search(r"[;|\t]|(^|\s)#|^(%|//)", cell) for cell in cells)
        csv.writer(
            out, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC if awkward else csv.QUOTE_MINIMAL
        ).writerow(cells)
    return out.getvalue()


def _separator(rows: Sequence[str]) -> str:
    """Empty if the cells are parted by spaces.

    clevercsv alone would count a title's commas, and split `Smith, J<tab>Lee, K` at its commas. So it only
    chooses among the marks that the most rows have, and those that reach farthest up from the last row.
    """
    if len(rows) > 3 and [set(row).isdisjoint(_SEPARATORS) for row in rows[-2:]] == [False, True]:
        rows = rows[:-1]  # a footer
    has = {mark: [mark in row for row in reversed(rows)] for mark in _SEPARATORS}
    counts = {mark: sum(has[mark]) for mark in has}
    reach = {mark: [*has[mark], False].index(False) for mark in has}
    farthest = max(reach.values())
    marks = [
        mark
        for mark, count in counts.items()
        if (count == max(counts.values()) > 0 or reach[mark] == farthest > 1)
        # The last row is never a title.
        and (2 * count >= len(rows) + (not reach[mark]) or (reach[mark] and count > 1))
    ]
    if len(marks) < 2:
        return "".join(marks)
    from clevercsv import Detector

    prose = r"(?m)(?<=\w)[,;] (?=[^\W\d])|(?<=\d),(?=\d+(?:[\t;|]|$))"
    below_title = rows[-farthest:] if farthest > 1 else rows
    dialect = Detector().detect(re.sub(prose, "_", "\n".join(below_title)), delimiters=marks)
    return (dialect and dialect.delimiter) or marks[0]


def _records(text: str) -> Iterator[tuple[int, str, int]]:
    """Each line and where its comment seems to start, joined to the next while a quotation is open."""
    lines = enumerate(text.replace("\xa0", " ").split("\n"), start=1)
    for number, record in lines:
        if not record.strip() or re.match(r"\s*(%|//|#(?!\d*[,;\t]))", record):
            continue
        while True:
            if len(record) > _MAX_RECORD:
                raise InputError(
                    f"line {number} is over {_MAX_RECORD:,} characters long, or leaves a quotation open."
                )
            bare = _blank_quotes(record)
            end = comment.start() if (comment := re.search(r"\s(#|//)", bare)) else len(bare)
            if not _OPEN_QUOTE.search(bare, 0, end):
                break
            if (following := next(lines, None)) is None:
                raise InputError(f"line {number} opens a quotation that never ends.")
            record += "\n" + following[1]
        yield number, record, end


def _blank_quotes(record: str) -> str:
    return _QUOTED.sub(lambda match: "_" * len(match[0]), record) if '"' in record else record


def _split(record: str, separator: str) -> list[str]:
    try:
        return list(map(str.strip, next(csv.reader([record], delimiter=separator, skipinitialspace=True))))
    except csv.Error:
        return _split_loosely(record)


def _split_loosely(record: str) -> list[str]:
    if comma := _DECIMAL_COMMA.match(_blank_quotes(record)):
        record = f"{record[: comma.end(1)]}\0{record[comma.end() :]}"
    cells = (bare or inner.replace('""', '"') for inner, bare in _LOOSE_CELL.findall(record))
    return [cell.replace("\0", ",") for cell in cells]


def column_key(title: str) -> str:
    """A title without its case, punctuation and unit: `Resistance (Ω)` is `resistance`."""
    return re.sub(r"[\W_]", "", re.sub(r"(?<=\w)\s*[(\[/].*", "", title).casefold())
