"""Iterative refinement, which keeps a floating-point solver accurate when resistances differ widely.

A nodal matrix adds conductances, so 100 S beside 100 nS loses nine digits of the smaller. The current
that fails to balance at each node can still be summed branch by branch without that loss. Feed it back
in, with the sources at zero, and add the response. Drops are carried apart from voltages, since a
nanovolt across 0.01 Ω would be lost in the difference of two voltages.
"""

from collections.abc import Callable

import numpy as np

from hexanalog.basics.arrays import Floats, greatest_size
from hexanalog.basics.errors import SolverError
from hexanalog.basics.quantities import si
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.operating_point import outflow

# The node voltages when the sources are at zero and these currents are fed into the groups' roots.
Response = Callable[[Floats], Floats]

_SETTLED = 1e-12
_MOST_ROUNDS = 30


def refine(circuit: Circuit, guess: Floats, respond: Response) -> tuple[Floats, Floats]:
    """Node voltages and branch currents, from any first guess at the voltages."""
    wiring = circuit.wiring
    reduction = circuit.reduction
    resistors = circuit.resistors
    root = reduction.root
    node_count = len(guess)
    tails = wiring.tail[resistors]
    heads = wiring.head[resistors]
    ohms = circuit.value[resistors]
    # Only a resistor between two groups can upset a group's balance.
    crossing = root[tails] != root[heads]
    tail_roots = root[tails[crossing]]
    head_roots = root[heads[crossing]]

    volts = reduction.offsets(circuit.value) + guess[root]
    drops = volts[tails] - volts[heads]
    for _ in range(_MOST_ROUNDS):
        imbalance = outflow(node_count, tail_roots, head_roots, (drops / ohms)[crossing])
        step = respond(-imbalance)[root]
        drop_step = step[tails] - step[heads]
        volts += step
        drops += drop_step
        if not np.isfinite(volts).all():
            break
        settled_amps = _SETTLED * circuit.full_scale_amps(greatest_size(drops / ohms))
        is_steady = greatest_size(step) <= _SETTLED * circuit.full_scale_volts
        if is_steady and greatest_size(drop_step / ohms) <= settled_amps:
            amps = np.zeros(len(wiring.names))
            amps[resistors] = drops / ohms
            reduction.fill_forest_currents(amps, outflow(node_count, tails, heads, amps[resistors]))
            return volts, amps
    raise too_wide(circuit)


def too_wide(circuit: Circuit) -> SolverError:
    least, most = circuit.ohms_range
    return SolverError(
        f"Resistances from {si(least, 'Ω')} to {si(most, 'Ω')} are too far apart for floating point. "
        "Use the exact solver: `solver='exact'`."
    )
