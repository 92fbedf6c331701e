"""What a builder at the bench is told: which holes to change, what to expect, and what is wrong."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from rich.console import Console

from hexanalog.basics.phrases import counted, listing, printable
from hexanalog.basics.quantities import si
from hexanalog.formats.position_text import join_moves
from hexanalog.games.position import Position
from hexanalog.hardware.controller.design import CONVERTER_VOLTS
from hexanalog.hardware.diagnose.diagnosis import Diagnosis
from hexanalog.hardware.expectation import Probe
from hexanalog.hardware.kit import Change, Kit
from hexanalog.hardware.supply import NANO_USUAL_VOLTS
from hexanalog.views.kit.bands import band_of
from hexanalog.views.kit.checkpoints import nano_holes, rail_holes
from hexanalog.views.terminal import show_table


def instruction(change: Change) -> str:
    part = change.part
    if change.action == "add":
        return f"wire {part.start} to {part.end}"
    return f"pull {printable(part.name)} out of {part.start} and {part.end}"


def undoing(change: Change) -> str:
    part = change.part
    if change.action == "add":
        return f"pull the wire out of {part.start} and {part.end}"
    return f"put {printable(part.name)} back in {part.start} and {part.end}"


def summary(kit: Kit) -> dict[str, Any]:
    facts: dict[str, Any] = {}
    if kit.controller:
        facts["controller"] = {
            "channels": sum(map(len, kit.controller.banks.values())),
            "lamps": len(kit.controller.lamp_names),
            "usb_current": kit.loads.amps(kit.netlist.supply),
            "firmware_id": kit.firmware_id,
        }
    return facts | {
        "machine": kit.machine.name,
        "boards": kit.boards,
        "resistors": len(kit.of_kind("resistor")),
        "jumpers": len(kit.of_kind("wire")),
        "ohms": kit.machine.ohms,
        "series_ohms": kit.bench.series_ohms,
        "supply": kit.supply,
        "tolerance": kit.tolerance,
        "max_watts": kit.most_watts,
        "max_supply_current": kit.loads.network_amps,
        "commissioning": kit.commissioning,
    }


def probes_json(probes: Sequence[Probe]) -> list[dict[str, Any]]:
    return [probe._asdict() | {"hole": str(probe.hole)} for probe in probes]


def show_probes(
    out: Console,
    kit: Kit,
    position: Position,
    probes: Sequence[Probe],
    measured: Mapping[str, float] | None = None,
) -> None:
    if (changes := kit.changes(position)) and not measured:
        out.print(f"From the board as built: {'; '.join(map(instruction, changes))}.\n")
    headers = ["node", "hole", "volts", "band"]
    if measured:
        headers.append("measured")
    show_table(out, headers, (_probe_row(kit, probe, measured) for probe in probes), len(probes), 2)
    out.print(f"{_probes_note(kit, measured)}\n", style="dim")


def _probe_row(kit: Kit, probe: Probe, measured: Mapping[str, float] | None) -> list[str]:
    band = band_of(kit, probe, CONVERTER_VOLTS if measured else 0.0)
    row = [probe.node, str(probe.hole), "floats", ""]
    if band:
        row[2:] = [f"{probe.volts:z.3f}", str(band)]
    if measured:
        row.append(f"{measured[probe.node] / kit.supply:.2%}" if probe.node in measured else "")
    return row


def _probes_note(kit: Kit, measured: Mapping[str, float] | None) -> str:
    note = f"The volts are against the minus lead of a {si(kit.supply, 'V')} supply."
    if measured:
        return f"{note} The bands and the Nano's readings are shares of the supply."
    plus, minus = rail_holes(kit)
    note += f" A band is a share of your own supply, so divide a reading by the volts from {plus} to {minus}."
    if kit.controller:
        note += f" A Nano on USB gives about {si(NANO_USUAL_VOLTS, 'V')}. {stopping_the_nano(kit)}"
    return note


def stopping_the_nano(kit: Kit) -> str:
    holes = nano_holes(kit)
    wire = f"a wire from {holes.reset} to {holes.minus}"
    return f"The Nano's test currents disturb a meter, so stop it with {wire} while you measure."


def diagnosis_json(kit: Kit, diagnosis: Diagnosis) -> dict[str, Any]:
    probe = diagnosis.next_probe
    moves = [
        {"position": _played(kit, position), "move": found[0], "candidates": found, "expected": expected}
        for position, found, expected in diagnosis.moves
    ]
    return {
        "machine": kit.machine.name,
        "verdict": diagnosis.verdict,
        "faults": [fault._asdict() for fault in diagnosis.faults],
        "reread": diagnosis.reread,
        "explained": diagnosis.explained,
        "supply": diagnosis.supply,
        "readings": diagnosis.readings,
        "untested": diagnosis.untested,
        "next_probe": probe and probe._asdict() | {"position": _played(kit, probe.position)},
        "move": moves[0]["move"] if moves else None,
        "moves": moves,
    }


def show_diagnosis(out: Console, kit: Kit, diagnosis: Diagnosis) -> None:
    if diagnosis.faults:
        show_faults(out, diagnosis)
    else:
        supply = si(round(diagnosis.supply, 2), "V")
        out.print(f"OK: your {readings_fit(diagnosis)}, with the supply at {supply}.", style="bold green")
    show_next_steps(out, kit, diagnosis)


def readings_fit(diagnosis: Diagnosis) -> str:
    fit = "fits" if diagnosis.readings == 1 else "fit"
    return f"{counted(diagnosis.readings, 'reading')} {fit} the parts' tolerance"


def show_faults(out: Console, diagnosis: Diagnosis) -> None:
    count = counted(diagnosis.readings, "reading")
    out.print(f"Fault: a sound board can't give your {count}.", style="bold red")
    if diagnosis.reread:
        nodes = " or ".join(map(printable, diagnosis.reread[:4]))
        out.print(f"One wrong reading, of {nodes}, would explain that. Take it again.", style="bold")
        out.print("If it reads the same, look at these parts:")
    for fault in diagnosis.faults:
        where = f"{printable(fault.part)} ({' to '.join(fault.holes)})"
        out.print(f"  {fault.probability:4.0%}  {where}: {fault.description}.")
    if not diagnosis.explained:
        out.print(
            "No single fault explains them all. Look near these parts, mend what you find, and measure again."
        )


def show_next_steps(out: Console, kit: Kit, diagnosis: Diagnosis) -> None:
    """What the readings leave open, and the moves that they choose."""
    if diagnosis.untested:
        out.print(f"They would not show the loss of {listing(diagnosis.untested)}.")
    if probe := diagnosis.next_probe:
        out.print(f"Measure next: {printable(probe.node)} at {probe.hole}, {_when(kit, probe.position)}.")
    for position, candidates, expected in diagnosis.moves:
        is_right = candidates[0] in expected
        verdict = "as it should" if is_right else f"but perfect parts give {listing(expected)}"
        when = _when(kit, position)
        out.print(f"{when[0].upper()}{when[1:]}, your board plays {printable(candidates[0])}, {verdict}.")


def show_diagnoses(out: Console, kit: Kit, found: Mapping[Path, Diagnosis | str]) -> None:
    """Text in place of a diagnosis says why the file could not be read."""

    def row(diagnosis: Diagnosis | str) -> list[str]:
        if isinstance(diagnosis, str):
            return ["unread", "see below", "", ""]
        advice = ""
        probe = diagnosis.next_probe
        if diagnosis.reread:
            advice = f"read {diagnosis.reread[0]} again; else "
        if diagnosis.faults:
            fault = diagnosis.faults[0]
            what = fault.description if fault.kind == "supply" else fault.kind.replace("_", " ")
            advice += f"{fault.part}, {what}"
        elif diagnosis.untested:
            advice = f"{counted(len(diagnosis.untested), 'resistor')} untested"
        wanted = f"{probe.node}, {_when(kit, probe.position)}" if probe else ""
        return [diagnosis.verdict, advice, wanted, str(diagnosis.readings)]

    rows = ([str(file), *row(each)] for file, each in found.items())
    show_table(out, ["file", "verdict", "likeliest fault", "measure next", "readings"], rows, len(found), 4)
    for cause in (each for each in found.values() if isinstance(each, str)):
        out.print(printable(cause), style="red")


def _played(kit: Kit, position: Position) -> str:
    return join_moves(kit.moves_to(position))


def _when(kit: Kit, position: Position) -> str:
    return f"after {printable(moves)}" if (moves := _played(kit, position)) else "as built"
