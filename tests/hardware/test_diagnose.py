import json
import math
import random
import re
from pathlib import Path

import pytest

import hexanalog as ha

from helpers import FLOATING_ISLAND, as_json
from helpers.breadboard import as_csv, built, stock, strip


def named(diagnosis):
    return [(fault.part, fault.kind) for fault in diagnosis.faults]


@pytest.mark.parametrize(("game", "digits"), [("hex:5", 3), ("birdcage:4", 2)])
def test_a_bad_resistor_is_named_first_and_sound_boards_pass(game, digits):
    kit, board = stock(game)
    draw = random.Random(0)
    for factor in [math.inf, 10, 0.1] * 4:
        name, parts = board.with_bad_resistor(draw, factor)
        diagnosis = ha.diagnose(kit, board.readings(parts, digits, draw.uniform(4.75, 5.25)))
        assert diagnosis.faults[0].part == name
        assert diagnosis.explained
        assert diagnosis.faults[0].holes == (parts[name]["from"], parts[name]["to"])
        if factor == 0.1:
            assert diagnosis.faults[0].kind == "wrong_value"
    for _ in range(8):
        supply = draw.uniform(4.75, 5.25)
        diagnosis = ha.diagnose(kit, board.readings(board.assembled(draw), digits, supply))
        assert diagnosis.verdict == "ok"
        assert diagnosis.untested == ()
        assert diagnosis.next_probe is None
        assert diagnosis.supply == pytest.approx(supply, abs=0.02)


@pytest.mark.parametrize("game", ["hex:3", "birdcage:4"])
def test_every_open_jumper_is_listed(game):
    kit, board = stock(game)
    draw = random.Random(1)
    for name in [name for name, row in board.parts.items() if row["kind"] == "wire"]:
        parts = board.assembled(draw)
        del parts[name]
        # It can look just like a resistor in series with it.
        assert name in [fault.part for fault in ha.diagnose(kit, board.readings(parts)).faults[:3]]


def test_every_unbridged_rail_is_named():
    kit, board = stock("hex:5")
    bridges = [name for name, row in board.parts.items() if row["kind"] == "wire" and "T" in row["from"]]
    assert bridges
    for name in bridges:
        parts = board.assembled(random.Random(2))
        del parts[name]
        assert (name, "unbridged_rail") in named(ha.diagnose(kit, board.readings(parts)))[:2]


def test_a_lead_in_the_next_strip_is_named():
    kit, board = stock("birdcage:4")
    draw = random.Random(3)
    in_use = {strip(row[end]) for row in board.parts.values() for end in ("from", "to")}
    slips = [
        (name, end, f"{row[end][:3]}{int(row[end][3:]) + step}")
        for name, row in board.parts.items()
        for end in ("from", "to")
        for step in (-1, 1)
        if row["kind"] == "resistor"
    ]
    for name, end, hole in draw.sample([slip for slip in slips if strip(slip[2]) in in_use], 8):
        parts = board.assembled(draw)
        sound = board.readings(parts)
        parts[name][end] = hole
        if (slipped := board.readings(parts)) != sound:  # the next strip can be the same node's
            assert (name, "wrong_strip") in named(ha.diagnose(kit, slipped))[:2]


@pytest.mark.parametrize("game", ["hex:3", "birdcage:4"])
@pytest.mark.parametrize("supply", [3.3, 6, 1e-9])
def test_a_wrong_or_absent_supply_is_the_first_fault(game, supply):
    kit, board = stock(game)
    diagnosis = ha.diagnose(kit, board.readings(board.assembled(random.Random(4)), supply=supply))
    assert named(diagnosis) == [("Vsupply", "supply")]
    assert diagnosis.supply == pytest.approx(supply, abs=0.05)


