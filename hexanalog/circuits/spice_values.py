"""Values as SPICE reads them: a number, perhaps a scale factor, and a rest that it drops in silence."""

import re
from collections.abc import Iterator

from hexanalog.basics.phrases import quoted
from hexanalog.circuits.edited_deck import Statement

NUMBER = r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eEdD][+-]?[0-9]+)?"
_SCALE = "(?ai:meg|mil|[tgkmunpf])"
_UNIT = "(?ai:ohms?|r|v|volts?|vdc|a|amps?|f|h|s|sec|hz)"
_VALUE = re.compile(rf"(?P<number>{NUMBER})(?P<scale>{_SCALE}?)(?P<rest>.*)")
# A number that goes on after a space, as in 4 700, 4.7 k and 1k 5%.
_SPLIT_VALUE = re.compile(rf"(?i:dc )?(?P<value>{NUMBER}\w* (?:{NUMBER}\S*|{_SCALE}{_UNIT}?))(?: |$)")

# By a part's first letter: how many words, its name and its nodes, stand before its values.
_FIRST_VALUE = {"r": 3, "c": 3, "l": 3, "v": 3, "i": 3, "f": 4, "h": 4, "e": 5, "g": 5}
_NODE_VOLTAGE = re.compile(r"\b[vi]\([^)]*\)", re.IGNORECASE)  # v(1a) holds a name, and no value
_BRACKETED = re.compile(r"\{[^}]*\}|'[^']*'|\([^)]*\)")
# What starts with a digit, up to the next operator. The sign of an exponent, as in 1e-3, is none.
_OPERAND = re.compile(r"(?<![\w.])\.?[0-9](?:[eE][+-][0-9]|[^\s,=(){}'+\-*/^<>!?:&|%])*")
_LONGEST_VALUE = 60


def misread_values(statement: Statement) -> Iterator[tuple[str, str]]:
    """Each value of which SPICE reads less than, or other than, what is written; and what it does."""
    letter = statement.keyword[0]
    text = _text_of_values(statement)
    if letter in "rclvi" and (split := _SPLIT_VALUE.match(text)):
        yield split["value"], "SPICE ends a number at a space. Write it without one."
    is_formula = statement.keyword == ".param" or letter == "b" or bool(_NODE_VOLTAGE.search(text))
    for word in _words(text, is_formula=is_formula):
        value = _VALUE.fullmatch(word[:_LONGEST_VALUE])
        if value and (misreading := _misreading(value, letter)):
            yield word, misreading
    if letter == "r" and re.match(r"[+-]?[0.]+[a-zA-Z]*(?: |$)", text):
        yield statement.words[3], "SPICE turns 0 Ω into a small resistance. A true short is a 0 V source."


def _text_of_values(statement: Statement) -> str:
    """What follows the nodes. Where those can't be counted, what follows the first equals sign."""
    if first := _FIRST_VALUE.get(statement.keyword[0]):
        return " ".join(statement.words[first:])
    if statement.keyword == ".model":  # whose values may stand in brackets
        return statement.text.partition("=")[2].rstrip().removesuffix(")")
    if statement.keyword in (".param", ".subckt") or not statement.keyword.startswith("."):
        return statement.text.partition("=")[2]
    return ""


def _words(text: str, *, is_formula: bool) -> list[str]:
    """Operators part the values of a formula. Elsewhere 1k+1k is one value, of which SPICE reads 1k."""
    text = _NODE_VOLTAGE.sub(" ", text)
    if is_formula:
        return _OPERAND.findall(text)
    operands = _OPERAND.findall(" ".join(_BRACKETED.findall(text)))
    bare_words = _BRACKETED.sub(" ", text).replace("=", " ").split()
    return [word.rstrip(",") for word in bare_words] + operands


def _misreading(value: re.Match[str], part_letter: str) -> str | None:
    number, scale, rest = value.group("number", "scale", "rest")
    decimals = re.fullmatch(r"[rRvV]?(?P<digits>[0-9]+)[a-zA-Z]*", rest)  # as in 4k7 and 2R2
    meant = f"{number}.{decimals['digits']}" if decimals and "." not in number else number
    if scale == "M":
        return f"SPICE reads M as milli. For mega, write {meant}Meg."
    if scale.lower() == "mil":
        return f"SPICE reads mil as a thousandth of an inch. For milli, write {meant}m."
    if scale.lower() == "f" and part_letter in "rvi":
        return "SPICE reads F as femto."
    if not rest or re.fullmatch(_UNIT, rest):
        return None
    if rest.startswith(","):
        return "SPICE ends a number at a comma. Use a decimal point, and no commas."
    reading = f"SPICE reads that as {number}{scale}, and drops {quoted(rest)}."
    if meant != number:
        return f"{reading} Write {meant}{scale}."
    if not rest.isascii():
        return f"{reading} It knows only the letters a to z, and none that look like them."
    return f"{reading} Write digits, and then at most one of T, G, Meg, k, m, u, n and p."
