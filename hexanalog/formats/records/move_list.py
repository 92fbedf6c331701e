"""A game as plain text: its name or size, then its moves, with colours or numbers if people like."""

import re
from collections.abc import Iterator
from itertools import pairwise

from hexanalog.basics.errors import InputError, TooLargeError, UnrecognisedError, notify
from hexanalog.basics.phrases import listing
from hexanalog.formats.position_text import game as named_game
from hexanalog.formats.position_text import split_first, split_moves, split_off_game, split_setup, started_by
from hexanalog.formats.records.record import ENDINGS, MAX_MOVES, Move, Record, Setup, hex_board
from hexanalog.formats.table import Row, pass_over
from hexanalog.games.base import Game
from hexanalog.games.hex import Hex
from hexanalog.games.position import SPECIAL_MOVES, SWAP_PIECES
from hexanalog.games.registry import GAMES
from hexanalog.games.switching import SwitchingGame

_SIZE = re.compile(
    r"(?:board ?)?size\W{0,3}(\d+)(?:\s*[x× ]\s*(\d+)(?![.)\w]))?|(?:hex )?(\d+) ?[x×] ?(\d+)\b",
    re.IGNORECASE,
)
_BARE_SIZE = re.compile(r"([2-9]|[1-9]\d)(?:$|[\s,;:]+(?=[a-z]{1,2}\d))", re.IGNORECASE)
_COMMENT = re.compile(r'("[^"]*")|(?<!\S)#(?!\S).*')
_SETUP = re.compile(r"([a-z_-]{1,12})=", re.IGNORECASE)
_NAMED = re.compile(rf"(?:{'|'.join(GAMES)}):\s*\d|graph:", re.IGNORECASE)
_FILLER = re.compile(r"play|clear_board|moves?:?|\d+|-+|1-0|0-1|[bw]\+\w*", re.IGNORECASE)
_MAX_CHARACTERS, _HEAD_LINES = 1_000_000, 20


def read_move_list(text: str, given: Game | None, first: str | None) -> Record:
    """`given` is the game that the user named, and `first` its starter, for a list that doesn't."""
    if len(text) > _MAX_CHARACTERS:
        raise UnrecognisedError("it is no record that hexanalog knows, and too large for a list of moves.")
    lines = [
        (number, _COMMENT.sub(lambda found: found[1] or "", line) if "#" in line else line)
        for number, line in enumerate(map(str.strip, text.split("\n")), 1)
        if line and not line.startswith("#")
    ]
    if len(lines) > 2 * MAX_MOVES:
        raise TooLargeError(f"it is too long for a list of moves: the limit is {MAX_MOVES:,}.")
    if heading := _heading([line for _, line in lines[:_HEAD_LINES]], given):
        index, game, rest = heading
        if first and isinstance(game, SwitchingGame):
            game = started_by(game, first)
        game, _ = split_first(game, [line for _, line in lines[:index]])
        above = (Row(number, [line]) for number, line in lines[:index])
        pass_over(above, lambda row: not _is_title(game, row.cells[0]))
        lines = ([(lines[index][0], rest)] if rest.strip() else []) + lines[index + 1 :]
    elif given:
        game = given
    elif re.search(r"(?im)^[^\w\n]*+(?:\w{1,7}[^\w\n]++)?[a-z]\d", text):
        raise UnrecognisedError(
            "its moves could be on a board of any size. Name the game first, as in: hex:11 FILE."
        )
    elif re.match(r"(?i)\s*https?://", text):
        raise InputError(
            "only links to hexworld.org and trmph.com hold a game. Others aren't fetched: download it."
        )
    else:
        raise UnrecognisedError(
            "it is no record that hexanalog knows: not SGF, a link, JSON, a diagram or moves."
        )
    game, texts = split_first(game, [line for _, line in lines])
    lines = [(number, text) for (number, _), text in zip(lines, texts, strict=True) if text.strip()]
    if numbered := _as_numbers(game, lines):
        return Record(game, numbered)
    if len(lines) > 1 and _is_title(game, lines[0][1]):
        del lines[0]
    steps: list[Move | Setup] = []
    for number, line in lines:
        stones, to_play, others = split_setup(game, [line])
        if stones or to_play:
            sites = {game.player_index(player) + 1: names for player, names in stones.items()}
            steps.append(Setup(sites, game.player_index(to_play) if to_play else None, f"line {number}"))
        steps += _moves(game, others, f"line {number}")
        if len(steps) > MAX_MOVES:
            break
    numbers = [int(word) for _, line in lines for word in line.split() if _is_number(game, word)]
    if any(later - earlier not in (0, 1, 2) for earlier, later in pairwise([0, *numbers])):
        notify(f"The numbers among the moves are not read: {listing(map(str, numbers))}.")
    return Record(game, steps)


