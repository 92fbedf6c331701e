"""A real machine beside the ideal one: how far off it is, whether it keeps the move, and what is to blame."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hexanalog.basics.errors import InputError, expect, notify
from hexanalog.basics.phrases import listing, quoted
from hexanalog.basics.progress import Progress, checked_progress
from hexanalog.basics.quantities import si
from hexanalog.basics.statistics import Share
from hexanalog.experiments.workers import Workers
from hexanalog.games.position import Position, as_positions
from hexanalog.hardware.diagnose.meter_files import Unbuilt
from hexanalog.hardware.diagnose.readings import read_readings
from hexanalog.hardware.meter import MeterReadings
from hexanalog.hardware.real.machine import RealMachine
from hexanalog.machines.edited import deck_simulation
from hexanalog.machines.provider import VoltageProvider
from hexanalog.machines.reading import Reading

_BLOCK = 16


class Cause(NamedTuple):
    """One flaw on its own."""

    cause: str
    max_voltage_error: float
    kept: Share


@dataclass(frozen=True, repr=False)
class RealComparison:
    ideal: Reading
    real: Reading
    """These two are of the position with the greatest error, among those that lose the move if any do."""
    parts: str
    """What the real side is, in words."""
    max_voltage_error: float
    kept: Share
    """Of the positions that have a move, those in which the real move is one of the ideal candidates."""
    lost: tuple[Position, ...]
    causes: tuple[Cause, ...]
    """Greatest error first."""

    @property
    def keeps_move(self) -> bool:
        return not self.lost

    @property
    def errors(self) -> dict[str, float]:
        """Real less ideal, in volts, at each node that has both."""
        return _errors(self.ideal, self.real)

    def __repr__(self) -> str:
        kept = f"{self.kept.hits:g} of {self.kept.trials:g} moves kept"
        return f"<RealComparison: nodes are up to {si(self.max_voltage_error, 'V')} off; {kept}>"

    def _repr_svg_(self) -> str:
        from hexanalog.views.real import real_plot

        return real_plot(self, "svg").decode()


def compare_real(
    positions: Position | Iterable[Position],
    board: RealMachine,
    *,
    deck: str | os.PathLike[str] | None = None,
    readings: str | os.PathLike[str] | Mapping[str, float] | None = None,
    jobs: int | None = 1,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> RealComparison:
    """Set a machine in real parts beside the ideal one, and try each flaw alone.

    Args:
        positions: One position, or many.
        board: A build, from `real_machine`.
        deck: For one position, an edited deck to be the real side instead.
        readings: Likewise a meter's readings: a file, or volts by node.
        jobs: How many processes share the work. None means one for each core.
        scheduler: The address of a Dask cluster, to work there instead.
        progress: Is called with the steps done and the steps in all.

    Returns:
        Each node's error, whether the move is kept, and the `causes` of the error.

    Examples:
        >>> board = ha.real_machine(ha.game("hex:3"), ohms="10k", switch=120)
        >>> ha.compare_real(ha.position("hex:3 a1"), board).keeps_move
        True
    """
    expect(board, RealMachine, "a board, such as ha.real_machine(game, tolerance='5%')")
    given, progress = list(as_positions(positions)), checked_progress(progress)
    if not given:
        raise InputError("There are no positions to compare.")
    alone = board.flaws.each_alone
    sides: dict[str, VoltageProvider] = {name: RealMachine.of(board.perfect, alone[name]) for name in alone}
    real: VoltageProvider = board
    parts = ", ".join(board.flaws.words) or "perfect parts"
    if path := deck or readings:
        name = "deck" if deck else "readings"
        if sides or (deck and readings) or len(given) > 1:
            other = listing(sides) or ("`readings`" if deck and readings else "more positions")
            raise InputError(
                f"`{name}` gives the whole real side of one position, so it can't go with {other}."
            )
        if isinstance(path, Mapping):
            real, parts = MeterReadings.of(board.perfect, {given[0]: path}.__getitem__), "these readings"
        else:
            if deck:
                real = deck_simulation(board.machine, Path(path))
                board = _on_the_supply_of(real.read(given[0]), board)
            else:
                real = _readings(board, given[0], Path(path))
            parts = f"the {name} in {quoted(Path(path).name, 60)}"
        sides = {name: real}

    # A finished game has no move, and may have shorted the ideal machine's supply.
    going = [position for position in given if not position.winner] or given[:1]
    blocks = [going[start : start + _BLOCK] for start in range(0, len(going), _BLOCK)]
    work = partial(_judge, board.perfect, [real, *sides.values()] if len(sides) > 1 else [real])
    rows: list[list[tuple[float, bool]]] = []
    with Workers(jobs, scheduler) as workers:
        for block in workers.map(work, blocks):
            rows += block
            if len(rows) < len(going):  # the worst is still to be read again
                progress(len(rows), len(going))
    errors, kept = np.array(rows).transpose(2, 1, 0)
    shares = [Share(int(row.sum()), len(row)) if not going[0].winner else Share(0, 0) for row in kept]
    greatest = errors.max(axis=1).tolist()
    causes = [Cause(name, greatest[at], shares[at]) for at, name in enumerate(sides, len(sides) > 1)]
    causes.sort(key=lambda cause: -cause.max_voltage_error)
    worst = going[np.lexsort((-errors[0], kept[0]))[0]]
    readings_of_worst = board.perfect.read(worst), real.read(worst)
    progress(len(going), len(going))
    lost = tuple(dict.fromkeys(compress(going, kept[0] == 0)))
    return RealComparison(*readings_of_worst, parts, greatest[0], shares[0], lost, tuple(causes))


def _judge(
    perfect: VoltageProvider, sides: Sequence[VoltageProvider], positions: Sequence[Position]
) -> list[list[tuple[float, bool]]]:
    """For each position and each real side: the greatest error, and whether the move is kept."""
    return [
        [judged(ideal, side.read(ideal.position)) for side in sides] for ideal in map(perfect.read, positions)
    ]


def judged(ideal: Reading, real: Reading) -> tuple[float, bool]:
    error = max(map(abs, _errors(ideal, real).values()), default=0.0)
    return error, real.move is None or real.move in ideal.candidates


def _errors(ideal: Reading, real: Reading) -> dict[str, float]:
    theirs = dict(real.voltages.items())
    return {
        node: float(found - volts)
        for node, volts in ideal.voltages.items()
        if volts is not None and (found := theirs.get(node)) is not None
    }


def _on_the_supply_of(deck: Reading, board: RealMachine) -> RealMachine:
    """Unless someone has chosen its supply, the ideal machine gets the deck's."""
    machine = board.machine
    theirs = deck.circuit.full_scale_volts
    ours = board.perfect.wired(deck.position).full_scale_volts
    if 0.9 < theirs / ours < 1.1:
        return board
    if machine.chosen_volts is not None:
        notify(
            f"The deck's supply is {si(theirs, 'V')} and the ideal machine's is {si(ours, 'V')}, "
            "which counts as error. Give the deck's `volts`, or none."
        )
        return board
    wiring = deck.circuit.wiring
    if wiring.nodes[wiring.ground] != machine.wiring.nodes[machine.wiring.ground]:
        raise InputError("This deck counts its volts from a kit's minus lead, so give its `kit_folder` too.")
    perfect = replace(board.perfect, machine=machine.with_values(volts=theirs))
    return RealMachine.of(perfect, board.flaws)


def _readings(board: RealMachine, position: Position, path: Path) -> VoltageProvider:
    owner = board.kit or Unbuilt.of(board.machine)
    found: Mapping[Position, Mapping[str, float]] = read_readings(owner, path)
    if position not in found:
        if list(found) != [owner.position]:
            raise InputError(f"{quoted(path, 200)} has no readings in the position {position}.")
        notify(f"{quoted(path, 200)} names no moves, so its readings are taken to be of {position}.")
        found = {position: found[owner.position]}
    return MeterReadings.of(board.perfect, found.__getitem__)
