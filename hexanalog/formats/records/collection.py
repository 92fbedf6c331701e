"""Files of many games: listing them, and choosing one."""

from collections.abc import Callable, Sequence
from numbers import Integral
from typing import Any, TypeVar

from hexanalog.basics.errors import InputError, TooLargeError, collecting_notices, notify
from hexanalog.formats.records.record import LazyRecord

MAX_GAMES = 500_000

Item = TypeVar("Item")


def chosen(games: Sequence[Item], number: int | None) -> Item:
    if number is None:
        if len(games) > 1:
            notify(f"There are {len(games):,} games, and this is the first. `number` picks another of them.")
        return games[0]
    if not (isinstance(number, Integral) and 1 <= number <= len(games)):
        raise InputError(
            f"`number` must be from 1 to {len(games):,}, the number of games, not {number!r:.40}."
        )
    return games[number - 1]


def contents(records: Sequence[LazyRecord]) -> list[dict[str, Any]]:
    return entries(records, lambda record: (record.game.name, record.length, record.title))


def entries(
    games: Sequence[Callable[[], Item]], facts: Callable[[Item], tuple[str, int, str]]
) -> list[dict[str, Any]]:
    """Each game's name, count of moves and title. One that can't be read has the cause as its title."""
    found = []
    for number, read in enumerate(games, start=1):
        try:
            with collecting_notices():
                name, moves, title = facts(read())
            found.append({"number": number, "game": name, "moves": moves, "title": title})
        except InputError as error:
            found.append({"number": number, "game": "?", "moves": 0, "title": str(error)})
    return found


def check_game_count(count: int) -> None:
    if count > MAX_GAMES:
        raise TooLargeError(f"it is too large: the limit is {MAX_GAMES:,} games and variations.")
