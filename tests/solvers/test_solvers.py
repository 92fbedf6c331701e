import csv
import json
import random
from collections import Counter
from fractions import Fraction
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from hypothesis import given

import hexanalog as ha
from hexanalog.solvers import ideal

from helpers import LOOP_OF_SHORTS, SOLVERS, graph_games, hex_games, needs_ngspice, positions, switching_games

WIDE = [None, 0.01, 4700.0, 1e7]


def random_graph(draw):
    nodes = ["alpha", "beta", *"abcdefgh"]
    pairs = [
        *zip(nodes[:3], ("a", "b", "b"), strict=True),
        *(draw.choices(nodes, k=2) for _ in range(draw.randint(3, 22))),
    ]
    return ha.game(
        [(*pair, draw.choice([0.01, 1e7, float(f"{10 ** draw.uniform(-2, 7):.3g}")])) for pair in pairs]
    )


@needs_ngspice
@pytest.mark.parametrize("family", ["hex", "birdcage", "graph"])
def test_the_solvers_agree_on_hundreds_of_positions(family):
    draw = random.Random(1952)
    seen = Counter()
    extremes = [(0.01, 300), (1e7, 1e-3), (0.01, 1e-3), (1e7, 300)]
    for batch in range(30):
        sizes = {
            "hex": f"hex:{draw.randint(2, 9)}x{draw.randint(2, 9)}",
            "birdcage": f"birdcage:{draw.randint(2, 7)}",
        }
        game = random_graph(draw) if family == "graph" else ha.game(sizes[family])
        ohms, volts = (
            extremes[batch] if batch < 4 else (10 ** draw.uniform(-2, 7), 10 ** draw.uniform(-3, 2.47))
        )
        sample = list(ha.random_positions(game.start(), 10, seed=batch))
        comparison = ha.compare(sample, ohms=ohms, volts=volts)
        assert comparison.solvers == ("ngspice", "ideal", "exact")
        assert comparison.agree, (game, ohms, volts, comparison.greatest, comparison.mismatches)
        assert comparison.max_voltage_error <= 1e-9 * volts
        # Links nine decades apart can differ by less than the tie tolerance.
        assert family == "graph" or not comparison.near_ties
        for position in sample:
            reading = ha.read(position, "ideal")
            seen["loop"] += any(current.amps is None for current in reading.currents)
            seen["island"] += None in reading.voltages.values()
            seen["finished"] += bool(position.winner)
            seen["last move"] += bool(reading.move and position.play(reading.move).winner)
    assert min(seen[case] for case in (["finished", "last move"] if family == "hex" else seen)) >= 5, seen


@pytest.mark.parametrize("solver", SOLVERS)
@given(positions(hex_games(6) | switching_games() | graph_games(WIDE)))
def test_kirchhoff_s_laws_and_the_maximum_principle(solver, position):
    reading = ha.read(position, solver, ohms=2, volts=3)
    volts = reading.voltages
    slack = 0 if solver == "exact" else 1e-10
    own = {f"R_{link.name}": link.ohms for link in getattr(position.game, "links", ())}
    leaving = Counter()
    undetermined = set()
    dissipated = 0
    for name, tail, head, amps in reading.currents:
        if amps is None:
            undetermined |= {tail, head}
        else:
            leaving[tail] += amps
            leaving[head] -= amps
        if volts[tail] is None:
            assert amps in (0, None)
        elif name.startswith("R_"):
            ohms = Fraction(str(own.get(name) or 2))
            assert abs(volts[tail] - volts[head] - amps * ohms) <= slack
            dissipated += amps * amps * ohms
        elif name.startswith("V_"):
            assert abs(volts[tail] - volts[head]) <= slack
    assert all(abs(amps) <= slack for node, amps in leaving.items() if node not in undetermined)
    assert abs(dissipated - (reading.power or 0)) <= slack
    lowest = -3 if "minus" in volts else 0
    assert all(lowest - slack <= value <= 3 + slack for value in volts.values() if value is not None)


@given(positions(graph_games()))
def test_just_the_shorts_in_a_loop_and_the_nodes_off_the_supply_are_undetermined(position):
    if (reading := ha.read(position, "ideal")).point is None:
        return
    shorts = [current for current in reading.currents if current.name.startswith("V_")]
    for short in shorts:
        others = nx.Graph([(other.tail, other.head) for other in shorts if other is not short])
        others.add_nodes_from([short.tail, short.head])
        assert (short.amps is None) == nx.has_path(others, short.tail, short.head)
    supplied = nx.node_connected_component(nx.Graph([current[1:3] for current in reading.currents]), "beta")
    assert {node for node, volts in reading.voltages.items() if volts is not None} == supplied


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_loop_of_shorts(solver):
    reading = ha.read(ha.position(LOOP_OF_SHORTS), solver)
    assert {current.name for current in reading.currents if current.amps is None} == {
        "V_b2",
        "V_c3",
        "V_b4",
        "V_a3",
    }
    assert [float(reading.voltages[node]) for node in ("a2", "c2", "a4", "c4")] == pytest.approx([0.5] * 4)


