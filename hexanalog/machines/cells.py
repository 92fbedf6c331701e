"""Nash's sheet: a resistor between neighbours, with white stones shorted to plus and black ones to minus."""

from abc import abstractmethod
from functools import cached_property
from typing import ClassVar, TypeVar

import numpy as np

from hexanalog.basics.arrays import Floats, Ints
from hexanalog.basics.names import Names
from hexanalog.circuits.wiring import STANDARD, Bank, Kind, Wiring
from hexanalog.games.cells import CellGame
from hexanalog.machines.base import Machine

_SUPPLY_NODES = ("plus", "minus", "ground")  # they follow the cells

CellGameT = TypeVar("CellGameT", bound=CellGame, covariant=True)


class CellMachine(Machine[CellGameT]):
    signal_unit = "V"
    level_name = "saddle voltage"
    switch_note = "A black stone is the cell's short to n_minus, and a white one its short to n_plus."
    by_hand: ClassVar[tuple[str, ...]] = (
        "Measure every free cell, and write the volts on a drawing of the board.",
        "Ring them one by one: for Black from the lowest voltage up, and for White from the highest down.",
    )

    @abstractmethod
    def bias(self, rail: dict[str, int]) -> list[Bank]:
        """The resistors from cells to the players' rails."""

    @property
    def node_count(self) -> int:
        return self.cell_count + len(_SUPPLY_NODES)

    @property
    def cell_count(self) -> int:
        return len(self.game.site_names)

    @property
    def rails(self) -> tuple[int, int]:
        return self.cell_count, self.cell_count + 1

    @cached_property
    def metered(self) -> Ints:
        return np.arange(self.cell_count)

    def wire(self) -> Wiring:
        plus, minus = self.rails
        ground = minus + 1
        rail = {"white": plus, "black": minus}
        cells = np.arange(self.cell_count, dtype=np.int32)
        banks = [
            Bank(Kind.SOURCE, ("Vplus", "Vminus").__getitem__, [plus, minus], ground, np.array([1.0, -1.0])),
            Bank(Kind.RESISTOR, self._pair_name, *self.game.neighbours, STANDARD),
            *self.bias(rail),
        ]
        for state, player in enumerate(self.game.players, start=1):
            banks.append(
                Bank(Kind.SHORT, self._stone_name, cells, rail[player], site=cells, closed_in=(state,))
            )
        return Wiring.from_banks(Names(self.node_count, self._node_name, self._node_index), ground, banks)

    def outlook(self, signals: Floats, moves: Ints) -> Floats:
        return np.asarray(-signals[np.arange(len(moves)), moves])

    def side_name(self, side: str, cells: Ints, index: int) -> str:
        return f"R_{self.game.site_names[cells[index]]}_{side}"

    def _node_name(self, node: int) -> str:
        return self.game.site_names[node] if node < self.cell_count else _SUPPLY_NODES[node - self.cell_count]

    def _node_index(self, name: str) -> int | None:
        return (
            self.cell_count + _SUPPLY_NODES.index(name)
            if name in _SUPPLY_NODES
            else self.game.site_names.find(name)
        )

    def _pair_name(self, pair: int) -> str:
        earlier, later = self.game.neighbours
        return f"R_{self.game.site_names[earlier[pair]]}_{self.game.site_names[later[pair]]}"

    def _stone_name(self, cell: int) -> str:
        return f"V_{self.game.site_names[cell]}"
