"""A machine's wiring on one ordinary supply, with the protection that it needs."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from hexanalog.basics.arrays import Ints, Numbers
from hexanalog.basics.cached import cached_property
from hexanalog.basics.connectivity import components
from hexanalog.basics.errors import InputError
from hexanalog.basics.quantities import as_written, si
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.netlist import PART_KINDS, Component, Netlist
from hexanalog.circuits.wiring import STATES, Branch, Condition, Kind, Wiring
from hexanalog.games.position import Position
from hexanalog.hardware.resistors import values_near
from hexanalog.machines.machine import Machine
from hexanalog.solvers.registry import operating_point

MAX_VOLTS = 48.0  # safe to touch
MAX_AMPS = 1.0  # what a breadboard's contacts are rated for


class Stress(NamedTuple):
    """Bounds that no game can pass."""

    part: str
    watts: float
    supply_amps: float


@dataclass(frozen=True)
class Bench:
    """A machine's electrical design, which knows nothing of holes.

    The machine's low rail is the supply's minus lead. Where a game can join the rails, a resistor in series
    takes the supply. It scales every current alike, and so changes no move.
    """

    machine: Machine
    series_ohms: float | None = None

    @property
    def supply(self) -> float:
        return self.machine.supply

    @cached_property
    def netlist(self) -> Netlist:
        """The supply, any series resistor or further supply, and then the machine's parts in its order."""
        wiring = self.machine.wiring
        branches = [branch for branch in wiring.branches() if branch.kind != Kind.SOURCE]
        high, *between, low = wiring.rails
        unused = set(between).difference(node for branch in branches for node in (branch.tail, branch.head))
        used = [node for node in range(len(wiring.nodes)) if node not in unused]
        number = {node: index for index, node in enumerate(used)}
        nodes, names = [wiring.nodes[node] for node in number], {branch.name for branch in branches}
        fed = len(nodes) if self.series_ohms else number[high]
        added = [Component(_unlike("Vsupply", names), "supply", self.supply, (fed, number[low]))]
        if ohms := self.series_ohms:
            nodes.append(_unlike("supply", nodes))
            added.append(Component(_unlike("Rseries", names), "resistor", ohms, (fed, number[high])))
        for tap in (rail for rail in between if rail not in unused):
            name, volts = _unlike(f"V{wiring.nodes[tap]}", names), wiring.height_of(tap) * self.supply
            added.append(Component(name, "supply", volts, (number[tap], number[low])))
        own = (
            Component(name, PART_KINDS[Kind(kind)], ohms, (number[tail], number[head]), when)
            for name, kind, tail, head, ohms, when in _with_bypassed_resistors(branches)
        )
        return Netlist(tuple(nodes), (*added, *own))

    @property
    def wiring(self) -> Wiring:
        return self.netlist.wiring

    def machine_volts(self, volts: Numbers) -> Numbers:
        """From the volts at the netlist's nodes, those at the machine's. There may be a row a build."""
        places, high = self._machine_nodes
        share = as_written(self.machine.zero_share) if volts.dtype == object else self.machine.zero_share
        return np.where(places < 0, 0, volts[..., places] - (share * volts[..., [high]] if share else 0))

    @cached_property
    def _machine_nodes(self) -> tuple[Ints, int]:
        """Where each lies in the netlist, or -1 for a split supply's unused midpoint; and the high rail."""
        places = {name: node for node, name in enumerate(self.netlist.nodes)}
        found = np.array([places.get(name, -1) for name in self.machine.wiring.nodes])
        return found, places[self.machine.rails[0]]

    def circuit(self, position: Position) -> Circuit:
        heading = f"a kit for {position.game.name}", *self.machine.deck_notes(), f"Position: {position}"
        return Circuit(self.wiring, self.wiring.closed_by(position.board), self.wiring.value, heading)

    def stress(self, tolerance: float) -> Stress:
        """A resistor is hottest with the rails on its two ends."""
        wiring, volts = self.wiring, self.supply
        ohms = np.where(wiring.is_resistor, wiring.value * (1 - tolerance), np.inf)
        if self.series_ohms:
            series = self.series_ohms * (1 - tolerance)
            watts = volts**2 / (ohms + 2 * series + series**2 / ohms)
            in_series = (wiring.tail == self.netlist.plus) & wiring.is_resistor
            watts[in_series], amps = volts**2 / series, volts / series
        else:
            watts, amps = volts**2 / ohms, volts * self._greatest_conductance() / (1 - tolerance)
        return Stress(wiring.names[watts.argmax()], float(watts.max()), float(amps))

    def _greatest_conductance(self) -> float:
        """Every node on one rail or the other draws the most. Even then, one side of a triangle is idle."""
        wiring = self.wiring
        joined: dict[int, dict[int, float]] = defaultdict(lambda: defaultdict(float))
        for branch in np.flatnonzero(wiring.is_resistor):
            tail, head = sorted((int(wiring.tail[branch]), int(wiring.head[branch])))
            joined[tail][head] += 1 / wiring.value[branch]
        total = sum(sum(later.values()) for later in joined.values())
        for first in sorted(joined):
            for second, third in [(b, c) for b in joined[first] for c in joined[first] if c in joined[b]]:
                sides = ((first, second), (first, third), (second, third))
                idle = min(joined[one][other] for one, other in sides)
                total -= idle
                for one, other in sides:
                    joined[one][other] -= idle
        return total


