"""The minimal sets of sites with which the second player wins: paths for a joiner, and cuts for Cut."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from hexanalog.basics.connectivity import components
from hexanalog.basics.progress import check_time
from hexanalog.games.base import Game
from hexanalog.games.goal import FIRST_MARK, SECOND_MARK, Goal
from hexanalog.games.switching import SwitchingGame


def second_players_wins(game: Game, deadline: float) -> Iterator[list[int]]:
    """Each set once, with its sites in board order. The game is Hex or a switching game."""
    if isinstance(game, SwitchingGame) and game.first == "short":
        yield from _minimal_cuts(game, deadline)
        return
    for path in _induced_paths(game.rules.goals[1], deadline):
        yield sorted(vertex for vertex in path if vertex < len(game.sites))


def _minimal_cuts(game: SwitchingGame, deadline: float) -> Iterator[list[int]]:
    """The links between a connected side that holds alpha and one that holds beta. It needs no dual.

    Alpha's side grows by one node of its border at a time. The border's earlier nodes are then promised to
    beta's side, so that no cut is found twice.
    """
    tails, heads = game.ends
    alpha, beta = game.terminal_nodes
    waiting = [([alpha], [beta])]  # the nodes given to each side so far
    while waiting:
        check_time(deadline)
        near, far = waiting.pop()
        avoids_near = ~(np.isin(tails, near) | np.isin(heads, near))
        pieces = components(len(game.node_names), tails[avoids_near], heads[avoids_near])
        with_beta = pieces == pieces[beta]
        if not with_beta[far].all():
            continue
        cut = np.flatnonzero(with_beta[tails] != with_beta[heads])
        far_ends = np.where(with_beta[tails], tails, heads)[cut]
        border = sorted(set(far_ends.tolist()) - set(far))
        for index, node in enumerate(border):
            waiting.append(([*near, node], far + border[:index]))
        yield cut.tolist()


def _induced_paths(goal: Goal, deadline: float) -> Iterator[list[int]]:
    """From the first mark to the second, with no short cut: a vertex touches only the two beside it."""
    marks = goal.marks.tolist()
    around = [set(goal.others[start:end].tolist()) for start, end in pairwise(goal.first)]
    starts = frozenset(vertex for vertex, mark in enumerate(marks) if mark & FIRST_MARK)
    waiting = [([start], starts) for start in sorted(starts)]  # a path, and the vertices that it may not take
    while waiting:
        check_time(deadline)
        path, barred = waiting.pop()
        last = path[-1]
        if marks[last] & SECOND_MARK:
            yield path
            continue
        barred_next = barred | around[last]
        for vertex in sorted(around[last] - barred):
            waiting.append(([*path, vertex], barred_next))
