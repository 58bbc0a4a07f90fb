"""What a statement gives, whether it is typed or in a file: a clause, a goal, a file's name."""

from collections.abc import Callable
from typing import NamedTuple

from cilog.engine.builtin import PROTECTED
from cilog.engine.database import Entry
from cilog.errors import Diagnostic, GoalError, ProgramError
from cilog.syntax import lint
from cilog.syntax.printer import format_term
from cilog.syntax.statements import Statement
from cilog.terms.clause import Clause, Declaration, Origin, clause_from, mark_locals
from cilog.terms.model import (
    Key,
    Term,
    Text,
    has_functor,
    is_callable,
    key_of,
    operands,
)

BEST_FIRST_NEEDS_PYTHON = "best_first needs a function to rank proofs, so it is set from Python"


def refusal(statement: Statement, message: str, repair: str | None = None) -> ProgramError:
    """Return the error that points at a statement."""
    return ProgramError(Diagnostic(message, statement.position, repair))


def entry_head(entry: Entry) -> Term:
    """Return a clause's head, or a declaration's pattern."""
    return entry.head if isinstance(entry, Clause) else entry.pattern


def is_defining(entry: Entry) -> bool:
    """Say whether an entry can make a goal true."""
    return isinstance(entry, Clause) or entry.kind != "deterministic"


def clause_of(statement: Statement, origin: Origin) -> Clause:
    """Return a statement's clause, if it is well formed and redefines nothing protected."""
    if errors := lint.clause_errors(statement):
        raise ProgramError(*errors)
    clause = clause_from(statement.term, statement.source, statement.offset, origin)
    refuse_protected(clause.key, statement)
    return clause


def indicator_of(term: Term) -> Key | None:
    """Return the predicate that a term such as `append/3` names, if it has that form."""
    is_indicator = has_functor(term, "/", 2) and type(term[1]) is str and type(term[2]) is int
    return (term[1], term[2]) if is_indicator else None


def goal_of(statement: Statement) -> Term:
    """Return a statement's query, if it is well formed."""
    if errors := lint.query_errors(statement):
        raise ProgramError(*errors)
    mark_locals(statement.term)
    return statement.term


def prolog_goal_of(statement: Statement) -> Term:
    """Return a statement's Prolog query, less any `?-` or `:-` that was copied along with it."""
    goal = statement.term
    if has_functor(goal, "?-", 1) or has_functor(goal, ":-", 1):
        goal = goal[1]
    if has_functor(goal, ":-", 2):
        repair = f"Put it in a file, or add it with: assertz(({format_term(goal)}))."
        raise refusal(statement, "a rule cannot be asked", repair)
    return goal


def file_name_of(statement: Statement, argument: Term | None = None) -> str:
    """Return the file that a statement names, as in `hw1`, `'hw 1.pl'` or `week2/hw1`.

    If it has several arguments, give the one that is the name.
    """
    names = []
    for part in operands(statement.term if argument is None else argument, "/"):
        if type(part) not in (str, Text, int):
            raise refusal(
                statement,
                "this is not a file name",
                "Put the name in quotes, as in: "
                + (f"{statement.command} 'hw1.cil'." if argument is None else "'hw1.pl'"),
            )
        names.append(part.value if type(part) is Text else str(part))
    return "/".join(names)


def refuse_protected(key: Key, statement: Statement) -> None:
    if key in PROTECTED:
        raise refusal(
            statement,
            f"{key[0]}/{key[1]} is built-in. It cannot be redefined",
            "Give your predicate another name.",
        )


def patterns_of(kind: str, term: Term, statement: Statement, origin: Origin) -> list[Entry]:
    """Return a declaration for each of the patterns in `kind p(_), q(_)`."""
    patterns = operands(term, ",")
    for pattern in patterns:
        if not is_callable(pattern) or key_of(pattern) in (("<-", 2), (":-", 2)):
            raise refusal(
                statement, f"{kind} needs the pattern of a goal", f"For example: {kind} lit(_)."
            )
        if type(pattern) is tuple and pattern[0] == "/" and type(pattern[-1]) is int:
            raise refusal(
                statement,
                f"{kind} needs the pattern of a goal, not a name and a count of arguments",
                f"For example, lit/2 is written: {kind} lit(_, _).",
            )
        refuse_protected(key_of(pattern), statement)
    return [Declaration(kind, pattern, statement.position, origin) for pattern in patterns]


class Declarer(NamedTuple):
    """How one kind of declaration is read."""

    kind: str
    read: Callable[[str, Term, Statement, Origin], list[Entry]] = patterns_of
    # Tells `prob(a:0.3)`, which declares, from a fact such as `prob(heads)`, by the argument.
    declares: Callable[[Term], bool] = lambda argument: True


def _tables(kind: str, term: Term, statement: Statement, origin: Origin) -> list[Entry]:
    from cilog.library.tabling import table_declarations

    try:
        declarations = table_declarations(term, origin, statement.position)
    except GoalError as error:
        raise refusal(statement, error.message, error.repair) from None
    for declaration in declarations:
        refuse_protected(key_of(declaration.pattern), statement)
    return [*declarations]


CORE_DECLARERS = (
    Declarer("askable"),
    Declarer("deterministic"),
    Declarer("table", _tables, lambda argument: False),  # `table(t1).` is a fact
)
