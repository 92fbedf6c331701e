"""The machine that each game has unless another is asked for."""

from functools import lru_cache, partial
from typing import Any

import numpy as np

from hexanalog.basics.arrays import Ints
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
    as_standard: dict[str, Any] = {
        "has_standard_branches": True,
        "has_standard_meters": True,
        "is_standard": True,
    }
    if isinstance(game, SwitchingGame):
        design = Design(len(game.node_names), 1.0, partial(_cage, game), **as_standard)
    else:
        assert isinstance(game, CellGame)
        design = Design(len(game.site_names) + len(_SUPPLY_NODES), 2.0, partial(_sheet, game), **as_standard)
    historical = type(game) is Hex or isinstance(game, SwitchingGame)
    return Machine(game, STANDARD_NAME, design, named_selector(game), historical=historical, built_in=True)


def _cage(game: SwitchingGame) -> tuple[Wiring, Meters]:
    """Shannon's: a resistor for each link, whose current is its signal."""
    alpha, beta = game.terminal_nodes
    tails, heads = game.ends
    links = np.arange(len(game.site_names), dtype=np.int32)
    supply = Bank(Kind.SOURCE, ("Vsupply",).__getitem__, [alpha], beta, 1.0)
    resistors = Bank(
        Kind.RESISTOR,
        NamePattern("R_{}", game.site_names, (links,)),
        tails,
        heads,
        value=np.nan_to_num(game.link_ohms, nan=1.0),
        site=links,
        closed_in=(FREE,),
    )
    short_names = NamePattern("V_{}", game.site_names, (links,))
    shorts = Bank(Kind.SHORT, short_names, tails, heads, site=links, closed_in=(game.state_of("short"),))
    meters = Meters.one_each(CURRENT, 1 + links)  # the resistors follow the one supply
    return Wiring.from_banks(game.node_names, beta, [supply, resistors, shorts]), meters


def _sheet(game: CellGame) -> tuple[Wiring, Meters]:
    """Nash's: a resistor between neighbours, with White's sides and stones at plus and Black's at minus.

    Where nobody owns a side, each cell leaks weakly to both rails. A cell's voltage is its signal.
    """
    names = game.site_names
    cells = np.arange(len(names), dtype=np.int32)
    plus, minus, ground = range(len(names), len(names) + 3)
    rail_of = {"black": minus, "white": plus}

    def to_rail(label: str, tails: Ints, rail: int, ohms: float) -> Bank:
        return Bank(Kind.RESISTOR, NamePattern(f"R_{{}}_{label}", names, (tails,)), tails, rail, ohms)

    banks = [
        Bank(Kind.SOURCE, ("Vplus", "Vminus").__getitem__, [plus, minus], ground, np.array([1.0, -1.0])),
        Bank(Kind.RESISTOR, NamePattern("R_{}_{}", names, game.neighbours), *game.neighbours, 1.0),
    ]
    if isinstance(game, Hex):
        banks += [to_rail(side.name, side.cells, rail_of[str(side.player)], 1) for side in game.sides]
    else:
        banks += [to_rail("minus", cells, minus, LEAK), to_rail("plus", cells, plus, LEAK)]
    for state, player in enumerate(game.players, start=1):
        stone_names = NamePattern("V_{}", names, (cells,))
        banks.append(Bank(Kind.SHORT, stone_names, cells, rail_of[player], site=cells, closed_in=(state,)))
    return Wiring.from_banks(names.followed_by(_SUPPLY_NODES), ground, banks), Meters.one_each(VOLTAGE, cells)
