"""`tune`: better values for a machine, and how strong it then is in games that it didn't learn from."""

import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from hexanalog.basics.cores import available_cores
from hexanalog.basics.errors import (
    InputError,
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
from hexanalog.experiments.refute.refutation import MAX_REFUTE_SITES, refute
from hexanalog.experiments.tune.check import (
    FEWEST_GAMES,
    Finding,
    Opponent,
    Rivals,
    compare_rivals,
    judge,
    share_won,
)
from hexanalog.experiments.tune.dials import Dials
from hexanalog.experiments.tune.methods import Study, on_every_line, on_games, on_lessons
from hexanalog.experiments.tune.survey import is_surveyed_widely
from hexanalog.experiments.workers import Workers
from hexanalog.games.base import Game
from hexanalog.games.switching import SwitchingGame
from hexanalog.machines.machine import Machine
from hexanalog.machines.registry import MachineChoice, machine_for
from hexanalog.machines.selectors.extreme import Greatest
from hexanalog.machines.values import Values
from hexanalog.players.perfect import PerfectPlayer, solve

MAX_TUNED_NODES, DEFAULT_TUNING_SECONDS = 1_000, 60.0
_CHECK_SHARE = 0.2  # of the time, which the closing check gets even if the last round runs over
_LEAST_REFUTE_SECONDS = 10.0
_COMPILING_SECONDS = 10.0  # by which the first round of playing out every line may run over
_WHY_NOT_TAKEN = {
    Finding.WEAKER: "The tuned values played worse than those that they started from",
    Finding.UNCLEAR: "The tuned values did not play clearly better than those that they started from",
    Finding.TOO_FEW_GAMES: f"The check had fewer than the {FEWEST_GAMES} games that it needs",
    Finding.SKIPPED: "The check was interrupted",
}


class Strength(NamedTuple):
    """The share of games won. It is None where there was no time to play any."""

    against: str
    before: Share | None
    after: Share | None


@dataclass(frozen=True)
class Tuning:
    machine: Machine
    """With the tuned values if they passed the closing check, and otherwise with those that it had."""
    rounds: int
    ended: str
    """`settled`, `rounds`, `seconds` or `interrupted`."""
    strengths: tuple[Strength, ...] = ()
    verdict: str | None = None
    """Against `perfect` in a switching game, what `refute` finds if ties may fall any way."""
    check: Finding = Finding.UNCHANGED
    """What the closing check said of the tuned values."""
    unproven: Machine | None = None
    """The machine with the tuned values, if they did not pass."""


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
    on_check: Callable[[], None] | None = None,
) -> Tuning:
    """Find better values for a machine's resistors and meters.

    The machine keeps its own values unless the new ones pass a closing check. Ctrl-C ends the rounds and
    starts that check, and a second Ctrl-C skips it.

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
        on_round: Is called after each round, with the best machine so far, unchecked, and a line of news.
        on_check: Is called when the closing check begins.

    Returns:
        The `machine`, its `strengths` in new games, and against perfect play a cage's `verdict`. `check` says
        how the tuned values fared. If they did not pass, they are in `unproven`.

    Examples:
        >>> ha.tune(ha.game("birdcage:3"), "perfect", jobs=1, rounds=20, seconds=5).verdict
        'unbeaten'
    """
    expect(game, Game, "a game, such as ha.game('hex:7')")
    began = time.monotonic()
    deadline = deadline_in(seconds)
    given = machine_for(game, machine).with_name("tuned")
    choices: list[Any] = list(against) if isinstance(against, list | tuple) else [against]
    opponents = [Entrant.of(each, game, None, Values(ohms=given.chosen_ohms)) for each in choices]
    is_perfect = [_is_perfect(each, game) for each in opponents]
    is_proved = is_perfect == [True] and isinstance(game, SwitchingGame)
    has_slopes = isinstance(given.selector, Greatest)
    _refuse_unfit(given, opponents, e96 and not (is_proved and has_slopes))
    if is_proved and len(game.sites) > MAX_REFUTE_SITES:
        raise too_large(game.name, f"against perfect, tune goes up to {MAX_REFUTE_SITES:,} links")
    if is_proved and solve(game.start(), seconds=seconds + 10).winner == game.players[1]:
        raise InputError(
            f"The first player can't win {printable(game.name)}, so no values beat perfect there."
        )
    best = given
    done = 0
    ended = "settled"
    dials = Dials.of(best, gains=gains and has_slopes, afresh=afresh)
    seed = whole_number(seed, "`seed`", 0)
    limit = None if rounds is None else whole_number(rounds, "`rounds`", 1)

    def seconds_left() -> float:
        grace = _COMPILING_SECONDS if is_proved and not done else 0
        if (left := deadline - _CHECK_SHARE * seconds - time.monotonic()) <= -grace:
            raise TimeoutError
        return max(left, 1e-9)

    try:
        with suppress(TimeoutError), Workers(jobs, scheduler) as workers, each_notice_once():
            ended = "seconds"
            threads = jobs or available_cores()
            study = Study(dials, opponents, seed, workers, threads, seconds_left)
            by_slopes = partial(on_every_line, e96=e96) if is_proved else on_lessons
            method = by_slopes(study) if has_slopes else on_games(study)
            for better, news in islice(method, limit):
                best, done = better or best, done + 1
                if on_round:
                    on_round(best, f"Round {done}: {news}")
            ended = "rounds" if done == limit else "settled"
    except KeyboardInterrupt:
        ended = "interrupted"

    unchecked = _kept_as_given(given, best, done, ended)
    if ended == "interrupted":
        if best == given:
            return unchecked
        # Whoever stops early has waited long enough, so the check is sized to the time that was used.
        deadline = time.monotonic()
        seconds = deadline - began
    start = dials.turned(dials.start) if afresh else given
    proof_seconds = max(deadline - time.monotonic(), _LEAST_REFUTE_SECONDS)
    closing_check = _ClosingCheck(
        rivals=Rivals(tuned=best, given=given, start=start),
        opponents=_distinct_opponents(choices, opponents, is_perfect),
        seed=seed + 1,
        seconds=_CHECK_SHARE * seconds,
        proof_seconds=proof_seconds if is_proved else None,
    )
    try:
        if on_check:
            on_check()
        tuning = closing_check.applied_to(unchecked)
    except KeyboardInterrupt:
        tuning = replace(unchecked, ended="interrupted")
    _explain(tuning)
    return tuning


