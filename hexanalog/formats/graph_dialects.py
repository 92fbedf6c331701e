"""Telling a graph file's format by its name or its content. What networkx reads is read through it."""

import io
import json
import re
import shlex
from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

from hexanalog.basics.errors import InputError
from hexanalog.basics.phrases import quoted
from hexanalog.basics.quantities import parse_ohms
from hexanalog.formats.edge_list import read_edge_list
from hexanalog.formats.graphml import read_graphml, refuse_entities
from hexanalog.formats.json_syntax import syntax_error
from hexanalog.formats.link_attributes import Graph, link_from_attributes, notice_unlisted_nodes
from hexanalog.games.graph import Link, check_link_count

_COMMENT_LINE = re.compile(r"(?m)^[ \t]*(#|%(?!%)|//).*\n")
_HEAD_LENGTH = 10_000
_NOT_READ = {
    "Graphviz's DOT": r"(?i)\A(strict\s+)?(di)?graph\s*(\w+|\"[^\"\n]*\")?\s*\{",
    "DIMACS": r"(?m)^p\s+(edge|edges|col|sp|max|min|tw)\s+\d+\s+\d+\s*$",
    "UCINET's DL": r"(?i)\Adl\s+n\s*=",
    "GDF": r"(?i)\Anodedef>",
    "Tulip's TLP": r"\A\(tlp\b",
    "Mermaid": r"\A(graph|flowchart)\s+(TD|TB|BT|LR|RL)\s*;?\n",
    "a SPICE deck": r"(?im)^\.(end|op)\s*\Z",
    "a dense Matrix Market matrix": r"\A%%MatrixMarket\s+matrix\s+array",
}
_KONECT_BIPARTITE = re.compile(r"\s*%\s*bip\b")


class _Dialect(NamedTuple):
    """A file is in it if its name ends in a suffix, or if the signature is found near its start."""

    name: str
    read: Callable[[str], Graph]
    signature: str = ""
    suffixes: tuple[str, ...] = ()

    def fits(self, head: str, suffix: str) -> bool:
        return suffix in self.suffixes or bool(self.signature and re.search(self.signature, head))


def read_any_dialect(text: str, suffix: str) -> Graph | None:
    """The graph, or None if the text is in no format that has a name, and so should be an edge list."""
    head = _COMMENT_LINE.sub("", text).lstrip()[:_HEAD_LENGTH]
    _refuse_formats_not_read(text, head, suffix)
    for dialect in _DIALECTS:
        if not dialect.fits(head, suffix):
            continue
        try:
            return dialect.read(text)
        except InputError:
            raise
        except json.JSONDecodeError as error:
            raise syntax_error(error) from None
        except Exception as error:  # networkx's parsers raise whatever they stumble on
            raise InputError(
                f"this looks like {dialect.name}, but can't be read: {quoted(error, 120)}."
            ) from None
    if suffix == ".tgf" or _lists_nodes_first(text):
        return _trivial_graph(text)
    return None


def _refuse_formats_not_read(text: str, head: str, suffix: str) -> None:
    if _KONECT_BIPARTITE.match(text):
        raise InputError(
            "line 1 says that this is a bipartite graph, in which each column numbers its own nodes. "
            "Give the two sets different names, such as L1 and R1, and take that line out."
        )
    names = [name for name, signature in _NOT_READ.items() if re.search(signature, head)]
    if suffix == ".sif":
        names.append("Cytoscape's SIF")
    if names:
        raise InputError(f"this is {names[0]}, which is not read. Save it as an edge list, GraphML or GML.")


