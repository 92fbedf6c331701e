"""A selector as a circuit of comparators and relays, in the lines of a deck.

A ramp sweeps across the sites' signals, and each free site has a comparator that trips as it passes. The ramp
is fed through a chain of relay contacts, one for each site. A tripped site breaks the chain and takes the
current for itself, so the ramp stops, and only the first of two tied sites is served. For the greatest
signal, that lights its lamp. For the weakest link, it first closes the cell in a copy of the board. If the
sides are still apart, the cell soon hands the current on, and the ramp goes on.

ngspice shortens its steps as a switch's control nears its threshold, to within 0.05 V of it. After a
comparator's gain, that finds each crossing to a few millionths of the range, whatever the `.tran` line says.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from hexanalog.basics.arrays import Floats, Mask
from hexanalog.basics.errors import InputError, TooLargeError
from hexanalog.basics.phrases import printable
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.spice_names import safe_spellings, spice_names
from hexanalog.games.base import Game
from hexanalog.games.hex import Hex
from hexanalog.games.position import FREE, Position, check_unfinished
from hexanalog.machines.machine import Machine
from hexanalog.machines.meters import CURRENT, DROP, VOLTAGE
from hexanalog.machines.selectors.extreme import Greatest
from hexanalog.machines.selectors.weakest_link import WeakestLink
from hexanalog.solvers.ngspice.fitted import ammeter

MAX_LAMPS = 200
LOGIC_VOLTS = 5.0
_GAIN = 1e4  # of a comparator, on a board of 1 V

_RELAYS = (
    "* A contact is closed while its third node is 2.5 V above its fourth, or for `trip` above it at all.",
    ".model contact sw vt=2.5 ron=0.1 roff=1e9",
    ".model trip sw vt=0 ron=0.1 roff=1e9",
    f"Vlogic logic 0 {LOGIC_VOLTS:g}",
    f"Vstart chain_0 0 pwl(0 0 10m 0 10.01m {LOGIC_VOLTS:g})",
)
_COMPARATOR = (
    "* The amplifier stands on its own output, so the comparator stays tripped.",
    "Eamplifier amplified tripped plus minus {gain}",
    "Strip logic tripped amplified 0 trip",
    "Rtripped tripped 0 100k",
)
_LAMP = (
    "* The lamp takes 10 ms to warm up.",
    "Rserved served 0 100k",
    "Rwarm served lamp 100k",
    "Cwarm lamp 0 100n",
)
_GREATEST_STAGE = (
    ".subckt stage plus minus tripped in out lamp logic gain=1",
    *_COMPARATOR,
    "Sserve in served tripped 0 contact",
    "Shand_on in out logic tripped contact",
    *_LAMP,
    ".ends",
)
_WEAKEST_STAGE = (
    ".subckt stage plus minus tripped in out lamp logic closed apart gain=1",
    *_COMPARATOR,
    "Sserve in served tripped done contact",
    "Shand_on in out logic tripped contact",
    "Shand_back in out done 0 contact",
    "* While the sides stay apart, a served cell's timer runs, and after 0.14 ms the cell is done.",
    "Stimer apart charging served 0 contact",
    "Rtimer charging timer 10k",
    "Ctimer timer done 20n",
    "Rreset timer done 1Meg",
    "Sdone logic done timer 0 contact",
    "Rdone done 0 1k",
    "* In the copy of the board, the cell is closed from the moment that it is served.",
    "Strial logic closed served 0 contact",
    "Skeep logic closed done 0 contact",
    "Rclosed closed 0 100k",
    *_LAMP,
    ".ends",
    ".subckt touch a b a_closed b_closed",
    "Sa a between a_closed 0 contact",
    "Sb between b b_closed 0 contact",
    "Rbleed between 0 1Meg",
    ".ends",
)


@lru_cache(maxsize=4)
def site_spellings(game: Game) -> list[str]:
    """What stands for each site in names such as `lamp_SITE`."""
    spelled = safe_spellings(f"_{site}" for site in game.sites)
    return [spelled[f"_{site}"][1:].lower() for site in game.sites]


def check_lamps(machine: Machine, position: Position, solver: str) -> None:
    if not (isinstance(machine.selector, Greatest) or type(machine.selector) is WeakestLink):
        raise InputError(
            "There are lamps for the selectors greatest and least, and for weakest-link between two sides. "
            f"This machine has {printable(machine.selector.name)} on {printable(machine.game.name)}."
        )
    if len(position.board) > MAX_LAMPS:
        raise TooLargeError(
            f"Too large for lamps: {len(position.board):,} sites, and the limit is {MAX_LAMPS}."
        )
    if solver != "ngspice":
        raise InputError(
            f"The {solver} solver can't run the lamps' comparators and relays. Only ngspice can."
        )
    check_unfinished(position, ", so there is no lamp to light")


def metered_branches(machine: Machine, position: Position, wired: Circuit) -> Mask:
    """The resistors whose currents the free sites' meters need."""
    meters, wiring = machine.meters, wired.wiring
    wanted = meters.at[(meters.quantity == CURRENT) & (position.board[meters.site] == FREE)]
    names = {machine.wiring.names[branch] for branch in wanted}
    return np.asarray(np.array([name in names for name in wiring.names]) & wiring.is_resistor)


