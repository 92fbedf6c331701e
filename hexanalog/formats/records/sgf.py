"""Hex in SGF, as HexGui, PlayHex, Benzene and Little Golem write it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import islice, takewhile

from hexanalog.basics.errors import InputError, notify
from hexanalog.basics.phrases import printable, quoted
from hexanalog.formats.records.record import (
    ENDINGS,
    MAX_MOVES,
    LazyRecord,
    Move,
    Notes,
    Record,
    Setup,
    hex_board,
    merged,
)
from hexanalog.formats.records.sgf_syntax import Node, Tree, escaped, main_line, trees, variations
from hexanalog.games.coordinates import point_name
from hexanalog.games.hex import Hex
from hexanalog.games.position import FREE, PASS, SWAP_PIECES, SWAP_SIDES, Position

_HEX = "11"
_OTHER_GAMES = {"1": "Go", "2": "Othello", "3": "chess", "4": "Gomoku", "6": "backgammon", "21": "TwixT"}
_TWO_LETTERS = re.compile("[a-z]{2}")
_GOLEM_GAMES = re.compile(
    r"(?i)(twixt|havannah|reversi|gomoku|connect6|conhex|amazons|breakthrough|dvonn|chess|go(?=\d))"
)
_OURS = "hexanalog"

Properties = Sequence[Mapping[str, Sequence[str]]]
# These are written afresh.
_OWN_PROPERTIES = {"FF", "GM", "CA", "AP", "SZ", "B", "W", "AB", "AW", "AE", "PL", "XM"}
_OPPOSITES = {"PB": "PW", "PW": "PB", "BR": "WR", "WR": "BR"}


def read_sgf(text: str) -> list[LazyRecord]:
    return [partial(_record, tree) for tree in trees(text)]


def write_sgf(position: Position, more: Properties = ()) -> str:
    """`more` has further properties for the root, and then for each move's node."""
    game, at = position.game, position.origin
    assert isinstance(game, Hex)
    size = str(game.columns) + ("" if game.columns == game.rows else f":{game.rows}")
    about, kept = _kept(position)
    root: dict[str, Sequence[str]] = {
        "FF": ["4"],
        "GM": [_HEX],
        "CA": ["UTF-8"],
        "AP": [f"{_OURS}:1"],
        "SZ": [size],
    }
    root |= {"RE": [f"{position.winner[0].upper()}+"]} if position.winner else {}
    nodes = [root | about]
    if at != game.start():  # in a node of its own, where HexGui expects it
        nodes.append({"AB": at.stones["black"], "AW": at.stones["white"], "PL": ["BW"[at.mover]]})
    first = len(nodes) - 1
    for move in position.moves:
        nodes.append({"BW"[at.mover]: [move]})
        at = at.play(move)
    texts, closing, added = list[str](), [], list(map(Notes, more))
    for index, node in enumerate(nodes, start=-first):
        own = [each[index] for each in (kept, added) if 0 <= index < len(each)]
        properties, variations = merged([Notes(node), *own])
        filled = (pair for pair in properties.items() if pair[1])
        written = (name + "".join(f"[{escaped(value)}]" for value in values) for name, values in filled)
        opens = bool(variations and texts)
        texts.append("(" * opens + ";" + "".join(written))
        closing.append(")" * opens + variations)
    return "(" + "\n".join(texts) + "".join(reversed(closing)) + ")\n"


def _kept(position: Position) -> tuple[dict[str, Sequence[str]], list[Notes]]:
    """What the position's record said, as far as the two still go together."""
    if position.annotations is None:
        return {}, []
    about, origin, moves, notes, _ = position.annotations
    same = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(moves, position.moves, strict=False))))
    kept = {name: values for name, values in about.items() if name != "RE" or moves == position.moves}
    return kept, notes[: same + 1] if origin == position.origin else []


