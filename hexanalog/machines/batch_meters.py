"""Any meters, read in many positions at once, with one in each vector lane. Written to be compiled."""

from typing import TYPE_CHECKING, Any

import numpy as np

from hexanalog.basics.arrays import Floats, Ints
from hexanalog.machines.meters import CURRENT, POWER, VOLTAGE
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

if TYPE_CHECKING:
    from hexanalog.machines.kernel_reader import MeterTables


def weigh(
    boards: Ints,
    movers: Ints,
    volts: Floats,
    ohms: Floats,
    tables: "MeterTables",
    signals: Floats,
    extremes: Floats,
) -> None:
    """Fill in `signals`. `ohms` has one row, or one for each board, with zero for what is no resistor.

    `extremes` gets each board's greatest current, resistor and drop across a short.
    """
    # Each of these has a row for each site, node or branch, and a lane for each board.
    states = rows(boards.shape[1])
    levels = rows(volts.shape[1])
    own_ohms = rows(len(tables.ends))
    amps = rows(len(tables.ends))
    sums = rows(boards.shape[1])
    turns = rows(1)
    greatest = rows(3)
    for start in range(0, len(boards), LANES):
        fill(states, boards, start)
        fill(levels, volts, start)
        fill(turns, movers.reshape(-1, 1), start)
        if len(ohms) > 1:
            fill(own_ohms, ohms, start)
        _find_currents(tables, states, levels, ohms, own_ohms, amps, greatest)
        _add_terms(tables, levels, amps, turns, sums)
        for lane in range(min(LANES, len(boards) - start)):
            for site in range(boards.shape[1]):
                signals[np.uint64(start + lane), site] = sums[site, lane]
            for which in range(3):
                extremes[start + lane, which] = greatest[which, lane]


def _find_currents(
    tables: "MeterTables",
    states: Floats,
    levels: Floats,
    ohms: Floats,
    own_ohms: Floats,
    amps: Floats,
    greatest: Floats,
) -> None:
    most_amps = most_ohms = most_shorted = spread(0.0)
    for branch in range(len(tables.ends)):
        closed = spread(1.0)
        for switch in range(tables.first_switch[branch], tables.first_switch[branch + 1]):
            closed = closed * by_state(load(states, tables.switch_sites[switch]), tables.passes, switch)
        drop = _drop(tables.ends, levels, branch) * closed
        if tables.is_short[branch]:
            most_shorted = greater(most_shorted, drop)
        elif ohms[0, branch]:
            value = load(own_ohms, branch) if len(ohms) > 1 else spread(ohms[0, branch])
            store(amps, branch, drop / value)
            most_amps = greater(most_amps, load(amps, branch))
            most_ohms = greater(most_ohms, value * closed)
    store(greatest, 0, most_amps)
    store(greatest, 1, most_ohms)
    store(greatest, 2, most_shorted)


def _add_terms(tables: "MeterTables", levels: Floats, amps: Floats, turns: Floats, sums: Floats) -> None:
    sums[:] = 0
    for term in range(len(tables.terms)):
        site = tables.terms[term, 0]
        quantity = tables.terms[term, 1]
        at = tables.terms[term, 2]
        if quantity == CURRENT:
            reading = load(amps, at)
        elif quantity == POWER:
            reading = load(amps, at) * _drop(tables.ends, levels, at)
        elif quantity == VOLTAGE:
            reading = load(levels, at)
        else:
            reading = _drop(tables.ends, levels, at)
        first_player_s = spread(tables.weights[0, term])
        weight = where_equal(load(turns, 0), spread(0.0), first_player_s, spread(tables.weights[1, term]))
        store(sums, site, load(sums, site) + weight * reading)


def _drop(ends: Ints, levels: Floats, branch: int) -> Any:
    difference = load(levels, ends[branch, 0]) - load(levels, ends[branch, 1])
    return greater(difference, spread(0.0) - difference)
