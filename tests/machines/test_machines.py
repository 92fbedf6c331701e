import json
import math
import pickle
from fractions import Fraction
from itertools import product
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hexanalog as ha

from helpers import (
    CUT_HAS_WON,
    FLOATING_ISLAND,
    ROOT,
    SHORT_HAS_WON,
    SOLVERS,
    hex_games,
    oracles,
    positions,
    switching_games,
)

KNOWN = [json.loads(line) for line in (ROOT / "tests/data/readings.jsonl").read_text().splitlines()]
FISCHER = ("a5", "c5", "c3", "a1", "b4", "e3", "e1", "d2", "c1", "b2", "e5", "d4")


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("known", KNOWN, ids=lambda known: " ".join([known["game"], *known["moves"]]))
def test_known_readings(known, solver):
    reading = ha.read(ha.game(known["game"]).start().play(*known["moves"]), solver)
    assert list(reading.candidates) == known["candidates"]
    assert list(reading.signals) == list(known["signals"])
    for found, expected in ((reading.voltages, known["voltages"]), (reading.signals, known["signals"])):
        for name, text in expected.items():
            if text is None:
                assert found[name] is None
            else:
                assert abs(found[name] - Fraction(text)) <= (0 if solver == "exact" else 1e-14)


@pytest.mark.parametrize("solver", SOLVERS)
def test_fischer_beats_the_machine(solver):
    start = ha.game("birdcage:3").start()
    for made in range(0, len(FISCHER), 2):
        assert FISCHER[made] in ha.read(start.play(*FISCHER[:made]), solver).candidates
    assert start.play(*FISCHER).winner == "short"
    reading = ha.read(start.play("a5", "c5"), solver)
    published = {
        "c3": 71,
        "c1": 58,
        "e1": 54,
        "e3": 50,
        "a1": 49,
        "a3": 40,
        "b4": 40,
        "d4": 25,
        "e5": 25,
        "b2": 9,
        "d2": 4,
    }
    assert {link: float(amps) * 129 for link, amps in reading.signals.items()} == pytest.approx(published)
    assert float(reading.margin) == pytest.approx(13 / 129)


@pytest.mark.parametrize("solver", SOLVERS)
def test_the_empty_7x7_board(solver):
    reading = ha.read(ha.game("hex:7").start(), solver)
    assert sum(current.name.startswith("R_") for current in reading.currents) == 148
    assert sum(abs(volts) < 1e-12 for volts in reading.signals.values()) == 13
    assert reading.candidates == ("d4",)
    assert reading.margin == 0


def test_the_machine_passes_up_a_win_in_one():
    position = ha.position("hex:4 d3 b4 b3 a3 b2 a1 c1 d2")
    assert position.play("a4").winner == "black"
    assert ha.read(position, "exact").move == "c3"


@pytest.mark.parametrize("size", [1, 2, 5, 9])
def test_the_empty_cage_is_columns_in_parallel(size):
    reading = ha.read(ha.game(f"birdcage:{size}").start(), "exact", ohms="4k7", volts=5)
    assert reading.resistance == 4700
    assert reading.supply_current == Fraction(5, 4700)
    assert reading.power == Fraction(25, 4700)


def test_one_cell_is_two_dividers():
    reading = ha.read(ha.game("hex:1").start(), "exact", ohms=10, volts=3)
    assert dict(reading.voltages) == {"a1": 0, "plus": 3, "minus": -3, "ground": 0}
    assert reading.resistance == 10
    assert reading.supply_current == Fraction(3, 5)
    assert reading.power == Fraction(18, 5)
    assert {current.name: current.amps for current in reading.currents} == {
        "Vplus": Fraction(-3, 5),
        "Vminus": Fraction(3, 5),
        **dict.fromkeys(["R_a1_top", "R_a1_bottom"], Fraction(3, 10)),
        **dict.fromkeys(["R_a1_left", "R_a1_right"], Fraction(-3, 10)),
    }


