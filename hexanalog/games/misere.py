"""Nash's negative game: Hex in which whoever joins their own sides loses."""

from hexanalog.basics.arrays import Ints
from hexanalog.basics.cached import cached_property
from hexanalog.games.goal import Rules
from hexanalog.games.hex import Hex


class Misere(Hex):
    family = "misere"
    aim = "Black loses by joining top to bottom, and White left to right"

    def winner_on(self, board: Ints) -> str | None:
        loser = self.joined_on(board)
        if loser is None:
            return None
        return "white" if loser == "black" else "black"

    @cached_property
    def rules(self) -> Rules:
        return Rules(self.goals, winners=(2, 1, 0))
