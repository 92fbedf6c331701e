"""Command lines as the system's own shell writes them."""

import shlex
import subprocess
import sys
from collections.abc import Sequence


def split_command(command: str) -> list[str]:
    """On Windows a backslash belongs to a path, and only double quotation marks group words."""
    words = shlex.shlex(command, posix=True)
    words.whitespace_split = True
    words.commenters = ""
    if sys.platform == "win32":
        words.escape = ""
        words.quotes = '"'
    return list(words)


def join_command(words: Sequence[str]) -> str:
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
