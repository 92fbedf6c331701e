import sys
from contextlib import redirect_stdout
from typing import Annotated

from hexanalog import __version__
from hexanalog.cli import options
from hexanalog.cli.options import flag
from hexanalog.formats.gtp import format_response, read_commands
from hexanalog.machines.registry import is_built_in, open_machine
from hexanalog.players.gtp.server import Engine


def gtp(
    which: options.WhichMachine,
    solver: options.Solver = "auto",
    benzene_swap: Annotated[
        bool, flag("--benzene-swap", "Take swap-pieces to move no stone, as the older HexGui does.")
    ] = False,
) -> None:
    """Run the Hex machine as a GTP engine, as for HexGui.

    Example: `hexgui -program "hexanalog gtp"`
    """
    name = which.machine or "standard"
    machine = name if is_built_in(name) else open_machine(name, ohms=which.values.ohms)
    engine = Engine(__version__, solver, machine, which.values, benzene_swap=benzene_swap)
    if sys.stdin.isatty():
        print("Waiting for GTP commands. Try list_commands, genmove black or quit.", file=sys.stderr)
    client = sys.stdout.buffer
    # One stray line from a library would put the client out of step for good.
    with redirect_stdout(sys.stderr):
        for command in read_commands(sys.stdin.buffer):
            client.write(format_response(engine.respond(command)).encode())
            client.flush()
            if engine.has_quit:
                break
