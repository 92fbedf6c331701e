"""Playing a match's tank battles."""

import random
from dataclasses import dataclass

from hexanalog.experiments.match.table import Played
from hexanalog.formats.tank import Theatre
from hexanalog.games.tank.battle import Battle
from hexanalog.games.tank.terrain import PLAYERS
from hexanalog.players.tank import tank_player

_SEEDS_APART = 10**7  # more than a match has games


@dataclass(frozen=True)
class TankTable:
    theatre: Theatre
    players: tuple[str, str]
    seed: int
    solver: str

    def opening(self, number: int) -> Battle:
        """Two battles share each generated map, one for each starter."""
        base = (self.seed + 1) * _SEEDS_APART % 10**18
        return self.theatre.opening(base + number, base + number // 2)

    def play(self, numbers: range) -> list[Played]:
        return list(map(self._fight, numbers))

    def _fight(self, number: int) -> Played:
        battle, starter = self.opening(number), number % 2
        seated = [
            (tank_player(name, self.solver), random.Random(f"luck {battle.seed} {seat}"))
            for seat, name in enumerate(self.players)
        ]
        while not battle.winner:
            choose, luck = seated[battle.mover ^ starter]
            battle = battle.after(choose(battle.views[battle.mover], luck))
        winner = PLAYERS.index(battle.winner) ^ starter if battle.winner in PLAYERS else None
        return Played(
            number + 1,
            starter,
            winner,
            battle.moves,
            tuple(len(battle.views[seat ^ starter].tanks) for seat in (0, 1)),
        )
