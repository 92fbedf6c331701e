"""A pairing on its board: the first move, a numbered tie for each pair, and bare dummies."""

from collections.abc import Mapping

from hexanalog.games.cells import CellGame
from hexanalog.games.switching import SwitchingGame
from hexanalog.players.pairing import Pairing
from hexanalog.views.colours import INK, PAPER
from hexanalog.views.pictures.annotation import Subject
from hexanalog.views.pictures.graph_field import PITCH, draw_graph_field
from hexanalog.views.pictures.graph_layout import lay_out
from hexanalog.views.pictures.hex_field import draw_hex_field
from hexanalog.views.pictures.hex_grid import grid_of
from hexanalog.views.pictures.link_routes import middle
from hexanalog.views.pictures.scene import Circle, Label, Line, Scene, Shape

_PAIR_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#8a3fc9", "#a87400")


def draw_pairing(pairing: Pairing) -> Scene:
    scene, places = _board_after_first_move(pairing)
    lines: list[Shape] = []
    numbers: list[Shape] = []
    for index, pair in enumerate(pairing.pairs or ()):
        colour = _PAIR_COLOURS[index % len(_PAIR_COLOURS)]
        ends = [places[site] for site in pair]
        lines.append(Line(ends, colour, 3.5))
        for end in ends:
            numbers.append(Circle(end, 14, PAPER, colour, 3))
            numbers.append(Label(end, str(index + 1), 13, INK, bold=True))
    scene.add(*lines, *numbers)
    return scene


def _board_after_first_move(pairing: Pairing) -> tuple[Scene, Mapping[str, complex]]:
    """The board, and where each site is on it."""
    game = pairing.game
    assert pairing.first is not None
    caption = f"{game.players[0].capitalize()} wins by answering each site with the other of its pair."
    subject = Subject(game.start().play(pairing.first), None, "none", hide_answer=True, caption=caption)
    if isinstance(game, CellGame):
        return draw_hex_field(game, subject), grid_of(game, roomy=False).centres
    assert isinstance(game, SwitchingGame)
    middles = map(middle, lay_out(game, PITCH).links)
    return draw_graph_field(game, subject), dict(zip(game.sites, middles, strict=True))
