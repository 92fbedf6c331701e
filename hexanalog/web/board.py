"""All that the page shows for a position."""

from collections.abc import Callable
from typing import Any

import numpy as np

from hexanalog.basics.phrases import printable
from hexanalog.basics.quantities import si
from hexanalog.experiments.compare import AGREEMENT, point_errors
from hexanalog.games.cells import CellGame
from hexanalog.games.hex import Hex
from hexanalog.games.switching import SwitchingGame
from hexanalog.machines.read import read
from hexanalog.machines.reading import Reading
from hexanalog.machines.registry import machine_for
from hexanalog.solvers.registry import choose_solver
from hexanalog.views import wording
from hexanalog.views.pictures import MAX_SCHEMATIC_SITES, draw
from hexanalog.views.pictures.annotation import Subject
from hexanalog.views.pictures.scene import Scene, Spot
from hexanalog.web.positions import Request, address, after_action, field, located

_SWITCHING_AIM = "Short joins the two terminals, and Cut parts them"


def view(request: Request) -> dict[str, Any]:
    whole, shown = located(request)
    game = shown.game
    solver = choose_solver("auto", machine_for(game).node_count)
    if changed := after_action(request, shown, solver):
        whole = shown = changed
    reading = read(shown, solver)
    layers = {
        name for name in field(request, "show", list, ["field", "values", "answer"]) if isinstance(name, str)
    }
    has_schematic = isinstance(game, Hex | SwitchingGame) and len(game.sites) <= MAX_SCHEMATIC_SITES
    as_schematic = has_schematic and "schematic" in layers
    has_flow = isinstance(game, CellGame) and not as_schematic
    subject = Subject(
        shown,
        reading if "field" in layers else None,
        "values" if {"values", "field"} <= layers else "names" if isinstance(game, SwitchingGame) else "none",
        "answer" not in layers and not shown.winner,
        layers=frozenset(layers | {"bare"}),
    )
    scale, tells = wording.voltage_scale(reading), not subject.hide_answer
    return {
        "position": address(whole),
        "at": len(shown.moves),
        "moves": whole.moves,
        "game": game.name,
        "players": game.players,
        "to_play": shown.to_play,
        "winner": shown.winner,
        "move": reading.move,
        "aim": game.aim if isinstance(game, CellGame) else _SWITCHING_AIM,
        "historical": machine_for(game).historical,
        "layers": ["schematic"] * has_schematic + ["equipotentials", "currents"] * has_flow,
        "state": wording.state(shown),
        "answer": wording.answer(reading) if tells else "",
        "details": [
            *(wording.details(reading) if tells else ()),
            ("Supply", wording.supply(reading) or "shorted"),
        ],
        "scale": {
            "low": si(scale.low, "V"),
            "high": si(scale.high, "V"),
            "colours": [scale.colour(v) for v in np.linspace(*scale, 9)],
        },
        "comparison": _comparison(reading),
        "deck": reading.circuit.to_spice() if reading.point else "",
        **pictured(draw(subject, schematic=as_schematic), _prober(reading)),
    }


def pictured(scene: Scene, probe: Callable[[Spot], str]) -> dict[str, Any]:
    spots = [
        {
            "kind": spot.kind,
            "name": spot.name,
            "points": [(round(point.real, 1), round(point.imag, 1)) for point in spot.points],
            "reach": round(spot.reach, 1),
            "probe": printable(probe(spot)),
        }
        for spot in scene.spots
    ]
    return {"svg": scene.to_svg(), "spots": spots, "legend": [entry.to_svg(2) for entry in scene.legend]}


def _prober(reading: Reading) -> Callable[[Spot], str]:
    volts, by_link = dict(reading.voltages.items()), isinstance(reading.position.game, SwitchingGame)
    currents = {current.name: current for current in reading.currents}
    currents |= {f"R_{c.head}_{c.tail}": c for c in currents.values() if not by_link and c.name[0] == "R"}
    scale = reading.point.full_scale_amps if reading.point else 0.0

    def probe(spot: Spot) -> str:
        name = spot.name
        if spot.kind == "node" or (spot.kind == "site" and not by_link):
            value = volts.get(name)
            return f"{name}: {'no voltage' if value is None else wording.quantity(value, 'V', 1.0)}"
        current = currents.get(f"R_{name}", currents.get(f"V_{name}")) if by_link else currents.get(name)
        if current is None or current.amps is None:
            return f"{name}: {'no current' if current is None else 'in a loop of shorts, so undetermined'}"
        ends = (current.tail, current.head)[:: -1 if current.amps < 0 else 1]
        amps = wording.quantity(abs(float(current.amps)), "A", scale)
        return f"{current.name}: {amps} from {ends[0]} to {ends[1]}"

    return probe


def _comparison(reading: Reading) -> dict[str, Any]:
    if reading.solver == "ideal" or reading.point is None:
        why = (
            "The supply is shorted, so nothing is solved." if reading.point is None else "ngspice is missing."
        )
        return {"verdict": why, "rows": []}
    ideal = read(reading.position, "ideal")
    assert ideal.point is not None
    errors = point_errors(reading.point, ideal.point)
    agree = reading.candidates == ideal.candidates and max(errors[2:]) <= AGREEMENT
    rows = [
        ["", "ngspice", "ideal"],
        ["Move", *(printable(each.move or "none") for each in (reading, ideal))],
        ["Level", *(f"{each.level or 0:z.12f}" for each in (reading, ideal))],
        ["Supply (A)", *(f"{each.supply_current or 0:z.10f}" for each in (reading, ideal))],
    ]
    gaps = f"The widest gaps are {errors.volts:.0e}\xa0V and {errors.amps:.0e}\xa0A."
    return {"verdict": f"The solvers {'agree' if agree else 'DISAGREE'}. {gaps}", "rows": rows}
