from pathlib import Path
from typing import Annotated, Any

import hexanalog as ha
from hexanalog.basics.errors import InputError, notify
from hexanalog.basics.phrases import printable
from hexanalog.basics.quantities import fraction_text
from hexanalog.cli import options
from hexanalog.cli.options import flag, option
from hexanalog.cli.output import notice_misnamed, print_json, write_outputs
from hexanalog.games.position import game_over
from hexanalog.hardware.controller.port import read_port
from hexanalog.hardware.real.lamps import LampReading, from_lamps, run_edited_lamps
from hexanalog.hardware.real.machine import Build
from hexanalog.machines.edited import deck_simulation
from hexanalog.views import terminal
from hexanalog.views.equations import Equations, check_equations_size
from hexanalog.views.kit.instructions import probes_json, show_probes
from hexanalog.views.lamps import lamps_json, lamps_plot, lamps_text
from hexanalog.views.pictures.picture import check_labels, check_picture_size, picture_kind
from hexanalog.views.report import point_csv, reading_json

_SHOW, _PICTURE = "What to show", "Picture"
_SLOW_SITES = 2_000


def inspect(
    where: options.Where,
    chosen: options.ChangedMachine,
    real: options.RealParts,
    selector: options.Lamps,
    solver: options.Solver = "auto",
    deck: Annotated[Path | None, option("FILE", "Run this edited deck in ngspice instead.")] = None,
    kit_folder: options.KitFolder = None,
    port: options.Port = None,
    tables: Annotated[bool, flag("--tables", "Every node and branch.", _SHOW)] = False,
    equations: Annotated[bool, flag("--equations", "The nodal equations as a matrix.", _SHOW)] = False,
    latex: Annotated[bool, flag("--latex", "Only the nodal equations, as LaTeX.", _SHOW)] = False,
    hide_answer: Annotated[
        bool, flag("--hide-answer", "The field without the move, for a class to find.", _SHOW)
    ] = False,
    csv: Annotated[Path | None, option("FILE", "Write every node and branch.", _SHOW)] = None,
    plot: Annotated[Path | None, option("FILE", "Write a .svg, .png or .pdf.", _PICTURE)] = None,
    schematic: Annotated[bool, flag("--schematic", "Draw the circuit's parts.", _PICTURE)] = False,
    bare: Annotated[bool, flag("--bare", "No title or legend.", _PICTURE)] = False,
    grey: Annotated[bool, flag("--grey --gray", "In greys that print well.", _PICTURE)] = False,
    unsolved: Annotated[bool, flag("--unsolved", "Draw no answer, for an exercise.", _PICTURE)] = False,
    labels: Annotated[
        str, option("KIND", "values, fractions, names or none.", _PICTURE, parser=str.lower)
    ] = "values",
    as_json: options.Json = False,
    force: options.Force = False,
) -> None:
    """Show a position's voltages, and the machine's move.

    Example: `hexanalog inspect hex:7 d4 c5 --plot field.svg`
    """
    notice_misnamed(csv, "csv")
    if kit_folder and (deck or schematic):
        raise InputError(
            "--kit can't go with --deck or --schematic. The kit has a deck and a schematic of its own."
        )
    if deck:
        _refuse_beside_deck(solver, chosen, equations or latex, real.are_given or bool(selector.offset))
    solver = "ngspice" if deck else "exact" if (labels, solver) == ("fractions", "auto") else solver
    position, perfect, kit = options.setting_up(where, chosen.for_deck(deck), kit_folder, solver)
    live = None
    if port:
        if real.are_given or selector.lamps or equations or latex or labels == "fractions":
            raise InputError(
                "--port reads real parts, so it can't go with simulated ones, or with equations."
            )
        position, live = read_port(kit, port, position)
    board, with_lamps = real.on(perfect, kit, selector.offset), selector.lamps and not position.winner
    if selector.lamps and not with_lamps:
        notify(f"{game_over(position)}, so there is no lamp to light.")
    if (equations or latex) and board.flaws.non_linear:
        raise InputError(f"The nodal equations are linear, so they can't hold {board.flaws.non_linear[0]}.")
    style = {"bare": bare, "grey": grey, "unsolved": unsolved}
    if with_lamps and plot and (hide_answer or any(style.values())) and not schematic:
        raise InputError("The plot of the lamps has one style, which shows the move. Try --schematic.")
    check_labels(labels, solver)
    if plot:
        picture_kind(plot)
        check_picture_size(position.game, schematic=schematic)
    elif styles := [name for name, is_on in {"schematic": schematic, **style}.items() if is_on]:
        raise InputError(f"--{styles[0]} needs --plot FILE.")
    if equations or latex:
        check_equations_size(board.machine.node_count)

    with terminal.progress("Solving", shown=with_lamps or len(position.game.site_names) > _SLOW_SITES):
        reading = live.reading(perfect, position) if live else _read(position, board, deck, with_lamps)
    probes = ha.expected_readings(kit, position, perfect.solver) if kit else []
    system = ha.equations(reading.circuit) if (equations or latex) and reading.point else None
    if (equations or latex) and not system:
        cause = f"{game_over(position)}. That shorts the supply, so there are no equations."
        if not (equations or as_json):
            raise InputError(cause)
        notify(cause)

    outputs = [(csv, point_csv(reading.point, reading.machine))] if csv else []
    if plot and isinstance(reading, LampReading) and not schematic:
        outputs.append((plot, lamps_plot(reading, picture_kind(plot))))
    elif plot:
        drawn = ha.picture(reading, schematic=schematic, labels=labels, hide_answer=hide_answer, **style)
        outputs.append((plot, drawn.to_bytes(picture_kind(plot))))
    write_outputs(outputs, force=force)

    if as_json:
        report = reading_json(reading) | ({"equations": _equations_json(system)} if system else {})
        report |= {"lamps": lamps_json(reading)} if isinstance(reading, LampReading) else {}
        report |= {"lamp": live.lamp} if live else {}
        print_json(report | ({"probes": probes_json(probes)} if kit else {}))
        return
    out = terminal.console()
    if kit:
        show_probes(out, kit, position, probes, live and live.volts)
    if equations or not latex:
        terminal.show_reading(out, reading, tables=tables, show_answer=not hide_answer)
        if board.flaws.words:
            terminal.show_detail(out, "Parts", ", ".join(board.flaws.words))
        if live and live.lamp and not hide_answer:
            terminal.show_detail(out, "Lamp", f"the board lights {printable(live.lamp)}")
        if board.infers_currents and not with_lamps:
            terminal.show_detail(out, "Meter", "a current is a drop over the nominal resistance")
        if isinstance(reading, LampReading) and not hide_answer:
            terminal.show_detail(out, "Lamps", lamps_text(reading))
    if system and equations:
        print(f"\n{system}" + "\n" * latex)
    if system and latex:
        print(system.latex())


