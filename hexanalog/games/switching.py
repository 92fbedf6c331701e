"""The rules of Shannon's switching game: Short tries to join two terminals, and Cut to part them."""

from abc import abstractmethod
from dataclasses import dataclass, field

import numpy as np

from hexanalog.basics.arrays import Floats, Ints, Mask
from hexanalog.basics.cached import cached_property
from hexanalog.basics.connectivity import components
from hexanalog.basics.errors import InputError
from hexanalog.basics.names import Names
from hexanalog.basics.phrases import quoted
from hexanalog.games.base import Game
from hexanalog.games.goal import FIRST_MARK, SECOND_MARK, Goal, Rules


@dataclass(frozen=True, repr=False)
class SwitchingGame(Game):
    """The sites are the links of a graph. Short solidifies them, and Cut blocks them."""

    first: str = field(default="cut", kw_only=True)
    aim = "Short joins the two terminals, and Cut parts them"

    def __post_init__(self) -> None:
        if self.first not in ("cut", "short"):
            raise InputError(f"`first` must be cut or short, not {quoted(self.first)}.")

    @property
    @abstractmethod
    def node_names(self) -> Names: ...

    @property
    @abstractmethod
    def ends(self) -> tuple[Ints, Ints]:
        """The two nodes of each link."""

    @property
    @abstractmethod
    def terminal_nodes(self) -> tuple[int, int]:
        """The node at the supply (Nash's alpha), then the one at ground (beta)."""

    @property
    def link_ohms(self) -> Floats:
        """Each link's own resistance, or NaN where it takes the standard one."""
        return np.full(len(self.site_names), np.nan)

    @property
    def players(self) -> tuple[str, str]:
        return ("cut", "short") if self.first == "cut" else ("short", "cut")

    @property
    def terminals(self) -> tuple[str, str]:
        alpha, beta = self.terminal_nodes
        return self.node_names[alpha], self.node_names[beta]

    @property
    def options(self) -> tuple[str, ...]:
        words: list[str] = []
        if self.first != "cut":
            words += ["--first", self.first]
        if self.terminals != ("alpha", "beta"):
            words += ["--terminals", *self.terminals]
        return tuple(words)

    def state_of(self, player: str) -> int:
        return self.players.index(player) + 1

    def winner_on(self, board: Ints) -> str | None:
        if self.joins_terminals(board == self.state_of("short")):
            return "short"
        if not self.joins_terminals(board != self.state_of("cut")):
            return "cut"
        return None

    @cached_property
    def rules(self) -> Rules:
        """The goal's vertices are the links, then the nodes, which Short owns from the start."""
        link_count = len(self.site_names)
        alpha, beta = self.terminal_nodes
        marks = np.zeros(link_count + len(self.node_names), dtype=np.int32)
        marks[link_count + alpha] = FIRST_MARK
        marks[link_count + beta] = SECOND_MARK
        each_link_twice = np.tile(np.arange(link_count), 2)
        its_nodes = link_count + np.concatenate(self.ends)
        goal = Goal.of(marks, each_link_twice, its_nodes)
        short = self.state_of("short")
        return Rules((goal, goal), winners=(short, short, self.state_of("cut")))

    def joins_terminals(self, links: Mask) -> bool:
        if not links.any():
            return False
        tails, heads = self.ends
        component = components(len(self.node_names), tails[links], heads[links])
        alpha, beta = self.terminal_nodes
        return bool(component[alpha] == component[beta])

    def _first_argument(self) -> str:
        return "" if self.first == "cut" else f", first={self.first!r}"

    def __repr__(self) -> str:
        return f"ha.game({self.name!r}{self._first_argument()})"
