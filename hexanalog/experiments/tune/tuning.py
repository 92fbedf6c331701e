"""`tune`: better values for a machine, and how strong it then is in games that it didn't learn from."""

import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from hexanalog.basics.cores import available_cores
from hexanalog.basics.errors import (
    InputError,
    SolverError,
    each_notice_once,
    expect,
    notify,
    too_large,
    whole_number,
)
from hexanalog.basics.phrases import printable
from hexanalog.basics.progress import deadline_in
from hexanalog.basics.statistics import Share
from hexanalog.experiments.match.registry import Entrant, PlayerChoice
from hexanalog.experiments.match.runner import MatchStoppedError, match
from hexanalog.experiments.refute.refutation import refute
from hexanalog.experiments.tune.dials import Dials
from hexanalog.experiments.tune.lessons import SOLVED_QUICKLY
from hexanalog.experiments.tune.methods import Study, on_every_line, on_games, on_lessons
from hexanalog.experiments.workers import Workers
from hexanalog.games.base import Game
from hexanalog.games.switching import SwitchingGame
from hexanalog.machines.machine import Machine
from hexanalog.machines.registry import MachineChoice, machine_for
from hexanalog.machines.selectors.extreme import Greatest
from hexanalog.players.perfect import PerfectPlayer, solve

MAX_TUNED_NODES, DEFAULT_TUNING_SECONDS = 1_000, 60.0
_TEST_SHARE, _TEST_GAMES, _LEAST_REFUTE_SECONDS = 0.15, 1_000, 10.0
_COMPILING_SECONDS = 10.0  # by which the first round of playing out every line may run over


class Strength(NamedTuple):
    """The share of games won. It is None where there was no time to play any."""

    against: str
    before: Share | None
    after: Share | None


@dataclass(frozen=True)
class Tuning:
    machine: Machine
    rounds: int
    ended: str
    """`settled`, `rounds`, `seconds` or `interrupted`."""
    strengths: tuple[Strength, ...] = ()
    verdict: str | None = None
    """Against `perfect` in a switching game, what `refute` finds if ties may fall any way."""


