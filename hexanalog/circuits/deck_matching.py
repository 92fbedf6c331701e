"""Which of an edited deck's nodes and resistors are the machine's, though another tool has named them."""

import re
from collections import defaultdict

from hexanalog.basics.errors import notify
from hexanalog.basics.phrases import listing
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.edited_deck import EditedDeck, Statement
from hexanalog.circuits.spice_names import spice_names
from hexanalog.circuits.wiring import Kind, Wiring


def node_names(deck: EditedDeck, wiring: Wiring) -> dict[str, str]:
    """The name that each node of the deck goes by. Every node of the wiring has an entry, and comes first."""
    used = dict.fromkeys(node for part in deck.parts for node in part.nodes)
    names: dict[str, str] = {}
    for name, spelling in zip(wiring.nodes, spice_names(wiring).nodes, strict=True):
        # KiCad puts a slash before a local net. If a deck has two spellings, SPICE keeps them apart.
        ways = [spelling.lower(), f"/{spelling.lower()}", f"/{spelling[2:].lower()}", spelling[2:].lower()]
        names[next((way for way in ways if way in used and way not in {"0", *names}), ways[0])] = name
    low = wiring.nodes[list(wiring.rails)[-1]]
    spelled = {name: node for node, name in names.items()}
    if spelled[low] not in used:  # a kit's one supply has its minus lead for ground
        names[spelled[low]], names["0"] = names["0"], low
    taken = set(names.values())
    for node in (node for part in deck.parts if part.is_branch for node in part.nodes if node not in names):
        name = node
        while name in taken:
            name += "'"
        taken.add(names.setdefault(node, name))
    return names


def branch_names(deck: EditedDeck, expected: Circuit, nodes: dict[str, str]) -> dict[str, str]:
    """The machine's name for each of the deck's branches that has one: by its name, or else by its place."""
    wiring = expected.wiring
    ours = dict(zip(map(str.lower, spice_names(wiring).branches), wiring.names, strict=True))
    names = {part.keyword: ours[part.keyword] for part in deck.parts if part.keyword in ours}
    present, absent = set(names.values()), defaultdict[frozenset[str], list[str]](list)
    for branch in wiring.branches():
        if branch.kind == Kind.RESISTOR and branch.name not in present:
            absent[frozenset((wiring.nodes[branch.tail], wiring.nodes[branch.head]))].append(branch.name)
    closed = {wiring.names[branch] for branch in expected.resistors}
    for ends, found in _unnamed_resistors(deck, nodes, set(wiring.nodes), set(names)).items():
        are_all_there = len(absent[ends]) == len(found) > 1
        wanted = [name for name in absent[ends] if are_all_there or name in closed]
        if len(wanted) == len(found):
            names.update(zip(found, wanted, strict=True))
            if len(found) > 1 and "KiCad" not in deck.title:  # which keeps our numbers
                notify(
                    f"{deck.where}: {listing(found)} are in parallel, and are taken for {listing(wanted)}."
                )
    return names


def _unnamed_resistors(
    deck: EditedDeck, nodes: dict[str, str], own: set[str], named: set[str]
) -> dict[frozenset[str], list[str]]:
    """By the machine's nodes that each joins, directly or through one part in series, such as its switch."""
    at: dict[str, list[Statement]] = defaultdict(list)
    for part in deck.parts:
        for node in set(part.nodes):
            at[node].append(part)
    found = defaultdict(list)
    unnamed = (part for part in deck.parts if part.keyword not in named)
    resistors = [part for part in unnamed if part.is_branch and part.keyword[0] == "r"]
    for resistor in sorted(resistors, key=lambda part: re.sub(r"\d+", lambda n: n[0].zfill(9), part.keyword)):
        ends = {nodes[node] for node in resistor.nodes}
        inner = [node for node in resistor.nodes if nodes[node] not in own]
        if len(inner) == 1 and len(at[inner[0]]) == 2:
            other = next(part for part in at[inner[0]] if part is not resistor)
            if other.keyword in named or other.keyword[0] == "r":
                continue
            ends = (ends | {nodes.get(node, "") for node in other.nodes}) & own
        found[frozenset(ends)].append(resistor.keyword)
    return found
