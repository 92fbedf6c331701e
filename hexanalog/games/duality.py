"""The dual of a switching game, in which blocking and solidifying change places.

Join the terminals by an extra edge, take the planar dual, remove that edge's dual, and make its ends
the terminals.
"""

from __future__ import annotations

import math
from itertools import count
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from hexanalog.basics.errors import InputError, expect, too_large
from hexanalog.basics.phrases import printable
from hexanalog.basics.quantities import Quantity, parse_ohms
from hexanalog.games.base import Game
from hexanalog.games.graph import GraphGame, Link
from hexanalog.games.switching import SwitchingGame
from hexanalog.games.twists import Edges, same_when_redrawn

if TYPE_CHECKING:
    import networkx as nx

MAX_DUAL_LINKS = 5_000


class _Block(NamedTuple):
    """A 2-connected piece of a graph."""

    edges: Edges
    has_terminals_edge: bool
    """Whether it holds the extra edge between the terminals. If so, that is the last of `edges`."""


def dual(game: Game, *, ohms: Quantity = 1) -> GraphGame:
    """Make the dual of a switching game: the same links and turns, with Cut and Short exchanged.

    Args:
        game: A switching game. It is an InputError if it has no dual.
        ohms: The standard resistor. A link's own resistance R becomes `ohms`² / R.

    Returns:
        The dual game.

    Examples:
        >>> ha.dual(ha.game("birdcage:2")).players
        ('short', 'cut')
    """
    primal = _switching(game)
    standard = parse_ohms(ohms)
    *ends, terminals = _dual_edges(primal)
    names = _face_names(ends, terminals)

    links = []
    for (left, right), own_ohms, name in zip(ends, primal.link_ohms.tolist(), primal.sites, strict=True):
        dual_ohms = None if math.isnan(own_ohms) else standard**2 / own_ohms
        links.append(Link(names[left], names[right], dual_ohms, name))
    return GraphGame(tuple(links), tuple(names.values()), ("alpha", "beta"), first=primal.players[1])


def _face_names(ends: Edges, terminals: tuple[int, int]) -> dict[int, str]:
    """The dual's nodes: `alpha` and `beta`, and then `f1`, `f2` and so on, as the links first meet them."""
    alpha, beta = terminals
    names = {alpha: "alpha", beta: "beta"}
    numbers = count(1)
    for faces in ends:
        for face in faces:
            if face not in names:
                names[face] = f"f{next(numbers)}"
    return names


def is_self_dual(game: Game) -> bool | None:
    """Find whether a switching game's dual is the same graph with the same terminals, resistances aside.

    Args:
        game: A switching game. Pieces that hang by one node can't matter, and may hang anywhere.

    Returns:
        The answer, or None if there are too many drawings to try.

    Examples:
        >>> ha.is_self_dual(ha.game("birdcage:3"))
        True
    """
    primal = _switching(game)
    unmatched = _blocks(_dual_edges(primal))
    for block in _blocks(_edges(primal)):
        has_match = _take_match(block, unmatched)
        if not has_match:
            return has_match  # False, or None if in doubt
    return True


def _take_match(block: _Block, others: list[_Block]) -> bool | None:
    """Remove the first of `others` that can be redrawn as this block. None if that stays in doubt."""
    is_in_doubt = False
    for index, other in enumerate(others):
        if other.has_terminals_edge != block.has_terminals_edge:
            continue
        is_same = same_when_redrawn(block.edges, other.edges, mark_last_edge=block.has_terminals_edge)
        if is_same:
            del others[index]
            return True
        if is_same is None:
            is_in_doubt = True
    return None if is_in_doubt else False


def _switching(game: Game) -> SwitchingGame:
    expect(game, Game, "a game, such as ha.game('birdcage:3')")
    if not isinstance(game, SwitchingGame):
        raise InputError(f"Only a switching game has a dual, and {game.name} is not one.")
    if len(game.site_names) > MAX_DUAL_LINKS:
        raise too_large(game.name, f"duals go up to {MAX_DUAL_LINKS:,} links")
    return game


def _edges(game: SwitchingGame) -> Edges:
    """Each link's ends, and last an edge that joins the terminals."""
    tails, heads = game.ends
    return [*zip(tails.tolist(), heads.tolist(), strict=True), game.terminal_nodes]


def _subdivided(edges: Edges) -> nx.Graph[Any]:
    """A simple graph of the same shape: edge `i` becomes a path through the nodes (i, 0) and (i, 1)."""
    import networkx as nx

    graph: nx.Graph[Any] = nx.Graph()
    for index, (tail, head) in enumerate(edges):
        nx.add_path(graph, [tail, (index, 0), (index, 1), head])
    return graph


def _dual_edges(game: SwitchingGame) -> Edges:
    """The faces on the two sides of each edge."""
    import networkx as nx

    edges = _edges(game)
    planar, drawing = nx.check_planarity(_subdivided(edges))
    if not planar:
        planar_alone = nx.check_planarity(_subdivided(edges[:-1]))[0]
        cause = "its terminals share no face in any drawing" if planar_alone else "it is not planar"
        raise InputError(f"{printable(game.name)} has no dual: {cause}.")
    face_of: dict[Any, int] = {}
    numbers = count()

    def face(half_edge: Any) -> int:
        if half_edge not in face_of:
            around: set[Any] = set()
            cast("nx.PlanarEmbedding[Any]", drawing).traverse_face(half_edge[0], half_edge[1], around)
            face_of.update(dict.fromkeys(around, next(numbers)))
        return face_of[half_edge]

    faces = []
    for index in range(len(edges)):
        start = (index, 0)
        end = (index, 1)
        faces.append((face((start, end)), face((end, start))))
    alpha, beta = faces[-1]
    if alpha == beta:
        raise InputError(f"{printable(game.name)} has no dual: no path joins its terminals.")
    return faces


def _blocks(edges: Edges) -> list[_Block]:
    import networkx as nx

    blocks = []
    for piece in cast(Any, nx.biconnected_components(_subdivided(edges))):
        inner_nodes = [node for node in piece if isinstance(node, tuple)]
        # Subdividing made three pieces of each bridge. Only the middle one counts.
        is_end_of_bridge = len(piece) == 2 and len(inner_nodes) == 1
        if is_end_of_bridge:
            continue
        indices = sorted({index for index, _ in inner_nodes})
        blocks.append(_Block([edges[index] for index in indices], indices[-1] == len(edges) - 1))
    return blocks
