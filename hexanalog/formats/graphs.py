"""A switching game from a graph file, a networkx graph, or a list of links."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from hexanalog.basics.errors import InputError, collecting_notices, each_notice_once, found_in, notify
from hexanalog.basics.files import decode, read_bytes
from hexanalog.basics.phrases import quoted
from hexanalog.formats.edge_list import MAKE_IT_PLAIN, read_edge_list
from hexanalog.formats.graph_dialects import from_networkx, read_any_dialect
from hexanalog.formats.link_attributes import Graph, link_from_attributes, linked_nodes
from hexanalog.formats.table import words_of
from hexanalog.formats.xml_text import XML_START, decode_xml
from hexanalog.games.graph import GraphGame, Link, check_link_count

MAX_GRAPH_BYTES = 10_000_000
_FLOAT = re.compile(r"\d{1,15}\.(0+|\d+e\+0\d)")  # 3.0, or NumPy's 3.000e+00


def game_from_file(name: str, terminals: Sequence[str] | None) -> GraphGame:
    if not name:
        raise InputError("'graph:' needs a file, as in graph:bridge.csv.")
    data = read_bytes(Path(name), MAX_GRAPH_BYTES)
    where = quoted(name, 200)
    text = decode_xml(data, where) if data.startswith(XML_START) else decode(data, where, MAX_GRAPH_BYTES)
    return game_from_text(text, terminals, name)


def game_from_text(text: str, terminals: Sequence[str] | None, name: str) -> GraphGame:
    wanted = [unicodedata.normalize("NFC", node) for node in terminals or ("alpha", "beta")]
    with found_in(name and quoted(name, 200)), each_notice_once():
        graph = read_graph(text, Path(name).suffix.lower())
        graph, wanted = _named_as_terminals_are(graph, wanted)
        _check_terminals_stand_apart(graph, wanted)
    game = GraphGame.from_links(graph.links, wanted if terminals else None, nodes=graph.nodes, source=name)
    _notice_doubled_links(game)
    _notice_dead_ends(game, graph.lines)
    return game


def read_graph(text: str, suffix: str = "") -> Graph:
    text = unicodedata.normalize("NFC", text)  # macOS may save é as two characters
    return read_any_dialect(text, suffix) or _with_whole_numbers(read_edge_list(text))


def game_from_networkx(graph: Any, terminals: Sequence[str] | None) -> GraphGame:
    """Nodes are named by `str`. Direction only names a link; a multigraph's text keys name it too."""
    with collecting_notices():  # a program's own graph may carry anything beside
        found = from_networkx(graph, is_file=False)
    return GraphGame.from_links(found.links, terminals, nodes=found.nodes)


def game_from_rows(rows: Iterable[Any], terminals: Sequence[str] | None) -> GraphGame:
    """Each row is `(node, node)`, `(node, node, ohms)` or `(node, node, ohms, name)`."""
    links: list[Link] = []
    for row in rows:
        if not isinstance(row, tuple | list) or not 2 <= len(row) <= 4:
            raise InputError(f"A link is (node, node[, ohms[, name]]), not {quoted(row)}.")
        tail, head, *rest = row
        attributes = dict(zip(("ohms", "name"), rest, strict=False))
        where = f"The link from {quoted(tail)} to {quoted(head)}"
        links.append(link_from_attributes(str(tail), str(head), attributes, where))
        check_link_count(len(links))
    return GraphGame.from_links(links, terminals)


def _with_whole_numbers(graph: Graph) -> Graph:
    """A table with a gap in it saves its whole numbers as floats, so `2.0` is the node `2`."""
    nodes = linked_nodes(graph.links)
    floats = [node for node in nodes if _FLOAT.fullmatch(node)]
    whole = {node: str(int(float(node))) for node in floats if float(node).is_integer()}
    if len(whole) == len(nodes):  # the names stay, and `2` will do for a terminal
        return graph._replace(labels=whole)
    if all(node in whole or node.isdecimal() for node in nodes):
        return _renamed(graph, whole)
    # Among other names, `2.0` is changed only if the file has `2` as well.
    return _renamed(graph, {node: plain for node, plain in whole.items() if plain in nodes})


