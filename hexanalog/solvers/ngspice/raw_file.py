"""ngspice's binary raw file: a text header that lists the vectors, then a row of doubles for each point."""

import re

import numpy as np

from hexanalog.basics.arrays import Floats
from hexanalog.basics.errors import SolverError

_POINT_COUNT = re.compile(rb"\nNo\. Points: *([1-9]\d*)")  # such as "No. Points: 1"
_BYTES_PER_VALUE = 8


def read_raw(data: bytes) -> dict[str, Floats]:
    """Each vector's values, named as the library names them."""
    header, _, body = data.partition(b"\nBinary:\n")
    names = _listed_names(header.decode(errors="replace"))
    points = _POINT_COUNT.search(header)
    if not (names and points and len(body) == _BYTES_PER_VALUE * len(names) * int(points[1])):
        raise SolverError("ngspice failed: its result file is cut short, or holds more than one analysis.")
    columns = np.frombuffer(body, dtype=np.float64).reshape(-1, len(names)).T
    return dict(zip(map(_library_name, names), columns, strict=True))


def _listed_names(header: str) -> list[str]:
    """Each vector has a line such as `1 v(n_a1) voltage`."""
    _, _, listed = header.partition("\nVariables:\n")
    lines = [line.split() for line in listed.splitlines()]
    return [fields[1].lower() for fields in lines if len(fields) > 2]


def _library_name(name: str) -> str:
    """`v(n_a1)` is `n_a1`, `i(v1)` is `v1#branch`, and a device's own `i(@r1[i])` is `@r1[i]`."""
    if not (name.startswith(("v(", "i(")) and name.endswith(")")):
        return name
    inner = name[2:-1]
    if name.startswith("i(") and not inner.startswith("@"):
        return f"{inner}#branch"
    return inner
