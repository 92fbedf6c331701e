"""The analog game machines of Bell Labs, simulated as circuits.

The names here are the public interface. Modules below this one may change between releases.
"""

from hexanalog.basics.errors import (
    HexanalogError,
    IllegalMoveError,
    InputError,
    Notice,
    SolverError,
    TooLargeError,
    UnknownSiteError,
)
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.operating_point import OperatingPoint
from hexanalog.experiments.compare import Comparison, compare
from hexanalog.experiments.sampling import random_positions
from hexanalog.formats.position_text import game, position
from hexanalog.games.base import Game
from hexanalog.games.duality import dual, is_self_dual
from hexanalog.games.position import Position
from hexanalog.machines.base import Selection
from hexanalog.machines.edited import read_deck
from hexanalog.machines.measured import select
from hexanalog.machines.read import circuit, read
from hexanalog.machines.reading import Reading
from hexanalog.solvers.registry import operating_point
from hexanalog.views.equations import Equations, equations
from hexanalog.views.pictures import Picture, picture

__version__ = "0.1.0"

__all__ = [
    "Circuit",
    "Comparison",
    "Equations",
    "Game",
    "HexanalogError",
    "IllegalMoveError",
    "InputError",
    "Notice",
    "OperatingPoint",
    "Picture",
    "Position",
    "Reading",
    "Selection",
    "SolverError",
    "TooLargeError",
    "UnknownSiteError",
    "circuit",
    "compare",
    "dual",
    "equations",
    "game",
    "is_self_dual",
    "operating_point",
    "picture",
    "position",
    "random_positions",
    "read",
    "read_deck",
    "select",
]
