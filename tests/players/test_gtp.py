"""The GTP engine, through a real pipe."""

import io
import os
import random
import re
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hexanalog as ha
from hexanalog.formats.gtp import (
    Command,
    Response,
    format_response,
    parse_command,
    parse_response,
    read_commands,
)

from helpers import NO_NGSPICE, SOLVERS, python

ENGINE = [sys.executable, "-m", "hexanalog", "gtp"]
REQUIRED = (
    "protocol_version name version known_command list_commands quit boardsize clear_board komi play genmove"
)


class Client:
    """It frames responses by itself, so that it shares no mistake with the engine."""

    def __init__(self, process):
        self.process = process

    def send(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def receive(self):
        message = b""
        while not message.endswith(b"\n\n"):
            line = self.process.stdout.readline()
            assert line, "the engine has gone"
            message += line
        return message[:-2].decode()

    def ask(self, line):
        self.send(line.encode() + b"\n")
        return self.receive()

    def do(self, script):
        """Runs commands that must succeed, and gives the last one's text."""
        for line in script.split(";"):
            answer = self.ask(line)
            assert answer.startswith("= "), (line, answer)
        return answer[2:]

    def rows(self):
        return [row.replace(" ", "") for row in re.findall(r"\\(.*)\\", self.do("showboard"))]


@contextmanager
def running(solver):
    # A client's engine has buffered output, so a missing flush must hang here too.
    env = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    pipe = subprocess.PIPE
    with subprocess.Popen([*ENGINE, "--solver", solver], stdin=pipe, stdout=pipe, env=env) as process:
        watchdog = threading.Timer(120, process.kill)
        watchdog.start()
        try:
            yield Client(process)
        finally:
            watchdog.cancel()
            process.kill()


@pytest.fixture(scope="module")
def engine():
    with running("ideal") as client:
        yield client


def session(script, *options, env=None):
    return python(*ENGINE[1:], *options, input=script, env=env)


def test_it_knows_the_required_commands(engine):
    listed = engine.do("list_commands").split("\n")
    assert set(REQUIRED.split()) <= set(listed)
    assert {engine.do(f"known_command {name}") for name in listed} == {"true"}
    assert engine.do("known_command fly") == "false"
    assert engine.do("komi 6.5; time_settings 60 0 0; time_left b 9 0; time_left w 8.5; name") == "hexanalog"
    assert engine.do("version") == ha.__version__


@pytest.mark.parametrize(
    ("sent", "answer"),
    [
        (b"17 protocol_version\n", "=17 2"),
        (b"0 fly\n", "?0 unknown command"),
        (b"5\n", "?5 unknown command"),
        (b"3 clear_board\r\n", "=3 "),
        (b"\n \t\r\n# interrupt\nprotocol_version # why not\n", "= 2"),
        (b" 4\tproto\x00col_\x1bvers\x7fion \n", "=4 2"),
        (b"\xef\xbb\xbfPROTOCOL_VERSION\n", "= 2"),
        (b"protocol_version # caf\xe9\n", "= 2"),
        pytest.param(b"protocol_version #" + b"x" * 200_000 + b"\n", "= 2", id="long comment"),
        pytest.param(b"8 play " + b"x " * 10_000 + b"\n", "?8 syntax error", id="many arguments"),
    ],
)
def test_a_line_gets_exactly_one_response(engine, sent, answer):
    engine.send(sent)
    assert engine.receive() == answer
    assert engine.ask("99 name") == "=99 hexanalog"


def test_an_overlong_line_is_refused_before_it_ends(engine):
    engine.send(b"6 play b " + b"a" * 70_000)
    assert engine.receive() == "?6 line too long"
    engine.send(b" quit" * 4_000_000 + b"\n")
    assert engine.do("name") == "hexanalog"


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("syntax error", ["play", "play b", "play red a1", "play b 7", "play b a1 a2", "genmove", "undo 2"]),
        ("syntax error", ["boardsize", "boardsize x", "boardsize 3.5", "boardsize ٣", "komi much"]),
        ("illegal move", ["play w b2", "play b B2", "play w d1", "play w a3", "play b swap-sides"]),
        ("illegal move", ["play w swap-pieces", "play w swap"]),
        ("unacceptable size", ["boardsize 0", "boardsize -1", "boardsize 5 101", "boardsize " + "9" * 9000]),
        ("cannot score", ["final_score"]),
        ("unknown command", ["vc-build black", "dfpn-solve-state black"]),
    ],
)
def test_a_refusal_has_the_standard_text_and_changes_nothing(engine, text, lines):
    engine.do("boardsize 3 2; play b b2")
    assert [engine.ask(line) for line in lines] == [f"? {text}"] * len(lines)
    assert engine.rows() == ["...", ".B."]
    engine.do("undo")
    assert engine.ask("undo") == "? cannot undo"