def _unlike(name: str, taken: Collection[str]) -> str:
    return _unlike(f"{name}_", taken) if name in taken else name


def _with_bypassed_resistors(branches: Sequence[Branch]) -> Iterator[Branch]:
    """A resistor stays in while its own site's short bypasses it. That saves a step."""
    single = [branch for branch in branches if len(branch.when) == 1]
    shorted = {(b.when[0].site, b.tail, b.head): b.when[0].states for b in single if b.kind == Kind.SHORT}
    for branch in branches:
        if branch.kind == Kind.RESISTOR and len(branch.when) == 1:
            site, states = branch.when[0]
            states |= shorted.get((site, branch.tail, branch.head), 0)
            branch = branch._replace(when=(Condition(site, states),))
        yield branch


def protected(bench: Bench, tolerance: float, watts: float) -> Bench:
    """The bench with a series resistor if it needs one. Raises InputError if a game could overload it."""
    if bench.supply > MAX_VOLTS:
        raise InputError(
            f"`supply`: {si(bench.supply, 'V')} is not safe to touch. The limit is {MAX_VOLTS:g} V."
        )
    choices = [replace(bench, series_ohms=ohms) for ohms in series_choices(bench)]
    for choice in choices:
        part, hottest, amps = choice.stress(tolerance)
        if hottest <= watts and amps <= MAX_AMPS:
            return choice
    if hottest > watts:
        raise InputError(
            f"A game could put {si(hottest, 'W')} of power into {part}, which is rated for {si(watts, 'W')}. "
            f"Raise `ohms` or lower `supply`."
        )
    raise InputError(
        f"A game could draw a supply current of {si(amps, 'A')}, and a breadboard takes {si(MAX_AMPS, 'A')}. "
        f"Raise `ohms` or lower `supply`."
    )


def series_choices(bench: Bench) -> list[float | None]:
    """From the resistor that leaves the empty board half the supply to the one that leaves it a fifth."""
    if len(bench.netlist.of_kind("supply")) > 1 or not _can_join_rails(bench.netlist):
        return [None]
    empty = operating_point(bench.circuit(bench.machine.game.start()), "ideal")
    amps = empty.branch_amps[bench.wiring.supply]
    if not amps < 0:
        raise InputError("The empty board draws no current, so there is nothing to measure.")
    board = float(f"{bench.supply / -amps:.9g}")
    values = values_near(board, "E12")
    half = max(value for value in values if value <= board)
    return [value for value in values if half <= value <= 3.9 * board]


def _can_join_rails(netlist: Netlist) -> bool:
    """To be safe all shorts count at once, less a cell's two, which exclude each other."""
    wires, at = netlist.of_kind("wire"), defaultdict[int, list[Component]](list)
    for wire in wires:
        for node in wire.pins:
            at[node].append(wire)
    ends = {
        node
        for node, own in at.items()
        if node not in netlist.supply.pins
        and len({wire.site for wire in own}) == 1
        and all(sum(wire.is_in(state) for wire in own) < 2 for state in range(STATES))
    }
    tails, heads = np.array([wire.pins for wire in wires if ends.isdisjoint(wire.pins)], int).reshape(-1, 2).T
    group = components(len(netlist.nodes), tails, heads)
    return bool(group[netlist.plus] == group[netlist.minus])
