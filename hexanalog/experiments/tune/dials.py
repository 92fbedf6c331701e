"""A machine's values as one vector, which is what an optimiser turns."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from hexanalog.basics.arrays import Floats, Ints
from hexanalog.hardware.resistors import values_near
from hexanalog.machines.design import game_resistors
from hexanalog.machines.machine import Machine

# How far a value may move, as a ratio: to one that suits a kit, or to one that the batch solver can take.
_SINGLE_REACH, _GROUP_REACH = 3.3, 90.0


@dataclass(frozen=True)
class Dials:
    """First the logarithms of the resistors, and then the meters' weights as multiples of a usual one."""

    machine: Machine
    resistors: Ints
    of_resistor: Ints
    of_weight: Ints | None
    """For each player and term, its dial. None if the meters stay as they are."""
    usual_weight: float
    start: Floats
    bounds: Floats

    @classmethod
    def of(cls, machine: Machine, *, gains: bool, afresh: bool) -> Self:
        """Where a few values are each used many times, as in a repeated pattern, equal ones stay equal."""
        resistors, weights = np.flatnonzero(machine.wiring.is_resistor), machine.meters.weights
        values = machine.wiring.value[resistors]
        is_patterned = 5 <= len(set(values.tolist())) <= len(values) / 8
        of_resistor, ohms = _grouped(values) if is_patterned else (np.arange(len(values)), values)
        logs = np.log(ohms)
        middle = (logs.min() + logs.max()) / 2
        if afresh and not game_resistors(machine.game, machine.wiring).any():
            middle = np.log(machine.ohms)
        logs = np.full(len(logs), middle) if afresh else logs
        centres, reach = (np.full(len(logs), middle), _GROUP_REACH) if is_patterned else (logs, _SINGLE_REACH)
        bounds = centres[:, None] + np.log([1 / reach, reach])
        if not gains:
            return cls(machine, resistors, of_resistor, None, 1.0, logs, bounds)

        if is_patterned:
            of_weight, levels = _grouped(weights)
        else:  # a weight that is the same on both players' turns stays so
            terms = np.arange(weights.shape[1])
            keys = np.array([terms, terms + len(terms) * (weights[0] != weights[1])])
            of_weight = _grouped(keys)[0]
            levels = weights.ravel()[np.unique(of_weight, return_index=True)[1]]
        usual = 1.0 if afresh else float(np.abs(levels).mean())
        levels = np.ones(len(levels)) if afresh else levels / usual
        limits = np.sort(levels[:, None] * [1 / reach, reach])
        if weights.shape[1] > len(machine.game.sites):  # in a sum, a term may as well count against a site
            limits[:] = -reach, reach
        start, bounds = np.append(logs, levels), np.vstack([bounds, limits])
        return cls(machine, resistors, of_resistor, of_weight + len(logs), usual, start, bounds)

    @property
    def resistor_count(self) -> int:
        return int(self.of_resistor.max()) + 1

    def weights(self, dials: Floats) -> Floats:
        if self.of_weight is None:
            return np.array(self.machine.meters.weights)
        return np.ascontiguousarray(dials[self.of_weight] * self.usual_weight)

    def turned(self, dials: Floats) -> Machine:
        """The machine with these values, to four digits."""
        count = self.resistor_count
        value, meters = self.machine.wiring.value.copy(), None
        value[self.resistors] = _rounded(np.exp(dials[:count]))[self.of_resistor]
        if self.of_weight is not None:
            meters = replace(self.machine.meters, weights=_rounded(dials * self.usual_weight)[self.of_weight])
        design = self.machine.design.with_values(value, meters)
        return replace(self.machine, design=design, format_1_design=None)

    def with_sold(self, dials: Floats, count: int) -> tuple[Self, Floats]:
        """Fix so many more resistors at E96 values: those that are nearest to one already."""
        loose = np.flatnonzero(np.ptp(self.bounds[: self.resistor_count], axis=1))
        choices = {dial: np.log(values_near(np.exp(dials[dial]), "E96")) for dial in loose}
        sold = np.array([near[np.abs(near - dials[dial]).argmin()] for dial, near in choices.items()])
        chosen = np.argsort(np.abs(sold - dials[loose]), kind="stable")[:count]
        dials, bounds = dials.copy(), self.bounds.copy()
        dials[loose[chosen]], bounds[loose[chosen]] = sold[chosen], sold[chosen, None]
        return replace(self, bounds=bounds), dials


def _grouped(values: Floats | Ints) -> tuple[Ints, Floats]:
    """Each value's group, and each group's value. Groups are numbered as they come, whatever their values."""
    distinct, first, group = np.unique(values, return_index=True, return_inverse=True)
    order = np.argsort(first)
    return np.argsort(order)[group].reshape(values.shape), distinct[order].astype(np.float64)


def _rounded(values: Floats) -> Floats:
    return np.array([float(f"{value:.4g}") for value in values.tolist()])
