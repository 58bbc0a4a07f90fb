"""Clause references. Each is numbered in the database's settings, so that a replay agrees."""

from collections.abc import Iterator

from cilog.engine.database import Database
from cilog.engine.run import Context
from cilog.errors import GoalError
from cilog.library.arguments import refusal, shown
from cilog.library.database import asserted, matching_clauses
from cilog.library.declare import builtin
from cilog.terms.clause import Clause, Language
from cilog.terms.model import Term, Var, conjunction, deref, has_functor
from cilog.terms.walk import copy

REFERENCE = "$clause"


def _reference_to(context: Context, clause: Clause) -> Term:
    if (REFERENCE, clause) not in context.database.settings:
        settings = context.changing().settings
        settings[REFERENCE] = number = settings.get(REFERENCE, 0) + 1
        settings[REFERENCE, clause], settings[REFERENCE, number] = number, clause
    return (REFERENCE, context.database.settings[REFERENCE, clause])


def _referred_to(database: Database, reference: Term) -> Clause | None:
    """Return the clause, unless it has been removed."""
    if not has_functor(reference, REFERENCE, 1) or type(number := deref(reference[1])) is not int:
        raise refusal(reference, "a reference to a clause is needed", of_type="db_reference")
    clause: Clause | None = database.settings.get((REFERENCE, number))
    return clause if clause and clause in database else None


def _assert(context: Context, term: Term, reference: Term, first: bool) -> Term:
    if type(reference) is not Var:
        message = f"the reference to a new clause must be a variable, but is {shown(reference)}"
        raise GoalError(message, formal=("uninstantiation_error", reference))
    return _reference_to(context, asserted(context, term, first))


@builtin("assertz(+Clause, ?Reference:term)", language=Language.PROLOG)
def assertz(context: Context, term: Term, reference: Term) -> Term:
    """Adds Clause as assertz/1 does. Reference stands for it, in clause/3 and erase/1.

    cilog: ?- forall(assertz(seen(a), R), erase(R)), seen(_).
    No.
    """
    return _assert(context, term, reference, False)


@builtin("assert(+Clause, ?Reference:term)", language=Language.PROLOG)
def assert_(context: Context, term: Term, reference: Term) -> Term:
    """The same as assertz/2.

    cilog: ?- forall(assert(seen(a), R), erase(R)), seen(_).
    No.
    """
    return _assert(context, term, reference, False)


@builtin("asserta(+Clause, ?Reference:term)", language=Language.PROLOG)
def asserta(context: Context, term: Term, reference: Term) -> Term:
    """Adds Clause as asserta/1 does. Reference stands for it.

    cilog: ?- forall(asserta(seen(a), R), erase(R)), seen(_).
    No.
    """
    return _assert(context, term, reference, True)


@builtin("clause(@Head, @Body, ?Reference:term)", many=True, language=Language.PROLOG)
def clause_(context: Context, head: Term, body: Term, reference: Term) -> Iterator[Term]:
    """Reference stands for a clause with this head and body.

    cilog: ?- assertz(seen(a)), forall(clause(seen(_), true, R), erase(R)), seen(_).
    No.
    """
    if type(reference) is Var:
        return (_reference_to(context, one) for one in matching_clauses(context, head, body))
    clause = _referred_to(context.database, reference)
    written = clause and copy((":-", clause.head, conjunction(clause.body, ",")))
    holds = written and context.bindings.unify((":-", head, body), written)
    return iter([reference] if holds else [])


@builtin("erase_clause(@Reference)", private=True)
def erase_clause(context: Context, reference: Term) -> bool:
    """Removes the clause that Reference stands for, if it is still there."""
    database = context.changing()
    if not (clause := _referred_to(database, reference)):
        return False
    if not (predicate := database.predicates[clause.key]).is_dynamic:
        name = shown(indicator := ("/", *clause.key))
        raise GoalError(
            f"{name} is static, so a program cannot erase its clauses",
            f'Put ":- dynamic {name}." above its clauses.',
            ("permission_error", "clause", "static_procedure", indicator),
        )
    del database.settings[REFERENCE, database.settings.pop((REFERENCE, clause))]
    return database.delete(predicate, clause)
