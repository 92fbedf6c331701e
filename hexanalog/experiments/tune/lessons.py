"""Positions in which a machine could go wrong, with the moves that are good there."""

import time
from contextlib import closing, suppress
from typing import NamedTuple, Self

import numpy as np

from hexanalog.basics.arrays import Floats, Ints, Mask
from hexanalog.experiments.match.registry import Entrant
from hexanalog.games.base import Game
from hexanalog.games.position import FREE, at_turn
from hexanalog.machines.batch import read_many
from hexanalog.machines.machine import Machine
from hexanalog.players.base import RESIGN, Player, pick_marked
from hexanalog.players.perfect import PerfectPlayer, oracle_of

# Tuning starts its games from longer openings than a match does, so that a match's games are new to it.
SHORTEST_OPENING = 3
# With more free cells than this, solving a position takes too long to learn from.
SOLVED_QUICKLY = 36
_TRIED_MOVES = 8


class Lessons(NamedTuple):
    boards: Ints
    movers: Ints
    good: Mask

    @classmethod
    def of(cls, boards: Ints, movers: Ints | int, good: Mask) -> Self:
        """Without the positions in which every move is good, or none."""
        kept = good.any(axis=1) & (good != (boards == FREE)).any(axis=1)
        return cls(boards[kept], np.broadcast_to(movers, len(boards))[kept].astype(np.int8), good[kept])

    @classmethod
    def joined(cls, parts: "list[Lessons]") -> Self:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def rows(self, chosen: Ints | Mask | slice) -> "Lessons":
        return Lessons(self.boards[chosen], self.movers[chosen], self.good[chosen])

    def thinned_to(self, most_bytes: int) -> "Lessons":
        """All of them if they fit in that much memory, and otherwise as many as do, evenly spread."""
        size = sum(column.nbytes for column in self)
        if size <= most_bytes:
            return self
        count = len(self.boards)
        return self.rows(np.linspace(0, count - 1, count * most_bytes // size, dtype=np.int64))


def ranks(machine: Machine, boards: Ints, mover: int, jobs: int | None = 1) -> Floats:
    """How far each free site's signal lies behind the chosen one's, as a share of the greatest."""
    game = machine.game
    signals = read_many(game, boards, game.players[mover], machine=machine, jobs=jobs).signals
    scores = np.where(boards == FREE, signals * getattr(machine.selector, "sign", 1), -np.inf)
    greatest = np.abs(signals * (boards == FREE)).max(axis=1, keepdims=True)
    return np.asarray((scores.max(axis=1, keepdims=True) - scores) / (greatest + 1e-300))


def from_games(machine: Machine, opponent: Entrant, seconds: float, seed: list[int]) -> Lessons:
    """A seed gives some positions with the same number of moves, some the machine's and some random.

    Against `perfect`, a good move is a winning one. Against another player, it is one from which the machine
    goes on to beat that player.
    """
    game, draw, deadline = machine.game, np.random.default_rng(seed), time.monotonic() + seconds
    with closing(opponent.player(game)) as player:
        sites, is_perfect = len(game.sites), isinstance(player, PerfectPlayer)
        least = max(sites - SOLVED_QUICKLY, 1) if is_perfect else min(SHORTEST_OPENING, sites // 2)
        turn = int(draw.integers(least, least + max(1, (sites - least) * 9 // 20)))
        boards = _positions(machine, draw, turn, 96 if is_perfect else 32 if player.batched else 4)
        if is_perfect:
            good = _solved(game, boards, turn, deadline)
        else:
            good = _played_out(machine, player, boards, turn, draw, deadline)
    return Lessons.of(boards, game.mover(turn), good)


def _positions(machine: Machine, draw: np.random.Generator, turn: int, count: int) -> Ints:
    game, randomness = machine.game, draw.choice([1, 0.5, 0.15, 0], count)
    boards = np.zeros((count, len(game.sites)), np.int8)
    for made in range(turn):
        own = read_many(game, boards, game.players[game.mover(made)], machine=machine, jobs=1).move
        is_random = (draw.random(count) < randomness) | (made < SHORTEST_OPENING) | (own < 0)
        moves = np.where(is_random, pick_marked(boards == FREE, draw.random(count)), own)
        boards[np.arange(count), moves] = game.mover(made) + 1
    return np.asarray(boards[game.winners_on(boards) == 0])


def _solved(game: Game, boards: Ints, turn: int, deadline: float) -> Mask:
    good, oracle = np.zeros(boards.shape, bool), oracle_of(game, 100)
    for row, board in zip(good, boards, strict=True):
        with suppress(TimeoutError):
            row[list(map(game.site_index, oracle.winning_moves(at_turn(game, board, turn), deadline)))] = True
    return good


def _played_out(
    machine: Machine, player: Player, boards: Ints, turn: int, draw: np.random.Generator, deadline: float
) -> Mask:
    game, own = machine.game, machine.game.mover(turn)
    behind = ranks(machine, boards, own)
    tried = np.argsort(behind, axis=1, kind="stable")[:, :_TRIED_MOVES]
    rows, places = np.nonzero(np.take_along_axis(behind, tried, axis=1) < np.inf)
    sites, games = tried[rows, places], boards[rows]
    games[np.arange(len(rows)), sites] = own + 1
    winners = game.winners_on(games)
    while len(going := np.flatnonzero(winners == 0)) and games[going].min() == FREE:
        mover = game.mover(turn := turn + 1)
        if time.monotonic() > deadline:
            return np.zeros(boards.shape, bool)
        if mover == own:
            moves = read_many(game, games[going], game.players[own], machine=machine, jobs=1).move
        else:
            moves = player.choose_many(game, games[going], turn, draw.random(len(going)))
        games[going, moves] = mover + 1
        winners[going] = np.where(moves == RESIGN, own + 1, game.winners_on(games[going]))
    good = np.zeros(boards.shape, bool)
    good[rows, sites] = winners == own + 1
    return good
