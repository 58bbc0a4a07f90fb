"""Cuts a text into statements, and each statement into tokens. It never fails.

What is not CILog becomes a token of its own kind, which the grammar then refuses: STRAY for a
character, ODD_QUOTES, OPEN_QUOTE, and OPEN_COMMENT for a comment that never ends.
"""

import re
from functools import cache

from cilog.syntax.builder import lexical_forms
from cilog.syntax.numbers import number_value
from cilog.syntax.tokens import Token
from cilog.terms.model import Term

_COMMENT_MARK = re.compile(r"/\*|\*/")
_GOES_ON = ("&", ",", "<-", ":-", ";", "(", "[")
_FORMS = (
    *("BLANK", "WORD", "_OPEN", "_CLOSE", "_COMMA", "NUMBER", "_OPEN_LIST", "_CLOSE_LIST", "BAR"),
    *("END", "OPEN_COMMENT", "SYMBOL", "QUOTED", "STRING", "_OPEN_BRACE", "_CLOSE_BRACE"),
)
_FAULTS = {
    "ODD_QUOTES": "[‘’`´][^‘’`´'\n]{0,200}[‘’`´']|'[^‘’'\n]{0,200}’|[“”„][^“”\"\n]{0,200}[“”\"]",
    "OPEN_QUOTE": "['\"].*",
    "STRAY": ".",
}
# After these words comes a file's name, in which a backslash or a period is only itself.
PATH_COMMANDS = ("load", "prload", "cd")
_PATH = re.compile(
    r"""\s+('(?:[^'\n]|'')*'|"[^"\n]*"|(?!/\*)[\w./~\\](?:[-\w.~\\:+]|/(?!\*))*?)"""
    r"(?=[ \t]*\.(?:[\s%]|/\*|\Z))"
)


@cache
def _token_pattern() -> re.Pattern[str]:
    forms = {name: lexical_forms()[name] for name in _FORMS} | _FAULTS
    return re.compile("|".join(f"(?P<{name}>{form})" for name, form in forms.items()))


def scan_statement(text: str, offset: int) -> tuple[list[Token], int]:
    """Return the tokens of the next statement, with its END if it has one, and where it stops."""
    tokens: list[Token] = []
    match = _token_pattern().match
    while found := match(text, offset):
        kind, start, offset = str(found.lastgroup), offset, found.end()
        if kind == "BLANK":
            continue
        if kind == "OPEN_COMMENT":
            if end := _end_of_comment(text, start):
                offset = end
                continue
            return [*tokens, Token(kind, "/*", start, offset)], len(text)
        tokens.append(Token(kind, found[0], start, offset))
        if kind == "END":
            break
        if kind == "OPEN_QUOTE" and not found[0].rstrip().endswith(_GOES_ON):
            tokens.append(Token("END", "", offset, offset))
            break
        if len(tokens) == 1 and found[0] in PATH_COMMANDS and (path := _PATH.match(text, offset)):
            tokens.append(Token("PATH", _path_in(path[1]), *path.span(1)))
            offset = path.end()
    return tokens, offset


def ended(tokens: list[Token]) -> list[Token]:
    """Return a statement's tokens with an END, which is empty if it was not written."""
    last = tokens[-1]
    return tokens if last.type == "END" else [*tokens, Token("END", "", last.end, last.end)]


def read_number(text: str) -> Term | None:
    """Return the number that a text spells, with an optional sign and blanks before it, or None."""
    text = text.lstrip().removeprefix("+") if text.lstrip()[:2] != "+-" else ""
    if not re.fullmatch(lexical_forms()["NUMBER"], text.removeprefix("-")):
        return None
    try:
        return number_value(text)
    except ValueError:
        return None


def _end_of_comment(text: str, start: int) -> int | None:
    """Return where the block comment that opens here ends, or None if it never does."""
    depth = 0
    for mark in _COMMENT_MARK.finditer(text, start):
        depth += 1 if mark[0] == "/*" else -1
        if depth == 0:
            return mark.end()
    return None


def _path_in(written: str) -> str:
    if written[0] in "'\"":
        written = written[1:-1].replace("''", "'")
    # Programs written for a Prolog reader double every backslash.
    all_doubled = "\\" not in written.replace("\\\\", "")
    return written.replace("\\\\", "\\") if all_doubled else written
