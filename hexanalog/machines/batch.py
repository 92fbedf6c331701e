"""Many readings at once, by the compiled kernel and the compiled selector."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from hexanalog.basics.arrays import Floats, Ints, Mask
from hexanalog.basics.compiled import compiled
from hexanalog.basics.cores import available_cores
from hexanalog.basics.errors import InputError, expect, whole_number
from hexanalog.basics.phrases import quoted
from hexanalog.basics.progress import Progress, checked_progress
from hexanalog.basics.quantities import Quantity, parse_ohms
from hexanalog.circuits.circuit import Circuit, checked_parts, find_resistor
from hexanalog.circuits.wiring import FIXED, STATES, Wiring
from hexanalog.games.base import Game
from hexanalog.games.position import FREE, on_board
from hexanalog.machines.built import BuiltMachine
from hexanalog.machines.design import Design
from hexanalog.machines.machine import Machine
from hexanalog.machines.meters import CURRENT, VOLTAGE, Meters
from hexanalog.machines.provider import VoltageProvider
from hexanalog.machines.read import MachineOrBuild, Simulation, machine_or_build
from hexanalog.machines.selectors.base import TIE_TOLERANCE, Batch
from hexanalog.machines.selectors.function import FunctionSelector
from hexanalog.machines.standard import standard_machine
from hexanalog.machines.values import NO_VALUES, Values
from hexanalog.solvers.batch.solver import MAX_BATCH_NODES, BatchSolver
from hexanalog.solvers.registry import check_solver

# Values in a chunk: enough to hide Python's share, few enough to stay in the processor's cache.
_CHUNK_VALUES = 100_000
# Past this ratio of resistances, a current taken from two voltages would lose digits that decide ties.
_WIDEST_RATIO = 1e4


def read_many(
    game: Game,
    boards: Any,
    to_play: str | Sequence[str] | Any = None,
    *,
    machine: MachineOrBuild | None = None,
    ohms: Quantity | None = None,
    volts: Quantity | None = None,
    parts: Mapping[str, Any] | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Batch:
    """Read many boards at once, thousands of times as fast as one by one.

    Args:
        game: The game, as `game` gives it.
        boards: A row for each board, with 0 for a free site, 1 for the first player's and 2 for the second's.
        to_play: One player, or one for each board. By default the count of stones decides.
        machine: A machine, its name, its file or a build. By default, the game's standard one.
        ohms: The standard resistor, such as `470` or `"4k7"`. By default the machine's own, or else 1 Ω.
        volts: The highest rail; Hex's lowest is at minus this. By default the machine's own, or else 1 V.
        parts: Other values for some resistors. Each is one value, or one for each board.
        jobs: How many threads share the work. By default, one for each core.
        progress: Is called with the boards done and the boards in all.

    Returns:
        Arrays of each board's `move`, `signals` and `candidates`.

    Examples:
        >>> ha.read_many(ha.game("hex:3"), [[0] * 9, [1] + [0] * 8]).move.tolist()
        [4, 4]
    """
    expect(game, Game, "a game, such as ha.game('hex:7')")
    chosen = machine_or_build(game, machine, Values.parse(ohms, volts))
    check_solver("ideal", chosen.node_count)
    boards = _checked_boards(game, boards)
    movers = _movers(game, boards, to_play)
    jobs = available_cores() if jobs is None else whole_number(jobs, "jobs", 1)
    progress = checked_progress(progress)
    if isinstance(chosen, Machine):
        plan = _plan_for_machine(chosen, {} if parts is None else parts, len(boards))
    else:
        chosen.check_request(game, NO_VALUES, parts)
        plan = _plan_for_build(chosen)
    batch = Batch.empty(boards)

    def fill(start: int) -> None:
        rows = slice(start, start + plan.chunk_rows)
        chunk = Batch(batch.move[rows], batch.signals[rows], batch.candidates[rows])
        plan.read(rows, np.require(boards[rows], np.int8, ["C", "W"]), np.array(movers[rows]), chunk)

    starts = range(0, len(boards), plan.chunk_rows)
    # Work in Python gains nothing from threads, which would each hold a large board and delay Ctrl-C.
    threads = min(jobs, len(starts)) if plan.is_compiled else 1
    for chunks_done, _ in enumerate(_in_threads(fill, starts, threads), start=1):
        progress(min(chunks_done * plan.chunk_rows, len(boards)), len(boards))
    return batch


class _Plan(NamedTuple):
    """How a call's boards are read, a chunk at a time."""

    read: Callable[[slice, Ints, Ints, Batch], None]
    """It is given the chunk's rows, its boards, its movers and the batch to fill in."""
    chunk_rows: int
    is_compiled: bool