@pytest.mark.parametrize("solver", SOLVERS)
def test_finished_games(solver):
    shorted, cut = (ha.read(ha.position(text), solver) for text in (SHORT_HAS_WON, CUT_HAS_WON))
    assert shorted.move is None
    assert dict(shorted.voltages) == {}
    assert shorted.currents == ()
    assert shorted.resistance == 0
    assert cut.move is None
    assert cut.resistance == math.inf
    assert cut.voltages["a2"] == pytest.approx(1)
    won = ha.read(ha.position("hex:3 b1 a1 b2 a2 a3"), solver)
    assert won.move is None
    assert won.candidates == ()
    assert won.margin is None
    assert won.path == ("b1", "b2", "a3")


@given(positions(hex_games(4), unfinished=True), st.data())
def test_the_selector_matches_brute_force(position, data):
    game = position.game
    player = position.to_play
    solved = dict(ha.read(position, "exact").signals)
    # Few distinct heights make ties, where the rule is at its hardest.
    invented = {site: Fraction(data.draw(st.integers(-1, 1))) for site in solved}
    for volts in (solved, invented):
        level, candidates, paths = oracles.weakest_links(
            game.columns, game.rows, player, position.stones[player], volts
        )
        selection = ha.select(position, volts)
        assert selection.candidates == tuple(site for site in game.sites if site in candidates)
        assert selection.level == level
        assert selection.path in paths
        assert selection.move in selection.path
        rest = {site: height for site, height in volts.items() if site not in candidates}
        owned = [position.stones[player], [*position.stones[player], *candidates]]
        rivals = [oracles.hex_level(game.columns, game.rows, player, own, rest) for own in owned]
        rivals = [height for height in rivals if height is not None] or [*rest.values()]
        rivals += [level] if level in rest.values() else []
        assert selection.margin == min((abs(height - level) for height in rivals), default=None)


@given(positions(hex_games(12), unfinished=True), st.integers(0, 999))
def test_without_ties_the_one_candidate_is_at_the_level(position, seed):
    game = position.game
    player = position.to_play
    draw = Random(seed)
    volts = {site: draw.uniform(-1, 1) for site in game.sites if site in position.legal_moves}
    level = oracles.hex_level(game.columns, game.rows, player, position.stones[player], volts)
    assert [volts[site] for site in ha.select(position, volts).candidates] == [level]


@given(positions(hex_games(7), unfinished=True))
def test_both_colours_find_one_level(position):
    reading = ha.read(position, "exact")
    game = position.game
    other = "white" if position.to_play == "black" else "black"
    assert (
        oracles.hex_level(game.columns, game.rows, other, position.stones[other], reading.signals)
        == reading.level
    )


def test_wired_as_our_copy_of_the_note_says_the_machine_loses_every_game():
    game = ha.game("hex:7")
    resistors = [(*current[:3], 1) for current in ha.read(game.start(), "ideal").currents[2:]]

    def miswired_move(position):
        stones = [(f"V_{cell}", cell, "0", 1 - 2 * (turn % 2)) for turn, cell in enumerate(position.moves)]
        circuit = ha.Circuit.from_branches(
            [("Vp", "plus", "0", 1), ("Vm", "minus", "0", -1), *resistors, *stones]
        )
        volts = ha.operating_point(circuit, "ideal").voltages
        return ha.select(position, {cell: volts[cell] for cell in position.legal_moves}).move

    for opening, miswired in product(game.sites, game.players):
        position = game.start().play(opening)
        while not position.winner:
            mover = position.to_play
            position = position.play(
                miswired_move(position) if mover == miswired else ha.read(position, "ideal").move
            )
        assert position.winner != miswired


@given(positions(hex_games(6)))
def test_a_half_turn_of_the_hex_board_changes_nothing(position):
    turned = dict(zip(position.game.sites, reversed(position.game.sites), strict=True))
    one = ha.read(position, "exact")
    other = ha.read(position.game.start().play(*map(turned.get, position.moves)), "exact")
    assert {turned[site]: volts for site, volts in one.signals.items()} == dict(other.signals)
    assert set(map(turned.get, one.candidates)) == set(other.candidates)