@pytest.mark.parametrize("game", ["hex:3", "birdcage:3"])
@pytest.mark.parametrize("supply", [4.2, 4.37, 4.6, 5.25])
def test_a_sound_nano_kit_passes_on_real_usb(game, supply):
    kit, board = stock(game, "nano")
    diagnosis = ha.diagnose(kit, board.readings(board.assembled(random.Random(4)), 2, supply))
    assert diagnosis.verdict == "ok"
    assert diagnosis.supply == pytest.approx(supply, abs=0.03)


def test_a_nano_s_weak_port_hides_no_bad_resistor():
    kit, board = stock("hex:3", "nano")
    parts = board.assembled(random.Random(4))
    del parts["R_a1_b1"]
    assert named(ha.diagnose(kit, board.readings(parts, supply=4.2))) == [("R_a1_b1", "open")]


def test_less_than_a_weak_port_gives_is_a_fault():
    kit, board = stock("hex:3", "nano")
    (fault,) = ha.diagnose(kit, board.readings(board.assembled(), supply=3.9)).faults
    assert fault.description == "it gives about 3.9 V, not a Nano's usual 4.6 V, or 4.2 V on a weak port"


def test_one_odd_reading_does_not_convict_the_supply():
    diagnosis = ha.diagnose(stock("birdcage:4")[0], {"c4": 1.6})
    assert diagnosis.faults[0].probability < 0.5
    assert diagnosis.next_probe.node == "supply"


def test_a_fault_is_found_on_a_wrong_supply():
    kit, board = stock("hex:3")
    parts = board.assembled(random.Random(4))
    del parts["R_a1_b1"]
    assert named(ha.diagnose(kit, board.readings(parts, supply=3.3)))[:2] == [
        ("Vsupply", "supply"),
        ("R_a1_b1", "open"),
    ]


@pytest.mark.parametrize(
    ("ohms", "supply", "tolerance"), [("1k", 3.3, 0.05), ("100k", 12, 0.1), ("4k7", 5, 0.001)]
)
def test_sound_boards_of_other_parts_pass(tmp_path, ohms, supply, tolerance):
    kit, board = built(tmp_path, "hex:3", ohms=ohms, supply=supply, tolerance=tolerance)
    draw = random.Random(9)
    for _ in range(5):
        assert ha.diagnose(kit, board.readings(board.assembled(draw, tolerance))).verdict == "ok"


def test_two_faults_are_not_passed_off_as_one():
    kit, board = stock("hex:5")
    parts = board.assembled(random.Random(5))
    del parts["R_a1_b1"], parts["R_d4_e4"]
    diagnosis = ha.diagnose(kit, board.readings(parts))
    assert not diagnosis.explained
    assert diagnosis.faults[0].part in ("R_a1_b1", "R_d4_e4")


def test_partial_readings_say_what_they_leave_untested():
    kit, board = stock("birdcage:4")
    parts = board.assembled(random.Random(6))
    del parts["R_d4"]  # level, so idle on the empty board
    diagnosis = ha.diagnose(kit, board.readings(parts)[""])
    assert diagnosis.verdict == "ok"
    assert "R_d4" in diagnosis.untested
    assert diagnosis.next_probe.position.moves
    assert diagnosis.next_probe.hole == board.holes[diagnosis.next_probe.node]


@pytest.mark.parametrize("name", ["R_d4", "R_a1", "R_e5"])
def test_following_the_next_probe_finds_the_fault(name):
    kit, board = stock("birdcage:4")
    parts = board.assembled(random.Random(7))
    del parts[name]
    meter = board.readings(parts, 2)
    taken = {"": {"c4": meter[""]["c4"]}}
    for _ in range(15):
        diagnosis = ha.diagnose(kit, taken)
        if diagnosis.faults and diagnosis.faults[0].probability > 0.95:
            break
        position, node, _ = diagnosis.next_probe
        moves = " ".join(position.moves)
        taken.setdefault(moves, {})[node] = meter[moves][node]
    assert diagnosis.faults[0].part == name


