"""Shannon's switching machine: a resistor for each link, and a move where the most current flows."""

from functools import cached_property, partial

import numpy as np

from hexanalog.basics.arrays import Floats, Ints
from hexanalog.circuits.wiring import STANDARD, Bank, Kind, Wiring
from hexanalog.games.position import FREE, Position
from hexanalog.games.switching import SwitchingGame
from hexanalog.machines.base import Machine
from hexanalog.machines.greatest_current import select_greatest_currents


class SwitchingMachine(Machine[SwitchingGame]):
    signal_unit = "A"
    level_name = "greatest current"
    selector = select_greatest_currents
    switch_note = "Cut takes a link's resistor out. Short puts the link's short in its place."
    by_hand = (
        "Measure the voltage across each free link's resistor, or subtract the readings at its two nodes.",
        "If the resistors differ, divide each voltage by its link's resistance.",
        "The link with the greatest figure carries the most current: play there, on either side.",
    )

    @property
    def node_count(self) -> int:
        return len(self.game.node_names)

    @property
    def rails(self) -> tuple[int, int]:
        return self.game.terminal_nodes

    def wire(self) -> Wiring:
        game = self.game
        alpha, beta = self.rails
        links = np.arange(len(game.site_names), dtype=np.int32)
        own_ohms = np.nan_to_num(game.link_ohms, nan=STANDARD)
        solid = game.state_of("short")
        banks = [
            Bank(Kind.SOURCE, ("Vsupply",).__getitem__, [alpha], beta, 1.0),
            Bank(Kind.RESISTOR, partial(self._part_name, "R"), *game.ends, own_ohms, links, (FREE,)),
            Bank(Kind.SHORT, partial(self._part_name, "V"), *game.ends, site=links, closed_in=(solid,)),
        ]
        return Wiring.from_banks(game.node_names, beta, banks)

    def shorts_supply(self, position: Position) -> bool:
        return position.winner == "short"

    @cached_property
    def metered(self) -> Ints:
        return 1 + np.arange(len(self.game.site_names))

    def selector_tables(self) -> tuple[Ints, ...]:
        facts = [self.node_count, *self.rails, self.game.state_of("short")]
        return tuple(np.array(table, dtype=np.uint32) for table in (*self.game.ends, facts))

    def outlook(self, signals: Floats, moves: Ints) -> Floats:
        """The power, which Short wants high and Cut low."""
        watts = signals**2 @ np.nan_to_num(self.game.link_ohms, nan=1.0)
        return np.asarray(watts if self.game.first == "short" else -watts)

    def reason(self, position: Position, level: str) -> str:
        return f"the free link with the greatest current, {level}"

    def _part_name(self, letter: str, link: int) -> str:
        return f"{letter}_{self.game.site_names[link]}"
