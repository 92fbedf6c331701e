"""The statements of a deck that someone may have edited. ngspice, not this module, reads the values."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path, PureWindowsPath
from typing import NamedTuple, Self

from hexanalog.basics.errors import InputError, TooLargeError, check_format, found_in, notify
from hexanalog.basics.files import exists, read_text
from hexanalog.basics.phrases import quoted
from hexanalog.circuits.deck import FORMAT_LINE, FORMAT_VERSION

MAX_DECK_BYTES = 20_000_000
MAX_STATEMENTS = 1_000_000
MAX_INCLUDES = 200
_END_COMMENT = re.compile(r";|//|(?:^|\s)\$(?:\s|$)")
_INCLUDE = re.compile(r"\.inc\w*\s+(?P<file>.+)", re.IGNORECASE)
# .lib "my parts/values.lib" typical. LTspice names no section, and means the whole file.
_LIBRARY = re.compile(r"\.lib\s+(?P<file>.+?)(?:\s+(?P<section>[\w-]+))?", re.IGNORECASE)
# How the files of circuit editors start. Each editor can export SPICE, except CircuitJS.
_OTHER_FORMATS = {
    "a circuit for CircuitJS": r"\$ \d+ [\d.]|<cir ",
    "a file of Qucs": r"<Qucs|# Qucs",
    "an LTspice schematic": r"Version 4(\.\d+)?\s*$",
    "a file of KiCad": r"\((kicad_|export\b)|EESchema",
}
# LTspice writes R§R_c3 for a resistor whose name it doubts, and notes a part's rating after its value.
_LTSPICE_MARKS = re.compile(r'^(\w)§(?=\1)|\s(?i:tol|pwr|mfg|pn)=(?:"[^"]*"|\S+)')
# Look-alikes that SPICE passes over in silence, or stumbles on. It would read 100μ as 100.
_PLAIN = str.maketrans({"μ": "u", "µ": "u", "−": "-", "–": "-", "Ω": "ohm", "\u2126": "ohm", "§": "_"})


class Statement(NamedTuple):
    """A line with its continuations joined on and its comments cut off."""

    path: Path
    line: int
    text: str
    in_subcircuit: bool

    @property
    def where(self) -> str:
        return f"{quoted(self.path, 200)}, line {self.line}"

    @property
    def words(self) -> list[str]:
        return self.text.split()

    @property
    def keyword(self) -> str:
        return self.words[0].lower()

    @property
    def is_branch(self) -> bool:
        """Whether this is a voltage source or a linear resistor of the circuit itself."""
        is_behavioural = re.search(r"(?i)[^\w.][vi]\(", self.text)
        return self.keyword[0] in "rv" and not (self.in_subcircuit or is_behavioural)

    @property
    def is_resistor(self) -> bool:
        return self.is_branch and self.keyword[0] == "r"

    @property
    def is_source(self) -> bool:
        return self.is_branch and self.keyword[0] == "v"

    @property
    def nodes(self) -> list[str]:
        """A branch's two nodes. For another element, every word that could be a node."""
        if self.is_branch:
            words = self.words[1:3]
        else:
            # A node is never a parameter, so that `throw=0` doesn't touch ground.
            without_parameters = re.sub(r"\w+\s*=\s*[\d.]+", "", self.text)
            words = re.findall(r"[^\s(),\[\]]+", without_parameters)[1:]
        return ["0" if word.lower() == "gnd" else word.lower() for word in words]


NumberedLines = Iterable[tuple[int, str]]


