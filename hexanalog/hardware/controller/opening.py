"""Opening a serial port, and saying what to do if it won't open."""

import errno
import re
from typing import TYPE_CHECKING

from hexanalog.basics.errors import SolverError
from hexanalog.basics.extras import missing_extra
from hexanalog.basics.phrases import listing, printable, quoted

if TYPE_CHECKING:
    from serial import Serial

CLOSE_OTHERS = "Close the Arduino IDE's Serial Monitor, and any other program that uses the port."
# On Windows pyserial keeps only the error's text, as in: PermissionError(13, 'Access is denied.', None, 5)
_WINDOWS_ERROR = re.compile(r"Error\(\d+, ['\"](?P<text>.*?)\.?['\"], None, (?P<code>\d+)\)$")
_WINDOWS_NOT_FOUND = 2
# Windows lets one program at a time have a port, and denies access to the next.
_WINDOWS_ACCESS_DENIED = 5
_BUSY = f"it is busy. {CLOSE_OTHERS}"
_NOT_PERMITTED = (
    "you are not permitted to use it. On Linux, join the group that owns it, which is usually dialout: "
    "run `sudo usermod -aG dialout $USER`, and then log out and in again."
)


def open_port(port: str, baud: int, read_seconds: float, write_seconds: float) -> "Serial":
    try:
        import serial
    except ImportError:
        raise missing_extra("Reading a serial port", "serial") from None
    try:
        return serial.Serial(port, baud, timeout=read_seconds, write_timeout=write_seconds, exclusive=True)
    except (OSError, ValueError) as error:
        raise SolverError(f"Can't open the port {quoted(port, 200)}: {_cause_and_remedy(error)}") from None


def _cause_and_remedy(error: Exception) -> str:
    windows = _WINDOWS_ERROR.search(str(error))
    if windows:
        return _on_windows(int(windows["code"]), windows["text"])
    number = getattr(error, "errno", None)
    if number in (errno.EBUSY, errno.EAGAIN):  # the second is another program's lock
        return _BUSY
    if number in (errno.EACCES, errno.EPERM):
        return _NOT_PERMITTED
    if number == errno.ENOENT:
        return _no_such_port()
    cause = getattr(error.__context__, "strerror", None) or "it is no serial port"
    return f"{printable(cause.lower())}. {_list_of_ports()}"


def _on_windows(code: int, text: str) -> str:
    if code == _WINDOWS_ACCESS_DENIED:
        return _BUSY
    if code == _WINDOWS_NOT_FOUND:
        return _no_such_port()
    return f"Windows says {quoted(text, 200)}. Unplug the Nano, and plug it in again. {_list_of_ports()}"


def _no_such_port() -> str:
    return f"there is no such port. Plug the Nano in with a cable that carries data. {_list_of_ports()}"


def _list_of_ports() -> str:
    from serial.tools.list_ports import comports

    found = listing(each.device for each in comports()) or "none"
    return f"This computer's ports: {found}."
