"""How far a machine is from choosing good moves, and the slope of that in each value. Written to be compiled.

A site's score is `sharpness` times its signal, as a share of the greatest. A softmax turns the scores into
chances, and a position costs minus the logarithm of the chance of a good move: the cross-entropy.

The slopes come from the adjoint method. If G v = i gives the voltages, then G a = ∂cost/∂v gives the adjoint
voltages, with the same factors. The slope in a branch's conductance is minus its drop times its adjoint drop.
"""

import math
from typing import NamedTuple

import numpy as np

from hexanalog.basics.arrays import Floats, Ints, Mask
from hexanalog.experiments.tune.envelope import Network, assemble, factorise, set_switches, solve
from hexanalog.experiments.tune.training import TrainingSet
from hexanalog.games.position import FREE
from hexanalog.machines.meters import CURRENT, VOLTAGE

_BAD, _GOOD = range(2)


class Slopes(NamedTuple):
    """Of the cost."""

    by_siemens: Floats
    by_weight: Floats


class _State(NamedTuple):
    """The circuit in the position at hand."""

    conducts: Floats
    factors: Floats
    volts: Floats
    adjoint: Floats
    readings: Floats
    """Each term's volts or amps, before its weight."""
    signals: Floats
    by_signal: Floats
    """The cost's slope in each signal."""


def cost(
    network: Network,
    siemens: Floats,
    weights: Floats,
    sharpness: float,
    training: TrainingSet,
    slopes: Slopes,
) -> float:
    """The sum over the positions, with its slopes added to `slopes`. Negative sharpness seeks the least."""
    state = empty_state(network, training.boards.shape[1])
    total = 0.0
    for index, board in enumerate(training.boards):
        mover = training.movers[index]
        read_position(network, board, siemens, weights[mover], state)
        total += _cost_of_shares(state.signals, board, training.good[index], sharpness, state.by_signal)
        add_slopes(network, weights[mover], state, slopes.by_siemens, slopes.by_weight[mover])
    return total


def empty_state(network: Network, sites: int) -> _State:
    unknowns = len(network.first)
    volts = np.concatenate((np.zeros(unknowns), network.rail_volts))
    return _State(
        conducts=np.zeros(len(network.low)),
        factors=np.zeros((unknowns, unknowns)),
        volts=volts,
        adjoint=np.zeros(len(volts)),
        readings=np.zeros(len(network.at)),
        signals=np.zeros(sites),
        by_signal=np.zeros(sites),
    )


def read_position(network: Network, board: Ints, siemens: Floats, weights: Floats, state: _State) -> None:
    """Solve the circuit, and fill in `state.signals`."""
    set_switches(network, board, siemens, state.conducts)
    assemble(network, state.conducts, state.factors, state.volts)
    factorise(network, state.factors)
    solve(network, state.factors, state.volts)
    _read_meters(network, board, weights, state)


def add_slopes(
    network: Network, weights: Floats, state: _State, by_siemens: Floats, by_weight: Floats
) -> None:
    """Carry `state.by_signal` back to the values."""
    _back_through_meters(network, weights, state, by_siemens, by_weight)
    solve(network, state.factors, state.adjoint)
    _back_through_circuit(network, state, by_siemens)


def _read_meters(network: Network, board: Ints, weights: Floats, state: _State) -> None:
    for site in range(len(board)):
        state.signals[site] = 0
        if board[site] != FREE:
            continue
        for term in range(network.term_starts[site], network.term_starts[site + 1]):
            at = network.at[term]
            if network.quantity[term] == VOLTAGE:
                reading = state.volts[at]
            else:
                reading = abs(state.volts[network.low[at]] - state.volts[network.high[at]])
            if network.quantity[term] == CURRENT:
                reading *= state.conducts[at]
            state.readings[term] = reading
            state.signals[site] += weights[term] * reading


def _cost_of_shares(signals: Floats, board: Ints, good: Mask, sharpness: float, by_signal: Floats) -> float:
    """`by_signal` gets its slope in each signal."""
    greatest = int(np.abs(signals).argmax())
    scale = sharpness / max(abs(signals[greatest]), 1e-300)
    entropy = cross_entropy(signals, board, good, scale, by_signal)

    by_scale = 0.0
    for site in range(len(board)):
        by_scale += by_signal[site] * signals[site]
    if by_scale:  # the greatest signal also sets the scale of all the scores
        by_signal[greatest] -= by_scale / signals[greatest]
    return entropy


def cross_entropy(signals: Floats, board: Ints, good: Mask, scale: float, by_signal: Floats) -> float:
    """With `scale` times each signal as its score. `by_signal` gets the slope in each signal."""
    # The good moves and the bad are each summed from their own top score, so that nothing overflows.
    tops = np.full(2, -np.inf)
    for site in range(len(board)):
        if board[site] == FREE:
            tops[int(good[site])] = max(tops[int(good[site])], scale * signals[site])
    sums = np.zeros(2)
    for site in range(len(board)):
        by_signal[site] = 0.0 if board[site] else math.exp(scale * signals[site] - tops[int(good[site])])
        sums[int(good[site])] += by_signal[site]
    log_odds_of_bad = tops[_BAD] - tops[_GOOD] + math.log(sums[_BAD] / sums[_GOOD])

    slope = scale / (1 + math.exp(-log_odds_of_bad))
    for site in range(len(board)):
        by_signal[site] *= slope / (-sums[_GOOD] if good[site] else sums[_BAD])
    return float(np.logaddexp(0.0, log_odds_of_bad))


def _back_through_meters(
    network: Network, weights: Floats, state: _State, by_siemens: Floats, by_weight: Floats
) -> None:
    """Add to the slopes of the values that a meter uses itself, and put ∂cost/∂v in `state.adjoint`."""
    adjoint = state.adjoint
    adjoint[:] = 0
    for site in range(len(state.signals)):
        if not state.by_signal[site]:
            continue
        for term in range(network.term_starts[site], network.term_starts[site + 1]):
            at = network.at[term]
            reading = state.readings[term]
            by_reading = state.by_signal[site] * weights[term]
            by_weight[term] += state.by_signal[site] * reading
            if network.quantity[term] == VOLTAGE:
                adjoint[at] += by_reading
            elif reading:
                drop = state.volts[network.low[at]] - state.volts[network.high[at]]
                adjoint[network.low[at]] += by_reading * reading / drop
                adjoint[network.high[at]] -= by_reading * reading / drop
                by_siemens[at] += by_reading * abs(drop) * (network.quantity[term] == CURRENT)
    adjoint[len(network.first) :] = 0  # no value moves a rail


def _back_through_circuit(network: Network, state: _State, by_siemens: Floats) -> None:
    for branch in range(len(by_siemens)):
        if state.conducts[branch]:
            low = network.low[branch]
            high = network.high[branch]
            adjoint_drop = state.adjoint[low] - state.adjoint[high]
            by_siemens[branch] -= adjoint_drop * (state.volts[low] - state.volts[high])
