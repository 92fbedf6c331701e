"""The Hex machine: a resistor between neighbours, White's sides and stones at plus, Black's at minus."""

from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np

from hexanalog.basics.arrays import Floats, Ints, Numbers
from hexanalog.basics.names import Names
from hexanalog.circuits.wiring import STANDARD, Bank, Kind, Wiring
from hexanalog.games.hex import Hex
from hexanalog.games.position import FREE, Position
from hexanalog.machines.base import Choice, Machine
from hexanalog.machines.weakest_link import BLOCKED, OWN, best_paths, saddle_cell

_SUPPLY_NODES = ("plus", "minus", "ground")  # they follow the cells


class HexMachine(Machine[Hex]):
    signal_unit = "V"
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

    def signals(self, node_volts: Numbers, branch_amps: Numbers) -> Numbers:
        return node_volts[: self._cell_count]

    def choose(self, position: Position, signals: Floats, tolerance: float) -> Choice:
        player = position.winner or position.to_play
        assert player is not None
        heights, start, goal = self._terrain(position, signals, player)
        first, neighbours = self._adjacency
        if position.winner:
            return Choice(path=best_paths(heights, first, neighbours, start, goal, OWN, 0.0)[1])
        saddle = saddle_cell(heights, first, neighbours, start, goal)
        candidates, path = best_paths(heights, first, neighbours, start, goal, heights[saddle], tolerance)
        return Choice(candidates, saddle, path)

    def runners_up(self, position: Position, signals: Floats, candidates: Sequence[int]) -> Sequence[int]:
        """The weakest link if the candidates were the mover's, and if they were the opponent's."""
        heights, start, goal = self._terrain(position, signals, str(position.to_play))
        saddles = []
        for stone in (OWN, BLOCKED):
            for cell in candidates:
                heights[cell] = stone
            saddle = saddle_cell(heights, *self._adjacency, start, goal)
            saddles += [saddle] if saddle >= 0 and heights[saddle] < BLOCKED else []
        return saddles

    def _terrain(
        self, position: Position, signals: Floats, player: str
    ) -> tuple[list[float], list[int], list[int]]:
        """Each cell's height for this player, and the cells on the player's two sides."""
        board = position.board
        stones = np.where(board == self.game.players.index(player) + 1, OWN, BLOCKED)
        heights = np.where(board == FREE, signals if player == "black" else -signals, stones)
        start, goal = self.game.sides_of(player)
        return heights.tolist(), start.tolist(), goal.tolist()

    def reason(self, position: Position, level: str) -> str:
        if position.to_play == "black":
            return f"the weakest link, since every path from top to bottom must rise to {level}"
        return f"the weakest link, since every path from left to right must fall to {level}"

    @cached_property
    def _adjacency(self) -> tuple[list[int], list[int]]:
        earlier, later = self.game.neighbours
        cells, others = np.concatenate([later, earlier]), np.concatenate([earlier, later])
        first = np.append(0, np.cumsum(np.bincount(cells, minlength=self._cell_count)))
        return first.tolist(), others[np.argsort(cells, kind="stable")].tolist()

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
