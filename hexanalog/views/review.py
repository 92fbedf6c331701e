"""A review as a table, JSON, a chart, an annotated SGF and an animation."""

from collections.abc import Iterable
from itertools import compress, count
from typing import Any

from rich.console import Console

from hexanalog.basics.phrases import counted, listing, printable
from hexanalog.basics.progress import Progress
from hexanalog.experiments.review import Review, Turn
from hexanalog.formats.records.writing import write_record
from hexanalog.machines.reading import Reading
from hexanalog.views import wording
from hexanalog.views.charts import BLUE, GREEN, chart, finished
from hexanalog.views.colours import ANSWER, INK, PAPER
from hexanalog.views.pictures.animation import animation
from hexanalog.views.pictures.picture import board_picture
from hexanalog.views.report import json_number, position_json
from hexanalog.views.terminal import show_table


def review_json(review: Review) -> dict[str, Any]:
    final = review.final
    return position_json(final.position) | {
        "machine": final.machine.name,
        "solver": final.solver,
        "agreement": {
            player: dict(zip(("same", "moves"), review.agreement(player), strict=True))
            for player in final.position.game.players
        },
        "review": [
            {
                "number": number,
                "player": turn.reading.position.to_play,
                "played": turn.played,
                "move": turn.reading.move,
                "candidates": turn.reading.candidates,
                "agrees": turn.agrees,
                "losing": turn.losing,
                "level": json_number(turn.reading.level),
                "played_signal": json_number(turn.reading.signals.get(turn.played)),
            }
            for number, turn in enumerate(review.turns, start=1)
        ],
        "move": final.move,
        "level": json_number(final.level),
    }


def show_review(out: Console, review: Review) -> None:
    position = review.final.position
    out.print(f"{wording.position_title(position, 0)}  ({wording.setting(review.final)})\n", style="bold")

    def row(number: int, turn: Turn) -> list[str]:
        reading, signal = turn.reading, turn.reading.signals.get(turn.played)
        machine = "the same" if turn.agrees else listing(reading.candidates, 3)
        levels = reading.level, signal
        values = ("" if each is None else wording.signal_text(reading, float(each)) for each in levels)
        played = turn.played + " (loses)" * bool(turn.losing)
        return [str(number), str(reading.position.to_play), played, machine, *values]

    headers = ["move", "player", "played", "machine", _level_name(review), "at the move played"]
    show_table(out, headers, map(row, count(1), review.turns), len(review.turns), 4)
    out.print()
    for player in position.game.players:
        same, moves = review.agreement(player)
        made = counted(int(moves), "move")
        out.print(f"{player.capitalize()} played as the machine would in {same} of {made}.")
    judged = sum(turn.losing is not None for turn in review.turns)
    if judged:
        last = counted(judged, "move")
        out.print(f"Perfect play judged the last {last}, and marks those that threw a win away.")
    out.print(wording.answer(review.final), style="bold")


def review_plot(review: Review, suffix: str) -> bytes:
    title = f"The {_level_name(review)}, move by move: {printable(review.final.position.game.name)}"
    figure, (axes,) = chart(title + wording.credit(review.final.machine))
    draw_levels(review, axes)
    return finished(figure, suffix, legend_columns=4)


def draw_levels(review: Review, axes: Any) -> None:
    position = review.final.position
    name = _level_name(review)
    unit = review.final.machine.meters.unit
    unfinished = [reading for reading in _readings(review) if reading.level is not None]
    levels = [float(reading.level or 0) for reading in unfinished]
    axes.plot(range(1, len(levels) + 1), levels, color=BLUE, linewidth=1.5, zorder=1)

    def mark(chosen: Iterable[object], *size_and_fill: Any, **style: Any) -> None:
        numbers = list(compress(count(1), chosen))
        axes.scatter(numbers, [levels[number - 1] for number in numbers], *size_and_fill, **style)

    for player, fill in zip(position.game.players, (INK, PAPER), strict=True):
        own = (reading.position.to_play == player for reading in unfinished)
        mark(own, 28, fill, edgecolors=INK, label=f"{player} to play")
    if any(same := [turn.agrees for turn in review.turns]):
        mark(same, 110, "none", edgecolors=GREEN, label="played the machine's move")
    if any(losing := [turn.losing for turn in review.turns]):
        mark(losing, 150, ANSWER, marker="x", label="threw a win away")
    axes.axhline(0, color="0.4", linewidth=0.8, zorder=0)
    favours = "\n(below zero favours Black)" if name == "saddle voltage" else ""
    axes.set(xlabel="before move", ylabel=f"{name} ({unit}){favours}")
    axes.xaxis.get_major_locator().set_params(integer=True, min_n_ticks=1)


def annotated_sgf(review: Review) -> str:
    """Each node's comment says what the machine would have played, and a label marks it."""
    notes = []
    for turn, reading in zip([None, *review.turns], _readings(review), strict=True):
        lines = []
        if turn:
            verdict = "agrees" if turn.agrees else f"would have played {listing(turn.reading.candidates)}"
            lines.append(f"The machine {verdict}." + " This move throws a win away." * bool(turn.losing))
        comment = "\n".join([*lines, wording.answer(reading)])
        notes.append({"C": [comment], "LB": [f"{site}:M" for site in reading.candidates]})
    return write_record(review.final.position, "sgf", review.final.machine.name, notes)


def review_gif(review: Review, progress: Progress) -> bytes:
    return animation(_readings(review), lambda reading: board_picture(reading, labels="none").scene, progress)


def _readings(review: Review) -> list[Reading]:
    return [*(turn.reading for turn in review.turns), review.final]


def _level_name(review: Review) -> str:
    machine = review.final.machine
    return machine.selector.level_name if machine.has_standard_meters else "chosen signal"
