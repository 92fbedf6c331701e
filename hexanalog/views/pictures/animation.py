"""Scenes as the frames of a GIF."""

import io
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from hexanalog.basics.errors import InputError, TooLargeError
from hexanalog.basics.phrases import quoted
from hexanalog.basics.progress import Progress
from hexanalog.views.pictures.scene import Polygon, Scene

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_FRAMES = 400
_FRAME_MS = 700
_LAST_FRAME_MS = 4 * _FRAME_MS

Shown = TypeVar("Shown")


def check_animation(path: Path, moves: int) -> None:
    if path.suffix.lower() != ".gif":
        raise InputError(f"Can't animate to {quoted(path, 200)}: the name must end in .gif.")
    if moves > MAX_FRAMES:
        raise TooLargeError(f"Too long to animate: the limit is {MAX_FRAMES} moves. Use --at N.")


def animation(
    shown: Sequence[Shown], draw: Callable[[Shown], Scene], progress: Progress, pixels: int = 800
) -> bytes:
    """A GIF with one frame for each thing shown, whose longer side has so many pixels."""
    # One page for every frame, so that the board stands still while its caption changes.
    corners = [corner for item in shown for corner in draw(item).bounds()]
    page = Polygon(corners, "none")
    frames = []
    for item in shown:
        scene = draw(item)
        scene.add(page)
        frames.append(_frame(scene, pixels))
        progress(len(frames), len(shown))

    first, *rest = frames
    pauses = [_FRAME_MS] * len(rest) + [_LAST_FRAME_MS]
    gif = io.BytesIO()
    first.save(gif, "GIF", save_all=True, append_images=rest, duration=pauses, loop=0)
    return gif.getvalue()


def _frame(scene: Scene, pixels: int) -> "Image":
    from PIL import Image

    from hexanalog.views.pictures.figure import to_figure

    figure = to_figure(scene)
    dpi = pixels / max(figure.get_size_inches())
    png = io.BytesIO()
    figure.savefig(png, format="png", dpi=dpi, pil_kwargs={"compress_level": 0})
    figure.clear()
    return Image.open(png).convert("RGB").quantize(method=Image.Quantize.FASTOCTREE)
