"""The machine that each game has unless another is asked for."""

from functools import lru_cache, partial

import numpy as np

from hexanalog.circuits.wiring import Bank, Kind, NamePattern, Wiring
from hexanalog.games.base import Game
from hexanalog.games.cells import CellGame
from hexanalog.games.hex import Hex
from hexanalog.games.position import FREE
from hexanalog.games.switching import SwitchingGame
from hexanalog.machines.design import Design
from hexanalog.machines.machine import STANDARD_NAME, Machine
from hexanalog.machines.meters import CURRENT, VOLTAGE, Meters
from hexanalog.machines.selectors.registry import named_selector

_SUPPLY_NODES = ("plus", "minus", "ground")
# In standard resistors. A stone's pull then fades over about three cells.
LEAK = 10


@lru_cache(maxsize=4)
def standard_machine(game: Game) -> Machine:
    """The last few are kept, since wiring one costs more than reading it."""
    as_standard = {"has_standard_branches": True, "has_standard_meters": True, "is_standard": True}
    if isinstance(game, SwitchingGame):
        design = Design(len(game.node_names), 1.0, partial(_cage, game), **as_standard)
    else:
        assert isinstance(game, CellGame)
        design = Design(len(game.site_names) + len(_SUPPLY_NODES), 2.0, partial(_sheet, game), **as_standard)
    historical = type(game) is Hex or isinstance(game, SwitchingGame)
    return Machine(game, STANDARD_NAME, design, named_selector(game), historical=historical, built_in=True)


def _cage(game: SwitchingGame) -> tuple[Wiring, Meters]:
    """Shannon's: a resistor for each link, whose current is its signal."""
    (alpha, beta), names = game.terminal_nodes, game.site_names
    links, own_ohms = np.arange(len(names), dtype=np.int32), np.nan_to_num(game.link_ohms, nan=1.0)
    supply = Bank(Kind.SOURCE, ("Vsupply",).__getitem__, [alpha], beta, 1.0)
    banks = [
        supply,
        Bank(Kind.RESISTOR, NamePattern("R_{}", names, (links,)), *game.ends, own_ohms, links, (FREE,)),
        Bank(
            Kind.SHORT,
            NamePattern("V_{}", names, (links,)),
            *game.ends,
            0.0,
            links,
            (game.state_of("short"),),
        ),
    ]
    meters = Meters.one_each(CURRENT, len(supply.tails) + links)
    return Wiring.from_banks(game.node_names, beta, banks), meters


def _sheet(game: CellGame) -> tuple[Wiring, Meters]:
    """Nash's: a resistor between neighbours, with White's sides and stones at plus and Black's at minus.

    Where nobody owns a side, each cell leaks weakly to both rails. A cell's voltage is its signal.
    """
    names = game.site_names
    cells, (plus, minus, ground) = np.arange(len(names), dtype=np.int32), range(len(names), len(names) + 3)
    rail = {"black": minus, "white": plus}
    if isinstance(game, Hex):
        biases = [(side, on_it, rail[str(player)], 1) for side, player, on_it in game.sides]
    else:
        biases = [("minus", cells, minus, LEAK), ("plus", cells, plus, LEAK)]
    banks = [
        Bank(Kind.SOURCE, ("Vplus", "Vminus").__getitem__, [plus, minus], ground, np.array([1.0, -1.0])),
        Bank(Kind.RESISTOR, NamePattern("R_{}_{}", names, game.neighbours), *game.neighbours, 1.0),
        *(
            Bank(Kind.RESISTOR, NamePattern(f"R_{{}}_{name}", names, (tails,)), tails, head, times)
            for name, tails, head, times in biases
        ),
        *(
            Bank(Kind.SHORT, NamePattern("V_{}", names, (cells,)), cells, rail[player], 0.0, cells, (state,))
            for state, player in enumerate(game.players, start=1)
        ),
    ]
    return Wiring.from_banks(names.followed_by(_SUPPLY_NODES), ground, banks), Meters.one_each(VOLTAGE, cells)
