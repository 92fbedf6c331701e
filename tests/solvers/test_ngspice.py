"""The ways in which ngspice and PySpice misbehave, each provoked in the real thing."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import hexanalog as ha
from hexanalog.solvers.ngspice import locate, messages, program, solver
from hexanalog.solvers.ngspice.library import load_library

from helpers import FLOATING_ISLAND, LOOP_OF_SHORTS, NO_NGSPICE, as_json, needs_ngspice, python

pytestmark = needs_ngspice
ROUTES = [solver.by_library, solver.by_program]
INSPECT = ("-m", "hexanalog", "inspect", "hex:3", "b2", "--json")
B1 = -103 / 186  # from tests/data/readings.jsonl


def deck(*lines):
    return "\n".join(["title", *lines, ".op", ".end", ""])


def fake_program(folder, script):
    path = folder / "ngspice"
    path.write_text(f"#!{sys.executable}\nimport sys, time\n{script}\n")
    path.chmod(0o755)
    return str(path)


def test_a_short_is_a_true_short():
    # As a 0 Ω resistor it would be 1 mΩ, a tenth of these resistors.
    reading = ha.read(ha.position("hex:3 b2"), "ngspice", ohms=0.01)
    assert reading.voltages["b2"] == pytest.approx(-1, abs=1e-15)
    assert "\nV_b2 n_b2 n_minus 0\n" in reading.circuit.to_spice()


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("text", ["hex:5 c3 b4", LOOP_OF_SHORTS, FLOATING_ISLAND])
def test_both_routes_give_every_digit(route, text):
    exact = ha.read(ha.position(text), "exact")
    volts, _ = solver.solve(exact.circuit, route())
    for found, expected in zip(volts, exact.voltages.values(), strict=True):
        assert expected is None or abs(found - expected) < 1e-14


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize(
    "lines",
    [
        pytest.param(["V1 a 0 1", "R1 a b 1", "R2 b 0 1", "Vx b c 0", "Vy b c 0"], id="a loop of shorts"),
        pytest.param(["V1 a 0 1", "R1 a 0 1", "R2 x y 1"], id="a floating island"),
        pytest.param(["V1 a 0 1", "Vx a 0 0", "R1 a 0 1"], id="a shorted supply"),
    ],
)
def test_a_singular_deck_is_an_error_and_the_next_deck_still_runs(route, lines):
    with pytest.raises(ha.SolverError, match="ngspice failed"):
        route()(deck(*lines), ["a"])
    assert route()(deck("V1 a 0 3", "R1 a b 2", "R2 b 0 1"), ["b"])["b"] == pytest.approx(1)


def test_an_absent_vector_is_never_a_constant():
    vectors = load_library().run(deck("V1 a 0 1", "R1 a 0 1"), ["a", "c", "e", "pi", "nothing"])
    assert vectors == {"a": 1}
    with pytest.raises(ha.SolverError, match="no value for 'pi'"):
        solver.pick(vectors, ["a", "pi"])


def test_the_simulated_deck_is_the_exported_one(monkeypatch):
    library = load_library()
    decks = []
    run = library.run
    monkeypatch.setattr(
        library, "run", lambda text, *rest, **more: run(decks.append(text) or text, *rest, **more)
    )
    for text in ("hex:3 b2", LOOP_OF_SHORTS, FLOATING_ISLAND):
        exported = ha.read(ha.position(text), "ngspice").circuit.to_spice().splitlines()
        assert decks.pop().splitlines()[1:] == [line for line in exported if line and line[0] != "*"]


@pytest.mark.parametrize(
    "env", [{}, {locate.LIBRARY_SETTING: "/no/such/library"}], ids=["library", "program"]
)
def test_a_spiceinit_changes_nothing_and_nothing_is_printed(tmp_path, env):
    (tmp_path / ".spiceinit").write_text("option rshunt=1\nset filetype=ascii\n")
    done = python(
        *INSPECT, cwd=tmp_path, env=env | {"SPICE_USERINIT_DIR": str(tmp_path), "SPICE_ASCIIRAWFILE": "1"}
    )
    report = json.loads(done.stdout)
    assert report["solver"] == "ngspice"
    assert done.stderr == ""
    assert report["voltages"]["b1"] == pytest.approx(B1, abs=1e-14)


@pytest.mark.parametrize("setting", [locate.LIBRARY_SETTING, locate.PROGRAM_SETTING])
def test_either_route_is_enough_even_without_spinit(tmp_path, setting):
    done = python(
        *INSPECT, env={setting: "/missing", "SPICE_LIB_DIR": str(tmp_path), "SPICE_SCRIPTS": str(tmp_path)}
    )
    assert json.loads(done.stdout)["solver"] == "ngspice"
    assert done.stderr == ""


def test_without_ngspice_only_auto_falls_back():
    auto = python(*INSPECT, env=NO_NGSPICE)
    assert json.loads(auto.stdout)["solver"] == "ideal"
    assert len(auto.stderr.splitlines()) == 1
    for arguments in ((*INSPECT, "--solver", "ngspice"), ("-m", "hexanalog", "compare", "hex:3")):
        named = python(*arguments, env=NO_NGSPICE)
        assert named.returncode == 3
        assert named.stdout == ""
        assert locate.install_command() in named.stderr


def test_a_library_that_is_not_ngspice_is_passed_over():
    import _ctypes

    done = python(*INSPECT, env={locate.LIBRARY_SETTING: getattr(_ctypes, "__file__", sys.executable)})
    assert json.loads(done.stdout)["solver"] == "ngspice"


def test_only_known_lines_are_harmless():
    messages.check_messages(["Using SPARSE 1.3 as Direct Linear Solver", "Note: can't find init file.", ""])
    messages.check_messages(['fopen("/proc/meminfo"): No such file or directory'])
    with pytest.raises(ha.SolverError, match="singular matrix"):
        messages.check_messages(["Warning: singular matrix:  check node x"])


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("time.sleep(60)", "did not finish"),
        ("sys.exit(0)", "no result"),
        ("sys.exit(9)", "exit status 9"),
        ("open(sys.argv[4], 'w').write('x\\nVariables:\\n 0 v(a) voltage\\nBinary:\\n123')", "cut short"),
    ],
)
def test_a_program_that_fails_quietly_is_an_error(tmp_path, monkeypatch, script, words):
    monkeypatch.setenv(locate.PROGRAM_SETTING, fake_program(tmp_path, script))
    monkeypatch.setattr(program, "TIMEOUT_SECONDS", 1.0 if "sleep" in script else 60.0)
    with pytest.raises(ha.SolverError, match=words):
        program.run_program(deck("V1 a 0 1"))


def test_wrong_numbers_with_exit_0_are_an_error(tmp_path):
    script = (
        f"import subprocess; subprocess.run([{locate.find_program()!r}, *sys.argv[1:]])\n"
        "if '-r' in sys.argv:\n"
        "    head, mark, body = open(sys.argv[4], 'rb').read().partition(b'Binary:\\n')\n"
        "    open(sys.argv[4], 'wb').write(head + mark + body[8:] + body[:8])"
    )
    env = NO_NGSPICE | {locate.PROGRAM_SETTING: fake_program(tmp_path, script)}
    done = python(*INSPECT, env=env)
    assert done.returncode == 3
    assert done.stdout == ""
    assert "The ngspice solver failed" in done.stderr
    doctor = python("-m", "hexanalog", "doctor", env=env)
    assert doctor.returncode == 3
    assert "FAILED" in doctor.stdout


def test_nothing_piles_up_in_the_library():
    for _ in range(5):
        ha.read(ha.position("hex:3"), "ngspice")
    shared = load_library()._shared
    assert shared.plot_names == ["const"]
    shared.clear_output()
    shared._ngspice_shared.ngSpice_Command(b"setcirc")
    assert "hexanalog" not in shared.stdout


def test_threads_each_get_their_own_answer():
    sample = [p for name in ("hex:5", "birdcage:4") for p in ha.random_positions(ha.game(name).start(), 150)]
    with ThreadPoolExecutor(8) as pool:
        readings = list(pool.map(lambda position: ha.read(position, "ngspice"), sample))
    for reading in readings:
        assert dict(reading.voltages) == pytest.approx(
            dict(ha.read(reading.position, "ideal").voltages), abs=1e-12
        )


def test_ctrl_c_during_a_solve_is_not_lost():
    script = """
