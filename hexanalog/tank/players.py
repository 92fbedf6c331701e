"""Players of the tank game. Each is given only its own view, and luck of its own."""

import random
from collections.abc import Callable
from functools import partial

from hexanalog.basics.errors import InputError
from hexanalog.basics.phrases import quoted, suggestion
from hexanalog.tank.battle import View
from hexanalog.tank.belief import Belief
from hexanalog.tank.commander import appraise, climb, commanded, distance_field
from hexanalog.tank.orders import Orders, without_collisions

TankPlayer = Callable[[View, random.Random], Orders]
TANK_PLAYERS = ("machine", "distance", "advance", "woods", "random")


def tank_player(name: str, solver: str) -> TankPlayer:
    """For one battle at a time."""
    players: dict[str, TankPlayer] = {
        "machine": partial(_by_circuit, Belief(), solver),
        "distance": partial(_by_distance, Belief()),
        "advance": _advance,
        "woods": _wait_in_woods,
        "random": _at_random,
    }
    if name.strip().lower() not in players:
        known = ", ".join(TANK_PLAYERS)
        raise InputError(
            f"{quoted(name)} can't play tank.{suggestion(name, players)} Its players are {known}."
        )
    return players[name.strip().lower()]


def _by_circuit(belief: Belief, solver: str, view: View, _luck: random.Random) -> Orders:
    return commanded(view, belief.of(view), solver).orders


def _by_distance(belief: Belief, view: View, _luck: random.Random) -> Orders:
    appraisal = appraise(view, belief.of(view))
    return climb(view, appraisal, distance_field(view, appraisal))


def _at_random(view: View, luck: random.Random) -> Orders:
    options = {cell: (cell, *view.terrain.around[cell]) for cell in sorted(view.tanks)}
    wishes = {cell: to[int(luck.random() * len(to))] for cell, to in options.items()}
    return without_collisions(wishes, view.tanks)


def _advance(view: View, _luck: random.Random) -> Orders:
    """Straight down the columns, to the enemy's back line."""
    way = "nw" if view.side else "se"
    return without_collisions({cell: view.terrain.step(cell, way) for cell in sorted(view.tanks)}, view.tanks)


def _wait_in_woods(view: View, luck: random.Random) -> Orders:
    """Each tank makes for the nearest wood that no other has, and stays."""
    terrain = view.terrain
    apart = terrain.distance
    trips = sorted(
        (apart(cell, wood), luck.random(), cell, wood)
        for cell in sorted(view.tanks - terrain.woods)
        for wood in sorted(terrain.woods - view.tanks)
    )
    wishes: dict[int, int] = {}
    claimed = set()
    for *_, cell, wood in trips:
        if cell not in wishes and wood not in claimed:
            claimed.add(wood)
            steps = [other for other in terrain.around[cell] if other not in view.tanks] or [cell]
            wishes[cell] = min(steps, key=lambda step: (apart(step, wood), luck.random()))
    return without_collisions(wishes, view.tanks)
