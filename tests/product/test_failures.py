"""A failure heals, or else it names its cause and its remedy, and the work so far is kept."""

import errno
import json
import os
import runpy
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import hexanalog as ha
from hexanalog.experiments import cluster

from helpers import as_json, python

COMPILING = """
from hexanalog.basics.compiled import compiled
def double(number):
    return 2 * number
print(compiled(double)(21), "loaded" if compiled(double).stats.cache_hits else "compiled")
"""
# It plays the first free cell, and misbehaves whenever it is White with a stone on the board.
ENGINE = """
import sys, time
for line in sys.stdin:
    command, *words = line.split()
    answer = ""
    if command == "clear_board":
        taken, own_moves = set(), 0
    if command == "play":
        taken.add(words[1])
    if command == "genmove":
        answer = next(c + r for r in "123" for c in "abc" if c + r not in taken)
        taken.add(answer)
        own_moves += 1
        if words == ["white"] and own_moves == 2:
            {misdeed}
    print("=", answer, end="\\n\\n", flush=True)
"""


def engine(source):
    Path("engine.py").write_text(source)
    return f"gtp:{shlex.quote(sys.executable)} -S engine.py"


def python_on_a_small_disk(size, *arguments, env=None):
    """A process that finds the disk full once a file has so many bytes."""
    resource = pytest.importorskip("resource")

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    # Without -B, Python would leave bytecode that is cut short, and later imports would fail on it.
    return python("-B", *arguments, env=env, preexec_fn=limit_files)


