"""Seeded games between two players."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from hexanalog.basics.display import Drawable
from hexanalog.basics.errors import InputError, SolverError, too_large, whole_number
from hexanalog.basics.progress import Progress, checked_progress
from hexanalog.basics.quantities import Quantity
from hexanalog.basics.statistics import GroupedShare, Share
from hexanalog.experiments.match.identity import identified
from hexanalog.experiments.match.registry import Entrant, PlayerChoice, solvers_of
from hexanalog.experiments.match.results_file import ResultsFile, ResultsNotWrittenError, stored_format
from hexanalog.experiments.match.series import BoardSeries, Played, Series, close_players
from hexanalog.experiments.workers import Workers
from hexanalog.formats.position_json import position_to_json
from hexanalog.formats.records.loading import position
from hexanalog.games.base import Game
from hexanalog.games.position import Position, checked_position
from hexanalog.machines.read import MachineOrBuild, machine_or_build
from hexanalog.machines.values import Values
from hexanalog.players.base import PlayerFaultError
from hexanalog.players.gtp.client import DEFAULT_MOVE_SECONDS
from hexanalog.solvers.batch.solver import MAX_BATCH_NODES
from hexanalog.solvers.registry import batch_solver

MAX_GAMES = 2_000_000
_BLOCK_SITES, _OTHER_BLOCK = 25_000, 4
# From the players' names, the seed and the solver: a series, and what a result file should say of its start.
SeriesMaker = Callable[[tuple[str, str], int, str], tuple[Series, dict[str, Any]]]


@dataclass(frozen=True, repr=False)
class Match(Drawable):
    series: Series
    players: tuple[str, str]
    solver: str
    """The one that the machines used, or A's and B's if they differ."""
    played: tuple[Played, ...]
    settings: dict[str, Any]
    """All that decides the games, as a result file keeps it."""
    fixed_opening: int | None = None
    """If neither player uses chance and the openings may come again, their length."""

    @property
    def games(self) -> int:
        return len(self.played)

    @property
    def wins(self) -> tuple[int, int]:
        first, second = (sum(game.winner == seat for game in self.played) for seat in (0, 1))
        return first, second

    @property
    def draws(self) -> int:
        return self.games - sum(self.wins)

    @property
    def forfeits(self) -> tuple[int, int]:
        """How many games A forfeited, and how many B did. Each is among the other's `wins`."""
        winners = [game.winner for game in self.played if game.forfeit is not None]
        return winners.count(1), winners.count(0)

    @property
    def random_moves(self) -> tuple[int, int]:
        """The fewest and the most random moves that opened a game."""
        if not (isinstance(self.series, BoardSeries) and self.played):
            return 0, 0
        return self.series.opening_length(0), self.series.opening_length(self.games - 1)

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% interval for the share of games that A wins. It allows for pairs and repeats."""
        return self.share(0).interval

    def share(self, seat: int, starter: int | None = None) -> Share:
        """What player A (0) or B (1) wins: of all the games, or of those that `starter` began."""
        whole_number(seat, "seat", 0, 1)
        whole_number(starter or 0, "starter", 0, 1)
        games = [game for game in self.played if starter in (None, game.starter)]
        # Two games share each opening or map. Players without chance play an opening the same way each time.
        is_paired, groups = self.settings.get("opening") != 0, defaultdict[object, list[bool]](list)
        for game in games:
            pair = (game.number - 1) // 2 if is_paired else game.number
            group = pair if self.fixed_opening is None else game.moves[: self.fixed_opening]
            groups[group].append(game.winner == seat)
        if len(groups) == len(games):
            return Share(sum(game.winner == seat for game in games), len(games))
        return GroupedShare.of([(sum(wins), len(wins)) for wins in groups.values()])

    @property
    def repeats(self) -> int:
        """How many games are the same as an earlier one, with the same starter."""
        return self.games - len({(game.starter, game.moves) for game in self.played})

    @property
    def survivors(self) -> tuple[float, ...]:
        """In the tank game, how many tanks A and B have left on average."""
        by_player = zip(*(game.survivors for game in self.played), strict=True)
        return tuple(sum(left) / self.games for left in by_player)

    def position(self, number: int) -> Any:
        """The end of a game, counting from 1: a Position, or a Battle."""
        index = whole_number(number, "The game's number", 1, self.games) - 1
        return self.series.opening(index).play(*self.played[index].moves)

    def __repr__(self) -> str:
        return f"<Match: {self.players[0]} {self.wins[0]}, {self.players[1]} {self.wins[1]}>"


class MatchStoppedError(SolverError):
    """A player, a worker or the result file failed. `match` has the games before that."""

    def __init__(self, message: str, match: Match) -> None:
        super().__init__(message)
        self.match = match


class MatchInterrupted(KeyboardInterrupt):
    """Ctrl-C. `match` has the games before that."""

    def __init__(self, match: Match) -> None:
        super().__init__()
        self.match = match


def match(
    start: Game | Position | str | SeriesMaker,
    a: PlayerChoice,
    b: PlayerChoice,
    *,
    machine: MachineOrBuild | None = None,
    ohms: Quantity | None = None,
    volts: Quantity | None = None,
    supply: Quantity | None = None,
    games: int = 100,
    seed: int = 0,
    opening: int | None = None,
    solver: str = "auto",
    out: str | os.PathLike[str] | None = None,
    jobs: int | None = 1,
    scheduler: str | None = None,
    move_seconds: float = DEFAULT_MOVE_SECONDS,
    forfeit: bool = False,
    progress: Progress | None = None,
) -> Match:
    """Play seeded games between two players, who take turns to start.

    Args:
        start: A game or a position. It may be text, which is how to name `"tank"` or `"tank:MAPFILE"`.
        a: A name such as `"mcts:1000"`, a `Player`, a machine or a build.
        b: The other player, likewise.
        machine: The one that the name `"machine"` means.
        ohms: The standard resistor of each machine that plays, in place of its own.
        volts: Likewise their highest rail.
        supply: In place of `volts`, their volts from rail to rail.
        games: How many to play.
        seed: The same seed gives the same random draws.
        opening: How many random moves come first. By default two, or none if `random` or `mcts` plays.
        solver: `"ngspice"`, `"ideal"`, `"exact"`, or `"auto"` to choose one.
        out: A file to which each game is added. A second call resumes from it.
        jobs: How many processes share the work. None means one for each core.
        scheduler: The address of a Dask cluster, to work there instead.
        move_seconds: How long a GTP engine may take over a move.
        forfeit: A player that crashes, hangs or plays an illegal move loses that game, and the match goes on.
        progress: Is called with the steps done and the steps in all.

    Returns:
        Each player's `wins`, and the 95% `interval` of the first one's share.

    Examples:
        >>> ha.match("hex:5", "machine", "random", games=10).wins
        (10, 0)
    """
    whole_number(games, "`games`", 1, MAX_GAMES)
    whole_number(seed, "`seed`", 0)
    asked_solver = solver
    solver = batch_solver(asked_solver, 0)
    progress = checked_progress(progress)
    run = partial(_run, games=games, out=out, jobs=jobs, scheduler=scheduler, progress=progress)
    values = Values.parse(ohms, volts, supply)
    if callable(start):
        if values.are_given:
            raise InputError("The tank game's commander plays the same on any `ohms`, `volts` or `supply`.")
        if opening or machine:
            raise InputError(f"`{'opening' if opening else 'machine'}` applies only to games without chance.")
        names = str(a).strip(), str(b).strip()
        other, origin = start(names, seed, solver)
        settings = {"position": origin, "players": names, "seed": seed, "solver": solver}
        return run(Match(other, names, solver, (), settings), _OTHER_BLOCK)

    start = position(start) if isinstance(start, str) else start
    start = start.start() if isinstance(start, Game) else replace(checked_position(start), annotations=None)
    if start.winner:
        raise InputError(f"A match needs a game that can go on, but {start.winner} has won.")
    if len(start.game.site_names) > MAX_BATCH_NODES:
        raise too_large(start.game.name, f"matches go up to {MAX_BATCH_NODES:,} sites")
    opening = opening if opening is None else whole_number(opening, "`opening`", 0)
    entrants = tuple(Entrant.of(given, start.game, machine, values) for given in (a, b))
    if out and stored_format(Path(out)) == 1:
        entrants = tuple(entrant._replace(match_format=1) for entrant in entrants)
    first, second = entrants
    if not any(entrant.is_the_default for entrant in entrants):
        machine_or_build(start.game, machine, values)  # a mistyped name is refused, though nobody plays it
    series = BoardSeries(
        start,
        entrants,
        seed,
        opening,
        asked_solver,
        move_seconds,
        keeps_players=not scheduler,
        forfeit=forfeit,
    )
    with identified(entrants, is_stored=bool(out)) as identities:
        try:
            players = series.open_players()
            if opening is None and any(player.uses_chance for player in players):
                series = replace(series, random_moves=0)
            is_fixed = opening is not None and not any(player.uses_chance for player in players)
            fixed = min(opening or 0, len(start.legal_moves) // 2) if is_fixed else None
            names = first.name, second.name
            settings = {"position": position_to_json(start), "players": names, "seed": seed, "solver": solver}
            settings |= {"opening": series.random_moves, **identities}
            are_batched = all(player.batched for player in players)
            size = max(_BLOCK_SITES // len(start.game.sites), 1) if are_batched else 1
            return run(Match(series, names, solvers_of(players) or solver, (), settings, fixed), size)
        finally:
            close_players()


def results_file(path: Path, match: Match) -> ResultsFile:
    game = match.series.game if isinstance(match.series, BoardSeries) else None
    return ResultsFile(path, match.settings, game)


def _run(
    empty: Match,
    block_size: int,
    *,
    games: int,
    out: str | os.PathLike[str] | None,
    jobs: int | None,
    scheduler: str | None,
    progress: Progress,
) -> Match:
    played: list[Played] = []

    def so_far() -> Match:
        return replace(empty, played=tuple(played))

    with _keeping_games(so_far), ExitStack() as stack:
        workers = stack.enter_context(Workers(jobs, scheduler))
        file = stack.enter_context(closing(results_file(Path(out), empty))) if out else None
        played += file.games[:games] if file else []
        blocks = (range(games)[at : at + block_size] for at in range(len(played), games, block_size))
        try:
            for block in workers.map(empty.series.play, blocks):
                played += block
                if file:
                    file.append(block)
                progress(len(played), games)
        except ResultsNotWrittenError:
            raise
        except SolverError as error:
            raise MatchStoppedError(_failure_in_game(len(played) + 1, error), so_far()) from error
    return so_far()


def _failure_in_game(number: int, error: SolverError) -> str:
    message = f"Game {number:,}: {error}"
    if isinstance(error, PlayerFaultError):
        return f"{message} To count that as a lost game and go on, add `forfeit=True`."
    return message


@contextmanager
def _keeping_games(so_far: Callable[[], Match]) -> Iterator[None]:
    """Outside the clean-up, which a second Ctrl-C may cut short, and in which the result file may fail."""
    try:
        yield
    except KeyboardInterrupt:
        raise MatchInterrupted(so_far()) from None
    except ResultsNotWrittenError as error:
        raise MatchStoppedError(f"{error} Make room there, and run the match again.", so_far()) from error
