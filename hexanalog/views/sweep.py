"""A sweep as a terminal table, as JSON and as a plot."""

from itertools import cycle
from typing import Any

from rich.console import Console
from rich.text import Text

from hexanalog.basics.phrases import printable
from hexanalog.basics.quantities import si
from hexanalog.experiments.sweep import Sweep
from hexanalog.machines.reading import Reading
from hexanalog.views import wording
from hexanalog.views.charts import PALETTE, chart, finished, in_units, legend_text
from hexanalog.views.report import json_number, position_json
from hexanalog.views.terminal import show_table

_MOST_GREY_LINES = 200


def sweep_json(sweep: Sweep) -> dict[str, Any]:
    first = sweep.readings[0]
    steps = zip(sweep.values, sweep.readings, strict=True)
    return position_json(first.position) | {
        "machine": first.machine.name,
        "vary": sweep.varied,
        "ideal_candidates": sweep.ideal.candidates,
        "changes": [change._asdict() for change in sweep.changes],
        "steps": [_step_json(sweep, value, reading) for value, reading in steps],
    }


def _step_json(sweep: Sweep, value: float, reading: Reading) -> dict[str, Any]:
    return {
        "value": value,
        "move": reading.move,
        "candidates": reading.candidates,
        "keeps_move": sweep.keeps(reading.move),
        "signals": {site: json_number(signal) for site, signal in reading.signals.items()},
    }


def show_sweep(out: Console, sweep: Sweep) -> None:
    out.print(Text(_title(sweep), "bold"))
    out.print(f"With {sweep.parts}.\n" if sweep.parts else "")
    rows = []
    for low, high, move in sweep.spans:
        outcome = "kept" if sweep.keeps(move) else "lost"
        rows.append([move, si(low, sweep.unit), si(high, sweep.unit), outcome])
    show_table(out, ["move", "from", "to", "the ideal move"], rows, count=0, numeric_from=1)
    if not sweep.changes:
        out.print("\nThe move is the same over the whole range.")


def sweep_plot(sweep: Sweep, suffix: str) -> bytes:
    figure, (axes,) = chart(_title(sweep))
    draw_signals(sweep, axes)
    figure.legend(loc="outside right center", title="the move", frameon=False)
    return finished(figure, suffix)


def draw_signals(sweep: Sweep, axes: Any) -> None:
    """Each site's signal against the value, over a band in the colour of each move."""
    moves = dict.fromkeys(move for _, _, move in sweep.spans)
    colours = dict(zip(moves, cycle(PALETTE)))
    _draw_curves(sweep, colours, axes)
    _draw_bands(sweep, colours, axes)
    _draw_changes(sweep, axes)

    axes.set(xscale="log", xlim=(sweep.values[0], sweep.values[-1]), ylabel="each free site's signal")
    label = printable(sweep.varied)
    if sweep.parts:
        label += f", with {sweep.parts}"
    axes.set_xlabel(label, parse_math=False)
    in_units(axes.xaxis, sweep.unit)
    in_units(axes.yaxis, sweep.readings[0].machine.meters.unit)


def _draw_curves(sweep: Sweep, colours: dict[str, str], axes: Any) -> None:
    """In grey for the sites that are never the move, and over those in colour for the rest."""

    def signals(site: str) -> list[float]:
        return [float(reading.signals[site] or 0) for reading in sweep.readings]

    never_played = [site for site in sweep.readings[0].signals if site not in colours]
    for site in never_played[:_MOST_GREY_LINES]:
        axes.plot(sweep.values, signals(site), color="0.8", linewidth=0.8)
    for move, colour in colours.items():
        axes.plot(sweep.values, signals(move), color=colour, linewidth=2, label=legend_text(printable(move)))


def _draw_bands(sweep: Sweep, colours: dict[str, str], axes: Any) -> None:
    style = {"ha": "center", "va": "bottom", "weight": "bold", "transform": axes.get_xaxis_transform()}
    for low, high, move in sweep.spans:
        axes.axvspan(low, high, color=colours[move], alpha=0.12, linewidth=0)
        middle = (low * high) ** 0.5  # on a logarithmic axis
        axes.text(middle, 1.01, printable(move), color=colours[move], parse_math=False, **style)


def _draw_changes(sweep: Sweep, axes: Any) -> None:
    style = {"rotation": 90, "ha": "right", "va": "top", "size": 9, "transform": axes.get_xaxis_transform()}
    for change in sweep.changes:
        axes.axvline(change.at, color="0.3", linewidth=0.8, linestyle="--")
        axes.text(change.at, 0.98, si(change.at, sweep.unit), **style)


def _title(sweep: Sweep) -> str:
    first = sweep.readings[0]
    where = wording.position_title(first.position) + wording.credit(first.machine)
    return f"The move as {printable(sweep.varied)} varies: {where}"
