"""Depth-first search in which every result comes with the cells that prove it.

A player who loses after a move loses to a strategy with some carrier, and that strategy also beats every
other move outside the carrier. So each refutation narrows the *must-play region*, and when the region is
empty the union of the carriers proves the loss. The recursion stays in Python, where the clock and Ctrl-C are
seen at every position; the work on each position is compiled.
"""

from collections.abc import Iterator

from hexanalog.basics.arrays import Ints
from hexanalog.basics.errors import TooLargeError
from hexanalog.basics.progress import check_time
from hexanalog.games.hex import Hex
from hexanalog.players.hex_solver.analysis import UNDECIDED, Analyser
from hexanalog.players.hex_solver.bitboards import MAX_CELLS, as_set
from hexanalog.players.hex_solver.table import Proof, Table

# How a position stands for its mover, from worst to best.
_LOST, _OPEN, _WON = range(3)


class HexSolver:
    """Solves unfinished positions of one board, keeping at most `megabytes` of proofs between calls.

    A board has 0 for a free cell, 1 for black and 2 for white, and the mover is 0 for Black or 1 for White.
    Past the deadline, a `time.monotonic()` value, a call raises TimeoutError and keeps what it has proved.
    Answers never depend on earlier calls or on the budget. Give each thread a solver of its own.
    """

    def __init__(self, game: Hex, megabytes: float) -> None:
        self._cells = game.rows * game.columns
        if self._cells > MAX_CELLS:
            raise TooLargeError(f"{game.name} has {self._cells} cells, and the solver takes {MAX_CELLS}.")
        self._analyser = Analyser(game)
        self._table = Table(megabytes)
        self._deadline = 0.0

    def winning_move(self, board: Ints, mover: int, deadline: float) -> int:
        """A winning cell, or -1 if the mover loses. A move that ends the game comes before any other."""
        return next(self._winning_moves(board, mover, deadline), -1)

    def winning_moves(self, board: Ints, mover: int, deadline: float) -> list[int]:
        """Every winning cell, in board order."""
        return sorted(self._winning_moves(board, mover, deadline))

    def _winning_moves(self, board: Ints, mover: int, deadline: float) -> Iterator[int]:
        self._deadline = deadline
        black = as_set(board == 1)
        white = as_set(board == 2)
        region = as_set(board == 0)
        moves = [cell for cell in range(self._cells) if (region >> cell) & 1]
        moves.sort(key=lambda move: self._rank(*_after(black, white, mover, move)))
        for move in moves:
            if not (region >> move) & 1:
                continue
            winner, carrier = self._solve(*_after(black, white, mover, move))
            if winner == mover:
                yield move
            else:
                region &= carrier

    def _rank(self, black: int, white: int, mover: int) -> tuple[int, float]:
        """Less for a position that looks worse for the mover. The table has no say, so nor has history."""
        check_time(self._deadline)
        analysis = self._analyser.analyse(black, white, mover)
        if analysis.winner == UNDECIDED:
            return _OPEN, analysis.advantage
        standing = _WON if analysis.winner == mover else _LOST
        return standing, analysis.carrier.bit_count()

    def _solve(self, black: int, white: int, mover: int) -> Proof:
        """Fill the position in, look it up or search it, and carry the proof back to the original."""
        check_time(self._deadline)
        black, white, is_rotated, by_black, by_white = self._analyser.filled_in(black, white)
        stones = (black << self._cells) | white
        key = (stones << 1) | mover
        proof = self._table.get(key)
        if proof is None:
            proof = self._search(black, white, mover)
            self._table.put(key, proof)
        carrier = self._rotated(proof.carrier) if is_rotated else proof.carrier
        captured = by_white if proof.winner else by_black
        return Proof(proof.winner, carrier | captured)

    def _search(self, black: int, white: int, mover: int) -> Proof:
        winner, needed, moves, _ = self._analyser.analyse(black, white, mover)
        if winner != UNDECIDED:
            return Proof(winner, needed)
        while moves:
            move = moves[0]
            winner, carrier = self._solve(*_after(black, white, mover, move))
            if winner == mover:
                return Proof(mover, carrier | (1 << move))
            needed |= carrier
            moves = [other for other in moves[1:] if (carrier >> other) & 1]
        return Proof(1 - mover, needed)

    def _rotated(self, cells: int) -> int:
        """Rotating the board by 180° reverses a set's binary digits."""
        digits = f"{cells:0{self._cells}b}"
        return int(digits[::-1], 2)


def _after(black: int, white: int, mover: int, move: int) -> tuple[int, int, int]:
    """Black's stones, White's stones and the mover, after this move."""
    if mover == 0:
        return black | (1 << move), white, 1
    return black, white | (1 << move), 0
