"""The games that a name and a size describe. A new game adds a line here."""

from collections.abc import Callable

from hexanalog.games.base import Game
from hexanalog.games.birdcage import BirdCage
from hexanalog.games.hex import Hex

GAMES: dict[str, Callable[[str], Game]] = {
    "hex": Hex.from_size,
    "birdcage": BirdCage.from_size,
    "bridgit": BirdCage.from_size,
}
