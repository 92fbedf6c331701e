"""Telling whether a match that resumes has the same players, where their names can't."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from hexanalog.basics.fingerprint import fingerprint
from hexanalog.experiments.match.registry import Entrant
from hexanalog.machines.files.format_1 import design_in_matches
from hexanalog.machines.machine import Machine
from hexanalog.players.base import Player

# A player may count or cache as it plays, and is still the same. This leads back from its later state.
_before_playing: dict[str, str] = {}


@contextmanager
def identified(entrants: Sequence[Entrant], *, is_stored: bool) -> Iterator[dict[str, Any]]:
    """What a result file keeps of the players, while they play. Python objects are digested only for one."""
    names = {
        "machines": [each.machine and each.machine.name for each in entrants],
        "values": [_chosen_values(each) for each in entrants],
    }
    if not is_stored and any(isinstance(each.spec, Player) or _function(each) for each in entrants):
        yield names
        return
    before = [[_before_playing.get(part, part) for part in _fingerprints(each)] for each in entrants]
    try:
        yield {**names, "fingerprints": [fingerprint(parts) if parts else None for parts in before]}
    finally:
        for entrant, parts in zip(entrants, before, strict=True):
            _before_playing.update(zip(_fingerprints(entrant), parts, strict=True))


def _chosen_values(entrant: Entrant) -> list[float | None] | None:
    machine = entrant.playing_machine
    if machine is None or not machine.has_chosen_values:
        return None
    return [machine.chosen_ohms, machine.chosen_volts]


def _fingerprints(entrant: Entrant) -> list[str]:
    """Of its code and of its settings. There are none where the name says it all."""
    spec = entrant.spec
    machine = entrant.machine
    if isinstance(spec, Player):
        return [fingerprint(type(spec)), fingerprint(spec, without=type(spec))]
    if build := entrant.build:
        return [fingerprint([build.values, build.flaws.as_settings, *_machine_facts(entrant, build.machine)])]
    if machine and not (machine.is_standard and machine.design.is_standard):
        return [fingerprint(_machine_facts(entrant, machine))]
    return []


def _machine_facts(entrant: Entrant, machine: Machine) -> list[object]:
    return [design_in_matches(machine), machine.selector.name, _function(entrant)]


def _function(entrant: Entrant) -> object:
    return entrant.machine and getattr(entrant.machine.selector, "function", None)
