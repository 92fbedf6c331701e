"""The schematic of a selector's circuit: the ramp, the chain, and a few of its stages."""

from dataclasses import dataclass

from hexanalog.games.position import FREE, Position
from hexanalog.hardware.real.selector_circuit import ramp_falls
from hexanalog.machines.machine import Machine
from hexanalog.machines.selectors.extreme import Greatest
from hexanalog.views.colours import ANSWER, CURRENT, FAINT, INK, PAPER
from hexanalog.views.pictures.annotation import shortened
from hexanalog.views.pictures.scene import Circle, Label, Line, Polygon, Scene, Shape, rectangle
from hexanalog.views.pictures.symbols import ground_symbol, junction, resistor
from hexanalog.views.wording import position_title

# Across the page: where the text starts, and where the ramp and the chain run down it.
_TEXT_X = -110
_RAMP_X = 40
_CHAIN_X = 400
_RAMP_TOP = 78  # the first comparator's input
_STAGE_HEIGHT = 130
_TIMED_STAGE_HEIGHT = 190
_SKIP_HEIGHT = 50
_THICK = 2.2
_LIT_LAMP = "#ffd95e"
_NOTES = (
    "A dashed line works a contact. It swings from the chain to the lamp when its comparator trips.",
    "A tripped stage breaks the chain, which stops the ramp and starves the stages below it.",
)
_WEAKEST_NOTE = "While the sides are apart, the timer soon hands the chain back, and the cell stays closed."


def selector_schematic(machine: Machine, position: Position, lit: str | None) -> Scene:
    """It shows the first stage, the last, and that of the site whose lamp is `lit`."""
    free = [site for site, state in zip(position.game.sites, position.board, strict=True) if state == FREE]
    has_timers = not isinstance(machine.selector, Greatest)
    falls = ramp_falls(machine, position)
    scene = _headed_scene(machine, position, stages=len(free))
    scene.add(Label(_CHAIN_X - 15j, "+5 V, on Start", 13), junction(_CHAIN_X))

    shown = {0, len(free) - 1}
    if lit:
        shown.add(free.index(lit))
    y = 0.0
    previous = -1
    for index in sorted(shown):
        skipped = index - previous - 1
        if skipped:
            scene.add(*_skipped_stages(y, skipped))
            y += _SKIP_HEIGHT
        stage = _Stage(complex(0, y), free[index], free[index] == lit, falls, has_timers)
        scene.add(*stage.shapes())
        y += stage.height
        previous = index

    scene.add(*_ramp_generator(y, falls=falls))
    notes = list(_NOTES)
    if has_timers:
        scene.add(
            *_block(complex(700, y + 40), 290, "a copy of the board", "feeds the timers until the sides join")
        )
        notes.append(_WEAKEST_NOTE)
    for line, note in enumerate(notes):
        scene.add(Label(complex(_TEXT_X, y + 100 + 20 * line), note, 13, FAINT, "start"))
    return scene


def _headed_scene(machine: Machine, position: Position, stages: int) -> Scene:
    sought = machine.selector.level_name.replace("saddle voltage", "weakest link")
    title = f"The selector for the {sought}"
    subtitle = f"{position_title(position)}: one stage for each of {stages} free sites"
    scene = Scene(title=f"{title}: {position_title(position)}")
    scene.add(Label(_TEXT_X - 75j, title, 21, anchor="start", bold=True))
    scene.add(Label(_TEXT_X - 48j, subtitle, 15, anchor="start"))
    return scene


def _skipped_stages(y: float, count: int) -> list[Shape]:
    top = complex(_CHAIN_X, y)
    return [
        Line([top, top + 1j * _SKIP_HEIGHT], INK, _THICK, dashed=True),
        Label(top + complex(14, _SKIP_HEIGHT / 2), f"{count} more like it", 13, FAINT, "start"),
    ]


def _ramp_generator(y: float, *, falls: bool) -> list[Shape]:
    """Under the last stage. The chain comes down into it, and the ramp goes up from it."""
    box = complex(220, y + 40)
    chain = [complex(_CHAIN_X, y), complex(_CHAIN_X, box.imag), box + 100]
    ramp = [box - 100, complex(_RAMP_X, box.imag), complex(_RAMP_X, _RAMP_TOP)]
    name = "ramp, which falls" if falls else "ramp, which rises"
    return [
        Line(chain, INK, _THICK),
        Line(ramp, CURRENT, _THICK),
        *_block(box, 200, name, "while the chain is whole"),
    ]


