"""What inspect, compare, netlist, review and export do when their position is a tank battle."""

import re
import secrets
from collections.abc import Sequence
from pathlib import Path

import typer

import hexanalog as ha
from hexanalog.basics.errors import InputError, notify
from hexanalog.basics.files import exists
from hexanalog.basics.phrases import counted, printable, quoted
from hexanalog.cli import options
from hexanalog.cli.output import deliver, notice_misnamed, print_json, write_outputs
from hexanalog.experiments.tank_compare import compare_commands, sampled_views
from hexanalog.formats.tank import is_saved, write_battle
from hexanalog.formats.tank.maps import write_map
from hexanalog.games.tank.battle import Battle
from hexanalog.games.tank.terrain import DIRECTIONS
from hexanalog.views import tank_text, terminal
from hexanalog.views.pictures import Picture, picture_kind
from hexanalog.views.pictures.animation import animation, check_animation
from hexanalog.views.pictures.scene import Scene
from hexanalog.views.pictures.tank import draw_battle
from hexanalog.views.report import point_csv


def open_battle(context: typer.Context, *allowed: str, secret: bool = False) -> Battle:
    """The battle that a command's words name. Options that mean nothing for it are refused.

    With `secret`, the coins can't be foreseen unless the words give a seed.
    """
    given = context.params
    for option in context.command.params:
        unused = option.name not in ("words", "as_json", "force", "at", "number", *allowed)
        if unused and given.get(str(option.name)) not in (option.default, None, (), []):
            raise InputError(f"{option.opts[0]} does not apply to the tank game.")
    first, *rest = given["words"]
    if not exists(first) and not exists(first.partition(":")[2].strip() or first):
        split = re.fullmatch(r"(?is)(tank(?::\S+)?)\s+(.*)", first.strip())
        if split and (re.fullmatch(r"(?i)tank(:\d+|:random)?", split[1]) or exists(split[1][5:])):
            first, rest = split[1], [*split[2].split(), *rest]
    seeds = [word.partition("=")[2] for word in rest if word.lower().startswith("seed=")]
    if seeds and not (seeds[-1].isdecimal() and len(seeds[-1]) < 19):
        raise InputError(f"seed must be a whole number, not {quoted(seeds[-1])}.")
    if seeds and is_saved(first):
        raise InputError("seed= does not apply to a saved battle, which has its own coins.")
    seed = int(seeds[-1]) if seeds else 0
    if secret and not seeds:
        seed = secrets.randbelow(10**9)
        # The map is public, so it must not come from the coins' seed.
        first = re.sub(r"(?i)^\s*tank\s*:\s*random\s*$", f"tank:{secrets.randbelow(10**6)}", first)
    moves = _moves([word for word in rest if not word.lower().startswith("seed=")])
    return ha.battle(first, *moves, seed=seed, at=given.get("at"), number=given.get("number"))


def _moves(words: Sequence[str]) -> list[str]:
    """Each word is a move, but orders such as `c1 d1 se` need no quotes."""
    moves: list[str] = []
    unfinished = False
    for word in words:
        part = bool(re.fullmatch(r"(?i)all|[a-z]\d+,?", word))
        if unfinished and (part or word.lower().rstrip(",") in DIRECTIONS):
            moves[-1] += f" {word}"
        else:
            moves.append(word)
        unfinished = part
    return moves


def inspect(context: typer.Context, plot: Path | None, csv: Path | None) -> None:
    battle, given = (
        open_battle(context, "solver", "ohms", "volts", "plot", "csv", "tables", "hide_answer"),
        context.params,
    )
    kind, values = (
        picture_kind(plot) if plot else "",
        options.part_values(given["ohms"], given["volts"], None),
    )
    ordered = ha.command(
        battle.views[battle.mover], given["solver"], ohms=values["ohms"], volts=values["volts"]
    )
    outputs = [(csv, point_csv(ordered.point).encode())] if csv else []
    if plot:
        outputs.append(
            (
                plot,
                Picture(draw_battle(battle, ordered, show_orders=not given["hide_answer"])).to_bytes(kind),
            )
        )
    write_outputs(outputs, force=given["force"])
    if given["as_json"]:
        print_json(tank_text.command_json(battle, ordered))
        return
    out = terminal.console()
    out.print(
        f"{printable(battle.name)} after {counted(len(battle.moves), 'move')}  "
        f"(solver: {ordered.point.solver}; a machine of our own design)\n"
    )
    views, field = (battle.views, None) if battle.winner else ((ordered.view,), ordered)
    out.print(tank_text.board_text(views, field, out.width))
    out.print()
    if given["tables"]:
        terminal.show_point(out, ordered.point)
    for line in (*tank_text.announcements(ordered.view), tank_text.standing(battle)):
        out.print(line)
    if not (battle.winner or given["hide_answer"]):
        out.print(tank_text.verdict(ordered), style="bold")


