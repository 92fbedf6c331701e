"""Which machines the controller can read."""

import numpy as np

from hexanalog.basics.errors import InputError, TooLargeError
from hexanalog.basics.phrases import printable, quoted
from hexanalog.basics.quantities import si
from hexanalog.circuits.catalogue.chips import NANO
from hexanalog.circuits.wiring import Kind
from hexanalog.games.base import Game
from hexanalog.games.hex import Hex
from hexanalog.games.misere import Misere
from hexanalog.games.position import Position
from hexanalog.games.switching import SwitchingGame
from hexanalog.hardware.bench import Bench
from hexanalog.hardware.controller.design import USB_VOLTS, Controller
from hexanalog.machines.meters import CURRENT, DROP, VOLTAGE

MAX_CHANNELS = 64  # in a bank: eight multiplexers, and a ninth that chooses among them
# The ohmmeter must tell a resistor from its own multiplexers.
_LEAST_CELL_OHMS = 750.0
_LEAST_LINK_OHMS = 2e3
# A 74HC4051 may leak 0.4 µA at 25 °C. In 25 kΩ that makes 10 mV, which is the converter's own error.
_MOST_LINK_OHMS = 25e3
# The same for a corner's four resistors. It keeps a cell within the 10 kΩ that the converter is made for.
_MOST_CELL_OHMS = _MOST_LINK_OHMS / 4


def controller_for(name: str, bench: Bench, position: Position) -> Controller:
    """Raises InputError, with the reason, if the Nano couldn't read this machine or apply its rule."""
    if str(name).strip().lower() != NANO.name:
        raise InputError(f"`controller` must be {NANO.name}, not {quoted(name)}.")
    controller = Controller(bench)
    _check_size(controller)
    why = _why_unreadable(bench, position)
    if why:
        raise InputError(f"The controller can't be added to this machine: {why}.")
    _check_ohms(controller)
    return controller


def _check_size(controller: Controller) -> None:
    game = controller.game
    count = max(len(game.sites), len(controller.measured_nodes))
    if count > MAX_CHANNELS:
        what = "sites" if count == len(game.sites) else "nodes"
        raise TooLargeError(
            f"{printable(game.name)} is too large for the controller: it has {count} {what}, "
            f"and the limit is {MAX_CHANNELS}."
        )


def _why_unreadable(bench: Bench, position: Position) -> str | None:
    machine = bench.machine
    if machine.selector.name != _firmware_selector(position.game):
        return "its firmware knows only the weakest link in Hex or Tate, and the greatest signal among links"
    if not (machine.has_standard_branches and _reads_own_sites(bench)):
        return "it reads the standard wiring, of any values, with one meter on each site's own cell or link"
    if bench.supply != USB_VOLTS:
        return f"it feeds the board from USB, so `supply` must be {USB_VOLTS:g}"
    stone_counts = [len(sites) for sites in position.stones.values()]
    if position.game.mover_by_count(*stone_counts) != position.mover:
        return "it tells whose turn it is by counting the moves, which a pass or a swap upsets"
    return None


def _firmware_selector(game: Game) -> str | None:
    """The name of the rule that the firmware has for this game, if it has one."""
    if isinstance(game, SwitchingGame):
        return "greatest"
    if isinstance(game, Hex) and not isinstance(game, Misere):
        return "weakest-link"
    return None


def _reads_own_sites(bench: Bench) -> bool:
    meters = bench.machine.meters
    wiring = bench.machine.wiring
    sites = np.arange(len(bench.machine.game.sites))
    if not isinstance(bench.machine.game, SwitchingGame):
        return meters.plain == VOLTAGE and np.array_equal(meters.at, sites)
    if not np.isin(meters.quantity, (DROP, CURRENT)).all():
        return False
    are_across_own_links = np.array_equal(wiring.sites[meters.at, 0], sites)
    are_alike_for_both_players = np.array_equal(*meters.weights)
    return bool(are_across_own_links and are_alike_for_both_players and (meters.weights > 0).all())


def _check_ohms(controller: Controller) -> None:
    for link in controller.links:
        _check_range(link.resistor.name, link.resistor.value, _LEAST_LINK_OHMS, _MOST_LINK_OHMS)
    if controller.links:
        return
    resistors = controller.bench.netlist.branches_of(Kind.RESISTOR)
    for node, cell in enumerate(controller.measured_nodes):
        siemens = sum(1 / resistor.value for resistor in resistors if node in resistor.ends)
        ohms = round(1 / siemens, 6)  # so that a value right on the limit passes
        _check_range(f"the resistors at {cell}, in parallel,", ohms, _LEAST_CELL_OHMS, _MOST_CELL_OHMS)


def _check_range(what: str, ohms: float, least: float, most: float) -> None:
    rule = f"{printable(what)} must have from {si(least, 'Ω')} to {si(most, 'Ω')}, not {si(ohms, 'Ω')}"
    if ohms < least:
        raise InputError(
            f"The controller senses moves as an ohmmeter does, so {rule}. Raise `ohms`, or that part's value."
        )
    if ohms > most:
        raise InputError(
            "High resistances are misread, since the multiplexers leak and the Nano's converter draws "
            f"on its input. So {rule}. Lower `ohms`, or that part's value."
        )
