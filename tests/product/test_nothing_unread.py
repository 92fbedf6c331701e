"""Every cell, column and line of an input is used, is known to be harmless, or is reported."""

import io
import json
import textwrap
import warnings

import networkx as nx
import pytest
import scipy.io
from hypothesis import given
from hypothesis import strategies as st

import hexanalog as ha
from hexanalog.formats.graphs import game_from_text
from hexanalog.hardware.diagnose.readings import read_readings

from helpers.breadboard import stock

BRIDGE = [("1", "2", 1000.0), ("1", "3", 2200.0), ("2", "3", 470.0), ("2", "4", 1500.0), ("3", "4", 330.0)]
VOLTS = {"a1": 2.41, "b2": 0.5, "c3": 3.0}
WORDS = st.sampled_from(["length", "gauge", "Kosten", "batch no", "capacity"])
SEPARATORS = st.sampled_from([",", ";", "\t", " | "])


def heard(read, *arguments):
    """What is read, or None if it is refused, and all that the user is told."""
    with warnings.catch_warnings(record=True) as told:
        warnings.simplefilter("always")
        try:
            return read(*arguments), " ".join(str(each.message) for each in told)
        except ha.InputError as error:
            return None, str(error)


def links(text, terminals=("1", "4")):
    return sorted((*sorted(link[:2]), link.ohms) for link in game_from_text(text, terminals, "").links)


@pytest.fixture(scope="module")
def volts(tmp_path_factory):
    def read(text):
        (path := tmp_path_factory.getbasetemp() / "readings.txt").write_text(text, "utf-8")
        [found] = read_readings(stock("hex:3")[0], path).values()
        return found

    return read


def lines(form):
    return "".join(form.format(*link, k=link[2] / 1000, n=n) + "\n" for n, link in enumerate(BRIDGE, start=1))


def written(write, make=nx.Graph):
    graph = make()
    file = io.BytesIO()
    graph.add_weighted_edges_from(BRIDGE)
    write(graph, file)
    return file.getvalue().decode()


def as_matrix(symmetry):
    return written(
        lambda graph, file: scipy.io.mmwrite(file, nx.to_scipy_sparse_array(graph), symmetry=symmetry)
    )


GRAPHS = {
    "GML": written(nx.write_gml),
    "Pajek": written(nx.write_pajek),
    "GEXF": written(nx.write_gexf),
    "symmetric matrix": as_matrix("symmetric"),
    "general matrix": as_matrix("general"),
    "node-link JSON": json.dumps(
        {
            "nodes": [{"id": node} for node in "1234"],
            "links": [{"source": u, "target": v, "weight": ohms} for u, v, ohms in BRIDGE],
        }
    ),
    "R's write.csv": '"","from","to","weight"\n' + lines('"{n}",{},{},{}'),
    "R's write.table": '"from" "to" "weight"\n' + lines('"{n}" {} {} {}'),
    "a table of nodes": "id,label\n1,in\n2,left\n3,right\n4,out\n\nsource,target,weight\n"
    + lines("{},{},{}"),
    "floats": "from,to,ohms\n" + lines("{},{}.0,{}"),
    "NumPy's numbers": lines("{} {} {{'weight': np.float64({})}}"),
    "a unit in a title": "from;to;R [kΩ]\n" + lines("{};{};{k}").replace(".", ","),
    "a unit in a column": "from,to,value,unit\n" + lines("{},{},{k},kOhm"),
    "a unit inside a title": 'from,to,"R (kΩ, 1%)"\n' + lines("{},{},{k}"),
    "a unit after a stroke": "from,to,R/k\n" + lines("{},{},{k}"),
    "a unit spelt out": lines("{} {} {k} kiloohm"),
    "NumPy's header": "# from,to,kohm\n" + lines("{},{},{k}"),
    "R's own titles": '"V1","V2","V3"\n' + lines("{},{},{}"),
    "R's empty names": "from,to,ohms,name\n" + lines("{},{},{},NA"),
    "pandas's own titles": ",0,1,2\n" + lines("{n},{},{},{}"),
    "SPICE's order": lines("R{n} {} {} {}"),
    "Pajek with no list of nodes": "*Vertices 4\n*Edges\n" + lines("{} {} {k}k"),
    "Pajek with a label twice": '*Vertices 4\n1 "1"\n2 "x"\n3 "x"\n4 "4"\n*Arcs\n' + lines("{} {} {}"),
    "Cytoscape": json.dumps(nx.cytoscape_data(nx.Graph([(u, v, {"weight": r}) for u, v, r in BRIDGE]))),
    "parts": "part,from,to,ohms\n" + lines("R{n},{},{},{}"),
}


@pytest.mark.parametrize("kind", GRAPHS)
def test_another_tool_s_graph_is_read_in_silence(kind):
    assert heard(links, GRAPHS[kind]) == (BRIDGE, "")


