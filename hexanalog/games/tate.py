"""Tate: Hex with one stone first, and then two each turn. A move is one stone."""

from hexanalog.games.hex import Hex


class Tate(Hex):
    family = "tate"
    period = 4

    def mover(self, moves_made: int) -> int:
        turns_made = (moves_made + 1) // 2
        return turns_made % 2

    def mirrored(self, site: int) -> None:
        return None
