"""Finds the clauses and declarations that a command is about, and shows them."""

from collections.abc import Iterable, Iterator

from cilog.engine.database import Entry
from cilog.session import statements, wording
from cilog.session.dialog import Request, line
from cilog.session.messages import Message
from cilog.syntax.printer import format_clause, format_term
from cilog.terms.clause import Clause, Declaration
from cilog.terms.model import (
    Term,
    Var,
    has_functor,
    is_callable,
    key_of,
    new_var,
)
from cilog.terms.unify import Bindings
from cilog.terms.walk import copy

MOST_ARGUMENTS = 10_000


def pattern_of(request: Request) -> Term:
    """Return the goal that a command is about. `name/2` stands for `name(_, _)`."""
    term: Term = request.argument
    if has_functor(term, "/", 2) and type(term[1]) is str and type(term[2]) is int:
        if 0 <= term[2] <= MOST_ARGUMENTS:
            return (term[1], *(new_var() for _ in range(term[2]))) if term[2] else term[1]
    elif is_callable(term) or type(term) is Var:
        return term
    raise statements.refusal(
        request.typed,
        f"{request.word} needs a goal, or a name and its number of arguments",
        f"For example: {request.word} neighbors/2.",
    )


def instances(entries: Iterable[Entry], pattern: Term) -> Iterator[Entry]:
    """Yield each entry whose head unifies with a pattern, as that makes it."""
    key = None if type(pattern) is Var else key_of(pattern)
    for entry in entries:
        if key is None or statements.entry_key(entry) == key:
            body = entry.body if isinstance(entry, Clause) else ()
            _, head, *goals = copy(("clause", statements.entry_head(entry), *body))
            # Variables on the right are bound to those on the left, so the clause keeps its names.
            if Bindings().unify(head, copy(pattern)):
                if isinstance(entry, Clause):
                    yield Clause(head, tuple(goals))
                elif entry.whole:
                    yield entry
                else:
                    yield Declaration(entry.kind, head)


def entry_lines(entries: Iterable[Entry]) -> Iterator[Message]:
    """Show entries as they would be written. The atoms of one `prob` share a line."""
    distinct = {id(getattr(entry, "whole", None) or entry): entry for entry in entries}
    if distinct:
        yield line("\n".join(map(_written, distinct.values())))


def _written(entry: Entry) -> str:
    if isinstance(entry, Clause):
        return format_clause(entry)
    return wording.sentence(f"{entry.kind} {format_term(entry.whole or entry.pattern)}")
