import tracemalloc
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hexanalog as ha

from helpers import as_json, graph_games, needs_ngspice, oracles, positions

pytestmark = needs_ngspice


def can_be_beaten(start, ties):
    """A plain search in exact arithmetic."""

    @cache
    def beaten(stones, mover):
        position = start.game.setup(dict(stones), mover)
        if position.winner:
            return position.winner != start.to_play
        if mover != start.to_play:
            return any(after(position, move) for move in position.legal_moves)
        moves = ha.read(position, "exact").candidates[: 1 if ties == "first" else None]
        return (all if ties == "every" else any)(after(position, move) for move in moves)

    def after(position, move):
        position = position.play(move)
        return beaten(tuple(position.stones.items()), position.game.players[position.mover])

    return beaten(tuple(start.stones.items()), start.to_play)


@pytest.mark.parametrize("ties", ["first", "some", "every"])
@pytest.mark.parametrize("name", ["birdcage:2", "hex:2", "hex:3"])
def test_verdicts_match_a_plain_search(name, ties):
    start = ha.position(name)
    assert ha.refute(start, ties).verdict == ("beaten" if can_be_beaten(start, ties) else "unbeaten")


@given(
    positions(graph_games().filter(lambda game: len(game.sites) < 9), unfinished=True),
    st.sampled_from(["first", "some", "every"]),
)
def test_so_do_verdicts_on_any_graph(start, ties):
    if not start.winner:
        assert (ha.refute(start, ties).verdict == "beaten") == can_be_beaten(start, ties)


@pytest.mark.parametrize("name", ["birdcage:3", "birdcage:4", "birdcage:6", "hex:5"])
def test_a_line_is_a_whole_game_that_the_machine_loses(cli, name):
    report = as_json(cli(f"refute {name} --json -o lost.json"))
    end = ha.position("lost.json")
    assert report["verdict"] == "beaten"
    assert report["line"] == list(end.moves)
    assert end.winner == end.game.players[1]
    assert [ha.read(before, "exact").move for before in end.history()[:-1:2]] == report["line"][::2]
    assert report["replayed_by"] == ["exact", "ngspice"]


def test_the_first_losing_move():
    found = ha.refute(ha.game("birdcage:3"))
    *_, before, after = found.position.history()[: found.losing_move + 1]
    assert oracles.winning_moves(before)
    assert after.moves[-1] not in oracles.winning_moves(before)


@pytest.mark.parametrize("name", ["hex:4", "birdcage:4"])
def test_a_strategy_wins_however_the_ties_fall(name):
    found = ha.refute(ha.game(name), "every")
    start = ha.position(name)
    replies = {start.play(*line).board.tobytes(): move for line, move in found.strategy.items()}
    waiting = {start.board.tobytes(): start}
    while waiting:
        _, position = waiting.popitem()
        if position.winner:
            assert position.winner == start.game.players[1]
        else:
            moves = (
                [replies[position.board.tobytes()]]
                if position.mover
                else ha.read(position, "exact").candidates
            )
            waiting |= {(after := position.play(move)).board.tobytes(): after for move in moves}


def test_a_search_that_was_cut_short_says_unknown(cli):
    for options in ("--seconds 0", "--megabytes 1"):
        report = as_json(cli(f"refute birdcage:4 --ties every {options} --json"))
        assert report["verdict"] == "unknown"
        assert report["line"] is None
    assert "unbeaten if its ties fall well" in cli("refute birdcage:3 --ties every").out
    assert cli("refute hex:3 --ties none").status == 2


def test_ties_stay_within_the_memory_budget():
    game = ha.game([("alpha", "beta")] * 40)  # every move is a tie
    ha.refute(game, "every", seconds=0.1, megabytes=1)  # loads the kernel
    chain = ha.game([(f"n{i}" if i else "alpha", f"n{i + 1}" if i < 14 else "beta") for i in range(15)] * 4)
    tracemalloc.start()
    try:
        ha.refute(chain, "every", seconds=5, megabytes=8)
        assert tracemalloc.get_traced_memory()[1] < 8e6
    finally:
        tracemalloc.stop()