@pytest.mark.parametrize("kind", ["Pajek", "symmetric matrix", "GML", "node-link JSON"])
def test_a_format_is_known_after_blank_space(kind):
    assert heard(links, "\n" + textwrap.indent(GRAPHS[kind], "  ")) == (BRIDGE, "")


@pytest.mark.parametrize("counts", ["4 5", "4 4 5"])
def test_a_line_of_counts_is_no_link(counts):
    found, told = heard(links, f"{counts}\n" + lines("{} {} {}"))
    assert found == BRIDGE
    assert "Line 1 is read as the counts" in told


def test_terminals_may_go_by_an_editor_s_labels():
    found = links("1 in\n2 left\n3 right\n4 out\n#\n" + lines("{} {} {}"), ("in", "out"))
    assert ("in", "left", 1000) in found


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("graph { 1 -- 4 }", "DOT"),
        ("c a path\np edge 4 1\ne 1 4\n", "DIMACS"),
        ("0 1 1\n1 0 1\n1 1 0\n", "adjacency matrix"),
        ("nodedef>name VARCHAR\n1\n4\nedgedef>node1,node2\n1,4\n", "GDF"),
    ],
)
def test_a_format_that_is_not_read_is_named(text, name):
    with pytest.raises(ha.InputError, match=name):
        links(text)


def with_column(rows, title, place, cell, separator):
    rows = [[*row[:place], cell if index else title, *row[place:]] for index, row in enumerate(rows)]
    return "\n".join(separator.join(map(str, row)) for row in rows)


@given(WORDS, st.integers(0, 3), st.sampled_from(["7", "2.5", "x", "4k7"]), SEPARATORS)
def test_a_strange_column_changes_nothing_and_is_named(volts, title, place, cell, separator):
    for read, rows, clean in (
        (links, [("from", "to", "ohms"), *BRIDGE], BRIDGE),
        (volts, [("node", "volts"), *VOLTS.items()], VOLTS),
        (volts, [VOLTS, VOLTS.values()], VOLTS),
    ):
        found, told = heard(read, with_column([list(row) for row in rows], title, place, cell, separator))
        assert found == clean
        assert title in told


@given(st.integers(0, 6), st.booleans(), SEPARATORS)
def test_one_more_line_is_used_or_reported_wherever_it_stands(volts, place, has_header, separator):
    for read, header, rows, more, whole in (
        (links, ("from", "to", "ohms"), BRIDGE, ("1", "4", 10.0), sorted([*BRIDGE, ("1", "4", 10)])),
        (volts, ("node", "volts"), VOLTS.items(), ("c1", 1.25), VOLTS | {"c1": 1.25}),
    ):
        rows = [*[header] * has_header, *rows]
        rows.insert(place, more)
        found, told = heard(read, "\n".join(separator.join(map(str, row)) for row in rows))
        assert found == whole or "line 1" in told.lower()


@given(st.integers(0, 2), st.sampled_from(["7", "mV", "x"]), SEPARATORS)
def test_one_more_cell_is_refused_with_its_line(volts, row, cell, separator):
    for read, rows in (
        (links, [("from", "to", "ohms"), *BRIDGE]),
        (volts, [("node", "volts"), *VOLTS.items()]),
    ):
        rows[row + 1] = (*rows[row + 1], cell)
        found, told = heard(read, "\n".join(separator.join(map(str, each)) for each in rows))
        assert found is None
        assert f"line {row + 2}" in told


