"""Runs of resistors, given their columns and holes."""

from collections.abc import Sequence
from typing import NamedTuple

from hexanalog.hardware.breadboard import BOTTOM, COLUMNS, TOP, Hole
from hexanalog.hardware.layout.runs import Run


class Lead(NamedTuple):
    node: int
    hole: Hole


def place(runs: Sequence[Run], spacing: int, *, cut_freely: bool) -> dict[int, tuple[Lead, Lead]]:
    """Each resistor's leads. A run goes whole on the first board with room, if it can or must."""
    next_column = [1]  # on each board
    leads: dict[int, tuple[Lead, Lead]] = {}
    waiting = list(reversed(runs))
    while waiting:
        run = waiting.pop()
        offsets = run.offsets()
        board = next((board for board, at in enumerate(next_column) if at + offsets[-1] <= COLUMNS), None)
        if board is None:
            board = len(next_column) - 1
            fitting = sum(next_column[board] + offset <= COLUMNS for offset in offsets)
            next_column.append(1)
            if fitting < 2 or not (cut_freely or offsets[-1] >= COLUMNS):
                waiting.append(run)
                continue
            run, rest = run.cut(fitting - 1)
            waiting.append(rest)
        leads |= _leads(run, board + 1, next_column[board])
        next_column[board] += run.offsets()[-1] + spacing
    return leads


def _leads(run: Run, board: int, first_column: int) -> dict[int, tuple[Lead, Lead]]:
    offsets = run.offsets()
    leads = {}
    for earlier, later, branch in run.joins:
        # Counted from the board's edge. The outer row stays free for wires, and level resistors take turns.
        depth = 1 + earlier // 2 % 2 if later - earlier == 2 else 3 if earlier % 2 else 4
        one, other = (
            Lead(run.nodes[at], Hole(board, (TOP, BOTTOM)[at % 2][depth], first_column + offsets[at // 2]))
            for at in (earlier, later)
        )
        leads[branch] = one, other
    return leads