def test_a_graph_with_its_own_values_is_diagnosed(tmp_path):
    links = [("alpha", "x y", 4700), ("alpha", "z"), ("x y", "z"), ("x y", "beta"), ("z", "beta", 22_000)]
    kit, board = built(tmp_path, ha.game(links).start(), ohms="10k", parts={"R_alpha-z": "15k"}, supply=9)
    parts = board.assembled(random.Random(8))
    assert parts["R_alpha-z"]["ohms"] == pytest.approx(15_000, rel=0.01)
    assert ha.diagnose(ha.open_kit(tmp_path), board.readings(parts)).verdict == "ok"
    parts["R_alpha-z"]["ohms"] = 10_000
    assert named(ha.diagnose(kit, board.readings(parts)))[0] == ("R_alpha-z", "wrong_value")


def test_what_a_floating_node_shows_is_ignored():
    kit, board = stock("birdcage:3")
    moves = FLOATING_ISLAND.split()[1:]
    meter = board.measure(board.assembled(), moves) | {"a2": 1.7, "a4": 0.3}
    assert ha.diagnose(kit, {" ".join(moves): meter}).verdict == "ok"
    with pytest.raises(ha.InputError, match="floats"):
        ha.diagnose(kit, {" ".join(moves): {"a2": 1.7}})


def test_the_command_gives_a_verdict_holes_and_the_move(cli):
    _, board = stock("hex:3")
    parts = board.assembled()
    Path("sound.csv").write_text(as_csv(board.readings(parts)))
    report = as_json(cli("diagnose --json", board.folder, "sound.csv"))
    assert report["verdict"] == "ok"
    assert report["faults"] == []
    assert report["move"] == "b2"

    lost = parts.pop("R_a1_b1")
    Path("bad.csv").write_text(as_csv(board.readings(parts)))
    outcome = cli("diagnose", board.folder, "bad.csv")
    assert outcome.status == 1
    assert f"R_a1_b1 ({lost['from']} to {lost['to']})" in outcome.out
    assert "not a kit's folder" in cli("diagnose . bad.csv").err


def test_the_move_is_the_one_that_the_readings_choose():
    kit, board = stock("birdcage:4")
    parts = board.assembled()
    parts["R_g7"]["ohms"] *= 10  # the greatest drop, which the builder takes for the greatest current
    move = ha.diagnose(kit, board.readings(parts)[""]).moves[0]
    assert move.candidates == ("g7",)


def test_one_mistyped_reading_is_to_be_taken_again_and_a_bad_part_is_not():
    kit, board = stock("hex:5")
    draw = random.Random(1)
    volts = board.readings(board.assembled(draw), 3, 5)[""]
    assert ha.diagnose(kit, volts).reread == ()
    for node in ("a1", "c3", "e2"):
        assert ha.diagnose(kit, volts | {node: volts[node] - 1}).reread == (node,)
    _, parts = board.with_bad_resistor(draw, 0.1)
    assert ha.diagnose(kit, board.readings(parts, 3, 5)).reread == ()


def test_a_class_s_files_give_one_table_and_a_bad_one_stops_no_other(cli):
    cli("build birdcage:2 --out kit --solver ideal")
    Path("class/last year").mkdir(parents=True)
    for name, volts in (("ada", "1.25"), ("bo", "0"), ("cy", "lots")):
        Path(f"class/{name}.csv").write_text(f"node,volts\nsupply,5\nalpha,2.5\na2,{volts}\nc2,1.25\n")
    outcome = cli("diagnose kit class --json")
    assert [row["verdict"] for row in json.loads(outcome.out)["files"]] == ["ok", "fault", "unread"]
    assert cli("diagnose kit class --resolution banana").err.count("banana") == 1
    table = cli("diagnose kit class/ada.csv class/bo.csv")
    assert outcome.status == 2
    assert table.status == 1
    assert re.search(r"ada.csv +ok.*\n.*bo.csv +fault", table.out)
