import os
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

import hexanalog as ha
from hexanalog.basics.files import write_atomically

from helpers import SHORT_HAS_WON, python


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("inspect hex:7 d4 d4", "'d4', is already occupied"),
        ("inspect hex:7 h8", "'h8', is no site"),
        ("inspect birdcage:3 a2", "'a2', is no site"),
        ("inspect hex:2 a1 b1 a2 b2", "after the end"),
        ("inspect hexx:7", "Did you mean 'hex'?"),
        ("inspect hex7", "Did you mean 'hex'?"),
        ("inspect birdcag:4", "Did you mean 'birdcage'?"),
        ("inspect hex", "needs a size"),
        ("inspect hex:0", "hex:0"),
        ("inspect hex:-3", "hex:-3"),
        ("inspect birdcage:3x3", "birdcage:3x3"),
        ("inspect graph:absent.csv", "absent.csv"),
        ("inspect graph:.", "directory"),
        ("inspect hex:3 --ohms 0", "--ohms"),
        ("inspect hex:3 --ohms -5", "--ohms"),
        ("inspect hex:3 --volts NaN", "--volts"),
        ("inspect hex:3 --solver magic", "'magic'"),
        ("inspect hex:3 --first short", "--first"),
        ("inspect birdcage:3 --first black", "--first"),
        ("inspect hex:3 --terminals a b", "--terminals"),
        ("inspect birdcage:3 --set R_c3", "PART=VALUE"),
        ("inspect birdcage:3 --set R_c3=0", "--set R_c3"),
        ("inspect birdcage:3 --solver ideal --set Rc3=5", "Did you mean 'R_c3'?"),
        ("inspect birdcage:3 --solver ideal --set Vsupply=5", "not a resistor"),
        ("inspect hex:3 --plot out.bmp", "out.bmp"),
        ("inspect hex:3 --solver ideal --plot absent/out.svg", "folder does not exist"),
        ("inspect hex:3 --solver ideal --labels fractions", "exact solver"),
        ("inspect hex:3 --labels colours", "--labels"),
        ("inspect hex:3 --schematic", "--plot"),
        ("inspect hex:3 --deck absent.cir", "absent.cir"),
        ("inspect hex:3 --deck x.cir --solver exact", "--deck"),
        ("inspect hex:9 --latex", "Too large for equations"),
        ("inspect hex:3 --frobnicate", "--frobnicate"),
        ("inspect", "POSITION"),
        ("inpsect hex:3", "inspect"),
        ("compare hex:3 --random 0", "--random"),
        ("compare hex:2 a1 b1 a2 --random 5", "black has won"),
        (f"netlist {SHORT_HAS_WON}", "short has won"),
        ("netlist hex:3 --dialect ltspice", "'ltspice'"),
        ("play hex:3 --as cut", "--as"),
        ("dual hex:3", "switching game"),
    ],
)
def test_bad_input_gets_one_message_that_names_the_cause(cli, line, cause):
    outcome = cli(line)
    assert outcome.status == 2
    assert outcome.out == ""
    assert len(outcome.err.splitlines()) == 1
    assert cause in outcome.err


@pytest.mark.parametrize(
    "line",
    [
        "inspect hex:1000 --solver exact",
        "inspect hex:1000 --solver ngspice",
        "inspect birdcage:1000 --solver exact",
        "inspect hex:1400",
        "inspect hex:99999999999",
        "inspect hex:1000 --plot big.svg --schematic",
        "compare hex:1000 --random 5",
        "netlist hex:1000",
        "dual birdcage:1000",
    ],
)
def test_a_board_past_a_limit_is_refused_before_it_is_built(cli, line):
    tracemalloc.start()
    outcome = cli(line)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert outcome.status == 2
    assert "too large" in outcome.err.lower()
    assert peak < 15e6  # one of the wiring's arrays alone would be 20 MB


@pytest.mark.parametrize(
    "line",
    [
        "netlist hex:3 -o out.svg",
        "inspect hex:3 --solver ideal --plot out.svg",
        "inspect hex:3 --solver ideal --csv out.svg",
    ],
)
def test_an_edited_file_is_replaced_only_when_forced(cli, line):
    assert cli(line).status == cli(line).status == 0
    path = Path("out.svg")
    written = path.read_text(encoding="utf-8")
    path.write_text("my edit")
    assert "--force" in cli(line).err
    assert path.read_text() == "my edit"
    assert cli(f"{line} --force").status == 0
    assert path.read_text(encoding="utf-8") == written


def test_our_own_unedited_output_is_replaced(cli):
    cli("netlist hex:3 -o out.cir")
    assert cli("netlist hex:4 -o out.cir").status == 0
    assert "hex:4" in Path("out.cir").read_text()


def test_one_refused_file_stops_them_all(cli):
    Path("mine.svg").write_text("mine")
    assert cli("inspect hex:3 --solver ideal --csv out.csv --plot mine.svg").status == 2
    assert not Path("out.csv").exists()