import os, signal, hexanalog as ha
from hexanalog.solvers.ngspice.library import load_library
class Interrupting(list):
    def append(self, line):  # called from inside ngspice
        os.kill(os.getpid(), signal.SIGINT)
shared = load_library()._shared
shared.clear_output, shared._stdout, shared._stderr = lambda: None, Interrupting(), []
try:
    ha.read(ha.position("hex:3"), "ngspice")
except KeyboardInterrupt:
    print("interrupted")
"""
    done = python("-c", script)
    assert done.stdout == "interrupted\n"
    assert done.stderr == ""


def test_large_circuits_ask_for_klu_and_still_run():
    reading = ha.read(ha.game("hex:21").start(), "ngspice")
    assert ".options klu" in reading.circuit.to_spice()
    assert reading.move == "k11"


def test_pyspice_can_go_on_with_the_circuit():
    script = """
import hexanalog as ha
circuit = ha.read(ha.position("hex:3 b2"), "ideal").circuit.to_pyspice()
print(circuit.simulator().operating_point()["n_b1"].as_ndarray()[0])
print(ha.read(ha.position("hex:3 b2"), "ngspice").voltages["b1"])
"""
    done = python("-c", script)
    assert done.stderr == ""
    assert list(map(float, done.stdout.split())) == pytest.approx([B1, B1])


def test_an_instance_that_the_user_started_is_shared():
    script = "from PySpice.Spice.NgSpice.Shared import NgSpiceShared as S; S.new_instance()\n"
    script += "import hexanalog as ha\n"
    script += "from hexanalog.solvers.ngspice.library import load_library; load_library()\n"
    script += "print(ha.read(ha.position('hex:3 b2'), 'ngspice').voltages['b1'])"
    done = python("-c", script, env={"NGSPICE_LIBRARY_PATH": locate.find_library()})
    if "Using SPARSE" in done.stderr:
        pytest.skip("stock PySpice can't start this version of ngspice")
    assert float(done.stdout) == pytest.approx(B1)


def test_doctor_says_what_it_found_or_how_to_get_it(cli):
    found = as_json(cli("doctor --json"))
    assert found["ok"] is True
    assert found["install"] is None
    assert found["program"]["path"] == locate.find_program()
    assert int(found["library"]["version"]) >= 32
    missing = python("-m", "hexanalog", "doctor", env=NO_NGSPICE)
    assert missing.returncode == 3
    assert locate.install_command() in missing.stdout


def test_inspect_loads_no_heavy_library():
    script = "import sys; from hexanalog.cli import run; run(['inspect', 'hex:7', 'd4'])\n"
    script += "print(sorted({'matplotlib', 'scipy', 'networkx', 'flint'} & set(sys.modules)))"
    assert python("-c", script).stdout.endswith("\n[]\n")