def from_networkx(graph: Any, *, is_file: bool = True) -> Graph:
    """Nodes are named by `str`. A multigraph's text keys name links, but a file's serial numbers don't."""
    check_link_count(graph.number_of_edges())
    nodes = tuple(str(node) for node in graph)
    if len(set(nodes)) < len(nodes):
        raise InputError("Two nodes of the graph have the same name as text, as 1 and '1' have.")
    if graph.is_multigraph():
        edges = graph.edges(keys=True, data=True)
    else:
        edges = ((tail, head, None, data) for tail, head, data in graph.edges(data=True))

    links = []
    for tail, head, key, data in edges:
        attributes = dict(data)
        if is_file and str(attributes.get("id")).isdecimal():
            del attributes["id"]
        is_name = isinstance(key, str) and not (is_file and key.isdecimal())
        where = f"The link from {quoted(tail)} to {quoted(head)}"
        links.append(link_from_attributes(str(tail), str(head), attributes, where, key if is_name else ""))
    labels = {}
    for node, data in graph.nodes(data=True):
        labels[str(node)] = str(data.get("label", data.get("name", data.get("id", ""))))
    return Graph(links, nodes, labels)


def _networkx() -> Any:
    """Imported late, since that is slow and an edge list doesn't need it."""
    import networkx

    return networkx


def _gml(text: str) -> Graph:
    # Editors write parallel links without saying so, and networkx then refuses them.
    if not re.search(r"\bmultigraph\s", text):
        text = re.sub(r"(?m)^\s*graph\s*\[", r"\g<0> multigraph 1 ", text, count=1)
    graph = _networkx().parse_gml(text.encode("ascii", "xmlcharrefreplace").decode(), label=None)
    names = {node: str(data.get("label") or data.get("name") or node) for node, data in graph.nodes.items()}
    taken = set(names.values())
    if len(taken) == len(names):
        # An id is only a serial number, so it is a node's other name, where no node has that label.
        for node, data in graph.nodes(data=True):
            data["label"] = "" if str(node) in taken else node
        graph = _networkx().relabel_nodes(graph, names)
    return from_networkx(graph)


