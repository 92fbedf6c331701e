"""Machines with diodes, LEDs and bulbs, which only ngspice solves."""

import math
import warnings
from itertools import pairwise

import numpy as np
import pytest
from scipy.optimize import brentq

import hexanalog as ha

from helpers import as_json, needs_ngspice, printed_voltages

pytestmark = needs_ngspice
THERMAL_VOLTS = 0.025865  # kT/q at SPICE's 27 °C
ONE_CELL = ha.position("hex:1")


def in_series(part, volts=5, ends=("middle", "ground")):
    """A supply, 1 kΩ and the part. The one cell's signal is the part's current."""
    anode, cathode = ends
    return {
        "ground": "ground",
        "selector": "greatest",
        "branches": [
            {"name": "Vsupply", "from": "plus", "to": "ground", "volts": volts},
            {"name": "R_series", "from": "plus", "to": "middle", "ohms": 1000},
            {"name": "D_part", "from": anode, "to": cathode, "part": part},
        ],
        "meters": {"a1": [{"current": "D_part"}]},
    }


def cage_with_diode(game):
    """A diode beside the link c3, whose current adds to that link's signal."""
    entries = ha.machine(game, ohms="1k", volts=5).to_dict()
    [link] = [branch for branch in entries["branches"] if branch["name"] == "R_c3"]
    ends = {key: link[key] for key in ("from", "to", "when")}
    entries["branches"].append({"name": "D_c3", "part": "diode", **ends})
    entries["meters"]["c3"].append({"current": "D_c3"})
    return entries | {"name": "diode"}


@pytest.fixture
def cage_file(cli):
    ha.machine(ha.game("birdcage:2"), cage_with_diode).save("diode.json")
    return "diode.json"


@pytest.mark.parametrize(
    ("part", "saturation", "ideality", "own_ohms"), [("diode", 5e-9, 1.9, 0.7), ("led", 8.3e-22, 1.7, 5)]
)
def test_a_diode_s_current_follows_shockley_s_law(part, saturation, ideality, own_ohms):
    def volts_left(amps):
        return 5 - amps * (1000 + own_ohms) - ideality * THERMAL_VOLTS * math.log1p(amps / saturation)

    expected = brentq(volts_left, 0, 0.005, xtol=1e-15)
    assert ha.read(ONE_CELL, machine=in_series(part)).signals["a1"] == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("part", ["diode", "led"])
def test_a_diode_blocks_from_its_cathode(part):
    assert ha.read(ONE_CELL, machine=in_series(part, ends=("ground", "middle"))).signals["a1"] < 1e-8


def test_a_bulb_draws_its_rated_current_at_its_rated_voltage():
    entries = in_series("bulb", volts=6.3, ends=("plus", "ground"))
    del entries["branches"][1]
    assert ha.read(ONE_CELL, machine=entries).signals["a1"] == pytest.approx(0.15, rel=1e-3)


def test_a_part_s_power_is_its_drop_times_its_current():
    reading = ha.read(ONE_CELL, machine=in_series("diode") | {"meters": {"a1": [{"power": "D_part"}]}})
    drop = reading.voltages["middle"]
    assert reading.signals["a1"] == pytest.approx(drop * (5 - drop) / 1000)


def test_a_part_stays_in_a_machine_s_dict():
    machine = ha.machine(ONE_CELL.game, in_series("led"))
    assert ha.machine(ONE_CELL.game, machine.to_dict()) == machine


def test_machines_with_different_parts_differ():
    assert ha.machine(ONE_CELL.game, in_series("led")) != ha.machine(ONE_CELL.game, in_series("diode"))


@pytest.mark.parametrize(
    "drop_the_part",
    [
        lambda machine: ha.read(ONE_CELL, "ideal", machine=machine),
        lambda machine: ha.read(ONE_CELL, "exact", machine=machine),
        lambda machine: ha.operating_point(ha.circuit(ONE_CELL, machine=machine), "ideal"),
        lambda machine: ha.equations(ha.read(ONE_CELL, machine=machine).circuit),
        lambda machine: ha.read(ONE_CELL, machine=machine).circuit.to_pyspice(),
        lambda machine: ha.build(ONE_CELL, machine=machine),
        lambda machine: machine.with_parts({"D_part": 5}),
    ],
)
def test_what_can_t_take_a_part_says_so(drop_the_part):
    with pytest.raises(ha.InputError, match="diode"):
        drop_the_part(ha.machine(ONE_CELL.game, in_series("diode")))


