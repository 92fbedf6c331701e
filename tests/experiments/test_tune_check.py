"""`tune` hands over only values that pass its closing check, loses no work, and keeps to its memory."""

import json
import signal
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

import hexanalog as ha
from hexanalog.experiments.tune import check, tuning
from hexanalog.experiments.tune.survey import survey
from hexanalog.experiments.tune.training import TrainingSet
from hexanalog.experiments.workers import Workers

from helpers import as_json

HEX = ha.game("hex:5")
SHANNON = ha.machine(HEX)
# It wins about four games in five against Shannon's.
STRONG = ha.machine(HEX, "two-sheet").with_name("tuned")
WEAK = SHANNON.with_selector(lambda position, signals: next(iter(signals))).with_name("tuned")
# With every resistor doubled, it plays the very same games.
EQUAL = SHANNON.with_parts({name: 2 for name in SHANNON.wiring.names if name.startswith("R_")}).with_name(
    "tuned"
)
TUNE = "tune hex:5 --against machine --jobs 1 -o best.json"


@pytest.fixture
def finding(monkeypatch):
    """Makes the search find a given machine in its only round, after which it does what it is told."""
    monkeypatch.setattr(check, "MOST_GAMES", 200)

    def find(machine, then=lambda: None):
        def rounds(*_, **__):
            yield machine, "news", {}
            then()

        monkeypatch.setattr(tuning, "on_games", rounds)
        monkeypatch.setattr(tuning, "on_every_line", rounds)

    return find


class Unbatched(ha.Player):
    """Shannon's machine, a game at a time, so that the check looks at the clock after each."""

    def choose(self, position, chance):
        return ha.read(position, "ideal").move


def interrupt(*_, **__):
    raise KeyboardInterrupt


def values(machine):
    return machine.wiring.value.tolist()


def stored(path):
    return values(ha.machine(HEX, path))


def test_stronger_values_are_taken_and_leave_no_other_file(cli, finding):
    finding(STRONG)
    report = as_json(cli(f"{TUNE} --json"))
    assert report["check"] == "stronger"
    assert stored("best.json") == values(STRONG)
    assert list(Path().iterdir()) == [Path("best.json")]


@pytest.mark.parametrize(("found", "verdict"), [(WEAK, "weaker"), (EQUAL, "unclear")])
def test_values_that_are_not_clearly_stronger_are_set_aside(finding, found, verdict):
    finding(found)
    with pytest.warns(ha.Notice, match="keeps the values that it had"):
        result = ha.tune(HEX, "machine", jobs=1)
    assert result.check == verdict
    assert values(result.machine) == values(SHANNON)
    assert result.machine.selector.name == SHANNON.selector.name
    assert result.unproven == found
    assert result.strengths[0].after.value == 0.5


def test_a_few_games_are_no_evidence_however_well_they_go(cli, finding, monkeypatch):
    finding(STRONG)
    monkeypatch.setattr(check, "MOST_GAMES", 98)
    outcome = cli(f"{TUNE} --json")
    assert as_json(outcome)["check"] == "too few games"
    assert "more --seconds" in outcome.err
    assert stored("best.json") == values(SHANNON)
    assert stored(as_json(outcome)["unproven"]) == values(STRONG)


def test_the_check_gets_its_games_though_the_last_round_used_up_the_time(finding):
    finding(STRONG)
    result = ha.tune(HEX, Unbatched(), jobs=1, seconds=0)
    assert result.strengths[0].after.trials >= 100


def test_ctrl_c_still_checks_the_values(cli, finding):
    finding(STRONG, then=interrupt)
    outcome = cli(f"{TUNE} --json")
    assert outcome.status == 130
    assert json.loads(outcome.out)["check"] == "stronger"
    assert stored("best.json") == values(STRONG)


def test_ctrl_c_lets_no_weaker_values_through(finding):
    finding(WEAK, then=interrupt)
    with pytest.warns(ha.Notice, match="played worse"):
        result = ha.tune(HEX, "machine", jobs=1)
    assert result.machine.selector.name == SHANNON.selector.name


def test_ctrl_c_in_the_check_keeps_both_machines(cli, finding, monkeypatch):
    finding(STRONG)
    monkeypatch.setattr(check, "match", interrupt)
    outcome = cli(TUNE)
    assert outcome.status == 130
    assert stored("best.json") == values(SHANNON)
    assert stored("best-unproven-1.json") == values(STRONG)
    assert "--machine best-unproven-1.json" in outcome.out


def test_the_verdict_is_that_of_the_machine_that_is_handed_over(finding, monkeypatch):
    game = ha.game("birdcage:2")
    finding(
        ha.machine(game).with_selector(lambda position, signals: "b2" if "b2" in signals else min(signals))
    )
    monkeypatch.setattr(check, "MOST_GAMES", 10)
    with pytest.warns(ha.Notice):
        result = ha.tune(game, "perfect", jobs=1)
    assert ha.refute(game, "some", machine=result.unproven).verdict == "beaten"
    assert result.verdict == "unbeaten"


def test_a_killed_run_leaves_its_work_but_no_unchecked_output(tmp_path):
    command = [sys.executable, "-m", "hexanalog", *TUNE.split(), "--seconds=600"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        assert any("best-unproven-1.json" in line for line in process.stderr)
        process.send_signal(signal.SIGKILL)
    assert stored(tmp_path / "best.json") == values(SHANNON)
    assert stored(tmp_path / "best-unproven-1.json") != values(SHANNON)


def test_a_forced_output_and_an_earlier_run_s_work_stay_while_it_tunes(cli, finding):
    earlier = [Path("best.json"), Path("best-unproven-1.json")]
    for path in earlier:
        path.write_text("earlier")
    seen = []
    finding(STRONG, then=lambda: seen.extend(path.read_text() for path in earlier))
    cli(f"{TUNE} --force")
    assert seen == ["earlier", "earlier"]
    assert stored("best.json") == values(STRONG)
    assert Path("best-unproven-1.json").read_text() == "earlier"


def test_an_output_that_someone_changes_meanwhile_is_kept_and_so_is_the_work(cli, finding):
    finding(STRONG, then=lambda: Path("best.json").write_text("mine"))
    assert cli(TUNE).status == 2
    assert Path("best.json").read_text() == "mine"
    assert stored("best-unproven-1.json") == values(STRONG)


def test_a_survey_of_a_large_cage_takes_little_memory():
    machine = ha.machine(ha.game("birdcage:12"))
    ha.match(machine.game, machine, "perfect", games=1)  # compiling would be slow to trace

    def keep_small():
        assert tracemalloc.get_traced_memory()[1] < 100e6
        return 1.0

    tracemalloc.start()
    try:
        survey(machine, 0.002, Workers(), np.random.default_rng(0), 1, keep_small)
    finally:
        tracemalloc.stop()


def test_training_positions_are_thinned_evenly_to_fit():
    boards = np.arange(100, dtype=np.int8).repeat(2).reshape(100, 2)
    training = TrainingSet(boards, np.zeros(100, np.int8), boards > 0)  # five bytes each
    assert training.thinned_to(20).boards[:, 0].tolist() == [0, 33, 66, 99]
    assert len(training.thinned_to(500).boards) == 100


def test_a_cage_that_no_proof_could_follow_is_refused_at_once(cli):
    outcome = cli("tune birdcage:23 --against perfect -o best.json")
    assert outcome.status == 2
    assert "tune goes up to 1,000 links" in outcome.err
