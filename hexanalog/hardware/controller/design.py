"""The controller's circuit, which knows nothing of holes.

A bank of multiplexers lets one of the Nano's analog inputs reach a tap on any site. Through a test resistor
the Nano can also pull on that tap, which makes it an ohmmeter: a cell with a stone doesn't give way.

In a switching game, voltages can't tell which link was cut. So each link has a wire of its own in series with
its resistor, the tap lies between the two, and a second bank reaches the nodes. Either move pulls the wire
out, and only Cut pulls the resistor too.

All the lamps share one resistor, so that no state of the drivers can draw more than one lamp's current.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hexanalog.basics.cached import cached_property
from hexanalog.basics.errors import InputError, TooLargeError
from hexanalog.basics.phrases import printable, quoted
from hexanalog.basics.quantities import si
from hexanalog.circuits.netlist import Component
from hexanalog.games.base import Game
from hexanalog.games.hex import Hex
from hexanalog.games.misere import Misere
from hexanalog.games.position import Position
from hexanalog.games.switching import SwitchingGame
from hexanalog.hardware.bench import Bench
from hexanalog.hardware.controller.devices import CAPACITOR, DRIVER, LED, MULTIPLEXER, NANO
from hexanalog.machines.meters import CURRENT, VOLTAGE

# A node of the kit by its number, or one of the controller's own nets by its name.
Net = int | str

USB_VOLTS, USB_AMPS = 5.0, 0.5
MAX_CHANNELS = 64  # in a bank: eight multiplexers, and a ninth that chooses among them
TEST_OHMS, LAMP_OHMS = 10e3, 680.0
LAMP_LINE = "lamp_line"
NANO_PINS = {
    **{f"site_address_{bit}": f"D{2 + bit}" for bit in range(6)},
    **{f"node_address_{bit}": pin for bit, pin in enumerate(("D8", "D9", "D10", "A0", "A1", "A2"))},
    "site_test": "A3",
    "node_test": "A4",
    "site_input": "A6",
    "node_input": "A7",
    "lamp_data": "D11",
    "lamp_latch": "D12",
    "lamp_clock": "D13",
    LAMP_LINE: "A5",
}
CONVERTER_VOLTS = 0.02  # twice the ATmega328P's typical error of two steps
# The ohmmeter must tell a resistor from its own multiplexers.
_LEAST_CELL_OHMS = 750.0
_LEAST_LINK_OHMS = 2e3
# A 74HC4051 may leak 0.4 µA at 25 °C. In 25 kΩ that makes 10 mV, which is the converter's own error.
_MOST_LINK_OHMS = 25e3
# The same for a corner's four resistors. It keeps a cell within the 10 kΩ that the converter is made for.
_MOST_CELL_OHMS = _MOST_LINK_OHMS / 4
# Arduino gives 19 mA for the Nano, and this allows for a copy with a hungrier USB chip.
_NANO_AMPS, _CHIP_AMPS = 0.05, 0.2e-3
# A driver's outputs 1 to 7 lie side by side, so that lamps can stand right beside them.
_LAMPS_IN_A_ROW = 7


class Device(NamedTuple):
    """`nets` are by the names of the pins. A pin that isn't there is left open."""

    name: str
    kind: str
    nets: dict[str, Net]
    label: str = ""
    ohms: float = 0.0


class Link(NamedTuple):
    """`wire` runs from the resistor's first node to the tap, and the resistor from there to its second."""

    wire: str
    resistor: Component
    tap: str


