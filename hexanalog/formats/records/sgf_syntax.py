"""SGF's trees and properties, read without recursion and in linear time.

sgfmill and its kin can't read Little Golem's files, whose names hold unescaped brackets and backslashes.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hexanalog.basics.errors import InputError, TooLargeError, quoted

MAX_DEPTH, MAX_TREES, MAX_GAME_CHARACTERS = 5_000, 500_000, 2_000_000
START = re.compile(r"\(\s*+;\s*+(?:[A-Za-z]++\s*+\[|[;()])")

# A `]` ends a value only if what follows could follow one.
_VALUE = r"\[(?:[^\]\\]++|\\.|\](?!\s*+(?:[\[;()]|[A-Za-z]++\s*+(?:\[|\Z)|\Z)))*+\]"
_TO_BRACKET = re.compile(rf"(?:[^()\[]++|{_VALUE})*+([()])", re.DOTALL)
_TOKEN = re.compile(rf"\s*+(?:([;()])|([A-Za-z]++)((?:\s*+{_VALUE})++))", re.DOTALL)
_VALUES = re.compile(_VALUE, re.DOTALL)
_GOLEM_NAMES = re.compile(
    r"PB\[(.{0,80}?)\]PW\[(.{0,80}?)\](?=SZ\[\d+\][^\n]{0,200}?littlegolem)", re.IGNORECASE
)


class Node(NamedTuple):
    line: int
    properties: dict[str, list[str]]


class Tree(NamedTuple):
    """One game's text, and the line on which it starts. `whole` is False if the file ends inside it."""

    text: str
    line: int
    whole: bool


def escaped(text: str) -> str:
    return re.sub(r"([\]\\])", r"\\\1", text)


def trees(text: str) -> list[Tree]:
    """Each game of a collection. Text before and between them is passed over."""
    text = _GOLEM_NAMES.sub(lambda names: f"PB[{escaped(names[1])}]PW[{escaped(names[2])}]", text)
    found: list[Tree] = []
    at, counted, line, opened = 0, 0, 1, 0
    while start := START.search(text, at):
        line, counted = line + text.count("\n", counted, start.start()), start.start()
        at, depth = start.start() + 1, 1
        opened += 1
        while depth and (bracket := _TO_BRACKET.match(text, at)):
            at, depth = bracket.end(), depth + (1 if bracket[1] == "(" else -1)
            opened += bracket[1] == "("
            if depth > MAX_DEPTH:
                raise TooLargeError(
                    f"line {line}: variations are nested too deeply. The limit is {MAX_DEPTH:,}."
                )
            if opened > MAX_TREES:
                raise TooLargeError(f"it is too large: the limit is {MAX_TREES:,} games and variations.")
        at = len(text) if depth else at
        found.append(Tree(text[start.start() : at], line, not depth))
    return found


def main_line(tree: Tree) -> Iterator[Node]:
    """The nodes up to the first closing bracket, which is where the first variation ends."""
    text, line = tree.text, tree.line
    if not tree.whole:
        last = line + text.rstrip().count("\n")
        raise InputError(f"line {last}: the record is cut short after {quoted(text.rstrip()[-20:])}.")
    if len(text) > MAX_GAME_CHARACTERS:
        raise TooLargeError(
            f"line {line}: the game is too large. The limit is {MAX_GAME_CHARACTERS // 10**6} MB."
        )
    node, at, counted = None, 0, 0
    while token := _TOKEN.match(text, at):
        at = token.end()
        if token[2] and node:
            # Old files pad a name with small letters, as in GaMe.
            name = re.sub("[a-z]", "", token[2]) or token[2].upper()
            values = (
                re.sub(r"\\(.)", r"\1", value[1:-1], flags=re.DOTALL) for value in _VALUES.findall(token[3])
            )
            node.properties.setdefault(name, []).extend(values)
        elif token[1] in (";", ")"):
            if node:
                yield node
            if token[1] == ")":
                return
            line, counted = line + text.count("\n", counted, at), at
            node = Node(line, {})
    line += text.count("\n", counted, at)
    raise InputError(f"line {line}: this is not SGF at {quoted(text[at : at + 20].strip())}.")
