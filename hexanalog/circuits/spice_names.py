"""Names that SPICE can hold, for any names at all."""

import re
from collections.abc import Iterable
from typing import NamedTuple
from weakref import WeakKeyDictionary

from hexanalog.basics.names import Names
from hexanalog.circuits.wiring import Wiring

_LONGEST = 60
_SAFE = re.compile(rf"[A-Za-z0-9_]{{1,{_LONGEST}}}")


class SpiceNames(NamedTuple):
    nodes: list[str]
    branches: list[str]
    renamed: dict[str, str]  # from the deck's name to ours, where it isn't plain to see


# By the branches' names, which wirings share if they differ only in their values.
_known: WeakKeyDictionary[Names, SpiceNames] = WeakKeyDictionary()


def spice_names(wiring: Wiring) -> SpiceNames:
    """Node X is `n_X`, and ground is `0`. The prefix keeps `0`, `gnd`, `c`, `e` and `pi` harmless."""
    if (known := _known.get(wiring.names)) is not None:
        return known
    ours = [f"n_{node}" for node in wiring.nodes]
    nodes = _node_spellings(ours, wiring.ground)
    branches = safe_spellings(wiring.names)
    renamed = {spelling: name[2:] for name, spelling in nodes.items() if spelling != name}
    renamed |= {spelling: name for name, spelling in branches.items() if spelling != name}
    known = SpiceNames([nodes[name] for name in ours], [branches[name] for name in wiring.names], renamed)
    _known[wiring.names] = known
    return known


def node_nets(nodes: Iterable[str], ground: int) -> list[str]:
    """What a deck calls each of these nodes."""
    ours = [f"n_{node}" for node in nodes]
    spellings = _node_spellings(ours, ground)
    return [spellings[name] for name in ours]


def _node_spellings(ours: list[str], ground: int) -> dict[str, str]:
    spellings = safe_spellings(name for node, name in enumerate(ours) if node != ground)
    return spellings | {ours[ground]: "0"}


def safe_spellings(names: Iterable[str]) -> dict[str, str]:
    """A safe spelling for each name. They differ in more than letter case, which SPICE ignores."""
    spellings: dict[str, str] = {}
    taken: set[str] = set()
    copies: dict[str, int] = {}
    for name in sorted(dict.fromkeys(names), key=_precedence):
        stem = re.sub(r"[^A-Za-z0-9_]", "_", name)[:_LONGEST]
        spelling = stem
        while spelling.lower() in taken:
            copies[stem.lower()] = copies.get(stem.lower(), 1) + 1
            spelling = f"{stem}_{copies[stem.lower()]}"
        taken.add(spelling.lower())
        spellings[name] = spelling
    return spellings


def _precedence(name: str) -> tuple[bool, bool]:
    """Safe names choose first, and of those the ones that SPICE won't even lower-case."""
    is_unsafe = not _SAFE.fullmatch(name)
    has_capitals = name[1:] != name[1:].lower()  # the first letter only says what kind of part it is
    return is_unsafe, has_capitals
