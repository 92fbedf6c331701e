"""The decks that users bring back."""

import shutil
import subprocess
from pathlib import Path

import pytest

import hexanalog as ha

from helpers import FLOATING_ISLAND, LOOP_OF_SHORTS, as_json, needs_ngspice
from helpers.breadboard import stock

pytestmark = needs_ngspice
ARM = "R_c3 n_alpha n_c2 1"


@pytest.fixture
def edited(cli):
    """Exports a position, makes replacements in the deck, and inspects it."""

    def inspect(*replacements, position="birdcage:2", read_as=None):
        text = cli(f"netlist {position}").out
        for old, new in zip(replacements[::2], replacements[1::2], strict=True):
            assert old in text
            text = text.replace(old, new, 1)
        Path("deck.cir").write_text(text, encoding="utf-8")
        return cli(f"inspect {read_as or position} --deck deck.cir --json")

    return inspect


@pytest.mark.parametrize("position", ["hex:5 c3 b4", "birdcage:4 a1 b4", LOOP_OF_SHORTS, FLOATING_ISLAND])
def test_an_unedited_deck_gives_the_usual_reading(cli, edited, position):
    outcome = edited(position=position)
    found = as_json(outcome)
    expected = as_json(cli(f"inspect {position} --solver exact --json"))
    assert found["candidates"] == expected["candidates"]
    assert found["solver"] == "ngspice"
    assert outcome.err == ""
    for field in ("voltages", "signals", "resistance", "power"):
        assert found[field] == pytest.approx(expected[field], abs=1e-12)


@pytest.mark.parametrize(
    "lines",
    [
        "R_c3 n_alpha n_c2 3",
        "r_C3\tN_C2  N_ALPHA 3.0ohm ; turned round",
        "R_c3 n_alpha\n* a comment\n+ n_c2 0.003k $ continued",
        ".param arm=1.5\nR_c3 n_alpha n_c2 {2*arm}",
        "R_c3 n_alpha n_c2 6 m=2",
        "R_c3 n_alpha extra 1\nRmore extra n_c2 2",
        "R_c3 n_alpha n_c2 3\n.tran 1m 10m\n.print tran v(n_a2)\n.save v(n_a2)\nC1 n_a2 gnd 1u",
        "R_c3 n_alpha x 1\nX1 x n_c2 two\n.subckt two p q\nR_c3 p q 2\n.ends",
        "R_c3 n_alpha x 1\n.include more.cir",
        'R_c3 n_alpha x 1\n.inc "C:\\Users\\someone\\more.cir"',
        "R_c3 n_alpha x 1\n.lib more.cir",
        "R7 n_alpha n_c2 3",
        "R_c3 n_alpha n_c2 3 tol=1 pwr=0.25",
        "R_c3 n_alpha x 1\n.lib C:\\Program Files\\LTC\\more.cir",
        "R§R_c3 n_alpha n_c2 3Ω",
        "R§c3 n_alpha n_c2 3000000μ",
        ".param k=2\n.if (k == 1)\nR_c3 n_alpha 0 9\n.elseif (k == 2)\nR_c3 n_alpha n_c2 3\n.endif",
        "R_c3 n_alpha x 3\nVone x n_c2 0\nVtwo x n_c2 DC 0",
        "R_c3 n_alpha x 1\nRmore x n_c2 r={2 + 0*v(x)}",
    ],
)
def test_an_edit_changes_the_move(edited, lines):
    Path("more.cir").write_text("Rmore x n_c2 2\n")
    outcome = edited(ARM, lines)
    # The unbalanced bridge of test_machines.py.
    assert as_json(outcome)["signals"] == pytest.approx(
        {"a1": 4 / 9, "c1": 1 / 3, "b2": 1 / 9, "a3": 5 / 9, "c3": 2 / 9}
    )
    assert as_json(outcome)["move"] == "a3"
    assert outcome.err == ""


