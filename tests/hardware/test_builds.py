"""One seed is one board, and it goes wherever a machine does."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure

import hexanalog as ha

from helpers import as_json, needs_ngspice

pytestmark = [needs_ngspice, pytest.mark.filterwarnings("ignore:.*converter can't resolve")]
GAMES = ["hex:4", "birdcage:3"]
LINEAR = [
    {"tolerance": "20%"},
    {"tolerance": "5%", "switch": 900, "contact": 300, "pull_ups": "200k"},
    {"switch": "toggle"},
    {"tolerance": "5%", "bits": 5},
    {"tolerance": "5%", "meter": "50k"},
]
NON_LINEAR = [{"switch": "4066", "tolerance": "10%"}, {"bulbs": True}]


def sample(game, count=30):
    return list(ha.random_positions(game.start(), count, seed=3))


def unfinished(game, count=30):
    return [position for position in sample(game, count) if not position.winner]


def in_bulk(game, positions, machine):
    to_play = [position.to_play or game.players[0] for position in positions]
    batch = ha.read_many(game, [position.board for position in positions], to_play, machine=machine)
    return [tuple(np.array(game.sites)[row]) for row in batch.candidates]


def ohms_of(circuit):
    return {circuit.wiring.names[branch]: circuit.value[branch] for branch in circuit.resistors}


def as_flags(flaws):
    return " ".join(
        f"--{name}" if value is True else f"--{name.replace('_', '-')} {value}"
        for name, value in flaws.items()
    )


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("flaws", LINEAR + NON_LINEAR, ids=str)
class TestEveryWayToReadABuild:
    def test_the_kernel_agrees_with_ngspice(self, name, flaws):
        game = ha.game(name)
        build = ha.real_machine(game, seed=1, solver="ngspice", **flaws)
        positions = sample(game)
        assert in_bulk(game, positions, build) == [ha.read(at, machine=build).candidates for at in positions]

    def test_the_player_of_that_seed_is_that_board(self, name, flaws):
        game = ha.game(name)
        build = ha.real_machine(game, seed=1, **flaws)
        player = ha.player("machine:seed=1," + ",".join(f"{key}={flaws[key]}" for key in flaws), game)
        positions = unfinished(game, 12)
        assert [player.choose(at, 0) for at in positions] == [build.read(at).move for at in positions]

    def test_a_study_starts_with_that_board(self, name, flaws):
        game = ha.game(name)
        build = ha.real_machine(game, seed=1, **flaws)
        positions = unfinished(game, 6)
        study = ha.tolerance(positions, machine=build, builds=1)
        assert [result.moves for result in study.results] == [{build.read(at).move: 1} for at in positions]


@pytest.mark.parametrize("machine", ["standard", "two-sheet"])
def test_a_build_s_signals_are_the_same_in_bulk(machine):
    game = ha.game("hex:3")
    build = ha.real_machine(game, machine=machine, tolerance="10%", switch=50, seed=2)
    position = game.start().play("b2", "a1")
    batch = ha.read_many(game, [position.board], machine=build)
    for site, signal in build.read(position).signals.items():
        assert batch.signals[0, game.sites.index(site)] == pytest.approx(signal, rel=1e-9)


def test_a_build_is_the_machine_with_the_resistors_that_it_drew():
    game = ha.game("birdcage:3")
    build = ha.real_machine(game, tolerance="20%", seed=5)
    same = ha.machine(game).with_parts(ohms_of(ha.circuit(game.start(), machine=build)))
    positions = sample(game)
    assert in_bulk(game, positions, build) == in_bulk(game, positions, same)
    assert in_bulk(game, positions, build) != in_bulk(game, positions, "standard")
    assert ha.refute(game, machine=build).line == ha.refute(game, machine=same).line


@pytest.mark.parametrize("name", GAMES)
@settings(max_examples=5)
@given(seed=st.integers(0, 2**60))
def test_a_kit_s_resistors_get_the_same_errors(name, seed):
    game = ha.game(name)
    flaws = {"tolerance": "5%", "contact": 2, "seed": seed, "solver": "ideal"}
    alone = ha.real_machine(game, ohms="10k", **flaws)
    as_kit = ha.real_machine(ha.build(game.start(), solver="ideal"), **flaws)
    alone_ohms, kit_ohms = (ohms_of(ha.circuit(game.start(), machine=each)) for each in (alone, as_kit))
    assert alone_ohms.items() <= kit_ohms.items()


@pytest.mark.parametrize("name", [*GAMES, "triangle:4"])
def test_a_kit_s_build_is_read_in_bulk_too(name):
    game = ha.game(name)
    build = ha.real_machine(ha.build(game.start(), solver="ideal"), tolerance="20%", bits=7, seed=1)
    positions = unfinished(game)
    assert in_bulk(game, positions, build) == [build.read(at).candidates for at in positions]


def test_the_commands_draw_the_same_board(cli):
    for seed in range(8):
        flags = f"hex:5 c3 b4 --tolerance 20% --seed {seed} --json"
        move = as_json(cli(f"inspect {flags}"))["move"]
        assert as_json(cli(f"tolerance {flags} --builds 1"))["positions"][0]["played"] == {move: 1}


@pytest.mark.parametrize(
    "command", ["inspect", "compare", "netlist", "review", "refute", "tolerance --builds 2"]
)
@pytest.mark.parametrize("flaws", [{**LINEAR[1], "meter": "1M", "bits": 12}, {"bulbs": True}], ids=str)
def test_each_command_takes_every_real_part(cli, command, flaws):
    outcome = cli(f"{command} birdcage:2 a1 {as_flags(flaws)} --seed 2")
    assert outcome.status == 0, outcome.err


def test_a_converter_rounds_down_from_the_lowest_rail():
    divider = ha.game([("alpha", "a", 1), ("a", "beta", 2)])  # a is at two thirds of the supply
    assert ha.real_machine(divider, volts=8, bits=3).read(divider.start()).voltages["a"] == 5
    # The middle of the empty board is at 0 V, between rails at -1 V and 1 V.
    hex3 = ha.game("hex:3")
    assert ha.real_machine(hex3, bits=1).read(hex3.start()).voltages["b2"] == 0
    assert ha.real_machine(hex3, bits=1).read(hex3.start()).voltages["b1"] == -1


def test_a_build_in_a_match_plays_as_its_name_does():
    game = ha.game("hex:4")
    build = ha.real_machine(game, tolerance="20%", switch=120, seed=1)
    played = ha.match(game, build, "random", games=20)
    assert played.players[0] == "machine:tolerance=20%,switch=120Ω,seed=1"
    assert played.played == ha.match(game, played.players[0], "random", games=20).played
    assert played.played == ha.match(game, "machine", "random", machine=build, games=20, jobs=2).played
    assert played.played != ha.match(game, "machine", "random", games=20).played


@pytest.mark.parametrize(
    "flaws",
    [
        {"tolerance": 0.012345},
        {"switch": 123.456},
        {"switch": 4066},
        {"switch": "4066"},
        {"contact": 1.23456e-5},
        {"meter": 1_234_567, "pull_ups": "47k"},
    ],
    ids=str,
)
def test_a_build_s_name_loses_no_digit(flaws):
    game = ha.game("hex:2")
    build = ha.real_machine(game, **flaws)
    name = ha.match(game, build, "random", games=1).players[0]
    assert ha.player(name, game).provider.flaws == build.flaws


def test_a_player_s_settings_may_have_spaces():
    game = ha.game("hex:2")
    player = ha.player("machine: tolerance = 5%, seed = 3", game)
    assert player.provider.flaws == ha.real_machine(game, tolerance="5%", seed=3).flaws


@pytest.mark.parametrize(
    ("use", "cause"),
    [
        (lambda game: ha.player("machine:tolerance=", game), "tolerance must be from"),
        (lambda game: ha.player("machine:tolerance=5%,seed=1,seed=2", game), "seed is given twice"),
        (lambda game: ha.real_machine(game, tolerance=""), "tolerance.? must be from"),
        (lambda game: ha.real_machine(game, offset=""), "offset"),
        (lambda game: ha.real_machine(game, bulbs="no"), "must be True or False"),
    ],
)
def test_a_flaw_that_is_unclear_is_refused(use, cause):
    with pytest.raises(ha.InputError, match=cause):
        use(ha.game("hex:2"))


def test_a_kit_s_build_can_be_a_key():
    kit = ha.build(ha.position("birdcage:2"), solver="ideal")
    builds = {ha.real_machine(kit, tolerance="5%", seed=seed) for seed in (1, 1, 2)}
    assert len(builds) == 2


def test_a_swept_switch_is_named_in_its_deck():
    position = ha.position("hex:2 a1")
    swept = ha.sweep(position, ha.real_machine(position.game), "switch", 10, 100, steps=2)
    assert "Real parts: 10 Ω switches." in swept.readings[0].circuit.heading


def test_a_stored_match_knows_its_build(tmp_path):
    game = ha.game("hex:3")
    out = tmp_path / "games.jsonl"
    ha.match(game, ha.real_machine(game, tolerance="5%"), "random", games=2, out=out)
    assert ha.match(game, ha.real_machine(game, tolerance="5%"), "random", games=4, out=out).games == 4
    assert json.loads(out.read_text().splitlines()[0])["format"] == 2
    other = ha.real_machine(game, tolerance="5%", parts={"R_a1_b1": 3})
    with pytest.raises(ha.InputError, match="other values"):
        ha.match(game, other, "random", games=4, out=out)


def test_a_non_linear_build_goes_to_ngspice_with_progress():
    game = ha.game("birdcage:2")
    build = ha.real_machine(game, bulbs=True)
    steps = []
    ha.read_many(game, [game.start().board] * 3, machine=build, progress=lambda *step: steps.append(step))
    assert steps == [(1, 3), (2, 3), (3, 3)]
    assert ha.match(game, build, "random", games=2).solver == "ngspice"
    assert ha.review(game.start().play("a1"), machine=build).final.solver == "ngspice"


def test_a_build_that_has_been_read_in_bulk_can_go_to_another_process():
    game = ha.game("hex:3")
    build = ha.real_machine(game, tolerance="5%")
    before = in_bulk(game, sample(game), build)
    assert in_bulk(game, sample(game), pickle.loads(pickle.dumps(build))) == before


@pytest.mark.parametrize(
    ("use", "cause"),
    [
        (lambda at, build: ha.read(at, machine=build, ohms=5), "has its values already"),
        (lambda at, build: ha.read(at, "ideal", machine=build), "ideal solver can't take a bulb"),
        (lambda at, build: ha.read(ha.position("hex:2"), machine=build), "is for birdcage:2"),
        (lambda at, build: ha.tolerance(at, machine=build, bits=4), "has its flaws already"),
        (lambda at, build: ha.match(at, "machine:seed=3", "random", machine=build), "has its flaws already"),
        (lambda at, build: ha.build(at, machine=build), "not one build"),
        (lambda at, build: ha.operating_point(ha.circuit(at, machine=build), "exact"), "can't take a bulb"),
        (lambda at, build: ha.circuit(at, machine=build).to_pyspice(), "can't take a bulb"),
        (lambda at, build: ha.equations(ha.circuit(at, machine=build)), "can't take a bulb"),
    ],
)
def test_what_a_build_can_t_do_is_refused(use, cause):
    game = ha.game("birdcage:2")
    with pytest.raises(ha.InputError, match=cause):
        use(game.start(), ha.real_machine(game, bulbs=True))


def test_a_sweep_says_where_the_ideal_move_is_kept(cli):
    report = as_json(cli("sweep birdcage:3 a5 c5 --vary R_c3 --from 1 --to 2 --steps 2 --json"))
    assert report["ideal_candidates"] == ["c3"]  # as Fischer published
    assert [step["keeps_move"] for step in report["steps"]] == [True, False]


def test_a_supply_without_ohms_is_pointed_out(cli):
    assert "--ohms 10k" in cli("inspect hex:3 --switch 120 --supply 5").err
    assert cli("inspect hex:3 --switch 120").err == ""


def results():
    cage = ha.position("birdcage:3 a5 c5")
    build = ha.real_machine(cage.game, tolerance="5%")
    return {
        "match": lambda: ha.match(cage, "machine", "random", games=4),
        "sweep": lambda: ha.sweep(cage, build, "R_c3", steps=3),
        "study": lambda: ha.tolerance(cage, builds=10),
        "review": lambda: ha.review(cage),
        "real": lambda: ha.compare_real(cage, build),
        "solvers": lambda: ha.compare(cage),
        "kit": lambda: ha.build(ha.position("birdcage:2")),
        "pairing": lambda: ha.pairing(ha.game("birdcage:2")),
    }


@pytest.mark.parametrize("kind", ["match", "sweep", "study", "review", "real", "solvers", "kit", "pairing"])
def test_a_result_draws_itself_through_picture(kind, tmp_path):
    result = results()[kind]()
    picture = ha.picture(result)
    assert result._repr_svg_() == picture.to_bytes("svg").decode()
    axes = Figure().subplots()
    assert picture.draw(axes) is axes
    assert axes.has_data()
    picture.save(tmp_path / "picture.png")
    assert Path(tmp_path, "picture.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(ha.InputError, match="`schematic` is for"):
        ha.picture(result, schematic=True)
