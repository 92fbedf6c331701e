"""Players by name: `machine`, `perfect`, `random`, `mcts` and `gtp:COMMAND`, with their settings."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from hexanalog.basics.errors import InputError, expect, one_of, whole_number
from hexanalog.basics.files import exists
from hexanalog.basics.phrases import printable, quoted, suggestion
from hexanalog.basics.progress import deadline_in
from hexanalog.basics.quantities import parse_ohms, parse_share
from hexanalog.games.base import Game
from hexanalog.games.hex import Hex
from hexanalog.hardware.build import MAX_TOLERANCE
from hexanalog.hardware.imperfect import OHMIC_FLAWS, imperfect_machine, optional_ohms
from hexanalog.machines.machine import Machine
from hexanalog.machines.read import Simulation
from hexanalog.machines.registry import MachineChoice, machine_as_it_stands, machine_for
from hexanalog.machines.values import NO_VALUES, Values
from hexanalog.players.base import Player, RandomPlayer
from hexanalog.players.gtp.client import DEFAULT_MOVE_SECONDS, EnginePlayer
from hexanalog.players.machine import TIE_RULES, MachinePlayer
from hexanalog.players.mcts import DEFAULT_PLAYOUTS, MAX_PLAYOUTS, TreeSearchPlayer
from hexanalog.players.pairing import PairingPlayer
from hexanalog.players.perfect import PerfectPlayer, oracle_of
from hexanalog.solvers.registry import SOLVERS, batch_solver

PLAYERS = ("machine", "perfect", "random", "mcts", "pairing", "gtp")
PlayerChoice = str | Player | Machine
_FLAWS = ("tolerance", "seed", "contact", "meter", "bits", "pull_ups")
_SETTINGS = ("solver", "ties", "ohms", "volts", "supply", *_FLAWS)


class Entrant(NamedTuple):
    """A player as a match hands it to its workers. A machine's file has been read by then."""

    spec: str | Player
    machine: Machine | None
    name: str
    values: Values = NO_VALUES
    """What the match or the player's settings give in place of the machine's own."""
    is_the_default: bool = False
    """Whether it is the machine that the bare name `machine` means."""

    @classmethod
    def of(
        cls, given: PlayerChoice, game: Game, default: MachineChoice | None, values: Values = NO_VALUES
    ) -> "Entrant":
        if isinstance(given, Player):
            own = given.provider.machine if isinstance(given, MachinePlayer) else None
            return cls(given, own, type(given).__name__)
        if isinstance(given, Machine):
            name = "machine" if given.is_standard else f"machine:{given.name}"
            return cls("machine", machine_for(game, given), name, values)
        expect(given, str, "a player's name, such as 'mcts:1000', or a machine")
        kind, _, rest = (part.strip() for part in given.partition(":"))
        if kind.lower() != "machine":
            return cls(given, None, given.strip())

        named, settings = _split_off_machine(rest)
        values = _with_own_values(values, _settings(settings))
        machine = machine_as_it_stands(game, named or default, values.ohms)
        name = given.strip()
        if not named and not machine.is_standard:
            name = f"machine:{machine.name},{settings}".rstrip(",")
        return cls(f"machine:{settings}", machine, name, values, is_the_default=not named)

    @property
    def playing_machine(self) -> Machine | None:
        return self.machine.at(self.values) if self.machine else None

    def player(self, game: Game, solver: str = "ideal", seconds: float = DEFAULT_MOVE_SECONDS) -> Player:
        if isinstance(self.spec, Player):
            return self.spec
        return _named(self.spec, game, self.playing_machine, solver, seconds)


def player(
    spec: str | Machine,
    game: Game,
    *,
    machine: MachineChoice | None = None,
    solver: str = "auto",
    move_seconds: float = DEFAULT_MOVE_SECONDS,
) -> Player:
    """Get a player for a game.

    Args:
        spec: A machine, or a name such as `"mcts:5000"` or `"machine:mine.json,ties=random"`.
        game: The game, as `game` gives it.
        machine: The one that the name `"machine"` means, unless the name gives another.
        solver: `"ngspice"`, `"ideal"`, `"exact"`, or `"auto"` to choose one.
        move_seconds: How long a GTP engine may take over a move.

    Returns:
        The player, whose `choose(position, chance)` gives a move.

    Examples:
        >>> ha.player("perfect", ha.game("hex:2")).choose(ha.position("hex:2 b1 a1"), 0) in ("a2", "b2")
        True
    """
    expect(game, Game, "a game, such as ha.game('hex:7')")
    return Entrant.of(spec, game, machine).player(game, solver, move_seconds)


