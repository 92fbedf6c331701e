"""Players by name: `machine`, `perfect`, `random`, `mcts` and `gtp:COMMAND`, with their settings."""

from collections.abc import Iterable

from hexanalog.basics.errors import InputError, expect, whole_number
from hexanalog.basics.phrases import printable, quoted, suggestion
from hexanalog.basics.quantities import parse_share
from hexanalog.games.base import Game
from hexanalog.games.hex import Hex
from hexanalog.games.position import Position
from hexanalog.hardware.build import MAX_TOLERANCE
from hexanalog.hardware.imperfect import ImperfectMachine, check_study_size, imperfect_machine, optional_ohms
from hexanalog.machines.registry import machine_for
from hexanalog.players.base import Player, RandomPlayer
from hexanalog.players.gtp.client import DEFAULT_MOVE_SECONDS, EnginePlayer
from hexanalog.players.machine import TIE_RULES, MachinePlayer
from hexanalog.players.mcts import DEFAULT_PLAYOUTS, MAX_PLAYOUTS, TreeSearchPlayer
from hexanalog.players.pairing import PairingPlayer
from hexanalog.players.perfect import PerfectPlayer, deadline_in, oracle_for, out_of_reach
from hexanalog.solvers.registry import SOLVERS, check_solver

PLAYERS = ("machine", "perfect", "random", "mcts", "pairing", "gtp")
_FLAWS = ("tolerance", "seed", "contact", "meter", "bits", "pull_ups")


class BuildPlayer(Player):
    """One build of real parts."""

    def __init__(self, machine: ImperfectMachine, tolerance: float, seed: int, solver: str) -> None:
        self._machine, self.solver = machine, solver
        self._ohms = machine.draw(tolerance, 1, [seed, 0])

    def choose(self, position: Position, chance: float = 0.0) -> str:
        shown = self._machine.shown(position, self._machine.volts(position, self._ohms, self.solver))
        return position.game.site_names[self._machine.moves(position, shown)[0]]


def player(
    spec: str, game: Game, *, solver: str = "auto", move_seconds: float = DEFAULT_MOVE_SECONDS
) -> Player:
    """A player for this game, such as `mcts:5000`, `perfect:120` or `machine:ties=random,solver=ngspice`."""
    expect(spec, str, "a player's name, such as 'mcts:1000'")
    expect(game, Game, "a game, such as ha.game('hex:7')")
    name, _, settings = (part.strip() for part in spec.partition(":"))
    match name.lower():
        case "machine":
            return _machine(game, _settings(settings), solver)
        case "random" if not settings:
            return RandomPlayer()
        case "pairing" if not settings:
            return PairingPlayer(game)
        case "mcts":
            playouts = _whole(
                settings.removeprefix("playouts=") or str(DEFAULT_PLAYOUTS),
                "mcts's playouts",
                1,
                MAX_PLAYOUTS,
            )
            return TreeSearchPlayer(playouts)
        case "perfect":
            if oracle_for(game, 1) is None:
                raise InputError(out_of_reach(game))
            return PerfectPlayer(_whole(settings or "60", "perfect's seconds", 1, 10**6))
        case "gtp":
            if type(game) is not Hex:
                raise InputError(f"A GTP engine plays Hex, and not {printable(game.name)}.")
            deadline_in(move_seconds, "move_seconds")
            return EnginePlayer(settings, move_seconds)
    known = ", ".join(PLAYERS[:-1])
    raise InputError(
        f"Unknown player {quoted(spec)}.{suggestion(name, PLAYERS)} The players are {known} and gtp:COMMAND."
    )


def solvers_of(players: Iterable[Player]) -> str:
    machines = (each for each in players if isinstance(each, MachinePlayer | BuildPlayer))
    return " and ".join(dict.fromkeys(machine.solver for machine in machines))


def _settings(text: str) -> dict[str, str]:
    """A solver's or a tie rule's name may stand alone."""
    settings = {}
    for word in filter(None, map(str.strip, text.split(","))):
        key, _, value = word.rpartition("=")
        key = key.lower().replace("-", "_") or (
            "solver" if value.lower() in SOLVERS else "ties" if value.lower() in TIE_RULES else ""
        )
        if key not in ("solver", "ties", *_FLAWS):
            raise InputError(
                f"machine has no setting {quoted(word)}. It has solver, ties, {', '.join(_FLAWS)}."
            )
        settings[key] = value
    return settings


def _machine(game: Game, settings: dict[str, str], solver: str) -> Player:
    solver, ties = settings.pop("solver", solver).lower(), settings.pop("ties", "first").lower()
    solver = "ideal" if solver == "auto" else solver
    if solver not in SOLVERS:
        raise InputError(f"machine's solver must be one of auto, {', '.join(SOLVERS)}, not {quoted(solver)}.")
    check_solver(solver, machine_for(game).node_count)
    if ties not in TIE_RULES:
        raise InputError(f"machine's ties must be one of {', '.join(TIE_RULES)}, not {quoted(ties)}.")
    if settings and ties != "first":
        raise InputError(
            f"A build takes the first of its ties, so {min(settings)} can't go with ties={ties}."
        )
    if not settings:
        return MachinePlayer(solver, ties)
    check_study_size(game)
    bits = _whole(settings["bits"], "machine's bits", 1, 32) if "bits" in settings else None
    contact, meter, pull_ups = (
        optional_ohms(settings.get(flaw), f"machine's {flaw}") for flaw in ("contact", "meter", "pull_ups")
    )
    machine = imperfect_machine(game.start(), contact=contact, meter=meter, bits=bits, pull_ups=pull_ups)
    tolerance = parse_share(settings.get("tolerance", "0"), "machine's tolerance", MAX_TOLERANCE)
    return BuildPlayer(
        machine, tolerance, _whole(settings.get("seed", "0"), "machine's seed", 0, 10**18), solver
    )


def _whole(text: str, what: str, least: int, most: int) -> int:
    if not text.isdecimal() or len(text) > 19:
        raise InputError(f"{what} must be a whole number, not {quoted(text)}.")
    return whole_number(int(text), what, least, most)
