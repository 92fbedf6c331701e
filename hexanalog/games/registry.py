"""The games that a name and a size describe. A new game adds a line here."""

from collections.abc import Callable

from hexanalog.games.base import Game
from hexanalog.games.birdcage import BirdCage
from hexanalog.games.hex import Hex
from hexanalog.games.misere import Misere
from hexanalog.games.projective import Projective
from hexanalog.games.tate import Tate
from hexanalog.games.torus import Torus
from hexanalog.games.triangle import Triangle

GAMES: dict[str, Callable[[str], Game]] = {
    "hex": Hex.from_size,
    "birdcage": BirdCage.from_size,
    "bridgit": BirdCage.from_size,
    "misere": Misere.from_size,
    "tate": Tate.from_size,
    "triangle": Triangle.from_size,
    "torus": Torus.from_size,
    "projective": Projective.from_size,
}
