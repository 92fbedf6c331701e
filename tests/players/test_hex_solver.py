"""The Hex solver against a brute force that shares no code with it, and against another solver's answers."""

import json
import math
import random
import subprocess
import sys
import time
import tracemalloc
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from hexanalog.basics.errors import TooLargeError
from hexanalog.games.hex import Hex
from hexanalog.players.hex_solver import MAX_CELLS, HexSolver
from hexanalog.players.hex_solver.table import Proof, Table

DATA = Path(__file__).parents[1] / "data"
SOLVED = [json.loads(line) for line in (DATA / "hex-solved.jsonl").read_text().splitlines()]
OPENINGS = json.loads((DATA / "hex-openings.json").read_text())
NEVER = math.inf
SHAPES = [(1, 1), (1, 5), (6, 1), (2, 2), (2, 6), (3, 3), (4, 3), (3, 5), (4, 4), (5, 5), (6, 4), (7, 7)]
SHAPES += [(8, 8), (16, 4), (2, 32)]  # every bit of the word


def black_joins(game, stones):
    reached = [cell for cell in stones if cell < game.columns]
    rest = set(stones) - set(reached)
    for cell in reached:
        row, column = divmod(cell, game.columns)
        for down, right in ((0, 1), (0, -1), (1, 0), (-1, 0), (-1, 1), (1, -1)):
            neighbour = (row + down) * game.columns + column + right
            if 0 <= column + right < game.columns and neighbour in rest:
                rest.remove(neighbour)
                reached.append(neighbour)
    return any(cell // game.columns == game.rows - 1 for cell in reached)


def brute_force(game, board, mover):
    """Minimax to the full board, where exactly one player's sides are joined."""

    @cache
    def winner(black, free, player):
        if not free:
            return 0 if black_joins(game, black) else 1
        return player if any(wins(black, free, player, cell) for cell in free) else 1 - player

    def wins(black, free, player, cell):
        return winner(black if player else black | {cell}, free - {cell}, 1 - player) == player

    black, free = (frozenset(np.flatnonzero(board == state).tolist()) for state in (1, 0))
    return [cell for cell in sorted(free) if wins(black, free, mover, cell)]


def random_board(game, rng, most_free):
    """An unfinished board with any mix of stones. A stone that would end the game changes colour."""
    cells = game.rows * game.columns
    while True:
        board = np.zeros(cells, dtype=np.int8)
        black_share = rng.uniform(0.2, 0.8)
        for cell in rng.sample(range(cells), max(0, cells - rng.randint(1, most_free))):
            board[cell] = 1 if rng.random() < black_share else 2
            if game.winner_on(board):
                board[cell] = 3 - board[cell]
                if game.winner_on(board):
                    board[cell] = 0
        if np.count_nonzero(board == 0) <= most_free:
            return board


def named_wins(position, megabytes=100):
    cells = HexSolver(position.game, megabytes).winning_moves(position.board, position.mover, NEVER)
    return [position.game.site_names[cell] for cell in cells]


@pytest.mark.parametrize(("columns", "rows"), SHAPES)
def test_it_agrees_with_brute_force(columns, rows):
    game = Hex(columns, rows)
    rng = random.Random(f"{columns}x{rows}")
    solver = HexSolver(game, 10)
    for _ in range(50 if columns * rows < 30 else 20):
        board = random_board(game, rng, most_free=9)
        for mover in (0, 1):
            expected = brute_force(game, board, mover)
            assert solver.winning_moves(board, mover, NEVER) == expected, (board.tolist(), mover)
            assert solver.winning_move(board, mover, NEVER) in (expected or [-1])


def test_it_matches_the_solved_positions():
    quick = [row for row in SOLVED if row["size"] < 7 or len(row["moves"]) > 10]
    assert len(quick) > 90
    for row in quick:
        position = Hex(row["size"], row["size"]).start().play(*row["moves"])
        assert named_wins(position) == row["winning_moves"], position


@pytest.mark.parametrize("size", [2, 3, 4, 5])
@pytest.mark.parametrize("megabytes", [0, 0.01, 100])
def test_it_matches_the_openings_with_any_table(size, megabytes):
    assert named_wins(Hex(size, size).start(), megabytes) == OPENINGS[f"hex:{size}"]


def test_the_player_with_the_nearer_sides_wins_even_moving_second():
    solver = HexSolver(Hex(5, 4), 10)
    empty = np.zeros(20, dtype=np.int8)
    assert solver.winning_moves(empty, 0, NEVER) == list(range(20))
    assert solver.winning_move(empty, 1, NEVER) == -1


def test_a_move_that_ends_the_game_comes_first():
    position = Hex(4, 4).start().play("d3", "b4", "b3", "a3", "b2", "a1", "c1", "d2")
    cell = HexSolver(position.game, 1).winning_move(position.board, position.mover, NEVER)
    assert position.play(position.game.site_names[cell]).winner == "black"


def test_its_choice_does_not_depend_on_earlier_calls():
    game = Hex(5, 5)
    rng = random.Random(1)
    used = HexSolver(game, 10)
    for _ in range(30):
        board = random_board(game, rng, most_free=25)
        used.winning_moves(board, 0, NEVER)
        assert used.winning_move(board, 0, NEVER) == HexSolver(game, 0).winning_move(board, 0, NEVER)


def test_it_stops_at_the_deadline_and_is_still_right_afterwards():
    row = next(row for row in SOLVED if row["size"] == 7 and len(row["moves"]) > 20)
    game = Hex(7, 7)
    position = game.start().play(*row["moves"])
    solver = HexSolver(game, 100)
    named_wins(position)  # compiling can't be cut short
    for solve in (solver.winning_move, solver.winning_moves):
        with pytest.raises(TimeoutError):
            solve(position.board, position.mover, time.monotonic() - 1)
    deadline = time.monotonic() + 0.2
    with pytest.raises(TimeoutError):
        solver.winning_moves(game.start().board, 0, deadline)
    assert time.monotonic() < deadline + 1
    cells = solver.winning_moves(position.board, position.mover, NEVER)
    assert [game.site_names[cell] for cell in cells] == row["winning_moves"]


@pytest.mark.parametrize("megabytes", [0.2, 0.9, 3.5])
def test_the_table_keeps_to_its_budget(megabytes):
    tracemalloc.start()
    try:
        table = Table(megabytes)
        for number in range(40_000):
            table.put(1 << 128 | number, Proof(1, 1 << 63 | number))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < megabytes * 1e6
    assert table.get(1 << 128 | number) == Proof(1, 1 << 63 | number)


def test_a_board_that_is_too_large_is_refused():
    with pytest.raises(TooLargeError, match=str(MAX_CELLS)):
        HexSolver(Hex(13, 5), 1)


def test_numba_waits_for_the_first_solve():
    script = (
        "import sys; from hexanalog.games.hex import Hex; from hexanalog.players.hex_solver import HexSolver;"
        "HexSolver(Hex(7, 7), 2000); sys.exit('numba' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, timeout=60)
