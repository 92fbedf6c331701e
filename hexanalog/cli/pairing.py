from pathlib import Path
from typing import Annotated

import hexanalog as ha
from hexanalog.basics.errors import notify
from hexanalog.basics.phrases import listing, printable
from hexanalog.cli import options
from hexanalog.cli.options import option
from hexanalog.cli.output import check_early, print_json, write_outputs
from hexanalog.players.pairing import Pairing
from hexanalog.views import terminal
from hexanalog.views.pictures.picture import picture_kind


def pairing(
    which: options.WhichGame,
    plot: Annotated[Path | None, option("FILE", "Draw it: .svg, .png or .pdf.")] = None,
    seconds: options.Seconds = 300.0,
    as_json: options.Json = False,
    force: options.Force = False,
) -> None:
    """Look for Nash's dualization strategy. That is a first move, pairs and dummies, for the first player.

    Example: `hexanalog pairing hex:5 --plot pairs.svg`
    """
    game = which.game()
    kind = picture_kind(plot) if plot else ""
    if plot and not plot.exists():  # a file that is there may hold this very picture
        check_early(plot, force=force)
    with terminal.progress("Searching"):
        found = ha.pairing(game, seconds=seconds)
    if plot and found.first:
        write_outputs([(plot, ha.picture(found).to_bytes(kind))], force=force)
    elif plot:
        notify("There is no pairing to draw.")
    if as_json:
        facts = {"verdict": found.verdict, "first": found.first, "pairs": found.pairs}
        print_json({"game": game.name, **facts, "dummies": found.dummies, "reason": found.reason})
    else:
        _show(found)


def _show(found: Pairing) -> None:
    out = terminal.console()
    title = printable(found.game.name)
    if found.first:
        verdict = f"{found.game.players[0]} has a pairing, and it wins every division of the pairs"
        out.print(f"{title}: {verdict}.", style="bold")
        out.print(f"First move: {printable(found.first)}")
        out.print(f"Pairs:      {listing(map('/'.join, found.pairs or ()), 99) or 'none'}")
        out.print(f"Dummies:    {listing(found.dummies or (), 99) or 'none'}")
    elif found.verdict == "none":
        out.print(f"{title}: there is no pairing. Every first move is ruled out.", style="bold")
    else:
        out.print(f"{title}: unknown. {found.reason}", style="bold")
