import json
from fractions import Fraction
from pathlib import Path

import pytest
from PIL import Image
from sgfmill import sgf_grammar

import hexanalog as ha

from helpers import ROOT, as_json

FISCHER = "birdcage:3 a5 c5 c3 a1 b4 e3 e1 d2 c1 b2 e5 d4"


def test_in_fischer_s_game_cut_is_the_machine(cli):
    report = as_json(cli(f"review {FISCHER} --solver ideal --json"))
    assert report["agreement"]["cut"] == {"same": 6, "moves": 6}
    assert report["winner"] == "short"
    assert report["review"][2]["level"] == pytest.approx(71 / 129)
    assert report["review"][3]["agrees"] is False
    assert "Cut played as the machine would in 6 of 6 moves." in cli(f"review {FISCHER} --solver ideal").out


def test_the_saddle_is_the_known_one():
    rows = map(json.loads, (ROOT / "tests/data/readings.jsonl").read_text().splitlines())
    known = next(row for row in rows if row["game"].startswith("hex") and len(row["moves"]) > 1)
    played = ha.position(known["game"], *known["moves"], known["candidates"][0])
    last = ha.review(played, "exact").turns[-1]
    assert last.agrees
    assert last.reading.level == Fraction(known["signals"][last.played])


def test_the_chart_the_sgf_and_the_animation(cli):
    game = "hex:4 b1 swap b3 pass c2"
    assert cli(f"review {game} --solver ideal --plot c.png --sgf notes.sgf --animate f.gif").status == 0
    assert Path("c.png").read_bytes().startswith(b"\x89PNG")
    assert ha.position("notes.sgf") == ha.position(game)
    root, first, *_ = sgf_grammar.parse_sgf_game(Path("notes.sgf").read_bytes()).sequence
    assert root["LB"] == [f"{site}:M".encode() for site in ha.read(ha.position("hex:4"), "exact").candidates]
    assert first["C"][0].startswith(b"The machine would have played")
    with Image.open("f.gif") as animation:
        assert animation.n_frames == 6


def test_a_review_of_a_game_without_moves_and_bad_outputs(cli):
    assert cli("review hex:3 --solver ideal --plot c.svg").status == 0
    assert "for Hex" in cli("review birdcage:2 --sgf x.sgf").err
    assert ".gif" in cli("review hex:2 --animate x.mp4").err
