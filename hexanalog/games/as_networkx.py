"""A game's board as a graph of networkx, from which to wire a machine."""

import math
from typing import Any

import networkx as nx

from hexanalog.games.base import Game
from hexanalog.games.cells import CellGame
from hexanalog.games.switching import SwitchingGame


def board_graph(game: Game) -> Any:
    if isinstance(game, SwitchingGame):
        return _links(game)
    assert isinstance(game, CellGame)
    return _cells(game)


def _cells(game: CellGame) -> Any:
    cells = game.sites
    sides = {
        player: tuple(
            tuple(cells[cell] for cell in side.cells) for side in game.sides if side.player in (player, None)
        )
        for player in game.players
    }
    graph: Any = nx.Graph(name=game.name, sides=sides)
    for index, cell in enumerate(cells):
        column, row = game.point(index)
        graph.add_node(cell, column=column, row=row)
    earlier, later = game.neighbours
    graph.add_edges_from((cells[one], cells[other]) for one, other in zip(earlier, later, strict=True))
    return graph


def _links(game: SwitchingGame) -> Any:
    nodes = list(game.node_names)
    alpha, beta = game.terminals
    sides = {"short": ((alpha,), (beta,)), "cut": ()}
    graph: Any = nx.MultiGraph(name=game.name, terminals=game.terminals, sides=sides)
    graph.add_nodes_from(nodes)
    for link, tail, head, ohms in zip(game.sites, *game.ends, game.link_ohms.tolist(), strict=True):
        own_ohms = {} if math.isnan(ohms) else {"ohms": ohms}
        graph.add_edge(nodes[tail], nodes[head], key=link, **own_ohms)
    return graph
