"""Records of games, told apart by their content."""

import json
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from numbers import Integral
from pathlib import Path

from hexanalog.basics.errors import InputError, TooLargeError, collecting_notices, found_in, one_of
from hexanalog.basics.files import check_files_allowed, decode, exists, read_text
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
from hexanalog.formats.records.diagram import read_diagrams
from hexanalog.formats.records.move_list import read_move_list
from hexanalog.formats.records.record import ENDINGS, MAX_SIDE, LazyRecord, check_stop, chosen
from hexanalog.formats.records.sgf import Properties, read_sgf, write_sgf
from hexanalog.games.base import Game
from hexanalog.games.hex import Hex
from hexanalog.games.position import SPECIAL_MOVES, Position, checked_position, on_board
from hexanalog.games.registry import GAMES

MAX_RECORD_BYTES = 50_000_000
KINDS = ("sgf", "link", "json")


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
        stones, to_play, rest = split_setup(board, rest)
        start = board.setup(stones, to_play) if stones or to_play else board.start()
        moves = list(split_moves(board, rest))
        if moves and moves[-1].lower() in ENDINGS and board.find_site(moves[-1]) is None:
            del moves[-1]  # as in a record, only the stones decide
        check_stop(at, len(moves))
        return start.play(*moves[:at])

    first = starter([*rest, " ".join(board.options if board else ())], first)
    rest = [FIRST.sub("", word) for word in rest]
    found = open_records(source, board, first)
    with found_in(_name_of(source)):
        record = chosen(found, number)()
        if (board and board.name != record.game.name) or (not board and terminals):
            name = printable(record.game.name)
            raise InputError(f"it is a game of {name}, which the other arguments contradict.")
        _check_first(record.game, first)
        stones, to_play, rest = split_setup(record.game, rest)
        start = record.replay(at, to_play)
    if stones:
        every = {player: [*sites, *stones.get(player, ())] for player, sites in start.stones.items()}
        start = record.game.setup(every, to_play)
    elif to_play and record.game.player_index(to_play) != start.mover:
        start = on_board(record.game, start.board, 1 - start.mover)
    return start.play(*split_moves(record.game, rest))


def _check_first(board: Game, first: str | None) -> None:
    if first and first.strip().lower() != board.players[0]:
        raise InputError(f"{board.players[0].capitalize()} starts this game, which `first` contradicts.")


def to_record(position: Position, kind: str | None = None) -> str:
    """Write a game as text that `position` reads back.

    Args:
        position: The game's last position.
        kind: `"sgf"` or `"link"` for Hex, or `"json"` for any game. By default SGF, if it can hold the game.

    Returns:
        The text.

    Examples:
        >>> ha.to_record(ha.position("hex:5 c3 b4"), "link").strip()
        'https://hexworld.org/board/#5c1,c3b4'
    """
    board = checked_position(position).game
    kind = kind_for(None, board) if kind is None else kind
    one_of(kind, KINDS, "`kind`")
    return write_record(position, kind)


def write_record(position: Position, kind: str, machine: str = "", notes: Properties = ({},)) -> str:
    """`machine` names the one that played or commented. A link has no room for that, or for SGF's `notes`."""
    if kind == "json":
        return json_records.write_json(position, machine)
    check_hex_record(position.game)
    if kind != "sgf":
        return links.write_link(position) + "\n"
    return write_sgf(position, [{**notes[0], "XM": [f"the machine {machine}"] * bool(machine)}, *notes[1:]])


def what_is_lost(position: Position, kind: str) -> list[str]:
    """What a record of this kind has no room for, of all that the position's own record said."""
    if position.annotations is None:
        return []
    about, _, _, notes, unkept = position.annotations
    lost = ["names and dates"] * bool(kind == "link" and about)
    has_notes = any(each.variations or "C" in each.properties for each in notes)
    return [*lost, *["comments or variations, which SGF keeps"] * (has_notes and kind != "sgf"), *unkept]


def leads_to(path: Path, position: Position, kind: str) -> bool:
    """Whether the file holds just an earlier stage of this game, so that saving it there loses nothing."""
    with suppress(InputError, ValueError), collecting_notices():
        text = read_text(path, MAX_RECORD_BYTES).strip()
        (record,) = records_in(text, None)
        earlier = record().replay(record().length)
        whole = {"sgf": r"(?s)\(.*\)", "json": r"(?s)\{.*\}", "link": r"\S+"}[kind]
        is_ours = kind != "json" or set(json.loads(text)) <= json_records.OWN_KEYS
        keeps_notes = earlier.annotations == position.annotations or earlier.annotations is None
        is_earlier = earlier == position.origin.play(*position.moves[: len(earlier.moves)])
        # Playing on would wipe out a result that the stones don't show, such as a resignation.
        result = earlier.annotations.about.get("RE", [""])[0].strip("? ") if earlier.annotations else ""
        is_whole = not (what_is_lost(earlier, kind) or (result and not earlier.winner))
        return bool(re.fullmatch(whole, text)) and is_ours and keeps_notes and is_earlier and is_whole
    return False


