"""Connected components of a graph that is given as arrays."""

import numpy as np

from hexanalog.basics.arrays import Ints

# Below this many nodes and edges, plain Python finishes before scipy has set up, or even been imported.
_SMALL = 20_000


def components(node_count: int, tails: Ints, heads: Ints) -> Ints:
    """Label each node with the least node of its component."""
    if node_count + len(tails) > _SMALL:
        return _components_by_scipy(node_count, tails, heads)
    least = list(range(node_count))
    for tail, head in zip(tails.tolist(), heads.tolist(), strict=True):
        while least[tail] != tail:
            least[tail] = least[least[tail]]
            tail = least[tail]
        while least[head] != head:
            least[head] = least[least[head]]
            head = least[head]
        if tail < head:
            least[head] = tail
        else:
            least[tail] = head
    for node in range(node_count):
        least[node] = least[least[node]]
    return np.array(least, dtype=np.intp)


def _components_by_scipy(node_count: int, tails: Ints, heads: Ints) -> Ints:
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    edges = coo_array((np.ones(len(tails), dtype=bool), (tails, heads)), shape=(node_count, node_count))
    _, labels = connected_components(edges, directed=False)
    _, least = np.unique(labels, return_index=True)
    return np.asarray(least[labels])
