"""Shannon's two wirings with resistors that `tune` found, so that neither loses when it moves first.

The Hex machine has 16 cells, and his rule. The Bird Cage has his 25 links, which are read by their drops.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from hexanalog.basics.phrases import printable
from hexanalog.games.base import Game
from hexanalog.machines.machine import Machine, OtherGameError
from hexanalog.machines.meters import DROP, Meters
from hexanalog.machines.standard import standard_machine

NAME = "unbeaten"
# Each link's resistor in standard ones, row by row from the bottom.
_CAGE_OHMS = (
    *(0.825, 0.511, 0.499, 0.976),
    *(0.845, 0.576, 0.845),
    *(1.3, 2.43, 1.74, 1.21),
    *(0.909, 0.866, 1.21),
    *(0.931, 0.909, 0.75, 1.62),
    *(1.05, 0.562, 0.976),
    *(0.953, 0.487, 0.511, 0.976),
)
# In standard resistors too: those between cells, in board order, and then those to each side.
_HEX_OHMS = (
    *(1.05, 0.698, 0.768, 0.294, 1.54, 0.825, 1.37, 0.698, 0.487, 1.47),  # from row 1
    *(0.453, 1.21, 0.59, 0.267, 1.54, 0.523, 0.976, 1.4, 0.715, 0.511),  # from row 2
    *(1.96, 1.02, 2.1, 1.69, 3.4, 0.619, 1.37, 1.02, 1.18, 0.768),  # from row 3
    *(0.887, 1.91, 1.96),  # along row 4
    *(0.536, 4.87, 0.825, 0.806),  # top
    *(0.665, 0.75, 0.75, 0.931),  # bottom
    *(0.634, 2.32, 0.619, 2.43),  # left
    *(3.01, 1.54, 3.83, 1.43),  # right
)


@lru_cache(maxsize=2)
def unbeaten_machine(game: Game) -> Machine:
    if game.name == "hex:4":
        return _with_resistors(standard_machine(game), _HEX_OHMS)
    if game.name == "birdcage:4" and game.players[0] == "cut":
        cage = standard_machine(game)
        return _with_resistors(cage, _CAGE_OHMS, Meters.one_each(DROP, cage.meters.at))
    other = "a game that Short starts" if game.name == "birdcage:4" else printable(game.name)
    raise OtherGameError(
        f"The machine {NAME} is for hex:4, and for birdcage:4 with Cut first, not for {other}. "
        "Try hexanalog tune."
    )


def _with_resistors(standard: Machine, ohms: Sequence[float], meters: Meters | None = None) -> Machine:
    value = standard.wiring.value.copy()
    value[standard.wiring.is_resistor] = ohms
    return replace(standard, name=NAME, design=standard.design.with_values(value, meters), historical=False)
