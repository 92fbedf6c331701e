"""The wiring that a machine's file gives as `branches`."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Any, NamedTuple

from hexanalog.basics.errors import InputError, found_in
from hexanalog.basics.names import Names
from hexanalog.basics.phrases import quoted, suggestion
from hexanalog.basics.quantities import parse_ohms
from hexanalog.circuits.catalogue.basic import LED
from hexanalog.circuits.catalogue.non_linear import BULB, DIODE
from hexanalog.circuits.catalogue.part_type import PartType
from hexanalog.circuits.circuit import kind_of
from hexanalog.circuits.wiring import ALWAYS, Branch, Condition, Kind, Wiring
from hexanalog.games.base import Game
from hexanalog.games.switching import SwitchingGame
from hexanalog.machines.files.entries import Entries, entry, known_entries, number, state_names
from hexanalog.machines.machine import Machine

MAX_CONDITIONS = 16
_KEYS = ("name", "from", "to", "ohms", "volts", "part", "when")
_PARTS = {part.name: part for part in (DIODE, LED, BULB)}
_MOST_VOLTS = 1e6
_MOST_NAMES_FOR_A_HINT = 2000


class _NamedBranch(NamedTuple):
    """A branch whose nodes have no numbers yet."""

    name: str
    tail: str
    head: str
    value: float
    when: tuple[Condition, ...]
    part: PartType | None

    @property
    def kind(self) -> Kind:
        return Kind.RESISTOR if self.part else kind_of(self.name, self.value)


def read_wiring(stored: Entries, standard: Machine) -> tuple[Wiring, dict[int, PartType]]:
    """The wiring, and the type of each diode, LED or bulb by its branch's number."""
    usual = standard.wiring
    ground = entry(stored, "ground", str, usual.nodes[usual.ground])
    named = []
    for place, given in enumerate(entry(stored, "branches", list), start=1):
        label = quoted(given.get("name", place)) if isinstance(given, dict) else place
        with found_in(f"branch {label}"):
            named.append(_read_branch(known_entries(given, _KEYS), standard.game, ground))
    _check_dead_ends(named, ground, usual)
    _check_sources(named)
    _check_namesakes(named)

    ends = [node for branch in named for node in (branch.tail, branch.head)]
    nodes = _as_listed(nodes_in_order(ends, standard), entry(stored, "nodes", list, []))
    number_of = {node: index for index, node in enumerate(nodes)}
    branches = [
        Branch(each.name, each.kind, number_of[each.tail], number_of[each.head], each.value, each.when)
        for each in named
    ]
    parts = {index: each.part for index, each in enumerate(named) if each.part}
    return Wiring.from_branches(Names.listed(nodes), number_of[ground], branches), parts


def _read_branch(given: Entries, game: Game, ground: str) -> _NamedBranch:
    name = entry(given, "name", str)
    tail = entry(given, "from", str)
    head = entry(given, "to", str)
    part = _read_part(given) if "part" in given else None
    value = 0.0 if part else _read_value(given, name)
    when = _read_conditions(entry(given, "when", dict, {}), game)
    branch = _NamedBranch(name, tail, head, value, when, part)
    if branch.kind == Kind.SOURCE and (when or head != ground or tail == ground):
        raise InputError(
            f"a source runs from its rail to ground, {quoted(ground)}, and has no switch. "
            "To switch one, put a short of 0 volts in series."
        )
    return branch


def _read_part(given: Entries) -> PartType:
    name = entry(given, "part", str).strip().lower()
    if name not in _PARTS:
        raise InputError(
            f"part must be one of {', '.join(_PARTS)}, not {quoted(name)}.{suggestion(name, _PARTS)}"
        )
    if "ohms" in given or "volts" in given:
        raise InputError("a part has no ohms or volts. To give it a resistor, put another branch in series.")
    return _PARTS[name]


def _read_value(given: Entries, name: str) -> float:
    letter = name[0].lower()
    if letter == "r" and "ohms" in given and "volts" not in given:
        return parse_ohms(given["ohms"], "ohms")
    if letter == "v" and "volts" in given and "ohms" not in given:
        return number(given["volts"], "volts", _MOST_VOLTS)
    raise InputError(
        "a resistor's name starts with R, and it has ohms. A source's or a short's starts with V, and it has "
        "volts. Any other branch has a part."
    )


def _read_conditions(given: dict[str, Any], game: Game) -> tuple[Condition, ...]:
    """From a branch's `when`, which gives each site the state, or the states, that close its switch."""
    states_of: dict[int, int] = {}  # for each site, a bit for each such state
    for name, states in given.items():
        listed = states if isinstance(states, list) else [states]
        # As the keys of entries, the states get the same check of their spelling.
        closing = known_entries(dict.fromkeys(map(str, listed)), state_names(game))
        site = game.site_index(name)
        if not closing or site in states_of or len(states_of) == MAX_CONDITIONS:
            raise InputError(
                f"when takes up to {MAX_CONDITIONS} sites, each once and with a state. See {quoted(name)}."
            )
        states_of[site] = sum(1 << state_names(game).index(state) for state in closing)
    return tuple(Condition(site, states) for site, states in states_of.items())


def nodes_in_order(ends: Iterable[str], standard: Machine) -> list[str]:
    """The standard machine's come first, in its order, and then the others as the branches reach them."""
    touched = dict.fromkeys(ends)
    # A graph's nodes belong to its picture, even those that no branch touches.
    keeps_all = isinstance(standard.game, SwitchingGame)
    usual = [node for node in standard.wiring.nodes if keeps_all or node in touched]
    return list(dict.fromkeys([*usual, *touched]))


def _as_listed(nodes: list[str], listed: list[Any]) -> list[str]:
    """Those that the file lists come first. One that no branch touches any more is passed over."""
    known = set(nodes)
    first = [node for node in map(str, listed) if node in known]
    return list(dict.fromkeys([*first, *nodes]))


def _check_dead_ends(branches: Sequence[_NamedBranch], ground: str, usual: Wiring) -> None:
    """A new node that only one branch touches is most likely a mistyped name."""
    uses = Counter(node for branch in branches for node in (branch.tail, branch.head))
    for branch in branches:
        for node in (branch.tail, branch.head):
            if uses[node] == 1 and node != ground and usual.nodes.find(node) is None:
                others = [other for other in uses if other != node]
                hint = suggestion(node, others[:_MOST_NAMES_FOR_A_HINT])
                raise InputError(f"only branch {quoted(branch.name)} touches node {quoted(node)}.{hint}")


def _check_sources(branches: Sequence[_NamedBranch]) -> None:
    sources = [branch for branch in branches if branch.kind == Kind.SOURCE]
    rails = {source.tail for source in sources}
    if not any(source.value > 0 for source in sources) or len(rails) < len(sources):
        raise InputError("a machine needs a source of more than 0 volts, and each source a node of its own.")


def _check_namesakes(branches: Sequence[_NamedBranch]) -> None:
    by_name = defaultdict(list)
    for branch in branches:
        by_name[branch.name].append(branch)
    for name, namesakes in by_name.items():
        for one, other in combinations(namesakes, 2):
            if one.kind != Kind.SHORT or _can_close_together(one, other):
                raise InputError(
                    f"two branches are named {quoted(name)}. Only shorts that never close together may be."
                )


def _can_close_together(one: _NamedBranch, other: _NamedBranch) -> bool:
    """Whether every site has a state that suits both."""
    other_states = dict(other.when)
    return all(states & other_states.get(site, ALWAYS) for site, states in one.when)
