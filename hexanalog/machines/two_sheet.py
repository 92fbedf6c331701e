"""Our own Hex machine: a network for each player, between that player's two sides. `tune` found its values.

In a player's sheet, a resistor joins any two cells that the player could connect through one small pattern of
free cells. A cell's signal adds up the currents, in both sheets, that a stone there would help or stop.
"""

from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from hexanalog.basics.arrays import Floats, Ints
from hexanalog.basics.errors import too_large
from hexanalog.basics.names import Names
from hexanalog.basics.phrases import printable
from hexanalog.circuits.wiring import ALWAYS, FIXED, Bank, Kind, Wiring
from hexanalog.games.base import Game
from hexanalog.games.hex import Hex
from hexanalog.games.position import FREE
from hexanalog.machines.design import Design
from hexanalog.machines.machine import Machine, OtherGameError
from hexanalog.machines.meters import CURRENT, Meters
from hexanalog.machines.selectors.registry import named_selector
from hexanalog.machines.sheet_patterns import MOST_CELLS, Pattern, Weights, patterns

NAME = "two-sheet"
MAX_CELLS = 100_000
_MARGIN = 3  # no pattern reaches further than this from its first cell


@lru_cache(maxsize=2)
def two_sheet_machine(game: Game) -> Machine:
    if type(game) is not Hex:
        raise OtherGameError(f"The machine {NAME} plays Hex, and not {printable(game.name)}.")
    if len(game.site_names) > MAX_CELLS:
        raise too_large(game.name, f"the machine {NAME} goes up to {MAX_CELLS:,} cells")
    design = Design(2 * len(game.site_names) + 2, 1.0, partial(_wire, game))
    return Machine(game, NAME, design, named_selector(game, "greatest"), built_in=True)


def _wire(game: Hex) -> tuple[Wiring, Meters]:
    sheets = _Sheets(game)
    for player in range(2):
        for pattern in patterns():
            sheets.add(player, pattern)
    return sheets.wiring(), sheets.meters()


class _Sheets:
    """The wiring and the meters so far. The nodes are Black's cells, White's cells, and the two rails."""

    def __init__(self, game: Hex) -> None:
        self._game = game
        self._nodes = [f"{player}_{cell}" for player in game.players for cell in game.sites]
        self._plus = len(self._nodes)
        self._ground = self._plus + 1
        self._nodes += ["plus", "ground"]
        self._banks = [Bank(Kind.SOURCE, ("Vsupply",).__getitem__, [self._plus], self._ground, 1.0)]
        self._branch_count = 1
        # For each bank, its branches' conditions as a Wiring holds them.
        self._sites = [np.full((1, MOST_CELLS), FIXED, np.int32)]
        self._closed_in = [np.full((1, MOST_CELLS), ALWAYS, np.int8)]
        self._terms: list[tuple[Ints, Ints, Floats]] = []
        """Sites, branches and weights."""

    def add(self, player: int, pattern: Pattern) -> None:
        """Add a resistor to the player's sheet wherever the pattern fits.

        A pattern with no far cell ends on the player's first side, which is the plus rail. Given a half turn,
        it ends on the second, which is ground.
        """
        first_node = player * len(self._game.sites)
        if pattern.far:
            cells = _placed(self._game, player, pattern, turned_round=False)
            self._add_resistors(player, pattern, cells, heads=first_node + cells[:, 1])
            return
        for rail in (self._plus, self._ground):
            cells = _placed(self._game, player, pattern, turned_round=rail == self._ground)
            self._add_resistors(player, pattern, cells, heads=np.full(len(cells), rail))

    def wiring(self) -> Wiring:
        wiring = Wiring.from_banks(Names.listed(self._nodes), self._ground, self._banks)
        return replace(wiring, sites=np.concatenate(self._sites), closed_in=np.concatenate(self._closed_in))

    def meters(self) -> Meters:
        sites, branches, weights = (np.concatenate(column) for column in zip(*self._terms, strict=True))
        by_site = np.argsort(sites, kind="stable")
        quantities = np.full(len(sites), CURRENT, np.int8)
        return Meters(sites[by_site], quantities, branches[by_site], np.ascontiguousarray(weights[by_site].T))

    def _add_resistors(self, player: int, pattern: Pattern, cells: Ints, heads: Ints) -> None:
        count, width = cells.shape
        tails = player * len(self._game.sites) + cells[:, 0]
        name_of = partial(_resistor_name, self._nodes, tails, heads, pattern.label)
        self._banks.append(Bank(Kind.RESISTOR, name_of, tails, heads, pattern.values.ohms))
        branches = self._branch_count + np.arange(count)
        self._branch_count += count

        sites = np.full((count, MOST_CELLS), FIXED, np.int32)
        sites[:, :width] = cells
        self._sites.append(sites)
        closed_in = np.full((count, MOST_CELLS), ALWAYS, np.int8)
        closed_in[:, :width] = _states_needed(pattern, player)
        self._closed_in.append(closed_in)

        for place, weights in enumerate(_weights(pattern)):
            if weights:
                # They are for the sheet owner's turn and then the other's. Meters take Black's turn first.
                by_mover = weights if player == 0 else weights[::-1]
                self._terms.append((cells[:, place], branches, np.tile(by_mover, (count, 1))))


def _states_needed(pattern: Pattern, player: int) -> list[int]:
    """For each of its places, a bit for each state in which the resistor is in the circuit."""
    free = 1 << FREE
    own = 1 << (player + 1)
    at_ends = [free if end == "f" else own for end in pattern.ends]
    return at_ends + [free] * len(pattern.free) + [free | own] * len(pattern.unblocked)


def _weights(pattern: Pattern) -> list[Weights]:
    """For each of its ends and free places, how its current counts in that cell's signal."""
    at_ends = [pattern.values.at_free_end if end == "f" else () for end in pattern.ends]
    return at_ends + [pattern.values.on_the_way] * len(pattern.free)


def _placed(game: Hex, player: int, pattern: Pattern, *, turned_round: bool) -> Ints:
    """For each spot where the pattern fits on the board, a row with the cell at each of its places."""
    grid = np.arange(len(game.sites)).reshape(game.rows, game.columns)
    if player == 1:  # so that White's sides are the top and the bottom
        grid = grid.T
    if turned_round:
        grid = grid[::-1, ::-1]
    rows, columns = grid.shape
    padded = np.pad(grid, _MARGIN, constant_values=-1)

    by_place = []
    for right, down in pattern.places:
        # At each spot for the pattern's first cell, the cell at this place, or -1 off the board.
        shifted = padded[_MARGIN + down :, _MARGIN + right :][:rows, :columns]
        if not pattern.far:  # it reaches the side from one row only
            shifted = shifted[pattern.depth : pattern.depth + 1]
        by_place.append(shifted.ravel())
    cells = np.column_stack(by_place)
    return np.asarray(cells[(cells >= 0).all(axis=1)])


def _resistor_name(nodes: list[str], tails: Ints, heads: Ints, label: str, index: int) -> str:
    """Such as `R_black_a1_b1_sideways_ff`."""
    _, _, head_cell = nodes[heads[index]].rpartition("_")
    return f"R_{nodes[tails[index]]}_{head_cell}_{label}"
