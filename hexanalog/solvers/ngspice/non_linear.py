"""The operating point of a circuit with non-linear parts, which only ngspice can find.

The result is the linear circuit that the non-linear one comes to. In it, each branch that had parts in series
is one resistor, of the value that they turned out to have. So Kirchhoff's check, the tables and the pictures
need know nothing of them.
"""

from functools import lru_cache
from typing import TypeVar

import numpy as np

from hexanalog.basics.arrays import Floats, Mask, Numbers
from hexanalog.basics.errors import SolverError
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.deck import ammeter_name, bare_deck, statements, write_deck
from hexanalog.circuits.deck_rows import decks_by_row
from hexanalog.circuits.operating_point import ohms_law
from hexanalog.circuits.rows import CircuitRows, PointRows
from hexanalog.circuits.spice_names import spice_names
from hexanalog.circuits.wiring import Wiring
from hexanalog.solvers.ngspice.messages import NOT_CONVERGED, NgspiceComplaint, is_progress
from hexanalog.solvers.ngspice.solver import Runner, by_program, choose_runner, pick

# Below this share of the supply, a drop over its current is rounding noise.
_LEAST_DROP = 1e-10
_OPEN_OHMS = 1e18

# The steps below take one circuit, or arrays with a row for each of many.
_Circuits = TypeVar("_Circuits", Circuit, CircuitRows)


def solve(circuit: Circuit, *, as_exported: bool = False) -> tuple[Circuit, Floats, Floats]:
    """The linear circuit, with its volts and amps."""
    if as_exported:
        deck = write_deck(circuit)
        run = by_program(is_progress)
    else:
        deck = bare_deck(statements(circuit))
        run = choose_runner(len(circuit.wiring.nodes), is_progress)
    is_asked = _asked(circuit, circuit.reduction.idle)
    answers = _answers(run, deck, _vector_names(circuit.wiring)[is_asked].tolist())
    return _solution(circuit, is_asked, answers)


def solve_rows(circuits: CircuitRows) -> PointRows:
    """`solve` for each row."""
    decks = decks_by_row(circuits)
    run = choose_runner(len(circuits.wiring.nodes), is_progress)
    is_asked = _asked(circuits, circuits.floating)
    names = _vector_names(circuits.wiring)
    # Picked beforehand, since ngspice and numpy push each other out of the processor's caches.
    wanted_by_row = [names[row].tolist() for row in is_asked]
    answers = []
    for deck, wanted in zip(decks, wanted_by_row, strict=True):
        answers += _answers(run, deck, wanted)
    return PointRows(*_solution(circuits, is_asked, answers))


def _asked(circuit: _Circuits, idle: Mask) -> Mask:
    """For each node's voltage, and then each branch's current. Ohm's law gives a plain resistor's."""
    has_voltage = ~idle
    has_voltage[..., circuit.wiring.ground] = False
    has_current = circuit.simulated & (_has_parts(circuit) | ~circuit.wiring.is_resistor)
    return np.concatenate([has_voltage, has_current], axis=-1)


def _has_parts(circuit: _Circuits) -> Mask:
    has_parts = np.zeros(len(circuit.wiring.kind), bool)
    has_parts[list(circuit.in_series)] = True
    return has_parts


def _answers(run: Runner, deck: str, wanted: list[str]) -> list[float]:
    try:
        return pick(run(deck, wanted), wanted)
    except NgspiceComplaint as error:
        raise SolverError(f"{NOT_CONVERGED}. It says: {error.said}") from None


def _solution(circuit: _Circuits, is_asked: Mask, answers: list[float]) -> tuple[_Circuits, Floats, Floats]:
    wiring = circuit.wiring
    node_count = len(wiring.nodes)
    answered = np.zeros(is_asked.shape)
    answered[is_asked] = answers
    volts = answered[..., :node_count]

    has_parts = _has_parts(circuit)
    has_current = is_asked[..., node_count:]
    by_ohms_law = ohms_law(wiring, circuit.closed & ~has_parts, circuit.value, volts)
    amps = np.where(has_current, answered[..., node_count:], by_ohms_law)
    plain_ohms = circuit.value[..., wiring.is_resistor & ~has_parts]
    ohms = np.where(has_parts, _idle_ohms(plain_ohms), circuit.value)
    _settle(circuit, has_current & has_parts, volts, amps, ohms)
    return circuit.with_parts_as_resistors(ohms), volts, amps


def _idle_ohms(plain_ohms: Floats) -> Floats | float:
    """For a part with no drop, any will do. One like the resistors' leaves the circuit's scale as it is."""
    return np.asarray(plain_ohms.max(axis=-1, keepdims=True)) if plain_ohms.size else 1.0


def _settle(circuit: _Circuits, parts: Mask, volts: Floats, amps: Floats, ohms: Floats) -> None:
    """Give each part that has a drop the resistance which that and its current make."""
    drops = volts.take(circuit.wiring.tail, -1) - volts.take(circuit.wiring.head, -1)
    least_drop = _LEAST_DROP * circuit.full_scale_volts
    loaded = parts & (np.abs(drops) > least_drop)
    # A diode that blocks may carry less than a float can tell from nothing.
    blocking = loaded & (amps == 0)
    amps[blocking] = drops[blocking] / _OPEN_OHMS
    ohms[loaded] = drops[loaded] / amps[loaded]

    # A diode's leak can pass through a bulb with no drop to speak of, so that one's ohms must be few.
    leaking = parts & ~loaded & (np.abs(amps) * ohms > least_drop)
    ohms[leaking] = least_drop / np.abs(amps[leaking])


@lru_cache(maxsize=2)
def _vector_names(wiring: Wiring) -> Numbers:
    """What ngspice calls each node's voltage and each branch's current. A resistor's is in its ammeter."""
    nodes, branches, _ = spice_names(wiring)
    sources = [
        ammeter_name(branch) if is_resistor else branch
        for branch, is_resistor in zip(branches, wiring.is_resistor, strict=True)
    ]
    names = [*nodes, *(f"{source}#branch" for source in sources)]
    return np.array([name.lower() for name in names], object)
