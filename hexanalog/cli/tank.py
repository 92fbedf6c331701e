"""What inspect, compare, netlist, review and export do when their position is a tank battle."""

import re
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import typer

import hexanalog as ha
from hexanalog.basics.errors import InputError, printable, quoted
from hexanalog.cli import options
from hexanalog.experiments.tank_compare import compare_commands, sampled_views
from hexanalog.formats.tank import write_battle
from hexanalog.formats.tank.maps import write_map
from hexanalog.views import terminal
from hexanalog.views.pictures import picture_kind
from hexanalog.views.pictures.animation import animation, check_animation
from hexanalog.views.report import point_csv
from hexanalog.views.tank import text
from hexanalog.views.tank.picture import draw_battle


def open_battle(context: typer.Context, *allowed: str, seed: int = 0) -> ha.Battle:
    """The battle that a command's words name. Options that mean nothing for it are refused."""
    given = context.params
    for option in context.command.params:
        unused = option.name not in ("words", "as_json", "force", "at", "number", *allowed)
        if unused and given.get(str(option.name)) not in (option.default, None, (), []):
            raise InputError(f"{option.opts[0]} does not apply to the tank game.")
    first, *rest = given["words"]
    if (split := re.fullmatch(r"(?i)(tank(?::\d+|:random)?) +(.*)", first.strip())) is not None:
        first, rest = split[1], [*split[2].split(), *rest]
    seeds = [word.partition("=")[2] for word in rest if word.lower().startswith("seed=")]
    if seeds and not (seeds[-1].isdecimal() and len(seeds[-1]) < 19):
        raise InputError(f"seed must be a whole number, not {quoted(seeds[-1])}.")
    moves = [word for word in rest if not word.lower().startswith("seed=")]
    return ha.battle(
        first,
        *moves,
        seed=int(seeds[-1]) if seeds else seed,
        at=given.get("at"),
        number=given.get("number") or 1,
    )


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
                ha.Picture(draw_battle(battle, ordered, show_orders=not given["hide_answer"])).to_bytes(kind),
            )
        )
    options.write_outputs(outputs, force=given["force"])
    if given["as_json"]:
        options.print_json(text.command_json(battle, ordered))
        return
    out = terminal.console()
    out.print(
        f"{printable(battle.name)} after {len(battle.moves)} moves  "
        f"(solver: {ordered.point.solver}; a machine of our own design)\n"
    )
    out.print(text.board_text(battle.views) if battle.winner else text.board_text([ordered.view], ordered))
    out.print()
    if given["tables"]:
        terminal.show_point(out, ordered.point)
    for line in (*text.announcements(ordered.view), text.standing(battle)):
        out.print(line)
    if not (battle.winner or given["hide_answer"]):
        out.print(
            f"The commander orders {ordered.move}: each tank climbs the field, or holds a good wood.",
            style="bold",
        )


def netlist(context: typer.Context, output: Path | None) -> None:
    battle, given = open_battle(context, "ohms", "volts", "output", "dialect"), context.params
    values = options.part_values(given["ohms"], given["volts"], None)
    ordered = ha.command(battle.views[battle.mover], "ideal", ohms=values["ohms"], volts=values["volts"])
    _emit(context, battle, "deck", ordered.circuit.to_spice(given["dialect"]), output)


def export(context: typer.Context, output: Path | None) -> None:
    battle = open_battle(context, "output", "kind")
    kind = context.params["kind"] or (
        "map" if output and output.suffix.lower() in (".txt", ".map") else "json"
    )
    if kind not in ("map", "json"):
        raise InputError(f"--format must be json or map for the tank game, not {quoted(kind)}.")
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
        options.print_json({"game": battle.name, **found._asdict()})
    else:
        print(f"{found.positions:,} position(s) of {printable(battle.name)}, by {', '.join(found.solvers)}")
        print(f"Greatest differences: {found.max_voltage_error:.1e} V and {found.max_current_error:.1e} A")
        print("The solvers agree, with the same orders." if found.agree else "The solvers DISAGREE.")
    if not found.agree:
        raise typer.Exit(1)


def review(context: typer.Context, plot: Path | None, animate: Path | None) -> None:
    battle, kind = open_battle(context, "plot", "animate"), picture_kind(plot) if plot else ""
    outputs = [(plot, ha.Picture(draw_battle(battle)).to_bytes(kind))] if plot else []
    if animate:
        check_animation(animate, len(battle.moves))
        stages = [battle.at(moves) for moves in range(len(battle.moves) + 1)]
        with terminal.progress("Drawing") as progress:
            outputs.append(
                (animate, animation(stages, partial(draw_battle, show_orders=False), progress, 1300))
            )
    options.write_outputs(outputs, force=context.params["force"])
    if context.params["as_json"]:
        options.print_json(text.battle_json(battle))
        return
    out = terminal.console()
    for move, report in enumerate(battle.views[0].reports):
        for heard in report.announced:
            out.print(f"Move {move}. {text.sentence(heard, battle.terrain)}")
    out.print(text.board_text(battle.views))
    out.print(text.standing(battle), style="bold")


def _emit(context: typer.Context, battle: ha.Battle, key: str, content: str, output: Path | None) -> None:
    if output:
        options.write_outputs([(output, content.encode())], force=context.params["force"])
    if context.params["as_json"]:
        options.print_json(text.battle_json(battle) | {key: content})
    elif not output:
        sys.stdout.write(content)
