"""The commander: terrain, belief and its own tanks become a resistor network, and the tanks climb its field.

Each free wood is fed from the supply, the more strongly the more enemies should pass it. Each cell drains to
ground, the more strongly the more dangerous it is to enter, and so does each tank, which spreads them out.
A cell's voltage is then the chance that a random walk from it reaches a good ambush before it meets harm.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from hexanalog.basics.arrays import Floats, Mask, Number
from hexanalog.basics.errors import expect
from hexanalog.basics.names import Names
from hexanalog.basics.quantities import Quantity, parse_ohms, parse_volts
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.operating_point import OperatingPoint
from hexanalog.circuits.wiring import Bank, Kind, NamePattern, Wiring
from hexanalog.games.hex import Hex
from hexanalog.machines.selectors.base import TIE_TOLERANCE
from hexanalog.solvers.registry import operating_point
from hexanalog.tank.battle import View
from hexanalog.tank.belief import Belief, enemy_step, tank_mask, touching
from hexanalog.tank.orders import Orders, orders_text
from hexanalog.tank.terrain import PLAYERS, Terrain

# Conductances, where a resistor between neighbours has 1.
FEED = 2.0
LEAK = 0.02
DANGER = 3.0
CROWD = 0.2
# A tank leaves its wood if that is worth less than this share of the best free one.
RESTLESS = 0.25
# The greatest chance of being destroyed that a step may carry: when ahead, and otherwise.
WARY = 0.03
BOLD = 0.25
# How many of the enemy's moves it looks ahead.
HORIZON = 8
# An open cell that one of our ambushes already covers is worth this much of one that none does.
COVERED = 0.3
# A feed or a drain that conducts less than this is left out of the circuit.
_FAINTEST = 1e-3


class Appraisal(NamedTuple):
    """For each cell."""

    ours: Mask
    worth: Floats
    """Of a wood as an ambush, up to 1."""
    danger: Floats
    """The tanks that we expect to lose by moving there."""


@dataclass(frozen=True, eq=False, repr=False)
class Command:
    view: View
    belief: Floats
    point: OperatingPoint
    orders: Orders

    @property
    def move(self) -> str:
        return orders_text(self.orders, self.view.terrain)

    @property
    def circuit(self) -> Circuit:
        return self.point.circuit

    @property
    def voltages(self) -> Mapping[str, Number | None]:
        return self.point.voltages

    def __repr__(self) -> str:
        return f"<Command by {self.point.solver}: {PLAYERS[self.view.side]} orders {self.move}>"

    def _repr_svg_(self) -> str:
        from hexanalog.tank.pictures import draw_command

        return draw_command(self).to_svg()


def command(view: View, solver: str = "auto", *, ohms: Quantity = 1, volts: Quantity = 1) -> Command:
    """Ask the tank game's circuit for its orders.

    Args:
        view: One player's board, from `battle.view(player)`.
        solver: `"ngspice"`, `"ideal"`, `"exact"`, or `"auto"` to choose one.
        ohms: The standard resistor, such as `470` or `"4k7"`.
        volts: The supply. Hex's rails are at plus and minus this.

    Returns:
        The orders as `move`, with the field's `voltages` and the commander's `belief`.

    Examples:
        >>> battle = ha.battle()
        >>> battle.play(ha.command(battle.view("red")).move).to_play
        'blue'
    """
    expect(view, View, "a player's view, such as battle.view('red')")
    return commanded(view, Belief().of(view), solver, parse_ohms(ohms), parse_volts(volts))


def commanded(view: View, belief: Floats, solver: str, ohms: float = 1.0, volts: float = 1.0) -> Command:
    appraisal = appraise(view, belief)
    point = operating_point(compile_circuit(view, appraisal, ohms, volts), solver)
    field = point.node_volts[: len(belief)].astype(np.float64) / volts
    return Command(view, belief, point, climb(view, appraisal, field))


def appraise(view: View, belief: Floats) -> Appraisal:
    """`belief` is the expected number of enemy tanks in each cell."""
    ours = tank_mask(view.terrain, view.reports[-1])
    chance_of_enemy = np.minimum(belief, 1)
    worth = _worth_as_ambush(view, belief, ours, chance_of_enemy)
    danger = _danger(view.terrain, chance_of_enemy)
    return Appraisal(ours, worth.round(6), danger.round(6))


def _danger(terrain: Terrain, chance_of_enemy: Floats) -> Floats:
    """A fight is lost half the time, but fire from the woods always kills. It reaches only open cells."""
    from_a_clash = chance_of_enemy / 2
    threat = np.where(terrain.wooded, chance_of_enemy, chance_of_enemy / 2)
    from_neighbours = touching(terrain) @ threat
    return np.asarray(from_a_clash + ~terrain.wooded * from_neighbours)


def _worth_as_ambush(view: View, belief: Floats, ours: Mask, chance_of_enemy: Floats) -> Floats:
    """The enemy's coming traffic through the open cells around each wood, as a share of the best wood's."""
    near = touching(view.terrain)
    wooded = view.terrain.wooded
    traffic = (belief @ _expected_visits(view.terrain, view.side)) * ~wooded
    our_ambushes = near @ (ours & wooded)
    if_we_move_in = near @ (traffic * np.where(our_ambushes > 0, COVERED, 1))
    if_we_stay = near @ (traffic * np.where(our_ambushes > 1, COVERED, 1))  # one of them is its own
    worth = np.where(ours, if_we_stay, if_we_move_in)
    worth *= wooded * (1 - chance_of_enemy)
    return np.asarray(worth / max(worth.max(), 1e-300))


def compile_circuit(view: View, appraisal: Appraisal, ohms: float, volts: float) -> Circuit:
    wiring = _wiring(view.terrain.grid)
    feeds = FEED * appraisal.worth * ~appraisal.ours
    drains = LEAK + DANGER * appraisal.danger + CROWD * appraisal.ours
    siemens = np.concatenate([feeds, drains])
    feeds_and_drains = slice(-len(siemens), None)  # the wiring's last two banks

    closed = np.ones(len(wiring.kind), dtype=bool)
    closed[feeds_and_drains] = siemens >= _FAINTEST
    value = wiring.value * np.where(wiring.is_source, volts, ohms)
    # To three decimals, which keeps the deck readable and the exact solver quick.
    value[feeds_and_drains] = (1 / np.maximum(siemens, _FAINTEST)).round(3) * ohms
    heading = (
        f"tank, the commander of {PLAYERS[view.side]} at move {len(view.reports)}",
        "R_CELL_plus feeds a wood, and R_CELL_ground drains a cell.",
    )
    return Circuit(wiring, closed, value, heading)


def climb(view: View, appraisal: Appraisal, field: Floats) -> Orders:
    """From the highest tank down, each steps to its highest neighbour that is free and safe enough."""
    is_ahead = len(view.tanks) > view.enemies
    is_safe = (appraisal.danger <= (WARY if is_ahead else BOLD)).tolist()
    heights = field.tolist()

    def highest(cells: list[int]) -> int:
        top = max(heights[cell] for cell in cells)
        return next(cell for cell in cells if heights[cell] >= top - TIE_TOLERANCE)

    # Ties go by each side's own board order, so that both sides play alike.
    is_blue = view.side == 1
    waiting = sorted(view.tanks - _woods_to_hold(view, appraisal, is_ahead=is_ahead), reverse=is_blue)
    taken = set(view.tanks)
    orders = {}
    while waiting:
        cell = highest(waiting)
        waiting.remove(cell)
        around = sorted(view.terrain.around[cell], reverse=is_blue)
        steps = [other for other in around if other not in taken and is_safe[other]]
        to = highest([cell, *steps])
        if to != cell:
            taken.remove(cell)
            taken.add(to)
            orders[cell] = to
    return orders


def _woods_to_hold(view: View, appraisal: Appraisal, *, is_ahead: bool) -> frozenset[int]:
    if is_ahead:
        return view.terrain.woods
    best_free = appraisal.worth[~appraisal.ours].max(initial=0)
    return frozenset(cell for cell in view.terrain.woods if appraisal.worth[cell] >= RESTLESS * best_free)


def distance_field(view: View, appraisal: Appraisal) -> Floats:
    """In place of the circuit, for comparison: minus the steps to the nearest free wood worth holding."""
    free = appraisal.worth * ~appraisal.ours
    reached = (free > 0) & (free >= RESTLESS * free.max())
    field = np.zeros(len(free))
    while reached.any() and not reached.all():
        field[~reached] -= 1  # a breadth-first search: these are at least one step further
        reached = reached | (touching(view.terrain) @ reached > 0)
    return field


@lru_cache(maxsize=8)
def _expected_visits(terrain: Terrain, side: int) -> Floats:
    """How often an enemy tank in each cell (a row) should be in each other (a column), in 2 to HORIZON moves.

    It is the sum of those powers of the Markov chain's matrix.
    """
    step = enemy_step(terrain, side)
    return np.asarray(sum(np.linalg.matrix_power(step, moves) for moves in range(2, HORIZON + 1)))


@lru_cache(maxsize=4)
def _wiring(grid: Hex) -> Wiring:
    sites = grid.site_names
    cells = np.arange(len(sites))
    plus = len(sites)
    ground = plus + 1
    banks = [
        Bank(Kind.SOURCE, ("Vsupply",).__getitem__, [plus], ground, 1.0),
        Bank(Kind.RESISTOR, NamePattern("R_{}_{}", sites, grid.neighbours), *grid.neighbours, 1.0),
        Bank(Kind.RESISTOR, NamePattern("R_{}_plus", sites, (cells,)), cells, plus, 1.0),
        Bank(Kind.RESISTOR, NamePattern("R_{}_ground", sites, (cells,)), cells, ground, 1.0),
    ]
    return Wiring.from_banks(Names.listed([*sites, "plus", "ground"]), ground, banks)