def _record(tree: Tree) -> Record:
    nodes = list(islice(main_line(tree), 2 * MAX_MOVES))
    head = [nodes[0], *takewhile(lambda node: not {"B", "W"} & set(node.properties), nodes[1:])]
    root = {name: values[0].strip() for node in head[::-1] for name, values in node.properties.items()}
    every = (pair for node in nodes for pair in node.properties.items())
    tagged = [(tag, values[0].strip().lower()) for tag, values in every if tag in ("B", "W")]
    golem = _is_golem(root, tagged, nodes[0].line)
    game = hex_board(*(root.get("SZ") or "11").split(":", 1))
    steps: list[Move | Setup] = []
    beside = iter(variations(tree))
    for node in nodes:
        said = {name: values for name, values in node.properties.items() if name not in _OWN_PROPERTIES}
        notes = Notes(said, "".join(islice(beside, node.opens)) * (not golem))
        if node is nodes[0]:
            renamed = _OPPOSITES if golem else {}
            about = {renamed.get(name, name): values for name, values in said.items() if name != "C"}
            notes = Notes({"C": said["C"]} if "C" in said else {})
        # A node with neither a move nor a set-up changes nothing, and carries only its notes.
        first, *rest = [*_steps(node, golem)] or [Setup({})]
        steps += [first._replace(notes=notes), *rest] if first != Setup({}) or notes != Notes() else []
    if golem and "RE" in about:
        about["RE"] = [about["RE"][0][:1].translate(str.maketrans("BW", "WB")) + about["RE"][0][1:]]
    if tagged and tagged[-1][1] in ENDINGS:
        about.setdefault("RE", [f"{'WB'['BW'.index(tagged[-1][0]) ^ golem]}+{tagged[-1][1].capitalize()}"])
    # Benzene's tournament files claim to come from HexGui, so that name vouches for nothing.
    _settle_swap(steps, golem, trusted=bool(re.match(f"(?i){_OURS}|playhex", root.get("AP", ""))))
    names = " v. ".join(root[key] for key in ("PB", "PW") if root.get(key))
    title = printable(", ".join(filter(None, [names, *map(root.get, ("GN", "GC", "DT"))])))
    unkept = ("variations in Little Golem's letters",) * (golem and any(variations(tree)))
    return Record(game, steps, title, about=about, unkept=unkept)


def _is_golem(root: Mapping[str, str], moves: Sequence[tuple[str, str]], line: int) -> bool:
    """Raises InputError for another game. Without GM, SGF means Go, but Little Golem leaves it out."""
    number = root.get("GM", "").lstrip("0")
    by_letters = any(_TWO_LETTERS.fullmatch(move) for _, move in moves)
    from_golem = "littlegolem" in root.get("SO", "").lower()
    if from_golem and (event := _GOLEM_GAMES.match(root.get("EV", ""))):
        raise InputError(f"line {line}: this is a record of {event[0].capitalize()}, not of Hex.")
    # Little Golem sets no stones up in Hex, and its first move is White's.
    sets_up = any(_TWO_LETTERS.fullmatch(root.get(tag, "").lower()) for tag in ("AB", "AW"))
    like_go = sets_up or (by_letters and moves[0][0] == "B")
    if not number and ({"KM", "RU", "HA"} & set(root) or (like_go and not from_golem)):
        number = "1"
    if number not in ("", _HEX):
        name = _OTHER_GAMES.get(number, f"the game GM{quoted(number)}")
        raise InputError(f"line {line}: this is a record of {name}, not of Hex, which is GM[11].")
    return by_letters and moves[0][0] == "W" and (from_golem or not number)


def _steps(node: Node, golem: bool) -> Iterator[Move | Setup]:
    where, found = f"line {node.line}", node.properties

    def mover(colour: str) -> int:
        if colour not in ("B", "W"):
            raise InputError(f"{where}: PL must be B or W, not {quoted(colour)}.")
        return "BW".index(colour) ^ golem

    if {"AB", "AW", "AE", "PL"} & set(found):
        states = {"AE": FREE, "AB": mover("B") + 1, "AW": mover("W") + 1}
        sites = {states[tag]: [_cell(text) for text in found.get(tag, ()) if text.strip()] for tag in states}
        yield Setup(sites, mover(found["PL"][0].strip().upper()[:1]) if "PL" in found else None, where)
    for tag in (tag for tag in found if tag in ("B", "W")):
        yield from (Move(_cell(text) or PASS, where, mover(tag)) for text in found[tag])


def _cell(text: str) -> str:
    text = text.strip().lower()
    return point_name(*(ord(letter) - ord("a") for letter in text)) if _TWO_LETTERS.fullmatch(text) else text


def _settle_swap(steps: list[Move | Setup], golem: bool, *, trusted: bool) -> None:
    """Dialects give the swaps each other's names. Who moves next tells which was meant."""
    moves = list(islice(((index, step) for index, step in enumerate(steps) if isinstance(step, Move)), 3))
    if len(moves) < 2 or moves[1][1].text not in ("swap", SWAP_PIECES):
        return
    index, swap = moves[1]
    written = SWAP_PIECES if golem or swap.text == SWAP_PIECES else SWAP_SIDES
    # A player may resign out of turn.
    if len(moves) > 2 and moves[2][1].text not in ("resign", "forfeit") and not golem:
        meant = SWAP_PIECES if moves[2][1].mover == moves[0][1].mover else SWAP_SIDES
        if meant != written == SWAP_SIDES:
            notify(f"The swap ({swap.where}) is read as swap-pieces, since the first colour moves next.")
        written = meant
    elif written == SWAP_PIECES and not (golem or trusted):
        notify(
            f"The last move, swap-pieces ({swap.where}), can be read two ways: Benzene writes it for "
            "swap-sides. It is taken at its word."
        )
    steps[index] = swap._replace(text=written)
