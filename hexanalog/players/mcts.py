"""Monte Carlo tree search for any game: plain UCT with uniform playouts, which always takes a win in one.

A playout descends the tree, adds one node, plays on at random, and counts its result along the way back.
The descent takes the child with the highest upper confidence bound, wins/visits + c √(ln N / visits), where N
is one more than the parent's visits. Written to be compiled.
"""

import math
from typing import NamedTuple

import numpy as np

from hexanalog.basics.arrays import Floats, Ints
from hexanalog.basics.compiled import compiled
from hexanalog.games.goal import ABSENT, FOREST_COLUMNS, Rules, add_stone, reaches
from hexanalog.games.position import FREE, Position
from hexanalog.players.base import Player

DEFAULT_PLAYOUTS = 1_000
MAX_PLAYOUTS = 1_000_000
_EXPLORATION = 0.7
# The search runs in slices, so that Ctrl-C is heard and the random numbers take little room.
_CHANCES_PER_SLICE = 500_000

# The tree has a row for each node. Its children are a linked list, the newest first.
_TREE_COLUMNS = 7
_MOVE, _FIRST_CHILD, _NEXT_SIBLING, _CHILD_COUNT, _VISITS, _WINS, _WINS_AT_ONCE = range(_TREE_COLUMNS)
_ROOT = 0
_NO_NODE = 0  # the root is nobody's child or sibling
_NO_WINNER = 0


