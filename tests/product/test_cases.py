"""Files as other tools write them. `data/README.md` says where the answers come from."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

from helpers import ROOT, needs_ngspice
from helpers.breadboard import stock

pytestmark = needs_ngspice
FOLDER = ROOT / "tests/data/cases"
CASES = json.loads((FOLDER / "cases.json").read_text(encoding="utf-8"))
# These are refused, with their cause. Every other file must be read, or else warned of if it is listed below.
REFUSED = {"foreign-graph", "foreign-deck", "curly-quotes", "last-comma"}
# SPICE's own reading of a value stands.
WARNED_OF = {"split-number", "foreign-prefix", "inner-prefix"}
# Rare or ambiguous tables, for which the right answer and a message that names the cause are both sound.
READ_OR_EXPLAINED = {
    *(
        "two-mode",
        "neighbour-rows",
        "titled-matrix",
        "many-graphs",
        "spaced-name",
        "thousands",
        "percent-row",
    ),
    *("overload", "mode-column"),
}


def cases(wanted):
    return pytest.mark.parametrize("case", list(filter(wanted, CASES)), ids=lambda case: case["kind"])


@pytest.fixture
def run(cli):
    shutil.copytree(FOLDER, Path.cwd(), dirs_exist_ok=True)
    shutil.copytree(stock("hex:3")[1].folder, "kit3")
    return lambda line: cli("", *shlex.split(line), "--json")


def is_explained(case, outcome):
    if "or_refused" in case:
        return outcome.status == 2 and bool(re.search(case["or_refused"], outcome.err))
    return bool(re.search(case["or_warned"], outcome.err))


@cases(lambda case: case["kind"] in REFUSED | WARNED_OF)
def test_a_file_that_cannot_be_read_as_meant_gets_its_message(run, case):
    outcome = run(case["run"])
    assert is_explained(case, outcome), outcome.err


@cases(lambda case: case["kind"] not in REFUSED | WARNED_OF)
def test_a_file_gives_its_answer(run, case):
    outcome = run(case["run"])
    if case["kind"] in READ_OR_EXPLAINED and is_explained(case, outcome):
        return
    assert outcome.status in (0, 1), outcome.err
    report = json.loads(outcome.out)
    expected = case.get("expect", {})
    if "same_as" in case:
        clean = json.loads(run(case["same_as"]).out)
        expected = {field: clean[field] for field in case["fields"]}
    for field, value in expected.items():
        found = {key: report[field][key] for key in value} if isinstance(value, dict) else report[field]
        assert found == (value if isinstance(value, list | str) else pytest.approx(value, rel=1e-9))
    if "links" in case:
        assert len(report["signals"]) == case["links"]
    for name, texts in case.get("writes", {}).items():
        for text in texts:
            assert text in Path(name).read_text(encoding="utf-8")
    if "--deck" in case["run"]:
        assert outcome.err == ""
