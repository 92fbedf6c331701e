"""A short digest of what a value holds, which is the same in every process. Pickles are not.

A match's result file keeps these, to know its players again. So a change to any digest stops stored matches
from going on.
"""

import dataclasses
import inspect
import sys
from collections.abc import Iterator, Mapping, Set
from hashlib import sha256
from types import CodeType, FunctionType
from typing import Any

import numpy as np

_DEEPEST = 100


def fingerprint(value: object, without: object = None) -> str:
    """A Merkle hash: each value's digest is made from its type and the digests of its parts.

    A user's function or class counts with its code, and with the variables that the code uses. The object
    `without` is left out wherever it is met.
    """
    # The digests so far, by id. It holds the values too, so that no id is used again.
    known: dict[int, tuple[object, str]] = {id(without): (without, "left out")}

    def digest(value: Any, depth: int = 0) -> str:
        if value is None or isinstance(value, int | float | complex | str | bytes):
            return repr(value)
        if id(value) not in known:
            known[id(value)] = value, "a cycle"  # what a part gets if it leads back to this value
            parts = [digest(part, depth + 1) for part in _parts(value)] if depth < _DEEPEST else []
            in_order = sorted(parts) if isinstance(value, Mapping | Set) else parts
            text = repr([type(value).__name__, *in_order])
            known[id(value)] = value, sha256(text.encode()).hexdigest()[:16]
        return known[id(value)][1]

    return digest([value])


def _parts(value: Any) -> Any:
    """The values that together say what this one is."""
    if isinstance(value, Mapping):
        return value.items()
    if isinstance(value, list | tuple | Set):
        return value
    if isinstance(value, np.ndarray):
        return value.tolist() if value.dtype == object else [value.shape, sha256(value.tobytes()).digest()]
    code = _parts_of_code(value)
    return _parts_of_object(value) if code is None else code


def _parts_of_code(value: Any) -> list[Any] | None:
    """None if it is no code. A library's code is known by its name alone."""
    if isinstance(value, CodeType):
        return [_names_used(value), value.co_code, value.co_consts]
    if inspect.isfunction(value) and _is_the_users(value):
        captured = _captured_values(value)
        return [value.__code__, value.__defaults__, value.__kwdefaults__, captured, _globals_used(value)]
    if inspect.isclass(value) and _is_the_users(value):
        return [value.__name__, value.__bases__, _members(value)]
    if inspect.isclass(value) or inspect.ismodule(value) or isinstance(value, FunctionType | np.ufunc):
        return [value.__name__]
    if inspect.ismethod(value):
        return [value.__func__, value.__self__]
    if isinstance(value, property):
        return [value.fget]
    if inspect.isfunction(getattr(value, "__wrapped__", None)):
        return [value.__wrapped__]
    return None


def _names_used(code: CodeType) -> list[str]:
    """With those of the functions inside it."""
    names = list(code.co_names)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            names += _names_used(constant)
    return names


def _captured_values(function: FunctionType) -> list[Any]:
    """Those in its closure. A variable that has no value yet is an empty cell, which can't be read."""
    cells = function.__closure__ or ()
    return [cell.cell_contents for cell in cells if not repr(cell).endswith(": empty>")]


def _globals_used(function: FunctionType) -> list[Any]:
    """The value of each global that it names. For `settings.depth`, also `depth` in the user's `settings`."""
    names = _names_used(function.__code__)
    used = [function.__globals__.get(name) for name in names]
    modules = [each for each in used if inspect.ismodule(each) and _is_the_users(each)]
    return used + [vars(module).get(name) for module in modules for name in names]


def _members(kind: type) -> dict[str, Any]:
    """A class's methods and attributes, less Python's own bookkeeping, such as `__module__`."""
    names = [name for name, each in vars(kind).items() if name[:2] != "__" or inspect.isfunction(each)]
    return {name: getattr(kind, name) for name in names}


def _parts_of_object(value: Any) -> list[Any]:
    if isinstance(getattr(value, "fingerprint", None), str):
        return [value.fingerprint]
    if dataclasses.is_dataclass(value):
        return [type(value), *(getattr(value, field.name, None) for field in dataclasses.fields(value))]
    try:
        reduced = value.__reduce_ex__(4)  # what pickle would keep
    except Exception:  # a lock, a file or the like, which is no setting
        return []
    if isinstance(reduced, str):
        return [reduced]
    return [list(part) if isinstance(part, Iterator) else part for part in reduced]


def _is_the_users(code: Any) -> bool:
    module = str(code.__name__ if inspect.ismodule(code) else code.__module__)
    is_library = "-packages" in str(getattr(sys.modules.get(module), "__file__", ""))
    return not (is_library or module.partition(".")[0] in (*sys.stdlib_module_names, "hexanalog"))
