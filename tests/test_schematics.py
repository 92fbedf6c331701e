import re
import shutil
import subprocess

import networkx as nx
import pytest
from kiutils.schematic import Schematic
from lzstring import LZString

import hexanalog as ha

from breadboard import built, stock
from helpers import AWKWARD_NAMES, chain_through

GAMES = ["hex:4 b2 c3 a1", "birdcage:3 a1 c3 e5", "graph"]
NAMES = [*AWKWARD_NAMES, "${KIPRJMOD}", "~{x}", '") (wire']


@pytest.fixture(scope="module", params=GAMES)
def sample(request, tmp_path_factory):
    if request.param != "graph":
        return stock(request.param)
    links = [("alpha", "x", 4700), ("alpha", "y"), ("x", "y"), ("x", "beta"), ("x", "beta"), ("y", "y")]
    return built(tmp_path_factory.mktemp("kit"), ha.game([*links, ("y", "beta", 1e5)]).start(), ohms="10k")


def symbols(folder):
    sheet = Schematic.from_file(folder / "machine.kicad_sch", encoding="utf-8")
    return [{field.key: field.value for field in symbol.properties} for symbol in sheet.schematicSymbols]


def test_kiutils_finds_a_switch_for_each_site_and_every_footprint(sample):
    kit, board = sample
    found = symbols(board.folder)
    assert [s["Value"] for s in found if s["Reference"].startswith("SW")] == list(kit.position.game.sites)
    assert {s.get("Part") for s in found} >= {
        n for n, row in board.parts.items() if row["kind"] == "resistor"
    }
    assert all(":" in symbol["Footprint"] for symbol in found)
    assert len({symbol["Reference"] for symbol in found}) == len(found)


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


def test_the_circuitjs_file_is_the_machine(sample):
    _, board = sample
    net, resistors = nx.utils.UnionFind(), []
    for kind, *fields in map(str.split, (board.folder / "circuitjs.txt").read_text().splitlines()[1:]):
        start, end = (complex(int(fields[at]), int(fields[at + 1])) for at in (0, 2))
        if kind == "w":
            net.union(start, end)
        elif kind == "r":
            resistors.append((start, end, float(fields[5])))
        elif kind == "S" and fields[5] != "2":
            net.union(start, end + (end - start) / abs(end - start) * (-16j, 16j)[int(fields[5])])
        elif kind not in "Sx":
            net.union(start, fields[5] if kind == "207" else f"({kind})")
    rows = [(f"R{n}", str(net[one]), str(net[other]), ohms) for n, (one, other, ohms) in enumerate(resistors)]
    circuit = ha.Circuit.from_branches(
        [*rows, ("V1", str(net["(R)"]), str(net["(g)"]), 5)], ground=str(net["(g)"])
    )
    solved = ha.operating_point(circuit, "exact").voltages
    for node, volts in board.measure(board.assembled()).items():
        assert float(solved[str(net[node])]) == pytest.approx(volts, abs=1e-5), node


@pytest.mark.parametrize("game", ["hex:1", "birdcage:1", "birdcage:4", "hex:7"])
def test_the_link_holds_the_file(game):
    folder = stock(game)[1].folder
    link = (folder / "circuitjs.url").read_text().partition("URL=")[2].strip()
    packed = link.partition("circuitjs.html?ctz=")[2]
    assert LZString().decompressFromEncodedURIComponent(packed) == (folder / "circuitjs.txt").read_text()
    assert link in (folder / "guide.html").read_text("utf-8")
