import sys
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

import hexanalog as ha
from hexanalog.basics.errors import InputError, SolverError
from hexanalog.basics.files import unused_path
from hexanalog.basics.phrases import printable
from hexanalog.cli import options
from hexanalog.cli.options import flag, option
from hexanalog.cli.output import check_early, notice_misnamed, print_json, write_outputs
from hexanalog.experiments.match.results_file import ResultsNotWrittenError
from hexanalog.experiments.match.runner import Match, MatchInterrupted, MatchStoppedError, results_file
from hexanalog.formats.records.writing import kind_for
from hexanalog.players.gtp.client import DEFAULT_MOVE_SECONDS
from hexanalog.views import terminal
from hexanalog.views.match import match_json, match_plot, match_records, show_match
from hexanalog.views.pictures.picture import picture_kind

_PLAYERS = (
    "`machine`, `machine:FILE`, `perfect`, `pairing`, `random`, `mcts:PLAYOUTS` or `gtp:COMMAND`. "
    "In tank: `machine`, `random`, `distance`, `advance` or `woods`."
)


@dataclass
class _Outcome:
    """A match's games, the result file that holds them, and whatever went wrong."""

    match: Match
    file: Path | None
    failures: list[str] = field(default_factory=list)

    def stop(self, failure: str) -> None:
        """Note a failure, and keep the games in a new result file if they have none."""
        self.failures.append(failure)
        if self.file or not self.match.games:
            return
        path = unused_path("hexanalog-match", "jsonl")
        try:
            with closing(results_file(path, self.match)) as file:
                self.file = path
                file.append(self.match.played)
        except (InputError, ResultsNotWrittenError) as error:  # which must not hide why the match stopped
            self.failures.append(f"Not all of the games could be kept. {error}")

    @property
    def message(self) -> str:
        sentences = list(self.failures)
        if self.file and self.match.games:
            sentences.append(
                f"To go on from the games that are kept, resume with --out {printable(str(self.file))}"
            )
        return " ".join(sentences)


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
    forfeit: Annotated[bool, flag("--forfeit", "An engine that fails loses that game, and is restarted.")] = (
        False
    )
    solver: options.Solver = "auto"
    as_json: options.Json = False
    force: options.Force = False

    def run(
        self,
        start: ha.Position | str,
        dialect: str,
        write_records: Callable[[Match], str],
        which: options.WhichMachine | None = None,
    ) -> None:
        self._check_outputs(dialect)
        outcome = self._play(start, which or options.WhichMachine())
        result = outcome.match
        if result.games:
            self._write_outputs(outcome, write_records)  # before the answer, which a pager may hold up
        if self.as_json:
            print_json(match_json(result) | ({"error": outcome.message} if outcome.failures else {}))
        elif result.games:
            show_match(terminal.console(), result)
        if outcome.failures:
            raise SolverError(outcome.message)

    def _check_outputs(self, dialect: str) -> None:
        if self.plot:
            picture_kind(self.plot)
        notice_misnamed(self.records, dialect)
        notice_misnamed(self.out, "results")
        paths = [path.resolve() for path in (self.plot, self.records, self.out) if path]
        if len(set(paths)) < len(paths):
            raise InputError("--out, --plot and --records each need a file of their own.")
        for path in filter(None, (self.plot, self.records)):
            check_early(path, force=self.force)

    def _play(self, start: ha.Position | str, which: options.WhichMachine) -> _Outcome:
        names = ("games", "seed", "opening", "solver", "out", "move_seconds", "forfeit")
        given = {name: getattr(self, name) for name in names} | vars(self.work) | vars(which)
        try:
            with terminal.progress("Playing") as progress:
                result = ha.match(start, self.a, self.b, progress=progress, **given)
        except MatchInterrupted as interruption:
            outcome = _Outcome(interruption.match, self.out)
            outcome.stop(f"Stopped after {outcome.match.games:,} of {self.games:,} games.")
            print(outcome.message, file=sys.stderr)
            raise
        except MatchStoppedError as error:
            outcome = _Outcome(error.match, self.out)
            outcome.stop(str(error))
            return outcome
        return _Outcome(result, self.out)

    def _write_outputs(self, outcome: _Outcome, write_records: Callable[[Match], str]) -> None:
        try:
            if self.records:
                # Records that a result file can give again may be replaced, as they are on resuming.
                is_only_copy = outcome.file is None
                records = write_records(outcome.match).encode()
                write_outputs([(self.records, records)], force=self.force, precious=is_only_copy)
            if self.plot:
                chart = match_plot(outcome.match, picture_kind(self.plot))
                write_outputs([(self.plot, chart)], force=self.force)
        except InputError as error:
            outcome.stop(str(error))


def match(
    name: Annotated[str, typer.Argument(metavar="GAME", help="A game, or a position in quotation marks.")],
    contest: Contest,
    which: options.WhichMachine,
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
    contest.run(start, dialect, partial(match_records, kind=dialect), which)
