"""Many readings at once, by the compiled kernel and the compiled selector."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from hexanalog.basics.arrays import Floats, Ints, Mask
from hexanalog.basics.compiled import compiled
from hexanalog.basics.cores import available_cores
from hexanalog.basics.errors import InputError, expect, whole_number
from hexanalog.basics.phrases import quoted
from hexanalog.basics.quantities import Quantity, parse_ohms, parse_volts
from hexanalog.circuits.circuit import Circuit, checked_parts
from hexanalog.circuits.wiring import STATES
from hexanalog.games.base import Game
from hexanalog.games.position import FREE, on_board
from hexanalog.machines.base import TIE_TOLERANCE, Machine
from hexanalog.machines.read import read
from hexanalog.machines.registry import machine_for
from hexanalog.solvers.batch import MAX_BATCH_NODES, BatchSolver
from hexanalog.solvers.registry import check_solver

# Values in a chunk: enough to hide Python's share, few enough to stay in the processor's cache.
_CHUNK_VALUES = 100_000
# Past this ratio of resistances, a current taken from two voltages would lose digits that decide ties.
_WIDEST_RATIO = 1e4


@dataclass(frozen=True, eq=False)
class Batch:
    move: Ints
    """For each position, the first candidate's index in `game.sites`, or -1 where the game is over."""
    signals: Floats
    """(positions, sites). A link that is taken reads 0, and so does every link in a finished game."""
    candidates: Mask
    """(positions, sites)."""


