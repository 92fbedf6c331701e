"""A machine's nodal equations, solved by Cholesky's method within the matrix's envelope.

The envelope is the part of each row from its first entry that isn't zero up to the diagonal. Factorising
fills nothing outside it. All but `network_of` is written to be compiled.
"""

from typing import NamedTuple

import numpy as np

from hexanalog.basics.arrays import Floats, Ints
from hexanalog.machines.machine import Machine
from hexanalog.machines.meters import VOLTAGE
from hexanalog.solvers.cost import narrow_order, widths


class Network(NamedTuple):
    """A wiring and its meters as plain arrays. The unknown nodes are numbered first, and then the rails."""

    sites: Ints
    closed_in: Ints
    """These two are each branch's conditions, as in a Wiring."""
    low: Ints
    high: Ints
    """Each branch's two nodes, with the lower number first."""
    first: Ints
    """For each unknown node, the column at which its row of the envelope starts."""
    rail_volts: Floats
    leak: float
    """The siemens from each node to 0 V, which keep a floating node's row regular."""
    term_starts: Ints
    """The terms of site s are those from `term_starts[s]` up to `term_starts[s + 1]`."""
    quantity: Ints
    at: Ints
    """Each term's node or branch."""


def network_of(machine: Machine) -> Network:
    """With the nodes in an order that keeps the envelope narrow. The caller must set `leak`."""
    wiring = machine.wiring
    meters = machine.meters
    count = len(wiring.nodes)
    rails = list(wiring.rails)
    ends = np.array([wiring.tail, wiring.head])

    touches_a_rail = np.isin(ends, rails).any(axis=0)
    tails, heads = ends[:, ~touches_a_rail]
    place_of_node = narrow_order(count, tails, heads)
    in_order = np.argsort(place_of_node)
    unknowns = in_order[~np.isin(in_order, rails)]
    new_number = np.empty(count, np.int64)
    new_number[[*unknowns, *rails]] = np.arange(count)
    low, high = np.sort(new_number[ends], axis=0)
    first = np.arange(count) - widths(count, low, high)

    at = meters.at.astype(np.int64)
    is_node = meters.quantity == VOLTAGE
    at[is_node] = new_number[at[is_node]]
    return Network(
        sites=wiring.sites.astype(np.int64),
        closed_in=wiring.closed_in.astype(np.int64),
        low=low,
        high=high,
        first=first[: len(unknowns)],
        rail_volts=np.array(list(wiring.rails.values())),
        leak=0.0,
        term_starts=np.searchsorted(meters.site, np.arange(meters.site[-1] + 2)),
        quantity=meters.quantity.astype(np.int64),
        at=at,
    )


def set_switches(network: Network, board: Ints, siemens: Floats, conducts: Floats) -> None:
    """`conducts` gets each branch's siemens, or zero where it is open.

    A condition has a bit for each state of its site in which the branch is closed.
    """
    for branch in range(len(siemens)):
        closed = 1
        for condition in range(network.sites.shape[1]):
            closed &= network.closed_in[branch, condition] >> board[network.sites[branch, condition]]
            if not closed:
                break
        conducts[branch] = closed * siemens[branch]


def assemble(network: Network, conducts: Floats, matrix: Floats, fed: Floats) -> None:
    """Fill in the matrix's lower half, and the amps that the rails feed to each unknown node.

    Those go into `fed`, which has a place for every node. The rails' own places must hold their volts.
    """
    unknowns = len(network.first)
    for row in range(unknowns):
        matrix[row, network.first[row] : row] = 0
        matrix[row, row] = network.leak
        fed[row] = 0
    for branch in range(len(conducts)):
        siemens = conducts[branch]
        low = network.low[branch]
        high = network.high[branch]
        if siemens and low < unknowns and low != high:
            matrix[low, low] += siemens
            if high < unknowns:
                matrix[high, high] += siemens
                matrix[high, low] -= siemens
            else:
                fed[low] += siemens * fed[high]


def factorise(network: Network, matrix: Floats) -> None:
    """In place, to the L for which the matrix is L Lᵀ. The diagonal is left as its inverse."""
    for row in range(len(matrix)):
        for column in range(network.first[row], row + 1):
            rest = matrix[row, column]
            for inner in range(max(network.first[row], network.first[column]), column):
                rest -= matrix[row, inner] * matrix[column, inner]
            if column == row:
                matrix[row, column] = max(rest, network.leak) ** -0.5  # rounding must not make it negative
            else:
                matrix[row, column] = rest * matrix[column, column]


def solve(network: Network, factors: Floats, values: Floats) -> None:
    """Turn the amps fed to the unknown nodes into their volts, by substituting forwards and then back."""
    for row in range(len(factors)):
        for column in range(network.first[row], row):
            values[row] -= factors[row, column] * values[column]
        values[row] *= factors[row, row]
    for row in range(len(factors) - 1, -1, -1):
        values[row] *= factors[row, row]
        for column in range(network.first[row], row):
            values[column] -= factors[row, column] * values[row]
