"""What to order for a kit, in the packs that shops sell."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from hexanalog.basics.phrases import counted
from hexanalog.basics.quantities import percent, si
from hexanalog.hardware.controller.devices import CAPACITOR, DRIVER, LED, MODELS, MULTIPLEXER, NANO
from hexanalog.hardware.kit import Kit, Part
from hexanalog.hardware.kit_files import move_wire_count, resistor_counts
from hexanalog.hardware.resistors import colour_bands, series_of

_JUMPER_CENTIMETRES, _JUMPERS_IN_A_PACK, _SPARE = (10, 20, 30), 40, 1.05
# A CD4051B's channel may have 1,050 Ω, and a 74HC4051's 180 Ω. The ohmmeter allows 580 Ω for two in series.
_NOTES = {
    MULTIPLEXER: "a 74HCT4051 will do, but not a CD4051B: its resistance is too high for moves to be sensed",
    DRIVER: "a 74HCT595 will do",
}


class Item(NamedTuple):
    needed: int
    order: str
    what: str
    note: str = ""
    bands: tuple[str, ...] = ()


def shopping_list(kit: Kit) -> Iterator[Item]:
    for ohms, count in resistor_counts(kit).items():
        what = f"Resistor, {si(ohms, 'Ω')}, {percent(kit.tolerance)}, {si(kit.watts, 'W')}, with leads"
        bands = tuple(colour_bands(ohms, kit.tolerance))
        order = _packs(count, 100 if count > 28 else 10)
        yield Item(count, order, f"{what} ({series_of(ohms) or 'no common series'})", ", ".join(bands), bands)
    yield Item(kit.boards, str(kit.boards), "Breadboard, 830 points")
    for centimetres, count in sorted(Counter(map(_jumper_length, kit.of_kind("wire"))).items()):
        if centimetres in _JUMPER_CENTIMETRES:
            what = f"Jumper wire, {centimetres} cm, with a pin at each end"
            yield Item(count, _packs(count, _JUMPERS_IN_A_PACK), what, "for the build")
        else:
            order = f"{math.ceil(count * centimetres / 100)} m of solid 22 AWG wire"
            yield Item(count, order, f"Wire, {centimetres} cm", "cut it to length, and strip its ends")
    if count := move_wire_count(kit):
        what = "Jumper wire, flexible, 20 cm, with a pin at each end"
        yield Item(count, _packs(count, _JUMPERS_IN_A_PACK), what, "for the moves of the longest game")
    for kind, count in Counter(part.kind for part in kit.devices if part.kind != "resistor").items():
        order = _packs(count, 10) if kind in (LED, CAPACITOR) else str(count + (kind != NANO))
        yield Item(count, order, MODELS[kind].description, _NOTES.get(kind, ""))
    if kit.controller:
        yield Item(1, "1", "USB cable that fits the Nano and carries data", "it is the supply too")
    else:
        amps = si(kit.bench.stress(kit.tolerance).supply_amps, "A")
        yield Item(1, "1", f"Supply, {si(kit.supply, 'V')}, with a pin on each lead", f"good for {amps}")


def _packs(count: int, size: int) -> str:
    return f"{counted(math.ceil(count * _SPARE / size), 'pack')} of {size}"


def _jumper_length(wire: Part) -> int:
    """With a bow in it, and two centimetres to go down into the holes."""
    return 10 * math.ceil((abs(wire.start.place - wire.end.place) * 0.254 * 1.15 + 2) / 10)
