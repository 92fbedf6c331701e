"""The selector at work: what its lamps show, in words, as JSON and against time."""

from typing import Any

import numpy as np

from hexanalog.basics.phrases import counted, listing, printable
from hexanalog.basics.quantities import si
from hexanalog.hardware.real.lamps import LampReading
from hexanalog.views import wording
from hexanalog.views.charts import BLUE, chart, finished, in_units
from hexanalog.views.colours import ANSWER, INK
from hexanalog.views.pictures.annotation import shortened

_MOST_NAMED_ROWS = 45
_GREY = "0.75"
_LEGEND = {INK: "the ramp", BLUE: "signals that it passes", ANSWER: "the move's", _GREY: "the rest"}


def lamps_json(reading: LampReading) -> dict[str, Any]:
    return {
        "lit": reading.move,
        "seconds": reading.seconds,
        "tripped": tripped_sites(reading),
        "volts": {site: float(volts[-1]) for site, volts in reading.trace.lamps.items()},
        "by_rule": reading.by_rule,
    }


def lamps_text(reading: LampReading) -> str:
    move = printable(str(reading.move))
    seconds = si(round(reading.seconds, 3), "s")
    tripped = counted(len(tripped_sites(reading)), "comparator")
    text = f"{move} lights at {seconds}, with {tripped} tripped"
    if reading.move not in reading.by_rule:
        return f"{text}; by its rule, the selector should choose {listing(reading.by_rule)}"
    if len(reading.by_rule) > 1:
        return f"{text}; {listing(reading.by_rule)} are tied, and the chain serves one"
    return text


def tripped_sites(reading: LampReading) -> list[str]:
    """In the order in which they trip."""
    steps = {}
    for site in reading.trace.signals:
        step = reading.trace.tripped_at(site)
        if step is not None:
            steps[site] = step
    return sorted(steps, key=lambda site: steps[site])


def lamps_plot(reading: LampReading, suffix: str) -> bytes:
    """Three panels against time: the ramp and the signals, the comparators, and the lamps."""
    tripped = tripped_sites(reading)
    where = wording.position_title(reading.position) + wording.credit(reading.machine)
    title = f"The selector lights {printable(str(reading.move))}: {where}"
    figure, (ramp, comparators, lamps) = chart(title, 3, stacked=True)
    comparator_inches = max(min(len(tripped), _MOST_NAMED_ROWS) * 0.14, 0.7)
    inches = [3, comparator_inches, 1.1]
    figure.set_size_inches(9, 1.7 + sum(inches))
    ramp.get_gridspec().set_height_ratios(inches)

    _draw_ramp(reading, tripped, ramp)
    _draw_comparators(reading, tripped, comparators)
    _draw_lamps(reading, lamps)
    return finished(figure, suffix, legend_columns=4)


def _draw_ramp(reading: LampReading, tripped: list[str], axes: Any) -> None:
    trace = reading.trace
    for site, volts in trace.signals.items():
        if site == reading.move:
            axes.plot(trace.time, volts, color=ANSWER, linewidth=1.6, zorder=3)
        else:
            axes.plot(trace.time, volts, color=BLUE if site in tripped else _GREY, linewidth=0.7, zorder=2)
    axes.plot(trace.time, trace.ramp, color=INK, linewidth=2, zorder=4)
    for colour, label in _LEGEND.items():
        axes.plot([], [], color=colour, label=label)
    in_units(axes.yaxis, "V")
    title = "The ramp sweeps across the free sites' signals, and stops at the move's"
    axes.set_title(title, loc="left", size=10)
    axes.grid(False)


def _draw_comparators(reading: LampReading, tripped: list[str], axes: Any) -> None:
    """A row for each that trips, with the last at the top."""
    trace = reading.trace
    for row, site in enumerate(tripped):
        output = trace.comparators[site]
        level = row + 0.8 * output / output.max()
        axes.fill_between(trace.time, row, level, color=ANSWER if site == reading.move else BLUE, linewidth=0)
    every = len(tripped) // _MOST_NAMED_ROWS + 1
    named_rows = range(len(tripped))[::-every]
    labels = [printable(shortened(tripped[row])) for row in named_rows]
    axes.set_yticks(np.add(named_rows, 0.4), labels, size=8, parse_math=False)
    axes.set_title("Each comparator trips as the ramp passes its signal", loc="left", size=10)
    axes.grid(False)


def _draw_lamps(reading: LampReading, axes: Any) -> None:
    trace = reading.trace
    for site, volts in trace.lamps.items():
        if site == reading.move:
            axes.plot(trace.time, volts, color=ANSWER, zorder=3)
        else:
            axes.plot(trace.time, volts, color="0.6", zorder=2)
    axes.set_title("One lamp lights", loc="left", size=10)
    soon_after_lighting = reading.seconds * 1.25 + 0.05
    axes.set(xlabel="seconds", xlim=(0, min(soon_after_lighting, trace.time[-1])))
    in_units(axes.yaxis, "V")
