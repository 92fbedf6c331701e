"""A machine described in the terminal."""

import numpy as np
from rich.console import Console

from hexanalog.basics.phrases import counted, listing, printable
from hexanalog.basics.quantities import si
from hexanalog.circuits.wiring import Kind
from hexanalog.machines.machine import Machine
from hexanalog.machines.meters import QUANTITIES
from hexanalog.machines.promise import promise


def show_machine(out: Console, machine: Machine) -> None:
    wiring, meters = machine.wiring, machine.meters
    origin = "as at Bell Labs" if machine.historical else "our own design" if machine.built_in else "your own"
    title = f"The machine {printable(machine.name)} for {printable(machine.game.name)} ({origin})"
    out.print(f"{title}\n", style="bold")
    counts = (counted(int((wiring.kind == kind).sum()), kind.name.lower()) for kind in Kind)
    out.print(f"Wiring:   {counted(len(wiring.nodes), 'node')}, {', '.join(counts)}.")
    resistors = wiring.is_resistor
    values, sizes = np.unique(wiring.value[resistors], return_counts=True)
    for value in values[np.argsort(-sizes, kind="stable")][:12].tolist():
        same = np.flatnonzero(resistors & (wiring.value == value))
        names = listing(wiring.names[branch] for branch in same[:4]) + " and more" * (len(same) > 4)
        out.print(f"          {len(same):,} of {si(value, 'Ω')}: {names}")
    out.print(f"Values:   {_values_text(machine)}")
    kinds = " and ".join(QUANTITIES[kind] for kind in np.unique(meters.quantity))
    one = f"one {kinds}" if meters.plain is not None else f"a weighted sum of {kinds} readings"
    out.print(f"Meters:   the signal of each site is {one}.")
    out.print(f"Selector: {machine.selector.name}. {' '.join(machine.selector.by_hand)}")
    if found := promise(machine, machine.game.start()):
        out.print(f"Proof:    {found.words}")
    advice = "To change it, add -o FILE and edit the file. Other commands take that as --machine FILE."
    out.print(f"\n{advice}", style="dim")


def _values_text(machine: Machine) -> str:
    ohms = f"a standard resistor of {si(machine.ohms, 'Ω')}"
    supply = f"{si(machine.supply, 'V')} from rail to rail"
    return f"{ohms}, and {supply}."
