"""Seeded games between two players."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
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
from hexanalog.basics.tables import Table, table_of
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
from hexanalog.players.base import Player, PlayerFaultError
from hexanalog.players.gtp.client import DEFAULT_MOVE_SECONDS
from hexanalog.solvers.batch.solver import MAX_BATCH_NODES
from hexanalog.solvers.registry import batch_solver

MAX_GAMES = 2_000_000
# How much is played in one block: so many sites' worth of batched games, or so many battles.
_BLOCK_SITES = 25_000
_BLOCK_BATTLES = 4
_TABLE_TITLES = ("game", "a", "b", "starter", "winner", "a_starts", "a_wins", "length", "moves", "forfeit")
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
        groups = defaultdict[object, list[bool]](list)
        for game in games:
            groups[self._group_of(game)].append(game.winner == seat)
        if len(groups) == len(games):  # every game is independent
            return Share(sum(game.winner == seat for game in games), len(games))
        return GroupedShare.of([(sum(wins), len(wins)) for wins in groups.values()])

    def _group_of(self, game: Played) -> object:
        """Games in one group may go alike, so they don't count as independent."""
        if self.fixed_opening is not None:  # players without chance play an opening the same way each time
            return game.moves[: self.fixed_opening]
        if self.settings.get("opening") != 0:  # two games share each opening or map
            return (game.number - 1) // 2
        return game.number

    @property
    def repeats(self) -> int:
        """How many games are the same as an earlier one, with the same starter."""
        return self.games - len({(game.starter, game.moves) for game in self.played})

    @property
    def survivors(self) -> tuple[float, ...]:
        """In the tank game, how many tanks A and B have left on average."""
        by_player = zip(*(game.survivors for game in self.played), strict=True)
        return tuple(sum(left) / self.games for left in by_player)

    def table(self) -> Table:
        """A row for each game. The players have their names, so tables of several matches can be joined."""
        return table_of(_TABLE_TITLES, map(self._table_row, self.played))

    def _table_row(self, game: Played) -> tuple[object, ...]:
        names = self.players
        winner = None if game.winner is None else names[game.winner]
        return (
            game.number,
            *names,
            names[game.starter],
            winner,
            game.starter == 0,
            game.winner == 0,
            len(game.moves),
            " ".join(game.moves),
            game.forfeit is not None,
        )

    def position(self, number: int) -> Any:
        """The end of a game, counting from 1: a Position, or a Battle."""
        index = whole_number(number, "The game's number", 1, self.games) - 1
        return self.series.opening(index).play(*self.played[index].moves)

    def __repr__(self) -> str:
        a, b = self.players
        a_wins, b_wins = self.wins
        return f"<Match: {a} {a_wins}, {b} {b_wins}>"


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
    batch_solver(solver, 0)  # refuses an unknown name
    progress = checked_progress(progress)
    run = partial(_run, games=games, out=out, jobs=jobs, scheduler=scheduler, progress=progress)
    values = Values.parse(ohms, volts, supply)
    if callable(start):  # a SeriesMaker, which is how the tank game comes
        _refuse_board_game_arguments(values, opening, machine)
        names = str(a).strip(), str(b).strip()
        return run(_match_of_battles(start, names, seed, solver), _BLOCK_BATTLES)

    start = _starting_position(start)
    if opening is not None:
        whole_number(opening, "`opening`", 0)
    entrants = _entrants((a, b), start.game, machine, values, out)
    series = BoardSeries(
        start, entrants, seed, opening, solver, move_seconds, keeps_players=not scheduler, forfeit=forfeit
    )
    with identified(entrants, is_stored=bool(out)) as identities:
        try:
            players = series.open_players()
            are_batched = all(player.batched for player in players)
            block_size = max(_BLOCK_SITES // len(start.game.sites), 1) if are_batched else 1
            return run(_match_on_board(series, players, identities), block_size)
        finally:
            close_players()


def _refuse_board_game_arguments(values: Values, opening: int | None, machine: object) -> None:
    if values.are_given:
        raise InputError("The tank game's commander plays the same on any `ohms`, `volts` or `supply`.")
    if opening or machine:
        raise InputError(f"`{'opening' if opening else 'machine'}` applies only to games without chance.")


def _match_of_battles(make_series: SeriesMaker, names: tuple[str, str], seed: int, solver: str) -> Match:
    """With no games played yet."""
    solver = batch_solver(solver, 0)
    series, origin = make_series(names, seed, solver)
    return Match(
        series, names, solver, (), {"position": origin, "players": names, "seed": seed, "solver": solver}
    )


def _starting_position(given: Game | Position | str) -> Position:
    start = position(given) if isinstance(given, str) else given
    start = start.start() if isinstance(start, Game) else replace(checked_position(start), annotations=None)
    if start.winner:
        raise InputError(f"A match needs a game that can go on, but {start.winner} has won.")
    if len(start.game.site_names) > MAX_BATCH_NODES:
        raise too_large(start.game.name, f"matches go up to {MAX_BATCH_NODES:,} sites")
    return start


def _entrants(
    choices: Sequence[PlayerChoice],
    game: Game,
    machine: MachineOrBuild | None,
    values: Values,
    out: str | os.PathLike[str] | None,
) -> tuple[Entrant, ...]:
    entrants = tuple(Entrant.of(choice, game, machine, values) for choice in choices)
    if not any(entrant.is_the_default for entrant in entrants):
        machine_or_build(game, machine, values)  # a mistyped name is refused, though nobody plays it
    if out and stored_format(Path(out)) == 1:
        return tuple(entrant._replace(match_format=1) for entrant in entrants)
    return entrants


def _match_on_board(series: BoardSeries, players: Sequence[Player], identities: dict[str, Any]) -> Match:
    """With no games played yet."""
    uses_chance = any(player.uses_chance for player in players)
    fixed_opening = None
    if series.random_moves is None and uses_chance:  # the players themselves make the games differ
        series = replace(series, random_moves=0)
    elif series.random_moves is not None and not uses_chance:  # an opening that comes again repeats a game
        fixed_opening = series.opening_length(0)

    first, second = series.players
    names = first.name, second.name
    solver = batch_solver(series.solver, 0)
    settings = {
        "position": position_to_json(series.start),
        "players": names,
        "seed": series.seed,
        "solver": solver,
        "opening": series.random_moves,
        **identities,
    }
    return Match(series, names, solvers_of(players) or solver, (), settings, fixed_opening)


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
    """Play the games that the result file doesn't have yet, and add each block of them to it."""
    played: list[Played] = []

    def so_far() -> Match:
        return replace(empty, played=tuple(played))

    with _keeping_games(so_far), ExitStack() as stack:
        workers = stack.enter_context(Workers(jobs, scheduler))
        file = stack.enter_context(closing(results_file(Path(out), empty))) if out else None
        if file:
            played += file.games[:games]
        starts = range(len(played), games, block_size)
        blocks = (range(start, min(start + block_size, games)) for start in starts)
        try:
            for block in workers.map(empty.series.play, blocks):
                played += block
                if file:
                    file.append(block)
                progress(len(played), games)
        except ResultsNotWrittenError:  # a SolverError too, but no game is to blame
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
    """Turn Ctrl-C, or a failure of the result file, into an error that carries the games so far.

    It must enclose the clean-up too, since a second Ctrl-C or that failure may come there.
    """
    try:
        yield
    except KeyboardInterrupt:
        raise MatchInterrupted(so_far()) from None
    except ResultsNotWrittenError as error:
        raise MatchStoppedError(f"{error} Make room there, and run the match again.", so_far()) from error
