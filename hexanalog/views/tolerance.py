"""A tolerance study in the terminal, as JSON and as a plot."""

from dataclasses import replace
from functools import partial
from typing import Any

from rich.console import Console

from hexanalog.basics.phrases import counted, listing, printable
from hexanalog.basics.quantities import percent, si
from hexanalog.basics.statistics import Share
from hexanalog.experiments.tolerance.result import PositionResult, ToleranceStudy
from hexanalog.views import wording
from hexanalog.views.charts import BLUE, ORANGE, chart, finished, plot_shares
from hexanalog.views.terminal import show_table

_with_intervals = partial(plot_shares, marker="o", markersize=4)
_MOST_BARS = 10
_LONGEST_BAR_NAME = 12


def tolerance_json(study: ToleranceStudy) -> dict[str, Any]:
    return {
        "game": study.results[0].position.game.name,
        "machine": study.machine.name,
        "tolerance": study.tolerance,
        "parts": ", ".join(study.flaws.words),
        "builds": study.builds,
        "solver": study.solver,
        **_share_json(study.agreement),
        "every_move": _share_json(study.every_move),
        "target": study.target,
        "loosest_tolerance": study.loosest,
        "grades": [
            {"tolerance": grade, "builds": share.trials, **_share_json(share)}
            for grade, share in study.grades.items()
        ],
        "positions": [_position_json(result) for result in study.results],
        "check": study.check._asdict() if study.check else None,
    }


def _share_json(share: Share) -> dict[str, Any]:
    return {"agreement": share.value, "interval": share.interval}


def _position_json(result: PositionResult) -> dict[str, Any]:
    return {
        "moves": result.position.moves,
        "candidates": result.candidates,
        **_share_json(result.agreement),
        "played": result.moves,
        "gap": result.gap,
        "bits_needed": result.bits_needed,
    }


def show_tolerance(out: Console, study: ToleranceStudy) -> None:
    other_flaws = replace(study.flaws, tolerance=0.0).words
    parts = ", ".join([f"{percent(study.tolerance)} resistors", *other_flaws])
    out.print(f"{_title(study)}: {counted(study.builds, 'build')} with {parts}\n", style="bold")

    headers = ["move", "ideal", "strays to", "kept (95% interval)", "gap", "bits"]
    rows = (_position_row(result, study.builds) for result in study.results)
    show_table(out, headers, rows, count=len(study.results), numeric_from=3)
    out.print()
    grades = ([percent(grade), str(share)] for grade, share in study.grades.items())
    show_table(out, ["tolerance", "kept (95% interval)"], grades, count=0, numeric_from=0)
    _show_conclusions(out, study)


def _position_row(result: PositionResult, builds: int) -> list[str]:
    strays = []
    for move, count in result.moves.items():
        if move not in result.candidates:
            strays.append(f"{move} {count / builds:.1%}")
    return [
        str(_move_number(result)),
        listing(result.candidates, 4),
        listing(strays, 3),
        str(result.agreement),
        "" if result.gap is None else si(result.gap, "V"),
        str(result.bits_needed or ""),
    ]


def _move_number(result: PositionResult) -> int:
    return len(result.position.moves) + 1


def _show_conclusions(out: Console, study: ToleranceStudy) -> None:
    out.print(f"\nThe builds keep an ideal move in {study.agreement}.", style="bold")
    if len(study.results) > 1:
        out.print(f"They keep every one of the {len(study.results)} in {study.every_move}.")
    if study.loosest is None:
        out.print(f"No grade of resistor reaches {percent(study.target)}.")
    else:
        out.print(f"The loosest tolerance that reaches {percent(study.target)} is {percent(study.loosest)}.")
    check = ""
    if study.check:
        check = f"; a sample differs from {study.check.solver} by {study.check.max_voltage_error:.0e} V"
    out.print(f"Solver: {study.solver}{check}.", style="dim")


def tolerance_plot(study: ToleranceStudy, suffix: str) -> bytes:
    figure, (grades, detail) = chart(f"How often real parts keep the ideal move: {_title(study)}", 2)
    draw_grades(study, grades)
    if len(study.results) > 1:
        _draw_positions(study, detail)
    else:
        _draw_moves_played(study, detail)
    detail.set_title(f"At {percent(study.tolerance)}")
    return finished(figure, suffix)


def draw_grades(study: ToleranceStudy, grades: Any) -> None:
    _with_intervals(grades, [100 * grade for grade in study.grades], list(study.grades.values()))
    grades.axhline(100 * study.target, color="0.25", linestyle="--", linewidth=1, label="the target")
    grades.set(xscale="log", xlabel="resistors' tolerance (%)", ylabel="builds that keep it (%)")
    grades.set_xticks([0.01, 0.1, 1, 5, 20], ["0.01", "0.1", "1", "5", "20"])
    grades.legend(frameon=False, loc="lower left")


def _draw_positions(study: ToleranceStudy, axes: Any) -> None:
    """The share of builds that keep the move, in each position."""
    numbers = [_move_number(result) for result in study.results]
    _with_intervals(axes, numbers, [result.agreement for result in study.results])
    axes.set_xlabel("move")
    axes.xaxis.get_major_locator().set_params(integer=True)


def _draw_moves_played(study: ToleranceStudy, axes: Any) -> None:
    """The share of builds that play each of the commonest moves, in the study's only position."""
    result = study.results[0]
    moves = list(result.moves)[:_MOST_BARS]
    places = range(len(moves))
    colours = [BLUE if move in result.candidates else ORANGE for move in moves]
    heights = [100 * result.moves[move] / study.builds for move in moves]
    axes.bar(places, heights, color=colours)
    axes.set_xticks(places, [_bar_label(move, result) for move in moves], parse_math=False)
    axes.set(ylabel="builds that play it (%)", xlim=(-1, len(moves)))


def _bar_label(move: str, result: PositionResult) -> str:
    name = listing([move[:_LONGEST_BAR_NAME]])
    return f"{name}\n(ideal)" if move in result.candidates else name


def _title(study: ToleranceStudy) -> str:
    first = study.results[0].position
    if len(study.results) > 1:
        title = f"{printable(first.game.name)}, {len(study.results)} positions"
    else:
        title = wording.position_title(first)
    return title + wording.credit(study.machine)
