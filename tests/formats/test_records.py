"""Reading records, as other programs and our own write them."""

import codecs
import io
import json
import warnings
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hexanalog as ha

from helpers import ROOT, as_json, facts

SAMPLES = ROOT / "tests/data/records"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text())
GOLEM = (SAMPLES / "golem.hsgf").read_text()
SAVED_AS = {
    "as it is": lambda data: data,
    "with a mark": lambda data: codecs.BOM_UTF8 + data.removeprefix(codecs.BOM_UTF8),
    "CRLF": lambda data: data.replace(b"\r", b"").replace(b"\n", b"\r\n"),
    "a Latin-1 line before it": lambda data: b"Voil\xe0 (my game):\n" + data.removeprefix(codecs.BOM_UTF8),
    "upper case": bytes.upper,
    "lower case": bytes.lower,
}


@pytest.fixture
def load(tmp_path):
    def position(content, *words, **options):
        path = tmp_path / "my game.txt"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return ha.position(path, *words, **options)

    return position


@pytest.mark.parametrize("saved", SAVED_AS)
@pytest.mark.parametrize("name", EXPECTED)
def test_each_dialect_gives_its_position_however_it_is_saved(load, name, saved):
    data = SAVED_AS[saved]((SAMPLES / name).read_bytes())
    if b"5:S" in data:
        with pytest.raises(ha.InputError, match="two ways"):
            load(data)
    else:
        assert facts(load(data)) == EXPECTED[name]


def test_a_record_comes_from_a_link_or_standard_input_and_takes_more_moves(cli, monkeypatch):
    link = (SAMPLES / "trmph.txt").read_text().strip()
    assert as_json(cli(f"inspect {link} a1 --at 2 --solver ideal --json"))["moves"] == ["c5", "j1", "a1"]
    assert ha.position(f"{link.replace(',', '%2C')} a1").moves[-2:] == ("b12", "a1")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(GOLEM.encode())))
    assert "Position: hex:13 c5 j1 j2" in cli("netlist -").out


def test_games_keep_their_numbers_when_one_repeats_or_the_last_is_cut(load):
    links = "".join(f"hexworld.org/board/#5,{move}\n" for move in ("a1", "a1", "b1"))
    assert load(links, number=3) == ha.position("hex:5", "hexworld.org/board/#5,b1")
    with pytest.raises(ha.InputError, match="line 2: the record is cut short"):
        load(GOLEM + "\n(;F", number=2)


@pytest.mark.parametrize("name", ["golem-swap-names.hsgf", "variations.sgf", "playhex.json"])
def test_a_record_that_is_cut_anywhere_is_refused(load, name):
    data = (SAMPLES / name).read_bytes().rstrip()
    for length in range(1, len(data)):
        with pytest.raises(ha.InputError, match="cut short"):
            load(data[:length])


def test_at_reaches_past_a_link_s_cursor(load):
    link = (SAMPLES / "hexworld-swap-cursor.txt").read_text()
    assert [load(link, at=at).moves[-1:] for at in (0, 2, 13)] == [(), ("swap-pieces",), ("b12",)]
    with pytest.raises(ha.InputError, match="from 0 to 13"):
        load(link, at=14)


def test_a_file_of_many_games_lets_you_pick(cli):
    Path("all.hsgf").write_text(GOLEM * 9_999 + (SAMPLES / "golem-swap-names.hsgf").read_text())
    assert "10,000 games" in cli("export all.hsgf").err
    assert facts(ha.position("all.hsgf", number=10_000)) == EXPECTED["golem-swap-names.hsgf"]
    assert "from 1 to 10,000" in cli("export all.hsgf --game 0").err
    Path("two.sgf").write_text(GOLEM + "\n(;GM[1])")
    listed = cli("export two.sgf --list").out.splitlines()
    assert "12 moves  one v. two" in listed[0]
    assert "record of Go" in listed[1]


@pytest.mark.parametrize("name", ["end\\", "a]b", "x];y", "(smile:])", "[[]]"])
def test_little_golem_s_names_may_hold_anything(load, name):
    assert facts(load(GOLEM.replace("one", name).replace("two", name))) == EXPECTED["golem.hsgf"]


