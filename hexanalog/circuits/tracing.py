"""From parts back to branches. A switch in series with a part becomes a condition on that part's branch."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from hexanalog.circuits.catalogue.part_type import Conduction
from hexanalog.circuits.part import Contact, Part
from hexanalog.circuits.wiring import ALWAYS, Branch, Condition, Kind


class _Middle(NamedTuple):
    """What a branch is named after: a part, or a switch's contact. More switches may lie on either side."""

    place: int | None
    name: str
    kind: Kind
    nets: tuple[str, ...]
    value: float = 0.0
    when: tuple[Condition, ...] = ()


class _Feed(NamedTuple):
    """How a net behind a switch is reached."""

    common: str
    when: Condition


def trace_branches(parts: Sequence[Part], nets: Sequence[str]) -> list[Branch]:
    """The network's branches, with these nets as nodes 0, 1, 2 and so on.

    Any other net of the network must lie behind a switch's throw, whose common pin leads towards a node.
    """
    node_on = {net: node for node, net in enumerate(nets)}
    contacts = [contact for part in parts if part.throws for contact in part.contacts()]
    feeds = _feeds([contact for contact in contacts if contact.far not in node_on])
    middles = [_of_part(part) for part in parts if part.branch is not None]
    middles += [_of_contact(contact) for contact in contacts if contact.far in node_on]
    middles.sort(key=lambda middle: math.inf if middle.place is None else middle.place)

    branches = []
    for middle in middles:
        tail, before = _way_to_node(middle.nets[0], feeds)
        head, after = _way_to_node(middle.nets[1], feeds)
        when = _one_for_each_site([*reversed(before), *middle.when, *after])
        branches.append(Branch(middle.name, middle.kind, node_on[tail], node_on[head], middle.value, when))
    return list(_with_bypassed_resistors(branches))


def _of_part(part: Part) -> _Middle:
    if part.type.conduction is Conduction.FREELY:
        return _Middle(part.branch, part.name, Kind.SHORT, part.nets)
    kind = Kind.SOURCE if part.is_supply else Kind.RESISTOR
    return _Middle(part.branch, part.name, kind, part.nets, part.number)


def _of_contact(contact: Contact) -> _Middle:
    throw = contact.throw
    return _Middle(throw.branch, throw.name, Kind.SHORT, (contact.common, contact.far), when=(throw.when,))


def _feeds(contacts: Sequence[Contact]) -> dict[str, _Feed]:
    """A net that is on both throws of a pole is reached in both positions."""
    feeds: dict[str, _Feed] = {}
    for common, far, throw in contacts:
        site, states = throw.when
        if far in feeds:
            states |= feeds[far].when.states
        feeds[far] = _Feed(common, Condition(site, states))
    return feeds


def _way_to_node(net: str, feeds: Mapping[str, _Feed]) -> tuple[str, list[Condition]]:
    """The node's net, and the switches that are passed on the way to it."""
    passed = []
    while net in feeds:
        passed.append(feeds[net].when)
        net = feeds[net].common
    return net, passed


def _one_for_each_site(conditions: Sequence[Condition]) -> tuple[Condition, ...]:
    states_at: dict[int, int] = {}
    for site, states in conditions:
        states_at[site] = states_at.get(site, ALWAYS) & states
    return tuple(Condition(site, states) for site, states in states_at.items())


def _with_bypassed_resistors(branches: Sequence[Branch]) -> Iterator[Branch]:
    """A resistor counts as in while its own site's short bypasses it.

    It carries nothing either way, and on a breadboard that saves pulling it out.
    """
    shorted_in = {
        (branch.site, branch.ends): branch.when[0].states
        for branch in branches
        if branch.kind == Kind.SHORT and len(branch.when) == 1
    }
    for branch in branches:
        if branch.kind == Kind.RESISTOR and len(branch.when) == 1:
            site, states = branch.when[0]
            states |= shorted_in.get((site, branch.ends), 0)
            branch = branch._replace(when=(Condition(site, states),))
        yield branch
