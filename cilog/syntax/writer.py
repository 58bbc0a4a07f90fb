"""Writes terms as Prolog's write_term/2 does, character for character."""

import math
from collections.abc import Callable, Mapping
from itertools import count
from typing import TypeAlias

from cilog.syntax.literals import format_float, format_integer, is_symbol, prolog_atom, prolog_quote
from cilog.syntax.operators import ARGUMENT_PRIORITY, MAX_PRIORITY, Operator, Operators
from cilog.terms.cycles import is_cyclic
from cilog.terms.model import NIL, Float, Term, Text, Var, deref
from cilog.terms.order import serial_of

_STEPS_BEFORE_CYCLE_CHECK = 10_000
_CYCLIC_DEPTH = 10
_ELLIPSIS = "..."

# What is left to write: a token, or a method with its arguments.
_Task: TypeAlias = str | tuple[Callable[..., object], *tuple[Term, ...]]


def write_term(
    term: Term,
    operators: Operators,
    *,
    quoted: bool = False,
    ignore_ops: bool = False,
    numbervars: bool = False,
    spacing: str = "standard",
    max_depth: int = 0,
    priority: int = MAX_PRIORITY,
    names: Mapping[Var, str] | None = None,
    is_operand: bool = False,
    brace_terms: bool = True,
) -> str:
    """Return a term as text. The options are write_term/2's, and `names` is its variable_names.

    An atom that is an operator is put in brackets if it `is_operand`. A cyclic term, which has no
    end, is cut off at a depth.
    """
    table = Operators({}, {}, {}) if ignore_ops else operators
    comma = ", " if spacing == "next_argument" else ","

    def start(depth: int) -> _Writer:
        writer = _Writer(table, quoted, numbervars, comma, depth or math.inf, names or {})
        writer.brace_terms = brace_terms
        writer.tasks.append((writer.operand if is_operand else writer.term, term, priority, 1))
        return writer

    writer = start(max_depth)
    if not writer.run(_STEPS_BEFORE_CYCLE_CHECK) and not max_depth and is_cyclic(term):
        writer = start(_CYCLIC_DEPTH)
    writer.run(None)
    return "".join(writer.pieces)


def variable_name(number: int) -> str:
    """Return the name of `'$VAR'(number)`: A to Z, then A1 and so on."""
    turn, letter = divmod(number, 26)
    return f"{chr(ord('A') + letter)}{format_integer(turn) if turn else ''}"


def prolog_float(value: float) -> str:
    """Return the shortest text that reads back as this float, with an exponent from 1.0e+15."""
    if not math.isfinite(value) or abs(value) < 1e15:
        return format_float(value)
    from decimal import Decimal

    digits, exponent = f"{Decimal(repr(value)):e}".split("e")
    whole, _, fraction = digits.partition(".")
    return f"{whole}.{fraction.rstrip('0') or '0'}e{exponent}"


def _would_join(last: str, first: str) -> bool:
    """Say whether two tokens with these characters at their joint would read as something else."""
    if last.isalnum() or last == "_":
        return first.isalnum() or first == "_" or (first == "'" and last.isdigit())
    return (is_symbol(last) and is_symbol(first)) or (last == first and last in "'\"")


