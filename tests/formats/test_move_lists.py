"""Plain lists of moves, and the settings that go with them."""

import json
from pathlib import Path

import pytest

import hexanalog as ha

from helpers import as_json


def test_a_list_of_moves_is_listed_under_the_game_named(cli):
    Path("moves.txt").write_text("a1 b2")
    assert cli("export hex:7 moves.txt --list").out.split() == ["1", "hex:7", "2", "moves"]


def test_stones_can_be_set_up_in_any_game(cli):
    report = as_json(cli("inspect birdcage:3 cut=a1,c1 short=b2 to_play=cut e5 --solver ideal --json"))
    assert report["stones"] == {"cut": ["a1", "c1", "e5"], "short": ["b2"]}
    assert report["to_play"] == "short"
    assert "both players" in cli("inspect hex:3 black=a1 white=A1").err
    assert "black and white, not 'red'" in cli("inspect hex:3 red=a1").err


@pytest.mark.parametrize(
    "text",
    [
        "birdcage:4 first=short\na1 c1",
        "birdcage:4 --first short\na1 c1",
        "birdcage:4\nFirst = Short\na1\nc1",
        "birdcage:4 first=short a1\nc1",
        "birdcage:4 a1 c1 --first=short",
        "first=short\nbirdcage:4\na1 c1",
        "birdcage:4\nfirst: short\na1 c1",
        "First player - Short\nbirdcage:4\na1 c1",
        "birdcage:4\nShort starts.\na1 c1",
    ],
)
def test_a_list_of_moves_keeps_who_starts(tmp_path, text):
    (path := tmp_path / "moves.txt").write_text(text)
    for position in (ha.position(path), ha.position(path, first="short"), ha.position(text)):
        assert position.stones == {"short": ("a1",), "cut": ("c1",)}
    with pytest.raises(ha.InputError, match="Short starts this game"):
        ha.position(path, first="cut")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("birdcage:4 first=short\nfirst=cut a1", "Only one player"),
        ("birdcage:4 first=black\na1", "cut or short"),
        ("hex:4 first=white\na1", "black always starts"),
        ("birdcage:4 --terminals x y\na1", "--terminals"),
    ],
)
def test_a_setting_in_a_list_of_moves_is_never_taken_for_a_title(tmp_path, text, cause):
    (path := tmp_path / "moves.txt").write_text(text)
    with pytest.raises(ha.InputError, match=cause):
        ha.position(path)


@pytest.mark.parametrize(
    "words",
    [
        "birdcage:3 bare.txt first=short",
        "birdcage:3 first=short bare.txt",
        "birdcage:3 first=short named.txt",
        "named.txt --first short",
        "named.txt first=short",
        "report.json",
        "report.json first=short",
    ],
)
def test_who_starts_may_be_given_beside_a_file(cli, words):
    Path("bare.txt").write_text("a1 c1")
    Path("named.txt").write_text("birdcage:3\nMy first short game\na1 c1")
    Path("report.json").write_text(cli("inspect birdcage:3 a1 c1 --first short --solver ideal --json").out)
    report = as_json(cli(f"export {words} --json"))
    assert report["moves"] == ["a1", "c1"]
    assert report["stones"] == {"short": ["a1"], "cut": ["c1"]}
    assert as_json(cli("export named.txt --json"))["first"] == "cut"


def test_a_game_s_name_may_say_who_starts():
    assert ha.game("birdcage:3 first=short").players == ("short", "cut")
    with pytest.raises(ha.InputError, match="Only one player"):
        ha.game("birdcage:3 first=short", first="cut")


@pytest.mark.parametrize("text", ["4 1 6", "[4, 1, 6]", "4\n1\n6\n"])
def test_moves_as_numbers_count_as_openspiel_does(cli, text):
    Path("moves.txt").write_text(text)
    outcome = cli("export hex:3 moves.txt --format json")
    assert json.loads(outcome.out)["moves"] == ["b2", "b1", "a3"]
    assert "OpenSpiel" in outcome.err


def listed(text, **options):
    return ha.position(f"My games\n{text}", **options)


