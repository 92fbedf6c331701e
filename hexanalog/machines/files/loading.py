"""A machine from its file. Whatever the file leaves out is as in the standard machine."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from hexanalog.basics.errors import InputError, check_format, if_malformed, too_large, whole_number
from hexanalog.basics.phrases import quoted
from hexanalog.basics.quantities import parse_ohms, parse_volts, si
from hexanalog.circuits.deck import MAX_DECK_NODES
from hexanalog.circuits.wiring import Kind, Wiring
from hexanalog.formats.position_json import game_from_json
from hexanalog.games.base import Game
from hexanalog.games.switching import SwitchingGame
from hexanalog.machines.design import Design
from hexanalog.machines.files.branches import read_wiring
from hexanalog.machines.files.entries import (
    FORMAT_VERSION,
    KIND,
    Entries,
    as_json,
    entry,
    known_entries,
    parse_json,
)
from hexanalog.machines.files.format_1 import check_multiples, migrated
from hexanalog.machines.files.terms import read_meters
from hexanalog.machines.machine import CHANGED_NAME, STANDARD_NAME, Machine, check_same_game
from hexanalog.machines.selectors.base import Selector
from hexanalog.machines.selectors.function import FunctionSelector
from hexanalog.machines.selectors.registry import named_selector
from hexanalog.machines.standard import standard_machine
from hexanalog.machines.values import Values

MAX_MACHINE_BYTES = 100_000_000
_ABOUT_THE_FILE = ("format", "kind", "name", "machine")
_ABOUT_THE_GAME = ("game", "first", "graph")
_ABOUT_THE_CIRCUIT = ("ohms", "volts", "selector", "ground", "nodes", "branches", "meters", "parts")
_KEYS = (*_ABOUT_THE_FILE, *_ABOUT_THE_GAME, *_ABOUT_THE_CIRCUIT)


def machine_from_text(
    text: str, game: Game | None, name: str, *, ohms: float | None = None, most_sites: int = MAX_DECK_NODES
) -> Machine:
    """The machine that a file holds, with the file's own values.

    Args:
        text: The file's JSON.
        game: The game that it must be for. Without one, it is for the game that it names.
        name: Its name, if the file gives none.
        ohms: The standard resistor beside which a file of format 1 is migrated, if it needs one.
        most_sites: A larger game is refused.
    """
    stored = _machine_entries(parse_json(text))
    game = _read_game(stored, game)
    if len(game.site_names) > most_sites:
        raise too_large(game.name, f"the limit is {most_sites:,} sites")
    return _machine_of(stored, game, name, ohms)


def machine_from_dict(given: Mapping[str, Any], game: Game, name: str, ohms: float | None = None) -> Machine:
    """The same from Python. The entries need no game and no format, and a selector may be a function."""
    entries = {"format": FORMAT_VERSION, **given}
    function = entries.pop("selector") if callable(entries.get("selector")) else None
    stored = _machine_entries(as_json(entries))
    if "game" in stored:
        _read_game(stored, game)
    machine = _machine_of(stored, game, name, ohms)
    return machine.with_selector(function) if function else machine


def _machine_of(stored: Entries, game: Game, name: str, ohms: float | None) -> Machine:
    """`name` serves if the file gives none, and `ohms` is for migrating format 1."""
    standard = standard_machine(game).at(_read_values(stored))
    machine = _read_machine(stored, standard)
    if "format" not in stored and "ohms" not in stored:
        check_multiples(machine, stored, ohms)
    if _format_of(stored) == 1:
        machine = migrated(machine, stored, ohms)
    else:
        machine = _with_the_volts_of_its_sources(machine)
    name = entry(stored, "machine", str, name)
    name = entry(stored, "name", str, name)  # it wins, if the file has both
    return _named(machine, name)


def _machine_entries(stored: Any) -> Entries:
    is_machine = isinstance(stored, dict) and stored.get("kind", KIND) == KIND
    if not is_machine or "moves" in stored or "position" in stored:
        raise InputError("it is not a machine's file. `hexanalog machine GAME -o FILE` writes one.")
    check_format(_format_of(stored), FORMAT_VERSION)
    entries = known_entries(stored, _KEYS)
    if _format_of(entries) == 1 and _has_values(entries):
        raise InputError(
            "a file of format 1 has no ohms or volts of its own. To give it some, write it again with "
            "`hexanalog machine GAME --machine FILE --ohms 10k -o NEW_FILE`."
        )
    return entries


def _has_values(stored: Entries) -> bool:
    return "ohms" in stored or "volts" in stored


def _format_of(stored: Entries) -> int:
    """A file that is typed may leave its format out. Only format 2 has a standard resistor or a supply."""
    implied = 2 if _has_values(stored) else 1
    return whole_number(stored.get("format", implied), "its format", 1)


def _read_game(stored: Entries, wanted: Game | None) -> Game:
    """The wanted game, once the file is seen to be for it. If none is wanted, the file's own."""
    entry(stored, "game", str)  # refuses a file that names no game
    with if_malformed("its game or its graph is damaged."):
        own = game_from_json(stored)
    if wanted is None:
        return own
    if isinstance(own, SwitchingGame) and isinstance(wanted, SwitchingGame):
        own = replace(own, first=wanted.first)  # the file names the players, so either may start
    check_same_game(own, wanted, "it")
    return wanted


