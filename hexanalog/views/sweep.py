"""A sweep as a terminal table, as JSON and as a plot."""

from typing import Any

from rich.console import Console
from rich.text import Text

from hexanalog.basics.phrases import printable
from hexanalog.basics.quantities import si
from hexanalog.experiments.sweep import Sweep
from hexanalog.views import wording
from hexanalog.views.charts import PALETTE, chart, finished, in_units
from hexanalog.views.report import json_number, position_json
from hexanalog.views.terminal import show_table

_MOST_GREY_LINES = 200


def sweep_json(sweep: Sweep) -> dict[str, Any]:
    first = sweep.readings[0]
    return position_json(first.position) | {
        "machine": first.machine.name,
        "vary": sweep.varied,
        "ideal_candidates": sweep.ideal.candidates,
        "changes": [change._asdict() for change in sweep.changes],
        "steps": [
            {
                "value": value,
                "move": reading.move,
                "candidates": reading.candidates,
                "keeps_move": sweep.keeps(reading.move),
                "signals": {site: json_number(signal) for site, signal in reading.signals.items()},
            }
            for value, reading in zip(sweep.values, sweep.readings, strict=True)
        ],
    }


def show_sweep(out: Console, sweep: Sweep) -> None:
    out.print(Text(_title(sweep), "bold"))
    out.print(f"With {sweep.parts}.\n" if sweep.parts else "")
    rows = (
        [move, si(low, sweep.unit), si(high, sweep.unit), "kept" if sweep.keeps(move) else "lost"]
        for low, high, move in sweep.spans
    )
    show_table(out, ["move", "from", "to", "the ideal move"], rows, 0, 1)
    if not sweep.changes:
        out.print("\nThe move is the same over the whole range.")


def sweep_plot(sweep: Sweep, suffix: str) -> bytes:
    figure, (axes,) = chart(_title(sweep))
    draw_signals(sweep, axes)
    figure.legend(loc="outside right center", title="the move", frameon=False)
    return finished(figure, suffix)


def draw_signals(sweep: Sweep, axes: Any) -> None:
    """Each site's signal against the value, over a band in the colour of each move."""
    first, moves = sweep.readings[0], list(dict.fromkeys(move for *_, move in sweep.spans))
    colours = {move: PALETTE[index % len(PALETTE)] for index, move in enumerate(moves)}
    for site in [*[site for site in first.signals if site not in colours][:_MOST_GREY_LINES], *moves]:
        signals = [float(reading.signals[site] or 0) for reading in sweep.readings]
        label = printable(site).replace("$", r"\$") if site in colours else None
        width = 2 if label else 0.8
        axes.plot(sweep.values, signals, color=colours.get(site, "0.8"), linewidth=width, label=label)
    for low, high, move in sweep.spans:
        axes.axvspan(low, high, color=colours[move], alpha=0.12, linewidth=0)
        style = {"ha": "center", "va": "bottom", "weight": "bold", "transform": axes.get_xaxis_transform()}
        axes.text((low * high) ** 0.5, 1.01, printable(move), color=colours[move], parse_math=False, **style)
    for change in sweep.changes:
        axes.axvline(change.at, color="0.3", linewidth=0.8, linestyle="--")
        style = {"rotation": 90, "ha": "right", "va": "top", "size": 9}
        axes.text(change.at, 0.98, si(change.at, sweep.unit), transform=axes.get_xaxis_transform(), **style)
    axes.set(xscale="log", xlim=(sweep.values[0], sweep.values[-1]), ylabel="each free site's signal")
    axes.set_xlabel(printable(sweep.varied) + f", with {sweep.parts}" * bool(sweep.parts), parse_math=False)
    in_units(axes.xaxis, sweep.unit)
    in_units(axes.yaxis, first.machine.meters.unit)


def _title(sweep: Sweep) -> str:
    first = sweep.readings[0]
    where = wording.position_title(first.position) + wording.credit(first.machine)
    return f"The move as {printable(sweep.varied)} varies: {where}"
