"""What all pictures share: what to show, how values are written, and the title and legend."""

import re
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from hexanalog.basics.arrays import Number
from hexanalog.basics.cached import cached_property
from hexanalog.basics.quantities import fraction_text
from hexanalog.games.position import Position
from hexanalog.machines.reading import Reading
from hexanalog.views import wording
from hexanalog.views.colours import ANSWER, EMPTY, FAINT, INK, WINNING, GreyScale, Scale
from hexanalog.views.pictures.scene import (
    GLYPH_WIDTH,
    Anchor,
    Circle,
    Label,
    Line,
    Polygon,
    Scene,
    Shape,
    rectangle,
)
from hexanalog.views.wording import Meter

# A legend's entry: what draws its sample at a point, and its words.
Key = tuple[Callable[[complex], Sequence[Shape]], str]

_BAR_WIDTH = 260


@dataclass(frozen=True)
class Subject:
    """A position, the reading of it if there is one, and what the picture may show."""

    position: Position
    reading: Reading | None
    labels: str
    hide_answer: bool
    caption: str = ""
    layers: frozenset[str] = frozenset()
    """`equipotentials`, `currents`, `last` to mark the last move, `bare` for no title or legend, `grey`,
    `plain` for no colours or widths, and `alone` for the board without a machine's sheets."""
    by_signal: bool = False
    """Whether cells show their signals, in place of the voltages at the nodes of their names."""

    @cached_property
    def solved(self) -> Reading | None:
        return self.reading if self.reading and self.reading.point else None

    @property
    def candidates(self) -> tuple[str, ...]:
        return self.solved.candidates if self.solved and not self.hide_answer else ()

    @property
    def path(self) -> tuple[str, ...]:
        return self.solved.path or () if self.solved and not self.hide_answer else ()

    @property
    def last_move(self) -> str | None:
        moves = self.position.moves if "last" in self.layers else ()
        return moves[-1] if moves and self.position.game.find_site(moves[-1]) is not None else None

    @property
    def scale_type(self) -> type[Scale]:
        return GreyScale if "grey" in self.layers else Scale

    @cached_property
    def scale(self) -> Scale:
        if not self.solved:
            return Scale(0, 1)
        return self.scale_type(*(self.solved.signal_range if self.by_signal else self.solved.voltage_range))

    @cached_property
    def voltmeter(self) -> Meter:
        unit = self.solved.machine.meters.unit if self.solved and self.by_signal else "V"
        return Meter.ranged(self.scale.high, unit, digits=4)

    @property
    def shows_values(self) -> bool:
        return self.solved is not None and self.labels in ("values", "fractions")

    def volts(self, node: str) -> Number | None:
        return self._voltages.get(node)

    def fill(self, node: str) -> str:
        return self._fills.get(node, EMPTY)

    @cached_property
    def _voltages(self) -> dict[str, Number | None]:
        if not self.solved:
            return {}
        return dict((self.solved.signals if self.by_signal else self.solved.voltages).items())

    @cached_property
    def _fills(self) -> dict[str, str]:
        known = () if "plain" in self.layers else self._voltages.items()
        return {node: self.scale.colour(float(volts)) for node, volts in known if volts is not None}

    def unit(self, meter: Meter) -> str:
        return meter.unit[-1] if self.labels == "fractions" else meter.unit

    def value_label(
        self, at: complex, value: Number, meter: Meter, room: float, size: float, colour: str
    ) -> list[Shape]:
        """A decimal or a stacked fraction, at most `room` wide."""
        if self.labels != "fractions" or not isinstance(value, Fraction):
            return [fitted(at, meter.show(value).replace("-", "−"), room, size, colour)]
        top, _, bottom = fraction_text(value).replace("-", "−").partition("/")
        if not bottom:
            return [fitted(at, top, room, size, colour)]
        longest = fitted(at, max(top, bottom, key=len), room * 0.92, size * 0.95, colour)
        rise, half = 0.62j * longest.size, longest.extent / 2
        parts = longest._replace(at=at - rise, text=top), longest._replace(at=at + rise, text=bottom)
        return [*parts, Line([at - half, at + half], colour, 0.8)]


def fitted(at: complex, text: str, room: float, size: float, colour: str = INK) -> Label:
    return Label(at, text, min(size, room / (GLYPH_WIDTH * max(len(text), 1))), colour)


def shortened(name: str, most: int = 16) -> str:
    return name if len(name) <= most else name[: most - 1] + "…"


