"""A pairing on its board: the first move, a numbered tie for each pair, and bare dummies."""

from hexanalog.games.cells import CellGame
from hexanalog.games.switching import SwitchingGame
from hexanalog.players.pairing import Pairing
from hexanalog.views.colours import INK, PAPER
from hexanalog.views.pictures.annotation import Subject
from hexanalog.views.pictures.graph_field import PITCH, draw_graph_field
from hexanalog.views.pictures.graph_layout import lay_out
from hexanalog.views.pictures.hex_field import draw_hex_field, grid_of
from hexanalog.views.pictures.link_routes import middle
from hexanalog.views.pictures.scene import Circle, Label, Line, Scene

_TIES = ("#0072b2", "#d55e00", "#009e73", "#8a3fc9", "#a87400")


def draw_pairing(pairing: Pairing) -> Scene:
    game, pairs = pairing.game, pairing.pairs or ()
    assert pairing.first is not None
    caption = f"{game.players[0].capitalize()} wins by answering each site with the other of its pair."
    subject = Subject(game.start().play(pairing.first), None, "none", hide_answer=True, caption=caption)
    if isinstance(game, CellGame):
        scene = draw_hex_field(game, subject)
        places = list(grid_of(game, roomy=False).centres.values())
    else:
        assert isinstance(game, SwitchingGame)
        scene, places = draw_graph_field(game, subject), list(map(middle, lay_out(game, PITCH).links))
    ends = [[places[game.sites.index(name)] for name in pair] for pair in pairs]
    scene.add(*(Line(pair, _TIES[index % len(_TIES)], 3.5) for index, pair in enumerate(ends)))
    for index, pair in enumerate(ends):
        for at in pair:
            scene.add(Circle(at, 14, PAPER, _TIES[index % len(_TIES)], 3))
            scene.add(Label(at, str(index + 1), 13, INK, bold=True))
    return scene
