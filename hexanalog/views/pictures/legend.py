"""What stands round a drawing: the title above it, and the colour bar, keys and footnote below."""

import re
import textwrap
from collections.abc import Callable, Sequence
from typing import NamedTuple

from hexanalog.views import wording
from hexanalog.views.colours import FAINT
from hexanalog.views.pictures.annotation import Subject, candidate_ring, last_move_dot, with_minus_signs
from hexanalog.views.pictures.scene import Anchor, Label, Line, Polygon, Scene, Shape, rectangle
from hexanalog.views.wording import Meter

_NARROWEST_TEXT = 560
_PROSE_GLYPH_WIDTH = 0.53  # as a share of the font's size: prose runs narrower than digits do
_BAR_WIDTH = 260
_BAR_HEIGHT = 14
_BAR_STEPS = 65
_BAR_TICKS: dict[float, Anchor] = {0.0: "start", 0.5: "middle", 1.0: "end"}
_ROOM_FOR_BAR = _BAR_WIDTH + 36
_ROOM_FOR_SAMPLE = 36
_KEY_ROW_HEIGHT = 28
# The hyphen in "to -0.5" or "(-0.5", and the space in "10 kΩ" or "1 V".
_HYPHEN_AS_MINUS = re.compile(r"(?<=[ (])-(?=\d)")
_SPACE_BEFORE_UNIT = re.compile(r"(?<=\d) (?=\w?[VAWΩ]\b)")
_GLUE = "\0"  # stands in for a space at which a line must not break


class Key(NamedTuple):
    """One entry of a legend."""

    sample: Callable[[complex], Sequence[Shape]]
    """Draws what the entry explains, round a point."""
    words: str


class _Column(NamedTuple):
    """The strip of the page that the text fills."""

    left: float
    width: float


def line_key(words: str, colour: str, width: float, reach: float = 11, **style: bool) -> Key:
    return Key(lambda at: [Line([at - reach, at + reach], colour, width, **style)], words)


def ring_keys(subject: Subject, move_words: str) -> list[Key]:
    keys = []
    if subject.candidates:
        keys.append(Key(lambda at: [candidate_ring(at, 9, is_move=True, weight=0.75)], move_words))
    if len(subject.candidates) > 1:
        keys.append(Key(lambda at: [candidate_ring(at, 9, is_move=False, weight=0.75)], "tied with it"))
    return keys


def annotate(
    scene: Scene, subject: Subject, keys: Sequence[Key], note: str = "", *, has_scale: bool = True
) -> None:
    """Put the title above what is drawn, and the legend below it. A bare scene only keeps them as data."""
    if subject.last_move:
        keys = [*keys, Key(last_move_dot, "the last move")]
    scene.title = wording.position_title(subject.position)
    if "bare" in subject.layers:
        scene.legend = [Scene(list(key.sample(0j)), key.words) for key in keys]
        return

    top_left, bottom_right = scene.bounds()
    width = max((bottom_right - top_left).real, _NARROWEST_TEXT)
    column = _Column(left=(top_left.real + bottom_right.real - width) / 2, width=width)
    _draw_heading(scene, _caption(subject), column, bottom=top_left.imag - 22)

    legend_y = bottom_right.imag + 36
    has_bar = has_scale and subject.solved is not None
    if has_bar:
        _draw_colour_bar(scene, subject, complex(column.left, legend_y))
    _draw_keys(scene, keys, column, legend_y, has_bar=has_bar)
    _draw_footnote(scene, subject, note, column)


def _caption(subject: Subject) -> str:
    if subject.caption:
        return subject.caption
    may_tell = subject.position.winner or not subject.hide_answer
    if subject.reading and may_tell:
        return wording.answer(subject.reading)
    return f"{wording.state(subject.position)}."


def _draw_heading(scene: Scene, caption: str, column: _Column, bottom: float) -> None:
    """The title and the caption, stacked upwards from their last line."""
    title_lines = _wrapped(scene.title, column.width, size=25)  # bold text runs wider than its size
    labels = [Label(0, line, 21, anchor="start", bold=True) for line in title_lines]
    labels += [Label(0, line, 15, anchor="start") for line in _wrapped(caption, column.width, size=15)]
    for label in reversed(labels):
        scene.add(label._replace(at=complex(column.left, bottom - label.size / 2)))
        bottom -= label.size * 1.55


def _draw_keys(scene: Scene, keys: Sequence[Key], column: _Column, y: float, *, has_bar: bool) -> None:
    """In rows, like words in a paragraph. The first two rows leave room for the colour bar and its ticks."""

    def start_of(row: int) -> float:
        return column.left + _ROOM_FOR_BAR if has_bar and row < 2 else column.left

    row = 0
    x = start_of(row)
    for key in keys:
        label = Label(0, key.words, 13, anchor="start")
        overflows = x + _ROOM_FOR_SAMPLE + label.extent > column.left + column.width
        if overflows and x > column.left:
            row += 1
            x = start_of(row)
            y += _KEY_ROW_HEIGHT
        at = complex(x, y)
        scene.add(*key.sample(at + 14), label._replace(at=at + _ROOM_FOR_SAMPLE))
        x += 50 + label.extent * 0.9 + 6


def _draw_footnote(scene: Scene, subject: Subject, note: str, column: _Column) -> None:
    parts = [note] if note else []
    if subject.reading:
        parts.append(wording.setting(subject.reading))
    _, bottom_right = scene.bounds()
    y = bottom_right.imag + 20
    for line in _wrapped("; ".join(parts), column.width, size=12):
        scene.add(Label(complex(column.left, y), line, 12, FAINT, "start"))
        y += 17


def _wrapped(text: str, width: float, size: float) -> list[str]:
    """Lines of prose, in which a number stays with its unit."""
    text = _HYPHEN_AS_MINUS.sub("−", text)
    text = _SPACE_BEFORE_UNIT.sub(_GLUE, text)
    characters = int(width / (size * _PROSE_GLYPH_WIDTH))
    return [line.replace(_GLUE, " ") for line in textwrap.wrap(text, characters)]


def _draw_colour_bar(scene: Scene, subject: Subject, left: complex) -> None:
    low, high = subject.scale
    step = _BAR_WIDTH / _BAR_STEPS
    for index in range(_BAR_STEPS):
        colour = subject.scale.colour(low + (high - low) * index / (_BAR_STEPS - 1))
        patch = rectangle(left + (index + 0.5) * step, step, _BAR_HEIGHT)
        scene.add(Polygon(patch, colour, colour, 0.6))
    frame = rectangle(left + _BAR_WIDTH / 2, _BAR_WIDTH, _BAR_HEIGHT)
    scene.add(Polygon(frame, "none", FAINT, 0.8))
    if subject.by_signal:
        scene.add(Label(left - 17j, "a cell's signal, on the main board", 12, FAINT, "start"))
    for share, anchor in _BAR_TICKS.items():
        text = _tick_text(low + (high - low) * share, subject.voltmeter, signed=low < 0)
        scene.add(Label(left + _BAR_WIDTH * share + 21j, text, 13, anchor=anchor))


def _tick_text(value: float, meter: Meter, *, signed: bool) -> str:
    sign = "+" if signed and value else ""
    return with_minus_signs(f"{value / meter.step:{sign}.4g} {meter.unit}")
