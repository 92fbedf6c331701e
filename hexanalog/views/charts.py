"""The look that all charts share. The colours are Okabe and Ito's, safe for colour-blind readers."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from hexanalog.basics.statistics import Share

BLUE = "#0072b2"
ORANGE = "#e69f00"
GREEN = "#009e73"
PALETTE = (BLUE, ORANGE, GREEN, "#cc79a7", "#d55e00", "#56b4e9")


def chart(
    title: str, panels: int = 1, *, sharey: bool = False, stacked: bool = False
) -> tuple[Any, list[Any]]:
    """A figure and its panels, side by side unless they are `stacked`."""
    from matplotlib.figure import Figure

    from hexanalog.views.pictures.figure import SteadyLayout

    figure = Figure(figsize=(9, 4.2), layout=SteadyLayout())
    figure.suptitle(title, fontweight="bold", parse_math=False)
    shape = (panels, 1) if stacked else (1, panels)
    axes = list(figure.subplots(*shape, sharex=stacked, sharey=sharey, squeeze=False).flat)
    for panel in axes:
        panel.spines[["top", "right"]].set_visible(False)
        panel.grid(axis="y", color="0.92")
        panel.set_axisbelow(True)
    return figure, axes


def plot_shares(axes: Any, places: Any, shares: Sequence[Share], **style: Any) -> None:
    """In percent, on a band of their intervals."""
    intervals = np.array([share.interval for share in shares]).reshape(-1, 2)
    low, high = 100 * intervals.T
    axes.fill_between(places, low, high, color=BLUE, alpha=0.2, linewidth=0)
    axes.plot(places, [100 * share.value for share in shares], color=BLUE, **style)


def in_units(axis: Any, unit: str) -> None:
    from matplotlib.ticker import EngFormatter

    axis.set_major_formatter(EngFormatter(unit))


def tick_whole_numbers(axis: Any) -> None:
    axis.get_major_locator().set_params(integer=True, min_n_ticks=1)


def legend_text(text: str) -> str:
    """A legend would take what stands between dollar signs for mathematics."""
    return text.replace("$", r"\$")


def finished(figure: Any, suffix: str, *, legend_columns: int = 0) -> bytes:
    """The figure as a file's bytes, with a legend below it if that has any columns."""
    from hexanalog.views.pictures.figure import save_figure

    if legend_columns:
        figure.legend(loc="outside lower center", ncols=legend_columns, frameon=False)
    return save_figure(figure, suffix)
