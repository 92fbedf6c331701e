"""The switching game, solved by Lehman's theorem (1964).

Short wins even moving second just when some set of nodes that holds both terminals has two edge-disjoint
spanning trees. So pack as many links as possible into two forests, and then try to add extra links between
the terminals. If none fits, Short wins. If two fit, Cut wins. If just one does, whoever moves first wins.
"""

import time
from collections.abc import Iterable

import numpy as np

from hexanalog.basics.arrays import Ints
from hexanalog.basics.connectivity import components, join
from hexanalog.games.position import FREE
from hexanalog.games.switching import SwitchingGame

# Which forest each packed link is in.
Packing = dict[int, int]


class Lehman:
    def __init__(self, game: SwitchingGame) -> None:
        self._game = game
        self._last: Packing = {}  # positions come in near neighbours, whose packings differ little

    def short_wins(self, board: Ints, short_to_play: bool, deadline: float) -> bool:
        game = self._game
        tails, heads = game.ends
        solid = board == game.state_of("short")
        node = components(len(game.node_names), tails[solid], heads[solid])
        terminals = node[list(game.terminal_nodes)].tolist()
        if terminals[0] == terminals[1]:
            return True
        free = np.flatnonzero((board == FREE) & (node[tails] != node[heads]))
        ends = dict(
            zip(
                free.tolist(),
                zip(node[tails[free]].tolist(), node[heads[free]].tolist(), strict=True),
                strict=True,
            )
        )
        forests = _TwoForests(len(node), ends, self._last)
        for link in [link for link in ends if link not in forests.packing]:
            if time.monotonic() > deadline:
                raise TimeoutError
            forests.add(link)
        self._last = dict(forests.packing)
        ends[-1] = ends[-2] = (terminals[0], terminals[1])
        return not (forests.add(-1) and (not short_to_play or forests.add(-2)))


class _TwoForests:
    def __init__(self, node_count: int, ends: dict[int, tuple[int, int]], hint: Packing) -> None:
        self._ends = ends
        self.packing: Packing = {}
        # A link that a failed search has reached lies in a part that is full, and can never make room.
        self._stuck: set[int] = set()
        groups = [list(range(node_count)), list(range(node_count))]
        hinted = ((link, forest) for link, forest in hint.items() if link in ends)
        for link, forest in (*hinted, *((link, forest) for link in ends for forest in (0, 1))):
            if link not in self.packing and join(groups[forest], *ends[link]):
                self.packing[link] = forest
        self._root()

    def add(self, new: int) -> bool:
        """Edmonds' matroid partition: the shortest chain of links that each push the next across."""
        pushed_by: dict[int, int | None] = {new: None}
        queue = [new]
        for link in queue:
            for forest in (0, 1):
                if self.packing.get(link) == forest:
                    continue
                cycle = self._path(forest, *self._ends[link])
                if cycle is None:
                    moving: int | None = link
                    while moving is not None:
                        self.packing[moving], forest = forest, self.packing.get(moving, 0)
                        moving = pushed_by[moving]
                    self._root()
                    return True
                fresh = [other for other in cycle if other not in pushed_by and other not in self._stuck]
                pushed_by.update(dict.fromkeys(fresh, link))
                queue += fresh
        self._stuck.update(queue)
        return False

    def _root(self) -> None:
        """For each forest and node: its depth, its parent and the link to it."""
        self._above: list[dict[int, tuple[int, int, int]]] = []
        for forest in (0, 1):
            around: dict[int, list[tuple[int, int]]] = {}
            for link in (link for link, side in self.packing.items() if side == forest):
                tail, head = self._ends[link]
                around.setdefault(tail, []).append((head, link))
                around.setdefault(head, []).append((tail, link))
            above: dict[int, tuple[int, int, int]] = {}
            for root in around:
                queue = [] if root in above else [root]
                above.setdefault(root, (0, root, 0))
                for node in queue:
                    for other, link in around[node]:
                        if other not in above:
                            above[other] = (above[node][0] + 1, node, link)
                            queue.append(other)
            self._above.append(above)

    def _path(self, forest: int, one: int, other: int) -> Iterable[int] | None:
        above, path = self._above[forest], []
        if one not in above or other not in above:
            return None
        while one != other:
            if above[one][0] < above[other][0]:
                one, other = other, one
            depth, one, link = above[one]
            if not depth:
                return None
            path.append(link)
        return path