@dataclass
class EditedDeck:
    """Included files are read in, since ngspice would skip one in UTF-16 and run the commands in any."""

    path: Path
    title: str
    comments: list[str] = field(default_factory=list)
    statements: list[Statement] = field(default_factory=list)
    has_commands: bool = False
    after_end: Statement | None = None
    includes: int = 0

    @classmethod
    def load(cls, path: Path) -> Self:
        (_, title), *lines = _numbered_lines(path)
        deck = cls(path, title)
        for name, start in _OTHER_FORMATS.items():
            if re.match(start, title):
                raise InputError(f"{deck.where} is {name}, and not a SPICE deck.")
        deck._read(path, lines, depth=0)
        version = deck.note(FORMAT_LINE)
        if version and re.fullmatch(r"[0-9]{1,9}", version):
            check_format(int(version), FORMAT_VERSION, deck.where)
        return deck

    def _read(self, path: Path, lines: NumberedLines, depth: int) -> None:
        """`depth` counts the subcircuits that are open."""
        has_ended = False
        for number, text in self._circuit_lines(lines):
            statement = Statement(path, number, _plain(text), in_subcircuit=depth > 0)
            if statement.keyword == ".end":
                has_ended = path == self.path
            elif has_ended:
                self.after_end = self.after_end or statement
            elif text.startswith("+") and self.statements:
                last = self.statements.pop()
                self.statements.append(last._replace(text=f"{last.text} {statement.text[1:]}"))
            elif named := _INCLUDE.fullmatch(text):
                self._include(statement, named["file"], None, depth)
            elif named := _LIBRARY.fullmatch(text):
                self._include(statement, named["file"], named["section"], depth)
            elif statement.keyword == ".subckt":
                self.statements.append(statement._replace(in_subcircuit=True))
                depth += 1
            else:
                self.statements.append(statement)
                if statement.keyword == ".ends":
                    depth -= 1

    def _circuit_lines(self, lines: NumberedLines) -> NumberedLines:
        """The lines less their comments and commands, of which the deck takes note."""
        in_control = False
        for number, line in lines:
            text = _END_COMMENT.split(line)[0].strip()
            if in_control or text.lower().startswith((".control", "*#")):
                self.has_commands = True
                if text.lower().startswith((".control", ".endc")):
                    in_control = text.lower().startswith(".control")
            elif line.startswith("*") or not text:
                self.comments.append(line)
            else:
                yield number, text

    def _include(self, statement: Statement, name: str, section: str | None, depth: int) -> None:
        self.includes += 1
        if self.includes > MAX_INCLUDES or len(self.statements) > MAX_STATEMENTS:
            raise TooLargeError(f"{statement.where}: too much is included. Does a file include itself?")
        name = name.strip("\"'")
        # A deck that has come from another computer still names that one's folders.
        places = [statement.path.parent / name, Path(name), self.path.parent / PureWindowsPath(name).name]
        path = next((place for place in places if exists(str(place))), places[0])
        # LTspice names its own libraries unasked.
        if statement.keyword == ".lib" and not section and not exists(str(path)):
            notify(f"{statement.where}: the library {quoted(name, 200)} is not here, so it is left out.")
            return
        with found_in(statement.where):
            lines = _section(path, section) if section else _numbered_lines(path)
        self._read(path, lines, depth)

    @property
    def parts(self) -> list[Statement]:
        """The circuit's own elements, of any kind."""
        return [part for part in self.statements if not (part.in_subcircuit or part.keyword.startswith("."))]

    @property
    def branches(self) -> list[Statement]:
        return [statement for statement in self.statements if statement.is_branch]

    @property
    def has_hidden_connections(self) -> bool:
        """A global node reaches into any subcircuit, and the option `rshunt` joins every node to ground."""
        return any(re.match(r"(?i)\.(global\b|opt.*\brshunt\b)", each.text) for each in self.statements)

    @property
    def where(self) -> str:
        return quoted(self.path, 200)

    def note(self, prefix: str) -> str | None:
        """What follows `prefix` in the first comment that starts with it."""
        notes = (line.removeprefix(prefix).strip() for line in self.comments if line.startswith(prefix))
        return next(notes, None)

    def check_branches(self) -> None:
        by_name: dict[str, Statement] = {}
        for branch in self.branches:
            name = quoted(branch.words[0])
            if len(branch.words) < (4 if branch.is_resistor else 3):
                raise InputError(f"{branch.where}: {name} needs two nodes and a value.")
            if re.search(r"[][(){}'\",=]", branch.keyword):
                raise InputError(f"{branch.where}: rename {name}, since SPICE parts words at such signs.")
            if branch.keyword in by_name:
                raise InputError(f"{branch.where}: {name} is already on line {by_name[branch.keyword].line}.")
            by_name[branch.keyword] = branch
        if not by_name:
            raise InputError(f"{self.where} has no resistor or source, so it is no SPICE deck of a machine.")


def _numbered_lines(path: Path) -> NumberedLines:
    return enumerate(map(str.strip, read_text(path, MAX_DECK_BYTES).split("\n")), start=1)


def _section(path: Path, name: str) -> NumberedLines:
    """A library's lines between `.lib NAME` and `.endl`."""
    lines = iter(_numbered_lines(path))
    for _, line in lines:
        if _END_COMMENT.split(line)[0].lower().split() == [".lib", name.lower()]:
            return takewhile(lambda numbered: not numbered[1].lower().startswith(".endl"), lines)
    raise InputError(f"{quoted(path, 200)} has no section {quoted(name)}.")


def _plain(text: str) -> str:
    """A statement as ngspice can read it. A subcircuit's parameters may be named like LTspice's marks."""
    may_have_parameters = text.startswith((".", "+")) or re.match(r"(?i)x[^§]", text)
    if not may_have_parameters:
        text = _LTSPICE_MARKS.sub("", text)
    return text.translate(_PLAIN)
