"""The workbench's server, over a real socket."""

import io
import json
import select
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st
from workbench import serving

import hexanalog as ha
from hexanalog.web.front import Front

from helpers import needs_ngspice

pytestmark = needs_ngspice


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    (folder / "game.sgf").write_text("(;FF[4]GM[11]SZ[3];B[b2])")
    (folder / "links.txt").write_text("alpha secret\nsecret beta\n")
    with serving(folder) as running:
        yield running


def test_the_probe_gives_fischer_s_current(server):
    answer = server.ask("view", position="birdcage:3 a5 c5")
    probe = next(spot["probe"] for spot in answer["spots"] if spot["name"] == "c3")
    assert (answer["move"], "550" in probe) == ("c3", True)  # 71/129 A
    assert answer["comparison"]["verdict"].startswith("The solvers agree")


def test_clients_at_once_each_get_their_own_answer(server):
    names = ("hex:6x4", "birdcage:3", "misere:4", "tate:4", "triangle:5", "torus:4", "projective:3")
    positions = [p for name in names for p in ha.random_positions(ha.position(name), 8)]
    with ThreadPoolExecutor(10) as pool:
        answers = pool.map(
            lambda p: server.ask("view", position=" ".join([p.game.name, *p.moves])), positions
        )
    assert [answer["move"] for answer in answers] == [ha.read(p, "exact").move for p in positions]


def test_pasted_moves_need_their_game(server):
    assert "Name the game" in server.ask("open", text="a1 b2 c3")["error"]
    assert server.ask("open", text="HEX:5 A1 b2")["position"] == "hex:5 a1 b2"


def test_a_move_after_undo_drops_the_old_future(server):
    assert server.ask("view", position="hex:5 a1 b2 c3", at=1, action="play", site="E5")["moves"] == [
        "a1",
        "e5",
    ]


@pytest.mark.parametrize(
    "headers",
    [{"Host": "example.test"}, {"Host": "localhost.test"}, {"Origin": "null"}, {"Origin": "http://a.test"}],
)
def test_a_foreign_host_or_origin_is_refused(server, headers):
    assert server.send("GET", "/")[0] == server.send("POST", "/api/view", "{}")[0] == 200
    assert (
        server.send("GET", "/", **headers)[0] == server.send("POST", "/api/view", "{}", **headers)[0] == 403
    )


@pytest.mark.parametrize("name", ["game.sgf", "./game.sgf", "graph:links.txt", "-"])
def test_no_request_opens_a_file(server, name):
    assert list(server.ask("view", position=name)) == list(server.ask("open", text=name)) == ["error"]
    assert server.send("GET", f"/{name}")[0] == 404


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        ({"position": "hex:1000"}, "too large"),
        ({"position": "hex:27"}, "too large"),
        ({"position": "hex:5 a1", "action": "play", "site": "a1"}, "a1"),
        ({"position": 7}, "position"),
        ({"position": "x" * 2_000_000}, "2 MB"),
    ],
)
def test_bad_input_gets_its_cause(server, request_, cause):
    assert cause in server.ask("view", **request_)["error"]


FIELDS = ["position", "at", "show", "action", "site", "player", "orders", "battle", "side"]
WORDS = [
    "hex:2 a1",
    "birdcage:2",
    "torus:3",
    "play",
    "stone",
    "turn",
    "machine",
    "new",
    "give",
    "a1",
    "black",
]
VALUES = (
    st.sampled_from(WORDS) | st.integers() | st.text(max_size=5) | st.lists(st.lists(st.none()), max_size=1)
)


@given(st.sampled_from(["view", "tank"]), st.dictionaries(st.sampled_from(FIELDS), VALUES))
def test_any_request_is_answered_or_refused(server, route, fields):
    assert server.send("POST", f"/api/{route}", json.dumps(fields))[0] in (200, 400)


def test_clicks_are_answered_while_a_kit_is_laid_out(server):
    with closing(server.connect()) as slow:
        slow.request("POST", "/api/download", json.dumps({"position": "hex:9", "kind": "kit"}))
        assert [server.ask("view", position="hex:3")["move"] for _ in range(3)] == ["b2"] * 3
        assert not select.select([slow.sock], [], [], 0)[0]
        assert "kit/wiring.csv" in zipfile.ZipFile(io.BytesIO(slow.getresponse().read())).namelist()


@pytest.mark.parametrize("action", ["", "advise"])
def test_the_enemy_s_unseen_moves_change_nothing_that_is_sent(action):
    def sent(*orders):
        front = Front()
        front._battles["key"] = ha.battle("tank", *orders), 0
        return front.answer({"battle": "key", "field": True, "action": action})

    assert sent("all se", "all nw") == sent("all se", "hold") != sent("hold", "hold")


def test_a_missing_extra_names_its_installation(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert "[web]" in cli("serve").err


def test_a_taken_port_is_named(cli, server):
    assert str(server.port) in cli("serve --no-browser --port", server.port).err
