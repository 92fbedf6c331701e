"""Which machine plays which game. A new game adds a line here."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from hexanalog.games.base import Game
from hexanalog.games.cells import ShapedGame
from hexanalog.games.hex import Hex
from hexanalog.games.misere import Misere
from hexanalog.games.switching import SwitchingGame
from hexanalog.games.tate import Tate
from hexanalog.machines.base import Machine
from hexanalog.machines.hex import HexMachine, TateMachine
from hexanalog.machines.influence import InfluenceMachine
from hexanalog.machines.misere import MisereMachine
from hexanalog.machines.switching import SwitchingMachine

MACHINES: dict[type, Callable[[Any], Machine[Game]]] = {
    Hex: HexMachine,
    Misere: MisereMachine,
    Tate: TateMachine,
    ShapedGame: InfluenceMachine,
    SwitchingGame: SwitchingMachine,
}


@lru_cache(maxsize=4)
def machine_for(game: Game) -> Machine[Game]:
    """The last few machines are kept, since wiring one costs more than reading it."""
    return next(MACHINES[kind] for kind in type(game).__mro__ if kind in MACHINES)(game)
