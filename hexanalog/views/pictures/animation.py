"""Scenes as the frames of a GIF."""

import io
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from hexanalog.basics.errors import InputError, TooLargeError
from hexanalog.basics.phrases import quoted
from hexanalog.basics.progress import Progress
from hexanalog.views.pictures.scene import Polygon, Scene

MAX_FRAMES = 400
_FRAME_MS = 700

Shown = TypeVar("Shown")


def check_animation(path: Path, moves: int) -> None:
    if path.suffix.lower() != ".gif":
        raise InputError(f"Can't animate to {quoted(path, 200)}: the name must end in .gif.")
    if moves > MAX_FRAMES:
        raise TooLargeError(f"Too long to animate: the limit is {MAX_FRAMES} moves. Use --at N.")


def animation(
    shown: Sequence[Shown], draw: Callable[[Shown], Scene], progress: Progress, pixels: int = 800
) -> bytes:
    from PIL import Image

    from hexanalog.views.pictures.figure import to_figure

    # One page for every frame, so that the board stands still while its caption changes.
    page = Polygon([corner for item in shown for corner in draw(item).bounds()], "none")
    frames = []
    for scene in map(draw, shown):
        scene.add(page)
        figure, png = to_figure(scene), io.BytesIO()
        dpi = pixels / max(figure.get_size_inches())
        figure.savefig(png, format="png", dpi=dpi, pil_kwargs={"compress_level": 0})
        frames.append(Image.open(png).convert("RGB").quantize(method=Image.Quantize.FASTOCTREE))
        figure.clear()
        progress(len(frames), len(shown))
    out = io.BytesIO()
    pauses = [_FRAME_MS] * (len(frames) - 1) + [4 * _FRAME_MS]
    frames[0].save(out, "GIF", save_all=True, append_images=frames[1:], duration=pauses, loop=0)
    return out.getvalue()
