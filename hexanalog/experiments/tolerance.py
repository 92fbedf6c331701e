"""How often a machine of real parts plays the ideal machine's moves."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from hexanalog.basics.arrays import Ints
from hexanalog.basics.errors import InputError, SolverError, notify, whole_number
from hexanalog.basics.phrases import quoted
from hexanalog.basics.progress import Progress, checked_progress
from hexanalog.basics.quantities import Quantity, parse_share, si
from hexanalog.basics.statistics import Share
from hexanalog.circuits.circuit import find_resistor
from hexanalog.experiments.workers import Workers
from hexanalog.games.position import Position, as_positions
from hexanalog.hardware.build import MAX_TOLERANCE
from hexanalog.hardware.imperfect import ImperfectMachine, check_study_size, imperfect_machine
from hexanalog.hardware.meter import BenchSimulation
from hexanalog.machines.machine import Machine, Parts
from hexanalog.machines.meters import CURRENT
from hexanalog.machines.reading import Reading
from hexanalog.machines.registry import MachineChoice, machine_for
from hexanalog.machines.values import Values
from hexanalog.solvers.registry import batch_solver, choose_solver, operating_point

GRADES = (0.2, 0.1, 0.05, 0.02, 0.01, 0.005, 0.0025, 0.001, 0.0005, 0.0001)
MAX_BUILDS, BUILDS_FOR_A_GRADE = 10_000_000, 2_000
USUAL_BITS = 10
# Builds are drawn in blocks, each with a seed of its own, so results don't depend on who draws them.
_BLOCK = 1_000
_CHECKED_BUILDS = 3


class PositionResult(NamedTuple):
    position: Position
    candidates: tuple[str, ...]
    """The ideal machine's."""
    agreement: Share
    moves: dict[str, int]
    """How many builds play each move, commonest first."""
    gap: float | None
    """The volts that part the move from the runner-up on the bench."""
    bits_needed: int | None


@dataclass(frozen=True, repr=False)
class ToleranceStudy:
    machine: Machine
    tolerance: float
    builds: int
    solver: str
    results: tuple[PositionResult, ...]
    every_move: Share
    """The builds that agree in every position."""
    grades: dict[float, Share]
    """The agreement at each tolerance in which resistors are sold."""
    target: float
    checked_by: str
    check_error: float
    """The greatest difference from that solver in the sample, in volts."""

    @property
    def agreement(self) -> Share:
        """Over all the positions. They share their builds, so the interval is that of one position."""
        return Share(sum(result.agreement.hits for result in self.results) / len(self.results), self.builds)

    @property
    def loosest(self) -> float | None:
        """The loosest grade that reaches the target, if any does."""
        return next((grade for grade, share in self.grades.items() if share.value >= self.target), None)

    def __repr__(self) -> str:
        return f"<ToleranceStudy: {self.builds:,} builds keep the ideal move in {self.agreement}>"

    def _repr_svg_(self) -> str:
        from hexanalog.views.tolerance import tolerance_plot

        return tolerance_plot(self, "svg").decode()


