"""What a user would write without hexanalog, and the clock that times both."""

import logging
import time

import hexanalog as ha
from hexanalog.circuits.deck import cards, simulated


def mid_game(name, count):
    """Seeded unfinished positions with a quarter to a half of the sites taken."""
    start = ha.game(name).start()
    sites = len(start.game.sites)
    drawn = ha.random_positions(start, 100 * count, seed=1952)
    fitting = (p for p in drawn if not p.winner and sites // 4 <= len(p.moves) <= sites // 2)
    return [next(fitting) for _ in range(count)]


def parts_of(circuit):
    return cards(circuit, simulated(circuit))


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
