"""A match in the terminal, as JSON, as a chart and as records."""

import textwrap
from typing import Any

import numpy as np
from rich.console import Console

from hexanalog.basics.phrases import counted, printable
from hexanalog.basics.statistics import Share
from hexanalog.experiments.match.runner import Match
from hexanalog.experiments.match.series import Played
from hexanalog.formats.records.writing import write_record
from hexanalog.games.position import Position
from hexanalog.views import wording
from hexanalog.views.charts import BLUE, ORANGE, chart, finished, legend_text, plot_shares
from hexanalog.views.pictures.annotation import shortened
from hexanalog.views.terminal import show_table

_SEATS = (0, 1)  # players A and B
_STARTERS = {None: "all games", 0: "A starts", 1: "B starts"}
_MOST_RUNNING_POINTS = 300
_LONGEST_NAME = 31
_TICK_LETTERS = 16


def match_json(match: Match) -> dict[str, Any]:
    return {
        "game": match.series.name,
        "machine": _machines(match) or None,
        "players": match.players,
        "seed": match.settings["seed"],
        "solver": match.solver,
        "games": match.games,
        "wins": match.wins,
        "draws": match.draws,
        "forfeits": match.forfeits,
        "interval": match.interval,
        **({"survivors": match.survivors} if match.survivors else {}),
        "distinct_games": match.games - match.repeats,
        "repeats": match.repeats,
        "by_starter": [_starter_json(match, starter) for starter in _SEATS],
    }


def _starter_json(match: Match, starter: int) -> dict[str, Any]:
    of_a, of_b = _shares(match, starter)
    return {
        "games": of_a.trials,
        "wins": [of_a.hits, of_b.hits],
        "interval": of_a.interval,
        "random_moves": match.random_moves,
    }


def _shares(match: Match, starter: int | None) -> list[Share]:
    """What A and B won of the games that this player started."""
    return [match.share(seat, starter) for seat in _SEATS]


def show_match(out: Console, match: Match) -> None:
    out.print(f"{_title(match)}\n", style="bold")
    _show_wins(out, match)
    if _has_random_openings(match):
        out.print(
            f"\n{_opening_note(match)} So even the player who starts may be handed a lost position. "
            "--opening 0 leaves every move to the players."
        )
    if any(match.forfeits):
        _show_forfeits(out, match)
    if match.survivors:
        of_a, of_b = match.survivors
        out.print(f"\nOn average, A has {of_a:.1f} tanks left and B {of_b:.1f}.")
    draws = f"{counted(match.draws, 'draw')}. " if match.draws else ""
    distinct = counted(match.games - match.repeats, "distinct game")
    out.print(f"\n{draws}{distinct}. Solver: {match.solver}.", style="dim")
    if match.repeats:
        out.print(_repeats_note(match))


def _show_wins(out: Console, match: Match) -> None:
    def cell(share: Share) -> str:
        return f"{share.hits:,}: {share}" if share.trials else ""

    rows = []
    for starter, label in _STARTERS.items():
        of_a, of_b = _shares(match, starter)
        rows.append([label, f"{of_a.trials:,}", cell(of_a), cell(of_b)])
    show_table(out, ["", "games", "A wins (95% interval)", "B wins"], rows, count=0, numeric_from=1)


def _repeats_note(match: Match) -> str:
    note = f"{match.repeats:,} of the games are repeats of earlier ones."
    if match.fixed_opening is not None:
        note += " They add no evidence, so the interval is wider."
    return note


def _show_forfeits(out: Console, match: Match) -> None:
    by_a, by_b = match.forfeits
    wins_of_a, wins_of_b = match.wins
    first = next(game for game in match.played if game.forfeit is not None)
    out.print(
        f"\n{_forfeit_note(match)} Without those, A won {wins_of_a - by_b:,} and B {wins_of_b - by_a:,}."
    )
    out.print(f"The first forfeit was in game {first.number:,}. {printable(str(first.forfeit))}")


def _forfeit_note(match: Match) -> str:
    by_a, by_b = match.forfeits
    return f"The wins include forfeits: A forfeited {counted(by_a, 'game')} and B {by_b:,}."


def _has_random_openings(match: Match) -> bool:
    _, most = match.random_moves
    return most > 0


def _opening_note(match: Match) -> str:
    fewest, most = match.random_moves
    if fewest == most:
        return f"Each game opened with {counted(most, 'random move')}."
    return f"Each game opened with {fewest:,} to {most:,} random moves."


