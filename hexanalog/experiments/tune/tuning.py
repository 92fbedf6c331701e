"""`tune`: better values for a machine, and how strong it then is in games that it didn't learn from."""

import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, NamedTuple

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
from hexanalog.basics.tables import Table, table_of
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
from hexanalog.experiments.tune.every_line import on_every_line
from hexanalog.experiments.tune.evolution import on_games
from hexanalog.experiments.tune.fitting import on_training_positions
from hexanalog.experiments.tune.hex_table import MAX_TABLED_CELLS
from hexanalog.experiments.tune.parameters import ParameterSpace
from hexanalog.experiments.tune.referee import winning_side
from hexanalog.experiments.tune.survey import is_surveyed_widely
from hexanalog.experiments.tune.task import Rounds, Task
from hexanalog.experiments.workers import Workers
from hexanalog.games.base import Game
from hexanalog.games.switching import SwitchingGame
from hexanalog.machines.machine import Machine
from hexanalog.machines.meters import VOLTAGE
from hexanalog.machines.registry import MachineChoice, machine_for
from hexanalog.machines.selectors.extreme import Greatest
from hexanalog.machines.selectors.weakest_link import WeakestLink
from hexanalog.machines.values import Values
from hexanalog.players.perfect import PerfectPlayer, solve

