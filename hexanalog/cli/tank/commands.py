"""What the commands do when their position is a tank battle."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import typer

import hexanalog as ha
from hexanalog.basics.errors import InputError, notify
from hexanalog.basics.phrases import counted, printable, quoted
from hexanalog.cli.compare import named_solvers
from hexanalog.cli.export import show_contents
from hexanalog.cli.groups import flat_parameters
from hexanalog.cli.match import Contest
from hexanalog.cli.output import deliver, notice_misnamed, print_json, write_outputs
from hexanalog.cli.tank.opening import WhichBattle
from hexanalog.cli.tank.play import play
from hexanalog.machines.values import Values
from hexanalog.tank import text as tank_text
from hexanalog.tank.battle import Battle
from hexanalog.tank.compare import compare_commands, sampled_views
from hexanalog.tank.files import battle_contents, write_battle
from hexanalog.tank.maps import write_map
from hexanalog.tank.match import battle_records
from hexanalog.tank.pictures import draw_battle
from hexanalog.views import terminal
from hexanalog.views.pictures.animation import animation, check_animation
from hexanalog.views.pictures.picture import ScenePicture, picture_kind
from hexanalog.views.pictures.scene import Scene
from hexanalog.views.report import point_csv


@dataclass(frozen=True)
class TankValues:
    ohms: str | None
    volts: str | None
    supply: str | None

    @property
    def arguments(self) -> dict[str, float]:
        """The commander's lowest rail is ground, so its supply is its `volts`."""
        values = Values.parse(self.ohms, self.volts, self.supply)
        return {"ohms": values.ohms or 1.0, "volts": values.volts or values.supply or 1.0}


def tank_command(name: str, changed: Iterable[str]) -> Callable[..., None]:
    """What a command does with a battle. Of the options that were `changed`, any that it lacks is refused."""
    handlers: tuple[Callable[..., None], ...] = (play, match, inspect, compare, netlist, review, export)
    by_name = {handler.__name__: handler for handler in handlers}
    if name not in by_name:
        raise InputError(
            f"{name} needs a board game, but it is a tank battle, which has hidden information and chance. "
            f"Only {', '.join(by_name)} take it."
        )
    for option in changed:
        if option not in flat_parameters(by_name[name]):
            raise InputError(f"`{option}` does not apply to the tank game.")
    return by_name[name]


def match(name: str, contest: Contest) -> None:
    contest.run(name, "json", battle_records)


def inspect(
    which: WhichBattle,
    solver: str,
    values: TankValues,
    plot: Path | None,
    csv: Path | None,
    tables: bool,
    hide_answer: bool,
    as_json: bool,
    force: bool,
) -> None:
    battle = which.battle()
    kind = picture_kind(plot) if plot else ""
    notice_misnamed(csv, "csv")
    ordered = ha.command(battle.views[battle.mover], solver, **values.arguments)
    outputs = [(csv, point_csv(ordered.point))] if csv else []
    if plot:
        scene = draw_battle(battle, ordered, show_orders=not hide_answer)
        outputs.append((plot, ScenePicture(scene).to_bytes(kind)))
    write_outputs(outputs, force=force)
    if as_json:
        print_json(tank_text.command_json(battle, ordered))
        return
    out = terminal.console()
    out.print(
        f"{printable(battle.name)} after {counted(len(battle.moves), 'move')}  "
        f"(solver: {ordered.point.solver}; a machine of our own design)\n"
    )
    if battle.winner:
        out.print(tank_text.board_text(battle.views, width=out.width))
    else:
        out.print(tank_text.board_text([ordered.view], ordered, out.width))
    out.print()
    if tables:
        terminal.show_point(out, ordered.point)
    for line in (*tank_text.announcements(ordered.view), tank_text.standing(battle)):
        out.print(line)
    if not (battle.winner or hide_answer):
        out.print(tank_text.verdict(ordered), style="bold")


def netlist(
    which: WhichBattle, values: TankValues, output: Path | None, dialect: str, as_json: bool, force: bool
) -> None:
    battle = which.battle()
    notice_misnamed(output, "deck")
    deck = ha.command(battle.views[battle.mover], "ideal", **values.arguments).circuit.to_spice(dialect)
    deliver(deck, output, tank_text.battle_json(battle) | {"deck": deck} if as_json else None, force=force)


def export(
    which: WhichBattle, output: Path | None, kind: str | None, listing: bool, as_json: bool, force: bool
) -> None:
    if listing:
        show_contents(lambda: battle_contents(which.words[0]), output or kind, as_json=as_json)
        return
    battle = which.battle()
    if kind is None and output and output.suffix.lower() in (".txt", ".map"):
        kind = "map"
        if battle.moves:
            notify(f"{quoted(output, 200)} gets the map alone. To keep the moves, end the name in .json.")
    if kind not in (None, "map", "json"):
        raise InputError(f"--format must be json or map for the tank game, not {quoted(kind)}.")
    notice_misnamed(output, kind or "json")
    text = write_map(battle.terrain) if kind == "map" else write_battle(battle)
    deliver(text, output, tank_text.battle_json(battle) | {"record": text} if as_json else None, force=force)


def compare(
    which: WhichBattle,
    random: int | None,
    seed: int,
    solver: list[str] | None,
    values: TankValues,
    as_json: bool,
    force: bool,
) -> None:
    battle = which.battle()
    views = sampled_views(battle, random, seed) if random else [battle.views[battle.mover]]
    with terminal.progress("Comparing"):
        found = compare_commands(views, named_solvers(solver), **values.arguments)
    if as_json:
        print_json({"game": battle.name, **found._asdict()})
    else:
        positions = counted(found.positions, "position")
        print(f"{positions} of {printable(battle.name)}, by {', '.join(found.solvers)}")
        print(f"Greatest differences: {found.max_voltage_error:.1e} V and {found.max_current_error:.1e} A")
        print("The solvers agree, with the same orders." if found.agree else "The solvers DISAGREE.")
    if not found.agree:
        raise typer.Exit(1)


def review(which: WhichBattle, plot: Path | None, animate: Path | None, as_json: bool, force: bool) -> None:
    battle = which.battle()
    kind = picture_kind(plot) if plot else ""

    def drawn(stage: Battle, *, show_orders: bool = False) -> Scene:
        return draw_battle(stage, ha.command(stage.views[stage.mover], "ideal"), show_orders=show_orders)

    outputs = [(plot, ScenePicture(drawn(battle, show_orders=True)).to_bytes(kind))] if plot else []
    if animate:
        check_animation(animate, len(battle.moves))
        stages = [battle.at(moves) for moves in range(len(battle.moves) + 1)]
        with terminal.progress("Drawing") as progress:
            outputs.append((animate, animation(stages, drawn, progress, 1300)))
    write_outputs(outputs, force=force)
    if as_json:
        print_json(tank_text.battle_json(battle))
        return
    out = terminal.console()
    for move, report in enumerate(battle.views[0].reports):
        for heard in report.announced:
            out.print(f"Move {move}. {tank_text.sentence(heard, battle.terrain)}")
    out.print(tank_text.board_text(battle.views, width=out.width))
    out.print(tank_text.standing(battle), style="bold")
