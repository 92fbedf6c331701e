"""A machine from its JSON file. Every entry is used or refused, since a slip would give another machine."""

import json
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any, TypeVar

from hexanalog.basics.errors import (
    InputError,
    check_format,
    found_in,
    if_malformed,
    too_large,
    whole_number,
)
from hexanalog.basics.names import Names
from hexanalog.basics.phrases import listing, printable, quoted, suggestion
from hexanalog.circuits.circuit import kind_of
from hexanalog.circuits.deck import MAX_DECK_NODES
from hexanalog.circuits.wiring import Branch, Condition, Kind, Wiring
from hexanalog.formats.position_json import game_from_json
from hexanalog.games.base import Game
from hexanalog.games.switching import SwitchingGame
from hexanalog.machines.machine import CHANGED_NAME, STANDARD_NAME, Design, Machine, resistor_value
from hexanalog.machines.meters import QUANTITIES, VOLTAGE, Meters, Term
from hexanalog.machines.selectors.function import FunctionSelector
from hexanalog.machines.selectors.registry import named_selector
from hexanalog.machines.standard import standard_machine

FORMAT_VERSION, KIND = 1, "hexanalog machine"
MAX_MACHINE_BYTES, MAX_CONDITIONS = 100_000_000, 16
_KEYS = (
    "format",
    "kind",
    "name",
    "machine",
    "game",
    "first",
    "graph",
    "selector",
    "ground",
    "branches",
    "meters",
    "parts",
)
_JSON_WORDS: dict[type, str] = {str: "text in quotation marks", list: "a list in [ ]", dict: "entries in { }"}

Value = TypeVar("Value")


class OtherGameError(InputError):
    """A machine is asked to play a game that it wasn't wired for."""


def state_names(game: Game) -> tuple[str, ...]:
    return ("free", *game.players)


def check_same_game(own: Game, game: Game, what: str) -> None:
    if own != game:
        names = [printable(" ".join([each.name, *each.options])) for each in (own, game)]
        other = "this graph, whose links differ" if names[0] == names[1] else names[1]
        raise OtherGameError(f"{what} is for {names[0]}, not for {other}.")


def machine_from_text(text: str, game: Game | None, name: str, most_sites: int = MAX_DECK_NODES) -> Machine:
    """What the file leaves out is as in the standard machine. `name` serves if it gives none."""
    with if_malformed("this JSON is too deep or too long."):
        try:
            stored = json.loads(text, object_pairs_hook=_without_repeats)
        except json.JSONDecodeError as error:
            where = f"line {error.lineno}, column {error.colno}"
            raise InputError(f"{where}: this is not JSON. {error.msg}.") from None
    if (
        not isinstance(stored, dict)
        or stored.get("kind", KIND) != KIND
        or {"moves", "position"} & set(stored)
    ):
        raise InputError("it is not a machine's file. `hexanalog machine GAME -o FILE` writes one.")
    check_format(whole_number(stored.get("format", FORMAT_VERSION), "its format", 1), FORMAT_VERSION)
    stored = _entries(stored, _KEYS)
    standard = standard_machine(game := _game(stored, game))
    if len(game.site_names) > most_sites:
        raise too_large(game.name, f"the limit is {most_sites:,} sites")

    wiring = _wiring(stored, standard) if "branches" in stored else standard.wiring
    if _get(stored, "ground", str, ground := wiring.nodes[wiring.ground]) != ground:
        raise InputError(f"ground is {quoted(ground)}, unless the file has branches of its own.")
    given = _get(stored, "meters", dict, {})
    own = set(map(game.site_index, given))
    quantity, pattern = ("voltage", "{}") if standard.meters.plain == VOLTAGE else ("current", "R_{}")
    usual = {site: [{quantity: pattern.format(site)}] for at, site in enumerate(game.sites) if at not in own}
    meters = Meters.from_terms(list(_terms(given | usual, game, wiring)))
    shapes = [
        [branch._replace(value=0) if branch.kind == Kind.RESISTOR else branch for branch in each.branches()]
        for each in (wiring, standard.wiring)
    ]
    is_usual = shapes[0] == shapes[1] and list(wiring.nodes) == list(standard.wiring.nodes)
    rule = _get(stored, "selector", str, standard.selector.name)
    selector = FunctionSelector(game, None) if rule == FunctionSelector.name else named_selector(game, rule)
    reads_alike = meters.plain == standard.meters.plain and (meters.at == standard.meters.at).all()
    design = Design.of(wiring, meters, standard.design.switch_note * is_usual, is_usual and bool(reads_alike))
    found = Machine(game, CHANGED_NAME, design, selector).with_parts(_get(stored, "parts", dict, {}))
    if (name := _get(stored, "name", str, _get(stored, "machine", str, name))) != STANDARD_NAME:
        return found.with_name(name)
    return standard if (found.design, found.selector) == (standard.design, standard.selector) else found