def ramp_falls(machine: Machine, position: Position) -> bool:
    return machine.selector.sign > 0 if isinstance(machine.selector, Greatest) else position.mover == 1


def selector_circuit(
    machine: Machine, position: Position, board: Circuit, sense_ohms: float, offsets: Floats
) -> tuple[dict[str, Sequence[str]], list[str]]:
    """The deck's further sections, and its analysis. A current counts as its drop in `sense_ohms`."""
    sites, free = site_spellings(machine.game), np.flatnonzero(position.board == FREE).tolist()
    is_weakest = not isinstance(machine.selector, Greatest)
    falls = ramp_falls(machine, position)
    amplifiers = _Amplifiers(machine, position, board, sense_ohms)

    stages = []
    for number, site in enumerate(sites[index] for index in free):
        inputs = f"signal_{site} ramp" if falls else f"ramp signal_{site}"
        pins = f"{inputs} tripped_{site} chain_{number} chain_{number + 1} lamp_{site} logic"
        stages.append(f"Xstage_{site} {pins}{f' closed_{site} apart' * is_weakest} stage gain={{gain}}")
    sections: dict[str, Sequence[str]] = {
        "The selector. At the end, the node lamp_SITE is above 2.5 V for the move alone.": _RELAYS,
        "An amplifier gives each free site's signal in volts.": [
            f"Bsignal_{sites[site]} signal_{sites[site]} 0 V = {amplifiers.signal(site)}"
            + f" + {offsets[site]:.9g}" * bool(offsets[site])
            for site in free
        ],
        f"The ramp {'falls' if falls else 'rises'} past every signal in 1 s, while the chain is whole.": [
            f"Breach reach 0 V = 1.05 * ({amplifiers.reach()})"
            + f" + {np.abs(offsets).max():.9g}" * bool(offsets.any()),
            f"Rchain chain_{len(free)} 0 1k",
            f"Gsweep 0 sweep chain_{len(free)} 0 {1e-6 / LOGIC_VOLTS:g}",
            "Csweep sweep 0 1u",
            "Gleak sweep 0 sweep 0 1e-15",
            f"Bramp ramp 0 V = v(reach) * {'(1 - 2 * v(sweep))' if falls else '(2 * v(sweep) - 1)'}",
        ],
        "What each free site has: a comparator, its contacts in the chain, and a lamp.": (
            _WEAKEST_STAGE if is_weakest else _GREATEST_STAGE
        ),
        "The chain, in board order.": [f".param gain={_GAIN / amplifiers.scale:.3g}", *stages],
        "The switch of a site that is taken cuts its comparator off, so its lamp stays dark.": [
            f"Rdark_{site} lamp_{site} 0 100k"
            for site, state in zip(sites, position.board, strict=True)
            if state
        ],
    }
    if isinstance(game := machine.game, Hex) and is_weakest:
        heading = (
            "The copy of the board. The mover's stones are always closed, and the opponent's are left out."
        )
        sections[heading] = list(_copy_of_board(game, position, sites))
    shown = [f".meas tran at_end_{sites[site]} find v(lamp_{sites[site]}) at=1.19" for site in free]
    return sections, [".options itl4=100", ".tran 10m 1.2", *shown]


