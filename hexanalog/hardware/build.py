"""From a position to a kit."""

from dataclasses import replace

from hexanalog.basics.errors import InputError, SolverError, TooLargeError, notify, too_large
from hexanalog.basics.phrases import listing, printable, quoted
from hexanalog.basics.quantities import Quantity, parse_ohms, parse_share, parse_watts, si
from hexanalog.games.position import FREE, Position, check_unfinished, checked_position
from hexanalog.hardware.bench import Bench, protected
from hexanalog.hardware.checker import flaws, solved_flaws
from hexanalog.hardware.commissioning import choose_positions
from hexanalog.hardware.controller.design import controller_for
from hexanalog.hardware.controller.firmware import firmware_id
from hexanalog.hardware.controller.layout import lay_out_with
from hexanalog.hardware.kit import Kit, changed
from hexanalog.hardware.layout.wires import lay_out
from hexanalog.hardware.network import METER_OHMS
from hexanalog.hardware.resistors import nearest_sold, series_of
from hexanalog.hardware.usual_values import at_kit_values
from hexanalog.machines.machine import Machine, Parts
from hexanalog.machines.registry import MachineChoice, machine_for
from hexanalog.machines.values import Values

MAX_KIT_SITES, MAX_KIT_RESISTORS = 400, 2_500
MAX_TOLERANCE = 0.2


def build(
    position: Position,
    *,
    machine: MachineChoice | None = None,
    ohms: Quantity | None = None,
    supply: Quantity | None = None,
    volts: Quantity | None = None,
    tolerance: float | str = "1%",
    watts: Quantity = 0.25,
    parts: Parts | None = None,
    solver: str = "auto",
    controller: str | None = None,
) -> Kit:
    """Lay the machine out on breadboards, and prove the layout from its holes.

    Args:
        position: The position in which the board is built.
        machine: A machine, its name or its file. By default, the game's standard one.
        ohms: The standard resistor, such as `470` or `"4k7"`. By default the machine's own, or else 10 kΩ.
        supply: The volts of the kit's one supply. By default the machine's own, or else 5 V.
        volts: In place of `supply`, the machine's highest rail. In Hex that is half the supply.
        tolerance: How far each resistor may be off, such as `"1%"`.
        watts: The resistors' rating. It is an InputError if some game could overload one.
        parts: Other values for some resistors, such as `{"R_c3": "4k7"}`.
        solver: `"ngspice"`, `"ideal"`, `"exact"`, or `"auto"` to choose one.
        controller: `"nano"` adds an Arduino Nano that reads the board and lights the move.

    Returns:
        The kit, which `save_kit` writes out with its guide.

    Examples:
        >>> ha.build(ha.position("birdcage:4")).boards
        1
    """
    chosen = machine_for(checked_position(position).game, machine, Values.parse(ohms, volts, supply))
    check_kit_size(chosen)
    check_unfinished(position, ". A kit needs a game that can go on")
    share, rating = parse_share(tolerance, "`tolerance`", MAX_TOLERANCE), parse_watts(watts, "`watts`")
    bench = Bench(at_kit_values(chosen, parts))
    check_buildable(bench)
    bench = protected(bench, share, rating)
    added = None if controller is None else controller_for(controller, bench, position)
    _advise(bench)

    layout = lay_out_with(added) if added else lay_out(bench.netlist, position.game)
    made = [(site, player) for player, sites in position.stones.items() for site in sites]
    *built, supply_part = layout.parts
    built = changed(built, (change for move in made for change in layout.moves[move]))
    free = set(position.legal_moves)
    moves = {move: changes for move, changes in layout.moves.items() if move[0] in free}
    kit = Kit(position, bench, share, rating, (*built, supply_part), moves, layout.probes)
    kit = replace(kit, changed_parts={name: parse_ohms(value) for name, value in (parts or {}).items()})
    kit = replace(kit, controller=added, devices=layout.devices)
    kit = replace(kit, commissioning=choose_positions(kit))
    if added:
        kit = replace(kit, firmware_id=firmware_id(kit))

    if flaw := next(flaws(kit), None) or next(solved_flaws(kit, kit.stages.values(), solver), None):
        raise SolverError(f"The layout failed its own check: {flaw}.")
    return kit


def check_kit_size(machine: Machine) -> None:
    if max(len(machine.game.site_names), machine.node_count - 3) > MAX_KIT_SITES:
        raise too_large(machine.game.name, f"kits go up to {MAX_KIT_SITES} sites or nodes")


def check_buildable(bench: Bench) -> None:
    """A kit has one supply, and a move on it plugs wires in and pulls resistors out."""
    netlist = bench.netlist
    for part in netlist.components:
        if part.kind == "supply" and part != netlist.supply:
            why = f"node {printable(netlist.nodes[part.pins[0]])} needs a second supply, and a kit has one"
        elif len(part.when) > 1:
            why = f"{printable(part.name)} hangs on several sites, which takes switches, and a kit has none"
        elif part.kind == "wire" and part.is_in(FREE):
            why = f"the short {printable(part.name)} is in before any move, and a kit has no holes for it"
        elif part.kind == "resistor" and not part.is_in(FREE):
            why = f"a move would put {printable(part.name)} in, and on a kit it can only take resistors out"
        else:
            continue
        raise InputError(f"No kit can be built for the machine {quoted(bench.machine.name)}: {why}.")
    if not 0 < len(netlist.of_kind("resistor")) <= MAX_KIT_RESISTORS:
        raise TooLargeError(f"A kit has from 1 to {MAX_KIT_RESISTORS:,} resistors.")


def _advise(bench: Bench) -> None:
    values = sorted({part.value for part in bench.netlist.of_kind("resistor")})
    if unsold := [ohms for ohms in values if not series_of(ohms)]:
        swaps = (f"{si(ohms, 'Ω')} (try {si(nearest_sold(ohms), 'Ω')})" for ohms in unsold)
        notify(f"No common series of resistors has {listing(swaps)}.")
    if values[-1] > METER_OHMS / 50:
        notify(
            f"A multimeter will load resistors of {si(values[-1], 'Ω')} noticeably. 1 kΩ to 100 kΩ suits it."
        )
    if values[0] < 100:
        notify(f"A breadboard's contacts will matter beside {si(values[0], 'Ω')}. 1 kΩ to 100 kΩ suits it.")
