"""The free site with the greatest signal, as Shannon's Bird Cage chose, or the one with the least."""

from typing import ClassVar, NamedTuple

import numpy as np

from hexanalog.basics.arrays import Floats, Ints, Mask
from hexanalog.basics.cached import cached_property
from hexanalog.basics.connectivity import root_of
from hexanalog.games.goal import Rules, find_winners
from hexanalog.games.position import FREE, Position
from hexanalog.games.switching import SwitchingGame
from hexanalog.machines.selectors.base import GameT, Marker, Marking, Selector, Tables


class LinkGraph(NamedTuple):
    tails: Ints
    heads: Ints
    node_count: int
    alpha: int
    beta: int
    solid: int
    """The state of a link that Short has taken."""


def select_extremes(work: Marking, tables: tuple[Rules, float]) -> None:
    signals, boards, _, tolerances, candidates, decisive = work
    rules, sign = tables
    winners = decisive  # each is read before its place is needed
    find_winners(rules, boards, winners)
    for index, board in enumerate(boards):
        if winners[index]:
            decisive[index] = -1
        else:
            decisive[index] = _mark_greatest(
                signals[index], sign, board, tolerances[index], candidates[index]
            )


def select_greatest_links(work: Marking, graph: LinkGraph) -> None:
    """The game goes on if the terminals aren't joined by solid links, but would be with the free ones too."""
    signals, boards, _, tolerances, candidates, decisive = work
    group = np.empty(graph.node_count, dtype=np.uint32)  # a union-find forest of the nodes
    listed = np.empty(len(graph.tails) + 1, dtype=np.uint32)
    for index in range(len(boards)):
        board = boards[index]
        decisive[index] = -1
        for node in range(graph.node_count):
            group[node] = node
        _join(group, listed, board, graph.solid, graph)
        if root_of(group, graph.alpha) == root_of(group, graph.beta):
            continue
        _join(group, listed, board, FREE, graph)
        if root_of(group, graph.alpha) == root_of(group, graph.beta):
            decisive[index] = _mark_greatest(signals[index], 1.0, board, tolerances[index], candidates[index])


def _mark_greatest(signals: Floats, sign: float, board: Ints, tolerance: float, marked: Mask) -> int:
    """Mark the free sites that tie for the greatest signal times `sign`, and give the very greatest."""
    greatest = -np.inf
    at = 0
    for site in range(len(board)):
        signal = -np.inf if board[site] else sign * signals[site]
        at = site if signal > greatest else at
        greatest = max(greatest, signal)
    for site in range(len(board)):
        marked[site] = (board[site] == FREE) & (sign * signals[site] >= greatest - tolerance)
    return at


def _join(group: Ints, listed: Ints, board: Ints, state: int, graph: LinkGraph) -> None:
    """Join the ends of each link in this state.

    Those links are listed first, with no jump, since a processor can't guess which they are.
    """
    count = 0
    for link in range(len(board)):
        listed[count] = link
        count += int(board[link] == state)
    for link in listed[:count]:
        one = root_of(group, graph.tails[link])
        other = root_of(group, graph.heads[link])
        group[max(one, other)] = min(one, other)


class Greatest(Selector[GameT]):
    name = "greatest"
    mark: ClassVar[Marker] = select_extremes
    by_hand = ("Play the free site with the greatest signal, on either side.",)
    sign: ClassVar[float] = 1.0

    @cached_property
    def tables(self) -> Tables:
        return self.game.rules, self.sign

    def reason(self, position: Position, level: str) -> str:
        return f"the free site with the {self.name} signal, {level}"


class Least(Greatest[GameT]):
    name = "least"
    sign = -1.0
    by_hand = ("Play the free site with the least signal, on either side.",)


class GreatestLink(Greatest[SwitchingGame]):
    """The same rule, with a quicker way to see that the game is over."""

    level_name = "greatest current"
    mark = select_greatest_links

    @cached_property
    def tables(self) -> Tables:
        game = self.game
        tails, heads = (np.array(ends, dtype=np.uint32) for ends in game.ends)
        alpha, beta = map(int, game.terminal_nodes)
        return LinkGraph(tails, heads, len(game.node_names), alpha, beta, game.state_of("short"))

    def outlook(self, signals: Floats, moves: Ints) -> Floats:
        """The power, which Short wants high and Cut low."""
        watts = signals**2 @ np.nan_to_num(self.game.link_ohms, nan=1.0)
        return np.asarray(watts if self.game.first == "short" else -watts)

    def reason(self, position: Position, level: str) -> str:
        return f"the free link with the greatest current, {level}"
