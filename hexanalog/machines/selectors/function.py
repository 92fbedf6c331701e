"""A user's Python function as a selector."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from hexanalog.basics.arrays import Floats, Ints, Numbers
from hexanalog.basics.errors import InputError
from hexanalog.basics.names import NamedValues
from hexanalog.basics.phrases import quoted
from hexanalog.games.base import Game
from hexanalog.games.position import FREE, Position, on_board
from hexanalog.machines.selectors.base import Batch, Choice, Selector

SelectorFunction = Callable[[Position, dict[str, Any]], str | Iterable[str]]


@dataclass(frozen=True)
class FunctionSelector(Selector[Game]):
    function: SelectorFunction | None
    """None if the machine came from a file, which holds no code."""
    name = "python"
    by_hand = ("The selector is a Python function. `ha.select` runs it on your readings.",)

    def reason(self, position: Position, level: str) -> str:
        return f"the choice of its Python selector, at {level}"

    def choose(self, position: Position, signals: Numbers, tolerance: float) -> Choice:
        if position.winner:
            return Choice(position, signals, tolerance, [], -1)
        if self.function is None:
            raise InputError(
                "This machine's selector is a Python function, which a file can't hold. "
                "In Python, give it again with with_selector(). Or name one of ours in the machine's file."
            )
        free = position.board == FREE
        if tolerance:
            signals[free] = _with_exact_ties(signals[free], tolerance)
        named = NamedValues(self.game.site_names, signals.astype(np.float64), free)
        sites = self._sites_in(self.function(position, dict(named.items())), position)
        return Choice(position, signals, tolerance, sites, sites[0])

    def _sites_in(self, answer: object, position: Position) -> list[int]:
        """In board order."""
        names = list(answer) if isinstance(answer, Iterable) and not isinstance(answer, str) else [answer]
        sites = [self.game.find_site(name) for name in names if isinstance(name, str)]
        legal = [site for site in sites if site is not None and position.board[site] == FREE]
        if not legal or len(legal) < len(names):
            raise InputError(
                f"A selector must return a free site's name, or several, but in {quoted(position, 120)} "
                f"it returned {answer!r:.80}."
            )
        return sorted(set(legal))

    def choose_many(self, boards: Ints, movers: Ints, tolerances: Floats, batch: Batch) -> None:
        for index, (board, mover) in enumerate(zip(boards, movers.tolist(), strict=True)):
            choice = self.choose(on_board(self.game, board, mover), batch.signals[index], tolerances[index])
            batch.candidates[index, choice.candidates] = True
            batch.move[index] = choice.decisive


def _with_exact_ties(signals: Numbers, tolerance: float) -> Numbers:
    """Sizes within the tolerance are made equal, so that a solver's last digit can't sway the function."""
    sizes = np.sort(np.append(0, np.abs(signals)))
    least_of_each_run = sizes[np.append(True, np.diff(sizes) > tolerance)]
    run = np.searchsorted(least_of_each_run, np.abs(signals), "right") - 1
    return np.asarray(np.sign(signals) * least_of_each_run[run])
