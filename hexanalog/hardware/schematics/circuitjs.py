"""A sheet for CircuitJS, Paul Falstad's simulator in the browser, as a file and as a link."""

import re
from collections.abc import Iterator

from hexanalog.circuits.spice_names import spice_names
from hexanalog.hardware.schematics.sheet import LENGTH, Sheet

_PAGE = "https://www.falstad.com/circuit/circuitjs.html"
_PIXELS = 16
_PLAIN = "[A-Za-z0-9_-]{1,30}"
_CENTRE_OFF, _OFF = 1, 2
_LINK_ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+-"


def circuitjs_text(sheet: Sheet) -> str:
    wiring, volts = sheet.netlist.wiring, sheet.netlist.supply.value
    spelled = spice_names(wiring).nodes
    spellings = zip(wiring.nodes, spelled, strict=True)
    names = [name if re.fullmatch(_PLAIN, name) else spelling for name, spelling in spellings]
    if len(set(names)) < len(names):
        names = spelled
    # A loop of closed switches stops the simulator, so each bypass has a trace of resistance.
    trace = float(f"{wiring.value[wiring.is_resistor].min() * 1e-7:.3g}")

    def element(kind: str, start: complex, end: complex, values: str) -> str:
        points = (round(axis * _PIXELS) for point in (start, end) for axis in (point.real, point.imag))
        return f"{kind} {' '.join(map(str, points))} {values}"

    supply = sheet.supply
    lines = [
        f"$ 1 0.000005 10.2 50 {volts!r} 50 5e-11",
        element("R", supply.start, supply.start - 2j, f"0 0 40 {volts!r} 0 0 0.5"),
        element("g", supply.end, supply.end + 1j, "0 0"),
        *(element("w", *ends, "0") for ends in sheet.wires),
        *(element("r", *ends, f"0 {trace!r}") for ends in sheet.bypasses),
    ]
    for part in sheet.resistors:
        lines.append(element("r", part.start, part.end, f"0 {float(wiring.value[part.branch])!r}"))
    for _, start, way, thrown in sheet.switches:
        setting = f"{_CENTRE_OFF} {_OFF if thrown is None else thrown} false 0 2"
        lines.append(element("S", start, start + LENGTH * way, setting))
    joints = {point for ends in sheet.wires for point in ends}
    for node, at, way in sheet.tags:
        aside = -1 - 1j if at in joints and way == 1 else way
        lines.append(element("207", at, at + 2 * aside, f"4 {names[node]}"))
    for site, start, way, _ in sheet.switches:
        if (name := sheet.game.sites[site]) not in sheet.netlist.nodes:  # a cell has its node's label
            caption = re.sub("[^A-Za-z0-9_-]", "_", name[:30])
            at = start + 2 * way + (1.5 if way.imag else -1 - 1.5j)
            lines.append(element("x", at, at + 1, f"4 18 {caption}"))
    return "\n".join([*lines, ""])


def circuitjs_link(text: str) -> str:
    bits = "".join(format(value, f"0{width}b")[::-1] for value, width in _lz_codes(text))
    bits += "0" * (6 - len(bits) % 6)
    letters = (_LINK_ALPHABET[int(bits[at : at + 6], 2)] for at in range(0, len(bits), 6))
    return f"{_PAGE}?ctz={''.join(letters)}"


def _lz_codes(text: str) -> Iterator[tuple[int, int]]:
    """LZString's codes for ASCII text, with their widths: LZW, with each letter spelled out at first use."""
    spell, end = 0, 2
    codes = {text[0]: end + 1}
    spelled: set[str] = set()
    start, known = 0, end  # the greatest code that the reader has
    while start < len(text):
        stop = start + 1
        while stop < len(text) and text[start : stop + 1] in codes:
            stop += 1
        phrase = text[start:stop]
        if len(phrase) > 1 or phrase in spelled:
            yield codes[phrase], known.bit_length()
        else:
            yield spell, known.bit_length()
            yield ord(phrase), 8
            spelled.add(phrase)
            known += 1
        known += 1
        # The reader numbers a new letter before the phrase that it ends.
        for entry in (text[stop : stop + 1], text[start : stop + 1]):
            codes.setdefault(entry, end + 1 + len(codes))
        start = stop
    yield end, known.bit_length()
