"""A machine as parts in holes."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from hexanalog.basics.cached import cached_property
from hexanalog.basics.display import Drawable
from hexanalog.basics.errors import InputError
from hexanalog.basics.phrases import counted, printable
from hexanalog.circuits.netlist import Netlist
from hexanalog.games.position import Position, checked_position
from hexanalog.hardware.bench import Bench
from hexanalog.hardware.breadboard import Hole
from hexanalog.hardware.controller.design import Controller
from hexanalog.machines.machine import Machine


class Part(NamedTuple):
    """`kind` is `resistor`, `wire`, `supply` or a controller's part.

    `start` is a supply's plus lead, a lamp's long lead or a chip's first pin, and `end` a chip's last pin.
    """

    name: str
    kind: str
    ohms: float
    start: Hole
    end: Hole

    @property
    def holes(self) -> tuple[Hole, Hole]:
        return self.start, self.end


class Change(NamedTuple):
    """A step of a move: `add` a wire, or `remove` a part."""

    action: str
    part: Part


# For a site and a player.
Moves = Mapping[tuple[str, str], tuple[Change, ...]]


@dataclass(frozen=True, repr=False)
class Kit(Drawable):
    """A machine on breadboards. Get one from `build` or `open_kit`."""

    position: Position
    """The position that the board is in as built."""
    bench: Bench
    tolerance: float
    watts: float
    parts: tuple[Part, ...]
    """In the order of assembly."""
    moves: Moves
    probes: Mapping[str, Hole]
    """A free hole on each node."""
    commissioning: tuple[tuple[str, ...], ...] = ()
    """Moves that between them put a current through every part."""
    controller: Controller | None = None
    devices: tuple[Part, ...] = ()
    """The controller's parts, except for its wires, which are among `parts`."""
    firmware_id: str = ""
    """What this kit's firmware calls itself on the serial port."""
    changed_parts: Mapping[str, float] = field(default_factory=dict)
    """The resistors that `build` was told to change. Another machine that reads the kit gets them too."""

    @property
    def machine(self) -> Machine:
        return self.bench.machine

    @property
    def netlist(self) -> Netlist:
        return self.bench.netlist

    @property
    def supply(self) -> float:
        return self.bench.supply

    @cached_property
    def boards(self) -> int:
        parts = (*self.steps, *(change.part for changes in self.moves.values() for change in changes))
        return max(hole.board for part in parts for hole in part.holes)

    @cached_property
    def steps(self) -> tuple[Part, ...]:
        """Every part, with the controller's after the network's resistors."""
        last = max((at for at, part in enumerate(self.parts) if part.kind == "resistor"), default=-1) + 1
        return (*self.parts[:last], *self.devices, *self.parts[last:])

    @property
    def move_wires(self) -> list[tuple[str, Part]]:
        """Each wire that a move puts in, with its site."""
        steps = ((site, change) for (site, _), changes in self.moves.items() for change in changes)
        return [(site, part) for site, (action, part) in steps if action == "add"]

    @property
    def link_wires(self) -> set[str]:
        """Those that a move pulls out, so that the controller can sense it."""
        return {link.wire for link in self.controller.links} if self.controller else set()

    @property
    def stages(self) -> dict[tuple[str, ...], Position]:
        """The board as built, and then each commissioning position, by its moves."""
        return {moves: self.position.play(*moves) for moves in ((), *self.commissioning)}

    def on_supply(self, supply: float) -> Self:
        """The same parts in the same holes, on so many volts."""
        bench = replace(self.bench, machine=self.machine.with_values(supply=supply))
        return replace(self, bench=bench, controller=self.controller and Controller(bench))

    def of_kind(self, kind: str) -> list[Part]:
        return [part for part in self.parts if part.kind == kind]

    def changes(self, position: Position) -> list[Change]:
        """What turns the board as built into this position."""
        built = self.position
        if checked_position(position).game != built.game:
            ours, theirs = (printable(game.name) for game in (built.game, position.game))
            if built.game.players == position.game.players[::-1] and ours == theirs:
                raise InputError(f"The kit is for {ours} with {built.game.players[0]} to start.")
            other = f"another {theirs}, whose links or terminals differ" if ours == theirs else theirs
            raise InputError(f"The kit is for {ours}, not {other}.")
        if ((built.board != 0) & (built.board != position.board)).any():
            raise InputError(f"The kit is built in the position {built}, and this one lacks those moves.")
        made = ((site, player) for player, sites in position.stones.items() for site in sites)
        return [change for move in made for change in self.moves.get(move, ())]

    def moves_to(self, position: Position) -> tuple[str, ...]:
        """Those that follow the position in which it is built."""
        return position.moves[len(self.position.moves) :]

    def parts_in(self, position: Position) -> list[Part]:
        return changed(self.parts, self.changes(position))

    def __repr__(self) -> str:
        counts = f"{len(self.of_kind('resistor'))} resistors and {len(self.of_kind('wire'))} wires"
        return f"<Kit for {self.position}: {counts} on {counted(self.boards, 'board')}>"


def changed(parts: Iterable[Part], changes: Iterable[Change]) -> list[Part]:
    steps = list(changes)
    removed = {part.name for action, part in steps if action == "remove"}
    added = [part for action, part in steps if action == "add"]
    return [part for part in parts if part.name not in removed] + added
