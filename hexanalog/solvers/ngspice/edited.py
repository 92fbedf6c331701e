"""Running a deck that we didn't write: always in the ngspice program, and for one analysis alone."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from hexanalog.basics.arrays import Floats, Mask
from hexanalog.basics.errors import InputError, SolverError, notify
from hexanalog.basics.names import Names
from hexanalog.basics.phrases import listing, quoted
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.edited_deck import EditedDeck, Statement
from hexanalog.circuits.operating_point import OperatingPoint, ohms_law
from hexanalog.circuits.reduction import Reduction
from hexanalog.solvers.kirchhoff import check_kirchhoff
from hexanalog.solvers.ngspice.locate import find_program, install_command
from hexanalog.solvers.ngspice.messages import NgspiceComplaint, is_progress
from hexanalog.solvers.ngspice.program import run_analysis
from hexanalog.solvers.ngspice.solver import by_program, pick, sharpen
from hexanalog.solvers.registry import check_solver

_ANALYSES_AND_OUTPUT = re.compile(
    r"\.(op|ac|dc|tran|noise|pz|sens|tf|disto|pss|sp|four|meas|measure|print|plot|probe|save|width|step|backanno)"
)
# The option that would write the results as text, with fewer digits.
_TEXT_RESULTS = re.compile(r"(?im)^(\.opt.*)\bfiletype\s*=\s*ascii")
_CONDITION = re.compile(r"\.(if|elseif|else|endif)\b")


def with_conditions_settled(deck: EditedDeck) -> EditedDeck:
    """The deck less what its .if lines leave out. ngspice is shown a source in place of each statement."""
    try:
        find_program()
    except SolverError as error:
        advice = f"Install it with: {install_command()}"
        raise SolverError(f"An edited deck needs ngspice, but {error}. {advice}") from None
    outer = {index: each for index, each in enumerate(deck.statements) if not each.in_subcircuit}
    if not any(_CONDITION.match(each.keyword) for each in outer.values()):
        return deck
    in_doubt = {index for index, each in outer.items() if not _is_logic(each)}
    stand_ins = [
        each._replace(text=f"V{index} line{index} 0 1") if index in in_doubt else each
        for index, each in outer.items()
    ]
    vectors = _run(deck, stand_ins, ["V_any any 0 1"])
    dropped = {index for index in in_doubt if f"line{index}" not in vectors}
    kept = [each for index, each in enumerate(deck.statements) if index not in dropped]
    return replace(deck, statements=kept)


def _is_logic(statement: Statement) -> bool:
    return bool(_CONDITION.match(statement.keyword)) or statement.keyword in (".param", ".func")


def solve_edited(deck: EditedDeck, nodes: Mapping[str, str], names: Mapping[str, str]) -> OperatingPoint:
    """The deck's operating point, with its nodes and branches under these names."""
    check_solver("ngspice", len(nodes))
    branches = deck.branches
    deck_nodes = list(nodes)
    shape = _circuit(branches, map(_stand_in, branches), nodes, names)
    loops = _loops_checked(branches, shape)
    # Other kinds of element may feed nodes in ways that we can't follow.
    fed_names = [node for part in deck.parts if not part.is_branch for node in part.nodes]
    fed = np.isin(deck_nodes, fed_names) | deck.has_hidden_connections

    # SPICE can't solve a branch that floats, or a short that closes a loop.
    is_left_out = np.zeros(len(branches), bool) if fed.any() else _floating_branches(deck, deck_nodes, shape)
    is_left_out[loops.closing] = True
    left_out = set(compress(branches, is_left_out))
    vectors = _run_without(deck, left_out)

    values = [_stand_in(branch) if branch in left_out else _value(branch, vectors) for branch in branches]
    heading = (f"the resistors and sources of {deck.path.name}",)
    circuit = replace(_circuit(branches, values, nodes, names), heading=heading)
    volts = np.array([vectors.get(node, 0.0) for node in deck_nodes])
    amps = np.array([vectors.get(f"{branch.keyword}#branch", 0.0) for branch in branches])
    amps += ohms_law(circuit.wiring, circuit.closed, circuit.value, volts)
    if not fed.any():
        volts, amps = sharpen(circuit, volts, amps, by_program())
    try:
        check_kirchhoff(circuit, volts, amps, unchecked=fed | np.isin(deck_nodes, "0"))
    except SolverError as error:
        raise InputError(f"ngspice can't solve {deck.where}. In its answer, {error}") from None
    volts[[node not in vectors and node != "0" for node in deck_nodes]] = np.nan
    amps[loops.looped] = np.nan
    return OperatingPoint(circuit, "ngspice", volts, amps)


def _circuit(
    branches: Sequence[Statement], values: Iterable[float], nodes: Mapping[str, str], names: Mapping[str, str]
) -> Circuit:
    rows = []
    for branch, value in zip(branches, values, strict=True):
        tail, head = branch.nodes
        rows.append((names.get(branch.keyword, branch.words[0]), nodes[tail], nodes[head], value))
    return Circuit.unswitched(Names.listed(list(nodes.values())), list(nodes).index("0"), rows)