def _named(spec: str, game: Game, machine: Machine | None, solver: str, move_seconds: float) -> Player:
    name, _, settings = (part.strip() for part in spec.partition(":"))
    match name.lower():
        case "machine" if machine:
            return _machine(machine, _settings(settings), solver)
        case "random" if not settings:
            return RandomPlayer()
        case "pairing" if not settings:
            return PairingPlayer(game)
        case "mcts":
            playouts = settings.removeprefix("playouts=") or str(DEFAULT_PLAYOUTS)
            return TreeSearchPlayer(_whole(playouts, "mcts's playouts", 1, MAX_PLAYOUTS))
        case "perfect":
            oracle_of(game, 1)  # refuses a board that is out of reach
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
    machines = (each.provider for each in players if isinstance(each, MachinePlayer))
    return " and ".join(dict.fromkeys(machine.solver for machine in machines))


def _split_off_machine(text: str) -> tuple[str, str]:
    """From `mine.json,ties=last`, the machine's name or file if there is one, and then the settings."""
    words = text.split(",")
    # A file's name may hold commas, so take the longest start that names one.
    for length in range(len(words), 0, -1):
        path = ",".join(words[:length]).strip()
        if path.lower() not in ("", *SOLVERS, *TIE_RULES) and exists(path):
            return path, ",".join(words[length:])
    first = words[0].strip()
    if first.lower() in ("", *SOLVERS, *TIE_RULES) or "=" in first:
        return "", text
    return first, ",".join(words[1:])


def _with_own_values(values: Values, settings: dict[str, str]) -> Values:
    """A player's own settings come before the match's."""
    if "ohms" in settings:
        values = replace(values, ohms=parse_ohms(settings["ohms"], "machine's ohms"))
    if "volts" in settings or "supply" in settings:
        values = Values.parse(values.ohms, settings.get("volts"), settings.get("supply"))
    return values


def _settings(text: str) -> dict[str, str]:
    """A solver's or a tie rule's name may stand alone."""
    settings = {}
    for word in filter(None, map(str.strip, text.split(","))):
        key, _, value = word.rpartition("=")
        implied = "solver" if value.lower() in SOLVERS else "ties" if value.lower() in TIE_RULES else ""
        key = key.lower().replace("-", "_") or implied
        if key not in _SETTINGS:
            raise InputError(f"machine has no setting {quoted(word)}. It has {', '.join(_SETTINGS)}.")
        settings[key] = value
    return settings


def _machine(machine: Machine, settings: dict[str, str], solver: str) -> Player:
    solver, ties = settings.pop("solver", solver).lower(), settings.pop("ties", "first").lower()
    one_of(solver, ("auto", *SOLVERS), "machine's solver")
    solver = batch_solver(solver, machine.node_count)
    settings = {name: value for name, value in settings.items() if name in _FLAWS}
    one_of(ties, TIE_RULES, "machine's ties")
    if settings and ties != "first":
        raise InputError(
            f"A build takes the first of its ties, so {min(settings)} can't go with ties={ties}."
        )
    if not settings:
        return MachinePlayer(Simulation(machine, solver), ties)
    bits = _whole(settings["bits"], "machine's bits", 1, 32) if "bits" in settings else None
    flaws: dict[str, Any] = {
        name: optional_ohms(settings.get(name), f"machine's {name}") for name in OHMIC_FLAWS
    }
    real = imperfect_machine(machine, bits=bits, **flaws)
    tolerance = parse_share(settings.get("tolerance", "0"), "machine's tolerance", MAX_TOLERANCE)
    seed = _whole(settings.get("seed", "0"), "machine's seed", 0, 10**18)
    return MachinePlayer(real.one_build(tolerance, seed, solver))


def _whole(text: str, what: str, least: int, most: int) -> int:
    if not text.isdecimal() or len(text) > 19:
        raise InputError(f"{what} must be a whole number, not {quoted(text)}.")
    return whole_number(int(text), what, least, most)
