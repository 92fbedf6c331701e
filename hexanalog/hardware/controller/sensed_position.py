"""From the state that a controller senses at each site, the position that its board is in."""

from collections import defaultdict
from collections.abc import Sequence

from hexanalog.basics.errors import IllegalMoveError, InputError
from hexanalog.basics.phrases import listing
from hexanalog.games.position import FREE, Position


def sensed_position(built: Position, board: Sequence[int]) -> Position:
    """The board doesn't know in which order its moves were made, so each player's come in board order."""
    game = built.game
    if not _can_follow(built, board):
        raise InputError(
            f"No game leads to what the board shows: {board_differences(built, board)}. "
            "Check those moves' wires, or take every move back and run `hexanalog diagnose`."
        )
    stones = {}
    for state, player in enumerate(game.players, start=1):
        stones[player] = [site for site, sensed in zip(game.sites, board, strict=True) if sensed == state]
    try:
        return built.play(*_in_turn(built, stones))
    except IllegalMoveError:  # in this order the game would have ended sooner
        return game.setup(stones)


def board_differences(position: Position, board: Sequence[int]) -> str:
    """Such as `a1 and b2 are Black's; c3 is free`. Empty if the board is in the position."""
    game = position.game
    wrong_sites = defaultdict(list)
    for site, sensed, wanted in zip(game.sites, board, position.board.tolist(), strict=True):
        if sensed != wanted:
            wrong_sites[sensed].append(site)

    holders = ("free", *(f"{player.capitalize()}'s" for player in game.players))
    phrases = []
    for state, sites in wrong_sites.items():
        verb = "is" if len(sites) == 1 else "are"
        phrases.append(f"{listing(sites)} {verb} {holders[state]}")
    return "; ".join(phrases)


def _can_follow(built: Position, board: Sequence[int]) -> bool:
    """The moves that are built in must still be there, and the players must have taken turns."""
    for as_built, sensed in zip(built.board.tolist(), board, strict=True):
        if as_built not in (FREE, sensed):
            return False
    return built.game.mover_by_count(board.count(1), board.count(2)) is not None


def _in_turn(built: Position, stones: dict[str, list[str]]) -> list[str]:
    """The stones that are not built in, in an order in which they could be played."""
    waiting = []
    for player in built.game.players:
        waiting.append([site for site in stones[player] if site not in built.stones[player]])
    move_count = sum(len(sites) for sites in waiting)
    return [waiting[built.mover_after(played)].pop(0) for played in range(move_count)]