def test_showboard_is_benzene_s_diagram(engine):
    lines = engine.do("boardsize 4 3; play W b1; play WHITE C2; play black a3; showboard").split("\n")
    assert re.fullmatch("  [0-9a-f]{16}", lines.pop(2))
    assert lines == [
        "",
        " ",
        "  a  b  c  d  ",
        r" 1\.  W  .  .\1",
        r"  2\.  .  W  .\2",
        r"   3\B  .  .  .\3",
        "      a  b  c  d  ",
    ]
    lines = engine.do("boardsize 28 10; play b ab10; showboard").split("\n")
    assert lines[3].endswith("y  z  aa ab ")
    assert lines[-2] == " " * 9 + "10\\" + ".  " * 27 + "B\\10"


@pytest.mark.parametrize(
    ("move", "rows", "following"),
    [
        ("swap-pieces", ["...", "...", "W.."], "Black"),
        ("swap", ["...", "...", "W.."], "Black"),
        ("swap-sides", ["..B", "...", "..."], "White"),
        ("pass", ["..B", "...", "..."], "Black"),
        ("resign", ["..B", "...", "..."], "Black"),
    ],
)
def test_a_special_move_is_played_and_undone(engine, move, rows, following):
    assert engine.do(f"boardsize 3; play b c1; play w {move}; hexanalog-reading").startswith(following)
    assert engine.rows() == rows
    assert engine.ask("play b swap") == engine.ask("play w swap-sides") == "? illegal move"
    assert engine.do("undo; hexanalog-reading").startswith("White")
    assert engine.rows() == ["..B", "...", "..."]


@pytest.mark.parametrize("script", ["boardsize 3", "boardsize 3; play b pass", "boardsize 1; play b a1"])
def test_a_swap_needs_an_opening_to_answer(engine, script):
    engine.do(script)
    assert engine.ask("play w swap-pieces") == engine.ask("play w swap-sides") == "? illegal move"


def test_genmove_plays_and_reg_genmove_does_not(engine):
    assert engine.do("boardsize 7; reg_genmove b") == engine.do("genmove w") == "d4"
    assert engine.rows()[3] == "...W..."
    assert engine.do("clear_board; all_legal_moves").count(" ") == 48


def test_a_finished_game_takes_more_stones_but_gets_no_more_moves(engine):
    engine.do("boardsize 2; play b a1; play b a2")
    for stone in ("play w b1", "play w b2", "name"):
        answers = [engine.do(line) for line in ("genmove w", "genmove b", "reg_genmove w", "final_score")]
        assert answers == ["resign", "pass", "resign", "B+"]
        assert engine.do("hexanalog-path w") == "a1 a2"
        assert engine.do("hexanalog-candidates") == engine.do("all_legal_moves") == ""
        engine.do(stone)
    assert engine.do("hexanalog-field") == "INFLUENCE TEXT Black has won."
    engine.do("undo")
    assert engine.rows() == ["BW", "B."]


def test_the_analyses_show_a_field_worked_by_hand(engine):
    # a2 has resistors to minus at a1, b1 and the bottom, and to plus at b2 and the left: (2 − 3) / 5.
    engine.do("boardsize 2; play b a1; play b b1; play w b2")
    assert engine.do("hexanalog-voltages") == "a2 -.20"
    assert engine.do("hexanalog-field w") == "INFLUENCE a2 0.400 TEXT White plays a2 at -0.200 V (ideal)."
    assert engine.do("hexanalog-path w") == "a2 b2"
    assert engine.do("hexanalog-candidates b") == "a2"
    assert engine.do("gogui-gfx-analyze black").startswith("Black plays a2")


def test_each_announced_analysis_has_the_form_of_its_type(engine):
    cell = r"[a-e][1-4]"
    forms = {
        "pspairs": rf"({cell} -?\.\d\d ?){{18}}",
        "gfx": rf"INFLUENCE ({cell} 0\.\d+ ){{18}}TEXT .+",
        "plist": rf"({cell} ?)+",
        "string": r"(?s).+",
    }
    engine.do("boardsize 5 4; play b c2; play w b3")
    for line in engine.do("hexgui-analyze_commands").split("\n"):
        kind, _, command = line.split("/")
        if command != "final_score":
            assert re.fullmatch(forms[kind], engine.do(command.replace("%m", "b"))), line


@pytest.mark.parametrize("solver", SOLVERS)
def test_stdout_holds_only_protocol_and_quit_is_the_end(solver):
    done = session("boardsize 7\n1 genmove b\n2 quit\nname\n", "--solver", solver)
    assert done.returncode == 0
    assert done.stdout == "= \n\n=1 d4\n\n=2 \n\n"
    assert done.stderr == ""


def test_a_fallback_is_told_once_on_stderr_and_the_last_line_needs_no_ending():
    done = session("reg_genmove b\ngenmove w", env=NO_NGSPICE)
    assert done.returncode == 0
    assert done.stdout == "= f6\n\n= f6\n\n"
    assert done.stderr.count("\n") == 1


