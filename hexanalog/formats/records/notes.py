"""What a record says beside its moves: names, dates, comments and variations."""

from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from hexanalog.games.position import Position

Properties = Mapping[str, Sequence[str]]
"""As in SGF, whatever the record's own format: `{"PB": ["Ann"], "C": ["A comment"]}`."""


class Notes(NamedTuple):
    """For one position of a game. `variations` is the SGF of the other ways to go on from it."""

    properties: Properties = MappingProxyType({})
    variations: str = ""


class Annotations(NamedTuple):
    """A record's notes, with the game that they belong to."""

    about: Properties
    """The players' names, the date, the result and the like."""
    origin: Position
    moves: tuple[str, ...]
    notes: list[Notes]
    """An entry for the start, and one for each move."""
    unkept: tuple[str, ...] = ()
    """What no record that we write can hold."""


def merged(notes: Sequence[Notes]) -> Notes:
    """As one node's. Comments are joined, and so are labels. Of any other property the last stands."""
    properties: dict[str, Sequence[str]] = {}
    for each in notes:
        for name, values in each.properties.items():
            if name == "C" and name in properties:
                properties[name] = ["\n\n".join([*properties[name], *values])]
            elif name == "LB" and name in properties:
                properties[name] = _one_label_each([*properties[name], *values])
            else:
                properties[name] = values
    return Notes(properties, "".join(each.variations for each in notes))


def _one_label_each(labels: Iterable[str]) -> list[str]:
    """A label is `c3:text`, and SGF allows a cell only one."""
    by_cell: dict[str, str] = {}
    for label in labels:
        by_cell.setdefault(label.partition(":")[0].lower(), label)
    return list(by_cell.values())


def kept_about(position: Position) -> Properties:
    """What the position's record said of the game. Its result holds only for its own moves."""
    record: Annotations | None = position.annotations
    if record is None:
        return {}
    if (record.origin, record.moves) == (position.origin, position.moves):
        return record.about
    return without_result(record.about)


def without_result(about: Properties) -> Properties:
    return {name: values for name, values in about.items() if name != "RE"}


def kept_notes(position: Position) -> list[Notes]:
    """The notes of the position's record, up to the move at which the two part."""
    record: Annotations | None = position.annotations
    if record is None or record.origin != position.origin:
        return []
    shared = 0
    for recorded, played in zip(record.moves, position.moves, strict=False):
        if recorded != played:
            break
        shared += 1
    return record.notes[: shared + 1]
