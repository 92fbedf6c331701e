"""A proof that a Hex machine never loses as Black, which uses nothing of hexanalog's.

Every line is played to its end. The machine is taken to play any cell that could be the weakest link, once
bounds on rounding, on the resistors' errors and on the meter's are allowed for.

A weakest link is *pivotal*: the cells below it join top to bottom with its help, and not without. Where cells
tie, a candidate of the rule is pivotal for some way of putting the tied cells below it or above it. So it is
enough to know which cells are surely below a cell and which surely above, and to try every way for the rest.

A set of cells is a number, with a bit for each cell in board order. Minus is at 0 V and plus at 1 V.
"""

from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

STEPS = ((1, 0), (-1, 1), (0, 1))


class Errors(NamedTuple):
    tolerance: float
    """Of each resistor."""
    resolution: float
    """Of each cell's reading, as a share of the supply."""
    meter_ohms: float


class Sheet(NamedTuple):
    incidence: np.ndarray
    """A row for each resistor, with 1 and -1 at its ends. The columns are the cells, minus and plus."""
    siemens: np.ndarray
    joins: np.ndarray
    """For every set of cells, whether it joins top to bottom."""


def certify_hex(columns, rows, ohms, tolerance=0.0, resolution=0.0, meter_ohms=np.inf):
    """The number of positions in which the machine is to move, or None if White can win.

    `ohms` has each resistor of Shannon's wiring, by a name such as R_a1_b1 or R_a1_top.
    """
    sheet = _sheet(columns, rows, ohms)
    errors = Errors(tolerance, resolution, meter_ohms)
    cells = columns * rows
    every_cell = 2**cells - 1
    boards = np.zeros((1, 2), np.int64)  # Black's set and White's
    count = 0
    while len(boards):
        count += len(boards)
        chunks = np.array_split(boards, len(boards) // 500 + 1)
        moves = np.concatenate([_possible_moves(sheet, chunk, errors) for chunk in chunks])
        assert moves.any(axis=1).all()
        boards = _after(boards, moves, player=0)
        boards = boards[~sheet.joins[boards[:, 0]]]
        boards = _after(boards, ~_members(boards.sum(axis=1), cells), player=1)
        if not sheet.joins[every_cell - boards[:, 1]].all():  # Black can no longer join
            return None
    return count


def ohms_of(stored):
    """From a machine's JSON. Each resistor must join the two nodes that its name says."""
    rails = {"top": "minus", "bottom": "minus", "left": "plus", "right": "plus"}
    resistors = [branch for branch in stored["branches"] if "ohms" in branch]
    for branch in resistors:
        _, one, other = branch["name"].split("_")
        assert (branch["from"], branch["to"]) == (one, rails.get(other, other))
    return {branch["name"]: branch["ohms"] for branch in resistors}


def _sheet(columns, rows, ohms):
    cell_at = {(column, row): row * columns + column for row in range(rows) for column in range(columns)}
    minus = len(cell_at)
    plus = minus + 1
    ends = {}
    for (column, row), cell in cell_at.items():
        name = _name(column, row)
        for across, down in STEPS:
            neighbour = (column + across, row + down)
            if neighbour in cell_at:
                ends[f"R_{name}_{_name(*neighbour)}"] = cell, cell_at[neighbour]
        sides = [
            ("top", row == 0, minus),
            ("bottom", row == rows - 1, minus),
            ("left", column == 0, plus),
            ("right", column == columns - 1, plus),
        ]
        for side, is_on_it, rail in sides:
            if is_on_it:
                ends[f"R_{name}_{side}"] = cell, rail
    assert set(ends) == set(ohms)

    nodes = np.eye(plus + 1)
    incidence = np.array([nodes[one] - nodes[other] for one, other in ends.values()])
    touching = [pair for pair in ends.values() if max(pair) < minus]
    return Sheet(incidence, np.array([1 / ohms[name] for name in ends]), _joins(columns, rows, touching))


def _name(column, row):
    return f"{chr(ord('a') + column)}{row + 1}"


def _joins(columns, rows, touching):
    """A flood from the top through all the sets at once. Each cell has an array with a bit for each set."""
    cells = columns * rows
    runs = (np.repeat([False, True], 2**cell) for cell in range(cells))
    holds = [np.packbits(np.tile(run, 2**cells // len(run))) for run in runs]
    reached = np.array(holds)
    reached[columns:] = 0
    while True:
        before = reached.copy()
        for one, other in touching + touching[::-1]:
            reached[one] |= holds[one] & reached[other]
            reached[other] |= holds[other] & reached[one]
        if np.array_equal(reached, before):
            return np.unpackbits(np.bitwise_or.reduce(reached[-columns:])).astype(bool)


def _members(sets, cells):
    return (sets[:, None] >> np.arange(cells) & 1).astype(bool)


def _after(boards, moves, player):
    parents, cells = np.nonzero(moves)
    after = boards[parents]
    after[:, player] += 1 << cells
    return np.column_stack(np.divmod(np.unique(after[:, 0] << 32 | after[:, 1]), 2**32))


def _possible_moves(sheet, boards, errors):
    cells = sheet.incidence.shape[1] - 2
    bits = 1 << np.arange(cells)
    is_free = ~_members(boards.sum(axis=1), cells)
    volts, doubt = _volts_and_doubt(sheet, is_free, _members(boards[:, 1], cells), errors)

    # These have a row for each board, and in it a set for each cell.
    above_other = volts[:, :, None] - volts[:, None, :]
    is_other = is_free[:, None, :] & ~np.eye(cells, dtype=bool)
    below = boards[:, [0]] + (is_other & (above_other > doubt)) @ bits
    unsure = (is_other & (np.abs(above_other) <= doubt)) @ bits

    is_open = is_free & ~sheet.joins[below] & sheet.joins[below | unsure | bits]
    is_possible = np.zeros_like(is_free)
    chosen = unsure
    while is_open.any():
        is_possible |= is_open & sheet.joins[below | chosen | bits] & ~sheet.joins[below | chosen]
        is_open &= ~is_possible & (chosen > 0)
        chosen = (chosen - 1) & unsure  # the next smaller subset
    return is_possible


def _volts_and_doubt(sheet, is_free, is_white, errors):
    """Each cell's volts, and for each pair a bound on the error in the difference of their readings."""
    cells = is_free.shape[1]
    inner = sheet.incidence[:, :cells] * is_free[:, None]
    across = inner.transpose(0, 2, 1)
    matrix = across @ (inner * sheet.siemens[:, None]) + np.eye(cells) * ~is_free[:, None]
    inverse = np.linalg.inv(matrix)
    forced = is_white @ sheet.incidence[:, :cells].T + sheet.incidence[:, -1]
    transfer = inverse @ across
    volts = -(transfer @ (sheet.siemens * forced)[..., None])[..., 0]
    drops = forced + (inner @ volts[..., None])[..., 0]
    amps = sheet.siemens * drops * inner.any(axis=2)  # a resistor that touches no free cell moves none

    # To first order each resistor's error acts alone. The rest is bounded through the power.
    share = errors.tolerance / (1 - errors.tolerance)
    slopes = transfer * amps[:, None]
    first_order = share * np.array([cdist(each, each, "cityblock") for each in slopes])
    to_rails = np.einsum("bcc->bc", inverse)
    between = (to_rails[:, :, None] + to_rails[:, None, :] - 2 * inverse).clip(0)
    power = (amps * drops).sum(axis=1)[:, None, None]
    rest = share**2 / (1 - share) * np.sqrt(between * power)

    # A meter's black lead is on minus, as the guide says, so it only ever pulls a cell down.
    # It does so by less than the cell's own resistance as a share of the meter's.
    sag = to_rails * (1 + errors.tolerance) / errors.meter_ohms
    loading = np.maximum(sag[:, :, None], sag[:, None, :])
    # A current that fails to balance shifts no drop by more than it would along a path of every resistor.
    unbalanced = np.abs(across @ amps[..., None]).sum(axis=1)[:, None]
    rounding = unbalanced * (1 / sheet.siemens).sum() + 1e-8
    return volts, first_order + rest + loading + rounding + 2 * errors.resolution