def test_it_outlives_a_missing_solver():
    done = session("genmove b\nundo\n", "--solver", "ngspice", env=NO_NGSPICE)
    assert re.fullmatch(r"\? .*ngspice.*\n\n\? cannot undo\n\n", done.stdout)


def test_benzene_s_swap_moves_no_stone():
    script = "boardsize 2\nplay b b1\nplay w swap-pieces\nplay b a2\nfinal_score\n"
    assert session(script, "--benzene-swap").stdout == "= \n\n" * 4 + "= B+\n\n"


def test_a_named_solver_limits_the_size():
    done = session("boardsize 34\nboardsize 33\n", "--solver", "exact")
    assert done.stdout == "? unacceptable size\n\n= \n\n"


def test_an_unknown_solver_is_refused_at_the_start(cli):
    outcome = cli("gtp --solver abacus")
    assert outcome.status == 2
    assert outcome.out == ""
    assert "abacus" in outcome.err


@given(st.integers(1, 5), st.integers(1, 5), st.data())
def test_any_stones_get_a_legal_answer(engine, columns, rows, data):
    cells = [f"{letter}{row + 1}" for row in range(rows) for letter in "abcde"[:columns]]
    marks = data.draw(st.lists(st.sampled_from(".BW"), min_size=len(cells), max_size=len(cells)))
    stones = [f"play {mark} {cell}" for cell, mark in zip(cells, marks, strict=True) if mark != "."]
    engine.do(";".join([f"boardsize {columns} {rows}", *stones]))
    score = engine.ask("final_score")
    for colour in "BW":
        move = engine.do(f"genmove {colour}")
        if score.startswith("="):
            assert move == ("pass" if score == f"= {colour}+" else "resign")
        else:
            assert marks[cells.index(move)] == "."
            engine.do("undo")
        assert "".join(engine.rows()) == "".join(marks)


VOCABULARY = "b w black a1 b2 c3 z9 pass swap swap-sides resign 0 2 3 -1 1e9 nan # %m"
WORDS = st.sampled_from(VOCABULARY.split())
NOISE = st.binary(max_size=12).map(lambda data: data.replace(b"\n", b""))


@given(st.data())
def test_no_line_kills_it_or_puts_it_out_of_step(engine, data):
    names = [name for name in engine.do("boardsize 3; list_commands").split() if name != "quit"]
    lines = st.tuples(st.sampled_from([*names, ""]), st.lists(WORDS.map(str.encode) | NOISE, max_size=3))
    for number, (name, arguments) in enumerate(data.draw(st.lists(lines, max_size=20))):
        engine.send(b" ".join([f"{number} {name}".encode(), *arguments]) + b"\n")
        assert re.match(rf"[=?]{number} ", engine.receive())


def test_openspiel_s_client_plays_whole_games():
    pyspiel = pytest.importorskip("pyspiel")
    from open_spiel.python.bots.gtp import GTPBot

    game = pyspiel.load_game("hex", {"board_size": 5, "swap": True})
    rng = random.Random(4)
    bot = GTPBot(game, [*ENGINE, "--solver", "ideal"])
    try:
        for seat in (0, 1, 0, 1):
            state = game.new_initial_state()
            bot.restart()
            while not state.is_terminal():
                if state.current_player() == seat:
                    action = bot.step(state)
                else:
                    legal = state.legal_actions()
                    action = legal[-1] if len(state.history()) == 1 else rng.choice(legal)  # the swap is last
                    bot.inform_action(state, state.current_player(), action)
                state.apply_action(action)
            assert bot.gtp_cmd("final_score") == ("b+" if state.returns()[0] > 0 else "w+")
    finally:
        bot.close()


IDS = st.from_regex(r"[0-9]{0,4}", fullmatch=True)
NAMES = st.from_regex(r"[a-z][a-z0-9_-]{0,6}", fullmatch=True)


@given(st.builds(Command, NAMES, st.lists(NAMES).map(tuple), IDS, st.just(False)))
def test_a_command_reads_back(command):
    line = f"{command.id} {command.name} {' '.join(command.arguments)}\n"
    assert parse_command(line) == command
    assert list(read_commands(io.BytesIO(line.encode() * 2))) == [command] * 2


@given(st.builds(Response, st.booleans(), st.text("ab1=? \n\r\t"), IDS))
def test_a_response_reads_back_and_has_one_empty_line(response):
    message = format_response(response)
    assert message.index("\n\n") == len(message) - 2
    found = parse_response(message.replace("\n", "\r\n"))
    assert found.success == response.success
    assert found.id == response.id
    assert found.text.split() == response.text.replace("\r", "").split()


def test_other_engines_responses_are_read():
    assert parse_response("=\n\n") == Response(True)
    assert parse_response("\n?12 illegal move\r\n\r\n") == Response(False, "illegal move", "12")
    assert parse_response("= \n 1\\.\n\n").text == "\n 1\\."
    for message in ("", "Loading book", "=x", "= a\n\n= b\n\n"):
        with pytest.raises(ha.InputError, match="GTP response"):
            parse_response(message)
