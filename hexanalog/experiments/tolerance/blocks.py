"""A study's builds, played a block at a time so that workers can share them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from hexanalog.basics.arrays import Ints
from hexanalog.basics.cached import cached_property
from hexanalog.basics.errors import SolverError, each_notice_once
from hexanalog.basics.quantities import si
from hexanalog.experiments.judge import Judge
from hexanalog.experiments.tolerance.result import Check
from hexanalog.games.position import Position
from hexanalog.hardware.real.kernel import BuildKernel
from hexanalog.hardware.real.machine import Build
from hexanalog.machines.selectors.base import Batch
from hexanalog.solvers.registry import choose_solver, operating_point

# Builds in a block. One by one they are slow, and a small block keeps the progress bar moving.
_SINGLE_BLOCK = 10
_SMALLEST_KERNEL_BLOCK = 250
_LARGEST_KERNEL_BLOCK = 1_000
_VALUES_IN_A_BLOCK = 64_000  # with more, its arrays leave the processor's cache
_CHECKED_BUILDS = 3
_ALLOWED_ERROR = 1e-9  # as a share of the supply


class Block(NamedTuple):
    tolerance: float
    builds: range


class Tally(NamedTuple):
    counts: Ints
    """For each position, how many builds play each site."""
    faultless: int
    """How many keep the move in every position."""

    def plus(self, other: "Tally") -> "Tally":
        return Tally(self.counts + other.counts, self.faultless + other.faultless)


@dataclass(frozen=True)
class Trial:
    """The builds of one seed, of which `first` is the first. There is a judge for each position."""

    first: Build
    judges: Sequence[Judge]

    @property
    def uses_kernel(self) -> bool:
        return self.first.solver == "ideal"

    def blocks(self, tolerance: float, builds: int) -> Iterator[Block]:
        size = _SINGLE_BLOCK
        if self.uses_kernel:
            fitting = _VALUES_IN_A_BLOCK // len(self.first.values)
            size = min(max(fitting, _SMALLEST_KERNEL_BLOCK), _LARGEST_KERNEL_BLOCK)
        for start in range(0, builds, size):
            yield Block(tolerance, range(start, min(start + size, builds)))

    def play(self, block: Block) -> Tally:
        first = replace(self.first, flaws=replace(self.first.flaws, tolerance=block.tolerance))
        play = self._in_kernel if self.uses_kernel else self._one_by_one
        counts = []
        is_faultless = np.ones(len(block.builds), dtype=bool)
        for judge, moves in zip(self.judges, play(first, block.builds), strict=True):
            counts.append(np.bincount(moves, minlength=len(first.game.sites)))
            is_faultless &= judge.keeps(moves)
        return Tally(np.array(counts), int(is_faultless.sum()))

    def check(self) -> Check | None:
        """Raises SolverError if the kernel and a solver differ on the first few builds."""
        first = self.first
        if not first.is_linear:
            return None
        solver = choose_solver("auto", first.node_count)
        values = first.flawed.values(range(_CHECKED_BUILDS))
        positions = self._positions
        first_middle_and_last = [positions[0], positions[len(positions) // 2], positions[-1]]
        error = 0.0
        for position in dict.fromkeys(first_middle_and_last):
            in_kernel = self._kernel.node_volts(np.tile(position.board, (len(values), 1)), values)
            for row, volts in zip(values, in_kernel, strict=True):
                point = operating_point(replace(first.wired(position), value=row), solver)
                error = max(error, float(np.nanmax(np.abs(point.node_volts - volts))))
        if error > _ALLOWED_ERROR * first.machine.supply:
            raise SolverError(f"The batch solver differs from the {solver} solver by {si(error, 'V')}.")
        return Check(solver, error)

    @property
    def _positions(self) -> list[Position]:
        return [judge.ideal.position for judge in self.judges]

    @cached_property
    def _kernel(self) -> BuildKernel:
        return BuildKernel(self.first, varies=True)

    def _in_kernel(self, first: Build, builds: range) -> Iterator[Ints]:
        """For each position, each build's move."""
        values = first.flawed.values(builds)
        for position in self._positions:
            boards = np.tile(position.board, (len(builds), 1))
            batch = Batch.empty(boards)
            self._kernel.read(boards, np.full(len(builds), position.mover, np.int8), values, batch)
            yield batch.move

    def _one_by_one(self, first: Build, builds: range) -> list[Ints]:
        """For each position, each build's move."""
        drawn = [replace(first, number=number) for number in builds]
        with each_notice_once():
            moves = [[str(build.read(position).move) for build in drawn] for position in self._positions]
        return [np.array([first.game.site_index(move) for move in row]) for row in moves]