@pytest.mark.parametrize("solver", SOLVERS)
def test_any_circuit_with_floating_sources_and_separate_parts(solver):
    circuit = ha.Circuit.from_branches(
        [
            *[("V1", "a", "0", 10), ("R1", "a", "b", "1k"), ("Vlift", "c", "b", 2), ("R2", "c", "0", "3k")],
            *[("Vapart", "x", "y", 6), ("R3", "x", "y", 2), ("Vtwin", "x", "y", 6), ("Ridle", "p", "q", 5)],
        ]
    )
    point = ha.operating_point(circuit, solver)
    expected = {"a": 10, "0": 0, "b": 7, "c": 9, "x": None, "y": None, "p": None, "q": None}
    assert dict(point.voltages) == pytest.approx(expected)
    amps = {
        "V1": -0.003,
        "R1": 0.003,
        "Vlift": -0.003,
        "R2": 0.003,
        "Vapart": None,
        "R3": 3,
        "Vtwin": None,
        "Ridle": 0,
    }
    assert {c.name: c.amps and float(c.amps) for c in point.currents} == pytest.approx(amps)


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_shorted_supply_is_found_before_solving(solver):
    circuit = ha.Circuit.from_branches(
        [("V1", "a", "0", 1), ("Vx", "a", "b", 0), ("Vy", "b", "0", 0), ("R", "a", "0", 1)]
    )
    with pytest.raises(ha.InputError, match=r"supply is shorted: V1, V., V. form a loop"):
        ha.operating_point(circuit, solver)


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_hundredth_of_an_ohm_between_two_ten_megohms_keeps_its_digits(solver):
    reading = ha.read(
        ha.game([("alpha", "a", "10M"), ("a", "b", 0.01), ("b", "beta", "10M")]).start(), solver
    )
    assert [float(amps) * 20_000_000.01 for amps in reading.signals.values()] == pytest.approx(
        [1] * 3, rel=1e-12
    )
    assert len(reading.candidates) == 3


@pytest.mark.parametrize("solver", SOLVERS[:2])
def test_resistances_too_far_apart_are_an_error_and_not_a_number(solver):
    start = ha.game([("alpha", "a", 1e12), ("a", "b", 1e-6), ("b", "beta", 1e12)]).start()
    with pytest.raises(ha.SolverError):
        ha.read(start, solver)
    assert ha.read(start, "exact").voltages["a"] > Fraction(1, 2)


def test_effective_resistance_matches_networkx():
    graph = nx.petersen_graph()
    nx.set_edge_attributes(graph, {edge: index + 1 for index, edge in enumerate(graph.edges)}, "ohms")
    expected = nx.resistance_distance(graph, 0, 7, weight="ohms", invert_weight=True)
    assert ha.read(ha.game(graph, terminals=(0, 7)).start(), "ideal").resistance == pytest.approx(
        expected, rel=1e-12
    )


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda volts, amps: (volts + np.eye(len(volts))[0] * 1e-6, amps), "voltage across"),
        (lambda volts, amps: (volts, amps + np.eye(len(amps))[0] * 1e-6), "current law"),
        (lambda volts, amps: (volts * np.nan, amps), "not a finite number"),
    ],
)
def test_a_result_that_breaks_a_law_is_refused(monkeypatch, spoil, words):
    solve = ideal.solve
    monkeypatch.setattr(ideal, "solve", lambda circuit: spoil(*solve(circuit)))
    with pytest.raises(ha.SolverError, match=words):
        ha.read(ha.position("hex:3 b2"), "ideal")


def test_the_exact_solver_reaches_26_a_side():
    reading = ha.read(ha.position("hex:26 m13"), "exact")
    assert isinstance(reading.voltages["z26"], Fraction)
    assert reading.candidates == ha.read(reading.position, "ideal").candidates


def test_auto_falls_back_on_a_large_board_and_says_so():
    with pytest.warns(ha.Notice, match="too large for ngspice"):
        reading = ha.read(ha.game("hex:151").start())
    assert reading.solver == "ideal"
    assert reading.candidates == ("bx76",)


def tangled(nodes, seed=0):
    draw = np.random.default_rng(seed)
    ends = [
        *zip(range(nodes), [*range(1, nodes), 0], strict=True),
        *draw.integers(nodes, size=(3 * nodes, 2)).tolist(),
    ]
    return ha.game(
        [(str(one), str(other), 10 ** draw.uniform(0, 3)) for one, other in ends], terminals=("0", "1")
    )


def test_auto_leaves_ngspice_for_a_tangled_graph_and_is_still_right():
    game = tangled(1500)
    with pytest.warns(ha.Notice, match="would be slow"):
        reading = ha.read(game.start())
    matrix = np.zeros((1500, 1500))
    for link in game.links:
        one = int(link.tail)
        other = int(link.head)
        np.add.at(
            matrix, ([one, other, one, other], [one, other, other, one]), np.array([1, 1, -1, -1]) / link.ohms
        )
    expected = np.linalg.solve(matrix[2:, 2:], -matrix[2:, 0])
    assert [reading.voltages[str(node)] for node in range(2, 1500)] == pytest.approx(expected, abs=1e-11)


def test_ngspice_by_name_refuses_a_hopeless_graph():
    with pytest.raises(ha.TooLargeError, match="tangled"):
        ha.read(tangled(9000).start(), "ngspice")


def test_a_large_board_s_reports_hold_the_reading_s_own_numbers(cli):
    reading = ha.read(ha.position("hex:150 a1 b7"), "ideal")
    report = json.loads(cli("inspect hex:150 a1 b7 --solver ideal --json --csv all.csv").out)
    rows = list(csv.DictReader(Path("all.csv").read_text().splitlines()))
    wiring = reading.circuit.wiring
    closed = np.flatnonzero(reading.circuit.closed)
    named = [(wiring.names[b], wiring.nodes[wiring.tail[b]], wiring.nodes[wiring.head[b]]) for b in closed]
    expected = [(*names, amps) for names, amps in zip(named, reading.point.branch_amps[closed], strict=True)]
    assert [tuple(each.values()) for each in report["currents"]] == expected
    assert [
        (r["name"], r["from"], r["to"], float(r["amps"])) for r in rows if r["kind"] != "node"
    ] == expected
    assert {r["name"]: float(r["volts"]) for r in rows if r["kind"] == "node"} == report["voltages"]
    assert report["voltages"]["et149"] == reading.voltages["et149"]
