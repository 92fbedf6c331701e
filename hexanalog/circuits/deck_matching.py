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
    """The name of each of the wiring's nodes, by the deck's spelling of it, or by ours if it has none."""
    used = {node for part in deck.parts for node in part.nodes}
    names: dict[str, str] = {}
    for name, spelling in zip(wiring.nodes, spice_names(wiring).nodes, strict=True):
        unclaimed = [way for way in _ways_to_spell(spelling.lower()) if way in used and way not in names]
        names[unclaimed[0] if unclaimed else spelling.lower()] = name
    ungrounded = [node for node in names if node != "0"]
    if used.isdisjoint(ungrounded):
        examples = listing(ungrounded, 3)
        raise InputError(f"{deck.where} is no SPICE deck of this machine, whose nodes are {examples}.")

    # A kit's one supply has its minus lead for ground. So if the deck lacks the lowest rail, that is node 0.
    lowest_rail = wiring.nodes[list(wiring.rails)[-1]]
    lowest_node = next(node for node, name in names.items() if name == lowest_rail)
    if lowest_node not in used:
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
    unmatched = _unmatched_resistors(wiring, set(names.values()))
    closed = {wiring.names[branch] for branch in expected.resistors}
    for ends, found in _unnamed_resistors(deck, nodes, set(wiring.nodes), set(names)).items():
        # A deck may have all the machine's resistors between two nodes, or just those that are in circuit.
        has_all_in_parallel = len(found) > 1 and len(found) == len(unmatched[ends])
        wanted = unmatched[ends]
        if not has_all_in_parallel:
            wanted = [name for name in wanted if name in closed]
        if len(wanted) != len(found):
            continue
        names.update(zip(found, wanted, strict=True))
        if len(found) > 1 and "KiCad" not in deck.title:  # which keeps our numbers
            notify(f"{deck.where}: {listing(found)} are in parallel, and are taken for {listing(wanted)}.")
    return names


def _unmatched_resistors(wiring: Wiring, matched: set[str]) -> ResistorsByEnds:
    """The machine's resistors whose names the deck lacks."""
    unmatched: ResistorsByEnds = defaultdict(list)
    for branch in wiring.branches():
        if branch.kind == Kind.RESISTOR and branch.name not in matched:
            ends = frozenset(wiring.nodes[end] for end in branch.ends)
            unmatched[ends].append(branch.name)
    return unmatched


def _unnamed_resistors(
    deck: EditedDeck, nodes: dict[str, str], machine_nodes: set[str], named: set[str]
) -> ResistorsByEnds:
    """The deck's resistors whose names the machine lacks, by the machine's nodes that each joins.

    It may join them directly, or through one part in series, such as its switch.
    """
    parts_at: dict[str, list[Statement]] = defaultdict(list)
    for part in deck.parts:
        for node in set(part.nodes):
            parts_at[node].append(part)

    found: ResistorsByEnds = defaultdict(list)
    resistors = [part for part in deck.parts if part.is_resistor and part.keyword not in named]
    for resistor in sorted(resistors, key=_in_numerical_order):
        ends = {nodes[node] for node in resistor.nodes}
        added_nodes = [node for node in resistor.nodes if nodes[node] not in machine_nodes]
        in_series = _part_in_series(resistor, added_nodes, parts_at)
        if in_series is not None:
            is_another_branch = in_series.keyword in named or in_series.keyword.startswith("r")
            if is_another_branch:
                continue
            ends |= {nodes[node] for node in in_series.nodes if node in nodes}
            ends &= machine_nodes
        found[frozenset(ends)].append(resistor.keyword)
    return found


def _part_in_series(
    resistor: Statement, added_nodes: list[str], parts_at: dict[str, list[Statement]]
) -> Statement | None:
    """If just one of its ends is a node that the deck added, and just one other part is there: that part."""
    if len(added_nodes) != 1:
        return None
    parts = parts_at[added_nodes[0]]
    if len(parts) != 2:
        return None
    return next(part for part in parts if part is not resistor)


def _in_numerical_order(part: Statement) -> str:
    """Puts R9 before R10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(9), part.keyword)
