"""A machine as JSON that a person can edit, with a line for each branch and each meter."""

import json
from functools import partial
from pathlib import Path
from typing import Any

from hexanalog.basics.errors import notify
from hexanalog.basics.files import write_atomically
from hexanalog.circuits.deck import check_deck_size
from hexanalog.circuits.wiring import STANDARD, Branch, Kind
from hexanalog.formats.position_json import game_to_json
from hexanalog.machines.loading import FORMAT_VERSION, KIND, state_names
from hexanalog.machines.machine import Machine
from hexanalog.machines.meters import QUANTITIES, VOLTAGE
from hexanalog.machines.selectors.function import FunctionSelector


def save_machine(machine: Machine, path: Path, *, force: bool) -> None:
    write_atomically(path.expanduser(), machine_text(machine).encode(), force=force)
    if isinstance(machine.selector, FunctionSelector):
        notify("A file holds no code, so give the selector again with with_selector() when you open it.")


def machine_text(machine: Machine) -> str:
    line = partial(json.dumps, ensure_ascii=False)

    def block(value: Any) -> str:
        if isinstance(value, dict):
            return "{\n" + ",\n".join(f"  {line(key)}: {line(item)}" for key, item in value.items()) + "\n }"
        if isinstance(value, list):
            return "[\n" + ",\n".join(f"  {line(item)}" for item in value) + "\n ]"
        return line(value)

    entries = (f' "{key}": {block(value)}' for key, value in machine_json(machine).items())
    return "{\n" + ",\n".join(entries) + "\n}\n"


def machine_json(machine: Machine) -> dict[str, Any]:
    check_deck_size(machine.node_count, "a machine's file")
    game, wiring, meters = machine.game, machine.wiring, machine.meters
    terms: dict[str, list[dict[str, Any]]] = {site: [] for site in game.sites}
    columns = meters.site, meters.quantity, meters.at, meters.weights.T.tolist()
    for site, quantity, at, weights in zip(*columns, strict=True):
        weight = weights[0] if weights[0] == weights[1] else dict(zip(game.players, weights, strict=True))
        place = (wiring.nodes if quantity == VOLTAGE else wiring.names)[at]
        terms[game.sites[site]].append({QUANTITIES[quantity]: place, "weight": weight})
    return {
        "format": FORMAT_VERSION,
        "kind": KIND,
        "name": machine.name,
        **game_to_json(game),
        "selector": machine.selector.name,
        "ground": wiring.nodes[wiring.ground],
        "branches": [_branch_json(machine, branch) for branch in wiring.branches()],
        "meters": terms,
    }


def _branch_json(machine: Machine, branch: Branch) -> dict[str, Any]:
    name, kind, tail, head, value, when = branch
    nodes = machine.wiring.nodes
    stored: dict[str, Any] = {"name": name, "from": nodes[tail], "to": nodes[head]}
    if kind == Kind.RESISTOR:
        stored["ohms"] = value / STANDARD if value < 0 else f"{value!r}".removesuffix(".0") + " ohms"
    else:
        stored["volts"] = value
    for site, states in when:
        closing = [state for bit, state in enumerate(state_names(machine.game)) if states >> bit & 1]
        stored.setdefault("when", {})[machine.game.sites[site]] = closing[0] if len(closing) == 1 else closing
    return stored
