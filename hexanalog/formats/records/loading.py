"""Records of games, told apart by their content."""

import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from numbers import Integral
from pathlib import Path

from hexanalog.basics.errors import InputError, found_in
from hexanalog.basics.files import check_files_allowed, decode, exists, read_bytes
from hexanalog.basics.phrases import printable, quoted
from hexanalog.formats.position_text import (
    FIRST,
    game,
    split_first,
    split_moves,
    split_off_game,
    split_setup,
    starter,
)
from hexanalog.formats.records import json_records, links, sgf_syntax
from hexanalog.formats.records.collection import chosen
from hexanalog.formats.records.diagram import read_diagrams
from hexanalog.formats.records.move_list import read_move_lists
from hexanalog.formats.records.record import ENDINGS, LazyRecord, check_stop
from hexanalog.formats.records.sgf import read_sgf
from hexanalog.games.base import Game
from hexanalog.games.position import SPECIAL_MOVES, Position, on_board
from hexanalog.games.registry import GAMES

MAX_RECORD_BYTES = 50_000_000
_INLINE_START = re.compile(r"\s*(https?://|\(\s*;|\{)", re.IGNORECASE)  # of a link, of SGF or of JSON
_LINK_AND_MOVES = re.compile(r"\S+#\S+ +\S")
_PATH = re.compile(r"[/\\]|\.\w+$")  # a folder, or a suffix


def position(
    *words: str | Path,
    at: int | None = None,
    number: int | None = None,
    terminals: Sequence[object] | None = None,
    first: str | None = None,
) -> Position:
    """Read a position as the command line takes it.

    Args:
        *words: A game, a link or a record's file; then any set-up, such as `black=a1`; then any moves.
        at: Stop a record after so many moves.
        number: Which game of a file of many, counting from 1.
        terminals: A graph's two terminals. By default, the nodes `alpha` and `beta`.
        first: Who starts a switching game: `"cut"`, the default, or `"short"`.

    Returns:
        The position, which never changes. Its `play()` gives the next.

    Examples:
        >>> ha.position("hex:7 d4 c5").to_play
        'black'
    """
    for value, what in ((at, "`at`"), (number, "`number`")):
        if not (value is None or isinstance(value, Integral)):
            raise InputError(f"{what} must be a whole number, not {value!r:.40}.")
    board, source, rest = _split([str(word) for word in words], terminals, first)
    if source is None:
        assert board is not None
        if number not in (None, 1):
            raise InputError("`number` picks a game from a file of records.")
        return _typed_position(board, rest, at)

    first = starter([*rest, " ".join(board.options if board else ())], first)
    records = open_records(source, board, first)
    with found_in(_name_of(source)):
        record = chosen(records, number)()
        is_contradicted = board.name != record.game.name if board else bool(terminals)
        if is_contradicted:
            name = printable(record.game.name)
            raise InputError(f"it is a game of {name}, which the other arguments contradict.")
        _check_first(record.game, first)
        stones, to_play, moves = split_setup(record.game, [FIRST.sub("", word) for word in rest])
        recorded = record.replay(at, to_play)
    return _with_setup(recorded, stones, to_play).play(*split_moves(record.game, moves))


def _typed_position(board: Game, words: Sequence[str], at: int | None) -> Position:
    stones, to_play, rest = split_setup(board, words)
    start = board.setup(stones, to_play) if stones or to_play else board.start()
    moves = list(split_moves(board, rest))
    if moves and moves[-1].lower() in ENDINGS and board.find_site(moves[-1]) is None:
        del moves[-1]  # as in a record, only the stones decide
    check_stop(at, len(moves))
    return start.play(*moves[:at])


def _with_setup(recorded: Position, stones: dict[str, list[str]], to_play: str | None) -> Position:
    """With the stones that the user adds to a record, and the user's choice of turn."""
    board = recorded.game
    if stones:
        every = {player: [*sites, *stones.get(player, ())] for player, sites in recorded.stones.items()}
        changed = board.setup(every, to_play)
    elif to_play and board.player_index(to_play) != recorded.mover:
        changed = on_board(board, recorded.board, 1 - recorded.mover)
    else:
        return recorded
    return replace(changed, annotations=recorded.annotations)


