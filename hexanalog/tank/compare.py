"""The solvers side by side on the commander's circuit."""

import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from hexanalog.basics.errors import InputError
from hexanalog.experiments.compare import Errors, greatest_errors, point_errors
from hexanalog.solvers.registry import SOLVERS
from hexanalog.tank.battle import Battle, View
from hexanalog.tank.commander import command
from hexanalog.tank.players import TANK_PLAYERS, tank_player


class CommandComparison(NamedTuple):
    positions: int
    solvers: tuple[str, ...]
    agree: bool
    max_voltage_error: float
    max_current_error: float
    max_relative_voltage_error: float
    max_relative_current_error: float
    move_mismatches: int


def compare_commands(
    views: Iterable[View], solvers: Sequence[str] | None, ohms: float, volts: float
) -> CommandComparison:
    names = tuple(solvers or SOLVERS)
    count = 0
    mismatches = 0
    worst = Errors()
    for view in views:
        commands = [command(view, name, ohms=ohms, volts=volts) for name in names]
        errors = (point_errors(one.point, other.point) for one, other in combinations(commands, 2))
        worst = greatest_errors([worst, *errors])
        count += 1
        if len({each.move for each in commands}) > 1:
            mismatches += 1
    agree = not mismatches and worst.are_rounding
    return CommandComparison(count, names, agree, *worst, mismatches)


def sampled_views(start: Battle, count: int, seed: int) -> Iterator[View]:
    """From seeded battles between any two players."""
    if start.winner:
        raise InputError("--random needs a battle that can go on.")
    draw = random.Random(seed)
    for _ in range(count):
        battle = start
        players = [tank_player(draw.choice(TANK_PLAYERS), "ideal") for _ in range(2)]
        for _ in range(draw.randrange(40)):
            after = battle.after(players[battle.mover](battle.views[battle.mover], draw))
            if not after.winner:
                battle = after
        yield battle.views[battle.mover]
