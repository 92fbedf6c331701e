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
FEED, LEAK, DANGER, CROWD = 2.0, 0.02, 3.0, 0.2
# A tank leaves its wood if that is worth less than this share of the best free one.
RESTLESS = 0.25
# The greatest chance of being destroyed that a step may carry: when ahead, and otherwise.
WARY, BOLD = 0.03, 0.25
HORIZON = 8
# An open cell that one of our ambushes already covers is worth this much of one that none does.
COVERED = 0.3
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
    near, wooded = touching(view.terrain), view.terrain.wooded
    ours = tank_mask(view.terrain, view.reports[-1])
    there = np.minimum(belief, 1)
    danger = there / 2 + ~wooded * (near @ np.where(wooded, there, there / 2))
    traffic = belief @ _future(view.terrain, view.side) * ~wooded
    ambushes = near @ (ours & wooded)
    # A tank's own wood doesn't count against itself.
    own, other = (near @ (traffic * np.where(ambushes > least, COVERED, 1)) for least in (1, 0))
    worth = np.where(ours, own, other)
    worth *= wooded * (1 - there)
    return Appraisal(ours, (worth / max(worth.max(), 1e-300)).round(6), danger.round(6))


def compile_circuit(view: View, appraisal: Appraisal, ohms: float, volts: float) -> Circuit:
    wiring, (ours, worth, danger) = _wiring(view.terrain.grid), appraisal
    siemens = np.concatenate([FEED * worth * ~ours, LEAK + DANGER * danger + CROWD * ours])
    value = wiring.value * np.where(wiring.is_source, volts, ohms)
    closed = np.ones(len(wiring.kind), dtype=bool)
    closed[-len(siemens) :] = siemens >= _FAINTEST
    # To three decimals, which keeps the deck readable and the exact solver quick.
    value[-len(siemens) :] = (1 / np.maximum(siemens, _FAINTEST)).round(3) * ohms
    heading = (
        f"tank, the commander of {PLAYERS[view.side]} at move {len(view.reports)}",
        "R_CELL_plus feeds a wood, and R_CELL_ground drains a cell.",
    )
    return Circuit(wiring, closed, value, heading)


def climb(view: View, appraisal: Appraisal, field: Floats) -> Orders:
    """From the highest tank down, each steps to its highest neighbour that is free and safe enough."""
    terrain, (ours, worth, danger) = view.terrain, appraisal
    ahead = len(view.tanks) > view.enemies
    best_free = worth[~ours].max(initial=0)
    heights, safe = field.tolist(), (danger <= (WARY if ahead else BOLD)).tolist()

    def highest(cells: list[int]) -> int:
        top = max(heights[cell] for cell in cells)
        return next(cell for cell in cells if heights[cell] >= top - TIE_TOLERANCE)

    # Ties go by each side's own board order, so that both sides play alike.
    order = -1 if view.side else 1
    settled = {cell for cell in terrain.woods if ahead or worth[cell] >= RESTLESS * best_free}
    waiting = sorted(view.tanks - settled)[::order]
    taken, orders = set(view.tanks), {}
    while waiting:
        waiting.remove(cell := highest(waiting))
        steps = (other for other in terrain.around[cell][::order] if other not in taken and safe[other])
        to = highest([cell, *steps])
        if to != cell:
            taken ^= {cell, to}
            orders[cell] = to
    return orders


def distance_field(view: View, appraisal: Appraisal) -> Floats:
    """In place of the circuit, for comparison: minus the steps to the nearest free wood worth holding."""
    free = appraisal.worth * ~appraisal.ours
    reached, field = (free > 0) & (free >= RESTLESS * free.max()), np.zeros(len(free))
    while reached.any() and not reached.all():
        field -= ~reached
        reached = reached | (touching(view.terrain) @ reached > 0)
    return field


@lru_cache(maxsize=8)
def _future(terrain: Terrain, side: int) -> Floats:
    """How often an enemy tank in each cell should be in each other over the next moves."""
    step = enemy_step(terrain, side)
    return np.asarray(sum(np.linalg.matrix_power(step, moves) for moves in range(2, HORIZON + 1)))


@lru_cache(maxsize=4)
def _wiring(grid: Hex) -> Wiring:
    sites = grid.site_names
    cells, plus, ground = np.arange(len(sites)), len(sites), len(sites) + 1
    banks = [
        Bank(Kind.SOURCE, ("Vsupply",).__getitem__, [plus], ground, 1.0),
        Bank(Kind.RESISTOR, NamePattern("R_{}_{}", sites, grid.neighbours), *grid.neighbours, 1.0),
        Bank(Kind.RESISTOR, NamePattern("R_{}_plus", sites, (cells,)), cells, plus, 1.0),
        Bank(Kind.RESISTOR, NamePattern("R_{}_ground", sites, (cells,)), cells, ground, 1.0),
    ]
    return Wiring.from_banks(Names.listed([*sites, "plus", "ground"]), ground, banks)
