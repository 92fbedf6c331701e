"""`read_many` has its own arrays for a non-linear machine. They must agree with single readings."""

import math

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, reject
from hypothesis import strategies as st

import hexanalog as ha
from hexanalog.basics.connectivity import components_by_row
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.deck import bare_deck, statements
from hexanalog.circuits.deck_rows import decks_by_row
from hexanalog.circuits.loop_rows import closing_by_row
from hexanalog.circuits.rows import CircuitRows
from hexanalog.games.position import on_board
from hexanalog.solvers.ngspice import non_linear

from helpers import needs_ngspice

GAME = ha.game("birdcage:2")
INNER_NODES = ["p", "q", "r", "s"]
NODES = ["ground", "plus", "second", *INNER_NODES]
any_boards = st.lists(st.lists(st.integers(0, 2), min_size=5, max_size=5), min_size=1, max_size=6)


@st.composite
def branch_between(draw, name, tail, head):
    letter, entry = draw(
        st.sampled_from(
            [
                ("R", {"ohms": 1000}),
                ("R", {"ohms": 4700}),
                ("V", {"volts": 0}),
                ("V", {"volts": 0}),
                ("D", {"part": "diode"}),
                ("D", {"part": "led"}),
                ("B", {"part": "bulb"}),
            ]
        )
    )
    when = {draw(st.sampled_from(GAME.sites)): draw(st.sampled_from(["free", "short", ["free", "cut"]]))}
    return {"name": f"{letter}_{name}", "from": tail, "to": head, "when": when, **entry}


@st.composite
def tangles(draw):
    """A machine in which nodes may float, and shorts may form loops or join rails."""
    branches = [
        {"name": "Vplus", "from": "plus", "to": "ground", "volts": 2},
        {"name": "Vsecond", "from": "second", "to": "ground", "volts": draw(st.sampled_from([2, -1]))},
        {"name": "R_feed", "from": "plus", "to": "anode", "ohms": 1000},
        {"name": "D_fixed", "from": "anode", "to": "second", "part": "diode"},
    ]
    for node in INNER_NODES:
        for index in range(draw(st.integers(2, 3))):
            other = draw(st.sampled_from([each for each in NODES if each != node]))
            tail, head = draw(st.permutations([node, other]))
            branches.append(draw(branch_between(f"{node}{index}", tail, head)))

    metered = [branch["name"] for branch in branches if "volts" not in branch]
    at_branch = st.tuples(st.sampled_from(["drop", "current", "power"]), st.sampled_from(metered))
    at_node = st.tuples(st.just("voltage"), st.sampled_from(INNER_NODES))
    meters = {}
    for site in GAME.sites:
        terms = draw(st.lists(at_branch | at_node, min_size=1, max_size=2))
        meters[site] = [{quantity: name, "weight": {"cut": 1, "short": 3}} for quantity, name in terms]
    return ha.machine(GAME, {"ground": "ground", "branches": branches, "meters": meters})


def numbers(values):
    return [math.nan if value is None else value for value in values]


@needs_ngspice
@given(tangles(), any_boards, st.data())
def test_every_digit_is_that_of_a_single_reading(machine, boards, data):
    movers = [data.draw(st.integers(0, 1)) for _ in boards]
    ohms = [data.draw(st.sampled_from([1000.0, 330.5])) for _ in boards]
    positions = [
        on_board(GAME, np.array(board, np.int8), mover) for board, mover in zip(boards, movers, strict=True)
    ]

    def in_bulk():
        to_play = [GAME.players[mover] for mover in movers]
        return ha.read_many(GAME, boards, to_play, machine=machine, parts={"R_feed": ohms})

    try:
        readings = [
            ha.read(position, machine=machine, parts={"R_feed": own})
            for position, own in zip(positions, ohms, strict=True)
        ]
    except ha.InputError:
        with pytest.raises(ha.InputError, match="supply is shorted"):
            in_bulk()
        return
    except ha.SolverError:
        reject()

    batch = in_bulk()
    for row, reading in enumerate(readings):
        assert tuple(np.array(GAME.sites)[batch.candidates[row]]) == reading.candidates
        for site, signal in reading.signals.items():
            assert batch.signals[row, GAME.sites.index(site)] == signal
        volts = numbers(reading.voltages.get(node) for node in batch.nodes)
        np.testing.assert_array_equal(batch.voltages[row], volts)
        np.testing.assert_array_equal(batch.supply_current[row], numbers([reading.supply_current]))


@given(tangles(), any_boards)
def test_each_row_s_deck_is_that_of_its_own_circuit(machine, boards):
    wiring = machine.wiring
    closed = wiring.closed_by(np.array(boards, np.int8))
    value = np.tile(wiring.value, (len(boards), 1))
    value[:, wiring.names.find("R_feed")] += np.arange(len(boards)) / 3
    circuits = CircuitRows(wiring, closed, value, machine.design.in_series)
    shorted = [circuits.circuit(row).shorts_supply for row in range(len(boards))]
    assert circuits.shorts_supply.tolist() == shorted

    solvable = circuits.only(~circuits.shorts_supply)
    if len(solvable):
        expected = [bare_deck(statements(solvable.circuit(row))) for row in range(len(solvable))]
        assert decks_by_row(solvable) == expected


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), min_size=1), st.integers(0, 99))
def test_components_by_row_match_networkx(edges, seed):
    edges = np.array(edges)
    has_edge = np.random.default_rng(seed).random((3, len(edges))) < 0.5
    for labels, marked in zip(components_by_row(10, *edges.T, has_edge), has_edge, strict=True):
        graph = nx.empty_graph(10)
        graph.add_edges_from(edges[marked].tolist())
        found = {frozenset(np.flatnonzero(labels == label).tolist()) for label in labels}
        assert found == set(map(frozenset, nx.connected_components(graph)))


