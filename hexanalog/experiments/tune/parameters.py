"""A machine's values as one vector of parameters, which is what an optimiser moves."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from hexanalog.basics.arrays import Floats, Ints
from hexanalog.hardware.resistors import values_near
from hexanalog.machines.design import game_resistors
from hexanalog.machines.machine import Machine
from hexanalog.machines.selectors.weakest_link import WeakestLink

# How far a value may move, as a ratio. A single resistor must still suit a kit. A group's must still suit the
# batch solver.
_SINGLE_REACH = 3.3
_GROUP_REACH = 90.0
# The weakest link has no gains to help it, and needs its resistors further apart.
_WEAKEST_LINK_REACH = 10.0
# A repeated pattern has more values than a few changed resistors would give, and uses each many times.
_FEWEST_PATTERN_VALUES = 5
_FEWEST_USES_OF_A_VALUE = 8


class _Parameters(NamedTuple):
    """The parameters of the resistors, or those of the weights."""

    parameter_of: Ints
    start: Floats
    bounds: Floats


@dataclass(frozen=True)
class ParameterSpace:
    """First come the resistors' logarithms, and then the meters' weights as multiples of a usual one."""

    machine: Machine
    resistors: Ints
    """The branches that are resistors."""
    of_resistor: Ints
    """For each of those, its parameter."""
    of_weight: Ints | None
    """For each player and term, its parameter. None if the meters stay as they are."""
    usual_weight: float
    start: Floats
    bounds: Floats
    """A row for each parameter, with its least value and its greatest."""

    @classmethod
    def of(cls, machine: Machine, *, gains: bool, afresh: bool) -> Self:
        """Where a few values are each used many times, as in a repeated pattern, equal ones stay equal."""
        resistors = np.flatnonzero(machine.resistors)
        distinct_values = len(set(machine.wiring.value[resistors].tolist()))
        is_patterned = _FEWEST_PATTERN_VALUES <= distinct_values <= len(resistors) / _FEWEST_USES_OF_A_VALUE
        ohms = _resistor_parameters(machine, is_patterned=is_patterned, afresh=afresh)
        if not gains:
            return cls(machine, resistors, ohms.parameter_of, None, 1.0, ohms.start, ohms.bounds)

        weights, usual_weight = _weight_parameters(machine, is_patterned=is_patterned, afresh=afresh)
        return cls(
            machine,
            resistors,
            of_resistor=ohms.parameter_of,
            of_weight=weights.parameter_of + len(ohms.start),
            usual_weight=usual_weight,
            start=np.append(ohms.start, weights.start),
            bounds=np.vstack([ohms.bounds, weights.bounds]),
        )

    @property
    def resistor_count(self) -> int:
        """How many of the parameters are resistors'."""
        return int(self.of_resistor.max()) + 1

    def clipped(self, parameters: Floats) -> Floats:
        return np.clip(parameters, self.bounds[:, 0], self.bounds[:, 1])

    def weights(self, parameters: Floats) -> Floats:
        if self.of_weight is None:
            return np.array(self.machine.meters.weights)
        return np.ascontiguousarray(parameters[self.of_weight] * self.usual_weight)

    def machine_with(self, parameters: Floats) -> Machine:
        """Its values have four digits."""
        ohms = _rounded(np.exp(parameters[: self.resistor_count]))
        value = self.machine.wiring.value.copy()
        value[self.resistors] = ohms[self.of_resistor]
        meters = None
        if self.of_weight is not None:
            weights = _rounded(parameters * self.usual_weight)[self.of_weight]
            meters = replace(self.machine.meters, weights=weights)
        design = self.machine.design.with_values(value, meters)
        return replace(self.machine, design=design, format_1_design=None)

    def round_to_e96(self, parameters: Floats, count: int) -> tuple[Self, Floats]:
        """Round so many more resistors: those that are nearest to an E96 value already.

        The result is a space in which they can no longer move, and the parameters with their new values.
        """
        least, greatest = self.bounds[: self.resistor_count].T
        can_move = np.flatnonzero(least != greatest)
        nearest = np.array([_nearest_e96(parameters[index]) for index in can_move])
        closest = np.argsort(np.abs(nearest - parameters[can_move]), kind="stable")[:count]
        rounded = parameters.copy()
        rounded[can_move[closest]] = nearest[closest]
        bounds = self.bounds.copy()
        bounds[can_move[closest]] = nearest[closest, None]
        return replace(self, bounds=bounds), rounded


def _resistor_parameters(machine: Machine, *, is_patterned: bool, afresh: bool) -> _Parameters:
    ohms = machine.wiring.value[machine.resistors]
    parameter_of: Ints = np.arange(len(ohms))
    if is_patterned:
        parameter_of, ohms = _grouped(ohms)
    start = np.log(ohms)

    middle = (start.min() + start.max()) / 2
    # Where a graph gives its own ohms, the standard resistor may be nothing like them.
    if afresh and not game_resistors(machine.game, machine.wiring).any():
        middle = np.log(machine.ohms)
    all_equal = np.full(len(start), middle)
    if afresh:
        start = all_equal

    centres = all_equal if is_patterned else start
    reach = _reach(is_patterned)
    if isinstance(machine.selector, WeakestLink):
        reach = max(reach, _WEAKEST_LINK_REACH)
    return _Parameters(parameter_of, start, centres[:, None] + np.log([1 / reach, reach]))


def _weight_parameters(machine: Machine, *, is_patterned: bool, afresh: bool) -> tuple[_Parameters, float]:
    """With the usual weight, of which they are multiples."""
    weights = machine.meters.weights
    parameter_of, levels = _grouped(weights) if is_patterned else _one_for_each_term(weights)
    if afresh:
        usual = 1.0
        start = np.ones(len(levels))
    else:
        usual = float(np.abs(levels).mean())
        start = levels / usual

    reach = _reach(is_patterned)
    bounds = np.sort(start[:, None] * [1 / reach, reach])
    signals_are_sums = weights.shape[1] > len(machine.game.sites)
    if signals_are_sums:  # so a term may as well count against a site
        bounds[:] = -reach, reach
    return _Parameters(parameter_of, start, bounds), usual


def _reach(is_patterned: bool) -> float:
    return _GROUP_REACH if is_patterned else _SINGLE_REACH


def _one_for_each_term(weights: Floats) -> tuple[Ints, Floats]:
    """Like `_grouped`. A term has a weight for each player's turn, and equal ones share a group."""
    terms = np.arange(weights.shape[1])
    other_labels = terms + len(terms)
    second_player_s = np.where(weights[0] == weights[1], terms, other_labels)
    group, _ = _grouped(np.array([terms, second_player_s]))
    _, first_members = np.unique(group, return_index=True)
    return group, weights.ravel()[first_members]


def _grouped(values: Floats | Ints) -> tuple[Ints, Floats]:
    """Each value's group, and each group's value. Groups are numbered as they come, whatever their values."""
    distinct, first, group = np.unique(values, return_index=True, return_inverse=True)
    order = np.argsort(first)
    return np.argsort(order)[group].reshape(values.shape), distinct[order].astype(np.float64)


def _nearest_e96(logarithm: float) -> float:
    """As a logarithm too."""
    choices = np.log(values_near(np.exp(logarithm), "E96"))
    return float(choices[np.abs(choices - logarithm).argmin()])


def _rounded(values: Floats) -> Floats:
    return np.array([float(f"{value:.4g}") for value in values.tolist()])
