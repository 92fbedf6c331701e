"""A netlist's network, in the groups of parts that are drawn together."""

from collections.abc import Iterator
from typing import NamedTuple

from hexanalog.circuits.netlist import Netlist
from hexanalog.circuits.part import Contact, Part


class Arm(NamedTuple):
    """What follows a throw: a resistor or nothing, and then perhaps the switch's second pole."""

    part: Part | None
    end: str
    has_second_pole: bool = False


class Strand(NamedTuple):
    """From one net, through a switch to an arm for each of its throws, or else through one part."""

    start: str
    switch: Part | None
    arms: tuple[Arm, ...]

    @property
    def end(self) -> str:
        return self.arms[0].end

    @property
    def forks(self) -> bool:
        """Whether each arm ends in a label of its own, as a cell's do. If not, it has just two ends."""
        return self.arms[0].part is None or any(arm.end != self.end for arm in self.arms)


def strands_of(netlist: Netlist) -> Iterator[Strand]:
    """All of the network but its supplies."""
    behind_switches = {}
    for part in netlist.parts:
        if part.branch is not None and not part.is_supply:
            start, end = part.nets
            if start in netlist.node_on:
                yield Strand(start, None, (Arm(part, end),))
            else:
                behind_switches[start] = part
    for switch in netlist.switches:
        first_pole = list(switch.contacts())[: len(switch.throws)]
        arms = tuple(_arm(switch, contact, behind_switches.get(contact.far)) for contact in first_pole)
        yield Strand(first_pole[0].common, switch, arms)


def _arm(switch: Part, contact: Contact, part: Part | None) -> Arm:
    if part is None:
        return Arm(None, contact.far)
    for common, throws in switch.type.poles[1:2]:
        if all(switch.net_at(throw) == part.nets[1] for throw in throws):
            return Arm(part, switch.net_at(common), has_second_pole=True)
    return Arm(part, part.nets[1])
