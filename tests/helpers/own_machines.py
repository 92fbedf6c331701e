"""Machines that a user might write, as the JSON of their files, and the two-sheet one solved apart."""

import json
from itertools import combinations, product

import numpy as np

import hexanalog as ha

STEPS = [(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)]
OWN = 0.02
SIDE = 0.01
BRIDGES = (None, 0.58, 22)
SECOND_ROW = 0.23
OTHER_SHEET = 0.43


def written(folder, stored, name="mine.json"):
    (folder / name).write_text(json.dumps(stored), encoding="utf-8")
    return folder / name


def as_stored(folder, game):
    ha.machine(ha.game(game)).save(folder / "standard.json", force=True)
    return json.loads((folder / "standard.json").read_text(encoding="utf-8"))


def geometry(size, player):
    """Each cell's name and neighbours, and for each of the player's sides how far each cell lies from it."""
    name = {(c, r): f"{chr(97 + c)}{r + 1}" for r in range(size) for c in range(size)}
    near = {name[c, r]: {name[p] for dc, dr in STEPS if (p := (c + dc, r + dr)) in name} for c, r in name}
    depth = {cell: point[player == "black"] for point, cell in name.items()}
    return near, {"plus": depth, "ground": {cell: size - 1 - d for cell, d in depth.items()}}


def two_sheet(size):
    """Each player has a network of their own. Bridges hang on four sites, and a meter depends on the turn."""
    branches = [{"name": "Vsupply", "from": "plus", "to": "ground", "volts": 1}]
    meters = {}

    for player, other in (("black", "white"), ("white", "black")):
        near, sides = geometry(size, player)
        ohms = {"free": 1, player: OWN}

        def add(one, two, value, when, player=player, other=other, near=near):
            name = f"R{len(branches)}"
            ends = [f"{player}_{end}" if end in near else end for end in (one, two)]
            branches.append({"name": name, "from": ends[0], "to": ends[1], "ohms": value, "when": when})
            for cell in {one, two} & set(near):
                weight = {player: 0.5, other: 0.5 * OTHER_SHEET}
                meters.setdefault(cell, []).append({"current": name, "weight": weight})

        for (one, two), (here, there) in product(combinations(near, 2), product(ohms, repeat=2)):
            shared = sorted(near[one] & near[two])
            when = {one: here, two: there}
            if two in near[one]:
                add(one, two, ohms[here] + ohms[there], when)
            elif len(shared) == 2 and (siemens := BRIDGES[[here, there].count(player)]):
                add(one, two, 1 / siemens, when | dict.fromkeys(shared, "free"))
        for (rail, depth), cell in product(sides.items(), near):
            between = sorted(each for each in near[cell] if depth[each] == 0)
            if depth[cell] == 0:
                for state, value in ohms.items():
                    add(cell, rail, value + SIDE, {cell: state})
            elif len(between) == 2:
                add(cell, rail, 1 / SECOND_ROW, {cell: list(ohms)} | dict.fromkeys(between, "free"))
    return {
        "format": 1,
        "name": "sheets",
        "game": f"hex:{size}",
        "selector": "greatest",
        "branches": branches,
        "meters": meters,
    }


def two_sheet_signals(position):
    """Straight from the description, with a dense matrix for each sheet and none of hexanalog's circuits."""
    owner = {cell: player for player, cells in position.stones.items() for cell in cells}
    signals = dict.fromkeys(position.legal_moves, 0.0)
    for player in ("black", "white"):
        near, sides = geometry(position.game.columns, player)
        ohms = {cell: OWN if cell in owner else 1 for cell in near if owner.get(cell, player) == player}
        nodes = [*ohms, "plus", "ground"]
        siemens = np.zeros((len(nodes), len(nodes)))
        for (i, one), (j, two) in combinations(enumerate(nodes), 2):
            if two in ohms:
                shared = near[one] & near[two]
                if two in near[one]:
                    siemens[i, j] = 1 / (ohms[one] + ohms[two])
                elif len(shared) == 2 and not shared & set(owner):
                    siemens[i, j] = BRIDGES[(one in owner) + (two in owner)] or 0
            elif one in ohms:
                between = {cell for cell in near[one] if sides[two][cell] == 0}
                if sides[two][one] == 0:
                    siemens[i, j] = 1 / (ohms[one] + SIDE)
                elif len(between) == 2 and not between & set(owner):
                    siemens[i, j] = SECOND_ROW
        siemens += siemens.T
        laplacian = np.diag(siemens.sum(axis=1)) - siemens
        volts = np.append(np.linalg.lstsq(laplacian[:-2, :-2], siemens[:-2, -2], rcond=None)[0], [1, 0])
        through = (siemens * np.abs(volts[:, None] - volts)).sum(axis=1) / 2
        for cell in signals:
            signals[cell] += through[nodes.index(cell)] * (1 if player == position.to_play else OTHER_SHEET)
    return signals


def with_gains(folder, game="birdcage:3"):
    """Other resistors, and a gain on the drop across each."""
    stored = as_stored(folder, game) | {"name": "gains"}
    for number, site in enumerate(stored["meters"]):
        stored["meters"][site] = [{"drop": f"R_{site}", "weight": 1 + number % 5 / 8}]
    return stored | {
        "parts": {f"R_{site}": 1 + number % 3 / 2 for number, site in enumerate(stored["meters"])}
    }


def rewired(folder):
    """hex:3 with a long resistor that a stone takes out, a stone with two wires, and one with none."""
    stored = as_stored(folder, "hex:3") | {"name": "rewired"}
    kept = [each for each in stored["branches"] if each.get("when") != {"c3": "white"}]
    return stored | {
        "branches": [
            *kept,
            {"name": "R_long", "from": "a1", "to": "c3", "ohms": 2, "when": {"b2": "free"}},
            {"name": "R_aside", "from": "b1", "to": "extra", "ohms": 3},
            {"name": "V_second", "from": "b1", "to": "extra", "volts": 0, "when": {"b1": "black"}},
            {"name": "R_back", "from": "extra", "to": "plus", "ohms": 3},
        ],
        "meters": stored["meters"]
        | {"a2": [{"voltage": "a2", "weight": 2}, {"drop": "R_back", "weight": -0.1}]},
    }


def nearest_zero(position, signals):
    return min(signals, key=lambda site: abs(signals[site]))