def candidate_ring(centre: complex, radius: float, is_move: bool, weight: float = 1.0) -> Circle:
    return Circle(centre, radius, stroke=ANSWER, width=(4.5 if is_move else 2.5) * weight, dashed=not is_move)


def last_move_dot(at: complex, radius: float = 5) -> list[Shape]:
    return [Circle(at, radius, WINNING, "#ffffff", 1.2)]


def line_key(words: str, colour: str, width: float, reach: float = 11, **style: bool) -> Key:
    return lambda at: [Line([at - reach, at + reach], colour, width, **style)], words


def ring_keys(subject: Subject, move_words: str) -> list[Key]:
    keys: list[Key] = [
        (lambda at: [candidate_ring(at, 9, True, 0.75)], move_words),
        (lambda at: [candidate_ring(at, 9, False, 0.75)], "tied with it"),
    ]
    return keys[: len(subject.candidates)]


def annotate(
    scene: Scene, subject: Subject, keys: Sequence[Key], note: str = "", *, has_scale: bool = True
) -> None:
    """Put the title above what is drawn, and the legend below it."""
    keys = [*keys, *[(last_move_dot, "the last move")] * bool(subject.last_move)]
    if "bare" in subject.layers:
        scene.title = wording.position_title(subject.position)
        scene.legend = [Scene(list(sample(0j)), words) for sample, words in keys]
        return
    start, end = scene.bounds()
    width = max((end - start).real, 560)
    left = (start.real + end.real - width) / 2
    reading, position = subject.reading, subject.position
    scene.title = wording.position_title(position)
    tells = position.winner or not subject.hide_answer
    says = subject.caption or (
        wording.answer(reading) if reading and tells else f"{wording.state(position)}."
    )
    heading = [Label(0, line, 21, anchor="start", bold=True) for line in _wrapped(scene.title, width, 25)]
    heading += [Label(0, line, 15, anchor="start") for line in _wrapped(says, width, 15)]
    y = start.imag - 22
    for label in reversed(heading):
        scene.add(label._replace(at=complex(left, y - label.size / 2)))
        y -= label.size * 1.55

    at = complex(left, end.imag + 36)
    if has_scale := has_scale and bool(subject.solved):
        _colour_bar(scene, subject, at)
        at += _BAR_WIDTH + 36
    for sample, words in keys:
        label = Label(0, words, 13, anchor="start")
        if at.real + 36 + label.extent > left + width and at.real > left:
            under_bar = has_scale and at.imag < end.imag + 60
            at = complex(left + (_BAR_WIDTH + 36 if under_bar else 0), at.imag + 28)
        scene.add(*sample(at + 14), label._replace(at=at + 36))
        at += 50 + label.extent * 0.9 + 6
    y = scene.bounds()[1].imag + 20
    footnote = "; ".join(filter(None, [note, wording.setting(reading) if reading else ""]))
    for line in _wrapped(footnote, width, 12):
        scene.add(Label(complex(left, y), line, 12, FAINT, "start"))
        y += 17


def _wrapped(text: str, width: float, size: float) -> list[str]:
    """Lines of prose, which runs narrower than digits do. A number stays with its unit."""
    glued = re.sub(r"(?<=\d) (?=\w?[VAWΩ]\b)", "\0", re.sub(r"(?<= )-(?=\d)|(?<=\()-(?=\d)", "−", text))
    return [line.replace("\0", " ") for line in textwrap.wrap(glued, int(width / (size * 0.53)))]


def _colour_bar(scene: Scene, subject: Subject, at: complex) -> None:
    low, high = subject.scale
    steps = 65
    step = _BAR_WIDTH / steps
    for index in range(steps):
        colour = subject.scale.colour(low + (high - low) * index / (steps - 1))
        scene.add(Polygon(rectangle(at + (index + 0.5) * step, step, 14), colour, colour, 0.6))
    scene.add(Polygon(rectangle(at + _BAR_WIDTH / 2, _BAR_WIDTH, 14), "none", FAINT, 0.8))
    if subject.by_signal:
        scene.add(Label(at - 17j, "a cell's signal, on the main board", 12, FAINT, "start"))
    meter = subject.voltmeter
    ticks: dict[float, Anchor] = {0.0: "start", 0.5: "middle", 1.0: "end"}
    for share, anchor in ticks.items():
        volts = low + (high - low) * share
        text = f"{volts / meter.step:{'+' if low < 0 and volts else ''}.4g} {meter.unit}".replace("-", "−")
        scene.add(Label(at + _BAR_WIDTH * share + 21j, text, 13, anchor=anchor))
