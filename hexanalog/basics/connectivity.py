"""Connected components of a graph that is given as arrays."""

import numpy as np

from hexanalog.basics.arrays import Ints, Mask
from hexanalog.basics.browser import IN_BROWSER
from hexanalog.basics.compiled import compiled

# Below this many nodes and edges, plain Python finishes before scipy has set up, or even been imported.
_SMALL = 20_000


def components(node_count: int, tails: Ints, heads: Ints) -> Ints:
    """Label each node with the least node of its component."""
    if node_count + len(tails) > _SMALL and not IN_BROWSER:
        return _components_by_scipy(node_count, tails, heads)
    least = list(range(node_count))
    for tail, head in zip(tails.tolist(), heads.tolist(), strict=True):
        join(least, tail, head)
    for node in range(node_count):
        least[node] = least[least[node]]
    return np.array(least, dtype=np.intp)


def components_by_row(node_count: int, tails: Ints, heads: Ints, has_edge: Mask) -> Ints:
    """Label the nodes of many graphs. Each row of `has_edge` says which of the edges one graph has.

    All the nodes of a component get the number of one of them.
    """
    labels = np.empty((len(has_edge), node_count), np.intp)
    ends = np.column_stack([tails, heads]).astype(np.intp)
    compiled(_label_rows)(ends, np.ascontiguousarray(has_edge), labels)
    return labels


def _label_rows(ends: Ints, has_edge: Mask, labels: Ints) -> None:
    """Written to be compiled."""
    for row in range(len(labels)):
        group = labels[row]  # a union-find forest, until every node points at its root
        for node in range(len(group)):
            group[node] = node
        join_edges(group, ends, has_edge[row])
        for node in range(len(group)):
            group[node] = root_of(group, node)


def join(least: list[int], one: int, other: int) -> bool:
    """Union-find on `list(range(node_count))`. False if the two were joined already."""
    while least[one] != one:
        least[one] = least[least[one]]
        one = least[one]
    while least[other] != other:
        least[other] = least[least[other]]
        other = least[other]
    if one < other:
        least[other] = one
    else:
        least[one] = other
    return one != other


def join_edges(group: Ints, ends: Ints, has_edge: Mask) -> None:
    """In a union-find forest, join the two ends of each edge that is marked. It is written to be compiled."""
    for edge in range(len(ends)):
        if has_edge[edge]:
            group[root_of(group, ends[edge, 0])] = root_of(group, ends[edge, 1])


def root_of(group: Ints, node: int) -> int:
    """In a union-find forest, whose paths it shortens on the way. It is written to be compiled."""
    at = group[group[node]]
    while group[at] != at:
        group[at] = group[group[at]]
        at = group[at]
    group[node] = at
    return int(at)


def _components_by_scipy(node_count: int, tails: Ints, heads: Ints) -> Ints:
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    edges = coo_array((np.ones(len(tails), dtype=bool), (tails, heads)), shape=(node_count, node_count))
    _, labels = connected_components(edges, directed=False)
    _, least = np.unique(labels, return_index=True)
    return np.asarray(least[labels])
