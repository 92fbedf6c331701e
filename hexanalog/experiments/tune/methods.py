"""Three ways to tune. Each yields once a round: a machine if it is the best so far, and a few words."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count, islice

import numpy as np

from hexanalog.basics.arrays import Floats
from hexanalog.basics.phrases import counted
from hexanalog.experiments.match.registry import Entrant
from hexanalog.experiments.match.series import BoardSeries
from hexanalog.experiments.tune.descent import Descent
from hexanalog.experiments.tune.dials import Dials
from hexanalog.experiments.tune.lessons import SHORTEST_OPENING, Lessons, from_games
from hexanalog.experiments.tune.survey import is_surveyed_widely, survey
from hexanalog.experiments.workers import Workers
from hexanalog.machines.machine import Machine

Rounds = Iterator[tuple[Machine | None, str]]
_FIRST_AIM, _AMPLE_MARGIN = 0.002, 0.03
# Rounds with no progress: before it is content, and before it starts again from others while it loses.
_PATIENCE, _PATIENCE_IN_ONE_PLACE = 100, 30
_GATHERED_BYTES = 200_000_000


@dataclass(frozen=True)
class Study:
    dials: Dials
    opponents: Sequence[Entrant]
    seed: int
    workers: Workers
    threads: int
    seconds_left: Callable[[], float]
    """Raises TimeoutError once there are none."""

    def descent(self, dials: Dials) -> Descent:
        return Descent(dials, self.threads, self.seconds_left)


def on_every_line(study: Study, *, e96: bool) -> Rounds:
    """Play out every line, and mend the positions whose margin is below an aim. Then raise the aim.

    A change of values also changes which positions arise, so each step is a trial, of a random size. It is
    kept if it misses the aim in fewer positions, and now and then if it doesn't.
    """
    dials, draw, aim = study.dials, np.random.default_rng([study.seed, 1]), _FIRST_AIM
    starts = np.random.default_rng(study.seed)
    best, recent, stale = (-np.inf, 0.0), deque[Lessons](maxlen=8), 0
    turned = trial = dials.with_sold(dials.start, dials.resistor_count * e96)[1]
    current, fewest = None, np.inf
    while stale < _PATIENCE and best[1] < _AMPLE_MARGIN:
        study.seconds_left()
        machine = dials.turned(trial)
        found = survey(machine, aim, study.workers, draw, study.threads, study.seconds_left)
        is_best, best = (-found.errors, found.margin) > best, max(best, (-found.errors, found.margin))
        news = counted(-int(best[0]), "losing position") if best[0] else f"a least margin of {best[1]:.2%}"
        if not is_surveyed_widely(machine.game):
            news += ", in a sample of the lines"
        yield machine if is_best else None, news

        stale, fewest = (0, found.misses) if found.misses < fewest else (stale + 1, fewest)
        if not found.misses:
            aim, current, fewest = min(1.25 * aim, _AMPLE_MARGIN), None, np.inf
            continue
        if current is None or found.misses < current.misses * np.exp(draw.exponential(0.3)):
            turned, current, found = trial, found, current or found
        recent.appendleft(found.close_calls)
        is_level = not np.ptp(trial[: dials.resistor_count])  # so its ties have no slope
        if best[0] and (stale == _PATIENCE_IN_ONE_PLACE or (is_level and len(recent) == 1)):
            moved = np.clip(dials.start + starts.normal(0, 0.15, len(trial)), *dials.bounds.T)
            trial, current, fewest = dials.with_sold(moved, dials.resistor_count * e96)[1], None, np.inf
            recent.clear()
            continue
        lessons = Lessons.joined([current.close_calls, *islice(recent, draw.choice([1, 2, 4, 8]))])
        sharpness = float(draw.choice([100, 300, 1000]) if best[0] else draw.choice([3, 6]) / aim)
        reach = 0.02 * 15 ** draw.random()
        trial = study.descent(dials).improved(turned, lessons, sharpness, reach=reach, steps=40)
        loose = dials
        for _ in range(4 * e96):  # the values that are still loose make up for those that are rounded
            loose, trial = loose.with_sold(trial, -(-dials.resistor_count // 4))
            trial = study.descent(loose).improved(trial, lessons, sharpness, reach=0.03, steps=15)


def on_lessons(study: Study) -> Rounds:
    """Gather more lessons each round, and fit them all. One in eight is kept apart, to judge the fit."""
    dials, gathered, sharpness = study.dials, list[Lessons](), 12.0
    best, descent = dials.start, study.descent(dials)
    for number in count():
        for index, opponent in enumerate(study.opponents):
            tasks = [[study.seed, number, index, block] for block in range(4 * (number + 1))]
            work = partial(from_games, dials.turned(best), opponent, study.seconds_left())
            for block in study.workers.map(work, tasks):
                study.seconds_left()
                gathered.append(block)
        lessons = Lessons.joined(gathered).thinned_to(_GATHERED_BYTES)
        gathered = [lessons]
        is_apart = np.arange(len(lessons.boards)) % 8 == 7
        turned = descent.improved(best, lessons.rows(~is_apart), sharpness, reach=3, steps=30, pull=0.3)
        new, old = (descent.cost(each, lessons.rows(is_apart), sharpness)[0] for each in (turned, best))
        best = turned if new < old else best
        yield dials.turned(best) if new < old else None, counted(len(lessons.boards), "lesson")


def on_games(study: Study) -> Rounds:
    """For a selector with no slopes to follow: CMA-ES on the share of games won."""
    from cmaes import SepCMA

    dials, is_quick = study.dials, all(each.machine or each.name == "random" for each in study.opponents)
    games = 256 if is_quick else 8
    start = np.clip(dials.start, *dials.bounds.T)
    optimiser = SepCMA(start, 0.2, seed=study.seed % 2**32, population_size=24)

    def shares(trials: list[Floats], seed: int, games: int) -> Iterator[float]:
        work = partial(_share_won, dials, study.opponents, seed, games)
        return (share for share in study.workers.map(work, trials) if study.seconds_left())

    (best,) = shares([start], study.seed, 4 * games)
    for number in count(1):
        trials = [optimiser.ask() for _ in range(optimiser.population_size)]
        won = list(shares(trials, study.seed + number, games))
        optimiser.tell([(trial, -share) for trial, share in zip(trials, won, strict=True)])
        middle = np.mean([trials[index] for index in np.argsort(won, kind="stable")[-8:]], axis=0)
        (share,) = shares([middle], study.seed, 4 * games)
        is_best, best = share > best, max(share, best)
        better = dials.turned(np.clip(middle, *dials.bounds.T)) if is_best else None
        yield better, f"{best:.0%} of its practice games"


def _share_won(dials: Dials, opponents: Sequence[Entrant], seed: int, games: int, turned: Floats) -> float:
    machine = dials.turned(np.clip(turned, *dials.bounds.T))
    own, start = Entrant.of(machine, machine.game, None), machine.game.start()
    series = BoardSeries(start, (), seed, SHORTEST_OPENING, keeps_players=False)
    blocks = (replace(series, players=(own, other)).play(range(games)) for other in opponents)
    return float(np.mean([game.winner == 0 for block in blocks for game in block]))
