"""Playing a match's tank battles."""

import random
from dataclasses import dataclass
from typing import Any

from hexanalog.experiments.match.runner import Match
from hexanalog.experiments.match.series import Played
from hexanalog.tank.battle import Battle
from hexanalog.tank.files import MapChoice, choose_map, write_battle
from hexanalog.tank.maps import write_map
from hexanalog.tank.players import tank_player
from hexanalog.tank.terrain import PLAYERS

_SEEDS_APART = 10**7  # more than a match has games


@dataclass(frozen=True)
class BattleSeries:
    maps: MapChoice
    players: tuple[str, str]
    seed: int
    solver: str

    @property
    def name(self) -> str:
        return self.maps.name

    def opening(self, number: int) -> Battle:
        """Two battles share each generated map, one for each starter."""
        base = (self.seed + 1) * _SEEDS_APART % 10**18
        return self.maps.opening(base + number, base + number // 2)

    def play(self, numbers: range) -> list[Played]:
        return list(map(self._fight, numbers))

    def _fight(self, number: int) -> Played:
        """A *seat* is 0 for player A and 1 for B. The starter's seat plays Red."""
        battle = self.opening(number)
        starter = number % 2
        seat_of = {"red": starter, "blue": 1 - starter}
        players = [tank_player(name, self.solver) for name in self.players]
        luck = [random.Random(f"luck {battle.seed} {seat}") for seat in (0, 1)]
        while side := battle.to_play:
            seat = seat_of[side]
            battle = battle.after(players[seat](battle.view(side), luck[seat]))
        winner = seat_of.get(str(battle.winner))  # None in a draw
        survivors = tuple(len(battle.view(side).tanks) for side in sorted(PLAYERS, key=seat_of.__getitem__))
        return Played(number + 1, starter, winner, battle.moves, survivors)


def battle_series(
    spec: str, players: tuple[str, str], seed: int, solver: str
) -> tuple[BattleSeries, dict[str, Any]]:
    for name in players:
        tank_player(name, solver)  # refuses an unknown name before any battle
    maps = choose_map(spec)
    origin = {"game": "tank", "map": maps.terrain and write_map(maps.terrain)}
    return BattleSeries(maps, players, seed, solver), origin


def battle_records(match: Match) -> str:
    return "".join(write_battle(match.position(game.number)) for game in match.played)
