"""A machine as a value: a wiring, meters and a selector."""

import os
import re
import shlex
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np

from hexanalog.basics.arrays import Floats
from hexanalog.basics.cached import cached_property
from hexanalog.basics.errors import InputError
from hexanalog.basics.fingerprint import fingerprint
from hexanalog.basics.phrases import printable, quoted
from hexanalog.basics.quantities import Quantity, parse_ohms
from hexanalog.circuits.circuit import Circuit, checked_parts, find_resistor
from hexanalog.circuits.reduction import ShortedSupplyError
from hexanalog.circuits.wiring import STANDARD, Wiring
from hexanalog.games.base import Game
from hexanalog.games.graph import GraphGame
from hexanalog.games.position import Position
from hexanalog.machines.meters import Meters
from hexanalog.machines.selectors.base import Selector
from hexanalog.machines.selectors.function import FunctionSelector, SelectorFunction
from hexanalog.machines.selectors.registry import named_selector

Parts = Mapping[str, Quantity]
STANDARD_NAME, CHANGED_NAME = "standard", "custom"
GAME_NOTE, MACHINE_NOTE = "Game: ", "Machine: "


@dataclass(frozen=True, eq=False)
class Design:
    """A wiring and its meters. They are built on first use, so that a huge board is refused at once."""

    node_count: int
    build: Callable[[], tuple[Wiring, Meters]]
    switch_note: str = ""
    """What a move does. It is known only while the branches are the standard machine's, of any values."""
    has_standard_meters: bool = False
    """Whether the meters too are the standard machine's."""
    is_standard: bool = False

    @classmethod
    def of(cls, wiring: Wiring, meters: Meters, switch_note: str, has_standard_meters: bool) -> Self:
        return cls(len(wiring.nodes), partial(_both, wiring, meters), switch_note, has_standard_meters)

    def with_values(self, value: Floats, meters: Meters | None = None) -> Self:
        """The same branches with other values, and perhaps with other meters."""
        wiring, own = self.built
        are_standard = self.has_standard_meters and meters is None
        return self.of(replace(wiring, value=value), meters or own, self.switch_note, are_standard)

    @cached_property
    def built(self) -> tuple[Wiring, Meters]:
        wiring, meters = self.build()
        for array in (*vars(wiring).values(), *vars(meters).values()):
            if isinstance(array, np.ndarray):
                array.flags.writeable = False
        return wiring, meters

    @cached_property
    def fingerprint(self) -> str:
        wiring, meters = self.built
        terms = (column.tolist() for column in (meters.site, meters.quantity, meters.at, meters.weights))
        return fingerprint(repr([list(wiring.nodes), wiring.ground, *map(tuple, wiring.branches()), *terms]))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Design) and (
            self is other or (self.is_standard and other.is_standard) or self.fingerprint == other.fingerprint
        )

    def __hash__(self) -> int:
        return self.node_count