def tolerance(
    positions: Position | Iterable[Position],
    tolerance: float | str = "5%",
    *,
    builds: int = 10_000,
    seed: int = 0,
    target: float | str = "99%",
    machine: MachineChoice | None = None,
    ohms: Quantity | None = None,
    supply: Quantity | None = None,
    volts: Quantity | None = None,
    parts: Parts | None = None,
    contact: Quantity | None = None,
    meter: Quantity | None = None,
    bits: int | None = None,
    pull_ups: Quantity | None = None,
    solver: str = "auto",
    jobs: int | None = 1,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> ToleranceStudy:
    """Draw many builds of a kit, and count how many keep the ideal machine's move.

    Args:
        positions: One position, or many.
        tolerance: How far each resistor may be off, such as `"1%"`.
        builds: How many to draw.
        seed: The same seed gives the same random draws.
        target: The share of moves that a grade of resistor must keep.
        machine: A machine, its name or its file. By default, the game's standard one.
        ohms: The standard resistor, such as `470` or `"4k7"`. By default the machine's own, or else 10 kΩ.
        supply: The volts of the kit's one supply. By default the machine's own, or else 5 V.
        volts: In place of `supply`, the machine's highest rail. In Hex that is half the supply.
        parts: Other values for some resistors, such as `{"R_c3": "4k7"}`.
        contact: The most ohms that each lead's contact adds.
        meter: The voltmeter's own resistance.
        bits: Those of a converter that reads the voltages.
        pull_ups: A resistor from the supply to each node.
        solver: `"ngspice"`, `"ideal"`, `"exact"`, or `"auto"` to choose one.
        jobs: How many processes share the work. None means one for each core.
        scheduler: The address of a Dask cluster, to work there instead.
        progress: Is called with the steps done and the steps in all.

    Returns:
        That share as `agreement`, and the `loosest` grade of resistor that reaches the target.

    Examples:
        >>> ha.tolerance(ha.position("hex:3"), "1%", builds=1000).agreement.value
        1.0
    """
    given = list(as_positions(positions))
    unfinished = [position for position in given if not position.winner]
    if len({position.game for position in given}) != 1:
        raise InputError("A tolerance study needs positions, all of one game.")
    if not unfinished:
        raise InputError("The game is over, so there is no move to study. Stop it earlier with `at`.")
    game = given[0].game
    check_study_size(chosen := machine_for(game, machine, Values.parse(ohms, volts, supply)))
    solver = batch_solver(solver, chosen.node_count)
    share, wanted = parse_share(tolerance, "`tolerance`", MAX_TOLERANCE), parse_share(target, "`target`")
    whole_number(builds, "`builds`", 1, MAX_BUILDS)
    whole_number(seed, "`seed`", 0)
    progress = checked_progress(progress)
    real = imperfect_machine(chosen, parts, bits, contact, meter, pull_ups)

    bench, reference = real.bench, "exact" if solver == "exact" else "ideal"
    perfect = list(map(BenchSimulation.on(bench, reference).read, unfinished))
    ideal, gaps = [reading.candidates for reading in perfect], list(map(_gap, perfect))
    _warn_of_resolution(real, unfinished, gaps)
    check = _check_sample(real, unfinished, share, seed)

    graded = min(builds, BUILDS_FOR_A_GRADE)
    blocks = [
        (grade, block, min(_BLOCK, count - block * _BLOCK))
        for grade, count in [(share, builds), *((grade, graded) for grade in GRADES if grade != share)]
        for block in range(math.ceil(count / _BLOCK))
    ]
    played = {grade: np.zeros((len(unfinished), len(game.sites)), dtype=int) for grade in (share, *GRADES)}
    faultless = 0
    with Workers(jobs, scheduler) as workers:
        work = partial(_play_block, real, unfinished, ideal, seed, solver)
        for done, (counts, whole) in enumerate(workers.map(work, blocks), start=1):
            grade = blocks[done - 1][0]
            played[grade] += counts
            faultless += whole if grade == share else 0
            progress(done, len(blocks))

    results = tuple(
        _result(position, candidates, counts, gap, bench.supply)
        for position, candidates, counts, gap in zip(unfinished, ideal, played[share], gaps, strict=True)
    )
    right = np.array([np.isin(game.sites, candidates) for candidates in ideal])
    grades = {
        grade: Share(float(played[grade][right].sum()) / len(ideal), int(played[grade][0].sum()))
        for grade in GRADES
    }
    every_move = Share(faultless, builds)
    return ToleranceStudy(chosen, share, builds, solver, results, every_move, grades, wanted, *check)


def _play_block(
    machine: ImperfectMachine,
    positions: Sequence[Position],
    ideal: Sequence[tuple[str, ...]],
    seed: int,
    solver: str,
    block: tuple[float, int, int],
) -> tuple[Ints, int]:
    """How many of a block's builds play each site in each position, and how many never stray."""
    grade, number, count = block
    ohms, sites = machine.draw(grade, count, [seed, number]), positions[0].game.sites
    counts, faultless = [], np.ones(count, dtype=bool)
    for position, candidates in zip(positions, ideal, strict=True):
        moves = machine.moves(position, machine.measure(ohms, solver, position))
        counts.append(np.bincount(moves, minlength=len(sites)))
        faultless &= np.isin(sites, candidates)[moves]
    return np.array(counts), int(faultless.sum())


def _result(
    position: Position, candidates: tuple[str, ...], counts: Ints, gap: float | None, supply: float
) -> PositionResult:
    sites = position.game.sites
    moves = {sites[site]: int(counts[site]) for site in np.argsort(-counts, kind="stable") if counts[site]}
    agreement = Share(sum(moves.get(site, 0) for site in candidates), int(counts.sum()))
    bits = math.ceil(math.log2(supply / gap)) if gap else None
    return PositionResult(position, candidates, agreement, moves, gap, bits)


def _gap(reading: Reading) -> float | None:
    """The margin, as volts at the input of the move's meter that counts the most."""
    if reading.margin is None:
        return None
    machine, wiring, meters = reading.machine, reading.circuit.wiring, reading.machine.meters
    terms = np.flatnonzero(meters.site == machine.game.site_index(str(reading.move)))
    gains = np.abs(meters.weights[reading.position.mover, terms])
    for place in np.flatnonzero(meters.quantity[terms] == CURRENT):
        gains[place] /= wiring.value[find_resistor(wiring, machine.wiring.names[meters.at[terms[place]]])]
    return float(reading.margin / max(gains)) if max(gains) else None


def _warn_of_resolution(
    machine: ImperfectMachine, positions: Sequence[Position], gaps: Sequence[float | None]
) -> None:
    bits = machine.bits or USUAL_BITS
    step = machine.bench.supply / 2**bits
    if close := [(gap, index) for index, gap in enumerate(gaps) if gap and gap < step]:
        gap, index = min(close)
        others = f" The same goes for {len(close) - 1} more of the positions." if len(close) > 1 else ""
        notify(
            f"In {quoted(positions[index], 120)}, the move and the runner-up differ by {si(gap, 'V')}, "
            f"which a {bits}-bit converter can't resolve: its step is {si(step, 'V')}.{others}"
        )


def _check_sample(
    machine: ImperfectMachine, positions: Sequence[Position], share: float, seed: int
) -> tuple[str, float]:
    solver = choose_solver("auto", len(machine.wiring.nodes))
    ohms, error = machine.draw(share, _CHECKED_BUILDS, [seed, 0]), 0.0
    for position in dict.fromkeys([positions[0], positions[len(positions) // 2], positions[-1]]):
        points = [operating_point(machine.circuit(position, build), solver) for build in ohms]
        differences = np.array([point.node_volts for point in points]) - machine.volts(position, ohms)
        error = max(error, float(np.nanmax(np.abs(differences))))
    if error > 1e-9 * machine.bench.supply:
        raise SolverError(f"The batch solver differs from the {solver} solver by {si(error, 'V')}.")
    return solver, error
