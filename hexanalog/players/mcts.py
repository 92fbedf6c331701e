"""Monte Carlo tree search for any game: plain UCT with uniform playouts, which always takes a win in one."""

import math

import numpy as np

from hexanalog.basics.arrays import Floats, Ints
from hexanalog.basics.compiled import compiled
from hexanalog.games.goal import ABSENT, Rules, add_stone, reaches
from hexanalog.games.position import Position
from hexanalog.players.base import Player

DEFAULT_PLAYOUTS, MAX_PLAYOUTS = 1_000, 1_000_000
_EXPLORATION = 0.7
_MOVE, _CHILD, _SIBLING, _CHILDREN, _VISITS, _WINS, _DECIDES = range(7)


class TreeSearchPlayer(Player):
    uses_chance = True

    def __init__(self, playouts: int = DEFAULT_PLAYOUTS) -> None:
        self._playouts = playouts

    def choose(self, position: Position, chance: float) -> str:
        game, board = position.game, position.board.copy()
        movers = np.fromiter(map(position.mover_after, range(np.count_nonzero(board == 0))), np.int8)
        tree = np.zeros((self._playouts + 1, 7), dtype=np.int32)
        draw, size = np.random.default_rng(int(chance * 2**53)), 1
        # In slices, so that Ctrl-C is heard and the random numbers take little room.
        step = max(500_000 // len(movers), 1)
        for done in range(0, self._playouts, step):
            chances = draw.random((min(step, self._playouts - done), len(movers)))
            size = compiled(_search)(game.rules, board, movers, chances, tree, size)
        children = [int(tree[0, _CHILD])]
        while sibling := int(tree[children[-1], _SIBLING]):
            children.append(sibling)
        best = max(children, key=lambda child: tree[child, [_DECIDES, _VISITS, _WINS]].tolist())
        return game.site_names[tree[best, _MOVE]]


def _search(rules: Rules, board: Ints, movers: Ints, chances: Floats, tree: Ints, size: int) -> int:
    """Grow the tree by a playout for each row of chances, and return its new size."""
    start = np.empty((2, len(rules.goals[0].marks), 3), dtype=np.int32)
    for player in range(2):
        reaches(rules.goals[player], board, player + 1, ABSENT, start[player])
    forests, free = start.copy(), np.flatnonzero(board == 0)
    place, visited = np.empty(len(board), dtype=np.intp), np.empty(len(free) + 1, dtype=np.intp)
    for playout in range(len(chances)):
        _copy(start.reshape(-1), forests.reshape(-1))
        for index in range(len(free)):
            place[free[index]] = index
        node, depth, descending, winner = 0, 0, True, rules.winners[2]
        visited[0] = 0
        for made in range(len(free)):
            skipped = 0
            if descending:
                chosen = _best_child(tree, node, len(free) - made)
                if chosen:
                    _swap(free, place, made, place[tree[chosen, _MOVE]])
                else:  # put the moves that were tried out of the way
                    child = tree[node, _CHILD]
                    while child:
                        skipped += 1
                        _swap(free, place, len(free) - skipped, place[tree[child, _MOVE]])
                        child = tree[child, _SIBLING]
                    chosen, descending = size, False
                    size += 1
                    tree[chosen, _SIBLING], tree[node, _CHILD] = tree[node, _CHILD], chosen
                    tree[node, _CHILDREN] += 1
                node, depth = chosen, made + 1
                visited[depth] = node
            if not descending:
                _swap(free, place, made, made + int(chances[playout, made] * (len(free) - made - skipped)))
            mover = movers[made]
            ends = mover + 1 != rules.winners[2] and add_stone(rules.goals[mover], forests[mover], free[made])
            winner = rules.winners[mover] if ends else winner
            if depth == made + 1:
                tree[node, _MOVE], tree[node, _DECIDES] = free[made], ends and winner == mover + 1
            if ends:
                break
        tree[0, _VISITS] += 1
        for step in range(1, depth + 1):
            tree[visited[step], _VISITS] += 1
            tree[visited[step], _WINS] += winner == movers[step - 1] + 1
    return size


def _best_child(tree: Ints, node: int, move_count: int) -> int:
    """0 while some move is untried, unless a tried one wins at once."""
    best, highest, child = 0, -1.0, tree[node, _CHILD]
    reach = _EXPLORATION * math.sqrt(math.log(tree[node, _VISITS] + 1))
    while child:
        if tree[child, _DECIDES]:
            return int(child)
        if tree[node, _CHILDREN] == move_count:
            visits = tree[child, _VISITS]
            bound = tree[child, _WINS] / visits + reach / math.sqrt(visits)
            if bound > highest:
                best, highest = child, bound
        child = tree[child, _SIBLING]
    return best


def _swap(free: Ints, place: Ints, one: int, other: int) -> None:
    free[one], free[other] = free[other], free[one]
    place[free[one]], place[free[other]] = one, other


def _copy(source: Ints, target: Ints) -> None:
    for index in range(len(source)):
        target[index] = source[index]
