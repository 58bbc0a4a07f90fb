"""Writes terms as text that reads back as the same terms."""

from collections import Counter
from collections.abc import Iterator
from itertools import count
from math import inf
from string import ascii_uppercase

from cilog.syntax.literals import (
    format_atom,
    format_float,
    format_integer,
    is_symbol,
    prolog_atom,
    quote,
)
from cilog.syntax.operators import (
    ARGUMENT_PRIORITY,
    CILOG_OPERATORS,
    MAX_PRIORITY,
    SYMBOL_CHARACTERS,
    Operators,
    operators_in_use,
)
from cilog.syntax.writer import write_term as write_term
from cilog.terms.clause import Clause, Language
from cilog.terms.cycles import is_cyclic
from cilog.terms.model import ATOMIC, NIL, Float, Term, Text, Var, deref, name_of

_SPACED = {name: f" {name} " for name in ("&", "<-", ":-", "-->", "=>", ";", "->", "*->", "|")}
_SPACED[","] = ", "
_STEPS_BEFORE_CYCLE_CHECK = 100_000
_CYCLIC_LIMIT = 200
_MAX_SHORTENED_BITS = 20_000

# What is left to write: finished text, or a term with the highest priority it may have unbracketed.
# The priority of the rest of a list is None.
_Task = str | tuple[Term, int | None]


def format_term(
    term: Term,
    names: dict[Var, str] | None = None,
    *,
    quoted: bool = True,
    priority: int = MAX_PRIORITY,
    limit: int | None = None,
    operators: Operators | None = None,
) -> str:
    """Return a term as text, in brackets if its operator is looser than `priority`.

    `names` gains the name given to each variable, so that several lines can agree. The text is cut
    to `limit` characters, ending in `...`. So is a cyclic term, which has no end. The operators
    are those of the knowledge base in use, unless others are given.
    """
    operators = operators or operators_in_use()
    writer = _Writer(term, priority, quoted, limit, operators)
    if limit is None and not writer.run(_STEPS_BEFORE_CYCLE_CHECK) and is_cyclic(term):
        limit = _CYCLIC_LIMIT
        writer = _Writer(term, priority, quoted, limit, operators)
    writer.run(None if limit is None else 10 * limit + 1000)
    text = _joined(writer.pieces, {} if names is None else names)
    if limit is not None and (writer.tasks or len(text) > limit):
        return text[: max(limit - 3, 0)] + "..."
    return text


def format_clause(clause: Clause) -> str:
    """Return a clause as it is written in a program, with its period."""
    operators = operators_in_use(clause.language is Language.PROLOG)
    text = format_term(clause.as_written(), operators=operators)
    return f"{text} ." if text[-1] in SYMBOL_CHARACTERS else f"{text}."


