"""The values beside which a build's flaws are judged."""

import numpy as np

from hexanalog.circuits.catalogue.non_linear import BULB_AMPS, BULB_VOLTS, bulb_volts
from hexanalog.hardware.real.flaws import Flaws
from hexanalog.hardware.usual_values import at_kit_values
from hexanalog.machines.machine import Machine
from hexanalog.machines.read import Simulation
from hexanalog.machines.values import Values

# As shares of a bulb's rated current. At half it glows orange, and a little over the whole does it no harm.
_GLOWING = 0.5
_SAFE = 1.09


def at_values_for(flaws: Flaws, machine: Machine) -> Machine:
    """Unless someone has chosen its values, the machine on ones that suit these flaws.

    A tolerance is a share, and suits any. A switch of 120 Ω means nothing beside resistors of 1 Ω.
    """
    if machine.has_chosen_values:
        return machine
    if flaws.bulbs:
        return machine.at(Values(supply=_supply_for_bulbs(machine)))
    if flaws.have_ohms or flaws.offset:
        return at_kit_values(machine)
    return machine


def _supply_for_bulbs(machine: Machine) -> float:
    """The most that can burn no bulb in any position, or more if the empty board would stay dark."""
    wiring = machine.wiring
    least_ohms = float(wiring.value[machine.resistors].min(initial=np.inf))
    if least_ohms == np.inf:
        return BULB_VOLTS
    safe = bulb_volts(_SAFE * BULB_AMPS) + _SAFE * BULB_AMPS * least_ohms

    empty = Simulation(machine, machine.quick_solver).read(machine.game.start())
    if empty.point is None:
        return safe
    resistors = empty.circuit.resistors
    ohms = wiring.value[resistors]
    shares_of_supply = np.abs(empty.point.branch_amps[resistors]) * ohms / machine.supply
    volts_to_glow = bulb_volts(_GLOWING * BULB_AMPS) + _GLOWING * BULB_AMPS * ohms
    glow_per_volt = float((shares_of_supply / volts_to_glow).max(initial=0))
    glowing = 1 / glow_per_volt if glow_per_volt > 1e-6 else 0.0
    return float(f"{max(safe, glowing):.3g}")
