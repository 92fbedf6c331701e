"""`ha.match` and `ha.picture`, which take a battle as well as a position."""

from functools import partial, wraps
from typing import Any

from hexanalog.basics.errors import InputError
from hexanalog.experiments.match import runner
from hexanalog.tank.battle import Battle
from hexanalog.tank.commander import Command
from hexanalog.tank.files import is_tank
from hexanalog.tank.match import battle_series
from hexanalog.tank.pictures import draw_battle, draw_command
from hexanalog.views.pictures.picture import Picture, ScenePicture
from hexanalog.views.pictures.results import Shown, result_picture


@wraps(runner.match, assigned=("__doc__", "__annotations__"))
def match(start: Any, *players: Any, **options: Any) -> runner.Match:
    is_battle = isinstance(start, str) and is_tank(start)
    return runner.match(partial(battle_series, start) if is_battle else start, *players, **options)


def picture(
    shown: Shown | Battle | Command,
    *,
    schematic: bool = False,
    labels: str = "values",
    hide_answer: bool = False,
    bare: bool = False,
    grey: bool = False,
    unsolved: bool = False,
) -> Picture:
    """Draw a position, a reading with its field and its move, or the chart of a result.

    Args:
        shown: A position or a reading, which the other arguments are for. Or a match, a sweep, a tolerance
            study, a review, a comparison, a pairing, a kit, a tank battle or a command.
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
    switches = {
        "schematic": schematic,
        "hide_answer": hide_answer,
        "bare": bare,
        "grey": grey,
        "unsolved": unsolved,
    }
    style: dict[str, Any] = {name: True for name, is_on in switches.items() if is_on}
    if labels != "values":
        style["labels"] = labels
    if not isinstance(shown, Battle | Command):
        return result_picture(shown, style)
    if style.keys() - {"hide_answer"}:
        raise InputError("The tank game has one picture, with no schematic and no choice of labels or style.")
    if isinstance(shown, Battle):
        return ScenePicture(draw_battle(shown))
    return ScenePicture(draw_command(shown, show_orders=not hide_answer))
