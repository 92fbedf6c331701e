"""A value is in ohms, however it is spelled, and a machine carries its standard resistor and its supply."""

import json
import shutil
from fractions import Fraction
from pathlib import Path

import pytest
import typer.main
from hypothesis import given
from hypothesis import strategies as st

import hexanalog as ha
from hexanalog.cli import app

from helpers import as_json, needs_ngspice, positions
from helpers.own_machines import written
from scripts.surface import PROMISED

CAGE = ha.game("birdcage:3")
STORED = PROMISED.parent
EVERY_FLAW = "machine:tolerance=20%,seed=2,meter=60k,bits=7,pull_ups=150k,contact=200"
PARTLY_VALUED = "from,to,ohms\nalpha,a,1k\nalpha,b,\na,b,2k2\na,beta,\nb,beta,470\n"


def resistors(deck):
    return {line.split()[0]: float(line.split()[3]) for line in deck.splitlines() if line.startswith("R_")}


def ohms_of(machine, **values):
    return resistors(ha.circuit(machine.game.start(), machine=machine, **values).to_spice())


def kit_resistors(folder):
    return {part.name: part.ohms for part in ha.open_kit(folder).parts if part.kind == "resistor"}


@pytest.mark.parametrize("ohms", ["", "--ohms 10k"])
@pytest.mark.parametrize("spelling", ["4k7", "4.7k", "4700R", "4700.0", "4,7kΩ"])
def test_a_spelling_never_changes_a_machine_s_file(cli, spelling, ohms):
    line = f"machine birdcage:4 --machine unbeaten {ohms} -o - --set"
    assert cli(line, f"R_c3={spelling}").out == cli(line, "R_c3=4700").out


def test_a_value_stands_beside_the_standard_resistor_where_it_is_given():
    mine = ha.machine(CAGE, ohms="10k").with_parts({"R_c3": "4k7"})
    assert ohms_of(mine)["R_c3"] == 4700
    assert ohms_of(mine)["R_a1"] == 10_000
    assert ohms_of(mine, ohms="1k")["R_c3"] == 470
    assert ohms_of(mine, ohms="1k", parts={"R_a1": 330})["R_a1"] == 330


def test_scaling_gives_the_value_that_is_sold():
    assert ohms_of(ha.machine(CAGE).with_parts({"R_a1": 0.58}), ohms=100)["R_a1"] == 58


@given(
    positions(st.just(CAGE), unfinished=True),
    st.dictionaries(st.sampled_from(CAGE.sites), st.sampled_from(["4k7", 4700, "33k", 1000, "2k2"])),
    st.sampled_from([1, "470", "1M"]),
)
def test_another_standard_resistor_never_changes_a_move(position, changed, ohms):
    mine = ha.machine(CAGE, ohms="10k").with_parts({f"R_{link}": value for link, value in changed.items()})
    scaled = ha.read(position, "exact", machine=mine, ohms=ohms)
    assert scaled.candidates == ha.read(position, "exact", machine=mine).candidates


def test_a_meter_that_adds_a_current_to_a_voltage_scales_with_the_resistors(tmp_path):
    meters = {"c3": [{"drop": "R_c3"}, {"current": "R_a1", "weight": 500}]}
    mine = ha.machine(CAGE, written(tmp_path, {"game": CAGE.name, "ohms": "1k", "meters": meters}))
    # Three equal links in a row take a third each, and 500 Ω is half of one.
    for ohms in (None, "47k"):
        assert ha.read(CAGE.start(), "exact", machine=mine, ohms=ohms).signals["c3"] == Fraction(1, 2)


@pytest.mark.parametrize("supply", ["--volts 2.5", "--supply 5"])
def test_a_file_keeps_its_standard_resistor_and_its_supply(cli, supply):
    cli(f"machine hex:3 --ohms 10k {supply} --set R_a1_b1=4k7 -o mine.json")
    deck = cli("netlist hex:3 --machine mine.json").out
    assert resistors(deck)["R_a1_b1"] == 4700
    assert resistors(deck)["R_b1_c1"] == 10_000
    assert "Vminus n_minus 0 -2.5" in deck
    assert "Vplus n_plus 0 4.5" in cli("netlist hex:3 --machine mine.json --supply 9").out


@given(st.sampled_from([None, 2.2, "3k"]), st.sampled_from([None, 3.3, 7]), st.sampled_from([1, 1000, "4k7"]))
def test_a_machine_comes_back_from_its_file(tmp_path, ohms, supply, value):
    game = ha.game("hex:2")
    mine = ha.machine(game, ohms=ohms, supply=supply).with_parts({"R_a1_b1": value})
    mine.save(tmp_path / "mine.json", force=True)
    assert ha.machine(game, tmp_path / "mine.json") == mine


