"""Receipts for the files that we wrote, by which our own unedited output is told from a user's work.

A receipt is an empty file in the user's cache folder, named by a digest of an output's path and content. It
is there or it isn't, so runs at the same time need no lock. Without its receipt, a file counts as the user's.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

CACHE_VARIABLE = "HEXANALOG_CACHE"
MOST_RECEIPTS = 10_000
_NO_CACHE = (OSError, RuntimeError)  # platformdirs raises the second for a user who has no home folder


def keep_receipt(path: Path, data: bytes) -> None:
    """Note that we wrote `data` at `path`. A cache that can't take the note is no failure."""
    with suppress(*_NO_CACHE):
        receipt = _receipt(path, data)
        receipt.parent.mkdir(parents=True, exist_ok=True)
        receipt.touch()
        _discard_oldest(receipt.parent)


def has_receipt(path: Path, data: bytes) -> bool:
    try:
        return _receipt(path, data).exists()
    except _NO_CACHE:
        return False


def _receipt(path: Path, data: bytes) -> Path:
    from platformdirs import user_cache_dir

    cache = os.environ.get(CACHE_VARIABLE) or user_cache_dir("hexanalog", appauthor=False)
    digest = hashlib.sha256(os.fsencode(path.resolve()) + b"\0")
    digest.update(data)
    return Path(cache, "receipts", digest.hexdigest())


def _discard_oldest(folder: Path) -> None:
    """Half of them at once, so that few writes pay for the sorting."""
    receipts = list(os.scandir(folder))
    if len(receipts) <= MOST_RECEIPTS:
        return
    receipts.sort(key=lambda receipt: receipt.stat().st_mtime_ns, reverse=True)
    for receipt in receipts[MOST_RECEIPTS // 2 :]:
        Path(receipt).unlink(missing_ok=True)
