"""Shannon's two wirings with resistors that were searched for, so that they never lose when they move first.

The Hex machines have 16 and 25 cells, and his rule. The Bird Cage has his 25 links, read by their drops.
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
_HEX_4_OHMS = (
    *(1.05, 0.698, 0.768, 0.294, 1.54, 0.825, 1.37, 0.698, 0.487, 1.47),  # from row 1
    *(0.453, 1.21, 0.59, 0.267, 1.54, 0.523, 0.976, 1.4, 0.715, 0.511),  # from row 2
    *(1.96, 1.02, 2.1, 1.69, 3.4, 0.619, 1.37, 1.02, 1.18, 0.768),  # from row 3
    *(0.887, 1.91, 1.96),  # along row 4
    *(0.536, 4.87, 0.825, 0.806),  # top
    *(0.665, 0.75, 0.75, 0.931),  # bottom
    *(0.634, 2.32, 0.619, 2.43),  # left
    *(3.01, 1.54, 3.83, 1.43),  # right
)
_HEX_5_OHMS = (
    *(0.255, 0.267, 0.432, 0.182, 1.87, 1.0, 1.47, 0.14, 0.13, 2.61, 2.55, 0.0953, 1.24),  # from row 1
    *(0.309, 2.67, 11.0, 4.75, 7.68, 5.9, 0.102, 0.274, 0.309, 1.02, 8.45, 1.33, 2.74),  # from row 2
    *(1.58, 0.215, 0.422, 2.55, 1.58, 6.49, 0.127, 6.81, 0.442, 0.487, 0.768, 0.205, 0.732),  # from row 3
    *(1.78, 10.2, 2.26, 0.118, 0.105, 0.412, 6.65, 3.57, 0.576, 0.232, 1.74, 8.45, 0.442),  # from row 4
    *(0.102, 11.0, 5.11, 5.11),  # along row 5
    *(6.65, 11.0, 0.118, 0.121, 0.931),  # top
    *(0.887, 10.5, 1.07, 7.15, 2.32),  # bottom
    *(1.96, 1.21, 0.0909, 0.165, 6.98),  # left
    *(4.22, 0.243, 0.402, 0.182, 0.34),  # right
)
_HEX_OHMS = {"hex:4": _HEX_4_OHMS, "hex:5": _HEX_5_OHMS}


@lru_cache(maxsize=3)
def unbeaten_machine(game: Game) -> Machine:
    if game.name in _HEX_OHMS:
        return _with_resistors(standard_machine(game), _HEX_OHMS[game.name])
    if game.name == "birdcage:4" and game.players[0] == "cut":
        cage = standard_machine(game)
        return _with_resistors(cage, _CAGE_OHMS, Meters.one_each(DROP, cage.meters.at))
    other = "a game that Short starts" if game.name == "birdcage:4" else printable(game.name)
    raise OtherGameError(
        f"The machine {NAME} is for hex:4, hex:5, and birdcage:4 with Cut first, not for {other}. "
        "Try hexanalog tune."
    )


def _with_resistors(standard: Machine, ohms: Sequence[float], meters: Meters | None = None) -> Machine:
    value = standard.wiring.value.copy()
    value[standard.wiring.is_resistor] = ohms
    return replace(standard, name=NAME, design=standard.design.with_values(value, meters), historical=False)
