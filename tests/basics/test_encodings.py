"""A file's text is the same in every encoding that people's programs save."""

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hexanalog as ha
from hexanalog.basics.files import decode
from hexanalog.formats.records.loading import decode_record

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"]
# Names like these can mislead a detector that was made for prose.
NAMES = ["é", "Ä", "Küche", "5°", "µ1", "±5%", "4k7Ω", "100 µΩ", "π1", "表", "“q”", "BM", "ß"]
SHAPES = [
    "alpha,{0},1\n{0},beta,2\n",
    "alpha {0}\nbeta {0}",
    "(;FF[4]GM[11]SZ[5]PB[{0}];B[c3])",
    "* {0}\nV1 a 0 1\nR1 a 0 1k\n.end\n",
]


def decoded(data):
    return decode(data, "It", 10**6)


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_short_file_keeps_every_character(encoding):
    texts = [shape.format(name) for shape in SHAPES for name in NAMES]
    held = [text for text in texts if text.encode(encoding, "ignore").decode(encoding) == text]
    assert len(held) >= 36
    assert [decoded(text.encode(encoding)) for text in held] == held


@given(
    st.text(st.characters(min_codepoint=32, exclude_categories=["Cs"]), max_size=30), st.sampled_from(SHAPES)
)
def test_utf_8_is_never_taken_for_anything_else(name, shape):
    text = f"# {shape.format(name)}"
    assert decoded(text.encode()) == text


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_one_accent_at_the_end_of_a_long_file_is_kept(encoding):
    text = "a,b,1\n" * 60_000 + "b,café"
    assert decoded(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("named", "real", "name"),
    [
        ("KOI8-R", "koi8-r", "Я"),
        ("Shift_JIS", "cp932", "表①\\]"),
        ("GB2312", "gbk", "李喆"),
        ("EUC-KR", "cp949", "김똠"),
        ("ISO-8859-1", "cp1252", "O\u2019Neil"),
        ("ISO-8859-2", "utf-8", "Łukasz"),
        ("UTF-8", "cp1252", "Zoë"),
        ("US-ASCII", "cp1252", "Zoë"),
        ("Shift_JIS", "cp932", "ソ"),
        ("cp950", "cp950", "好5€"),
        ("Big5-HKSCS", "big5hkscs", "嘅"),
    ],
)
def test_a_file_that_names_its_encoding_is_read_as_it_was_really_saved(named, real, name):
    text = f"(;GM[11]CA[{named}]PB[{name}])"
    assert decode_record(text.encode(real), "It") == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("title", ["Zoe", "Zoë"])
def test_a_terminal_s_colours_are_text(encoding, title):
    text = f"{title}\n" + "\x1b[1mB\x1b[0m . .\n" * 3
    assert decoded(text.encode(encoding)) == text


def test_a_short_utf_16_file_may_have_a_banner():
    text = f"* {'─' * 30}\n* My parts\n.param r=4.7k\n"
    assert decoded(text.encode("utf-16-le")) == text


def test_bytes_that_windows_1252_lacks_need_no_detector():
    comment = "* 抵抗、電源\n".encode("cp932")
    assert decoded(comment + b"R1 a 0 1k\n") == comment.decode("latin-1") + "R1 a 0 1k\n"


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_an_empty_file_is_an_empty_text(encoding, caplog):
    assert decoded("".encode(encoding)) == ""
    assert caplog.text == ""


def test_old_line_ends_and_dos_s_end_mark_go():
    assert decoded(b"a b\r\nb \xe9\r\x1a") == "a b\nb é\n"


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", bytes(range(256)), bytes(64)])
def test_what_is_no_text_is_refused(data):
    with pytest.raises(ha.InputError, match="It is not a text file"):
        decoded(data)


@pytest.mark.parametrize(("encoding", "name"), [("KOI8-R", "узел"), ("ISO-8859-2", "Łódź"), ("UTF-16", "表")])
def test_xml_is_read_in_the_encoding_that_it_names(tmp_path, encoding, name):
    edges = f'<edge source="alpha" target="{name}"/><edge source="{name}" target="beta"/>'
    text = f'<?xml version="1.0" encoding="{encoding}"?>\n<graphml><graph>{edges}</graph></graphml>'
    (tmp_path / "g.graphml").write_bytes(text.encode(encoding))
    assert name in ha.game(f"graph:{tmp_path}/g.graphml").nodes


@pytest.mark.parametrize("encoding", ["UTF-8", "UTF-16", "ISO-8859-1"])
def test_gexf_is_decoded_only_once(tmp_path, encoding):
    graph = "\n".join(nx.generate_gexf(nx.path_graph(["alpha", "X", "beta"]))).replace('"X"', '"Köln"')
    (tmp_path / "g.gexf").write_text(f'<?xml version="1.0" encoding="{encoding}"?>\n{graph}', encoding)
    assert ha.game(f"graph:{tmp_path}/g.gexf").sites == ("alpha-Köln", "Köln-beta")