def read_many(
    game: Game,
    boards: Any,
    to_play: str | Sequence[str] | Any = None,
    *,
    ohms: Quantity = 1,
    volts: Quantity = 1,
    parts: Mapping[str, Any] | None = None,
    jobs: int | None = None,
) -> Batch:
    """The ideal solver's reading of each board: a row of 0 (free), 1 (the first player's) or 2.

    `to_play` is one player, or one for each board; by default the count of stones decides. A value in `parts`
    may likewise be one resistance, or one for each board. `jobs` is the threads: by default one a core.
    """
    expect(game, Game, "a game, such as ha.game('hex:7')")
    machine = machine_for(game)
    check_solver("ideal", machine.node_count)
    boards = _checked_boards(game, boards)
    movers = _movers(game, boards, to_play)
    jobs = available_cores() if jobs is None else whole_number(jobs, "jobs", 1)
    fixed, varied = _part_values({} if parts is None else parts, len(boards))
    reader = _reader(game, parse_ohms(ohms), parse_volts(volts), fixed, tuple(varied))
    count = len(boards)
    batch = Batch(np.empty(count, np.intp), np.empty(boards.shape), np.zeros(boards.shape, bool))
    step = max(_CHUNK_VALUES // boards.shape[1] // 16 * 16, 16)

    def fill(start: int) -> None:
        rows = slice(start, start + step)
        chunk = Batch(batch.move[rows], batch.signals[rows], batch.candidates[rows])
        own = np.column_stack([values[rows] for values in varied.values()]) if varied else None
        reader.read(np.require(boards[rows], np.int8, ["C", "W"]), np.array(movers[rows]), own, chunk)

    starts = range(0, count, step)
    # Single readings gain nothing from threads, which would each hold a large board and delay Ctrl-C.
    threads = 1 if reader.reads_singly(list(varied.values())) else min(jobs, len(starts))
    if threads <= 1:
        for start in starts:
            fill(start)
        return batch
    with ThreadPoolExecutor(threads) as pool:
        # In waves, so that Ctrl-C ends the work soon and the queue stays short.
        for wave in range(0, len(starts), 64 * threads):
            list(pool.map(fill, starts[wave : wave + 64 * threads]))
    return batch


def select_many(machine: Machine[Game], boards: Ints, movers: Ints, tolerances: Floats, batch: Batch) -> None:
    """Fill in the batch's candidates and moves from its signals."""
    selector = compiled(type(machine).selector)
    selector(batch.signals, boards, movers, tolerances, machine.tables, batch.candidates, batch.move)
    batch.move[:] = np.where(batch.move < 0, -1, batch.candidates.argmax(axis=1))


class _Reader:
    def __init__(
        self, game: Game, ohms: float, volts: float, fixed: dict[str, float], varied: Sequence[str]
    ) -> None:
        self._machine = machine = machine_for(game)
        self._values: dict[str, Any] = {"ohms": ohms, "volts": volts}
        self._fixed, self._varied_names = fixed, varied
        wiring = machine.wiring
        circuit = Circuit(wiring, np.ones(len(wiring.kind), bool), wiring.values(ohms, volts)).with_parts(
            fixed
        )
        self._value, self._volts = circuit.value, volts
        self._varied = np.array([circuit.find_resistor(name) for name in varied], dtype=np.intp)
        self._by_current = machine.signal_unit == "A"
        nodes = machine.metered
        ends = (
            (wiring.tail[nodes], wiring.head[nodes])
            if self._by_current
            else (nodes, np.full(len(nodes), wiring.ground))
        )
        self._solver = None
        if machine.node_count <= MAX_BATCH_NODES:
            self._solver = BatchSolver(wiring, self._value, np.column_stack(ends), self._varied)
        self._range = circuit.ohms_range

    def reads_singly(self, own: Sequence[Floats]) -> bool:
        least, most = self._range_with(own)
        return self._solver is None or (self._by_current and most > _WIDEST_RATIO * least)

    def _range_with(self, own: Sequence[Floats]) -> tuple[float, float]:
        least, most = self._range
        for values in own:
            least, most = values.min(initial=least), values.max(initial=most)
        return least, most

    def read(self, boards: Ints, movers: Ints, own: Floats | None, batch: Batch) -> None:
        least, most = self._range_with([] if own is None else [own])
        if self._solver is None or self.reads_singly([] if own is None else [own]):
            self._read_singly(boards, movers, own, batch)
            return
        self._solver.solve(boards, batch.signals, own)
        scale = (
            self._to_currents(boards, own, batch.signals, most if least == most else None)
            if self._by_current
            else self._volts
        )
        select_many(self._machine, boards, movers, np.full(len(boards), TIE_TOLERANCE * scale), batch)
        if self._by_current:
            batch.signals[batch.move < 0] = 0

    def _to_currents(
        self, boards: Ints, own: Floats | None, drops: Floats, uniform: float | None
    ) -> Floats | float:
        """Turn drops into currents in place, and return each board's full scale."""
        free = boards == FREE
        np.abs(drops, out=drops)
        drops *= free
        if uniform:
            drops /= uniform
            return self._volts / uniform
        value = np.tile(self._value, (1 if own is None else len(own), 1))
        if own is not None:
            value[:, self._varied] = own
        ohms = value[:, self._machine.metered]
        drops /= ohms
        return np.asarray(
            np.maximum(self._volts / (ohms * free).max(axis=1, initial=1e-300), drops.max(axis=1))
        )

    def _read_singly(self, boards: Ints, movers: Ints, own: Floats | None, batch: Batch) -> None:
        machine = self._machine
        for index, (board, mover) in enumerate(zip(boards, movers.tolist(), strict=True)):
            parts = self._fixed | dict(
                zip(self._varied_names, () if own is None else own[index].tolist(), strict=True)
            )
            reading = read(on_board(machine.game, board, mover), "ideal", parts=parts, **self._values)
            sites = [machine.game.site_names.find(name) or 0 for name in reading.candidates]
            point = reading.point
            batch.signals[index] = machine.signals(point.node_volts, point.branch_amps) if point else 0
            batch.candidates[index, sites] = True
            batch.move[index] = sites[0] if sites else -1


@lru_cache(maxsize=8)
def _reader(
    game: Game, ohms: float, volts: float, fixed: tuple[tuple[str, float], ...], varied: tuple[str, ...]
) -> _Reader:
    return _Reader(game, ohms, volts, dict(fixed), varied)


def _checked_boards(game: Game, given: Any) -> Ints:
    sites = len(game.site_names)
    if np.ma.is_masked(given):
        raise InputError("boards has masked values, but a site's value must be 0, 1 or 2.")
    try:
        boards = np.asarray(given)
    except ValueError:
        raise InputError(
            f"boards must have the shape (positions, {sites}), but its rows differ in length."
        ) from None
    if boards.shape == (0,):
        return np.zeros((0, sites), np.int8)
    if boards.ndim != 2 or boards.shape[1] != sites:
        raise InputError(
            f"boards must have the shape (positions, {sites}) for {game.name}, not {boards.shape}."
        )
    if boards.dtype.kind not in "iu":
        raise InputError(f"boards must hold whole numbers, such as int8, not {boards.dtype}.")
    if boards.size and not (boards.min() >= 0 and boards.max() < STATES):
        row, site = np.argwhere((boards < 0) | (boards >= STATES))[0].tolist()
        raise InputError(
            f"boards[{row}, {site}] is {boards[row, site]}, but a site's value must be 0, 1 or 2."
        )
    return boards


def _movers(game: Game, boards: Ints, to_play: Any) -> Ints:
    if isinstance(to_play, str):
        return np.broadcast_to(np.int8(game.player_index(to_play)), len(boards))
    if to_play is None:
        by_count = np.array([game.mover(made) for made in range(boards.shape[1] + 1)], dtype=np.int8)
        starts = range(0, len(boards) + 1, 4096)
        return np.concatenate([by_count[np.count_nonzero(boards[at : at + 4096], axis=1)] for at in starts])
    names = _array(to_play)
    if names.shape != (len(boards),):
        raise InputError(f"to_play must be one player, or one for each of the {len(boards):,} boards.")
    if names.dtype.kind not in "UOT":
        names = names.astype(object)  # so that each is refused by its value
    known = [names == player for player in game.players]
    movers: Ints = known[1].astype(np.int8)
    for index in np.flatnonzero(~(known[0] | known[1])):
        movers[index] = game.player_index(names[index])
    return movers


def _array(given: Any) -> Any:
    """Ragged lists get a shape that no check accepts."""
    try:
        return np.asarray(given)
    except ValueError:
        return np.zeros((0, 0))


def _part_values(
    parts: Mapping[str, Any], count: int
) -> tuple[tuple[tuple[str, float], ...], dict[str, Floats]]:
    fixed, varied = [], {}
    for name, value in checked_parts(parts).items():
        what = f"The value for {quoted(name)}"
        if (values := _array(value)).ndim == 0:
            fixed.append((name, parse_ohms(value, what)))
            continue
        if values.shape != (count,) or values.dtype.kind not in "iuf":
            raise InputError(f"{what} must be one resistance, or a number for each of the {count:,} boards.")
        for extreme in (values.min(initial=1), values.max(initial=1)):
            parse_ohms(float(extreme), what)
        varied[name] = values.astype(np.float64, copy=False)
    return tuple(fixed), varied
