"""The messages of the Go Text Protocol, version 2, for an engine or a client."""

import re
from collections.abc import Iterator
from typing import IO, NamedTuple

from hexanalog.basics.errors import InputError
from hexanalog.basics.phrases import quoted

MAX_LINE_BYTES = 65_536

# The protocol drops every control character but the tab and the line feed. Editors add the byte-order mark.
_CLEANING = {**dict.fromkeys([*range(10), *range(11, 32), 127, 0xFEFF]), ord("\t"): " "}
_RESPONSE = re.compile(r"([=?])([0-9]*)(?:[ \n](.*))?", re.DOTALL)


class Command(NamedTuple):
    name: str
    arguments: tuple[str, ...] = ()
    id: str = ""
    """Digits for the response to repeat, or nothing."""
    overlong: bool = False
    """The line went on past MAX_LINE_BYTES, so only its start is here."""


class Response(NamedTuple):
    success: bool
    text: str = ""
    id: str = ""


def parse_command(line: str) -> Command | None:
    """The command on a line, or None for a blank line or a comment, which get no response."""
    words = [word for word in line.translate(_CLEANING).partition("#")[0].strip("\n").split(" ") if word]
    if not words:
        return None
    number = words.pop(0) if words[0].isascii() and words[0].isdigit() else ""
    return Command(words[0] if words else "", tuple(words[1:]), number)


def read_commands(stream: IO[bytes]) -> Iterator[Command]:
    """Each command as soon as it arrives. However long a line is, only its start is held."""
    while line := stream.readline(MAX_LINE_BYTES + 1):
        command = parse_command(line.decode(errors="replace"))
        cut_short = len(line) > MAX_LINE_BYTES and not line.endswith(b"\n")
        if cut_short and b"#" not in line:
            yield (command or Command(""))._replace(overlong=True)
        elif command:
            yield command
        while cut_short and line and not line.endswith(b"\n"):
            line = stream.readline(MAX_LINE_BYTES)


def format_response(response: Response) -> str:
    """The message, with the empty line that ends it."""
    first, *rest = response.text.translate(_CLEANING).rstrip("\n").split("\n")
    # An empty line inside would end the message early. Older HexGuis need the space even before no text.
    lines = [f"{'=' if response.success else '?'}{response.id} {first}", *(line or " " for line in rest)]
    return "\n".join(lines) + "\n\n"


def parse_response(message: str) -> Response:
    """One message, with or without its closing empty line. Later lines keep their indentation."""
    match = _RESPONSE.fullmatch(message.translate(_CLEANING).strip("\n"))
    if not match or "\n\n" in match[0]:
        raise InputError(f"{quoted(message)} is not one GTP response, which starts with = or ?.")
    return Response(match[1] == "=", (match[3] or "").strip(" "), match[2])
