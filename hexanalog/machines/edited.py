"""What the machine would play if it were wired as an edited deck says."""

import os
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

import numpy as np

from hexanalog.basics.arrays import Numbers
from hexanalog.basics.errors import InputError, notify
from hexanalog.basics.phrases import listing, quoted
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.deck import comment
from hexanalog.circuits.deck_matching import branch_names, node_names
from hexanalog.circuits.edited_deck import EditedDeck
from hexanalog.circuits.operating_point import OperatingPoint
from hexanalog.circuits.spice_names import spice_names
from hexanalog.circuits.traps import traps
from hexanalog.circuits.wiring import Branch, Kind, Wiring
from hexanalog.games.position import FREE, Position, checked_position
from hexanalog.machines.machine import GAME_NOTE, MACHINE_NOTE, STANDARD_NAME, STANDARD_RULE_NOTE, Machine
from hexanalog.machines.meters import CURRENT
from hexanalog.machines.provider import VoltageProvider
from hexanalog.machines.reading import Reading
from hexanalog.machines.registry import MachineChoice, is_built_in, machine_for
from hexanalog.solvers.ngspice.edited import solve_edited, with_conditions_settled
from hexanalog.solvers.registry import check_solver, operating_point


@dataclass(frozen=True, kw_only=True)
class DeckSimulation(VoltageProvider):
    deck: EditedDeck

    def operating_point(self, position: Position) -> OperatingPoint:
        deck, wiring, expected = self.deck, self.machine.wiring, self.circuit(position)
        idle, nodes = expected.reduction.idle, node_names(deck, wiring)
        for trap in traps(deck, list(nodes)[: len(wiring.nodes)]):
            notify(trap)
        point = solve_edited(deck, nodes, branch_names(deck, expected, nodes))
        present = set(point.circuit.wiring.names)
        self._check_metered(expected, present, nodes)
        meters = self.machine.meters
        needed = meters.nodes(wiring, position.board == FREE) if meters.unit == "V" else ()
        names = [wiring.nodes[node] for node in needed if not idle[node]] + list(self.machine.rails)
        if missing := [name for name in names if point.voltages[name] is None]:
            raise InputError(
                f"{deck.where} gives no voltage at {listing(missing)}, which {position.game.name} needs."
            )
        if not len(point.circuit.sources) and not np.nanmax(np.abs(point.node_volts)):
            raise InputError(f"{deck.where} has no supply: every node is at 0 V.")
        wanted = [wiring.names[b] for b in expected.sources if nodes["0"] != wiring.nodes[wiring.tail[b]]]
        if len(point.circuit.sources) < len(wanted):
            lacking = listing(name for name in wanted if name not in present)
            notify(f"{deck.where} lacks the supply {lacking}.")
        ends = nodes | _across_ammeters(deck, nodes, wiring)
        other_parts = [{ends.get(n, n) for n in part.nodes} for part in deck.parts if not part.is_branch]
        if differing := _switches_that_differ(position, expected, point, other_parts):
            notify(
                f"{deck.where} does not set the switch at {listing(differing)} as the position does. "
                "The selector goes by the position, so add any new move to it too."
            )
        return point

    def in_machine_order(self, point: OperatingPoint) -> tuple[Numbers, Numbers]:
        (volts, amps), wiring = super().in_machine_order(point), self.machine.wiring
        if np.isnan(volts[wiring.ground]):  # it is a kit's deck, with one supply
            volts -= self.machine.zero_share * volts[next(iter(wiring.rails))]
            volts[wiring.ground] = 0
        return volts, amps

    def _check_metered(self, expected: Circuit, present: set[str], nodes: dict[str, str]) -> None:
        """A resistor that is gone carries nothing, unless something else has taken its place."""
        deck, meters, wiring = self.deck, self.machine.meters, expected.wiring
        ours = {name.lower() for name in spice_names(wiring).branches}
        touched = {nodes.get(node) for part in deck.parts if part.keyword not in ours for node in part.nodes}
        for link in np.intersect1d(expected.resistors, meters.at[meters.quantity == CURRENT]).tolist():
            ends = {wiring.nodes[end[link]] for end in (wiring.tail, wiring.head)}
            is_gone = wiring.names[link] not in present and not expected.reduction.idle[wiring.tail[link]]
            if is_gone and (deck.has_unread_parts or ends <= touched):
                raise InputError(
                    f"{deck.where} has no {spice_names(wiring).branches[link]}, but other parts may take "
                    "its place. The machine reads its current, so keep it, with new parts in series."
                )


def read_deck(
    position: Position, path: str | os.PathLike[str], *, machine: MachineChoice | None = None
) -> Reading:
    """Run an edited deck in the ngspice program, and read the machine's move from it.

    Args:
        position: The position, as `position` gives it.
        path: The deck. Each of SPICE's traps in it, and each switch that differs from the position, gives a
            Notice.
        machine: A machine, its name or its file. By default, the one that the deck names.

    Returns:
        A reading, as from `read`.

    Examples:
        >>> bridge = ha.position("birdcage:2")
        >>> with open("bridge.cir", "w") as file:
        ...     size = file.write(ha.circuit(bridge, parts={"R_c3": 3}).to_spice())
        >>> ha.read_deck(bridge, "bridge.cir").move
        'a3'
    """
    game = checked_position(position).game
    chosen = machine_for(game, machine_named_in(Path(path)) if machine is None else machine)
    return deck_simulation(chosen, Path(path)).read(position)


