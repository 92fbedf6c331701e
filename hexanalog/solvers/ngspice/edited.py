"""Running a deck that we didn't write: always in the ngspice program, and for one analysis alone."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from hexanalog.basics.arrays import Floats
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

    def is_logic(each: Statement) -> bool:
        return bool(_CONDITION.match(each.keyword)) or each.keyword in (".param", ".func")

    stand_ins = [
        each if is_logic(each) else each._replace(text=f"V{n} line{n} 0 1") for n, each in outer.items()
    ]
    vectors = _run(deck, stand_ins, ["V_any any 0 1"])
    dropped = {n for n, each in outer.items() if not (is_logic(each) or f"line{n}" in vectors)}
    return replace(deck, statements=[each for n, each in enumerate(deck.statements) if n not in dropped])


def solve_edited(deck: EditedDeck, nodes: Mapping[str, str], names: Mapping[str, str]) -> OperatingPoint:
    """The deck's operating point, with its nodes and branches under these names."""
    branches, deck_nodes = [each for each in deck.statements if each.is_branch], list(nodes)
    check_solver("ngspice", len(nodes))
    rows = [
        (names.get(b.keyword, b.words[0]), nodes[b.nodes[0]], nodes[b.nodes[1]], _stand_in(b))
        for b in branches
    ]
    shape = Circuit.unswitched(Names.listed(list(nodes.values())), deck_nodes.index("0"), rows)

    # Other kinds of element may feed nodes in ways that we can't follow.
    fed_names = [node for part in deck.parts if not part.is_branch for node in part.nodes]
    fed = np.isin(deck_nodes, fed_names) | deck.has_unread_parts
    reduction = _loops_checked(branches, shape)
    if not fed.any() and (driven := shape.reduction.floating & ~shape.reduction.idle).any():
        raise InputError(
            f"{deck.where}: no path joins {listing(compress(deck_nodes, driven))} to ground, node 0."
        )
    idle = np.zeros(len(branches), bool) if fed.any() else shape.reduction.idle[shape.wiring.tail]
    if idle.any():
        floating = listing(branch.words[0] for branch in compress(branches, idle))
        notify(f"{deck.where}: no path joins {floating} to the supply, so their nodes float.")
    live = ~idle
    live[reduction.closing] = False

    left_out = set(compress(branches, ~live))
    resistors = (branch for branch in compress(branches, live) if branch.keyword[0] == "r")
    saved = [f".save {' '.join(_value_vectors(resistor))}" for resistor in resistors]
    vectors = _run(deck, [each for each in deck.statements if each not in left_out], [".save all", *saved])
    valued = [
        (*row[:3], _value(branch, vectors) if is_live else row[3])
        for row, branch, is_live in zip(rows, branches, live, strict=True)
    ]
    heading = (f"the resistors and sources of {deck.path.name}",)
    circuit = replace(Circuit.unswitched(shape.wiring.nodes, shape.wiring.ground, valued), heading=heading)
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
    amps[reduction.looped] = np.nan
    return OperatingPoint(circuit, "ngspice", volts, amps)


def _stand_in(branch: Statement) -> float:
    is_short = branch.keyword[0] == "v" and re.fullmatch(r"(?i)(dc )?[0.]*v?", " ".join(branch.words[3:]))
    return 0.0 if is_short else 1.0


def _loops_checked(branches: Sequence[Statement], shape: Circuit) -> Reduction:
    """A loop of shorts alone is harmless, once one of them is left out."""
    # With every value at zero any loop is consistent, so the reduction lists it and doesn't raise.
    reduction = replace(shape, value=np.zeros(len(branches))).reduction
    if shape.value[looped := sorted(reduction.looped)].any():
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
    text = "\n".join(["* edited deck", *(each.text for each in given), *more, ".end", ""])
    warnings: dict[str, None] = {}

    def is_no_failure(line: str) -> bool:
        if line.startswith("Warning") and not is_progress(line):
            warnings[line.strip()] = None
        return line.startswith("Warning") or is_progress(line)

    def place(found: re.Match[str]) -> str:
        return given[int(found[1]) - 2].where if 0 <= int(found[1]) - 2 < len(given) else found[0]

    try:
        vectors = run_analysis(text, deck.path.expanduser().parent, is_no_failure)
    except NgspiceComplaint as error:
        said = re.sub(r"line (?:no\. )?(\d+)", place, " ".join([error.said, *warnings])[:500])
        raise InputError(f"ngspice can't solve {deck.where}. It says: {said}") from None
    if warnings:
        notify(f"ngspice solved {deck.where}, but says: {listing(warnings, 3)}")
    return vectors


def _value_vectors(resistor: Statement) -> list[str]:
    return [f"@{resistor.keyword}[resistance]", f"@{resistor.keyword}[i]"]


def _value(branch: Statement, vectors: Mapping[str, float]) -> float:
    """As ngspice understood it. The drop and Ohm's law allow for a waveform, a multiplier and temperature."""
    tail, head = (vectors.get(node, 0.0) for node in branch.nodes)
    if branch.keyword[0] == "v":
        return float(f"{tail - head:.15g}") * _stand_in(branch)
    ohms, amps = pick(vectors, _value_vectors(branch))
    if not 0 < (ohms := (tail - head) / amps if amps else ohms) < np.inf:
        raise InputError(
            f"{branch.where}: {quoted(branch.words[0])} must be a fixed resistance "
            f"greater than zero, not {quoted(branch.words[3])}."
        )
    return float(f"{ohms:.15g}")
