"""What Nash calls a dualization strategy: a first move, pairs, and dummies.

Each way in which the opponent could win must hold the first move or both sites of a pair. That is one clause
for each of the opponent's minimal winning sets, and a SAT solver decides it.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, islice, pairwise

import numpy as np

from hexanalog.basics.connectivity import components
from hexanalog.basics.display import Drawable
from hexanalog.basics.errors import InputError, SolverError, expect
from hexanalog.basics.phrases import printable
from hexanalog.basics.progress import check_time, deadline_in
from hexanalog.games.base import Game
from hexanalog.games.goal import Goal
from hexanalog.games.hex import Hex
from hexanalog.games.position import Position
from hexanalog.games.switching import SwitchingGame
from hexanalog.players.base import Player
from hexanalog.players.perfect import oracle_of

MAX_PAIRING_SITES, MAX_PATHS = 64, 100_000
_CONFLICTS = 5_000
_TRIED_AT_ONCE = 12  # pairs, whose every division is one batch

Pairs = tuple[tuple[str, str], ...]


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
        used = {self.first, *(site for pair in self.pairs or () for site in pair)}
        return tuple(site for site in self.game.sites if site not in used) if self.first else None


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
        paths = list(islice(_opponents_wins(game, deadline), MAX_PATHS + 1))
        if len(paths) > MAX_PATHS:
            return Pairing(
                game, "unknown", reason=f"The opponent has over {MAX_PATHS:,} minimal ways to win."
            )
        if (found := _satisfy(game, paths, deadline)) is None:
            return Pairing(game, "none")
        first = game.sites[found[0]]
        pairs = tuple((game.sites[one], game.sites[other]) for one, other in found[1])
        if not holds(game, first, pairs, deadline):
            raise SolverError("The SAT solver's pairing fails when it is played out.")
    except TimeoutError:
        return Pairing(game, "unknown", reason=f"The search ran out of its {seconds:g} seconds.")
    return Pairing(game, "found", first, pairs)


def holds(game: Game, first: str, pairs: Pairs, deadline: float = math.inf) -> bool:
    """Apart from the search: does the first player win every division of the pairs, without the dummies?"""
    sites = np.array([[game.sites.index(name) for name in pair] for pair in pairs], dtype=int).reshape(-1, 2)
    if len({first, *(name for pair in pairs for name in pair)}) != 2 * len(pairs) + 1:
        return False
    step = 1 << min(len(pairs), _TRIED_AT_ONCE)
    for start in range(0, 1 << len(pairs), step):
        check_time(deadline)
        sides = np.arange(start, start + step)[:, None] >> np.arange(len(pairs)) & 1
        boards = np.full((step, len(game.sites)), 2, dtype=np.int8)
        boards[:, game.sites.index(first)] = 1
        np.put_along_axis(boards, sites[np.arange(len(pairs)), sides], 1, axis=1)
        if (game.winners_on(boards) != 1).any():
            return False
    return True


def _opponents_wins(game: Game, deadline: float) -> Iterator[list[int]]:
    if isinstance(game, SwitchingGame) and game.first == "short":
        return _minimal_cuts(game, deadline)
    paths = _induced_paths(game.rules.goals[1], deadline)
    return (sorted(vertex for vertex in path if vertex < len(game.sites)) for path in paths)


def _minimal_cuts(game: SwitchingGame, deadline: float) -> Iterator[list[int]]:
    """The links between a connected side that holds alpha and one that holds beta. It needs no dual."""
    (tails, heads), (alpha, beta) = game.ends, game.terminal_nodes
    waiting = [([alpha], [beta])]  # the nodes given to each side so far
    while waiting:
        check_time(deadline)
        near, far = waiting.pop()
        rest = ~(np.isin(tails, near) | np.isin(heads, near))
        pieces = components(len(game.node_names), tails[rest], heads[rest])
        beyond = pieces == pieces[beta]
        if beyond[far].all():
            cut = np.flatnonzero(beyond[tails] != beyond[heads])
            border = sorted(set(np.where(beyond[tails], tails, heads)[cut].tolist()) - set(far))
            waiting += [([*near, node], far + border[:index]) for index, node in enumerate(border)]
            yield cut.tolist()


def _induced_paths(goal: Goal, deadline: float) -> Iterator[list[int]]:
    """From the first mark to the second, with no short cut."""
    marks = goal.marks.tolist()
    around = [set(goal.others[start:end].tolist()) for start, end in pairwise(goal.first)]
    starts = frozenset(vertex for vertex, mark in enumerate(marks) if mark & 1)
    waiting = [([start], starts) for start in sorted(starts)]
    while waiting:
        check_time(deadline)
        path, barred = waiting.pop()
        if marks[path[-1]] & 2:
            yield path
        else:
            beyond = barred | around[path[-1]]
            waiting += [([*path, vertex], beyond) for vertex in sorted(around[path[-1]] - barred)]


def _satisfy(
    game: Game, paths: Sequence[list[int]], deadline: float
) -> tuple[int, list[tuple[int, int]]] | None:
    from pysat.solvers import Solver

    if [] in paths:  # the opponent has won already
        return None
    count = len(game.sites)
    # Site s is variable s + 1, for being the first move. The pairs follow.
    variable = {pair: number for number, pair in enumerate(combinations(range(count), 2), start=count + 1)}
    # Only a winning move can start a winning strategy.
    undecided = [game.sites.index(move) for move in oracle_of(game).winning_moves(game.start(), deadline)]
    with Solver(name="cadical195") as solver:
        for site in range(count):
            roles = [site + 1, *(number for pair, number in variable.items() if site in pair)]
            solver.append_formula([-one, -other] for one, other in combinations(roles, 2))
        solver.append_formula([-one, -other] for one, other in combinations(range(1, count + 1), 2))
        for path in paths:
            solver.add_clause([*(site + 1 for site in path), *map(variable.get, combinations(path, 2))])
        while undecided:
            check_time(deadline)
            first = undecided.pop(0)
            solver.conf_budget(_CONFLICTS)
            outcome = solver.solve_limited([first + 1])
            if outcome:
                chosen = set(solver.get_model())
                pairs = [pair for pair, number in variable.items() if number in chosen]
                return first, _needed(first, pairs, paths)
            undecided += [first] if outcome is None else []
    return None


def _needed(first: int, pairs: list[tuple[int, int]], paths: Sequence[list[int]]) -> list[tuple[int, int]]:
    """The pairs less those that nothing depends on, whose sites are then dummies."""
    unblocked = (set(path) for path in paths if first not in path)
    blockers = [{pair for pair in pairs if path.issuperset(pair)} for path in unblocked]
    kept = set(pairs)
    for pair in pairs:
        if all(len(blocking & kept) > 1 for blocking in blockers if pair in blocking):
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
        wanted = (self._first, *map(self._partner.get, theirs))
        return next((site for site in wanted if site and site in free), free[int(chance * len(free))])


@lru_cache(maxsize=4)
def _known_pairing(game: Game) -> Pairing:
    return pairing(game, seconds=60)
