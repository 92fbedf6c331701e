"""A link that opens a circuit in CircuitJS. The whole text is in the link, packed by LZString."""

from collections.abc import Iterator
from typing import NamedTuple

_PAGE = "https://www.falstad.com/circuit/circuitjs.html"
_ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+-"
_BITS_IN_A_LETTER = 6
# The codes that stand for no phrase: a new letter follows, and the text ends.
_NEW_LETTER = 0
_END = 2


class _Code(NamedTuple):
    value: int
    width: int


def circuitjs_link(text: str) -> str:
    bits = "".join(format(value, f"0{width}b")[::-1] for value, width in _codes(text))
    bits += "0" * (_BITS_IN_A_LETTER - len(bits) % _BITS_IN_A_LETTER)
    starts = range(0, len(bits), _BITS_IN_A_LETTER)
    packed = "".join(_ALPHABET[int(bits[at : at + _BITS_IN_A_LETTER], 2)] for at in starts)
    return f"{_PAGE}?ctz={packed}"


def _codes(text: str) -> Iterator[_Code]:
    """LZString's, for ASCII text. They are LZW's, with each letter spelled out at its first use."""
    code_of = {text[0]: _END + 1}
    spelled: set[str] = set()
    greatest_known = _END  # to whoever unpacks it
    start = 0
    while start < len(text):
        stop = start + 1
        while stop < len(text) and text[start : stop + 1] in code_of:
            stop += 1
        phrase = text[start:stop]
        if len(phrase) > 1 or phrase in spelled:
            yield _Code(code_of[phrase], greatest_known.bit_length())
        else:
            yield _Code(_NEW_LETTER, greatest_known.bit_length())
            yield _Code(ord(phrase), 8)
            spelled.add(phrase)
            greatest_known += 1
        greatest_known += 1
        # A new letter is numbered before the phrase that it ends.
        for entry in (text[stop : stop + 1], text[start : stop + 1]):
            code_of.setdefault(entry, _END + 1 + len(code_of))
        start = stop
    yield _Code(_END, greatest_known.bit_length())
