"""A machine's file, and the players that a result file remembers."""

import json
import shutil
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import hexanalog as ha

from helpers import AWKWARD_NAMES, ROOT, chain_through, python
from helpers.own_machines import as_stored, written

HEX = ha.game("hex:3")


@pytest.mark.parametrize(
    "game",
    [*map(ha.game, ["hex:3x2", "misere:3", "tate:3", "torus:3", "birdcage:3"]), chain_through(AWKWARD_NAMES)],
    ids=lambda game: game.name,
)
def test_a_saved_standard_machine_is_the_standard_machine(tmp_path, game):
    ha.machine(game).save(tmp_path / "saved.json")
    assert ha.machine(game, tmp_path / "saved.json") is ha.machine(game)


def test_an_edited_file_no_longer_passes_for_the_standard(tmp_path):
    stored = as_stored(tmp_path, "hex:3")
    next(each for each in stored["branches"] if each["name"] == "R_b2_c2")["ohms"] = 5
    assert ha.machine(HEX, written(tmp_path, stored)) == ha.machine(HEX).with_parts({"R_b2_c2": 5})


def test_a_cage_s_file_serves_whoever_starts(tmp_path):
    game = ha.game("birdcage:3", first="short")
    path = written(tmp_path, as_stored(tmp_path, "birdcage:3"))
    assert ha.machine(game, path) is ha.machine(game)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_short_file_as_people_type_it(tmp_path, encoding):
    text = (
        '{"Game": "HEX:3", "note": "für später", "Selector": "Weakest link",\r\n "parts": {"r_c2_b2": "4,7"}}'
    )
    (tmp_path / "short.json").write_text(text, encoding=encoding)
    assert ha.machine(HEX, tmp_path / "short.json") == ha.machine(HEX).with_parts({"R_b2_c2": 4.7}).with_name(
        "short"
    )


def branch(**changes):
    return lambda stored: stored["branches"][2].update(changes)


def meter(term):
    return lambda stored: stored["meters"].update(a1=term)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda s: s.update(game="hex:4"), "is for hex:4, not for hex:3"),
        (lambda s: s.update(game="tate:3"), "is for tate:3"),
        (lambda s: s.update(format=3), "needs a newer"),
        (lambda s: s.update(selektor="least"), "Did you mean 'selector'?"),
        (lambda s: s.update(selector="__import__('os')"), "has no selector"),
        (lambda s: s.update(parts={"R_z9": 1}), "no resistor 'R_z9'"),
        (lambda s: s.update(parts={"Vplus": 1}), "not a resistor"),
        (lambda s: s.update(branches=s["branches"][2:]), "needs a source"),
        (lambda s: s.update(branches=[]), "needs a source"),
        (lambda s: s.update(ground="earth"), "'earth'"),
        (lambda s: s["branches"][0].update(when={"a1": "free"}), "has no switch"),
        (lambda s: s["branches"][0].update(volts="high"), "'high'"),
        (lambda s: s["branches"].append(7), "not '7'"),
        (lambda s: s["meters"].update(C3=[{"voltage": "c3"}]), "c3 has two meters"),
        (lambda s: s.update(parts={"R_a1_b1": 2, "R_b1_a1": 3}), "the same resistor"),
        (lambda s: s["meters"].update(z9=[]), "'z9'"),
        *(
            (branch(ohms=value), "'R_a1_b1'")
            for value in (0, -1, "lots", None, True, 1e99, float("nan"), [1])
        ),
        (branch(to="b11"), "node 'b11'. Did you mean 'b1'?"),
        (branch(name="R_a1_a2"), "two branches are named 'R_a1_a2'"),
        (branch(name="C1"), "starts with R"),
        (branch(volts=1), "starts with R"),
        (branch(when={"d4": "free"}), "'d4'"),
        (branch(when={"a1": "blue"}), "'blue'"),
        (branch(when={"a1": []}), "'a1'"),
        (branch(whem={}), "Did you mean 'when'?"),
        (meter([]), "the meter of 'a1'"),
        (meter({"voltage": "nowhere"}), "no node 'nowhere'"),
        (meter({"current": "V_a1"}), "at a resistor"),
        (meter({"voltage": "a1", "drop": "R_a1_b1"}), "one of voltage, drop, current and power"),
        (meter({"voltage": "a1", "weight": {"black": 1}}), "weight for white"),
        (meter({"voltage": "a1", "weight": float("inf")}), "'inf'"),
    ],
)
def test_a_slip_in_a_file_is_named(cli, tmp_path, edit, cause):
    edit(stored := as_stored(tmp_path, "hex:3"))
    outcome = cli("inspect hex:3 --machine", written(tmp_path, stored))
    assert outcome.status == 2
    assert outcome.out == ""
    assert len(outcome.err.splitlines()) == 1
    assert cause in outcome.err
    assert "mine.json" in outcome.err


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"game": "hex:3",\n "parts": {,}}', "line 2, column"),
        ('{"game": "hex:3", "parts": {"R_a1_b1": 1, "R_a1_b1": 2}}', "'R_a1_b1' is given twice"),
        ('{"game": "hex:3", "moves": []}', "not a machine's file"),
        ("[" * 100_000, "too deep"),
        ("{}", "game must be"),
    ],
    ids=range(5),
)
def test_another_kind_of_file_is_refused(tmp_path, text, cause):
    (tmp_path / "x.json").write_text(text)
    with pytest.raises(ha.InputError, match=cause):
        ha.machine(HEX, tmp_path / "x.json")


