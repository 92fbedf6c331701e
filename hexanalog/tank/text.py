"""A player's board and the referee's words."""

from collections.abc import Iterator, Sequence
from typing import Any

from rich.text import Text

from hexanalog.basics.phrases import counted
from hexanalog.games.coordinates import column_name
from hexanalog.tank.battle import Announcement, Battle, View
from hexanalog.tank.commander import Command
from hexanalog.tank.terrain import PLAYERS, Terrain
from hexanalog.views.colours import SIDES, WOODS, Scale, style_on
from hexanalog.views.report import currents_json, json_number


def recent(view: View) -> list[Announcement]:
    """Since the player's own last move began."""
    return [heard for report in view.reports[-2:] for heard in report.announced]


def board_text(views: Sequence[View], command: Command | None = None, width: int = 200) -> Text:
    """One player's board, or with both views the referee's. Cells shrink if `width` needs it."""
    terrain, marks = views[0].terrain, _marks(views)
    columns, rows = terrain.grid.columns, terrain.grid.rows
    roomy = 2 + 4 * columns + 2 * rows <= width
    slant = 2 if roomy else 1
    if 2 + slant * (2 * columns + rows) > width:
        advice = "Widen it, or draw the board with --plot."
        return Text(f"The board is too wide for this terminal. {advice}", "dim")
    volts = command.point.node_volts.astype(float) / command.circuit.full_scale_volts if command else None
    letters = " " * (1 + 2 * slant) + (" " * (2 * slant - 1)).join(map(column_name, range(columns))) + "\n"
    text = Text(letters)
    for cell, wooded in enumerate(terrain.wooded.tolist()):
        row, column = divmod(cell, columns)
        text.append(f"{' ' * slant * row}{row + 1:>{slant + 1}} " * (not column), "dim")
        if cell in marks:
            inside, style = f"{marks[cell][0]} ", f"bold {style_on(marks[cell][1])}"
        elif volts is not None:
            inside = f"{min(round(100 * volts[cell]), 99):02d}"
            style = style_on(Scale(0, 1).colour(volts[cell]))
        else:
            inside, style = ("##", WOODS) if wooded else (". ", "dim")
        if roomy:
            text.append(" ["[wooded], WOODS).append(inside, style).append(" ]"[wooded], WOODS)
        else:
            text.append(inside[0], style).append(" #"[wooded], WOODS)
        text.append("\n" * (column == columns - 1))
    # The columns slant, so the last rows are far from the letters above.
    text.append(" " * slant * (rows - 1) + letters)
    key = "[ ] is woods" if roomy else "A cell that ends in # is woods"
    key += ", x a wreck and ? an enemy last seen." if len(views) == 1 else " and x a wreck."
    field = f"\nNumbers are {'%' if roomy else 'tenths'} of the supply." if command else ""
    return text.append(f"{key} Columns run nw to se.{field}", "dim")


def _marks(views: Sequence[View]) -> dict[int, tuple[str, str]]:
    marks = {}
    # In order, since a tank that wins one fight may lose the next.
    for heard in recent(views[0]):
        marks[heard.lost_at] = ("x", SIDES[heard.loser])
        if len(views) == 1 and heard.won_at is not None and heard.loser == views[0].side:
            marks[heard.won_at] = ("?", SIDES[1 - heard.loser])
    tanks = ((cell, view.side) for view in views for cell in view.tanks)
    return marks | {cell: (PLAYERS[side][0].upper(), SIDES[side]) for cell, side in tanks}


def verdict(command: Command) -> str:
    if command.orders:
        return f"The commander orders {command.move}: each tank climbs the field, or holds a good wood."
    if not any(command.voltages[site] for site in command.view.terrain.grid.sites):
        return "The commander orders hold: no free wood promises an ambush, so the field is flat."
    return "The commander orders hold: each tank keeps its wood, or has no safe step up the field."


def announcements(view: View) -> Iterator[str]:
    return (sentence(heard, view.terrain) for heard in recent(view))


def sentence(heard: Announcement, terrain: Terrain) -> str:
    sites, loser = terrain.grid.sites, PLAYERS[heard.loser].capitalize()
    if heard.won_at is None:
        return f"Ambush: {loser} loses a tank at {sites[heard.lost_at]}, to fire from the woods."
    winner = ", to one in the same cell" if heard.kind == "clash" else f", to one at {sites[heard.won_at]}"
    return f"{heard.kind.capitalize()}: {loser} loses a tank at {sites[heard.lost_at]}{winner}."


def standing(battle: Battle) -> str:
    red, blue = (len(view.tanks) for view in battle.views)
    score = f"Red has {counted(red, 'tank')} and Blue {blue}."
    if battle.winner:
        ending = "It is a draw." if battle.winner == "draw" else f"{battle.winner.capitalize()} has won."
        return f"{score} {ending}"
    left = battle.views[battle.mover].moves_left
    return f"{score} {PLAYERS[battle.mover].capitalize()} to play, with {counted(left, 'move')} left."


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
        "currents": list(currents_json(command.point, json_number)),
    }
