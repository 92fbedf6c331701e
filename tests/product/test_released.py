"""What a release promised still holds: its surface, and the files that it stored."""

import json
import shutil
from fractions import Fraction
from pathlib import Path

import pytest

import hexanalog as ha

from helpers import as_json, needs_ngspice
from scripts.surface import PROMISED, surface

STORED = PROMISED.parent


@needs_ngspice
def test_the_surface_loses_nothing_and_grows_only_on_purpose(tmp_path, monkeypatch):
    def flat(facts):
        return {(name, fact) for name, listed in facts.items() for fact in ("", *listed)}

    monkeypatch.chdir(tmp_path)
    promised = flat(json.loads(PROMISED.read_text()))
    present = flat(surface())
    assert not promised - present, "programs written against a release may use these"
    assert not present - promised, "to promise these for good, run `python tests/scripts/surface.py`"


def test_a_saved_graph_game_of_format_1_opens():
    position = ha.position(STORED / "game-1.json")
    assert position.stones == {"short": ("in-a",), "cut": ("spare",)}
    assert position.to_play == "short"
    assert ha.read(position, "exact").signals["a-out"] == Fraction(1, 2200)


@pytest.mark.parametrize("name", ["game-1.sgf", "report-1.json"])
def test_a_saved_hex_game_of_format_1_opens(name):
    assert ha.position(STORED / name) == ha.position("hex:3x2 a1 swap-sides b2")


def test_a_battle_and_a_map_of_format_1_open():
    battle = ha.battle(STORED / "battle-1.json")
    assert battle.terrain == ha.battle(STORED / "map-1.txt").terrain
    assert len(battle.terrain.woods) == 2
    assert battle.terrain.moves == 9
    # The coins come from the seed, so they are part of the format.
    assert battle.tanks == {"red": ("a2", "c2", "f2", "g2", "j2"), "blue": ("j3",)}


def test_a_match_of_format_1_resumes(cli):
    shutil.copy(STORED / "match-1.jsonl", "run.jsonl")
    assert as_json(cli("match hex:3 machine random --seed 1 --games 4 --out run.jsonl --json"))["games"] == 4
    assert Path("run.jsonl").read_text().startswith((STORED / "match-1.jsonl").read_text())


@needs_ngspice
def test_a_deck_of_format_1_runs():
    reading = ha.read_deck(ha.position("birdcage:2"), STORED / "deck-1.cir")
    assert reading.voltages["a2"] == pytest.approx(2.5)  # a balanced bridge on 5 V


def test_a_kit_of_format_2_opens_with_its_machine_of_format_1():
    kit = ha.open_kit(STORED / "kit-2")
    assert kit.machine == ha.machine(kit.position.game, STORED / "kit-2/machine.json", ohms="10k", supply=5)
    assert {part.name: part.ohms for part in kit.parts}["R_c3"] == 33_000
    assert kit.machine.name == "gentle"
    assert ha.read(kit.position, "exact", machine=kit.machine).move == "b2"


def test_a_kit_of_format_3_opens_with_its_controller():
    kit = ha.open_kit(STORED / "kit-3")
    assert [part.kind for part in kit.devices].count("led") == 5 + 2
    assert kit.firmware_id == json.loads((STORED / "kit-3/kit.json").read_text())["firmware_id"]
