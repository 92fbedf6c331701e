"""What Nash calls a dualization strategy: a first move, pairs, and dummies.

Each way in which the opponent could win must hold the first move or both sites of a pair. That is one clause
for each of the opponent's minimal winning sets, and a SAT solver decides it.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, islice

import numpy as np

from hexanalog.basics.display import Drawable
from hexanalog.basics.errors import InputError, SolverError, expect
from hexanalog.basics.phrases import printable
from hexanalog.basics.progress import check_time, deadline_in
from hexanalog.games.base import Game
from hexanalog.games.hex import Hex
from hexanalog.games.position import Position
from hexanalog.games.switching import SwitchingGame
from hexanalog.players.base import Player
from hexanalog.players.minimal_wins import second_players_wins
from hexanalog.players.perfect import oracle_of

MAX_PAIRING_SITES = 64
MAX_MINIMAL_WINS = 100_000
_CONFLICTS_PER_TRY = 5_000  # after which the SAT solver turns to the next first move
_PAIRS_AT_ONCE = 12  # every division of so many pairs is one batch

Pairs = tuple[tuple[str, str], ...]
_SitePairs = list[tuple[int, int]]


@dataclass(frozen=True)
class Pairing(Drawable):
    game: Game
    verdict: str
    """`found`, `none` (every first move is ruled out) or `unknown`."""
    first: str | None = None
    pairs: Pairs | None = None
    reason: str = ""

    @property
    def dummies(self) -> tuple[str, ...] | None:
        """The sites that the strategy does not need."""
        if not self.first:
            return None
        paired = {site for pair in self.pairs or () for site in pair}
        return tuple(site for site in self.game.sites if site != self.first and site not in paired)


def pairing(game: Game, *, seconds: float = 300.0) -> Pairing:
    """Look for a pairing strategy: a first move, and pairs of sites that answer each other.

    Args:
        game: Hex, or a switching game.
        seconds: How long it may take.

    Returns:
        The `verdict`, and if one is found its `first` move, `pairs` and `dummies`.

    Examples:
        >>> ha.pairing(ha.game("hex:3")).verdict
        'found'
    """
    expect(game, Game, "a game, such as ha.game('hex:5')")
    if not (type(game) is Hex or isinstance(game, SwitchingGame)):
        raise InputError(f"Pairings are for Hex and switching games, not for {printable(game.name)}.")
    deadline = deadline_in(seconds)
    if game.start().winner == game.players[0]:
        raise InputError(f"{printable(game.name)} has no first move: no path joins its terminals.")
    if len(game.site_names) > MAX_PAIRING_SITES:
        return Pairing(game, "unknown", reason=f"The board has more than {MAX_PAIRING_SITES} sites.")
    try:
        return _search(game, deadline)
    except TimeoutError:
        return Pairing(game, "unknown", reason=f"The search ran out of its {seconds:g} seconds.")


def holds(game: Game, first: str, pairs: Pairs, deadline: float = math.inf) -> bool:
    """Apart from the search: does the first player win every division of the pairs, without the dummies?"""
    sites = np.array([[game.sites.index(name) for name in pair] for pair in pairs], dtype=int).reshape(-1, 2)
    used = [first, *(name for pair in pairs for name in pair)]
    if len(set(used)) != len(used):
        return False

    each_pair = np.arange(len(pairs))
    batch_size = 2 ** min(len(pairs), _PAIRS_AT_ONCE)
    for start in range(0, 2 ** len(pairs), batch_size):
        check_time(deadline)
        # Bit p of a division's number says which site of pair p the first player gets.
        divisions = np.arange(start, start + batch_size)
        halves = (divisions[:, None] >> each_pair) & 1
        first_players_sites = sites[each_pair, halves]
        # The opponent (state 2) has every site, except those that then go to the first player (state 1).
        boards = np.full((batch_size, len(game.sites)), 2, dtype=np.int8)
        boards[:, game.sites.index(first)] = 1
        np.put_along_axis(boards, first_players_sites, 1, axis=1)
        if (game.winners_on(boards) != 1).any():
            return False
    return True


def _search(game: Game, deadline: float) -> Pairing:
    wins = list(islice(second_players_wins(game, deadline), MAX_MINIMAL_WINS + 1))
    if len(wins) > MAX_MINIMAL_WINS:
        reason = f"The opponent has over {MAX_MINIMAL_WINS:,} minimal ways to win."
        return Pairing(game, "unknown", reason=reason)
    found = _satisfy(game, wins, deadline)
    if found is None:
        return Pairing(game, "none")

    first_site, site_pairs = found
    first = game.sites[first_site]
    pairs = tuple((game.sites[one], game.sites[other]) for one, other in site_pairs)
    if not holds(game, first, pairs, deadline):
        raise SolverError("The SAT solver's pairing fails when it is played out.")
    return Pairing(game, "found", first, pairs)


class _Formula:
    """A variable for each site, true if it is the first move, and one for each two sites, true if paired."""

    def __init__(self, site_count: int) -> None:
        self.is_first = range(1, site_count + 1)
        all_pairs = combinations(range(site_count), 2)
        self.is_paired = {pair: variable for variable, pair in enumerate(all_pairs, start=site_count + 1)}

    def clauses(self, wins: Sequence[list[int]]) -> Iterator[list[int]]:
        """A site has at most one role, at most one site is first, and each of the wins is blocked."""
        for site, is_first in enumerate(self.is_first):
            in_pairs = [variable for pair, variable in self.is_paired.items() if site in pair]
            yield from _at_most_one([is_first, *in_pairs])
        yield from _at_most_one(self.is_first)
        for win in wins:
            by_first_move = [self.is_first[site] for site in win]
            by_pair = [self.is_paired[pair] for pair in combinations(win, 2)]
            yield by_first_move + by_pair

    def pairs_in(self, model: list[int]) -> _SitePairs:
        true_variables = set(model)
        return [pair for pair, variable in self.is_paired.items() if variable in true_variables]


def _at_most_one(variables: Sequence[int]) -> list[list[int]]:
    return [[-one, -other] for one, other in combinations(variables, 2)]


def _satisfy(game: Game, wins: Sequence[list[int]], deadline: float) -> tuple[int, _SitePairs] | None:
    """A first move and pairs that block all the opponent's wins, or None if there are none."""
    from pysat.solvers import Solver

    if [] in wins:  # the opponent has won already
        return None
    formula = _Formula(len(game.sites))
    # Only a winning move can start a winning strategy.
    undecided = [game.sites.index(move) for move in oracle_of(game).winning_moves(game.start(), deadline)]
    with Solver(name="cadical195") as solver:
        solver.append_formula(formula.clauses(wins))
        while undecided:
            check_time(deadline)
            first = undecided.pop(0)
            solver.conf_budget(_CONFLICTS_PER_TRY)
            is_satisfied = solver.solve_limited(assumptions=[formula.is_first[first]])
            if is_satisfied:
                return first, _without_spare_pairs(first, formula.pairs_in(solver.get_model()), wins)
            if is_satisfied is None:  # the budget ran out, so this move gets another try later
                undecided.append(first)
    return None