@pytest.mark.parametrize(
    ("content", "same_as"),
    [
        ("(;GM[11]SZ[5];B[c3];W[pass];B[a1];W[resign])", "hex:5 c3 pass a1"),
        ("(;GM[11]SZ[5];B[c3];W[];B[a1];B[forfeit])", "hex:5 c3 pass a1"),
        ("(;GM[11]SZ[5];W[c3];B[a1])", "hex:5 to_play=white c3 a1"),
        ("(;GM[11]SZ[5]AB[a1][a2];W[c3])", "hex:5 black=a1,a2 to_play=white c3"),
        ("(;GM[11]SZ[5];B[a1];W[b1];AE[a1]AB[b1]PL[W])", "hex:5 black=b1 to_play=white"),
        ("(;GaMe[11]SiZe[5](;Black[c3](;W[a1](;B[a2]))(;W[b1])))", "hex:5 c3 a1 a2"),
        ("hexworld.org/board/#5nc1,b1:Sc3:rb", "hex:5 b1 swap-sides c3"),
        ("See <https://hexworld.org/board/#5,b1:sc3>.", "hex:5 b1 swap c3"),
        ('{"boardsize": 5, "moves": ["b1", "swap-pieces", "c3"]}', "hex:5 b1 swap c3"),
        ("Friday's game\nhex:5\n1. c3 b2\n2. a1 resign", "hex:5 c3 b2 a1"),
        ("boardsize 5 4\nplay b c3\nplay w b2\n", "hex:5x4 c3 b2"),
        ("(;GM[11];SZ[5];B[a1])", "hex:5 a1"),
        ("(;GM[11]SZ[5];W[aa];B[bb])", "hex:5 to_play=white a1 b2"),
        ("(;FF[4]EV[null]PB[a]PW[b\\]SZ[13];W[ce])", "hex:13 c5"),
        ("(;GM[11]SZ[5]C[see [1\\] or ;B[b1\\]];B[a1])", "hex:5 a1"),
        ("Well played (;)\n(;GM[11]SZ[5];B[a1])", "hex:5 a1"),
        ('Game: {"games": [{"boardsize": 5.0, "moves": "a1b2"}]}', "hex:5 a1 b2"),
        ("From hexworld.org\nhex:5 a1 b2", "hex:5 a1 b2"),
        ("https://playhex.org/games/1\nhex:5 a1 b2", "hex:5 a1 b2"),
        ("[hexworld.org/board/#5,a1](https://hexworld.org/board/#5,a1)", "hex:5 a1"),
        ("`http://www.trmph.com/hex/board#5,a1,b2`", "hex:5 a1 b2"),
        ("#5,a1b2 1", "hex:5 a1 b2"),
        ("5\na1 b2 # a poor start\nc3 1-0", "hex:5 a1 b2 c3"),
        ("11x11 was too long\nhex:5 a1", "hex:5 a1"),
        ("Hex 5x5\n== The one with a swap in it ==\nb1swapc3", "hex:5 b1 swap c3 resign"),
        ("hex:5 black=a1, white=b2", "hex:5 black=a1 white=b2"),
        ("5x5: B c3, W b2", "hex:5 c3 b2"),
        (
            "# a puzzle\nbirdcage:3 cut=a1 short=c3,a3 to_play=cut\nb2",
            "birdcage:3 cut=a1 short=c3,a3 turn=cut b2",
        ),
    ],
)
def test_other_records(load, content, same_as):
    assert load(content) == ha.position(same_as)