def _floating_branches(deck: EditedDeck, deck_nodes: Sequence[str], shape: Circuit) -> Mask:
    """Those that no source reaches. An island that has a source of its own is refused."""
    driven = shape.reduction.floating & ~shape.reduction.idle
    if driven.any():
        island = listing(compress(deck_nodes, driven))
        raise InputError(f"{deck.where}: no path joins {island} to ground, node 0.")
    is_floating: Mask = shape.reduction.idle[shape.wiring.tail]
    if is_floating.any():
        floating = listing(branch.words[0] for branch in compress(deck.branches, is_floating))
        notify(f"{deck.where}: no path joins {floating} to the supply, so their nodes float.")
    return is_floating


def _run_without(deck: EditedDeck, left_out: set[Statement]) -> dict[str, float]:
    statements = [each for each in deck.statements if each not in left_out]
    saved = [f".save {' '.join(_value_vectors(each))}" for each in statements if each.is_resistor]
    return _run(deck, statements, [".save all", *saved])


def _stand_in(branch: Statement) -> float:
    """A value that gives the circuit its shape, until ngspice has read the true one."""
    is_short = branch.is_source and re.fullmatch(r"(?i)(dc )?[0.]*v?", " ".join(branch.words[3:]))
    return 0.0 if is_short else 1.0


def _loops_checked(branches: Sequence[Statement], shape: Circuit) -> Reduction:
    """A loop of shorts alone is harmless, once one of them is left out."""
    # With every value at zero any loop is consistent, so the reduction lists it and doesn't raise.
    reduction = replace(shape, value=np.zeros(len(branches))).reduction
    looped = sorted(reduction.looped)
    if shape.value[looped].any():
        raise InputError(
            f"{branches[looped[-1]].where}: {listing(branches[index].words[0] for index in looped)} "
            "form a loop of shorts or sources, which SPICE can't solve. Take one out."
        )
    return reduction


def _run(deck: EditedDeck, statements: Sequence[Statement], more: Sequence[str]) -> dict[str, float]:
    return {name: float(values[0]) for name, values in run_edited(deck, statements, [*more, ".op"]).items()}


def run_edited(deck: EditedDeck, statements: Sequence[Statement], more: Sequence[str]) -> dict[str, Floats]:
    """These statements less their own analyses, with the lines of `more` in their place."""
    given = [each for each in statements if not _ANALYSES_AND_OUTPUT.fullmatch(each.keyword)]
    lines = ["* edited deck", *(each.text for each in given), *more, ".end", ""]
    text = _in_ascii(_TEXT_RESULTS.sub(r"\1", "\n".join(lines)))
    warnings: dict[str, None] = {}

    def is_no_failure(line: str) -> bool:
        if line.startswith("Warning") and not is_progress(line):
            warnings[_from_ascii(line.strip())] = None
        return line.startswith("Warning") or is_progress(line)

    def user_s_line(found: re.Match[str]) -> str:
        index = int(found["number"]) - 2  # line 1 is the title
        return given[index].where if 0 <= index < len(given) else found[0]

    try:
        vectors = run_analysis(text, deck.path.expanduser().parent, is_no_failure)
    except NgspiceComplaint as error:
        said = " ".join([_from_ascii(error.said), *warnings])[:500]
        said = re.sub(r"line (?:no\. )?(?P<number>\d+)", user_s_line, said)
        raise InputError(f"ngspice can't solve {deck.where}. It says: {said}") from None
    if warnings:
        notify(f"ngspice solved {deck.where}, but says: {listing(warnings, 3)}")
    return {_from_ascii(name): values for name, values in vectors.items()}


def _in_ascii(text: str) -> str:
    """ngspice turns each byte outside ASCII into `_`, which would make one node of nä and nö."""
    return re.sub(r"[^\0-\x7f]", _spelled_out, text)


def _spelled_out(found: re.Match[str]) -> str:
    if found[0].isspace():
        return " "
    return "".join(f"_u{ord(character):05x}_" for character in found[0].lower())


def _from_ascii(text: str) -> str:
    return re.sub(r"_u(?P<code>[0-9a-f]{5})_", lambda found: chr(int(found["code"], 16)), text)


def _value_vectors(resistor: Statement) -> list[str]:
    return [f"@{resistor.keyword}[resistance]", f"@{resistor.keyword}[i]"]


def _value(branch: Statement, vectors: Mapping[str, float]) -> float:
    """As ngspice understood it. The drop and Ohm's law allow for a waveform, a multiplier and temperature."""
    tail, head = (vectors.get(node, 0.0) for node in branch.nodes)
    if branch.is_source:
        return float(f"{tail - head:.15g}") * _stand_in(branch)
    ohms, amps = pick(vectors, _value_vectors(branch))
    if amps:
        ohms = (tail - head) / amps
    if not 0 < ohms < np.inf:
        raise InputError(
            f"{branch.where}: {quoted(branch.words[0])} must be a fixed resistance "
            f"greater than zero, not {quoted(branch.words[3])}."
        )
    return float(f"{ohms:.15g}")
