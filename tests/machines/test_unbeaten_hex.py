"""The Hex machines that can't be beaten: their proofs, and where their promise is given."""

import html
import json
from pathlib import Path

import numpy as np
import pytest

import hexanalog as ha
from hexanalog.hardware.network import METER_OHMS
from hexanalog.machines.promise import leeway, promise
from hexanalog.web.board import view

from helpers import as_json
from helpers.hex_certificate import certify_hex, ohms_of

CLAIM = "can't be beaten"
HEX = ha.game("hex:4")
UNBEATEN = ha.machine(HEX, "unbeaten")
OHMS = ohms_of(UNBEATEN.to_dict())
OPENING = ha.read(HEX.start(), "exact", machine=UNBEATEN).move
E96 = {round(100 * 10 ** (step / 96)) for step in range(96)}
# A guide gives no promise for a larger resistor, since a multimeter would load it.
LARGEST_KIT_OHMS = 200e3


def guide(cli, options):
    assert cli(f"build hex:4 {options} --out kit").status == 0
    return html.unescape(Path("kit/guide.html").read_text(encoding="utf-8"))


def scaled(factor):
    return {name: ohms * factor for name, ohms in OHMS.items()}


@pytest.mark.parametrize("game", ["hex:4", "hex:5"])
def test_its_resistors_are_sold(game):
    ohms = ohms_of(ha.machine(ha.game(game), "unbeaten").to_dict())
    assert {round(float(f"{each:e}"[:8]) * 100, 3) for each in ohms.values()} <= E96


def test_it_is_shannon_s_machine_with_other_resistors():
    assert UNBEATEN.with_parts(dict.fromkeys(OHMS, 1)).design == ha.machine(HEX).design
    assert UNBEATEN.selector == ha.machine(HEX).selector


def test_it_is_proved_for_resistors_within_3_percent():
    assert certify_hex(4, 4, OHMS, tolerance=0.03)


def test_a_kit_of_1_percent_parts_is_proved_if_it_is_read_to_45_millivolts():
    assert certify_hex(4, 4, scaled(10e3), tolerance=0.01, resolution=0.045 / 5, meter_ohms=METER_OHMS)


def test_what_a_guide_asks_for_is_proved_with_the_largest_resistors_that_it_allows():
    allowed = leeway(UNBEATEN)
    ohms = scaled(LARGEST_KIT_OHMS / max(OHMS.values()))
    assert certify_hex(4, 4, ohms, allowed.tolerance, allowed.resolution, METER_OHMS)


def test_hex_5_is_proved_for_what_its_guide_asks_with_the_largest_resistors_that_it_allows():
    machine = ha.machine(ha.game("hex:5"), "unbeaten")
    allowed = leeway(machine)
    ohms = ohms_of(machine.to_dict())
    factor = LARGEST_KIT_OHMS / max(ohms.values())
    largest = {name: each * factor for name, each in ohms.items()}
    assert certify_hex(5, 5, largest, allowed.tolerance, allowed.resolution, METER_OHMS)


@pytest.mark.parametrize(("tolerance", "is_promised"), [("1%", True), ("2%", False)])
def test_a_kit_for_hex_5_needs_1_percent_parts(cli, tolerance, is_promised):
    assert cli(f"build hex:5 --machine unbeaten --tolerance {tolerance} --out kit").status == 0
    assert (CLAIM in html.unescape(Path("kit/guide.html").read_text(encoding="utf-8"))) == is_promised


@pytest.mark.parametrize("game", ["hex:4", "hex:5"])
def test_refute_agrees(cli, game):
    assert as_json(cli(f"refute {game} --machine unbeaten --ties some --json"))["verdict"] == "unbeaten"


@pytest.mark.parametrize(("size", "is_unbeaten"), [(2, False), (3, True), (4, False)])
def test_the_certificate_judges_shannon_s_values_as_refute_does(size, is_unbeaten):
    ohms = ohms_of(ha.machine(ha.game(f"hex:{size}")).to_dict())
    assert bool(certify_hex(size, size, ohms)) == is_unbeaten