def _kept_as_given(given: Machine, best: Machine, rounds: int, ended: str) -> Tuning:
    """The result as it stands until the check is over."""
    if best == given:
        return Tuning(given, rounds, ended, check=Finding.UNCHANGED)
    return Tuning(given, rounds, ended, check=Finding.SKIPPED, unproven=best)


@dataclass(frozen=True)
class _ClosingCheck:
    rivals: Rivals
    opponents: Sequence[Opponent]
    seed: int
    seconds: float
    proof_seconds: float | None
    """None where tuning did not play out every line, so that no verdict is wanted."""

    def applied_to(self, unchecked: Tuning) -> Tuning:
        tuned, given, _ = self.rivals
        verdict = self._verdict(tuned)
        comparisons = compare_rivals(self.rivals, self.opponents, self.seed, self.seconds)
        if tuned == given:
            finding = Finding.UNCHANGED
        elif verdict == "unbeaten":
            finding = Finding.PROVED
        else:
            played_every_line = self.proof_seconds is not None and is_surveyed_widely(tuned.game)
            finding = judge(comparisons, played_every_line=played_every_line)

        strengths = []
        for comparison in comparisons:
            before = share_won(comparison.given)
            after = share_won(comparison.tuned) if finding.is_passed else before
            strengths.append(Strength(comparison.against, before, after))
        checked = replace(unchecked, check=finding, strengths=tuple(strengths), verdict=verdict)
        if finding.is_passed:
            return replace(checked, machine=tuned, unproven=None)
        if finding == Finding.UNCHANGED:
            return checked
        return replace(checked, verdict=self._verdict(given))

    def _verdict(self, machine: Machine) -> str | None:
        if self.proof_seconds is None:
            return None
        return refute(machine.game, "some", machine=machine, seconds=self.proof_seconds).verdict


def _distinct_opponents(
    choices: Sequence[PlayerChoice], entrants: Sequence[Entrant], are_perfect: Sequence[bool]
) -> list[Opponent]:
    """An opponent may be given twice, to count for more in the rounds. It is checked against once."""
    opponents: list[Opponent] = []
    for choice, entrant, is_perfect in zip(choices, entrants, are_perfect, strict=True):
        opponent = Opponent(entrant.name, choice, is_perfect)
        if opponent not in opponents:
            opponents.append(opponent)
    return opponents


def _explain(tuning: Tuning) -> None:
    """Say why, if the machine comes back as it was."""
    if tuning.unproven:
        remedy = " Give it more `seconds`." if tuning.check == Finding.TOO_FEW_GAMES else ""
        notify(f"{_WHY_NOT_TAKEN[tuning.check]}, so the machine keeps the values that it had.{remedy}")
    elif not tuning.rounds:
        notify("No round was finished, so the machine is unchanged. Give it more `seconds`.")


def _is_perfect(entrant: Entrant, game: Game) -> bool:
    with closing(entrant.player(game)) as player:
        return isinstance(player, PerfectPlayer)


def _refuse_unfit(machine: Machine, opponents: Sequence[Entrant], lacks_e96: bool) -> None:
    game = machine.game
    if not opponents:
        raise InputError("`against` needs a player, such as machine or perfect.")
    if machine.node_count > MAX_TUNED_NODES:
        raise too_large(game.name, f"tune goes up to {MAX_TUNED_NODES:,} nodes")
    if not np.any(machine.wiring.is_resistor):
        raise InputError("The machine has no resistors to tune.")
    if lacks_e96:
        raise InputError("`e96` is for a switching game against perfect alone, with the selector greatest.")
