"""The netlists, pictures, notebooks and manual stay true."""

import doctest
import inspect
import re
import shlex
from pathlib import Path

import pytest

import hexanalog as ha
from hexanalog.games.registry import GAMES, Family
from hexanalog.machines.registry import MACHINES
from hexanalog.web import board

from helpers import ROOT, lit_by_plain_ngspice, needs_ngspice, printed_voltages
from scripts.examples import NOTEBOOKS, generated_files, run_notebook

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("n*/README.md")), *sorted((ROOT / "docs").glob("*.md"))]


@needs_ngspice
def test_generated_files_are_current():
    expected = generated_files()
    shipped = [*ROOT.glob("netlists/*.cir"), *ROOT.glob("docs/pictures/*")]
    assert {
        path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8") for path in shipped
    } == expected, "run `make examples`"


@needs_ngspice
def test_the_netlists_give_the_voltages_that_their_page_works_out():
    rows = re.findall(
        r"^\| `(\S+\.cir)`.*`(n_\w+)` = (−?[\d/]+) V",
        (ROOT / "netlists/README.md").read_text(encoding="utf-8"),
        re.MULTILINE,
    )
    lamps = re.findall(
        r"^\| `(\S+\.cir)`.*`lamp_(\w+)` lights",
        (ROOT / "netlists/README.md").read_text("utf-8"),
        re.MULTILINE,
    )
    assert len(rows) + len(lamps) == len(list(ROOT.glob("netlists/*.cir")))
    for name, site in lamps:
        assert lit_by_plain_ngspice(ROOT / "netlists" / name) == [site]
    for name, node, value in rows:
        top, _, bottom = value.replace("−", "-").partition("/")
        assert printed_voltages(ROOT / "netlists" / name)[node] == pytest.approx(
            int(top) / int(bottom or 1), rel=1e-5
        )


@needs_ngspice
@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.name)
def test_a_notebook_runs_and_shows_pictures(path):
    outputs = [output for cell in run_notebook(path).cells for output in cell.get("outputs", [])]
    assert any("image/svg+xml" in output.get("data", {}) for output in outputs)
    assert not [output.text for output in outputs if output.get("name") == "stderr"]


@needs_ngspice
@pytest.mark.parametrize("page", PAGES, ids=lambda path: str(path.relative_to(ROOT)))
def test_a_page_s_sessions_commands_and_links_work(cli, page):
    text = page.read_text(encoding="utf-8")
    for name, content in re.findall(r"`([\w.-]+)`:\n\n```\w*\n(.*?)```", text, re.DOTALL):
        Path(name).write_text(content, encoding="utf-8")
    shell = "".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL))
    for command in re.findall(r"^hexanalog ((?!play|serve|.*--seconds 3000).*)$", shell, re.MULTILINE):
        outcome = cli("", *shlex.split(command, comments=True))
        assert outcome.status == 0, (command, outcome.err)
    session = doctest.DocTestParser().get_doctest(text.replace("```", ""), {}, page.name, str(page), 0)
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(session).failed == 0
    for target in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (page.parent / target).exists(), target


@needs_ngspice
@pytest.mark.parametrize("name", [name for name in ha.__all__ if name.islower()])
def test_a_docstring_gives_each_argument_the_result_and_an_example_that_runs(cli, name):
    text = inspect.getdoc(function := getattr(ha, name))
    assert re.findall(r"(?m)^    \*?(\w+): ", text.partition("Returns:")[0]) == [
        *inspect.signature(function).parameters
    ]
    failed, tried = doctest.DocTestRunner().run(
        doctest.DocTestParser().get_doctest(text, {"ha": ha}, name, None, 0)
    )
    assert failed == 0
    assert "Returns:" in text
    assert bool(tried) or name == "claims"


@needs_ngspice
@pytest.mark.parametrize("name", ["Machine", "Position", "Game", "Circuit"])
def test_the_examples_of_a_class_s_methods_run(cli, name):
    found = doctest.DocTestFinder().find(getattr(ha, name), name, module=False, globs={"ha": ha})
    failed, tried = map(sum, zip(*map(doctest.DocTestRunner().run, found), strict=True))
    assert failed == 0
    assert tried


@needs_ngspice
def test_the_manual_s_new_game_needs_only_its_line_in_the_registry(cli, monkeypatch):
    text = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    names = {"Family": Family}
    for example in doctest.DocTestParser().get_examples(text.replace("```", "")):
        exec(example.source, names)
    monkeypatch.setitem(GAMES, "cylinder", eval(re.search(r'"cylinder": (Family\(.*?\))`', text)[1], names))
    for line in (
        "inspect cylinder:4 b2 --plot field.svg",
        "inspect cylinder:4 b2 --plot parts.svg --schematic",
        "compare cylinder:4 --random 10",
        "export cylinder:4 b2 -o game.json",
        "review game.json",
        "solve cylinder:3",
        "match cylinder:4 machine mcts:20 --games 4",
        "build cylinder:3 --out kit",
        "tolerance cylinder:3 a1 --builds 100",
    ):
        assert cli(line).status == 0, line
    assert board.view({"position": "cylinder:4 b2"})["to_play"] == "white"


def test_the_manual_s_new_machine_needs_only_its_line_in_the_registry(cli, monkeypatch):
    text = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    names = {}
    for example in doctest.DocTestParser().get_examples(text.replace("```", "")):
        exec(example.source, names)
    monkeypatch.setitem(MACHINES, "loose-sides", names["loose_sides"])
    assert "R_a1_top n_a1 n_minus 4\n" in cli("netlist hex:2 --machine loose-sides").out
    assert "machine:loose-sides (A)" in cli("match hex:4 machine:loose-sides random --games 2").out
