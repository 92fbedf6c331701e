"""Hex in SGF, as HexGui, PlayHex, Benzene and Little Golem write it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import islice

from hexanalog.basics.errors import InputError, notify
from hexanalog.basics.phrases import printable, quoted
from hexanalog.formats.records.notes import Notes, Properties, kept_about, kept_notes, merged
from hexanalog.formats.records.record import MAX_MOVES, LazyRecord, Move, Record, Setup, Step, hex_board
from hexanalog.formats.records.sgf_syntax import Node, TaggedMove, Tree, main_line, tree_text, trees
from hexanalog.games.coordinates import point_name
from hexanalog.games.hex import Hex
from hexanalog.games.position import FREE, PASS, SWAP_PIECES, SWAP_SIDES, Position

_HEX = "11"
_OTHER_GAMES = {"1": "Go", "2": "Othello", "3": "chess", "4": "Gomoku", "6": "backgammon", "21": "TwixT"}
_GOLEM_GAMES = re.compile(
    r"(?i)(twixt|havannah|reversi|gomoku|connect6|conhex|amazons|breakthrough|dvonn|chess|go(?=\d))"
)
_TWO_LETTERS = re.compile("[a-z]{2}")  # a cell as Go and Little Golem spell it: mf is m6
_OURS = "hexanalog"
_WRITTEN_AFRESH = {"FF", "GM", "CA", "AP", "SZ", "B", "W", "AB", "AW", "AE", "PL", "XM"}
# Each player's tag, Black's first. Little Golem reverses those of the moves, but not PB, PW or RE.
_TAGS = "BW"
_GOLEM_TAGS = "WB"


def read_sgf(text: str) -> list[LazyRecord]:
    return [partial(_record, tree) for tree in trees(text)]


def write_sgf(position: Position, more: Sequence[Properties] = ()) -> str:
    """`more` has further properties for the start, and then for each move's node."""
    origin = position.origin
    nodes = [Notes(_root(position))]
    if origin != position.game.start():  # in a node of its own, where HexGui expects it
        stones = origin.stones
        nodes.append(Notes({"AB": stones["black"], "AW": stones["white"], "PL": [_TAGS[origin.mover]]}))
    start = len(nodes) - 1
    for before, move in zip(position.history(), position.moves, strict=False):
        nodes.append(Notes({_TAGS[before.mover]: [move]}))
    for added in (kept_notes(position), map(Notes, more)):
        for index, notes in enumerate(added, start=start):
            nodes[index] = merged([nodes[index], notes])
    return tree_text(nodes)


def _root(position: Position) -> Properties:
    game = position.game
    assert isinstance(game, Hex)
    size = str(game.columns) if game.columns == game.rows else f"{game.columns}:{game.rows}"
    root = {"FF": ["4"], "GM": [_HEX], "CA": ["UTF-8"], "AP": [f"{_OURS}:1"], "SZ": [size]}
    if position.winner:
        root["RE"] = [f"{position.winner[0].upper()}+"]
    return {**root, **kept_about(position)}


def _record(tree: Tree) -> Record:
    nodes = list(islice(main_line(tree), 2 * MAX_MOVES))
    head = _head(nodes)
    moves = [move for node in nodes for move in node.moves]
    _check_hex(head, moves, nodes[0].line)
    is_golem = _is_golem(head, moves)
    game = hex_board(*(head.get("SZ") or "11").split(":", 1))
    steps: list[Step] = []
    for node in nodes:
        steps += _steps(node, _GOLEM_TAGS if is_golem else _TAGS)
        notes = Notes(_about_position(node, is_root=node is nodes[0]), "" if is_golem else node.variations)
        if notes.properties or notes.variations:
            steps.append(notes)
    _settle_swap(steps, head, is_golem=is_golem)
    unkept: tuple[str, ...] = ()
    if is_golem and any(node.variations for node in nodes):
        unkept = ("variations in Little Golem's letters",)
    return Record(game, steps, _title(head), about=_about_game(nodes[0], steps), unkept=unkept)


def _head(nodes: Sequence[Node]) -> dict[str, str]:
    """The first value of each property of the root, and of the other nodes before the first move."""
    head: dict[str, str] = {}
    for node in nodes:
        if node is not nodes[0] and node.moves:
            break
        for name, values in node.properties.items():
            head.setdefault(name, values[0].strip())
    return head


def _kept_properties(node: Node) -> dict[str, list[str]]:
    return {name: values for name, values in node.properties.items() if name not in _WRITTEN_AFRESH}


def _about_position(node: Node, *, is_root: bool) -> Properties:
    """Of the root, only the comment is about the starting position. The rest is about the whole game."""
    return {name: values for name, values in _kept_properties(node).items() if name == "C" or not is_root}


def _about_game(root: Node, steps: Sequence[Step]) -> Properties:
    about = _kept_properties(root)
    about.pop("C", None)
    if result := _result(about.get("RE", [""])[0], steps):
        about["RE"] = [result]
    return about


