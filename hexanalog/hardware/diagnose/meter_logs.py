"""Readings with no header: `[time] node volts`, once or more on a line, or `moves,node,volts`."""

import re

from hexanalog.basics.errors import InputError
from hexanalog.basics.phrases import quoted
from hexanalog.formats.table import Row, Table, report_unread
from hexanalog.hardware.diagnose.meter_files import (
    CLOCK_KEYS,
    METER_WORD,
    NO_READING,
    NUMBER,
    OVERLOAD,
    TIME,
    Entry,
    NodeFinder,
    Shown,
    parsed,
    read_remarks,
)

_ADVICE = "Write a reading like a1: 2.41 V, or add a header such as node,volts and part every line alike."
_MONITOR_STAMP = re.compile(rf"^(?:(?:{TIME}) *-?> |(?=\[)(?:{TIME}) )", re.MULTILINE)
_STAMP = re.compile(rf"^(?:{TIME})(?: -|:)? +(?![,;|])", re.MULTILINE)
_TIME_OR_COUNT = re.compile(rf'(?P<time>{TIME}|\d[\d.]*|)(?: -|:)?[\s,;|"]+')
_PAIR = re.compile(
    rf"""
    (?P<name> [^:=,;|"\t]+? (?=\ *[:=]) | [^\s:=,;|"]+ )
    (?: \ * (?P<comma>,) \ * | [\s:=,;|"]+? )
    (?P<value> (?: DC\ )?
        (?: {OVERLOAD.pattern} | {NO_READING.pattern} | $
          | [+-]? \d* (?(comma) \. | [.,] )? \d+ (?: e[+-]?\d+ )?  # `a1,2,41` could be two numbers
        )
        (?: [\s,;"]* (?: {METER_WORD.pattern} ) )*
    )
    (?: [\s,;|"]+ | $ )
    """,
    re.IGNORECASE | re.VERBOSE,
)


def without_stamps(text: str) -> str:
    """A serial monitor puts the time before every line, even a header. That is no column of the table."""
    text = _MONITOR_STAMP.sub("", text)
    if all(_STAMP.match(line) for line in text.split("\n") if line.strip()):
        return _STAMP.sub("", text)
    return text


def read_log(table: Table, nodes: NodeFinder) -> list[Entry]:
    """Other lines are titles or remarks. One that looks like a reading is refused, if it is among them."""
    readings: list[Shown] = []
    titles = []
    remarks = []
    for row in table.rows:
        if found := _readings_in(row, nodes):
            readings += found
        elif not readings:
            titles.append(row)
        elif (
            nodes.could_be_reading(row) or nodes.fits(row.filled[0].rstrip(":")) or _PAIR.fullmatch(row.text)
        ):
            raise InputError(f"{row.where}: {quoted(row.text)} is not a node and its DC volts. {_ADVICE}")
        else:
            remarks.append(row)
    if not readings:
        example = f", as {titles[-1].where} is not a node and its DC volts" if titles else ""
        raise InputError(f"it has no readings{example}. {_ADVICE}")
    # A misspelt name, as in `pluss: 5`, must not pass for a title.
    report_unread(titles, lambda row: len(row.text.split()) < 3 and bool(_PAIR.fullmatch(row.text)))
    unit = read_remarks(titles, remarks, table, nodes)
    return parsed((reading._replace(unit=unit) for reading in readings), table.separator)


def _readings_in(row: Row, nodes: NodeFinder) -> list[Shown]:
    cells = row.cells
    if len(cells) == 2 and " " in cells[0] and nodes.fits(cells[0]):  # `room 1,2` is not 1.2 V at `room`
        return [Shown(row.where, "", cells[0], cells[1])]
    if pairs := _pairs(row, nodes):
        return pairs
    if len(cells) == 3 and nodes.fits(cells[1]) and NUMBER.match(cells[2]):
        return [Shown(row.where, cells[0], cells[1], cells[2])]
    return []


def _pairs(row: Row, nodes: NodeFinder) -> list[Shown]:
    """The readings of a line such as `a1: 2.41 V, b2=0.5`. There are none unless all of it is understood."""
    text = row.text.lstrip('"')
    time = _TIME_OR_COUNT.match(text)
    if time and not (nodes.fits(time["time"]) or nodes.is_site(time["time"])):
        text = text[time.end() :]

    readings = []
    while pair := _PAIR.match(text):
        if nodes.fits(pair["name"]):
            readings.append(Shown(row.where, "", pair["name"], pair["value"]))
        elif pair["name"].lower() not in CLOCK_KEYS:
            return []
        text = text[pair.end() :]
    return [] if text else readings
