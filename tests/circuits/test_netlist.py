"""The netlist: the wiring that is traced from it, its electrical check, and a chip of one's own."""

import csv
import random
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from kiutils.schematic import Schematic

import hexanalog as ha
from hexanalog.circuits.catalogue.basic import CAPACITOR, JUMPER, LED, RESISTOR, SUPPLY
from hexanalog.circuits.catalogue.chips import DIP, MULTIPLEXER, SHIFT_REGISTER
from hexanalog.circuits.catalogue.part_type import PartType, Ratings, pins
from hexanalog.circuits.electrical_check import electrical_faults
from hexanalog.circuits.loads import Loads
from hexanalog.circuits.netlist import Netlist
from hexanalog.circuits.network_parts import netlist_of
from hexanalog.circuits.part import Part
from hexanalog.circuits.wiring import Branch, Condition, Kind
from hexanalog.hardware.build import kit_of
from hexanalog.hardware.checker import flaws
from hexanalog.hardware.parts_list import parts_csv
from hexanalog.hardware.schematics.kicad import kicad_files
from hexanalog.hardware.solved_check import solved_flaws
from hexanalog.views.kit.shopping import shopping_list
from hexanalog.views.pictures.boards import draw_boards

from helpers import graph_games
from helpers.breadboard import stock


def named(netlist, name):
    return next(part for part in netlist.parts if part.name == name)


def test_a_cell_has_a_toggle_between_the_rails():
    netlist = stock("hex:3")[0].netlist
    switch = next(part for part in netlist.parts if part.site == "b2")
    assert switch.reference == "SW5"
    assert switch.type.name == "toggle"
    assert switch.nets == ("0", "n_b2", "n_plus")
    assert named(netlist, "R_a1_b1").nets == ("n_a1", "n_b1")


def test_a_link_that_a_nano_reads_has_a_pole_on_each_side_of_its_resistor():
    netlist = stock("birdcage:2", "nano")[0].netlist
    switch = next(part for part in netlist.switches if part.site == "b2")
    tap, far_lead = named(netlist, "R_b2").nets
    assert switch.type.name == "two-pole-toggle"
    assert switch.nets == (tap, "n_a2", "n_c2", far_lead, "n_c2", far_lead)


@pytest.mark.parametrize("game", ["hex:3", "birdcage:2"])
def test_a_nano_changes_no_branch(game):
    assert stock(game, "nano")[0].netlist.branches == stock(game)[0].netlist.branches


def test_the_bench_s_branches_keep_the_machine_s_order():
    """Stored matches draw their errors in this order."""
    kit, _ = stock("birdcage:2")
    links = kit.position.game.sites
    expected = ["Vsupply", "Rseries", *(f"R_{link}" for link in links), *(f"V_{link}" for link in links)]
    assert list(kit.bench.wiring.names) == expected


@st.composite
def any_branches(draw):
    """On four nodes and three sites."""
    branches = [Branch("Vsupply", Kind.SOURCE, 1, 0, 5.0)]
    for number in range(draw(st.integers(1, 8))):
        sites = draw(st.lists(st.integers(0, 2), unique=True))
        when = tuple(Condition(site, draw(st.integers(1, 7))) for site in sites)
        ends = draw(st.integers(0, 3)), draw(st.integers(0, 3))
        if draw(st.booleans()):
            branches.append(Branch(f"R{number}", Kind.RESISTOR, *ends, number + 1.0, when))
        else:
            branches.append(Branch(f"V{number}", Kind.SHORT, *ends, 0.0, when))
    return branches


