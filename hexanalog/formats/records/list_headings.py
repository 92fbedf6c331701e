"""The lines of a list of moves that tell its game: `hex:11`, `size 11`, `11x11`, or a bare `11`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from hexanalog.basics.errors import InputError, UnrecognisedError
from hexanalog.formats.position_text import game as named_game
from hexanalog.formats.position_text import split_off_game
from hexanalog.formats.records.record import hex_board
from hexanalog.games.base import Game
from hexanalog.games.registry import GAMES

_NAME = re.compile(rf"(?:{'|'.join(GAMES)}):\s*\d|graph:", re.IGNORECASE)
_SIZE = re.compile(
    r"""(?: (?:board\ ?)?size\W{0,3} | (?:hex\ )?(?=\d+\ ?[x×]\ ?\d+\b) )  # size 11, boardsize 5 4, Hex 5x4
    (?P<columns>\d+)
    (?: \s*[x×\ ]\s* (?P<rows>\d+) (?!\)|\.\s*\w|\w) )?                    # but not a move's number
    """,
    re.IGNORECASE | re.VERBOSE,
)
_BARE_SIZE = re.compile(r"(?P<columns>[2-9]|[1-9]\d)(?:$|[\s,;:]+(?=[a-z]{1,2}\d))", re.IGNORECASE)
# A line that starts with a cell, perhaps after a number or a colour.
_MOVES = re.compile(r"\W*+(?:\w{1,7}\W++)?[a-z]\d", re.IGNORECASE)


class Line(NamedTuple):
    number: int
    text: str
    comment: str = ""


class Section(NamedTuple):
    """The lines under one heading, which start with the rest of its own. `titles` stand above it."""

    game: Game
    titles: list[Line]
    lines: list[Line]


def sections(lines: Sequence[Line], given: Game | None) -> list[Section]:
    """One for each heading. A list with none is of the game that the user has given."""
    starts = _headings(lines, given)
    if not starts:
        if given is None:
            raise _unrecognised(lines)
        return [Section(given, [], list(lines))]
    found = []
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        game, rest = _read_heading(lines[start].text, given)
        found.append(Section(game, [], [lines[start]._replace(text=rest.strip()), *lines[start + 1 : end]]))
    found[0].titles.extend(lines[: starts[0]])
    return found


def _headings(lines: Sequence[Line], given: Game | None) -> list[int]:
    """Their indices. A name outranks a size, and a bare number is a size only before the moves."""
    for heading in (_NAME, _SIZE):
        if starts := [index for index, line in enumerate(lines) if heading.match(line.text)]:
            return starts
    if given is None:
        filled = [index for index, line in enumerate(lines) if line.text]
        for index in filled[:2]:
            if _BARE_SIZE.match(lines[index].text):
                return [index]
            if _MOVES.match(lines[index].text):
                break
    return []


def _read_heading(text: str, given: Game | None) -> tuple[Game, str]:
    """The game, and the rest of the line."""
    if size := _SIZE.match(text) or _BARE_SIZE.match(text):
        return hex_board(size["columns"], size.groupdict().get("rows")), text[size.end() :].lstrip(":.")
    name, rest = split_off_game(text)
    if given and name.lower() == given.name.lower():
        return given, rest
    return named_game(name), rest


def _unrecognised(lines: Sequence[Line]) -> InputError:
    if any(_MOVES.match(line.text) for line in lines):
        return UnrecognisedError(
            "its moves could be on a board of any size. Name the game first, as in: hex:11 FILE."
        )
    if lines[0].text.lower().startswith(("http://", "https://")):
        return InputError(
            "only links to hexworld.org and trmph.com hold a game. Others aren't fetched: download it."
        )
    return UnrecognisedError(
        "it is no record that hexanalog knows: not SGF, a link, JSON, a diagram or moves."
    )
