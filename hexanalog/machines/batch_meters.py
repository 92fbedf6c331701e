"""Any meters, read in many positions at once, with one in each vector lane. Written to be compiled."""

import numpy as np

from hexanalog.basics.arrays import Floats, Ints, Mask
from hexanalog.machines.meters import CURRENT, VOLTAGE
from hexanalog.solvers.batch.lanes import (
    LANES,
    by_state,
    fill,
    greater,
    load,
    rows,
    spread,
    store,
    where_equal,
)

MeterTables = tuple[Ints, Mask, Ints, Ints, Floats, Ints, Floats]


def weigh(
    boards: Ints,
    movers: Ints,
    volts: Floats,
    ohms: Floats,
    tables: MeterTables,
    signals: Floats,
    extremes: Floats,
) -> None:
    """`ohms` has one row, or one for each board, with zero for what is no resistor.

    `extremes` gets each board's greatest current, resistor and drop across a short.
    """
    ends, is_short, first_switch, switch_sites, passes, terms, weights = tables
    states, levels, values = rows(boards.shape[1]), rows(volts.shape[1]), rows(len(ends))
    amps, sums, zero = rows(len(ends)), rows(boards.shape[1] + 3), spread(0.0)
    turns = rows(1)
    for start in range(0, len(boards), LANES):
        fill(states, boards, start)
        fill(levels, volts, start)
        fill(turns, movers.reshape(-1, 1), start)
        fill(values, ohms[: len(ohms) * (len(ohms) > 1)], start)
        most_amps = most_ohms = most_shorted = zero
        for branch in range(len(ends)):
            closed = spread(1.0)
            for switch in range(first_switch[branch], first_switch[branch + 1]):
                closed = closed * by_state(load(states, switch_sites[switch]), passes, switch)
            drop = (load(levels, ends[branch, 0]) - load(levels, ends[branch, 1])) * closed
            drop = greater(drop, zero - drop)
            if is_short[branch]:
                most_shorted = greater(most_shorted, drop)
            elif ohms[0, branch]:
                value = load(values, branch) if len(ohms) > 1 else spread(ohms[0, branch])
                store(amps, branch, drop / value)
                most_amps = greater(most_amps, load(amps, branch))
                most_ohms = greater(most_ohms, value * closed)

        sums[:] = 0
        for term in range(len(terms)):
            site, quantity, at = terms[term, 0], terms[term, 1], terms[term, 2]
            if quantity == CURRENT:
                reading = load(amps, at)
            elif quantity == VOLTAGE:
                reading = load(levels, at)
            else:
                reading = load(levels, ends[at, 0]) - load(levels, ends[at, 1])
                reading = greater(reading, zero - reading)
            weight = where_equal(load(turns, 0), zero, spread(weights[0, term]), spread(weights[1, term]))
            store(sums, site, load(sums, site) + weight * reading)
        store(sums, len(sums) - 3, most_amps)
        store(sums, len(sums) - 2, most_ohms)
        store(sums, len(sums) - 1, most_shorted)
        for lane in range(min(LANES, len(boards) - start)):
            for site in range(boards.shape[1]):
                signals[np.uint64(start + lane), site] = sums[site, lane]
            for which in range(3):
                extremes[start + lane, which] = sums[len(sums) - 3 + which, lane]
