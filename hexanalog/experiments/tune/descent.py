"""Moving the parameters until the machine prefers the good moves of a training set, by scipy's L-BFGS-B."""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from hexanalog.basics.arrays import Floats
from hexanalog.basics.cached import cached_property
from hexanalog.basics.compiled import compiled
from hexanalog.experiments.tune import gradient, saddle_gradient
from hexanalog.experiments.tune.envelope import Network, network_of
from hexanalog.experiments.tune.hex_table import joining_sets
from hexanalog.experiments.tune.parameters import ParameterSpace
from hexanalog.experiments.tune.training import TrainingSet, greatest_voltage, preferred_sign
from hexanalog.machines.selectors.weakest_link import WeakestLink

# A short beside the greatest conductance, and each node's leak beside the least. They only steer the search,
# and no verdict rests on them.
_SHORT = 1e6
_LEAK = 1e-9
_CHUNK = 1_000


class Cost(NamedTuple):
    total: float
    slopes: Floats
    """In each parameter."""


@dataclass(frozen=True)
class Descent:
    space: ParameterSpace
    threads: int
    pause: Callable[[], object]
    """Is called between steps, and raises to stop the work."""

    def improved(
        self,
        start: Floats,
        training: TrainingSet,
        sharpness: float,
        *,
        reach: float,
        steps: int,
        pull: float = 0,
    ) -> Floats:
        """No parameter moves by more than `reach`. `pull` draws them towards where tuning began."""
        from scipy.optimize import Bounds, minimize

        def log_of_cost(parameters: Floats) -> tuple[float, Floats]:
            """With its slopes. Once no position is failed, this is a soft form of the least margin."""
            self.pause()
            total, slopes = self.cost(parameters, training, sharpness)
            away = parameters - self.space.start
            total += pull * float(away @ away) + 1e-300
            return math.log(total), (slopes + 2 * pull * away) / total

        bounds = Bounds(self.space.clipped(start - reach), self.space.clipped(start + reach))
        options: Any = {"maxiter": steps, "maxcor": 30}
        found = minimize(log_of_cost, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options)
        return np.asarray(found.x)

    def cost(self, parameters: Floats, training: TrainingSet, sharpness: float) -> Cost:
        """`gradient.cost`, with its slopes carried over to the parameters by the chain rule."""
        space = self.space
        conductances = np.exp(-parameters[space.of_resistor])
        total, slopes = self._in_threads(conductances, space.weights(parameters), training, sharpness)

        by_logarithm = -slopes.by_siemens[space.resistors] * conductances
        by_parameter = np.bincount(space.of_resistor, by_logarithm, len(parameters))
        if space.of_weight is not None:
            by_multiple = slopes.by_weight.ravel() * space.usual_weight
            by_parameter += np.bincount(space.of_weight.ravel(), by_multiple, len(parameters))
        return Cost(total, by_parameter.astype(np.float64))

    def _in_threads(
        self, conductances: Floats, weights: Floats, training: TrainingSet, sharpness: float
    ) -> tuple[float, gradient.Slopes]:
        machine = self.space.machine
        siemens = machine.wiring.is_short * _SHORT * conductances.max()
        siemens[self.space.resistors] = conductances
        network = self._network._replace(leak=_LEAK * conductances.min())
        if isinstance(machine.selector, WeakestLink):
            cost = partial(compiled(saddle_gradient.cost), joining_sets(machine.selector.game))
            scaled_sharpness = sharpness / greatest_voltage(machine)
        else:
            cost = partial(compiled(gradient.cost))
            scaled_sharpness = sharpness * preferred_sign(machine)

        def one_chunk(begin: int) -> tuple[float, Floats, Floats]:
            slopes = gradient.Slopes(np.zeros_like(siemens), np.zeros_like(weights))
            chunk = training.rows(slice(begin, begin + _CHUNK))
            total = cost(network, siemens, weights, scaled_sharpness, chunk, slopes)
            return total, slopes.by_siemens, slopes.by_weight

        with ThreadPoolExecutor(self.threads) as pool:
            chunks = list(pool.map(one_chunk, range(0, len(training.boards) + 1, _CHUNK)))
        total, by_siemens, by_weight = (np.sum(column, axis=0) for column in zip(*chunks, strict=True))
        return float(total), gradient.Slopes(by_siemens, by_weight)

    @cached_property
    def _network(self) -> Network:
        return network_of(self.space.machine)
