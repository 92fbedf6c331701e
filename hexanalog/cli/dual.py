from pathlib import Path
from typing import Annotated

import hexanalog as ha
from hexanalog.basics.files import SCREEN
from hexanalog.basics.phrases import printable
from hexanalog.basics.shell import join_command
from hexanalog.cli import options
from hexanalog.cli.output import notice_misnamed, print_json, write_outputs
from hexanalog.formats.edge_list import write_edge_list
from hexanalog.views import terminal

_VERDICTS = {
    True: "is self-dual.",
    False: "is not self-dual.",
    None: "differs from this dual, and has too many other drawings to try them all.",
}


def dual(
    which: options.WhichGame,
    output: Annotated[Path | None, options.output("Write the dual as an edge list.")] = None,
    ohms: Annotated[
        str, options.option("VALUE", "The standard resistor: 470, 4k7, 1M.", options.PARTS)
    ] = "1",
    as_json: options.Json = False,
    force: options.Force = False,
) -> None:
    """Give a switching game's dual, and say if it is self-dual.

    Example: `hexanalog dual birdcage:3 -o dual.csv`
    """
    game = which.game()
    other = ha.dual(game, ohms=ohms)
    self_dual = ha.is_self_dual(game)
    if output == SCREEN and not as_json:
        print(write_edge_list(other.links), end="")
        return
    if output and output != SCREEN:
        notice_misnamed(output, "edges")
        write_outputs([(output, write_edge_list(other.links).encode())], force=force)
    if as_json:
        links = [
            {"name": name, "from": tail, "to": head, "ohms": own} for tail, head, own, name in other.links
        ]
        print_json({"game": game.name, "self_dual": self_dual, "first": other.first, "links": links})
        return
    out = terminal.console()
    if not output:
        rows = ([link.name, link.tail, link.head, terminal.number(link.ohms, "")] for link in other.links)
        terminal.show_table(out, ["link", "from", "to", "ohms"], rows, len(other.links), 3, len(other.links))
        out.print()
    out.print(f"{printable(game.name)} {_VERDICTS[self_dual]}", style="bold")
    out.print(f"Blocking a link in one game solidifies it in the other, so {other.first} starts in the dual.")
    if output:
        # An edge list holds neither who starts nor the standard resistor.
        words = [f"graph:{output}", "--first", other.first]
        if ohms != "1":
            words += ["--ohms", ohms]
        out.print(f"To see it: hexanalog inspect {printable(join_command(words))}", soft_wrap=True)