def _read_values(stored: Entries) -> Values:
    ohms = stored.get("ohms")
    volts = stored.get("volts")
    return Values(
        ohms=None if ohms is None else parse_ohms(ohms, "ohms"),
        volts=None if volts is None else parse_volts(volts, "volts"),
    )


def _read_machine(stored: Entries, standard: Machine) -> Machine:
    wiring, non_linear_parts = (
        read_wiring(stored, standard) if "branches" in stored else (standard.wiring, {})
    )
    ground = wiring.nodes[wiring.ground]
    if entry(stored, "ground", str, ground) != ground:
        raise InputError(f"ground is {quoted(ground)}, unless the file has branches of its own.")
    meters = read_meters(entry(stored, "meters", dict, {}), standard, wiring)

    is_wired_alike = not non_linear_parts and _have_same_shape(wiring, standard.wiring)
    is_read_alike = meters.plain == standard.meters.plain and bool((meters.at == standard.meters.at).all())
    design = Design.of(
        wiring,
        meters,
        has_standard_branches=is_wired_alike,
        has_standard_meters=is_wired_alike and is_read_alike,
    )
    machine = replace(
        standard.with_name(CHANGED_NAME),
        design=replace(design, parts=non_linear_parts),
        selector=_read_selector(stored, standard),
    )
    other_resistor_values = entry(stored, "parts", dict, {})
    return machine.with_parts(other_resistor_values)


def _read_selector(stored: Entries, standard: Machine) -> Selector[Game]:
    name = entry(stored, "selector", str, standard.selector.name)
    if name == FunctionSelector.name:
        return FunctionSelector(standard.game, None)
    return named_selector(standard.game, name)


def _have_same_shape(one: Wiring, other: Wiring) -> bool:
    return len(one.kind) == len(other.kind) and _shape(one) == _shape(other)


def _shape(wiring: Wiring) -> list[object]:
    """All that stays the same when resistors get other values, or the whole supply does."""
    highest = wiring.value[wiring.supply]
    shape: list[object] = list(wiring.nodes)
    for branch in wiring.branches():
        share = branch.value / highest if branch.kind == Kind.SOURCE else 0
        shape.append(branch._replace(value=share))
    return shape


def _with_the_volts_of_its_sources(machine: Machine) -> Machine:
    """A file may give its supply in its branches, as `volts`, or in both ways alike."""
    highest = float(machine.wiring.value[machine.wiring.supply])
    if highest == machine.volts:
        return machine
    if machine.chosen_volts is not None:
        raise InputError(
            f"volts is {si(machine.volts, 'V')}, but the highest source among the branches has "
            f"{si(highest, 'V')}. Give both the same value, or take volts out."
        )
    return replace(machine, chosen_volts=highest)


def _named(machine: Machine, name: str) -> Machine:
    """Only the unchanged machine is called standard."""
    if name != STANDARD_NAME:
        return machine.with_name(name)
    standard = standard_machine(machine.game).at(Values(machine.chosen_ohms, machine.chosen_volts))
    is_unchanged = machine.design == standard.design and machine.selector == standard.selector
    return standard if is_unchanged else machine