def _game(stored: Mapping[str, Any], wanted: Game | None) -> Game:
    _get(stored, "game", str)
    with if_malformed("its game or its graph is damaged."):
        own = game_from_json(stored)
    if isinstance(own, SwitchingGame) and isinstance(wanted, SwitchingGame):
        own = replace(own, first=wanted.first)  # the file names the players, so either may start
    check_same_game(own, wanted or own, "it")
    return wanted or own


def _wiring(stored: Mapping[str, Any], standard: Machine) -> Wiring:
    usual, game = standard.wiring, standard.game
    ground, rows = _get(stored, "ground", str, usual.nodes[usual.ground]), []
    for number, given in enumerate(_get(stored, "branches", list), start=1):
        with found_in(f"branch {quoted(given.get('name', number)) if isinstance(given, dict) else number}"):
            entries = _entries(given, ("name", "from", "to", "ohms", "volts", "when"))
            rows.append(_branch(entries, game, ground))
    uses = Counter(node for row in rows for node in row[1:3])
    # A graph's nodes belong to its picture, even those that no branch touches.
    kept = [node for node in usual.nodes if node in uses or isinstance(game, SwitchingGame)]
    number_of = {node: index for index, node in enumerate(dict.fromkeys([*kept, *uses]))}
    for name, node in ((row[0], end) for row in rows for end in row[1:3]):
        if uses[node] == 1 and node != ground and usual.nodes.find(node) is None:
            hint = suggestion(node, [other for other in uses if other != node][:2000])
            raise InputError(f"only branch {quoted(name)} touches node {quoted(node)}.{hint}")
    branches = [
        Branch(name, kind_of(name, value), number_of[tail], number_of[head], value, when)
        for name, tail, head, value, when in rows
    ]
    _check_together(branches)
    return Wiring.from_branches(Names.listed(list(number_of)), number_of[ground], branches)


def _branch(
    given: Mapping[str, Any], game: Game, ground: str
) -> tuple[str, str, str, float, tuple[Condition, ...]]:
    name, tail, head = (_get(given, key, str) for key in ("name", "from", "to"))
    if {"ohms", "volts"} & set(given) != {{"r": "ohms", "v": "volts"}.get(name[:1].lower())}:
        raise InputError(
            "a resistor's name starts with R, and it has ohms. Any other's with V, and it has volts."
        )
    value = resistor_value(given["ohms"], name) if "ohms" in given else _number(given["volts"], "volts", 1e6)
    when: dict[int, int] = {}
    for site, states in _get(given, "when", dict, {}).items():
        listed = states if isinstance(states, list) else [states]
        names = _entries(dict.fromkeys(map(str, listed)), state_names(game))
        if not names or game.site_index(site) in when or len(when) == MAX_CONDITIONS:
            raise InputError(
                f"when takes up to {MAX_CONDITIONS} sites, each once and with a state. See {quoted(site)}."
            )
        when[game.site_index(site)] = sum(1 << state_names(game).index(state) for state in names)
    if kind_of(name, value) == Kind.SOURCE and (when or head != ground or tail == ground):
        raise InputError(
            f"a source runs from its rail to ground, {quoted(ground)}, and has no switch. "
            "To switch one, put a short of 0 volts in series."
        )
    return name, tail, head, value, tuple(Condition(*pair) for pair in when.items())


