"""The games that a name and a size describe. A new game adds a line here."""

from collections.abc import Callable
from typing import NamedTuple

from hexanalog.games.base import Game
from hexanalog.games.birdcage import BirdCage
from hexanalog.games.hex import Hex
from hexanalog.games.misere import Misere
from hexanalog.games.projective import Projective
from hexanalog.games.tate import Tate
from hexanalog.games.torus import Torus
from hexanalog.games.triangle import Triangle


class Family(NamedTuple):
    from_size: Callable[[str], Game]
    title: str = ""
    """For the workbench's menu, which leaves out a second name of one game."""
    usual_size: int = 0


GAMES = {
    "hex": Family(Hex.from_size, "Hex", 7),
    "birdcage": Family(BirdCage.from_size, "Bird Cage", 4),
    "bridgit": Family(BirdCage.from_size),
    "misere": Family(Misere.from_size, "Misère Hex", 7),
    "tate": Family(Tate.from_size, "Tate", 7),
    "triangle": Family(Triangle.from_size, "Triangle", 9),
    "torus": Family(Torus.from_size, "Torus", 6),
    "projective": Family(Projective.from_size, "Projective plane", 4),
}