@given(any_branches())
def test_any_branches_are_traced_back_from_their_parts(branches):
    traced = netlist_of("gabc", 0, branches, "xyz").branches
    assert [branch._replace(when=()) for branch in traced] == [
        branch._replace(when=()) for branch in branches
    ]
    for board in product(range(3), repeat=3):
        closed, found = (
            [all(states >> board[site] & 1 for site, states in branch.when) for branch in some]
            for some in (branches, traced)
        )
        shorted = {
            b.ends for b, is_in in zip(branches, closed, strict=True) if is_in and b.kind == Kind.SHORT
        }
        for branch, is_in, is_found in zip(branches, closed, found, strict=True):
            is_bypassed = branch.kind == Kind.RESISTOR and branch.ends in shorted
            assert is_found == is_in or (is_found and is_bypassed)


def powered(*parts, volts=5.0):
    supply = Part("Vsupply", SUPPLY, ("n_plus", "0"), volts, branch=0)
    return Netlist.of_nodes(["plus", "minus"], ground=1).with_parts([supply, *parts])


def test_references_are_numbered_around_those_that_are_given():
    given_one = Part("Rgiven", RESISTOR, ("a", "b"), 1.0, reference="R2")
    others = [Part(name, RESISTOR, ("a", "b"), 1.0) for name in ("Rx", "Ry")]
    assert [part.reference for part in powered(given_one, *others).parts] == ["V1", "R2", "R1", "R3"]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: powered(Part("R", RESISTOR, ("a", "b"), 1.0, reference="V1")), "reference V1"),
        (lambda: powered(Part("R", RESISTOR, ("a",), 1.0)), "2 pins"),
        (lambda: Part.wired("U", MULTIPLEXER, {"Y8": "a"}), "no pin Y8"),
        (lambda: powered(register(), register()).devices, "named U1"),
    ],
)
def test_a_slip_in_a_design_is_refused(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()


def register(name="U1", **changed):
    nets = dict.fromkeys(["GND", "OE", "DS", "SHCP", "STCP"], "0") | {"VCC": "n_plus", "MR": "n_plus"}
    return Part.wired(name, SHIFT_REGISTER, nets | changed)


def resistor(one, other, ohms):
    return Part(f"R_{one}_{other}", RESISTOR, (one, other), ohms)


def lamp(anode, cathode):
    return Part("D1", LED, (anode, cathode))


@pytest.mark.parametrize(
    "parts",
    [
        [register()],
        [register(DS="x"), resistor("x", "n_plus", 1e4)],
        [register(DS="x"), register("U2", Q7S="x")],
        [register(Q1="x"), lamp("x", "y"), resistor("y", "0", 330)],
        [resistor("n_plus", "x", 150), lamp("x", "y"), resistor("y", "0", 150)],
        [lamp("0", "n_plus")],
        [resistor("n_plus", "0", 100)],
    ],
)
def test_a_sound_circuit_passes_the_check(parts):
    assert electrical_faults(powered(*parts)) == []


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ([register(DS="x")], "The input DS of U1 is open."),
        ([register(DS="x"), Part("C1", CAPACITOR, ("x", "0"), 1e-7)], "The input DS of U1 is open."),
        ([register(DS="x"), resistor("x", "y", 1e4)], "The input DS of U1 is open."),
        ([register(VCC="x")], "No supply reaches the pin VCC of U1."),
        ([register(Q1="x", Q2="x")], "The output Q1 of U1 is joined to Q2 of U1."),
        ([register(Q1="0")], "The output Q1 of U1 is joined to - of Vsupply."),
        ([lamp("n_plus", "0")], "a current of any size through D1, which is rated for 20 mA."),
        ([lamp("n_plus", "x"), resistor("x", "0", 200)], "a current of 25 mA through D1"),
        (
            [register(Q1="x"), resistor("x", "0", 125)],
            "a current of 40 mA through U1, which is rated for 35 mA",
        ),
        ([resistor("n_plus", "0", 50)], "500 mW of power into R_n_plus_0, which is rated for 250 mW."),
        ([Part("W", JUMPER, ("n_plus", "0"))], "a current of any size through W"),
        (
            [Part(f"R{n}", RESISTOR, ("n_plus", "0"), 100) for n in range(21)],
            "a supply current of 1.05 A from Vsupply",
        ),
    ],
)
def test_the_check_names_a_fault(parts, words):
    [fault] = electrical_faults(powered(*parts))
    assert words in fault.words