@given(
    st.lists(st.tuples(st.integers(0, 11), st.integers(0, 11)), min_size=12, max_size=24), st.integers(0, 99)
)
def test_each_row_leaves_out_the_shorts_that_its_reduction_does(edges, seed):
    shorts = [(f"V{index}", tail, head, 0) for index, (tail, head) in enumerate(edges)]
    wiring = Circuit.from_branches([*shorts, ("Vplus", "plus", 0, 1)]).wiring
    closed = np.random.default_rng(seed).random((20, len(wiring.kind))) < 0.6
    for row, is_closing in zip(closed, closing_by_row(wiring, closed), strict=True):
        assert np.flatnonzero(is_closing).tolist() == Circuit(wiring, row, wiring.value).reduction.closing


def two_supplies():
    """A diode on 5 V. A stone of Black's joins that rail to another of 5 V."""
    return {
        "ground": "ground",
        "selector": "greatest",
        "branches": [
            {"name": "Vplus", "from": "plus", "to": "ground", "volts": 5},
            {"name": "Vsecond", "from": "second", "to": "ground", "volts": 5},
            {"name": "V_join", "from": "plus", "to": "second", "volts": 0, "when": {"a1": "black"}},
            {"name": "R_series", "from": "plus", "to": "middle", "ohms": 1000},
            {"name": "D_part", "from": "middle", "to": "ground", "part": "diode"},
        ],
        "meters": {"a1": [{"current": "D_part"}]},
    }


@needs_ngspice
def test_joined_rails_of_one_voltage_leave_only_the_supply_s_current_open():
    batch = ha.read_many(ha.game("hex:1"), [[0], [1]], machine=two_supplies())
    middle = batch.voltages[:, batch.nodes.index("middle")]
    assert middle == pytest.approx(0.67, abs=0.01)
    assert batch.supply_current[0] == pytest.approx((5 - middle[0]) / 1000)
    assert np.isnan(batch.supply_current[1])


@needs_ngspice
def test_a_node_that_floats_counts_as_0_volts():
    entries = two_supplies()
    entries["branches"] += [
        {"name": f"R_{rail}", "from": rail, "to": "loose", "ohms": 1000, "when": {"a1": "white"}}
        for rail in ("plus", "ground")
    ]
    entries["meters"] = {"a1": [{"voltage": "loose"}, {"voltage": "plus"}]}
    assert ha.read_many(ha.game("hex:1"), [[0]], machine=entries).signals[0, 0] == 5


@needs_ngspice
@pytest.mark.parametrize(
    ("ohms", "excess", "tied"),
    [(1, 1e-10, 5), (1, 1e-8, 1), (1e10, 1e-3, 5), (1e10, 1e-2, 1)],
    ids=["0.5 nA of 5 A", "50 nA of 5 A", "0.5 pA", "5 pA"],
)
def test_currents_tie_within_a_billionth_of_full_scale_or_a_picoamp(ohms, excess, tied):
    branches = [
        {"name": "Vplus", "from": "plus", "to": "ground", "volts": 5},
        {"name": "D_blocks", "from": "ground", "to": "plus", "part": "diode"},
    ]
    for site in GAME.sites:
        own_ohms = ohms if site == "b2" else ohms * (1 + excess)
        branches.append({"name": f"R_{site}", "from": "plus", "to": "ground", "ohms": own_ohms})
    meters = {site: [{"current": f"R_{site}"}] for site in GAME.sites}
    entries = {"ground": "ground", "selector": "greatest", "branches": branches, "meters": meters}
    assert ha.read_many(GAME, [[0] * 5], machine=entries).candidates.sum() == tied


@needs_ngspice
@pytest.mark.parametrize(
    ("vector", "factor", "words"),
    [
        ("n_plus", 1 + 1e-7, "voltage across"),
        ("n_middle", 1 + 1e-7, "current law"),
        ("vplus#branch", 1 + 1e-7, "current law"),
        ("n_second", math.nan, "not a finite number"),
        ("vplus#branch", math.nan, "not a finite number"),
    ],
)
def test_one_wrong_answer_among_many_is_refused(monkeypatch, vector, factor, words):
    run = non_linear.choose_runner(expected=non_linear.is_progress)
    factors = iter([1, 1, factor, 1])

    def run_with_a_slip(deck, wanted):
        vectors = dict(run(deck, wanted))
        vectors[vector] *= next(factors)
        return vectors

    monkeypatch.setattr(non_linear, "choose_runner", lambda *_: run_with_a_slip)
    with pytest.raises(ha.SolverError, match=f"did not converge.*{words}"):
        ha.read_many(ha.game("hex:1"), [[0]] * 4, machine=two_supplies())