def test_a_reading_s_own_deck_keeps_the_part(tmp_path):
    reading = ha.read(ONE_CELL, machine=in_series("diode"))
    deck = tmp_path / "diode.cir"
    deck.write_text(reading.circuit.to_spice().replace(" 0 5\n", " 0 9\n"))
    # A resistor in the diode's place would have 1.2 V at this supply.
    assert printed_voltages(deck)["n_middle"] == pytest.approx(0.71, abs=0.02)


def test_an_exported_deck_is_read_as_its_machine_is(tmp_path):
    position = ha.position("birdcage:2 a1")
    machine = ha.machine(position.game, cage_with_diode)
    deck = tmp_path / "cage.cir"
    deck.write_text(ha.circuit(position, machine=machine).to_spice())
    with warnings.catch_warnings():
        warnings.simplefilter("error", ha.Notice)
        from_deck = ha.read_deck(position, deck, machine=machine)
    assert dict(from_deck.signals) == pytest.approx(dict(ha.read(position, machine=machine).signals))


def test_bulk_readings_keep_the_part():
    game = ha.game("birdcage:2")
    position = game.start().play("a1")
    batch = ha.read_many(game, [position.board], "short", machine=cage_with_diode)
    single = ha.read(position, machine=cage_with_diode)
    assert batch.signals[0, game.sites.index("c3")] == pytest.approx(single.signals["c3"])
    assert batch.supply_current[0] == pytest.approx(single.supply_current)
    assert batch.voltages[0] == pytest.approx([single.voltages[node] for node in batch.nodes])


def test_bulk_readings_keep_their_rows_among_won_games():
    game = ha.game("birdcage:2")
    positions = list(ha.random_positions(game.start(), 40))
    positions.insert(3, game.start().play("a1", "c1", "b2", "c3"))  # Short's win joins the rails
    boards = [position.board for position in positions]
    batch = ha.read_many(game, boards, machine=cage_with_diode)
    assert not batch.signals[3].any()
    for signals, position in zip(batch.signals, positions, strict=True):
        for site, signal in ha.read(position, machine=cage_with_diode).signals.items():
            assert signals[game.sites.index(site)] == pytest.approx(signal)


def test_each_board_in_bulk_has_its_own_resistor():
    ohms = np.linspace(500, 5000, 7)
    batch = ha.read_many(ONE_CELL.game, [[0]] * 7, machine=in_series("diode"), parts={"R_series": ohms})
    amps = batch.signals[:, 0]
    diode_volts = 0.7 * amps + 1.9 * THERMAL_VOLTS * np.log1p(amps / 5e-9)
    assert amps * ohms + diode_volts == pytest.approx(5, rel=1e-5)


def test_a_supply_that_is_shorted_before_the_end_is_refused_in_bulk():
    entries = in_series("diode")
    entries["branches"].append(
        {"name": "V_slip", "from": "plus", "to": "ground", "volts": 0, "when": {"a1": "free"}}
    )
    with pytest.raises(ha.InputError, match="supply is shorted"):
        ha.read_many(ONE_CELL.game, [[1], [0]], machine=entries)


def test_a_circuit_that_doesn_t_converge_gets_a_clear_error():
    chain = ["plus", *(f"node{index}" for index in range(29)), "ground"]
    entries = in_series("led", volts=1e6)
    entries["branches"] += [
        {"name": f"D_{anode}", "from": anode, "to": cathode, "part": "led"}
        for anode, cathode in pairwise(chain)
    ]
    with pytest.raises(ha.SolverError, match="did not converge"):
        ha.read(ONE_CELL, machine=entries)


def test_a_match_plays_the_part_s_move():
    # Without the diode, a1, c1, a3 and c3 tie, and a1 is played. With it, c1 carries the most.
    game = ha.game("birdcage:2")
    table = ha.match(game, cage_with_diode, "random", games=2).table()
    assert table["moves"][0].split()[0] == ha.read(game.start(), machine=cage_with_diode).move != "a1"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("machine birdcage:2", "5 resistors, 1 diode"),
        ("inspect birdcage:2", "1 kΩ resistors, 1 diode, 5 V"),
        ("netlist birdcage:2", ".model silicon"),
        ("compare birdcage:2 --random 3", "The solvers agree"),
        ("refute birdcage:2", "The search was complete"),
        ("tune birdcage:2 --against random --rounds 1 -o tuned.json", "tuned.json"),
    ],
)
def test_commands_take_a_machine_with_a_part(cli, cage_file, line, words):
    outcome = cli(f"{line} --machine {cage_file}")
    assert words in outcome.out + outcome.err


