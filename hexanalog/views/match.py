"""A match in the terminal, as JSON, as a chart and as records."""

from typing import Any

import numpy as np
from rich.console import Console

from hexanalog.basics.phrases import counted, printable
from hexanalog.basics.statistics import Share
from hexanalog.experiments.match.runner import Match
from hexanalog.formats.records.writing import write_record
from hexanalog.games.position import Position
from hexanalog.views import wording
from hexanalog.views.charts import BLUE, ORANGE, chart, finished, plot_shares
from hexanalog.views.terminal import show_table

_STARTERS = {None: "all games", 0: "A starts", 1: "B starts"}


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
        "by_starter": [
            {
                "games": match.share(0, starter).trials,
                "wins": [match.share(seat, starter).hits for seat in (0, 1)],
                "interval": match.share(0, starter).interval,
                "random_moves": match.random_moves,
            }
            for starter in (0, 1)
        ],
    }


def show_match(out: Console, match: Match) -> None:
    out.print(f"{_title(match)}\n", style="bold")

    def cell(share: Share) -> str:
        return f"{share.hits:,}: {share}" if share.trials else ""

    rows = (
        [label, f"{match.share(0, starter).trials:,}", *(cell(match.share(seat, starter)) for seat in (0, 1))]
        for starter, label in _STARTERS.items()
    )
    show_table(out, ["", "games", "A wins (95% interval)", "B wins"], rows, 0, 1)
    if _has_random_openings(match):
        out.print(
            f"\n{_opening_note(match)} So even the player who starts may be handed a lost position. "
            "--opening 0 leaves every move to the players."
        )
    if any(match.forfeits):
        _show_forfeits(out, match)
    if match.survivors:
        out.print("\nOn average, A has {:.1f} tanks left and B {:.1f}.".format(*match.survivors))
    draws = f"{counted(match.draws, 'draw')}. " * bool(match.draws)
    distinct = counted(match.games - match.repeats, "distinct game")
    out.print(f"\n{draws}{distinct}. Solver: {match.solver}.", style="dim")
    if match.repeats:
        effect = " They add no evidence, so the interval is wider." * (match.fixed_opening is not None)
        out.print(f"{match.repeats:,} of the games are repeats of earlier ones.{effect}")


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
    figure, (bars, running) = chart(_title(match), 2, sharey=True)
    draw_wins(match, bars)
    _draw_running_share(match, running)
    return finished(figure, suffix, legend_columns=2)


def draw_wins(match: Match, bars: Any) -> None:
    for seat, colour in enumerate((BLUE, ORANGE)):
        shares = [match.share(seat, starter) for starter in _STARTERS]
        values = 100 * np.nan_to_num([share.value for share in shares])
        reach = np.abs(100 * np.array([share.interval for share in shares]).T - values)
        places = np.arange(3) + 0.4 * seat - 0.2
        label = f"{'AB'[seat]}: {_short_name(match.players[seat])}".replace("$", r"\$")
        bars.bar(places, values, 0.38, yerr=reach, color=colour, capsize=3, label=label)
    bars.set_xticks(range(3), list(_STARTERS.values()))
    bars.set(ylabel="games won (%), with 95% intervals", ylim=(0, 102))
    bars.set_xlabel("\n".join(_chart_notes(match)), fontsize="small")


def _draw_running_share(match: Match, running: Any) -> None:
    won = np.cumsum([game.winner == 0 for game in match.played])
    counts = np.unique(np.linspace(1, match.games, 300).astype(int)) if match.games else np.zeros(0, int)
    worth = getattr(match.share(0), "effective_trials", match.games) / max(match.games, 1)
    so_far = [Share(worth * won[count - 1], worth * count) for count in counts.tolist()]
    plot_shares(running, counts, so_far, marker=".", markevery=[-1] * len(so_far[:1]))
    running.set(xlabel="games played", title="A's share so far", xlim=(0, 1.03 * max(match.games, 1)))
    running.locator_params(axis="x", integer=True, nbins=5)


def match_records(match: Match, kind: str) -> str:
    """One file of many games."""
    texts, mover = [], match.series.opening(0).mover
    for game in match.played:
        black, white = (match.players[game.starter ^ mover ^ side] for side in (0, 1))
        position = match.position(game.number)
        names = [{"PB": [black], "PW": [white], "GN": [f"game {game.number}"]}]
        if game.winner is not None and not position.winner:
            colour = "BW"[game.winner ^ game.starter ^ mover]
            ending = "Resign" if game.forfeit is None else "Forfeit"
            names[0]["RE"] = [f"{colour}+{ending}"]
        texts.append(write_record(position, kind, _machines(match), names))
    return "".join(texts)


def _machines(match: Match) -> str:
    return " and ".join(dict.fromkeys(filter(None, match.settings.get("machines", ()))))


def _short_name(player: str) -> str:
    return printable(player if len(player) < 32 else player[:30] + "…")


def _title(match: Match) -> str:
    a, b = map(_short_name, match.players)
    start = match.series.opening(0)
    name = wording.position_title(start) if isinstance(start, Position) else printable(match.series.name)
    return f"{name}: {a} (A) against {b} (B)"
