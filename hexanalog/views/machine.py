"""A machine described in the terminal."""

from collections.abc import Iterator

import numpy as np
from rich.console import Console

from hexanalog.basics.phrases import counted, listing, printable
from hexanalog.basics.quantities import si
from hexanalog.machines.machine import Machine
from hexanalog.machines.meters import QUANTITIES
from hexanalog.machines.promise import promise
from hexanalog.views.wording import part_counts

_MOST_VALUES = 25  # so that each link of Shannon's cage may have its own
_MOST_NAMES = 4


def show_machine(out: Console, machine: Machine) -> None:
    title = f"The machine {printable(machine.name)} for {printable(machine.game.name)} ({_origin(machine)})"
    out.print(f"{title}\n", style="bold")
    out.print(f"Wiring:   {_wiring_text(machine)}")
    for line in _resistor_lines(machine):
        out.print(f"          {line}")
    out.print(f"Values:   {_values_text(machine)}")
    out.print(f"Meters:   {_meters_text(machine)}")
    out.print(f"Selector: {machine.selector.name}. {' '.join(machine.selector.by_hand)}")
    proof = promise(machine, machine.game.start())
    if proof:
        out.print(f"Proof:    {proof.words}")
    advice = "To change it, add -o FILE and edit the file. Other commands take that as --machine FILE."
    out.print(f"\n{advice}", style="dim")


def _origin(machine: Machine) -> str:
    if machine.historical:
        return "as at Bell Labs"
    return "our own design" if machine.built_in else "your own"


def _wiring_text(machine: Machine) -> str:
    wiring = machine.wiring
    counts = [
        counted(len(wiring.nodes), "node"),
        counted(int(machine.resistors.sum()), "resistor"),
        *part_counts(machine.design.parts.values()),
        counted(int(wiring.is_short.sum()), "short"),
        counted(int(wiring.is_source.sum()), "source"),
    ]
    return ", ".join(counts) + "."


def _meters_text(machine: Machine) -> str:
    quantities = " and ".join(QUANTITIES[kind] for kind in np.unique(machine.meters.quantity))
    if machine.meters.plain is not None:
        return f"the signal of each site is one {quantities}."
    return f"the signal of each site is a weighted sum of {quantities} readings."


def _resistor_lines(machine: Machine) -> Iterator[str]:
    """A line for each of the commonest values, and one for all the rest."""
    wiring = machine.wiring
    values, counts = np.unique(wiring.value[machine.resistors], return_counts=True)
    commonest_first = np.argsort(-counts, kind="stable")
    for value in values[commonest_first[:_MOST_VALUES]].tolist():
        same = np.flatnonzero(machine.resistors & (wiring.value == value))
        names = listing(wiring.names.take(same[:_MOST_NAMES]))
        if len(same) > _MOST_NAMES:
            names += " and more"
        yield f"{len(same):,} of {si(value, 'Ω')}: {names}"
    rest = commonest_first[_MOST_VALUES:]
    if len(rest):
        least = si(float(values[rest].min()), "Ω")
        greatest = si(float(values[rest].max()), "Ω")
        yield f"{int(counts[rest].sum()):,} more, from {least} to {greatest}"


def _values_text(machine: Machine) -> str:
    ohms = f"a standard resistor of {si(machine.ohms, 'Ω')}"
    supply = f"{si(machine.supply, 'V')} from rail to rail"
    return f"{ohms}, and {supply}."
