import codecs
import warnings

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hexanalog as ha
from hexanalog.formats.edge_list import read_edge_list, write_edge_list
from hexanalog.games.graph import Link

from helpers import AWKWARD_NAMES

LINKS = [("alpha", "a", 4.7, "alpha-a"), ("a", "beta", None, "a-beta"), ("a", "beta", 2200.0, "a-beta#2")]
CLEAN = "alpha a 4.7\na beta\na beta 2k2\n"


@pytest.fixture
def load(tmp_path):
    def game(content, **options):
        path = tmp_path / "my graph.txt"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return ha.game(f"graph:{path}", **options)

    return game


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(" ", ","),
        CLEAN.replace(" ", ", "),
        CLEAN.replace(" ", "\t\t"),
        CLEAN.replace(" ", " | "),
        CLEAN.replace(" ", ";").replace("4.7", "4,7"),
        CLEAN.replace("4.7", "4,7"),
        CLEAN.replace("\n", "\r\n\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", " # a comment, with; separators\n"),
        codecs.BOM_UTF8 + CLEAN.encode(),
        CLEAN.encode("utf-16"),
        ("# Brücke\n" + CLEAN).encode("latin-1"),
        "% a comment\n// another\n" + CLEAN,
        "Bridge\n" + CLEAN,
        "A small bridge for the second lecture\n" + CLEAN,
        "My bridge\n" + CLEAN.replace(" ", ","),
        "from to ohms\n" + CLEAN,
        "u v weight\n" + CLEAN,
        "My bridge,,\n,,\nSource,Target,Resistance (Ω)\nalpha,a,4.7\n,,\na,beta,\na,beta,2200\n",
        'sep=;\n"OHMS";"To";"From"\n"4,7";"a";"alpha"\n;beta;a\n2,2k;beta;a',
        "from,to,R [kΩ]\nalpha,a,0.0047\na,beta\na,beta,2.2",
        "von;nach;Ohm\n" + CLEAN.replace(" ", ";"),
        ",alpha,a,4.7\n,a,beta,\n,a,beta,2200",
        "alpha -- a 4.7 Ω\na -- beta\na -> beta 2.2 k",
        "from to R (kΩ)\nalpha a 0.0047\na beta\na beta 2.2",
        "from,to,value,scale\nalpha,a,4.7,Ω\na,beta,,\na,beta,2.2,k",
        "from;to;ohms\nalpha;a;4.7\na;beta;\na;beta;2200.000",
        "#,from,to,ohms\n1,alpha,a,4.7\n2,a,beta,\n3,a,beta,2200",
        "alpha a {'weight': 4.7}\na beta {}\na beta {'ohms': 2200, 'colour': 'red'}",
    ],
)
def test_an_edge_list_reads_the_same_however_it_is_saved(load, content):
    assert list(load(content).links) == LINKS


def test_nodes_named_like_columns_are_still_nodes(load):
    assert load("u v\nv w\n", terminals=("u", "w")).sites == ("u-v", "v-w")
    assert (
        load("source target\nsource a\na target\n", terminals=("source", "target")).sites[0]
        == "source-target"
    )
    assert load("1,2\n2,3\n", terminals=(1, 3)).sites == ("1-2", "2-3")


def test_what_might_be_a_title_or_a_wanted_column_is_pointed_out(load):
    with pytest.warns(ha.Notice, match="If it is a title"):
        assert len(load("My bridge\n" + CLEAN).links) == 4
    with pytest.warns(ha.Notice, match="not read: siemens"):
        load("from,to,siemens\nalpha,beta,2")
    with pytest.warns(ha.Notice, match="not read: siemens"):
        load("\n".join(nx.generate_graphml(nx.Graph([("alpha", "beta", {"siemens": 2})]))))
    with pytest.warns(ha.Notice, match="Line 3 .* no other link reaches 'Alpha'"):
        load("alpha a\na beta\nAlpha beta")


def test_a_row_under_a_header_may_start_with_a_percent_sign(load):
    assert load("from,to\nalpha,%a\n%a,beta").sites == ("alpha-%a", "%a-beta")


@pytest.mark.parametrize("row", ["% a,beta,7", "//a,beta,7", "#a,beta,7", "# 2,beta,7"])
def test_a_comment_that_could_be_a_row_is_pointed_out(load, row):
    with pytest.warns(ha.Notice, match="Line 3.*is not read"):
        load(f"from,to,ohms\nalpha,# 2,1\n{row}\nalpha,beta,2")


@pytest.mark.parametrize("write", [nx.to_graph6_bytes, nx.to_sparse6_bytes])
def test_one_graph_in_nauty_s_formats(load, write):
    assert load(write(nx.path_graph(3)), terminals=(0, 2)).sites == ("0-1", "1-2")


