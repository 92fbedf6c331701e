"""Tuning against perfect play in a switching game or a small game of Hex, where every line can be played out.

It mends the positions whose margin is below an aim, and then raises the aim. A change of values also changes
which positions arise, so this is a random search: each step is a trial, of a random size. As in simulated
annealing, a trial is kept if it misses the aim in fewer positions, and now and then if it doesn't.
"""

import math
from collections import deque
from itertools import islice
from typing import NamedTuple

import numpy as np

from hexanalog.basics.arrays import Floats
from hexanalog.basics.phrases import counted
from hexanalog.experiments.tune.survey import Survey, is_surveyed_widely, survey
from hexanalog.experiments.tune.task import Round, Rounds, Task
from hexanalog.experiments.tune.training import TrainingSet

_FIRST_AIM = 0.002
_AMPLE_MARGIN = 0.03
# Rounds with no progress: before it is content, and before it starts again elsewhere while it still loses.
_PATIENCE = 100
_PATIENCE_IN_ONE_PLACE = 30
_ROUNDING_STAGES = 4


class Score(NamedTuple):
    errors: float
    """The positions in which the machine throws a win away."""
    margin: float

    def beats(self, other: "Score") -> bool:
        return (-self.errors, self.margin) > (-other.errors, other.margin)

    def __str__(self) -> str:
        if self.errors:
            return counted(int(self.errors), "losing position")
        return f"a least margin of {self.margin:.2%}"


def on_every_line(task: Task, *, e96: bool, ample_margin: float = _AMPLE_MARGIN) -> Rounds:
    search = _Search(task, e96=e96)
    best = Score(errors=math.inf, margin=0.0)
    caveat = "" if is_surveyed_widely(task.space.machine.game) else ", in a sample of the lines"
    while search.rounds_without_progress < _PATIENCE and best.margin < ample_margin:
        task.seconds_left()
        machine = task.space.machine_with(search.trial)
        found = survey(machine, search.aim, task.workers, search.random, task.threads, task.seconds_left)
        score = Score(found.errors, found.margin)
        is_best = score.beats(best)
        if is_best:
            best = score
        yield Round(
            machine if is_best else None,
            f"{best}{caveat}",
            {"losing_positions": best.errors, "margin": best.margin},
        )

        search.note_progress(found)
        if not found.misses:
            search.raise_aim(ample_margin)
            continue
        search.accept_or_reject(found)
        if best.errors and search.is_stuck:
            search.restart()
        else:
            search.propose(still_loses=bool(best.errors))


class _Search:
    """It stands at the parameters that it last accepted, and has one trial on offer."""

    def __init__(self, task: Task, *, e96: bool) -> None:
        self._task = task
        self._e96 = e96
        self.random = np.random.default_rng([task.seed, 1])
        self._restarts = np.random.default_rng(task.seed)
        self.aim = _FIRST_AIM
        self.trial = self._rounded(task.space.start)
        self._accepted = self.trial
        self._accepted_survey: Survey | None = None
        self._other_close_calls = deque[TrainingSet](maxlen=8)
        """Those of the trials that lost out, newest first."""
        self._fewest_misses = math.inf
        self.rounds_without_progress = 0

    @property
    def is_stuck(self) -> bool:
        """Equal resistors give ties, which have no slope, so such a start is left at once."""
        are_equal = not np.ptp(self.trial[: self._task.space.resistor_count])
        is_first_trial = len(self._other_close_calls) == 1
        return self.rounds_without_progress == _PATIENCE_IN_ONE_PLACE or (are_equal and is_first_trial)

    def note_progress(self, found: Survey) -> None:
        if found.misses < self._fewest_misses:
            self._fewest_misses = found.misses
            self.rounds_without_progress = 0
        else:
            self.rounds_without_progress += 1

    def raise_aim(self, ample_margin: float) -> None:
        self.aim = min(1.25 * self.aim, ample_margin)
        self._forget_surveys()

    def accept_or_reject(self, found: Survey) -> None:
        before = self._accepted_survey
        loser = found
        if before is None or found.misses < before.misses * np.exp(self.random.exponential(0.3)):
            self._accepted = self.trial
            self._accepted_survey = found
            loser = before or found
        self._other_close_calls.appendleft(loser.close_calls)

    def restart(self) -> None:
        space = self._task.space
        nearby = space.start + self._restarts.normal(0, 0.15, len(space.start))
        self.trial = self._rounded(space.clipped(nearby))
        self._forget_surveys()
        self._other_close_calls.clear()

    def propose(self, *, still_loses: bool) -> None:
        """Descend from the accepted parameters. Chance says how far, how sharply and on what."""
        assert self._accepted_survey is not None
        others = islice(self._other_close_calls, self.random.choice([1, 2, 4, 8]))
        training = TrainingSet.joined([self._accepted_survey.close_calls, *others])
        if still_loses:
            sharpness = float(self.random.choice([100, 300, 1000]))
        else:
            sharpness = float(self.random.choice([3, 6]) / self.aim)
        reach = 0.02 * 15 ** self.random.random()
        descent = self._task.descent(self._task.space)
        self.trial = descent.improved(self._accepted, training, sharpness, reach=reach, steps=40)
        if self._e96:
            self._round_in_stages(training, sharpness)

    def _round_in_stages(self, training: TrainingSet, sharpness: float) -> None:
        """After each stage, the values that can still move make up for those that were rounded."""
        space = self._task.space
        in_a_stage = math.ceil(space.resistor_count / _ROUNDING_STAGES)
        for _ in range(_ROUNDING_STAGES):
            space, rounded = space.round_to_e96(self.trial, in_a_stage)
            self.trial = self._task.descent(space).improved(
                rounded, training, sharpness, reach=0.03, steps=15
            )

    def _rounded(self, parameters: Floats) -> Floats:
        if not self._e96:
            return parameters
        space = self._task.space
        _, rounded = space.round_to_e96(parameters, space.resistor_count)
        return rounded

    def _forget_surveys(self) -> None:
        self._accepted_survey = None
        self._fewest_misses = math.inf
