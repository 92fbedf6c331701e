"""Places in an edited deck where SPICE will silently read something other than what was meant."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from hexanalog.basics.phrases import quoted, suggestion
from hexanalog.circuits.edited_deck import EditedDeck, Statement

_NUMBER = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?"
_VALUE_TRAPS = {
    rf"({_NUMBER})M(?![eE][gG]|[iI][lL])[^\d\s]*": "SPICE reads M as milli. For mega, write {0}Meg.",
    r"(\d+)([kK]|[mM][eE][gG])(\d+)\D*": "SPICE drops the digits after the letter. Write {0}.{2}{1}.",
    r"(\d+)M(\d+)\D*": "SPICE reads M as milli, and drops the digits after it. Write {0}.{1}Meg.",
    r"([+-]?\d+)[rRvV](\d+)\D*": "SPICE drops the digits after the letter. Write {0}.{1}.",
    r"([+-]?\d+),(\d+\S*)": "SPICE ends a number at a comma. Use a decimal point, and no commas.",
    rf"({_NUMBER})[fF]\w*": "SPICE reads F as femto.",
    rf"((?>{_NUMBER}))(?:\.\d\S*|[oOl]+(?:\d\S*|[kK]?))": "SPICE reads that as {0}. Write it in digits.",
}


def traps(deck: EditedDeck, machine_nodes: Sequence[str]) -> Iterator[str]:
    """One warning for each trap."""
    if re.match(rf"\s*[RrVv]\S*\s+\S+\s+\S+\s+{_NUMBER}", deck.title):
        yield f"{deck.where}, line 1: SPICE takes the first line as the title, so this part is ignored."
    if deck.has_commands:
        yield f"{deck.where}: its .control commands are not run; only the operating point is solved."
    if deck.after_end:
        yield f"{deck.after_end.where}: what follows .end is ignored."
    for statement in (each for each in deck.statements if each.path == deck.path or not each.in_subcircuit):
        for value, advice in _value_traps(statement):
            yield f"{statement.where}: {quoted(statement.words[0])} has {quoted(value)}. {advice}"
    for step in (statement for statement in deck.statements if statement.keyword == ".step"):
        yield f"{step.where}: .step is not run, so each value is the one that its .param gives."
    if not deck.has_unread_parts:
        yield from _dead_ends(deck, machine_nodes)


def _dead_ends(deck: EditedDeck, machine_nodes: Sequence[str]) -> Iterator[str]:
    """SPICE makes a new node of any mistyped name."""
    uses = Counter(node for part in deck.parts for node in part.nodes)
    known = {node.lower() for node in machine_nodes}
    ends = ((part, node) for part in deck.parts if part.is_branch for node in part.nodes)
    lone = ((part, node) for part, node in ends if uses[node] == 1 and node not in known)
    for part, node in islice((end for end in lone if not re.search("unconnected|^lamp_", end[1])), 20):
        hint = suggestion(f"n_{node.removeprefix('n_')}", machine_nodes)
        yield f"{part.where}: only {quoted(part.words[0])} touches node {quoted(node)}.{hint}"


def _value_traps(statement: Statement) -> Iterator[tuple[str, str]]:
    if statement.keyword == ".param":
        words = statement.words[1:]
    elif statement.keyword[0] in "rvi":
        words = statement.words[3:]
        if split := re.match(
            rf"(?i)(?:dc )?({_NUMBER} (?:{_NUMBER}\S*|(?:[kmun]|meg)(?:[va]|ohms?)?))(?: |$)", " ".join(words)
        ):
            yield split[1], "SPICE ends a number at a space. Write it without one."
    else:
        return
    values = [value for word in words for value in re.split(r"[={}'()*/]", word) if 0 < len(value) < 60]
    for value in values:
        for pattern, advice in _VALUE_TRAPS.items():
            if match := re.fullmatch(pattern, value):
                yield value, advice.format(*match.groups())
    if statement.keyword[0] == "r" and values and re.fullmatch(_NUMBER, values[0]) and float(values[0]) == 0:
        yield values[0], "SPICE turns 0 Ω into a small resistance. A true short is a 0 V source."
