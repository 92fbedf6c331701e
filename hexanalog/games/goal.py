"""What a player must build, as tables, and a referee on them that runs plain or compiled.

The referee keeps a union-find forest of the player's vertices. Each root knows which marks its group has
touched, and each vertex how far it winds from its parent, so a loop that doesn't close up shows at once.
"""

from typing import NamedTuple, Self

import numpy as np

from hexanalog.basics.arrays import Ints
from hexanalog.basics.compiled import compiled

ABSENT = -1
FOREST_COLUMNS = 3
PARENT, WINDING, MARKS = range(FOREST_COLUMNS)
# Marks are bits. These are the two of a goal that joins two sides, or two terminals.
FIRST_MARK = 1
SECOND_MARK = 2
_NO_MODULUS = 1 << 30  # no loop winds so often
_COMPILED_FROM_SITES = 120


class Goal(NamedTuple):
    """A group that touches all the `needed` marks, or else a loop whose winding isn't 0 (modulo `modulus`).

    The vertices are the sites, then any that belong to the player from the start. Vertex v is joined to
    `others[first[v] : first[v + 1]]`, and the same slice of `windings` says how far each of those edges
    winds. Where no vertex has a mark, `needed` is ABSENT, which no group's marks can equal.
    """

    first: Ints
    others: Ints
    windings: Ints
    marks: Ints
    needed: int
    modulus: int

    @classmethod
    def of(
        cls, marks: Ints, tails: Ints, heads: Ints, windings: Ints | int = 0, modulus: int = _NO_MODULUS
    ) -> Self:
        """From each vertex's marks, and each edge once, with how far it winds from its tail to its head."""
        forward = np.broadcast_to(windings, len(tails))
        starts = np.concatenate([tails, heads])
        ends = np.concatenate([heads, tails])
        both_ways = np.concatenate([forward, -forward])
        order = np.argsort(starts, kind="stable")
        degrees = np.bincount(starts, minlength=len(marks))
        marks = marks.astype(np.int32)
        every_mark = int(np.bitwise_or.reduce(marks))
        return cls(
            first=np.append(0, np.cumsum(degrees)).astype(np.int32),
            others=ends[order].astype(np.int32),
            windings=both_ways[order].astype(np.int32),
            marks=marks,
            needed=every_mark or ABSENT,
            modulus=modulus,
        )


class Rules(NamedTuple):
    """`winners`: whose state wins if the first goal is reached, if the second is, and if neither can be."""

    goals: tuple[Goal, Goal]
    winners: tuple[int, int, int]


def new_forest(goal: Goal) -> Ints:
    """Room for the referee, not yet filled."""
    return np.empty((len(goal.marks), FOREST_COLUMNS), dtype=np.int32)


def empty_forest(goal: Goal, site_count: int, forest: Ints) -> None:
    for vertex in range(len(goal.marks)):
        forest[vertex, PARENT] = ABSENT if vertex < site_count else vertex
        forest[vertex, WINDING] = 0
        forest[vertex, MARKS] = goal.marks[vertex]


def add_stone(goal: Goal, forest: Ints, site: int) -> bool:
    """Whether this stone reaches the goal. It becomes the root of every group that it touches."""
    forest[site, PARENT] = site
    for edge in range(goal.first[site], goal.first[site + 1]):
        root = goal.others[edge]
        winding = goal.windings[edge]
        if forest[root, PARENT] == ABSENT:
            continue
        # Climb from the neighbour to its root, adding up the winding, and halving the path for next time.
        while forest[root, PARENT] != root:
            parent = forest[root, PARENT]
            forest[root, WINDING] += forest[parent, WINDING]
            forest[root, PARENT] = forest[parent, PARENT]
            winding += forest[root, WINDING]
            root = forest[root, PARENT]
        if root != site:
            forest[root, PARENT] = site
            forest[root, WINDING] = -winding
            forest[site, MARKS] |= forest[root, MARKS]
        elif winding % goal.modulus:  # the neighbour was in this group already, so the edge closes a loop
            return True
    return bool(forest[site, MARKS] == goal.needed)


def reaches(goal: Goal, board: Ints, state: int, other_state: int, forest: Ints) -> bool:
    """Whether the sites in either of two states reach the goal. Give ABSENT for no second state.

    It leaves the sites in the forest, as far as it got.
    """
    empty_forest(goal, len(board), forest)
    for site in range(len(board)):
        if (board[site] == state or board[site] == other_state) and add_stone(goal, forest, site):
            return True
    return False


def find_winners(rules: Rules, boards: Ints, winners: Ints) -> None:
    """For each board, the winner's state, or 0 while the game goes on."""
    forest = new_forest(rules.goals[0])
    default_winner = rules.winners[2]  # such as Cut, who has no goal and wins by blocking; 0 if none
    for index in range(len(boards)):
        winners[index] = 0
        for player in range(2):
            if player + 1 == default_winner:
                continue
            if reaches(rules.goals[player], boards[index], player + 1, ABSENT, forest):
                winners[index] = rules.winners[player]
                break
            # The goal is lost once the free sites, whose state is 0, can no longer complete it.
            if default_winner and not reaches(rules.goals[player], boards[index], player + 1, 0, forest):
                winners[index] = default_winner


def smallest_chain(goal: Goal, sites: list[int], site_count: int) -> list[int]:
    """Of sites that reach the goal, some that do so with none to spare, in the order of a walk through them.

    The earlier in the list, the sooner a site is dropped.
    """
    board = np.zeros(site_count, dtype=np.int8)
    board[sites] = 1
    forest = new_forest(goal)
    still_reaches = compiled(reaches) if len(sites) > _COMPILED_FROM_SITES else reaches
    for site in sites:
        board[site] = 0
        if not still_reaches(goal, board, 1, ABSENT, forest):
            board[site] = 1
    return _walk(goal, np.flatnonzero(board).tolist())


def _walk(goal: Goal, sites: list[int]) -> list[int]:
    """The sites depth first, from a marked one if there is any."""
    unvisited = set(sites)
    start = next((site for site in sites if goal.marks[site]), sites[0])
    waiting = [start]
    walk = []
    while waiting:
        site = waiting.pop()
        if site in unvisited:
            unvisited.remove(site)
            walk.append(site)
            waiting += goal.others[goal.first[site] : goal.first[site + 1]].tolist()
    return walk
