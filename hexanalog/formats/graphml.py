"""GraphML. networkx's reader would lose the order and the direction of the links, which name the moves."""

from collections.abc import Mapping
from typing import Any
from xml.etree import ElementTree

from hexanalog.basics.errors import InputError
from hexanalog.basics.phrases import quoted
from hexanalog.formats.link_attributes import Graph, link_from_attributes, notice_unlisted_nodes
from hexanalog.games.graph import check_link_count


def read_graphml(text: str) -> Graph:
    """The links and the nodes, in the file's order."""
    root = _root(text)
    keys = [key for key in root.findall("{*}key") if key.get("for", "all") in ("edge", "all")]
    titles = {key.get("id"): key.get("attr.name") or key.get("id") for key in keys}
    defaults = {titles[key.get("id")]: key.findtext("{*}default") for key in keys}
    names, labels = _node_names(root)
    edges = root.findall(".//{*}edge")
    check_link_count(len(edges))
    # networkx writes each parallel link's number as its id, and that is no name.
    ids = [edge.get("id", "") for edge in edges]
    ids_are_names = len(set(ids)) == len(ids) and not all(name.isdigit() for name in ids if name)

    links = []
    for number, edge in enumerate(edges, start=1):
        tail = edge.get("source")
        head = edge.get("target")
        if not (tail and head):
            raise InputError(f"edge {number} needs a source and a target.")
        attributes = defaults | _data(edge, titles)
        # yEd keeps what it shows on an edge, which may well be a resistance, among the drawing.
        attributes["text on the edge"] = edge.findtext(".//{*}EdgeLabel")
        where = f"the edge from {quoted(tail)} to {quoted(head)}"
        name = edge.get("id", "") if ids_are_names else ""
        links.append(
            link_from_attributes(names.get(tail, tail), names.get(head, head), attributes, where, name)
        )
    notice_unlisted_nodes(names.values(), links)
    return Graph(links, tuple(names.values()), labels)


def refuse_entities(text: str) -> None:
    if "<!ENTITY" in text:
        raise InputError("XML entities are not allowed in a graph file.")


def _root(text: str) -> ElementTree.Element:
    refuse_entities(text)
    try:
        root = ElementTree.fromstring(text.strip())
    except ElementTree.ParseError as error:
        raise InputError(f"this is not well-formed GraphML ({error}).") from None
    tag = root.tag.rpartition("}")[2]
    if tag != "graphml":
        raise InputError(f"this is {quoted(tag)} XML. Save the graph as GraphML, or as an edge list.")
    graphs = root.findall("{*}graph")
    if len(graphs) != 1:
        raise InputError(f"a GraphML file must hold one graph, but this holds {len(graphs)}.")
    if root.find(".//{*}hyperedge") is not None:
        raise InputError("a hyperedge can't be a link.")
    return root


def _data(element: ElementTree.Element, titles: Mapping[Any, Any]) -> dict[Any, str | None]:
    return {titles.get(each.get("key"), each.get("key")): each.text for each in element.findall("{*}data")}


def _node_names(root: ElementTree.Element) -> tuple[dict[str, str], dict[str, str]]:
    """Each node's name by its id, and its label by its name."""
    titles = {key.get("id"): str(key.get("attr.name")).lower() for key in root.findall("{*}key")}
    names = {}
    labels = {}
    for node in root.findall(".//{*}node[@id]"):
        data = _data(node, titles)
        label = data.get("name") or data.get("label") or node.findtext(".//{*}NodeLabel") or ""
        names[node.attrib["id"]] = data.get("name") or ""
        labels[node.attrib["id"]] = label.strip()

    # igraph's ids are only n0, n1 and so on, and it keeps the names as data.
    are_serial = list(names) == [f"n{index}" for index in range(len(names))]
    if are_serial and len(set(names.values()) - {""}) == len(names):
        return names, {name: node_id for node_id, name in names.items()}
    return {node_id: node_id for node_id in names}, labels
