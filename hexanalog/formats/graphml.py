"""GraphML. networkx's reader would lose the order and the direction of the links, which name the moves."""

from xml.etree import ElementTree

from hexanalog.basics.errors import InputError, quoted
from hexanalog.formats.link_attributes import link_from_attributes
from hexanalog.games.graph import Link, check_link_count


def read_graphml(text: str) -> tuple[list[Link], list[str]]:
    """The links and the nodes, in the file's order."""
    if "<!ENTITY" in text:
        raise InputError("XML entities are not allowed in a graph file.")
    try:
        root = ElementTree.fromstring(text.strip())
    except ElementTree.ParseError as error:
        raise InputError(f"this is not well-formed GraphML ({error}).") from None
    graphs = root.findall("{*}graph")
    if len(graphs) != 1:
        raise InputError(f"a GraphML file must hold one graph, but this holds {len(graphs)}.")
    if root.find(".//{*}hyperedge") is not None:
        raise InputError("a hyperedge can't be a link.")

    keys = [key for key in root.findall("{*}key") if key.get("for", "all") in ("edge", "all")]
    key_names = {key.get("id"): key.get("attr.name") or key.get("id") for key in keys}
    defaults = {key_names[key.get("id")]: key.findtext("{*}default") for key in keys}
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
        links.append(link_from_attributes(tail, head, defaults | given, where, link_name))
    return links, [name for node in root.findall(".//{*}node") if (name := node.get("id"))]