def test_a_deck_saved_on_windows_reads_the_same(cli):
    Path("deck.cir").write_text(cli("netlist hex:3 b2").out.upper(), encoding="utf-16", newline="\r\n")
    assert as_json(cli("inspect hex:3 b2 --deck deck.cir --json"))["voltages"]["b1"] == pytest.approx(
        -103 / 186
    )


@pytest.mark.parametrize(
    ("value", "advice", "ohms"),
    [
        ("10M", "10Meg", 0.01),
        ("10Mohm", "10Meg", 0.01),
        ("4k7", "4.7k", 4000),
        ("2R2", "2.2", 2),
        ("0", "0 V source", 0),
    ],
)
def test_traps_are_warned_of_and_spice_s_reading_stands(edited, value, advice, ohms):
    outcome = edited(ARM, f"R_c3 n_alpha n_c2 {value}")
    assert advice in outcome.err
    assert (
        f"line {Path('deck.cir').read_text().splitlines().index(f'R_c3 n_alpha n_c2 {value}') + 1}"
        in outcome.err
    )
    # The rest of the bridge, seen from c3: 0.8 V behind 0.6 Ω.
    assert as_json(outcome)["signals"]["c3"] == pytest.approx(0.8 / (0.6 + ohms), rel=1e-9 if ohms else 2e-3)


def test_a_sound_value_is_no_trap(edited):
    assert edited(ARM, "R_c3 n_alpha n_c2 10Meg", "n_a2 0 1", "n_a2 0 10m").err == ""


def test_commands_in_a_deck_are_not_run(edited):
    outcome = edited(".op", "*# shell touch ran\n.CONTROL\nshell touch ran\nquit\n.endc")
    assert "not run" in outcome.err
    assert as_json(outcome)["voltages"]["a2"] == pytest.approx(0.5)
    assert not Path("ran").exists()


def test_parts_that_spice_would_ignore_are_pointed_out(edited):
    assert "title" in edited("* hexanalog: birdcage:2, cut to play", "Rx n_a2 0 5").err
    assert "follows .end" in edited(".end", ".end\nRx n_a2 0 5").err


def test_a_switch_that_disagrees_with_the_position_is_pointed_out(edited):
    stone = ("* V_b2 n_b2 n_minus 0", "V_b2 n_b2 n_minus 0")
    assert "switch at b2" in edited(*stone, position="hex:3").err
    outcome = edited(*stone, position="hex:3", read_as="hex:3 b2")
    assert as_json(outcome)["candidates"] == ["b1", "b3"]
    assert outcome.err == ""


def test_what_an_edit_cuts_off_floats(edited):
    outcome = edited(
        *[text for name in ("R_a1", "R_c1", "R_a3") for text in (f"\n{name}", f"\n* {name}")],
        ARM,
        "Rload n_alpha 0 2",
    )
    assert "float" in outcome.err
    assert as_json(outcome)["voltages"]["a2"] is None
    assert as_json(outcome)["resistance"] == pytest.approx(2)


@pytest.mark.parametrize(
    ("new", "cause"),
    [
        ("R_c3 n_alpha n_c2 {undefined}", "undefined"),
        ("R_c3 n_alpha n_c2 -5", "greater than zero"),
        ("R_c3 n_alpha n_c2", "two nodes and a value"),
        (f"{ARM}\n{ARM}", "already on line"),
        (f"{ARM}\nVx n_alpha 0 0", "loop of shorts"),
        (f"{ARM}\nVx x y 1\nRx x y 1", "to ground"),
        (f"{ARM}\nQ1 n_a2 n_c2 0 nomodel", "nomodel"),
        (f"{ARM}\n.include absent.cir", "absent.cir"),
        (f"{ARM}\n.include deck.cir", "include itself"),
    ],
)
def test_a_broken_deck_is_an_error_and_does_no_lasting_harm(cli, edited, new, cause):
    outcome = edited(ARM, new)
    assert outcome.status == 2
    assert outcome.out == ""
    assert cause in outcome.err
    assert cli("inspect hex:2 --solver ngspice").status == 0


