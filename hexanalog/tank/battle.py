"""The referee's board, and what each player may know of it."""

import random
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from hexanalog.basics.errors import IllegalMoveError, InputError, found_in, whole_number
from hexanalog.basics.phrases import counted, quoted
from hexanalog.tank.orders import Orders, check_orders, orders_text, parse_orders
from hexanalog.tank.terrain import PLAYERS, Terrain


class Announcement(NamedTuple):
    """`kind` is `battle`, `clash` (inside one cell) or `ambush`, whose winner stays hidden."""

    kind: str
    loser: int
    lost_at: int
    won_at: int | None


class Report(NamedTuple):
    """What one player knows after a move."""

    tanks: frozenset[int]
    announced: tuple[Announcement, ...]


@dataclass(frozen=True, repr=False)
class View:
    """A player's own board. It holds nothing else, so whatever is worked out from it can't leak."""

    terrain: Terrain
    side: int
    reports: tuple[Report, ...]
    """The start, and then one for each move of either side."""

    @property
    def tanks(self) -> frozenset[int]:
        return self.reports[-1].tanks

    @property
    def enemies(self) -> int:
        lost = sum(heard.loser != self.side for report in self.reports for heard in report.announced)
        return len(self.reports[0].tanks) - lost

    @property
    def moves_left(self) -> int:
        own_moves = (len(self.reports) - self.side) // 2
        return self.terrain.moves - own_moves

    def __repr__(self) -> str:
        return f"<View of {PLAYERS[self.side]}: {counted(len(self.tanks), 'tank')} against {self.enemies}>"


@dataclass(frozen=True, repr=False)
class Battle:
    """Immutable. The coins come from the seed, so the same moves always give the same battle."""

    name: str
    seed: int
    views: tuple[View, View]
    moves: tuple[str, ...] = ()

    @classmethod
    def opening(
        cls, terrain: Terrain, seed: int, name: str = "tank", tanks: Iterable[Iterable[int]] = ()
    ) -> Self:
        """`tanks` has Red's cells and Blue's. By default each side fills its back line."""
        lines = [frozenset(cells) for cells in tanks] or [terrain.back_line(side) for side in (0, 1)]
        red, blue = (View(terrain, side, (Report(line, ()),)) for side, line in enumerate(lines))
        return cls(name, seed, (red, blue))

    @property
    def terrain(self) -> Terrain:
        return self.views[0].terrain

    @property
    def mover(self) -> int:
        return len(self.moves) % 2

    @property
    def tanks(self) -> dict[str, tuple[str, ...]]:
        sites = self.terrain.grid.sites
        return {PLAYERS[view.side]: tuple(sites[cell] for cell in sorted(view.tanks)) for view in self.views}

    @property
    def winner(self) -> str | None:
        """A player or `draw`, once a side has no tanks or the moves are used up."""
        red, blue = (len(view.tanks) for view in self.views)
        if red and blue and len(self.moves) < 2 * self.terrain.moves:
            return None
        if red == blue:
            return "draw"
        return "red" if red > blue else "blue"

    @property
    def to_play(self) -> str | None:
        return None if self.winner else PLAYERS[self.mover]

    def view(self, player: str) -> View:
        if player not in PLAYERS:
            raise InputError(f"The players are red and blue, not {quoted(player)}.")
        return self.views[PLAYERS.index(player)]

    def play(self, *moves: str) -> Self:
        """Each move is one player's orders, such as `a1-a2,b1-b2`, `a1 b1 se`, `all se` or `hold`."""
        battle = self
        for text in moves:
            with found_in(f"Move {len(battle.moves) + 1}"):
                battle = battle.after(parse_orders(text, self.terrain, battle.views[battle.mover].tanks))
        return battle

    def after(self, orders: Orders) -> Self:
        if self.winner:
            raise IllegalMoveError("the battle is over.")
        side = self.mover
        check_orders(orders, self.terrain, self.views[side].tanks)
        tanks = [set(view.tanks) for view in self.views]
        tanks[side] -= orders.keys()
        tanks[side] |= set(orders.values())
        coins = random.Random(f"tank {self.seed} {len(self.moves)}")
        announced: tuple[Announcement, ...] = ()
        for cell in sorted(orders.values()):
            announced += tuple(self._fights(tanks, cell, coins))
        red, blue = (
            replace(view, reports=(*view.reports, Report(frozenset(tanks[view.side]), announced)))
            for view in self.views
        )
        return replace(self, views=(red, blue), moves=(*self.moves, orders_text(orders, self.terrain)))

    def at(self, moves: int) -> Self:
        """The battle after so many of its moves."""
        moves = whole_number(moves, "`at`", 0, len(self.moves))
        red, blue = (replace(view, reports=view.reports[: moves + 1]) for view in self.views)
        return replace(self, views=(red, blue), moves=self.moves[:moves])

    def _fights(self, tanks: list[set[int]], cell: int, coins: random.Random) -> list[Announcement]:
        """Those of the mover's tank that has arrived in this cell. The losers are taken out of `tanks`."""
        side = self.mover
        woods = self.terrain.woods
        enemies = tanks[1 - side]
        # A tank in the woods neither sees its neighbours nor is seen.
        near = [] if cell in woods else [other for other in self.terrain.around[cell] if other in enemies]
        if woods.intersection(near):
            tanks[side].remove(cell)
            return [Announcement("ambush", side, cell, None)]

        to_fight = [cell, *near] if cell in enemies else near  # an enemy in the same cell comes first
        fights: list[Announcement] = []
        for enemy in to_fight:
            kind = "clash" if enemy == cell else "battle"
            mover_loses = coins.random() >= 0.5
            if mover_loses:
                tanks[side].remove(cell)
                return [*fights, Announcement(kind, side, lost_at=cell, won_at=enemy)]
            enemies.remove(enemy)
            fights.append(Announcement(kind, 1 - side, lost_at=enemy, won_at=cell))
        return fights

    def __repr__(self) -> str:
        red, blue = (len(view.tanks) for view in self.views)
        return f"<Battle on {self.name} after {counted(len(self.moves), 'move')}: red {red}, blue {blue}>"

    def _repr_svg_(self) -> str:
        from hexanalog.tank.pictures import draw_battle

        return draw_battle(self).to_svg()
