"""Which files a command may replace without --force."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import platformdirs
import pytest

import hexanalog as ha
from hexanalog.basics import receipts
from hexanalog.basics.files import write_atomically

PRECIOUS = [
    "machine hex:3 --set R_a1_b1=2 -o work.json",
    "tune hex:3 --against random --seconds 0 --jobs 1 -o work.json",
    "match hex:3 random random --games 2 --records work.json",
    "match hex:3 random random --games 2 --out work.json",
    "play hex:3 a1 --solver ideal --save work.json",
    "play tank --solver ideal --save work.json",
]
WRITERS = [
    "machine hex:4 -o work.json",
    "tune hex:4 --against random -o work.json",
    "match hex:4 random random --records work.json",
    "export hex:4 b2 -o work.json",
]


@pytest.fixture
def cache(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("HEXANALOG_CACHE", str(folder))
    return folder


@pytest.mark.parametrize("first", PRECIOUS)
def test_costly_work_is_replaced_by_no_command_and_is_refused_before_the_work(cli, monkeypatch, first):
    with Path(os.devnull).open() as keyboard:
        monkeypatch.setattr("sys.stdin", keyboard)
        assert cli(first).status == 0
    work = Path("work.json").read_bytes()
    monkeypatch.setattr(ha, "tune", None)
    monkeypatch.setattr(ha, "match", None)
    for second in WRITERS:
        outcome = cli(second)
        assert outcome.status == 2, second
        assert "--force" in outcome.err
        assert Path("work.json").read_bytes() == work


def test_a_machine_file_is_replaced_when_forced(cli):
    cli("machine hex:3 -o work.json")
    assert cli("machine hex:4 -o work.json --force").status == 0
    assert ha.machine(ha.game("hex:4"), "work.json").name == "work"


def test_the_same_machine_may_be_written_again(cli):
    cli("machine hex:3 -o work.json")
    assert cli("machine hex:3 -o work.json").status == 0


def test_save_keeps_another_machine(tmp_path):
    machine = ha.machine(ha.game("hex:3"))
    machine.save(tmp_path / "work.json")
    with pytest.raises(ha.InputError, match="force=True"):
        machine.with_parts({"R_a1_b1": 2}).save(tmp_path / "work.json")


def test_records_that_a_result_file_can_give_again_are_replaced(cli):
    line = "match hex:3 random random --out run.jsonl --records games.sgf --games"
    cli(line, 2)
    assert cli(line, 4).status == 0
    assert Path("games.sgf").read_text().count("GN[") == 4


def test_our_own_output_is_replaced_where_files_keep_nothing_but_their_bytes(cli):
    cli("inspect hex:3 --solver ideal --plot out.svg")
    picture = Path("out.svg").read_bytes()
    Path("out.svg").unlink()
    Path("out.svg").write_bytes(picture)
    assert cli("inspect hex:4 --solver ideal --plot out.svg").status == 0
    assert Path("out.svg").read_bytes() != picture


def test_a_copy_that_the_user_made_is_the_user_s(cli):
    cli("netlist hex:3 -o out.cir")
    shutil.copy("out.cir", "kept.cir")
    assert cli("netlist hex:4 -o kept.cir").status == 2


def test_a_file_is_known_by_any_path_to_it(cli):
    cli("netlist hex:3 -o out.cir")
    assert cli("netlist hex:4 -o", Path("out.cir").resolve()).status == 0


def test_a_cache_that_cannot_be_written_fails_no_command(cli, monkeypatch):
    Path("no-folder").write_text("a file")
    monkeypatch.setenv("HEXANALOG_CACHE", "no-folder")
    assert cli("netlist hex:3 -o out.cir").status == 0
    assert "--force" in cli("netlist hex:4 -o out.cir").err


def test_a_user_with_no_home_can_write(cli, monkeypatch):
    def homeless(*_, **__):
        raise RuntimeError("could not determine the home directory")

    monkeypatch.delenv("HEXANALOG_CACHE")
    monkeypatch.setattr(platformdirs, "user_cache_dir", homeless)
    assert cli("netlist hex:3 -o out.cir").status == 0
    assert cli("netlist hex:4 -o out.cir").status == 2


def test_the_cache_is_bounded_and_keeps_the_latest(tmp_path, cache, monkeypatch):
    monkeypatch.setattr(receipts, "MOST_RECEIPTS", 10)
    for number in range(35):
        for receipt in cache.glob("receipts/*"):  # a file system's clock may be coarse
            os.utime(receipt, (0, receipt.stat().st_mtime - 10))
        write_atomically(tmp_path / f"{number}.txt", b"old")
        assert len(list(cache.glob("receipts/*"))) <= 10
    for number in range(30, 35):
        assert receipts.has_receipt(tmp_path / f"{number}.txt", b"old")


def test_writers_at_the_same_time_lose_no_receipt(tmp_path, cache):
    def write(number):
        write_atomically(tmp_path / f"{number % 4}.txt", str(number).encode())

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(write, range(100)))
    assert len(list(cache.glob("receipts/*"))) == 100
