"""Readings and comparisons as JSON and CSV."""

import io
import math
import re
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from itertools import islice
from typing import Any

import numpy as np
import orjson

from hexanalog.basics.arrays import Number, Numbers, plain_list
from hexanalog.basics.errors import InputError
from hexanalog.basics.quantities import fraction_text
from hexanalog.circuits.operating_point import OperatingPoint
from hexanalog.experiments.compare import AGREEMENT, Comparison, Split
from hexanalog.formats.table import write_rows
from hexanalog.games.position import Position
from hexanalog.games.switching import SwitchingGame
from hexanalog.machines.machine import Machine
from hexanalog.machines.reading import Reading

FORMAT_VERSION = 1
_PLAIN = re.compile(r"\w*", re.ASCII)
_STREAMED_FROM, _MANY = 100_000, 16_384


def json_pieces(report: Mapping[str, Any]) -> Iterator[bytes]:
    """One JSON object in UTF-8, which starts with its format's version. An iterator becomes a list."""
    entries = dict(report)
    yield b'{"format":' + _json(entries.pop("format", FORMAT_VERSION))
    for key, value in entries.items():
        yield b"," + _json(key) + b":"
        if isinstance(value, Iterator):
            yield from _list_pieces(value)
        else:
            yield _json(value)
    yield b"}\n"


def _list_pieces(items: Iterator[Any]) -> Iterator[bytes]:
    yield b"["
    comma = b""
    while some := list(islice(items, _MANY)):
        yield comma + _json(some)[1:-1]
        comma = b","
    yield b"]"


def _json(value: Any) -> bytes:
    """`default` makes a list of a named tuple."""
    try:
        return orjson.dumps(value, default=list, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS)
    except orjson.JSONEncodeError as error:  # such as for a file's name that is not in UTF-8
        raise InputError(f"The report can't be written as JSON: {error}.") from None


def position_json(position: Position) -> dict[str, Any]:
    game = position.game
    return {
        "game": game.name,
        **({"first": game.first} if isinstance(game, SwitchingGame) else {}),
        "moves": position.moves,
        "stones": position.stones,
        "to_play": position.to_play,
        "winner": position.winner,
    }


def reading_json(reading: Reading) -> dict[str, Any]:
    report = position_json(reading.position) | {
        "machine": reading.machine.name,
        "solver": reading.solver,
        "move": reading.move,
        "candidates": reading.candidates,
        "path": reading.path,
    }
    report |= _measurements(reading, json_number)
    if reading.solver == "exact":
        report["exact"] = _measurements(reading, _fraction)
    return report


def point_csv(point: OperatingPoint | None, machine: Machine | None = None) -> bytes:
    """A row for each node, then for each branch, and then the name of a machine that isn't the standard."""
    width, out = 7 if point and point.exact else 6, io.BytesIO()
    out.write(write_rows([["kind", "name", "from", "to", "volts", "amps", "exact"][:width]]).encode())
    for texts, volts, amps in _csv_columns(point) if point else ():
        numbers = [plain_list(each.astype(np.float64)) for each in (volts, amps)]
        if width == 6 and len(volts) > 1000 and _PLAIN.fullmatch("".join(map("".join, texts))):
            # Nothing needs quoting, so a large board is spared the work of looking at each cell.
            digits = (orjson.dumps(each)[1:-1].replace(b"null", b"").decode().split(",") for each in numbers)
            out.write(("\n".join(map(",".join, zip(*texts, *digits, strict=True))) + "\n").encode())
            continue
        exact = map(_spreadsheet_fraction, plain_list(volts if texts[0][:1] == ["node"] else amps))
        out.write(write_rows(row[:width] for row in zip(*texts, *numbers, exact, strict=True)).encode())
    if machine and not machine.is_standard:
        out.write(write_rows([["machine", machine.name, *[None] * (width - 2)]]).encode())
    return out.getvalue()


def _csv_columns(point: OperatingPoint) -> Iterator[tuple[list[list[str]], Numbers, Numbers]]:
    wiring, volts = point.circuit.wiring, point.node_volts
    for nodes in np.array_split(np.arange(len(volts)), len(volts) // _MANY + 1):
        names, blank = wiring.nodes.table[nodes].tolist(), [""] * len(nodes)
        yield [["node"] * len(nodes), names, blank, blank], volts[nodes], np.full(len(nodes), np.nan)
    for some, names, tails, heads, _ in point.current_columns():
        kinds = np.array(["resistor", "short", "source"], object)[wiring.kind[some]].tolist()
        drops = volts[wiring.tail[some]] - volts[wiring.head[some]]
        yield [kinds, names, tails, heads], drops, point.branch_amps[some]


def comparison_json(comparison: Comparison) -> dict[str, Any]:
    greatest = comparison.greatest
    return {
        "game": comparison.worst[0].position.game.name,
        "machine": comparison.worst[0].machine.name,
        "positions": comparison.positions,
        "solvers": comparison.solvers,
        "agree": comparison.agree,
        "max_voltage_error": json_number(greatest.volts),
        "max_current_error": json_number(greatest.amps),
        "max_relative_voltage_error": json_number(greatest.relative_volts),
        "max_relative_current_error": json_number(greatest.relative_amps),
        "relative_tolerance": AGREEMENT,
        "move_mismatches": comparison.move_mismatches,
        "mismatches": [_split_json(split) for split in comparison.mismatches],
        "near_ties": [_split_json(split) for split in comparison.near_ties],
    }


def _measurements(reading: Reading, write: Callable[[Number | None], object]) -> dict[str, Any]:
    def written(values: Mapping[str, Number | None]) -> dict[str, object]:
        if reading.point and reading.point.exact:
            return {name: write(value) for name, value in values.items()}
        return dict(iter(values.items()))

    # A large board's currents stay an iterator, for `json_pieces` to write as they come.
    listed: Callable[[Iterator[Any]], Any] = iter if len(reading.circuit.closed) > _STREAMED_FROM else list
    return {
        "level": write(reading.level),
        "margin": write(reading.margin),
        "supply_current": write(reading.supply_current),
        "power": write(reading.power),
        "resistance": write(reading.resistance),
        "voltages": written(reading.voltages),
        "signals": written(reading.signals),
        "currents": listed(currents_json(reading.point, write)),
    }


def currents_json(point: OperatingPoint | None, write: Callable[[Number | None], object]) -> Iterator[Any]:
    for _, names, tails, heads, amps in point.current_columns() if point else ():
        rows = zip(names, tails, heads, map(write, amps) if point and point.exact else amps, strict=True)
        yield from [{"name": name, "from": tail, "to": head, "amps": each} for name, tail, head, each in rows]


def _split_json(split: Split) -> dict[str, Any]:
    return {"moves": split.position.moves, "candidates": split.candidates}


def json_number(value: Number | None) -> float | None:
    """JSON has no infinity."""
    return None if value is None or math.isinf(value) else float(value)


def _fraction(value: Number | None) -> str | None:
    return fraction_text(value) if isinstance(value, Fraction) else None


def _spreadsheet_fraction(value: Number | None) -> str | None:
    """In brackets, since a spreadsheet would take 1/6 for a date and -1/6 for a formula."""
    return f"({fraction_text(value)})" if isinstance(value, Fraction) else None
