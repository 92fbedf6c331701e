"""Finding ngspice, and saying how to install it."""

import ctypes
import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from hexanalog.basics.errors import SolverError
from hexanalog.basics.phrases import quoted

LIBRARY_SETTING = "HEXANALOG_NGSPICE_LIBRARY"
PROGRAM_SETTING = "HEXANALOG_NGSPICE"
# On Windows, ngspice.exe opens a window of its own, and prints nothing.
_PROGRAM = "ngspice_con" if sys.platform == "win32" else "ngspice"
_PYSPICE_SETTING = "NGSPICE_LIBRARY_PATH"
_LIBRARY_NAMES = ("libngspice.so.0", "libngspice.so", "libngspice.0.dylib", "libngspice.dylib", "ngspice.dll")
_INSTALLERS = {
    "apt-get": "sudo apt-get install ngspice libngspice0",
    "brew": "brew install ngspice libngspice",
    "dnf": "sudo dnf install ngspice libngspice",
    "pacman": "sudo pacman -S ngspice",
}


def find_library() -> str:
    """A library that has been seen to load, since PySpice can't retry a failed load."""
    for setting in (LIBRARY_SETTING, _PYSPICE_SETTING):
        chosen = os.environ.get(setting)
        if not chosen:
            continue
        path = chosen.replace("{}", "")  # PySpice's paths have a gap for an instance's number
        if not _loads(path):
            raise SolverError(f"{setting} is {quoted(chosen, 200)}, which does not load as ngspice's library")
        return path
    found = next(filter(_loads, _library_candidates()), None)
    if found is None:
        raise SolverError("ngspice's shared library was not found")
    return found


def find_program() -> str:
    chosen = os.environ.get(PROGRAM_SETTING)
    found = shutil.which(chosen or _PROGRAM)
    if found is None and chosen:
        raise SolverError(f"{PROGRAM_SETTING} is {quoted(chosen, 200)}, which is not a program")
    if found is None:
        folders = os.pathsep.join(str(prefix / "bin") for prefix in _prefixes())
        found = shutil.which(_PROGRAM, path=folders)
    if found is None:
        raise SolverError("the ngspice program was not found")
    return str(Path(found).absolute())


def install_command() -> str:
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for tool, command in _INSTALLERS.items():
        if shutil.which(tool):
            return command.removeprefix("sudo ") if is_root else command
    return _INSTALLERS["brew"] if sys.platform == "darwin" else "conda install -c conda-forge ngspice"


def full_path(library: str) -> str:
    """Where a loaded library lies, if the system will tell."""
    try:
        mapped = Path("/proc/self/maps").read_text(errors="replace").splitlines()
    except OSError:
        return library
    for line in mapped:  # each has addresses and flags, and then the path of what is mapped there
        if f"/{library}" in line:
            return line[line.index("/") :]
    return library


def _prefixes() -> list[Path]:
    places = os.environ.get("CONDA_PREFIX"), sys.prefix, "/opt/homebrew", "/home/linuxbrew/.linuxbrew"
    return [Path(place) for place in places if place]


def _library_candidates() -> Iterator[str]:
    # The library beside the program on PATH comes first, so that both are the same version.
    program = shutil.which("ngspice")
    beside = [Path(program).absolute().parent.parent] if program else []
    for prefix in [*beside, *_prefixes(), Path("/usr/local")]:
        for name in _LIBRARY_NAMES:
            path = prefix / "lib" / name
            if path.is_file():
                yield str(path)
    yield _LIBRARY_NAMES[0]
    from ctypes.util import find_library as search_system  # last, since it starts other programs

    found = search_system("ngspice")
    if found:
        yield found


def _loads(path: str) -> bool:
    try:
        return hasattr(ctypes.CDLL(path), "ngSpice_Init")
    except OSError:
        return False