def test_a_deck_for_another_board_or_a_newer_release_is_refused(edited):
    assert "deck for 'hex:4'" in edited(position="hex:4", read_as="hex:3").err
    assert "no voltage at" in edited("* Game: hex:3", "*", position="hex:3", read_as="hex:4").err
    assert "newer hexanalog" in edited("deck 1", "deck 2").err


@pytest.mark.parametrize(
    "lines",
    ["Ra n_alpha x 1\nRb x n_c2 2", "X1 n_alpha n_c2 pot\n.subckt pot p q\nR1 p q 3\n.ends"],
)
def test_a_link_that_cannot_be_metered_is_refused(edited, lines):
    outcome = edited(ARM, lines)
    assert outcome.status == 2
    assert "has no R_c3" in outcome.err


def test_a_mistyped_node_and_a_lost_supply_are_pointed_out(edited):
    assert "Did you mean 'n_c2'?" in edited(ARM, "R_c3 n_alpha c2 1").err
    assert "lacks the supply Vminus" in edited("\nVminus", "\n* Vminus", position="hex:3").err


def test_the_head_gives_the_position_again(cli):
    cli("netlist birdcage:2 c1 --first short -o deck.cir")
    position = Path("deck.cir").read_text().partition("* Position: ")[2].splitlines()[0]
    outcome = cli(f"inspect {position} --deck deck.cir --json")
    assert as_json(outcome)["to_play"] == "cut"
    assert outcome.err == ""


@pytest.mark.parametrize(
    "supply", ["0 n_alpha DC -1", "n_alpha 0 PULSE(1 5 1m)", "n_alpha 0 PWL(0 1 1 4)", "n_alpha 0 1 AC 1"]
)
def test_a_supply_may_be_written_in_any_way(edited, supply):
    outcome = edited("n_alpha 0 1", supply)
    assert [as_json(outcome)[key] for key in ("supply_current", "resistance", "power")] == pytest.approx(
        [1, 1, 1]
    )
    assert outcome.err == ""


def test_what_ngspice_solves_with_a_warning_is_read_with_it(edited):
    outcome = edited(ARM, f"{ARM}\nC1 n_a2 x 1u\nC2 x 0 1u")
    assert as_json(outcome)["voltages"]["a2"] == pytest.approx(0.5, abs=1e-6)
    assert "singular" in outcome.err


def test_an_included_file_runs_no_commands_and_is_named_in_messages(edited):
    Path("more.cir").write_text(".control\nshell touch ran\n.endc\nRx n_a2 0 4k7\nQ1 n_a2 n_c2 0 nomodel\n")
    errors = edited(ARM, f"{ARM}\n.include more.cir").err
    assert "'more.cir', line 4" in errors
    assert "'more.cir', line 5" in errors
    assert not Path("ran").exists()


@pytest.mark.parametrize("value", ["10 000", "1 000k", "10\u00a0000"])
def test_a_split_number_is_warned_of(edited, value):
    assert "ends a number at a space" in edited(ARM, f"R_c3 n_alpha n_c2 {value}").err


@pytest.mark.parametrize(
    ("position", "short", "switch"),
    [
        ("hex:3 b2 --ohms 10k", "V_b2 n_b2 n_minus 0", "Rsw n_minus n_b2 120"),
        ("hex:3 b2", "V_b2 n_b2 n_minus 0", "R_b2 n_b2 n_minus 120"),
        ("birdcage:2 a1 c3 --ohms 10k", "V_c3 n_alpha n_c2 0", "R_c3 n_alpha n_c2 120"),
        (
            "hex:3 b2 --ohms 10k",
            "V_b2 n_b2 n_minus 0",
            "S1 n_b2 n_minus n_plus 0 on\n.model on sw vt=0.5 ron=120",
        ),
    ],
)
def test_a_switch_with_resistance_is_a_switch(edited, position, short, switch):
    bare = position.partition(" --")[0]
    assert edited(f"\n{short}", f"\n{switch}", position=position, read_as=bare).err == ""
    assert "does not set the switch" in edited(f"\n{short}", "\n", position=position, read_as=bare).err


