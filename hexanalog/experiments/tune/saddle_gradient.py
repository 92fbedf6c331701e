"""`gradient.cost` for the weakest link, where a cell's score is `sharpness` times minus its gap.

It is written to be compiled.
"""

import numpy as np

from hexanalog.basics.arrays import Floats, Ints, Mask
from hexanalog.experiments.tune.envelope import Network
from hexanalog.experiments.tune.gradient import Slopes, add_slopes, cross_entropy, empty_state, read_position
from hexanalog.experiments.tune.saddle_gaps import NO_RIVAL, find_rivals, room_for_rivals
from hexanalog.experiments.tune.training import TrainingSet

_HOPELESS = -1e6  # the score of a cell that can never be the weakest link
_ALREADY_SHARP = 1.0  # the scores have their sharpness in them


def cost(
    joins: Mask,
    network: Network,
    siemens: Floats,
    weights: Floats,
    sharpness: float,
    training: TrainingSet,
    slopes: Slopes,
) -> float:
    """The sum over the positions, with its slopes added to `slopes`."""
    cells = training.boards.shape[1]
    state = empty_state(network, cells)
    rivals = room_for_rivals(cells)
    scores = np.zeros(cells)
    by_score = np.zeros(cells)

    total = 0.0
    for index, board in enumerate(training.boards):
        mover = training.movers[index]
        read_position(network, board, siemens, weights[mover], state)
        find_rivals(state.signals, board, joins, rivals)
        for cell, rival in enumerate(rivals.of_cell):
            if rival == NO_RIVAL:
                scores[cell] = _HOPELESS
            else:
                scores[cell] = -sharpness * abs(state.signals[cell] - state.signals[rival])
        total += cross_entropy(scores, board, training.good[index], _ALREADY_SHARP, by_score)

        _back_through_gaps(state.signals, rivals.of_cell, sharpness, by_score, state.by_signal)
        add_slopes(network, weights[mover], state, slopes.by_siemens, slopes.by_weight[mover])
    return total


def _back_through_gaps(
    signals: Floats, rivals: Ints, sharpness: float, by_score: Floats, by_signal: Floats
) -> None:
    by_signal[:] = 0
    for cell, rival in enumerate(rivals):
        if rival != NO_RIVAL:
            slope = sharpness * by_score[cell] * np.sign(signals[rival] - signals[cell])
            by_signal[cell] += slope
            by_signal[rival] -= slope
