"""A circuit's operating point from ngspice, which runs the deck that `netlist` exports, less its comments."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from hexanalog.basics.arrays import Floats, Numbers
from hexanalog.basics.browser import IN_BROWSER
from hexanalog.basics.errors import SolverError
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.deck import Card, bare_deck, statements
from hexanalog.circuits.operating_point import ohms_law
from hexanalog.circuits.spice_names import spice_names
from hexanalog.circuits.wiring import Wiring
from hexanalog.solvers.ngspice.library import load_library
from hexanalog.solvers.ngspice.locate import find_program, install_command
from hexanalog.solvers.ngspice.messages import Expected, nothing_expected
from hexanalog.solvers.ngspice.program import run_program
from hexanalog.solvers.ngspice.webassembly import loaded_ngspice
from hexanalog.solvers.refinement import refine

# From a deck and the names of the vectors wanted, to at least those of them that exist.
Runner = Callable[[str, Sequence[str]], Mapping[str, float]]

# Past this size a solve takes seconds, and only the program can be timed out or interrupted.
_LIBRARY_NODES = 2_500
# Up to this ratio of resistances, one solve is far inside 1e-9 of full scale.
_PLAIN_RATIO = 100


def by_library(expected: Expected = nothing_expected) -> Runner:
    return partial(load_library().run, expected=expected)


def by_program(expected: Expected = nothing_expected) -> Runner:
    if IN_BROWSER:
        loaded_ngspice()
    else:
        find_program()
    return lambda deck, _wanted: run_program(deck, expected=expected)


def choose_runner(node_count: int = 0, expected: Expected = nothing_expected) -> Runner:
    """The library or the program: whichever suits the size, or else the other."""
    if IN_BROWSER:
        return by_program(expected)
    routes = [by_library, by_program]
    if node_count > _LIBRARY_NODES:
        routes.reverse()
    reasons = []
    for route in routes:
        try:
            return route(expected)
        except SolverError as error:
            reasons.append(str(error))
    raise SolverError(f"Can't run ngspice: {', and '.join(reasons)}. Install it with: {install_command()}")


def is_available() -> bool:
    try:
        choose_runner()
    except SolverError:
        return False
    return True


def solve(circuit: Circuit, run: Runner | None = None) -> tuple[Floats, Floats]:
    run = run or choose_runner(len(circuit.wiring.nodes))
    volts, amps = _solve_deck(circuit, statements(circuit), run)
    return sharpen(circuit, volts, amps, run)


def sharpen(circuit: Circuit, volts: Floats, amps: Floats, run: Runner) -> tuple[Floats, Floats]:
    """Where resistances differ widely, have ngspice solve for its own rounding error too."""
    least, most = circuit.ohms_range
    if most <= _PLAIN_RATIO * least:
        return volts, amps
    return refine(circuit, volts, partial(_respond, circuit, run))


def _respond(circuit: Circuit, run: Runner, fed: Floats) -> Floats:
    """The voltages with the sources at zero, and a current source that feeds each group's root."""
    unpowered = replace(circuit, value=np.where(circuit.wiring.is_source, 0.0, circuit.value))
    nodes = spice_names(circuit.wiring).nodes
    roots, _ = circuit.reduction.unknowns()
    feeds = []
    for root in roots.tolist():
        if not circuit.reduction.idle[root]:
            feeds.append(str(Card(f"I_{nodes[root]}", "0", nodes[root], float(fed[root]))))
    volts, _ = _solve_deck(unpowered, feeds + statements(unpowered), run)
    return volts


def _solve_deck(circuit: Circuit, lines: list[str], run: Runner) -> tuple[Floats, Floats]:
    """ngspice gives the voltages, and the currents in sources and shorts. Ohm's law gives the rest."""
    wiring = circuit.wiring
    has_vector = np.concatenate([~circuit.reduction.idle, circuit.simulated & ~wiring.is_resistor])
    has_vector[wiring.ground] = False
    wanted = _vector_names(wiring)[has_vector].tolist()
    values = np.zeros(len(has_vector))
    if wanted:
        values[has_vector] = pick(run(bare_deck(lines), wanted), wanted)

    node_count = len(wiring.nodes)
    volts = values[:node_count]
    amps = values[node_count:] + ohms_law(wiring, circuit.closed, circuit.value, volts)
    return volts, amps


@lru_cache(maxsize=2)
def _vector_names(wiring: Wiring) -> Numbers:
    """What ngspice calls each node's voltage, and then each branch's current."""
    nodes, branches, _ = spice_names(wiring)
    currents = [f"{branch}#branch" for branch in branches]
    return np.array([name.lower() for name in nodes + currents], object)


def pick(vectors: Mapping[str, float], names: Iterable[str]) -> list[float]:
    try:
        return list(map(vectors.__getitem__, names))
    except KeyError as error:
        raise SolverError(f"ngspice failed: it gave no value for {error}.") from None
