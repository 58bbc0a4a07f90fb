"""Literals to and from text: quoted atoms, strings and numbers."""

import math
import re
import sys
import unicodedata
from functools import cache

from cilog.syntax.operators import SYMBOL_CHARACTERS
from cilog.terms.model import Float, Term

_MEANINGS = {
    **dict(zip("abefnrstv", "\a\b\x1b\f\n\r \t\v", strict=True)),
    **{mark: mark for mark in "\\'\"`"},
    "\n": "",
}
_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\t": "\\t", "\r": "\\r"}
_PROLOG_ESCAPES = _ESCAPES | {_MEANINGS[letter]: f"\\{letter}" for letter in "abfv"}
_ESCAPE = r"\\(?:x([0-9a-fA-F]+)\\?|([0-7]+)\\?|(u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8})|c\s*|([\s\S]|\Z))"
_PLAIN_SYMBOL = re.compile(r"[-+*/\\^<>=~:.?@#&$]+")
_PLAIN_WORD = re.compile(r"[^\W\d_]\w*")


def unquote(token: str, is_prolog: bool = False) -> str:
    """Return the characters that a quoted token stands for. ValueError names a bad escape."""
    mark, inside = token[0], token[1:-1]
    if "\\" not in inside:
        return inside.replace(mark * 2, mark)
    if is_prolog:  # a line that is continued loses its indentation
        inside = re.sub(r"(\\.)|\\\n[ \t]+", lambda found: found[1] or "\\\n", inside)
    return re.sub(f"{_ESCAPE}|{mark * 2}", _meaning, inside)


def _meaning(escape: re.Match[str]) -> str:
    hexadecimal, octal, unicode, letter = escape.groups()
    if letter is not None:
        if letter not in _MEANINGS:
            raise ValueError(f"\\{letter} has no meaning inside quotes: write \\\\ for a backslash")
        return _MEANINGS[letter]
    if not (hexadecimal or octal or unicode):
        return "" if escape[0].startswith("\\c") else escape[0][0]
    code = int(octal, 8) if octal else int(hexadecimal or unicode[1:], 16)
    if code > sys.maxunicode or 0xD800 <= code <= 0xDFFF:
        raise ValueError(f"no character has the code {escape[0][:20]}")
    return chr(code)


def quote(text: str, mark: str = "'") -> str:
    """Return a text between quotation marks, on one line and with nothing invisible in it."""
    if text.isprintable():
        inside = text.replace("\\", "\\\\")
    else:
        inside = "".join(
            _ESCAPES.get(c) or (c if c.isprintable() else f"\\x{ord(c):x}\\") for c in text
        )
    return mark + inside.replace(mark, "\\" + mark) + mark


def format_atom(name: str) -> str:
    """Return an atom as it must be written: in quotes, unless it reads back without them."""
    if _PLAIN_WORD.fullmatch(name):
        plain = not name[0].isupper()
    elif _PLAIN_SYMBOL.fullmatch(name):
        plain = name == "=.." or not (name[-1] == "." or "/*" in name or name.startswith("~~"))
    else:
        plain = name in ("[]", "{}", "!", ";")
    return name if plain else quote(name)


def is_symbol(character: str) -> bool:
    """Say whether a character can be part of an atom such as `=..` or `→` in Prolog."""
    if character.isascii():
        return character in SYMBOL_CHARACTERS
    return unicodedata.category(character)[0] in "SP" and character not in "´‘’‚‛“”„‟–—‐‑‒\ufffd"


def prolog_quote(text: str, mark: str = "'") -> str:
    """Return a text between quotation marks, with the escapes that Prolog writes."""
    inside = "".join(
        _PROLOG_ESCAPES.get(c) or (c if c.isprintable() else f"\\x{ord(c):X}\\") for c in text
    )
    return mark + inside.replace(mark, "\\" + mark) + mark


def prolog_atom(name: str) -> str:
    """Return an atom as Prolog's writeq/1 writes it."""
    if _PLAIN_WORD.fullmatch(name):
        plain = not name[0].isupper()
    elif name and all(map(is_symbol, name)):
        plain = name != "." and not name.startswith("/*")
    else:
        plain = name in ("[]", "{}", "!", ";")
    return name if plain else prolog_quote(name)


MAX_DIGITS = 1_000_000
# Python refuses to convert long integers unless a process-wide setting is changed, so they are
# converted by halves, which is also much faster.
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
    text = "".join(text.replace("_", "").split())
    if len(text) > MAX_DIGITS:
        raise ValueError(f"a number can have at most {MAX_DIGITS:,} digits")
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
