"""Numbers to and from text.

Python refuses to convert long integers unless a process-wide setting is changed, so they are
converted here by halves, which is also much faster.
"""

import math
from functools import cache

from cilog.syntax.quoting import unquote
from cilog.terms.model import Float, Term

MOST_DIGITS = 1_000_000
_SAFE_DIGITS = 600  # Python's limit cannot be set below 640
_SAFE_BITS = 1900
_BASES = {"0x": 16, "0o": 8, "0b": 2}
_NOT_FINITE = {"1.0Inf": math.inf, "1.5NaN": math.nan}


def number_value(text: str) -> Term:
    """Return the value of a number token. ValueError says why it has none."""
    if text[0] == "-":
        value = number_value(text[1:])
        return Float(-value.value) if type(value) is Float else -value
    if text.startswith("0'"):
        return _character_code(text[2:])
    text = text.replace("_", "")
    if len(text) > MOST_DIGITS:
        raise ValueError(f"a number can have at most {MOST_DIGITS:,} digits")
    if text.isdigit():
        return _integer(text, 10)
    if text[:2] in _BASES:
        return _integer(text[2:], _BASES[text[:2]])
    if "'" in text:
        return _based_integer(*text.split("'"))
    if text in _NOT_FINITE:
        return Float(_NOT_FINITE[text])
    if math.isinf(float(text)):
        raise ValueError("this number is too large: a float goes up to about 1.8e308")
    return Float(float(text))


def _character_code(written: str) -> int:
    character = unquote(f"'{written}'")
    if len(character) != 1:
        raise ValueError("0' must be followed by one character, as in 0'a")
    return ord(character)


def _based_integer(base: str, digits: str) -> int:
    if not 2 <= int(base) <= 36 or int(max(digits.lower()), 36) >= int(base):
        raise ValueError(f"these digits do not make a number in base {base}")
    return _integer(digits, int(base))


def _integer(digits: str, base: int) -> int:
    if len(digits) <= _SAFE_DIGITS:
        return int(digits, base)
    half = len(digits) // 2
    scale: int = base**half
    return _integer(digits[:-half], base) * scale + _integer(digits[-half:], base)


def format_integer(value: int) -> str:
    """Return all the decimal digits of an integer, however many."""
    if value.bit_length() <= _SAFE_BITS:
        return str(value)
    import decimal

    exact = decimal.Context(prec=decimal.MAX_PREC, Emax=decimal.MAX_EMAX)

    @cache
    def power_of_two(bits: int) -> decimal.Decimal:
        return exact.power(2, bits)

    def convert(part: int, bits: int) -> decimal.Decimal:
        if bits <= _SAFE_BITS:
            return decimal.Decimal(part)
        half = bits // 2
        high, low = convert(part >> half, bits - half), convert(part & ((1 << half) - 1), half)
        return exact.fma(high, power_of_two(half), low)

    return "-" * (value < 0) + str(convert(abs(value), value.bit_length()))


def format_float(value: float) -> str:
    """Return the shortest text that reads back as this float. It always has a decimal point."""
    if math.isnan(value):
        return "1.5NaN"
    if math.isinf(value):
        return "1.0Inf" if value > 0 else "-1.0Inf"
    digits, _, exponent = repr(value).partition("e")
    if "." not in digits:
        digits += ".0"
    return f"{digits}e{int(exponent)}" if exponent else digits