def test_the_check_minds_the_supply_s_volts():
    [fault] = electrical_faults(powered(register(), volts=9))
    assert "9 V across U1, which is rated for 6 V" in fault.words


def test_the_check_minds_the_tolerance():
    assert electrical_faults(powered(resistor("n_plus", "0", 100)), tolerance=0.01)


def test_an_input_behind_a_switch_is_open():
    netlist = stock("birdcage:2")[0].netlist
    chip = register(DS="n_c2", VCC="n_supply", MR="n_supply")
    unfed = replace(netlist, parts=tuple(part for part in netlist.parts if part.name not in ("R_c3", "R_b2")))
    assert [fault.words for fault in electrical_faults(unfed.with_parts([chip]))] == [
        "The input DS of U1 is open."
    ]


@pytest.mark.filterwarnings("ignore:No common series")
@settings(max_examples=25)
@given(
    st.sampled_from([ha.game("hex:2"), ha.game("hex:3")]) | graph_games(ohms=(None, 1000, 22_000)),
    st.randoms(),
)
def test_no_game_passes_the_bounds(game, draw: random.Random):
    assume(not game.start().winner)
    kit = ha.build(game.start(), ohms="10k", solver="ideal")
    loads = Loads(kit.netlist, tolerance=0)
    part_of = {part.branch: part for part in kit.netlist.parts if part.branch is not None}
    part_of |= {throw.branch: switch for switch in kit.netlist.switches for throw in switch.throws}
    bounds = np.array([loads.amps(part_of[branch]) for branch in range(len(kit.netlist.branches))])
    position = game.start()
    while not position.winner:
        position = position.play(draw.choice(position.legal_moves))
        amps = ha.operating_point(kit.bench.circuit(position), "ideal").branch_amps
        assert (np.abs(np.nan_to_num(amps)) <= bounds + 1e-12).all()


def test_build_runs_the_check_on_the_controller_too():
    with pytest.raises(ha.InputError, match="power into Rlamp1, which is rated for 10 mW"):
        ha.build(ha.position("hex:2"), controller="nano", watts=0.01, solver="ideal")


def test_a_breadboard_is_not_refused_for_the_switches_that_it_lacks():
    with pytest.warns(ha.Notice, match="36 V across SW1, which is rated for 28 V"):
        ha.build(ha.position("hex:2"), supply=36, solver="ideal")


# A chip of our own takes one entry and one function.
INVERTER = PartType(
    name="74hc14",
    description="74HC14 inverter, DIP-14",
    pins=pins(
        "1A 1Y 2A 2Y 3A 3Y GND 4Y 4A 5Y 5A 6Y 6A VCC",
        input="1A 2A 3A 4A 5A 6A",
        output="1Y 2Y 3Y 4Y 5Y 6Y",
        power_in="VCC GND",
    ),
    footprint="Package_DIP:DIP-14_W7.62mm",
    ratings=Ratings(volts=6, amps=0.025),
    source="Made up for this test.",
    package=DIP,
)


def add_inverter(netlist, *, spare_inputs="23456"):
    """A lamp that is lit while a1 is low."""
    plus, minus = netlist.supply.nets
    nets = {"VCC": plus, "GND": minus, "1A": "n_a1", "1Y": "low"} | {
        f"{gate}A": minus for gate in spare_inputs
    }
    chip = Part.wired("Ulow", INVERTER, nets)
    return netlist.with_parts([chip, Part("Dlow", LED, ("low", "glow")), resistor("glow", minus, 1000.0)])


def with_netlist(kit, netlist):
    return kit_of(kit.position, kit.bench, netlist, kit.tolerance, kit.watts)


@pytest.fixture(scope="module", params=["alone", "beside a Nano"])
def own_kit(request):
    kit, _ = stock("hex:3") if request.param == "alone" else stock("hex:3", "nano")
    return with_netlist(kit, add_inverter(kit.netlist))


