"""Migrating a machine's file of format 1.

Such a file has no standard resistor. In it, a plain number such as `5` is a multiple of whatever `ohms` the
reader gives, and a value with a prefix or a unit, such as `"4k7"`, is fixed.
"""

import re
from dataclasses import replace
from typing import Any

import numpy as np

from hexanalog.basics.arrays import Mask
from hexanalog.basics.errors import InputError, notify
from hexanalog.basics.phrases import listing
from hexanalog.circuits.circuit import find_resistor
from hexanalog.games.graph import GraphGame
from hexanalog.machines.design import Design, Rescaling, game_resistors
from hexanalog.machines.files.entries import Entries
from hexanalog.machines.machine import Machine

# Anything but the characters of a plain number, such as the k of 4k7.
_PREFIX_OR_UNIT = re.compile(r"[^\d\s.,eE+-]")
# From here on, a plain number is more likely to be meant as ohms than as a multiple.
_LEAST_DOUBTFUL_MULTIPLE = 100


def check_multiples(literal: Machine, stored: Entries, ohms: float | None) -> None:
    """In a typed file with neither `format` nor `ohms`, a plain `4700` could be ohms or a multiple."""
    wiring = literal.wiring
    is_scaled = wiring.is_resistor & ~_fixed_resistors(literal, stored)
    doubtful = np.flatnonzero(is_scaled & (wiring.value >= _LEAST_DOUBTFUL_MULTIPLE))
    if ohms == 1 or not doubtful.size:
        return
    names = listing(wiring.names.take(doubtful), limit=3)
    advice = 'For ohms, add the standard resistor to the file, as in "ohms": "10k".'
    if "volts" not in stored:  # which format 1 doesn't have
        advice += ' For multiples, add "format": 1.'
    if ohms is not None:
        raise InputError(
            f"the value of {names} could be ohms, or a multiple of the standard resistor. {advice}"
        )
    # The two agree at 1 Ω, but a kit or a real part may yet choose another standard resistor.
    notify(f"The value of {names} is read as a multiple of the standard resistor. {advice}")


def migrated(literal: Machine, stored: Entries, ohms: float | None) -> Machine:
    """The machine that makes the circuit which the file meant beside `ohms`.

    Args:
        literal: The machine that has each of the file's values as so many ohms.
        stored: The file's entries.
        ohms: The standard resistor that the reader was given, if any.
    """
    wiring = literal.wiring
    is_fixed = _fixed_resistors(literal, stored)
    is_scaled = wiring.is_resistor & ~is_fixed
    # Format 2 fixes only a graph's own resistors, and scales a weight in ohms with its resistor.
    fixes_the_same = np.array_equal(is_fixed, game_resistors(literal.game, wiring))
    has_fixed_weights = ohms is not None and literal.meters.weights_in_ohms(is_scaled).any()
    if fixes_the_same and not has_fixed_weights:
        return literal

    if ohms is None and is_scaled.any():
        fixed = listing(wiring.names.take(np.flatnonzero(is_fixed)), limit=3) or "the graph's links"
        raise InputError(
            f"this file of format 1 has fixed resistors ({fixed}) beside multiples of a standard one, and "
            "doesn't say how large that is. Give it with `ohms`, such as 10k."
        )
    standard = ohms or float(np.median(wiring.value[is_fixed]))
    value = wiring.value.copy()
    value[is_scaled] = Rescaling(1.0, standard).of_each(value[is_scaled])
    return replace(
        literal,
        design=literal.design.with_values(value),
        chosen_ohms=standard,
        format_1_design=_with_multiples_negated(literal, is_scaled),
    )


def design_in_matches(machine: Machine) -> Design:
    """The design whose digest a match's file keeps. That digest must never change for the same machine."""
    if machine.format_1_design:
        return machine.format_1_design
    is_scaled = machine.wiring.is_resistor & ~game_resistors(machine.game, machine.wiring)
    return _with_multiples_negated(machine, is_scaled)


def _with_multiples_negated(machine: Machine, is_scaled: Mask) -> Design:
    """For a digest only, in which the sign tells a multiple from the same number of ohms."""
    value = machine.wiring.value
    return machine.design.with_values(np.where(is_scaled, -value, value))


def _fixed_resistors(literal: Machine, stored: Entries) -> Mask:
    """Those whose values are ohms and not multiples: a graph's own, and any with a prefix or a unit."""
    wiring = literal.wiring
    is_fixed = game_resistors(literal.game, wiring)
    for branch, given in enumerate(stored.get("branches", ())):
        typed_ohms = [value for key, value in given.items() if key.strip().lower() == "ohms"]
        is_fixed[branch] = any(map(_has_prefix_or_unit, typed_ohms))
    for name, value in stored.get("parts", {}).items():
        branch = find_resistor(wiring, name)
        stays_fixed = is_fixed[branch] and isinstance(literal.game, GraphGame)
        is_fixed[branch] = stays_fixed or _has_prefix_or_unit(value)
    return is_fixed


def _has_prefix_or_unit(value: Any) -> bool:
    return isinstance(value, str) and _PREFIX_OR_UNIT.search(value) is not None