def test_files_from_other_graph_tools(load):
    grid = load("\n".join(nx.generate_edgelist(nx.grid_2d_graph(2, 2))), terminals=((0, 0), (1, 1)))
    assert ha.read(grid.start(), "exact").resistance == 1
    numbered = nx.Graph([("n0", "n1", {"Resistance_Ohm": 5})])
    nx.set_node_attributes(numbered, {"n0": "alpha", "n1": "beta"}, "name")
    assert list(load("\n".join(nx.generate_graphml(numbered))).links) == [("alpha", "beta", 5, "alpha-beta")]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "no links"),
        ("a b\nb c", "no node 'alpha'.*terminals="),
        ("alpha beta\nalpha", "line 2: a link needs two nodes"),
        ("alpha,beta\nalpha,,5", "line 2: a link needs two nodes"),
        ("u v\n" + CLEAN, "line 2 has more cells"),
        ("alpha,a,4.7\na beta\na,beta,2200", "line 2.*part every line in the same way"),
        ("from to\nalpha New Town\nNew Town beta", "line 2 has more cells"),
        ("from to name\nalpha New Town\nNew Town beta", "line 2: 'Town' is also a node"),
        ("alpha New Town\nNew Town beta", "line 1: 'Town' is also a node"),
        ("alpha a,b\nc,beta d\ne,f", "line 1 is read as a link from 'alpha a'.*Add a header"),
        ("from to R kOhm\nalpha beta 2", "line 1: nothing stands under 'kOhm'"),
        ("from;to;ohms\nalpha;beta;4.700", "line 2.*decimals or thousands"),
        ("from;to;kΩ\nalpha;a;1\na;beta;10.000", "line 3.*decimals or thousands"),
        ("alpha;a;b\na;b;beta\nb;beta", "line 1.*neighbours"),
        ("1 2 3\n2 3 4\n3 4", "line 1.*neighbours"),
        ("1 2 3\n2 1 4\n3 1 4\n4 2 3", "line 1.*neighbours"),
        ("% bip unweighted\n1 2\n2 1", "line 1.*bipartite"),
        (",alpha,beta\nalpha,0,1\nbeta,1,0", "line 1 starts an adjacency matrix"),
        ("Roads\nx;a;b;c\na;1;1;1\nb;1;1;1\nc;1;1;1", "line 2 starts an adjacency matrix"),
        ("a,b,c\n0,1,1\n1,0,1\n1,1,0", "line 2 starts an adjacency matrix"),
        (">>graph6<<Cz\nCl\n", "2 graphs"),
        ("%%MatrixMarket matrix coordinate real general\n2 3 1\n1 3 5", "square"),
        ("%%MatrixMarket matrix coordinate real general\n3 3 2\n1 3 5", "says that it has 2"),
        ("alpha beta 0", "line 1.*greater than zero"),
        ("alpha beta -1", "line 1.*greater than zero"),
        ("alpha beta NaN", "line 1.*'NaN' is not a resistance"),
        ("alpha;beta;1,000", "decimals or thousands"),
        ("alpha,beta,4,7", "can't tell what 4, 7"),
        ("from,to,ohms\nalpha,beta,4,7", "line 2 has more cells"),
        ("alpha beta x\nalpha beta x", "Two links are named 'x'"),
        ('alpha beta\n"alpha beta', "line 2 opens a quotation"),
        (b"PK\x03\x04\0\0", "not a text file"),
        ("<graphml><graph>", "not well-formed"),
        ('<?xml version="1.0"?><gxl><graph/></gxl>', "'gxl' XML"),
        ("from,to,ohms,name", "no links"),
        ('<!DOCTYPE g [<!ENTITY a "b">]><graphml/>', "entities"),
        pytest.param("a b\n" * 2_600_000, "limit of 10 MB", id="too many bytes"),
        pytest.param("a b\n" * 1_000_000, "200,000 links", id="too many links"),
    ],
)
def test_a_bad_graph_file_names_the_cause(load, content, words):
    with pytest.raises(ha.InputError, match=words):
        load(content)


def test_graphml_and_networkx_give_the_same_game(load):
    graph = nx.MultiGraph()
    graph.add_edge("alpha", "a", ohms=4.7)
    graph.add_edge("a", "beta")
    graph.add_edge("a", "beta", ohms=2200.0)
    assert list(ha.game(graph).links) == LINKS
    assert list(load("\n".join(nx.generate_graphml(graph))).links) == LINKS
    assert list(load("\n".join(nx.generate_edgelist(graph))).links) == LINKS


def test_graphml_keeps_the_file_s_order_names_and_defaults(load):
    game = load(
        """<?xml version="1.0" encoding="UTF-8"?><graphml xmlns="http://graphml.graphdrawing.org/xmlns">
        <key id="d0" for="edge" attr.name="Resistance"><default>10</default></key>
        <graph edgedefault="undirected"><node id="S"/><node id="T"/><node id="alone"/>
        <edge id="back" source="T" target="S"/><edge source="S" target="T"><data key="d0">4k7</data></edge>
        </graph></graphml>""",
        terminals=("s", "t"),
    )
    assert list(game.links) == [("T", "S", 10, "back"), ("S", "T", 4700, "S-T")]
    assert dict(ha.read(game.start(), "exact").voltages) == {"T": 0, "S": 1, "alone": None}


def test_links_can_be_typed_either_way_round_and_with_spaces(load):
    game = load('alpha,New York\nNew York,A\nNew York,a\nA,beta,"the end"\na,beta\na,beta')
    position = ha.position(f'{game.name} BETA-a#2, "the end"', "A-New York")
    assert position.moves == ("a-beta#2", "the end", "New York-A")
    with pytest.raises(ha.UnknownSiteError, match="could mean New York-A, New York-a"):
        game.start().play("new york-a")


@given(
    st.lists(
        st.tuples(*[st.sampled_from(AWKWARD_NAMES)] * 3, st.sampled_from([None, 0.25, 1 / 3])), min_size=1
    )
)
def test_a_written_edge_list_reads_back(rows):
    links = [Link(tail, head, ohms, name) for tail, head, name, ohms in rows]
    assert read_edge_list(write_edge_list(links)).links == links


@given(st.text(st.sampled_from('ab1.,;\t |"#\n{}-k'), max_size=40))
def test_any_text_is_read_or_refused_plainly(text):
    with warnings.catch_warnings(action="ignore"):
        try:
            links = read_edge_list(text).links
        except ha.InputError:
            return
    assert all(link.tail and link.head for link in links)
