"""One value swept across a range, and the places where the machine's move changes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from hexanalog.basics.errors import InputError, each_notice_once, expect, notify, whole_number
from hexanalog.basics.phrases import quoted
from hexanalog.basics.progress import Progress, checked_progress
from hexanalog.basics.quantities import Quantity, parse_ohms, parse_volts, si
from hexanalog.circuits.circuit import find_resistor
from hexanalog.games.position import Position, check_unfinished
from hexanalog.hardware.imperfect import OHMIC_FLAWS
from hexanalog.hardware.meter import BenchSimulation
from hexanalog.hardware.real.machine import RealMachine
from hexanalog.hardware.real.parts import CMOS, CMOS_MOST_VOLTS, Switch
from hexanalog.machines.reading import Reading
from hexanalog.machines.values import Values

MAX_STEPS = 2_000
_PRECISION = 1e-7


class Change(NamedTuple):
    at: float
    before: str
    after: str


@dataclass(frozen=True, repr=False)
class Sweep:
    varied: str
    unit: str
    values: tuple[float, ...]
    readings: tuple[Reading, ...]
    changes: tuple[Change, ...]
    """Found to seven digits. A move that comes and goes between two steps is missed."""
    parts: str

    @property
    def spans(self) -> list[tuple[float, float, str]]:
        """From where to where each move holds."""
        edges = [self.values[0], *(change.at for change in self.changes), self.values[-1]]
        moves = [self.changes[0].before if self.changes else self.readings[0].move]
        moves += [change.after for change in self.changes]
        return [(low, high, str(move)) for (low, high), move in zip(pairwise(edges), moves, strict=True)]

    def __repr__(self) -> str:
        spans = ", ".join(f"{move} from {si(low, self.unit)}" for low, _, move in self.spans)
        return f"<Sweep of {self.varied}: {spans}>"

    def _repr_svg_(self) -> str:
        from hexanalog.views.sweep import sweep_plot

        return sweep_plot(self, "svg").decode()


def sweep(
    position: Position,
    board: RealMachine,
    vary: str,
    low: Quantity | None = None,
    high: Quantity | None = None,
    *,
    steps: int = 41,
    progress: Progress | None = None,
) -> Sweep:
    """Follow the machine's move as one value goes through a range.

    Args:
        position: The position, as `position` gives it.
        board: A build, from `real_machine`.
        vary: A resistor's name, or `switch`, `volts`, `ohms`, `contact`, `meter` or `pull-ups`.
        low: The range's start, if not the usual one.
        high: Its end.
        steps: How many values to try, at equal ratios.
        progress: Is called with the steps done and the steps in all.

    Returns:
        The `readings`, and the `changes` of move.

    Examples:
        >>> cage = ha.position("birdcage:3 a5 c5")
        >>> ha.sweep(cage, ha.real_machine(cage.game), "R_c3")
        <Sweep of R_c3: c3 from 100 mΩ, e3 from 1.525 Ω>
    """
    expect(board, RealMachine, "a board, such as ha.real_machine(game)")
    expect(vary, str, "a name, such as 'R_c3' or 'switch'")
    check_unfinished(position, ", so there is no move to follow")
    whole_number(steps, "`steps`", 2, MAX_STEPS)
    progress, name = checked_progress(progress), vary.strip().lower().replace("-", "_")
    name = "volts" if name == "supply" else name
    if name in ("switch", *OHMIC_FLAWS):  # the board takes the values that suit such a flaw
        board = RealMachine.of(_with_value(board, name, 1.0).perfect, board.flaws, board.kit)
    name, *usual = _usual_range(board, name, vary)
    _advise(position, board, name)
    parse, unit = (parse_volts, "V") if name == "volts" else (parse_ohms, "Ω")
    ends = [
        each if given is None else parse(given, what)
        for given, each, what in zip((low, high), usual, ("`low`", "`high`"), strict=True)
    ]
    if ends[0] == ends[1] or (ends[0] > ends[1] and None in (low, high)):
        raise InputError(
            f"`low` is {si(ends[0], unit)} and `high` is {si(ends[1], unit)}, which is no range."
        )
    read = partial(_read_at, position, board, name)
    values = np.geomspace(min(ends), max(ends), steps).tolist()
    readings, changes = list[Reading](), list[Change]()
    with each_notice_once():
        for index, value in enumerate(values):
            readings.append(read(value))
            if index:
                changes += _changes(read, values[index - 1], value, readings[-2].move, readings[-1].move)
            progress(index + 1, steps)
    others = replace(board.flaws, **dict[str, Any]({name: None} if name in ("switch", *OHMIC_FLAWS) else {}))
    varied, parts = name.replace("pull_ups", "pull-ups"), ", ".join(others.words)
    return Sweep(varied, unit, tuple(values), tuple(readings), _without_blips(changes), parts)


def _advise(position: Position, board: RealMachine, name: str) -> None:
    if name == "switch" and (switch := board.flaws.switch) and switch.also_cuts:
        notify(f"The sweep takes plain resistors for the closed shorts, in place of {switch.name} switches.")
    branch = board.machine.wiring.names.find(name)
    if branch is not None and not board.circuit(position).closed[branch]:
        notify(f"{quoted(name)} is out of the circuit in this position, so its value changes nothing.")


def _usual_range(board: RealMachine, name: str, typed: str) -> tuple[str, float, float]:
    wired, ohms = board.perfect.wired(board.machine.game.start()), board.standard_ohms
    headroom = CMOS_MOST_VOLTS / np.ptp([0, *wired.value[wired.sources]]) if board.flaws.switch == CMOS else 2
    ranges = {
        "volts": (wired.full_scale_volts / 10, wired.full_scale_volts * min(1.5, headroom)),
        "ohms": (ohms / 100, ohms * 100),
        **dict.fromkeys(("switch", "contact"), (ohms / 1000, ohms * 10)),
        **dict.fromkeys(("meter", "pull_ups"), (ohms, ohms * 10_000)),
    }
    if name in ranges:
        return name, *ranges[name]
    if not name.startswith("r"):
        raise InputError(
            "`vary` must be a resistor's name, switch, volts, ohms, contact, meter or pull-ups, not "
            f"{quoted(typed)}."
        )
    branch = find_resistor(board.machine.wiring, typed)
    own = float(board.circuit(board.machine.game.start()).value[branch])
    return board.machine.wiring.names[branch], own / 10, own * 10


def _read_at(position: Position, board: RealMachine, name: str, value: float) -> Reading:
    return _with_value(board, name, value).read(position)


def _with_value(board: RealMachine, name: str, value: float) -> RealMachine:
    perfect = board.perfect
    if name == "switch":
        return RealMachine.of(perfect, replace(board.flaws, switch=Switch("", value)))
    if name in OHMIC_FLAWS:
        return RealMachine.of(perfect, replace(board.flaws, **dict[str, Any]({name: value})))

    if name == "ohms":
        machine = board.machine.at(Values(ohms=value))
    elif name == "volts" and isinstance(perfect, BenchSimulation):
        machine = board.machine.at(Values(supply=value))
    elif name == "volts":
        machine = board.machine.at(Values(volts=value))
    else:
        machine = board.machine.fitted_with({name: value})
    if isinstance(perfect, BenchSimulation):
        perfect = replace(perfect, bench=replace(perfect.bench, machine=machine))
    return RealMachine.of(replace(perfect, machine=machine), board.flaws)


def _changes(
    read: Callable[[float], Reading], low: float, high: float, before: str | None, after: str | None
) -> Iterator[Change]:
    """By halving, which also finds a third move that lies between two others."""
    if before == after:
        return
    middle = (low * high) ** 0.5
    if high / low < 1 + _PRECISION / 10:
        yield Change(float(f"{middle:.7g}"), str(before), str(after))
        return
    move = read(middle).move
    yield from _changes(read, low, middle, before, move)
    yield from _changes(read, middle, high, move, after)


def _without_blips(changes: list[Change]) -> tuple[Change, ...]:
    """Where several signals meet at one value, the tie rule may name yet another move just there."""
    kept: list[Change] = []
    for change in changes:
        if kept and change.at <= kept[-1].at * (1 + 10 * _PRECISION):
            change = change._replace(before=kept.pop().before)
        kept += [change] * (change.before != change.after)
    return tuple(kept)
