"""Every line of a small game, with the machine on the winning side, and the training positions in them.

Where the machine errs badly, it is often easier to keep it out of that position than to mend its move there.
So a winning move counts as a bad one if it leads to such trouble, and another is not far behind it. Playing
that other move is a *detour*. Only a switching game takes them, since in Hex they stall the search.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from hexanalog.basics.arrays import Floats, Ints, Mask
from hexanalog.experiments.refute.beam import distinct_boards, moved
from hexanalog.experiments.tune.referee import CAGE_LINKS, Referee, winning_side
from hexanalog.experiments.tune.training import TrainingSet, distances_behind
from hexanalog.experiments.workers import Workers
from hexanalog.games.base import Game
from hexanalog.games.hex import Hex
from hexanalog.games.position import FREE
from hexanalog.games.switching import SwitchingGame
from hexanalog.machines.machine import Machine

_FEW_ERRORS = 100
# The most boards in a layer, for a game with no more links than Shannon's cage.
_WIDEST_LAYER = 250_000
_NARROWEST_LAYER = 8
# Hex has no theorem to judge a move by, and a search is slow, so beyond 5×4 its layers are narrow.
_WIDE_HEX_CELLS = 20
_NARROW_HEX_LAYER = 1_000
_CLOSE_CALL_BYTES = 20_000_000  # those of several rounds are kept
# These three are shares of the greatest signal.
_NEAR = 0.12  # how far behind a move is still a rival
_UNTRIED = -0.03  # what a line that wasn't played out is taken to be worth
_NO_LEAD = 1e-6


class Survey(NamedTuple):
    close_calls: TrainingSet
    errors: int
    """The positions in which a losing move is level with the best winning one, or ahead of it."""
    misses: int
    """The positions whose lead is less than the aim."""
    margin: float
    """The least lead of a winning move over every losing one, as a share of the greatest signal."""


class _Moves(NamedTuple):
    """Moves from some boards to the distinct unfinished boards that follow."""

    rows: Ints
    """For each move, the board that it is made on."""
    sites: Ints
    children: Ints
    """For each move, its row in `boards`."""
    boards: Ints

    def least_of_children(self, parents: int, values: Floats) -> Floats:
        least = np.full(parents, np.inf)
        np.minimum.at(least, self.rows, values[self.children])
        return least

    def reached_by(self, is_made: Mask) -> Mask:
        """The boards to which these moves lead."""
        return np.bincount(self.children[is_made], minlength=len(self.boards)) > 0


class _Layer(NamedTuple):
    """The boards with one number of moves on which the machine is to play."""

    boards: Ints
    behind: Floats
    good: Mask
    own: _Moves
    replies: _Moves

    @property
    def leads(self) -> Floats:
        """Of the best good move over the best bad one. Infinite in a lost game, where no move is an error."""
        is_won = self.good.any(axis=1)
        best_good = np.where(is_won, _least(self.behind, self.good), 0)
        return np.where(is_won, _least(self.behind, ~self.good) - best_good, np.inf)


def survey(
    machine: Machine,
    aim: float,
    workers: Workers,
    random: np.random.Generator,
    jobs: int | None,
    seconds_left: Callable[[], float],
) -> Survey:
    """The machine is taken to play any winning move within `aim` of its best. Wide layers are sampled."""
    referee = Referee(machine.game, winning_side(machine.game), workers, seconds_left)
    layers = _play_out(machine, referee, aim, random, jobs)
    leads = np.concatenate([layer.leads for layer in layers])
    errors = int((leads < _NO_LEAD).sum())
    misses = int((leads < aim).sum())
    # Among many errors, detours mostly lead to others.
    if isinstance(machine.game, SwitchingGame) and (errors < _FEW_ERRORS or random.random() < 0.3):
        _take_detours(layers, aim)
    return Survey(_close_calls(layers, referee), errors, misses, margin=min(float(leads.min()), aim))


def is_surveyed_widely(game: Game) -> bool:
    """Otherwise a survey is a small sample of the lines, which can steer a search but is no evidence."""
    return _layer_width(game) == _WIDEST_LAYER


def _play_out(
    machine: Machine, referee: Referee, aim: float, random: np.random.Generator, jobs: int | None
) -> list[_Layer]:
    game = referee.game
    width = _layer_width(game)
    own_state = referee.side + 1
    other_state = 2 - referee.side
    boards = game.start().board[None].copy()
    if referee.side:
        boards = moved(boards, boards == FREE, other_state)
    layers = []
    while len(boards):
        behind = distances_behind(machine, boards, referee.side, jobs)
        # Only where a near move loses is it worth judging the far ones too.
        is_near = behind <= _NEAR
        good = referee.winning(boards, is_near)
        has_bad_rival = (good != is_near).any(axis=1)
        good[has_bad_rival] = referee.winning(boards[has_bad_rival], boards[has_bad_rival] == FREE)

        followed = good & (behind <= _least(behind, good)[:, None] + aim)
        own = _moves(game, boards, followed, own_state, random, width // 4)
        replies = _moves(game, own.boards, own.boards == FREE, other_state, random, width)
        layers.append(_Layer(boards, behind, good, own, replies))
        boards = replies.boards
    return layers


def _take_detours(layers: list[_Layer], aim: float) -> None:
    """Unmark the good moves that lead to trouble.

    This is minimax from the last layer back. A position is worth the least lead, less the aim, in it and in
    all that follows it. So a worth below zero means trouble.
    """
    worth = np.zeros(0)
    for layer in reversed(layers):
        _, behind, good, own, replies = layer
        worth_after = np.full(good.shape, _UNTRIED)
        worth_after[own.rows, own.sites] = replies.least_of_children(len(own.boards), worth)[own.children]
        # A best move that wasn't played out has ended the game, or was left out of the sample.
        is_best = behind <= _least(behind, good)[:, None]
        worth_after[good & is_best & (worth_after == _UNTRIED)] = np.inf

        # Moving to another site costs as much as that site lies behind.
        as_detour = np.where(behind > 0, np.minimum(-behind, worth_after - behind), np.inf)
        best_choice = np.where(good, np.minimum(worth_after, as_detour), -np.inf).max(axis=1)
        is_followed = np.zeros_like(good)
        is_followed[own.rows, own.sites] = True
        is_worse_than_detour = worth_after < np.minimum(best_choice, 0)[:, None]
        good[is_followed & is_worse_than_detour] = False
        worth = np.minimum(layer.leads - aim, best_choice)


def _close_calls(layers: list[_Layer], referee: Referee) -> TrainingSet:
    """The positions that good moves lead to, and in which a bad move is near."""
    found = []
    is_reached = np.ones(len(layers[0].boards), bool)
    for layer in layers:
        is_close = is_reached & (layer.leads < _NEAR)
        boards = layer.boards[is_close]
        far_moves = (layer.behind[is_close] > _NEAR) & (boards == FREE)
        good = layer.good[is_close] | referee.winning(boards, far_moves)
        found.append(TrainingSet.of(boards, referee.side, good))

        own = layer.own
        after_own_move = own.reached_by(is_reached[own.rows] & layer.good[own.rows, own.sites])
        is_reached = layer.replies.reached_by(after_own_move[layer.replies.rows])
    return TrainingSet.joined(found).thinned_to(_CLOSE_CALL_BYTES)


def _layer_width(game: Game) -> int:
    """Each link adds to a board's size, to its moves and to the layers, so the cost grows as their cube."""
    if isinstance(game, Hex):
        return _WIDEST_LAYER if len(game.sites) <= _WIDE_HEX_CELLS else _NARROW_HEX_LAYER
    shrinking = min(CAGE_LINKS / len(game.sites), 1) ** 3
    return max(int(_WIDEST_LAYER * shrinking), _NARROWEST_LAYER)


def _least(behind: Floats, among: Mask) -> Floats:
    return np.asarray(np.where(among, behind, np.inf).min(axis=1))


def _moves(
    game: Game, boards: Ints, marked: Mask, state: int, random: np.random.Generator, most: int
) -> _Moves:
    """The marked moves that lead to a random sample of at most so many unfinished boards."""
    rows, sites = np.nonzero(marked)
    if not len(rows):
        return _Moves(rows, sites, children=rows, boards=boards[:0])
    after, children = distinct_boards(moved(boards, marked, state))
    is_kept = game.winners_on(after) == 0
    is_kept[random.permutation(np.flatnonzero(is_kept))[most:]] = False
    new_row = np.cumsum(is_kept) - 1
    leads_on = is_kept[children]
    return _Moves(rows[leads_on], sites[leads_on], new_row[children[leads_on]], after[is_kept])
