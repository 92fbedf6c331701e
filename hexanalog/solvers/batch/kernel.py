"""Star-mesh elimination, with one position in each vector lane. Written to be compiled.

Taking a node out couples each two of its neighbours by g₁g₂/Σg. Conductances are only ever added, never
subtracted, so a short can be a huge one and lose no digit, and a floating island ends in an exact zero.
"""

import numpy as np

from hexanalog.basics.arrays import Floats, Ints
from hexanalog.solvers.batch.lanes import LANES, by_state, fill, load, rows, spread, store, where_equal

Tables = tuple[Ints, Floats, Floats, Ints, Floats, Ints, Ints, Ints, Ints, Floats]


def solve(boards: Ints, siemens: Floats, tables: Tables, out: Floats) -> None:
    gates, passes, base, stamps, factors, first, later, fills, meters, meter_offsets = tables
    table, states, column = rows(len(base)), rows(len(gates) + boards.shape[1]), rows(1)
    for start in range(0, len(boards), LANES):
        used = min(LANES, len(boards) - start)
        fill(states[len(gates) :], boards, start)
        for gate in range(len(gates)):
            closed = spread(1.0)
            for place in range(gates.shape[1]):
                closed = closed * by_state(load(states, gates[gate, place]), passes[gate], place)
            store(states, gate, closed)

        for row in range(len(base)):
            store(table, row, spread(base[row]))
        for stamp in range(len(stamps)):
            added = by_state(load(states, stamps[stamp, 1]), factors, stamp)
            if stamps[stamp, 2] >= 0:
                for lane in range(used):
                    column[0, lane] = siemens[start + lane, stamps[stamp, 2]]
                added = added * load(column, 0)
            store(table, stamps[stamp, 0], load(table, stamps[stamp, 0]) + added)

        _eliminate(table, first, later, fills)
        _substitute(table, first, later)
        for meter in range(len(meters)):
            high, low, offset = meters[meter, 0], meters[meter, 1], meter_offsets[meter]
            for lane in range(used):
                out[np.uint64(start + lane), meter] = table[high, lane] - table[low, lane] + offset


def _eliminate(table: Floats, first: Ints, later: Ints, fills: Ints) -> None:
    """Leaves each pair's row as the share of the later node's voltage that the earlier one takes."""
    count, zero = len(first) - 1, spread(0.0)
    pairs = 2 * count + 1
    filled = np.uint64(0)
    for node in range(count):
        begin, end = first[node], first[node + 1]
        total = grounded = load(table, node)
        fed = load(table, count + node)
        for pair in range(begin, end):
            total = total + load(table, pairs + pair)
        inverse = where_equal(total, zero, zero, spread(1.0) / total)
        for pair in range(begin, end):
            share, neighbour = load(table, pairs + pair) * inverse, later[pair]
            store(table, neighbour, load(table, neighbour) + share * grounded)
            store(table, count + neighbour, load(table, count + neighbour) + share * fed)
            for other in range(pair + 1, end):
                row = fills[filled]
                store(table, row, load(table, row) + share * load(table, pairs + other))
                filled += np.uint64(1)
            store(table, pairs + pair, share)
        store(table, count + node, fed * inverse)


def _substitute(table: Floats, first: Ints, later: Ints) -> None:
    count = len(first) - 1
    for node in range(count - 1, -1, -1):
        volts = load(table, count + node)
        for pair in range(first[node], first[node + 1]):
            volts = volts + load(table, 2 * count + 1 + pair) * load(table, count + later[pair])
        store(table, count + node, volts)
