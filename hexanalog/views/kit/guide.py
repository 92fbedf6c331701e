"""The builder's guide: one page of HTML that needs nothing else, and prints."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from hexanalog.basics.phrases import printable
from hexanalog.basics.quantities import percent, si
from hexanalog.circuits.wiring import Kind
from hexanalog.formats.position_text import join_moves
from hexanalog.games.hex import Hex
from hexanalog.games.switching import SwitchingGame
from hexanalog.hardware.commissioning import Check, hidden_resistors
from hexanalog.hardware.controller.design import usb_budget
from hexanalog.hardware.kit import Kit
from hexanalog.hardware.kit_files import FORMAT_VERSION
from hexanalog.hardware.meter import nodes_to_read
from hexanalog.hardware.network import METER_OHMS
from hexanalog.hardware.strips import strip_nodes, strip_signals
from hexanalog.hardware.supply import NANO_WEAK_VOLTS, supply_levels
from hexanalog.machines.meters import DROP
from hexanalog.machines.promise import kit_conditions, promise
from hexanalog.machines.selectors.weakest_link import WeakestLink
from hexanalog.views.kit.bands import band_of
from hexanalog.views.kit.checkpoints import joined_stretches, nano_holes, rail_holes
from hexanalog.views.kit.instructions import instruction
from hexanalog.views.kit.shopping import shopping_list
from hexanalog.views.pictures.boards import BAND_COLOURS, draw_boards
from hexanalog.views.pictures.results import notebook_svg
from hexanalog.views.wording import Meter

if TYPE_CHECKING:
    from jinja2 import Template

_MOST_UNLOADED_OHMS = METER_OHMS / 50
_LEAST_OHMS_BESIDE_CONTACTS = 100


def guide_html(kit: Kit, checks: Sequence[Check], circuitjs_link: str) -> str:
    bench = kit.bench
    game = kit.position.game
    steps = [{"step": step, "part": part} for step, part in enumerate(kit.steps, start=1)]
    feeds = next(index for index, part in enumerate(kit.parts) if part.kind != "wire")
    nodes = strip_signals(kit) | strip_nodes(kit)

    def on_board(board: int, kind: str) -> list[dict[str, Any]]:
        found = []
        for step, part in zip(steps[feeds:], kit.steps[feeds:], strict=True):
            its_kind = "device" if part.name in kit.netlist.devices else part.kind
            if (part.start.board, its_kind) == (board, kind):
                found.append(step)
        return found

    boards = [
        {
            "number": board,
            "resistors": on_board(board, "resistor"),
            "devices": on_board(board, "device"),
            "wires": on_board(board, "wire"),
            "bare": draw_boards(kit, [board], wires=False).to_svg(),
            "wired": draw_boards(kit, [board]).to_svg(),
        }
        for board in range(1, kit.boards + 1)
    ]
    return _template().render(
        kit=kit,
        game=game,
        version=FORMAT_VERSION,
        by_hand=[*_measuring(kit), *kit.machine.selector.by_hand],
        promise=_promise_text(kit),
        hex_rows=_hex_rows(kit),
        links=_links(kit),
        to_read=nodes_to_read(bench, kit.position),
        picture=notebook_svg(kit.position),
        ohms_differ=len({part.ohms for part in kit.steps if part.kind == "resistor"}) > 1,
        band_colours=BAND_COLOURS,
        shopping=list(shopping_list(kit)),
        usb_budget=usb_budget(kit.netlist, kit.loads) if kit.controller else None,
        feeds=steps[:feeds],
        stretches=joined_stretches(kit.parts[:feeds]),
        rails=rail_holes(kit),
        nano=nano_holes(kit) if kit.controller else None,
        boards=boards,
        usual_level=supply_levels(kit).usual,
        weak_volts=NANO_WEAK_VOLTS,
        band_of=partial(band_of, kit),
        supply=steps[kit.steps.index(kit.of_kind("supply")[0])],
        node_at=lambda hole: nodes.get(hole.strip, ""),
        idle_amps=checks[0].reading.supply_current,
        checks=[
            check._asdict()
            | {"moves": join_moves(check.moves), "changes": list(map(instruction, check.changes))}
            for check in checks
        ],
        hidden=hidden_resistors(kit),
        can_float=not kit.netlist.wiring.always_joined,
        instruction=instruction,
        meter=Meter("V", 1.0, 3 if kit.supply >= 1 else 5),
        si=si,
        percent=percent,
        circuitjs_link=circuitjs_link,
    )


def _measuring(kit: Kit) -> Iterator[str]:
    """How a builder comes by the signals."""
    if kit.bench.machine.zero_share:
        yield f"Take {percent(kit.machine.zero_share)} of the supply off each reading, to count from 0 V."
    meters = kit.machine.meters
    are_drops = ((meters.quantity == DROP) & (meters.weights == 1)).all()
    if are_drops and len(meters.at) == len(kit.position.board):
        yield "Measure the voltage across each free site's resistor. That is its signal, with no division."
    elif not kit.machine.has_standard_meters:
        yield "Work out each free site's signal: it is the sum that machine.json lists for it under meters."
    elif kit.machine.meters.unit == "V":
        yield "Measure every free cell, and write the volts on a drawing of the board. They are the signals."
    else:
        yield "Measure the voltage across each free link's resistor, or subtract its two nodes' readings."
        yield "That is the link's signal. If the resistors differ, divide it by the link's resistance."


def _promise_text(kit: Kit) -> str:
    found = promise(kit.machine, kit.position, tolerance=kit.tolerance, other_flaws=_unproved_flaw(kit))
    if found is None:
        return ""
    if not found.holds:
        return found.words
    return f"{found.words} {kit_conditions(kit.machine, kit.bench.series_ohms or 0.0)}"


def _unproved_flaw(kit: Kit) -> str:
    """The proof takes contacts to have no resistance, and the meter to draw no current."""
    ohms = [resistor.ohms for resistor in kit.of_kind("resistor")]
    if kit.controller:
        return "a Nano, whose readings are coarser than a meter's"
    if max(ohms) > _MOST_UNLOADED_OHMS:
        return f"resistors as large as {si(max(ohms), 'Ω')}, which a multimeter loads"
    if min(ohms) < _LEAST_OHMS_BESIDE_CONTACTS:
        return f"resistors as small as {si(min(ohms), 'Ω')}, beside which contacts matter"
    return ""


def _hex_rows(kit: Kit) -> list[Sequence[str]]:
    """Empty unless the move can be found by trying paths."""
    game, machine = kit.position.game, kit.machine
    if not (
        isinstance(game, Hex) and isinstance(machine.selector, WeakestLink) and machine.has_standard_meters
    ):
        return []
    return [game.sites[at : at + game.columns] for at in range(0, len(game.sites), game.columns)]


def _links(kit: Kit) -> dict[str, list[str]]:
    """Each free link's two nodes."""
    if not (isinstance(kit.position.game, SwitchingGame) and kit.machine.has_standard_branches):
        return {}
    links = {}
    for resistor in kit.netlist.branches_of(Kind.RESISTOR):
        if resistor.site is not None and not kit.position.board[resistor.site]:
            links[kit.position.game.sites[resistor.site]] = [kit.netlist.nodes[end] for end in resistor.ends]
    return links


@cache
def _template() -> "Template":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    def visible(value: object) -> object:
        return printable(value) if type(value) is str else value

    environment = Environment(
        loader=PackageLoader("hexanalog.views.kit", "."),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=visible,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("guide.html")
