"""Runs of resistors, given their columns and holes."""

from collections.abc import Sequence
from typing import NamedTuple

from hexanalog.hardware.breadboard import BOTTOM, COLUMNS, TOP, Hole
from hexanalog.hardware.layout.runs import Join, Run


class Lead(NamedTuple):
    node: int
    hole: Hole


# Each resistor's, by its place among the branches.
Leads = dict[int, tuple[Lead, Lead]]


def place(runs: Sequence[Run], spacing: int, *, cut_freely: bool) -> Leads:
    """First-fit packing: a run goes whole on the first board with room.

    Args:
        runs: In the order in which to place them.
        spacing: The columns from the end of one run to the start of the next.
        cut_freely: Whether to cut a run to fill the last board, even if a new board could take it whole.
    """
    boards = _Boards(spacing)
    for run in runs:
        board = boards.first_with_room_for(run)
        while board is None:
            if cut_freely or run.width >= COLUMNS:
                run = boards.fill_last_from(run)
            boards.add_board()
            board = boards.first_with_room_for(run)
        boards.put(run, board)
    return boards.leads


class _Boards:
    """Each is filled from the left. They are numbered from 1."""

    def __init__(self, spacing: int) -> None:
        self.leads: Leads = {}
        self._spacing = spacing
        self._next_column = {1: 1}

    def add_board(self) -> None:
        self._next_column[len(self._next_column) + 1] = 1

    def first_with_room_for(self, run: Run) -> int | None:
        width = run.width
        for board, column in self._next_column.items():
            if column + width <= COLUMNS:
                return board
        return None

    def fill_last_from(self, run: Run) -> Run:
        """Put as much of the run as fits on the last board, and give the rest."""
        board = len(self._next_column)
        fitting_pairs = sum(self._next_column[board] + offset <= COLUMNS for offset in run.column_offsets())
        if fitting_pairs < 2:
            return run
        start, rest = run.cut(fitting_pairs - 1)
        self.put(start, board)
        return rest

    def put(self, run: Run, board: int) -> None:
        columns = [self._next_column[board] + offset for offset in run.column_offsets()]

        def lead(strip: int, depth: int) -> Lead:
            pair, side = divmod(strip, 2)
            rows = BOTTOM if side else TOP
            return Lead(run.nodes[strip], Hole(board, rows[depth], columns[pair]))

        for join in run.joins:
            depth = _depth(join)
            self.leads[join.branch] = (lead(join.earlier, depth), lead(join.later, depth))
        self._next_column[board] = columns[-1] + self._spacing


def _depth(join: Join) -> int:
    """The row of a resistor's leads, counted from the board's edge. Row 0 stays free for wires."""
    if join.is_level:  # neighbours share a strip, so they take rows 1 and 2 in turn
        pair = join.earlier // 2
        return 1 + pair % 2
    return 3 if join.is_slanting else 4
