"""A review as a table, JSON, a chart, an annotated SGF and an animation."""

from collections.abc import Sequence
from typing import Any

from rich.console import Console

from hexanalog.basics.arrays import Number
from hexanalog.basics.phrases import counted, listing, printable
from hexanalog.basics.progress import Progress
from hexanalog.experiments.review import Review, Turn
from hexanalog.formats.records.writing import write_record
from hexanalog.machines.reading import Reading
from hexanalog.views import wording
from hexanalog.views.charts import BLUE, GREEN, chart, finished, tick_whole_numbers
from hexanalog.views.colours import ANSWER, INK, PAPER
from hexanalog.views.pictures.animation import animation
from hexanalog.views.pictures.picture import board_picture
from hexanalog.views.report import json_number, position_json
from hexanalog.views.terminal import show_table


def review_json(review: Review) -> dict[str, Any]:
    final = review.final
    players = final.position.game.players
    return position_json(final.position) | {
        "machine": final.machine.name,
        "solver": final.solver,
        "agreement": {player: _agreement_json(review, player) for player in players},
        "review": [_turn_json(number, turn) for number, turn in enumerate(review.turns, start=1)],
        "move": final.move,
        "level": json_number(final.level),
    }


def _agreement_json(review: Review, player: str) -> dict[str, Any]:
    same, moves = review.agreement(player)
    return {"same": same, "moves": moves}


def _turn_json(number: int, turn: Turn) -> dict[str, Any]:
    reading = turn.reading
    return {
        "number": number,
        "player": reading.position.to_play,
        "played": turn.played,
        "move": reading.move,
        "candidates": reading.candidates,
        "agrees": turn.agrees,
        "losing": turn.losing,
        "level": json_number(reading.level),
        "played_signal": json_number(reading.signals.get(turn.played)),
    }


def show_review(out: Console, review: Review) -> None:
    position = review.final.position
    title = wording.position_title(position, most_moves=0)
    out.print(f"{title}  ({wording.setting(review.final)})\n", style="bold")
    headers = ["move", "player", "played", "machine", _level_name(review), "at the move played"]
    rows = (_turn_row(number, turn) for number, turn in enumerate(review.turns, start=1))
    show_table(out, headers, rows, count=len(review.turns), numeric_from=4)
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


def _turn_row(number: int, turn: Turn) -> list[str]:
    reading = turn.reading

    def signal_text(value: Number | None) -> str:
        return "" if value is None else wording.signal_text(reading, float(value))

    return [
        str(number),
        str(reading.position.to_play),
        f"{turn.played} (loses)" if turn.losing else turn.played,
        "the same" if turn.agrees else listing(reading.candidates, 3),
        signal_text(reading.level),
        signal_text(reading.signals.get(turn.played)),
    ]


def review_plot(review: Review, suffix: str) -> bytes:
    title = f"The {_level_name(review)}, move by move: {printable(review.final.position.game.name)}"
    figure, (axes,) = chart(title + wording.credit(review.final.machine))
    draw_levels(review, axes)
    return finished(figure, suffix, legend_columns=4)


def draw_levels(review: Review, axes: Any) -> None:
    """The level before each move, marked with whose turn it was and how the move played turned out."""
    unfinished = [reading for reading in _readings(review) if reading.level is not None]
    levels = [float(reading.level or 0) for reading in unfinished]
    axes.plot(range(1, len(levels) + 1), levels, color=BLUE, linewidth=1.5, zorder=1)

    for player, fill in zip(review.final.position.game.players, (INK, PAPER), strict=True):
        is_own = [reading.position.to_play == player for reading in unfinished]
        _mark(axes, levels, is_own, s=28, c=fill, edgecolors=INK, label=f"{player} to play")
    agrees = [turn.agrees for turn in review.turns]
    if any(agrees):
        _mark(axes, levels, agrees, s=110, c="none", edgecolors=GREEN, label="played the machine's move")
    loses = [bool(turn.losing) for turn in review.turns]
    if any(loses):
        _mark(axes, levels, loses, s=150, c=ANSWER, marker="x", label="threw a win away")

    axes.axhline(0, color="0.4", linewidth=0.8, zorder=0)
    axes.set(xlabel="before move", ylabel=_level_label(review))
    tick_whole_numbers(axes.xaxis)


def _mark(axes: Any, levels: list[float], is_marked: Sequence[bool], **style: Any) -> None:
    """Put a marker, in this style of matplotlib's `scatter`, on the chosen moves' levels."""
    indices = [index for index, marked in enumerate(is_marked) if marked]
    move_numbers = [index + 1 for index in indices]
    axes.scatter(move_numbers, [levels[index] for index in indices], **style)


def _level_label(review: Review) -> str:
    name = _level_name(review)
    label = f"{name} ({review.final.machine.meters.unit})"
    if name == "saddle voltage":
        label += "\n(below zero favours Black)"
    return label


def annotated_sgf(review: Review) -> str:
    """Each node's comment says what the machine would have played, and a label marks it."""
    notes = []
    for previous_turn, reading in zip([None, *review.turns], _readings(review), strict=True):
        comment = wording.answer(reading)
        if previous_turn:
            comment = f"{_remark(previous_turn)}\n{comment}"
        notes.append({"C": [comment], "LB": [f"{site}:M" for site in reading.candidates]})
    return write_record(review.final.position, "sgf", review.final.machine.name, notes)


def _remark(turn: Turn) -> str:
    if turn.agrees:
        remark = "The machine agrees."
    else:
        remark = f"The machine would have played {listing(turn.reading.candidates)}."
    if turn.losing:
        remark += " This move throws a win away."
    return remark


def review_gif(review: Review, progress: Progress) -> bytes:
    return animation(_readings(review), lambda reading: board_picture(reading, labels="none").scene, progress)


def _readings(review: Review) -> list[Reading]:
    """The one before each move, and then the one after the last."""
    return [*(turn.reading for turn in review.turns), review.final]


def _level_name(review: Review) -> str:
    machine = review.final.machine
    return machine.selector.level_name if machine.has_standard_meters else "chosen signal"
