"""The decks of a machine with non-linear parts, for many positions at once."""

import numpy as np

from hexanalog.basics.arrays import Ints, Mask, Numbers
from hexanalog.circuits.deck import Card, bare_deck, cards, known_lines, non_linear_analysis
from hexanalog.circuits.rows import CircuitRows


def decks_by_row(circuits: CircuitRows) -> list[str]:
    """Each has exactly the `statements` of its row's circuit."""
    known = known_lines(circuits.circuit(0))
    lines = _lines_by_row(circuits, known.branches)[:, known.order]
    is_written = circuits.simulated[:, known.order]
    decks = []
    for row, is_behind_diodes in enumerate(_has_node_behind(known.diodes, circuits).tolist()):
        written = lines[row][is_written[row]].tolist()
        decks.append(bare_deck([*written, *known.models, *non_linear_analysis(is_behind_diodes)]))
    return decks


def _lines_by_row(circuits: CircuitRows, first_lines: Numbers) -> Numbers:
    """Each branch's text in each row. It is written again only for a resistor whose value varies."""
    lines = np.tile(first_lines, (len(circuits), 1))
    varied = np.flatnonzero((circuits.value != circuits.value[0]).any(axis=0))
    varied_cards = cards(circuits.circuit(0), varied)
    for branch, (name, tail, head, _) in zip(varied.tolist(), varied_cards, strict=True):
        values = circuits.value[:, branch].tolist()
        lines[:, branch] = [str(Card(name, tail, head, value)) for value in values]
    return lines


def _has_node_behind(diodes: Ints, circuits: CircuitRows) -> Mask:
    """For each row, whether some node's every path to the supply passes through one of the diodes."""
    conducts_both_ways = circuits.closed.copy()
    conducts_both_ways[:, diodes] = False
    is_behind = circuits.cut_off(conducts_both_ways) & ~circuits.floating
    return np.asarray(is_behind.any(axis=1))
