"""Turning the dials until the machine prefers the good moves of some lessons, by scipy's L-BFGS-B."""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, cast

import numpy as np

from hexanalog.basics.arrays import Floats
from hexanalog.basics.cached import cached_property
from hexanalog.basics.compiled import compiled
from hexanalog.experiments.tune import gradient
from hexanalog.experiments.tune.dials import Dials
from hexanalog.experiments.tune.lessons import Lessons
from hexanalog.machines.meters import VOLTAGE
from hexanalog.solvers.cost import narrow_order, widths

# Beside the greatest conductance and the least. These only steer the search, and no verdict rests on them.
_SHORT, _LEAK = 1e6, 1e-9
_CHUNK = 1_000


@dataclass(frozen=True)
class Descent:
    dials: Dials
    threads: int
    pause: Callable[[], object]
    """Is called between steps, and raises to stop the work."""

    def improved(
        self, start: Floats, lessons: Lessons, sharpness: float, *, reach: float, steps: int, pull: float = 0
    ) -> Floats:
        """No dial turns by more than `reach`. `pull` draws them towards where they began."""
        from scipy.optimize import Bounds, minimize

        def logarithm(dials: Floats) -> tuple[float, Floats]:
            """Once no lesson is failed, this is a soft form of the least margin."""
            self.pause()
            (total, slopes), away = self.cost(dials, lessons, sharpness), dials - self.dials.start
            total += pull * float(away @ away) + 1e-300
            return math.log(total), (slopes + 2 * pull * away) / total

        low, high = (np.clip(start + turn, *self.dials.bounds.T) for turn in (-reach, reach))
        bounds, options = Bounds(low, high), cast(Any, {"maxiter": steps, "maxcor": 30})
        found = minimize(logarithm, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options)
        return np.asarray(found.x)

    def cost(self, turned: Floats, lessons: Lessons, sharpness: float) -> tuple[float, Floats]:
        dials, machine = self.dials, self.dials.machine
        conductances, weights = np.exp(-turned[dials.of_resistor]), dials.weights(turned)
        siemens = machine.wiring.is_short * _SHORT * conductances.max()
        siemens[dials.resistors] = conductances
        network = self._network._replace(leak=_LEAK * conductances.min())
        sign = getattr(machine.selector, "sign", 1)

        def part(begin: int) -> tuple[float, Floats, Floats]:
            slopes = np.zeros_like(siemens), np.zeros_like(weights)
            some = lessons.rows(slice(begin, begin + _CHUNK))
            return compiled(gradient.cost)(network, siemens, weights, sharpness * sign, some, slopes), *slopes

        with ThreadPoolExecutor(self.threads) as pool:
            parts = list(pool.map(part, range(0, len(lessons.boards) + 1, _CHUNK)))
        total, by_siemens, by_weights = (np.sum(column, axis=0) for column in zip(*parts, strict=True))
        slopes = np.bincount(dials.of_resistor, -by_siemens[dials.resistors] * conductances, len(turned))
        if dials.of_weight is not None:
            slopes += np.bincount(
                dials.of_weight.ravel(), by_weights.ravel() * dials.usual_weight, len(turned)
            )
        return float(total), slopes.astype(np.float64)

    @cached_property
    def _network(self) -> gradient.Network:
        """With the nodes in an order that keeps the matrix close to its diagonal."""
        wiring, meters = self.dials.machine.wiring, self.dials.machine.meters
        count, rails, ends = len(wiring.nodes), list(wiring.rails), np.array([wiring.tail, wiring.head])
        tails, heads = ends[:, ~np.isin(ends, rails).any(axis=0)]
        order = np.argsort(narrow_order(count, tails, heads))
        number = np.argsort([*order[~np.isin(order, rails)], *rails])
        (low, high), at = np.sort(number[ends], axis=0), meters.at.astype(np.int64)
        first = np.arange(count) - widths(count, low, high)
        at[meters.quantity == VOLTAGE] = number[at[meters.quantity == VOLTAGE]]
        return gradient.Network(
            wiring.sites.astype(np.int64),
            wiring.closed_in.astype(np.int64),
            low,
            high,
            first[: -len(rails)],
            np.array(list(wiring.rails.values())),
            0.0,
            np.searchsorted(meters.site, np.arange(meters.site[-1] + 2)),
            meters.quantity.astype(np.int64),
            at,
        )
