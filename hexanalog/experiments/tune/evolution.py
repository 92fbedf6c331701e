"""Tuning for a selector with no slopes to follow: separable CMA-ES on the share of games won."""

from collections.abc import Sequence
from functools import partial
from itertools import count

import numpy as np

from hexanalog.basics.arrays import Floats
from hexanalog.experiments.match.registry import Entrant
from hexanalog.experiments.match.series import BoardSeries
from hexanalog.experiments.tune.parameters import ParameterSpace
from hexanalog.experiments.tune.practice import SHORTEST_OPENING
from hexanalog.experiments.tune.task import Round, Rounds, Task

_POPULATION = 24
_ELITE = 8
_FIRST_STEP = 0.2


def on_games(task: Task) -> Rounds:
    """Each round plays a generation in new games. The mean of its best then plays the same longer test."""
    from cmaes import SepCMA

    space = task.space
    is_quick = space.machine.is_linear and all(
        each.machine or each.name == "random" for each in task.opponents
    )
    games = 256 if is_quick else 8
    start = space.clipped(space.start)
    optimiser = SepCMA(start, _FIRST_STEP, seed=task.seed % 2**32, population_size=_POPULATION)

    def tested(parameters: Floats) -> float:
        return _shares_won(task, [parameters], task.seed, 4 * games)[0]

    best_share = tested(start)
    for number in count(1):
        trials = [optimiser.ask() for _ in range(_POPULATION)]
        shares = _shares_won(task, trials, task.seed + number, games)
        optimiser.tell([(trial, -share) for trial, share in zip(trials, shares, strict=True)])

        elite = np.argsort(shares, kind="stable")[-_ELITE:]
        mean = np.mean([trials[index] for index in elite], axis=0)
        share = tested(mean)
        better = None
        if share > best_share:
            best_share = share
            better = space.machine_with(space.clipped(mean))
        yield Round(better, f"{best_share:.0%} of its practice games", {"share_won": best_share})


def _shares_won(task: Task, trials: list[Floats], seed: int, games: int) -> list[float]:
    shares = []
    for share in task.workers.map(partial(_share_won, task.space, task.opponents, seed, games), trials):
        task.seconds_left()
        shares.append(share)
    return shares


def _share_won(
    space: ParameterSpace, opponents: Sequence[Entrant], seed: int, games: int, parameters: Floats
) -> float:
    machine = space.machine_with(space.clipped(parameters))
    own = Entrant.of(machine, machine.game, None)
    is_won = []
    for other in opponents:
        series = BoardSeries(machine.game.start(), (own, other), seed, SHORTEST_OPENING, keeps_players=False)
        is_won += [game.winner == 0 for game in series.play(range(games))]
    return float(np.mean(is_won))
