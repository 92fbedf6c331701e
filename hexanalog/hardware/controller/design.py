"""The controller's circuit, which knows nothing of holes.

A bank of multiplexers lets one of the Nano's analog inputs reach a tap on any site. Through a test resistor
the Nano can also pull on that tap, which makes it an ohmmeter: a cell with a stone doesn't give way.

In a switching game, voltages can't tell which link was cut. So each link's switch has two poles, one on each
side of its resistor, the tap lies behind the first, and a second bank reaches the nodes. Either move opens
the first pole's way to the resistor, and only Cut's opens the second's too.

All the lamps share one resistor, so that no state of the drivers can draw more than one lamp's current.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import NamedTuple

from hexanalog.basics.cached import cached_property
from hexanalog.circuits.catalogue.basic import CAPACITOR, LED, RESISTOR, USB_SUPPLY
from hexanalog.circuits.catalogue.chips import MULTIPLEXER, NANO, SHIFT_REGISTER
from hexanalog.circuits.catalogue.part_type import PartType
from hexanalog.circuits.catalogue.switches import TWO_POLE_TOGGLE
from hexanalog.circuits.loads import Loads
from hexanalog.circuits.netlist import Netlist
from hexanalog.circuits.part import Part
from hexanalog.circuits.wiring import Branch, Kind
from hexanalog.games.base import Game
from hexanalog.games.hex import Hex
from hexanalog.hardware.bench import Bench

USB_VOLTS = 5.0
CONVERTER_VOLTS = 0.02  # twice the ATmega328P's typical error of two steps
_TEST_OHMS = 10e3
_LAMP_OHMS = 680.0
_BYPASS_FARADS = 100e-9
_LAMP_LINE = "lamp_line"
_LAMP_RESISTOR = "Rlamp1"
_ADDRESS_BITS = 3  # of one multiplexer
_CHANNELS = 2**_ADDRESS_BITS
# A driver's outputs 1 to 7 lie side by side, so that lamps can stand right beside them.
_LAMPS_IN_A_ROW = 7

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
    _LAMP_LINE: "A5",
}


class Link(NamedTuple):
    resistor: Branch
    tap: str
    """The net between its switch and its resistor."""


@dataclass(frozen=True)
class Controller:
    """What the Nano reads and lights on this bench."""

    bench: Bench

    @property
    def game(self) -> Game:
        return self.bench.machine.game

    @cached_property
    def links(self) -> list[Link]:
        """In board order. Hex has none."""
        netlist = self.bench.netlist
        taps = {resistor.name: resistor.nets[0] for resistor in netlist.of_type(RESISTOR)}
        switched = [branch for branch in netlist.branches_of(Kind.RESISTOR) if branch.when]
        switched.sort(key=lambda branch: branch.when)  # conditions sort by their sites
        return [Link(branch, taps[branch.name]) for branch in switched]

    @property
    def measured_nodes(self) -> Sequence[str]:
        """Those whose voltages it reads: all of a switching game's, or Hex's cells, which come first."""
        nodes = self.bench.netlist.nodes
        return nodes if self.links else nodes[: len(self.game.sites)]

    @property
    def banks(self) -> dict[str, Sequence[str]]:
        """The nets on the channels of each bank of multiplexers."""
        nodes = self.bench.netlist.node_nets[: len(self.measured_nodes)]
        if self.links:
            return {"site": [link.tap for link in self.links], "node": nodes}
        return {"site": nodes}

    @cached_property
    def lamp_rows(self) -> list[range]:
        """The lamps on each driver. There is a lamp for each site, and then one for each player."""
        sites = len(self.game.sites)
        width = _LAMPS_IN_A_ROW
        if isinstance(self.game, Hex) and self.game.columns > 3:
            width = min(self.game.columns, width)
        site_rows = [range(first, min(first + width, sites)) for first in range(0, sites, width)]
        players_row = range(sites, sites + 2)
        return [*site_rows, players_row]

    @property
    def lamp_names(self) -> tuple[str, ...]:
        return (*self.game.sites, *(player.capitalize() for player in self.game.players))


def add_controller(netlist: Netlist, controller: Controller) -> Netlist:
    netlist = add_second_poles(netlist, controller.links)
    netlist = add_nano(netlist, controller)
    for number, (bank, channels) in enumerate(controller.banks.items(), start=1):
        netlist = add_multiplexers(netlist, bank, channels)
        netlist = netlist.with_parts(
            [_resistor(f"Rtest{number}", f"{bank}_test", f"{bank}_input", _TEST_OHMS)]
        )
    return add_lamps(netlist, controller)


def add_second_poles(netlist: Netlist, links: Sequence[Link]) -> Netlist:
    """Between each link's resistor and its far node. Both throws close it, so it is open only for Cut."""
    changed = []
    for number, link in enumerate(links, start=1):
        resistor, switch = (terminal.part for terminal in netlist.terminals[link.tap])
        far_node = resistor.nets[1]
        far_lead = f"far_{number}"
        changed.append(replace(resistor, nets=(link.tap, far_lead)))
        changed.append(
            replace(switch, type=TWO_POLE_TOGGLE, nets=(*switch.nets, far_lead, far_node, far_lead))
        )
    return netlist.with_changed(changed)


