"""The solvers side by side."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, combinations, islice
from typing import Any, NamedTuple

import numpy as np

from hexanalog.basics.arrays import Numbers
from hexanalog.basics.display import Drawable
from hexanalog.basics.errors import InputError, notify
from hexanalog.basics.phrases import counted
from hexanalog.basics.quantities import Quantity
from hexanalog.circuits.operating_point import OperatingPoint
from hexanalog.experiments.workers import Workers
from hexanalog.games.position import Position, as_positions
from hexanalog.machines.built import BuiltMachine
from hexanalog.machines.machine import Machine, Parts
from hexanalog.machines.provider import full_scale
from hexanalog.machines.read import MachineOrBuild, Simulation, machine_or_build, read, simulated
from hexanalog.machines.reading import Reading
from hexanalog.machines.selectors.base import TIE_TOLERANCE
from hexanalog.machines.values import Values
from hexanalog.solvers.registry import NGSPICE_PROGRAM, SOLVERS, check_solver

# The solvers must agree to this share of full scale.
AGREEMENT = 1e-9
_BLOCK = 8
_BOTH_NGSPICES = ("ngspice", NGSPICE_PROGRAM)


class Errors(NamedTuple):
    """The greatest difference in one position: in volts, in amps, and each as a share of full scale."""

    volts: float = 0.0
    amps: float = 0.0
    relative_volts: float = 0.0
    relative_amps: float = 0.0

    @property
    def are_rounding(self) -> bool:
        return _greatest_share(self) <= AGREEMENT


class Split(NamedTuple):
    """A position in which the solvers' candidates differ."""

    position: Position
    candidates: dict[str, tuple[str, ...]]


@dataclass(frozen=True, repr=False)
class Comparison(Drawable):
    solvers: tuple[str, ...]
    positions: int
    errors: dict[tuple[str, str], list[Errors]]
    """For each pair of solvers, the errors in each position."""
    mismatches: list[Split]
    near_ties: list[Split]
    """Splits that aren't faults: the exact solver sees a gap below the others' tie tolerance."""
    worst: tuple[Reading, ...]
    """Each solver's reading of the position with the greatest error."""

    @property
    def greatest(self) -> Errors:
        return greatest_errors(chain(*self.errors.values()))

    @property
    def max_voltage_error(self) -> float:
        return self.greatest.volts

    @property
    def max_current_error(self) -> float:
        return self.greatest.amps

    @property
    def move_mismatches(self) -> int:
        return len(self.mismatches)

    @property
    def agree(self) -> bool:
        return not self.mismatches and self.greatest.are_rounding

    def __repr__(self) -> str:
        verdict = "agree" if self.agree else "DISAGREE"
        return f"<Comparison: {', '.join(self.solvers)} {verdict} on {counted(self.positions, 'position')}>"


def compare(
    positions: Position | Iterable[Position],
    solvers: Sequence[str] | None = None,
    *,
    machine: MachineOrBuild | None = None,
    ohms: Quantity | None = None,
    volts: Quantity | None = None,
    parts: Parts | None = None,
    jobs: int | None = 1,
    scheduler: str | None = None,
) -> Comparison:
    """Check the solvers against each other.

    Args:
        positions: One position, or many.
        solvers: Their names. By default all three, less `exact` if the board is too large.
        machine: A machine, its name, its file or a build. By default, the game's standard one.
        ohms: The standard resistor, such as `470` or `"4k7"`. By default the machine's own, or else 1 Ω.
        volts: The highest rail; Hex's lowest is at minus this. By default the machine's own, or else 1 V.
        parts: Other values for some resistors, such as `{"R_c3": "4k7"}`.
        jobs: How many processes share the work. None means one for each core.
        scheduler: The address of a Dask cluster, to work there instead.

    Returns:
        Whether they `agree`, and their greatest differences.

    Examples:
        >>> ha.compare(ha.position("hex:3 b2")).agree
        True
    """
    remaining = iter(as_positions(positions))
    first = next(remaining, None)
    if first is None:
        raise InputError("There are no positions to compare.")
    chosen = machine_or_build(first.game, machine, Values.parse(ohms, volts), parts)
    names = choose_solvers(chosen, solvers)
    if machine is None:  # each position then gets its own game's standard machine
        settings: dict[str, Any] = {"ohms": ohms, "volts": volts, "parts": parts}
    else:
        settings = {"machine": chosen}
    read_all = partial(_read_all, names, settings)
    blocks = _in_blocks(chain([first], remaining))
    tally = _Tally(errors={pair: [] for pair in combinations(names, 2)}, worst=first)
    with Workers(jobs, scheduler) as workers:
        for outcome in chain.from_iterable(workers.map(partial(_outcomes, read_all), blocks)):
            tally.add(outcome)
    worst = tuple(read_all(tally.worst).values())
    return Comparison(names, tally.positions, tally.errors, tally.mismatches, tally.near_ties, worst)


