"""The small pieces of KiCad's files."""

GRID_MM = 2.54
_UNSAFE = str.maketrans({"{": "(", "}": ")", "\\": "/", '"': "'"})


def millimetres(point: complex) -> str:
    """From steps of the grid."""
    return f"{point.real * GRID_MM:.3f} {point.imag * GRID_MM:.3f}"


def string(text: str) -> str:
    """KiCad takes ${x} for a variable and ~{x} for markup, so braces go, with all that needs an escape."""
    plain = "".join(letter if letter.isprintable() else " " for letter in text)
    return f'"{plain.translate(_UNSAFE)}"'


def text_style(justify: str | None = None, *, size: float = 1.27, hidden: bool = False) -> str:
    words = [f"(font (size {size} {size}))"]
    if justify:
        words.append(f"(justify {justify})")
    if hidden:
        words.append("hide")
    return f"(effects {' '.join(words)})"


def field(name: str, text: str, at: str, style: str) -> str:
    """`at` is millimetres and an angle."""
    return f'(property "{name}" {string(text)} (at {at}) {style})'