def add_nano(netlist: Netlist, controller: Controller) -> Netlist:
    """Its USB cable becomes the supply."""
    plus, minus = netlist.supply.nets
    nets = {"5V": plus, "GND2": minus}
    for bank, channels in controller.banks.items():
        levels = 1 if len(channels) <= _CHANNELS else 2
        address = [f"{bank}_address_{bit}" for bit in range(levels * _ADDRESS_BITS)]
        nets |= {NANO_PINS[net]: net for net in (*address, f"{bank}_test", f"{bank}_input")}
    nets |= {NANO_PINS[net]: net for net in ("lamp_data", "lamp_latch", "lamp_clock", _LAMP_LINE)}
    nano = Part.wired("U1", NANO, nets, reference="U1", analog_inputs=(NANO_PINS[_LAMP_LINE],))
    return netlist.with_changed([replace(netlist.supply, type=USB_SUPPLY)]).with_parts([nano])


def add_multiplexers(netlist: Netlist, bank: str, channels: Sequence[str], first_bit: int = 0) -> Netlist:
    """A tree of multiplexers from these channels to the bank's input. Each level takes three address bits.

    A tree needs no enable lines, so no state of the Nano's pins can join two channels.
    """
    plus, minus = netlist.supply.nets
    groups = [channels[at : at + _CHANNELS] for at in range(0, len(channels), _CHANNELS)]
    is_root = len(groups) == 1
    outputs = [f"{bank}_input"] if is_root else [f"{bank}_group_{index + 1}" for index in range(len(groups))]
    for group, output in zip(groups, outputs, strict=True):
        nets = {"Z": output, "VCC": plus, "GND": minus, "VEE": minus, "E": minus}
        nets |= {f"Y{index}": net for index, net in enumerate(group)}
        nets |= {f"S{bit}": f"{bank}_address_{first_bit + bit}" for bit in range(_ADDRESS_BITS)}
        netlist = add_chip(netlist, MULTIPLEXER, nets)
    return netlist if is_root else add_multiplexers(netlist, bank, outputs, first_bit + _ADDRESS_BITS)


def add_lamps(netlist: Netlist, controller: Controller) -> Netlist:
    """On a chain of shift registers."""
    plus, minus = netlist.supply.nets
    rows = controller.lamp_rows
    for index, row in enumerate(rows):
        nets = {
            "VCC": plus,
            "MR": plus,
            "GND": minus,
            "OE": minus,
            "SHCP": "lamp_clock",
            "STCP": "lamp_latch",
        }
        nets |= {f"Q{output}": f"lamp_{lamp + 1}" for output, lamp in enumerate(row, start=1)}
        nets["DS"] = f"lamp_data_{index}" if index else "lamp_data"
        if index + 1 < len(rows):
            nets["Q7S"] = f"lamp_data_{index + 1}"
        netlist = add_chip(netlist, SHIFT_REGISTER, nets)
    return netlist.with_parts([_resistor(_LAMP_RESISTOR, _LAMP_LINE, minus, _LAMP_OHMS), *_lamps(controller)])


def add_chip(netlist: Netlist, chip_type: PartType, nets: dict[str, str]) -> Netlist:
    """With a capacitor across the supply, which has the chip's number."""
    number = next(number for number in count(1) if f"U{number}" not in netlist.devices)
    chip = Part.wired(f"U{number}", chip_type, nets, reference=f"U{number}")
    capacitor = Part(f"C{number}", CAPACITOR, netlist.supply.nets, _BYPASS_FARADS, reference=f"C{number}")
    return netlist.with_parts([chip, capacitor])


def _lamps(controller: Controller) -> Iterator[Part]:
    for index, label in enumerate(controller.lamp_names):
        name = f"D{index + 1}"
        site = label if index < len(controller.game.sites) else None
        yield Part(name, LED, (f"lamp_{index + 1}", _LAMP_LINE), reference=name, site=site, label=label)


def _resistor(name: str, one: str, other: str, ohms: float) -> Part:
    return Part(name, RESISTOR, (one, other), ohms, reference=name)


def usb_budget(netlist: Netlist, loads: Loads) -> dict[str, float]:
    """The most amps that each part of a kit with a controller can draw."""
    drawn = {name: loads.drawn_by(device) for name, device in netlist.devices.items()}
    nano = drawn.pop(netlist.of_type(NANO)[0].name)
    lamps = drawn.pop(_LAMP_RESISTOR)
    return {
        "the resistor network": loads.network_amps,
        "the Nano": nano,
        "the lamps": lamps,
        "the chips and the test resistors": sum(drawn.values()),
    }
