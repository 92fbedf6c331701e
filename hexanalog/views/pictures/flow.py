"""Equipotentials and currents over a board of hexagons."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence

from hexanalog.games.cells import FORWARD, Point
from hexanalog.views.pictures.annotation import Subject
from hexanalog.views.pictures.scene import Line, Polygon, Scene, Spot

_STEPS = 10  # between the rails
_LINE, _ARROW = "#6a7180", "#2c3340"


def draw_flow(
    scene: Scene,
    subject: Subject,
    cells: Mapping[Point, int],
    place: Callable[[Point], complex],
    pitch: float,
) -> None:
    assert subject.solved
    assert subject.solved.point
    sites, volts = subject.position.game.sites, subject.solved.point.node_volts.astype(float).tolist()
    span = subject.scale.high - subject.scale.low
    if "equipotentials" in subject.layers:
        # Rounded, so that noise draws no line through a field that is flat.
        heights = {
            point: round((volts[cell] - subject.scale.low) / span * _STEPS, 6)
            for point, cell in cells.items()
        }
        for column, row in cells:
            for corners in (
                ((column, row), (column + 1, row), (column, row + 1)),
                ((column, row), (column - 1, row + 1), (column, row + 1)),
            ):
                if all(corner in cells for corner in corners):
                    scene.add(*_crossings([(place(corner), heights[corner]) for corner in corners]))
    for point, cell in cells.items():
        for right, down in FORWARD:
            if (other := cells.get(beside := (point[0] + right, point[1] + down))) is None:
                continue
            middle, way = (place(point) + place(beside)) / 2, (place(beside) - place(point)) / pitch
            name = f"R_{sites[cell]}_{sites[other]}"
            scene.spots.append(Spot("branch", name, [middle], pitch * 0.11))
            drop = (volts[cell] - volts[other]) / span
            if "currents" in subject.layers and abs(drop) > 0.002:
                tip = way * math.copysign(pitch * 0.15 * min(2 * abs(drop), 1) ** 0.5, drop)
                scene.add(
                    Polygon(
                        [middle + tip, middle + tip * (-0.8 + 0.75j), middle + tip * (-0.8 - 0.75j)], _ARROW
                    )
                )


def _crossings(corners: Sequence[tuple[complex, float]]) -> Iterator[Line]:
    """Where whole heights cross a triangle, over which the field is taken to be linear."""
    (low_at, low), (mid_at, mid), (high_at, high) = sorted(corners, key=lambda corner: corner[1])
    for level in range(math.floor(low) + 1, min(math.floor(high), _STEPS - 1) + 1):
        across = low_at + (high_at - low_at) * (level - low) / (high - low)
        start, end, share = (
            (low_at, mid_at, (level - low) / (mid - low))
            if level <= mid
            else (mid_at, high_at, (level - mid) / (high - mid))
        )
        yield Line([across, start + (end - start) * share], _LINE, 1.0)
