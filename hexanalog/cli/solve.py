from dataclasses import asdict

import hexanalog as ha
from hexanalog.basics.phrases import listing
from hexanalog.cli import options
from hexanalog.cli.output import print_json
from hexanalog.players.perfect import DEFAULT_MEGABYTES, DEFAULT_SECONDS
from hexanalog.views import terminal, wording
from hexanalog.views.report import position_json


def solve(
    where: options.Where,
    changed: options.ChangedMachine,
    seconds: options.Seconds = DEFAULT_SECONDS,
    megabytes: options.Megabytes = DEFAULT_MEGABYTES,
    as_json: options.Json = False,
) -> None:
    """Say who wins with perfect play, and by which moves.

    Example: `hexanalog solve hex:5 a1`
    """
    position = where.position()
    chosen = changed.for_game(position.game)
    with terminal.progress("Solving"):
        solution = ha.solve(position, seconds=seconds, megabytes=megabytes)
    if as_json:
        print_json(position_json(position) | {"machine": chosen.name} | asdict(solution))
        return
    out = terminal.console()
    out.print(f"{wording.position_title(position)}: {wording.state(position).lower()}.\n")
    if solution.winning_moves is None:
        out.print(f"The winner is unknown. {solution.reason}", style="bold")
    elif solution.winning_moves:
        moves = listing(solution.winning_moves, 400)
        out.print(f"{solution.winner.capitalize()} wins, by {moves}.", style="bold")
        move = ha.read(position, chosen.quick_solver, machine=chosen).move
        verdict = "wins" if move in solution.winning_moves else "loses"
        out.print(f"The machine's move, {listing([str(move)])}, {verdict}.")
    elif not position.winner:
        out.print(f"{solution.winner.capitalize()} wins, whatever {position.to_play} plays.", style="bold")
