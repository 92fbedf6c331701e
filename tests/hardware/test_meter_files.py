import json
import os
import re
import sys
from pathlib import Path

import pytest

import hexanalog as ha
from hexanalog.hardware.diagnose.readings import read_readings

from helpers import AWKWARD_NAMES, chain_through
from helpers.breadboard import built, stock, table

CLEAN = "position,node,volts\n,a1,2.41\n,b2,0.5\nb2 a1,c3,3\n"
SAVED = {
    "semicolons": "position;node;volts\n;a1;2,41\n;b2;0,5\nb2 a1;c3;3\n",
    "tabs": CLEAN.replace(",", "\t"),
    "quoted decimal commas": 'position,node,volts\n,a1,"2,41"\n,b2,"0,5"\nb2 a1,c3,3\n',
    "bare decimal commas": "position,node,volts\n,a1,2,41\n,b2,0,5\nb2 a1,c3,3\n",
    "units": "position,node,volts\n,a1,2.41 V\n,b2,500 mV\nb2 a1,c3,3000mv\n",
    "a unit in the header": "position,node,Measured (mV)\n,a1,2410\n,b2,500\nb2 a1,c3,3 V\n",
    "case and order": "VOLTS,Position,Node\n2.41,,A1\n0.5,,B2\n3,B2 A1,C3\n",
    "a title": "Tuesday's board, second try\n\n" + CLEAN,
    "blank cells": CLEAN + ",c1,\n,,\n\n,c2,n/a\n",
    "typed": "position node volts\na1 2.41 V\nb2 0,5\nb2 a1 c3 3\n",
    "no header": ",a1,2.41\n,b2,0.5\nb2 a1,c3,3\n",
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "notes": "position,node,volts,notes\n,a1,2.41,steady\n,b2,0.5,\nb2 a1,c3,3,\n",
}


def read(folder, text, game="hex:3"):
    path = folder / "readings.csv"
    path.write_bytes(text.encode())
    return {" ".join(at.moves): volts for at, volts in read_readings(stock(game)[0], path).items()}


@pytest.mark.parametrize("form", SAVED)
def test_each_form_gives_the_clean_readings(tmp_path, form):
    assert read(tmp_path, SAVED[form]) == {"": {"a1": 2.41, "b2": 0.5}, "b2 a1": {"c3": 3}}


def test_the_position_may_be_left_out(tmp_path):
    assert read(tmp_path, "node;volts\na1;2,41\n") == {"": {"a1": 2.41}}


def test_a_space_and_a_decimal_comma_are_told_from_a_name_with_a_space(tmp_path):
    assert read(tmp_path, "a1 2,41\nb2 0,5 V\n") == {"": {"a1": 2.41, "b2": 0.5}}
    kit, _ = built(tmp_path / "kit", chain_through(["room", "room 1"]).start())
    (tmp_path / "rooms.csv").write_text("node,volts\nroom 1,2\n")
    assert read_readings(kit, tmp_path / "rooms.csv") == {kit.position: {"room 1": 2}}


@pytest.mark.parametrize("separator", ",;\t")
def test_probes_with_a_measured_column(tmp_path, separator):
    header, first, *rest = (stock("hex:3")[1].folder / "probes.csv").read_text().splitlines()
    text = "\n".join([f"{header},Measured", f"{first},1.23", *rest]).replace(",", separator)
    assert read(tmp_path, text if separator == "," else text.replace(".", ",")) == {"": {"a1": 1.23}}


def test_probes_without_readings_get_a_notice(tmp_path):
    with pytest.warns(ha.Notice, match="no `measured` column"):
        read(tmp_path, (stock("hex:3")[1].folder / "probes.csv").read_text())


def test_awkward_names_come_back_from_probes(tmp_path):
    kit, _ = built(
        tmp_path, chain_through([*AWKWARD_NAMES, "-", "n/a", "2.5", "a,b", " x"]).start(), ohms=1000
    )
    path = tmp_path / "probes.csv"
    path.write_text(re.sub("volts", "measured", path.read_text("utf-8"), count=1), "utf-8")
    assert len(read_readings(kit, path)[kit.position]) == sum(not row["position"] for row in table(path))
    assert ha.diagnose(kit, path).verdict == "ok"


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (",z9,1", "no node 'z9'"),
        (",c1,2410", "Write mV"),
        (",c1,-2.4", "leads reversed"),
        (",c1,24.1", "impossible"),
        (",c1,two", "not a voltage"),
        (",c1,inf", "not a voltage"),
        ("z9,c1,1", "z9"),
        (",a1,1.2", "line 2 has another"),
        (",c1,1,2,3", "more cells"),
    ],
)
def test_a_bad_row_is_named(cli, row, cause):
    Path("readings.csv").write_text(f"{CLEAN}{row}\n")
    outcome = cli("diagnose", stock("hex:3")[1].folder, "readings.csv")
    assert outcome.status == 2, outcome.err
    assert "line 5" in outcome.err, outcome.err
    assert cause in outcome.err, outcome.err


