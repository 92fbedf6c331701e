"""A game as plain text: its name or size, then its moves, with colours or numbers if people like."""

import re
from collections.abc import Iterator

from hexanalog.basics.errors import InputError
from hexanalog.formats.position_text import game as named_game
from hexanalog.formats.position_text import split_moves, split_off_game, split_setup
from hexanalog.formats.records.record import ENDINGS, MAX_MOVES, Move, Record, Setup, hex_board
from hexanalog.games.base import Game
from hexanalog.games.position import SPECIAL_MOVES
from hexanalog.games.registry import GAMES

_SIZE = re.compile(
    r"(?:board ?)?size\W{0,3}(\d+)(?:\s*[x× ]\s*(\d+)(?![.)\w]))?|(\d+) ?[x×] ?(\d+)\b", re.IGNORECASE
)
_NAMED = re.compile(rf"(?:{'|'.join(GAMES)}):\s*\d|graph:", re.IGNORECASE)
_FILLER = re.compile(r"play|clear_board|moves?:?|\d+|-+", re.IGNORECASE)
_MAX_CHARACTERS, _HEAD_LINES = 1_000_000, 20


def read_move_list(text: str, given: Game | None) -> Record:
    """`given` is the game that the user named, for a list that doesn't."""
    if len(text) > _MAX_CHARACTERS:
        raise InputError("it is no record that hexanalog knows, and too large for a list of moves.")
    lines = [
        (n, line.strip())
        for n, line in enumerate(text.split("\n"), 1)
        if line.strip() and not line.lstrip().startswith("#")
    ]
    game = given
    for index, (number, line) in enumerate(lines[:_HEAD_LINES]):
        if _NAMED.match(line):
            name, rest = split_off_game(line)
            game = given if given and name.lower() == given.name.lower() else named_game(name)
        elif size := _SIZE.match(line):
            game, rest = hex_board(size[1] or size[3], size[2] or size[4]), line[size.end() :].lstrip(":")
        else:
            continue
        lines = [(number, rest), *lines[index + 1 :]]
        break
    else:
        if game is None:
            moves = bool(re.search(r"(?im)^\W*(\d+\W+)?[a-z]\d+", text))
            raise InputError(
                "its moves could be on a board of any size. Name the game first, as in: hex:11 FILE."
                if moves
                else "it is no record that hexanalog knows: not SGF, a link, JSON, a diagram or moves."
            )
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
    return Record(game, steps)


def _is_title(game: Game, line: str) -> bool:
    known = (*SPECIAL_MOVES, *ENDINGS)
    words = [move.text for move in _moves(game, [line], "")]
    return "=" not in line and not any(
        word in known or re.fullmatch(r"[a-z]{1,2}\d+", word) or game.find_site(word) is not None
        for word in words
    )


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