class _Writer:
    """Turns a term into pieces of text. Variables stay as they are, to be named afterwards."""

    def __init__(
        self, term: Term, priority: int, quoted: bool, limit: int | None, operators: Operators
    ) -> None:
        self.operators = operators
        self.infix, self.prefix = operators.infix, operators.prefix
        self.quoted = quoted
        self.limit = limit
        self.tasks: list[_Task] = [(term, priority)]
        self.pieces: list[str | Var] = []
        self.room = inf if limit is None else limit  # characters left; a variable counts as none
        self.last = " "  # the last character written
        self.after_prefix = False

    def run(self, steps: int | None) -> bool:
        """Write for at most this many steps, or to the limit. Say whether the term is finished."""
        tasks = self.tasks
        for _ in count() if steps is None else range(steps):
            if not tasks or self.room < 0:
                break
            task = tasks.pop()
            if isinstance(task, str):
                self.write(task)
            elif task[1] is None:
                self.rest_of_list(deref(task[0]))
            else:
                self.term(deref(task[0]), task[1])
        return not tasks

    def write(self, text: str) -> None:
        """Add text, after a space if it would otherwise run into what came before."""
        if not text:
            return
        first = text[0]
        if is_symbol(self.last) and (
            is_symbol(first) or (self.after_prefix and first in "(0123456789")
        ):
            self.pieces.append(" ")
        self.pieces.append(text)
        self.room -= len(text)
        self.last, self.after_prefix = text[-1], False

    def term(self, term: Term, priority: int) -> None:
        kind = type(term)
        if kind is tuple:
            self.compound(term, priority)
        elif kind is list:
            self.write("[")
            self.tasks += ((term[1], None), (term[0], ARGUMENT_PRIORITY))
        elif kind is Var:
            self.pieces.append(term)
            self.last, self.after_prefix = "_", False
        else:
            self.write(self.constant(term))

    def constant(self, term: Term) -> str:
        if type(term) is int:
            if self.limit is not None and term.bit_length() > _MAX_SHORTENED_BITS:
                return f"<an integer of about {int(term.bit_length() * 0.30103):,} digits>"
            return format_integer(term)
        if type(term) is Float:
            return format_float(term.value)
        text: str = term.value if type(term) is Text else term
        if self.limit is not None:
            text = text[: self.limit + 1]
        if not self.quoted:
            return text
        return quote(text, '"') if type(term) is Text else format_atom(text)

    def rest_of_list(self, rest: Term) -> None:
        if self.limit is None and type(rest) is list and type(rest[0]) in ATOMIC:
            # Long lists are mostly of constants. A run of them holds no variable, so no cycle.
            items = [""]
            while type(rest) is list and type(rest[0]) in ATOMIC:
                item, rest = rest
                items.append(self.constant(item))
            self.write(", ".join(items))
            self.tasks.append((rest, None))
        elif type(rest) is list:
            self.write(", ")
            self.tasks += ((rest[1], None), (rest[0], ARGUMENT_PRIORITY))
        elif type(rest) is str and rest == NIL:
            self.write("]")
        else:
            self.tasks += ("]", (rest, ARGUMENT_PRIORITY), "|")

    def compound(self, term: Term, priority: int) -> None:
        name = term[0]
        if len(term) == 3 and (operator := self.infix.get(name)):
            self.bracket_if(operator.priority > priority)
            self.operand(term[2], operator.right)
            self.tasks.append(
                _SPACED.get(name) or (name if is_symbol(name[-1:]) else f" {format_atom(name)} ")
            )
            self.operand(term[1], operator.left)
        elif len(term) == 2 and name in self.prefix and self.suits_prefix(name, deref(term[1])):
            operator = self.prefix[name]
            self.bracket_if(operator.priority > priority)
            is_tight = operator.priority < MAX_PRIORITY and is_symbol(name[0])
            self.write(name if is_tight else f"{name} ")
            self.after_prefix = True
            self.tasks.append((term[1], operator.right))
        elif len(term) == 2 and (operator := self.operators.postfix.get(name)):
            self.bracket_if(operator.priority > priority)
            self.tasks.append(
                name if is_symbol(name[-1:]) or name == "!" else f" {format_atom(name)}"
            )
            self.operand(term[1], operator.left)
        elif len(term) == 2 and name == "{}":
            self.tasks += ("}", (term[1], MAX_PRIORITY), "{")
        else:
            self.canonical(term)

    def canonical(self, term: Term) -> None:
        name = term[0]
        self.write(quote(name) if self.quoted and name in (NIL, "{}") else self.constant(name))
        self.tasks.append(")")
        for argument in reversed(term[1 : None if self.limit is None else self.limit + 2]):
            self.tasks += ((argument, ARGUMENT_PRIORITY), ", ")
        self.tasks[-1] = "("

    def bracket_if(self, needed: bool) -> None:
        if needed:
            self.write("(")
            self.tasks.append(")")

    def operand(self, term: Term, priority: int) -> None:
        if self.is_operator(deref(term)):
            self.tasks += (")", (term, priority), "(")
        else:
            self.tasks.append((term, priority))

    def is_operator(self, term: Term) -> bool:
        return type(term) is str and (
            term in self.operators or bool(self.operators.leading_infix(term))
        )

    def suits_prefix(self, name: str, operand: Term) -> bool:
        """Say whether to write `-x` rather than `-(x)`."""
        is_declaration = name.isidentifier() and name in CILOG_OPERATORS.prefix
        if is_declaration or self.is_operator(operand) or prolog_atom(name) != name:
            return False
        if type(operand) is not tuple or len(operand) not in (2, 3):
            return True
        inner = (self.infix if len(operand) == 3 else self.prefix).get(operand[0])
        return inner is None or inner.priority <= self.prefix[name].right


def _joined(pieces: list[str | Var], names: dict[Var, str]) -> str:
    unnamed = Counter(piece for piece in pieces if type(piece) is Var and piece not in names)
    if unnamed:
        _name([v for v, times in unnamed.items() if times > 1 or name_of(v) != "_"], names)
    return "".join([piece if isinstance(piece, str) else names.get(piece, "_") for piece in pieces])


def _name(variables: list[Var], names: dict[Var, str]) -> None:
    """Give each variable a name of its own: the one it was written with, if that is free."""
    taken = {"_", *names.values()}
    for variable in variables:
        if (name := name_of(variable) or "_") not in taken:
            names[variable] = name
            taken.add(name)
    supplies: dict[str, Iterator[str]] = {}
    for variable in variables:
        if variable not in names:
            stem = name_of(variable) or "_"
            supply = supplies.setdefault(stem, _names_like(stem))
            names[variable] = next(name for name in supply if name not in taken)
            taken.add(names[variable])


def _names_like(stem: str) -> Iterator[str]:
    for number in count():
        if stem == "_":
            yield from (f"_{letter}{number or ''}" for letter in ascii_uppercase)
        else:
            yield f"{stem}_{number + 1}"
