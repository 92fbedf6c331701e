"""Finding training positions by playing an opponent."""

import time
from contextlib import closing, suppress

import numpy as np

from hexanalog.basics.arrays import Ints, Mask
from hexanalog.basics.progress import check_time
from hexanalog.experiments.match.registry import Entrant
from hexanalog.experiments.tune.training import TrainingSet, distances_behind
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
_SOLVER_MEGABYTES = 100


def training_from_games(machine: Machine, opponent: Entrant, seconds: float, seed: list[int]) -> TrainingSet:
    """A seed gives some positions with the same number of moves, some the machine's and some random.

    Against `perfect`, a good move is a winning one. Against another player, it is one from which the machine
    goes on to beat that player.
    """
    game = machine.game
    sites = len(game.sites)
    random = np.random.default_rng(seed)
    deadline = time.monotonic() + seconds
    with closing(opponent.player(game)) as player:
        if isinstance(player, PerfectPlayer):
            turn = _random_turn(max(sites - SOLVED_QUICKLY, 1), sites, random)
            boards = _positions(machine, random, turn, count=96)
            good = _winning_moves(game, boards, turn, deadline)
        else:
            turn = _random_turn(min(SHORTEST_OPENING, sites // 2), sites, random)
            boards = _positions(machine, random, turn, count=32 if player.batched else 4)
            good = _moves_that_beat(player, machine, boards, turn, random, deadline)
    return TrainingSet.of(boards, game.mover(turn), good)


def _random_turn(earliest: int, sites: int, random: np.random.Generator) -> int:
    """It lies in the first 45% of what is left, since most games are decided by then."""
    span = max(1, (sites - earliest) * 9 // 20)
    return int(random.integers(earliest, earliest + span))


def _positions(machine: Machine, random: np.random.Generator, turn: int, count: int) -> Ints:
    """The unfinished ones, of so many games. Each game has its own share of random moves."""
    game = machine.game
    random_share = random.choice([1, 0.5, 0.15, 0], count)
    boards = np.zeros((count, len(game.sites)), np.int8)
    for made in range(turn):
        mover = game.mover(made)
        own_moves = _machine_moves(machine, boards, mover)
        is_random = (random.random(count) < random_share) | (made < SHORTEST_OPENING) | (own_moves < 0)
        random_moves = pick_marked(boards == FREE, random.random(count))
        boards[np.arange(count), np.where(is_random, random_moves, own_moves)] = mover + 1
    return np.asarray(boards[game.winners_on(boards) == 0])


def _winning_moves(game: Game, boards: Ints, turn: int, deadline: float) -> Mask:
    """A position that isn't solved in time has none."""
    good = np.zeros(boards.shape, bool)
    oracle = oracle_of(game, _SOLVER_MEGABYTES)
    for row, board in enumerate(boards):
        with suppress(TimeoutError):
            winning = oracle.winning_moves(at_turn(game, board, turn), deadline)
            good[row, [game.site_index(site) for site in winning]] = True
    return good


def _moves_that_beat(
    player: Player, machine: Machine, boards: Ints, turn: int, random: np.random.Generator, deadline: float
) -> Mask:
    """Try the few moves that the machine likes best in each position, and play each game out."""
    own = machine.game.mover(turn)
    behind = distances_behind(machine, boards, own)
    favourites = np.argsort(behind, axis=1, kind="stable")[:, :_TRIED_MOVES]
    rows, ranks = np.nonzero(np.take_along_axis(behind, favourites, axis=1) < np.inf)
    sites = favourites[rows, ranks]
    games = boards[rows]
    games[np.arange(len(rows)), sites] = own + 1

    good = np.zeros(boards.shape, bool)
    with suppress(TimeoutError):
        good[rows, sites] = _play_out(player, machine, games, turn, random, deadline) == own + 1
    return good


def _play_out(
    player: Player, machine: Machine, games: Ints, turn: int, random: np.random.Generator, deadline: float
) -> Ints:
    """Each game's winner, as the state of that player's sites. The machine has just moved, at `turn`."""
    game = machine.game
    own = game.mover(turn)
    winners = game.winners_on(games)
    while True:
        going = np.flatnonzero(winners == 0)
        if not (games[going] == FREE).any():
            return winners
        check_time(deadline)
        turn += 1
        mover = game.mover(turn)
        if mover == own:
            moves = _machine_moves(machine, games[going], own)
        else:
            moves = player.choose_many(game, games[going], turn, random.random(len(going)))
        games[going, moves] = mover + 1
        winners[going] = np.where(moves == RESIGN, own + 1, game.winners_on(games[going]))


def _machine_moves(machine: Machine, boards: Ints, mover: int) -> Ints:
    return read_many(machine.game, boards, machine.game.players[mover], machine=machine, jobs=1).move
