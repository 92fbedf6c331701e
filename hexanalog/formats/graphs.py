"""A switching game from a graph file, a networkx graph, or a list of links."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from hexanalog.basics.errors import InputError, collecting_notices, each_notice_once, found_in, notify
from hexanalog.basics.files import read_text
from hexanalog.basics.phrases import quoted
from hexanalog.formats.edge_list import read_edge_list
from hexanalog.formats.graph_dialects import networkx_graph
from hexanalog.formats.graphml import read_graphml
from hexanalog.formats.link_attributes import Graph, link_from_attributes
from hexanalog.games.graph import GraphGame, Link, check_link_count

MAX_GRAPH_BYTES = 10_000_000
_FLOAT = re.compile(r"\d{1,15}\.(0+|\d+e\+0\d)")


def game_from_file(name: str, terminals: Sequence[str] | None) -> GraphGame:
    if not name:
        raise InputError("'graph:' needs a file, as in graph:bridge.csv.")
    return game_from_text(read_text(Path(name), MAX_GRAPH_BYTES), terminals, name)


def read_graph(text: str, suffix: str = "") -> Graph:
    # macOS may save é as two characters.
    text = unicodedata.normalize("NFC", text)
    if (graph := networkx_graph(text, suffix)) is not None:
        named = graph.nodes.items()
        labels = {str(n): str(data.get("label", data.get("name", data.get("id", "")))) for n, data in named}
        return _from_networkx(graph)._replace(labels=labels)
    if re.match(r"\s*<(\?xml|!|(\w+:)?graphml)", text):
        return read_graphml(text)
    graph = read_edge_list(text, suffix)
    if text.startswith("%%MatrixMarket"):
        return graph._replace(links=_once_each(graph.links))
    # A table with a gap in it saves its whole numbers as floats.
    nodes = tuple(dict.fromkeys(node for link in graph.links for node in link[:2]))
    every = set(nodes)
    floats = {node: float(node) for node in nodes if _FLOAT.fullmatch(node)}
    whole = {node: str(int(value)) for node, value in floats.items() if value.is_integer()}
    if len(whole) == len(nodes):
        return graph._replace(labels=whole)
    is_numbered = all(node in whole or node.isdecimal() for node in nodes)
    return _renamed(graph, {node: plain for node, plain in whole.items() if is_numbered or plain in every})


def game_from_text(text: str, terminals: Sequence[str] | None, name: str) -> GraphGame:
    with found_in(name and quoted(name, 200)), each_notice_once():
        graph = read_graph(text, Path(name).suffix.lower())
    wanted = [unicodedata.normalize("NFC", node) for node in terminals or ("alpha", "beta")]
    own = {node.casefold() for node in (*graph.nodes, *(node for link in graph.links for node in link[:2]))}
    # Nodes go by their labels if the terminals do, and otherwise by their ids.
    if not own.issuperset(map(str.casefold, wanted)):
        uses = Counter(graph.labels.values())
        labels = {node: label for node, label in graph.labels.items() if label and uses[label] == 1}
        if all(label.casefold() not in own or label in labels for label in labels.values()):
            graph = _renamed(graph, labels)
            wanted = [node if uses[node] else labels.get(node, node) for node in wanted]
    elif twice := [label for node, label in graph.labels.items() if label in wanted and label != node]:
        notify(
            f"{quoted(twice[0])} is one node's id and another's label. The terminal is the one with that id."
        )
    game = GraphGame.from_links(graph.links, wanted if terminals else None, nodes=graph.nodes, source=name)
    _notice_slips(game)
    return game


def _renamed(graph: Graph, names: Mapping[str, str]) -> Graph:
    links = [
        Link(names.get(tail, tail), names.get(head, head), ohms, name)
        for tail, head, ohms, name in graph.links
    ]
    return graph._replace(links=links, nodes=tuple(names.get(node, node) for node in graph.nodes))


def _once_each(links: list[Link]) -> list[Link]:
    """A matrix that isn't marked as symmetric has each link on both sides of its diagonal."""
    given = set(links)
    return [one for one in links if one.tail <= one.head or Link(one.head, one.tail, *one[2:]) not in given]


def _notice_slips(game: GraphGame) -> None:
    """`A` and `a` are two nodes. But a dead end that nearly has another's name is likely a slip."""
    pairs = {link[:2] for link in game.links}
    if len(pairs) > 2 and all(pair[::-1] in pairs for pair in pairs):
        notify("Each link is listed in both directions, and so is read as two links side by side.")
    degree = Counter(node for link in game.links for node in (link.tail, link.head))
    if all(degree[node] == 1 and node not in game.terminals for node in game.links[-1][:2]):
        tail, head = map(quoted, game.links[-1][:2])
        notify(f"The last link, from {tail} to {head}, touches no other. Check that it is meant as a link.")
    alike: dict[str, list[str]] = {}
    for node in degree:
        plain = unicodedata.normalize("NFKC", node).casefold()
        alike.setdefault(plain.partition(" #")[0].strip(". "), []).append(node)
    for nodes in alike.values():
        if len(nodes) > 1 and any(degree[node] == 1 and node not in game.terminals for node in nodes):
            notify(
                f"{' and '.join(map(quoted, nodes[:3]))} are read as different nodes, and one is a dead end."
            )
            return


def game_from_networkx(graph: Any, terminals: Sequence[str] | None) -> GraphGame:
    """Nodes are named by `str`. Direction only names a link; a multigraph's text keys name it too."""
    with collecting_notices():  # a program's own graph may carry anything beside
        links, nodes, _ = _from_networkx(graph, is_file=False)
    return GraphGame.from_links(links, terminals, nodes=nodes)


def _from_networkx(graph: Any, *, is_file: bool = True) -> Graph:
    check_link_count(graph.number_of_edges())
    nodes = [str(node) for node in graph]
    if len(set(nodes)) < len(nodes):
        raise InputError("Two nodes of the graph have the same name as text, as 1 and '1' have.")
    edges = graph.edges(keys=True, data=True) if graph.is_multigraph() else graph.edges(data=True)
    links = []
    for tail, head, *key, data in edges:
        # A file's numbers for its links are no names.
        is_numbered = is_file and str(data.get("id")).isdecimal()
        given = {title: value for title, value in data.items() if not (is_numbered and title == "id")}
        name = key[0] if key and isinstance(key[0], str) and not (is_file and key[0].isdecimal()) else ""
        links.append(link_from_attributes(str(tail), str(head), given, _where(tail, head), name))
    return Graph(links, tuple(nodes))


def game_from_rows(rows: Iterable[Any], terminals: Sequence[str] | None) -> GraphGame:
    """Each row is `(node, node)`, `(node, node, ohms)` or `(node, node, ohms, name)`."""
    links: list[Link] = []
    for row in rows:
        if not isinstance(row, tuple | list) or not 2 <= len(row) <= 4:
            raise InputError(f"A link is (node, node[, ohms[, name]]), not {quoted(row)}.")
        tail, head, *rest = row
        attributes = dict(zip(("ohms", "name"), rest, strict=False))
        links.append(link_from_attributes(str(tail), str(head), attributes, _where(tail, head)))
        check_link_count(len(links))
    return GraphGame.from_links(links, terminals)


def _where(tail: object, head: object) -> str:
    return f"The link from {quoted(tail)} to {quoted(head)}"
