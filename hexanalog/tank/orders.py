"""A move's orders, as people type them. They are judged by the player's own board alone."""

import re
from collections import Counter
from collections.abc import Collection, Mapping

from hexanalog.basics.errors import IllegalMoveError, InputError, UnknownSiteError
from hexanalog.basics.phrases import quoted
from hexanalog.tank.terrain import DIRECTIONS, Terrain

HOLD = "hold"
HELP = (
    "Orders: c1-c2 d1-d2, or tanks and a direction (c1 d1 se; all se), or hold. Directions: e se sw w nw ne."
)
_MAX_LENGTH = 2000
_ARROWS = r"\->\u2010-\u2014\u2212\u2192"
_CELL = r"[a-z]\d{1,3}(?!\d)"
# A cell and the cell it goes to (`c1-c2`, `c1 to c2` or `c1c2`), or else one word (`c1`, `all` or `se`).
_WORD = re.compile(
    rf"""(?P<start>{_CELL}) (?: \s* (?:[{_ARROWS}]+ | to\b) \s* )? (?P<end>{_CELL})
       | (?P<word>{_CELL} | [^\s,;:.{_ARROWS}]+)""",
    re.VERBOSE,
)

# From each tank that moves to its new cell.
Orders = Mapping[int, int]


def parse_orders(text: str, terrain: Terrain, tanks: Collection[int]) -> Orders:
    text = str(text)
    if len(text) > _MAX_LENGTH:
        raise InputError(f"the orders are longer than {_MAX_LENGTH} characters.")
    reader = _OrdersReader(terrain)
    reader.read(text)
    steps = reader.steps

    sites = terrain.grid.sites
    for cell, _ in steps:
        if cell not in tanks:
            raise IllegalMoveError(f"you have no tank at {sites[cell]}.")
    if reader.order_for_the_rest in DIRECTIONS:
        steps += _all_that_can(terrain, tanks, reader.order_for_the_rest, dict(steps))
    for cell, count in Counter(cell for cell, _ in steps).items():
        if count > 1:
            raise IllegalMoveError(f"{sites[cell]} has two orders, and a tank moves one cell.")

    orders = {}
    for cell, to in steps:
        if to is None:
            raise IllegalMoveError(f"a tank at {sites[cell]} would leave the field.")
        if to != cell:
            orders[cell] = to
    return orders


class _OrdersReader:
    """It gathers the orders word by word, and doesn't ask yet whether the tanks are there."""

    def __init__(self, terrain: Terrain) -> None:
        self._terrain = terrain
        self.steps: list[tuple[int, int | None]] = []
        """A cell and where its tank goes, which is None off the field."""
        self.order_for_the_rest = ""
        """The word that followed `all`, if any. It is for the tanks that have no step of their own."""
        # These wait for the direction that follows them.
        self._named: list[int] = []
        self._names_all = False

    def read(self, text: str) -> None:
        words = _WORD.findall(text.lower())
        for start, end, word in words:
            if start:
                self.steps.append((_cell(start, self._terrain), _cell(end, self._terrain)))
            elif word == "all":
                self._names_all = True
            elif word in DIRECTIONS or word in (HOLD, "pass"):
                self._order_named_tanks(word)
            else:
                self._named.append(_cell(word, self._terrain))
        if self._names_all or len(self._named) % 2 or not words:
            raise InputError(f"the orders are incomplete. {HELP}")
        # Cells with no direction after them go in pairs, as in `c1 c2 d1 d2`.
        self.steps += zip(self._named[::2], self._named[1::2], strict=True)

    def _order_named_tanks(self, order: str) -> None:
        """Give a direction, or the order to hold, to the tanks that were named since the last one."""
        if order in DIRECTIONS and not (self._named or self._names_all):
            raise InputError(f"say which tanks go {order}, as in c1 {order} or all {order}.")
        if self._names_all:
            if self.order_for_the_rest:
                raise IllegalMoveError("all has two orders, and a tank moves one cell.")
            self.order_for_the_rest = order
        for cell in self._named:
            self.steps.append((cell, self._terrain.step(cell, order) if order in DIRECTIONS else cell))
        self._named = []
        self._names_all = False


def check_steps(orders: Orders, terrain: Terrain, tanks: Collection[int]) -> None:
    """Each order alone. Unfinished orders may still collide."""
    sites = terrain.grid.sites
    for cell, to in orders.items():
        if cell not in tanks:
            raise IllegalMoveError(f"you have no tank at {sites[cell]}.")
        if to not in terrain.around[cell]:
            raise IllegalMoveError(f"{sites[to]} does not adjoin {sites[cell]}.")


def check_orders(orders: Orders, terrain: Terrain, tanks: Collection[int]) -> None:
    check_steps(orders, terrain, tanks)
    if colliding := _colliding(orders, tanks):
        raise IllegalMoveError(
            f"two of your tanks would stand at {terrain.grid.sites[orders[colliding[0]]]}."
        )


def orders_text(orders: Orders, terrain: Terrain) -> str:
    sites = terrain.grid.sites
    return ",".join(f"{sites[cell]}-{sites[to]}" for cell, to in sorted(orders.items())) or HOLD


def without_collisions(wishes: Mapping[int, int | None], tanks: Collection[int]) -> dict[int, int]:
    """The wishes less those that would put two tanks in a cell. Earlier wishes come first."""
    orders = {cell: to for cell, to in wishes.items() if to is not None and to != cell}
    # A tank that is refused stays where it is, and may then be in the way of another.
    while refused := _colliding(orders, tanks):
        orders = {cell: to for cell, to in orders.items() if cell not in refused}
    return orders


def _colliding(orders: Orders, tanks: Collection[int]) -> list[int]:
    """The tanks that are sent to a cell where one stays, or where an earlier order sends one."""
    taken = {cell for cell in tanks if cell not in orders}
    colliding = []
    for cell, to in orders.items():
        if to in taken:
            colliding.append(cell)
        taken.add(to)
    return colliding


def _cell(word: str, terrain: Terrain) -> int:
    if (cell := terrain.grid.find_site(word)) is None:
        raise UnknownSiteError(f"{quoted(word)} is no cell or direction. {HELP}")
    return cell


def _all_that_can(
    terrain: Terrain, tanks: Collection[int], way: str, given: Mapping[int, int | None]
) -> list[tuple[int, int]]:
    """The steps of the tanks that have no order of their own, less those that would collide."""
    wishes = dict(given)
    for cell in sorted(tanks):
        wishes.setdefault(cell, terrain.step(cell, way))
    return [(cell, to) for cell, to in without_collisions(wishes, tanks).items() if cell not in given]
