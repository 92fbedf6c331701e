"""Resistances and voltages as people write them, and as we print them."""

import math
import re
import unicodedata
from bisect import bisect_right
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from hexanalog.basics.arrays import Number
from hexanalog.basics.errors import InputError
from hexanalog.basics.phrases import quoted

Quantity = float | Fraction | str

# Case matters only for m and M. Parts are marked that way; SPICE reads both as milli.
_POWERS = {"": 0, "u": -6, "μ": -6, "m": -3, "k": 3, "K": 3, "M": 6, "meg": 6, "g": 9, "G": 9, "T": 12}
_PREFIX = r"(?P<prefix>(?i:meg)|[uμmkKMgGT])"
# Such as 470, -2,41, .5 or 1e3.
_DECIMAL = r"(?P<number>[+-]?(?:\d{1,30}(?:[.,]\d{0,30})?|[.,]\d{1,30})(?:[eE][+-]?\d{1,3})?)"
# The whole part of a number, where its marks can only part thousands.
_GROUPED_THOUSANDS = re.compile(
    r"""[1-9]\d{0,2}
        (?: (?:[ ]\d{3})+ (?!\d)  # 1 000
          | (?:,\d{3})+ (?=\.)    # 1,000 in 1,000.5
          | (?:\.\d{3})+ (?=,)    # 1.000 in 1.000,5
        )""",
    re.VERBOSE,
)
# Such as 4,700, which is 4.7 in some countries.
_AMBIGUOUS_COMMA = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}(?!\d)")
_PRINTED_PREFIXES = {-12: "p", -9: "n", -6: "µ", -3: "m", 0: "", 3: "k", 6: "M", 9: "G", 12: "T"}
# The size at which each prefix gives way to the next. To four digits, 999.95 is a thousand.
_PREFIX_FROM = [float(f"999.95e{power}") for power in range(-12, 12, 3)]


@dataclass(frozen=True)
class _Unit:
    noun: str
    symbol: str
    spellings: str
    point: str  # the letter that stands for the decimal point: 4R7, 3V3
    least: float
    most: float
    examples: str


_OHMS = _Unit("resistance", "Ω", "ohms?|Ω|r", "r", 1e-12, 1e12, "470, 4k7, 10k or 1M")
_VOLTS = _Unit("voltage", "V", "volts?|v", "v", 1e-6, 1e6, "5, 3.3 or 100mV")
_WATTS = _Unit("power", "W", "watts?|w", "w", 1e-3, 1e3, "0.25 or 500mW")


def parse_ohms(value: Quantity, what: str = "`ohms`") -> float:
    """A resistance from a number or from text such as `4k7`, `10 kΩ` or `1M` (a megohm)."""
    return _parse(value, _OHMS, what)


def parse_volts(value: Quantity, what: str = "`volts`") -> float:
    """A positive voltage from a number or from text such as `5V`, `3V3` or `100 mV`."""
    return _parse(value, _VOLTS, what)


def parse_watts(value: Quantity, what: str) -> float:
    return _parse(value, _WATTS, what)


def parse_reading(text: str, what: str) -> float:
    """A meter's reading of any sign, such as `2,41 V` or `2410 mV`."""
    text = text.strip().lower()
    # In volts, 2,410 can't mean thousands.
    volts = _from_text(text if "m" in text else text.replace(",", "."), _VOLTS, what)
    if not math.isfinite(volts):
        raise InputError(f"{what}: {quoted(text)} is not a voltage. Write it like 2.41, 2.41 V or 2410 mV.")
    return volts


def parse_share(value: float | str, what: str, most: float = 1.0) -> float:
    """A share from `5%`, or from the number 0.05. As text, 5 is 5%, and 0.05 could be either."""
    try:
        if isinstance(value, str):
            share = float(Decimal(value.strip().lstrip("±").rstrip("% ").replace(",", ".")).scaleb(-2))
        else:
            share = float(value)
    except (ArithmeticError, TypeError, ValueError):
        share = math.nan
    is_text = isinstance(value, str)
    if not 0 <= share <= most:
        hint = ""
        if not is_text and 0 < share <= 100 * most:
            hint = f' For {share:g}%, give "{share:g}%" or {share / 100:g}.'
        raise InputError(f"{what} must be from 0% to {most:.0%}, not {quoted(value)}.{hint}")
    # Without its %, 0.05 may be meant as 5%, and the greatest share, such as 1, as 100%.
    looks_like_a_share = 0 < share < 0.01 or 100 * share == most
    if is_text and "%" not in str(value) and looks_like_a_share:
        raise InputError(
            f"{what}: {quoted(value)} could be a share or a percentage. Write it with %, like 1%."
        )
    return share


