"""Tells which language a file is in."""

from collections.abc import Callable
from pathlib import PurePath

from cilog.syntax.grammar import CLOSERS, OPENERS, Token
from cilog.syntax.lexer import is_functor, scan_statement
from cilog.syntax.operators import Operators
from cilog.syntax.rows import after_rows

PROLOG_SUFFIXES = (".pl", ".pro", ".prolog", ".plt")
_DECLARING = ("op", "(", "[", "module", "consult", "ensure_loaded", "use_module", "include")


def is_prolog(
    path: PurePath, text: str, operators: Operators, is_command: Callable[[str], bool]
) -> bool:
    """Say whether a file is Prolog: by its suffix, unless it is an old CILog program.

    That has a CILog rule or command, and no Prolog rule, nor any directive that could declare an
    operator. A name that is a Prolog operator already makes no rule or command.
    """
    if path.suffix.lower() not in PROLOG_SUFFIXES:
        return False
    has_cilog, offset = False, 0
    while True:
        tokens, offset = scan_statement(text, after_rows(text, offset))
        if not tokens:
            return not has_cilog
        if tokens[0].text in (":-", "?-"):
            if any(token.text in _DECLARING for token in tokens[1:2]):
                return True
            continue
        marks = _outside_brackets(tokens)
        if ":-" in marks or "-->" in marks:
            return True
        word = "<-" if "<-" in marks else _opening_word(tokens, operators)
        if word and word not in operators:
            has_cilog = has_cilog or word == "<-" or is_command(word)


def _outside_brackets(tokens: list[Token]) -> set[str]:
    marks, depth = set(), 0
    for token in tokens:
        depth += (token.type in OPENERS) - (token.type in CLOSERS)
        if depth == 0:
            marks.add("<-" if token.text.startswith("<-~") else token.text)
    return marks


def _opening_word(tokens: list[Token], operators: Operators) -> str | None:
    """Return the first word of a statement, if an argument follows it as one follows a command."""
    if len(tokens) < 3 or tokens[0].type != "WORD" or is_functor(tokens[0], tokens[1]):
        return None
    return None if tokens[1].text in operators.infix else tokens[0].text