def _named_as_terminals_are(graph: Graph, terminals: list[str]) -> tuple[Graph, list[str]]:
    """Nodes go by their labels if the terminals do, and otherwise by their ids."""
    ids = {node.casefold() for node in (*graph.nodes, *linked_nodes(graph.links))}
    if all(terminal.casefold() in ids for terminal in terminals):
        for node, label in graph.labels.items():
            if label in terminals and label != node:
                notify(f"The terminal {quoted(label)} is one node's id and another's label. The id counts.")
        return graph, terminals

    uses = Counter(graph.labels.values())
    labels = {node: label for node, label in graph.labels.items() if label and uses[label] == 1}
    would_merge_nodes = any(label.casefold() in ids and label not in labels for label in labels.values())
    if would_merge_nodes:
        return graph, terminals
    return _renamed(graph, labels), [node if uses[node] else labels.get(node, node) for node in terminals]


def _renamed(graph: Graph, names: Mapping[str, str]) -> Graph:
    links = [
        Link(names.get(tail, tail), names.get(head, head), ohms, name)
        for tail, head, ohms, name in graph.links
    ]
    return graph._replace(links=links, nodes=tuple(names.get(node, node) for node in graph.nodes))


def _check_terminals_stand_apart(graph: Graph, terminals: Sequence[str]) -> None:
    """A terminal that is only a part of a node's name shows that the table was split in the wrong places."""
    nodes = {node.casefold() for node in linked_nodes(graph.links)}
    missing = {terminal.casefold() for terminal in terminals} - nodes
    for line, link in zip(graph.lines, graph.links, strict=False):
        if missing and not missing.isdisjoint(words_of(f"{link.tail} {link.head}".casefold())):
            raise InputError(
                f"line {line} is read as a link from {quoted(link.tail)} to {quoted(link.head)}, and the "
                f"graph has no node {quoted(min(missing))} to serve as a terminal. {MAKE_IT_PLAIN}"
            )


def _notice_doubled_links(game: GraphGame) -> None:
    pairs = {(link.tail, link.head) for link in game.links}
    if len(pairs) > 2 and all((head, tail) in pairs for tail, head in pairs):
        notify("Each link is listed in both directions, and so is read as two links side by side.")


def _notice_dead_ends(game: GraphGame, lines: Sequence[int]) -> None:
    """A title, a remark, a slip in a name and a line that is parted in another way all leave a dead end."""
    degree = Counter(node for link in game.links for node in (link.tail, link.head))
    spellings = Counter(map(_plain_spelling, degree))
    worded = [node for node in degree if not node.isdecimal() and node not in game.terminals]
    without_ohms = [link for link in game.links if link.ohms is None]
    for line, link in zip(lines, game.links, strict=False):
        tail, head, *_ = link
        dead_ends = [node for node in (tail, head) if degree[node] == 1 and node not in game.terminals]
        for node in dead_ends:
            is_unlike_others = len(degree) > 3 and (worded == [node] or without_ohms == [link])
            is_unparted = words_of(node)[1:] and words_of(node)[0] in degree
            is_misspelt = spellings[_plain_spelling(node)] > 1
            if len(dead_ends) == 2 or is_unlike_others or is_unparted or is_misspelt:
                notify(
                    f"Line {line} is read as a link from {quoted(tail)} to {quoted(head)}, though no other "
                    f"link reaches {quoted(node)}. If it is a title or a remark, put # before it. "
                    "Otherwise check its spelling, and that it is one link and no list of neighbours."
                )
                return


def _plain_spelling(node: str) -> str:
    return unicodedata.normalize("NFKC", node).casefold().strip(".,; ")