def _read(position: ha.Position, board: Build, deck: Path | None, with_lamps: bool) -> ha.Reading:
    if deck is None:
        return board.read_lamps(position) if with_lamps else board.read(position)
    edited = deck_simulation(board.machine, deck)
    reading = edited.read(position)
    return from_lamps(reading, run_edited_lamps(edited.deck)) if with_lamps else reading


def _refuse_beside_deck(
    solver: str, chosen: options.ChangedMachine, wants_equations: bool, has_flaws: bool
) -> None:
    if has_flaws:
        raise InputError(
            "--deck takes its parts from the file. Give real parts to `hexanalog netlist` instead."
        )
    if solver not in ("auto", "ngspice"):
        raise InputError(f"--deck runs in ngspice, so it can't go with --solver {solver}.")
    if chosen.settings:
        raise InputError("--deck takes its values from the file, so it can't go with --set. Edit the deck.")
    if wants_equations:
        raise InputError("--equations and --latex are for the machine's own circuit, not for --deck.")
    if chosen.which.values.are_given:
        notify("--deck takes its values from the file, so --ohms, --volts and --supply change nothing.")


def _equations_json(system: Equations) -> dict[str, Any]:
    return {
        "unknowns": system.unknowns,
        "matrix": [list(map(fraction_text, row)) for row in system.matrix],
        "right": list(map(fraction_text, system.right)),
        "ohms": fraction_text(system.ohms),
        "latex": system.latex(),
    }
