"""The schematic of a selector's circuit: the ramp, the chain, and a few of its stages."""

from hexanalog.games.position import FREE, Position
from hexanalog.hardware.real.selector_circuit import ramp_falls
from hexanalog.machines.machine import Machine
from hexanalog.machines.selectors.extreme import Greatest
from hexanalog.views.colours import ANSWER, CURRENT, FAINT, INK, PAPER
from hexanalog.views.pictures.annotation import shortened
from hexanalog.views.pictures.scene import Circle, Label, Line, Polygon, Scene, Shape, rectangle
from hexanalog.views.pictures.symbols import ground_symbol, resistor
from hexanalog.views.wording import position_title

_CHAIN, _RAMP = 400, 40  # where these two lines run down the page
_NOTES = (
    "A dashed line works a contact. It swings from the chain to the lamp when its comparator trips.",
    "A tripped stage breaks the chain, which stops the ramp and starves the stages below it.",
)
_WEAKEST_NOTE = "While the sides are apart, the timer soon hands the chain back, and the cell stays closed."


def selector_schematic(machine: Machine, position: Position, lit: str | None) -> Scene:
    free = [site for site, state in zip(position.game.sites, position.board, strict=True) if state == FREE]
    is_weakest = not isinstance(machine.selector, Greatest)
    falls = ramp_falls(machine, position)
    title = f"The selector for the {machine.selector.level_name.replace('saddle voltage', 'weakest link')}"
    scene = Scene(title=f"{title}: {position_title(position)}")
    scene.add(Label(-110 - 75j, title, 21, anchor="start", bold=True))
    subtitle = f"{position_title(position)}: one stage for each of {len(free)} free sites"
    scene.add(Label(-110 - 48j, subtitle, 15, anchor="start"))
    scene.add(Label(_CHAIN - 15j, "+5 V, on Start", 13), Circle(_CHAIN, 3.5, INK))

    y, last = 0.0, -1
    for index in sorted({0, free.index(lit) if lit else 0, len(free) - 1}):
        if skipped := index - last - 1:
            scene.add(Line([complex(_CHAIN, y), complex(_CHAIN, y + 50)], INK, 2.2, dashed=True))
            scene.add(Label(complex(_CHAIN + 14, y + 25), f"{skipped} more like it", 13, FAINT, "start"))
            y += 50
        scene.add(*_stage(complex(0, y), free[index], free[index] == lit, falls, is_weakest))
        y, last = y + (190 if is_weakest else 130), index

    box = complex(220, y + 40)
    scene.add(Line([complex(_CHAIN, y), complex(_CHAIN, box.imag), box + 100], INK, 2.2))
    scene.add(Line([box - 100, complex(_RAMP, box.imag), complex(_RAMP, 78)], CURRENT, 2.2))
    scene.add(*_block(box, 200, f"ramp, which {'falls' if falls else 'rises'}", "while the chain is whole"))
    if is_weakest:
        copy = complex(700, box.imag)
        scene.add(*_block(copy, 290, "a copy of the board", "feeds the timers until the sides join"))
    for line, note in enumerate([*_NOTES, *[_WEAKEST_NOTE] * is_weakest]):
        scene.add(Label(complex(-110, y + 100 + 20 * line), note, 13, FAINT, "start"))
    return scene


def _stage(top: complex, site: str, is_lit: bool, falls: bool, is_weakest: bool) -> list[Shape]:
    amplifier, hinge, name = top + 150 + 60j, top + _CHAIN + 35j, shortened(site, 12)
    signal, ramp, lamp = amplifier - 35 - 18j, amplifier - 35 + 18j, hinge + 250 + 50j
    served, bottom = hinge + 50 + 50j, top + _CHAIN + (190j if is_weakest else 130j)
    shapes: list[Shape] = [
        Line([signal - 125, signal]),
        Label(signal - 132, f"signal of {name}", 13, anchor="end"),
        Line([complex(_RAMP, ramp.imag), ramp], CURRENT, 2.2),
        Circle(complex(_RAMP, ramp.imag), 4, CURRENT),
        Polygon([amplifier - 35 - 36j, amplifier - 35 + 36j, amplifier + 40], PAPER, INK, 1.5),
        *(Label(at + 11, sign, 15) for at, sign in zip((signal, ramp), "+−" if falls else "−+", strict=True)),
        Label(amplifier + 50j, "comparator", 12, FAINT),
        Line([amplifier + 40, hinge + 25j + 25 * is_lit], INK, 1.2, dashed=True),
        Line([top + _CHAIN, hinge, served if is_lit else hinge + 50j], INK, 2.2),
        Line([hinge + 50j, bottom], INK, 2.2),
        *(Circle(at, 4, PAPER, INK, 1.5) for at in (hinge, hinge + 50j, served)),
        Line([served + 4, served + 70]),
        *resistor(served + 70, lamp - 16, 50),
        Line([lamp, lamp + 50, lamp + 50 + 18j]),
        *ground_symbol(lamp + 50 + 18j),
        Circle(lamp, 16, "#ffd95e" if is_lit else PAPER, ANSWER if is_lit else INK, 2.5 if is_lit else 1.5),
        *(Line([lamp - 11 * arm, lamp + 11 * arm]) for arm in (1 + 1j, 1 - 1j)),
        Label(lamp - 30j, f"lamp of {name}", 13, ANSWER if is_lit else INK, bold=is_lit),
    ]
    if is_weakest:
        tap, timer, cell = served + 50, served + 50 + 62j, served + 290 + 62j
        shapes += [
            Line([tap, timer - 20j]),
            Circle(tap, 3.5, INK),
            Line([timer + 55, cell - 105], INK, 1.2, dashed=True),
            Line(
                [timer - 55, timer - 130, hinge - 30 + 36j, hinge + 36j + 36 * is_lit], INK, 1.2, dashed=True
            ),
            *_block(timer, 110, "timer", "0.14 ms"),
            *_block(cell, 210, f"switch of {name}", "in the copy of the board"),
        ]
    return shapes


def _block(at: complex, width: float, name: str, detail: str) -> list[Shape]:
    return [
        Polygon(rectangle(at, width, 44), PAPER, INK, 1.5),
        Label(at - 9j, name, 13, bold=True),
        Label(at + 10j, detail, 12),
    ]