def test_a_tuned_machine_keeps_its_part():
    game = ha.game("birdcage:2")
    tuned = ha.tune(game, "random", machine=cage_with_diode, rounds=1)
    assert (tuned.unproven or tuned.machine).to_dict()["branches"][-1]["part"] == "diode"


def test_inspect_s_json_has_the_part_s_current(cli, cage_file):
    report = as_json(cli(f"inspect birdcage:2 --machine {cage_file} --json"))
    [amps] = [current["amps"] for current in report["currents"] if current["name"] == "D_c3"]
    assert np.abs(amps) > 1e-3


def test_a_schematic_names_the_part():
    reading = ha.read(ONE_CELL, machine=in_series("led"))
    assert "D_part, LED" in ha.picture(reading, schematic=True).to_bytes("svg").decode()


def with_branches(entries, *rows):
    """Each row is a name, two nodes, and a part or ohms."""
    for name, tail, head, value in rows:
        entry = "part" if isinstance(value, str) else "ohms"
        entries["branches"].append({"name": name, "from": tail, "to": head, entry: value})
    return entries


def blocked_mesh(part):
    """A part between any two cells that touch, pointing against the supply. A half turn maps it on itself."""

    def entries(game):
        board = game.to_networkx()
        top, bottom = board.graph["sides"]["black"]
        rows = [(f"D_{upper}_{lower}", lower, upper, part) for upper, lower in board.edges]
        meters = {cell: [{"current": name} for name, *ends, _ in rows if cell in ends] for cell in board}
        rows += [(f"R_{cell}", "plus", cell, 1000) for cell in top]
        rows += [(f"R_{cell}", cell, "ground", 1000) for cell in bottom]
        return with_branches(in_series(part), *rows) | {"meters": meters}

    return entries


@pytest.mark.parametrize("part", ["diode", "led"])
def test_a_node_that_only_an_idle_diode_reaches_follows_its_other_end(part):
    entries = with_branches(
        in_series("diode"), ("D_one", "end", "plus", part), ("D_two", "end", "plus", part)
    )
    assert ha.read(ONE_CELL, machine=entries).voltages["end"] == pytest.approx(5, abs=1e-3)


def test_a_diode_s_leak_passes_through_a_bulb():
    rows = [("Lamp", "plus", "cathode", "bulb"), ("D_off", "ground", "cathode", "led")]
    entries = with_branches(in_series("diode"), *rows, ("R_large", "plus", "ground", 1e6))
    assert ha.read(ONE_CELL, machine=entries).voltages["cathode"] == pytest.approx(5)


@pytest.mark.parametrize("part", ["diode", "led"])
@pytest.mark.parametrize("volts", [1, 5, 12])
def test_rounding_breaks_no_tie_where_every_diode_blocks(part, volts):
    game = ha.game("hex:4")
    tied = set(ha.read(game.start(), machine=ha.machine(game, blocked_mesh(part), volts=volts)).candidates)
    half_turn = dict(zip(game.sites, reversed(game.sites), strict=True))
    assert {half_turn[cell] for cell in tied} == tied


@pytest.mark.parametrize("part", ["diode", "led"])
def test_rounding_breaks_no_tie_in_bulk_either(part):
    game = ha.game("hex:4")
    [is_tied] = ha.read_many(game, [game.start().board], machine=blocked_mesh(part)).candidates
    assert is_tied.tolist() == is_tied[::-1].tolist()


def test_plain_ngspice_solves_the_deck_of_diodes_that_all_block(tmp_path):
    deck = tmp_path / "blocked.cir"
    deck.write_text(ha.circuit(ha.position("hex:4"), machine=blocked_mesh("diode")).to_spice())
    volts = printed_voltages(deck)
    assert volts["n_b2"] + volts["n_c3"] == pytest.approx(5, abs=2e-3)
