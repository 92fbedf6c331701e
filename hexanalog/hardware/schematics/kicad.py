"""A sheet as a KiCad project that passes the electrical rules and simulates."""

import json
import re
import uuid
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import chain, count

from hexanalog.basics.quantities import si
from hexanalog.circuits.spice_names import spice_names
from hexanalog.hardware.controller.design import Controller, Device, Net
from hexanalog.hardware.controller.devices import CAPACITOR, MODELS, NANO
from hexanalog.hardware.schematics.kicad_library import (
    FOOTPRINTS,
    GRID_MM,
    LIBRARY,
    SWITCH_MODEL,
    VERSION,
    library_files,
    pin_numbers,
    pin_places,
    symbols,
    text_style,
)
from hexanalog.hardware.schematics.sheet import LENGTH, Placed, Sheet

PROJECT = "machine"
_ANGLES: dict[complex, int] = {1: 0, -1j: 90, -1: 180, 1j: 270}
_MARGIN, _TITLE_BLOCK = 18 + 14j, 14j
_COLUMN = 32 + 110j


def kicad_files(sheet: Sheet, controller: Controller | None) -> dict[str, str]:
    project = json.dumps({"meta": {"filename": f"{PROJECT}.kicad_pro", "version": 1}}, indent=2) + "\n"
    writer = _Writer(sheet, controller)
    own = {f"{PROJECT}.kicad_sch": writer.text(), f"{PROJECT}.kicad_pro": project}
    return own | library_files(writer.kinds)


def _place_devices(controller: Controller, corner: complex) -> Iterator[tuple[Device, complex]]:
    """Each one's centre, in columns: the chips, and then the parts with two leads."""
    at = corner
    for device in controller.devices.values():
        height = len(MODELS[device.kind].pins) // 2 + 4
        if (at - corner).imag + height > _COLUMN.imag:
            at = complex(at.real + _COLUMN.real, corner.imag)
        yield device, at + height // 2 * 1j
        at += height * 1j


