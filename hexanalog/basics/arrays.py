"""The array types that the layers pass to each other."""

from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Number = float | Fraction
# float64, or objects holding Fractions when exact. NaN marks an undetermined value in both.
Numbers = NDArray[Any]


def plain(value: Any) -> Number | None:
    """Turn an element of a `Numbers` array into a float, a Fraction, or None if undetermined."""
    if type(value) is Fraction:
        return value
    return None if value != value else float(value) + 0.0  # adding zero turns -0.0 into 0.0


def plain_list(values: Numbers) -> list[Number | None]:
    if values.dtype == object or np.isnan(values).any():
        return list(map(plain, values.tolist()))
    return list((values + 0.0).tolist())


def greatest_size(values: Floats) -> float:
    """NaN if there is one. On a small array, `argmax` is several times as fast as `max`."""
    return abs(float(values[np.abs(values).argmax()])) if len(values) else 0.0
