"""SGF's trees and properties, read without recursion and in linear time.

sgfmill and its kin can't read Little Golem's files, whose names hold unescaped brackets and backslashes.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from hexanalog.basics.errors import InputError, TooLargeError
from hexanalog.basics.phrases import quoted
from hexanalog.formats.records.collection import check_game_count
from hexanalog.formats.records.notes import Notes

MAX_DEPTH = 5_000
MAX_GAME_CHARACTERS = 2_000_000
# `(;GM[`, or as much of it as a file that was cut short has left.
START = re.compile(r"\(\s*+(?:;\s*+(?:[A-Za-z]++\s*+(?:\[|\Z)|[;(]|\Z)|\Z)")

# Another value, a sign, a property's name, or the end.
_AFTER_A_VALUE = r"\s*+(?:[\[;()]|[A-Za-z]++\s*+(?:\[|\Z)|\Z)"
# `[text]`. A `]` ends it only if what follows could follow a value.
_VALUE = rf"\[(?:[^\]\\]++|\\.|\](?!{_AFTER_A_VALUE}))*+\]"
_VALUES = re.compile(_VALUE, re.DOTALL)
_TOKEN = re.compile(rf"\s*+(?:(?P<sign>[;()])|(?P<name>[A-Za-z]++)(?P<values>(?:\s*+{_VALUE})++))", re.DOTALL)
# Up to the next round bracket that is outside any value.
_TO_BRACKET = re.compile(rf"(?:[^()\[]++|{_VALUE})*+(?P<bracket>[()])", re.DOTALL)
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_SWALLOWED_MOVE = re.compile(r"\][^\]]*?;\s*+[BW]\s*+\[", re.IGNORECASE)  # as in C[x],;W[b2]
_STRAY_NODE = re.compile(r"\s*+;\s*+[A-Za-z]++\s*+\[")  # `;B[`, after the game has closed
# Little Golem starts with (;FF[4]EV[null]PB[name]PW[name]SZ[, and escapes nothing in the names.
# So a name is any text up to what looks like the next property.
_ANY_NAME = r"(?:(?![\];][A-Z]{2}\[).){0,80}?"
_GOLEM_HEAD = re.compile(
    r"(?P<start>\(;(?:(?:FF|EV)\[[^\]]{0,80}+\]){0,2})"
    rf"PB\[(?P<black>{_ANY_NAME})\]PW\[(?P<white>{_ANY_NAME})\](?=SZ\[)",
    re.IGNORECASE,
)
_CHARSET = re.compile(rb"(?<![A-Z])CA\[([\w-]{3,20})\]")
# What Windows programs really write under these names.
_WINDOWS_CHARSETS = {"shift_jis": "cp932", "gb2312": "gb18030", "euc-kr": "cp949", "iso-8859-1": "cp1252"}


class TaggedMove(NamedTuple):
    """`B[C3]` has the tag `B` and the text `c3`."""

    tag: str
    text: str


@dataclass
class Node:
    line: int
    properties: dict[str, list[str]] = field(default_factory=dict)
    variations: str = ""
    """The text of the other ways to go on from this node."""

    @property
    def moves(self) -> list[TaggedMove]:
        tags = [name for name in self.properties if name in ("B", "W")]
        return [TaggedMove(tag, text.strip().lower()) for tag in tags for text in self.properties[tag]]


class Tree(NamedTuple):
    """One game's text, and the line on which it starts. `fault` says what is wrong with its end."""

    text: str
    line: int
    fault: str | None


def declared_encodings(data: bytes) -> list[str]:
    """Those that the file's games name in `CA`."""
    names = dict.fromkeys(name.decode().lower() for name in _CHARSET.findall(data[:2000]))
    return [_WINDOWS_CHARSETS.get(name, name) for name in names]


