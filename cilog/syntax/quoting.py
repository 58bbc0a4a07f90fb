"""Quoted atoms and strings, and the escapes inside them."""

import re
import sys

_MEANINGS = {
    **dict(zip("abefnrstv", "\a\b\x1b\f\n\r \t\v", strict=True)),
    **{mark: mark for mark in "\\'\"`"},
    "\n": "",
}
_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\t": "\\t", "\r": "\\r"}
_ESCAPE = r"\\(?:x([0-9a-fA-F]+)\\?|([0-7]+)\\?|(u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8})|c\s*|([\s\S]|\Z))"
_PLAIN_SYMBOL = re.compile(r"[-+*/\\^<>=~:.?@#&$]+")
_PLAIN_WORD = re.compile(r"[^\W\d_]\w*")


def unquote(token: str) -> str:
    """Return the characters that a quoted token stands for. ValueError names a bad escape."""
    mark, inside = token[0], token[1:-1]
    if "\\" not in inside:
        return inside.replace(mark * 2, mark)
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