def test_a_file_whose_two_supplies_differ_is_refused(cli):
    stored = as_json(cli("machine hex:2 --volts 2 --json")) | {"format": 2, "volts": 5}
    Path("mine.json").write_text(json.dumps(stored))
    assert "volts is 5 V, but the highest source" in cli("inspect hex:2 --machine mine.json").err


def test_what_machine_prints_as_json_opens_as_a_file(cli):
    Path("mine.json").write_text(cli("machine hex:2 --ohms 1k --json").out)
    assert resistors(cli("netlist hex:2 --machine mine.json").out)["R_a1_b1"] == 1000


def test_each_command_that_takes_a_machine_takes_its_values():
    for name, command in typer.main.get_command(app).commands.items():
        flags = {flag for parameter in command.params for flag in parameter.opts}
        assert "--machine" not in flags or {"--ohms", "--volts", "--supply"} <= flags, name


def test_a_kit_takes_the_values_of_its_machine_or_else_its_usual_ones(cli):
    cli("machine hex:3 --set R_a1_b1=5 -o plain.json")
    cli("machine hex:3 --ohms 1k --supply 9 --set R_a1_b1=4k7 -o valued.json")
    assert as_json(cli("build hex:3 --machine plain.json --out plain --json"))["supply"] == 5
    assert kit_resistors("plain")["R_a1_b1"] == 50_000
    assert as_json(cli("build hex:3 --machine valued.json --out valued --json"))["supply"] == 9
    assert kit_resistors("valued")["R_a1_b1"] == 4700


@pytest.mark.parametrize("machine", ["standard", "unbeaten"])
def test_a_kit_s_machine_file_is_the_machine_that_was_built(cli, machine):
    cli(f"build birdcage:4 --machine {machine} --set R_c3=4700 --out kit")
    from_file = resistors(cli("netlist birdcage:4 --machine kit/machine.json").out)
    assert from_file["R_c3"] == 4700
    assert from_file.items() <= kit_resistors("kit").items()
    assert json.loads(Path("kit/kit.json").read_text())["format"] == 4


def test_a_kit_with_a_python_selector_and_changed_parts_opens_with_its_machine(tmp_path):
    mine = ha.machine(CAGE).with_selector(lambda position, signals: min(signals))
    ha.save_kit(ha.build(CAGE.start(), machine=mine, parts={"R_c3": "4k7"}), tmp_path)
    assert ohms_of(ha.open_kit(tmp_path, machine=mine).machine)["R_c3"] == 4700


def test_a_kit_takes_its_own_values_again_and_no_others(cli):
    cli("build birdcage:2 --out kit")
    assert cli("inspect --kit kit --ohms 10000 --supply 5").status == 0
    assert "built for 10 kΩ and a supply of 5 V" in cli("inspect --kit kit --ohms 1k").err


def test_diagnose_takes_the_supply_that_the_board_really_has(cli):
    cli("build birdcage:2 --out kit")
    Path("readings.csv").write_text("node,volts\nsupply,9\nalpha,4.5\na2,2.25\nc2,2.25\n")
    assert as_json(cli("diagnose kit readings.csv --supply 9 --json"))["verdict"] == "ok"


@pytest.mark.parametrize(
    "line",
    [
        "build graph:g.csv --out kit",
        "tolerance graph:g.csv --builds 10",
        "compare graph:g.csv --switch 1",
        "sweep graph:g.csv --vary contact --steps 2",
        "match graph:g.csv machine:switch=120 random --games 2",
    ],
)
def test_a_default_never_changes_a_partly_valued_graph(cli, line):
    Path("g.csv").write_text(PARTLY_VALUED)
    refused = cli(line)
    assert refused.status == 2
    assert "R_alpha-b, R_a-beta" in refused.err
    assert "--ohms" in refused.err


def test_a_graph_s_own_resistances_are_never_scaled(cli):
    Path("g.csv").write_text(PARTLY_VALUED)
    cli("build graph:g.csv --ohms 3k3 --set R_a-b=1k5 --out kit")
    built = kit_resistors("kit")
    assert [built[name] for name in ("R_alpha-a", "R_alpha-b", "R_a-b")] == [1000, 3300, 1500]
    graph = ha.game([("alpha", "beta", 220)])
    changed = ha.machine(graph).with_parts({"R_alpha-beta": 330})
    assert ha.read(graph.start(), "exact", machine=changed, ohms="10k").resistance == 330


