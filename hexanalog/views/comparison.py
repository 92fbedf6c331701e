"""A comparison of solvers, as terminal tables and as a plot."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from rich.console import Console
from rich.text import Text

from hexanalog.basics.arrays import Number
from hexanalog.basics.phrases import counted, listing
from hexanalog.experiments.compare import AGREEMENT, Comparison, Split
from hexanalog.machines.reading import Reading
from hexanalog.views import wording
from hexanalog.views.charts import BLUE, GREEN, ORANGE, chart, finished
from hexanalog.views.terminal import show_table

_SHOWN_SPLITS = 5
_PLOT_FLOOR = 1e-18


def show_comparison(out: Console, comparison: Comparison, *, tables: bool) -> None:
    readings = comparison.worst
    position = readings[0].position
    single = comparison.positions == 1
    many = f"{comparison.positions:,} positions of {position.game.name}"
    title = wording.position_title(position) if single else many
    out.print(Text(title + wording.credit(readings[0].machine), "bold"))
    out.print()
    if tables and readings[0].point:
        if not single:
            out.print(f"The position with the greatest error: {position}\n")
        _show_tables(out, readings)
    if single and position.winner:
        out.print(wording.answer(readings[0]) + "\n")
    elif single:
        choices = ([reading.solver, listing(reading.candidates, 24)] for reading in readings)
        show_table(out, ["solver", "candidates"], choices, 0, 2)
        out.print()

    rows = []
    for (one, other), errors in comparison.errors.items():
        volts, amps, *shares = (max(column) for column in zip(*errors, strict=True))
        rows.append([f"{one} and {other}", *map(error_text, (volts, amps, max(shares)))])
    show_table(out, ["greatest difference", "volts", "amps", "of full scale"], rows, 0, 1)
    out.print()
    _show_splits(out, comparison.mismatches, "the solvers choose differently")
    why = "a gap below the tie tolerance parts moves that only the exact solver can tell apart"
    _show_splits(out, comparison.near_ties, why)
    if comparison.agree:
        same = "" if comparison.near_ties else ", with the same candidates"
        out.print(Text(f"The solvers agree within {AGREEMENT:g} of full scale{same}.", "bold green"))
    else:
        rule = f"they must match to {AGREEMENT:g} of full scale, and in their moves"
        out.print(Text(f"The solvers DISAGREE: {rule}.", "bold red"))


def error_plot(comparison: Comparison, suffix: str) -> bytes:
    """For each pair of solvers, each position's greatest error, sorted, beside the limit."""
    name = wording.position_title(comparison.worst[0].position.game.start())
    count = counted(comparison.positions, "position")
    name += wording.credit(comparison.worst[0].machine)
    figure, (volts, amps) = chart(f"How far the solvers differ on {count} of {name}", 2, sharey=True)
    draw_differences(comparison, volts)
    _draw_sorted(comparison, amps, "Currents", "relative_amps")
    figure.legend(*volts.get_legend_handles_labels(), loc="outside lower center", ncols=4, frameon=False)
    return finished(figure, suffix)


def draw_differences(comparison: Comparison, axes: Any) -> None:
    _draw_sorted(comparison, axes, "Voltages", "relative_volts")
    axes.set_ylabel(f"greatest difference / full scale\n(zero is drawn at {_PLOT_FLOOR:g})")


def _draw_sorted(comparison: Comparison, axes: Any, title: str, field: str) -> None:
    styles = ((BLUE, "o"), (ORANGE, "s"), (GREEN, "^"))
    for ((one, other), errors), (colour, marker) in zip(comparison.errors.items(), styles, strict=False):
        shares = np.clip(sorted(getattr(error, field) for error in errors), _PLOT_FLOOR, 10)
        markers = {"marker": marker, "markevery": max(len(shares) // 12, 1), "markersize": 5}
        axes.plot(np.arange(len(shares)) + 1, shares, color=colour, label=f"{one} and {other}", **markers)
    axes.axhline(AGREEMENT, color="0.25", linestyle="--", linewidth=1, label="the limit")
    axes.set(title=title, yscale="log", xlabel="positions, sorted by error")
    axes.xaxis.get_major_locator().set_params(integer=True, min_n_ticks=1)


def _show_tables(out: Console, readings: Sequence[Reading]) -> None:
    solvers = [reading.solver for reading in readings]
    nodes = readings[0].voltages
    rows = ([node, *_beside([reading.voltages[node] for reading in readings], "floating")] for node in nodes)
    show_table(out, ["node (volts)", *solvers, "spread"], rows, len(nodes), 1)
    out.print()
    branches = zip(*(reading.currents for reading in readings), strict=True)
    rows = ([each[0].name, *_beside([current.amps for current in each], "undetermined")] for each in branches)
    show_table(out, ["branch (amps)", *solvers, "spread"], rows, len(readings[0].currents), 1)
    out.print()


def _beside(values: Sequence[Number | None], absent: str) -> list[str]:
    known = [float(value) for value in values if value is not None]
    texts = [absent if value is None else f"{float(value):.9g}" for value in values]
    return [*texts, error_text(max(known) - min(known)) if known else ""]


def error_text(error: float) -> str:
    return f"{error:.1e}" if error else "0"


def _show_splits(out: Console, splits: Sequence[Split], what: str) -> None:
    if splits:
        out.print(Text(f"In {counted(len(splits), 'position')}, {what}:", "bold"))
        for position, candidates in splits[:_SHOWN_SPLITS]:
            out.print(f"  {position}")
            choices = (f"{solver}: {listing(moves)}" for solver, moves in candidates.items())
            out.print("    " + "; ".join(choices))
        out.print()
