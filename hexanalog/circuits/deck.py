"""A circuit as a SPICE deck: plain, commented, and the same byte for byte each time."""

import json
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from hexanalog.basics.arrays import Ints, Numbers
from hexanalog.basics.connectivity import components
from hexanalog.basics.errors import InputError, TooLargeError
from hexanalog.basics.phrases import printable, quoted
from hexanalog.circuits.catalogue.part_type import Conduction, PartType, Rails
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.part import Part
from hexanalog.circuits.part_cards import definitions, part_card
from hexanalog.circuits.spice_names import spice_names
from hexanalog.circuits.wiring import Kind, Wiring

FORMAT_VERSION = 1
FORMAT_LINE = "* Format: hexanalog deck "
MAX_DECK_NODES = 120_000
# KLU is faster from a few hundred nodes on, and fifty times faster on 100×100. Before 42 it is ignored.
_KLU_FROM_NODES = 400
_WIDTH = 100
# By default ngspice stops iterating on a non-linear circuit at three digits.
_PRECISE = ".options reltol=1e-9 vntol=1e-10 abstol=1e-13"
# Rounding alone moves a node behind blocking diodes by up to a millivolt, so there only the currents can
# settle to nine digits. `pivrel` keeps that rounding out of the other nodes.
_PRECISE_IN_CURRENTS = ".options reltol=1e-9 vntol=1e-3 abstol=1e-13 pivrel=0.1"


class KnownLines(NamedTuple):
    """What a game's positions share, for one wiring with these `values`."""

    values: object
    branches: Numbers
    """One for each branch, with line breaks in it if the branch has parts in series."""
    order: Ints
    """The branches as a deck lists them: the sources, the resistors and then the shorts."""
    models: list[str]
    diodes: Ints
    """The branches that conduct one way, unless other branches always join every node."""


_last_lines: WeakKeyDictionary[Wiring, KnownLines] = WeakKeyDictionary()


class Card(NamedTuple):
    """One element line, in the deck's names."""

    name: str
    tail: str
    head: str
    value: float

    def __str__(self) -> str:
        return f"{self.name} {self.tail} {self.head} {self.value!r}".removesuffix(".0")


def cards(circuit: Circuit, branches: Ints) -> list[Card]:
    wiring = circuit.wiring
    nodes, names, _ = spice_names(wiring)
    columns = (branches, wiring.tail[branches], wiring.head[branches], circuit.value[branches])
    rows = zip(*(column.tolist() for column in columns), strict=True)
    return [Card(names[branch], nodes[tail], nodes[head], value) for branch, tail, head, value in rows]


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
    known = known_lines(circuit)
    written = known.order[circuit.simulated[known.order]]
    branch_lines = known.branches[written].tolist()
    return [*branch_lines, *map(str, ties(circuit)), *known.models, *_analysis(circuit, "ngspice")]


def bare_deck(lines: Iterable[str]) -> str:
    """Statements as a deck that a simulator can load."""
    return "\n".join(["* hexanalog", *lines, ".end", ""])


def known_lines(circuit: Circuit) -> KnownLines:
    """Those of the last values are kept for each wiring."""
    wiring = circuit.wiring
    values = circuit.value.tobytes(), circuit.in_series
    known = _last_lines.get(wiring)
    if known is None or known.values != values:
        every_card = cards(circuit, np.arange(len(circuit.value)))
        lines = np.array([str(card) for card in every_card], dtype=object)
        for branch, part_types in circuit.in_series.items():
            lines[branch] = "\n".join(_series_lines(every_card[branch], part_types))
        kinds = (wiring.is_source, wiring.is_resistor, wiring.is_short)
        order = np.concatenate([np.flatnonzero(is_of_kind) for is_of_kind in kinds])
        models = [line for section in _part_sections(circuit, {}).values() for line in section]
        known = _last_lines[wiring] = KnownLines(values, lines, order, models, _diodes(circuit))
    return known


def _diodes(circuit: Circuit) -> Ints:
    branches = [
        branch
        for branch, part_types in circuit.in_series.items()
        if any(part_type.conduction == Conduction.ONE_WAY for part_type in part_types)
    ]
    if branches:
        other_fixed = circuit.wiring.fixed.copy()
        other_fixed[branches] = False
        if circuit.wiring.is_joined_by(other_fixed):
            branches = []
    return np.array(branches, np.intp)


def _has_node_behind_diodes(circuit: Circuit) -> bool:
    """Whether some node's every path to the supply passes through a diode."""
    diodes = known_lines(circuit).diodes
    if not len(diodes):
        return False
    wiring = circuit.wiring
    conducts_both_ways = circuit.closed.copy()
    conducts_both_ways[diodes] = False
    group = components(len(wiring.nodes), wiring.tail[conducts_both_ways], wiring.head[conducts_both_ways])
    is_cut_off = group != group[wiring.ground]
    return bool((is_cut_off & ~circuit.reduction.idle).any())


def write_deck(
    circuit: Circuit,
    dialect: str = "ngspice",
    added: Mapping[str, Sequence[Part]] | None = None,
    analysis: Sequence[str] | None = None,
) -> str:
    """The whole deck, with its comments.

    Args:
        circuit: The board.
        dialect: `ngspice` or `gnucap`.
        added: More parts, which watch the board and don't load it, under their headings.
        analysis: The last lines, in place of those that ask for the operating point.
    """
    check_deck_size(len(circuit.wiring.nodes))
    usual_analysis = _analysis(circuit, dialect)
    if (circuit.in_series or added) and dialect != "ngspice":
        raise InputError(
            f"Diodes, bulbs, CMOS switches and lamps are written for ngspice alone, not for {dialect}."
        )

    sections = _board_sections(circuit) | _part_sections(circuit, added or {})
    return deck_text(circuit.heading, sections, analysis or usual_analysis)