@pytest.mark.parametrize("position", ["hex:4 b2 c3 a1", "birdcage:3 a1 c3 e5"])
@pytest.mark.parametrize("by_kicad", [False, pytest.param(True, marks=pytest.mark.needs("kicad-cli"))])
def test_a_kit_s_own_deck_and_kicad_s_export_play_the_machine_s_move(cli, position, by_kicad):
    shutil.copytree(stock(position)[1].folder, "kit")
    if by_kicad:
        export = "kicad-cli sch export netlist --format spice -o machine.cir machine.kicad_sch"
        subprocess.run(export.split(), cwd="kit", check=True, capture_output=True)
    outcome = cli(f"inspect {position} --deck kit/machine.cir --json")
    ideal = ha.read(ha.position(position), "exact")
    assert as_json(outcome)["move"] in ideal.candidates
    assert outcome.err == ""
    assert as_json(outcome)["resistance"] >= 9_999 * ideal.resistance
    fewer = position.rpartition(" ")[0]
    assert f"switch at {position[-2:]}" in cli(f"inspect {fewer} --deck kit/machine.cir").err or (
        by_kicad and "cage" in position
    )


@pytest.mark.parametrize("value", ["1O00", "1OO", "1.000.000"])
def test_a_value_that_spice_cuts_short_is_reported(edited, value):
    assert f"'{value}'. SPICE reads that as 1" in edited(ARM, f"R_c3 n_alpha n_c2 {value}").err


def test_a_shunt_on_every_node_is_no_failure(edited):
    # Both middle nodes are fed through 1 Ω and drained through 1 Ω beside the shunt.
    assert as_json(edited(".op", ".options rshunt=1\n.op"))["voltages"]["a2"] == pytest.approx(1 / 3)


class TestTheDeckNamesItsMachine:
    def test_a_built_in_machine_reads_its_own_deck(self, cli):
        cli("netlist birdcage:4 --machine unbeaten -o cage.cir")
        expected = as_json(cli("inspect birdcage:4 --machine unbeaten --solver exact --json"))["move"]
        assert as_json(cli("inspect birdcage:4 --deck cage.cir --json"))["move"] == expected
        assert ha.read_deck(ha.position("birdcage:4"), "cage.cir").move == expected
        assert (
            as_json(cli("inspect birdcage:4 --deck cage.cir --machine standard --json"))["move"] != expected
        )

    def test_other_values_alone_need_no_file(self, cli):
        cli("machine birdcage:2 --set R_c3=3 -o mine.json")
        cli("netlist birdcage:2 --machine mine.json -o mine.cir")
        assert as_json(cli("inspect birdcage:2 --deck mine.cir --json"))["move"] == "a3"

    def test_a_rule_of_your_own_is_asked_for(self, cli):
        Path("mine.json").write_text('{"game": "birdcage:2", "selector": "least"}')
        cli("netlist birdcage:2 --machine mine.json -o mine.cir")
        refused = cli("inspect birdcage:2 --deck mine.cir")
        assert refused.status == 2
        assert "--machine standard" in refused.err

    def test_the_ideal_side_takes_the_deck_s_supply(self, cli):
        cli("netlist hex:3 a1 --ohms 1k --volts 5 -o hex.cir")
        assert as_json(cli("compare hex:3 a1 --deck hex.cir --json"))["real"]["max_voltage_error"] < 1e-9


