"""A selector as a circuit of comparators and relays, which lights the move's lamp.

A ramp sweeps across the sites' signals, and each free site has a comparator that trips as it passes. The ramp
is fed through a chain of relay contacts, one for each site. A tripped site breaks the chain and takes the
current for itself, so the ramp stops, and only the first of two tied sites is served. For the greatest
signal, that lights its lamp. For the weakest link, it first closes the cell in a copy of the board. If the
sides are still apart, the cell soon hands the current on, and the ramp goes on.

ngspice shortens its steps as a switch's control nears its threshold, to within 0.05 V of it. After a
comparator's gain, that finds each crossing to a few millionths of the range, whatever the `.tran` line says.
"""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from hexanalog.basics.arrays import Floats
from hexanalog.basics.errors import InputError, TooLargeError
from hexanalog.basics.phrases import printable
from hexanalog.circuits.catalogue.basic import CAPACITOR, RESISTOR, SUPPLY
from hexanalog.circuits.catalogue.relays import (
    AMPLIFIER,
    CONTACT,
    CURRENT_AMPLIFIER,
    GREATEST_STAGE,
    TOUCH,
    WEAKEST_STAGE,
)
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.deck import write_deck
from hexanalog.circuits.part import Part
from hexanalog.circuits.spice_names import safe_spellings
from hexanalog.games.base import Game
from hexanalog.games.hex import Hex
from hexanalog.games.position import FREE, Position, check_unfinished
from hexanalog.hardware.real.amplifiers import Amplifiers
from hexanalog.machines.machine import Machine
from hexanalog.machines.meters import CURRENT
from hexanalog.machines.selectors.extreme import Greatest
from hexanalog.machines.selectors.weakest_link import WeakestLink

MAX_LAMPS = 200
LOGIC_VOLTS = 5.0
_GAIN = 1e4  # of a comparator, on a board of 1 V


@lru_cache(maxsize=4)
def site_spellings(game: Game) -> list[str]:
    """What stands for each site in names such as `lamp_SITE`."""
    # Each is spelt as the end of a longer name: with an underscore before it, which then comes off.
    spelled = safe_spellings(f"_{site}" for site in game.sites)
    return [spelled[f"_{site}"][1:].lower() for site in game.sites]


def check_lamps(machine: Machine, position: Position, solver: str) -> None:
    if not isinstance(machine.selector, Greatest | WeakestLink):
        raise InputError(
            "There are lamps for the selectors greatest and least, and for weakest-link between two sides. "
            f"This machine has {printable(machine.selector.name)} on {printable(machine.game.name)}."
        )
    if machine.meters.reads_power:
        raise InputError("The lamps' amplifiers add voltages and currents, and this machine reads a power.")
    if len(position.board) > MAX_LAMPS:
        raise TooLargeError(
            f"Too large for lamps: {len(position.board):,} sites, and the limit is {MAX_LAMPS}."
        )
    if solver != "ngspice":
        raise InputError(
            f"The {solver} solver can't run the lamps' comparators and relays. Only ngspice can."
        )
    check_unfinished(position, ", so there is no lamp to light")


def ramp_falls(machine: Machine, position: Position) -> bool:
    """Whether the ramp meets the highest signal first: to find the greatest, or White's weakest link."""
    if isinstance(machine.selector, Greatest):
        return machine.selector.sign > 0
    return position.mover == 1


def deck_with_lamps(
    machine: Machine, position: Position, board: Circuit, sense_ohms: float, offsets: Floats, dialect: str
) -> str:
    """The board and its selector. `offsets` has the volts by which each site's comparator is off."""
    board = _with_ammeters(machine, position, board)
    amplifiers = Amplifiers(machine, position.mover, board, sense_ohms)
    names = site_spellings(machine.game)
    free = {site: names[site] for site in np.flatnonzero(position.board == FREE).tolist()}
    taken = [name for site, name in enumerate(names) if site not in free]
    falls = ramp_falls(machine, position)
    is_weakest_link = not isinstance(machine.selector, Greatest)

    ramp = _ramp(amplifiers, len(free), float(np.abs(offsets).max()), falls=falls)
    parts = {
        "The selector. At the end, the node lamp_SITE is above 2.5 V for the move alone.": _logic_supply(),
        "An amplifier gives each free site's signal in volts.": _signals(amplifiers, free, offsets),
        f"The ramp {'falls' if falls else 'rises'} past every signal in 1 s, while the chain is whole.": ramp,
        "The chain, in board order.": _chain(list(free.values()), falls=falls, has_copy=is_weakest_link),
        "The switch of a site that is taken cuts its comparator off, so its lamp stays dark.": [
            _to_ground(f"Rdark_{name}", f"lamp_{name}", "100k") for name in taken
        ],
    }
    if isinstance(machine.game, Hex) and is_weakest_link:
        heading = (
            "The copy of the board. The mover's stones are always closed, and the opponent's are left out."
        )
        parts[heading] = _copy_of_board(machine.game, position)
    analysis = [
        f".param gain={_GAIN / amplifiers.scale:.3g}",
        ".options itl4=100",
        ".tran 10m 1.2",
        *(f".meas tran at_end_{name} find v(lamp_{name}) at=1.19" for name in free.values()),
    ]
    return write_deck(board, dialect, parts, analysis)


