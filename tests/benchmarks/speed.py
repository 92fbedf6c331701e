"""Every speed figure of the manual, each beside its peer in the same run. All run on one core but one."""

import os

for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ[name] = "1"

import multiprocessing
import resource
import subprocess
import sys
import tempfile
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir
from itertools import cycle, islice, pairwise
from pathlib import Path

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.linalg import spsolve

import hexanalog as ha
from hexanalog.circuits.nodal import matrix_entries
from hexanalog.solvers.batch.plan import plan_for
from hexanalog.solvers.batch.solver import BatchSolver

from peers import late_game, mid_game, numpy_loop, parts_of, seconds_each, stock_pyspice


def megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def row(work, seconds, beside):
    unit, scale = next(
        pair for pair in (("s", 1), ("ms", 1e3), ("µs", 1e6)) if seconds * pair[1] >= 1 or pair[0] == "µs"
    )
    print(f"{work:<44}{seconds * scale:7.3g} {unit:<3}{megabytes():6.0f} MB   {beside}", flush=True)


def stock_seconds(positions):
    ha.read(positions[0], "ngspice")  # stock PySpice can't find Debian's library by itself
    return seconds_each(stock_pyspice, [parts_of(ha.circuit(p)) for p in positions[:20]])


def single_readings(name):
    positions = mid_game(name, 100)
    # In turns, so that a slow spell of the machine falls on both.
    rounds = [
        (
            seconds_each(lambda position: ha.read(position, "ngspice").move, positions),
            stock_seconds(positions),
        )
        for _ in range(5)
    ]
    ours, peer = map(min, zip(*rounds, strict=True))
    row(f"read, ngspice, {name}", ours, f"{peer / ours:.1f}× stock PySpice")


def growth(count):
    positions = mid_game("hex:7", 100)
    ha.read(positions[0], "ngspice")
    before = megabytes()
    began = time.perf_counter()
    for position in islice(cycle(positions), count):
        ha.read(position, "ngspice")
    row(f"{count:,} ngspice readings", time.perf_counter() - began, f"grew by {megabytes() - before:.1f} MB")


def cold_start(_):
    def cold(*arguments):
        return seconds_each(
            lambda _: subprocess.run([sys.executable, *arguments], capture_output=True, check=True), [0]
        )

    peer = cold("-c", "import PySpice.Spice.Netlist, PySpice.Spice.NgSpice.Shared")
    ours = cold("-m", "hexanalog", "inspect", "hex:7", "d4", "c5")
    row("inspect hex:7, from cold", ours, f"{ours / peer:.1f}× the time to import PySpice")
    game = next(p for p in ha.random_positions(ha.position("hex:13"), 500) if len(p.moves) > 100)
    ours = cold("-m", "hexanalog", "review", "hex:13", *game.moves[:100])
    row("review, 100 moves of hex:13, from cold", ours, f"{ours / peer:.1f}× the time to import PySpice")


def batches(name):
    positions = mid_game(name, 2000)
    game = positions[0].game
    boards = np.tile([position.board for position in positions], (100, 1))
    one, two = (
        seconds_each(lambda jobs: ha.read_many(game, boards, game.players[0], jobs=jobs), [jobs], 5)
        / len(boards)
        for jobs in (1, 2)
    )
    loop = seconds_each(numpy_loop(game), [position.board for position in positions])
    row(
        f"read_many, {name}",
        one,
        f"{stock_seconds(positions) / one:,.0f}× stock PySpice, {loop / one:.0f}× the numpy loop",
    )
    row(f"read_many, {name}, two cores", two, f"{one / two:.2f}× one core")


