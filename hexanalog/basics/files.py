"""Reading users' text files, and writing files without losing anyone's work."""

import codecs
import contextlib
import json
import os
import secrets
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextvars import ContextVar
from itertools import count
from pathlib import Path

from hexanalog.basics.errors import InputError, TooLargeError
from hexanalog.basics.phrases import quoted
from hexanalog.basics.receipts import has_receipt, keep_receipt

_DRAFT = ".hexanalog-"
_DOS_END_MARK = "\x1a"
SCREEN = Path("-")


_barred: ContextVar[bool] = ContextVar("files are barred", default=False)


@contextlib.contextmanager
def barring_files() -> Iterator[None]:
    """While a server reads a stranger's text, no file exists and none can be read, whatever it names."""
    token = _barred.set(True)
    try:
        yield
    finally:
        _barred.reset(token)


def exists(name: str) -> bool:
    try:
        return not _barred.get() and Path(name).expanduser().exists()
    except (OSError, RuntimeError, ValueError):  # too long for a file's name, or an unknown ~user
        return False


def check_files_allowed(name: object) -> None:
    if _barred.get():
        raise InputError(
            f"{quoted(name)} names a file, and the server opens none. Drop the file on the page."
        )


def read_text(path: Path, limit: int) -> str:
    return decode(read_bytes(path, limit), quoted(path, 200), limit)


def read_bytes(path: Path, limit: int) -> bytes:
    check_files_allowed(path)
    with _failing_to("read", path, (OSError, ValueError, RuntimeError)), path.expanduser().open("rb") as file:
        data = file.read(limit + 1)
    _check_size(data, quoted(path, 200), limit)
    return data


def decode(data: bytes, name: str, limit: int, declared: Sequence[str] = ()) -> str:
    """Text in UTF-8, UTF-16, an encoding that the file declares, or Windows-1252. Line ends become LF."""
    from bs4.dammit import UnicodeDammit

    _check_size(data, name, limit)
    if data in (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return ""  # the library would log an empty text as a failure
    # Latin-1 takes the five bytes that Windows-1252 lacks, so whichever detector is installed is never asked.
    encodings = [json.detect_encoding(data), *declared, "cp1252", "latin-1"]
    text = UnicodeDammit(data, user_encodings=encodings).unicode_markup
    if text is None or "\0" in text:
        raise InputError(f"{name} is not a text file. Save it as plain text or CSV.")
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip(_DOS_END_MARK)


def _check_size(data: bytes, name: str, limit: int) -> None:
    if len(data) > limit:
        raise TooLargeError(f"{name} is larger than the limit of {limit / 10**6:g} MB.")


def check_writable(path: Path, data: bytes, *, force: bool) -> None:
    """Refuse a path that can't take `data`, or where writing it could destroy someone's work."""
    _refuse_dash(path)
    with _failing_to("write", path):
        if path.is_dir():
            raise InputError(f"Can't write {quoted(path, 200)}: it is a folder.")
        if not path.parent.is_dir():
            raise InputError(f"Can't write {quoted(path, 200)}: its folder does not exist.")
        if force or not path.is_file():
            return
        present = path.read_bytes()
    if present not in (b"", data) and not has_receipt(path, present):
        raise InputError(
            f"{quoted(path, 200)} exists, and may hold your edits or earlier work. "
            "Choose another name, or add `force=True`."
        )


def _refuse_dash(path: Path) -> None:
    if path == SCREEN:
        raise InputError("This output can't go to the screen, so give it a name in place of `-`.")


def write_atomically(path: Path, data: bytes, *, force: bool = False, precious: bool = False) -> None:
    """Write the whole file or nothing. Unless forced, replace only our own unedited output.

    A `precious` file holds work that is costly or impossible to do again, such as a machine or a saved game.
    It gets no receipt, so it counts as the user's own, and no later write replaces it unless forced.
    """
    check_writable(path, data, force=force)
    with _failing_to("write", path):
        if is_device(path):
            path.write_bytes(data)
            return
        if not precious:
            keep_receipt(path, data)  # first, so that another run never finds the file without it
        _replace(path.resolve(), data)


def is_device(path: Path) -> bool:
    """Whether it is a pipe or a device, which can be written to but must not be replaced."""
    return path.exists() and not path.is_file()


def check_folder(folder: Path, *, force: bool) -> None:
    _refuse_dash(folder)
    name = quoted(folder, 200)
    with _failing_to("write to", folder):
        if folder.exists() and not folder.is_dir():
            raise InputError(f"Can't write to {name}: it is not a folder.")
        # A process that was killed may have left its draft.
        if not force and folder.is_dir() and not all(map(_is_draft, folder.iterdir())):
            raise InputError(f"{name} has files in it. Choose another folder, or add `force=True`.")


def _is_draft(path: Path) -> bool:
    return path.name.startswith(_DRAFT)


def write_folder(folder: Path, files: Mapping[str, bytes], *, force: bool = False) -> None:
    """Write all the files or none. Other files in the folder stay."""
    check_folder(folder, force=force)
    with _failing_to("write to", folder):
        folder = folder.resolve()
        folder.parent.mkdir(parents=True, exist_ok=True)
        place = folder if folder.exists() else folder.parent
        with tempfile.TemporaryDirectory(prefix=_DRAFT, dir=place) as work:
            new = Path(work, "new")
            old = Path(work, "old")
            new.mkdir()
            old.mkdir()
            for name, data in files.items():
                for side in (new, old):
                    (side / name).parent.mkdir(exist_ok=True)
                _replace(new / name, data)
            if folder.exists():
                _exchange(list(files), folder, new, old)
            else:
                new.rename(folder)


def _exchange(names: list[str], folder: Path, new: Path, old: Path) -> None:
    """Move the folder's files of these names to `old`, and those from `new` in. A failure undoes it all.

    It goes file by file, since the folder itself may be someone's working folder.
    """
    if clashes := [name for name in names if (folder / name).is_dir()]:
        raise InputError(f"Can't write {quoted(folder / clashes[0], 200)}: it is a folder.")
    try:
        for name in reversed(names):
            if os.path.lexists(folder / name):
                (folder / name).rename(old / name)
        for name in names:
            (folder / name).parent.mkdir(exist_ok=True)
            (new / name).rename(folder / name)
    except BaseException:
        for name in names:
            was_moved_in = not (new / name).exists()
            if was_moved_in:
                (folder / name).unlink()
            if os.path.lexists(old / name):
                (old / name).rename(folder / name)
        raise


def _replace(target: Path, data: bytes) -> None:
    """Write a draft beside the target and rename it, so that nobody ever sees half a file."""
    draft = target.with_name(f"{_DRAFT}{secrets.token_hex(6)}")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


@contextlib.contextmanager
def _failing_to(verb: str, path: Path, kinds: tuple[type[Exception], ...] = (OSError,)) -> Iterator[None]:
    try:
        yield
    except kinds as error:
        raise InputError(failure_to(verb, path, error)) from None


def failure_to(verb: str, path: Path, error: Exception) -> str:
    """A sentence that names the file and the cause: Can't write 'a.svg': no space left on device."""
    cause = str(getattr(error, "strerror", None) or error).lower()
    return f"Can't {verb} {quoted(path, 200)}: {cause}."


def unused_path(stem: str, suffix: str) -> Path:
    """`STEM-1.SUFFIX`, or the next number that is free."""
    names = (Path(f"{stem}-{number}.{suffix}") for number in count(1))
    return next(name for name in names if not os.path.lexists(name))