def _pajek(text: str) -> Graph:
    """networkx wants every node listed, merges those of one label, and drops a weight such as 4.7k."""
    section = ""
    count = 0
    labels = {}
    edges = []
    for line in text.split("\n"):
        words = line.split()
        if not words or words[0].startswith("%"):
            continue
        if words[0].startswith("*"):
            section = words[0].lower()
            if section not in ("*network", "*vertices", "*arcs", "*edges"):
                raise InputError(
                    f"Pajek's section {quoted(section)} is not read. List the links under *Edges."
                )
            if section == "*vertices":
                count = int(words[1])
        elif section == "*vertices" and len(words) > 1:
            labels[words[0]] = shlex.split(line)[1]
        elif section in ("*arcs", "*edges"):
            if len(words) > 2:
                words[2] = repr(parse_ohms(words[2], f"the link {words[0]} {words[1]}"))
            edges.append(" ".join(words))

    check_link_count(count // 2)
    uses = Counter(labels.values())
    names = {number: label for number, label in labels.items() if uses[label] == 1}
    nodes = [f"{n} {shlex.quote(names.get(str(n), str(n)))}" for n in range(1, count + 1)]
    return from_networkx(_networkx().parse_pajek([f"*vertices {count}", *nodes, "*edges", *edges]))


def _gexf(text: str) -> Graph:
    refuse_entities(text)
    # The text is decoded already, and networkx would decode it again as the declaration says.
    undeclared = re.sub(r"\A\s*<\?xml[^>]*>", "", text)
    return from_networkx(_networkx().read_gexf(io.StringIO(undeclared)))


def _leda(text: str) -> Graph:
    return from_networkx(_networkx().parse_leda(text))


def _node_link(text: str) -> Graph:
    """As networkx and d3 write it, or inside Cytoscape's wrappers. Without ids, nodes go by their places."""
    stored = json.loads(text)
    stored = stored.get("elements", stored)
    nodes = [node.get("data", node) for node in stored["nodes"]]
    links = [link.get("data", link) for link in stored["edges" if "edges" in stored else "links"]]
    graph = _networkx().MultiGraph()
    graph.add_nodes_from((node.get("id", place), node) for place, node in enumerate(nodes))
    listed = [str(node) for node in graph]
    graph.add_edges_from((link.pop("source"), link.pop("target"), link) for link in links)
    found = from_networkx(graph)
    notice_unlisted_nodes(listed, found.links)
    return found


def _adjacency_list(text: str) -> Graph:
    lines = [line for line in text.split("\n") if line.partition("#")[0].strip()]
    return from_networkx(_networkx().parse_adjlist(lines))


def _graph6(text: str) -> Graph:
    """graph6, or its sibling sparse6, which starts with a colon."""
    graphs = re.sub(">>(graph|sparse)6<<", "", text).encode().split()
    if len(graphs) != 1:
        raise InputError(f"this holds {len(graphs):,} graphs, one on each line. Keep the line of one graph.")
    if graphs[0].startswith(b":"):
        return from_networkx(_networkx().from_sparse6_bytes(graphs[0]))
    return from_networkx(_networkx().from_graph6_bytes(graphs[0]))


def _matrix_market(text: str) -> Graph:
    """An edge list with the matrix's sizes in the place of a header."""
    sizes = re.search(r"(?m)^[ \t]*(?P<rows>\d+)[ \t]+(?P<columns>\d+)[ \t]+(?P<entries>\d+)[ \t]*$", text)
    if not sizes or sizes["rows"] != sizes["columns"]:
        raise InputError(
            "a graph's matrix is square, and its first line gives its rows, columns and entries."
        )
    links = read_edge_list(text[: sizes.start()] + "from to ohms" + text[sizes.end() :]).links
    if len(links) != int(sizes["entries"]):
        raise InputError(f"the matrix has {len(links):,} entries, but says that it has {sizes['entries']}.")

    # A matrix that isn't marked as symmetric has each link on both sides of its diagonal.
    given = set(links)
    mirrored = {link for link in links if Link(link.head, link.tail, link.ohms) in given}
    return Graph([link for link in links if link.tail <= link.head or link not in mirrored])


def _trivial_graph(text: str) -> Graph:
    """Trivial Graph Format has a line for each node and its label, then # alone, and then the links."""
    labels, links = _trivial_parts(text)
    return read_edge_list(links)._replace(labels=dict(labels))


def _trivial_parts(text: str) -> tuple[list[tuple[str, str]], str]:
    """Each node with its label, and the text with those lines left blank."""
    mark = re.search(r"(?m)^[ \t]*#[ \t]*$", text)
    end = mark.start() if mark else 0
    labels = re.findall(r"(?m)^[ \t]*([^\s#]\S*)[ \t]*(.*?)[ \t]*$", text[:end])
    return labels, "\n" * text.count("\n", 0, end) + text[end:]


def _lists_nodes_first(text: str) -> bool:
    """In an edge list, a line with # alone is just an empty comment."""
    labels, links = _trivial_parts(text)
    nodes = {node for node, _ in labels}
    if not nodes or len(nodes) < len(labels):
        return False
    are_links = any(label != node and label.partition(" ")[0] in nodes for node, label in labels)
    linked = {node for line in _COMMENT_LINE.sub("", links).split("\n") for node in line.split()[:2]}
    return bool(linked) and linked <= nodes and not are_links


_DIALECTS = (
    _Dialect("GEXF", _gexf, r"<gexf\b"),
    _Dialect("GraphML", read_graphml, r"\A<(\?xml|!|(\w+:)?graphml)"),
    _Dialect("GML", _gml, r"(?m)^\s*graph\s*\["),
    _Dialect("Pajek", _pajek, r"(?im)^[ \t]*\*vertices\s+\d"),
    _Dialect("LEDA", _leda, r"\ALEDA\.GRAPH"),
    _Dialect("node-link JSON", _node_link, r'\A\{\s*"'),
    _Dialect("Matrix Market", _matrix_market, r"\A%%MatrixMarket"),
    _Dialect("an adjacency list", _adjacency_list, suffixes=(".adjlist",)),
    _Dialect("graph6", _graph6, r"\A>>(graph|sparse)6<<", (".g6", ".s6")),
)
