"""Gives each name in a statement its role: command, functor, operator, variable or atom.

The role depends on whether an operand or an operator is due, and on the token that follows.
"""

from cilog.syntax.grammar import DISJUNCTION, INFIX, PREFIX, clumped_infix
from cilog.syntax.lookalikes import is_pictograph
from cilog.syntax.tokens import CLOSERS, NAMES, OPENERS, Token

_TERMINATORS = CLOSERS | {"END", "_COMMA", "BAR"}
_BEFORE_OPERAND = frozenset({*OPENERS, "COMMAND", "PREFIX", "INFIX", "FUNCTOR", "_COMMA", "BAR"})


def with_roles(tokens: list[Token], may_be_command: bool) -> list[Token]:
    """Return the tokens that the grammar's rules take. The last token must be an END."""
    done: list[Token] = []
    pending = tokens[::-1]
    if may_be_command and opens_with_command(tokens):
        done.append(_as("COMMAND", pending.pop()))
    separators: list[tuple[str, ...]] = [()]  # for each open bracket, the marks that divide it
    while len(pending) > 1:
        token = pending.pop()
        kind = token.type
        if kind in OPENERS:
            separators.append(_separators(kind, done))
        elif kind in CLOSERS:
            if len(separators) > 1:
                separators.pop()
        elif done and done[-1].type not in _BEFORE_OPERAND:
            if kind not in separators[-1]:
                token = _as_infix(token, pending)
        else:
            token = _as_operand(token, pending)
        done.append(token)
    return done


def opens_with_command(tokens: list[Token]) -> bool:
    """Say whether a statement opens with a lower-case word that has a whole term after it."""
    word = tokens[0]
    if len(tokens) < 3 or word.type != "WORD" or is_variable(word) or _calls(word, tokens[1]):
        return False
    second, third = tokens[1:3]
    spaced = word.end < second.start
    if second.type == "PATH":
        return True
    if second.type in _TERMINATORS:
        return False
    if second.text not in INFIX:
        return second.type != "SYMBOL" or not clumped_infix(second.text)
    if third.type == "END" or (third.text == "/" and tokens[3].type == "NUMBER"):
        return spaced  # help is.   listing is/2.
    if _calls(second, third):
        return spaced and INFIX[second.text].priority <= DISJUNCTION  # ask =(X, a).
    return spaced and second.text in ("-", "+") and second.end == third.start  # ask -1 < X.


def is_variable(token: Token) -> bool:
    """Say whether a token is a word that starts with a capital or an underscore."""
    return token.type == "WORD" and (token.text[0] == "_" or token.text[0].isupper())


def _as(role: str, token: Token) -> Token:
    return Token(role, token.text, token.start, token.end)


def _calls(name: Token, following: Token) -> bool:
    return following.type == "_OPEN" and following.start == name.end


def _separators(opener: str, before: list[Token]) -> tuple[str, ...]:
    if opener == "_OPEN_LIST":
        return ("_COMMA", "BAR")
    return ("_COMMA",) if before and before[-1].type == "FUNCTOR" else ()


def _as_infix(token: Token, pending: list[Token]) -> Token:
    if token.text in INFIX:
        return _as("INFIX", token)
    if token.type == "SYMBOL" and (operator := clumped_infix(token.text)):
        return _split("INFIX", token, len(operator), pending)
    return token


def _split(role: str, token: Token, length: int, pending: list[Token]) -> Token:
    middle = token.start + length
    pending.append(Token("SYMBOL", token.text[length:], middle, token.end))
    return Token(role, token.text[:length], token.start, middle)


def _as_operand(token: Token, pending: list[Token]) -> Token:
    kind, text, following = token.type, token.text, pending[-1]
    if kind == "PATH" or (kind == "STRAY" and is_pictograph(text)):
        return _as("ATOM", token)
    if is_variable(token):
        return _as("VARIABLE", token)
    if kind not in NAMES:
        return _as("FUNCTOR", token) if kind == "QUOTED" and _calls(token, following) else token
    if text.startswith("~~") and not text.strip("~") and following.type not in _TERMINATORS:
        pending += (Token(kind, "~", at - 1, at) for at in range(token.end, token.start + 1, -1))
        return Token("PREFIX", "~", token.start, token.start + 1)
    if _calls(token, following):
        return _as("FUNCTOR", token)
    if text == "-" and following.type == "NUMBER" and following.start == token.end:
        return Token("NUMBER", "-" + pending.pop().text, token.start, following.end)
    return _as("PREFIX" if text in PREFIX and _has_operand(token, pending) else "ATOM", token)


def _has_operand(prefix: Token, pending: list[Token]) -> bool:
    """Tell `- X` and `table p/1` from the bare atoms in `f(-)` and `table = X`."""
    following = pending[-1]
    if following.type in _TERMINATORS:
        return False
    after = pending[-2]
    if following.text not in INFIX:
        return not clumped_infix(following.text) or _calls(following, after)
    if prefix.type == "WORD":
        return False
    return following.text in PREFIX or after.type in _TERMINATORS or _calls(following, after)