class _Amplifiers:
    """The machine's meters as expressions in the board's nodes and ammeters."""

    def __init__(self, machine: Machine, position: Position, board: Circuit, sense_ohms: float) -> None:
        self._machine, self._mover, self._board = machine, position.mover, board
        self._nodes, self._branches, _ = spice_names(board.wiring)
        self._per_amp = sense_ohms if machine.meters.unit == "A" else 1.0
        meters = machine.meters
        sizes = (
            np.abs(meters.weights[self._mover]) * (meters.quantity == each)
            for each in (VOLTAGE, DROP, CURRENT)
        )
        self._weights = [float(np.bincount(meters.site, each).max()) for each in sizes]
        typical = machine.meters.full_scale(1, self._per_amp / sense_ohms) or 1.0
        self.scale = typical * board.full_scale_volts

    def signal(self, site: int) -> str:
        meters = self._machine.meters
        terms = [
            f"{weight!r} * {text}".removeprefix("1.0 * ")
            for term in np.flatnonzero(meters.site == site)
            if (weight := float(meters.weights[self._mover, term]))
            and (text := self._term(int(meters.quantity[term]), int(meters.at[term])))
        ]
        return " + ".join(terms) or "0"

    def reach(self) -> str:
        """No node lies outside the rails, and no branch carries more than the supplies give."""
        high, *_, low = (f"v({self._nodes[rail]})" for rail in self._board.wiring.rails)
        supplies = " + ".join(f"abs(i({self._branches[source]}))" for source in self._board.sources)
        bounds = f"max(abs({high}), abs({low}))", f"abs({high} - {low})", f"{self._per_amp!r} * ({supplies})"
        terms = (
            f"{weight!r} * {bound}" for weight, bound in zip(self._weights, bounds, strict=True) if weight
        )
        return " + ".join(term.removeprefix("1.0 * ") for term in terms) or "1"

    def _term(self, quantity: int, at: int) -> str | None:
        wiring, board = self._machine.wiring, self._board
        if quantity == VOLTAGE:
            volts, share = self._volts(at), self._machine.zero_share
            on_one_supply = board.wiring.nodes[board.wiring.ground] != wiring.nodes[wiring.ground]
            middle = f"{share!r} * {self._volts(wiring.tail[wiring.supply])}"
            if at == wiring.ground:
                return None
            return f"({volts} - {middle})" if share and on_one_supply else volts
        if quantity == DROP:
            return f"abs({self._volts(wiring.tail[at])} - {self._volts(wiring.head[at])})"
        branch = board.wiring.names.find(wiring.names[at])
        if branch is None or not board.closed[branch] or board.reduction.idle[board.wiring.tail[branch]]:
            return None
        return f"{self._per_amp!r} * abs(i({ammeter(self._branches[branch]).name}))".removeprefix("1.0 * ")

    def _volts(self, machine_node: int) -> str:
        node = self._board.wiring.nodes.find(self._machine.wiring.nodes[machine_node])
        return "0" if node is None or self._board.reduction.idle[node] else f"v({self._nodes[node]})"


def _copy_of_board(game: Hex, position: Position, sites: Sequence[str]) -> Iterator[str]:
    closed = {
        cell: "logic" if state else f"closed_{sites[cell]}"
        for cell, state in enumerate(position.board.tolist())
        if state in (FREE, position.mover + 1)
    }
    for side, cells in zip(("logic", "joined"), game.sides_of(game.players[position.mover]), strict=True):
        for cell in filter(closed.__contains__, cells.tolist()):
            yield f"S{side}_{sites[cell]} {side} copy_{sites[cell]} {closed[cell]} 0 contact"
    for one, other in zip(*(cells.tolist() for cells in game.neighbours), strict=True):
        if one in closed and other in closed:
            a, b = sites[one], sites[other]
            yield f"Xtouch_{a}_{b} copy_{a} copy_{b} {closed[one]} {closed[other]} touch"
    yield from ("Rjoined joined 0 100k", "Sapart logic apart logic joined contact", "Rapart apart 0 1k")
