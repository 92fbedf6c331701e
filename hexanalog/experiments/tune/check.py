"""The closing check: whether tuned values win more games than those that tuning started from.

Each machine plays the same opponents from the same openings, which none of them has practised.
"""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from hexanalog.basics.errors import SolverError, notify
from hexanalog.basics.phrases import printable
from hexanalog.basics.statistics import Share
from hexanalog.experiments.match.registry import PlayerChoice
from hexanalog.experiments.match.runner import Match, MatchStoppedError, match
from hexanalog.experiments.tune.practice import SOLVED_QUICKLY
from hexanalog.games.base import Game
from hexanalog.games.switching import SwitchingGame
from hexanalog.machines.machine import Machine

# For each machine against each opponent.
FEWEST_GAMES = 100
MOST_GAMES = 2_000
# By which the check may run over, while it has too few games.
_GRACE_SECONDS = 10.0
# A lead is clear if equal machines would show it less often than this.
_CHANCE_OF_LUCK = 0.025


class Finding(StrEnum):
    """What the check says of the tuned values."""

    PROVED = "proved"
    STRONGER = "stronger"
    NO_WEAKER = "no weaker"
    UNCLEAR = "unclear"
    WEAKER = "weaker"
    TOO_FEW_GAMES = "too few games"
    SKIPPED = "skipped"
    UNCHANGED = "unchanged"

    @property
    def is_passed(self) -> bool:
        return self in (Finding.PROVED, Finding.STRONGER, Finding.NO_WEAKER)


class Opponent(NamedTuple):
    name: str
    choice: PlayerChoice
    is_perfect: bool


class Rivals(NamedTuple):
    tuned: Machine
    given: Machine
    start: Machine
    """What the tuned one must beat. It is the given one, unless tuning started afresh."""

    def distinct(self) -> list[Machine]:
        machines: list[Machine] = []
        for machine in self:
            if machine not in machines:
                machines.append(machine)
        return machines


@dataclass(frozen=True)
class Comparison:
    """The rivals' matches against one opponent. They have the same number of games."""

    against: str
    tuned: Match
    given: Match
    start: Match

    @property
    def is_stronger(self) -> bool:
        return _leads_clearly(self.tuned, self.start)

    @property
    def is_weaker(self) -> bool:
        return _leads_clearly(self.start, self.tuned)


def compare_rivals(
    rivals: Rivals, opponents: Sequence[Opponent], seed: int, seconds: float
) -> list[Comparison]:
    machines = rivals.distinct()
    match_count = len(machines) * len(opponents)
    grace = _GRACE_SECONDS if rivals.tuned != rivals.given else 0.0
    allowance = _Allowance(seconds / match_count, grace / match_count)
    comparisons = []
    for opponent in opponents:
        matches = _same_games(machines, opponent, seed, allowance)
        tuned, given, start = (matches[machines.index(rival)] for rival in rivals)
        comparisons.append(Comparison(opponent.name, tuned, given, start))
    return comparisons


def judge(comparisons: Sequence[Comparison], *, played_every_line: bool) -> Finding:
    """To pass, the tuned values must be clearly stronger against some opponent, and weaker against none.

    Values that were chosen by playing out every line have that as evidence, and need only be no weaker.
    """
    if any(comparison.is_weaker for comparison in comparisons):
        return Finding.WEAKER
    if any(comparison.tuned.games < FEWEST_GAMES for comparison in comparisons):
        return Finding.TOO_FEW_GAMES
    if any(comparison.is_stronger for comparison in comparisons):
        return Finding.STRONGER
    if played_every_line:
        return Finding.NO_WEAKER
    return Finding.UNCLEAR


def share_won(played: Match) -> Share | None:
    return played.share(0) if played.games else None


def _leads_clearly(one: Match, other: Match) -> bool:
    """The sign test over openings, since games from one opening may go alike."""
    from scipy.special import bdtr

    leads = _wins_by_opening(one)
    leads.subtract(_wins_by_opening(other))
    if leads.total() <= 0:
        return False
    ahead = sum(lead > 0 for lead in leads.values())
    behind = sum(lead < 0 for lead in leads.values())
    chance_of_so_few_behind = float(bdtr(behind, ahead + behind, 0.5))
    return chance_of_so_few_behind < _CHANCE_OF_LUCK


def _wins_by_opening(played: Match) -> Counter[tuple[str, ...]]:
    _, length = played.random_moves
    return Counter(game.moves[:length] for game in played.played if game.winner == 0)


class _TimeUpError(SolverError):
    """Ends a match, which hands over the games that it has."""


class _Allowance(NamedTuple):
    """The time for one match."""

    seconds: float
    grace_seconds: float

    def is_spent(self, seconds: float, games: int) -> bool:
        if games < FEWEST_GAMES:
            return seconds > self.seconds + self.grace_seconds
        return seconds > self.seconds


def _same_games(
    machines: Sequence[Machine], opponent: Opponent, seed: int, allowance: _Allowance
) -> list[Match]:
    """A match for each machine, all cut to the games that each had time for."""
    games = MOST_GAMES
    matches = []
    for machine in machines:
        played = _timed_match(machine, opponent, seed, max(games, 1), allowance)
        games = min(games, played.games)
        matches.append(played)
    return [replace(each, played=each.played[:games]) for each in matches]


def _timed_match(machine: Machine, opponent: Opponent, seed: int, games: int, allowance: _Allowance) -> Match:
    began = time.monotonic()

    def stop_in_time(done: int, total: int) -> None:
        is_between_openings = done % 2 == 0 and done < total
        if is_between_openings and allowance.is_spent(time.monotonic() - began, done):
            raise _TimeUpError

    game = machine.game
    opening = _opening_length(game, opponent)
    try:
        return match(
            game,
            machine,
            opponent.choice,
            ohms=machine.chosen_ohms,
            games=games,
            seed=seed,
            opening=opening,
            progress=stop_in_time,
        )
    except MatchStoppedError as stopped:
        if not isinstance(stopped.__cause__, _TimeUpError):
            notify(f"The check against {printable(opponent.name)} stopped early. {stopped.__cause__}")
        return stopped.match


def _opening_length(game: Game, opponent: Opponent) -> int:
    """Where perfect play must search, it gets a board that is full enough to be solved quickly."""
    if opponent.is_perfect and not isinstance(game, SwitchingGame):
        return max(len(game.sites) - SOLVED_QUICKLY + 6, 2)
    return 2