@dataclass(frozen=True)
class Controller:
    bench: Bench

    @property
    def game(self) -> Game:
        return self.bench.machine.game

    @cached_property
    def links(self) -> list[Link]:
        """In board order. Hex has none."""
        switched = {part.when[0].site: part for part in self.bench.netlist.of_kind("resistor") if part.when}
        return [Link(f"L_{self.game.sites[at]}", switched[at], f"tap_{at + 1}") for at in sorted(switched)]

    @property
    def measured(self) -> Sequence[str]:
        """The nodes whose voltages it reads: the kit's first so many."""
        nodes = self.bench.netlist.nodes
        return nodes if self.links else nodes[: len(self.game.sites)]

    @cached_property
    def lamp_rows(self) -> list[range]:
        """The lamps on each driver. There is a lamp for each site, and then one for each player."""
        count, game = len(self.game.sites), self.game
        width = (
            min(game.columns, _LAMPS_IN_A_ROW)
            if isinstance(game, Hex) and game.columns > 3
            else _LAMPS_IN_A_ROW
        )
        return [*(range(count)[at : at + width] for at in range(0, count, width)), range(count, count + 2)]

    @property
    def lamp_names(self) -> tuple[str, ...]:
        return (*self.game.sites, *(player.capitalize() for player in self.game.players))

    @cached_property
    def devices(self) -> dict[str, Device]:
        plus, minus = self.bench.netlist.supply.pins
        nodes = range(len(self.measured))
        banks: dict[str, Sequence[Net]] = {"site": nodes}
        if self.links:
            banks = {"site": [link.tap for link in self.links], "node": nodes}
        wired = [*(chip for bank in banks.items() for chip in self._bank(*bank)), *self._drivers()]
        chips = [Device(f"U{number}", *chip) for number, chip in enumerate(wired, start=2)]
        others = [Device(f"C{chip.name[1:]}", CAPACITOR, {"1": plus, "2": minus}) for chip in chips]
        others += [
            Device(f"Rtest{number}", "resistor", {"1": f"{bank}_test", "2": f"{bank}_input"}, ohms=TEST_OHMS)
            for number, bank in enumerate(banks, start=1)
        ]
        others.append(Device("Rlamp1", "resistor", {"1": LAMP_LINE, "2": minus}, ohms=LAMP_OHMS))
        others += [
            Device(f"D{number}", LED, {"A": f"lamp_{number}", "K": LAMP_LINE}, name)
            for number, name in enumerate(self.lamp_names, start=1)
        ]
        used = {net for device in (*chips, *others) for net in device.nets.values()}
        pins: dict[str, Net] = {pin: net for net, pin in NANO_PINS.items() if net in used}
        nano = Device("U1", NANO, pins | {"5V": plus, "GND2": minus})
        return {device.name: device for device in (nano, *chips, *others)}

    def budget(self, tolerance: float) -> dict[str, float]:
        """The most amps that each part of the kit can draw from USB."""
        chips = sum(device.kind in (MULTIPLEXER, DRIVER) for device in self.devices.values())
        return {
            "the resistor network": self.bench.stress(tolerance).supply_amps,
            "the Nano": _NANO_AMPS,
            "the lamps": USB_VOLTS / LAMP_OHMS,
            "the chips and the test resistors": chips * _CHIP_AMPS + 2 * USB_VOLTS / TEST_OHMS,
        }

    def _bank(self, bank: str, nets: Sequence[Net], bit: int = 0) -> Iterator[tuple[str, dict[str, Net]]]:
        """A tree needs no enable lines, so no state of the Nano's pins can join two channels."""
        plus, minus = self.bench.netlist.supply.pins
        groups = [nets[at : at + 8] for at in range(0, len(nets), 8)]
        outputs = [f"{bank}_group_{n + 1}" for n in range(len(groups))] if groups[1:] else [f"{bank}_input"]
        for group, output in zip(groups, outputs, strict=True):
            pins: dict[str, Net] = {f"Y{index}": net for index, net in enumerate(group)}
            pins |= {f"S{index}": f"{bank}_address_{bit + index}" for index in range(3)}
            yield MULTIPLEXER, pins | {"Z": output, "VCC": plus, "GND": minus, "VEE": minus, "E": minus}
        if groups[1:]:
            yield from self._bank(bank, outputs, bit + 3)

    def _drivers(self) -> Iterator[tuple[str, dict[str, Net]]]:
        plus, minus = self.bench.netlist.supply.pins
        for index, row in enumerate(self.lamp_rows):
            pins: dict[str, Net] = {f"Q{at}": f"lamp_{lamp + 1}" for at, lamp in enumerate(row, start=1)}
            pins["DS"] = f"lamp_data_{index}" if index else "lamp_data"
            if row is not self.lamp_rows[-1]:
                pins["Q7S"] = f"lamp_data_{index + 1}"
            pins |= {"SHCP": "lamp_clock", "STCP": "lamp_latch"}
            yield DRIVER, pins | {"VCC": plus, "MR": plus, "GND": minus, "OE": minus}


def controller_for(name: str, bench: Bench, position: Position) -> Controller:
    """Raises InputError, with the reason, if the Nano couldn't read this machine or apply its rule."""
    if str(name).strip().lower() != NANO:
        raise InputError(f"`controller` must be {NANO}, not {quoted(name)}.")
    controller, machine, game = Controller(bench), bench.machine, position.game
    if (count := max(len(game.sites), len(controller.measured))) > MAX_CHANNELS:
        raise TooLargeError(
            f"{printable(game.name)} is too large for the controller: it has {count} "
            f"{'sites' if count == len(game.sites) else 'nodes'}, and the limit is {MAX_CHANNELS}."
        )
    rule = "greatest" if isinstance(game, SwitchingGame) else "weakest-link"
    if machine.selector.name != rule or type(game) is Misere or not isinstance(game, (Hex, SwitchingGame)):
        why = "its firmware knows only the weakest link in Hex or Tate, and the greatest signal among links"
    elif not (machine.has_standard_branches and _reads_own_sites(bench)):
        why = "it reads the standard wiring, of any values, with one meter on each site's own cell or link"
    elif bench.supply != USB_VOLTS:
        why = f"it feeds the board from USB, so `supply` must be {USB_VOLTS:g}"
    elif game.mover_by_count(*map(len, position.stones.values())) != position.mover:
        why = "it tells whose turn it is by counting the moves, which a pass or a swap upsets"
    else:
        _check_ohms(controller)
        return controller
    raise InputError(f"The controller can't be added to this machine: {why}.")


def _reads_own_sites(bench: Bench) -> bool:
    meters, wiring = bench.machine.meters, bench.machine.wiring
    sites = np.arange(len(bench.machine.game.sites))
    if not isinstance(bench.machine.game, SwitchingGame):
        return meters.plain == VOLTAGE and np.array_equal(meters.at, sites)
    return bool(
        (meters.quantity != VOLTAGE).all()
        and np.array_equal(wiring.sites[meters.at, 0], sites)
        and (meters.weights > 0).all()
        and np.array_equal(*meters.weights)
    )


def link_gains(controller: Controller) -> list[float]:
    """What each link's drop is multiplied by to give its signal, with the greatest as 1."""
    meters, ohms = controller.bench.machine.meters, [link.resistor.value for link in controller.links]
    gains = meters.weights[0] / np.where(meters.quantity == CURRENT, ohms, 1)
    return list((gains / gains.max()).tolist())


def _check_ohms(controller: Controller) -> None:
    for link in controller.links:
        _check_range(link.resistor.name, link.resistor.value, _LEAST_LINK_OHMS, _MOST_LINK_OHMS)
    if controller.links:
        return
    resistors = controller.bench.netlist.of_kind("resistor")
    for node, cell in enumerate(controller.measured):
        siemens = sum(1 / part.value for part in resistors if node in part.pins)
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