class _Writer:
    def __init__(self, sheet: Sheet, controller: Controller | None) -> None:
        self._sheet, self._wiring, self._controller = sheet, sheet.netlist.wiring, controller
        points = [tag.at for tag in sheet.tags]
        beside = complex(max(p.real for p in points) + _COLUMN.real, min(p.imag for p in points))
        self._devices = list(_place_devices(controller, beside)) if controller else []
        self.kinds = list(dict.fromkeys(device.kind for device, _ in self._devices if not device.ohms))
        points += [at for _, at in self._devices]
        self._corner = complex(min(p.real for p in points), min(p.imag for p in points)) - _MARGIN
        far = complex(max(p.real for p in points), max(p.imag for p in points)) + _MARGIN + _TITLE_BLOCK
        self._size = (far - self._corner) * GRID_MM
        # The same kit gives the same bytes.
        self._ids = (uuid.uuid5(uuid.NAMESPACE_OID, f"hexanalog {number}") for number in count())
        self._root = next(self._ids)
        self._spelled = spice_names(self._wiring).nodes

    def text(self) -> str:
        lines = [
            f'(kicad_sch (version {VERSION}) (generator "hexanalog") (uuid "{self._root}")',
            f'(paper "User" {max(self._size.real, 200):.2f} {self._size.imag:.2f})',
            f"(title_block (title {_string(self._sheet.game.name)}) "
            '(comment 1 "Verified in simulation only"))',
            f"(lib_symbols\n{symbols(f'{LIBRARY}:', self.kinds)})",
            *self._connections(),
            *self._parts(),
            *(self._controller_parts(self._controller) if self._controller else ()),
            '(text "Each switch is on-off-on, with gold contacts.\\n'
            'To simulate a move, set its throw to 1, 0 (off) or 3." '
            f"(at {self._mm(self._corner + 8 + 7j)} 0) {text_style('left', size=2)} {self._id()})",
            f'(text ".op" (at {self._mm(self._corner + 8 + 9j)} 0) {text_style("left")} {self._id()})',
            '(sheet_instances (path "/" (page "1")))',
        ]
        return "\n  ".join(lines) + "\n)\n"

    def _connections(self) -> Iterator[str]:
        sheet = self._sheet
        wires = sheet.wires + sheet.bypasses
        for start, end in wires:
            points = f"(pts (xy {self._mm(start)}) (xy {self._mm(end)}))"
            yield f"(wire {points} (stroke (width 0) (type default)) {self._id()})"
        for point, meeting in Counter(chain(*wires)).items():
            if meeting > 2:
                yield f"(junction (at {self._mm(point)}) (diameter 0) (color 0 0 0 0) {self._id()})"
        yield from (self._label(*tag, 1.8) for tag in sheet.tags)

    def _label(self, net: Net, at: complex, way: complex, size: float = 1.27) -> str:
        place, side = f"(at {self._mm(at)} {_ANGLES[way]})", "left" if way == 1 else "right"
        if net == self._wiring.ground:
            return f'(global_label "GND" (shape passive) {place} {text_style(side)} {self._id()})'
        name = net if isinstance(net, str) else self._spelled[net]
        return f'(label "{name}" {place} {text_style(f"{side} bottom", size=size)} {self._id()})'

    def _controller_parts(self, controller: Controller) -> Iterator[str]:
        """They are joined by labels, and left out of the simulation."""
        drawn = {self._wiring.names[part.branch]: part for part in self._sheet.resistors}
        for link in controller.links:
            yield self._label(link.tap, drawn[link.resistor.name].start, -1, 1)
        for (name, kind, nets, label, ohms), centre in self._devices:
            for pin, place in zip(MODELS[kind].pins, pin_places(kind), strict=True):
                if pin in nets:
                    yield self._label(nets[pin], centre + place, 1 if place.real > 0 else -1)
                else:
                    yield f"(no_connect (at {self._mm(centre + place)}) {self._id()})"
            usual = {CAPACITOR: "100nF", NANO: "Nano"}.get(kind, kind.upper())
            value = _marking(ohms) if ohms else label or usual
            part = Placed(0, centre - LENGTH / 2, 1)
            yield self._symbol("R" if ohms else kind, name, value, part, {"Sim.Enable": "0"})
        notes = ["V1 stands for the Nano's 5 V pin. Fit no other supply."]
        notes += [
            "Cut must also part a link's resistor from its far node, so a real switch needs a second "
            "pole for that."
        ] * bool(controller.links)
        at = self._mm(self._corner + 8 + 5j)
        yield f'(text "{" ".join(notes)}" (at {at} 0) {text_style("left", size=2)} {self._id()})'

    def _parts(self) -> Iterator[str]:
        sheet, wiring, volts = self._sheet, self._wiring, self._sheet.netlist.supply.value
        supply = {"Sim.Device": "V", "Sim.Type": "DC", "Sim.Pins": "1=+ 2=-", "Sim.Params": f"dc={volts!r}"}
        yield self._symbol("Supply", "V1", f"{volts:g}V", sheet.supply, supply)
        for number, part in enumerate(sorted(sheet.resistors), start=1):
            ohms = float(wiring.value[part.branch])
            model = {"Sim.Device": "R", "Sim.Pins": "1=+ 2=-", "Sim.Params": f"r={ohms!r}"}
            yield self._symbol(
                "R", f"R{number}", _marking(ohms), part, {"Part": wiring.names[part.branch]} | model
            )
        switches = sorted(sheet.switches, key=lambda switch: switch.site)
        for number, (site, start, way, thrown) in enumerate(switches, start=1):
            fields = {
                "Sim.Library": SWITCH_MODEL,
                "Sim.Name": "on_off_on",
                "Sim.Device": "SUBCKT",
                "Sim.Pins": "1=one 2=common 3=three",
                "Sim.Params": f"throw={0 if thrown is None else 1 + 2 * thrown}",
            }
            placed = Placed(site, start, way)
            yield self._symbol("Switch", f"SW{number}", sheet.game.sites[site], placed, fields)

    def _symbol(self, kind: str, reference: str, value: str, part: Placed, hidden: Mapping[str, str]) -> str:
        centre, upright = part.start + part.way * LENGTH / 2, bool(part.way.imag)
        numbers = pin_numbers(kind) if kind in MODELS else range(1, 4 if kind == "Switch" else 3)
        reach = 1.3 if kind == "R" else len(numbers) // 4 + 1.7
        # A field turns with its symbol, so one on an upright symbol is turned back.
        beside = centre + (reach + 1.2 - 0.4j if upright else -1j * (reach + 0.7))
        shown = {"Reference": (reference, beside), "Value": (value, beside + 0.8j)}
        fields = [
            f'(property "{name}" {_string(text)} (at {self._mm(at)} {90 * upright}) {text_style()})'
            for name, (text, at) in shown.items()
        ] + [
            f'(property "{name}" {_string(text)} (at {self._mm(centre)} 0) {text_style(hidden=True)})'
            for name, text in ({"Footprint": FOOTPRINTS[kind]} | dict(hidden)).items()
        ]
        pins = [f'(pin "{pin}" {self._id()})' for pin in numbers]
        head = f'(symbol (lib_id "{LIBRARY}:{kind}") (at {self._mm(centre)} {_ANGLES[part.way]}) (unit 1)'
        head += f" (in_bom yes) (on_board yes) {self._id()}"
        path = f'(path "/{self._root}" (reference "{reference}") (unit 1))'
        return "\n    ".join([head, *fields, *pins, f'(instances (project "{PROJECT}" {path})))'])

    def _mm(self, point: complex) -> str:
        shifted = (point - self._corner) * GRID_MM
        return f"{shifted.real:.3f} {shifted.imag:.3f}"

    def _id(self) -> str:
        return f'(uuid "{next(self._ids)}")'


def _marking(ohms: float) -> str:
    return re.sub("[ Ω]", "", si(ohms, ""))


def _string(text: str) -> str:
    """KiCad takes ${x} for a variable and ~{x} for markup, so braces go, with all that needs an escape."""
    plain = "".join(char if char.isprintable() else " " for char in text)
    return '"' + plain.translate(str.maketrans({"{": "(", "}": ")", "\\": "/", '"': "'"})) + '"'
