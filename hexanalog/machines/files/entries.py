"""The entries of a machine's JSON. Each is used or refused, since a slip would give another machine."""

import json
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeVar

import numpy as np

from hexanalog.basics.errors import InputError, check_text, if_malformed
from hexanalog.basics.phrases import quoted, suggestion
from hexanalog.formats.json_syntax import syntax_error
from hexanalog.games.base import Game

FORMAT_VERSION = 2
KIND = "hexanalog machine"

Entries = Mapping[str, Any]
Value = TypeVar("Value")

_JSON_WORDS: dict[type, str] = {str: "text in quotation marks", list: "a list in [ ]", dict: "entries in { }"}


def state_names(game: Game) -> tuple[str, ...]:
    """What a file calls each state of a site."""
    return ("free", *game.players)


def parse_json(text: str) -> Any:
    with if_malformed("this JSON is too deep or too long."):
        try:
            return json.loads(text, object_pairs_hook=_without_repeats)
        except json.JSONDecodeError as error:
            raise syntax_error(error) from None


def as_json(value: Any) -> Any:
    """Python's values as a file would give them: any collection as a list, and any number as a plain one."""
    if type(value) in (str, float, int) or value is None:
        return value
    if isinstance(value, Mapping):
        return {str(key): as_json(item) for key, item in value.items()}
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, np.ndarray):
        return as_json(value.tolist())
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return [as_json(item) for item in value]
    return float(value) if isinstance(value, Fraction | Decimal) else value


def known_entries(given: Any, known: Collection[str]) -> dict[str, Any]:
    """With their keys in small letters. JSON has no comments, so `note` stands in for one."""
    if not isinstance(given, dict):
        raise InputError(f"expected {_JSON_WORDS[dict]}, not {quoted(given)}.")
    pairs = [(key.strip().lower(), value) for key, value in given.items() if key != "note"]
    entries = _without_repeats(pairs)
    for key in entries:
        if key not in known:
            raise InputError(f"{quoted(key)} is not one of {', '.join(known)}.{suggestion(key, known)}")
    return entries


def entry(given: Entries, key: str, kind: type[Value], default: Value | None = None) -> Value:
    """An entry of this kind. Without a default, it must be there."""
    value = given.get(key, default)
    if not isinstance(value, kind) or value == "":
        found = f"not {quoted(value)}" if key in given else "but is missing"
        raise InputError(f"{key} must be {_JSON_WORDS[kind]}, {found}.")
    if isinstance(value, str):
        check_text(value, key)
    return value


def number(value: Any, what: str, most: float) -> float:
    if type(value) not in (int, float) or not abs(value) <= most:
        raise InputError(f"{what} must be a number from {-most:g} to {most:g}, not {quoted(value)}.")
    return float(value)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    entries = dict(pairs)
    if len(entries) < len(pairs):
        [(repeated, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(f"{quoted(repeated)} is given twice.")
    return entries
