"""Tokens, and the patterns in the grammar that define them."""

from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING

from cilog.syntax.grammar import GRAMMAR

if TYPE_CHECKING:
    from lark.load_grammar import Grammar

OPENERS = {"_OPEN": ")", "_OPEN_LIST": "]", "_OPEN_BRACE": "}"}
CLOSERS = frozenset({"_CLOSE", "_CLOSE_LIST", "_CLOSE_BRACE"})
NAMES = frozenset({"WORD", "SYMBOL"})


class Token:
    """A piece of a text. `type` is the name of a terminal in the grammar, or of a lexical fault."""

    __slots__ = ("end", "start", "text", "type")

    def __init__(self, kind: str, text: str, start: int, end: int) -> None:
        self.type = kind
        self.text = text
        self.start = start
        self.end = end


class Unreadable(Exception):
    """A statement that cannot be read, and the token at which that became clear."""

    def __init__(self, token: Token) -> None:
        self.token = token


class BadLiteral(Unreadable):
    """A number or a quoted text that has no value."""

    def __init__(self, token: Token, cause: str) -> None:
        super().__init__(token)
        self.cause = cause


class OperatorClash(Unreadable):
    """Two operators of which neither binds more tightly, as in `a < b < c`."""

    def __init__(self, token: Token, earlier: Token) -> None:
        super().__init__(token)
        self.earlier = earlier


@cache
def loaded_grammar() -> "Grammar":
    """Return the grammar as lark reads it."""
    from lark.load_grammar import load_grammar

    grammar: Grammar
    grammar, _ = load_grammar(GRAMMAR, "cilog.lark", [], False)  # type: ignore[no-untyped-call]
    return grammar


@cache
def lexical_forms() -> Mapping[str, str]:
    """Return the regular expression of each terminal."""
    terminals, _, _ = loaded_grammar().compile(["statement"], "*")
    return {terminal.name: terminal.pattern.to_regexp() for terminal in terminals}
