"""The names under which graph files and networkx keep a link's resistance and its name."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from hexanalog.basics.errors import notify
from hexanalog.basics.phrases import listing, quoted
from hexanalog.basics.quantities import parse_ohms
from hexanalog.formats.table import column_key
from hexanalog.games.graph import Link

# In order of preference.
OHMS_KEYS = ("ohms", "resistance", "r", "value", "weight", "v3", "x3")
NAME_KEYS = (
    "name",
    "link",
    "edge",
    "linkname",
    "edgename",
    "label",
    "ref",
    "reference",
    "designator",
    "part",
    "id",
)
UNIT_KEYS = ("unit", "units")
# How editors draw a link.
DRAWING_KEYS = (
    "color",
    "colour",
    "graphics",
    "labelgraphics",
    "type",
    "width",
    "style",
    "viz",
    "key",
    "networkxkey",
)
_UNIT = re.compile(
    r"(?:^|(?<=[\W_])|(?<=[a-z])(?=[KMk]))"
    r"(kilo?|mega?|milli|micro|[mkguµ]|)[ -]?(?:ohms?|Ω|\u2126)(?![a-z]| ?/| per\b)"
    r"|(?:[(\[]|(?<=^r)/|(?<=^resistance)/)([km])(?:[)\]]|$)",
    re.IGNORECASE,
)
_MARKED_VALUE = re.compile(r"\d[\d.,]* ?([kM]\d*|[kmM]?(?i:Ω|ohms?))")
_PREFIXES = {"kil": "k", "kilo": "k", "meg": "M", "mega": "M", "milli": "m", "micro": "u"}


class Graph(NamedTuple):
    """What a file holds. `labels` are other names for its nodes, such as those that an editor shows."""

    links: list[Link]
    nodes: tuple[str, ...] = ()
    labels: Mapping[str, str] = {}


@lru_cache(maxsize=256)
def attribute_key(title: str) -> tuple[str, str]:
    """A title's key, and its unit's prefix: `R [kΩ]` gives `ohms` and `k`."""
    if unit := _UNIT.search(title):
        prefix = unit[1] or unit[2] or ""
        return "ohms", _PREFIXES.get(prefix.lower(), prefix)
    key = column_key(title)
    return "ohms" if key in ("resistanceohms", "resistanceohm", "rohms", "rohm") else key, ""


def unit_prefix(word: str) -> str | None:
    """`k` for `kiloohm`, and None for a word that is no unit."""
    return attribute_key(word)[1] if _UNIT.fullmatch(word) else None


def link_from_attributes(
    tail: str, head: str, attributes: Mapping[Any, Any], where: str, name: str = ""
) -> Link:
    filled = {
        str(title): value for title, value in attributes.items() if value is not None and str(value).strip()
    }
    keys = {title: attribute_key(title)[0] for title in filled}
    # R1 names a part. As a value it would be 0.1 Ω, which nobody means by it in a list of links.
    parts = [
        title for title in filled if keys[title] in OHMS_KEYS and re.fullmatch(r"[Rr]\d+", str(filled[title]))
    ]
    values = [title for key in OHMS_KEYS for title in filled if keys[title] == key and title not in parts]
    names = [title for key in NAME_KEYS for title in filled if keys[title] == key] + parts
    units = [title for title in filled if keys[title] in UNIT_KEYS]
    if parts and not values:
        notify("A cell such as R1 is taken for a part's name, and not for a resistance. Write 0.1 for that.")
    used = (*values[:1], *names, *units)
    if unread := [title for title in filled if title not in used and keys[title] not in DRAWING_KEYS]:
        notify(f"These data of the links are not read: {listing(unread)}. The known ones are ohms and name.")
    if any(keys[title] == "label" and _MARKED_VALUE.fullmatch(str(filled[title])) for title in names):
        notify("A link's label is its name, though it looks like a resistance. Give resistances as ohms.")
    if values and re.search(r"\w\s*[(\[/]", values[0]) and not _UNIT.search(values[0]):
        notify(f"The unit in the title {quoted(values[0])} is not known, so the values are read as ohms.")
    names = [title for title in names if filled[title] != "NA"]  # R's word for an empty cell
    ohms = None
    if values:
        value = filled[values[0]]
        unit = "".join(str(filled[title]) for title in units) or attribute_key(values[0])[1]
        unit = attribute_key(unit)[1] if _UNIT.search(unit) else unit
        ohms = parse_ohms(f"{value}{unit}" if unit and str(value)[-1:].isdigit() else value, where)
    return Link(tail, head, ohms, str(filled[names[0]]) if names else name)
