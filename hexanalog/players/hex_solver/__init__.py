"""Perfect play at Hex: a search over virtual connections, on boards of up to `MAX_CELLS` cells."""

from hexanalog.players.hex_solver.bitboards import MAX_CELLS
from hexanalog.players.hex_solver.search import HexSolver

__all__ = ["MAX_CELLS", "HexSolver"]
