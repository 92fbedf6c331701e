"""Every line of a switching game, with the machine moving first, and the lessons that are in them.

Where the machine errs badly, it is often easier to keep it out of that position than to mend its move there.
So a winning move counts as a bad one if it leads to such trouble, and another is not far behind it.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from hexanalog.basics.arrays import Floats, Ints, Mask
from hexanalog.experiments.refute.beam import distinct_boards, moved
from hexanalog.experiments.tune.lessons import Lessons, ranks
from hexanalog.experiments.workers import Workers
from hexanalog.games.base import Game
from hexanalog.games.position import FREE
from hexanalog.games.switching import SwitchingGame
from hexanalog.machines.machine import Machine
from hexanalog.players.lehman import short_wins

_FEW_ERRORS = 100
# The most boards in a layer, and in one task, for a game with no more links than Shannon's cage.
_WIDEST_LAYER = 250_000
_LARGEST_TASK = 50_000
_CAGE_LINKS = 25
_NARROWEST_LAYER = 8
_CLOSE_CALL_BYTES = 20_000_000  # those of several rounds are kept
# As shares of the greatest signal: how far behind a move is still a rival, and what an untried line costs.
_NEAR, _DETOUR = 0.12, 0.03


class Survey(NamedTuple):
    close_calls: Lessons
    errors: int
    misses: int
    """The positions whose lead is less than the aim."""
    margin: float
    """The least lead of a winning move over every losing one, as a share of the greatest signal."""


class _Step(NamedTuple):
    """Moves from some boards, by their rows, to the distinct unfinished boards that follow."""

    rows: Ints
    sites: Ints
    children: Ints
    boards: Ints

    def least(self, count: int, values: Floats) -> Floats:
        least = np.full(count, np.inf)
        np.minimum.at(least, self.rows, values[self.children])
        return least

    def reached(self, taken: Mask) -> Mask:
        return np.bincount(self.children[taken], minlength=len(self.boards)) > 0


class _Layer(NamedTuple):
    boards: Ints
    behind: Floats
    good: Mask
    own: _Step
    reply: _Step


def survey(
    machine: Machine,
    aim: float,
    workers: Workers,
    draw: np.random.Generator,
    jobs: int | None,
    seconds_left: Callable[[], float],
) -> Survey:
    """The machine is taken to play any winning move within `aim` of its best. Wide layers are sampled."""
    game = machine.game
    assert isinstance(game, SwitchingGame)
    width = _layer_width(game)
    winning = partial(_winning, game, workers, seconds_left)
    boards, layers = game.start().board[None].copy(), list[_Layer]()
    while len(boards):
        behind = ranks(machine, boards, 0, jobs)
        good = winning(boards, behind <= _NEAR)
        is_close = (good != (behind <= _NEAR)).any(axis=1)
        good[is_close] = winning(boards[is_close], boards[is_close] == FREE)
        followed = good & (behind <= _least(behind, good)[:, None] + aim)
        own = _step(game, boards, followed, 1, draw, width // 4)
        reply = _step(game, own.boards, own.boards == FREE, 2, draw, width)
        layers.append(_Layer(boards, behind, good, own, reply))
        boards = reply.boards
    leads = np.concatenate([_lead(layer.behind, layer.good) for layer in layers])
    errors, misses = (int((leads < least).sum()) for least in (1e-6, aim))
    if errors < _FEW_ERRORS or draw.random() < 0.3:  # among many errors, detours mostly lead to others
        _take_detours(layers, aim)

    found, reached = [], np.ones(1, bool)
    for boards, behind, good, own, reply in layers:
        is_close = reached & (_lead(behind, good) < _NEAR)
        judged = (behind[is_close] > _NEAR) & (boards[is_close] == FREE)
        found.append(Lessons.of(boards[is_close], 0, good[is_close] | winning(boards[is_close], judged)))
        reached = reply.reached(own.reached(reached[own.rows] & good[own.rows, own.sites])[reply.rows])
    return Survey(
        Lessons.joined(found).thinned_to(_CLOSE_CALL_BYTES), errors, misses, min(float(leads.min()), aim)
    )


def is_surveyed_widely(game: Game) -> bool:
    """Otherwise a survey is a small sample of the lines, which can steer a search but is no evidence."""
    return isinstance(game, SwitchingGame) and _layer_width(game) == _WIDEST_LAYER


def _layer_width(game: SwitchingGame) -> int:
    """Each link adds to a board's size, to its moves and to the layers, so the cost grows as their cube."""
    shrinking = min(_CAGE_LINKS / len(game.sites), 1) ** 3
    return max(int(_WIDEST_LAYER * shrinking), _NARROWEST_LAYER)


def _take_detours(layers: list[_Layer], aim: float) -> None:
    """From the last layer back, a position is worth the least lead in it and in all that follows it."""
    worth = np.zeros(0)
    for _, behind, good, own, reply in reversed(layers):
        ahead = np.full(good.shape, -_DETOUR)
        ahead[own.rows, own.sites] = reply.least(len(own.boards), worth)[own.children]
        ahead[good & (ahead == -_DETOUR) & (behind <= _least(behind, good)[:, None])] = np.inf
        # Moving to another site costs as much as that site lies behind.
        detour = np.where(behind > 0, np.minimum(-behind, ahead - behind), np.inf)
        choices = np.where(good, np.minimum(ahead, detour), -np.inf)
        best = choices.max(axis=1)
        is_followed = np.zeros_like(good)
        is_followed[own.rows, own.sites] = True
        good &= ~(is_followed & (ahead < np.minimum(best, 0)[:, None]))
        worth = np.minimum(_lead(behind, good) - aim, best)


def _least(behind: Floats, among: Mask) -> Floats:
    return np.asarray(np.where(among, behind, np.inf).min(axis=1))


def _lead(behind: Floats, good: Mask) -> Floats:
    """Infinite where the game is lost already, since no move there is an error."""
    return np.where(good.any(axis=1), _least(behind, ~good) - np.minimum(_least(behind, good), 9), np.inf)


def _winning(
    game: SwitchingGame, workers: Workers, seconds_left: Callable[[], float], boards: Ints, asked: Mask
) -> Mask:
    """Which of the machine's moves, among those asked about, keep the win."""
    after, good, is_short = moved(boards, asked, 1), np.zeros_like(asked), game.first == "short"
    task_size = _LARGEST_TASK * _CAGE_LINKS // max(len(game.sites), _CAGE_LINKS)
    pieces = np.array_split(after, len(after) // task_size + 1)
    judge = partial(short_wins, game, short_to_play=not is_short)
    found = (workers.map if pieces[1:] else map)(judge, pieces)
    good[asked] = np.concatenate([piece for piece in found if seconds_left()]) == is_short
    return good


def _step(
    game: SwitchingGame, boards: Ints, moves: Mask, state: int, draw: np.random.Generator, most: int
) -> _Step:
    rows, sites = np.nonzero(moves)
    after, children = distinct_boards(moved(boards, moves, state)) if len(rows) else (boards[:0], rows)
    going = game.winners_on(after) == 0
    going[draw.permutation(np.flatnonzero(going))[most:]] = False
    kept = going[children]
    return _Step(rows[kept], sites[kept], (np.cumsum(going) - 1)[children[kept]], after[going])
