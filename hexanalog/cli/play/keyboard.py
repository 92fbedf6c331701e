"""Asking whoever is at the keyboard."""

import contextlib
import sys

from rich.console import Console

from hexanalog.basics.phrases import printable


def ask(out: Console, prompt: str) -> str:
    """A line from the keyboard or a script. Raises EOFError when there are no more."""
    if sys.stdin.isatty() and out.file is sys.stdout:
        with contextlib.suppress(ImportError):
            import readline  # noqa: F401  (importing it gives `input` its line editing)
        return input(prompt).strip()
    out.print(prompt, end="")
    line = sys.stdin.readline()
    if not (line and sys.stdin.isatty()):
        out.print(printable(line.strip()))
    if not line:
        raise EOFError
    return line.strip()
