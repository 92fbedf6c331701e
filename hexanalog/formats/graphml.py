"""GraphML. networkx's reader would lose the order and the direction of the links, which name the moves."""

from xml.etree import ElementTree

from hexanalog.basics.errors import InputError, notify
from hexanalog.basics.phrases import listing, quoted
from hexanalog.formats.link_attributes import NAME_KEYS, OHMS_KEYS, link_from_attributes
from hexanalog.formats.table import column_key
from hexanalog.games.graph import Link, check_link_count


def read_graphml(text: str) -> tuple[list[Link], list[str]]:
    """The links and the nodes, in the file's order."""
    if "<!ENTITY" in text:
        raise InputError("XML entities are not allowed in a graph file.")
    try:
        root = ElementTree.fromstring(text.strip())
    except ElementTree.ParseError as error:
        raise InputError(f"this is not well-formed GraphML ({error}).") from None
    if (tag := root.tag.rpartition("}")[2]) != "graphml":
        raise InputError(f"this is {quoted(tag)} XML. Save the graph as GraphML, or as an edge list.")
    graphs = root.findall("{*}graph")
    if len(graphs) != 1:
        raise InputError(f"a GraphML file must hold one graph, but this holds {len(graphs)}.")
    if root.find(".//{*}hyperedge") is not None:
        raise InputError("a hyperedge can't be a link.")

    keys = [key for key in root.findall("{*}key") if key.get("for", "all") in ("edge", "all")]
    key_names = {key.get("id"): key.get("attr.name") or key.get("id") for key in keys}
    defaults = {key_names[key.get("id")]: key.findtext("{*}default") for key in keys}
    read = {column_key(str(title)) for title in defaults}
    if read.isdisjoint(OHMS_KEYS) and (unread := read - set(NAME_KEYS)):
        notify(f"The edges' data are not read: {listing(sorted(unread))}. Name a resistance ohms.")
    nodes = _node_names(root)
    edges = root.findall(".//{*}edge")
    check_link_count(len(edges))
    # networkx writes each parallel link's number as its id, and that is no name.
    ids = [edge.get("id", "") for edge in edges]
    named_by_id = len(set(ids)) == len(ids) and not all(name.isdigit() for name in ids if name)

    links = []
    for number, edge in enumerate(edges, start=1):
        tail, head = edge.get("source"), edge.get("target")
        if not (tail and head):
            raise InputError(f"edge {number} needs a source and a target.")
        given = {
            key_names.get(data.get("key"), data.get("key")): data.text for data in edge.findall("{*}data")
        }
        where = f"the edge from {quoted(tail)} to {quoted(head)}"
        link_name = edge.get("id", "") if named_by_id else ""
        links.append(
            link_from_attributes(
                nodes.get(tail, tail), nodes.get(head, head), defaults | given, where, link_name
            )
        )
    return links, list(nodes.values())


def _node_names(root: ElementTree.Element) -> dict[str, str]:
    """Each node's name by its id. igraph numbers the ids n0, n1, … and keeps the names as data."""
    keys = {key.get("id") for key in root.findall("{*}key") if key.get("attr.name") == "name"}
    names = {
        ident: next((data.text or "" for data in node.findall("{*}data") if data.get("key") in keys), "")
        for node in root.findall(".//{*}node")
        if (ident := node.get("id"))
    }
    numbered = list(names) == [f"n{index}" for index in range(len(names))]
    return (
        names
        if numbered and len(set(names.values()) - {""}) == len(names)
        else {ident: ident for ident in names}
    )