def _without_spare_pairs(first: int, pairs: _SitePairs, wins: Sequence[list[int]]) -> _SitePairs:
    """The pairs less those that nothing depends on, whose sites are then dummies."""
    still_open = (set(win) for win in wins if first not in win)
    # For each win that the first move doesn't block, the pairs that do.
    blockers = [{pair for pair in pairs if win.issuperset(pair)} for win in still_open]
    kept = set(pairs)
    for pair in pairs:
        is_spare = all(len(blocking & kept) > 1 for blocking in blockers if pair in blocking)
        if is_spare:
            kept.remove(pair)
    return sorted(kept)


class PairingPlayer(Player):
    """It answers in the pair, and else plays at random. It is sure to win only the games that it starts."""

    uses_chance = True

    def __init__(self, game: Game) -> None:
        found = _known_pairing(game)
        if found.first is None or found.pairs is None:
            raise InputError(
                f"No pairing is known for {printable(game.name)}: the verdict is {found.verdict}."
            )
        self._first = found.first
        self._partner = dict(found.pairs) | {other: one for one, other in found.pairs}

    def choose(self, position: Position, chance: float) -> str:
        free = position.legal_moves
        theirs = position.stones[position.game.players[1 - position.mover]]
        answers = [self._partner[site] for site in theirs if site in self._partner]
        for site in (self._first, *answers):
            if site in free:
                return site
        return free[int(chance * len(free))]


@lru_cache(maxsize=4)
def _known_pairing(game: Game) -> Pairing:
    return pairing(game, seconds=60)