MAX_TUNED_NODES = 1_000
DEFAULT_TUNING_SECONDS = 60.0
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
    """Where tuning played out every line, what `refute` finds if ties may fall any way."""
    check: Finding = Finding.UNCHANGED
    """What the closing check said of the tuned values."""
    unproven: Machine | None = None
    """The machine with the tuned values, if they did not pass."""
    curve: tuple[Mapping[str, Any], ...] = field(default=(), repr=False, compare=False)

    def table(self) -> Table:
        """The learning curve: a row for each round, with how good the best machine so far was by then."""
        titles = list(self.curve[0]) if self.curve else ["round", "seconds", "improved"]
        return table_of(titles, (list(row.values()) for row in self.curve))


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
        e96: Keep to resistors that are sold. It is for a switching game or small Hex, against `"perfect"`.
        afresh: Start from equal values, and not from the machine's own.
        jobs: How many processes share the work. None means one for each core.
        scheduler: The address of a Dask cluster, to work there instead.
        on_round: Is called after each round, with the best machine so far, unchecked, and a line of news.
        on_check: Is called when the closing check begins.

    Returns:
        The `machine`, its `strengths` in new games, and against perfect play the `verdict` on a cage or a
        small Hex machine. `check` says how the tuned values fared. If they did not pass, they are in
        `unproven`.

    Examples:
        >>> ha.tune(ha.game("birdcage:3"), "perfect", jobs=1, rounds=20, seconds=5).verdict
        'unbeaten'
    """
    expect(game, Game, "a game, such as ha.game('hex:7')")
    began = time.monotonic()
    deadline = deadline_in(seconds)
    seed = whole_number(seed, "`seed`", 0)
    most_rounds = None if rounds is None else whole_number(rounds, "`rounds`", 1)
    given = machine_for(game, machine).with_name("tuned")
    choices: list[Any] = list(against) if isinstance(against, list | tuple) else [against]
    opponents = [Entrant.of(each, game, None, Values(ohms=given.chosen_ohms)) for each in choices]
    are_perfect = [_is_perfect(each, game) for each in opponents]
    is_against_perfect_alone = len(opponents) == 1 and are_perfect[0]
    seeks_proof = is_against_perfect_alone and (isinstance(game, SwitchingGame) or _has_gaps(given))
    _refuse_unfit(given, opponents)
    if e96 and not (seeks_proof and (_has_slopes(given) or _has_gaps(given))):
        raise InputError(
            "`e96` is for tuning against perfect alone: a switching game with the selector greatest, "
            f"or Hex of up to {MAX_TABLED_CELLS} cells with the selector weakest-link."
        )
    if seeks_proof and isinstance(game, SwitchingGame):
        _refuse_hopeless(game, seconds)

    space = ParameterSpace.of(given, gains=gains and _has_slopes(given), afresh=afresh)
    run = _Run(given, deadline - _CHECK_SHARE * seconds, _COMPILING_SECONDS if seeks_proof else 0.0)
    try:
        with Workers(jobs, scheduler) as workers, each_notice_once():
            task = Task(space, opponents, seed, workers, jobs or available_cores(), run.seconds_left)
            run.follow(_method(task, seeks_proof=seeks_proof, e96=e96), most_rounds, on_round)
    except TimeoutError:
        run.ended = "seconds"
    except KeyboardInterrupt:
        run.ended = "interrupted"

    unchecked = run.unchecked_result(given)
    if run.ended == "interrupted":
        if run.best == given:
            return unchecked
        # Whoever stops early has waited long enough, so the check is sized to the time that was used.
        deadline = time.monotonic()
        seconds = deadline - began
    closing_check = _ClosingCheck(
        rivals=Rivals(
            tuned=run.best, given=given, start=space.machine_with(space.start) if afresh else given
        ),
        opponents=_distinct_opponents(choices, opponents, are_perfect),
        seed=seed + 1,
        seconds=_CHECK_SHARE * seconds,
        proof_seconds=max(deadline - time.monotonic(), _LEAST_REFUTE_SECONDS) if seeks_proof else None,
    )
    return _checked(unchecked, closing_check, on_check)


@dataclass
class _Run:
    """The rounds so far. It outlasts a time-out or a Ctrl-C."""

    best: Machine
    deadline: float
    first_round_grace: float
    ended: str = ""
    began: float = field(default_factory=time.monotonic)
    curve: list[Mapping[str, Any]] = field(default_factory=list)

    @property
    def rounds(self) -> int:
        return len(self.curve)

    def unchecked_result(self, given: Machine) -> Tuning:
        """The result as it stands until the check is over."""
        unchanged = Tuning(given, self.rounds, self.ended, check=Finding.UNCHANGED, curve=tuple(self.curve))
        if self.best == given:
            return unchanged
        return replace(unchanged, check=Finding.SKIPPED, unproven=self.best)

    def seconds_left(self) -> float:
        """Raises TimeoutError if there are none, which is how time ends a round."""
        left = self.deadline - time.monotonic()
        grace = 0.0 if self.rounds else self.first_round_grace
        if left <= -grace:
            raise TimeoutError
        return max(left, 1e-9)

    def follow(
        self, method: Rounds, most: int | None, on_round: Callable[[Machine, str], None] | None
    ) -> None:
        for better, news, measures in islice(method, most):
            self.best = better or self.best
            seconds = time.monotonic() - self.began
            self.curve.append(
                {"round": self.rounds + 1, "seconds": seconds, "improved": bool(better), **measures}
            )
            if on_round:
                on_round(self.best, f"Round {self.rounds}: {news}")
        self.ended = "rounds" if self.rounds == most else "settled"


def _has_slopes(machine: Machine) -> bool:
    """Whether `gradient` knows how a small change of values makes a move more or less likely."""
    return isinstance(machine.selector, Greatest) and machine.is_linear and not machine.meters.reads_power


def _has_gaps(machine: Machine) -> bool:
    """Whether `saddle_gradient` knows the same, for the weakest link."""
    is_small = len(machine.game.sites) <= MAX_TABLED_CELLS
    reads_voltages = bool((machine.meters.quantity == VOLTAGE).all())
    return isinstance(machine.selector, WeakestLink) and is_small and machine.is_linear and reads_voltages


def _method(task: Task, *, seeks_proof: bool, e96: bool) -> Rounds:
    machine = task.space.machine
    if seeks_proof and (_has_slopes(machine) or _has_gaps(machine)):
        return on_every_line(task, e96=e96)
    if _has_slopes(machine):
        return on_training_positions(task)
    return on_games(task)


def _checked(
    unchecked: Tuning, closing_check: "_ClosingCheck", on_check: Callable[[], None] | None
) -> Tuning:
    try:
        if on_check:
            on_check()
        tuning = closing_check.applied_to(unchecked)
    except KeyboardInterrupt:
        tuning = replace(unchecked, ended="interrupted")
    _explain(tuning)
    return tuning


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
        # The verdict is about the machine that comes back.
        return replace(checked, verdict=self._verdict(given))

    def _verdict(self, machine: Machine) -> str | None:
        if self.proof_seconds is None:
            return None
        start = machine.game.start()
        first_turns = [start]
        if winning_side(machine.game):
            first_turns = [start.play(move) for move in start.legal_moves]
        deadline = time.monotonic() + self.proof_seconds
        for position in first_turns:
            seconds = max(deadline - time.monotonic(), 0.0)
            verdict = refute(position, "some", machine=machine, seconds=seconds).verdict
            if verdict != "unbeaten":
                return verdict
        return "unbeaten"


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


def _refuse_unfit(machine: Machine, opponents: Sequence[Entrant]) -> None:
    game = machine.game
    if not opponents:
        raise InputError("`against` needs a player, such as machine or perfect.")
    if machine.node_count > MAX_TUNED_NODES:
        raise too_large(game.name, f"tune goes up to {MAX_TUNED_NODES:,} nodes")
    if not machine.resistors.any():
        raise InputError("The machine has no resistors to tune.")


def _refuse_hopeless(game: Game, seconds: float) -> None:
    """Where no values could be proved to beat perfect play."""
    if len(game.sites) > MAX_REFUTE_SITES:
        raise too_large(game.name, f"against perfect, tune goes up to {MAX_REFUTE_SITES:,} links")
    if solve(game.start(), seconds=seconds + 10).winner == game.players[1]:
        raise InputError(
            f"The first player can't win {printable(game.name)}, so no values beat perfect there."
        )
