"""Records that we write read back, and lose nothing."""

import io
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sgfmill import sgf_grammar

import hexanalog as ha
from hexanalog.web.jobs import download
from hexanalog.web.opening import opened

from helpers import facts, graph_games, hex_games, positions, switching_games


def test_a_link_that_would_not_read_back_is_not_written():
    with pytest.raises(ha.InputError, match="Use SGF"):
        ha.to_record(ha.position("hex:3 to_play=white a1 swap"), "link")


@st.composite
def games_with_anything(draw, games):
    """With a set-up, passes and swaps."""
    position = draw(positions(games, unfinished=True))
    moves = list(position.moves)
    cut = draw(st.sampled_from([0, 0, 1, 3]))
    game = position.game
    position = game.setup(game.start().play(*moves[:cut]).stones, draw(st.sampled_from(game.players)))
    for move in moves[cut:]:
        for step in (move, *draw(st.sampled_from([(), (), ("pass",), ("swap",), ("swap-sides",)]))):
            with suppress(ha.IllegalMoveError):
                position = position.play(step)
    return position


@given(games_with_anything(hex_games(6)))
def test_sgf_and_links_read_back(position):
    text = ha.to_record(position, "sgf")
    assert ha.position(text) == position
    nodes = sgf_grammar.parse_sgf_game(text.encode()).sequence
    assert [value[0].decode() for node in nodes for tag, value in node.items() if tag in "BW"] == [
        *position.moves
    ]
    if position.origin == position.game.start():
        assert ha.position(ha.to_record(position, "link")) == position
    elif not any(move.startswith("swap") for move in position.moves):
        assert facts(ha.position(ha.to_record(position, "link"))) == facts(position)


@given(games_with_anything(hex_games() | switching_games() | graph_games([None, 4.7])))
def test_any_game_reads_back_from_json_and_from_its_own_words(position):
    assert ha.position(ha.to_record(position, "json")) == eval(repr(position), {"ha": ha}) == position
    if position.game.name != "graph":
        assert ha.position(str(position)) == position


ANNOTATED = (
    "(;FF[4]GM[11]CA[{}]SZ[5]PB[{}]PW[Bo]DT[2020-01-02]C[A lesson];B[c3]C[Best \\] here]"
    "(;W[b4]C[Weak](;B[d2])(;B[a5]C[Or this]))(;W[d2];B[b3]))"
)


def tree_of(data):
    def plain(tree):
        said = [{key: node[key] for key in node.keys() - {"CA", "AP"}} for node in tree.sequence]
        return said, [plain(child) for child in tree.children]

    return plain(sgf_grammar.parse_sgf_game(data))


@pytest.mark.parametrize(
    ("charset", "name"), [("UTF-8", "Zoë"), ("ISO-8859-2", "Łukasz"), ("KOI8-R", "Иван"), ("Shift_JIS", "表")]
)
def test_names_dates_comments_and_variations_survive_export(cli, charset, name):
    Path("in.sgf").write_bytes(ANNOTATED.format(charset, name).encode(charset))
    assert cli("export in.sgf -o out.sgf").status == 0
    assert tree_of(Path("out.sgf").read_bytes()) == tree_of(ANNOTATED.format("UTF-8", name).encode())


def test_a_saved_game_goes_on_in_its_own_file_and_loses_nothing(cli, monkeypatch):
    Path("game.sgf").write_text(ANNOTATED.format("UTF-8", "Ann"))
    monkeypatch.setattr("sys.stdin", io.StringIO("a1\nquit\n"))
    assert cli("play game.sgf --as white --save game.sgf").status == 0
    assert ha.position("game.sgf").moves[:4] == ("c3", "b4", "d2", "a1")
    assert [text for text in ("Ann", "A lesson", "Or this") if text not in Path("game.sgf").read_text()] == []

    Path("two.sgf").write_text(both := 2 * ANNOTATED.format("UTF-8", "Ann"))
    monkeypatch.setattr("sys.stdin", io.StringIO("a1\nquit\n"))
    assert cli("play two.sgf --as white --save two.sgf").status == 2
    assert Path("two.sgf").read_text() == both


