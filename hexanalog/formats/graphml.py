"""GraphML. networkx's reader would lose the order and the direction of the links, which name the moves."""

from xml.etree import ElementTree

from hexanalog.basics.errors import InputError
from hexanalog.basics.phrases import quoted
from hexanalog.formats.link_attributes import Graph, link_from_attributes
from hexanalog.games.graph import check_link_count


def read_graphml(text: str) -> Graph:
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
    nodes, labels = _node_names(root)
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
        given = {key_names.get(key := each.get("key"), key): each.text for each in edge.findall("{*}data")}
        # yEd keeps what it shows on an edge, which may well be a resistance, among the drawing.
        given["text on the edge"] = edge.findtext(".//{*}EdgeLabel")
        where = f"the edge from {quoted(tail)} to {quoted(head)}"
        link_name = edge.get("id", "") if named_by_id else ""
        ends = nodes.get(tail, tail), nodes.get(head, head)
        links.append(link_from_attributes(*ends, defaults | given, where, link_name))
    return Graph(links, tuple(nodes.values()), labels)


def _node_names(root: ElementTree.Element) -> tuple[dict[str, str], dict[str, str]]:
    """Each node's name by its id, and its other name by the first. igraph's ids are only n0, n1 and so on."""
    titles = {key.get("id"): str(key.get("attr.name")).lower() for key in root.findall("{*}key")}
    data = {
        ident: {titles.get(each.get("key")): each.text for each in node.findall("{*}data")}
        | {"shown": node.findtext(".//{*}NodeLabel")}
        for node in root.findall(".//{*}node")
        if (ident := node.get("id"))
    }
    labels = {
        ident: (given.get("name") or given.get("label") or given["shown"] or "").strip()
        for ident, given in data.items()
    }
    names = {ident: given.get("name") or "" for ident, given in data.items()}
    are_serial = list(names) == [f"n{index}" for index in range(len(names))]
    if are_serial and len(set(names.values()) - {""}) == len(names):
        return names, {name: ident for ident, name in names.items()}
    return {ident: ident for ident in names}, labels
