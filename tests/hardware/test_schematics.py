import re
import shutil
import subprocess
from collections import defaultdict
from dataclasses import replace
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest
from kiutils.schematic import Schematic
from lzstring import LZString

import hexanalog as ha
from hexanalog.basics.names import Names
from hexanalog.circuits.catalogue.non_linear import BULB
from hexanalog.circuits.wiring import Branch, Kind, Wiring
from hexanalog.hardware.schematics.circuitjs import circuitjs_text

from helpers import AWKWARD_NAMES, as_json, chain_through
from helpers.breadboard import built, stock, strip, table
from helpers.own_machines import rewired, two_sheet, written

GAMES = ["hex:3", "birdcage:2", "graph", "hex:4 b2 c3 a1", "birdcage:3 a1 c3 e5"]
NAMES = [*AWKWARD_NAMES, "${KIPRJMOD}", "~{x}", '") (wire']


@pytest.fixture(
    scope="module",
    params=[(game, controller) for game in GAMES for controller in (None, "nano")],
    ids=str,
)
def sample(request, tmp_path_factory):
    game, controller = request.param
    if game != "graph":
        return stock(game, controller) if controller else stock(game)
    links = [("alpha", "x", 4700), ("alpha", "y"), ("x", "y"), ("x", "beta"), ("x", "beta"), ("y", "y")]
    start = ha.game([*links, ("y", "beta", 22e3)]).start()
    return built(tmp_path_factory.mktemp("kit"), start, ohms="10k", controller=controller)


def symbols(folder):
    sheet = Schematic.from_file(folder / "machine.kicad_sch", encoding="utf-8")
    return [{field.key: field.value for field in symbol.properties} for symbol in sheet.schematicSymbols]


def test_kiutils_finds_a_switch_for_each_site_and_every_footprint(sample):
    kit, board = sample
    found = symbols(board.folder)
    switches = {s["Reference"]: s["Value"] for s in found if s["Reference"].startswith("SW")}
    assert switches == {f"SW{number}": site for number, site in enumerate(kit.position.game.sites, start=1)}
    has_no_footprint = [symbol["Reference"] for symbol in found if ":" not in symbol["Footprint"]]
    assert has_no_footprint == (["V1"] if kit.controller else [])  # a USB cable


def test_names_stay_text_in_both_schematics(tmp_path):
    built(tmp_path, chain_through(NAMES).start(), ohms=1000)
    found = symbols(tmp_path)
    assert len(found) == 2 * (len(NAMES) + 1) + 2
    assert any("节点" in symbol["Value"] for symbol in found)
    assert not any("{" in value for symbol in found for value in symbol.values())
    lines = (tmp_path / "circuitjs.txt").read_text("ascii").splitlines()
    assert {line.split()[0] for line in lines} == {"$", "R", "g", "w", "r", "S", "207", "x"}
    assert len({line.split(" ", 6)[6] for line in lines if line.startswith("207")}) == len(NAMES) + 3