class _Writer:
    """A stack of tasks, so that no depth of term takes Python's stack."""

    def __init__(
        self,
        operators: Operators,
        quoted: bool,
        numbervars: bool,
        comma: str,
        max_depth: float,
        names: Mapping[Var, str],
    ) -> None:
        self.operators = operators
        self.quoted = quoted
        self.numbervars = numbervars
        self.comma = comma
        self.max_depth = max_depth
        self.names = names
        self.brace_terms = True  # `{a}` rather than `{}(a)`
        self.tasks: list[_Task] = []
        self.pieces: list[str] = []
        self.last = " "  # the last character written, or a blank if anything may follow it
        self.kept_apart = ""  # other characters that may not come next

    def run(self, steps: int | None) -> bool:
        """Write for at most this many steps, and say whether the term is finished."""
        tasks = self.tasks
        for _ in count() if steps is None else range(steps):
            if not tasks:
                break
            task = tasks.pop()
            if isinstance(task, str):
                self.mark(task)
            else:
                task[0](*task[1:])
        return not tasks

    def mark(self, text: str) -> None:
        """Add punctuation, which needs no space on either side."""
        self.pieces.append(text)
        self.last, self.kept_apart = " ", ""

    def token(self, text: str) -> bool:
        """Add a token, and say whether it needed a space before it."""
        if not text:
            return False
        is_spaced = text[0] in self.kept_apart or _would_join(self.last, text[0])
        self.pieces.append(f" {text}" if is_spaced else text)
        self.last, self.kept_apart = text[-1], ""
        return is_spaced

    def atom(self, name: str) -> str:
        return prolog_atom(name) if self.quoted else name

    def term(self, term: Term, priority: int, depth: int) -> None:
        term = deref(term)
        kind = type(term)
        if depth > self.max_depth:
            self.token(_ELLIPSIS)
        elif kind is str:
            self.token(self.atom(term))
        elif kind is int:
            self.token(format_integer(term))
        elif kind is tuple:
            self.compound(term, priority, depth + 1)
        elif kind is list:
            self.token("[")
            self.items(term, depth + 1)
        elif kind is Var:
            self.token(self.names.get(term) or f"_G{serial_of(term)}")
        elif kind is Float:
            self.token(prolog_float(term.value))
        elif kind is Text:
            self.token(prolog_quote(term.value, '"') if self.quoted else term.value)

    def items(self, cell: Term, depth: int) -> None:
        self.tasks += ((self.tail, cell[1], depth), (self.term, cell[0], ARGUMENT_PRIORITY, depth))

    def tail(self, rest: Term, depth: int) -> None:
        rest = deref(rest)
        if type(rest) is str and rest == NIL:
            self.mark("]")
        elif depth >= self.max_depth:
            self.mark(f"|{_ELLIPSIS}]")
        elif type(rest) is list:
            self.mark(self.comma)
            self.items(rest, depth + 1)
        else:
            self.mark("|")
            self.tasks += ("]", (self.term, rest, ARGUMENT_PRIORITY, depth))

    def operand(self, term: Term, priority: int, depth: int) -> None:
        term = deref(term)
        is_operator = type(term) is str and (term in self.operators or term == ".")
        if is_operator and depth <= self.max_depth:
            self.bracket()
        self.term(term, priority, depth)

    def bracket(self) -> None:
        self.token("(")
        self.tasks.append(")")

    def compound(self, term: Term, priority: int, depth: int) -> None:
        name, operators = term[0], self.operators
        if len(term) == 2 and name == "$VAR" and self.numbervars and self.numbered(deref(term[1])):
            return
        if len(term) == 2 and name == "{}" and self.brace_terms:
            self.token("{")
            self.tasks += ("}", (self.term, term[1], MAX_PRIORITY, depth))
        elif len(term) == 3 and (operator := operators.infix.get(name)):
            self.fit(operator, priority)
            self.tasks += (
                (self.operand, term[2], operator.right, depth),
                (self.infix, name),
                (self.operand, term[1], operator.left, depth),
            )
        elif len(term) == 2 and (operator := operators.prefix.get(name)):
            self.fit(operator, priority)
            self.token(self.atom(name))
            self.kept_apart = "({0123456789" if name == "-" else "({"
            self.tasks.append((self.operand, term[1], operator.right, depth))
        elif len(term) == 2 and (operator := operators.postfix.get(name)):
            self.fit(operator, priority)
            self.tasks.append((self.token, self.atom(name)))
            self.tasks.append((self.operand, term[1], operator.left, depth))
        else:
            self.token(self.atom(name))
            self.tasks.append(")")
            for argument in reversed(term[1:]):
                self.tasks += ((self.term, argument, ARGUMENT_PRIORITY, depth), self.comma)
            self.tasks[-1] = "("

    def fit(self, operator: Operator, priority: int) -> None:
        if operator.priority > priority:
            self.bracket()

    def infix(self, name: str) -> None:
        if name in (",", "|"):
            self.mark(name + self.comma[1:])
        elif self.token(self.atom(name)):
            self.mark(" ")  # an operator with a space before it has one after it too

    def numbered(self, number: Term) -> bool:
        if type(number) is int:
            name = variable_name(number) if number >= 0 else f"S_{format_integer(-number)}"
        elif type(number) is str and number.isidentifier() and not number[0].islower():
            name = number
        else:
            return False
        self.token(name)
        return True
