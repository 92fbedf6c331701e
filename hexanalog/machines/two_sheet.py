"""Our own Hex machine: a network for each player, between that player's two sides. `tune` found its values.

In a player's sheet, a resistor joins any two cells that the player could connect through one small pattern of
free cells. A cell's signal adds up the currents, in both sheets, that a stone there would help or stop.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial
from itertools import product
from typing import NamedTuple

import numpy as np

from hexanalog.basics.arrays import Ints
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

NAME, MAX_CELLS = "two-sheet", 100_000
# For each pattern, with f for an end that is free and o for one that is the player's own: its resistor in
# standard ones, and its current's weights at a free end and at a cell that it passes through. Each weight
# is a pair: for the mover's sheet, and for the other.
VALUES: dict[str, tuple[float, tuple[float, ...], tuple[float, ...]]] = {
    "forward_ff": (5.843, (1.769, 1.106), ()),
    "forward_fo": (1.135, (0.988, 0.232), ()),
    "forward_oo": (0.06317, (), ()),
    "sideways_ff": (6.804, (1.64, 1.655), ()),
    "sideways_fo": (1.73, (1.328, 0.3884), ()),
    "line_ff": (17.3, (2.335, -0.2175), (1.439, -1.524)),
    "line_fo": (17.65, (-0.1044, 0.4351), (-0.5617, 0.1182)),
    "line_oo": (9.254, (), (-0.7895, -0.212)),
    "bridge_fo": (0.5322, (0.4524, 0.1826), (0.2838, 0.375)),
    "bridge_oo": (0.01854, (), (0.2016, 0.4685)),
    "slant_fo": (3.755, (0.6122, 0.4819), (-0.06146, 0.6299)),
    "slant_oo": (0.07948, (), (0.2474, 0.4473)),
    "row1_f": (0.5559, (0.6024, 0.2679), ()),
    "row1_o": (0.1004, (), ()),
    "row2_f": (0.4284, (0.14, 0.4911), (-0.09215, 0.6387)),
    "row2_o": (0.02064, (), (0.293, 0.4562)),
    "row3_f": (3.317, (0.03408, 0.5443), ()),
    "row3_o": (14.9, (), ()),
}
# A place is a step across the sheet, and a step from the player's first side towards the second.
Place = tuple[int, int]
_AROUND = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))
_SECOND_ROW = ((0, -1), (1, -1))
_THIRD_ROW = (
    ((1, 0), (0, -1), (1, -1), (2, -1), (0, -2), (1, -2), (2, -2), (3, -2)),
    ((-1, 0), (-1, -1), (0, -1), (1, -1), (-1, -2), (0, -2), (1, -2), (2, -2)),
)


class _Pattern(NamedTuple):
    """A resistor from a cell to the one at `far`, or else to the side that lies `depth` rows away."""

    kind: str
    ends: str
    far: Place | None
    free: tuple[Place, ...] = ()
    depth: int = 0
    unblocked: tuple[Place, ...] = ()


def _patterns() -> Iterator[_Pattern]:
    for turn, ends in product(range(6), ("ff", "fo", "oo")):
        if turn < 3 or ends == "fo":  # the others would be the same resistors again
            step, beside = _AROUND[turn], _AROUND[(turn + 1) % 6]
            across = (step[0] + beside[0], step[1] + beside[1])
            yield _Pattern("forward" if step[1] or ends == "oo" else "sideways", ends, step)
            yield _Pattern("line", ends, (2 * step[0], 2 * step[1]), (step,))
            if ends != "ff":
                yield _Pattern("bridge" if abs(across[1]) == 2 else "slant", ends, across, (step, beside))
    for end in "fo":
        yield _Pattern("row1", end, None)
        yield _Pattern("row2", end, None, _SECOND_ROW, 1)
        yield from (_Pattern("row3", end, None, (), 2, cells) for cells in _THIRD_ROW)


@lru_cache(maxsize=2)
def two_sheet_machine(game: Game) -> Machine:
    if type(game) is not Hex:
        raise OtherGameError(f"The machine {NAME} plays Hex, and not {printable(game.name)}.")
    if len(game.site_names) > MAX_CELLS:
        raise too_large(game.name, f"the machine {NAME} goes up to {MAX_CELLS:,} cells")
    design = Design(2 * len(game.site_names) + 2, 1.0, partial(_sheets, game))
    return Machine(game, NAME, design, named_selector(game, "greatest"), built_in=True)


def _sheets(game: Hex) -> tuple[Wiring, Meters]:
    count = len(game.sites)
    plus, ground = 2 * count, 2 * count + 1
    banks = [Bank(Kind.SOURCE, ("Vsupply",).__getitem__, [plus], ground, 1.0)]
    nodes = [f"{player}_{cell}" for player in game.players for cell in game.sites]
    nodes += ["plus", "ground"]
    conditions, terms, first = [np.tile([FIXED, ALWAYS], (1, 9, 1))], [], 1
    for player, pattern in product(range(2), _patterns()):
        states = {"f": 1 << FREE, "o": 2 << player}
        ends = [(0, 0), *([pattern.far] if pattern.far else [])]
        needs = [*(states[end] for end in pattern.ends), *[states["f"]] * len(pattern.free)]
        needs += [states["f"] | states["o"]] * len(pattern.unblocked)
        ohms, at_end, on_the_way = VALUES[f"{pattern.kind}_{pattern.ends}"]
        gains = [*(at_end * (end == "f") for end in pattern.ends), *[on_the_way] * len(pattern.free)]
        for side, way in [(None, 1)] if pattern.far else [(plus, 1), (ground, -1)]:
            cells = _placed(game, player, [*ends, *pattern.free, *pattern.unblocked], way, pattern)
            tails = cells[:, 0] + player * count
            heads = cells[:, 1] + player * count if side is None else np.full(len(cells), side)
            label = f"{pattern.kind}_{pattern.ends}" + "_right" * (pattern.unblocked == _THIRD_ROW[0])
            name_of = partial(_resistor_name, nodes, tails, heads, label)
            banks.append(Bank(Kind.RESISTOR, name_of, tails, heads, ohms))
            conditions.append(np.tile([FIXED, ALWAYS], (len(cells), 9, 1)))
            conditions[-1][:, : len(needs), 0], conditions[-1][:, : len(needs), 1] = cells, needs
            branches, first = first + np.arange(len(cells)), first + len(cells)
            for sites, pair in zip(cells.T, gains, strict=False):
                terms += [(sites, branches, np.tile(np.roll(pair, player), (len(cells), 1)))] if pair else []

    when = np.concatenate(conditions)
    wiring = Wiring.from_banks(Names.listed(nodes), ground, banks)
    site, at, weights = (np.concatenate(column) for column in zip(*terms, strict=True))
    order = np.argsort(site, kind="stable")
    wiring = replace(wiring, sites=when[..., 0].astype(np.int32), closed_in=when[..., 1].astype(np.int8))
    weights = np.ascontiguousarray(weights[order].T)
    return wiring, Meters(site[order], np.full(len(at), CURRENT, np.int8), at[order], weights)


def _placed(game: Hex, player: int, places: list[Place], way: int, pattern: _Pattern) -> Ints:
    """A row of cells for each spot where the pattern fits. At the second side it is turned round."""
    grid = np.arange(len(game.sites)).reshape(game.rows, game.columns)
    grid = (grid.T if player else grid)[::way, ::way]
    padded, (depth, width) = np.pad(grid, 3, constant_values=-1), grid.shape
    rows = slice(None) if pattern.far else slice(pattern.depth, pattern.depth + 1)
    shifted = (padded[3 + down :][:depth][rows, 3 + right :][:, :width] for right, down in places)
    cells = np.column_stack([each.ravel() for each in shifted])
    return np.asarray(cells[(cells >= 0).all(axis=1)])


def _resistor_name(nodes: list[str], tails: Ints, heads: Ints, label: str, index: int) -> str:
    return f"R_{nodes[tails[index]]}_{nodes[heads[index]].rpartition('_')[2]}_{label}"
