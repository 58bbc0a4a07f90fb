"""Text and tables for LaTeX. They need no package, and no font encoding but the default."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from unicodedata import name, normalize

from cilog.pictures.text import printable

LINE_CHARS = 72  # of a table's type, on a line of an article

# Without this, an underscore is a rule, which a search of the PDF cannot find.
UNDERSCORE = r"\def\_{\texttt{\char95}}"
MISSING = "{[U+"  # begins the number of a character that the fonts lack

_SPELLINGS = {
    **{c: f"\\{c}" for c in "#$%&_{}"},
    # The typewriter font has all of ASCII, each character at its own code.
    **{c: f"\\texttt{{\\char{ord(c)}}}" for c in '^~"'},
    "\\": r"\textbackslash{}",
    "'": r"\texttt{\char13}",
    "`": r"\texttt{\char18}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "…": r"\ldots{}",
    "\N{EN DASH}": r"\textendash{}",
    "\N{EM DASH}": r"\textemdash{}",
    "\N{LEFT SINGLE QUOTATION MARK}": "{`}",
    "\N{RIGHT SINGLE QUOTATION MARK}": "{'}",
    "“": "{``}",
    "”": "{''}",
}
_LETTERS = {"ß": "ss", "æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE", "ø": "o", "Ø": "O"}
_LETTERS |= {"ł": "l", "Ł": "L", "\N{LATIN SMALL LETTER DOTLESS I}": "i"}
_SPELLINGS |= {letter: f"{{\\{command}}}" for letter, command in _LETTERS.items()}
_SYMBOLS = {
    "≤": "leq",
    "≥": "geq",
    "≠": "neq",
    "∞": "infty",
    "→": "rightarrow",
    "←": "leftarrow",
    "↑": "uparrow",
    "↓": "downarrow",
    "\N{MULTIPLICATION SIGN}": "times",
    "·": "cdot",
    "¬": "neg",
    "∧": "wedge",
    "\N{LOGICAL OR}": "vee",
    "•": "bullet",
    "●": "bullet",
    "○": "circ",
    "★": "star",
    "♠": "spadesuit",
    "♥": "heartsuit",
    "♦": "diamondsuit",
    "♣": "clubsuit",
    "λ": "lambda",
    "Λ": "Lambda",
}
_SYMBOLS |= {c: name(c).split()[-1].lower() for c in "αβγδεζηθικμνξπρστυφχψω"}
_SYMBOLS |= {c: name(c).split()[-1].title() for c in "ΓΔΘΞΠΣΦΨΩ"}
_SPELLINGS |= {c: f"\\ensuremath{{\\{command}}}" for c, command in _SYMBOLS.items()}
_SPELLINGS |= dict.fromkeys("♛♕", "Q")
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327",
        "`'^~=u.\"rHvdc",
        strict=True,
    )
)


def escaped(text: str) -> str:
    """Return LaTeX that prints this text. A character that TeX's fonts lack is given by number."""
    return _guarded("".join(map(_spelled, normalize("NFC", printable(text)))))


def _guarded(spelled: str) -> str:
    """Part what would form a ligature, and hide what a line break before it would take."""
    return re.sub(r"^(?=[\[*])|(?<=-)(?=-)|(?<=,)(?=,)", "{}", spelled)


def verbatim(text: str) -> str:
    """Like `escaped`, in the typewriter font and with every space kept."""
    symbols = {c: f"{{\\char{ord(c)}}}" for c in '\\{}$_^~"<>|'} | {" ": "\\ "}
    spelled = (symbols.get(c) or _spelled(c) for c in normalize("NFC", printable(text)))
    return f"\\texttt{{{_guarded(''.join(spelled))}}}"


def _spelled(character: str) -> str:
    if character in _SPELLINGS or character.isascii():
        return _SPELLINGS.get(character, character)
    letter, *accents = list(normalize("NFD", character))
    if letter.isascii() and letter.isalpha() and len(accents) == 1 and accents[0] in _ACCENTS:
        return f"\\{_ACCENTS[accents[0]]}{{{letter}}}"
    return f"{MISSING}{ord(character):04X}]}}"


def row_line(cells: Sequence[str], wrap: Sequence[bool] = ()) -> str:
    """Return a row of a table. A cell's leading spaces are kept, as they may show a tree."""
    texts = []
    for cell, wraps in zip_longest(cells, wrap):
        indent = len(cell) - len(cell.lstrip(" "))
        margin = f"\\hspace*{{{indent / 2:g}em}}" * bool(indent)
        text = margin + escaped(cell.strip(" "))
        texts.append("\\raggedright " + text.replace(r"\_", r"\_\allowbreak{}") if wraps else text)
    return " & ".join(texts) + (r" \tabularnewline" if any(wrap[-1:]) else r" \\")


def column_types(widths: Sequence[int], is_fixed: bool = False) -> list[str]:
    """Return the types of columns that hold so many characters. The widest wrap, if they must.

    A `longtable` needs fixed widths if it is to line up after one run of LaTeX.
    """
    room = LINE_CHARS - 3 * len(widths)
    most = max((w for w in range(6, room + 1) if sum(min(w, n) for n in widths) <= room), default=6)
    ems = {width: 0.55 * width + 0.5 for width in widths if width <= most}
    taken = f"{sum(ems.get(width, 0) for width in widths) + 0.1:.1f}em-{2 * len(widths)}\\tabcolsep"
    share = f"p{{\\dimexpr(\\linewidth-{taken})/{sum(width > most for width in widths)}\\relax}}"
    return [
        share if width > most else f"p{{{ems[width]:.2f}em}}" if is_fixed else "l"
        for width in widths
    ]