def percent(share: float) -> str:
    return f"{100 * share:.4g}%"


def _parse(value: Quantity, unit: _Unit, what: str) -> float:
    try:
        number = _from_text(value, unit, what) if isinstance(value, str) else float(value)
    except (TypeError, OverflowError):
        number = math.nan
    if math.isnan(number) or isinstance(value, bool):
        raise InputError(f"{what}: {quoted(value)} is not a {unit.noun}. Write it like {unit.examples}.")
    if number <= 0:
        raise InputError(f"{what}: a {unit.noun} must be greater than zero, not {quoted(value)}.")
    if not unit.least <= number <= unit.most:
        span = f"{si(unit.least, unit.symbol)} to {si(unit.most, unit.symbol)}"
        raise InputError(f"{what}: {quoted(value)} is outside the range {span}.")
    return number


def _from_text(value: str, unit: _Unit, what: str) -> float:
    """NaN if the text is no quantity in this unit."""
    text = unicodedata.normalize("NFKC", value).strip().replace("−", "-")
    text = _without_thousands_marks(text)
    if _AMBIGUOUS_COMMA.match(text):
        raise InputError(
            f"{what}: the comma in {quoted(value)} could mark decimals or thousands. "
            "Use a decimal point, or leave the comma out."
        )
    symbol = rf"\s*(?i:{unit.spellings})?"
    with_a_point = rf"{_DECIMAL}\s*{_PREFIX}?{symbol}"  # 4.7 kΩ, or 470
    letter = rf"(?:{_PREFIX}|(?i:{unit.point}))"
    with_a_letter = rf"(?P<whole>[+-]?\d{{0,9}}){letter}(?P<decimals>\d{{1,9}}){symbol}"  # 4k7, or 3V3
    if match := re.fullmatch(with_a_point, text):
        digits = match["number"].replace(",", ".")
    elif match := re.fullmatch(with_a_letter, text):
        digits = f"{match['whole']}.{match['decimals']}"
    else:
        return math.nan
    prefix = match["prefix"] or ""
    if len(prefix) > 1:  # meg, in any case
        prefix = prefix.lower()
    return float(Decimal(digits).scaleb(_POWERS[prefix]))


def _without_thousands_marks(text: str) -> str:
    grouped = _GROUPED_THOUSANDS.match(text)
    if not grouped:
        return text
    return re.sub(r"\D", "", grouped[0]) + text[grouped.end() :]


def as_written(value: float) -> Fraction:
    """The shortest decimal that gives this float, exactly: 0.01 is 1/100."""
    return Fraction(repr(float(value)))


def fraction_text(value: Fraction) -> str:
    """`p/q`, through Decimal because str(int) refuses more than 4,300 digits."""
    numerator = str(Decimal(value.numerator))
    return numerator if value.denominator == 1 else f"{numerator}/{Decimal(value.denominator)}"


def si_prefix(magnitude: Number) -> tuple[int, str]:
    """The power of a thousand that suits a value, as a power of ten, and its prefix."""
    size = abs(float(magnitude))
    power = 3 * bisect_right(_PREFIX_FROM, size) - 12 if 0 < size < math.inf else 0
    return power, _PRINTED_PREFIXES[power]


def si(value: Number, symbol: str) -> str:
    """A value to four digits with its prefix, such as `4.7 kΩ`."""
    power, prefix = si_prefix(value)
    return f"{float(value) / 10**power + 0.0:.4g} {prefix}{symbol}"


def is_zero(value: Quantity) -> bool:
    """Such as 0, `0.0` or `0 mV`."""
    return value == 0 or bool(re.fullmatch(r"\s*0+([.,]0*)?\s*[^\W\d]*\s*", str(value)))


def optional_ohms(value: Quantity | None, what: str) -> float | None:
    """None for no resistance, as for no value."""
    return None if value is None or is_zero(value) else parse_ohms(value, what)
