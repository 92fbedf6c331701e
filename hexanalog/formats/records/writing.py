"""Writing a game as a record, with all that its own record said and the new one has room for."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from hexanalog.basics.errors import InputError, TooLargeError, collecting_notices, notify, one_of
from hexanalog.basics.phrases import printable, quoted
from hexanalog.formats.records import json_records
from hexanalog.formats.records.links import write_link
from hexanalog.formats.records.loading import read_record_text, records_in
from hexanalog.formats.records.notes import Annotations, Properties, kept_about
from hexanalog.formats.records.record import MAX_SIDE
from hexanalog.formats.records.sgf import write_sgf
from hexanalog.games.base import Game
from hexanalog.games.hex import Hex
from hexanalog.games.position import Position, checked_position

KINDS = ("sgf", "link", "json")
_KIND_BY_SUFFIX = {".sgf": "sgf", ".json": "json", ".jsonl": "json", ".url": "link"}
# A record of each kind, with no other text around it.
_RECORD_ALONE = {"sgf": r"(?s)\(.*\)", "json": r"(?s)\{.*\}", "link": r"\S+"}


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


def write_record(
    position: Position, kind: str, machine: str = "", notes: Sequence[Properties] = ({},)
) -> str:
    """`machine` names the one that played or commented. A link has no room for that, or for SGF's `notes`."""
    if kind == "json":
        return json_records.write_json(position, machine)
    check_hex_record(position.game)
    if kind == "link":
        return write_link(position) + "\n"
    at_start = dict(notes[0])
    if machine:
        at_start["XM"] = [f"the machine {machine}"]
    return write_sgf(position, [at_start, *notes[1:]])


def notice_losses(position: Position, kind: str) -> None:
    if lost := _what_is_lost(position, kind):
        notify(f"The format {kind} has no room for the record's {' or its '.join(lost)}.")


def _what_is_lost(position: Position, kind: str) -> list[str]:
    """What a record of this kind has no room for, of all that the position's own record said."""
    record: Annotations | None = position.annotations
    if record is None:
        return []
    lost = []
    about = set(kept_about(position))
    if position.winner:
        about.discard("RE")  # the stones show it
    if kind == "link" and about:
        lost.append("names and dates")
    if kind == "json" and about - set(json_records.ABOUT.values()):
        lost.append("details beyond names and date, such as a result")
    if any(notes.variations or "C" in notes.properties for notes in record.notes):
        if kind != "sgf":
            lost.append("comments or variations, which SGF keeps")
        elif record.origin != position.origin:
            lost.append("comments or variations, which are about another set-up")
    return [*lost, *record.unkept]


def leads_to(path: Path, position: Position, kind: str) -> bool:
    """Whether the file holds just an earlier stage of this game, so that saving it there loses nothing."""
    try:
        with collecting_notices():
            text = read_record_text(path).strip()
            [read] = records_in(text, None)
            record = read()
            earlier = record.replay(record.length)
        has_other_entries = kind == "json" and not set(json.loads(text)) <= json_records.OWN_KEYS
        is_earlier = earlier == position.origin.play(*position.moves[: len(earlier.moves)])
    except ValueError:  # it is unreadable, or holds several games
        return False
    if not is_earlier or has_other_entries or not re.fullmatch(_RECORD_ALONE[kind], text):
        return False
    if earlier.annotations not in (None, position.annotations) or _what_is_lost(earlier, kind):
        return False
    # Playing on would wipe out a result that the stones don't show, such as a resignation.
    result = kept_about(earlier).get("RE", [""])[0].strip("? ")
    return not result or earlier.winner is not None


def check_hex_record(board: Game, advice: str = "Save it as .json.") -> None:
    if type(board) is not Hex:
        raise InputError(f"SGF and links are for Hex, and not for {printable(board.name)}. {advice}")
    if max(board.columns, board.rows) > MAX_SIDE:
        raise TooLargeError(f"{board.name} is too large: SGF and links go up to {MAX_SIDE} a side. {advice}")


def kind_for(path: Path | None, board: Game) -> str:
    suffix = path.suffix.lower() if path else ""
    if suffix in (".png", ".svg", ".pdf", ".gif"):
        raise InputError(f"{quoted(path, 200)} is a picture's name. A record's ends in .sgf or .json.")
    fits_sgf = type(board) is Hex and max(board.columns, board.rows) <= MAX_SIDE
    return _KIND_BY_SUFFIX.get(suffix, "sgf" if fits_sgf else "json")
