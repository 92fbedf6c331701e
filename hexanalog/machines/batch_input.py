"""Checking the arrays that `read_many` is given."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from hexanalog.basics.arrays import Floats, Ints
from hexanalog.basics.errors import InputError
from hexanalog.basics.phrases import quoted
from hexanalog.basics.quantities import parse_ohms
from hexanalog.circuits.circuit import checked_parts
from hexanalog.circuits.wiring import STATES
from hexanalog.games.base import Game

_BOARDS_COUNTED_AT_ONCE = 4096  # so that counting stones makes no second copy of millions of boards


def checked_boards(game: Game, given: Any) -> Ints:
    sites = len(game.site_names)
    if np.ma.is_masked(given):
        raise InputError("boards has masked values, but a site's value must be 0, 1 or 2.")
    shape = f"boards must have the shape (positions, {sites})"
    try:
        boards = np.asarray(given)
    except ValueError:
        raise InputError(f"{shape}, but its rows differ in length.") from None
    if boards.shape == (0,):
        return np.zeros((0, sites), np.int8)
    if boards.ndim != 2 or boards.shape[1] != sites:
        raise InputError(f"{shape} for {game.name}, not {boards.shape}.")
    if boards.dtype.kind not in "iu":
        raise InputError(f"boards must hold whole numbers, such as int8, not {boards.dtype}.")
    if boards.size and not (boards.min() >= 0 and boards.max() < STATES):
        row, site = np.argwhere((boards < 0) | (boards >= STATES))[0].tolist()
        raise InputError(
            f"boards[{row}, {site}] is {boards[row, site]}, but a site's value must be 0, 1 or 2."
        )
    return boards


def checked_movers(game: Game, boards: Ints, to_play: Any) -> Ints:
    if isinstance(to_play, str):
        return np.broadcast_to(np.int8(game.player_index(to_play)), len(boards))
    if to_play is None:
        return _movers_by_count(game, boards)
    names = _array(to_play)
    if names.shape != (len(boards),):
        raise InputError(f"to_play must be one player, or one for each of the {len(boards):,} boards.")
    if names.dtype.kind not in "UOT":
        names = names.astype(object)  # so that each is refused by its value
    is_first, is_second = (names == player for player in game.players)
    movers: Ints = is_second.astype(np.int8)
    for index in np.flatnonzero(~(is_first | is_second)):  # another spelling, or a mistake
        movers[index] = game.player_index(names[index])
    return movers


def _movers_by_count(game: Game, boards: Ints) -> Ints:
    by_stones = np.array([game.mover(made) for made in range(boards.shape[1] + 1)], dtype=np.int8)
    movers = np.empty(len(boards), np.int8)
    for start in range(0, len(boards), _BOARDS_COUNTED_AT_ONCE):
        rows = slice(start, start + _BOARDS_COUNTED_AT_ONCE)
        movers[rows] = by_stones[np.count_nonzero(boards[rows], axis=1)]
    return movers


def _array(given: Any) -> Any:
    """Ragged lists get a shape that no check accepts."""
    try:
        return np.asarray(given)
    except ValueError:
        return np.zeros((0, 0))


def part_values(parts: Mapping[str, Any], count: int) -> tuple[dict[str, float], dict[str, Floats]]:
    """The resistors that have one value, and those that have one for each of so many boards."""
    fixed = {}
    varied = {}
    for name, value in checked_parts(parts).items():
        what = f"The value for {quoted(name)}"
        if (values := _array(value)).ndim == 0:
            fixed[name] = parse_ohms(value, what)
            continue
        if values.shape != (count,) or values.dtype.kind not in "iuf":
            raise InputError(f"{what} must be one resistance, or a number for each of the {count:,} boards.")
        for extreme in (values.min(initial=1), values.max(initial=1)):
            parse_ohms(float(extreme), what)
        varied[name] = values.astype(np.float64)  # a copy, since a batch may solve its boards again later
    return fixed, varied
