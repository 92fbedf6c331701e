import re
from pathlib import Path

import pytest

import hexanalog as ha
from hexanalog.hardware.diagnose.readings import read_readings

from breadboard import built, stock, table
from helpers import AWKWARD_NAMES, chain_through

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
    assert (outcome.status, "line 5" in outcome.err, cause in outcome.err) == (2, True, True), outcome.err


@pytest.mark.parametrize("text", ["", "position,node,volts\n", "dear diary\n"])
def test_a_file_without_readings_is_refused(tmp_path, text):
    with pytest.raises(ha.InputError, match="no readings"):
        read(tmp_path, text)
