"""Tuning by supervised learning: gather more training positions each round, and fit them all."""

from functools import partial
from itertools import count

import numpy as np

from hexanalog.basics.phrases import counted
from hexanalog.experiments.tune.practice import training_from_games
from hexanalog.experiments.tune.task import Round, Rounds, Task
from hexanalog.experiments.tune.training import TrainingSet
from hexanalog.machines.machine import Machine

_SHARPNESS = 12.0
_GATHERED_BYTES = 200_000_000


def on_training_positions(task: Task) -> Rounds:
    """One position in eight is held out, and a fit is kept only if it does better on those."""
    space = task.space
    descent = task.descent(space)
    best = space.start
    earlier: list[TrainingSet] = []
    for number in count():
        new = _gather(task, space.machine_with(best), number)
        gathered = TrainingSet.joined([*earlier, *new]).thinned_to(_GATHERED_BYTES)
        earlier = [gathered]
        is_held_out = np.arange(len(gathered.boards)) % 8 == 7

        fitted = descent.improved(best, gathered.rows(~is_held_out), _SHARPNESS, reach=3, steps=30, pull=0.3)
        held_out = gathered.rows(is_held_out)
        fitted_cost, cost = (descent.cost(each, held_out, _SHARPNESS).total for each in (fitted, best))
        better = None
        if fitted_cost < cost:
            best = fitted
            better = space.machine_with(best)
        positions = len(gathered.boards)
        loss = min(fitted_cost, cost) / max(len(held_out.boards), 1)
        yield Round(
            better, counted(positions, "training position"), {"training_positions": positions, "loss": loss}
        )


def _gather(task: Task, machine: Machine, round_number: int) -> list[TrainingSet]:
    """Each round takes more blocks of games than the one before."""
    blocks = []
    for index, opponent in enumerate(task.opponents):
        seeds = [[task.seed, round_number, index, block] for block in range(4 * (round_number + 1))]
        work = partial(training_from_games, machine, opponent, task.seconds_left())
        for block in task.workers.map(work, seeds):
            task.seconds_left()
            blocks.append(block)
    return blocks
