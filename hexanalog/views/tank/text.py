"""A player's board and the referee's words."""

from collections.abc import Iterator, Sequence
from typing import Any

from rich.text import Text

from hexanalog.games.coordinates import column_name
from hexanalog.games.tank.battle import Announcement, Battle, View
from hexanalog.games.tank.terrain import PLAYERS, Terrain
from hexanalog.machines.tank.commander import Command
from hexanalog.views.colours import SIDES, WOODS, Scale, ink_on
from hexanalog.views.report import json_number


def recent(view: View) -> list[Announcement]:
    """Since the player's own last move began."""
    return [heard for report in view.reports[-2:] for heard in report.announced]


def board_text(views: Sequence[View], command: Command | None = None) -> Text:
    """One player's board, or with both views the referee's."""
    terrain = views[0].terrain
    marks = {heard.lost_at: ("x", SIDES[heard.loser]) for heard in recent(views[0])}
    marks |= {
        h.won_at: ("?", SIDES[1 - h.loser])
        for h in recent(views[0])
        if h.won_at is not None and h.loser == views[0].side
    }
    marks |= {
        cell: (PLAYERS[view.side][0].upper(), SIDES[view.side]) for view in views for cell in view.tanks
    }
    volts = (
        command.point.node_volts[: len(terrain.around)].astype(float) / command.circuit.full_scale_volts
        if command
        else None
    )
    text = Text(
        "    "
        + "".join(f"{column_name(column):^4}" for column in range(terrain.grid.columns)).rstrip()
        + "\n",
        "",
    )
    for cell, wooded in enumerate(terrain.wooded.tolist()):
        row, column = divmod(cell, terrain.grid.columns)
        text.append(f"{' ' * 2 * row}{row + 1:>3} " * (not column), "dim")
        if cell in marks:
            inside, style = f"{marks[cell][0]} ", f"bold {ink_on(marks[cell][1])} on {marks[cell][1]}"
        elif volts is not None:
            fill = Scale(0, 1).colour(volts[cell])
            inside, style = f"{min(round(100 * volts[cell]), 99):02d}", f"{ink_on(fill)} on {fill}"
        else:
            inside, style = ("##", WOODS) if wooded else (". ", "dim")
        text.append(" ["[wooded], WOODS).append(inside, style).append(" ]"[wooded], WOODS)
        text.append("\n" * (column == terrain.grid.columns - 1))
    field = "; numbers are % of the supply" if command else ""
    return text.append(
        f"\n[ ] is woods, x a wreck and ? an enemy last seen{field}. Columns run nw to se.", "dim"
    )


def announcements(view: View) -> Iterator[str]:
    return (sentence(heard, view.terrain) for heard in recent(view))


def sentence(heard: Announcement, terrain: Terrain) -> str:
    sites, loser = terrain.grid.sites, PLAYERS[heard.loser].capitalize()
    if heard.won_at is None:
        return f"Ambush: {loser} loses a tank at {sites[heard.lost_at]}, to fire from the woods."
    winner = "" if heard.kind == "clash" else f", to one at {sites[heard.won_at]}"
    return f"{heard.kind.capitalize()}: {loser} loses a tank at {sites[heard.lost_at]}{winner}."


def standing(battle: Battle) -> str:
    red, blue = (len(view.tanks) for view in battle.views)
    score = f"Red has {red} tanks and Blue {blue}."
    if battle.winner:
        return f"{score} " + (
            "It is a draw." if battle.winner == "draw" else f"{battle.winner.capitalize()} has won."
        )
    left = battle.views[battle.mover].moves_left
    return f"{score} {PLAYERS[battle.mover].capitalize()} to play, with {left} move{'s' * (left > 1)} left."


def battle_json(battle: Battle) -> dict[str, Any]:
    sites = battle.terrain.grid.sites
    return {
        "game": battle.name,
        "seed": battle.seed,
        "moves": battle.moves,
        "stones": battle.tanks,
        "woods": [sites[cell] for cell in sorted(battle.terrain.woods)],
        "to_play": battle.to_play,
        "winner": battle.winner,
        "announcements": [
            {
                "move": move,
                "kind": kind,
                "loser": PLAYERS[loser],
                "lost_at": sites[lost],
                "won_at": None if won is None else sites[won],
            }
            for move, report in enumerate(battle.views[0].reports)
            for kind, loser, lost, won in report.announced
        ],
    }


def command_json(battle: Battle, command: Command) -> dict[str, Any]:
    sites, move = battle.terrain.grid.sites, None if battle.winner else command.move
    voltages = {node: json_number(volts) for node, volts in command.voltages.items()}
    return battle_json(battle) | {
        "solver": command.point.solver,
        "move": move,
        "candidates": [move] if move else [],
        "margin": None,
        "path": None,
        "voltages": voltages,
        "signals": {site: voltages[site] for site in sites},
        "belief": dict(zip(sites, command.belief.tolist(), strict=True)),
        "currents": [
            {"name": name, "from": tail, "to": head, "amps": json_number(amps)}
            for name, tail, head, amps in command.point.currents
        ],
    }