def check_hex_record(board: Game, advice: str = "Save it as .json.") -> None:
    if type(board) is not Hex:
        raise InputError(f"SGF and links are for Hex, and not for {printable(board.name)}. {advice}")
    if max(board.columns, board.rows) > MAX_SIDE:
        raise TooLargeError(f"{board.name} is too large: SGF and links go up to {MAX_SIDE} a side. {advice}")


def kind_for(path: Path | None, board: Game) -> str:
    suffix = path.suffix.lower() if path else ""
    if suffix in (".png", ".svg", ".pdf", ".gif"):
        raise InputError(f"{quoted(path, 200)} is a picture's name. A record's ends in .sgf or .json.")
    by_suffix = {".sgf": "sgf", ".json": "json", ".jsonl": "json", ".url": "link"}
    fits_sgf = type(board) is Hex and max(board.columns, board.rows) <= MAX_SIDE
    return by_suffix.get(suffix, "sgf" if fits_sgf else "json")


def open_records(source: str, board: Game | None, first: str | None = None) -> list[LazyRecord]:
    """The games in a file, in standard input (`-`), or in the text itself if it is a link or a record."""
    if source == "-":
        check_files_allowed(source)
        if sys.stdin is None or sys.stdin.isatty():
            raise InputError("`-` reads a record from standard input, so pipe one in.")
        text = decode(sys.stdin.buffer.read(MAX_RECORD_BYTES + 1), "Standard input", MAX_RECORD_BYTES)
    elif _is_inline(source):
        text = source.replace("\r\n", "\n")
    else:
        text = read_text(Path(source), MAX_RECORD_BYTES)
    with found_in(_name_of(source)):
        return records_in(text, board, first)


def listed_records(words: Sequence[str]) -> list[LazyRecord]:
    """Every game of the record that a position's words name."""
    board, source, _ = _split(list(words), None, None)
    if source is None:
        raise InputError("--list lists the games in a file of records.")
    return open_records(source, board)


def records_in(text: str, board: Game | None, first: str | None = None) -> list[LazyRecord]:
    if not text.strip():
        raise InputError("it is empty.")
    # Whichever starts first, since each may quote the other.
    sgf, as_json = sgf_syntax.START.search(text), json_records.START.search(text)
    if as_json and not (sgf and sgf.start() < as_json.start()):
        return json_records.read_json(text)
    if sgf:
        return read_sgf(text)
    if found := read_diagrams(text) or links.read_links(text):
        return found
    return [lambda: read_move_list(text, board, first)]


def _is_inline(text: str) -> bool:
    return not exists(text) and bool(
        "\n" in text or re.match(r"(?i)\s*(https?://|\(\s*;|\{)", text) or links.LINK.search(text)
    )


def _name_of(source: str) -> str:
    return "Standard input" if source == "-" else quoted(source, 60 if _is_inline(source) else 200)


def _split(
    words: list[str], terminals: Sequence[object] | None, first: str | None
) -> tuple[Game | None, str | None, list[str]]:
    """The game if it is named, the record if there is one, and the words that follow."""
    if not words or not words[0].strip():
        raise InputError("A position starts with a game or a record, as in hex:7 d4 c5.")
    head = words[0].strip()
    family = head.partition(":")[0].strip().lower()
    if not (":" in head and family in (*GAMES, "graph") and "\n\n" not in head):
        if head == "-" or exists(head) or (_is_inline(head) and not re.match(r"\S+#\S+ +\S", head)):
            return None, words[0] if "\n" in head else head, words[1:]
        name, rest = split_off_game(head, is_file=True)
        if exists(name) or _is_inline(name) or (re.search(r"[/\\]|\.\w+$", name) and ":" not in name[2:]):
            return None, name, [rest, *words[1:]]
    name, rest = split_off_game(head)
    board, after = split_first(game(name, terminals=terminals, first=first), [rest.strip(), *words[1:]])
    _check_first(board, first)
    after = [word.strip() for word in after if word.strip()]
    if after and board.find_site(word := after[0]) is None:
        is_file = exists(word) and word not in SPECIAL_MOVES
        if is_file or word == "-" or links.LINK.search(word):
            return board, word, after[1:]
    return board, None, after