# The ohms are what ngspice 39 makes of each value.
@pytest.mark.parametrize(
    ("value", "dropped", "ohms"),
    [
        ("2.2\N{CYRILLIC SMALL LETTER KA}", "\N{CYRILLIC SMALL LETTER KA}", 2.2),
        ("3\N{FULLWIDTH LATIN CAPITAL LETTER M}", "\N{FULLWIDTH LATIN CAPITAL LETTER M}", 3),
        ("2.2\N{KELVIN SIGN}", "\N{KELVIN SIGN}", 2.2),
        ("2G2", "2", 2e9),
        ("4m7", "7", 4e-3),
        ("r=4k7", "7", 4000),
        ("1_000", "_000", 1),
        ("1k+1k", "+1k", 1000),
        ("3k||3k", "||3k", 3000),
        ("1kk", "k", 1000),
        ("5x", "x", 5),
    ],
)
def test_whatever_spice_leaves_unread_of_a_value_is_named(edited, value, dropped, ohms):
    outcome = edited(ARM, f"R_c3 n_alpha n_c2 {value}")
    assert f"drops '{dropped}'" in outcome.err
    assert as_json(outcome)["signals"]["c3"] == pytest.approx(0.8 / (0.6 + ohms), rel=1e-6)


@pytest.mark.parametrize(
    "lines",
    [
        "C1 n_a2 0 4u7",
        "Vx x 0 PULSE(3V3 5 1m)\nRx x 0 1",
        "Gx x 0 n_a2 0 1m5\nRx x 0 1",
        ".model s sw ron=4k7",
    ],
)
def test_the_values_of_other_parts_are_judged_too(edited, lines):
    assert "and drops" in edited(ARM, f"{ARM}\n{lines}").err


@pytest.mark.parametrize(
    "lines",
    [
        "Rx n_a2 0 4.7kOhms tc1=1e-3\nCx n_a2 0 100nF\nIx n_a2 0 DC 1mA",
        ".param r1k=1e+3 half={max(r1k,2k)/2-1}\nRx n_a2 0 {half*2}",
        "Vx 1a 0 PWL(0,1,1ms,4V)\nBx n_a2 0 I=v(1a)/1Meg",
        ".options acct list node filetype=ascii",
    ],
)
def test_sound_spice_gets_no_warning(edited, lines):
    outcome = edited(ARM, f"{ARM}\n{lines}")
    assert outcome.err == ""
    assert outcome.status == 0


def test_names_that_differ_only_outside_ascii_stay_apart(edited):
    outcome = edited(ARM, "R_c3 n_alpha nä 1\nRÄ nä nö 1\nRÖ nö n_c2 1")
    assert as_json(outcome)["signals"]["c3"] == pytest.approx(2 / 9)
    assert as_json(outcome)["voltages"]["nö"] == pytest.approx(5 / 9)


@pytest.mark.parametrize("path", ['"my pärts/values.lib"', "'my pärts/values.lib'", "my pärts/values.lib"])
def test_one_section_of_a_library_is_read(edited, path):
    Path("my pärts").mkdir()
    sections = ".lib new\n.param arm=1\n.endl\n.LIB Worn\n.param arm=3\n.endl worn\n"
    Path("my pärts/values.lib").write_text(sections)
    outcome = edited(ARM, f"R_c3 n_alpha n_c2 {{arm}}\n.lib {path} worn")
    assert as_json(outcome)["signals"]["c3"] == pytest.approx(2 / 9)
    assert "has no section 'old'" in edited(ARM, f"{ARM}\n.lib {path} old").err


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Version 4\nSHEET 1 880 680\nWIRE 0 0 16 0\n", "LTspice schematic"),
        ("<Qucs Schematic 0.0.19>\n<Components>\n", "Qucs"),
        ("v 20130925 2\nC 40000 40000 1 0 0 resistor-1.sym\n", "no SPICE deck"),
        ("Dear Sir,\nRegarding your letter of May\n", "no SPICE deck"),
    ],
)
def test_a_file_that_is_not_spice_is_called_so(cli, text, cause):
    Path("drawn.txt").write_text(text)
    assert cause in cli("inspect birdcage:2 --deck drawn.txt").err
