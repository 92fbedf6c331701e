"""Reading users' text files, and writing files without losing anyone's work."""

import codecs
import contextlib
import hashlib
import os
import secrets
import shutil
import sys
from pathlib import Path

from hexanalog.basics.errors import InputError, TooLargeError, quoted

_FINGERPRINT = "user.hexanalog.sha256"


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.expanduser().open("rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"Can't read {quoted(path, 200)}: {_cause(error)}.") from None
    if len(data) > limit:
        raise TooLargeError(f"{quoted(path, 200)} is larger than the limit of {limit // 10**6} MB.")
    return data


def decode(data: bytes, path: Path) -> str:
    """Text in UTF-8, UTF-16 or Windows-1252, less any byte-order mark, with every line end as LF."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", errors="replace")
    else:
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = data.decode("cp1252", errors="replace")
    if "\0" in text:
        raise InputError(f"{quoted(path, 200)} is not a text file. Save it as plain text or CSV.")
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


def check_writable(path: Path, data: bytes, *, force: bool) -> None:
    """Refuse a path that can't take `data`, or where writing it could destroy someone's edits."""
    try:
        if path.is_dir():
            raise InputError(f"Can't write {quoted(path, 200)}: it is a folder.")
        if not path.parent.is_dir():
            raise InputError(f"Can't write {quoted(path, 200)}: its folder does not exist.")
        if force or not path.is_file():
            return
        present = path.read_bytes()
    except OSError as error:
        raise InputError(f"Can't write {quoted(path, 200)}: {_cause(error)}.") from None
    if present not in (b"", data) and _stored_fingerprint(path) != _fingerprint(present):
        raise InputError(
            f"{quoted(path, 200)} exists and may hold your edits. Choose another name, or add --force."
        )


def write_atomically(path: Path, data: bytes, *, force: bool = False) -> None:
    """Write the whole file or nothing. Unless forced, replace only our own unedited output."""
    check_writable(path, data, force=force)
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # a pipe or a device, which must not be replaced
        else:
            _replace(path.resolve(), data)
    except OSError as error:
        raise InputError(f"Can't write {quoted(path, 200)}: {_cause(error)}.") from None


def _replace(target: Path, data: bytes) -> None:
    draft = target.with_name(f".hexanalog-{secrets.token_hex(6)}")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if sys.platform == "linux":
            with contextlib.suppress(OSError):
                os.setxattr(draft, _FINGERPRINT, _fingerprint(data))
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _fingerprint(data: bytes) -> bytes:
    return hashlib.sha256(data).hexdigest().encode()


def _stored_fingerprint(path: Path) -> bytes | None:
    """What we last wrote there. Without extended attributes, every file counts as edited."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            return os.getxattr(path, _FINGERPRINT)
    return None


def _cause(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).lower()