def netlist(context: typer.Context, output: Path | None) -> None:
    battle, given = open_battle(context, "ohms", "volts", "output", "dialect"), context.params
    values = options.part_values(given["ohms"], given["volts"], None)
    ordered = ha.command(battle.views[battle.mover], "ideal", ohms=values["ohms"], volts=values["volts"])
    _emit(context, battle, "deck", ordered.circuit.to_spice(given["dialect"]), output)


def export(context: typer.Context, output: Path | None) -> None:
    battle = open_battle(context, "output", "kind")
    kind = (context.params["kind"] or "").lower() or (
        "map" if output and output.suffix.lower() in (".txt", ".map") else "json"
    )
    if kind not in ("map", "json"):
        raise InputError(f"--format must be json or map for the tank game, not {quoted(kind)}.")
    notice_misnamed(output, kind)
    if kind == "map" and battle.moves and not context.params["kind"]:
        notify(f"{quoted(output, 200)} gets the map alone. To keep the moves, end the name in .json.")
    _emit(
        context,
        battle,
        "record",
        write_map(battle.terrain) if kind == "map" else write_battle(battle),
        output,
    )


def compare(context: typer.Context, solvers: Sequence[str] | None) -> None:
    battle, given = open_battle(context, "random", "seed", "solver", "ohms", "volts"), context.params
    values = options.part_values(given["ohms"], given["volts"], None)
    views = (
        sampled_views(battle, given["random"], given["seed"])
        if given["random"]
        else [battle.views[battle.mover]]
    )
    with terminal.progress("Comparing"):
        found = compare_commands(views, solvers, values["ohms"], values["volts"])
    if given["as_json"]:
        print_json({"game": battle.name, **found._asdict()})
    else:
        positions = counted(found.positions, "position")
        print(f"{positions} of {printable(battle.name)}, by {', '.join(found.solvers)}")
        print(f"Greatest differences: {found.max_voltage_error:.1e} V and {found.max_current_error:.1e} A")
        print("The solvers agree, with the same orders." if found.agree else "The solvers DISAGREE.")
    if not found.agree:
        raise typer.Exit(1)


def review(context: typer.Context, plot: Path | None, animate: Path | None) -> None:
    battle, kind = open_battle(context, "plot", "animate"), picture_kind(plot) if plot else ""

    def drawn(stage: Battle, *, show_orders: bool = False) -> Scene:
        return draw_battle(stage, ha.command(stage.views[stage.mover], "ideal"), show_orders=show_orders)

    outputs = [(plot, Picture(drawn(battle, show_orders=True)).to_bytes(kind))] if plot else []
    if animate:
        check_animation(animate, len(battle.moves))
        stages = [battle.at(moves) for moves in range(len(battle.moves) + 1)]
        with terminal.progress("Drawing") as progress:
            outputs.append((animate, animation(stages, drawn, progress, 1300)))
    write_outputs(outputs, force=context.params["force"])
    if context.params["as_json"]:
        print_json(tank_text.battle_json(battle))
        return
    out = terminal.console()
    for move, report in enumerate(battle.views[0].reports):
        for heard in report.announced:
            out.print(f"Move {move}. {tank_text.sentence(heard, battle.terrain)}")
    out.print(tank_text.board_text(battle.views, width=out.width))
    out.print(tank_text.standing(battle), style="bold")


def _emit(context: typer.Context, battle: Battle, key: str, content: str, output: Path | None) -> None:
    report = tank_text.battle_json(battle) | {key: content} if context.params["as_json"] else None
    deliver(content, output, report, force=context.params["force"])