def machine_named_in(path: Path) -> str:
    """The built-in machine whose meters and selector read this deck, since a deck holds neither."""
    deck = EditedDeck.load(path)
    maker = deck.note(f"* {MACHINE_NOTE}")
    if maker is None or deck.note(f"* {STANDARD_RULE_NOTE}") is not None:
        return STANDARD_NAME
    if not is_built_in(maker):
        raise InputError(
            f"{deck.where} is from the machine {quoted(maker)}, whose meters and selector it doesn't hold. "
            "Give that machine's file as `machine`, or else `machine='standard'`."
        )
    return maker


def deck_simulation(machine: Machine, path: Path) -> DeckSimulation:
    check_solver("ngspice", machine.node_count)
    deck = EditedDeck.load(path)
    written, name = deck.note(f"* {GAME_NOTE}"), machine.game.name
    # A graph's file may have been moved or renamed since.
    if written and written != name and not (written.startswith("graph") and name.startswith("graph")):
        raise InputError(f"{deck.where} is a deck for {quoted(written)}, not for {quoted(name)}.")
    _warn_of_another_machine(deck, machine)
    (deck := with_conditions_settled(deck)).check_branches()
    return DeckSimulation(machine, "ngspice", deck=deck)


def _warn_of_another_machine(deck: EditedDeck, machine: Machine) -> None:
    maker = deck.note(f"* {MACHINE_NOTE}")
    is_the_maker = f"* {MACHINE_NOTE}{maker}" == comment(MACHINE_NOTE + machine.name)[0].strip()
    reads_alike = machine.is_standard and deck.note(f"* {STANDARD_RULE_NOTE}") is not None
    if maker and not is_the_maker and not reads_alike:
        notify(
            f"{deck.where} is from the machine {quoted(maker)}, but is read with the meters "
            f"and the selector of {quoted(machine.name)}."
        )


def _across_ammeters(deck: EditedDeck, nodes: dict[str, str], wiring: Wiring) -> dict[str, str]:
    """For each new node between a part and a source in series with it, the machine's node beyond."""
    sources = (part.nodes for part in deck.parts if part.is_branch and part.keyword[0] == "v")
    ends = (pair for pins in sources for pair in (pins, pins[::-1]))
    return {new: nodes[old] for new, old in ends if wiring.nodes.find(nodes[new]) is None}


def _switches_that_differ(
    position: Position, expected: Circuit, point: OperatingPoint, other_parts: list[set[str]]
) -> list[str]:
    """A real switch has resistance, so any part of the user's that joins a short's ends may stand for it."""
    wiring, found, reduction = expected.wiring, point.circuit, expected.reduction
    amps = {name: abs(float(value or 0)) for name, _, _, value in point.currents}
    ours, usual = set(wiring.names), float(np.median(found.value[found.resistors]))
    added = (b for b in found.wiring.branches() if b.name not in ours or b.value < usual / 2)
    joins = {(b.kind, frozenset((found.wiring.nodes[b.tail], found.wiring.nodes[b.head]))) for b in added}
    span = float(np.nanmax(point.node_volts) - np.nanmin(point.node_volts))
    ideal = operating_point(expected, "ideal").voltages if other_parts else {}
    shorted = {
        frozenset((wiring.nodes[wiring.tail[b]], wiring.nodes[wiring.head[b]])) for b in expected.constraints
    }

    def differs(branch: Branch, is_closed: bool) -> bool:
        tail, head = ends = wiring.nodes[branch.tail], wiring.nodes[branch.head]
        if branch.kind == Kind.RESISTOR and is_closed:
            return branch.name not in amps
        if branch.kind == Kind.RESISTOR:
            return amps.get(branch.name, 0) > 1e-6 * span / usual and frozenset(ends) not in shorted
        # What a subcircuit or a transistor does shows only in the drop across it.
        drop, meant = (
            abs(float(volts.get(tail) or 0) - float(volts.get(head) or 0))
            for volts in (point.voltages, ideal)
        )
        is_spanned = any(part >= set(ends) for part in other_parts)
        if (Kind.SHORT, frozenset(ends)) in joins:
            return frozenset(ends) not in shorted
        if is_closed:
            is_resistive = (
                f"Vamps_Rswitch{branch.name[1:]}" in amps or (Kind.RESISTOR, frozenset(ends)) in joins
            )
            return not (is_resistive or (is_spanned and drop < span / 4))
        return is_spanned and drop < 1e-5 * span and meant > 1e-2

    optional = reduction.idle[wiring.tail] | (wiring.tail == wiring.head)
    optional[reduction.looped] = True
    switched = compress(zip(wiring.branches(), expected.closed, strict=True), ~wiring.fixed & ~optional)
    sites = {site for branch, is_closed in switched if differs(branch, is_closed) for site, _ in branch.when}
    return [position.game.site_names[site] for site in sorted(sites)]
