"""How the machine meets the swap rule. Bell Labs' had no such thing, so this is our own design.

The standard machine ranks the openings, since only its signals are known to measure their strength.
"""

from functools import lru_cache

from hexanalog.games.base import Game
from hexanalog.games.hex import Hex
from hexanalog.games.misere import Misere
from hexanalog.games.position import SWAP_PIECES, SWAP_SIDES, Position
from hexanalog.games.switching import SwitchingGame
from hexanalog.machines.read import read

MAX_SWAP_SITES = 700


def fair_opening(game: Game) -> str:
    """The opening of middling strength, which leaves the opponent no easy choice."""
    return _by_strength(game)[len(game.sites) // 2]


def swap_move(game: Game) -> str:
    return SWAP_SIDES if game.mirrored(0) is None else SWAP_PIECES


def wants_swap(position: Position) -> bool:
    game = position.game
    opening = position.moves[0]
    if type(game) is Hex or isinstance(game, SwitchingGame):
        return _by_strength(game).index(opening) > len(game.sites) // 2
    strengths = _strengths(game)
    # Where all openings are alike, as on the torus, none can be fair: the first stone is an advantage.
    return strengths[opening] > strengths[fair_opening(game)] or len(set(strengths.values())) == 1


def _by_strength(game: Game) -> list[str]:
    """Weakest first."""
    strengths = _strengths(game)
    return sorted(game.sites, key=lambda site: (strengths[site], site))


@lru_cache(maxsize=2)
def _strengths(game: Game) -> dict[str, float]:
    """How far each opening pulls the saddle down, or the current in its link."""
    if isinstance(game, Misere):  # the less a stone does in Hex, the better
        return {site: -strength for site, strength in _strengths(Hex(game.columns, game.rows)).items()}
    start = game.start()
    if not isinstance(game, SwitchingGame):
        levels = (read(start.play(site), "ideal").level for site in game.sites)
        strengths = [1.0 if level is None else -float(level) for level in levels]
    else:
        strengths = [float(amps or 0) for amps in read(start, "ideal").signals.values()]
    return {site: round(strength, 9) for site, strength in zip(game.sites, strengths, strict=True)}