def _is_number(game: Game, word: str) -> bool:
    return bool(re.fullmatch(r"\d{1,7}", word)) and game.find_site(word) is None


def _as_numbers(game: Game, lines: list[tuple[int, str]]) -> list[Move]:
    """OpenSpiel and its like list each move as its site's place in board order, from 0."""
    words = [list(split_moves(game, [line.strip("[]() ")])) for _, line in lines]
    if len(lines) > 1 and not "".join(words[0][:1]).isdecimal() and _is_title(game, lines[0][1]):
        lines, words = lines[1:], words[1:]
    if not all(_is_number(game, word) for row in words for word in row):
        return []
    numbers = [(f"line {n}", int(word)) for (n, _), row in zip(lines, words, strict=True) for word in row]
    if numbers and not isinstance(game, Hex):
        raise InputError(
            f"its moves are numbers, which are read only for Hex. Name the sites, as in {game.sites[0]}."
        )
    names = (*game.sites, SWAP_PIECES)
    for where, number in (each for each in numbers if each[1] >= len(names)):
        raise InputError(
            f"{where}: the number {number} is no cell. They count from 0 to {len(game.sites) - 1}."
        )
    if numbers:
        notify("The moves are numbers, so they are read as OpenSpiel counts: 0 is a1, 1 is b1, and so on.")
    return [Move(names[number], where) for where, number in numbers]


def _heading(lines: list[str], given: Game | None) -> tuple[int, Game, str] | None:
    """The line that tells the game, the game, and the rest of that line. A name outranks a size."""
    for index, line in enumerate(lines):
        if _NAMED.match(line):
            name, rest = split_off_game(line)
            return index, given if given and name.lower() == given.name.lower() else named_game(name), rest
    for index, line in enumerate(lines):
        if size := _SIZE.match(line):
            return index, hex_board(size[1] or size[3], size[2] or size[4]), line[size.end() :].lstrip(":")
    for index, line in enumerate([] if given else lines[:2]):
        if size := _BARE_SIZE.match(line):
            return index, hex_board(size[1]), line[size.end() :]
        if re.match(r"(?i)(?:\d+\W+)?[a-z]\d", line):  # the moves have begun, so a number counts them
            break
    return None


def _is_title(game: Game, line: str) -> bool:
    """Prose may mention a cell, but doesn't start with one or hold many."""
    if any(key.lower() in (*game.players, "to_play", "to-play", "turn") for key in _SETUP.findall(line)):
        return False
    if re.search(r"(?<!\S)--[a-z]{2}", line):  # a flag would change the game, so it is refused, not dropped
        return False
    known = (*SPECIAL_MOVES, *ENDINGS)
    is_move = [
        word in known or bool(re.fullmatch(r"[a-z]{1,2}\d+", word)) or game.find_site(word) is not None
        for word, *_ in _moves(game, [line], "")
    ]
    return not is_move or (not is_move[0] and 2 * sum(is_move) < len(is_move))


def _moves(game: Game, texts: list[str], where: str) -> Iterator[Move]:
    colours = {name: index for index, player in enumerate(game.players) for name in (player, player[0])}
    mover = None
    for word in split_moves(game, texts):
        is_site = game.find_site(word) is not None
        if not is_site and word.lower().rstrip(":") in colours:
            mover = colours[word.lower().rstrip(":")]
        elif is_site or not _FILLER.fullmatch(word):
            yield Move(word if is_site else word.lower(), where, mover)
            mover = None
