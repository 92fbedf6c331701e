"""A real machine beside the ideal one, as terminal tables, as JSON and as a picture."""

from functools import partial
from typing import Any

import numpy as np
from rich.console import Console
from rich.text import Text

from hexanalog.basics.phrases import counted, listing, printable
from hexanalog.basics.quantities import si
from hexanalog.experiments.real import Cause, RealComparison
from hexanalog.games.cells import CellGame
from hexanalog.games.switching import SwitchingGame
from hexanalog.views import wording
from hexanalog.views.charts import BLUE, ORANGE, chart, finished
from hexanalog.views.colours import ANSWER, INK
from hexanalog.views.pictures.annotation import shortened
from hexanalog.views.pictures.graph_layout import MAX_DRAWN_GRAPH_NODES, lay_out
from hexanalog.views.pictures.hex_field import cell_centre
from hexanalog.views.pictures.link_routes import middle
from hexanalog.views.report import json_number
from hexanalog.views.terminal import number, show_table

_SHOWN_NODES, _SHOWN_POSITIONS, _NAMED_NODES, _MAPPED_CELLS = 60, 5, 64, 10_000


def real_json(comparison: RealComparison) -> dict[str, Any]:
    real = comparison.real
    return {
        "parts": comparison.parts,
        "moves": real.position.moves,
        "voltages": {node: json_number(volts) for node, volts in real.voltages.items()},
        "candidates": real.candidates,
        "move": real.move,
        "ideal_candidates": comparison.ideal.candidates,
        "max_voltage_error": comparison.max_voltage_error,
        "keeps_move": comparison.keeps_move,
        "positions": comparison.kept.trials,
        "share_kept": comparison.kept.value if comparison.kept.trials else None,
        "lost": [position.moves for position in comparison.lost],
        "causes": [
            {"cause": cause, "max_voltage_error": error, "share_kept": kept.value if kept.trials else None}
            for cause, error, kept in comparison.causes
        ],
    }


def show_real(out: Console, comparison: RealComparison, *, tables: bool) -> None:
    ideal, real, errors = comparison.ideal, comparison.real, comparison.errors
    many = comparison.kept.trials > 1
    out.print(Text(_title(comparison), "bold"))
    out.print(f"The ideal machine, beside one with {printable(comparison.parts)}.\n")
    if errors and (tables or not many):
        if many:
            out.print(f"The worst position: {ideal.position}\n")
        nodes = list(errors)
        if len(nodes) > _SHOWN_NODES and not tables:
            nodes = sorted(nodes, key=lambda node: -abs(errors[node]))[:_SHOWN_NODES]
            out.print(f"The {_SHOWN_NODES} nodes that are furthest off. --tables shows them all.\n")
        scale = ideal.circuit.full_scale_volts
        shown = partial(number, absent="", digits=6, full_scale=100 * scale)
        rows = (
            [
                node,
                *(shown(float(side.voltages[node] or 0)) for side in (ideal, real)),
                _volts(errors[node], scale),
            ]
            for node in nodes
        )
        show_table(out, ["node", "ideal (volts)", "real (volts)", "error"], rows, len(nodes), 1)
        out.print()
    if len(comparison.causes) > 1:
        causes = [*comparison.causes, ("all together", comparison.max_voltage_error, comparison.kept)]
        rows = (
            [cause, _volts(error, 1), str(kept) if many else "lost" if kept.hits < kept.trials else "kept"]
            for cause, error, kept in causes
        )
        show_table(out, ["flaw on its own", "greatest error", "moves kept" if many else "move"], rows, 0, 1)
        out.print()
    if many and comparison.lost:
        out.print("The move is lost in positions such as these:")
        for position in comparison.lost[:_SHOWN_POSITIONS]:
            out.print(f"  {position}")
        out.print()
    if errors:
        out.print(harm(comparison))
    out.print(Text(verdict(comparison), "bold green" if comparison.keeps_move else "bold red"))


def harm(comparison: RealComparison) -> str:
    error, errors = comparison.max_voltage_error, comparison.errors
    if _volts(error, comparison.ideal.circuit.full_scale_volts) == "0":
        hint = " Try --tolerance 5%." * (not comparison.causes)
        return f"Every node is at its ideal voltage.{hint}"
    worst = max(errors, key=lambda node: abs(errors[node]))
    where = f", at {printable(worst)}" * (comparison.kept.trials <= 1)
    if len(comparison.causes) > 1:
        worst_flaw = min(comparison.causes, key=lambda cause: cause.kept.hits)
        loses = worst_flaw.kept.hits < worst_flaw.kept.trials
        where += f". The flaw that adds the most is {comparison.causes[0].cause}"
        where += f", and the one that costs the most moves is {worst_flaw.cause}" * loses
    return f"The greatest error is {si(error, 'V')}{where}."


def verdict(comparison: RealComparison) -> str:
    ideal, real, kept = comparison.ideal, comparison.real, comparison.kept
    if real.move is None:
        return f"{wording.state(real.position)}, so there is no move to keep."
    if kept.trials > 1:
        return f"This build keeps the move in {kept.hits:,} of {kept.trials:,} positions: {kept}."
    if comparison.keeps_move:
        tie = f", one of the ideal machine's {len(ideal.candidates)} tied moves" * (len(ideal.candidates) > 1)
        return f"The move is kept: {printable(real.move)}{tie}."
    wanted = listing(ideal.candidates)
    return f"The move is LOST: it is {printable(real.move)}, where the ideal machine has {wanted}."