def test_one_s_own_chip_is_in_the_schematic(own_kit, tmp_path):
    file = tmp_path / "machine.kicad_sch"
    file.write_text(kicad_files(own_kit.netlist, own_kit.position)[file.name], encoding="utf-8")
    symbols = Schematic.from_file(file, encoding="utf-8").schematicSymbols
    [chip] = [symbol for symbol in symbols if symbol.entryName == "74hc14"]
    fields = {field.key: field.value for field in chip.properties}
    assert fields["Value"] == "74HC14"
    assert fields["Footprint"] == "Package_DIP:DIP-14_W7.62mm"
    assert len(chip.pins) == 14


def test_one_s_own_chip_is_in_the_parts_list(own_kit):
    rows = {row["item"]: row for row in csv.DictReader(parts_csv(own_kit).splitlines())}
    assert rows["74HC14 inverter, DIP-14"]["references"] == named(own_kit.netlist, "Ulow").reference
    assert "74HC14 inverter, DIP-14" in [item.what for item in shopping_list(own_kit)]


def test_one_s_own_chip_is_on_the_breadboard(own_kit):
    assert list(flaws(own_kit)) == []
    assert "Ulow 74HC14" in draw_boards(own_kit).to_svg()


def test_one_s_own_chip_is_checked_in_its_holes(own_kit):
    def shifted(part):
        start, end = (hole._replace(column=hole.column + 1) for hole in part.holes)
        return part._replace(start=start, end=end) if part.name == "Ulow" else part

    moved = replace(own_kit, devices=tuple(map(shifted, own_kit.devices)))
    assert any("pin 1A of Ulow" in flaw for flaw in flaws(moved))


def test_one_s_own_chip_is_checked_electrically():
    kit, _ = stock("hex:3")
    with pytest.raises(ha.InputError, match="The input 6A of Ulow is open"):
        with_netlist(kit, add_inverter(kit.netlist, spare_inputs="2345"))


@pytest.mark.parametrize(("kind", "is_sound"), [("resistor", True), ("capacitor", True), ("led", False)])
def test_only_a_reversible_part_may_be_turned_round(kind, is_sound):
    kit, _ = stock("birdcage:2", "nano")
    turned = (
        part._replace(start=part.end, end=part.start) if part.kind == kind else part for part in kit.devices
    )
    assert (not list(flaws(replace(kit, devices=tuple(turned))))) == is_sound


def test_the_checker_catches_any_part_of_a_controller_s_kit_that_is_left_out():
    kit, _ = stock("birdcage:2", "nano")
    for part in kit.steps:
        parts, devices = (
            tuple(other for other in some if other != part) for some in (kit.parts, kit.devices)
        )
        assert next(flaws(replace(kit, parts=parts, devices=devices)), None), part


def test_the_checker_catches_a_link_s_wire_that_a_move_leaves_in():
    kit, _ = stock("birdcage:2", "nano")
    moves = {**kit.moves, ("b2", "short"): kit.moves["b2", "short"][:-1]}
    assert "for short at b2, L_b2" in next(flaws(replace(kit, moves=moves)))


def test_a_lamp_across_a_link_s_resistor_gets_a_wire_that_either_move_pulls_out():
    kit, _ = stock("birdcage:2")
    lit = with_netlist(kit, kit.netlist.with_parts([Part("D_b2", LED, named(kit.netlist, "R_b2").nets)]))
    steps = {
        player: [(action, part.name) for action, part in lit.moves["b2", player]]
        for player in ("cut", "short")
    }
    assert steps == {"cut": [("remove", "L_b2")], "short": [("add", "V_b2"), ("remove", "L_b2")]}
    assert list(flaws(lit)) == []
    assert list(solved_flaws(lit, [kit.position.play("b2"), kit.position.play("a1", "b2")], "ideal")) == []