def _result(stated: str, steps: Sequence[Step]) -> str:
    """As SGF spells it, such as `B+Resign`. A resignation is kept here, since it is no move of ours."""
    moves = [step for step in steps if isinstance(step, Move)]
    if moves and moves[-1].is_ending and moves[-1].mover is not None:
        winner = _TAGS[1 - moves[-1].mover]
        if stated in ("", winner):
            return f"{winner}+{moves[-1].text.capitalize()}"
    if stated in ("B", "W"):  # Little Golem leaves out the plus
        return f"{stated}+"
    return stated


def _title(head: Mapping[str, str]) -> str:
    names = " v. ".join(head[name] for name in ("PB", "PW") if head.get(name))
    facts = [names, head.get("GN"), head.get("GC"), head.get("DT")]
    return printable(", ".join(filter(None, facts)))


def _check_hex(head: Mapping[str, str], moves: Sequence[TaggedMove], line: int) -> None:
    number = head.get("GM", "").lstrip("0")
    if _names_golem(head) and (event := _GOLEM_GAMES.match(head.get("EV", ""))):
        game = event[0].capitalize()
    elif number not in ("", _HEX):
        game = _OTHER_GAMES.get(number, f"the game GM{quoted(number)}")
    elif not number and _looks_like_go(head, moves):
        game = "Go"
    else:
        return
    raise InputError(f"line {line}: this is a record of {game}, not of Hex, which is GM[11].")


def _looks_like_go(head: Mapping[str, str], moves: Sequence[TaggedMove]) -> bool:
    """Without GM, SGF means Go, but some Hex programs leave it out."""
    if any(name in head for name in ("KM", "RU", "HA")):  # komi, rules and handicap
        return True
    if _names_golem(head):
        return False
    has_lettered_setup = any(_TWO_LETTERS.fullmatch(head.get(name, "").lower()) for name in ("AB", "AW"))
    return has_lettered_setup or (_are_lettered(moves) and moves[0].tag == "B")


def _is_golem(head: Mapping[str, str], moves: Sequence[TaggedMove]) -> bool:
    """Little Golem leaves GM out, spells cells in two letters, and tags the first move W."""
    if not moves or moves[0].tag != "W":
        return False
    if head.get("GM"):
        return _names_golem(head) and _are_lettered(moves)
    return _names_golem(head) or _are_lettered(moves)


def _names_golem(head: Mapping[str, str]) -> bool:
    return "littlegolem" in head.get("SO", "").lower()


def _are_lettered(moves: Sequence[TaggedMove]) -> bool:
    return any(_TWO_LETTERS.fullmatch(move.text) for move in moves)


def _steps(node: Node, tags: str) -> Iterator[Move | Setup]:
    where = f"line {node.line}"
    found = node.properties
    states = {"AE": FREE, "AB": tags.index("B") + 1, "AW": tags.index("W") + 1}
    if any(name in found for name in (*states, "PL")):
        sites = {
            state: [_cell(text) for text in found.get(name, ()) if text.strip()]
            for name, state in states.items()
        }
        mover = None
        if "PL" in found:
            tag = found["PL"][0].strip().upper()[:1]
            if tag not in ("B", "W"):
                raise InputError(f"{where}: PL must be B or W, not {quoted(tag)}.")
            mover = tags.index(tag)
        yield Setup(sites, mover, where)
    for tag, text in node.moves:
        yield Move(_cell(text) or PASS, where, tags.index(tag))


def _cell(text: str) -> str:
    text = text.strip().lower()
    if _TWO_LETTERS.fullmatch(text):
        column, row = (ord(letter) - ord("a") for letter in text)
        return point_name(column, row)
    return text


def _settle_swap(steps: list[Step], head: Mapping[str, str], *, is_golem: bool) -> None:
    """Dialects give the two swaps each other's names, so this puts the one that was meant among the steps."""
    moves = [step for step in steps if isinstance(step, Move)]
    if len(moves) < 2 or moves[1].text not in ("swap", SWAP_PIECES):
        return
    opening, swap, *later = moves
    meant = SWAP_PIECES if is_golem else _meant_swap(opening, swap, later, writer=head.get("AP", ""))
    steps[steps.index(swap)] = swap._replace(text=meant)


def _meant_swap(opening: Move, swap: Move, later: Sequence[Move], writer: str) -> str:
    """The colour that moves next tells. If none does, `swap` means swap-sides."""
    if later and not later[0].is_ending:  # a player may resign out of turn
        if later[0].mover != opening.mover:
            return SWAP_SIDES
        if swap.text != SWAP_PIECES:
            notify(f"The swap ({swap.where}) is read as swap-pieces, since the first colour moves next.")
        return SWAP_PIECES
    if swap.text != SWAP_PIECES:
        return SWAP_SIDES
    # Benzene's tournament files claim to come from HexGui, so that name vouches for nothing.
    if not writer.lower().startswith((_OURS, "playhex")):
        notify(
            f"The last move, swap-pieces ({swap.where}), can be read two ways: Benzene writes it for "
            "swap-sides. It is taken at its word."
        )
    return SWAP_PIECES