def _check_first(board: Game, first: str | None) -> None:
    if first and first.strip().lower() != board.players[0]:
        raise InputError(f"{board.players[0].capitalize()} starts this game, which `first` contradicts.")


def open_records(source: str, board: Game | None, first: str | None = None) -> list[LazyRecord]:
    """The games in a file, in standard input (`-`), or in the text itself if it is a link or a record."""
    if source == "-":
        check_files_allowed(source)
        if sys.stdin is None or sys.stdin.isatty():
            raise InputError("`-` reads a record from standard input, so pipe one in.")
        text = decode_record(sys.stdin.buffer.read(MAX_RECORD_BYTES + 1), "Standard input")
    elif _is_inline(source):
        text = source.replace("\r\n", "\n")
    else:
        text = read_record_text(Path(source))
    with found_in(_name_of(source)):
        return records_in(text, board, first)


def read_record_text(path: Path) -> str:
    return decode_record(read_bytes(path, MAX_RECORD_BYTES), quoted(path, 200))


def decode_record(data: bytes, name: str, limit: int = MAX_RECORD_BYTES) -> str:
    return decode(data, name, limit, sgf_syntax.declared_encodings(data))


def listed_records(words: Sequence[str]) -> list[LazyRecord]:
    """Every game of the record that a position's words name."""
    board, source, _ = _split(list(words), None, None)
    if source is None:
        raise InputError("--list lists the games in a file of records.")
    return open_records(source, board)


def records_in(text: str, board: Game | None, first: str | None = None) -> list[LazyRecord]:
    if not text.strip():
        raise InputError("it is empty.")
    sgf_start = sgf_syntax.START.search(text)
    json_start = json_records.START.search(text)
    # Whichever starts first, since each may quote the other.
    if sgf_start and not (json_start and json_start.start() < sgf_start.start()):
        return read_sgf(text)
    if json_start:
        return json_records.read_json(text)
    return read_diagrams(text) or links.read_links(text) or read_move_lists(text, board, first)


def _is_inline(text: str) -> bool:
    """Whether the text is itself a record, and not the name of one."""
    if exists(text):
        return False
    return "\n" in text or bool(_INLINE_START.match(text) or links.LINK.search(text))


def _name_of(source: str) -> str:
    if source == "-":
        return "Standard input"
    return quoted(source, 60 if _is_inline(source) else 200)


def _split(
    words: list[str], terminals: Sequence[object] | None, first: str | None
) -> tuple[Game | None, str | None, list[str]]:
    """The game if it is named, the record if there is one, and the words that follow."""
    if not words or not words[0].strip():
        raise InputError("A position starts with a game or a record, as in hex:7 d4 c5.")
    if leading := _leading_record(words[0]):
        source, rest = leading
        return None, source, [rest, *words[1:]]
    name, rest = split_off_game(words[0].strip())
    board, after = split_first(game(name, terminals=terminals, first=first), [rest.strip(), *words[1:]])
    _check_first(board, first)
    after = [word.strip() for word in after if word.strip()]
    if after and _names_a_record(board, after[0]):
        return board, after[0], after[1:]
    return board, None, after


def _leading_record(text: str) -> tuple[str, str] | None:
    """The record with which this text starts, if it does, and what follows it."""
    head = text.strip()
    family, colon, _ = head.partition(":")
    if colon and family.strip().lower() in (*GAMES, "graph") and "\n\n" not in head:
        return None
    if head == "-" or exists(head) or (_is_inline(head) and not _LINK_AND_MOVES.match(head)):
        return text if "\n" in head else head, ""
    name, rest = split_off_game(head, is_file=True)
    looks_like_a_path = _PATH.search(name) and ":" not in name[2:]  # a drive's letter may have a colon
    if exists(name) or _is_inline(name) or looks_like_a_path:
        return name, rest
    return None


def _names_a_record(board: Game, word: str) -> bool:
    if board.find_site(word) is not None or word in SPECIAL_MOVES:
        return False
    return word == "-" or exists(word) or bool(links.LINK.search(word))
