"""Saying what is wrong with JSON that a person has edited."""

import json
import re

from hexanalog.basics.errors import InputError

_CURLY_QUOTE = re.compile("[“”„‟«»\u2018\u2019]")
_CLOSERS = ("]", "}")


def syntax_error(error: json.JSONDecodeError) -> InputError:
    return InputError(f"line {error.lineno}, column {error.colno}: {_cause(error)}")


def _cause(error: json.JSONDecodeError) -> str:
    before = error.doc[: error.pos].rstrip()
    rest = error.doc[error.pos :]
    line = error.doc.split("\n")[error.lineno - 1]
    # Python points at the bracket after a last comma, and from 3.13 at the comma itself.
    if (before.endswith(",") and rest.startswith(_CLOSERS)) or "trailing comma" in error.msg:
        return "this is not JSON, which allows no comma after the last entry. Take that comma out."
    if _CURLY_QUOTE.search(line) or rest.startswith("'"):
        return 'this is not JSON, which takes straight double quotes ("), and no curly or single ones.'
    if rest.startswith(("#", "//", "/*")):
        return "this is not JSON, which has no comments."
    is_left_open = "{" in before and error.msg != "Extra data"
    if "Unterminated" in error.msg or (is_left_open and not any(closer in rest for closer in _CLOSERS)):
        return "the JSON is cut short."
    if "',' delimiter" in error.msg:
        return "this is not JSON. A comma is missing before this, or a value such as 4k7 needs double quotes."
    return f"this is not JSON. {error.msg.removesuffix(' at')}."