def test_what_can_be_read_two_ways_says_so(load, tmp_path):
    with pytest.warns(ha.Notice, match="two ways"):
        assert load("(;GM[11]SZ[5];B[b1];W[swap-pieces])").stones["white"] == ("a2",)
    with pytest.warns(ha.Notice, match="two ways"):
        load("(;AP[HexGui:0.2]GM[11]SZ[5];B[b1];W[swap-pieces])")
    with pytest.warns(ha.Notice, match="twice in a row"):
        assert load("(;GM[11]SZ[5];B[b1];B[c1])").moves == ("b1", "pass", "c1")
    with pytest.raises(ha.InputError, match="either's turn"):
        load(diagram := " a b\n1\\B B\\1\n 2\\. .\\2")
    assert load(diagram, "to_play=white").to_play == "white"
    with pytest.raises(ha.InputError, match="any size"):
        load("c3 b2")
    assert ha.position("hex:5", tmp_path / "my game.txt").moves == ("c3", "b2")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("(;FF[4]GM[1]SZ[19];B[pd];W[dp])", "record of Go"),
        ("(;FF[4]SZ[19];B[pd];W[dp])", "record of Go"),
        ("(;SZ[19]AB[dd][pp];W[dp];B[pd])", "record of Go"),
        ("(;SZ[9]AB[dd][ee]AW[cc])", "record of Go"),
        ("(;FF[4]EV[connect6.ch.1]SO[http://www.littlegolem.com];B[j10])", "record of Connect6"),
        ("(;GM[11];B[a1]\nC[x],;W[b2];B[c3])", "line 2: this is not SGF"),
        ("(;GM[11](;B[a1]));W[b2])", "closes too early"),
        ("hex:2x3 after a1\n a b\n1 B .\n 2 . .\n", "cut short after row 2"),
        ('{"boardsize": 5, "allowSwap": tr', "cut short"),
        pytest.param("(;" + "PB[]PW[]" * 200_000, "cut short", id="names"),
        pytest.param("hex:5\n" + "-\n" * 400_000, "too long", id="lines"),
        pytest.param("[" + '{"a":1},' * 500_000 + "{}]", "500,000 games", id="games"),
        ("(;GM[11]\n;B[a1];W[a", r"line 2: the record is cut short"),
        (GOLEM[:-1], "cut short"),
        ("(;GM[11]SZ[5]\n;B[a1]\n;W[b1]\n;B[a1])", "line 4: Move 3, 'a1', is already occupied"),
        ("(;GM[11]SZ[5];B[f1])", "Move 1, 'f1', is no site"),
        ("(;GM[11]SZ[1];B[a1];W[pass])", "after the end"),
        ("(;GM[11]SZ[5];B[a1];W[b1];B[swap-pieces])", "Move 3.*answer to the first stone"),
        ("(;GM[11]SZ[5:4];B[a1];W[swap-pieces];B[b1])", "no mirror image"),
        ("(;GM[11]SZ[big])", "'big' is not a board's size"),
        ("(;GM[11]SZ[99999])", "too large"),
        ("(;GM[11] hello)", "not SGF|cut short"),
        ("https://hexworld.org/board/#5,a1b", "'b' is no move"),
        ("https://hexworld.org/board/", "holds no game"),
        ("https://example.org/game.sgf", "aren't fetched"),
        ('{"boardsize": 13, "moves": "c5', "cut short"),
        ('{"size": 13}', "no game"),
        ('{"format": 2, "game": "hex:3", "moves": []}', "newer hexanalog"),
        ("  a b c\n1\\. . .\\1\n 2\\. B\\2", "line 3: this should be row 2, with 3 cells"),
        ("  a b c\n1\\. . .\\1\n", "cut short"),
        ("", "empty"),
        ("Dear Sir,", "no record"),
        pytest.param("(;GM[11]" + "(;" * 100_000, "nested too deeply", id="deep"),
        pytest.param('{"a":' * 100_000, "nested too deeply", id="deep JSON"),
        pytest.param("(;GM[11]" + ";B[];W[]" * 20_000 + ")", "too long", id="long"),
        pytest.param("(;C[" + "]x" * 300_000, "cut short", id="stray brackets"),
    ],
)
def test_a_bad_record_names_the_cause_and_the_place(load, content, words):
    with pytest.raises(ha.InputError, match=words):
        load(content)


@pytest.mark.parametrize("options", ["", "--solver exact", "--json", "--hide-answer"])
@pytest.mark.parametrize(
    "text",
    [
        "hex:3 b2",
        "hex:12x4 a1 b1 c1 d1 e1 f1 g1 h1 i1",
        "hex:4 black=a1,b1 to_play=black",
        "birdcage:3 a5 c5 b2 d2",
        "birdcage:3 cut=a1,c1 short=b2 to_play=short",
    ],
)
def test_our_own_printed_board_reads_back(cli, load, text, options):
    assert facts(load(cli(f"inspect {text} --solver ideal {options}").out)) == facts(ha.position(text))


@settings(max_examples=600)
@given(st.sampled_from(sorted(EXPECTED)), st.data())
def test_a_damaged_record_is_read_or_refused_plainly(name, data):
    text = (SAMPLES / name).read_text(encoding="latin-1")
    for _ in range(data.draw(st.integers(1, 4))):
        at = data.draw(st.integers(0, len(text)))
        width = data.draw(st.integers(0, 6))
        text = text[:at] + data.draw(st.text('();[]\\:,#"{}BWAPLsz019a \n²', max_size=3)) + text[at + width :]
    with warnings.catch_warnings(action="ignore"):
        try:
            position = ha.position("\n" + text)
        except ha.InputError as error:
            refusal = str(error)
        else:
            refusal = None
    assert "\n" not in refusal if refusal else ha.position(ha.to_record(position, "json")) == position


@pytest.mark.parametrize(
    ("making", "line", "cause"),
    [
        ("match hex:3 random random --games 2 -o run.jsonl", "inspect run.jsonl", "a match's results"),
        ("match tank random random --games 1 -o run.jsonl", "export run.jsonl --list", "a match's results"),
        ("export tank -o battle.json", "solve battle.json", "it is a tank battle"),
        ("export birdcage:2 a1 -o game.json", "export birdcage:2 first=short game.json", "Cut starts"),
        ("build birdcage:2 -o kit", "inspect birdcage:2 first=short --kit kit", "with cut to start"),
        ("build birdcage:2 -o kit", "inspect birdcage:2 --first short --kit kit", "with cut to start"),
    ],
)
def test_our_own_file_in_the_wrong_place_is_recognised(cli, making, line, cause):
    assert cli(making).status == 0
    outcome = cli(line)
    assert outcome.status == 2
    assert cause in outcome.err
    assert outcome.err.count("\n") == 1