def _check_together(branches: Sequence[Branch]) -> None:
    sources = [branch for branch in branches if branch.kind == Kind.SOURCE]
    if not any(each.value > 0 for each in sources) or len({each.tail for each in sources}) < len(sources):
        raise InputError("a machine needs a source of more than 0 volts, and each source a node of its own.")
    namesakes: dict[str, list[Branch]] = {}
    for branch in branches:
        namesakes.setdefault(branch.name, []).append(branch)
    for one, other in (pair for same in namesakes.values() for pair in combinations(same, 2)):
        can_meet = all(states & dict(other.when).get(site, states) for site, states in one.when)
        if one.kind != Kind.SHORT or can_meet:
            raise InputError(
                f"two branches are named {quoted(one.name)}. Only shorts that never close together may be."
            )


def _terms(meters: Mapping[str, Any], game: Game, wiring: Wiring) -> Iterator[Term]:
    uses = Counter(map(game.site_index, meters))
    if odd := [name for site, name in enumerate(game.sites) if uses[site] != 1]:
        raise InputError(f"{listing(odd)} has two meters.")
    for site, terms in meters.items():
        with found_in(f"the meter of {quoted(site)}"):
            for term in terms if terms and isinstance(terms, list) else [terms]:
                yield _term(game.site_index(site), _entries(term, (*QUANTITIES, "weight")), game, wiring)


def _term(site: int, given: Mapping[str, Any], game: Game, wiring: Wiring) -> Term:
    if len(named := [index for index, key in enumerate(QUANTITIES) if key in given]) != 1:
        raise InputError("each term has one of voltage, drop and current.")
    name = _get(given, QUANTITIES[named[0]], str)
    places = wiring.nodes if named[0] == VOLTAGE else wiring.names
    if (at := places.find(name)) is None:
        noun = "node" if named[0] == VOLTAGE else "branch"
        raise InputError(f"there is no {noun} {quoted(name)}.{suggestion(name, list(places)[:5000])}")
    if named[0] != VOLTAGE and wiring.kind[at] != Kind.RESISTOR:
        raise InputError(f"a {QUANTITIES[named[0]]} is read at a resistor, and {quoted(name)} is none.")
    weight = given.get("weight", 1)
    by_side = (
        _entries(weight, game.players) if isinstance(weight, dict) else dict.fromkeys(game.players, weight)
    )
    first, second = (_number(by_side.get(side), f"the weight for {side}", 1e12) for side in game.players)
    return Term(site, named[0], at, (first, second))


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(entries := dict(pairs)) < len(pairs):
        raise InputError(f"{quoted(Counter(key for key, _ in pairs).most_common(1)[0][0])} is given twice.")
    return entries


def _entries(given: Any, known: Collection[str]) -> dict[str, Any]:
    """With their keys in small letters. JSON has no comments, so `note` stands in for one."""
    if not isinstance(given, dict):
        raise InputError(f"expected {_JSON_WORDS[dict]}, not {quoted(given)}.")
    entries = _without_repeats([(key.strip().lower(), given[key]) for key in given if key != "note"])
    for key in (key for key in entries if key not in known):
        raise InputError(f"{quoted(key)} is not one of {', '.join(known)}.{suggestion(key, known)}")
    return entries


def _get(given: Mapping[str, Any], key: str, kind: type[Value], default: Value | None = None) -> Value:
    if not isinstance(value := given.get(key, default), kind) or value == "":
        found = f"not {quoted(value)}" if key in given else "but is missing"
        raise InputError(f"{key} must be {_JSON_WORDS[kind]}, {found}.")
    return value


def _number(value: Any, what: str, most: float) -> float:
    if type(value) not in (int, float) or not abs(value) <= most:
        raise InputError(f"{what} must be a number from {-most:g} to {most:g}, not {quoted(value)}.")
    return float(value)
