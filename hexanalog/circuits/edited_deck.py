"""The statements of a deck that someone may have edited. ngspice, not this module, reads the values."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Self

from hexanalog.basics.errors import InputError, TooLargeError, check_format, found_in, notify
from hexanalog.basics.files import exists, read_text
from hexanalog.basics.phrases import quoted
from hexanalog.circuits.deck import FORMAT_LINE, FORMAT_VERSION

MAX_DECK_BYTES, MAX_INCLUDES = 20_000_000, 200
_INCLUDE = re.compile(
    r"""\.(?:inc\w*|(lib))\s+(?:"(.+)"|'(.+)'|((?(1)(?:\S+|.+\\.+\.\w+)|.+)))""", re.IGNORECASE
)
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
    def nodes(self) -> list[str]:
        """A branch's two nodes. For another element, every word that could be a node."""
        # A node is never a parameter, so that `throw=0` doesn't touch ground.
        words = (
            self.words[1:3]
            if self.is_branch
            else re.findall(r"[^\s(),\[\]]+", re.sub(r"\w+\s*=\s*[\d.]+", "", self.text))[1:]
        )
        return ["0" if word.lower() == "gnd" else word.lower() for word in words]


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
        title, *lines = read_text(path, MAX_DECK_BYTES).split("\n")
        deck = cls(path, title)
        deck._read(path, lines, first_line=2, depth=0)
        version = deck.note(FORMAT_LINE)
        if version and re.fullmatch(r"[0-9]{1,9}", version):
            check_format(int(version), FORMAT_VERSION, deck.where)
        return deck

    def _read(self, path: Path, lines: list[str], first_line: int, depth: int) -> None:
        in_control = ended = False
        for number, line in enumerate(map(str.strip, lines), start=first_line):
            text = re.split(r";|//|(?:^|\s)\$(?:\s|$)", line)[0].strip()
            has_no_marks = text.startswith((".", "+")) or re.match(r"(?i)x[^§]", text)
            plain = text if has_no_marks else _LTSPICE_MARKS.sub("", text)
            statement = Statement(path, number, plain.translate(_PLAIN), depth > 0)
            keyword = statement.keyword if text else ""
            if in_control or keyword.startswith(".control") or line.startswith("*#"):
                self.has_commands = True
                goes_on = in_control and not keyword.startswith(".endc")
                in_control = goes_on or keyword.startswith(".control")
            elif line.startswith("*") or not text:
                self.comments.append(line)
            elif keyword == ".end":
                ended = path == self.path
            elif ended:
                self.after_end = self.after_end or statement
            elif text.startswith("+") and self.statements:
                last = self.statements.pop()
                self.statements.append(last._replace(text=f"{last.text} {statement.text[1:]}"))
            elif named := _INCLUDE.fullmatch(text):
                self._include(statement, named[2] or named[3] or named[4], depth)
            else:
                depth += keyword == ".subckt"
                self.statements.append(statement._replace(in_subcircuit=depth > 0))
                depth -= keyword == ".ends"

    def _include(self, statement: Statement, name: str, depth: int) -> None:
        self.includes += 1
        if self.includes > MAX_INCLUDES or len(self.statements) > MAX_DECK_BYTES // 20:
            raise TooLargeError(f"{statement.where}: too much is included. Does a file include itself?")
        # A deck that has come from another computer still names that one's folders.
        places = [statement.path.parent / name, Path(name), self.path.parent / re.split(r"[/\\]", name)[-1]]
        path = next((place for place in places if exists(str(place))), places[0])
        if statement.keyword == ".lib" and not exists(str(path)):  # LTspice names its own libraries unasked
            notify(f"{statement.where}: the library {quoted(name, 200)} is not here, so it is left out.")
            return
        with found_in(statement.where):
            lines = read_text(path, MAX_DECK_BYTES).split("\n")
        self._read(path, lines, 1, depth)

    @property
    def parts(self) -> list[Statement]:
        """The circuit's own elements, of any kind."""
        return [part for part in self.statements if not (part.in_subcircuit or part.keyword.startswith("."))]

    @property
    def has_unread_parts(self) -> bool:
        """A section of a library goes to ngspice unread, and a global node reaches into any subcircuit.

        The option `rshunt` puts a resistor from every node to ground.
        """
        return any(re.match(r"(?i)\.(lib\b|global\b|opt.*\brshunt\b)", each.text) for each in self.statements)

    @property
    def where(self) -> str:
        return quoted(self.path, 200)

    def note(self, prefix: str) -> str | None:
        """What follows `prefix` in the first comment that starts with it."""
        notes = (line.removeprefix(prefix).strip() for line in self.comments if line.startswith(prefix))
        return next(notes, None)

    def check_branches(self) -> None:
        firsts: dict[str, Statement] = {}
        for branch in (statement for statement in self.statements if statement.is_branch):
            name = quoted(branch.words[0])
            if len(branch.words) < (4 if branch.keyword[0] == "r" else 3):
                raise InputError(f"{branch.where}: {name} needs two nodes and a value.")
            if (first := firsts.setdefault(branch.keyword, branch)) is not branch:
                raise InputError(f"{branch.where}: {name} is already on line {first.line}.")
        if not firsts:
            raise InputError(f"{self.where} has no resistor or source, so it is not a machine's deck.")
