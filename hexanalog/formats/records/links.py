"""Games in the addresses of hexworld.org and trmph.com. An address is only parsed, never fetched."""

import re
from functools import partial
from itertools import zip_longest
from urllib.parse import unquote

from hexanalog.basics.errors import InputError
from hexanalog.basics.phrases import quoted
from hexanalog.formats.records.collection import check_game_count
from hexanalog.formats.records.record import MAX_MOVES, LazyRecord, Move, Record, hex_board
from hexanalog.games.position import PASS, SWAP_PIECES, SWAP_SIDES, Position

# An address ends at a space, or at a sign with which HTML or Markdown encloses one.
LINK = re.compile(r"(?:hexworld\.org|trmph\.com)[^\s<>\"'`*|()\[\]]*+", re.IGNORECASE)
# Collections of games often keep only the end of the address, as in #11,a1b2.
_FRAGMENT = re.compile(r"^#\d{1,3}(?:x\d{1,3})?[a-z\d]{0,12},[a-z:]\S*+", re.IGNORECASE | re.MULTILINE)
# The size, and then options for the display, as in 6x5r9c1.
_SIZE = re.compile(r"(?P<columns>\d+)(?:x(?P<rows>\d+))?(?:[a-z]\d*)*", re.IGNORECASE)
_MOVE = re.compile(r"swap|:[rf][bw]|:[sp]|[a-z]{1,2}\d{1,3}", re.IGNORECASE)
_CODES = {SWAP_PIECES: ":s", SWAP_SIDES: ":S", PASS: ":p"}
_ENDINGS = {":rb": "resign", ":rw": "resign", ":fb": "forfeit", ":fw": "forfeit"}
_MEANINGS = {code: move for move, code in _CODES.items()} | _ENDINGS


def read_links(text: str) -> list[LazyRecord]:
    """The links that hold a game. If the text is one link alone, that link, so that its fault is named."""
    pattern = LINK if LINK.search(text) else _FRAGMENT
    is_alone = len(text.split(maxsplit=1)) == 1
    found: list[str] = []
    for line in text.split("\n"):
        # Markdown and HTML give a link twice on one line. On another line it is another game.
        for link in dict.fromkeys(link.rstrip(".!?;") for link in pattern.findall(line)):
            if is_alone or "#" in unquote(link):
                found.append(link)
                check_game_count(len(found))
    return [partial(_record, link) for link in found]


def write_link(position: Position) -> str:
    setup = _as_moves(position.origin)
    if setup and {SWAP_PIECES, SWAP_SIDES} & set(position.moves):
        raise InputError("A link can't hold a swap after a set-up or White's opening. Use SGF.")
    played = "".join(_CODES.get(move, move) for move in (*setup, *position.moves))
    return f"https://hexworld.org/board/#{position.game.name.removeprefix('hex:')}c1,{played}"


def _as_moves(setup: Position) -> list[str]:
    """hexworld has no set-up, so such stones are played, with passes to keep the turns right."""
    if setup.winner:
        raise InputError("A link can't hold a set-up that is already won. Use SGF.")
    moves = [move for pair in zip_longest(*setup.stones.values(), fillvalue=PASS) for move in pair]
    if setup.to_play == "black":
        return moves
    return moves[:-1] if moves[-1:] == [PASS] else [*moves, PASS]


def _record(link: str) -> Record:
    """After the `#` come the size, the moves up to the cursor, and the moves after it."""
    address, _, fragment = unquote(link).partition("#")
    head, *parts = fragment.split(",")
    if address.lower().startswith("trmph.com"):
        if not address.lower().startswith("trmph.com/hex"):
            raise InputError(f"{quoted(address)} is not trmph's Hex board.")
        parts = ["".join(parts)]  # it has no cursor
    size = _SIZE.fullmatch(head[:40])
    if not size:
        raise InputError("the address holds no game. It needs a size and moves after its #, as in #11,a1b2.")
    if ":S" in fragment and fragment.isupper() and re.search(r"[A-Z]\d", "".join(parts)):
        raise InputError(
            "in capitals, :S can be read two ways. Write the cells in small letters, with :s for swap-pieces "
            "or :S for swap-sides."
        )
    parts += ["", ""]
    played = _moves(parts[0], "part 2 of the address")
    future = _moves(parts[1], "part 3 of the address")
    cursor = sum(not move.is_ending for move in played) if future else None
    return Record(hex_board(size["columns"], size["rows"]), played + future, cursor=cursor)


def _moves(text: str, where: str) -> list[Move]:
    moves: list[Move] = []
    at = 0
    while at < len(text) and len(moves) <= MAX_MOVES:
        found = _MOVE.match(text, at)
        if not found:
            raise InputError(f"{where}: {quoted(text[at : at + 12])} is no move. Is the address cut short?")
        word = found[0] if found[0] in _MEANINGS else found[0].lower()
        moves.append(Move(_MEANINGS.get(word, word)))
        at = found.end()
    return moves
