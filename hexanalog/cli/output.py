"""Where a command's results go: standard output, and files."""

import io
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from hexanalog.basics.errors import InputError, notify
from hexanalog.basics.files import SCREEN, check_writable, is_device, write_atomically
from hexanalog.basics.phrases import printable, quoted
from hexanalog.views.report import json_pieces

_KINDS = {
    "circuitjs": ("a circuit for CircuitJS", ".txt"),
    "csv": ("CSV", ".csv"),
    "deck": ("a SPICE deck", ".cir"),
    "edges": ("an edge list", ".csv"),
    "json": ("JSON", ".json", ".jsonl"),
    "link": ("a link", ".url"),
    "map": ("a map", ".txt"),
    "results": ("the match's results (--records writes its games)", ".jsonl", ".json"),
    "sgf": ("SGF", ".sgf"),
}
_TELLING_SUFFIXES = {".cir", ".csv", ".graphml", ".json", ".jsonl", ".sgf", ".url"}
_TELLING_SUFFIXES |= {".gif", ".html", ".pdf", ".png", ".svg", ".xlsx", ".xml"}


def print_json(report: Mapping[str, Any]) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # as JSON must be, whatever the terminal takes
    sys.stdout.writelines(piece.decode() for piece in json_pieces(report))


def notice_misnamed(path: Path | None, kind: str) -> None:
    """A name that ends like another format would mislead its reader, or the program that opens it."""
    holds, *fitting = _KINDS[kind]
    if path and path.suffix.lower() in _TELLING_SUFFIXES.difference(fitting):
        notify(f"{quoted(path, 200)} gets {holds}, whatever its name says. Such names end in {fitting[0]}.")


def check_early(path: Path, *, force: bool) -> None:
    """Refuse an output before the work, which may take hours."""
    check_writable(path, b"", force=force)
    if not os.access(path if is_device(path) else path.resolve().parent, os.W_OK):
        raise InputError(f"Can't write {quoted(path, 200)}: permission denied.")


def write_outputs(outputs: Sequence[tuple[Path, bytes]], *, force: bool, precious: bool = False) -> None:
    """Check every file before writing any, so that a refusal leaves all as they were.

    No later command replaces `precious` files unless it is forced.
    """
    if len({path.resolve() for path, _ in outputs}) < len(outputs):
        raise InputError(f"Two outputs would go to the same file, {quoted(outputs[0][0], 200)}.")
    for path, data in outputs:
        check_writable(path, data, force=force)
    for path, data in outputs:
        write_atomically(path, data, force=force, precious=precious)
        print(f"Wrote {printable(str(path))}", file=sys.stderr)


@contextmanager
def files_first(outputs: Sequence[tuple[Path, bytes]], *, force: bool) -> Iterator[None]:
    """Write the files before the answer, which a pager may hold up. A refusal comes after the answer."""
    try:
        write_outputs(outputs, force=force)
    finally:
        yield


def deliver(
    text: str, path: Path | None, report: Mapping[str, Any] | None, *, force: bool, precious: bool = False
) -> None:
    """The text goes to its file, or else to the screen, unless a JSON report is wanted there."""
    path = None if path == SCREEN else path
    if path:
        write_outputs([(path, text.encode())], force=force, precious=precious)
    if report:
        print_json(report)
    elif not path:
        sys.stdout.write(text)
