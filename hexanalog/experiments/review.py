"""A whole game, move by move, beside what the machine would have played."""

from dataclasses import dataclass
from typing import NamedTuple

from hexanalog.basics.display import Drawable
from hexanalog.basics.errors import TooLargeError
from hexanalog.basics.phrases import counted
from hexanalog.basics.progress import Progress, checked_progress
from hexanalog.basics.quantities import Quantity
from hexanalog.basics.statistics import Share
from hexanalog.basics.tables import Table, as_float, table_of
from hexanalog.games.position import Position, checked_position
from hexanalog.machines.machine import Parts
from hexanalog.machines.read import MachineOrBuild, machine_or_build, simulated
from hexanalog.machines.reading import Reading
from hexanalog.machines.values import Values
from hexanalog.players.perfect import losing_moves

# Every reading is kept, so moves times nodes bounds the memory.
MAX_REVIEW_WORK = 2_000_000


class Turn(NamedTuple):
    reading: Reading
    """Of the position before the move."""
    played: str
    losing: bool | None = None
    """Whether the move threw a win away; None where perfect play is out of reach."""

    @property
    def agrees(self) -> bool:
        return self.played in self.reading.candidates

    @property
    def takes_a_site(self) -> bool:
        """Unlike a pass or a swap."""
        return self.played in self.reading.signals


@dataclass(frozen=True, repr=False)
class Review(Drawable):
    turns: tuple[Turn, ...]
    final: Reading

    def agreement(self, player: str) -> Share:
        """How many of the player's stones were among the machine's candidates."""
        mover = self.final.position.game.player_index(player)
        own = [turn for turn in self.turns if turn.reading.position.mover == mover and turn.takes_a_site]
        return Share(sum(turn.agrees for turn in own), len(own))

    def table(self) -> Table:
        """A row for each move: what was played, and what the machine would have."""
        rows = (
            (
                number,
                turn.reading.position.to_play,
                turn.played,
                turn.reading.move,
                turn.agrees,
                turn.losing,
                as_float(turn.reading.level),
                as_float(turn.reading.margin),
            )
            for number, turn in enumerate(self.turns, start=1)
        )
        return table_of(("number", "player", "played", "move", "agrees", "losing", "level", "margin"), rows)

    def __repr__(self) -> str:
        return f"<Review of {counted(len(self.turns), 'move')} of {self.final.position.game.name}>"


def review(
    position: Position,
    solver: str = "auto",
    *,
    machine: MachineOrBuild | None = None,
    ohms: Quantity | None = None,
    volts: Quantity | None = None,
    parts: Parts | None = None,
    seconds: float = 10.0,
    progress: Progress | None = None,
) -> Review:
    """Go through a game, and read the machine before each move and after the last.

    Args:
        position: The game's last position.
        solver: `"ngspice"`, `"ideal"`, `"exact"`, or `"auto"` to choose one.
        machine: A machine, its name, its file or a build. By default, the game's standard one.
        ohms: The standard resistor, such as `470` or `"4k7"`. By default the machine's own, or else 1 Ω.
        volts: The highest rail; Hex's lowest is at minus this. By default the machine's own, or else 1 V.
        parts: Other values for some resistors, such as `{"R_c3": "4k7"}`.
        seconds: How long perfect play may take to find the losing moves.
        progress: Is called with the steps done and the steps in all.

    Returns:
        The `turns`, each with what was played and what the machine would have.

    Examples:
        >>> ha.review(ha.position("hex:3 b2 a1 b1")).turns[0].agrees
        True
    """
    chosen = machine_or_build(checked_position(position).game, machine, Values.parse(ohms, volts), parts)
    simulation = simulated(chosen, solver)
    if chosen.node_count * len(position.moves) > MAX_REVIEW_WORK:
        raise TooLargeError(f"Too large to review: moves times nodes may be {MAX_REVIEW_WORK:,}. Use `at`.")
    progress = checked_progress(progress)
    readings = []
    for before in position.history():
        readings.append(simulation.read(before))
        progress(len(readings), len(position.moves) + 1)
    turns = map(Turn, readings, position.moves, losing_moves(position, seconds))
    return Review(tuple(turns), final=readings[-1])
