"""A machine as JSON that a person can edit, with a line for each branch and each meter."""

import json
from pathlib import Path
from typing import Any

from hexanalog.basics.errors import notify
from hexanalog.basics.files import write_atomically
from hexanalog.circuits.deck import check_deck_size
from hexanalog.circuits.wiring import Branch, Kind
from hexanalog.formats.position_json import game_to_json
from hexanalog.machines.files.branches import nodes_in_order
from hexanalog.machines.files.entries import FORMAT_VERSION, KIND, state_names
from hexanalog.machines.machine import Machine
from hexanalog.machines.meters import QUANTITIES, VOLTAGE
from hexanalog.machines.selectors.function import FunctionSelector
from hexanalog.machines.standard import standard_machine


def save_machine(machine: Machine, path: Path, *, force: bool) -> None:
    write_atomically(path.expanduser(), machine_text(machine).encode(), force=force, precious=True)
    if isinstance(machine.selector, FunctionSelector):
        notify("A file holds no code, so give the selector again with with_selector() when you open it.")


def machine_text(machine: Machine) -> str:
    entries = [f' "{key}": {_block(value)}' for key, value in machine_json(machine).items()]
    return "{\n" + ",\n".join(entries) + "\n}\n"


def _block(value: Any) -> str:
    """A list or a dict with a line for each item."""
    if isinstance(value, dict):
        lines = [f"  {_line(key)}: {_line(item)}" for key, item in value.items()]
        return "{\n" + ",\n".join(lines) + "\n }"
    if isinstance(value, list):
        lines = [f"  {_line(item)}" for item in value]
        return "[\n" + ",\n".join(lines) + "\n ]"
    return _line(value)


def _line(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def machine_json(machine: Machine) -> dict[str, Any]:
    check_deck_size(machine.node_count, "a machine's file")
    wiring = machine.wiring
    highest_rail = float(wiring.value[wiring.supply])
    return {
        "format": FORMAT_VERSION,
        "kind": KIND,
        "name": machine.name,
        **game_to_json(machine.game),
        "ohms": machine.chosen_ohms,
        "volts": None if machine.chosen_volts is None else highest_rail,
        "selector": machine.selector.name,
        "ground": wiring.nodes[wiring.ground],
        **_order_of_nodes(machine),
        "branches": [_branch_json(machine, index, branch) for index, branch in enumerate(wiring.branches())],
        "meters": _meters_json(machine),
    }


def _order_of_nodes(machine: Machine) -> dict[str, list[str]]:
    """The entry `nodes`, if a reader would otherwise put them in another order."""
    if machine.has_standard_branches:
        return {}
    wiring = machine.wiring
    nodes = list(wiring.nodes)
    ends = [nodes[end] for branch in wiring.branches() for end in (branch.tail, branch.head)]
    return {} if nodes_in_order(ends, standard_machine(machine.game)) == nodes else {"nodes": nodes}


def _branch_json(machine: Machine, index: int, branch: Branch) -> dict[str, Any]:
    nodes = machine.wiring.nodes
    stored: dict[str, Any] = {"name": branch.name, "from": nodes[branch.tail], "to": nodes[branch.head]}
    if part := machine.design.parts.get(index):
        stored["part"] = part.name
    else:
        stored["ohms" if branch.kind == Kind.RESISTOR else "volts"] = branch.value
    when = {}
    for site, states in branch.when:
        closing = [state for bit, state in enumerate(state_names(machine.game)) if states >> bit & 1]
        when[machine.game.sites[site]] = closing[0] if len(closing) == 1 else closing
    if when:
        stored["when"] = when
    return stored


def _meters_json(machine: Machine) -> dict[str, list[dict[str, Any]]]:
    game = machine.game
    meters: dict[str, list[dict[str, Any]]] = {site: [] for site in game.sites}
    for term in machine.meters.terms():
        places = machine.wiring.nodes if term.quantity == VOLTAGE else machine.wiring.names
        first, second = term.weights
        weight = first if first == second else dict(zip(game.players, term.weights, strict=True))
        meters[game.sites[term.site]].append({QUANTITIES[term.quantity]: places[term.at], "weight": weight})
    return meters