@pytest.mark.parametrize("errors", [{"tolerance": 0.04}, {"resolution": 0.016}, {"meter_ohms": 10}])
def test_the_certificate_fails_for_large_errors(errors):
    assert certify_hex(4, 4, OHMS, **errors) is None


def test_the_certificate_follows_the_lines_of_builds_at_the_ends_of_the_tolerance():
    covered = certify_hex(4, 4, OHMS, tolerance=0.03)
    for signs in np.random.default_rng(0).choice([-1, 1], (3, len(OHMS))):
        built = {name: OHMS[name] * (1 + 0.03 * sign) for name, sign in zip(OHMS, signs, strict=True)}
        assert certify_hex(4, 4, built) <= covered


def test_its_kit_plays_its_moves_and_says_what_keeps_the_promise(cli):
    text = guide(cli, "--machine unbeaten")
    assert "It can't be beaten if it plays Black and moves first." in text
    assert "within 2% of its listed value, and you must read each cell's voltage to within 20 mV" in text
    move = ha.read(HEX.start().play(OPENING, "a1"), "exact", machine=UNBEATEN).move
    assert as_json(cli(f"inspect {OPENING} a1 --kit kit --json"))["move"] == move


@pytest.mark.parametrize("options", ["--tolerance 5%", "--ohms 47k", "--set R_a1_b1=10k"])
def test_a_kit_beyond_the_proof_has_no_promise(cli, options):
    assert CLAIM not in guide(cli, f"--machine unbeaten {options}")


@pytest.mark.parametrize(
    ("moves", "holds"),
    [
        ([], True),
        ([OPENING], True),
        ([OPENING, "a1"], True),
        (["a1"], False),
        ([OPENING, "a1", "b1"], False),
        ([OPENING, "swap-pieces"], False),
        ([OPENING, "swap-sides"], False),
        (["pass"], False),
    ],
)
def test_only_its_own_games_as_black_are_covered(moves, holds):
    assert promise(UNBEATEN, HEX.start().play(*moves)).holds == holds


def test_the_promise_belongs_to_the_values_at_any_scale_and_under_any_name():
    stored = ha.machine(HEX, "unbeaten", ohms="4k7", volts=3).to_dict() | {"name": "mine"}
    assert promise(ha.machine(HEX, stored), HEX.start()).holds


@pytest.mark.parametrize(
    "change",
    [
        {"selector": "least"},
        {"parts": {"R_d4_right": 1}},
        {"meters": {"a1": [{"voltage": "a1", "weight": 2}]}},
    ],
)
def test_another_rule_resistor_or_meter_voids_the_promise(change):
    assert promise(ha.machine(HEX, UNBEATEN.to_dict() | change), HEX.start()) is None


def test_a_reversed_supply_voids_the_promise():
    stored = json.loads(json.dumps(UNBEATEN.to_dict()))
    for source in stored["branches"][:2]:
        source["volts"] *= -1
    assert promise(ha.machine(HEX, stored), HEX.start()) is None


@pytest.mark.parametrize(
    ("settings", "is_promised"),
    [
        ({}, True),
        ({"real": True, "tenths": 20}, True),
        ({"real": True, "tenths": 50}, False),
        ({"real": True, "tenths": 0, "switch": "120"}, False),
    ],
)
def test_the_page_promises_only_what_is_proved(settings, is_promised):
    shown = view({"position": "hex:4", "machine": "unbeaten"} | settings)
    assert (CLAIM in shown["promise"]) == is_promised


@pytest.mark.parametrize(
    ("game", "is_offered"), [("hex:4", True), ("hex:5", True), ("hex:6", False), ("hex:4x3", False)]
)
def test_the_page_offers_it_only_on_its_own_board(game, is_offered):
    assert ("unbeaten" in view({"position": game})["machines"]) == is_offered


def test_another_board_is_refused_with_the_ones_that_it_plays(cli):
    assert "is for hex:4, hex:5, and birdcage:4" in cli("inspect hex:6 --machine unbeaten").err
