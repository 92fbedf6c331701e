"""Our own Bird Cage: Shannon's 25 links, read by their drops, with resistors that `tune` found."""

from dataclasses import replace
from functools import lru_cache

from hexanalog.basics.phrases import printable
from hexanalog.games.base import Game
from hexanalog.machines.machine import Machine, OtherGameError
from hexanalog.machines.meters import DROP, Meters
from hexanalog.machines.standard import standard_machine

NAME = "unbeaten"
# Each link's resistor in standard ones, row by row from the bottom.
_OHMS = (
    *(0.825, 0.511, 0.499, 0.976),
    *(0.845, 0.576, 0.845),
    *(1.3, 2.43, 1.74, 1.21),
    *(0.909, 0.866, 1.21),
    *(0.931, 0.909, 0.75, 1.62),
    *(1.05, 0.562, 0.976),
    *(0.953, 0.487, 0.511, 0.976),
)


@lru_cache(maxsize=1)
def unbeaten_machine(game: Game) -> Machine:
    cage = standard_machine(game) if game.name == "birdcage:4" else None
    if cage is None or game.players[0] != "cut":
        other = "a game that Short starts" if cage else printable(game.name)
        raise OtherGameError(
            f"The machine {NAME} is for birdcage:4 with Cut first, not for {other}. Try hexanalog tune."
        )
    value = cage.wiring.value.copy()
    value[cage.meters.at] = _OHMS
    design = cage.design.with_values(value, Meters.one_each(DROP, cage.meters.at))
    return replace(cage, name=NAME, design=design, historical=False)
