"""What a user would write without hexanalog, and the clock that times both."""

import logging
import time

import numpy as np

import hexanalog as ha
from hexanalog.circuits.deck import cards
from hexanalog.circuits.wiring import Kind


def mid_game(name, count):
    """Seeded unfinished positions with a quarter to a half of the sites taken."""
    start = ha.game(name).start()
    sites = len(start.game.sites)
    drawn = ha.random_positions(start, 100 * count, seed=1952)
    fitting = (p for p in drawn if not p.winner and sites // 4 <= len(p.moves) <= sites // 2)
    return [next(fitting) for _ in range(count)]


def late_game(name, count):
    """The same with at least three fifths taken, by when Short's links often form loops."""
    start = ha.game(name).start()
    sites = len(start.game.sites)
    drawn = ha.random_positions(start, 100 * count, seed=1952)
    fitting = (p for p in drawn if not p.winner and len(p.moves) >= 0.6 * sites)
    return [next(fitting) for _ in range(count)]


def parts_of(circuit):
    return cards(circuit, np.flatnonzero(circuit.simulated))


def stock_pyspice(parts):
    """Build a Circuit and call operating_point(), as PySpice's manual does."""
    from PySpice.Spice.Netlist import Circuit

    logging.getLogger("PySpice").setLevel(logging.ERROR)
    circuit = Circuit("board")
    for name, tail, head, value in parts:
        (circuit.R if name[0] == "R" else circuit.V)(name[1:], tail, head, value)
    return circuit.simulator().operating_point()


def seconds_each(work, items, rounds=3):
    """The best of a few rounds, after one call to warm up."""
    work(items[0])
    times = []
    for _ in range(rounds):
        began = time.perf_counter()
        for item in items:
            work(item)
        times.append(time.perf_counter() - began)
    return min(times) / len(items)


def numpy_loop(game):
    """For one board: cut the matrix down and call numpy.linalg.solve. There is no selector."""
    wiring = ha.machine(game).wiring
    resistors = np.flatnonzero(wiring.kind == Kind.RESISTOR)
    incidence = np.zeros((len(resistors), len(wiring.nodes)))
    incidence[np.arange(len(resistors)), wiring.tail[resistors]] = 1
    incidence[np.arange(len(resistors)), wiring.head[resistors]] = -1
    laplacian = incidence.T @ incidence
    stone_volts = np.array([0.0, -1.0, 1.0])
    fed_by_sides = laplacian[:-3, -2] - laplacian[:-3, -3]
    cells = laplacian[:-3, :-3]
    inner = incidence[:, 1:-1]
    siemens = np.array([1.0, 1e-6, 1e6])

    def hex_board(board):
        free = board == 0
        rows = cells[free]
        return np.linalg.solve(rows[:, free], fed_by_sides[free] - rows @ stone_volts[board])

    def cage(board):
        weighted = inner.T * siemens[board]
        return np.linalg.solve(weighted @ inner, -weighted @ incidence[:, -1])

    return hex_board if game.name.startswith("hex") else cage
