"""How long the Hex solver takes to find every winning move, each time from an empty table, on one core."""

import json
import random
import statistics
import time
from itertools import permutations
from pathlib import Path

from hexanalog.games.hex import Hex
from hexanalog.games.position import on_board
from hexanalog.players.hex_solver import HexSolver

DATA = Path(__file__).parent.parent / "data"
MEGABYTES = 2000
RANDOM_POSITIONS = 1000


def solve(position, limit):
    """The winning moves, or None past the limit, and the seconds taken."""
    start = time.monotonic()
    solver = HexSolver(position.game, MEGABYTES)
    try:
        cells = solver.winning_moves(position.board, position.mover, start + limit)
    except TimeoutError:
        return None, time.monotonic() - start
    return [position.game.site_names[cell] for cell in cells], time.monotonic() - start


def five_by_five():
    """Every position of up to two moves, and random ones with any mix of up to twelve stones."""
    game = Hex(5, 5)
    rng = random.Random(0)
    for length in range(3):
        yield from (game.start().play(*moves) for moves in permutations(game.site_names, length))
    for _ in range(RANDOM_POSITIONS):
        board = game.start().board.copy()
        for cell in rng.sample(range(25), rng.randint(1, 12)):
            board[cell] = rng.choice((1, 2))
        if not game.winner_on(board):
            yield on_board(game, board, rng.randrange(2))


def summary(seconds):
    return f"median {statistics.median(seconds):.3f} s, slowest {max(seconds):.2f} s"


def main():
    print(f"First solve, with loading or compiling: {solve(Hex(2, 2).start(), 600)[1]:.1f} s")

    seconds = [solve(position, 60)[1] for position in five_by_five()]
    print(f"5×5, {len(seconds)} positions: {summary(seconds)}")

    moves, taken = solve(Hex(6, 6).start(), 600)
    assert moves in (None, json.loads((DATA / "hex-openings.json").read_text())["hex:6"])
    print(f"Empty 6×6: {'unknown' if moves is None else f'{len(moves)} winning moves'} in {taken:.1f} s")

    answered = 0
    seconds = []
    for row in map(json.loads, (DATA / "hex-solved.jsonl").read_text().splitlines()):
        moves, taken = solve(Hex(row["size"], row["size"]).start().play(*row["moves"]), 60)
        assert moves in (None, row["winning_moves"]), row
        answered += moves is not None
        seconds.append(taken)
    print(f"hex-solved.jsonl: {answered} of {len(seconds)} at a minute each, all right; {summary(seconds)}")


if __name__ == "__main__":
    main()
