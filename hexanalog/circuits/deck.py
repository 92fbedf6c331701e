"""A circuit as a SPICE deck: plain, commented, and the same byte for byte each time."""

import json
import textwrap
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from hexanalog.basics.arrays import Ints, Numbers
from hexanalog.basics.errors import InputError, TooLargeError
from hexanalog.basics.phrases import printable, quoted
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.spice_names import spice_names
from hexanalog.circuits.wiring import Kind, Wiring

FORMAT_VERSION = 1
FORMAT_LINE = "* Format: hexanalog deck "
MAX_DECK_NODES = 120_000
# KLU is faster from a few hundred nodes on, and fifty times faster on 100×100. Before 42 it is ignored.
_KLU_FROM_NODES = 400
_WIDTH = 100
_known_lines: WeakKeyDictionary[Wiring, tuple[bytes, Numbers]] = WeakKeyDictionary()


class Card(NamedTuple):
    """One element line, in the deck's names."""

    name: str
    tail: str
    head: str
    value: float

    def __str__(self) -> str:
        return f"{self.name} {self.tail} {self.head} {self.value!r}".removesuffix(".0")


class Element(NamedTuple):
    """A part with two pins in a deck. `rest` is what follows them on its line."""

    name: str
    rest: str


class Fittings(NamedTuple):
    """Parts that only ngspice can solve, fitted into a circuit's deck."""

    chains: Mapping[int, Sequence[Element]]
    """For some branches, the parts in series that stand in their place."""
    sections: Mapping[str, Sequence[str]]
    """More lines, under their headings."""
    analysis: Sequence[str]


def cards(circuit: Circuit, branches: Ints) -> list[Card]:
    wiring = circuit.wiring
    nodes, names, _ = spice_names(wiring)
    columns = (branches, wiring.tail[branches], wiring.head[branches], circuit.value[branches])
    return [
        Card(names[branch], nodes[tail], nodes[head], value)
        for branch, tail, head, value in zip(*(column.tolist() for column in columns), strict=True)
    ]


def ties(circuit: Circuit) -> list[Card]:
    """For each floating island with a source, a short to ground that carries nothing."""
    nodes, names, _ = spice_names(circuit.wiring)
    anchors = [node for node in circuit.reduction.anchors[1:].tolist() if not circuit.reduction.idle[node]]
    prefix = "Vtie"
    while anchors and any(name.lower().startswith(prefix.lower()) for name in names):
        prefix += "_"
    return [Card(f"{prefix}_{nodes[node]}", nodes[node], "0", 0.0) for node in anchors]


def statements(circuit: Circuit) -> list[str]:
    """The deck's lines less its title, its comments and `.end`: all that a simulator reads."""
    closed = np.concatenate([circuit.sources, circuit.resistors, circuit.constraints[len(circuit.sources) :]])
    in_order = closed[circuit.simulated[closed]]
    return [*_lines(circuit, in_order), *map(str, ties(circuit)), *_analysis(circuit, "ngspice")]


def _lines(circuit: Circuit, branches: Ints) -> list[str]:
    """A game's positions share their lines, so the last values' are kept for each wiring."""
    value, lines = _known_lines.get(circuit.wiring, (b"", None))
    if lines is None or value != circuit.value.tobytes():
        lines = np.array([str(card) for card in cards(circuit, np.arange(len(circuit.value)))], dtype=object)
        _known_lines[circuit.wiring] = circuit.value.tobytes(), lines
    return list(lines[branches].tolist())


