"""Can the machine be beaten when it moves first?"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from hexanalog.basics.errors import SolverError, one_of, too_large, whole_number
from hexanalog.basics.progress import Progress, checked_progress, deadline_in
from hexanalog.experiments.refute.beam import BEATEN, UNBEATEN, Layer, search
from hexanalog.games.base import Game
from hexanalog.games.position import Position, check_unfinished, checked_position
from hexanalog.machines.built import BuiltMachine
from hexanalog.machines.machine import Machine
from hexanalog.machines.read import MachineOrBuild, machine_or_build, read
from hexanalog.players.perfect import DEFAULT_MEGABYTES, losing_moves
from hexanalog.solvers.registry import choose_solver

TIES = ("first", "some", "every")
MAX_REFUTE_SITES = 1_000
_FIRST_WIDTH, _GROWTH = 8, 4
_BLAME_SECONDS = 20.0

Moves = tuple[str, ...]


@dataclass(frozen=True)
class Refutation:
    verdict: str
    """`beaten`, `unbeaten` (by a complete search) or `unknown`."""
    ties: str
    searched: int
    """The positions in the last search."""
    position: Position | None = None
    """The end of a game that the machine loses."""
    strategy: dict[Moves, str] = field(default_factory=dict, repr=False)
    """The winner's move after each line. Lines that lead to one position are listed once."""
    losing_move: int | None = None
    """The number, from 1, of the first move known to have thrown the machine's win away."""
    blame_is_complete: bool = False
    """Whether perfect play judged every move."""
    replayed_by: tuple[str, ...] = ()

    @property
    def line(self) -> Moves | None:
        return self.position.moves if self.position else None


def refute(
    start: Game | Position,
    ties: str = "first",
    *,
    machine: MachineOrBuild | None = None,
    seconds: float = 300.0,
    megabytes: int = DEFAULT_MEGABYTES,
    progress: Progress | None = None,
) -> Refutation:
    """Search for a way to beat the machine.

    Args:
        start: A game or a position, in which the machine is to move.
        ties: How its ties fall: to the `"first"` candidate, in `"some"` way, or in `"every"` way.
        machine: A machine, its name, its file or a build. By default, the game's standard one.
        seconds: How long it may take.
        megabytes: The memory that the search may use.
        progress: Is called with the steps done and the steps in all.

    Returns:
        The `verdict`: `"beaten"` with a `line` of moves, `"unbeaten"`, or `"unknown"`.

    Examples:
        >>> ha.refute(ha.game("birdcage:3")).verdict
        'beaten'
    """
    start = start.start() if isinstance(start, Game) else checked_position(start)
    sites, deadline = len(start.game.site_names), deadline_in(seconds)
    one_of(ties, TIES, "`ties`")
    check_unfinished(start)
    chosen = machine_or_build(start.game, machine)
    if max(sites, chosen.node_count) > MAX_REFUTE_SITES:
        raise too_large(start.game.name, f"refute goes up to {MAX_REFUTE_SITES:,} sites")
    # A layer holds a few copies of each successor's board, and every layer keeps its moves.
    room = whole_number(megabytes, "`megabytes`", 1, 10**6) * 10**6
    widest = max(room // (sites * (8 * sites + 100)), 1)
    widths = [min(_FIRST_WIDTH, widest)]
    while widths[-1] < widest:
        widths.append(min(widths[-1] * _GROWTH, widest))

    searched, progress = 0, checked_progress(progress)
    with suppress(TimeoutError, MemoryError):
        for step, width in enumerate(widths):
            progress(step, len(widths))
            layers = search(chosen, start, ties, width, deadline, room)
            searched = sum(len(layer.verdicts) for layer in layers)
            if layers[0].verdicts[0] == UNBEATEN:
                return Refutation("unbeaten", ties, searched)
            if layers[0].verdicts[0] == BEATEN:
                return _proved(chosen, start, ties, layers, searched, min(seconds, _BLAME_SECONDS))
            del layers
    return Refutation("unknown", ties, searched)


def _replaying_solvers(chosen: Machine | BuiltMachine) -> tuple[str, ...]:
    """A build's switches may part two signals by less than floats can see, so `exact` is no check on it."""
    if isinstance(chosen, BuiltMachine) and not chosen.is_linear:
        return ("ngspice",)
    first = "exact" if isinstance(chosen, Machine) else "ideal"
    return tuple(dict.fromkeys([first, choose_solver("auto", chosen.node_count)]))


def _proved(
    chosen: Machine | BuiltMachine,
    start: Position,
    ties: str,
    layers: Sequence[Layer],
    searched: int,
    seconds: float,
) -> Refutation:
    """Walk the proof under the rules, and read each of the machine's moves again with the other solvers."""
    game, machine = start.game, start.to_play
    solvers = _replaying_solvers(chosen)
    strategy: dict[Moves, str] = {}
    ends, seen, waiting = [], set(), [(start, 0)]
    while waiting:
        position, node = waiting.pop()
        made = len(position.moves) - len(start.moves)
        if (made, node) in seen:
            continue
        seen.add((made, node))
        if position.winner:
            ends.append(position)
            continue
        steps = layers[made].moves_from(node)
        moves = {game.sites[site]: to for site, to in steps if layers[made + 1].verdicts[to] == BEATEN}
        followed = tuple(moves)[: None if ties == "every" and position.to_play == machine else 1]
        if position.to_play != machine:
            strategy[position.moves] = followed[0]
        for solver in solvers if position.to_play == machine else ():
            candidates = read(position, solver, machine=chosen).candidates
            expected = candidates[: 1 if ties == "first" else None]
            if not (followed[0] in candidates if ties == "some" else followed == expected):
                raise SolverError(
                    f"The search and the {solver} solver differ on the machine's move in {position}."
                )
        waiting += [(position.play(move), moves[move]) for move in reversed(followed)]
    if any(end.winner == machine for end in ends):
        raise SolverError("The search's proof has a game that the machine wins.")

    judged = list(zip(ends[0].history(), losing_moves(ends[0], seconds), strict=False))[len(start.moves) :]
    blamed = (len(before.moves) + 1 for before, losing in judged if losing and before.to_play == machine)
    complete = all(losing is not None for _, losing in judged)
    return Refutation("beaten", ties, searched, ends[0], strategy, next(blamed, None), complete, solvers)
