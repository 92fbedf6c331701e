"""Games in the addresses of hexworld.org and trmph.com. An address is only parsed, never fetched."""

import re
from functools import partial
from itertools import zip_longest
from urllib.parse import unquote

from hexanalog.basics.errors import InputError, quoted
from hexanalog.formats.records.record import ENDINGS, MAX_MOVES, LazyRecord, Move, Record, hex_board
from hexanalog.games.position import PASS, SWAP_PIECES, SWAP_SIDES, Position

LINK = re.compile(r"(hexworld\.org|trmph\.com)([^\s<>\"'()\[\]]*+)", re.IGNORECASE)
_CODES = {":s": SWAP_PIECES, ":S": SWAP_SIDES, ":p": PASS}
_MOVE = re.compile(r"swap|:[rf][bw]|:[sp]|[a-z]{1,2}\d{1,3}", re.IGNORECASE)


def read_links(text: str) -> list[LazyRecord]:
    found = dict.fromkeys((site.lower(), rest.rstrip(".!?;")) for site, rest in LINK.findall(text))
    with_games = [link for link in found if "#" in unquote(link[1])]
    return [partial(_record, *link) for link in with_games or list(found)[:1]]


def write_link(position: Position) -> str:
    """hexworld has no set-up, so such stones are played, with passes to keep the turns right."""
    origin = position.origin
    moves = [move for pair in zip_longest(*origin.stones.values(), fillvalue=PASS) for move in pair]
    if origin.winner:
        raise InputError("A link can't hold a set-up that is already won. Use SGF.")
    if origin.mover:
        moves = moves[:-1] if moves[-1:] == [PASS] else [*moves, PASS]
    codes = {move: code for code, move in _CODES.items()}
    played = "".join(codes.get(move, move) for move in (*moves, *position.moves))
    return f"https://hexworld.org/board/#{position.game.name.removeprefix('hex:')}c1,{played}"


def _record(site: str, rest: str) -> Record:
    path, _, fragment = unquote(rest).partition("#")
    if site == "trmph.com" and not path.lower().startswith("/hex"):
        raise InputError(f"{quoted(site + path)} is not trmph's Hex board.")
    head, *parts = fragment.split(",")
    size = re.fullmatch(r"(\d+)(?:x(\d+))?(?:[a-z]\d*)*", head[:40], re.IGNORECASE)
    if not size:
        raise InputError("the address holds no game. It needs a size and moves after its #, as in #11,a1b2.")
    if ":S" in fragment and fragment.isupper() and re.search(r"[A-Z]\d", "".join(parts)):
        raise InputError(
            "in capitals, :S can be read two ways. Write the cells in small letters, with :s for swap-pieces "
            "or :S for swap-sides."
        )
    played, future = (
        _moves(part, f"part {number} of the address") for number, part in enumerate([*parts, "", ""][:2], 2)
    )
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
