"""Shannon's rule: the free link with the greatest current. The same source runs plain and compiled."""

import numpy as np

from hexanalog.basics.arrays import Floats, Ints, Mask


def select_greatest_currents(
    signals: Floats,
    boards: Ints,
    movers: Ints,
    tolerances: Floats,
    tables: tuple[Ints, ...],
    candidates: Mask,
    decisive: Ints,
) -> None:
    tails, heads = tables[0], tables[1]
    node_count, alpha, beta, solid = tables[2]
    group = np.empty(node_count, dtype=np.uint32)
    chosen = np.empty(len(tails) + 1, dtype=np.uint32)
    for index in range(len(boards)):
        board, amps = boards[index], signals[index]
        decisive[index] = -1
        for node in range(node_count):
            group[node] = node
        _join(group, chosen, board, solid, tails, heads)
        if _root(group, alpha) == _root(group, beta):
            continue
        _join(group, chosen, board, 0, tails, heads)
        if _root(group, alpha) != _root(group, beta):
            continue
        greatest, at = -1.0, 0
        for link in range(len(board)):
            current = -1.0 if board[link] else amps[link]
            at = link if current > greatest else at
            greatest = max(greatest, current)
        decisive[index] = at
        for link in range(len(board)):
            candidates[index, link] = (board[link] == 0) & (amps[link] >= greatest - tolerances[index])


def _join(group: Ints, chosen: Ints, board: Ints, state: int, tails: Ints, heads: Ints) -> None:
    """The links are listed first, without a branch, since a processor can't guess which they are."""
    count = 0
    for link in range(len(board)):
        chosen[count] = link
        count += int(board[link] == state)
    for link in chosen[:count]:
        one, other = _root(group, tails[link]), _root(group, heads[link])
        group[max(one, other)] = min(one, other)


def _root(group: Ints, node: int) -> int:
    at = group[group[node]]
    while group[at] != at:
        group[at] = group[group[at]]
        at = group[at]
    group[node] = at
    return int(at)
