"""Telling ngspice's harmless chatter from its complaints."""

import re
from collections.abc import Callable, Iterable

from hexanalog.basics.errors import SolverError
from hexanalog.basics.phrases import printable

NOT_CONVERGED = "ngspice did not converge on these parts"
Expected = Callable[[str], bool]
"""Whether a line of ngspice's is a warning that the caller has allowed for."""

_HARMLESS = re.compile(
    r"""\s*$
    | Using\ (SPARSE\ 1\.3|KLU)\ as\ Direct\ Linear\ Solver    # on stderr in 42 and 43
    | (Note|Warning):\ can't\ find\ (the\ )?init(ialization)?\ file
    | fopen\("/proc/                                           # its memory report, in a chroot
    | \s*Reference\ value                                      # how far a long run in time has got
    | \.options:\ no\ listing                                  # the answer to `.options list`
    | Note:\ No\ compatibility\ mode
    | Note:\ \S+\ has\ no\ value,\ DC\ 0\ assumed
    """,
    re.VERBOSE,
)
# Such as "Note: Starting dynamic gmin stepping" and "Warning: source stepping failed".
_PROGRESS = re.compile(
    r"Note|Trying gmin|Supplies reduced|Warning: (Value of resistor|.*(stepping|step|gmin|DC value))"
)
_MOST_COMPLAINTS = 4
_MOST_CHARACTERS = 400


class NgspiceComplaint(SolverError):
    """ngspice ran, and objected to the deck."""

    @property
    def said(self) -> str:
        return str(self).removeprefix("ngspice failed: ")


def nothing_expected(_line: str) -> bool:
    return False


def is_harmless(line: str) -> bool:
    return bool(_HARMLESS.match(line))


def is_progress(line: str) -> bool:
    """Whether it only tells how ngspice got to its answer, which is no concern if the answer is checked."""
    return bool(_PROGRESS.match(line))


def check_messages(stderr: Iterable[str]) -> None:
    """Any line that isn't known to be harmless is a failure, warnings too."""
    complaints = list(dict.fromkeys(line.strip() for line in stderr if not is_harmless(line)))
    if complaints:
        said = printable(" ".join(complaints[:_MOST_COMPLAINTS]))
        raise NgspiceComplaint(f"ngspice failed: {said[:_MOST_CHARACTERS]}")
