"""Tokens, and the LALR parser that lark makes of `cilog.lark`. Its actions build terms directly."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

import lark
from lark.lexer import Lexer

from cilog.syntax.literals import number_value, unquote
from cilog.syntax.operators import GRAMMAR, Operator
from cilog.terms.model import NIL, Term, Text, Var, make_compound, make_list, new_var

OPENERS = {"_OPEN": ")", "_OPEN_LIST": "]", "_OPEN_BRACE": "}"}
CLOSERS = frozenset({"_CLOSE", "_CLOSE_LIST", "_CLOSE_BRACE"})
NAMES = frozenset({"WORD", "SYMBOL"})


class Token:
    """A lexeme. `type` names a terminal of the grammar, or a lexical error.

    An INFIX or PREFIX token has its `operator`, so the grammar's actions need no table.
    """

    __slots__ = ("end", "operator", "start", "text", "type")
    operator: Operator

    def __init__(self, kind: str, text: str, start: int, end: int) -> None:
        self.type = kind
        self.text = text
        self.start = start
        self.end = end


class Unreadable(Exception):
    """A syntax error, and the token at which it was found.

    `cause` says why a literal has no value. `earlier` is an operator that clashes with this one, as
    neither binds more tightly: `a < b < c`.
    """

    def __init__(self, token: Token, cause: str = "", earlier: Token | None = None) -> None:
        self.token = token
        self.cause = cause
        self.earlier = earlier


def build(tokens: list[Token], end: Token) -> tuple[Term, dict[str, Var]]:
    """Return the term that tokens with roles spell, and its named variables."""
    variables: dict[str, Var] = {}
    stream: Any = (_for_lark(token, variables) for token in tokens)
    try:
        return _parser().parse(stream, "statement"), variables
    except lark.UnexpectedToken as error:
        refused = (token for token in tokens if token.start == error.token.start_pos)
        raise Unreadable(end if error.token.type == "$END" else next(refused)) from None


@cache
def lexical_forms() -> Mapping[str, str]:
    """Return the regular expression of each terminal."""
    return {terminal.name: terminal.pattern.to_regexp() for terminal in _parser().terminals}


def _for_lark(token: Token, variables: dict[str, Var]) -> lark.Token:
    """Return lark's form of a token. Its value is a term, or for an operator our own token."""
    kind, text = token.type, token.text
    value: Any = token
    if kind == "VARIABLE":
        value = variables.get(text) or new_var(text)
        if text != "_":
            variables[text] = value
    elif kind == "ATOM" or (kind == "FUNCTOR" and text[0] != "'"):
        value = text
    elif kind in ("NUMBER", "STRING", "QUOTED", "FUNCTOR"):
        value = _literal(token)
    converted = lark.Token(kind, "", token.start)
    converted.value = value
    return converted


def _literal(token: Token) -> Term:
    try:
        if token.type == "NUMBER":
            return number_value(token.text)
        return Text(unquote(token.text)) if token.type == "STRING" else unquote(token.text)
    except ValueError as error:
        raise Unreadable(token, cause=str(error)) from None


class _TokenStream(Lexer):
    """Hands lark the tokens that our lexer has made."""

    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, tokens: Iterator[lark.Token]) -> Iterator[lark.Token]:  # type: ignore[override]
        return tokens


class _Actions(lark.Transformer[lark.Token, Term]):
    """The semantic actions: one method for each rule of the grammar."""

    def statement(self, parts: list[Any]) -> Term:
        return parts[-1]

    def term(self, parts: list[Any]) -> Term:
        return parts[0] if len(parts) == 1 else _grouped(parts)

    def constant(self, parts: list[lark.Token]) -> Term:
        return parts[0].value

    variable = constant

    def compound(self, parts: list[Any]) -> Term:
        return make_compound(parts[0].value, parts[1:])

    def braces(self, parts: list[Any]) -> Term:
        return make_compound("{}", parts)

    def list(self, parts: list[Any]) -> Term:
        if len(parts) > 2 and type(parts[-2]) is lark.Token:
            return make_list(parts[:-2], parts[-1])
        return make_list(parts, NIL)


@cache
def _parser() -> lark.Lark:
    starts = ["statement", "scanned"]  # lark drops the terminals that no start leads to
    return lark.Lark(
        GRAMMAR, start=starts, parser="lalr", lexer=_TokenStream, transformer=_Actions()
    )


def _grouped(run: list[Any]) -> Term:
    """Group a run of operands and operators by priority: Dijkstra's shunting yard."""
    terms: list[Term] = []
    stack: list[tuple[Token, Operator]] = []
    for part in run:
        if type(part) is not lark.Token:
            terms.append(part)
            continue
        token = part.value
        if token.type == "PREFIX":
            stack.append((token, _prefix_within(token.operator, stack)))
            continue
        operator = token.operator
        while stack and stack[-1][1].right < operator.priority:
            earlier, tighter = stack.pop()
            if tighter.priority > operator.left:
                raise Unreadable(token, earlier=earlier)
            _apply(earlier, terms)
        stack.append((token, operator))
    for token, _ in reversed(stack):
        _apply(token, terms)
    return terms[0]


def _prefix_within(prefix: Operator, stack: list[tuple[Token, Operator]]) -> Operator:
    """Tighten a prefix operator to fit its place, so that `X = ~a` needs no brackets."""
    room = stack[-1][1].right if stack else prefix.priority
    return prefix if prefix.priority <= room else Operator(room, room, room)


def _apply(operator: Token, terms: list[Term]) -> None:
    right = terms.pop()
    if operator.type == "PREFIX":
        terms.append((operator.text, right))
    else:
        terms[-1] = (operator.text, terms[-1], right)
