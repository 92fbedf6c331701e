"""How far a machine is from choosing good moves, and the slope of that in each value. Written to be compiled.

A site's score is `sharpness` times its signal, as a share of the greatest. A position costs the cross-entropy
of its good moves under those scores. One more solve with the same factors, the adjoint, gives every slope.
"""

import math
from typing import NamedTuple

import numpy as np

from hexanalog.basics.arrays import Floats, Ints, Mask
from hexanalog.experiments.tune.lessons import Lessons
from hexanalog.machines.meters import CURRENT, VOLTAGE

_Pair = tuple[Floats, Floats]


class Network(NamedTuple):
    """The unknown nodes come first, and then the rails. Row i of the matrix starts at column `first[i]`."""

    sites: Ints
    closed_in: Ints
    low: Ints
    high: Ints
    first: Ints
    rail_volts: Floats
    leak: float
    term_starts: Ints
    quantity: Ints
    at: Ints


def cost(
    net: Network, siemens: Floats, weights: Floats, sharpness: float, lessons: Lessons, slopes: _Pair
) -> float:
    """The sum over the lessons. Negative sharpness seeks the least signal."""
    (boards, movers, good), (by_siemens, by_weights) = lessons, slopes
    count, total = len(net.first), 0.0
    matrix, conducts = np.zeros((count, count)), np.zeros(len(siemens))
    volts, adjoint = np.concatenate((np.zeros(count), net.rail_volts)), np.zeros(count + len(net.rail_volts))
    readings, signals, pulls = np.zeros(len(net.at)), np.zeros(boards.shape[1]), np.zeros(boards.shape[1])
    for index, board in enumerate(boards):
        _assemble(net, board, siemens, conducts, matrix, volts)
        _factorise(net, matrix)
        _solve(net, matrix, volts)
        weight = weights[movers[index]]
        for site in range(len(board)):
            signals[site] = 0
            for term in range(net.term_starts[site], net.term_starts[site + 1] * (board[site] == 0)):
                at, quantity = net.at[term], net.quantity[term]
                reading = volts[at] if quantity == VOLTAGE else abs(volts[net.low[at]] - volts[net.high[at]])
                readings[term] = reading * conducts[at] if quantity == CURRENT else reading
                signals[site] += weight[term] * readings[term]
        total += _cross_entropy(signals, board, good[index], sharpness, pulls)

        adjoint[:] = 0
        for site in range(len(board)):
            for term in range(net.term_starts[site], net.term_starts[site + 1] * (pulls[site] != 0)):
                at, quantity, pull = net.at[term], net.quantity[term], pulls[site] * weight[term]
                by_weights[movers[index], term] += pulls[site] * readings[term]
                if quantity == VOLTAGE:
                    adjoint[at] += pull
                elif readings[term]:
                    drop = volts[net.low[at]] - volts[net.high[at]]
                    adjoint[net.low[at]] += pull * readings[term] / drop
                    adjoint[net.high[at]] -= pull * readings[term] / drop
                    by_siemens[at] += pull * abs(drop) * (quantity == CURRENT)
        adjoint[count:] = 0
        _solve(net, matrix, adjoint)
        for branch in range(len(siemens)):
            if conducts[branch]:
                low, high = net.low[branch], net.high[branch]
                by_siemens[branch] -= (adjoint[low] - adjoint[high]) * (volts[low] - volts[high])
    return total


def _assemble(
    net: Network, board: Ints, siemens: Floats, conducts: Floats, matrix: Floats, fed: Floats
) -> None:
    count = len(net.first)
    for row in range(count):
        matrix[row, net.first[row] : row] = fed[row] = 0
        matrix[row, row] = net.leak
    for branch in range(len(siemens)):
        closed = 1
        for place in range(net.sites.shape[1]):
            closed &= net.closed_in[branch, place] >> board[net.sites[branch, place]]
            if not closed:
                break
        conducts[branch] = closed * siemens[branch]
        low, high = net.low[branch], net.high[branch]
        if closed and low < count and low != high:
            matrix[low, low] += siemens[branch]
            if high < count:
                matrix[high, high] += siemens[branch]
                matrix[high, low] -= siemens[branch]
            else:
                fed[low] += siemens[branch] * fed[high]


def _factorise(net: Network, matrix: Floats) -> None:
    """Cholesky's, within the envelope. The diagonal is left as its inverse."""
    for row in range(len(matrix)):
        for column in range(net.first[row], row + 1):
            rest = matrix[row, column]
            for inner in range(max(net.first[row], net.first[column]), column):
                rest -= matrix[row, inner] * matrix[column, inner]
            is_pivot = column == row
            matrix[row, column] = max(rest, net.leak) ** -0.5 if is_pivot else rest * matrix[column, column]


def _solve(net: Network, matrix: Floats, values: Floats) -> None:
    for row in range(len(matrix)):
        for column in range(net.first[row], row):
            values[row] -= matrix[row, column] * values[column]
        values[row] *= matrix[row, row]
    for row in range(len(matrix) - 1, -1, -1):
        values[row] *= matrix[row, row]
        for column in range(net.first[row], row):
            values[column] -= matrix[row, column] * values[row]


def _cross_entropy(signals: Floats, board: Ints, good: Mask, sharpness: float, pulls: Floats) -> float:
    """`pulls` gets its slope in each signal."""
    greatest = int(np.abs(signals).argmax())
    scale = sharpness / max(abs(signals[greatest]), 1e-300)
    tops, sums = np.full(2, -np.inf), np.zeros(2)
    for site in range(len(board)):
        if board[site] == 0:
            tops[int(good[site])] = max(tops[int(good[site])], scale * signals[site])
    for site in range(len(board)):
        pulls[site] = 0.0 if board[site] else math.exp(scale * signals[site] - tops[int(good[site])])
        sums[int(good[site])] += pulls[site]
    behind = tops[0] - tops[1] + math.log(sums[0] / sums[1])
    slope, along = scale / (1 + math.exp(-behind)), 0.0
    for site in range(len(board)):
        pulls[site] *= slope / (-sums[1] if good[site] else sums[0])
        along += pulls[site] * signals[site]
    pulls[greatest] -= along / signals[greatest] if along else 0.0
    return float(np.logaddexp(0.0, behind))