def tune(
    game: Game,
    against: PlayerChoice | Sequence[PlayerChoice],
    *,
    machine: MachineChoice | None = None,
    seed: int = 0,
    seconds: float = DEFAULT_TUNING_SECONDS,
    rounds: int | None = None,
    gains: bool = True,
    e96: bool = False,
    afresh: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    on_round: Callable[[Machine, str], None] | None = None,
) -> Tuning:
    """Find better values for a machine's resistors and meters. Ctrl-C ends it, with the best so far.

    Args:
        game: The game, as `game` gives it.
        against: A player, such as `"machine"` or `"perfect"`, or a list of them.
        machine: The one to start from, or its name or file.
        seed: The same seed gives the same random draws.
        seconds: How long it may take.
        rounds: Stop after so many rounds, which a seed repeats exactly.
        gains: Whether the meters' weights may change.
        e96: Keep to resistors that are sold. It is for a switching game against `"perfect"`.
        afresh: Start from equal values, and not from the machine's own.
        jobs: How many processes share the work. None means one for each core.
        scheduler: The address of a Dask cluster, to work there instead.
        on_round: Is called after each round, with the best machine so far and a line of news.

    Returns:
        The best `machine`, its `strengths` in new games, and against perfect play a cage's `verdict`.

    Examples:
        >>> ha.tune(ha.game("birdcage:3"), "perfect", jobs=1, rounds=20, seconds=5).verdict
        'unbeaten'
    """
    expect(game, Game, "a game, such as ha.game('hex:7')")
    deadline, given = deadline_in(seconds), machine_for(game, machine)
    choices: list[Any] = list(against) if isinstance(against, list | tuple) else [against]
    opponents = [Entrant.of(each, game, None) for each in choices]
    is_perfect = [_is_perfect(each, game) for each in opponents]
    is_proved = is_perfect == [True] and isinstance(game, SwitchingGame)
    has_slopes = isinstance(given.selector, Greatest)
    _check(given, opponents, e96 and not (is_proved and has_slopes))
    if is_proved and solve(game.start(), seconds=seconds + 10).winner == game.players[1]:
        raise InputError(
            f"The first player can't win {printable(game.name)}, so no values beat perfect there."
        )
    best, done, ended = given.with_name("tuned"), 0, "settled"
    dials = Dials.of(best, gains=gains and has_slopes, afresh=afresh)
    limit = None if rounds is None else whole_number(rounds, "`rounds`", 1)

    def seconds_left() -> float:
        grace = _COMPILING_SECONDS if is_proved and not done else 0
        if (left := deadline - _TEST_SHARE * seconds - time.monotonic()) <= -grace:
            raise TimeoutError
        return max(left, 1e-9)

    try:
        with suppress(TimeoutError), Workers(jobs, scheduler) as workers, each_notice_once():
            ended = "seconds"
            seed, threads = whole_number(seed, "`seed`", 0), jobs or available_cores()
            study = Study(dials, opponents, seed, workers, threads, seconds_left)
            by_slopes = partial(on_every_line, e96=e96) if is_proved else on_lessons
            method = by_slopes(study) if has_slopes else on_games(study)
            for better, news in islice(method, limit):
                best, done = better or best, done + 1
                if on_round:
                    on_round(best, f"Round {done}: {news}")
            ended = "rounds" if done == limit else "settled"
        left, verdict = max(deadline - time.monotonic(), 0), None
        if is_proved:
            verdict = refute(game, "some", machine=best, seconds=max(left, _LEAST_REFUTE_SECONDS)).verdict
        # An opponent may be given twice, to count for more in the lessons.
        tests = [at for at, choice in enumerate(choices) if choice not in choices[:at]]
        each = min(left, _TEST_SHARE * seconds) / (2 * len(tests))
        strengths = []
        for at in tests:
            shares = (_share(tested, choices[at], is_perfect[at], seed, each) for tested in (given, best))
            strengths.append(Strength(opponents[at].name, *shares))
    except KeyboardInterrupt:
        return Tuning(best, done, "interrupted")
    if not (afresh or is_proved) and all(map(_is_weaker, strengths)):
        notify(
            "The tuned values played worse than the machine did before, so it keeps the values that it had."
        )
        best, strengths = given.with_name("tuned"), [each._replace(after=each.before) for each in strengths]
    elif not done:
        notify("No round was finished, so the machine is unchanged. Give it more `seconds`.")
    return Tuning(best, done, ended, tuple(strengths), verdict)


def _is_weaker(strength: Strength) -> bool:
    _, before, after = strength
    return bool(before and after and after.interval[1] < before.value)


def _is_perfect(entrant: Entrant, game: Game) -> bool:
    with closing(entrant.player(game)) as player:
        return isinstance(player, PerfectPlayer)


def _check(machine: Machine, opponents: Sequence[Entrant], lacks_e96: bool) -> None:
    game = machine.game
    if not opponents:
        raise InputError("`against` needs a player, such as machine or perfect.")
    if machine.node_count > MAX_TUNED_NODES:
        raise too_large(game.name, f"tune goes up to {MAX_TUNED_NODES:,} nodes")
    if not np.any(machine.wiring.is_resistor):
        raise InputError("The machine has no resistors to tune.")
    if lacks_e96:
        raise InputError("`e96` is for a switching game against perfect alone, with the selector greatest.")


def _share(
    machine: Machine, opponent: PlayerChoice, is_perfect: bool, seed: int, seconds: float
) -> Share | None:
    game, deadline = machine.game, time.monotonic() + seconds
    is_slow = is_perfect and not isinstance(game, SwitchingGame)
    opening = max(len(game.sites) - SOLVED_QUICKLY + 6, 2) if is_slow else 2

    def stop_in_time(done: int, _: int) -> None:
        if time.monotonic() > deadline and done % 2 == 0:
            raise SolverError("Time is up.")

    try:
        played = match(
            game, machine, opponent, games=_TEST_GAMES, seed=seed + 1, opening=opening, progress=stop_in_time
        )
    except MatchStoppedError as stopped:
        played = stopped.match
    return played.share(0) if played.games else None