def test_a_machine_plays_only_its_own_game():
    with pytest.raises(ha.InputError, match="is for hex:3, not for hex:4"):
        ha.read(ha.position("hex:4"), machine=ha.machine(HEX))
    with pytest.raises(ha.InputError, match="Did you mean 'standard'"):
        ha.machine(HEX, "standrd")


class Nth(ha.Player):
    def __init__(self, place):
        self.place = place
        self.calls = 0

    def choose(self, position, chance):
        self.calls += 1
        return position.legal_moves[self.place]


def resumes(path, *players):
    ha.match(HEX, players[0], "random", games=2, out=path)
    before = path.read_bytes()
    try:
        return ha.match(HEX, players[1], "random", games=4, out=path).games == 4
    except ha.InputError as error:
        refusal = str(error)
    assert "other settings" in refusal
    assert path.read_bytes() == before
    return False


def test_a_match_resumes_only_with_the_same_player(tmp_path):
    def picking(place):
        return ha.machine(HEX).with_selector(lambda _, signals: list(signals)[place])

    def through(measure):
        return ha.machine(HEX).with_selector(
            lambda _, signals: min(signals, key=lambda s: measure(signals[s]))
        )

    class Least:
        def __call__(self, position, signals):
            return min(signals)

    def parts(ohms):
        return ha.machine(HEX).with_parts({"R_b2_c2": ohms})

    cases = [
        (Nth(0), Nth(0), True),
        (used := Nth(0), used, True),
        (Nth(0), Nth(-1), False),
        (parts(2), parts(2), True),
        (parts(2), parts(3), False),
        (ha.machine(HEX), "machine", True),
        (picking(0), picking(0), True),
        (picking(0), picking(-1), False),
        (through(np.sin), through(np.cos), False),
        (through(cache(lambda volts: volts)), through(cache(lambda volts: -volts)), False),
        (ha.machine(HEX).with_selector(Least()), ha.machine(HEX).with_selector(Least()), True),
        (
            ha.machine(HEX).with_selector(Least()),
            ha.machine(HEX).with_selector(type("Least", (), {"__call__": lambda _, at, s: max(s)})()),
            False,
        ),
        (ha.player("mcts:5", HEX), ha.player("mcts:6", HEX), False),
        (ha.player(parts(2), HEX), ha.player(parts(3), HEX), False),
        (ha.player("machine:bits=8", HEX), ha.player("machine:bits=8", HEX), True),
        (ha.player("machine:bits=8", HEX), ha.player("machine:bits=9", HEX), False),
    ]
    found = [resumes(tmp_path / f"{number}.jsonl", *case[:2]) for number, case in enumerate(cases)]
    assert found == [case[2] for case in cases]