def _chart_notes(match: Match) -> list[str]:
    notes = []
    if _has_random_openings(match):
        notes.append(_opening_note(match))
    if any(match.forfeits):
        notes.append(_forfeit_note(match))
    return notes


def match_plot(match: Match, suffix: str) -> bytes:
    a, b = _chart_names(match)
    figure, (bars, running) = chart(f"{_game_name(match)}: {a} against {b}", 2, sharey=True)
    draw_wins(match, bars)
    _draw_running_share(match, running)
    return finished(figure, suffix, legend_columns=2)


def draw_wins(match: Match, bars: Any) -> None:
    names = _chart_names(match)
    for seat, colour in enumerate((BLUE, ORANGE)):
        shares = [match.share(seat, starter) for starter in _STARTERS]
        percents = 100 * np.nan_to_num([share.value for share in shares])
        intervals = 100 * np.array([share.interval for share in shares])
        whiskers = np.abs(intervals.T - percents)
        places = np.arange(len(_STARTERS)) + 0.4 * seat - 0.2
        label = legend_text(names[seat])
        bars.bar(places, percents, width=0.38, yerr=whiskers, color=colour, capsize=3, label=label)
    starts = [legend_text(f"{textwrap.fill(name, _TICK_LETTERS)}\nstarts") for name in names]
    bars.set_xticks(range(len(_STARTERS)), ["all games", *starts])
    bars.set(ylabel="games won (%), with 95% intervals", ylim=(0, 102))
    bars.set_xlabel("\n".join(_chart_notes(match)), fontsize="small")


def _draw_running_share(match: Match, running: Any) -> None:
    counts = np.zeros(0, int)
    if match.games:
        counts = np.unique(np.linspace(1, match.games, _MOST_RUNNING_POINTS).astype(int))
    won = np.cumsum([game.winner == 0 for game in match.played])
    # Games that share an opening are not independent, so each may be worth less than one trial.
    effective_trials = getattr(match.share(0), "effective_trials", match.games)
    worth = effective_trials / max(match.games, 1)
    so_far = [Share(worth * won[count - 1], worth * count) for count in counts.tolist()]
    last_point = [-1] if so_far else []
    plot_shares(running, counts, so_far, marker=".", markevery=last_point)
    first, _ = _chart_names(match)
    running.set(xlabel="games played", xlim=(0, 1.03 * max(match.games, 1)))
    running.set_title(legend_text(f"Won so far by {first}"), fontsize="medium")
    running.locator_params(axis="x", integer=True, nbins=5)


def match_records(match: Match, kind: str) -> str:
    """One file of many games."""
    opening_mover = match.series.opening(0).mover
    texts = []
    for game in match.played:
        position = match.position(game.number)
        # The starter has the colour that is to move in the opening.
        black_seat = game.starter if opening_mover == 0 else 1 - game.starter
        properties = _record_properties(match, game, position, black_seat)
        texts.append(write_record(position, kind, _machines(match), [properties]))
    return "".join(texts)


def _record_properties(match: Match, game: Played, end: Position, black_seat: int) -> dict[str, list[str]]:
    """In SGF's terms: the players, the game's name, and the result if the board doesn't show it."""
    properties = {
        "PB": [match.players[black_seat]],
        "PW": [match.players[1 - black_seat]],
        "GN": [f"game {game.number}"],
    }
    if game.winner is not None and not end.winner:
        colour = "B" if game.winner == black_seat else "W"
        ending = "Resign" if game.forfeit is None else "Forfeit"
        properties["RE"] = [f"{colour}+{ending}"]
    return properties


def _machines(match: Match) -> str:
    """The names of the machines that played, each once."""
    names = [name for name in match.settings.get("machines", ()) if name]
    return " and ".join(dict.fromkeys(names))


def _short_name(player: str) -> str:
    return printable(shortened(player, _LONGEST_NAME))


def _chart_names(match: Match) -> tuple[str, str]:
    """Letters are added only where the names alone don't tell the players apart."""
    a, b = map(_short_name, match.players)
    return (f"{a} (A)", f"{b} (B)") if a == b else (a, b)


def _game_name(match: Match) -> str:
    start = match.series.opening(0)
    return wording.position_title(start) if isinstance(start, Position) else printable(match.series.name)


def _title(match: Match) -> str:
    a, b = map(_short_name, match.players)
    return f"{_game_name(match)}: {a} (A) against {b} (B)"
