"""`ha.match` and `ha.picture`, which take a battle as well as a position."""

from functools import partial, wraps
from typing import Any

from hexanalog.basics.errors import InputError
from hexanalog.experiments.match import runner
from hexanalog.games.position import Position
from hexanalog.machines.reading import Reading
from hexanalog.tank.battle import Battle
from hexanalog.tank.commander import Command
from hexanalog.tank.files import is_tank
from hexanalog.tank.match import battle_series
from hexanalog.tank.pictures import draw_battle, draw_command
from hexanalog.views.pictures import picture as pictures


@wraps(runner.match, assigned=("__doc__", "__annotations__"))
def match(start: Any, *players: Any, **options: Any) -> runner.Match:
    is_battle = isinstance(start, str) and is_tank(start)
    return runner.match(partial(battle_series, start) if is_battle else start, *players, **options)


def picture(
    shown: Position | Reading | Battle | Command,
    *,
    schematic: bool = False,
    labels: str = "values",
    hide_answer: bool = False,
    bare: bool = False,
    grey: bool = False,
    unsolved: bool = False,
) -> pictures.Picture:
    """Draw a position, or a reading with its field and its move.

    Args:
        shown: A position or a reading, or a tank battle or a command.
        schematic: Draw the circuit's parts.
        labels: `"values"`, `"fractions"`, `"names"` or `"none"`.
        hide_answer: Show the field, and leave the move out.
        bare: Leave the title and the legend out.
        grey: Use only greys that print well.
        unsolved: Leave out the field too, for an exercise.

    Returns:
        A picture that shows itself in a notebook. It has `save(path)`, and `draw(ax)` for matplotlib.

    Examples:
        >>> ha.picture(ha.read(ha.position("hex:5 c3")), grey=True).save("field.pdf")
    """
    if not isinstance(shown, Battle | Command):
        return pictures.picture(
            shown,
            schematic=schematic,
            labels=labels,
            hide_answer=hide_answer,
            bare=bare,
            grey=grey,
            unsolved=unsolved,
        )
    if schematic or bare or grey or unsolved or labels != "values":
        raise InputError("The tank game has one picture, with no schematic and no choice of labels or style.")
    if isinstance(shown, Battle):
        return pictures.Picture(draw_battle(shown))
    return pictures.Picture(draw_command(shown, show_orders=not hide_answer))
