"""Tokens, and the semantic actions that build terms as a grammar's rules are reduced."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any

from cilog.syntax.literals import number_value, unquote
from cilog.syntax.operators import CILOG_GRAMMAR, PROLOG_GRAMMAR, Operator
from cilog.syntax.tables import END_OF_INPUT, Actions, Refused, Tables, tables_for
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
    latest = end

    def symbols() -> Iterator[tuple[str, Any]]:
        nonlocal latest
        for latest in tokens:
            yield latest.type, _value(latest, variables, double_quotes, is_prolog)
        latest = end
        yield END_OF_INPUT, None

    try:
        return _tables(is_prolog).parse(symbols(), _actions(is_prolog)), variables
    except Refused:
        raise Unreadable(latest) from None


def lexical_forms(is_prolog: bool = False) -> Mapping[str, str]:
    """Return the regular expression of each terminal."""
    return _tables(is_prolog).terminals


@cache
def _tables(is_prolog: bool) -> Tables:
    if is_prolog:
        return tables_for(PROLOG_GRAMMAR, "prolog")
    return tables_for(CILOG_GRAMMAR, "cilog")


def _value(token: Token, variables: dict[str, Var], double_quotes: str, is_prolog: bool) -> Any:
    """Return the term that a token stands for. An operator or a mark stays a token."""
    kind, text = token.type, token.text
    if kind == "VARIABLE":
        variable = variables.get(text) or new_var(text)
        if text != "_":
            variables[text] = variable
        return variable
    if kind == "ATOM" or (kind == "FUNCTOR" and text[0] != "'"):
        return text
    if kind in ("NUMBER", "STRING", "QUOTED", "FUNCTOR", "CODES"):
        return _literal(token, double_quotes, is_prolog)
    return token


def _literal(token: Token, double_quotes: str, is_prolog: bool) -> Term:
    try:
        if token.type == "NUMBER":
            return number_value(token.text)
        form = {"STRING": double_quotes, "CODES": "codes"}.get(token.type, "atom")
        return TEXT_FORMS[form](unquote(token.text, is_prolog))
    except ValueError as error:
        raise Unreadable(token, cause=str(error)) from None


@cache
def _actions(is_prolog: bool) -> Actions:
    """Return the action for each rule of the grammar."""
    return {
        "statement": lambda parts: parts[-1],
        "term": lambda parts: parts[0] if len(parts) == 1 else _grouped(parts, is_prolog),
        "constant": lambda parts: parts[0],
        "variable": lambda parts: parts[0],
        "compound": lambda parts: make_compound(parts[0], parts[1:]),
        "braces": lambda parts: make_compound("{}", parts),
        "list": _list,
    }


def _list(parts: list[Any]) -> Term:
    has_bar = len(parts) > 2 and type(parts[-2]) is Token
    return make_list(parts[:-2], parts[-1]) if has_bar else make_list(parts, NIL)


def _grouped(run: list[Any], is_prolog: bool) -> Term:
    """Group a run of operands and operators by priority: Dijkstra's shunting yard."""
    terms: list[Term] = []
    stack: list[tuple[Token, Operator]] = []
    for token in run:
        if type(token) is not Token:
            terms.append(token)
            continue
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
