import sys
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

import hexanalog as ha
from hexanalog.basics.errors import InputError, SolverError
from hexanalog.basics.files import unused_path
from hexanalog.basics.phrases import printable
from hexanalog.cli import options
from hexanalog.cli.options import option
from hexanalog.cli.output import check_early, files_first, notice_misnamed, print_json
from hexanalog.experiments.match.runner import Match, MatchInterrupted, MatchStoppedError, results_file
from hexanalog.formats.records.loading import kind_for
from hexanalog.players.gtp.client import DEFAULT_MOVE_SECONDS
from hexanalog.views import terminal
from hexanalog.views.match import match_json, match_plot, match_records, show_match
from hexanalog.views.pictures.picture import picture_kind

_PLAYERS = (
    "`machine`, `machine:FILE`, `perfect`, `pairing`, `random`, `mcts:PLAYOUTS` or `gtp:COMMAND`. "
    "In tank: `machine`, `random`, `distance`, `advance` or `woods`."
)


@dataclass(frozen=True)
class Contest:
    """All the options that don't depend on the kind of game."""

    work: options.Work
    a: Annotated[str, typer.Argument(metavar="A", help=_PLAYERS)]
    b: Annotated[str, typer.Argument(metavar="B", help="The other player.")]
    games: Annotated[int, option("N", "How many games.")] = 100
    seed: options.Seed = 0
    opening: Annotated[
        int | None, option("K", "Random moves to start with: 2, or 0 if `random` or `mcts` plays.")
    ] = None
    out: Annotated[Path | None, options.output("Append each game here. Run again to resume.")] = None
    records: Annotated[Path | None, option("FILE", "Write the games: .sgf or .json.")] = None
    plot: options.Chart = None
    move_seconds: Annotated[float, option("S", "How long an engine may think.")] = DEFAULT_MOVE_SECONDS
    solver: options.Solver = "auto"
    as_json: options.Json = False
    force: options.Force = False

    def run(
        self,
        start: ha.Position | str,
        dialect: str,
        write_records: Callable[[Match], str],
        machine: str | None = None,
    ) -> None:
        out, plot, records = self.out, self.plot, self.records
        picture = picture_kind(plot) if plot else ""
        notice_misnamed(records, dialect)
        notice_misnamed(out, "results")
        paths = [path.resolve() for path in (plot, records, out) if path]
        if len(set(paths)) < len(paths):
            raise InputError("--out, --plot and --records each need a file of their own.")
        for path in filter(None, (plot, records)):
            check_early(path, force=self.force)

        failure, names = None, ("games", "seed", "opening", "solver", "out", "move_seconds")
        given = {name: getattr(self, name) for name in names} | vars(self.work)
        try:
            with terminal.progress("Playing") as progress:
                result = ha.match(start, self.a, self.b, machine=machine, progress=progress, **given)
        except MatchInterrupted as stop:
            kept = _keep(stop.match, out)
            print(f"Stopped after {stop.match.games:,} of {self.games:,} games.{kept}", file=sys.stderr)
            raise
        except MatchStoppedError as error:
            result, failure = error.match, f"{error}{_keep(error.match, out)}"
        outputs = [(plot, match_plot(result, picture))] if plot else []
        outputs += [(records, write_records(result).encode())] if records else []
        with files_first(outputs if result.games else [], force=self.force):
            if self.as_json:
                print_json(match_json(result) | ({"error": failure} if failure else {}))
            elif result.games:
                show_match(terminal.console(), result)
        if failure:
            raise SolverError(failure)


def match(
    name: Annotated[str, typer.Argument(metavar="GAME", help="A game, or a position in quotation marks.")],
    contest: Contest,
    machine: options.Machine = None,
    first: options.First = None,
    terminals: options.Terminals = None,
) -> None:
    """Play seeded games between two players. They take turns to start.

    Example: `hexanalog match hex:7 machine mcts:1000 --games 100`
    """
    start = ha.position(name, terminals=terminals, first=first)
    dialect = kind_for(contest.records, start.game)
    if contest.records:
        ha.to_record(start, dialect)
    contest.run(start, dialect, partial(match_records, kind=dialect), machine)


def _keep(result: Match, out: Path | None) -> str:
    if not result.games:
        return ""
    if out is None:
        out = unused_path("hexanalog-match", "jsonl")
        try:
            with closing(results_file(out, result)) as file:
                file.append(result.played)
        except (InputError, OSError) as error:  # which must not hide why the match stopped
            return f" The games so far could not be kept. {error}"
    return f" The games so far are kept: resume with --out {printable(str(out))}"
