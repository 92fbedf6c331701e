"""The dual of a switching game, in which blocking and solidifying change places.

Join the terminals by an extra edge, take the planar dual, remove that edge's dual, and make its ends
the terminals.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, count
from typing import TYPE_CHECKING, Any, cast

from hexanalog.basics.errors import InputError, expect, too_large
from hexanalog.basics.phrases import printable
from hexanalog.basics.quantities import Quantity, parse_ohms
from hexanalog.games.base import Game
from hexanalog.games.graph import GraphGame, Link
from hexanalog.games.isomorphism import Shape, isomorphic
from hexanalog.games.switching import SwitchingGame

if TYPE_CHECKING:
    import networkx as nx

MAX_DUAL_LINKS = 5_000
# How many links the search for another drawing may look at, summed over all that it tries.
_SEARCH_BUDGET = 1_000_000

# The two ends of each edge. In a whole game, the last edge is the one that joins the terminals.
Edges = list[tuple[int, int]]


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
    *ends, (alpha, beta) = _dual_edges(primal)
    faces = dict.fromkeys(face for pair in ends for face in pair if face not in (alpha, beta))
    names = {alpha: "alpha", beta: "beta"} | {face: f"f{number}" for number, face in enumerate(faces, 1)}
    links = tuple(
        Link(names[left], names[right], None if math.isnan(own) else standard**2 / own, name)
        for (left, right), own, name in zip(ends, primal.link_ohms.tolist(), primal.sites, strict=True)
    )
    return GraphGame(links, tuple(names.values()), ("alpha", "beta"), first=primal.players[1])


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
    others = _blocks(_dual_edges(primal))
    for block, marked in _blocks(_edges(primal)):
        verdicts = []
        for other, other_marked in others:
            verdicts.append(marked == other_marked and _same_when_redrawn(block, other, marked))
            if verdicts[-1]:
                del others[len(verdicts) - 1]
                break
        else:
            return None if None in verdicts else False
    return True


def _switching(game: Game) -> SwitchingGame:
    expect(game, Game, "a game, such as ha.game('birdcage:3')")
    if not isinstance(game, SwitchingGame):
        raise InputError(f"Only a switching game has a dual, and {game.name} is not one.")
    if len(game.site_names) > MAX_DUAL_LINKS:
        raise too_large(game.name, f"duals go up to {MAX_DUAL_LINKS:,} links")
    return game


def _edges(game: SwitchingGame) -> Edges:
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

    faces = [(face(((index, 0), (index, 1))), face(((index, 1), (index, 0)))) for index in range(len(edges))]
    if faces[-1][0] == faces[-1][1]:
        raise InputError(f"{printable(game.name)} has no dual: no path joins its terminals.")
    return faces


def _blocks(edges: Edges) -> list[tuple[Edges, bool]]:
    """The 2-connected pieces, each with whether it ends in the terminals' edge."""
    import networkx as nx

    components: Iterator[set[Any]] = cast(Any, nx.biconnected_components(_subdivided(edges)))
    # A bridge counts once, not thrice.
    kept = (piece for piece in components if len(piece) > 2 or all(isinstance(n, tuple) for n in piece))
    pieces = [sorted({node[0] for node in piece if isinstance(node, tuple)}) for piece in kept]
    return [([edges[index] for index in piece], piece[-1] == len(edges) - 1) for piece in pieces]


class _OverBudgetError(Exception):
    pass


def _same_when_redrawn(block: Edges, other: Edges, marked: bool) -> bool | None:
    """Search the twists of `other`: by Whitney's theorem they are the duals of all the other drawings."""
    tries = count()

    def spend() -> None:
        if next(tries) * len(block) > _SEARCH_BUDGET:
            raise _OverBudgetError

    if len(block) != len(other) or len(set(chain(*block))) != len(set(chain(*other))):
        return False
    target = Shape.of(block, mark_last_edge=marked)
    seen: dict[bytes, list[Shape]] = {}
    queue: list[Iterable[Edges]] = [[other]]
    try:
        for edges in chain.from_iterable(queue):
            shape = Shape.of(edges, mark_last_edge=marked)
            alike = seen.setdefault(shape.fingerprint, [])
            if not any(isomorphic(shape, known, spend) for known in alike):
                if isomorphic(shape, target, spend):
                    return True
                alike.append(shape)
                queue.append(_twists(edges, spend))
    except _OverBudgetError:
        return None
    return False


def _twists(edges: Edges, spend: Callable[[], None]) -> Iterator[Edges]:
    """Cut off a piece that hangs by two nodes, and join it again the other way round."""
    import networkx as nx

    graph = nx.Graph(edges)
    for first in graph:
        spend()
        rest = nx.restricted_view(graph, [first], [])
        for second in [node for node in nx.articulation_points(rest) if node > first]:
            exchange = {first: second, second: first}
            for piece in nx.connected_components(rest.subgraph(set(rest) - {second})):
                turned = [(exchange.get(tail, tail), exchange.get(head, head)) for tail, head in edges]
                yield [new if piece & set(old) else old for old, new in zip(edges, turned, strict=True)]
