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

_NAMED_ROWS = 45


def lamps_json(reading: LampReading) -> dict[str, Any]:
    return {
        "lit": reading.move,
        "seconds": reading.seconds,
        "tripped": tripped_sites(reading),
        "volts": {site: float(volts[-1]) for site, volts in reading.trace.lamps.items()},
        "by_rule": reading.by_rule,
    }


def lamps_text(reading: LampReading) -> str:
    move, rule = printable(str(reading.move)), reading.by_rule
    tripped = counted(len(tripped_sites(reading)), "comparator")
    text = f"{move} lights at {si(round(reading.seconds, 3), 's')}, with {tripped} tripped"
    if reading.move not in rule:
        return f"{text}; by its rule, the selector should choose {listing(rule)}"
    return text + f"; {listing(rule)} are tied, and the chain serves one" * (len(rule) > 1)


def lamps_plot(reading: LampReading, suffix: str) -> bytes:
    trace, move, tripped = reading.trace, str(reading.move), tripped_sites(reading)
    title = wording.position_title(reading.position) + wording.credit(reading.machine)
    title = f"The selector lights {printable(move)}: {title}"
    figure, (ramp, comparators, lamps) = chart(title, 3, stacked=True)
    heights = [3, max(min(len(tripped), _NAMED_ROWS) * 0.14, 0.7), 1.1]
    figure.set_size_inches(9, 1.7 + sum(heights))
    ramp.get_gridspec().set_height_ratios(heights)

    for site, volts in trace.signals.items():
        colour = ANSWER if site == move else BLUE if site in tripped else "0.75"
        width = 1.6 if site == move else 0.7
        ramp.plot(trace.time, volts, color=colour, linewidth=width, zorder=2 + (site == move))
    ramp.plot(trace.time, trace.ramp, color=INK, linewidth=2, zorder=4)
    keys = {INK: "the ramp", BLUE: "signals that it passes", ANSWER: "the move's", "0.75": "the rest"}
    for colour, label in keys.items():
        ramp.plot([], [], color=colour, label=label)
    in_units(ramp.yaxis, "V")
    ramp.set_title(
        "The ramp sweeps across the free sites' signals, and stops at the move's", loc="left", size=10
    )
    ramp.grid(False)

    for row, site in enumerate(tripped):
        level = row + 0.8 * trace.comparators[site] / trace.comparators[site].max()
        comparators.fill_between(trace.time, row, level, color=ANSWER if site == move else BLUE, linewidth=0)
    named = range(len(tripped) - 1, -1, -(len(tripped) // _NAMED_ROWS + 1))
    labels = [printable(shortened(tripped[row])) for row in named]
    comparators.set_yticks(np.add(named, 0.4), labels, size=8, parse_math=False)
    comparators.set_title("Each comparator trips as the ramp passes its signal", loc="left", size=10)
    comparators.grid(False)

    for site, volts in trace.lamps.items():
        lamps.plot(trace.time, volts, color=ANSWER if site == move else "0.6", zorder=2 + (site == move))
    lamps.set_title("One lamp lights", loc="left", size=10)
    lamps.set(xlabel="seconds", xlim=(0, min(reading.seconds * 1.25 + 0.05, trace.time[-1])))
    in_units(lamps.yaxis, "V")
    return finished(figure, suffix, legend_columns=4)


def tripped_sites(reading: LampReading) -> list[str]:
    """In the order in which they trip."""
    trace = reading.trace
    steps = {site: step for site in trace.signals if (step := trace.tripped_at(site)) is not None}
    return sorted(steps, key=steps.__getitem__)