@pytest.mark.parametrize(
    ("text", "exported"),
    [
        ("(;GM[11]SZ[5];B[c3];W[resign])", "RE[B+Resign]"),
        ("(;GM[11]SZ[5]RE[B+R];B[c3])", "RE[B+R]"),
        ("(;GM[11]SZ[5];B[c3];W[b4];AB[a1];W[d2])", "order of moves"),
        ("(;SZ[5]SO[littlegolem];W[cc](;B[bd])(;B[db]))", "variations"),
    ],
)
def test_what_a_record_would_lose_is_kept_or_reported(cli, text, exported):
    Path("game.sgf").write_text(text)
    assert exported in "".join(cli("export game.sgf")[1:])
    assert cli("play game.sgf --save game.sgf").status == 2
    assert Path("game.sgf").read_text() == text


@pytest.mark.parametrize(
    ("ending", "result"),
    [("RE[B];W[cc];B[resign]", "B+Resign"), ("RE[W];W[cc];B[bd]", "W+"), (";W[resign]", "W+Resign")],
)
def test_little_golem_reverses_only_the_tags_of_its_moves(ending, result):
    game = ha.position(f"(;FF[4]EV[null]PB[First]PW[Second]SZ[5]SO[littlegolem.net]{ending})")
    root = sgf_grammar.parse_sgf_game(ha.to_record(game).encode()).sequence[0]
    assert root["PB"] == [b"First"]
    assert root["PW"] == [b"Second"]
    assert root["RE"] == [result.encode()]


@pytest.mark.parametrize(
    "command", ["review in.sgf --solver ideal --seconds 0.01 --sgf out.sgf", "export in.sgf a1 -o out.sgf"]
)
def test_whatever_writes_a_record_from_a_record_keeps_its_notes(cli, command):
    Path("in.sgf").write_text(ANNOTATED.format("UTF-8", "Ann").replace("C[Weak]", "C[Weak]LB[a1:mine]"))
    assert cli(command).status == 0
    for text in (
        "PB[Ann]",
        "DT[2020-01-02]",
        "A lesson",
        "Weak",
        "[a1:mine]",
        "(;B[a5]C[Or this])",
        ";B[b3]",
    ):
        assert text in Path("out.sgf").read_text()


def lines_of_play(data):
    def walk(tree, before):
        moves = before + [node[tag][0].decode() for node in tree.sequence for tag in "BW" if tag in node]
        moves = [move for move in moves if move != "resign"]
        return [line for child in tree.children for line in walk(child, moves)] or [moves]

    return walk(sgf_grammar.parse_sgf_game(data.encode()), [])


@pytest.mark.parametrize(
    "tree",
    [
        ";B[c3](;C[Now White thinks];W[b4])(;W[d2])",
        ";B[c3](;W[resign])(;W[d2];B[b3])",
        "(;B[c3](;W[a1])(;W[a2](;B[e1])(;B[e2])))(;B[b2])(;B[d4])",
        ";AB[a1]PL[W](;W[c3])(;W[d2])",
    ],
)
def test_each_variation_branches_where_it_did(tree):
    text = f"(;GM[11]SZ[5]{tree})"
    assert lines_of_play(ha.to_record(ha.position(text))) == lines_of_play(text)


def test_a_list_s_comments_go_with_their_moves():
    text = ha.to_record(ha.position("size 5\nc3 # the centre\nb2"))
    assert ";B[c3]C[the centre]" in text


def test_stones_that_are_added_keep_the_names_and_report_the_comments(cli):
    Path("in.sgf").write_text(ANNOTATED.format("UTF-8", "Ann"))
    outcome = cli("export in.sgf white=e5")
    assert "PB[Ann]" in outcome.out
    assert "comments or variations" in outcome.err


def test_the_page_downloads_a_record_with_its_names_and_result():
    text = "(;FF[4]EV[null]PB[First]PW[Second]SZ[5]RE[B]SO[littlegolem.net];W[cc];B[bd];W[cd];B[resign])"
    page = opened({"text": text})
    saved = download({"kind": "record", "position": page["position"], "record": page["record"]})
    assert b"PB[First]PW[Second]RE[B+Resign]" in saved[1]