@given(positions(hex_games(6)))
def test_transposing_and_exchanging_colours_negates_the_field(position):
    game = position.game
    flipped = {oracles.cell(r, c): oracles.cell(c, r) for r in range(game.rows) for c in range(game.columns)}
    moves = position.moves[: len(position.moves) // 2 * 2]
    exchanged = [flipped[moves[index ^ 1]] for index in range(len(moves))]
    try:
        other = ha.read(ha.game(f"hex:{game.rows}x{game.columns}").start().play(*exchanged), "exact")
    except ha.IllegalMoveError:  # White's winning move now comes one turn early
        assert game.start().play(*moves).winner == "white"
        return
    one = ha.read(game.start().play(*moves), "exact")
    assert {flipped[site]: -volts for site, volts in one.signals.items()} == dict(other.signals)


@given(positions(st.just(ha.game("birdcage:4"))), st.sampled_from(["columns", "rows"]))
def test_mirroring_the_cage_mirrors_the_currents(position, axis):
    def mirror(name):
        column = ord(name[0]) - ord("a")
        row = int(name[1]) - 1
        return oracles.cell(row, 6 - column) if axis == "columns" else oracles.cell(6 - row, column)

    one = ha.read(position, "exact")
    other = ha.read(position.game.start().play(*map(mirror, position.moves)), "exact")
    assert {mirror(site): amps for site, amps in one.signals.items()} == dict(other.signals)


@given(positions(hex_games(6) | switching_games()))
def test_the_selector_on_a_reading_s_own_voltages_gives_its_answer(position):
    for solver in ("ideal", "exact"):
        reading = ha.read(position, solver)
        selection = ha.select(position, reading.voltages)
        assert selection.candidates == reading.candidates
        assert selection.path == reading.path


def test_the_selector_takes_a_meter_s_readings():
    bridge = ha.game("birdcage:2").start()
    measured = {"alpha": 5, "n_a2": 2.48, "C2": 2.51}
    assert ha.select(bridge, measured).candidates == ("a3",)
    assert ha.select(bridge, measured, resolution=0.02).candidates == ("c1", "a3")
    assert ha.select(bridge, measured, parts={"R_a3": 2}).move == "c1"
    with pytest.raises(ha.InputError, match="no voltage for c2"):
        ha.select(bridge, {"alpha": 5, "a2": 2.5})
    with pytest.raises(ha.InputError, match="no node 'z9'"):
        ha.select(bridge, measured | {"z9": 1})
    with pytest.raises(ha.InputError, match="finite number"):
        ha.select(bridge, measured | {"alpha": "five"})


@pytest.mark.parametrize("solver", SOLVERS)
def test_one_changed_part_unbalances_the_bridge(solver):
    # With arms 1, 1, 1 and 3 Ω and a 1 Ω bridge, Thevenin gives (1/2 − 1/4) / (1/2 + 3/4 + 1) A.
    reading = ha.read(ha.game("birdcage:2").start(), solver, parts={"r_C3": "3R0"})
    assert float(reading.signals["b2"]) == pytest.approx(1 / 9)
    assert reading.candidates == ("a3",)


@pytest.mark.parametrize("solver", SOLVERS)
def test_the_tie_tolerance_follows_the_links_own_resistances(solver):
    game = ha.game([("alpha", "beta", 10_000_010), ("alpha", "beta", 10_000_000)])
    assert ha.read(game.start(), solver).candidates == ("alpha-beta#2",)


def test_a_reading_can_go_to_another_process():
    for text in ("hex:3 b2", FLOATING_ISLAND):
        reading = ha.read(ha.position(text), "ideal")
        copy = pickle.loads(pickle.dumps(reading))
        assert copy.voltages == reading.voltages
        assert copy.currents == reading.currents
        assert copy.move == reading.move
