"""A kit's firmware: one fixed sketch, and a header of tables for this kit."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from importlib.resources import files

import numpy as np

from hexanalog.basics.fingerprint import fingerprint
from hexanalog.circuits.wiring import Kind
from hexanalog.games.hex import Hex
from hexanalog.games.switching import SwitchingGame
from hexanalog.hardware.controller.design import CONVERTER_VOLTS, NANO_PINS, Controller
from hexanalog.hardware.controller.sensing import READING_ERROR_VOLTS, conductance_tolerance
from hexanalog.hardware.expectation import Probe, expected_readings
from hexanalog.hardware.kit import Kit
from hexanalog.machines.meters import CURRENT

SKETCH = "firmware/firmware.ino"
TABLES = "firmware/kit.h"
# The converter takes 0.11 ms, and two rounds of the board must fit well into half a second.
_SAMPLES_IN_A_ROUND = 1100
_MOST_SAMPLES = 64
_OUTPUTS_OF_A_DRIVER = 8
# Tate's turns repeat after four moves, and so do any that alternate.
_TURN_CYCLE = 4
# A floating node may read anything.
_ANY_VOLTS = (-1, 6)
_NO_BREAK_SPACE = "\xa0"


def firmware_files(kit: Kit) -> dict[str, str]:
    heading = [
        "// The tables of one kit, written by `hexanalog build`. Sites are numbered from 0, in board order.",
        "#pragma once",
        "",
        f'const char KIT_ID[] = "{kit.firmware_id}";',
    ]
    return {
        SKETCH: files("hexanalog.hardware.controller").joinpath("firmware.ino").read_text("utf-8"),
        TABLES: "\n".join([*heading, *_tables(kit), *_circuit_tables(kit), ""]),
    }


def firmware_id(kit: Kit) -> str:
    """The circuit's tables are left out, since the bands and the gains already follow from its values."""
    lines = [*kit.netlist.nodes, *kit.position.game.sites, *_tables(kit)]
    return fingerprint("\n".join(lines))[:8]


def _tables(kit: Kit) -> Iterator[str]:
    """Only numbers go in, so no name of a user's can become code."""
    assert kit.controller
    yield from _game_tables(kit.controller)
    yield from _pin_tables()
    yield from _lamp_tables(kit.controller)
    yield from _self_test_tables(kit, len(kit.controller.measured_nodes))