@pytest.mark.parametrize("text", ["", "position,node,volts\n", "dear diary\n"])
def test_a_file_without_readings_is_refused(tmp_path, text):
    with pytest.raises(ha.InputError, match="no readings"):
        read(tmp_path, text)


@pytest.mark.parametrize("mark", ["OL", "0.L", "OVLD", "+9.90000000E+37", "-9.9E37"])
@pytest.mark.parametrize("form", ["a1,b2\n{},0.5\n2.41,0.5\n", "a1: {}\nb2: 0.5\na1: 2.41\n"])
def test_an_overload_is_left_out(tmp_path, form, mark):
    with pytest.warns(ha.Notice, match="overload on line"):
        assert read(tmp_path, form.format(mark)) == {"": {"a1": 2.41, "b2": 0.5}}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("node;mV\na1;2.410\n", "line 2.*decimals or thousands"),
        ("node,value,unit\na1,2.41,VAC\n", "line 2: the unit 'VAC'"),
        ("node,value (mV),mode\na1,2.41,VDC\n", "line 2 has the unit 'VDC'"),
        ("a1: 2.41\nb2: 0.5 V AC\n", "line 2.*DC volts"),
        ("a1,2.41\nb2,0,5\n", "line 2.*add a header"),
        ("node expected measured\na1 2.41\nb2 2.5 2.4\n", "line 2 has fewer cells"),
    ],
)
def test_a_reading_that_could_mean_something_else_is_refused(tmp_path, text, cause):
    with pytest.raises(ha.InputError, match=cause):
        read(tmp_path, text)


def diagnosed(folder, text):
    path = folder / "readings.csv"
    path.write_text(text, "utf-8")
    return ha.diagnose(stock("hex:3")[0], path)


# By symmetry, b2 of the empty board is at half the supply. So 1.5 V there is a fault, and 2.5 V is none.
PARTLY_UNREAD = {
    "range": "node,volts,range\nplus,5,20V\nb2,{},20V\n",
    "on the mV range": "node,volts,notes\nplus,5,steady\nb2,{},on the mV range\n",
    "After c3": "After c3\nnode,volts\nplus,5\nb2,{}\n",
    "position: c3": "plus 5\n# position: c3\nb2 {}\n",
    "pluss": "pluss: 5\nplus: 5\nb2: {}\n",
}


@pytest.mark.filterwarnings("ignore::hexanalog.Notice")
@pytest.mark.parametrize("part", PARTLY_UNREAD)
def test_no_board_is_condemned_by_a_file_that_is_partly_unread(tmp_path, part):
    with pytest.raises(ha.InputError, match=f"the cause may be in the file.*{part}"):
        diagnosed(tmp_path, PARTLY_UNREAD[part].format(1.5))


@pytest.mark.parametrize("part", PARTLY_UNREAD)
def test_a_sound_board_passes_with_a_warning_of_what_is_unread(tmp_path, part):
    with pytest.warns(ha.Notice, match=part):
        assert diagnosed(tmp_path, PARTLY_UNREAD[part].format(2.5)).verdict == "ok"


def test_titles_times_and_notes_do_not_stand_in_the_way_of_a_fault(tmp_path):
    text = "Ann's board, 3 May\ntime,node,volts,notes\n12:00:01,plus,5,\n12:00:09,b2,1.5,lower than a1\n"
    assert diagnosed(tmp_path, text).verdict == "fault"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow only text in a file's name")
def test_a_class_s_files_are_reported_whatever_their_names(cli):
    Path("class").mkdir()
    Path("class", os.fsdecode(b"Ren\xe9.csv")).write_text("node,volts\nb2,2.5\n")
    Path("class", os.fsdecode(b"Zo\xeb.csv")).write_text("dear diary\n")
    files = json.loads(cli("diagnose", stock("hex:3")[1].folder, "class", "--json").out)["files"]
    assert {each["file"]: each["verdict"] for each in files} == {
        "class/Ren?.csv": "ok",
        "class/Zo?.csv": "unread",
    }