class TestFormat1:
    """There a plain number was a multiple of --ohms, and a value with a prefix or a unit was fixed."""

    def test_mixed_values_give_the_same_circuit_with_the_same_ohms(self):
        found = ohms_of(ha.machine(CAGE, STORED / "mixed-1.json", ohms="1k"))
        assert [found[name] for name in ("R_c3", "R_a1", "R_e5")] == [4700, 2000, 1000]

    @pytest.mark.parametrize("command", ["inspect", "build --out kit", "refute", "machine"])
    def test_mixed_values_ask_for_ohms(self, cli, command):
        refused = cli(f"{command} birdcage:3 --machine", STORED / "mixed-1.json")
        assert refused.status == 2
        assert "Give it with --ohms" in refused.err

    @pytest.mark.parametrize(("value", "expected"), [(5, 5000), ("5", 5000), ("5R", 5), ("4k7", 4700)])
    def test_a_short_file_needs_no_format(self, tmp_path, value, expected):
        path = written(tmp_path, {"game": CAGE.name, "parts": {"R_c3": value}})
        assert ohms_of(ha.machine(CAGE, path, ohms="1k"))["R_c3"] == expected

    @pytest.mark.parametrize("more", [{}, {"volts": 5}])
    @pytest.mark.parametrize("value", [100, 4700, "4700"])
    def test_a_large_plain_number_could_be_ohms(self, tmp_path, value, more):
        path = written(tmp_path, {"game": CAGE.name, "parts": {"R_c3": value}} | more)
        with pytest.raises(ha.InputError, match="R_c3 could be ohms, or a multiple"):
            ha.machine(CAGE, path, ohms="10k")

    @pytest.mark.parametrize(
        ("more", "ohms", "expected"),
        [({"format": 1}, "1k", 4.7e6), ({"ohms": "1k"}, "1k", 4700), ({}, 1, 4700)],
    )
    def test_a_large_plain_number_is_read_once_its_meaning_is_clear(self, tmp_path, more, ohms, expected):
        path = written(tmp_path, {"game": CAGE.name, "parts": {"R_c3": 4700}} | more)
        assert ohms_of(ha.machine(CAGE, path, ohms=ohms))["R_c3"] == expected

    @pytest.mark.filterwarnings("ignore:A multimeter will load")
    def test_a_large_plain_number_is_not_scaled_for_a_kit_in_silence(self, tmp_path):
        path = written(tmp_path, {"game": CAGE.name, "parts": {"R_c3": 100}})
        with pytest.warns(ha.Notice, match="R_c3 is read as a multiple"):
            ha.build(CAGE.start(), machine=path)

    def test_fixed_values_alone_stay_in_a_reading_and_in_a_kit(self, tmp_path):
        game = ha.game("birdcage:2")
        path = written(tmp_path, {"game": game.name, "parts": {f"R_{link}": "2k2" for link in game.sites}})
        assert set(ohms_of(ha.machine(game, path)).values()) == {2200}
        assert set(ohms_of(ha.machine(game, path, ohms="10k")).values()) == {2200}
        assert set(ohms_of(ha.build(game.start(), machine=path).machine).values()) == {2200}

    @pytest.mark.parametrize(
        ("kit", "expected"),
        [
            ("kit-1-set", {"R_c3": 4700, "R_a1": 10_000}),
            ("kit-2-mixed", {"R_c3": 4700, "R_a1": 9400, "R_e5": 1000, "R_b2": 4700}),
        ],
    )
    def test_a_stored_kit_has_the_machine_that_was_built(self, kit, expected):
        assert expected.items() <= ohms_of(ha.open_kit(STORED / kit).machine).items()

    @pytest.mark.parametrize(
        ("name", "players"),
        [
            ("mixed", "birdcage:3 machine:mixed-1.json,ohms=10k machine:tolerance=20%,seed=1,contact=50"),
            ("builds", "hex:4 machine:two-sheet machine:tolerance=20%,seed=1"),
            ("cage-flaws", f"birdcage:3 {EVERY_FLAW} random"),
            ("hex-flaws", f"hex:4 {EVERY_FLAW} random"),
        ],
    )
    def test_a_stored_match_goes_on_as_it_would_have(self, cli, name, players):
        shutil.copy(STORED / "mixed-1.json", ".")
        whole = (STORED / f"match-1-{name}.jsonl").read_text()
        Path("run.jsonl").write_text("".join(whole.splitlines(keepends=True)[:3]))
        assert cli(f"match {players} --games 30 --out run.jsonl").status == 0
        assert Path("run.jsonl").read_text() == whole


