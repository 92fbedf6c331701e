"""Many readings at once, by the compiled kernel and the compiled selector."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from hexanalog.basics.arrays import Floats, Ints
from hexanalog.basics.cached import cached_property
from hexanalog.basics.cores import available_cores
from hexanalog.basics.errors import expect, whole_number
from hexanalog.basics.progress import Progress, checked_progress
from hexanalog.basics.quantities import Quantity
from hexanalog.games.base import Game
from hexanalog.machines.batch_input import checked_boards, checked_movers, part_values
from hexanalog.machines.built import BuiltMachine
from hexanalog.machines.kernel_reader import KernelReader, kernel_reader, read_one
from hexanalog.machines.machine import Machine
from hexanalog.machines.non_linear_plan import NonLinearPlan
from hexanalog.machines.read import MachineOrBuild, machine_or_build
from hexanalog.machines.selectors.base import Batch, Electrics
from hexanalog.machines.selectors.function import FunctionSelector
from hexanalog.machines.values import NO_VALUES, Values
from hexanalog.solvers.registry import check_solver

# Values in a chunk: enough to hide Python's share, few enough to stay in the processor's cache.
_CHUNK_VALUES = 100_000
# A chunk's rows are a multiple of this, so that they fill the kernel's vector lanes.
_ROW_MULTIPLE = 16
_TASKS_PER_THREAD_IN_A_WAVE = 64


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
        Arrays of each board's `move`, `signals` and `candidates`. It also has the circuit's `nodes`, and
            each board's `voltages` and `supply_current`, which are worked out when you first ask for them.

    Examples:
        >>> ha.read_many(ha.game("hex:3"), [[0] * 9, [1] + [0] * 8]).move.tolist()
        [4, 4]
    """
    expect(game, Game, "a game, such as ha.game('hex:7')")
    chosen = machine_or_build(game, machine, Values.parse(ohms, volts))
    check_solver("ideal", chosen.node_count)
    boards = checked_boards(game, boards)
    movers = checked_movers(game, boards, to_play)
    jobs = available_cores() if jobs is None else whole_number(jobs, "jobs", 1)
    progress = checked_progress(progress)
    if isinstance(chosen, Machine):
        plan = _machine_plan(chosen, {} if parts is None else parts, len(boards))
    else:
        chosen.check_request(game, NO_VALUES, parts)
        plan = _BuildPlan(chosen)
    boards = np.array(boards, np.int8, order="C")  # a copy, since the batch may solve them again later
    solve_again = partial(_electrics, plan, boards, movers)
    batch = replace(Batch.empty(boards), _nodes=plan.nodes, _solve=solve_again)

    def fill(start: int) -> None:
        rows = slice(start, start + plan.chunk_rows)
        chunk = Batch(batch.move[rows], batch.signals[rows], batch.candidates[rows])
        plan.read(rows, boards[rows], np.array(movers[rows]), chunk)

    starts = range(0, len(boards), plan.chunk_rows)
    # Work in Python gains nothing from threads, which would each hold a large board and delay Ctrl-C.
    threads = min(jobs, len(starts)) if plan.is_compiled else 1
    for chunks_done, _ in enumerate(_in_threads(fill, starts, threads), start=1):
        progress(min(chunks_done * plan.chunk_rows, len(boards)), len(boards))
    return batch


def _electrics(plan: "_Plan", boards: Ints, movers: Ints) -> Electrics:
    found = Electrics(np.empty((len(boards), len(plan.nodes()))), np.empty(len(boards)))
    for start in range(0, len(boards), plan.chunk_rows):
        rows = slice(start, start + plan.chunk_rows)
        found.voltages[rows], found.supply_current[rows] = plan.electrics(rows, boards[rows], movers[rows])
    return found


def _machine_plan(machine: Machine, parts: Mapping[str, Any], count: int) -> "_Plan":
    """A plan says how a call's boards are read, a chunk at a time."""
    fixed, varied = part_values(parts, count)
    fitted = machine.fitted_with(fixed)
    fitted.fitted_with(dict.fromkeys(varied, 1))  # refuses what is no resistor
    return _LinearPlan(fitted, varied) if fitted.is_linear else NonLinearPlan(fitted, varied)


class _LinearPlan:
    """`varied` has each board's ohms for some resistors, and a chunk's `rows` pick its own."""

    def __init__(self, machine: Machine, varied: Mapping[str, Floats]) -> None:
        self._machine = machine
        self._varied = varied
        reads_singly = self._reader.reads_singly(list(self._varied.values()))
        self.is_compiled = not (reads_singly or isinstance(machine.selector, FunctionSelector))
        self.chunk_rows = _chunk_rows(self._reader.values_per_board)

    def nodes(self) -> tuple[str, ...]:
        return tuple(self._machine.wiring.nodes)

    def read(self, rows: slice, boards: Ints, movers: Ints, chunk: Batch) -> None:
        self._reader.read(self._machine, boards, movers, self._own_ohms(rows), chunk)

    def electrics(self, rows: slice, boards: Ints, movers: Ints) -> Electrics:
        return self._reader.electrics(self._machine, boards, movers, self._own_ohms(rows))

    @cached_property
    def _reader(self) -> KernelReader:
        return kernel_reader(self._machine.game, self._machine.design, tuple(self._varied))

    def _own_ohms(self, rows: slice) -> Floats | None:
        return np.column_stack([values[rows] for values in self._varied.values()]) if self._varied else None


class _BuildPlan:
    """How a build's boards are read. Without the kernel, a chunk is one board."""

    def __init__(self, build: BuiltMachine) -> None:
        self._uses_kernel = uses_kernel(build)
        self._build = build.on_solver("ideal") if build.is_linear and not self._uses_kernel else build
        self.is_compiled = self._uses_kernel and not isinstance(build.machine.selector, FunctionSelector)
        self.chunk_rows = _chunk_rows(build.node_count) if self._uses_kernel else 1

    def nodes(self) -> tuple[str, ...]:
        return tuple(self._build.wired(self._build.game.start()).wiring.nodes)

    def read(self, _rows: slice, boards: Ints, movers: Ints, chunk: Batch) -> None:
        if self._uses_kernel:
            self._build.read_in_kernel(boards, movers, chunk)
        else:
            read_one(self._build, boards[0], movers[0], chunk, 0)

    def electrics(self, _rows: slice, boards: Ints, movers: Ints) -> Electrics:
        return self._build.electrics(boards, movers)


_Plan = _LinearPlan | NonLinearPlan | _BuildPlan


def uses_kernel(build: BuiltMachine) -> bool:
    """Whether the kernel can read this build. If not, a solver reads it one position at a time."""
    return build.has_kernel and not kernel_reader(build.game, build.machine.design, ()).reads_singly([])


def _chunk_rows(values_per_board: int) -> int:
    multiples = _CHUNK_VALUES // values_per_board // _ROW_MULTIPLE
    return max(multiples, 1) * _ROW_MULTIPLE


def _in_threads(work: Callable[[int], None], tasks: range, threads: int) -> Iterator[None]:
    """It yields as each task is done."""
    if threads <= 1:
        yield from map(work, tasks)
        return
    with ThreadPoolExecutor(threads) as pool:
        # In waves, so that Ctrl-C ends the work soon and the queue stays short.
        wave_size = _TASKS_PER_THREAD_IN_A_WAVE * threads
        for start in range(0, len(tasks), wave_size):
            yield from pool.map(work, tasks[start : start + wave_size])