def deck_text(heading: Iterable[str], sections: Mapping[str, Sequence[str]], analysis: Sequence[str]) -> str:
    """A title and notes, each section that has lines under its comment, and then the analysis."""
    title, *notes = heading
    lines = [f"* hexanalog: {_plain(title)[:_WIDTH]}".rstrip("\\"), f"{FORMAT_LINE}{FORMAT_VERSION}"]
    for note in notes:
        lines += comment(note)
    for about, body in sections.items():
        if body:
            lines += ["", f"* {about}", *body]
    return "\n".join([*lines, "", *analysis, ".end", ""])


def ammeter_name(branch_name: str) -> str:
    """Of the 0 V source that ends a branch with parts in series, since Ohm's law doesn't give its current."""
    return f"Vamps_{branch_name}"


def ammeters_of_parts(circuit: Circuit) -> dict[str, str]:
    """For each branch that has non-linear parts, by its name, the deck's source that shows its current."""
    in_deck = spice_names(circuit.wiring).branches
    return {circuit.wiring.names[branch]: ammeter_name(in_deck[branch]) for branch in circuit.in_series}


def _board_sections(circuit: Circuit) -> dict[str, Sequence[str]]:
    wiring = circuit.wiring
    renamed = spice_names(wiring).renamed
    legend = [f"*   {spelling} = {json.dumps(name[:200])}" for spelling, name in renamed.items()]
    floats = circuit.closed & circuit.reduction.idle[wiring.tail]
    closing = np.array([branch for branch in circuit.reduction.closing if not floats[branch]], dtype=np.intp)

    def written(kind: Kind) -> list[str]:
        return _branch_lines(circuit, np.flatnonzero(circuit.simulated & (wiring.kind == kind)))

    def left_out(branches: Ints) -> list[str]:
        return [f"* {line}" for line in _branch_lines(circuit, branches)]

    resistors = written(Kind.RESISTOR)
    references = [str(card) for card in ties(circuit)]
    looped = left_out(closing)
    return {
        "Names in this deck, and what they stand for:": legend,
        "Supply, in volts.": written(Kind.SOURCE),
        "Resistors, in ohms. SPICE reads 1M as a milliohm and 4k7 as 4000: write 1Meg and 4.7k.": resistors,
        "Shorts. Each is a 0 V source, and so its own ammeter.": written(Kind.SHORT),
        "A reference for each floating island that has a source. No current flows in it.": references,
        "Left out, since each closes a loop of shorts. Currents in such a loop are undetermined.": looped,
        "Left out, since these float: no path joins them to the supply.": left_out(np.flatnonzero(floats)),
        "Open switches. Remove the * to close one.": left_out(_open_switches(circuit)),
    }


def _part_sections(circuit: Circuit, added: Mapping[str, Sequence[Part]]) -> dict[str, Sequence[str]]:
    """The added parts, and the definition of every type that the deck uses."""
    if not (circuit.in_series or added):
        return {}
    supplies = circuit.value[circuit.sources]
    rails = Rails(float(supplies.min(initial=0)), float(supplies.max(initial=0)))
    part_types = [part_type for each in circuit.in_series.values() for part_type in each]
    sections: dict[str, Sequence[str]] = {}
    for heading, parts in added.items():
        sections[heading] = [part_card(part) for part in parts]
        part_types += [part.type for part in parts]
    return sections | definitions(part_types, rails)


def _branch_lines(circuit: Circuit, branches: Ints) -> list[str]:
    texts = known_lines(circuit).branches[branches].tolist()
    return [line for text in texts for line in text.split("\n")]


def _series_lines(card: Card, part_types: Sequence[PartType]) -> list[str]:
    """The branch's resistor, its parts and its ammeter, with a node between each two.

    The branch gives its own name to the first of these for which that name starts with the right letter.
    """
    name, tail, head, ohms = card
    values = {}  # what follows the nodes on each one's line, by its name
    if ohms > 0:
        values[name if name[0] in "Rr" else f"Rleads_{name}"] = repr(ohms).removesuffix(".0")
    for part_type in part_types:
        model = part_type.model
        assert model is not None
        takes_own_name = name[0].upper() == model.letter and name not in values
        values[name if takes_own_name else f"{model.letter}{model.name}_{name}"] = model.name
    values[ammeter_name(name)] = "0"

    between = [f"t{index}_{name}" for index in range(1, len(values))]
    ends = pairwise([tail, *between, head])
    return [f"{each} {start} {end} {values[each]}" for each, (start, end) in zip(values, ends, strict=True)]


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


def non_linear_analysis(has_node_behind_diodes: bool) -> list[str]:
    return [_PRECISE_IN_CURRENTS if has_node_behind_diodes else _PRECISE, ".op"]


def _analysis(circuit: Circuit, dialect: str) -> list[str]:
    if dialect == "ngspice" and circuit.in_series:
        return non_linear_analysis(_has_node_behind_diodes(circuit))
    if dialect == "ngspice":
        return [".options klu", ".op"] if len(circuit.wiring.nodes) >= _KLU_FROM_NODES else [".op"]
    if dialect == "gnucap":
        # gnucap gives every source a series resistance, which must be small beside the resistors.
        short = circuit.ohms_range[0] * 1e-8
        return [f".options short={short:.3g} gmin=0 numdgt=12", ".print op v(nodes)", ".op"]
    raise InputError(f"`dialect` must be ngspice or gnucap, not {quoted(dialect)}.")
