"""What a statement gives, whether it is typed or in a file: clauses, a goal, a setting."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from cilog.engine.arithmetic import evaluate
from cilog.engine.database import Entry
from cilog.engine.protocol import PROTECTED, Library
from cilog.engine.prover import AUTO
from cilog.engine.stepping.frontier import STRATEGIES
from cilog.errors import Diagnostic, GoalError, ProgramError
from cilog.session.wording import format_key
from cilog.subjects.probability.choices import weights_of
from cilog.syntax import lint
from cilog.syntax.statements import Statement
from cilog.terms.clause import Clause, Declaration, Origin, clause_from, mark_locals
from cilog.terms.model import (
    Float,
    Key,
    Term,
    Text,
    has_functor,
    is_callable,
    key_of,
    name_of,
    operands,
)
from cilog.terms.walk import is_ground, variables

DECLARATIONS = ("askable", "assumable", "deterministic", "prob", "arbitrary")
BEST_FIRST_NEEDS_PYTHON = "best_first needs a function to rank proofs, so it is set from Python"


class Setting(NamedTuple):
    """A new value for an attribute of the prover."""

    name: str
    value: Any


def refusal(statement: Statement, message: str, repair: str | None = None) -> ProgramError:
    """Return the error that points at a statement."""
    return ProgramError(Diagnostic(message, statement.position, repair))


def entry_head(entry: Entry) -> Term:
    """Return a clause's head, or a declaration's pattern."""
    return entry.head if isinstance(entry, Clause) else entry.pattern


def entry_key(entry: Entry) -> Key:
    """Return the predicate that a clause or declaration belongs to."""
    return key_of(entry_head(entry))


def entries_of(statement: Statement, origin: Origin) -> list[Entry]:
    """Return the clause, or the declarations, that a statement makes."""
    term = statement.term
    if statement.command in DECLARATIONS:
        return _declarations(statement.command, term, statement, origin)
    if type(term) is tuple and len(term) == 2 and _declares(*term):
        return _declarations(term[0], term[1], statement, origin)
    return [clause_of(statement, origin)]


def with_alternatives(
    unwanted: Callable[[Entry], bool], entries: Iterable[Entry]
) -> Callable[[Entry], bool]:
    """Widen a test, so that the atoms of one `prob` declaration pass it together."""
    wholes = {
        id(entry.whole)
        for entry in entries
        if isinstance(entry, Declaration) and entry.whole and unwanted(entry)
    }
    return lambda entry: (
        unwanted(entry) or (isinstance(entry, Declaration) and id(entry.whole) in wholes)
    )


def clause_of(statement: Statement, origin: Origin) -> Clause:
    """Return a statement's clause, if it is well formed and redefines nothing protected."""
    if errors := lint.clause_errors(statement):
        raise ProgramError(*errors)
    clause = clause_from(statement.term, statement.source, statement.offset, origin)
    _refuse_protected(clause.key, statement)
    return clause


def goal_of(statement: Statement) -> Term:
    """Return a statement's query, if it is well formed."""
    if errors := lint.query_errors(statement):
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


def threshold_of(statement: Statement) -> Setting:
    """Return the probability below which a statement lets proofs be dropped."""
    term = statement.term
    if type(term) in (int, Float) and 0 <= (value := evaluate(term)) <= 1:
        return Setting("threshold", float(value))
    raise refusal(
        statement,
        "the threshold must be a probability from 0 to 1",
        "For example: prob_threshold 0.0001.",
    )


def allow_warnings(statement: Statement, library: Library) -> list[Diagnostic]:
    """Return a warning for each goal that `allow` names, unless it is one of our builtins."""
    goals = operands(statement.term, ",")
    if not all(map(is_callable, goals)):
        raise refusal(statement, "allow needs a goal", "For example: allow length(_, _).")
    return [
        Diagnostic(
            f"{format_key(key)} is not built-in, and there is no Prolog to hand it to",
            statement.position,
            'This line does nothing. Write clauses for it, or see "help builtins."',
            "warning",
        )
        for key in map(key_of, goals)
        if not library.is_public(key)
    ]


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
                f"Put the name in quotes, as in: {statement.command} 'hw1.cil'.",
            )
        names.append(part.value if type(part) is Text else str(part))
    return "/".join(names)


def _declares(word: str, argument: Term) -> bool:
    """Tell `prob(a:0.3)`, which declares, from a fact such as `prob(heads)`."""
    if word == "prob":
        return all(map(_is_alternative, operands(argument, ",")))
    if word == "arbitrary":
        return has_functor(argument, "=", 2)
    return word in DECLARATIONS


def _is_alternative(term: Term) -> bool:
    return has_functor(term, ":", 2) and is_callable(term[1]) and type(term[2]) is not str


def _choice(whole: Term, statement: Statement, origin: Origin) -> list[Entry]:
    alternatives = operands(whole, ",")
    if not all(has_functor(one, ":", 2) and is_callable(one[1]) for one in alternatives):
        raise refusal(
            statement,
            "prob needs a goal, a colon and its probability",
            "For example: prob rain:0.3. Or: prob die(low):2, die(high):4.",
        )
    atoms = [one[1] for one in alternatives]
    in_atoms = set(variables(("atoms", *atoms)))
    if loose := [variable for variable in variables(whole) if variable not in in_atoms]:
        raise refusal(
            statement,
            f"nothing gives {name_of(loose[0]) or '_'} a value, so this probability is unknown",
            "Write a number, or make it an argument, as in: prob flip(Coin, P):P.",
        )
    try:
        # A weight with a variable in it can be checked only when it is used.
        weights_of([one if is_ground(one[2]) else (":", one[1], 1) for one in alternatives])
    except GoalError as error:
        raise refusal(statement, error.message, error.repair) from None
    for atom in atoms:
        _refuse_protected(key_of(atom), statement)
    return [
        Declaration("prob", atom, statement.position, origin, whole, place)
        for place, atom in enumerate(atoms)
    ]


def _declarations(kind: str, term: Term, statement: Statement, origin: Origin) -> list[Entry]:
    if kind == "prob":
        return _choice(term, statement, origin)
    patterns = operands(term, ",")
    for pattern in patterns:
        if kind == "arbitrary" and not has_functor(pattern, "=", 2):
            raise refusal(
                statement, "arbitrary needs the form F=Value", "For example: arbitrary size(_)=V."
            )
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
