import io
import json
import random
import re
import shlex
import sys

import pytest

import hexanalog as ha

from helpers import FLOATING_ISLAND, SOLVERS, as_json
from helpers.breadboard import stock


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize(
    ("game", "moves"), [("hex:3", "b2 a1"), ("birdcage:4", "a1 b4 e3 d6"), FLOATING_ISLAND.split(" ", 1)]
)
def test_inspect_gives_what_the_meter_shows(cli, solver, game, moves):
    _, board = stock(game)
    report = as_json(cli(f"inspect {moves} --json --solver {solver} --kit", board.folder))
    meter = board.measure(board.assembled(), moves.split())
    ideal = ha.read(ha.position(f"{game} {moves}"), "exact")
    assert {node: volts or 0 for node, volts in report["voltages"].items()} == pytest.approx(meter, abs=1e-6)
    assert {probe["node"]: probe["hole"] for probe in report["probes"]} == board.holes
    assert tuple(report["candidates"]) == ideal.candidates
    floating = {probe["node"] for probe in report["probes"] if probe["volts"] is None}
    assert floating == {node for node, volts in ideal.voltages.items() if volts is None}


@pytest.mark.parametrize(
    ("game", "line", "phrase"),
    [
        ("hex:3", "hex:3 b2 --tables --equations --plot a.svg --csv a.csv", "From the board as built: wire"),
        ("birdcage:3", FLOATING_ISLAND, "floats"),
        ("birdcage:3", "e1 a1 e3 a3 e5 a5 --plot a.svg --tables", "Short"),
        ("birdcage:3", "a1 a3 c1 c3 e1 --plot a.svg", "Cut"),
    ],
)
def test_inspect_shows_a_kit_in_any_position(cli, game, line, phrase):
    outcome = cli(f"inspect {line} --solver ideal --kit", stock(game)[1].folder)
    assert outcome.status == 0, outcome.err
    assert phrase in outcome.out, outcome.err


@pytest.mark.parametrize(
    ("line", "cause"), [("hex:3 a1", "kit is for hex:4"), ("hex:4 a1", "lacks"), ("--ohms 1k", "--ohms")]
)
def test_what_the_kit_cannot_do_is_refused(cli, line, cause):
    outcome = cli(f"inspect {line} --kit", stock("hex:4 b2 c3 a1")[1].folder)
    assert outcome.status == 2
    assert cause in outcome.err


class Builder(io.StringIO):
    """Reads the screen, changes the holes that it names, and types moves and what the meter shows."""

    def __init__(self, board, moves):
        super().__init__()
        self.board = board
        self.moves = moves
        self.parts = board.assembled()

    def follow(self):
        screen = " ".join(self.getvalue().split())
        self.seek(self.truncate(0))
        for verb, one, other in re.findall(r"On the board: (\w+) .*?(\d+:\S+) \w+ (\d+:\S+)\.", screen):
            if verb == "pull":
                (name,) = (n for n, row in self.parts.items() if (row["from"], row["to"]) == (one, other))
                del self.parts[name]
            else:
                kind = "wire" if verb == "wire" else "resistor"
                self.parts[one] = {"kind": kind, "ohms": 10_000, "from": one, "to": other}
        assert "far from" not in screen
        assert "Perfect parts" not in screen
        return screen

    def readline(self):
        if asked := re.search(r"(\S+) at (\S+) \(expect \S+ V\)>$", self.follow()):
            assert self.board.holes[asked[1]] == asked[2]
            return f"{self.board.measure(self.parts)[asked[1]] * 1000:.7f} mV\n"
        return f"{self.moves.pop(0)}\n" if self.moves else ""


@pytest.mark.parametrize(
    ("game", "side"), [("hex:3", "white"), ("birdcage:3", "cut"), ("birdcage:3", "short")]
)
def test_a_whole_game_at_the_bench(cli, monkeypatch, game, side):
    kit, board = stock(game)
    first, *rest = random.Random(0).sample(kit.position.legal_moves, len(kit.position.legal_moves))
    builder = Builder(board, [first, "undo", *rest, first])
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdin", builder)
        patch.setattr(sys, "stderr", builder)
        outcome = cli(f"play --as {side} --solver ideal --json --kit", board.folder)
    builder.follow()
    report = json.loads(outcome.out)
    assert report["winner"]
    assert board.measure(builder.parts) == pytest.approx(
        board.measure(board.assembled(), report["moves"]), abs=1e-6
    )