@pytest.fixture
def run_compiling(tmp_path, monkeypatch, capsys):
    """Runs `script.py`, and gives what it prints. Its function is new each time, as in a new process."""
    monkeypatch.setattr("numba.core.config.CACHE_DIR", str(tmp_path / "cache"))
    script = tmp_path / "script.py"
    script.write_text(COMPILING)

    def run():
        runpy.run_path(str(script), run_name="__main__")
        return "".join(capsys.readouterr())

    return run


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_damaged_cache_of_machine_code_heals(run_compiling, tmp_path, suffix):
    run_compiling()
    (file,) = tmp_path.glob(f"cache/*/*.{suffix}")
    whole = file.read_bytes()
    for length in (0, len(whole) // 2):
        file.write_bytes(whole[:length])
        assert run_compiling() == "42 compiled\n"
    assert run_compiling() == "42 loaded\n"


def test_a_full_disk_neither_stops_compiling_nor_brings_old_code_back(run_compiling, tmp_path):
    run_compiling()
    script = tmp_path / "script.py"
    script.write_text(COMPILING.replace("2 * number", "10 * number"))
    done = python_on_a_small_disk(3000, script, env={"NUMBA_CACHE_DIR": str(tmp_path / "cache")})
    assert done.stdout == "210 compiled\n"
    assert done.stderr == ""
    assert run_compiling() == "210 compiled\n"


def test_data_that_ends_too_soon_is_not_taken_for_ctrl_c(cli, monkeypatch):
    def cut_short(*_, **__):
        raise EOFError("Ran out of input")

    monkeypatch.setattr(ha, "match", cut_short)
    outcome = cli("match hex:3 random random")
    assert outcome.status == 3
    assert "Ran out of input" in outcome.err


@pytest.mark.parametrize(
    ("option", "file"), [("--out run.jsonl", "run.jsonl"), ("--records games.sgf", "hexanalog-match-1.jsonl")]
)
def test_a_match_that_fills_the_disk_says_how_to_resume(cli, option, file):
    line = "match hex:4 random random --games 200 --json"
    done = python_on_a_small_disk(5000, "-m", "hexanalog", *line.split(), *option.split())
    assert done.returncode == 3
    assert f"Can't write '{option.split()[1]}': file too large." in done.stderr
    assert f"resume with --out {file}" in done.stderr
    assert json.loads(done.stdout)["games"] == 200

    kept = [json.loads(row) for row in Path(file).read_text().splitlines()]
    assert 20 < len(kept) < 200
    assert as_json(cli(f"{line} --out {file}")) == as_json(cli(line))


def test_a_disk_that_is_found_full_at_the_end_still_gives_the_games(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(ha.SolverError, match=r"run\.jsonl': no space left on device") as failure:
        ha.match("hex:3", "random", "random", games=4, out=tmp_path / "run.jsonl")
    assert failure.value.match.games == 4


@pytest.mark.parametrize(
    ("misdeed", "cause"),
    [
        ("sys.exit(1)", "crashed"),
        ("time.sleep(60)", "no answer"),
        ("answer = 'a1'", "illegal move 'a1'"),
        ("answer = 'invalid'", "illegal move 'invalid'"),
        ("print('? lost', end='\\n\\n', flush=True); continue", "refused"),
    ],
)
def test_an_engine_forfeits_the_game_in_which_it_fails_and_plays_the_next(cli, misdeed, cause):
    player = engine(ENGINE.format(misdeed=misdeed))
    result = ha.match("hex:3", "random", player, games=2, forfeit=True, move_seconds=1.5)
    forfeited, played_out = result.played
    assert result.forfeits == (0, 1)
    assert forfeited.winner == 0
    assert len(forfeited.moves) == 3
    assert cause in forfeited.forfeit
    assert played_out.forfeit is None
    assert result.position(2).winner


def test_forfeits_are_counted_apart_in_each_report(cli):
    player = engine(ENGINE.format(misdeed="sys.exit(1)"))
    line = "match hex:3 --games 6 --forfeit --records games.sgf --plot chart.svg"
    text = " ".join(cli(line, player, "perfect", "--opening", 0).out.split())
    assert "A forfeited 3 games and B 0. Without those, A won 0 and B 3." in text
    assert "The first forfeit was in game 2. The engine" in text
    assert Path("games.sgf").read_text().count("RE[B+Forfeit]") == 3
    assert "A forfeited 3 games" in Path("chart.svg").read_text()
    assert len(ha.position("games.sgf", number=2).moves) == 3


def test_a_stopped_match_suggests_forfeits_and_resumes_with_them_on_any_number_of_jobs(cli):
    player = engine(ENGINE.format(misdeed="sys.exit(1)"))
    line = "match hex:3 --json --records games.sgf"
    stopped = cli(line, player, "random")
    assert stopped.status == 3
    assert "add --forfeit" in stopped.err

    resume = f"{line} --out hexanalog-match-1.jsonl"
    cli(f"{resume} --forfeit --games 4", player, "random")
    resumed = as_json(cli(f"{resume} --forfeit --games 8 --jobs 2", player, "random"))
    assert resumed["forfeits"] == [4, 0]
    assert resumed == as_json(cli(f"{resume} --games 8", player, "random"))
    assert resumed == as_json(cli(f"{line} --forfeit --games 8", player, "random"))


def test_an_engine_that_cannot_start_a_game_forfeits_nothing(cli):
    outcome = cli("match hex:3 random --forfeit --json", engine("raise SystemExit('no licence')"))
    assert outcome.status == 3
    assert "no licence" in outcome.err
    assert "--forfeit" not in outcome.err
    assert json.loads(outcome.out)["games"] == 0


def test_an_engine_that_dies_after_its_game_does_not_forfeit_the_next(cli):
    player = engine(ENGINE.format(misdeed="print('= resign', end='\\n\\n', flush=True); sys.exit(1)"))
    assert ha.match("hex:3", "random", player, games=4, forfeit=True).forfeits == (0, 0)


def test_a_python_player_forfeits_only_the_games_in_which_it_cheats():
    class Corner(ha.Player):
        batched = True

        def choose(self, position, chance):
            return "a1" if position.turn == 1 else position.legal_moves[0]

    result = ha.match("hex:3", "random", Corner(), games=200, forfeit=True)
    blocked = [game.number for game in result.played if game.starter == 0 and game.moves[0] == "a1"]
    assert blocked
    assert [game.number for game in result.played if game.forfeit] == blocked


@pytest.fixture
def small_cluster(monkeypatch):
    """The address of a scheduler in a process of its own, that process, and that of its only worker."""
    pytest.importorskip("distributed")
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 2)
    serving = """
import distributed, sys
with distributed.LocalCluster(
    n_workers=0, host="127.0.0.1", dashboard_address=None, scheduler_port=0
) as cluster:
    print(cluster.scheduler_address, flush=True)
    cluster.wait_for_workers(1)
    print("ready", flush=True)
    sys.stdin.read()
"""
    quiet = {"stderr": subprocess.DEVNULL, "text": True}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", serving], **pipes, **quiet) as scheduler:
        address = scheduler.stdout.readline().strip()
        options = ["--no-nanny", "--no-dashboard", "--nthreads=1", "--host=127.0.0.1"]
        command = [sys.executable, "-m", "distributed.cli.dask_worker", address, *options]
        with subprocess.Popen(command, **quiet) as worker:
            scheduler.stdout.readline()
            yield address, scheduler, worker
            worker.kill()
        scheduler.kill()


def match_that_loses(process, address):
    def lose_it(done, total):
        if done == 4:
            process.kill()

    ha.match("hex:3", "mcts:10", "random", games=1000, scheduler=address, progress=lose_it)


def test_losing_the_last_worker_is_told_and_ends_the_match(small_cluster, monkeypatch):
    address, _, worker = small_cluster
    monkeypatch.setattr(cluster, "_WORKER_SECONDS", 2)
    with (
        pytest.warns(ha.Notice, match="has no workers. Waiting"),
        pytest.raises(ha.SolverError, match=f"Start one with `dask worker {address}`") as failure,
    ):
        match_that_loses(worker, address)
    assert failure.value.match.games >= 4


def test_losing_the_scheduler_ends_the_match(small_cluster):
    address, scheduler, _ = small_cluster
    with pytest.raises(ha.SolverError, match="stopped answering"):
        match_that_loses(scheduler, address)


def test_ctrl_c_ends_the_wait_for_a_worker_quietly(small_cluster):
    address, _, worker = small_cluster
    worker.kill()
    line = f"-m hexanalog match hex:3 random random --scheduler {address}"
    with subprocess.Popen([sys.executable, *line.split()], stderr=subprocess.PIPE, text=True) as run:
        assert run.stderr.readline().startswith("Warning: The Dask scheduler")
        run.send_signal(signal.SIGINT)
        errors = run.stderr.read()
    assert "Traceback" not in errors
    assert errors.endswith("Stopped after 0 of 100 games.\n")
    assert run.returncode == 130