def _in_blocks(positions: Iterator[Position]) -> Iterator[list[Position]]:
    """Only as they are needed, since there may be a million."""
    while block := list(islice(positions, _BLOCK)):
        yield block


class _Outcome(NamedTuple):
    """Of one position."""

    position: Position
    errors: list[Errors]
    """For each pair of solvers."""
    split: Split | None
    is_near_tie: bool


@dataclass
class _Tally:
    errors: dict[tuple[str, str], list[Errors]]
    worst: Position
    worst_share: float = -1.0
    positions: int = 0
    mismatches: list[Split] = field(default_factory=list)
    near_ties: list[Split] = field(default_factory=list)

    def add(self, outcome: _Outcome) -> None:
        self.positions += 1
        for listed, error in zip(self.errors.values(), outcome.errors, strict=True):
            listed.append(error)
        share = max(map(_greatest_share, outcome.errors))
        if share > self.worst_share:
            self.worst = outcome.position
            self.worst_share = share
        if outcome.split:
            splits = self.near_ties if outcome.is_near_tie else self.mismatches
            splits.append(outcome.split)


def _read_all(solvers: Sequence[str], settings: dict[str, Any], position: Position) -> dict[str, Reading]:
    readings = {}
    for name in solvers:
        if name == NGSPICE_PROGRAM:
            in_library = simulated(settings["machine"], "ngspice")
            readings[name] = replace(in_library, solver=name).read(position)
        else:
            readings[name] = read(position, name, **settings)
    return readings


def _outcomes(
    read_all: Callable[[Position], dict[str, Reading]], positions: Sequence[Position]
) -> list[_Outcome]:
    outcomes = []
    for position in positions:
        readings = read_all(position)
        errors = [_errors(*pair) for pair in combinations(readings.values(), 2)]
        candidates = {name: reading.candidates for name, reading in readings.items()}
        if len(set(candidates.values())) == 1:
            outcomes.append(_Outcome(position, errors, split=None, is_near_tie=False))
        else:
            outcomes.append(_Outcome(position, errors, Split(position, candidates), _is_near_tie(readings)))
    return outcomes


def choose_solvers(machine: Machine | BuiltMachine, wanted: Sequence[str] | None) -> tuple[str, ...]:
    """Only ngspice solves non-linear parts, so there its library is checked against its program."""
    if not machine.is_linear and (not wanted or tuple(wanted) == _BOTH_NGSPICES):
        return _BOTH_NGSPICES
    node_count = machine.node_count
    if isinstance(wanted, str):  # a single solver is compared with ngspice
        wanted = ["ngspice", wanted]
    names = list(dict.fromkeys(wanted or ("ngspice", "ideal")))
    for name in names:
        if name == "auto":
            raise InputError(f"A comparison takes solvers by name ({', '.join(SOLVERS)}), and not auto.")
        check_solver(name, node_count)
    if len(names) < 2:
        raise InputError("A comparison needs two solvers or more.")
    if not wanted and node_count <= SOLVERS["exact"].max_nodes:
        names.append("exact")
    elif not wanted:
        notify(
            "The board is too large for the exact solver, so ngspice is compared with the ideal solver alone."
        )
    return tuple(names)


def _errors(one: Reading, other: Reading) -> Errors:
    return point_errors(one.point, other.point) if one.point and other.point else Errors()


def agreement(one: Reading, other: Reading) -> tuple[bool, Errors]:
    errors = _errors(one, other)
    return one.candidates == other.candidates and errors.are_rounding, errors


def point_errors(one: OperatingPoint, other: OperatingPoint) -> Errors:
    volts = _difference(one.node_volts, other.node_volts)
    amps = _difference(one.branch_amps, other.branch_amps)
    return Errors(volts, amps, volts / one.circuit.full_scale_volts, amps / other.full_scale_amps)


def _difference(one: Numbers, other: Numbers) -> float:
    """Infinite where only one side has a value."""
    one = one.astype(np.float64)
    other = other.astype(np.float64)
    gaps = np.where(np.isnan(one) & np.isnan(other), 0.0, np.abs(one - other))
    return float(np.where(np.isnan(gaps), np.inf, gaps).max())


def greatest_errors(errors: Iterable[Errors]) -> Errors:
    return Errors(*map(max, zip(*errors, strict=True)))


def _greatest_share(errors: Errors) -> float:
    return max(errors.relative_volts, errors.relative_amps)


def _is_near_tie(readings: dict[str, Reading]) -> bool:
    """Whether the exact signals, read with the tie tolerance, give the other solvers' candidates."""
    exact = readings.get("exact")
    if exact is None or exact.point is None:
        return False
    signals = Simulation(exact.machine, "exact").signals(exact.position, exact.point)
    tolerance = TIE_TOLERANCE * full_scale(exact.machine, exact.point)
    # A gap right at the tolerance may round either way.
    blurred = {
        exact.machine.selector.select(exact.position, signals.copy(), tolerance * share).candidates
        for share in (0.999, 1, 1.001)
    }
    return all(reading.candidates in blurred for reading in readings.values() if reading is not exact)
