"""The rules of Hex against OpenSpiel's, move by move."""

import random

import pytest

import hexanalog as ha

pyspiel = pytest.importorskip("pyspiel")

PLAYERS = ("black", "white")
SQUARES = [(side, side) for side in (2, 3, 4, 5, 7, 11, 13)]
RECTANGLES = [(2, 3), (3, 2), (8, 5), (5, 8), (2, 9), (9, 2), (11, 12), (26, 3)]


def starts(columns, rows, swap=False):
    game = pyspiel.load_game("hex", {"num_cols": columns, "num_rows": rows, "swap": swap})
    return ha.game(f"hex:{columns}x{rows}").start(), game.new_initial_state()


def assert_same(position, state):
    cells = str(state).split()
    assert position.board.tolist() == [".xo".index(cell) for cell in cells], position
    if state.is_terminal():
        assert position.winner == PLAYERS[state.returns().index(1)], position
        assert position.to_play is None, position
    else:
        assert position.winner is None, position
        assert position.to_play == PLAYERS[state.current_player()], position
    names = map(state.action_to_string, state.legal_actions())
    assert list(position.legal_moves) == [name for name in names if name != "swap"], position


def after(position, state, move):
    state.apply_action(state.string_to_action(move))
    position = position.play(move)
    assert_same(position, state)
    return position


def played_out(position, state, rng):
    while not state.is_terminal():
        position = after(position, state, state.action_to_string(rng.choice(state.legal_actions())))
    return position


@pytest.mark.parametrize(("columns", "rows"), SQUARES + RECTANGLES)
def test_random_games_agree_after_every_move(columns, rows):
    rng = random.Random(f"{columns}x{rows}")
    for _ in range(12):
        played_out(*starts(columns, rows), rng)


# OpenSpiel 2.0.2 also offers the swap on a rectangle, where its mirror image can lie outside its own array.
@pytest.mark.parametrize("side", [2, 3, 5, 7])
def test_each_opening_swaps_alike(side):
    rng = random.Random(side)
    for opening in ha.game(f"hex:{side}").sites:
        position, state = starts(side, side, swap=True)
        played_out(after(after(position, state, opening), state, "swap"), state, rng)


def test_the_swap_is_legal_at_the_same_moments():
    rng = random.Random(0)
    for _ in range(20):
        position, state = starts(4, 4, swap=True)
        while not state.is_terminal():
            moves = [state.action_to_string(action) for action in state.legal_actions()]
            if "swap" in moves:
                position.play("swap")
            else:
                with pytest.raises(ha.IllegalMoveError):
                    position.play("swap")
            position = after(position, state, rng.choice(moves))


@pytest.mark.parametrize(("columns", "rows"), RECTANGLES)
def test_swapping_sides_on_a_rectangle_leaves_the_game_as_it_was(columns, rows):
    rng = random.Random(f"{columns}x{rows}")
    position, state = starts(columns, rows)
    position = after(position, state, rng.choice(position.legal_moves))
    with pytest.raises(ha.IllegalMoveError, match="no mirror image"):
        position.play("swap-pieces")
    played_out(position.play("swap-sides"), state, rng)