def _plan_for_machine(machine: Machine, parts: Mapping[str, Any], count: int) -> _Plan:
    fixed, varied = _part_values(parts, count)
    machine = machine.fitted_with(fixed)
    reader = _reader(machine.game, machine.design, tuple(varied))

    def read(rows: slice, boards: Ints, movers: Ints, chunk: Batch) -> None:
        own = np.column_stack([values[rows] for values in varied.values()]) if varied else None
        reader.read(machine, boards, movers, own, chunk)

    is_python = reader.reads_singly(list(varied.values())) or isinstance(machine.selector, FunctionSelector)
    return _Plan(read, _chunk_rows(reader.width), is_compiled=not is_python)


def _plan_for_build(build: BuiltMachine) -> _Plan:
    if uses_kernel(build):
        return _Plan(
            lambda _rows, boards, movers, chunk: build.read_in_kernel(boards, movers, chunk),
            _chunk_rows(build.node_count),
            is_compiled=not isinstance(build.machine.selector, FunctionSelector),
        )
    solving = build.on_solver("ideal") if build.is_linear else build
    return _Plan(
        lambda _rows, boards, movers, chunk: _read_one(solving, boards[0], movers[0], chunk, 0),
        chunk_rows=1,
        is_compiled=False,
    )


def uses_kernel(build: BuiltMachine) -> bool:
    """If not, it is read one position at a time."""
    return build.is_linear and not _reader(build.game, build.machine.design, ()).reads_singly([])