def _with_ammeters(machine: Machine, position: Position, board: Circuit) -> Circuit:
    """One in each resistor whose current a free site's meter needs."""
    meters = machine.meters
    wanted = meters.at[(meters.quantity == CURRENT) & (position.board[meters.site] == FREE)]
    in_series = dict(board.in_series)
    for name in machine.wiring.names.take(wanted):
        branch = board.wiring.names.find(name)
        if branch is not None and board.wiring.is_resistor[branch]:
            in_series.setdefault(branch, ())
    return replace(board, in_series=in_series)


def _logic_supply() -> list[Part]:
    return [
        Part(name="Vlogic", type=SUPPLY, nets=("logic", "0"), value=LOGIC_VOLTS),
        Part(
            name="Vstart", type=SUPPLY, nets=("chain_0", "0"), value=f"pwl(0 0 10m 0 10.01m {LOGIC_VOLTS:g})"
        ),
    ]


def _signals(amplifiers: Amplifiers, free: dict[int, str], offsets: Floats) -> list[Part]:
    return [
        _amplifier(f"signal_{name}", _plus(amplifiers.signal(site), offsets[site]))
        for site, name in free.items()
    ]


def _ramp(amplifiers: Amplifiers, stages: int, greatest_offset: float, *, falls: bool) -> list[Part]:
    """The end of the chain charges a capacitor, so the node `sweep` goes from 0 V to 1 V in a second."""
    chain_end = f"chain_{stages}"
    shape = "(1 - 2 * v(sweep))" if falls else "(2 * v(sweep) - 1)"
    return [
        _amplifier("reach", _plus(f"1.05 * ({amplifiers.reach()})", greatest_offset)),
        _to_ground("Rchain", chain_end, "1k"),
        Part(
            name="Gsweep",
            type=CURRENT_AMPLIFIER,
            nets=("0", "sweep", chain_end, "0"),
            value=1e-6 / LOGIC_VOLTS,
        ),
        Part(name="Csweep", type=CAPACITOR, nets=("sweep", "0"), value="1u"),
        Part(name="Gleak", type=CURRENT_AMPLIFIER, nets=("sweep", "0", "sweep", "0"), value=1e-15),
        _amplifier("ramp", f"v(reach) * {shape}"),
    ]


def _chain(sites: list[str], *, falls: bool, has_copy: bool) -> list[Part]:
    stages = []
    for number, site in enumerate(sites):
        inputs = (f"signal_{site}", "ramp") if falls else ("ramp", f"signal_{site}")
        nets = [*inputs, f"tripped_{site}", f"chain_{number}", f"chain_{number + 1}", f"lamp_{site}", "logic"]
        stage = GREATEST_STAGE
        if has_copy:
            nets += [f"closed_{site}", "apart"]
            stage = WEAKEST_STAGE
        stages.append(Part(name=f"Xstage_{site}", type=stage, nets=tuple(nets), value="gain={gain}"))
    return stages


def _copy_of_board(game: Hex, position: Position) -> list[Part]:
    """The node `apart` is high until the closed cells join the mover's sides."""
    names = site_spellings(game)
    closed_by = {}  # for each cell that the mover can use, the node that is high while it is closed
    for cell, state in enumerate(position.board.tolist()):
        if state == FREE:
            closed_by[cell] = f"closed_{names[cell]}"
        elif state == position.mover + 1:
            closed_by[cell] = "logic"

    parts = []
    # One of the mover's sides is fed, and the other is the node `joined`.
    for side, cells in zip(("logic", "joined"), game.sides_of(game.players[position.mover]), strict=True):
        for cell in cells.tolist():
            if cell in closed_by:
                nets = (side, f"copy_{names[cell]}", closed_by[cell], "0")
                parts.append(Part(name=f"S{side}_{names[cell]}", type=CONTACT, nets=nets))
    ones, others = game.neighbours
    for one, other in zip(ones.tolist(), others.tolist(), strict=True):
        if one in closed_by and other in closed_by:
            nets = (f"copy_{names[one]}", f"copy_{names[other]}", closed_by[one], closed_by[other])
            parts.append(Part(name=f"Xtouch_{names[one]}_{names[other]}", type=TOUCH, nets=nets))
    return [
        *parts,
        _to_ground("Rjoined", "joined", "100k"),
        Part(name="Sapart", type=CONTACT, nets=("logic", "apart", "logic", "joined")),
        _to_ground("Rapart", "apart", "1k"),
    ]


def _amplifier(net: str, expression: str) -> Part:
    return Part(name=f"B{net}", type=AMPLIFIER, nets=(net, "0"), value=f"V = {expression}")


def _to_ground(name: str, net: str, ohms: str) -> Part:
    return Part(name=name, type=RESISTOR, nets=(net, "0"), value=ohms)


def _plus(expression: str, volts: float) -> str:
    return f"{expression} + {volts:.9g}" if volts else expression
