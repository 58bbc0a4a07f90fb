"""Tokens, and the LALR parsers that lark makes of the grammars. Their actions build terms."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from importlib.util import cache_from_source
from typing import Any

import lark
from lark.lexer import Lexer

from cilog.syntax.literals import number_value, unquote
from cilog.syntax.operators import CILOG_GRAMMAR, PROLOG_GRAMMAR, Operator
from cilog.terms.model import NIL, Term, Text, Var, make_compound, make_list, new_var

OPENERS = {"_OPEN": ")", "_OPEN_LIST": "]", "_OPEN_BRACE": "}"}
CLOSERS = frozenset({"_CLOSE", "_CLOSE_LIST", "_CLOSE_BRACE"})
NAMES = frozenset({"WORD", "SYMBOL"})
# What quoted text is read as, for each value of the flag `double_quotes`.
TEXT_FORMS: Mapping[str, Callable[[str], Term]] = {
    "string": Text,
    "atom": str,
    "chars": make_list,
    "codes": lambda text: make_list([*map(ord, text)]),
}


class Token:
    """A lexeme. `type` names a terminal of the grammar, or a lexical error.

    An operator's token has its `operator`, so the grammar's actions need no table.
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


def build(
    tokens: list[Token], end: Token, is_prolog: bool = False, double_quotes: str = "string"
) -> tuple[Term, dict[str, Var]]:
    """Return the term that tokens with roles spell, and its named variables."""
    variables: dict[str, Var] = {}
    stream: Any = (_for_lark(token, variables, double_quotes, is_prolog) for token in tokens)
    try:
        return _parser(is_prolog).parse(stream, "statement"), variables
    except lark.UnexpectedToken as error:
        refused = (token for token in tokens if token.start == error.token.start_pos)
        raise Unreadable(end if error.token.type == "$END" else next(refused)) from None


@cache
def lexical_forms(is_prolog: bool = False) -> Mapping[str, str]:
    """Return the regular expression of each terminal."""
    return {one.name: one.pattern.to_regexp() for one in _parser(is_prolog).terminals}


def _for_lark(
    token: Token, variables: dict[str, Var], double_quotes: str, is_prolog: bool
) -> lark.Token:
    """Return lark's form of a token. Its value is a term, or for an operator our own token."""
    kind, text = token.type, token.text
    value: Any = token
    if kind == "VARIABLE":
        value = variables.get(text) or new_var(text)
        if text != "_":
            variables[text] = value
    elif kind == "ATOM" or (kind == "FUNCTOR" and text[0] != "'"):
        value = text
    elif kind in ("NUMBER", "STRING", "QUOTED", "FUNCTOR", "CODES"):
        value = _literal(token, double_quotes, is_prolog)
    converted = lark.Token(kind, "", token.start)
    converted.value = value
    return converted


def _literal(token: Token, double_quotes: str, is_prolog: bool) -> Term:
    try:
        if token.type == "NUMBER":
            return number_value(token.text)
        form = {"STRING": double_quotes, "CODES": "codes"}.get(token.type, "atom")
        return TEXT_FORMS[form](unquote(token.text, is_prolog))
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

    def __init__(self, is_prolog: bool) -> None:
        self.is_prolog = is_prolog

    def statement(self, parts: list[Any]) -> Term:
        return parts[-1]

    def term(self, parts: list[Any]) -> Term:
        return parts[0] if len(parts) == 1 else _grouped(parts, self.is_prolog)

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
def _parser(is_prolog: bool) -> lark.Lark:
    starts = ["statement", "scanned"]  # lark drops the terminals that no start leads to
    grammar, actions = PROLOG_GRAMMAR if is_prolog else CILOG_GRAMMAR, _Actions(is_prolog)
    # lark's cache is a pickle, so it goes only where Python trusts this module's own bytecode.
    # lark builds the tables again if it cannot read them, or if the grammar has changed.
    tables = f"{cache_from_source(__file__)}.{'prolog' if is_prolog else 'cilog'}.lark"
    return lark.Lark(
        grammar, start=starts, parser="lalr", lexer=_TokenStream, transformer=actions, cache=tables
    )


def _grouped(run: list[Any], is_prolog: bool) -> Term:
    """Group a run of operands and operators by priority: Dijkstra's shunting yard."""
    terms: list[Term] = []
    stack: list[tuple[Token, Operator]] = []
    for part in run:
        if type(part) is not lark.Token:
            terms.append(part)
            continue
        token = part.value
        if token.type == "PREFIX":
            prefix = _prefix_within(token.operator, stack)
            if is_prolog and prefix is not token.operator:
                raise Unreadable(token, earlier=stack[-1][0])
            stack.append((token, prefix))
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
    """Tighten a prefix operator to fit its place, so that CILog's `X = ~a` needs no brackets."""
    room = stack[-1][1].right if stack else prefix.priority
    return prefix if prefix.priority <= room else Operator(room, room, room)


def _apply(operator: Token, terms: list[Term]) -> None:
    right = terms.pop()
    if operator.type == "INFIX":
        terms[-1] = (operator.text, terms[-1], right)
    else:
        terms.append((operator.text, right))
