"""Telling a graph file's format by its content. What networkx reads is read through it."""

import io
import json
import re
import shlex
from collections import Counter
from collections.abc import Callable
from typing import Any

from hexanalog.basics.errors import InputError
from hexanalog.basics.phrases import quoted
from hexanalog.basics.quantities import parse_ohms
from hexanalog.games.graph import check_link_count

_UNREAD = {
    "Graphviz's DOT": r"(?i)\A\s*(strict\s+)?(di)?graph\s*(\w+|\"[^\"\n]*\")?\s*\{",
    "DIMACS": r"(?m)^p\s+(edge|edges|col|sp|max|min|tw)\s+\d+\s+\d+\s*$",
    "UCINET's DL": r"(?i)\A\s*dl\s+n\s*=",
    "GDF": r"(?i)\A\s*nodedef>",
    "Tulip's TLP": r"\A\s*\(tlp\b",
    "Mermaid": r"\A\s*(graph|flowchart)\s+(TD|TB|BT|LR|RL)\s*;?\n",
    "a SPICE deck": r"(?im)^\.(end|op)\s*\Z",
    "a dense Matrix Market matrix": r"\A%%MatrixMarket\s+matrix\s+array",
    "an adjacency matrix": r"\A\s*0(\.0*)?([ \t,;]+[\d.]+){2,}\s*\n[\d.]+[ \t,;]+0(\.0*)?[ \t,;].*\n"
    r"([\d.]+[ \t,;]+){2}0(\.0*)?(?![\d.])",  # it has zeros down its diagonal
}


def networkx_graph(text: str, suffix: str) -> Any:
    """The graph if the text is in one of networkx's formats, and otherwise None."""
    head = re.sub(r"(?m)^\s*(#|%(?!%)|//).*\n", "", text[:5000] if len(text) > 10_000 else text)
    for name in (name for name, start in _UNREAD.items() if re.search(start, head)):
        raise InputError(f"this is {name}, which is not read. Save it as an edge list, GraphML or GML.")
    if suffix == ".sif":
        raise InputError("this is Cytoscape's SIF, which is not read. Save it as an edge list or GraphML.")
    is_gexf = re.search(r"<gexf\b", head) and "<!ENTITY" not in text
    is_json = re.match(r'\s*\{\s*"', head) and '"nodes"' in text
    is_graph6 = suffix == ".g6" or text.startswith(">>graph6<<")
    lines = filter(str.strip, text.split("\n"))
    readers: dict[str, tuple[object, Callable[[Any], Any]]] = {
        "GML": (re.search(r"(?m)^\s*graph\s*\[", head), lambda nx: _gml(nx, text)),
        "Pajek": (re.search(r"(?im)^\*vertices\s+\d", head), lambda nx: _pajek(nx, text)),
        "GEXF": (is_gexf, lambda nx: nx.read_gexf(io.StringIO(text.strip()))),
        "LEDA": (re.match(r"\s*LEDA\.GRAPH", head), lambda nx: nx.parse_leda(text)),
        "node-link JSON": (is_json, lambda nx: _node_link(nx, json.loads(text))),
        "an adjacency list": (suffix == ".adjlist", lambda nx: nx.parse_adjlist(lines)),
        "graph6": (is_graph6, lambda nx: nx.from_graph6_bytes(text.strip().encode())),
    }
    for name, read in ((name, read) for name, (fits, read) in readers.items() if fits):
        import networkx

        try:
            return read(networkx)
        except InputError:
            raise
        except Exception as error:  # networkx's parsers raise whatever they stumble on
            said = quoted(error, 120)
            raise InputError(f"this looks like {name}, but networkx can't read it: {said}.") from None
    return None


def _gml(nx: Any, text: str) -> Any:
    """Editors write parallel links without saying so, and networkx then refuses them."""
    if not re.search(r"\bmultigraph\s", text):
        text = re.sub(r"(?m)^\s*graph\s*\[", r"\g<0> multigraph 1 ", text, count=1)
    graph = nx.parse_gml(text.encode("ascii", "xmlcharrefreplace").decode(), label=None)
    # An id is only a serial number, so it is a node's other name, where no node has that label.
    names = {node: str(data.get("label") or data.get("name") or node) for node, data in graph.nodes.items()}
    if len(taken := set(names.values())) < len(names):
        return graph
    for node, data in graph.nodes(data=True):
        data["label"] = "" if str(node) in taken else node
    return nx.relabel_nodes(graph, names)


def _pajek(nx: Any, text: str) -> Any:
    lines = [line.strip() for line in text.split("\n") if line.strip() and not line.startswith("%")]
    sections = [line.split()[0].lower() for line in lines if line.startswith("*")]
    links = [index for index, line in enumerate(lines) if re.match(r"(?i)\*(arcs|edges)\b", line)]
    if unread := set(sections) - {"*network", "*vertices", "*arcs", "*edges"}:
        raise ValueError(f"it would pass over {min(unread)}")
    start = next(index for index, line in enumerate(lines) if line.lower().startswith("*vertices"))
    count, end = int(lines[start].split()[1]), min(links, default=len(lines))
    check_link_count(count // 2)
    # networkx wants every node listed, merges those of one label, and drops a weight such as 4.7k.
    labels = {words[0]: words[1] for line in lines[start + 1 : end] if len(words := shlex.split(line)) > 1}
    uses = Counter(labels.values())
    names = {number: label for number, label in labels.items() if uses[label] == 1}
    nodes = [f"{n} {shlex.quote(names.get(str(n), str(n)))}" for n in range(1, count + 1)]
    edges = [line.split() for line in lines[end:] if not line.startswith("*")]
    for words in (words for words in edges if len(words) > 2):
        words[2] = repr(parse_ohms(words[2], f"the link {words[0]} {words[1]}"))
    return nx.parse_pajek([f"*vertices {count}", *nodes, "*edges", *map(" ".join, edges)])


def _node_link(nx: Any, stored: dict[str, Any]) -> Any:
    """As networkx and d3 write it, or inside Cytoscape's wrappers. Without ids, nodes go by their places."""
    stored = stored.get("elements", stored)
    keys = "nodes", "edges" if "edges" in stored else "links"
    nodes, links = ([each.get("data", each) for each in stored[key]] for key in keys)
    graph = nx.MultiGraph()
    graph.add_nodes_from((node.get("id", place), node) for place, node in enumerate(nodes))
    graph.add_edges_from((link.pop("source"), link.pop("target"), link) for link in links)
    return graph
