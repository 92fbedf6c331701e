"""The switching game on a graph of the user's own."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self
from unicodedata import normalize

import numpy as np

from hexanalog.basics.arrays import Floats, Ints
from hexanalog.basics.cached import cached_property
from hexanalog.basics.errors import InputError, TooLargeError
from hexanalog.basics.names import Names
from hexanalog.basics.phrases import listing, quoted, storable, suggestion
from hexanalog.games.switching import SwitchingGame

MAX_LINKS = 200_000
_MOST_NAMES_TO_SUGGEST_FROM = 2_000


class Link(NamedTuple):
    tail: str
    head: str
    ohms: float | None = None
    name: str = ""


@dataclass(frozen=True, repr=False)
class GraphGame(SwitchingGame):
    """Board order is the order of the links. Build one with `from_links`."""

    links: tuple[Link, ...]
    nodes: tuple[str, ...]
    terminal_names: tuple[str, str]
    source: str = field(default="", compare=False)

    @classmethod
    def from_links(
        cls,
        links: Sequence[Link],
        terminals: Sequence[str] | None = None,
        *,
        nodes: Iterable[str] = (),
        source: str = "",
    ) -> Self:
        """Name the unnamed links `u-v`, `u-v#2`, …; the terminals default to `alpha` and `beta`."""
        check_link_count(len(links))
        if not links:
            graph = f"The graph {quoted(source, 200)}" if source else "The graph"
            raise InputError(f"{graph} has no links.")
        linked = [node for link in links for node in (link.tail, link.head)]
        every_node = tuple(dict.fromkeys([*linked, *nodes]))
        return cls(_named(links), every_node, _terminals(every_node, terminals), source)

    @property
    def name(self) -> str:
        if not self.source:
            return "graph"
        return f"graph:{storable(self.source)}"

    @cached_property
    def site_names(self) -> Names:
        return Names.listed([link.name for link in self.links])

    @cached_property
    def node_names(self) -> Names:
        return Names.listed(self.nodes)

    @cached_property
    def ends(self) -> tuple[Ints, Ints]:
        find = self.node_names.find
        pairs = np.array([(find(link.tail), find(link.head)) for link in self.links], dtype=np.int32)
        return pairs[:, 0], pairs[:, 1]

    @cached_property
    def terminal_nodes(self) -> tuple[int, int]:
        alpha, beta = self.terminal_names
        return self.nodes.index(alpha), self.nodes.index(beta)

    @property
    def link_ohms(self) -> Floats:
        return np.array([link.ohms or np.nan for link in self.links])

    def find_site(self, name: str) -> int | None:
        """The link of that name or, where only one fits, with those ends or in another letter case."""
        exact = self.site_names.find(name)
        if exact is not None:
            return exact
        by_ends = self._aliases.get(name.strip(), set())
        in_any_case = self._folded_aliases.get(normalize("NFC", name).strip().casefold(), set())
        for fits in (by_ends, in_any_case):
            if len(fits) == 1:
                (link,) = fits
                return link
        return None

    def site_hint(self, name: str) -> str:
        fits = self._folded_aliases.get(name.strip().casefold())
        if fits:
            return f"It could mean {listing(self.sites[link] for link in sorted(fits))}."
        guess = suggestion(name, self.sites[:_MOST_NAMES_TO_SUGGEST_FROM])
        return f"Its links are {listing(self.sites)}.{guess}"

    @cached_property
    def _aliases(self) -> dict[str, set[int]]:
        """The links that each spelling may mean: a name, or two ends in either order, as in `b-a#2`."""
        aliases: dict[str, set[int]] = {}
        for index, (tail, head, _, name) in enumerate(self.links):
            stem = f"{tail}-{head}"
            suffix = name.removeprefix(stem) if name.startswith(f"{stem}#") else ""
            for alias in (name, f"{tail}-{head}{suffix}", f"{head}-{tail}{suffix}"):
                aliases.setdefault(alias, set()).add(index)
        return aliases

    @cached_property
    def _folded_aliases(self) -> dict[str, set[int]]:
        folded: dict[str, set[int]] = {}
        for alias, links in self._aliases.items():
            folded.setdefault(normalize("NFC", alias).casefold(), set()).update(links)
        return folded

    def __repr__(self) -> str:
        graph = f"graph:{self.source}" if self.source else [tuple(link) for link in self.links]
        return f"ha.game({graph!r}, terminals={self.terminals!r}{self._first_argument()})"


def check_link_count(count: int) -> None:
    if count > MAX_LINKS:
        raise TooLargeError(f"The graph is too large: the limit is {MAX_LINKS:,} links.")


def _named(links: Sequence[Link]) -> tuple[Link, ...]:
    given = Counter(link.name for link in links if link.name)
    for name, count in given.items():
        if count > 1:
            raise InputError(f"Two links are named {quoted(name)}. Each needs a name of its own.")
    taken = set(given)
    copies: Counter[str] = Counter()

    def new_name(stem: str) -> str:
        while True:
            copies[stem] += 1
            name = stem if copies[stem] == 1 else f"{stem}#{copies[stem]}"
            if name not in taken:
                taken.add(name)
                return name

    named = []
    for link in links:
        name = link.name or new_name(f"{link.tail}-{link.head}")
        named.append(link._replace(name=name))
    return tuple(named)


def _terminals(nodes: Sequence[str], wanted: Sequence[str] | None) -> tuple[str, str]:
    found = []
    for name in wanted or ("alpha", "beta"):
        fits = [name] if name in nodes else [node for node in nodes if node.casefold() == name.casefold()]
        if len(fits) != 1:
            advice = "" if wanted else " Name its two terminals with `terminals=(A, B)`."
            raise InputError(
                f"The graph has no node {quoted(name)} to serve as a terminal.{advice} "
                f"Its nodes are {listing(nodes)}."
            )
        found.append(fits[0])
    if found[0] == found[1]:
        raise InputError(f"The two terminals must differ, but both are {quoted(found[0])}.")
    return found[0], found[1]
