"""The rules and the selector written again from their definitions, by brute force and with no shared code."""

from functools import cache

import networkx as nx

STEPS = [(0, 1), (0, -1), (1, 0), (-1, 0), (-1, 1), (1, -1)]


def cell(row, column):
    return f"{chr(ord('a') + column)}{row + 1}"


def hex_graph(columns, rows, player):
    """The cells, with `start` and `goal` joined to the player's sides."""
    graph = nx.Graph()
    for row in range(rows):
        for column in range(columns):
            here = cell(row, column)
            along, last = (row, rows - 1) if player == "black" else (column, columns - 1)
            graph.add_edges_from((here, end) for end, edge in (("start", 0), ("goal", last)) if along == edge)
            for down, right in STEPS:
                if 0 <= row + down < rows and 0 <= column + right < columns:
                    graph.add_edge(here, cell(row + down, column + right))
    return graph


@cache
def _neighbours(columns, rows, player):
    return nx.to_dict_of_lists(hex_graph(columns, rows, player))


def joins_sides(columns, rows, player, cells):
    """Whether a flood from one of the player's sides reaches the other through these cells."""
    neighbours = _neighbours(columns, rows, player)
    dry = {*cells, "goal"}
    front = ["start"]
    while front:
        flooded = dry.intersection(neighbours[front.pop()])
        dry -= flooded
        front += flooded
    return "goal" not in dry


def hex_winner(columns, rows, stones):
    for player, cells in stones.items():
        if joins_sides(columns, rows, player, cells):
            return player
    return None


def hex_level(columns, rows, player, own, free_volts):
    """The voltage up to which free cells must be taken to join the sides; None if none or all fall short."""
    sign = 1 if player == "black" else -1
    cells = [*own]
    for site in [None, *sorted(free_volts, key=lambda site: sign * free_volts[site])]:
        cells.append(site)
        if joins_sides(columns, rows, player, cells):
            return free_volts.get(site)
    return None


def weakest_links(columns, rows, player, own, free_volts):
    """The level in volts, the candidates and the best paths, from every simple path."""
    sign = 1 if player == "black" else -1
    graph = hex_graph(columns, rows, player).subgraph([*own, *free_volts, "start", "goal"])
    paths = [tuple(path[1:-1]) for path in nx.all_simple_paths(graph, "start", "goal")]
    top = {path: max(sign * free_volts[site] for site in path if site in free_volts) for path in paths}
    level = min(top.values())
    at_level = {
        path: [s for s in path if free_volts.get(s) == sign * level] for path in paths if top[path] == level
    }
    fewest = min(map(len, at_level.values()))
    best = [path for path, cells in at_level.items() if len(cells) == fewest]
    return sign * level, {site for path in best for site in at_level[path]}, best


def cage_links(size):
    """Each link's two nodes."""

    def node(x, y):
        return {0: "beta", 2 * size: "alpha"}.get(y) or cell(y - 1, x - 1)

    points = [(x, y) for y in range(1, 2 * size) for x in range(1, 2 * size) if (x + y) % 2 == 0]
    return {
        cell(y - 1, x - 1): (node(x, y - 1), node(x, y + 1)) if x % 2 else (node(x - 1, y), node(x + 1, y))
        for x, y in points
    }


def switching_winner(links, stones):
    def joined(names):
        graph = nx.Graph([links[name] for name in names])
        graph.add_nodes_from(["alpha", "beta"])
        return nx.has_path(graph, "alpha", "beta")

    if joined(stones["short"]):
        return "short"
    return None if joined(set(links) - set(stones["cut"])) else "cut"


def winning_moves(position):
    """By trying everything. Only the rules are hexanalog's."""

    @cache
    def winner(board, made):
        now = reached[board, made]
        if now.winner:
            return now.winner
        others = set(now.game.players) - {now.to_play}
        return now.to_play if any(wins(now, move) for move in now.legal_moves) else others.pop()

    def wins(now, move):
        after = now.play(move)
        key = after.board.tobytes(), len(after.moves)
        reached[key] = after
        return winner(*key) == now.to_play

    reached = {}
    return tuple(move for move in position.legal_moves if wins(position, move))


def short_wins(links, short_to_play):
    """The switching game by brute force, on a tuple of links that are pairs of nodes."""

    @cache
    def wins(links, short_to_play):
        if not links:
            return False
        for index, ends in enumerate(links):
            rest = links[:index] + links[index + 1 :]
            if short_to_play:
                if set(ends) == {"alpha", "beta"}:
                    return True
                keep, drop = sorted(ends, key=lambda node: node not in ("alpha", "beta"))
                rest = tuple(
                    sorted(tuple(sorted(keep if node == drop else node for node in link)) for link in rest)
                )
            if wins(rest, not short_to_play) == short_to_play:
                return short_to_play
        return not short_to_play

    return wins(tuple(links), short_to_play)