@needs_ngspice
class TestRealPartsMeetRealValues:
    @pytest.mark.parametrize(
        "flaw", ["--switch 4066", "--switch 120", "--contact 1", "--meter 1M", "--pull-ups 1M"]
    )
    @pytest.mark.parametrize("position", ["hex:3 b2 a1", "birdcage:3 a5 c5"])
    def test_a_flaw_with_a_size_is_judged_on_a_kit_s_values(self, cli, position, flaw):
        line = f"compare {position} {flaw} --json"
        assert cli(line).out == cli(f"{line} --ohms 10k --supply 5").out

    def test_an_offset_is_set_beside_five_volts(self, cli):
        assert "Vplus n_plus 0 2.5" in cli("netlist hex:3 --lamps --offset 5mV").out

    def test_a_tolerance_has_no_size(self, cli):
        assert as_json(cli("inspect hex:3 --tolerance 5% --json"))["voltages"]["plus"] == 1

    def test_values_that_the_user_or_the_machine_gave_stand(self, cli):
        cli("machine birdcage:1 --ohms 1 -o unit.json")
        for given_by in ("--ohms 1", "--machine unit.json"):
            deck = cli(f"netlist birdcage:1 --switch 120 {given_by}").out
            assert resistors(deck)["R_a1"] == 1

    def test_a_changed_part_keeps_its_proportion(self, cli):
        assert resistors(cli("netlist birdcage:3 --set R_c3=5 --switch 120").out)["R_c3"] == 50_000

    def test_a_sweep_of_a_flaw_starts_from_a_kit_s_values(self):
        swept = ha.sweep(CAGE.start(), ha.real_machine(CAGE), "switch", steps=2)
        assert swept.values == pytest.approx((10, 100_000))

    @pytest.mark.parametrize(
        "line", ["birdcage:4", "birdcage:4 --machine unbeaten", "birdcage:9", "hex:5", "birdcage:2 a1 a3 b2"]
    )
    def test_bulbs_glow_and_do_not_burn(self, cli, line):
        report = as_json(outcome := cli(f"inspect {line} --bulbs --json"))
        brightest = max(abs(each["amps"]) for each in report["currents"] if each["name"].startswith("R_"))
        assert 0.45 * 0.15 < brightest < 1.1 * 0.15  # a No. 47 bulb is rated at 0.15 A
        assert not outcome.err

    @pytest.mark.parametrize(("machine", "key"), [("standard", "the brightest"), ("unbeaten", "s move")])
    def test_the_ring_is_called_the_brightest_only_if_it_is(self, cli, machine, key):
        cli(f"inspect birdcage:4 --machine {machine} --bulbs --ohms 470 --volts 48 --plot bulbs.svg")
        keys = Path("bulbs.svg").read_text()
        assert [each for each in ("the brightest", "s move") if f"{each}<" in keys] == [key]


@pytest.mark.parametrize("entry", ['"name": "a\\ud800"', '"meters": {"a1": {"voltage": "\\udc80"}}'])
def test_a_lone_surrogate_in_a_machine_s_file_is_named(cli, entry):
    Path("mine.json").write_text(f'{{"game": "hex:2", {entry}}}')
    refused = cli("build hex:2 --machine mine.json --out kit")
    assert refused.status == 2
    assert "lone surrogate" in refused.err


def test_a_lone_surrogate_in_a_name_from_python_is_refused():
    with pytest.raises(ha.InputError, match="lone surrogate"):
        ha.machine(CAGE).with_name("a\ud800")


def test_a_file_s_name_that_is_no_text_still_names_its_machine(cli):
    assert cli("machine hex:2 --set R_a1_b1=2 -o", "caf\udce9.json").status == 0
    assert as_json(cli("inspect hex:2 --json --machine", "caf\udce9.json"))["machine"] == "caf?"


class TestAGraphWhoseFileNameIsNoText:
    GAME = "graph:caf\udce9.txt"

    @pytest.fixture(autouse=True)
    def graph_file(self, cli):
        Path("caf\udce9.txt").write_text("alpha a\na beta\nalpha beta\n")

    def test_its_machine_s_file_opens_again(self, cli):
        assert cli("machine --set R_alpha-beta=9 -o mine.json", self.GAME).status == 0
        assert as_json(cli("inspect --json --machine mine.json", self.GAME))["move"] == "alpha-a"

    def test_its_kit_opens_again(self, cli):
        assert cli("build --out kit", self.GAME).status == 0
        assert as_json(cli("inspect --json --kit kit"))["game"] == "graph:caf?.txt"
