"""Places in an edited deck where SPICE will silently read something other than what was meant."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from hexanalog.basics.phrases import quoted, suggestion
from hexanalog.circuits.edited_deck import EditedDeck, Statement
from hexanalog.circuits.spice_values import NUMBER, misread_values

_BRANCH = re.compile(rf"\s*[RrVv]\S*\s+\S+\s+\S+\s+{NUMBER}")
_MEANT_TO_BE_LOOSE = re.compile("unconnected|^lamp_")  # KiCad's free pins, and our lamps' outputs
_MOST_DEAD_ENDS = 20


def traps(deck: EditedDeck, machine_nodes: Sequence[str]) -> Iterator[str]:
    """One warning for each trap."""
    if _BRANCH.match(deck.title):
        yield f"{deck.where}, line 1: SPICE takes the first line as the title, so this part is ignored."
    if deck.has_commands:
        yield f"{deck.where}: its .control commands are not run; only the operating point is solved."
    if deck.after_end:
        yield f"{deck.after_end.where}: what follows .end is ignored."
    for statement in deck.statements:
        if statement.keyword == ".step":
            yield f"{statement.where}: .step is not run, so each value is the one that its .param gives."
        if not _is_a_maker_s_model(deck, statement):
            for value, misreading in misread_values(statement):
                yield f"{statement.where}: {quoted(statement.words[0])} has {quoted(value)}. {misreading}"
    if not deck.has_hidden_connections:
        yield from islice(_dead_ends(deck, machine_nodes), _MOST_DEAD_ENDS)


def _is_a_maker_s_model(deck: EditedDeck, statement: Statement) -> bool:
    """An included model is written for SPICE, and means milli by M."""
    return statement.path != deck.path and (statement.in_subcircuit or statement.keyword == ".model")


def _dead_ends(deck: EditedDeck, machine_nodes: Sequence[str]) -> Iterator[str]:
    """SPICE makes a new node of any mistyped name."""
    uses = Counter(node for part in deck.parts for node in part.nodes)
    known = {node.lower() for node in machine_nodes}
    for branch in deck.branches:
        for node in branch.nodes:
            if uses[node] == 1 and node not in known and not _MEANT_TO_BE_LOOSE.search(node):
                hint = suggestion(f"n_{node.removeprefix('n_')}", machine_nodes)
                yield f"{branch.where}: only {quoted(branch.words[0])} touches node {quoted(node)}.{hint}"
