"""Which of an edited deck's nodes and resistors are the machine's, though another tool has named them."""

import re
from collections import defaultdict

from hexanalog.basics.errors import InputError, notify
from hexanalog.basics.phrases import listing
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.edited_deck import EditedDeck, Statement
from hexanalog.circuits.spice_names import spice_names
from hexanalog.circuits.wiring import Kind, Wiring

ResistorsByEnds = dict[frozenset[str], list[str]]


def node_names(deck: EditedDeck, wiring: Wiring) -> dict[str, str]:
    """The name that each node of the deck goes by. Every node of the wiring has an entry, and comes first."""
    names = _machine_nodes(deck, wiring)
    taken = set(names.values())
    for branch in deck.branches:
        for node in branch.nodes:
            if node not in names:
                names[node] = _unused_name(node, taken)
                taken.add(names[node])
    return names


def _machine_nodes(deck: EditedDeck, wiring: Wiring) -> dict[str, str]:
    used = {node for part in deck.parts for node in part.nodes}
    names: dict[str, str] = {}
    for name, spelling in zip(wiring.nodes, spice_names(wiring).nodes, strict=True):
        free = (way for way in _ways_to_spell(spelling.lower()) if way in used and way not in names)
        names[next(free, spelling.lower())] = name
    if not any(node in used for node in names if node != "0"):
        examples = listing((node for node in names if node != "0"), 3)
        raise InputError(f"{deck.where} is no SPICE deck of this machine, whose nodes are {examples}.")
    lowest_rail = wiring.nodes[list(wiring.rails)[-1]]
    lowest_node = next(node for node, name in names.items() if name == lowest_rail)
    if lowest_node not in used:  # a kit's one supply has its minus lead for ground
        names[lowest_node] = names["0"]
        names["0"] = lowest_rail
    return names


def _ways_to_spell(node: str) -> list[str]:
    """KiCad puts a slash before a local net. If a deck has two spellings, SPICE keeps them apart."""
    bare = node.removeprefix("n_")
    if bare == "0":  # only ground may have that name
        return [node] if node == "0" else [node, f"/{node}", "/0"]
    return [node, f"/{node}", f"/{bare}", bare]


def _unused_name(name: str, taken: set[str]) -> str:
    while name in taken:
        name += "'"
    return name


def branch_names(deck: EditedDeck, expected: Circuit, nodes: dict[str, str]) -> dict[str, str]:
    """The machine's name for each of the deck's branches that has one: by its name, or else by its place."""
    wiring = expected.wiring
    ours = dict(zip(map(str.lower, spice_names(wiring).branches), wiring.names, strict=True))
    names = {part.keyword: ours[part.keyword] for part in deck.parts if part.keyword in ours}
    absent = _absent_resistors(wiring, set(names.values()))
    closed = {wiring.names[branch] for branch in expected.resistors}
    for ends, found in _unnamed_resistors(deck, nodes, set(wiring.nodes), set(names)).items():
        are_all_there = len(absent[ends]) == len(found) > 1
        wanted = [name for name in absent[ends] if are_all_there or name in closed]
        if len(wanted) != len(found):
            continue
        names.update(zip(found, wanted, strict=True))
        if len(found) > 1 and "KiCad" not in deck.title:  # which keeps our numbers
            notify(f"{deck.where}: {listing(found)} are in parallel, and are taken for {listing(wanted)}.")
    return names


def _absent_resistors(wiring: Wiring, present: set[str]) -> ResistorsByEnds:
    absent: ResistorsByEnds = defaultdict(list)
    for branch in wiring.branches():
        if branch.kind == Kind.RESISTOR and branch.name not in present:
            absent[frozenset((wiring.nodes[branch.tail], wiring.nodes[branch.head]))].append(branch.name)
    return absent


def _unnamed_resistors(
    deck: EditedDeck, nodes: dict[str, str], machine_nodes: set[str], named: set[str]
) -> ResistorsByEnds:
    """By the machine's nodes that each joins, directly or through one part in series, such as its switch."""
    parts_at: dict[str, list[Statement]] = defaultdict(list)
    for part in deck.parts:
        for node in set(part.nodes):
            parts_at[node].append(part)
    found: ResistorsByEnds = defaultdict(list)
    resistors = [part for part in deck.parts if part.is_resistor and part.keyword not in named]
    for resistor in sorted(resistors, key=_in_numerical_order):
        ends = {nodes[node] for node in resistor.nodes}
        inner = [node for node in resistor.nodes if nodes[node] not in machine_nodes]
        if len(inner) == 1 and len(parts_at[inner[0]]) == 2:
            in_series = next(part for part in parts_at[inner[0]] if part is not resistor)
            if in_series.keyword in named or in_series.keyword[0] == "r":
                continue
            ends |= {nodes[node] for node in in_series.nodes if node in nodes}
            ends &= machine_nodes
        found[frozenset(ends)].append(resistor.keyword)
    return found


def _in_numerical_order(part: Statement) -> str:
    """Puts R9 before R10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(9), part.keyword)