def test_an_interrupted_write_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    path = tmp_path / "deck.cir"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        write_atomically(path, b"new", force=True)
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text() == "old"


def test_a_terminal_without_unicode_still_gets_its_answer():
    done = python(
        "-m",
        "hexanalog",
        "inspect",
        "hex:7",
        "--tables",
        "--solver",
        "ideal",
        env={"PYTHONIOENCODING": "ascii"},
    )
    assert done.returncode == 0
    assert "Black plays d4" in done.stdout


@pytest.mark.parametrize(
    "call", [ha.read, ha.circuit, ha.picture, ha.equations, ha.dual, ha.operating_point, ha.compare]
)
def test_text_in_place_of_an_object_is_bad_input(call):
    with pytest.raises(ha.InputError, match="Expected a"):
        call("birdcage:2")


def test_a_resistor_may_be_named_from_either_end():
    start = ha.position("hex:2")
    assert "R_a1_b1 n_a1 n_b1 5\n" in ha.circuit(start, parts={"R_b1_a1": 5}).to_spice()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("build hex:3 --out kit --volts 5 --supply 5", "--volts and --supply are two ways"),
        ("inspect tank --volts 5 --supply 5", "--volts and --supply are two ways"),
        ("compare hex:3 --random 3 --seed -1", "--seed"),
        ("export hex:3 --list -o list.txt", "--list only prints"),
        ("refute birdcage:3 -o lost.png", "picture"),
        ("match hex:3 machine random --records games.svg", "picture"),
        ("review hex:3 a1 --sgf notes.png", "picture"),
    ],
)
def test_an_option_that_would_mislead_is_refused(cli, tmp_path, line, cause):
    outcome = cli(line)
    assert outcome.status == 2
    assert cause in outcome.err
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("wrong", [None, 7, "hex:3", [1, 2], ha.game("hex:3")], ids=repr)
@pytest.mark.parametrize(
    "call",
    [
        ha.tolerance,
        ha.compare,
        lambda wrong: ha.expected_readings(wrong, ha.position("hex:2")),
        lambda wrong: ha.select(ha.position("hex:2"), wrong),
        lambda wrong: ha.match("hex:2", "random", "random", games=2).position(wrong),
        lambda wrong: ha.match("hex:2", "random", "random", games=2).share(wrong),
    ],
)
def test_an_argument_of_the_wrong_kind_is_bad_input(call, wrong):
    with pytest.raises(ha.InputError):
        call(wrong)


@pytest.mark.parametrize(
    ("call", "argument", "line", "flag"),
    [
        (lambda at: ha.read(at, "spice"), "solver", "inspect hex:3 --solver spice", "--solver"),
        (lambda at: ha.picture(at, labels="x"), "labels", "inspect hex:3 --labels x", "--labels"),
        (lambda at: ha.position("hex:3", at=4), "at", "inspect hex:3 --at 4", "--at"),
        (lambda at: ha.position("hex:3", number=2), "number", "inspect hex:3 --game 2", "--game"),
        (lambda at: ha.game("hex:3", first="cut"), "first", "inspect hex:3 --first cut", "--first"),
        (lambda at: ha.to_record(at, "doc"), "kind", "export hex:3 --format doc", "--format"),
        (lambda at: ha.solve(at, seconds=-1), "seconds", "solve hex:3 --seconds -1", "--seconds"),
        (lambda at: ha.refute(at, "all"), "ties", "refute hex:3 --ties all", "--ties"),
        (lambda at: ha.build(at, supply=230), "supply", "build hex:3 --out kit --supply 230", "--supply"),
        (lambda at: ha.tolerance(at, pull_ups="x"), "pull_ups", "tolerance hex:3 --pull-ups x", "--pull-ups"),
    ],
)
def test_a_message_names_a_setting_as_it_was_given(cli, call, argument, line, flag):
    assert flag in cli(line).err
    with pytest.raises(ha.InputError, match=f"`{argument}`") as raised:
        call(ha.position("hex:3"))
    assert "--" not in str(raised.value)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda at: ha.read(at, parts=["R_a1_b1"]), "`parts` must map"),
        (lambda at: ha.build(at, parts=[("R_a1_b1", 2)]), "`parts` must map"),
        (lambda at: at.game.setup(["a1"]), "sites for each player"),
        (lambda at: at.game.setup({"black": 3}), "a list of sites"),
        (lambda at: ha.position("hex:3 a1", at="1"), "`at` must be a whole number"),
        (lambda at: ha.position("hex:3 a1", at=1.0), "`at` must be a whole number"),
        (lambda at: ha.battle(7), "'tank:7'"),
        (lambda at: ha.battle("tank", "hold").at(-1), "from 0 to 1"),
        (lambda at: ha.battle("tank", "hold").at(2), "from 0 to 1"),
        (lambda at: ha.diagnose(ha.build(at), [1.0]), "a file of readings"),
        (lambda at: ha.match(at, "random", "random", progress=True), "`progress`"),
        (lambda at: ha.review(at, progress=True), "`progress`"),
        (lambda at: ha.tolerance(at, progress=True), "`progress`"),
        (lambda at: ha.refute(at, progress=True), "`progress`"),
        (lambda at: ha.claims(progress=True), "`progress`"),
        (lambda at: ha.Circuit.from_branches([("R1", "a", "0")]), "(name, from, to, value)"),
        (lambda at: ha.Circuit.from_branches([("V1", "a", "0", None)]), "number of volts"),
        (lambda at: ha.review(at, seconds=0).agreement("red"), "black and white"),
        (lambda at: ha.game("hex:7 d4"), "ha.position()"),
        (lambda at: ha.game("tank"), "ha.battle()"),
        (lambda at: ha.compare(at, ["ideal", "auto"]), "and not auto"),
        (lambda at: ha.tolerance(at, 5), 'give "5%" or 0.05'),
        (lambda at: ha.tolerance(at, target="1"), "a share or a percentage"),
        (lambda at: ha.select(ha.position("birdcage:2"), {}, resolution="1mV"), "number of amps"),
        (lambda at: ha.player("machine:contact=x", at.game), "machine's contact"),
        (lambda at: ha.player("machine:solver=x", at.game), "machine's solver"),
        (lambda at: ha.player("machine:ties=some", at.game), "first, last, random, not 'some'"),
    ],
)
def test_a_slip_in_python_is_named(call, cause):
    with pytest.raises(ha.InputError) as raised:
        call(ha.position("hex:2"))
    assert cause in str(raised.value)


