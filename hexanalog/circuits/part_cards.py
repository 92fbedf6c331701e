"""Parts of the catalogue as lines of a deck."""

from collections.abc import Iterable, Sequence

from hexanalog.circuits.catalogue.part_type import PartType, Rails
from hexanalog.circuits.part import Part


def part_card(part: Part) -> str:
    """Its name, its nets, its model's name if it has one, and its value."""
    words = [part.name, *part.nets]
    if part.type.model and part.type.model.name:
        words.append(part.type.model.name)
    if isinstance(part.value, str):
        words.append(part.value)
    elif part.value is not None:
        words.append(repr(part.value).removesuffix(".0"))
    return " ".join(words)


def definitions(part_types: Iterable[PartType], rails: Rails) -> dict[str, Sequence[str]]:
    """The lines that define these types, under a heading for each."""
    sections: dict[str, Sequence[str]] = {}
    written: set[str] = set()
    for part_type in dict.fromkeys(part_types):
        if part_type.model is None:
            continue
        lines = [line for line in part_type.model.lines(rails) if line not in written]
        sections[f"{part_type.description}."] = lines
        # Types may share a `.model`, and SPICE wants it once.
        written.update(line for line in lines if line.startswith(".model"))
    return sections