class TreeSearchPlayer(Player):
    uses_chance = True

    def __init__(self, playouts: int = DEFAULT_PLAYOUTS) -> None:
        self._playouts = playouts

    def choose(self, position: Position, chance: float) -> str:
        rules = position.game.rules
        free_count = int(np.count_nonzero(position.board == FREE))
        generator = np.random.default_rng(int(chance * 2**53))
        tree = np.zeros((self._playouts + 1, _TREE_COLUMNS), dtype=np.int32)
        size = 1
        per_slice = max(_CHANCES_PER_SLICE // free_count, 1)
        for done in range(0, self._playouts, per_slice):
            chances = generator.random((min(per_slice, self._playouts - done), free_count))
            size = compiled(_search, allocates=False)(rules, _new_playout(position), chances, tree, size)
        return position.game.site_names[_best_move(tree)]


def _best_move(tree: Ints) -> int:
    """A win in one, or else the root's most visited child."""
    children = []
    child = tree[_ROOT, _FIRST_CHILD]
    while child != _NO_NODE:
        children.append(child)
        child = tree[child, _NEXT_SIBLING]
    best = max(children, key=lambda child: tree[child, [_WINS_AT_ONCE, _VISITS, _WINS]].tolist())
    return int(tree[best, _MOVE])


class _Playout(NamedTuple):
    """The game that is being played out."""

    root_board: Ints
    root_forests: Ints
    movers: Ints  # who plays at each depth
    forests: Ints  # each player's groups, for the referee
    sites: Ints  # the root's free sites: those played so far, in order, and then the rest
    place: Ints  # where each free site is in `sites`
    path: Ints  # the tree's node at each depth


def _new_playout(root: Position) -> _Playout:
    board = root.board.copy()
    sites = (board == FREE).nonzero()[0]
    place = np.empty(len(board), dtype=np.intp)
    place[sites] = np.arange(len(sites))
    shape = (2, len(root.game.rules.goals[0].marks), FOREST_COLUMNS)
    return _Playout(
        root_board=board,
        root_forests=np.empty(shape, dtype=np.int32),
        movers=np.fromiter(map(root.mover_after, range(len(sites))), np.int8),
        forests=np.empty(shape, dtype=np.int32),
        sites=sites,
        place=place,
        path=np.full(len(sites) + 1, _ROOT),
    )


def _search(rules: Rules, playout: _Playout, chances: Floats, tree: Ints, size: int) -> int:
    """Grow the tree by a playout for each row of chances, and return its new size."""
    for player in range(2):
        reaches(rules.goals[player], playout.root_board, player + 1, ABSENT, playout.root_forests[player])

    for row in range(len(chances)):
        _copy(playout.root_forests.reshape(-1), playout.forests.reshape(-1))
        depth, winner = _descend(rules, tree, playout)
        if winner == _NO_WINNER and depth < len(playout.sites):
            winner = _expand(rules, tree, playout, depth, size, chances[row, depth])
            size += 1
            depth += 1
        if winner == _NO_WINNER:
            winner = _play_at_random(rules, playout, depth, chances[row])
        _count_result(tree, playout, depth, winner)
    return size


def _descend(rules: Rules, tree: Ints, playout: _Playout) -> tuple[int, int]:
    """Follow the tree to an untried move, or to the game's end. Returns the depth and any winner."""
    depth = 0
    winner = _NO_WINNER
    while winner == _NO_WINNER:
        child = _best_child(tree, playout.path[depth], len(playout.sites) - depth)
        if child == _NO_NODE:
            break
        _swap(playout.sites, playout.place, depth, playout.place[tree[child, _MOVE]])
        winner = _play(rules, playout, depth)
        depth += 1
        playout.path[depth] = child
    return depth, winner


def _expand(rules: Rules, tree: Ints, playout: _Playout, depth: int, new: int, chance: float) -> int:
    """Play an untried move, and make row `new` of the tree its node. Returns any winner."""
    sites = playout.sites
    place = playout.place
    parent = playout.path[depth]
    # The moves that were tried go to the end, out of the draw's way.
    end = len(sites)
    child = tree[parent, _FIRST_CHILD]
    while child != _NO_NODE:
        end -= 1
        _swap(sites, place, end, place[tree[child, _MOVE]])
        child = tree[child, _NEXT_SIBLING]
    _swap(sites, place, depth, depth + int(chance * (end - depth)))
    winner = _play(rules, playout, depth)

    tree[new, _MOVE] = sites[depth]
    tree[new, _WINS_AT_ONCE] = winner == playout.movers[depth] + 1
    tree[new, _NEXT_SIBLING] = tree[parent, _FIRST_CHILD]
    tree[parent, _FIRST_CHILD] = new
    tree[parent, _CHILD_COUNT] += 1
    playout.path[depth + 1] = new
    return winner


def _play_at_random(rules: Rules, playout: _Playout, start: int, chances: Floats) -> int:
    """From this depth to the game's end. Returns the winner."""
    sites = playout.sites
    for depth in range(start, len(sites)):
        _swap(sites, playout.place, depth, depth + int(chances[depth] * (len(sites) - depth)))
        winner = _play(rules, playout, depth)
        if winner != _NO_WINNER:
            return winner
    return rules.winners[2]


def _count_result(tree: Ints, playout: _Playout, depth: int, winner: int) -> None:
    """A node's wins are those of the player who moved into it."""
    tree[_ROOT, _VISITS] += 1
    for step in range(depth):
        node = playout.path[step + 1]
        tree[node, _VISITS] += 1
        tree[node, _WINS] += winner == playout.movers[step] + 1


def _play(rules: Rules, playout: _Playout, depth: int) -> int:
    """Put a stone on the site at this depth. Returns the winner's state, if that ends the game."""
    mover = playout.movers[depth]
    has_goal = mover + 1 != rules.winners[2]  # Cut has none, and wins by default
    if has_goal and add_stone(rules.goals[mover], playout.forests[mover], playout.sites[depth]):
        return int(rules.winners[mover])
    return _NO_WINNER


def _best_child(tree: Ints, node: int, move_count: int) -> int:
    """`_NO_NODE` while some move is untried, unless a tried one wins at once."""
    exploration = _EXPLORATION * math.sqrt(math.log(tree[node, _VISITS] + 1))
    best = _NO_NODE
    highest = -1.0
    child = tree[node, _FIRST_CHILD]
    while child != _NO_NODE:
        if tree[child, _WINS_AT_ONCE]:
            return int(child)
        if tree[node, _CHILD_COUNT] == move_count:
            visits = tree[child, _VISITS]
            bound = tree[child, _WINS] / visits + exploration / math.sqrt(visits)
            if bound > highest:
                best = child
                highest = bound
        child = tree[child, _NEXT_SIBLING]
    return best


def _swap(sites: Ints, place: Ints, one: int, other: int) -> None:
    sites[one], sites[other] = sites[other], sites[one]
    place[sites[one]] = one
    place[sites[other]] = other


def _copy(source: Ints, target: Ints) -> None:
    """In compiled code, this loop is quicker than assigning a slice."""
    for index in range(len(source)):
        target[index] = source[index]
