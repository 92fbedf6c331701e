"""What a kit's controller found wrong with itself and its network."""

from typing import Any

from rich.console import Console

from hexanalog.basics.phrases import listing
from hexanalog.hardware.controller.port import SelfTest
from hexanalog.hardware.controller.trouble import swapped_names
from hexanalog.hardware.diagnose.live import LiveDiagnosis
from hexanalog.hardware.kit import Kit
from hexanalog.views.kit.diagnosis import diagnosis_json, readings_fit, show_faults, show_next_steps


def live_diagnosis_json(kit: Kit, found: LiveDiagnosis) -> dict[str, Any]:
    self_test = {
        "lamps": found.self_test.lamps,
        "sites": found.self_test.sites,
        "unsteady": found.trouble.unsteady,
        "loose": found.trouble.loose,
        "swapped": [swapped_names(kit, swap) for swap in found.trouble.swaps],
    }
    return diagnosis_json(kit, found.diagnosis) | {"self_test": self_test}


def show_live_diagnosis(out: Console, kit: Kit, found: LiveDiagnosis) -> None:
    diagnosis, self_test, trouble = found
    _show_self_test(out, self_test)
    if diagnosis.verdict == "ok":
        out.print("The controller passes its own test.")
        out.print(f"OK: its {readings_fit(diagnosis)}.", style="bold green")
    elif diagnosis.faults or trouble.unsteady:
        _show_causes(out, kit, found)
    else:
        out.print(f"The network's {readings_fit(diagnosis)}.")
        if self_test.sites or trouble.loose:
            out.print("So check the sense wires, from those sites and their nodes to the multiplexers.")
    show_next_steps(out, kit, diagnosis)


def _show_causes(out: Console, kit: Kit, found: LiveDiagnosis) -> None:
    if found.trouble.hides_position:
        out.print(found.trouble.report(kit), style="bold red")
    if found.diagnosis.faults:
        show_faults(out, found.diagnosis)
    if found.self_test.sites and not found.trouble.hides_position:
        out.print("If those parts are sound, check the sense wires, from the network to the multiplexers.")


def _show_self_test(out: Console, test: SelfTest) -> None:
    if test.lamps:
        out.print(f"These lamps stay dark, or are shorted: {listing(test.lamps)}.", style="bold red")
        out.print(
            "A lamp's long lead goes to its chip. If all from one on are dark, check that chip's wires."
        )
    if test.sites:
        out.print(f"These sites fail the controller's own test: {listing(test.sites)}.", style="bold red")
