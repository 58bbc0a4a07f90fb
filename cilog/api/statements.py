"""What a statement gives, whether it is typed or in a file: clauses, a goal, a setting."""

from dataclasses import dataclass
from typing import Any

from cilog.engine.database import Entry
from cilog.engine.protocol import PROTECTED
from cilog.engine.prover import AUTO
from cilog.engine.stepping.frontier import STRATEGIES
from cilog.errors import Diagnostic, ProgramError
from cilog.syntax import wellformed
from cilog.syntax.statements import Statement
from cilog.terms.clause import Clause, Declaration, Origin, clause_from, mark_locals
from cilog.terms.model import Key, Term, Text, is_callable, key_of, operands

DECLARATIONS = ("askable", "assumable", "deterministic")
BEST_FIRST_NEEDS_PYTHON = "best_first needs a function to rank proofs, so it is set from Python"


@dataclass(frozen=True)
class Setting:
    """A new value for an attribute of the prover."""

    name: str
    value: Any


def refusal(statement: Statement, message: str, repair: str | None = None) -> ProgramError:
    """Return the error that points at a statement."""
    return ProgramError(Diagnostic(message, statement.position, repair))


def entry_key(entry: Entry) -> Key:
    """Return the predicate that a clause or declaration belongs to."""
    return key_of(entry.head if isinstance(entry, Clause) else entry.pattern)


def entries_of(statement: Statement, origin: Origin) -> list[Entry]:
    """Return the clause, or the declarations, that a statement makes."""
    term = statement.term
    if statement.command in DECLARATIONS:
        return _declarations(statement.command, term, statement, origin)
    if type(term) is tuple and len(term) == 2 and term[0] in DECLARATIONS:
        return _declarations(term[0], term[1], statement, origin)
    return [clause_of(statement, origin)]


def clause_of(statement: Statement, origin: Origin) -> Clause:
    """Return a statement's clause, if it is well formed and redefines nothing protected."""
    if errors := wellformed.clause_errors(statement):
        raise ProgramError(*errors)
    clause = clause_from(statement.term, statement.source, statement.offset, origin)
    _refuse_protected(clause.key, statement)
    return clause


def goal_of(statement: Statement) -> Term:
    """Return a statement's query, if it is well formed."""
    if errors := wellformed.query_errors(statement):
        raise ProgramError(*errors)
    mark_locals(statement.term)
    return statement.term


def bound_of(statement: Statement) -> Setting:
    """Return the depth bound that a statement names."""
    term = statement.term
    if type(term) is int and term >= 0:
        return Setting("bound", term)
    if type(term) is str and term in ("none", "auto"):
        return Setting("bound", AUTO if term == "auto" else None)
    raise refusal(
        statement,
        "the depth bound must be an integer that is 0 or more, or none, or auto",
        "For example: bound 100.",
    )


def occurs_check_of(statement: Statement) -> Setting:
    """Return whether a statement turns the occurs check on."""
    if type(statement.term) is str and statement.term in ("on", "off"):
        return Setting("occurs_check", statement.term == "on")
    raise refusal(statement, "the occurs check is on or off", "For example: occurs_check off.")


def strategy_of(statement: Statement) -> Setting:
    """Return the way to search for proofs that a statement names."""
    name = statement.term if type(statement.term) is str else ""
    if name in STRATEGIES:
        return Setting("strategy", STRATEGIES[name])
    choices = f"Choose one of: {', '.join(STRATEGIES)}."
    if name == "best_first":
        raise refusal(statement, BEST_FIRST_NEEDS_PYTHON, choices)
    raise refusal(statement, "this is not a strategy for finding proofs", choices)


def file_name_of(statement: Statement) -> str:
    """Return the file that a statement names, as in `hw1`, `'hw 1.pl'` or `week2/hw1`."""
    names = []
    for part in operands(statement.term, "/"):
        if type(part) not in (str, Text, int):
            raise refusal(
                statement,
                "this is not a file name",
                f"Put the name in quotes, as in: {statement.command} 'hw1.cil'.",
            )
        names.append(part.value if type(part) is Text else str(part))
    return "/".join(names)


def _declarations(kind: str, term: Term, statement: Statement, origin: Origin) -> list[Entry]:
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
        _refuse_protected(key_of(pattern), statement)
    return [Declaration(kind, pattern, statement.position, origin) for pattern in patterns]


def _refuse_protected(key: Key, statement: Statement) -> None:
    if key in PROTECTED:
        raise refusal(
            statement,
            f"{key[0]}/{key[1]} is built-in. It cannot be redefined",
            "Give your predicate another name.",
        )
