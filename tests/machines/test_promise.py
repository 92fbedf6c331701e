"""A machine is said to be unbeatable only where the proof covers its values and its position."""

import html
import json
from pathlib import Path

import pytest

import hexanalog as ha
from hexanalog.machines.promise import resolution_needed
from hexanalog.web.board import view

from helpers import as_json
from helpers.certificate import certify, values_of

CLAIM = "can't be beaten"
CAGE = ha.game("birdcage:4")


def guide(cli, options):
    assert cli(f"build birdcage:4 {options} --out kit").status == 0
    return html.unescape(Path("kit/guide.html").read_text(encoding="utf-8"))


def own_opening():
    return ha.read(CAGE.start(), "exact", machine="unbeaten").move


def unbeaten_file(cli, **changed_ohms):
    stored = json.loads(cli("machine birdcage:4 --machine unbeaten -o -").out)
    for branch in stored["branches"]:
        if branch["name"] in changed_ohms:
            branch["ohms"] = changed_ohms[branch["name"]]
    return stored


@pytest.mark.parametrize("options", ["", "--ohms 1k --supply 9", "--tolerance 0.1%", "--set R_c3=24300"])
def test_the_proved_cage_is_promised_at_any_scale(cli, options):
    assert CLAIM in guide(cli, f"--machine unbeaten {options}")


def test_the_promise_goes_with_the_values_and_not_with_the_name(cli):
    Path("same.json").write_text(json.dumps(unbeaten_file(cli) | {"name": "mine"}))
    Path("edited.json").write_text(json.dumps(unbeaten_file(cli, R_c3=0.47)))
    assert CLAIM in cli("machine birdcage:4 --machine same.json").out
    assert CLAIM not in cli("machine birdcage:4 --machine edited.json").out


@pytest.mark.parametrize(
    "options",
    ["--set R_c3=4700", "--tolerance 5%", "--controller nano", "--ohms 1M", "--ohms 100", "a1 c3", "pass"],
)
def test_a_kit_that_the_proof_does_not_cover_is_promised_nothing(cli, options):
    assert own_opening() != "a1"
    assert CLAIM not in guide(cli, f"--machine unbeaten {options}")


def test_the_promise_rules_out_the_nearest_resistors_that_are_sold(cli):
    # The nearest to this kit's 2,289 Ω is 2,260 Ω, which is 1.3% off.
    assert "each resistor must be within 1% of its listed value" in guide(
        cli, "--machine unbeaten --ohms 4k7"
    )


def test_a_position_from_its_own_game_is_covered(cli):
    assert f"{CLAIM} from here" in guide(cli, f"{own_opening()} a1 --machine unbeaten")


def test_another_rule_voids_the_promise(cli):
    Path("least.json").write_text(json.dumps(unbeaten_file(cli) | {"selector": "least"}))
    assert CLAIM not in cli("machine birdcage:4 --machine least.json").out


@pytest.mark.parametrize(
    ("settings", "is_promised"),
    [
        ({}, True),
        ({"ohms": "10k", "volts": "5"}, True),
        ({"real": True, "tenths": 10}, True),
        ({"real": True, "tenths": 100}, False),
        ({"real": True, "tenths": 0, "switch": "120"}, False),
        ({"parts": {"R_c3": "0.47"}}, False),
        ({"position": "birdcage:4 a1"}, False),
    ],
)
def test_the_page_promises_only_what_is_proved(settings, is_promised):
    shown = view({"position": "birdcage:4", "machine": "unbeaten"} | settings)
    assert (CLAIM in shown["promise"]) == is_promised


def test_the_resolution_that_a_guide_asks_for_is_proved_behind_a_larger_series_resistor(cli):
    bench = ha.build(CAGE.start(), machine="unbeaten", ohms=1000, supply=24).bench
    assert bench.series_ohms > 2000  # so that it stays cool
    resolution = resolution_needed(bench.machine, bench.series_ohms) / 24
    ohms, gains = values_of(as_json(cli("machine birdcage:4 --machine unbeaten --json")))
    assert certify(CAGE, ohms, gains, tolerance=0.01, resolution=resolution, series=bench.series_ohms / 1000)
