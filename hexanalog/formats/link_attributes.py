"""The names under which graph files and networkx keep a link's resistance and its name."""

from collections.abc import Mapping
from typing import Any

from hexanalog.basics.quantities import parse_ohms
from hexanalog.games.graph import Link

# In order of preference.
OHMS_KEYS = ("ohms", "ohm", "resistance", "resistanceohms", "resistanceohm", "ω", "r", "value", "weight")
NAME_KEYS = ("name", "link", "edge", "linkname", "edgename", "label", "id")


def link_from_attributes(
    tail: str, head: str, attributes: Mapping[Any, Any], where: str, name: str = ""
) -> Link:
    filled = {
        str(key).casefold(): value
        for key, value in attributes.items()
        if value is not None and str(value).strip()
    }
    ohms = next((parse_ohms(filled[key], where) for key in OHMS_KEYS if key in filled), None)
    return Link(tail, head, ohms, next((str(filled[key]) for key in NAME_KEYS if key in filled), name))