READINGS = {
    "a unit in a column": "node,value,unit\na1,2410,mV\nb2,0.5,V\nc3,3,VDC\n",
    "a unit in the title": "All readings in mV\nnode,value\na1,2410\nb2,500\nc3,3000\n",
    "beside what is expected": "node,expected,measured\na1,2.5,2.41\nb2,2.5,0.5\nc3,2.5,3\n",
    "a serial monitor": "12:00:01.250 -> a1: 2.41 V\n12:00:01.300 -> b2: 500 mV\n12:00:02.000 -> c3: 3 V\n",
    "pairs on a line": "a1=2.41, b2=0.5, c3=3\n",
    "a column for each node": "millis,a1,b2,c3\n100,2.40,0.5,3\n200,2.42,0.5,3\n",
    "each with its unit": "time\ta1 (mV)\tb2 (mV)\tc3 (V)\n12:00:01\t2410\t500\t3\n",
    "times parted by spaces": "time a1 b2 c3\n12:00:01 2.41 0.5 3\n12:00:02 2.41 0.5 3\n",
    "times under another title": "Zeit node volts\n12:00:01 a1 2.41\n12:00:02 b2 0.5\n12:00:03 c3 3\n",
    "times and tabs": "12:00:01.123\ta1\t2.41\n12:00:01.223\tb2\t0.5\n12:00:01.323\tc3\t3\n",
    "dates": "2024-05-01 12:00:00,a1,2.41\n2024-05-01 12:00:01,b2,0.5\n2024-05-01 12:00:02,c3,3\n",
    "milliseconds": "1000,a1,2.41\n1100,b2,0.5\n1200,c3,3\n",
    "milliseconds in brackets": "[1234 ms] a1 2.41\n[1300 ms] b2 0.5\n[1400 ms] c3 3\n",
    "a time among pairs": "t=100 a1: 2.41 volts | b2: 0.5 V | c3: 3 V\n",
    "words in brackets": "node,Voltage (expected),Voltage (measured)\na1,2.5,2.41\nb2,2.5,0.5\nc3,2.5,3\n",
    "short titles": "node,volts,Vmeas\na1,2.5,2.41\nb2,2.5,0.5\nc3,2.5,3\n",
    "units under another title": "node,mode,value\na1,DCV,2.41\nb2,mVDC,500\nc3,V DC,3\n",
    "units under no title": "node,value,\na1,2.41,V\nb2,500,mV\nc3,3,V\n",
    "units beside the function": "node,value,function,unit\na1,2.41,DCV,V\nb2,500,DCV,mV\nc3,3,DCV,V\n",
    "a unit after each node": "a1,unit,b2,unit,c3,unit\n2.41,V,500,mV,3,V\n",
    "a meter's words": "a1: 2.41 V DC AUTO\nb2 DC 500 mV\nc3=3,0VDC\n",
    "a German title": "node;U/mV\na1;2410\nb2;500\nc3;3000\n",
    "a note with a semicolon": "node,volts,notes\na1,2.41,low; again\nb2,0.5,odd; ok\nc3,3,fine; done\n",
}


@pytest.mark.parametrize("kind", READINGS)
def test_a_meter_s_log_is_read_in_silence(volts, kind):
    assert heard(volts, READINGS[kind]) == (pytest.approx(VOLTS), "")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("name", ["é", "Küche", "señal", "5°", "µ1"])
def test_a_short_file_keeps_its_accents(tmp_path, encoding, name):
    (tmp_path / "g.csv").write_bytes(f"alpha,{name},1\n{name},beta,2\n".encode(encoding))
    assert [link.ohms for link in ha.game(f"graph:{tmp_path}/g.csv").links if name in link[:2]] == [1, 2]


@pytest.mark.parametrize("separator", ["\t", "\t\t", "|", " | ", ";"])
@pytest.mark.parametrize("title", ["Bridge, by Ann", "Lab, bridge\nAnn, Bob, and Cy\nTuesday, in May"])
@pytest.mark.parametrize("count", [2, 5])
def test_commas_in_a_title_and_in_notes_do_not_outvote_the_separator(separator, title, count):
    rows = [("from", "to", "ohms", "note"), *((*link, "old, loose") for link in BRIDGE[:count])]
    text = "\n".join([title, *(separator.join(map(str, row)) for row in rows)])
    assert heard(links, text, ("1", "2")) == (BRIDGE[:count], "")


def test_names_with_commas_under_a_title_with_commas_stay_whole_or_are_refused():
    text = "from; to\nSmith, J; Lee, K\nSmith, J; x\n"
    assert links(text, ("Lee, K", "x")) == [("Lee, K", "Smith, J", None), ("Smith, J", "x", None)]
    with pytest.raises(ha.InputError, match="line 2"):
        links("Lab 3, bridge\n" + text, ("Lee, K", "x"))


@pytest.mark.parametrize("header", ["", "from,to,ohms\n"])
@pytest.mark.parametrize("remark", ["Checked by Ann, Bob", "Total,5"])
def test_a_remark_under_the_table_is_no_link_in_silence(header, remark):
    assert heard(links, header + lines("{},{},{}")) == (BRIDGE, "")
    told = heard(links, f"{header}{lines('{},{},{}')}\n{remark}\n")[1]
    assert f"from '{remark.partition(',')[0]}'" in told


@pytest.mark.parametrize("separator", [";", "\t", " "])
def test_a_point_among_decimal_commas_may_part_thousands(separator):
    with pytest.raises(ha.InputError, match=r"line 2: the point in '2.200'"):
        links("1;2;4,7\n2;4;2.200\n".replace(";", separator))


@pytest.mark.parametrize("separator", [";", "\t", " ", "|"])
def test_a_padded_point_beside_a_whole_number_may_part_thousands(separator):
    with pytest.raises(ha.InputError, match=r"line 2: the point in '4.700'"):
        links("1;2;220\n2;4;4.700\n".replace(";", separator))