def write_deck(circuit: Circuit, dialect: str = "ngspice", fittings: Fittings | None = None) -> str:
    check_deck_size(len(circuit.wiring.nodes))
    plain = Fittings({}, {}, _analysis(circuit, dialect))
    if fittings and dialect != "ngspice":
        raise InputError(f"Bulbs, CMOS switches and lamps are written for ngspice alone, not for {dialect}.")
    chains, more, analysis = fittings or plain
    kind, reduction = circuit.wiring.kind, circuit.reduction
    live = np.flatnonzero(circuit.simulated)
    idle = circuit.closed & reduction.idle[circuit.wiring.tail]
    closing = np.array([branch for branch in reduction.closing if not idle[branch]], dtype=np.intp)

    def written(branches: Ints) -> list[str]:
        return [
            line
            for branch, single in zip(branches.tolist(), _lines(circuit, branches), strict=True)
            for line in (_in_series(circuit.wiring, branch, chains[branch]) if branch in chains else [single])
        ]

    def left_out(branches: Ints) -> list[str]:
        return [f"* {line}" for line in written(branches)]

    renamed = spice_names(circuit.wiring).renamed
    legend = [f"*   {spelling} = {json.dumps(name[:200])}" for spelling, name in renamed.items()]
    kinds = Kind.SOURCE, Kind.RESISTOR, Kind.SHORT
    sources, resistors, shorts = (written(live[kind[live] == each]) for each in kinds)
    looped, floating, opened = map(left_out, (closing, np.flatnonzero(idle), _open_switches(circuit)))
    sections: dict[str, Sequence[Card | str]] = {
        "Names in this deck, and what they stand for:": legend,
        "Supply, in volts.": sources,
        "Resistors, in ohms. SPICE reads 1M as a milliohm and 4k7 as 4000: write 1Meg and 4.7k.": resistors,
        "Shorts. Each is a 0 V source, and so its own ammeter.": shorts,
        "A reference for each floating island that has a source. No current flows in it.": ties(circuit),
        "Left out, since each closes a loop of shorts. Currents in such a loop are undetermined.": looped,
        "Left out, since these float: no path joins them to the supply.": floating,
        "Open switches. Remove the * to close one.": opened,
        **more,
    }
    title, *notes = circuit.heading
    lines = [f"* hexanalog: {_plain(title)[:_WIDTH]}".rstrip("\\"), f"{FORMAT_LINE}{FORMAT_VERSION}"]
    for note in notes:
        lines += comment(note)
    for heading, body in sections.items():
        if body:
            lines += ["", f"* {heading}", *map(str, body)]
    return "\n".join([*lines, "", *analysis, ".end", ""])


def _in_series(wiring: Wiring, branch: int, chain: Sequence[Element]) -> list[str]:
    nodes, names, _ = spice_names(wiring)
    between = [f"t{index}_{names[branch]}" for index in range(1, len(chain))]
    pins = pairwise([nodes[wiring.tail[branch]], *between, nodes[wiring.head[branch]]])
    return [f"{name} {tail} {head} {rest}" for (name, rest), (tail, head) in zip(chain, pins, strict=True)]


def _open_switches(circuit: Circuit) -> Ints:
    """Less those whose name is in use, such as the other player's stone on a taken cell."""
    if circuit.closed.all():
        return np.zeros(0, dtype=np.intp)
    names = np.array(spice_names(circuit.wiring).branches)
    return np.flatnonzero(~circuit.closed & ~np.isin(names, names[circuit.closed]))


def comment(text: str) -> list[str]:
    """Any text as comment lines. A final backslash would join the next line on, so none ends in one."""
    lines = [f"* {_plain(text)}"]
    if len(lines[0]) > _WIDTH:
        lines = textwrap.wrap(lines[0], _WIDTH, subsequent_indent="*   ", break_on_hyphens=False)
    return [f"{line} ." if line.rstrip().endswith("\\") else line for line in lines]


def check_deck_size(node_count: int, what: str = "a deck") -> None:
    if node_count > MAX_DECK_NODES:
        raise TooLargeError(
            f"Too large for {what}: {node_count:,} nodes, and the limit is {MAX_DECK_NODES:,}."
        )


def _plain(text: str) -> str:
    return printable(text).encode("ascii", "backslashreplace").decode()


def _analysis(circuit: Circuit, dialect: str) -> list[str]:
    if dialect == "ngspice":
        return [".options klu", ".op"] if len(circuit.wiring.nodes) >= _KLU_FROM_NODES else [".op"]
    if dialect == "gnucap":
        # gnucap gives every source a series resistance, which must be small beside the resistors.
        short = circuit.ohms_range[0] * 1e-8
        return [f".options short={short:.3g} gmin=0 numdgt=12", ".print op v(nodes)", ".op"]
    raise InputError(f"`dialect` must be ngspice or gnucap, not {quoted(dialect)}.")