def arithmetic(name):
    """The solve alone, beside a product of large matrices, which runs near the processor's limit."""
    positions = mid_game(name, 2000)
    wiring = ha.machine(positions[0].game).wiring
    boards = np.array([position.board for position in positions])
    solver = BatchSolver(wiring, wiring.value, np.array([[0, wiring.ground]]))
    volts = np.empty((2000, 1))
    ours = seconds_each(lambda _: solver.solve(boards, volts), [0], 30) / len(boards)
    plan = plan_for(wiring)
    square = np.ones((1000, 1000))
    steps = len(plan.fills) + 5 * len(plan.later)
    limit = 1e9 / seconds_each(lambda _: square @ square, [0])
    row(
        f"the kernel's solve alone, {name}",
        ours,
        f"{steps:,} multiply-adds, at {steps / ours / limit:.0%} of dgemm's rate",
    )


def large_board(case):
    side, stones = case
    game = ha.game(f"hex:{side}")
    ha.read(ha.position("hex:210"), "ideal")  # loads the libraries
    cells = np.random.default_rng(0).choice(side * side, int(stones * side * side) // 2 * 2, replace=False)
    position = game.start().play(*(game.site_names[cell] for cell in cells))
    began = time.perf_counter()
    reading = ha.read(position, "ideal")
    ours = time.perf_counter() - began
    used = megabytes()
    rows, columns, siemens = matrix_entries(reading.circuit, reading.circuit.value)
    matrix = coo_array((siemens, (rows, columns))).tocsc()
    began = time.perf_counter()
    spsolve(matrix, np.ones(matrix.shape[0]))
    peer = time.perf_counter() - began
    work = f"read, ideal, hex:{side}, {stones:.0%} stones"
    print(f"{work:<44}{ours:7.3g} s  {used:6.0f} MB   {ours / peer:.2f}× spsolve's time", flush=True)


def tolerance(builds):
    position = mid_game("hex:7", 1)[0]
    warnings.simplefilter("ignore", ha.Notice)
    ours = seconds_each(lambda _: ha.tolerance(position, builds=builds), [0])
    drawn = (ha.real_machine(position.game, ohms="10k", tolerance="5%", seed=seed) for seed in range(20))
    peer = seconds_each(stock_pyspice, [parts_of(ha.circuit(position, machine=build)) for build in drawn])
    row(
        f"tolerance, {builds:,} builds of hex:7",
        ours,
        f"{peer * builds / ours:,.0f}× the same draws in stock PySpice",
    )


def self_play(games):
    game = ha.game("hex:7")
    ours = seconds_each(lambda _: ha.match(game, "machine", "machine", games=games), [0]) / games
    sample = ha.match(game, "machine", "machine", games=6)
    before = [position for number in (1, 3, 5) for position in sample.position(number).history()[2:-1]]
    peer = stock_seconds(before) * len(before) / 3
    row("match, a game of machines on hex:7", ours, f"{peer / ours:,.0f}× the same games in stock PySpice")


def bare_library(name):
    """ngspice's library loads, solves and frees the same decks, and nothing is read back."""
    from hexanalog.circuits.deck import bare_deck, statements
    from hexanalog.solvers.ngspice.library import load_library

    positions = mid_game(name, 100)
    library = load_library()
    decks = [bare_deck(statements(ha.circuit(each))) for each in positions]
    rounds = [
        (
            seconds_each(lambda each: ha.read(each, "ngspice").move, positions),
            seconds_each(lambda deck: library.run(deck, ()), decks),
        )
        for _ in range(5)
    ]
    ours, peer = map(min, zip(*rounds, strict=True))
    row(f"read, ngspice, {name}", ours, f"{ours / peer:.2f}× the bare library's time")


def wired_in_python(name):
    """A machine that is given as a dict, beside the same one from its file."""
    positions = mid_game(name, 100)
    game = positions[0].game
    boards = np.tile([position.board for position in positions], (100, 1))
    from_dict = ha.machine(game, ha.machine(game, "two-sheet").to_dict())
    with tempfile.TemporaryDirectory() as folder:
        from_dict.save(Path(folder, "mine.json"))
        from_file = ha.machine(game, Path(folder, "mine.json"))

    def seconds(machine):
        return seconds_each(lambda _: ha.read_many(game, boards, machine=machine, jobs=1), [0]) / len(boards)

    rounds = [(seconds(from_dict), seconds(from_file)) for _ in range(5)]
    ours, peer = map(min, zip(*rounds, strict=True))
    row(f"read_many, from a dict, {name}", ours, f"{ours / peer:.2f}× the time from its file")


def diodes_to_ground(game):
    """Shannon's Hex machine with a diode from each free cell to ground."""
    entries = ha.machine(game, ohms="10k", volts=2.5).to_dict()
    for cell in game.sites:
        entries["branches"].append(
            {"name": f"D_{cell}", "from": cell, "to": "ground", "part": "diode", "when": {cell: "free"}}
        )
    return entries


def diodes_in_links(game):
    """Shannon's Bird Cage machine with a diode in series with each free link."""
    entries = ha.machine(game, ohms="10k", volts=2.5).to_dict()
    resistors = {branch["name"]: branch for branch in entries["branches"]}
    for link in game.sites:
        resistor = resistors[f"R_{link}"]
        anode = f"anode_{link}"
        entries["branches"].append(
            {
                "name": f"D_{link}",
                "from": anode,
                "to": resistor["to"],
                "part": "diode",
                "when": {link: "free"},
            }
        )
        resistor["to"] = anode
    return entries


def one_diode(game):
    """Shannon's machine with a diode beside one resistor. ngspice has least to do here."""
    entries = ha.machine(game, ohms="1k", volts=5).to_dict()
    resistor = [branch for branch in entries["branches"] if "ohms" in branch][2]
    place = {key: resistor[key] for key in ("from", "to", "when") if key in resistor}
    entries["branches"].append({"name": "D_only", "part": "diode", **place})
    return entries


def with_diodes(case):
    """A machine with diodes, beside ngspice's library on the same decks."""
    from hexanalog.circuits.deck import bare_deck, statements
    from hexanalog.solvers.ngspice.library import load_library

    name, wired, stage = case
    positions = stage(name, 100)
    game = positions[0].game
    machine = ha.machine(game, wired)
    boards = [position.board for position in positions]
    movers = [position.to_play for position in positions]
    library = load_library()
    decks = [bare_deck(statements(machine.circuit(each))) for each in positions]
    rounds = [
        (
            seconds_each(lambda _: ha.read_many(game, boards, movers, machine=machine), [0]) / len(boards),
            seconds_each(lambda deck: library.run(deck, ()), decks),
            seconds_each(lambda each: ha.read(each, machine=machine).move, positions),
        )
        for _ in range(5)
    ]
    ours, peer, singly = map(min, zip(*rounds, strict=True))
    beside = f"{ours / peer:.2f}× the bare library's time, and {singly / peer:.2f}× one by one"
    row(f"{name}, {wired.__name__}, {stage.__name__}", ours, beside)


def command(*words):
    """A command's seconds and megabytes."""
    began = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "hexanalog", *map(str, words)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, process.returncode, usage = os.wait4(process.pid, 0)
    assert process.returncode == 0, words
    return time.perf_counter() - began, usage.ru_maxrss / 1024


def commands(_):
    cold = min(command("inspect", "hex:7")[0] for _ in range(3))
    game = next(p for p in ha.random_positions(ha.position("hex:11"), 500) if len(p.moves) > 90)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for nodes in (3_000, 30_000):
            ends = [
                *pairwise(range(nodes)),
                *np.random.default_rng(0).integers(nodes, size=(3 * nodes + 1, 2)).tolist(),
            ]
            Path(f"{nodes}.txt").write_text("".join(f"n{one} n{other}\n" for one, other in ends))
        lines = {
            f"inspect, random graph of {n:,} nodes": f"inspect graph:{n}.txt --terminals n0 n9"
            for n in (3_000, 30_000)
        }
        lines |= {
            "review --animate, 90 moves of hex:11": f"review hex:11 {' '.join(game.moves[:90])} "
            "--animate a.gif",
            "build hex:7 --controller nano": "build hex:7 --controller nano --out kit",
            "tune birdcage:3 to unbeaten": "tune birdcage:3 --against perfect -o t.json --seconds 10",
        }
        for work, line in lines.items():
            seconds, used = command(*line.split())
            print(
                f"{work:<44}{seconds:7.3g} s  {used:6.0f} MB   {seconds / cold:.1f} cold starts", flush=True
            )
        plain, least = command("inspect", "hex:1048")
        for flags in ("--csv all.csv", "--json"):
            seconds, used = command("inspect", "hex:1048", *flags.split())
            beside = f"{seconds / plain:.2f}× the time and {used / least:.2f}× the memory without it"
            print(
                f"{'inspect hex:1048 ' + flags.split()[0]:<44}{seconds:7.3g} s  {used:6.0f} MB   {beside}",
                flush=True,
            )


def printed_board(name):
    """With no PATH there is no KiCad, so the command writes all but the Gerbers."""
    cold = min(command("inspect", name)[0] for _ in range(3))
    os.environ["PATH"] = ""
    with tempfile.TemporaryDirectory() as folder:
        seconds, used = min(command("build", name, "--pcb", "--out", folder, "--force") for _ in range(3))
    work = f"writing the {name} board, apart from KiCad"
    print(f"{work:<44}{seconds:7.3g} s  {used:6.0f} MB   {seconds / cold:.1f} cold starts", flush=True)


def middling_board(side):
    positions = [ha.position(f"hex:{side}")]
    ours = seconds_each(lambda each: ha.read(each, "ideal").move, positions, 5)
    circuit = ha.circuit(positions[0])
    rows, columns, siemens = matrix_entries(circuit, circuit.value)
    matrix = coo_array((siemens, (rows, columns))).tocsc()
    peer = seconds_each(lambda fed: spsolve(matrix, fed), [np.ones(matrix.shape[0])], 5)
    row(f"read, ideal, hex:{side}", ours, f"{ours / peer:.2f}× spsolve's time")


def two_sheet(name):
    positions = mid_game(name, 2000)
    game = positions[0].game
    boards = np.tile([position.board for position in positions], (10, 1))
    ours = seconds_each(lambda _: ha.read_many(game, boards, machine="two-sheet", jobs=1), [0]) / len(boards)
    ha.read(positions[0], "ngspice")
    peer = seconds_each(stock_pyspice, [parts_of(ha.circuit(p, machine="two-sheet")) for p in positions[:10]])
    row(f"read_many, two-sheet, {name}", ours, f"{peer / ours:,.0f}× stock PySpice")


CASES = [
    *((single_readings, name) for name in ("hex:7", "hex:11")),
    (bare_library, "hex:7"),
    (growth, 20_000),
    (cold_start, None),
    *((batches, name) for name in ("hex:7", "hex:11", "birdcage:4")),
    (two_sheet, "hex:7"),
    (wired_in_python, "hex:7"),
    *((with_diodes, (f"hex:{side}", diodes_to_ground, mid_game)) for side in (3, 4, 5, 7, 11)),
    (with_diodes, ("birdcage:4", diodes_in_links, mid_game)),
    (with_diodes, ("birdcage:4", one_diode, mid_game)),
    *((with_diodes, (name, one_diode, late_game)) for name in ("birdcage:4", "birdcage:9", "birdcage:14")),
    (arithmetic, "hex:7"),
    (tolerance, 100_000),
    (self_play, 10_000),
    (commands, None),
    (printed_board, "hex:7"),
    *((middling_board, side) for side in (50, 75, 111, 160, 220)),
    *((large_board, case) for case in ((333, 0), (1000, 0), (1000, 0.3))),
]

if __name__ == "__main__":
    print(f"{'work':<44}{'time':>10}{'peak':>10}   beside its peer")
    for measure, case in CASES:
        if measure.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            # A process for each, so that each has its own peak of memory.
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                pool.submit(measure, case).result()
