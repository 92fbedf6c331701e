"""The one place that says when a machine can't be beaten.

The proof, in tests/helpers/certificate.py, belongs to values and to a position, and never to a name. It
covers the proportions of the cage `unbeaten`, with Cut's moves all its own, and with resistors that are
within 1%.
"""

from typing import NamedTuple

import numpy as np

from hexanalog.basics.arrays import Floats
from hexanalog.basics.quantities import percent
from hexanalog.games.position import Position
from hexanalog.machines.machine import Machine, OtherGameError
from hexanalog.machines.meters import CURRENT, DROP
from hexanalog.machines.read import read
from hexanalog.machines.unbeaten import unbeaten_machine

PROVED_TOLERANCE = 0.01
# The proof lets each link's voltage be misread by 4 mV in 5 V, behind 8.2 kΩ in series with a cage of 10 kΩ.
_PROVED_RESOLUTION = 0.004 / 5
_PROVED_SERIES = 0.82


class Promise(NamedTuple):
    """What can be said of a machine whose values the proof is about."""

    holds: bool
    words: str


def promise(
    machine: Machine, position: Position, *, tolerance: float = 0.0, other_flaws: str = ""
) -> Promise | None:
    """None if the proof is about some other machine, or if the game is over.

    Args:
        machine: The machine, under any name and at any scale.
        position: The position from which it is to play.
        tolerance: How far each of its resistors may be off.
        other_flaws: In words, whatever else in it isn't ideal.
    """
    if position.winner or not _has_the_proved_values(machine):
        return None
    if not _is_its_own_game(machine, position):
        return _broken("only games that it has played as Cut from the first move")
    if tolerance > PROVED_TOLERANCE:
        return _broken(f"only resistors within {percent(PROVED_TOLERANCE)}")
    if other_flaws:
        return _broken(f"no build with {other_flaws}")
    when = "from here if it plays Cut" if position.moves else "if it plays Cut and moves first"
    return Promise(holds=True, words=f"It can't be beaten {when}.")


def resolution_needed(machine: Machine, series_ohms: float) -> float:
    """The volts to which each link must be read, on a kit with this resistor in series with its supply."""
    proved_series = _PROVED_SERIES * _scale(machine)
    return _PROVED_RESOLUTION * machine.supply * proved_series / max(series_ohms, proved_series)


def _broken(covered: str) -> Promise:
    return Promise(holds=False, words=f"It may lose, since the proof for its values covers {covered}.")


def _has_the_proved_values(machine: Machine) -> bool:
    try:
        proved = unbeaten_machine(machine.game)
    except OtherGameError:
        return False
    meters = machine.meters
    reads_each_link = (
        np.array_equal(meters.at, proved.meters.at) and np.isin(meters.quantity, (DROP, CURRENT)).all()
    )
    if not (machine.has_standard_branches and reads_each_link and machine.selector == proved.selector):
        return False
    ohms = machine.wiring.value[meters.at]
    gains = meters.weights[0] / np.where(meters.quantity == CURRENT, ohms, 1)
    return _are_alike(ohms / proved.wiring.value[meters.at]) and _are_alike(gains)


def _are_alike(values: Floats) -> bool:
    return bool(values[0] > 0 and np.allclose(values, values[0], rtol=1e-9, atol=0))


def _scale(machine: Machine) -> float:
    """The ohms that stand for 1 Ω of the proved cage."""
    proved = unbeaten_machine(machine.game)
    link = proved.meters.at[0]
    return float(machine.wiring.value[link] / proved.wiring.value[link])


def _is_its_own_game(machine: Machine, position: Position) -> bool:
    """Whether the machine made each of Cut's moves, and Short took a link in each of its turns."""
    if position.origin != machine.game.start():
        return False
    for before, move in zip(position.history(), position.moves, strict=False):
        is_cut = before.to_play == "cut"
        allowed = read(before, "ideal", machine=machine).candidates if is_cut else before.legal_moves
        if move not in allowed:
            return False
    return True