@dataclass(frozen=True)
class _Stage:
    """One site's comparator, the contact that it works, and its lamp."""

    origin: complex
    site: str
    is_lit: bool
    ramp_falls: bool
    has_timer: bool

    @property
    def height(self) -> int:
        return _TIMED_STAGE_HEIGHT if self.has_timer else _STAGE_HEIGHT

    @property
    def _name(self) -> str:
        return shortened(self.site, 12)

    @property
    def _hinge(self) -> complex:
        """Where the contact's arm is fixed to the chain."""
        return self.origin + _CHAIN_X + 35j

    @property
    def _lamp_contact(self) -> complex:
        return self._hinge + 50 + 50j

    def shapes(self) -> list[Shape]:
        shapes = [*self._comparator(), *self._contact(), *self._lamp()]
        if self.has_timer:
            shapes += self._timer()
        return shapes

    def _comparator(self) -> list[Shape]:
        centre = self.origin + 150 + 60j
        back = centre - 35
        output = centre + 40
        signal_input = back - 18j
        ramp_input = back + 18j
        ramp_tap = complex(_RAMP_X, ramp_input.imag)
        middle_of_arm = self._hinge + (25 + 25j if self.is_lit else 25j)
        return [
            Line([signal_input - 125, signal_input]),
            Label(signal_input - 132, f"signal of {self._name}", 13, anchor="end"),
            Line([ramp_tap, ramp_input], CURRENT, _THICK),
            Circle(ramp_tap, 4, CURRENT),
            Polygon([back - 36j, back + 36j, output], PAPER, INK, 1.5),
            Label(signal_input + 11, "+" if self.ramp_falls else "−", 15),
            Label(ramp_input + 11, "−" if self.ramp_falls else "+", 15),
            Label(centre + 50j, "comparator", 12, FAINT),
            Line([output, middle_of_arm], INK, 1.2, dashed=True),
        ]

    def _contact(self) -> list[Shape]:
        """Its arm passes the chain on to the next stage, or else to this stage's lamp."""
        top = self.origin + _CHAIN_X
        chain_contact = self._hinge + 50j
        tip_of_arm = self._lamp_contact if self.is_lit else chain_contact
        terminals = (self._hinge, chain_contact, self._lamp_contact)
        return [
            Line([top, self._hinge, tip_of_arm], INK, _THICK),
            Line([chain_contact, top + 1j * self.height], INK, _THICK),
            *(Circle(at, 4, PAPER, INK, 1.5) for at in terminals),
        ]

    def _lamp(self) -> list[Shape]:
        contact = self._lamp_contact
        lamp = contact + 200
        ground = lamp + 50 + 18j
        glass = Circle(lamp, 16, _LIT_LAMP, ANSWER, 2.5) if self.is_lit else Circle(lamp, 16, PAPER, INK, 1.5)
        cross = [Line([lamp - 11 * arm, lamp + 11 * arm]) for arm in (1 + 1j, 1 - 1j)]
        return [
            Line([contact + 4, contact + 70]),
            *resistor(contact + 70, lamp - 16, 50),
            Line([lamp, lamp + 50, ground]),
            *ground_symbol(ground),
            glass,
            *cross,
            Label(lamp - 30j, f"lamp of {self._name}", 13, glass.stroke, bold=self.is_lit),
        ]

    def _timer(self) -> list[Shape]:
        """It works the site's switch in the copy of the board, and swings the arm back."""
        tap = self._lamp_contact + 50
        timer = tap + 62j
        switch = timer + 240
        on_arm = self._hinge + (36 + 36j if self.is_lit else 36j)
        return [
            Line([tap, timer - 20j]),
            junction(tap),
            Line([timer + 55, switch - 105], INK, 1.2, dashed=True),
            Line([timer - 55, timer - 130, self._hinge - 30 + 36j, on_arm], INK, 1.2, dashed=True),
            *_block(timer, 110, "timer", "0.14 ms"),
            *_block(switch, 210, f"switch of {self._name}", "in the copy of the board"),
        ]


def _block(at: complex, width: float, name: str, detail: str) -> list[Shape]:
    return [
        Polygon(rectangle(at, width, 44), PAPER, INK, 1.5),
        Label(at - 9j, name, 13, bold=True),
        Label(at + 10j, detail, 12),
    ]
