"""Cuts Prolog text into clauses and tokens, and gives each name its role. It never fails.

The error tokens and the roles are those of `lexer.py`, but no word is a command.
"""

from cilog.syntax.grammar import NAMES, OPENERS, Token
from cilog.syntax.lexer import (
    CONTINUATION_MARKS,
    TERMINATORS,
    assign_roles,
    error_token,
    in_role,
    is_functor,
    is_variable,
    token_pattern,
)
from cilog.syntax.operators import Operators

QUOTES = ("QUOTED", "STRING", "CODES")


def scan_clause(text: str, offset: int, quotes_span_lines: bool = True) -> tuple[list[Token], int]:
    """Return the tokens of the next clause, with its END if it has one, and where it stops."""
    tokens: list[Token] = []
    match = token_pattern(is_prolog=True).match
    while found := match(text, offset) or error_token(text, offset, len(text)):
        kind, start = str(found.lastgroup), offset
        if not quotes_span_lines and kind in QUOTES and "\n" in found[0].replace("\\\n", ""):
            end = text.index("\n", start)
            found = match(text, start, end) or error_token(text, start, end) or found
            kind = str(found.lastgroup)
        offset = found.end()
        if kind == "BLANK":
            continue
        tokens.append(Token(kind, found[0], start, offset))
        if kind == "END":
            break
        if kind == "OPEN_COMMENT":
            return tokens, len(text)
        if kind == "OPEN_QUOTE" and not found[0].rstrip().endswith(CONTINUATION_MARKS):
            tokens.append(Token("END", "", offset, offset))
            break
    return tokens, offset


def with_roles(tokens: list[Token], operators: Operators) -> list[Token]:
    """Return the tokens that the grammar's rules take. The last token must be an END."""
    return assign_roles([], tokens[::-1], operators, _as_operand, _as_operator, _as_opener)


def _as_opener(token: Token, pending: list[Token], operators: Operators) -> Token:
    if token.type == "_OPEN" or not _is_bracket_functor(token, pending):
        return token
    closer = pending.pop()
    return Token("FUNCTOR", token.text + closer.text, token.start, closer.end)


def _is_bracket_functor(opener: Token, pending: list[Token]) -> bool:
    """Say whether this is the `{}` of `{}(X)`."""
    return pending[-1].text == OPENERS[opener.type] and is_functor(pending[-1], pending[-2])


def _as_operator(token: Token, pending: list[Token], operators: Operators) -> Token:
    if token.type == "QUOTED":
        token = Token(token.type, token.text[1:-1], token.start, token.end)
        if token.text not in operators:
            return Token(token.type, f"'{token.text}'", token.start, token.end)
    elif is_variable(token):
        return token
    if token.text in operators.postfix and not (
        token.text in operators.infix and _opens_term(pending, operators)
    ):
        return in_role("POSTFIX", token, operators.postfix)
    return in_role("INFIX", token, operators.infix) if token.text in operators.infix else token


def _as_operand(token: Token, pending: list[Token], operators: Operators) -> Token:
    following = pending[-1]
    if is_variable(token):
        return in_role("VARIABLE", token)
    if token.type not in NAMES and token.type != "QUOTED":
        return token
    if is_functor(token, following):
        return in_role("FUNCTOR", token)
    if token.type == "QUOTED":
        return token
    if token.text == "-" and following.type == "NUMBER" and following.start == token.end:
        return Token("NUMBER", "-" + pending.pop().text, token.start, following.end)
    if token.text in operators.prefix and _opens_term(pending, operators):
        return in_role("PREFIX", token, operators.prefix)
    return in_role("ATOM", token)


def _opens_term(pending: list[Token], operators: Operators) -> bool:
    """Tell `- X` and `- - 1` from the bare atoms in `f(-)` and `- = X`, by what follows."""
    following = pending[-1]
    if following.type in TERMINATORS:
        return False
    if following.text not in operators.infix or following.text in operators.prefix:
        return True
    after = pending[-2]
    return after.type in TERMINATORS or is_functor(following, after)
