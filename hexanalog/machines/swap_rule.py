"""How the machine meets the swap rule. Bell Labs' had no such thing, so this is our own design."""

from functools import lru_cache

from hexanalog.games.base import Game
from hexanalog.games.position import SWAP_PIECES, SWAP_SIDES, Position
from hexanalog.machines.read import read
from hexanalog.machines.registry import machine_for

MAX_SWAP_SITES = 700


def fair_opening(game: Game) -> str:
    """The opening of middling strength, which leaves the opponent no easy choice."""
    return _by_strength(game)[len(game.sites) // 2]


def swap_move(game: Game) -> str:
    return SWAP_SIDES if game.mirrored(0) is None else SWAP_PIECES


def wants_swap(position: Position) -> bool:
    return _by_strength(position.game).index(position.moves[0]) > len(position.game.sites) // 2


@lru_cache(maxsize=2)
def _by_strength(game: Game) -> list[str]:
    """Weakest first: by how far an opening pulls the saddle down, or by the current in its link."""
    start = game.start()
    if machine_for(game).signal_unit == "V":
        levels = (read(start.play(site), "ideal").level for site in game.sites)
        strengths = [1.0 if level is None else -float(level) for level in levels]
    else:
        strengths = [float(amps or 0) for amps in read(start, "ideal").signals.values()]
    return [site for _, site in sorted(zip((round(s, 9) for s in strengths), game.sites, strict=True))]