def _chunk_rows(width: int) -> int:
    return max(_CHUNK_VALUES // width // 16 * 16, 16)


def _in_threads(work: Callable[[int], None], tasks: range, threads: int) -> Iterator[None]:
    """It yields as each task is done."""
    if threads <= 1:
        yield from map(work, tasks)
        return
    with ThreadPoolExecutor(threads) as pool:
        # In waves, so that Ctrl-C ends the work soon and the queue stays short.
        for wave in range(0, len(tasks), 64 * threads):
            yield from pool.map(work, tasks[wave : wave + 64 * threads])


def _read_one(provider: VoltageProvider, board: Ints, mover: int, batch: Batch, row: int) -> None:
    game = provider.machine.game
    position = on_board(game, board, int(mover))
    reading = provider.read(position)
    sites = [game.site_index(name) for name in reading.candidates]
    batch.signals[row] = provider.signals(position, reading.point) if reading.point else 0
    batch.candidates[row, sites] = True
    batch.move[row] = sites[0] if sites else -1


class _Reader:
    """The kernel for one design and its values. A standard machine's meters are the kernel's own probes."""

    def __init__(self, machine: Machine, varied: Sequence[str]) -> None:
        wiring, meters = self._wiring, self._meters = machine.wiring, machine.meters
        self._varied_names = varied
        self._circuit = Circuit(wiring, np.ones(len(wiring.kind), bool), wiring.value)
        self._varied = np.array([find_resistor(wiring, name) for name in varied], dtype=np.intp)
        self._direct = meters.plain if machine.has_standard_meters else None
        nodes = meters.at if self._direct == VOLTAGE else np.arange(machine.node_count)
        ends: Sequence[Ints] = np.broadcast_arrays(nodes, wiring.ground)
        if self._direct == CURRENT:
            ends = wiring.tail[meters.at], wiring.head[meters.at]
        self.width = len(wiring.kind) if len(varied) else max(len(machine.game.site_names), len(ends[0]))
        self._solver = None
        if machine.node_count <= MAX_BATCH_NODES:
            self._solver = BatchSolver(wiring, self._circuit.value, np.column_stack(ends), self._varied)

    def reads_singly(self, own: Sequence[Floats]) -> bool:
        least, most = self._range_with(own)
        return self._solver is None or (self._meters.gains[1] > 0 and most > _WIDEST_RATIO * least)

    def _range_with(self, own: Sequence[Floats]) -> tuple[float, float]:
        least, most = self._circuit.ohms_range
        for values in own:
            least, most = values.min(initial=least), values.max(initial=most)
        return least, most

    def read(self, machine: Machine, boards: Ints, movers: Ints, own: Floats | None, batch: Batch) -> None:
        if self._solver is None or self.reads_singly([] if own is None else [own]):
            self._read_singly(machine, boards, movers, own, batch)
            return
        volts, amps = self._circuit.full_scale_volts, np.zeros(1)
        probed = batch.signals if self._direct is not None else np.empty((len(boards), machine.node_count))
        self._solver.solve(boards, probed, own)
        if self._direct == CURRENT:
            amps = self._to_currents(boards, own, probed)
        elif self._direct is None:
            amps, across = read_meters(machine, boards, movers, probed, self._value_with(own), batch.signals)
            # The kernel takes a shorted supply in its stride, but a single reading says what is wrong.
            shorted = across > TIE_TOLERANCE * volts
            batch.signals[shorted] = 0
            for index in np.flatnonzero(shorted)[machine.game.winners_on(boards[shorted]) == 0][:1]:
                Simulation(machine, "ideal").read(on_board(machine.game, boards[index], movers[index]))
        tolerances = np.full(len(boards), TIE_TOLERANCE * self._meters.full_scale(volts, amps))
        machine.selector.choose_many(boards, movers, tolerances, batch)
        if self._direct == CURRENT:
            batch.signals[batch.move < 0] = 0

    def _value_with(self, own: Floats | None) -> Floats:
        value = np.tile(self._circuit.value, (1 if own is None else len(own), 1))
        if own is not None:
            value[:, self._varied] = own
        return value

    def _to_currents(self, boards: Ints, own: Floats | None, drops: Floats) -> Any:
        """Turn the links' drops into currents in place, and return each board's full scale."""
        free, volts = boards == FREE, self._circuit.full_scale_volts
        least, most = self._range_with([] if own is None else [own])
        np.abs(drops, out=drops)
        drops *= free
        if least == most:
            drops /= most
            return volts / most
        ohms = self._value_with(own)[:, self._meters.at]
        drops /= ohms
        return np.maximum(volts / (ohms * free).max(axis=1, initial=1e-300), drops.max(axis=1))

    def _read_singly(
        self, machine: Machine, boards: Ints, movers: Ints, own: Floats | None, batch: Batch
    ) -> None:
        for index, (board, mover) in enumerate(zip(boards, movers.tolist(), strict=True)):
            varied = zip(self._varied_names, () if own is None else own[index].tolist(), strict=True)
            _read_one(Simulation(machine.fitted_with(dict(varied)), "ideal"), board, mover, batch, index)


def read_meters(
    machine: Machine, boards: Ints, movers: Ints, volts: Floats, value: Floats, signals: Floats
) -> tuple[Floats, Floats]:
    """Fill in each board's signals from its row of node voltages. `value` has one row, or one for each.

    The result is the full scale of each board's currents, and its greatest drop across a short.
    """
    from hexanalog.machines.batch_meters import weigh  # here, since it loads numba

    extremes, ohms = np.empty((len(boards), 3)), value * machine.wiring.is_resistor
    tables = _meter_tables(machine.wiring, machine.meters)
    compiled(weigh)(boards, movers, np.ascontiguousarray(volts), ohms, tables, signals, extremes)
    amps, most, shorted = extremes.T
    full_scale = np.maximum(np.abs(volts).max(axis=1) / np.maximum(most, 1e-300), amps)
    return full_scale * bool(machine.meters.gains[1]), shorted


@lru_cache(maxsize=8)
def _meter_tables(wiring: Wiring, meters: Meters) -> tuple[Ints, Mask, Ints, Ints, Floats, Ints, Floats]:
    is_switch = wiring.sites != FIXED
    return (
        np.column_stack([wiring.tail, wiring.head]).astype(np.uint32),
        wiring.is_short,
        np.append(0, is_switch.sum(axis=1).cumsum()).astype(np.uint32),
        wiring.sites[is_switch].astype(np.uint32),
        (wiring.closed_in[is_switch, None] >> np.arange(STATES) & 1).astype(np.float64),
        np.column_stack([meters.site, meters.quantity, meters.at]).astype(np.uint32),
        np.array(meters.weights, np.float64, order="C"),
    )


@lru_cache(maxsize=8)
def _reader(game: Game, design: Design, varied: tuple[str, ...]) -> _Reader:
    return _Reader(replace(standard_machine(game), design=design), varied)


def _checked_boards(game: Game, given: Any) -> Ints:
    sites = len(game.site_names)
    if np.ma.is_masked(given):
        raise InputError("boards has masked values, but a site's value must be 0, 1 or 2.")
    shape = f"boards must have the shape (positions, {sites})"
    try:
        boards = np.asarray(given)
    except ValueError:
        raise InputError(f"{shape}, but its rows differ in length.") from None
    if boards.shape == (0,):
        return np.zeros((0, sites), np.int8)
    if boards.ndim != 2 or boards.shape[1] != sites:
        raise InputError(f"{shape} for {game.name}, not {boards.shape}.")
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


def _part_values(parts: Mapping[str, Any], count: int) -> tuple[dict[str, float], dict[str, Floats]]:
    fixed, varied = {}, {}
    for name, value in checked_parts(parts).items():
        what = f"The value for {quoted(name)}"
        if (values := _array(value)).ndim == 0:
            fixed[name] = parse_ohms(value, what)
            continue
        if values.shape != (count,) or values.dtype.kind not in "iuf":
            raise InputError(f"{what} must be one resistance, or a number for each of the {count:,} boards.")
        for extreme in (values.min(initial=1), values.max(initial=1)):
            parse_ohms(float(extreme), what)
        varied[name] = values.astype(np.float64, copy=False)
    return fixed, varied
