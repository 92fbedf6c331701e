"""What the machine would play if it were wired as an edited deck says."""

import os
from pathlib import Path

import numpy as np

from hexanalog.basics.arrays import Floats
from hexanalog.basics.errors import InputError, notify
from hexanalog.basics.phrases import listing, quoted
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.edited_deck import EditedDeck
from hexanalog.circuits.operating_point import OperatingPoint
from hexanalog.circuits.spice_names import spice_names
from hexanalog.circuits.traps import traps
from hexanalog.circuits.wiring import FIXED, Kind
from hexanalog.games.position import FREE, Position, checked_position
from hexanalog.machines.base import GAME_NOTE
from hexanalog.machines.read import circuit, reading_from, unsolved_reading
from hexanalog.machines.reading import Reading
from hexanalog.machines.registry import machine_for
from hexanalog.solvers.ngspice.edited import solve_edited
from hexanalog.solvers.registry import check_solver


def read_deck(position: Position, path: str | os.PathLike[str]) -> Reading:
    """Run a deck in the ngspice program, and read the machine's move in this position from it.

    Each of SPICE's traps, and each switch that disagrees with the position, gives a Notice.
    """
    machine = machine_for(checked_position(position).game)
    check_solver("ngspice", machine.node_count)
    deck = EditedDeck.load(Path(path))
    _check_game(deck, position)
    expected = circuit(position)
    if machine.shorts_supply(position):
        return unsolved_reading(position, expected, "ngspice")
    for trap in traps(deck, spice_names(machine.wiring).nodes):
        notify(trap)
    point = solve_edited(deck, machine.wiring)

    wiring = machine.wiring
    branch_amps = _machine_amps(deck, expected, point)
    needed = np.flatnonzero(
        np.isnan(machine.signals(point.node_volts, branch_amps)) & (position.board == FREE)
    )
    missing = [position.game.site_names[site] for site in needed]
    missing += [wiring.nodes[rail] for rail in machine.rails if np.isnan(point.node_volts[rail])]
    if missing:
        raise InputError(
            f"{deck.where()} gives no voltage at {listing(missing)}, which {position.game.name} needs."
        )
    if not len(point.circuit.sources) and not np.nanmax(np.abs(point.node_volts)):
        raise InputError(f"{deck.where()} has no supply: every node is at 0 V.")
    for source in expected.sources:
        if np.isnan(branch_amps[source]):
            notify(f"{deck.where()} lacks the supply {wiring.names[source]}.")
    if differing := _switches_that_differ(position, expected, point.circuit):
        notify(
            f"{deck.where()} does not set the switch at {listing(differing)} as the position does. "
            "The selector goes by the position, so add any new move to it too."
        )
    return reading_from(position, point, branch_amps)


def _machine_amps(deck: EditedDeck, expected: Circuit, point: OperatingPoint) -> Floats:
    """In the machine's order. A resistor that is gone carries nothing; a source that is gone is unknown."""
    wiring, spelled = expected.wiring, spice_names(expected.wiring)
    amps = {current.name: current.amps for current in point.currents}
    ours = {name.lower() for name in spelled.branches}
    added = [part for part in deck.parts if part.keyword not in ours]
    touched = {node for part in added for node in part.nodes}
    for link in expected.resistors[wiring.site[expected.resistors] != FIXED].tolist():
        ends = {spelled.nodes[end[link]].lower() for end in (wiring.tail, wiring.head)}
        if wiring.names[link] not in amps and (deck.has_includes or ends <= touched):
            raise InputError(
                f"{deck.where()} has no {spelled.branches[link]}, but other parts may take its place. The "
                "machine reads that resistor's current, so keep it under its name, with new parts in series."
            )
    absent = np.where(wiring.kind == Kind.RESISTOR, 0.0, np.nan)
    return np.array([amps.get(name, value) for name, value in zip(wiring.names, absent, strict=True)])


def _check_game(deck: EditedDeck, position: Position) -> None:
    written, name = deck.note(f"* {GAME_NOTE}"), position.game.name
    # A graph's file may have been moved or renamed since.
    if written and written != name and not (written.startswith("graph") and name.startswith("graph")):
        raise InputError(f"{deck.where()} is a deck for {quoted(written)}, not for {quoted(name)}.")


def _switches_that_differ(position: Position, expected: Circuit, found: Circuit) -> list[str]:
    def identity(of: Circuit, branch: int) -> tuple[str, frozenset[int]]:
        # A resistor may have gained a part in series. A short's ends tell whose stone it is.
        ends = () if of.wiring.kind[branch] == Kind.RESISTOR else (of.wiring.tail, of.wiring.head)
        return of.wiring.names[branch], frozenset(int(end[branch]) for end in ends)

    wiring, reduction = expected.wiring, expected.reduction
    present = {identity(found, branch) for branch in range(len(found.wiring.names))}
    optional = expected.closed & reduction.idle[wiring.tail]
    optional[reduction.closing] = True
    sites = {
        int(wiring.site[branch])
        for branch in np.flatnonzero((wiring.site != FIXED) & ~optional).tolist()
        if (identity(expected, branch) in present) != expected.closed[branch]
    }
    return [position.game.site_names[site] for site in sorted(sites)]
