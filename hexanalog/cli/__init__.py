"""The command line. Each command parses a request, calls the library and presents the answer."""

import io
import os
import sys
import warnings
from collections.abc import Callable, Sequence
from typing import Annotated, NoReturn, TextIO

import typer

from hexanalog import __version__
from hexanalog.basics.caller import called_by
from hexanalog.basics.errors import InputError, Notice, SolverError
from hexanalog.basics.phrases import printable
from hexanalog.cli import (
    build,
    claims,
    compare,
    diagnose,
    doctor,
    dual,
    export,
    gtp,
    inspect,
    match,
    netlist,
    pairing,
    play,
    refute,
    review,
    serve,
    solve,
    tolerance,
)
from hexanalog.cli.help import PlainCommand, PlainGroup, listed

app = typer.Typer(
    cls=PlainGroup,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
    context_settings={"help_option_names": ["-h", "--help"]},
)
_GROUPS: dict[str, tuple[Callable[..., None], ...]] = {
    "Look at a position": (serve.serve, inspect.inspect, compare.compare, dual.dual),
    "Play, and go through games": (play.play, review.review, export.export, gtp.gtp),
    "Build the machine": (netlist.netlist, build.build, diagnose.diagnose, tolerance.tolerance),
    "Put it to the test": (solve.solve, match.match, refute.refute, pairing.pairing, claims.claims),
    "Set up": (doctor.doctor,),
}
for group, commands in _GROUPS.items():
    for command in commands:
        app.command(cls=PlainCommand, rich_help_panel=group, short_help=listed(command))(command)


@app.callback(invoke_without_command=True)
def overview(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """The analog Hex and switching-game machines of Bell Labs, simulated in ngspice.

    Start with: `hexanalog inspect hex:7 d4 c5`
    """
    if version:
        print(f"hexanalog {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help())


def run(arguments: Sequence[str]) -> int:
    """Run one command line, and return its exit status."""
    with warnings.catch_warnings(), called_by(command=True):
        warnings.simplefilter("always", Notice)
        warnings.showwarning = _NoticePrinter()
        try:
            return int(app(list(arguments), prog_name="hexanalog", standalone_mode=False) or 0)
        except InputError as error:
            return _fail(str(error), 2)
        except SolverError as error:
            return _fail(str(error), 3)
        except MemoryError:
            return _fail("There is not enough memory for this board.", 3)
        except typer.TyperException as error:
            return _fail(error.format_message(), 2)
        except (typer.Abort, KeyboardInterrupt):
            return 130


def main() -> NoReturn:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # Ω must not crash a terminal that lacks it
    try:
        status = run(sys.argv[1:])
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. Python must not flush into the pipe again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 0
    except OSError as error:
        status = _fail(str(error), 3)
    sys.exit(status)


class _NoticePrinter:
    """Prints each distinct warning once, as one line."""

    def __init__(self) -> None:
        self._seen: set[str] = set()

    def __call__(
        self,
        message: Warning | str,
        category: type[Warning],
        filename: str,
        lineno: int,
        file: TextIO | None = None,
        line: str | None = None,
    ) -> None:
        if str(message) not in self._seen:
            self._seen.add(str(message))
            print(f"Warning: {printable(str(message))}", file=sys.stderr)


def _fail(message: str, status: int) -> int:
    print(f"Error: {printable(message)}", file=sys.stderr)
    return status
