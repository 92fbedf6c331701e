"""A player's board and the referee's words."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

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
    terrain = views[0].terrain
    columns = terrain.grid.columns
    rows = terrain.grid.rows
    # Each row is indented by half a cell's width more than the one above.
    slant = next((half for half in (2, 1) if 2 + half * (2 * columns + rows) <= width), None)
    if slant is None:
        advice = "Widen it, or draw the board with --plot."
        return Text(f"The board is too wide for this terminal. {advice}", "dim")
    is_roomy = slant == 2

    gap = " " * (2 * slant - 1)
    letters = " " * (1 + 2 * slant) + gap.join(map(column_name, range(columns))) + "\n"
    contents = _contents(views, command)
    text = Text(letters)
    for row in range(rows):
        text.append(f"{' ' * slant * row}{row + 1:>{slant + 1}} ", "dim")
        for cell in range(row * columns, (row + 1) * columns):
            text.append(_cell_text(contents[cell], is_wooded=cell in terrain.woods, is_roomy=is_roomy))
        text.append("\n")
    # The columns slant, so the last rows are far from the letters above.
    text.append(" " * slant * (rows - 1) + letters)
    return text.append(_key(is_roomy=is_roomy, is_referee_s=len(views) > 1, has_field=bool(command)), "dim")


class _Content(NamedTuple):
    two_characters: str
    style: str


def _contents(views: Sequence[View], command: Command | None) -> list[_Content]:
    """For each cell: its mark, or else its share of the supply, or else its ground."""
    marks = _marks(views)
    contents = []
    for cell, is_wooded in enumerate(views[0].terrain.wooded.tolist()):
        if cell in marks:
            letter, colour = marks[cell]
            contents.append(_Content(f"{letter} ", f"bold {style_on(colour)}"))
        elif command:
            share = float(command.point.node_volts[cell]) / command.circuit.full_scale_volts
            contents.append(
                _Content(f"{min(round(100 * share), 99):02d}", style_on(Scale(0, 1).colour(share)))
            )
        else:
            contents.append(_Content("##", WOODS) if is_wooded else _Content(". ", "dim"))
    return contents


def _cell_text(content: _Content, *, is_wooded: bool, is_roomy: bool) -> Text:
    if is_roomy:
        left, right = "[]" if is_wooded else "  "
        return Text.assemble((left, WOODS), content, (right, WOODS))
    return Text.assemble((content.two_characters[0], content.style), ("#" if is_wooded else " ", WOODS))


def _key(*, is_roomy: bool, is_referee_s: bool, has_field: bool) -> str:
    key = "[ ] is woods" if is_roomy else "A cell that ends in # is woods"
    key += " and x a wreck." if is_referee_s else ", x a wreck and ? an enemy last seen."
    key += " Columns run nw to se."
    if has_field:
        key += f"\nNumbers are {'%' if is_roomy else 'tenths'} of the supply."
    return key


def _marks(views: Sequence[View]) -> dict[int, tuple[str, str]]:
    """A letter and a colour, by cell."""
    marks = {}
    # In order, since a tank that wins one fight may lose the next.
    for heard in recent(views[0]):
        marks[heard.lost_at] = ("x", SIDES[heard.loser])
        if len(views) == 1 and heard.won_at is not None and heard.loser == views[0].side:
            marks[heard.won_at] = ("?", SIDES[1 - heard.loser])
    for view in views:
        marks |= dict.fromkeys(view.tanks, (PLAYERS[view.side][0].upper(), SIDES[view.side]))
    return marks


def verdict(command: Command) -> str:
    if command.orders:
        return f"The commander orders {command.move}: each tank climbs the field, or holds a good wood."
    if not any(command.voltages[site] for site in command.view.terrain.grid.sites):
        return "The commander orders hold: no free wood promises an ambush, so the field is flat."
    return "The commander orders hold: each tank keeps its wood, or has no safe step up the field."


def announcements(view: View) -> Iterator[str]:
    return (sentence(heard, view.terrain) for heard in recent(view))


def sentence(heard: Announcement, terrain: Terrain) -> str:
    sites = terrain.grid.sites
    loser = PLAYERS[heard.loser].capitalize()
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
    sites = battle.terrain.grid.sites
    move = None if battle.winner else command.move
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
