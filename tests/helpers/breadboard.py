"""A builder and a multimeter that know a kit from its CSV files alone."""

import atexit
import csv
import re
import shutil
import tempfile
from functools import cache
from pathlib import Path

import networkx as nx
import numpy as np

import hexanalog as ha

ROWS = dict(zip("abcdefghij", (0, 1, 2, 3, 4, 7, 8, 9, 10, 11), strict=True))


def table(path):
    """As a spreadsheet shows it, without the apostrophe that keeps a formula text."""
    with path.open(encoding="utf-8", newline="") as file:
        return [
            {title: re.sub(r"^'(?='*\s*[=+\-@])", "", cell) for title, cell in row.items()}
            for row in csv.DictReader(file)
        ]


def moves_in(position):
    return [quoted or bare for quoted, bare in re.findall(r'"([^"]*)"|(\S+)', position)]


def as_csv(readings):
    rows = (
        f"{moves},{node},{volts}\n" for moves, values in readings.items() for node, volts in values.items()
    )
    return "position,node,volts\n" + "".join(rows)


def strip(hole):
    board, place = hole.split(":")
    if place[0] in "TB":
        return board, place[:2], int(place[2:]) > 25
    return board, place[0] < "f", int(place[1:])


def point(hole):
    place = hole.split(":")[1]
    return complex(int(place[1:]), ROWS[place[0]])


class Board:
    """`players` are in the order in which they move on the board as built."""

    def __init__(self, folder, players, supply=5.0):
        self.parts = {row["part"]: row for row in table(folder / "wiring.csv")}
        self.moves = table(folder / "moves.csv")
        self.probes = table(folder / "probes.csv")
        self.holes = {row["node"]: row["hole"] for row in self.probes}
        self.positions = list(dict.fromkeys(row["position"] for row in self.probes))
        self.folder = folder
        self.players = players
        self.supply = supply

    def assembled(self, draw=None, tolerance=0.01):
        """The parts, each resistor with its own error."""
        return {
            name: row
            | {"ohms": float(row["ohms"]) * (1 + (draw.uniform(-tolerance, tolerance) if draw else 0))}
            for name, row in self.parts.items()
        }

    def with_bad_resistor(self, draw, factor):
        """A resistor's name, and the parts with it `factor` times too large. Infinity leaves it out."""
        parts = self.assembled(draw)
        name = draw.choice([name for name, row in parts.items() if row["kind"] == "resistor"])
        parts[name]["ohms"] *= factor
        return name, parts

    def after(self, parts, moves):
        parts = dict(parts)
        for turn, site in enumerate(moves):
            for row in self.moves:
                if (row["site"], row["player"]) == (site, self.players[turn % 2]):
                    if row["action"] == "add":
                        parts[row["part"]] = row | {"kind": "wire"}
                    else:
                        parts.pop(row["part"], None)
        return list(parts.values())

    def measure(self, parts, moves=(), supply=None):
        """Each node's volts. A floating node shows 0, as on a meter."""
        rows = self.after(parts, moves)
        net = nx.utils.UnionFind()
        for row in rows:
            if row["kind"] == "wire":
                net.union(strip(row["from"]), strip(row["to"]))
        holes = [*self.holes.values(), *(row[end] for row in rows for end in ("from", "to"))]
        index = {root: number for number, root in enumerate({net[strip(hole)]: 0 for hole in holes})}
        matrix = np.eye(len(index)) * 1e-16
        fed = np.zeros(len(index))
        for row in rows:
            one, other = (index[net[strip(row[end])]] for end in ("from", "to"))
            if row["kind"] == "resistor" and one != other:
                matrix[[one, other], [one, other]] += 1 / row["ohms"]
                matrix[[one, other], [other, one]] -= 1 / row["ohms"]
            elif row["kind"] == "supply":
                plus = one
                minus = other
        assert plus != minus, "the supply is shorted"
        matrix[[plus, minus]] = np.eye(len(index))[[plus, minus]]
        fed[plus] = supply or self.supply
        volts = np.linalg.solve(matrix, fed)
        return {node: float(volts[index[net[strip(hole)]]]) for node, hole in self.holes.items()}

    def readings(self, parts, digits=3, supply=None):
        return {
            position: {
                node: round(v, digits) for node, v in self.measure(parts, moves_in(position), supply).items()
            }
            for position in self.positions
        }


def built(folder, position, solver="ideal", **options):
    """The only use of hexanalog here: its kit for a position, and a builder with that kit's files."""
    position = ha.position(position) if isinstance(position, str) else position
    kit = ha.build(position, solver=solver, **options)
    ha.save_kit(kit, folder, solver=solver)
    players = sorted(position.game.players, key=lambda player: player != position.to_play)
    return kit, Board(folder, players, float(options.get("supply", 5)))


def stock(game, controller=None):
    """A kit with the default parts, built once for all the tests that only read it."""
    return _stock(game, controller)  # a cache would tell an omitted argument from its default


@cache
def _stock(game, controller):
    folder = Path(tempfile.mkdtemp(prefix="kit-"))
    atexit.register(shutil.rmtree, folder)
    return built(folder, game, controller=controller)