def _game_tables(controller: Controller) -> Iterator[str]:
    game = controller.game
    samples = min(_SAMPLES_IN_A_ROUND // len(controller.measured_nodes), _MOST_SAMPLES)
    turns = [game.mover(played) + 1 for played in range(_TURN_CYCLE)]
    yield f"#define GAME_IS_HEX {int(isinstance(game, Hex))}"
    yield f"const byte SITES = {len(game.sites)};"
    yield f"const byte NODES = {len(controller.measured_nodes)};  // whose voltages are read"
    yield f"const byte SAMPLES = {samples};  // in a reading"
    yield from _array("Who makes each move, over and over.", "byte TURNS[]", turns)
    if isinstance(game, Hex):
        yield from _hex_tables(game)
    else:
        yield from _link_tables(controller)


def _pin_tables() -> Iterator[str]:
    pin_of = {net.upper(): pin.removeprefix("D") for net, pin in NANO_PINS.items()}
    yield "\n// The Nano's pins."
    for net, pin in pin_of.items():
        if "ADDRESS" not in net:
            yield f"const byte {net} = {pin};"
    for bus in ("SITE_ADDRESS", "NODE_ADDRESS"):
        pins = ", ".join(pin for net, pin in pin_of.items() if net.startswith(bus))
        yield f"const byte {bus}[] = {{{pins}}};"


def _lamp_tables(controller: Controller) -> Iterator[str]:
    outputs: list[int] = []
    for driver, lamps in enumerate(controller.lamp_rows):
        first = driver * _OUTPUTS_OF_A_DRIVER + 1  # output 0 lies on the chip's other side, and has no lamp
        outputs += range(first, first + len(lamps))
    yield f"\nconst byte DRIVERS = {len(controller.lamp_rows)};"
    comment = "Which output along the drivers has each site's lamp, and each player's."
    yield from _array(comment, "byte LAMP_OUTPUTS[]", outputs)


def _self_test_tables(kit: Kit, node_count: int) -> Iterator[str]:
    probes = expected_readings(kit, kit.position, "ideal")[:node_count]
    bands = [f"{{{low:.3f}, {high:.3f}}}" for low, high in map(_converter_band, probes)]
    yield from _array("For the self-test: the board as built.", "byte AS_BUILT[]", kit.position.board)
    yield from _array("The least and the most volts at each node then.", "float BANDS[][2] PROGMEM", bands)


def _converter_band(probe: Probe) -> tuple[float, float]:
    if probe.low is None or probe.high is None:
        return _ANY_VOLTS
    return probe.low - CONVERTER_VOLTS, probe.high + CONVERTER_VOLTS


def _circuit_tables(kit: Kit) -> Iterator[str]:
    """What the firmware needs to check Kirchhoff's current law."""
    assert kit.controller
    netlist = kit.netlist
    switched = [link.resistor for link in kit.controller.links]
    fixed = [part for part in netlist.branches_of(Kind.RESISTOR) if not part.when]
    resistors = [*switched, *fixed]
    least_ohms = min(part.value for part in resistors)
    yield "\n// The circuit, for checking the readings against it."
    yield f"const byte NODES_WITH_RAILS = {len(netlist.nodes)};"
    yield f"const byte PLUS = {netlist.plus}, MINUS = {netlist.minus};  // the supply's nodes"
    yield f"const byte RESISTORS = {len(resistors)};"
    yield f"const float TOLERANCE = {conductance_tolerance(kit):.6g};"
    yield f"const float READING_ERROR = {READING_ERROR_VOLTS};  // in the volts between two nodes"
    ends = _pairs(resistor.ends for resistor in resistors)
    yield from _array("Each resistor's two nodes.", "byte RESISTOR_ENDS[][2] PROGMEM", ends)
    conductances = (f"{least_ohms / part.value:.6g}" for part in resistors)
    yield from _array(
        "Their conductances, with the greatest as 1.", "float CONDUCTANCES[] PROGMEM", conductances
    )


def _hex_tables(game: Hex) -> Iterator[str]:
    neighbours = _pairs(zip(*game.neighbours, strict=True))
    yield from _array("Each two cells that touch.", "byte NEIGHBOURS[][2]", neighbours)
    comment = "For each cell and player: 1 on one of the player's sides, 2 on the other."
    yield from _array(comment, "byte SIDES[][2]", _pairs(zip(*game.side_marks, strict=True)))


def _link_tables(controller: Controller) -> Iterator[str]:
    game = controller.game
    assert isinstance(game, SwitchingGame)
    alpha, beta = game.terminal_nodes
    yield f"\nconst byte CUT = {game.state_of('cut')}, SHORT = {game.state_of('short')};"
    yield f"const byte ALPHA = {alpha}, BETA = {beta};  // the terminals' nodes"
    ends = _pairs(link.resistor.ends for link in controller.links)
    comment = "Each link's nodes: the one at its wire, and the one at its resistor."
    yield from _array(comment, "byte ENDS[][2]", ends)
    gains = (f"{gain:.6g}" for gain in _link_gains(controller))
    yield from _array("A link's signal is its drop in volts times this.", "float GAINS[]", gains)


def _link_gains(controller: Controller) -> list[float]:
    """What each link's drop is multiplied by to give its signal, with the greatest as 1."""
    meters = controller.bench.machine.meters
    ohms = [link.resistor.value for link in controller.links]
    volts_per_unit = np.where(meters.quantity == CURRENT, ohms, 1)  # a current is the drop over the ohms
    gains = meters.weights[0] / volts_per_unit
    return list((gains / gains.max()).tolist())


def _pairs(pairs: Iterable[Sequence[int]]) -> list[str]:
    return [f"{{{one}, {other}}}" for one, other in pairs]


def _array(comment: str, declaration: str, cells: Iterable[object]) -> Iterator[str]:
    # A line may break between cells, and not inside one.
    text = ", ".join(str(cell).replace(" ", _NO_BREAK_SPACE) for cell in cells)
    yield f"\n// {comment}\nconst {declaration} = {{"
    for line in textwrap.wrap(text, 100, break_on_hyphens=False):
        yield "  " + line.replace(_NO_BREAK_SPACE, " ")
    yield "};"
