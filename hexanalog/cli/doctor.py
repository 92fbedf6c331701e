import platform
from dataclasses import asdict

import typer
from rich.text import Text

from hexanalog import __version__
from hexanalog.basics.phrases import printable
from hexanalog.cli import options
from hexanalog.cli.output import print_json
from hexanalog.experiments.self_test import Finding, self_test
from hexanalog.views import terminal


def doctor(as_json: options.Json = False) -> None:
    """Say which ngspice was found, and test each solver. Exits with 3 if ngspice can't be used.

    Example: `hexanalog doctor`
    """
    tested = self_test()
    if as_json:
        print_json({"version": __version__, "ok": tested.ok, **asdict(tested)})
    else:
        out = terminal.console()
        out.print(f"hexanalog {__version__} on Python {platform.python_version()}\n")
        for finding in tested.findings:
            out.print(_line(finding), soft_wrap=True)
        out.print(
            "\nThe self-test solves birdcage:3 after a5 c5, and checks the published currents.", style="dim"
        )
        if tested.install:
            without = "Only the ideal and exact solvers can run."
            if tested.ok:
                without = "--deck needs the program, and the library is faster."
            out.print(f"\n{without} To install ngspice:\n  {tested.install}")
    if not tested.ok:
        raise typer.Exit(3)


def _line(finding: Finding) -> Text:
    if not finding.found:
        verdict = ("missing", "bold yellow")
    else:
        verdict = ("FAILED ", "bold red") if finding.problem else ("ok     ", "bold green")
    where = f"version {finding.version}, {finding.path}" if finding.path else None
    details = printable("; ".join(filter(None, [where, finding.problem])))
    return Text.assemble(f"{finding.name:<17}", verdict, "  ", details)
