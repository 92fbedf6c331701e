"""The Hex machine: a resistor between neighbours, White's sides and stones at plus, Black's at minus."""

from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np

from hexanalog.basics.arrays import Floats, Ints
from hexanalog.basics.names import Names
from hexanalog.circuits.wiring import STANDARD, Bank, Kind, Wiring
from hexanalog.games.hex import Hex
from hexanalog.games.position import Position
from hexanalog.machines.base import Choice, Machine
from hexanalog.machines.weakest_link import (
    BLOCKED,
    OWN,
    best_paths,
    fill_heights,
    saddle_cell,
    select_weakest_links,
)

_SUPPLY_NODES = ("plus", "minus", "ground")  # they follow the cells


class HexMachine(Machine[Hex]):
    signal_unit = "V"
    selector = select_weakest_links
    switch_note = "A black stone is the cell's short to n_minus, and a white one its short to n_plus."
    by_hand = (
        "Measure every free cell, and write the volts on a drawing of the board.",
        "Ring them one by one: for Black from the lowest voltage up, and for White from the highest down.",
        "Stop when the rings and the player's stones join the player's sides. Black's are top and bottom.",
        "The last ring is the weakest link: play there. If several cells read alike, use as few as you can.",
    )

    @property
    def node_count(self) -> int:
        return self._cell_count + len(_SUPPLY_NODES)

    @property
    def rails(self) -> tuple[int, int]:
        return self._cell_count, self._cell_count + 1

    def wire(self) -> Wiring:
        plus, minus = self.rails
        ground = minus + 1
        rail = {"white": plus, "black": minus}
        cells = np.arange(self._cell_count, dtype=np.int32)
        banks = [
            Bank(Kind.SOURCE, ("Vplus", "Vminus").__getitem__, [plus, minus], ground, np.array([1.0, -1.0])),
            Bank(Kind.RESISTOR, self._pair_name, *self.game.neighbours, STANDARD),
        ]
        for name, player, side in self.game.sides:
            banks.append(
                Bank(Kind.RESISTOR, partial(self._side_name, name, side), side, rail[player], STANDARD)
            )
        for state, player in enumerate(self.game.players, start=1):
            banks.append(
                Bank(Kind.SHORT, self._stone_name, cells, rail[player], site=cells, closed_in=(state,))
            )
        return Wiring.from_banks(Names(self.node_count, self._node_name, self._node_index), ground, banks)

    @cached_property
    def metered(self) -> Ints:
        return np.arange(self._cell_count)

    def selector_tables(self) -> tuple[Ints, ...]:
        earlier, later = self.game.neighbours
        cells, others = np.concatenate([later, earlier]), np.concatenate([earlier, later])
        first = np.append(0, np.cumsum(np.bincount(cells, minlength=self._cell_count)))
        return (
            first.astype(np.uint32),
            others[np.argsort(cells, kind="stable")].astype(np.uint32),
            self.game.side_marks,
        )

    def path(self, choice: Choice) -> Sequence[int]:
        heights, graph = self._terrain(choice)
        level = heights[choice.decisive] if choice.candidates else OWN
        return list(self.suited(best_paths)(heights, *graph, level, float(choice.tolerance))[1].tolist())

    def runners_up(self, choice: Choice) -> Sequence[int]:
        """The weakest link if the candidates were the mover's, and if they were the opponent's."""
        heights, graph = self._terrain(choice)
        room = np.empty_like(heights), np.empty(2 * len(heights) + 1, dtype=np.uint32)
        saddles = []
        for stone in (OWN, BLOCKED):
            heights[choice.candidates] = stone
            saddles.append(int(self.suited(saddle_cell)(heights, *graph, *room)))
        return [saddle for saddle in saddles if saddle >= 0]

    def _terrain(self, choice: Choice) -> tuple[Floats, tuple[Ints, Ints, Ints]]:
        """The heights and the graph, for the mover or else the winner."""
        position, (first, neighbours, sides) = choice.position, self.tables
        mover = self.game.players.index(position.winner) if position.winner else position.mover
        heights = np.empty(self._cell_count)
        self.suited(fill_heights)(heights, choice.signals, position.board, mover)
        return heights, (first, neighbours, sides[mover])

    def outlook(self, signals: Floats, moves: Ints) -> Floats:
        return np.asarray(-signals[np.arange(len(moves)), moves])

    def reason(self, position: Position, level: str) -> str:
        if position.to_play == "black":
            return f"the weakest link, since every path from top to bottom must rise to {level}"
        return f"the weakest link, since every path from left to right must fall to {level}"

    @property
    def _cell_count(self) -> int:
        return len(self.game.site_names)

    def _node_name(self, node: int) -> str:
        return (
            self.game.site_names[node] if node < self._cell_count else _SUPPLY_NODES[node - self._cell_count]
        )

    def _node_index(self, name: str) -> int | None:
        return (
            self._cell_count + _SUPPLY_NODES.index(name)
            if name in _SUPPLY_NODES
            else self.game.site_names.find(name)
        )

    def _pair_name(self, pair: int) -> str:
        earlier, later = self.game.neighbours
        return f"R_{self.game.site_names[earlier[pair]]}_{self.game.site_names[later[pair]]}"

    def _side_name(self, side: str, cells: Ints, index: int) -> str:
        return f"R_{self.game.site_names[cells[index]]}_{side}"

    def _stone_name(self, cell: int) -> str:
        return f"V_{self.game.site_names[cell]}"
