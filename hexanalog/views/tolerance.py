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


def tolerance_json(study: ToleranceStudy) -> dict[str, Any]:
    def share(found: Share) -> dict[str, Any]:
        return {"agreement": found.value, "interval": found.interval}

    return {
        "game": study.results[0].position.game.name,
        "machine": study.machine.name,
        "tolerance": study.tolerance,
        "parts": ", ".join(study.flaws.words),
        "builds": study.builds,
        "solver": study.solver,
        **share(study.agreement),
        "every_move": share(study.every_move),
        "target": study.target,
        "loosest_tolerance": study.loosest,
        "grades": [
            {"tolerance": grade, "builds": found.trials, **share(found)}
            for grade, found in study.grades.items()
        ],
        "positions": [
            {
                "moves": result.position.moves,
                "candidates": result.candidates,
                **share(result.agreement),
                "played": result.moves,
                "gap": result.gap,
                "bits_needed": result.bits_needed,
            }
            for result in study.results
        ],
        "check": study.check and study.check._asdict(),
    }


def show_tolerance(out: Console, study: ToleranceStudy) -> None:
    other_flaws = replace(study.flaws, tolerance=0.0).words
    parts = ", ".join([f"{percent(study.tolerance)} resistors", *other_flaws])
    builds = f"{counted(study.builds, 'build')} with {parts}"
    out.print(f"{_title(study)}: {builds}\n", style="bold")

    def row(result: PositionResult) -> list[str]:
        position, ideal, agreement, moves, gap, bits = result
        strays = (f"{move} {count / study.builds:.1%}" for move, count in moves.items() if move not in ideal)
        choices = [str(len(position.moves) + 1), listing(ideal, 4), listing(strays, 3)]
        return [*choices, str(agreement), "" if gap is None else si(gap, "V"), str(bits or "")]

    headers = ["move", "ideal", "strays to", "kept (95% interval)", "gap", "bits"]
    show_table(out, headers, map(row, study.results), len(study.results), 3)
    out.print()
    grades = ([percent(grade), str(share)] for grade, share in study.grades.items())
    show_table(out, ["tolerance", "kept (95% interval)"], grades, 0, 0)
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
    _draw_detail(study, detail)
    return finished(figure, suffix)


def draw_grades(study: ToleranceStudy, grades: Any) -> None:
    _with_intervals(grades, [100 * grade for grade in study.grades], list(study.grades.values()))
    grades.axhline(100 * study.target, color="0.25", linestyle="--", linewidth=1, label="the target")
    grades.set(xscale="log", xlabel="resistors' tolerance (%)", ylabel="builds that keep it (%)")
    grades.set_xticks([0.01, 0.1, 1, 5, 20], ["0.01", "0.1", "1", "5", "20"])
    grades.legend(frameon=False, loc="lower left")


def _draw_detail(study: ToleranceStudy, detail: Any) -> None:
    """Each position's share or, for one position, each move's."""
    at = f"At {percent(study.tolerance)}"
    if len(study.results) > 1:
        numbers = [len(result.position.moves) + 1 for result in study.results]
        _with_intervals(detail, numbers, [result.agreement for result in study.results])
        detail.set(title=at, xlabel="move")
        detail.xaxis.get_major_locator().set_params(integer=True)
    else:
        result = study.results[0]
        moves = list(result.moves)[:10]
        colours = [BLUE if move in result.candidates else ORANGE for move in moves]
        heights = [100 * result.moves[move] / study.builds for move in moves]
        detail.bar(range(len(moves)), heights, color=colours)
        labels = [listing([move[:12]]) + "\n(ideal)" * (move in result.candidates) for move in moves]
        detail.set_xticks(range(len(moves)), labels, parse_math=False)
        detail.set(title=at, ylabel="builds that play it (%)", xlim=(-1, len(moves)))


def _title(study: ToleranceStudy) -> str:
    first, count = study.results[0].position, len(study.results)
    title = f"{printable(first.game.name)}, {count} positions" if count > 1 else wording.position_title(first)
    return title + wording.credit(study.machine)
