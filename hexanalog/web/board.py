"""All that the page shows for a position."""

from typing import Any

import numpy as np

from hexanalog.basics.phrases import printable
from hexanalog.basics.quantities import si
from hexanalog.experiments.compare import agreement
from hexanalog.games.base import Game
from hexanalog.games.cells import CellGame
from hexanalog.games.switching import SwitchingGame
from hexanalog.machines.read import read
from hexanalog.machines.reading import Reading
from hexanalog.machines.registry import machine_for
from hexanalog.views import wording
from hexanalog.views.comparison import error_text
from hexanalog.views.pictures import MAX_SCHEMATIC_SITES, draw
from hexanalog.views.pictures.annotation import Subject
from hexanalog.views.pictures.scene import Scene
from hexanalog.views.probes import probe_texts
from hexanalog.web.positions import Request, address, after_action, field, located


def view(request: Request) -> dict[str, Any]:
    whole, shown = located(request)
    game = shown.game
    if changed := after_action(request, shown):
        whole = shown = changed
    reading = read(shown)
    subject, as_schematic = subject_for(request, reading, "bare")
    scene = draw(subject, schematic=as_schematic)
    offered = {
        "schematic": _has_schematic(game),
        "equipotentials": not as_schematic,
        "currents": isinstance(game, CellGame) and not as_schematic,
    }
    scale, tells = wording.voltage_scale(reading), not subject.hide_answer
    return {
        "position": address(whole),
        "at": len(shown.moves),
        "moves": whole.moves,
        "game": game.name,
        "players": game.players,
        "either_starts": isinstance(game, SwitchingGame),
        "to_play": shown.to_play,
        "winner": shown.winner,
        "move": reading.move,
        "aim": game.aim,
        "historical": machine_for(game).historical,
        "layers": [name for name, is_offered in offered.items() if is_offered],
        "state": wording.state(shown),
        "answer": wording.answer(reading, as_advice=True) if tells else "",
        "details": [
            *(wording.details(reading) if tells else ()),
            ("Supply", wording.supply(reading) or "shorted"),
        ],
        "scale": {
            "low": si(scale.low, "V"),
            "high": si(scale.high, "V"),
            "colours": [scale.colour(v) for v in np.linspace(*scale, 9)],
        },
        "comparison": _comparison(reading, tells),
        "deck": reading.circuit.to_spice() if reading.point else "",
        **pictured(scene, probe_texts(reading, scene.spots), request),
    }


def subject_for(request: Request, reading: Reading, *more_layers: str) -> tuple[Subject, bool]:
    """What the page's boxes ask to see, and whether as a schematic."""
    position, ticked = reading.position, field(request, "show", list, ["field", "values", "answer"])
    layers = frozenset(name for name in (*ticked, *more_layers) if isinstance(name, str))
    plain_labels = "names" if isinstance(position.game, SwitchingGame) else "none"
    subject = Subject(
        position,
        reading if "field" in layers else None,
        "values" if {"values", "field"} <= layers else plain_labels,
        "answer" not in layers and not position.winner,
        layers=layers,
    )
    return subject, "schematic" in layers and _has_schematic(position.game)


def _has_schematic(game: Game) -> bool:
    return len(game.sites) <= MAX_SCHEMATIC_SITES


def pictured(scene: Scene, probes: list[str], request: Request) -> dict[str, Any]:
    """The spots go only to a page that doesn't have them yet, since it is slow to build them."""
    layout = f"{hash(tuple(scene.spots)):x}"
    answer = {
        "svg": scene.to_svg(merged=True),
        "legend": [entry.to_svg(2) for entry in scene.legend],
        "layout": layout,
        "probes": probes,
    }
    if field(request, "layout", str, "") == layout:
        return answer
    spots = [
        spot._asdict() | {"points": [(round(point.real, 1), round(point.imag, 1)) for point in spot.points]}
        for spot in scene.spots
    ]
    return {**answer, "spots": spots}


def _comparison(reading: Reading, tells: bool) -> dict[str, Any]:
    if reading.solver == "ideal" or reading.point is None:
        why = (
            "The supply is shorted, so nothing is solved." if reading.point is None else "ngspice is missing."
        )
        return {"verdict": why, "rows": []}
    ideal = read(reading.position, "ideal")
    agree, errors = agreement(reading, ideal)
    rows = [
        ["", "ngspice", "ideal"],
        ["Move", *(printable(each.move or "none") for each in (reading, ideal))],
        ["Level", *(f"{each.level or 0:z.12f}" for each in (reading, ideal))],
        ["Supply (A)", *(f"{each.supply_current or 0:z.10f}" for each in (reading, ideal))],
    ]
    gaps = f"The widest gaps are {error_text(errors.volts)}\xa0V and {error_text(errors.amps)}\xa0A."
    return {
        "verdict": f"The solvers {'agree' if agree else 'DISAGREE'}. {gaps}".replace("e-", "e−"),
        "rows": rows if tells else [rows[0], rows[-1]],
    }
