"""What a player must build, as tables, and a referee on them that runs plain or compiled.

The referee keeps a union-find forest of the player's vertices. Each root knows which marks its group has
touched, and each vertex how far it winds from its parent, so a loop that doesn't close up shows at once.
"""

from typing import NamedTuple, Self

import numpy as np

from hexanalog.basics.arrays import Ints
from hexanalog.basics.compiled import compiled

ABSENT = -1
PARENT, WINDING, MARKS = range(3)
_COMPILED_FROM = 120


class Goal(NamedTuple):
    """A group that touches all the `needed` marks, or else a loop whose winding isn't 0 (modulo `modulus`).

    The vertices are the sites, then any that belong to the player from the start. Vertex v is joined to
    `others[first[v] : first[v + 1]]`.
    """

    first: Ints
    others: Ints
    windings: Ints
    marks: Ints
    needed: int
    modulus: int

    @classmethod
    def of(
        cls, marks: Ints, tails: Ints, heads: Ints, windings: Ints | int = 0, modulus: int = 1 << 30
    ) -> Self:
        starts, each = np.concatenate([tails, heads]), np.broadcast_to(windings, len(tails))
        order = np.argsort(starts, kind="stable")
        first = np.append(0, np.cumsum(np.bincount(starts, minlength=len(marks))))
        tables = (first, np.concatenate([heads, tails])[order], np.concatenate([each, -each])[order], marks)
        first, others, turns, marks = (table.astype(np.int32) for table in tables)
        return cls(first, others, turns, marks, int(np.bitwise_or.reduce(marks)) or ABSENT, modulus)


class Rules(NamedTuple):
    """`winners`: whose state wins if the first goal is reached, if the second is, and if neither can be."""

    goals: tuple[Goal, Goal]
    winners: tuple[int, int, int]


def empty_forest(goal: Goal, site_count: int, forest: Ints) -> None:
    for vertex in range(len(goal.marks)):
        forest[vertex, PARENT] = ABSENT if vertex < site_count else vertex
        forest[vertex, WINDING], forest[vertex, MARKS] = 0, goal.marks[vertex]


def add_stone(goal: Goal, forest: Ints, site: int) -> bool:
    """Whether this stone reaches the goal."""
    forest[site, PARENT] = site
    for edge in range(goal.first[site], goal.first[site + 1]):
        root, winding = goal.others[edge], goal.windings[edge]
        if forest[root, PARENT] == ABSENT:
            continue
        while forest[root, PARENT] != root:
            parent = forest[root, PARENT]
            forest[root, WINDING] += forest[parent, WINDING]
            forest[root, PARENT] = forest[parent, PARENT]
            winding += forest[root, WINDING]
            root = forest[root, PARENT]
        if root != site:
            forest[root, PARENT], forest[root, WINDING] = site, -winding
            forest[site, MARKS] |= forest[root, MARKS]
        elif winding % goal.modulus:
            return True
    return bool(forest[site, MARKS] == goal.needed)


def reaches(goal: Goal, board: Ints, state: int, also: int, forest: Ints) -> bool:
    """Whether the sites in either of two states reach the goal. It leaves them in the forest."""
    empty_forest(goal, len(board), forest)
    for site in range(len(board)):
        if (board[site] == state or board[site] == also) and add_stone(goal, forest, site):
            return True
    return False


def find_winners(rules: Rules, boards: Ints, winners: Ints) -> None:
    """For each board, the winner's state, or 0 while the game goes on."""
    forest = np.empty((len(rules.goals[0].marks), 3), dtype=np.int32)
    by_default = rules.winners[2]
    for index in range(len(boards)):
        winners[index] = 0
        for player in range(2):
            if player + 1 == by_default:
                continue
            if reaches(rules.goals[player], boards[index], player + 1, ABSENT, forest):
                winners[index] = rules.winners[player]
                break
            if by_default and not reaches(rules.goals[player], boards[index], player + 1, 0, forest):
                winners[index] = by_default


def smallest_chain(goal: Goal, sites: list[int], site_count: int) -> list[int]:
    """Of sites that reach the goal, some that do so with none to spare, in the order of a walk through them.

    The earlier in the list, the sooner a site is dropped.
    """
    board, forest = np.zeros(site_count, dtype=np.int8), np.empty((len(goal.marks), 3), dtype=np.int32)
    board[sites] = 1
    check = compiled(reaches) if len(sites) > _COMPILED_FROM else reaches
    for site in sites:
        board[site] = 0
        board[site] = not check(goal, board, 1, ABSENT, forest)
    kept = np.flatnonzero(board).tolist()
    walk, waiting = [], [max(kept, key=lambda site: bool(goal.marks[site]))]
    while waiting:
        if board[site := waiting.pop()]:
            board[site] = 0
            walk.append(site)
            waiting += goal.others[goal.first[site] : goal.first[site + 1]].tolist()
    return walk
