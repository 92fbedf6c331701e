"""A short pass through each dependency. CI runs it again on their lowest versions, and without pyamg."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import hexanalog as ha
from hexanalog.basics.shell import join_command, split_command
from hexanalog.solvers import ideal

from helpers import needs_ngspice, python
from helpers.workbench import serving


@needs_ngspice
@pytest.mark.parametrize(
    ("line", "shows"),
    [
        ("--help", "inspect"),
        ("inspect --help", "--machine"),
        ("inspect hex:5 --plot field.png --tables", "Black plays c3"),
        ("compare birdcage:3 --random 3 --plot errors.svg", "agree"),
        ("match hex:3 machine machine --games 4 --jobs 2 --out run.jsonl", "2: 50.0%"),
        ("pairing hex:2", "has a pairing"),
        ("dual birdcage:2", "is self-dual"),
        ("inspect graph:names.csv", "Doe, K"),
    ],
)
def test_a_command_runs(cli, line, shows):
    Path("names.csv").write_text("from;to\nalpha;Doe, K\nDoe, K;beta\n")
    outcome = cli(line)
    assert outcome.status == 0, outcome.err
    assert shows in outcome.out, outcome.err


@needs_ngspice
def test_the_workbench_answers():
    with serving() as server:
        assert server.ask("view", position="hex:5")["move"] == "c3"


def test_a_large_board_is_solved_without_pyamg(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyamg", None)
    monkeypatch.setattr(ideal, "_MULTIGRID_FROM", 10)
    monkeypatch.setattr(ideal, "_WIDEST_BAND", 0)
    with pytest.warns(ha.Notice, match=r"\[large\]"):
        assert ha.read(ha.position("hex:15"), "ideal").move == "h8"


@pytest.mark.parametrize(
    "line",
    [
        "inspect hex:9 --tables --plot out.svg --csv a.pdf",
        "match hex:3 random random --games 4 --records out.svg.sgf",
        "tolerance hex:3 --builds 9 --plot out.svg",
    ],
)
def test_a_closed_pipe_loses_no_file_and_ends_quietly(tmp_path, line):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "hexanalog", *line.split()]
    done = subprocess.run(command, cwd=tmp_path, stdout=writer, stderr=writer, check=False)
    os.close(writer)
    assert done.returncode == 0
    assert len(list(tmp_path.glob("out.svg*"))) == 1


@needs_ngspice
@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system has no fork")
def test_a_forked_pool_reads_after_its_parent_has():
    script = """
import multiprocessing, threading, hexanalog as ha
def move(size):
    return ha.read(ha.position(f"hex:{size}"), "ngspice").move
move(3)
threading.Thread(target=lambda: [move(7) for _ in iter(int, 1)], daemon=True).start()
for _ in range(15):
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(move, [3, 5, 7, 9]).get(30) == ["b2", "c3", "d4", "e5"]
print("done", flush=True)
import os; os._exit(0)
"""
    assert python("-c", script).stdout == "done\n"


def test_a_windows_command_keeps_its_backslashes(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    words = [r"C:\Program Files\mohex.exe", "--config", r"d:\o'neil\a.htp"]
    command = r"""\"C:\Program Files\mohex.exe" --config d:\o'neil\a.htp"""[1:]
    assert split_command(command) == words
    assert join_command(words) == command