@pytest.mark.parametrize("separator", ["\t", " ", ","])
def test_three_decimals_that_are_all_needed_are_decimals(separator):
    text = "1;2;220\n2;4;1.125\n".replace(";", separator)
    assert heard(links, text) == ([("1", "2", 220), ("2", "4", 1.125)], "")


@pytest.mark.parametrize("separator", [";", "\t", " ", ","])
def test_a_point_among_decimal_points_is_one_too(separator):
    text = "1;2;4.7\n2;4;2.200\n".replace(";", separator)
    assert heard(links, text) == ([("1", "2", 4.7), ("2", "4", 2.2)], "")


def test_a_short_log_may_stand_between_a_title_and_a_footer(volts):
    text = "Readings, May 3\nnode\tvolts\tnotes\na1\t2.5V\t\nb1\t2.08V\tok, steady\nDone\n"
    assert heard(volts, text) == ({"a1": 2.5, "b1": 2.08}, "")


@pytest.mark.parametrize("ohms", ["1,000.5", "1.000,5", "1 000,5"])
def test_thousands_are_read_where_they_can_be_nothing_else(ohms):
    assert links(f"from;to;ohms\n1;4;{ohms}\n") == [("1", "4", 1000.5)]


def test_a_bad_cell_in_a_log_s_first_row_is_named(volts):
    with pytest.raises(ha.InputError, match="line 2: 'ovf"):
        volts("a1,b2,c3\novf,0.5,3\n")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("from,to,R (x1000)\n" + lines("{},{},{k}"), "x1000"),
        ("All values in kΩ\nfrom,to,value\n" + lines("{},{},{k}"), "in kΩ"),
        ("from,to,ohms\n" + lines("{},{},{}") + "#m,4,50\n", "Line 7"),
        ("0,1,2\n0,4,5\n" + lines("{},{},{}"), "numbers the columns"),
        (lines('"{n}" {} {}'), "counts the rows"),
        ("Source,Target,Label\n" + lines("{},{},{k}k"), "looks like a resistance"),
        ("from\tto\tohms\n1\t2\t4.700\n2\t4\t2.200\n", "4.700 on line 2"),
        ("Source,Target,Label\n" + lines("{},{},{}"), "looks like a resistance"),
        ("from,to,ohms,name\n1,2,4,7\n2,4,220\n", "line 2, 4,7"),
        ("from to ohms name\n1 2 4 700\n2 4 220\n", "line 2, 4 700"),
        ("Board 2\n" + lines("{} {} {}"), "Line 1 is read as a link from 'Board'"),
        ('from,to\n1,"2,3"\n2,4\n3,4\n', "Line 2 is read as a link"),
        (GRAPHS["node-link JSON"].replace('"target": "2"', '"target": "2."'), "'2.', which is not among"),
        (written(nx.write_graphml).replace('target="2"', 'target="2."'), "'2.', which is not among"),
        (GRAPHS["node-link JSON"].replace("}]}", "},]}"), "no comma after the last entry"),
        ("4 6\n" + lines("{} {} {}"), "doesn't fit as counts"),
        ("4 5\n2 3\n1 3 4\n1 2 4\n2 3\n", "METIS"),
    ],
)
def test_what_could_be_meant_otherwise_is_reported(text, said):
    assert said in heard(links, text)[1]


def test_numbers_as_labels_are_not_mistaken_for_ids():
    path = nx.Graph([("1", "0", {"weight": 5}), ("0", "2", {"weight": 7})])
    assert links("\n".join(nx.generate_gml(path)), ("1", "2")) == [("0", "1", 5), ("0", "2", 7)]
    game, told = heard(game_from_text, "1 2\n2 3\n3 1\n#\n1 2\n2 3\n", ("1", "3"), "g.tgf")
    assert len(game.links) == 2
    assert "one node's id and another's label" in told


def test_r_s_row_names_need_not_count():
    assert links('"from" "to"\n"1" 1 2\n"3" 2 4\n') == [("1", "2", None), ("2", "4", None)]


def test_expected_values_are_never_taken_for_readings(volts):
    # By symmetry, b2 of the empty board is at half the supply.
    assert "title it measured" in heard(volts, "node,volts,note\nb2,2.5,1.9\n")[1]
    assert "no readings" in heard(volts, "node,Voltage (expected),Voltage (measured)\nb2,2.5,\n")[1]


def test_a_long_log_survives_a_stray_sample_and_a_cut_off_end(volts):
    found, told = heard(volts, "a1,b2,c3\n" + "2.41,0.5,3\n" * 9 + "2.61,0.5,3\n2.41,0.\n")
    assert found == pytest.approx(VOLTS)
    assert "line 11" in told
    assert "line 12" in told
    assert "line 2 has fewer cells" in heard(volts, "a1 b2 c3\n2.41 3\n")[1]
