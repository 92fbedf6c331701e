"""What is wrong with a live board's answer, by name and in words."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

from hexanalog.basics.phrases import listing, printable
from hexanalog.games.switching import SwitchingGame
from hexanalog.hardware.controller.sensing import (
    READING_ERROR_VOLTS,
    CurrentLaw,
    Sensed,
    Swap,
    possible_swaps,
)
from hexanalog.hardware.kit import Kit, PlacedPart

# In the current law's allowances. A slighter misfit might vanish by chance when two close readings swap.
_CLEAR_MISFIT = 2.0


@dataclass(frozen=True)
class Trouble:
    unsteady: tuple[str, ...] = ()
    """Sites whose readings keep changing."""
    loose: tuple[str, ...] = ()
    """Solid links whose two ends differ."""
    swaps: tuple[Swap, ...] = ()
    """Each would explain the readings on its own."""
    misfit: tuple[str, ...] = ()
    """Nodes where the currents don't add up."""

    @property
    def hides_position(self) -> bool:
        """Whether the moves that the board senses can't be trusted."""
        return bool(self.unsteady or self.loose or self.swaps)

    def report(self, kit: Kit) -> str:
        """Each cause and its remedy. It is empty for a sound board."""
        sentences = []
        if self.unsteady:
            sentences.append(
                f"The board is unsteady at {listing(self.unsteady)}: its readings there keep changing. "
                "Check the address wires from the Nano to the multiplexers, and those sites' own wires."
            )
        for swap in self.swaps:
            one, other = map(printable, swapped_names(kit, swap))
            sentences.append(f"The sense wires of {one} and {other} seem to be swapped at the multiplexers.")
        if self.loose:
            sentences.append(_loose_report(kit, self.loose))
        if self.misfit and not self.hides_position:
            sentences.append(
                f"The currents don't add up at {listing(self.misfit)}, so the move may be wrong. A part or a "
                "wire there is missing or changed. `hexanalog diagnose` with --port looks for it."
            )
        return " ".join(sentences)


def find_trouble(kit: Kit, sensed: Sensed, unsteady: Sequence[str], loose: Sequence[str]) -> Trouble:
    """What the firmware reported, and what the readings themselves show."""
    if unsteady:  # then nothing else that it read means anything
        return Trouble(unsteady=tuple(unsteady))
    law = CurrentLaw(kit)
    misfits = law.misfits(sensed)
    swaps = []
    if misfits.max() > _CLEAR_MISFIT:
        swaps = [swap for swap in possible_swaps(kit) if law.misfits(swap.applied_to(sensed)).max() <= 1]
    every_loose = {*loose, *_unequal_links(kit, sensed)}
    in_board_order = [site for site in kit.position.game.sites if site in every_loose]
    return Trouble(
        loose=tuple(in_board_order),
        swaps=tuple(swaps),
        misfit=tuple(compress(kit.netlist.nodes, misfits > 1)),
    )


def swapped_names(kit: Kit, swap: Swap) -> tuple[str, str]:
    names = kit.position.game.sites if swap.of_sites else kit.netlist.nodes
    return names[swap.one], names[swap.other]


def solid_wire(kit: Kit, link: str) -> PlacedPart | None:
    """Short's wire across this link. There is none if the kit is built with the link cut."""
    site = kit.position.game.sites.index(link)
    names = [wire.name for wire in kit.by_hand.move_wires if wire.site == site]
    wires = kit.of_kind("wire") + [wire for _, wire in kit.move_wires]
    return next((wire for wire in wires if wire.name in names), None)


def _unequal_links(kit: Kit, sensed: Sensed) -> list[str]:
    game = kit.position.game
    if not isinstance(game, SwitchingGame):
        return []
    unequal = []
    for wire in kit.by_hand.move_wires:
        assert wire.site is not None
        one, other = (sensed.volts[node] for node in wire.ends)
        if wire.is_closed_in(sensed.board[wire.site]) and abs(one - other) > READING_ERROR_VOLTS:
            unequal.append(game.sites[wire.site])
    return unequal


def _loose_report(kit: Kit, links: Sequence[str]) -> str:
    places = []
    for link in links:
        wire = solid_wire(kit, link)
        places.append(f"{link} ({wire.start} to {wire.end})" if wire else link)
    return (
        f"Short's wire is loose or missing at {listing(places)}: the link reads as solid, but its ends "
        "differ. Push that wire in. If the link is Cut's, pull its resistor out too, and if it is free, "
        "check its L wire and its sense wires."
    )
