"""A short digest of what a value holds, which is the same in every process. Pickles are not."""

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
    """A user's function or class counts with its code, and with the variables that the code uses."""
    # It holds the values too, so that no id is used again.
    known: dict[int, tuple[object, str]] = {id(without): (without, "left out")}

    def digest(value: Any, depth: int = 0) -> str:
        if value is None or isinstance(value, int | float | complex | str | bytes):
            return repr(value)
        if id(value) not in known:
            known[id(value)] = value, "a cycle"
            parts = [digest(part, depth + 1) for part in _parts(value)] if depth < _DEEPEST else []
            in_order = sorted(parts) if isinstance(value, Mapping | Set) else parts
            text = repr([type(value).__name__, *in_order])
            known[id(value)] = value, sha256(text.encode()).hexdigest()[:16]
        return known[id(value)][1]

    return digest([value])


def _parts(value: Any) -> Any:
    if isinstance(value, Mapping):
        return value.items()
    if isinstance(value, list | tuple | Set):
        return value
    if isinstance(value, np.ndarray):
        return value.tolist() if value.dtype == object else [value.shape, sha256(value.tobytes()).digest()]
    if isinstance(value, CodeType):
        inner = [name for code in value.co_consts if isinstance(code, CodeType) for name in _parts(code)[0]]
        return [[*value.co_names, *inner], value.co_code, value.co_consts]
    if inspect.isfunction(value) and _is_the_users(value):
        names = _parts(value.__code__)[0]
        used = [value.__globals__.get(name) for name in names]
        modules = [each for each in used if inspect.ismodule(each) and _is_the_users(each)]
        used += [vars(module).get(name) for module in modules for name in names]
        cells = [cell.cell_contents for cell in value.__closure__ or () if "empty" not in repr(cell)]
        return [value.__code__, value.__defaults__, value.__kwdefaults__, cells, used]
    if inspect.isclass(value) and _is_the_users(value):
        names = [name for name, each in vars(value).items() if name[:2] != "__" or inspect.isfunction(each)]
        return [value.__name__, value.__bases__, {name: getattr(value, name) for name in names}]
    if inspect.isclass(value) or inspect.ismodule(value) or isinstance(value, FunctionType | np.ufunc):
        return [value.__name__]
    if inspect.ismethod(value):
        return [value.__func__, value.__self__]
    if isinstance(value, property) or inspect.isfunction(getattr(value, "__wrapped__", None)):
        return [value.fget if isinstance(value, property) else value.__wrapped__]
    if isinstance(getattr(value, "fingerprint", None), str):
        return [value.fingerprint]
    if dataclasses.is_dataclass(value):
        return [type(value), *(getattr(value, field.name, None) for field in dataclasses.fields(value))]
    try:
        reduced = value.__reduce_ex__(4)
    except Exception:  # a lock, a file or the like, which is no setting
        return []
    if isinstance(reduced, str):
        return [reduced]
    return [list(part) if isinstance(part, Iterator) else part for part in reduced]


def _is_the_users(code: Any) -> bool:
    module = str(code.__name__ if inspect.ismodule(code) else code.__module__)
    is_library = "-packages" in str(getattr(sys.modules.get(module), "__file__", ""))
    return not (is_library or module.partition(".")[0] in (*sys.stdlib_module_names, "hexanalog"))