@pytest.mark.needs("ngspice", "kicad-cli")
def test_kicad_passes_the_rules_and_exports_our_voltages(sample, tmp_path):
    _, board = sample
    shutil.copytree(board.folder, tmp_path, dirs_exist_ok=True)

    def run(line):
        done = subprocess.run(
            line.split(), cwd=tmp_path, capture_output=True, text=True, timeout=60, check=False
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    run("kicad-cli sch erc --severity-all -o erc.txt machine.kicad_sch")
    # Whether KiCad's footprint libraries are installed is no matter of the schematic's.
    report = (tmp_path / "erc.txt").read_text()
    assert set(re.findall(r"^\[(\w+)\]", report, re.MULTILINE)) <= {"footprint_link_issues"}, report
    run("kicad-cli sch export netlist --format spice -o out.cir machine.kicad_sch")
    printed = dict(re.findall(r"^\s+/?n_(\w+)\s+(\S+)$", run("ngspice -b out.cir"), re.MULTILINE))
    meter = {node: v for node, v in board.measure(board.assembled()).items() if node not in ("minus", "beta")}
    assert {node: float(printed[node]) for node in meter} == pytest.approx(meter, abs=1e-5)


class Export:
    """KiCad's own reading of a schematic."""

    def __init__(self, schematic, file):
        command = ["kicad-cli", "sch", "export", "netlist", "--format", "kicadxml", "-o", file, schematic]
        subprocess.run(command, check=True, capture_output=True)
        root = ElementTree.parse(file).getroot()
        self.fields = {
            part.get("ref"): {"Value": part.findtext("value")}
            | {field.get("name"): field.text for field in part.iter("field")}
            for part in root.iter("comp")
        }
        self.net_of = {
            (pin.get("ref"), int(pin.get("pin"))): net.get("name")
            for net in root.iter("net")
            for pin in net.iter("node")
        }
        self.switches = {ref: fields for ref, fields in self.fields.items() if ref.startswith("SW")}

    def throws_as_drawn(self):
        return {ref: int(re.search(r"throw=(\d)", s["Sim.Params"])[1]) for ref, s in self.switches.items()}

    def nets(self, throws, nodes):
        """With each switch's pin 2 on its pin 1 or 3, and its pin 5 likewise on 4 or 6."""
        joined = nx.utils.UnionFind()
        for ref, throw in throws.items():
            for first in (0, 3):
                if throw and (ref, first + 2) in self.net_of:
                    joined.union(self.net_of[ref, first + 2], self.net_of[ref, first + throw])
        places = {pin: net for pin, net in self.net_of.items() if pin[0] not in self.switches}
        places |= {("node", node): "GND" if node in ("minus", "beta") else f"/n_{node}" for node in nodes}
        return as_nets({pin: joined[net] for pin, net in places.items()})


@pytest.fixture(scope="module")
def export(sample, tmp_path_factory):
    return Export(sample[1].folder / "machine.kicad_sch", tmp_path_factory.mktemp("export") / "nets.xml")


def pad_holes(row):
    """From the packages: a chip's pins count anticlockwise, and an LED's pad 1 is its short lead."""
    in_a_row = {"nano": 15, "74hc4051": 8, "74hc595": 8}.get(row["kind"])
    if in_a_row is None:
        return [row["to"], row["from"]] if row["kind"] == "led" else [row["from"], row["to"]]
    lower, column = re.fullmatch(r"(\d+:[a-j])(\d+)", row["from"]).groups()
    upper = row["to"].removesuffix(column)
    columns = range(int(column), int(column) + in_a_row)
    return [f"{lower}{each}" for each in columns] + [f"{upper}{each}" for each in reversed(columns)]


def nets_of_holes(board, references, site=None, player=None):
    rows = dict(board.parts)
    for step in board.moves:
        if (step["site"], step["player"]) == (site, player):
            if step["action"] == "add":
                rows[step["part"]] = step | {"kind": "wire"}
            else:
                del rows[step["part"]]
    joined = nx.utils.UnionFind()
    places = {("node", node): hole for node, hole in board.holes.items()}
    for name, row in rows.items():
        if row["kind"] == "wire":
            joined.union(strip(row["from"]), strip(row["to"]))
        else:
            places |= {(references[name], pad): hole for pad, hole in enumerate(pad_holes(row), start=1)}
    return as_nets({pin: joined[strip(hole)] for pin, hole in places.items()})


def as_nets(net_of):
    """The pins on each net. A resistor that is bypassed, or has a loose lead, is as good as pulled out."""
    pins_on = defaultdict(set)
    for pin, net in net_of.items():
        pins_on[net].add(pin)
    idle = set()
    for ref in {ref for ref, _ in net_of if ref.startswith("R")}:
        one = net_of[ref, 1]
        other = net_of[ref, 2]
        if one == other or 1 in (len(pins_on[one]), len(pins_on[other])):
            idle |= {(ref, 1), (ref, 2)}
    return frozenset(frozenset(pins - idle) for pins in pins_on.values() if pins - idle)


@pytest.mark.needs("kicad-cli")
def test_kicad_s_export_has_the_parts_of_the_parts_list(sample, export):
    rows = [row for row in table(sample[1].folder / "parts.csv") if row["references"]]
    assert sorted(ref for row in rows for ref in row["references"].split()) == sorted(export.fields)
    for row in rows:
        references = row["references"].split()
        assert len(references) == int(row["count"])
        values = {export.fields[ref]["Value"] for ref in references}
        if row["ohms"]:
            assert {float(value.replace("k", "e3")) for value in values} == {float(row["ohms"])}
        elif row["item"].startswith("74"):
            assert values == {row["item"].split()[0]}


@pytest.mark.needs("kicad-cli")
def test_the_holes_have_the_parts_that_are_listed_as_fitted(sample, export):
    _, board = sample
    rows = [row for row in table(board.folder / "parts.csv") if "not fitted" not in row["item"]]
    listed = [export.fields[ref]["Part"] for row in rows for ref in row["references"].split()]
    assert sorted(listed) == sorted(name for name, row in board.parts.items() if row["kind"] != "wire")


@pytest.mark.needs("kicad-cli")
def test_kicad_s_export_has_the_nets_of_the_holes_after_every_move(sample, export):
    kit, board = sample
    references = {fields["Part"]: ref for ref, fields in export.fields.items()}
    as_drawn = export.throws_as_drawn()
    assert export.nets(as_drawn, board.holes) == nets_of_holes(board, references)

    throw_of = {"black": 1, "white": 3, "cut": 0, "short": 3}
    switch_at = {fields["Site"]: ref for ref, fields in export.switches.items()}
    for site in kit.position.legal_moves:
        for player in board.players:
            in_kicad = export.nets(as_drawn | {switch_at[site]: throw_of[player]}, board.holes)
            assert in_kicad == nets_of_holes(board, references, site, player), (site, player)


def circuitjs_volts(text):
    """The volts at each label, by a solver that knows only CircuitJS's format. None if it floats."""
    shorts = nx.MultiGraph()
    labelled = nx.utils.UnionFind()
    resistors = []
    held = {}
    labels = set()
    for kind, *fields in map(str.split, text.splitlines()[1:]):
        start, end = (complex(int(fields[at]), int(fields[at + 1])) for at in (0, 2))
        if kind == "w":
            labelled.union(start, end)
        elif kind == "207":
            labelled.union(start, fields[5])
            labels.add(fields[5])
        elif kind == "r":
            resistors.append((start, end, float(fields[5])))
        elif kind == "S" and fields[5] != "2":
            shorts.add_edge(start, end + (end - start) / abs(end - start) * (-16j, 16j)[int(fields[5])])
        elif kind in "Rg":
            held[start] = float(fields[7]) if kind == "R" else 0.0
    for one, other in shorts.edges():
        assert labelled[one] != labelled[other], "a loop of closed switches stops CircuitJS"
        labelled.union(one, other)

    graph = nx.MultiGraph()
    graph.add_nodes_from(labelled[point] for point in held)
    graph.add_weighted_edges_from(
        (labelled[one], labelled[other], 1 / ohms) for one, other, ohms in resistors
    )
    volts = {labelled[point]: level for point, level in held.items()}
    live = set().union(*(nx.node_connected_component(graph, net) for net in volts))
    known = list(volts)
    unknown = list(live - set(volts))
    graph.remove_edges_from(list(nx.selfloop_edges(graph)))
    siemens = nx.to_numpy_array(graph, [*unknown, *known])[: len(unknown)]
    laplacian = np.diag(siemens.sum(axis=1)) - siemens[:, : len(unknown)]
    fed = siemens[:, len(unknown) :] @ list(volts.values())
    volts |= dict(zip(unknown, np.linalg.solve(laplacian, fed), strict=True))
    return {label: volts.get(labelled[label]) for label in labels}


def test_a_kit_s_circuitjs_file_is_the_machine(sample):
    _, board = sample
    solved = circuitjs_volts((board.folder / "circuitjs.txt").read_text())
    assert solved == pytest.approx(board.measure(board.assembled()), abs=1e-5)


@pytest.mark.parametrize(
    "line",
    [
        "hex:1",
        "hex:5 c3 b2 a5",
        "hex:6x2 a1",
        "torus:4 a1 b2",
        "birdcage:4 a1 b4 e3 d6",
        "birdcage:3 e5 a3 e3 b2 e1 c3 a5 b4",  # a loop of shorts
        "birdcage:3 a1 e5 a3 e1 b2",  # a node that floats
    ],
)
def test_circuitjs_has_the_position_s_own_voltages(line):
    position = ha.position(line)
    values = {"ohms": "4k7", "volts": 3}
    solved = circuitjs_volts(circuitjs_text(ha.circuit(position, **values), position))
    assert solved == pytest.approx(dict(ha.read(position, "ideal", **values).voltages), abs=1e-5)


@pytest.mark.parametrize("position", ["hex:3 b2 a1", "birdcage:3 a1 c3 e5", "hex:2 a1 --machine two-sheet"])
@pytest.mark.parametrize(
    "parts",
    [
        "--ohms 4k7 --volts 3",
        "--tolerance 20% --seed 3",
        "--switch toggle",
        "--switch 900 --contact 300 --pull-ups 47k --seed 1",
    ],
)
def test_the_command_writes_the_circuit_that_inspect_solves(cli, position, parts):
    solved = circuitjs_volts(cli(f"netlist {position} {parts} --dialect circuitjs").out)
    expected = as_json(cli(f"inspect {position} {parts} --solver ideal --json"))["voltages"]
    assert {node: solved[node] for node in expected} == pytest.approx(expected, abs=1e-5)


def test_the_command_puts_the_meter_on_the_first_free_cell(cli):
    solved = circuitjs_volts(cli("netlist hex:2 a1 --meter 20k --dialect circuitjs").out)
    shown = as_json(cli("inspect hex:2 a1 --meter 20k --solver ideal --json"))["voltages"]
    assert solved["b1"] == pytest.approx(shown["b1"], abs=1e-5)


@pytest.mark.parametrize("parts", ["--bulbs", "--switch 4066", "--lamps"])
def test_the_command_refuses_what_circuitjs_can_t_run(cli, parts):
    outcome = cli(f"netlist hex:2 a1 {parts} --dialect circuitjs")
    assert outcome.status == 2
    assert "circuitjs" in outcome.err.lower()


def test_circuitjs_has_the_values_that_were_set():
    position = ha.position("hex:3 a1")
    parts = {"R_b2_c2": 47}
    solved = circuitjs_volts(circuitjs_text(ha.circuit(position).with_parts(parts), position))
    assert solved == pytest.approx(dict(ha.read(position, "ideal", parts=parts).voltages), abs=1e-5)


@pytest.mark.parametrize("moves", ["", "b1 b2", "b2 b1 a3 c2"])
@pytest.mark.parametrize("kind", ["rewired", "two sheets", "fixed short"])
def test_circuitjs_takes_a_user_s_own_wiring(tmp_path, kind, moves):
    stored = two_sheet(3) if kind == "two sheets" else rewired(tmp_path)
    if kind == "fixed short":
        stored["branches"] += [
            {"name": "V_tie", "from": "a2", "to": "c1", "volts": 0},
            {"name": "V_both", "from": "a3", "to": "c3", "volts": 0, "when": {"b2": "black", "b1": "white"}},
        ]
    position = ha.position(f"hex:3 {moves}")
    machine = ha.machine(position.game, written(tmp_path, stored))
    solved = circuitjs_volts(circuitjs_text(machine.circuit(position), position))
    expected = dict(ha.read(position, "ideal", machine=machine).voltages)
    assert {node: solved[node] for node in expected} == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("line", ["hex:3 b2 a1", "birdcage:3 a1 c3 e5"])
def test_circuitjs_takes_resistive_switches_and_pull_ups(line):
    position = ha.position(line)
    ideal = ha.circuit(position, ohms=1000)
    wiring = ideal.wiring
    branches = [
        branch._replace(name=f"Rswitch{branch.name[1:]}", kind=Kind.RESISTOR, value=120.0)
        if branch.kind == Kind.SHORT
        else branch
        for branch in wiring.branches()
    ]
    high = next(iter(wiring.rails))
    inner = [node for node in range(len(wiring.nodes)) if node not in wiring.rails]
    branches += [Branch(f"Rup_{node}", Kind.RESISTOR, high, node, 30e3) for node in inner]
    flawed = Wiring.from_branches(Names.listed(list(wiring.nodes)), wiring.ground, branches)
    circuit = ha.Circuit(flawed, flawed.closed_by(position.board), flawed.value)
    solved = circuitjs_volts(circuitjs_text(circuit, position))
    assert solved == pytest.approx(dict(ha.operating_point(circuit, "ideal").voltages), abs=1e-9)


def test_circuitjs_keeps_apart_nodes_whose_names_look_like_nets():
    position = chain_through(["tap_1", "n_x", "x y", "x_y", "n_x_y", "0"]).start()
    solved = circuitjs_volts(circuitjs_text(ha.circuit(position), position))
    assert sorted(solved.values()) == pytest.approx([step / 7 for step in range(8)], abs=1e-5)


def test_circuitjs_refuses_a_part_that_it_would_leave_out():
    position = ha.position("birdcage:2")
    with pytest.raises(ha.InputError, match="CircuitJS can't take a bulb"):
        circuitjs_text(replace(ha.circuit(position), in_series={1: (BULB,)}), position)


def test_circuitjs_refuses_a_circuit_in_another_position():
    position = ha.position("hex:2 a1")
    circuit = replace(ha.circuit(position), closed=ha.circuit(position.game.start()).closed)
    with pytest.raises(ha.InputError, match="don't stand"):
        circuitjs_text(circuit, position)


@pytest.mark.parametrize("game", ["hex:1", "birdcage:1", "birdcage:4", "hex:7"])
def test_the_link_holds_the_file(game):
    folder = stock(game)[1].folder
    link = (folder / "circuitjs.url").read_text().partition("URL=")[2].strip()
    packed = link.partition("circuitjs.html?ctz=")[2]
    assert LZString().decompressFromEncodedURIComponent(packed) == (folder / "circuitjs.txt").read_text()
    assert link in (folder / "guide.html").read_text("utf-8")
