"""Pieces of messages, in which a user's text stays short and harmless."""

import difflib
from collections.abc import Iterable


def quoted(text: object, limit: int = 80) -> str:
    """Show a user's text in a message: on one line, with no control characters, and short."""
    shown = str(text)
    return repr(shown if len(shown) <= limit else shown[:limit] + "…")


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or nothing if none is near."""
    by_folded = {name.casefold(): name for name in known}
    nearest = difflib.get_close_matches(word[:80].casefold(), by_folded, n=1, cutoff=0.5)
    return f" Did you mean {quoted(by_folded[nearest[0]])}?" if nearest else ""


def listing(names: Iterable[str], limit: int = 8) -> str:
    """Names for a message, cut short if there are many."""
    every = list(names)
    shown = ", ".join(printable(name) for name in every[:limit])
    return shown if len(every) <= limit else f"{shown} and {len(every) - limit} more"


def printable(text: str) -> str:
    """The text with line breaks and other control characters written as escapes."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def storable(path: str) -> str:
    """A file's name may hold bytes that are no text. They become question marks."""
    return path.encode(errors="replace").decode()


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
