"""A machine's branches as parts: its supplies, its resistors, and a toggle wherever a site switches one.

Each function takes all the branches, and notes on a part its place among them.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from hexanalog.circuits.catalogue.basic import JUMPER, RESISTOR, SUPPLY
from hexanalog.circuits.catalogue.switches import TOGGLE
from hexanalog.circuits.netlist import Netlist
from hexanalog.circuits.part import Part, Throw
from hexanalog.circuits.wiring import Branch, Kind


def netlist_of(
    nodes: Sequence[str], ground: int, branches: Sequence[Branch], sites: Sequence[str]
) -> Netlist:
    netlist = Netlist.of_nodes(nodes, ground)
    netlist = add_supplies(netlist, branches)
    netlist = add_network(netlist, branches)
    return add_switches(netlist, branches, sites)


def add_supplies(netlist: Netlist, branches: Sequence[Branch]) -> Netlist:
    return netlist.with_parts(
        Part(branch.name, SUPPLY, _nets(netlist, branch), branch.value, branch=place)
        for place, branch in enumerate(branches)
        if branch.kind == Kind.SOURCE
    )


def add_network(netlist: Netlist, branches: Sequence[Branch]) -> Netlist:
    """The resistors, and a wire for each short that no site switches."""
    parts = []
    for place, branch in enumerate(branches):
        if branch.kind == Kind.RESISTOR:
            parts.append(Part(branch.name, RESISTOR, _nets(netlist, branch), branch.value, branch=place))
        elif branch.kind == Kind.SHORT and not branch.when:
            parts.append(Part(branch.name, JUMPER, _nets(netlist, branch), branch=place))
    return netlist.with_parts(parts)


def add_switches(netlist: Netlist, branches: Sequence[Branch], sites: Sequence[str]) -> Netlist:
    """A toggle's common pin is on a branch's first node.

    For a short, a throw goes straight to the second node. For a resistor it goes to a net of its own, the
    tap, to which the resistor's first lead is moved. A branch that hangs on several sites has a toggle for
    each, in series.
    """
    reached = {place: netlist.node_nets[branch.tail] for place, branch in enumerate(branches) if branch.when}
    switches = []
    taps = 0
    for number, gates in enumerate(_toggles(branches), start=1):
        pole = TOGGLE.poles[0]
        nets = {pole.common: reached[gates[0].place]}
        throws = []
        for pin, (place, depth) in zip(pole.throws, gates, strict=False):
            branch = branches[place]
            if branch.kind == Kind.SHORT and depth == len(branch.when) - 1:
                nets[pin] = netlist.node_nets[branch.head]
                throws.append(Throw(branch.when[depth], branch.name, place))
            else:
                taps += 1
                nets[pin] = f"tap_{taps}"
                throws.append(Throw(branch.when[depth], f"L{branch.name[1:]}"))
            reached[place] = nets[pin]
        site = sites[throws[0].when.site]
        switches.append(Part.wired(f"SW{number}", TOGGLE, nets, site=site, label=site, throws=tuple(throws)))

    moved = [
        replace(part, nets=(reached[part.branch], part.nets[1]))
        for part in netlist.parts
        if part.branch is not None and part.branch in reached
    ]
    return netlist.with_changed(moved).with_parts(switches)


class _Gate(NamedTuple):
    """One condition of one branch."""

    place: int
    depth: int
    """How many of the branch's conditions come before it."""


def _toggles(branches: Sequence[Branch]) -> Iterator[list[_Gate]]:
    """What each toggle switches: in board order, and then for the branches that hang on several sites."""
    at_site_and_node = defaultdict(list)
    for place, branch in enumerate(branches):
        if len(branch.when) == 1:
            at_site_and_node[branch.when[0].site, branch.tail].append(place)
    for _, places in sorted(at_site_and_node.items()):
        for together in _paired(places, branches):
            yield [_Gate(place, 0) for place in together]

    for place, branch in enumerate(branches):
        if len(branch.when) > 1:
            yield from ([_Gate(place, depth)] for depth in range(len(branch.when)))


def _paired(places: Sequence[int], branches: Sequence[Branch]) -> list[list[int]]:
    """Two branches that are never closed together share a toggle, as a cell's two stones do."""
    groups: list[list[int]] = []
    resistors_first = sorted(places, key=lambda place: branches[place].kind != Kind.RESISTOR)
    for place in resistors_first:
        states = branches[place].when[0].states
        for group in groups:
            if len(group) == 1 and not states & branches[group[0]].when[0].states:
                group.append(place)
                break
        else:
            groups.append([place])
    return groups


def _nets(netlist: Netlist, branch: Branch) -> tuple[str, str]:
    return netlist.node_nets[branch.tail], netlist.node_nets[branch.head]
