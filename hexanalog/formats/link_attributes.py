"""The names under which graph files and networkx keep a link's resistance and its name."""

import re
from collections.abc import Mapping
from typing import Any

from hexanalog.basics.quantities import parse_ohms
from hexanalog.formats.table import column_key
from hexanalog.games.graph import Link

# In order of preference.
OHMS_KEYS = (
    "ohms",
    "ohm",
    "resistance",
    "resistanceohms",
    "resistanceohm",
    "rohms",
    "rohm",
    "ω",
    "r",
    "value",
    "weight",
)
NAME_KEYS = ("name", "link", "edge", "linkname", "edgename", "label", "id")


def ohms_prefix(title: str) -> str:
    """The k of `R [kΩ]`."""
    unit = re.search(r"[(\[/]\s*([mkKMG])\s*(?:[Oo]hm|Ω|\u2126)", title)
    return unit[1] if unit else ""


def link_from_attributes(
    tail: str, head: str, attributes: Mapping[Any, Any], where: str, name: str = ""
) -> Link:
    filled = {
        column_key(str(key)): _with_prefix(value, str(key))
        for key, value in attributes.items()
        if value is not None and str(value).strip()
    }
    ohms = next((parse_ohms(filled[key], where) for key in OHMS_KEYS if key in filled), None)
    return Link(tail, head, ohms, next((str(filled[key]) for key in NAME_KEYS if key in filled), name))


def _with_prefix(value: Any, title: str) -> Any:
    prefix = ohms_prefix(title)
    return f"{value}{prefix}" if prefix and str(value)[-1:].isdigit() else value