def test_a_setting_changed_between_runs_is_another_player(tmp_path):
    ha.match(HEX, player := Nth(0), "random", games=2, out=tmp_path / "run.jsonl")
    player.place = -1
    with pytest.raises(ha.InputError, match="other values or other code"):
        ha.match(HEX, player, "random", games=4, out=tmp_path / "run.jsonl")


def test_a_script_resumes_in_a_new_process_unless_its_setting_changed(tmp_path):
    script = """
import sys, threading, hexanalog as ha
PLACE = int(sys.argv[1])
class Mine(ha.Player):
    def __init__(self):
        self.liked, self.lock = {"a1", "b2", "c3"}, threading.Lock()
    def choose(self, position, chance):
        return position.legal_moves[PLACE]
game = ha.game("hex:3")
least = ha.machine(game).with_selector(lambda _, signals: min(signals, key=signals.get))
ha.match(game, Mine(), least, games=2, out="run.jsonl")
"""
    runs = [
        python("-c", script, place, cwd=tmp_path, env={"PYTHONHASHSEED": str(seed)})
        for seed, place in enumerate((0, 0, -1))
    ]
    assert [("other settings" in run.stderr, run.returncode) for run in runs] == [
        (False, 0),
        (False, 0),
        (True, 1),
    ]


def test_an_edited_machine_file_stops_a_resume(cli):
    for ohms, status in ((2, 0), (2, 0), (3, 2)):
        cli(f"machine hex:3 --set R_b2_c2={ohms} -o mine.json --force")
        assert cli("match hex:3 machine:mine.json machine --games 2 --out run.jsonl").status == status
    assert sorted(path.name for path in Path().iterdir()) == ["mine.json", "run.jsonl"]


def test_a_first_release_s_match_was_the_standard_machine_s(cli):
    shutil.copy(ROOT / "tests/data/released/match-1.jsonl", "run.jsonl")
    Path("mine.json").write_text(json.dumps({"game": "hex:3", "selector": "least"}))
    assert (
        "other settings" in cli("match hex:3 machine random --seed 1 --machine mine.json --out run.jsonl").err
    )


@pytest.mark.parametrize("value", ["5", "4k7"])
def test_set_makes_the_same_circuit_in_a_machine_as_in_one_reading(cli, value):
    cli(f"machine hex:3 --ohms 10k --set R_b2_c2={value} -o mine.json")
    once, kept = (
        json.loads(cli(f"inspect hex:3 a1 --ohms 10k --solver ideal --json {flags}").out)["voltages"]
        for flags in (f"--set R_b2_c2={value}", "--machine mine.json")
    )
    assert kept == pytest.approx(once)


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ("{“R_a1”: 5}", "curly"),
        ('{"R_a1”: 5}', "curly"),
        ("{'R_a1': 5}", "single"),
        ('{"R_a1": 5,}', "no comma after the last entry"),
        ('{"R_a1": 5 "R_c1": 2}', "comma is missing"),
        ('{"R_a1": 4k7}', "needs double quotes"),
        ('{"R_a1": 5} // worn', "no comments"),
    ],
)
def test_a_slip_in_the_json_is_named_with_its_line(cli, parts, cause):
    Path("mine.json").write_text(f'{{"game": "birdcage:2",\n"parts": {parts}\n}}', encoding="utf-8")
    message = cli("inspect birdcage:2 --machine mine.json").err
    assert "line 2, column" in message
    assert cause in message