def real_plot(comparison: RealComparison, suffix: str) -> bytes:
    """Each node's error where it lies on the board, and each flaw's greatest error."""
    figure, (board, causes) = chart(f"{_title(comparison)}\n", 2)
    figure.set_size_inches(11, 5.4)
    figure.get_layout_engine().set(rect=(0, 0.05, 1, 0.95), h_pad=0.1)
    causes.get_gridspec().set_width_ratios([3, 1.4])
    figure.text(0.5, 0.93, verdict(comparison), ha="center", va="center", parse_math=False)
    parts = f"With {printable(comparison.parts)}"
    figure.text(0.5, 0.02, parts, ha="center", color="0.35", size=9, parse_math=False)
    draw_errors(comparison, board)

    together = Cause("all together", comparison.max_voltage_error, comparison.kept)
    bars = [together] * (len(comparison.causes) != 1) + list(comparison.causes)
    names, errors, _ = zip(*reversed(bars), strict=True)
    colours = [ORANGE if name == "all together" else BLUE for name in names]
    drawn = causes.barh(names, errors, 0.6, color=colours)
    causes.bar_label(drawn, list(map(_bar_label, reversed(bars))), padding=4)
    causes.set(title="Greatest error, by flaw", xticks=[], xlim=(0, 1.7 * max(*errors, 1e-9)))
    causes.set_ylim(len(bars) - max(len(bars), 6) - 0.5, len(bars) - 0.5)
    causes.spines["bottom"].set_visible(False)
    causes.grid(False)
    return finished(figure, suffix)


def _bar_label(cause: Cause) -> str:
    lost = int(cause.kept.trials - cause.kept.hits)
    moves = counted(lost, "move") if cause.kept.trials > 1 else "the move"
    return _volts(cause.max_voltage_error, 1) + f"\nloses {moves}" * bool(lost)


def draw_errors(comparison: RealComparison, axes: Any) -> None:
    from matplotlib.ticker import EngFormatter

    game, errors = comparison.ideal.position.game, comparison.errors
    axes.set_title("Real less ideal, at each node" + " of the worst position" * (comparison.kept.trials > 1))
    if isinstance(game, CellGame) and len(game.sites) <= _MAPPED_CELLS:
        places = moves = {site: cell_centre(game, cell, 1) for cell, site in enumerate(game.sites)}
    elif isinstance(game, SwitchingGame) and len(game.node_names) <= MAX_DRAWN_GRAPH_NODES:
        layout = lay_out(game, 150)
        places = dict(zip(game.node_names, layout.nodes, strict=True))
        moves = dict(zip(game.sites, map(middle, layout.links), strict=True))
        for ends, state in zip(layout.links, comparison.ideal.position.board, strict=True):
            line = ":" if state == game.state_of("cut") else "-"
            width = 3.5 if state == game.state_of("short") else 1
            axes.plot(np.real(ends), np.imag(ends), line, color="0.55", linewidth=width, zorder=0)
        for left, right in layout.bars.values():
            axes.plot([left.real, right.real], [left.imag, right.imag], color="0.55", zorder=0)
    else:
        places = moves = {}
    if not (nodes := [node for node in places if node in errors]):
        axes.clear()
        axes.set_title("Real less ideal" if errors else "The ideal machine's supply is shorted")
        axes.plot(sorted(errors.values()), color=BLUE)
        axes.set(xlabel="nodes, sorted by error", ylabel="volts")
        return
    at, values = np.array([places[node] for node in nodes]), [errors[node] for node in nodes]
    reach, size = max(*map(abs, values), 1e-9), min(900, 30_000 / len(places))
    shading = {"cmap": "RdBu_r", "vmin": -reach, "vmax": reach}
    dots = axes.scatter(at.real, at.imag, size, values, edgecolors="0.6", **shading)
    axes.figure.colorbar(dots, ax=axes, format=EngFormatter("V"), shrink=0.8)
    for node, value in zip(nodes, values, strict=True) if len(nodes) <= _NAMED_NODES else ():
        place, colour = places[node], "white" if abs(value) > 0.6 * reach else INK
        style = {"ha": "center", "va": "center", "size": 8, "color": colour, "parse_math": False}
        axes.text(place.real, place.imag, printable(shortened(node, 6)), **style)
    for sites, marker, colour, label in (
        (comparison.ideal.candidates, "o", INK, "the ideal move"),
        (comparison.real.candidates[:1], "s", ANSWER, "the real move"),
    ):
        ringed, scale = np.array([moves[site] for site in sites], complex), 1.35 if moves is places else 0.4
        style = {"marker": marker, "facecolors": "none", "edgecolors": colour, "linewidths": 2}
        axes.scatter(ringed.real, ringed.imag, max(size * scale, 60), label=label, **style)
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, 0), ncols=2, frameon=False, markerscale=0.45)
    axes.set_aspect("equal")
    axes.margins(0.1)
    axes.invert_yaxis()
    axes.set_axis_off()


def _title(comparison: RealComparison) -> str:
    position, count = comparison.ideal.position, comparison.kept.trials
    many = f"{count:,} unfinished positions of {printable(position.game.name)}"
    title = many if count > 1 else wording.position_title(position)
    return title + wording.credit(comparison.ideal.machine)


def _volts(value: float, scale: float) -> str:
    return "0" if abs(value) < 1e-11 * scale else si(value, "V")
