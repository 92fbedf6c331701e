"""Games in the addresses of hexworld.org and trmph.com. An address is only parsed, never fetched."""

import re
from functools import partial
from itertools import zip_longest
from urllib.parse import unquote

from hexanalog.basics.errors import InputError
from hexanalog.basics.phrases import quoted
from hexanalog.formats.records.record import (
    ENDINGS,
    MAX_MOVES,
    LazyRecord,
    Move,
    Record,
    check_game_count,
    hex_board,
)
from hexanalog.games.position import PASS, SWAP_PIECES, SWAP_SIDES, Position

_REST = r"[^\s<>\"'`*|()\[\]]*+"
LINK = re.compile(rf"(hexworld\.org|trmph\.com)({_REST})", re.IGNORECASE)
# Collections of games often keep only what follows the address.
_FRAGMENT = re.compile(r"^()(#\d{1,3}(?:x\d{1,3})?[a-z\d]{0,12},[a-z:]\S*+)", re.IGNORECASE | re.MULTILINE)
_CODES = {":s": SWAP_PIECES, ":S": SWAP_SIDES, ":p": PASS}
_MOVE = re.compile(r"swap|:[rf][bw]|:[sp]|[a-z]{1,2}\d{1,3}", re.IGNORECASE)


def read_links(text: str) -> list[LazyRecord]:
    """The links that hold a game. If the text is one link alone, that link, so that its fault is named."""
    found: list[tuple[str, str]] = []
    alone, end = len(text.split(maxsplit=1)) == 1, 0
    for match in (LINK if LINK.search(text) else _FRAGMENT).finditer(text):
        link = match[1].lower(), match[2].rstrip(".!?;")
        # Markdown and HTML give a link twice on one line. On another line it is another game.
        repeated = found[-1:] == [link] and text.find("\n", end, match.start()) < 0
        if (alone or "#" in unquote(link[1])) and not repeated:
            found.append(link)
            check_game_count(len(found))
        end = match.end()
    return [partial(_record, *link) for link in found]


def write_link(position: Position) -> str:
    """hexworld has no set-up, so such stones are played, with passes to keep the turns right."""
    origin = position.origin
    moves = [move for pair in zip_longest(*origin.stones.values(), fillvalue=PASS) for move in pair]
    if origin.winner:
        raise InputError("A link can't hold a set-up that is already won. Use SGF.")
    if origin.mover:
        moves = moves[:-1] if moves[-1:] == [PASS] else [*moves, PASS]
    if moves and {SWAP_PIECES, SWAP_SIDES} & set(position.moves):
        raise InputError("A link can't hold a swap after a set-up or White's opening. Use SGF.")
    codes = {move: code for code, move in _CODES.items()}
    played = "".join(codes.get(move, move) for move in (*moves, *position.moves))
    return f"https://hexworld.org/board/#{position.game.name.removeprefix('hex:')}c1,{played}"


def _record(site: str, rest: str) -> Record:
    path, _, fragment = unquote(rest).partition("#")
    if site == "trmph.com" and not path.lower().startswith("/hex"):
        raise InputError(f"{quoted(site + path)} is not trmph's Hex board.")
    head, *parts = fragment.split(",")
    if site == "trmph.com":  # which has no cursor
        parts = ["".join(parts)]
    size = re.fullmatch(r"(\d+)(?:x(\d+))?(?:[a-z]\d*)*", head[:40], re.IGNORECASE)
    if not size:
        raise InputError("the address holds no game. It needs a size and moves after its #, as in #11,a1b2.")
    if ":S" in fragment and fragment.isupper() and re.search(r"[A-Z]\d", "".join(parts)):
        raise InputError(
            "in capitals, :S can be read two ways. Write the cells in small letters, with :s for swap-pieces "
            "or :S for swap-sides."
        )
    played, future = (_moves([*parts, "", ""][n], f"part {n + 2} of the address") for n in (0, 1))
    cursor = sum(move.text not in ENDINGS for move in played) if future else None
    return Record(hex_board(size[1], size[2]), played + future, cursor=cursor)


def _moves(text: str, where: str) -> list[Move]:
    moves: list[Move] = []
    at = 0
    while at < len(text) and len(moves) <= MAX_MOVES:
        if not (found := _MOVE.match(text, at)):
            raise InputError(f"{where}: {quoted(text[at : at + 12])} is no move. Is the address cut short?")
        word, at = found[0].lower(), found.end()
        special = _CODES.get(found[0]) or _CODES.get(word) or {":r": "resign", ":f": "forfeit"}.get(word[:2])
        moves.append(Move(special or word))
    return moves
