import io
import shlex
from pathlib import Path

import pytest

import hexanalog as ha

from helpers import as_json


@pytest.fixture
def play(cli, monkeypatch):
    def typed(line, *inputs):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{text}\n" for text in inputs)))
        return cli(f"play {line} --solver ideal")

    return typed


def test_the_machine_opens_when_you_take_the_second_side(play):
    assert "Black plays d4" in play("hex:7 --as white").out
    assert "Cut plays a1" in play("birdcage:3 --as short").out
    assert "Short plays a1" in play("birdcage:3 --first short --as cut").out


def test_a_whole_game_ends_with_its_winner(play):
    # On 2×2, b1 wins, and a1 loses to the reply a2.
    assert "You beat the machine" in play("hex:2", "b1", "a2", "b2").out
    assert "The machine wins" in play("birdcage:2 --as short", "b2", "a3").out


def test_undo_takes_back_your_move_and_the_reply(play):
    undone = as_json(play("hex:3 --json", "a1", "undo", "B2"))
    assert undone["moves"] == ["b2", "b1"]
    assert "no move to undo" in play("hex:3 --as white", "undo").out


def test_bad_input_costs_no_turn(play):
    outcome = play("hex:3 --json", "z9", "a1 a2", "", "b2", "b2", "quit", "a1")
    assert as_json(outcome)["moves"] == ["b2", "b1"]
    assert all(cause in outcome.err for cause in ("no site", "not one move", "already occupied"))


def test_the_field_and_a_hint_come_on_request(play):
    assert "+0.17" not in play("hex:3", "quit").out
    assert "+0.17" in play("hex:3", "field").out
    assert "+0.17" in play("hex:3 --field").out
    assert "Black plays b2" in play("hex:3", "hint").out


def test_an_unfinished_game_can_be_resumed(play):
    last = play("birdcage:3 --first short --ohms 10k", "c3").out.splitlines()[-1]
    words = shlex.split(last.partition("hexanalog play ")[2])
    resumed = as_json(play(f"{' '.join(words)} --json"))
    assert resumed["stones"]["short"] == ["c3"]
    assert resumed["to_play"] == "short"
    assert resumed["human"] == "short"


def test_the_machine_swaps_a_strong_opening_and_not_a_weak_one(play):
    # On 5×5, c3 wins for Black and a1 loses.
    assert as_json(play("hex:5 --swap --json", "c3"))["moves"] == ["c3", "swap-pieces"]
    assert "swap-pieces" not in as_json(play("hex:5 --swap --json", "a1"))["moves"]
    assert "swap-pieces" not in as_json(play("hex:5 --json", "c3"))["moves"]


def test_you_may_swap_only_under_the_rule(play):
    assert as_json(play("hex:5 --swap --as white --json", "swap"))["moves"][1] == "swap-pieces"
    assert "--swap" in play("hex:5 --as white", "swap").out
    sides = as_json(play("hex:5x4 --swap --as white --json", "swap"))
    assert sides["moves"][1] == "swap-sides"
    assert sides["human"] == "black"
    assert sides["to_play"] == "black"
    assert as_json(play("hex:5x4 --swap --as white --json", "swap", "undo"))["human"] == "white"


@pytest.mark.parametrize(("game", "name"), [("hex:5", "game.sgf"), ("birdcage:4 --first short", "game.json")])
def test_a_saved_game_goes_on_where_it_stopped(play, game, name):
    whole = as_json(play(f"{game} --json", "c3", "e5"))
    play(f"{game} --save {name}", "c3")
    assert as_json(play(f"{name} --save {name} --json", "e5")) == whole
    assert list(ha.position(name).moves) == whole["moves"]
    assert "holds something else" in play(f"{game} --save {name}").err


def test_a_forced_save_does_not_read_what_it_replaces(play, monkeypatch):
    Path("game.sgf").write_text("notes")
    monkeypatch.setattr("hexanalog.cli.play.session.leads_to", lambda *_: pytest.fail("it was read"))
    assert play("hex:3 --save game.sgf --force", "b2").status == 0
    assert ha.position("game.sgf").moves[0] == "b2"


def test_your_move_is_saved_even_if_no_reply_comes(play, monkeypatch):
    def fail(self, position):
        raise ha.SolverError("The solver stopped.")

    monkeypatch.setattr("hexanalog.cli.play.opponents.Opponent.reply", fail)
    assert play("hex:3 --save game.sgf", "b2").status == 3
    assert ha.position("game.sgf").moves == ("b2",)


def test_ctrl_c_keeps_the_game(cli, monkeypatch):
    class Interrupted(io.StringIO):
        def readline(self):
            if line := super().readline():
                return line
            raise KeyboardInterrupt

    for number in (1, 2):
        monkeypatch.setattr("sys.stdin", Interrupted("b2\n"))
        assert cli("play hex:3 --solver ideal").status == 130
        assert ha.position(f"hexanalog-game-{number}.sgf").moves == ("b2", "b1")
