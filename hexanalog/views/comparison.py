"""A comparison of solvers, as terminal tables and as a plot."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from rich.console import Console
from rich.text import Text

from hexanalog.basics.arrays import Number
from hexanalog.basics.phrases import counted, listing
from hexanalog.circuits.operating_point import Current
from hexanalog.experiments.compare import AGREEMENT, Comparison, Errors, Split
from hexanalog.machines.reading import Reading
from hexanalog.views import wording
from hexanalog.views.charts import BLUE, GREEN, ORANGE, chart, finished, tick_whole_numbers
from hexanalog.views.terminal import show_table

_SHOWN_SPLITS = 5
_PLOT_FLOOR = 1e-18
_PLOT_CEILING = 10
_LINE_STYLES = ((BLUE, "o"), (ORANGE, "s"), (GREEN, "^"))
_MARKERS_PER_LINE = 12


def show_comparison(out: Console, comparison: Comparison, *, tables: bool) -> None:
    readings = comparison.worst
    is_single = comparison.positions == 1
    out.print(Text(_title(comparison), "bold"))
    out.print()
    if tables and readings[0].point:
        if not is_single:
            out.print(f"The position with the greatest error: {readings[0].position}\n")
        _show_voltages(out, readings)
        _show_currents(out, readings)
    if is_single:
        _show_candidates(out, readings)
    _show_differences(out, comparison)
    _show_splits(out, comparison.mismatches, "the solvers choose differently")
    why = "a gap below the tie tolerance parts moves that only the exact solver can tell apart"
    _show_splits(out, comparison.near_ties, why)
    out.print(_verdict(comparison))


def error_text(error: float) -> str:
    return f"{error:.1e}" if error else "0"


def _title(comparison: Comparison) -> str:
    reading = comparison.worst[0]
    if comparison.positions == 1:
        title = wording.position_title(reading.position)
    else:
        title = f"{comparison.positions:,} positions of {reading.position.game.name}"
    return title + wording.credit(reading.machine)


def _show_voltages(out: Console, readings: Sequence[Reading]) -> None:
    def row(node: str) -> list[str]:
        volts = [reading.voltages[node] for reading in readings]
        return [node, *_values_and_spread(volts, absent="floating")]

    nodes = readings[0].voltages
    headers = ["node (volts)", *(reading.solver for reading in readings), "spread"]
    show_table(out, headers, map(row, nodes), count=len(nodes), numeric_from=1)
    out.print()


def _show_currents(out: Console, readings: Sequence[Reading]) -> None:
    def row(by_solver: Sequence[Current]) -> list[str]:
        amps = [current.amps for current in by_solver]
        return [by_solver[0].name, *_values_and_spread(amps, absent="undetermined")]

    branches = zip(*(reading.currents for reading in readings), strict=True)
    headers = ["branch (amps)", *(reading.solver for reading in readings), "spread"]
    show_table(out, headers, map(row, branches), count=len(readings[0].currents), numeric_from=1)
    out.print()


def _values_and_spread(values: Sequence[Number | None], absent: str) -> list[str]:
    texts = [absent if value is None else f"{float(value):.9g}" for value in values]
    known = [float(value) for value in values if value is not None]
    spread = error_text(max(known) - min(known)) if known else ""
    return [*texts, spread]


def _show_candidates(out: Console, readings: Sequence[Reading]) -> None:
    if readings[0].position.winner:
        out.print(wording.answer(readings[0]) + "\n")
        return
    rows = [[reading.solver, listing(reading.candidates, 24)] for reading in readings]
    show_table(out, ["solver", "candidates"], rows, count=0, numeric_from=2)
    out.print()


def _show_differences(out: Console, comparison: Comparison) -> None:
    rows = []
    for (one, other), errors in comparison.errors.items():
        volts = max(error.volts for error in errors)
        amps = max(error.amps for error in errors)
        share = max(max(error.relative_volts, error.relative_amps) for error in errors)
        rows.append([f"{one} and {other}", error_text(volts), error_text(amps), error_text(share)])
    show_table(out, ["greatest difference", "volts", "amps", "of full scale"], rows, count=0, numeric_from=1)
    out.print()


def _show_splits(out: Console, splits: Sequence[Split], what: str) -> None:
    if not splits:
        return
    out.print(Text(f"In {counted(len(splits), 'position')}, {what}:", "bold"))
    for split in splits[:_SHOWN_SPLITS]:
        out.print(f"  {split.position}")
        choices = (f"{solver}: {listing(moves)}" for solver, moves in split.candidates.items())
        out.print("    " + "; ".join(choices))
    out.print()


def _verdict(comparison: Comparison) -> Text:
    if not comparison.agree:
        rule = f"they must match to {AGREEMENT:g} of full scale, and in their moves"
        return Text(f"The solvers DISAGREE: {rule}.", "bold red")
    same = "" if comparison.near_ties else ", with the same candidates"
    return Text(f"The solvers agree within {AGREEMENT:g} of full scale{same}.", "bold green")


def error_plot(comparison: Comparison, suffix: str) -> bytes:
    """For each pair of solvers, each position's greatest error, sorted, beside the limit."""
    reading = comparison.worst[0]
    name = wording.position_title(reading.position.game.start()) + wording.credit(reading.machine)
    count = counted(comparison.positions, "position")
    figure, (volts, amps) = chart(f"How far the solvers differ on {count} of {name}", 2, sharey=True)
    draw_differences(comparison, volts)
    _draw_sorted(comparison, amps, "Currents", lambda error: error.relative_amps)
    figure.legend(*volts.get_legend_handles_labels(), loc="outside lower center", ncols=4, frameon=False)
    return finished(figure, suffix)


def draw_differences(comparison: Comparison, axes: Any) -> None:
    _draw_sorted(comparison, axes, "Voltages", lambda error: error.relative_volts)
    axes.set_ylabel(f"greatest difference / full scale\n(zero is drawn at {_PLOT_FLOOR:g})")


def _draw_sorted(comparison: Comparison, axes: Any, title: str, share_of: Callable[[Errors], float]) -> None:
    for (solvers, errors), (colour, marker) in zip(comparison.errors.items(), _LINE_STYLES, strict=False):
        shares = np.clip(sorted(map(share_of, errors)), _PLOT_FLOOR, _PLOT_CEILING)
        ranks = np.arange(len(shares)) + 1
        every = max(len(shares) // _MARKERS_PER_LINE, 1)
        label = " and ".join(solvers)
        axes.plot(ranks, shares, color=colour, label=label, marker=marker, markevery=every, markersize=5)
    axes.axhline(AGREEMENT, color="0.25", linestyle="--", linewidth=1, label="the limit")
    axes.set(title=title, yscale="log", xlabel="positions, sorted by error")
    tick_whole_numbers(axes.xaxis)