@pytest.fixture
def play(cli, monkeypatch):
    def typed(game, line, *inputs):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{text}\n" for text in inputs)))
        return cli(f"play {line} --solver ideal --kit", stock(game)[1].folder)

    return typed


def test_the_readings_choose_the_move(play):
    # c5 lies between alpha and c4, and these readings put the greatest drop across it.
    volts = {"a2": 0.8, "c2": 0.8, "e2": 0.8, "a4": 1.7, "c4": 1.2, "e4": 1.7, "alpha": 2.5}
    order = re.findall(r"^(\w+) at ", play("birdcage:3", "--as short", *[""] * 7).out, re.MULTILINE)
    outcome = play("birdcage:3", "--as short", " ".join(f"{volts[node]} V" for node in order))
    assert "Cut plays c5, by your readings" in outcome.out
    assert "c4 is far from" in outcome.out


def typed_on_a_nano_kit(cli, monkeypatch, line, supply, count=None):
    """The screen, after so many of the meter's readings of Hex with these moves, and then `rest`."""
    _, board = stock("hex:3", "nano")
    moves = line.split()
    volts = board.measure(board.assembled(), moves, supply)
    free = [cell for cell in ha.game("hex:3").sites if cell not in moves]
    typed = [f"{volts[cell]:.3f}" for cell in free[:count]]
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join([*typed, *["rest"] * bool(count), "quit\n"])))
    return cli(f"play {line} --as white --solver ideal --kit", board.folder).out


@pytest.mark.parametrize("supply", [4.2, 4.6, 5.25])
def test_real_usb_draws_no_warning(cli, monkeypatch, supply):
    screen = typed_on_a_nano_kit(cli, monkeypatch, "c3 a2", supply)
    assert "by your readings" in screen
    assert "far from" not in screen


@pytest.mark.parametrize("count", [1, 2, 4])
def test_expected_values_are_taken_on_the_supply_that_the_readings_show(cli, monkeypatch, count):
    screen = typed_on_a_nano_kit(cli, monkeypatch, "c3 a2", 4.2, count)
    assert "by your readings" in screen
    assert "Perfect parts" not in screen


def test_the_printed_bands_hold_on_real_usb(cli):
    _, board = stock("birdcage:3", "nano")
    volts = board.measure(board.assembled(random.Random(0)), ["a5", "c5"], 4.6)
    table = cli("inspect a5 c5 --solver ideal --kit", board.folder).out
    bands = re.findall(r"(?m)^ *(\w+) +\d+:\S+ +\S+ +(\S+) to (\S+)%", table)
    assert {node for node, _, _ in bands} == set(volts)
    for node, low, high in bands:
        assert float(low) <= 100 * volts[node] / volts["supply"] <= float(high)


def test_slips_at_the_meter_cost_nothing(play):
    outcome = play("hex:3", "--as white --json", "two", "2410", "1 " * 10, "0,3", "back", "", "rest")
    assert as_json(outcome)["moves"] == ["b2"]
    assert all(cause in outcome.err for cause in ("not a voltage", "impossible", "only 9 are left"))


@pytest.mark.parametrize("game", ["hex:3", "birdcage:3"])
def test_a_dead_board_does_not_end_the_program(play, game):
    outcome = play(game, "", "a1", *["0"] * 9)
    assert outcome.status == 0
    assert "Check the wires" in outcome.out


def test_a_game_at_the_bench_can_be_resumed(play, cli):
    last = play("hex:4 b2 c3 a1", "", "d4", "rest").out.splitlines()[-1]
    resumed = as_json(cli("play --json", *shlex.split(last.partition("hexanalog play ")[2])))
    assert resumed["moves"][:4] == ["b2", "c3", "a1", "d4"]
    assert len(resumed["moves"]) == 5