@pytest.mark.parametrize(
    "text",
    [
        "size 5\nc3 b2 d2 resign\na1 e5 b4 resign",
        "size 5\nc3 b2 d2 1-0\nThe return game\na1 e5 b4 0-1",
        "size 5\nb c3,w b2,b d2,w resign,B\nb a1,w e5,b b4,w resign,B",
        "size 5\n1. c3 b2\n2. d2\n\n1. a1 e5\n2. b4",
        "hex:5 c3 b2 d2\nhex:5 a1 e5 b4",
        "boardsize 5\nplay b c3\nplay w b2\nplay b d2\nboardsize 5\nplay b a1\nplay w e5\nplay b b4",
    ],
)
def test_games_that_are_marked_off_are_a_collection(text):
    assert listed(text, number=1).moves == ("c3", "b2", "d2")
    assert listed(text, number=2).moves == ("a1", "e5", "b4")
    with pytest.warns(ha.Notice, match="2 games"):
        listed(text)


@pytest.mark.parametrize(
    "games", ["c3 b2 d2\na1 e5 b4", "c3b2d2c4\na1e5b4", "1,c3,b2,d2\n2,a1,e5,b4", "12 6 8\n0 24 16"]
)
def test_lines_that_could_each_be_a_game_are_not_joined(cli, games):
    Path("games.txt").write_text(games)
    outcome = cli("export hex:5 games.txt")
    assert outcome.status == 2
    assert "lines 1 and 2 could be two games" in outcome.err


@pytest.mark.parametrize(
    "games", ["c3 b2\na1 e5 b4 d2", "c3 b2 d2\na1 e5", "c1 d1 c2 d2\na1 b1 a2 b2 a3 b3 a4 b4 a5"]
)
def test_neither_a_short_game_nor_a_finished_one_is_joined_to_another(games):
    with pytest.raises(ha.InputError, match="lines 3 and 4 could be two games"):
        listed(f"hex:5\n{games}")


def test_a_finished_game_may_be_wrapped_over_lines():
    assert listed("hex:5\nc1 a1 c2 a2 c3\na3 c4 a4 c5").winner == "black"


@pytest.mark.parametrize(
    "moves",
    [
        "c3 b2\nd2 c4\na1 e5\nb4",
        "c3 b2 d2 c4 a1 e5\nb4 resign",
        "1. c3 2. b2 3. d2\n4. c4 5. a1 6. e5\n7. b4",
        "1. c3 b2 2. d2 c4\n3. a1 e5 4. b4",
        "A Friday game\nAnn against Bo\nc3 b2 d2 c4 a1 e5\nb4",
        "cell,player\nc3,black\nb2,white\nd2,black\nc4,white\na1,black\ne5,white\nb4,black",
    ],
)
def test_one_game_may_take_several_lines(moves):
    assert listed(f"size 5\n{moves}").moves == ("c3", "b2", "d2", "c4", "a1", "e5", "b4")


@pytest.mark.parametrize("line", ["Opening: c3", "Game 1: c3 b2 (a draw)", "z9 and so on"])
def test_a_line_with_moves_in_it_is_no_title(line):
    with pytest.raises(ha.InputError, match="line 3: Move 1"):
        listed(f"size 5\n{line}\nd2")


def test_a_title_that_names_a_cell_is_reported():
    with pytest.warns(ha.Notice, match="Line 3.*taken for a title"):
        assert listed("size 5\nThe a2 opening\nd2").moves == ("d2",)


def test_a_comment_that_could_be_a_numbered_move_is_reported():
    with pytest.warns(ha.Notice, match="Line 3.*taken for a comment"):
        listed("size 5\n#1 c3\nb2")


def test_an_empty_line_between_two_runs_of_moves_gets_a_warning(tmp_path):
    path = tmp_path / "games.txt"
    path.write_text("hex:5\nc3\nb4\n\na1\ne5\n")
    with pytest.warns(ha.Notice, match="Line 5 follows an empty line"):
        assert ha.position(path).moves == ("c3", "b4", "a1", "e5")


@pytest.mark.parametrize("moves", ["c3\n\nb4\n\na1\n\ne5", "1. c3\n2. b4\n\n3. a1\n4. e5"])
def test_empty_lines_in_what_is_plainly_one_game_get_none(tmp_path, moves, recwarn):
    path = tmp_path / "game.txt"
    path.write_text(f"hex:5\n{moves}\n")
    assert ha.position(path).moves == ("c3", "b4", "a1", "e5")
    assert not recwarn