def trees(text: str) -> list[Tree]:
    """Each game of a collection. Text before and between them is passed over."""
    found: list[Tree] = []
    lines = _LineCounter(text, first_line=1)
    bracket_count = 0
    end = 0
    while start := START.search(text, end):
        line = lines.line_at(start.start())
        head, body_start = _escaped_head(text, start.start())
        end = len(text)
        fault: str | None = "is cut short"
        for after, depth in _brackets(text, body_start):
            bracket_count += 1
            check_game_count(bracket_count // 2)  # a game or a variation has two
            if depth > MAX_DEPTH:
                raise TooLargeError(
                    f"line {line}: variations are nested too deeply. The limit is {MAX_DEPTH:,}."
                )
            if depth == 0:
                end = after
                fault = "closes too early," if _STRAY_NODE.match(text, end) else None
        found.append(Tree(head + text[body_start:end], line, fault))
    return found


def main_line(tree: Tree) -> Iterator[Node]:
    """The nodes up to the first closing bracket, which is where the first variation ends."""
    _check_whole(tree)
    lines = _LineCounter(tree.text, tree.line)
    variations = iter(_variations(tree.text))
    at = tree.text.index(";") + 1
    node = Node(lines.line_at(at))
    while token := _TOKEN.match(tree.text, at):
        at = token.end()
        if token["sign"] == ";":
            yield node
            node = Node(lines.line_at(at))
        elif token["sign"] == "(":
            node.variations += next(variations, "")
        elif token["sign"] == ")":
            yield node
            return
        else:
            _add_property(node, token, lines.line_at(token.start("name")))
    raise InputError(
        f"line {lines.line_at(at)}: this is not SGF at {quoted(tree.text[at : at + 20].strip())}."
    )


def tree_text(nodes: Sequence[Notes]) -> str:
    """One game, whose main line is these nodes."""
    if nodes[-1].variations:
        nodes = [*nodes, Notes()]  # or else the first variation would become the game
    lines = []
    closings = []  # at a fork the main line goes on in brackets, and the other variations follow those
    for node in nodes:
        line = ";" + "".join(
            _property_text(name, values) for name, values in node.properties.items() if values
        )
        if node.variations:
            line += "("
            closings.append(")" + node.variations)
        lines.append(line)
    return "(" + "\n".join(lines) + "".join(reversed(closings)) + ")\n"


class _LineCounter:
    """The lines of places in a text, which must be asked for in order."""

    def __init__(self, text: str, first_line: int) -> None:
        self._text = text
        self._line = first_line
        self._counted = 0

    def line_at(self, place: int) -> int:
        self._line += self._text.count("\n", self._counted, place)
        self._counted = place
        return self._line


def _escaped_head(text: str, start: int) -> tuple[str, int]:
    """A game's opening bracket, with any names of Little Golem's made into SGF; and where the rest starts."""
    if golem := _GOLEM_HEAD.match(text, start):
        names = _property_text("PB", [golem["black"]]) + _property_text("PW", [golem["white"]])
        return golem["start"] + names, golem.end()
    return "(", start + 1


def _brackets(text: str, at: int) -> Iterator[tuple[int, int]]:
    """From inside a game to its end: the place after each round bracket, and the depth there."""
    depth = 1
    while depth and (found := _TO_BRACKET.match(text, at)):
        at = found.end()
        depth += 1 if found["bracket"] == "(" else -1
        yield at, depth


def _variations(game: str) -> list[str]:
    """For each fork of the main line, in order, the text of the variations that it doesn't take.

    In `(;A(;B(;C)(;D))(;E))` the main line is A, B and C, and this gives `(;E)` and `(;D)`.
    """
    # Each of the main line's brackets closes one level further out than the last, the innermost first.
    # What stands between two of those is the variations of one fork.
    closings: list[int] = []
    main_depth = 1
    for after, depth in _brackets(game, 1):
        if depth < main_depth:
            closings.append(after)
            main_depth = depth
        elif not closings:  # still on the way in
            main_depth = depth
    innermost_first = [game[inner : outer - 1].strip() for inner, outer in pairwise(closings)]
    return innermost_first[::-1]


def _check_whole(tree: Tree) -> None:
    if tree.fault:
        text = tree.text.rstrip()
        last_line = tree.line + text.count("\n")
        raise InputError(f"line {last_line}: the record {tree.fault} after {quoted(text[-20:])}.")
    if len(tree.text) > MAX_GAME_CHARACTERS:
        megabytes = MAX_GAME_CHARACTERS // 10**6
        raise TooLargeError(f"line {tree.line}: the game is too large. The limit is {megabytes} MB.")


def _add_property(node: Node, token: re.Match[str], line: int) -> None:
    # Old files pad a name with small letters, as in GaMe.
    name = re.sub("[a-z]", "", token["name"]) or token["name"].upper()
    for value in _VALUES.findall(token["values"]):
        # A stray `]` is forgiven, but not at the price of a move.
        if _SWALLOWED_MOVE.search(_ESCAPE.sub("", value)):
            raise InputError(f"line {line}: this is not SGF at {quoted(token['name'] + value, 30)}.")
        node.properties.setdefault(name, []).append(_ESCAPE.sub(r"\1", value[1:-1]))


def _property_text(name: str, values: Sequence[str]) -> str:
    escaped = (value.replace("\\", "\\\\").replace("]", "\\]") for value in values)
    return name + "".join(f"[{value}]" for value in escaped)