def test_python_takes_values_as_people_have_them():
    game = ha.position("hex:3 b2 a1")
    assert ha.review(game, seconds=np.int64(0)).agreement("Black") == (1, 1)
    volts = {"a1": 0.004, "b1": 0.001, "a2": 0.002, "b2": 0.003}
    assert len(ha.select(ha.position("hex:2"), volts, resolution="10mV").candidates) == 4
    divider = ha.Circuit.from_branches([("V1", 1, 0, 6), ("R1", 1, 2, 1), ("R2", 2, 0, 2)])
    assert ha.operating_point(divider, "exact").voltages["2"] == 4
    assert ha.to_record(game).startswith("(;")
    assert ha.position(ha.to_record(cage := ha.position("birdcage:2 a1"))) == cage


def test_a_user_s_own_text_is_not_reworded(cli):
    assert "'`ohms`.sgf'" in cli("inspect `ohms`.sgf").err


def test_a_worker_s_message_is_worded_for_the_command(cli):
    Path("wide.txt").write_text("alpha a 1e12\na b 1e-12\nb beta 1e12\n")
    assert "--solver exact" in cli("match graph:wide.txt machine random --games 2 --jobs 2").err


@pytest.mark.parametrize(
    ("line", "holds"),
    [
        ("match hex:2 random random --games 2 -o games.sgf", "results"),
        ("match tank random random --games 1 --records games.sgf", "JSON"),
        ("export tank -o battle.sgf", "JSON"),
        ("export tank hold -o battle.txt", "the map alone"),
        ("match hex:2 random random --games 2 --records games.csv", "SGF"),
        ("export hex:2 a1 --format json -o game.sgf", "JSON"),
        ("export tank --format map -o map.json", "a map"),
        ("refute birdcage:3 -o lost.csv", "JSON"),
        ("dual birdcage:2 -o dual.graphml", "an edge list"),
        ("netlist hex:2 -o deck.pdf", "a SPICE deck"),
        ("inspect hex:2 --csv values.xlsx", "CSV"),
        ("review hex:2 a1 --sgf notes.json", "SGF"),
    ],
)
def test_a_name_that_belies_its_file_gets_a_warning(cli, line, holds):
    outcome = cli(line)
    name = line.split()[-1]
    warning = outcome.err.splitlines()[0]
    assert outcome.status == 0
    assert name in warning
    assert holds in warning
    assert Path(name).is_file()


@pytest.mark.parametrize(
    ("line", "status", "start"),
    [
        ("netlist hex:2 -o -", 0, "* "),
        ("export hex:2 a1 -o -", 0, "(;"),
        ("export tank -o -", 0, "{"),
        ("dual birdcage:2 -o -", 0, "from,to"),
        ("dual birdcage:2 -o - --json", 0, "{"),
        ("inspect hex:2 --csv -", 2, ""),
        ("build hex:2 -o -", 2, ""),
        ("match hex:2 random random -o -", 2, ""),
    ],
)
def test_a_dash_never_becomes_a_file(cli, tmp_path, line, status, start):
    outcome = cli(line)
    assert outcome.status == status
    assert outcome.out[: len(start) or None] == start
    assert list(tmp_path.iterdir()) == []


def test_a_shorted_supply_has_no_latex(cli):
    outcome = cli("inspect birdcage:1 --first short a1 --latex")
    assert outcome.status == 2
    assert outcome.out == ""
    assert "no equations" in outcome.err