@dataclass(frozen=True, repr=False)
class Machine:
    """An analog player for one game. Get one from `ha.machine`. Each `with_` method gives a changed copy."""

    game: Game
    name: str
    design: Design
    selector: Selector[Game]
    historical: bool = field(default=False, compare=False)
    built_in: bool = field(default=False, compare=False)
    """Whether its name alone chooses it."""

    @property
    def wiring(self) -> Wiring:
        return self.design.built[0]

    @property
    def meters(self) -> Meters:
        return self.design.built[1]

    @property
    def node_count(self) -> int:
        return self.design.node_count

    @property
    def is_standard(self) -> bool:
        return self.name == STANDARD_NAME

    @property
    def has_standard_branches(self) -> bool:
        return bool(self.design.switch_note)

    @property
    def has_standard_meters(self) -> bool:
        return self.design.has_standard_meters

    @property
    def rails(self) -> tuple[str, str]:
        """The nodes at the highest and at the lowest voltage."""
        high, *_, low = self.wiring.rails
        return self.wiring.nodes[high], self.wiring.nodes[low]

    @property
    def zero_share(self) -> float:
        """On a single supply, how far up it lies the 0 V from which the meters count.

        Our own selectors only compare plain voltages, so for them the minus lead will do.
        """
        only_compares = self.meters.plain is not None and not isinstance(self.selector, FunctionSelector)
        return 0.0 if only_compares else self.wiring.height_of(self.wiring.ground)

    def with_parts(self, parts: Parts) -> Self:
        """The machine with other values for some resistors.

        A plain number is ohms beside a standard resistor of 1 Ω, and grows with `ohms` as the others do.
        A value that is written as on a part, such as `"4k7"` or `"470R"`, stays as it is.

        Examples:
            >>> ha.machine(ha.game("hex:5")).with_parts({"R_c3_d3": 5, "R_c3_c4": "4k7"})
            <Machine custom for hex:5>
        """
        value, named = self.wiring.value.copy(), dict[int, str]()
        for name, ohms in checked_parts(parts).items():
            if (branch := find_resistor(self.wiring, name)) in named:
                raise InputError(f"{quoted(name)} and {quoted(named[branch])} are the same resistor.")
            named[branch] = name
            scales = value[branch] < 0 or not isinstance(self.game, GraphGame)
            value[branch] = resistor_value(ohms, name, scales=scales)
        return replace(self._changed(), design=self.design.with_values(value)) if parts else self

    def with_selector(self, selector: SelectorFunction | str) -> Self:
        """The machine with another rule for its move: one of ours by name, such as `"least"`, or a function.

        The function gets the position, and each free site's signal in a dict. It returns a site, or all that
        tie.

        Examples:
            >>> last = ha.machine(ha.game("hex:3")).with_selector(lambda position, signals: max(signals))
            >>> ha.read(ha.position("hex:3"), machine=last).move
            'c3'
        """
        if isinstance(selector, str):
            return replace(self._changed(), selector=named_selector(self.game, selector))
        if not callable(selector):
            raise InputError(
                f"A selector is a function of the position and the signals, not {quoted(selector)}."
            )
        return replace(self._changed(), selector=FunctionSelector(self.game, selector))

    def with_name(self, name: str) -> Self:
        """The machine under the name that reports and files will give it."""
        if not (isinstance(name, str) and 0 < len(name) <= 100) or (name == STANDARD_NAME != self.name):
            raise InputError(
                f"A machine's name is up to 100 characters, and not standard. Not {quoted(name)}."
            )
        return self if name == self.name else replace(self, name=name, historical=False, built_in=False)

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write the file that `ha.machine` and `--machine` open. One that may hold edits needs `force`.

        Examples:
            >>> ha.machine(ha.game("hex:3")).with_parts({"R_a1_b1": 2}).save("mine.json")
        """
        from hexanalog.machines.writing import save_machine

        save_machine(self, Path(path), force=force)

    def circuit(
        self, position: Position, ohms: float = 1, volts: float = 1, parts: Parts | None = None
    ) -> Circuit:
        closed, value = self.wiring.closed_by(position.board), self.wiring.values(ohms, volts)
        wired = Circuit(self.wiring, closed, value, _Heading(self, position))
        return wired.with_parts(parts) if parts else wired

    def shorts_supply(self, position: Position) -> bool:
        """Whether the game's end has joined the rails, as Short's win does."""
        try:
            return bool(position.winner) and self.circuit(position).reduction is None
        except ShortedSupplyError:
            return True

    def _changed(self) -> Self:
        return self.with_name(CHANGED_NAME) if self.built_in else self

    def __repr__(self) -> str:
        return f"<Machine {printable(self.name)} for {printable(self.game.name)}>"


def _both(wiring: Wiring, meters: Meters) -> tuple[Wiring, Meters]:
    return wiring, meters


def with_parts_beside(machine: Machine, parts: Parts, ohms: float) -> Machine:
    """The machine that makes the same circuit as these parts do beside a standard resistor of `ohms`."""
    changed = machine.with_parts(parts)
    scales = {name: float(changed.wiring.value[find_resistor(changed.wiring, name)]) for name in parts}
    return changed.with_parts({name: value / STANDARD / ohms for name, value in scales.items() if value < 0})


def resistor_value(ohms: Quantity, name: str, *, scales: bool = True) -> float:
    """As a wiring holds it: a multiple of STANDARD, unless it has a prefix or a unit."""
    is_marked = isinstance(ohms, str) and re.search(r"[^\d\s.,eE+-]", ohms)
    return parse_ohms(ohms, f"The value for {quoted(name)}") * (STANDARD if scales and not is_marked else 1)


@dataclass(frozen=True)
class _Heading:
    """A deck's first lines, which are worked out only if a deck is written."""

    machine: Machine
    position: Position

    def __iter__(self) -> Iterator[str]:
        machine, position, game = self.machine, self.position, self.position.game
        state = f"{position.winner} has won" if position.winner else f"{position.to_play} to play"
        yield f"{game.name}, {state}"
        yield f"{GAME_NOTE}{game.name}"
        yield f"{MACHINE_NOTE}{machine.name}"
        yield f"Position: {' '.join([str(position), *map(shlex.quote, game.options)])}"
        flag = "" if machine.is_standard else f" --machine {machine.name if machine.built_in else 'ITS_FILE'}"
        yield f"After editing, run: hexanalog inspect POSITION --deck THIS_FILE{flag}"
        if machine.design.switch_note:
            yield machine.design.switch_note
        if machine.built_in and not machine.historical:
            yield "This machine is hexanalog's own design, and not Bell Labs'."
