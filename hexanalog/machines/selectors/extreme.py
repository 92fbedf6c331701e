"""The free site with the greatest signal, as Shannon's Bird Cage chose, or the one with the least."""

from typing import ClassVar

import numpy as np

from hexanalog.basics.arrays import Floats, Ints, Mask
from hexanalog.basics.cached import cached_property
from hexanalog.games.goal import find_winners
from hexanalog.games.position import Position
from hexanalog.games.switching import SwitchingGame
from hexanalog.machines.selectors.base import GameT, Marking, Selector, Tables


def select_extremes(work: Marking, tables: Tables) -> None:
    signals, boards, _, tolerances, candidates, decisive = work
    find_winners(tables[0], boards, decisive)
    for at, board in enumerate(boards):
        if decisive[at]:
            decisive[at] = -1
        else:
            decisive[at] = _mark_greatest(signals[at], tables[1], board, tolerances[at], candidates[at])


def select_greatest_links(work: Marking, tables: tuple[Ints, ...]) -> None:
    signals, boards, _, tolerances, candidates, decisive = work
    tails, heads = tables[0], tables[1]
    node_count, alpha, beta, solid = tables[2]
    group = np.empty(node_count, dtype=np.uint32)
    chosen = np.empty(len(tails) + 1, dtype=np.uint32)
    for index in range(len(boards)):
        board = boards[index]
        decisive[index] = -1
        for node in range(node_count):
            group[node] = node
        _join(group, chosen, board, solid, tails, heads)
        if _root(group, alpha) == _root(group, beta):
            continue
        _join(group, chosen, board, 0, tails, heads)
        if _root(group, alpha) == _root(group, beta):
            decisive[index] = _mark_greatest(signals[index], 1.0, board, tolerances[index], candidates[index])


def _mark_greatest(signals: Floats, sign: float, board: Ints, tolerance: float, marked: Mask) -> int:
    greatest, at = -np.inf, 0
    for site in range(len(board)):
        signal = -np.inf if board[site] else sign * signals[site]
        at = site if signal > greatest else at
        greatest = max(greatest, signal)
    for site in range(len(board)):
        marked[site] = (board[site] == 0) & (sign * signals[site] >= greatest - tolerance)
    return at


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


class Greatest(Selector[GameT]):
    name = "greatest"
    mark = select_extremes
    by_hand = ("Play the free site with the greatest signal, on either side.",)
    sign: ClassVar[float] = 1.0

    @cached_property
    def tables(self) -> Tables:
        return self.game.rules, self.sign

    def reason(self, position: Position, level: str) -> str:
        return f"the free site with the {self.name} signal, {level}"


class Least(Greatest[GameT]):
    name, sign = "least", -1.0
    by_hand = ("Play the free site with the least signal, on either side.",)


class GreatestLink(Greatest[SwitchingGame]):
    """The same rule, with a quicker way to see that the game is over."""

    level_name = "greatest current"
    mark = select_greatest_links

    @cached_property
    def tables(self) -> Tables:
        facts = [len(self.game.node_names), *self.game.terminal_nodes, self.game.state_of("short")]
        return tuple(np.array(table, dtype=np.uint32) for table in (*self.game.ends, facts))

    def outlook(self, signals: Floats, moves: Ints) -> Floats:
        """The power, which Short wants high and Cut low."""
        watts = signals**2 @ np.nan_to_num(self.game.link_ohms, nan=1.0)
        return np.asarray(watts if self.game.first == "short" else -watts)

    def reason(self, position: Position, level: str) -> str:
        return f"the free link with the greatest current, {level}"
