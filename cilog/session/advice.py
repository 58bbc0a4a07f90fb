"""Likely causes of a failure that can be read from the clauses alone."""

from collections.abc import Iterable, Iterator

from cilog.engine.builtin import Control
from cilog.engine.database import Database
from cilog.errors import Diagnostic
from cilog.session.messages import format_key, listed
from cilog.syntax.printer import format_term
from cilog.terms.clause import Clause, Language
from cilog.terms.model import Key, Term, Var, arguments_of, deref, is_callable, key_of

MAX_SUGGESTIONS = 3
OF_CLPFD = (("label", 1), ("labeling", 2), ("all_distinct", 1), ("transpose", 2))
ARITHMETIC = ("+", "-", "*", "/", "//")

# The arguments that are goals, for the predicates that take goals.
GOAL_ARGUMENTS: dict[Key, tuple[int, ...]] = {
    **dict.fromkeys([("&", 2), (";", 2), ("->", 2), ("forall", 2)], (0, 1)),
    **dict.fromkeys([("~", 1), ("call", 1), ("once", 1), ("not", 1), ("ignore", 1)], (0,)),
    **dict.fromkeys([("findall", 3), ("bagof", 3), ("setof", 3), ("^", 2)], (1,)),
}


def _near_keys(key: Key, own: Iterable[Key], builtin: Iterable[Key]) -> list[Key]:
    """Return predicates that might have been meant: the same name, or else a similar one."""
    from difflib import get_close_matches

    own = list(own)
    # A builtin such as neighbors/2 is undefined until the program gives what it is derived from.
    known = [other for other in dict.fromkeys([*own, *sorted(builtin)]) if other != key]
    if same_name := [other for other in known if other[0] == key[0]]:
        return same_name[:MAX_SUGGESTIONS]
    # A builtin is a less likely target, so it must be a closer match.
    for keys, closeness in ((own, 0.7), (known, 0.8)):
        names = get_close_matches(key[0], {name for name, _ in keys}, MAX_SUGGESTIONS, closeness)
        if near := [other for name in names for other in keys if other[0] == name]:
            return ([other for other in near if other[1] == key[1]] or near)[:MAX_SUGGESTIONS]
    return []


def suggestion(key: Key, own: Iterable[Key], builtin: Iterable[Key]) -> str | None:
    """Return what may have been meant by a predicate that has no definition."""
    if key in OF_CLPFD:
        return "It comes with a library. Put this first: :- use_module(library(clpfd))."
    near = _near_keys(key, own, builtin)
    return f"Did you mean {listed([*map(format_key, near)], 'or')}?" if near else None


def undefined(key: Key, own: list[Key], builtin: Iterable[Key]) -> Diagnostic:
    """Return the warning for a call to a predicate that has no definition."""
    repair = suggestion(key, own, builtin)
    if repair is None and not own:
        repair = "The knowledge base is empty: load a file, or tell it some clauses."
    return Diagnostic(f"{format_key(key)} has no clauses, so it fails", None, repair, "warning")


def subgoals(goals: Iterable[Term], database: Database) -> Iterator[Term]:
    """Yield the goals that a body calls, looking inside `~`, `;`, `findall` and their like."""
    pending = list(goals)[::-1]
    while pending:
        goal = deref(pending.pop())
        if is_callable(goal):
            key = key_of(goal)
            if key in GOAL_ARGUMENTS and key not in database.predicates:
                pending += [goal[1 + position] for position in reversed(GOAL_ARGUMENTS[key])]
            elif not isinstance(database.meaning(key), Control):
                yield goal


def unevaluated_arithmetic(query: Term, database: Database) -> Diagnostic | None:
    """Find a recursion such as `d(N) <- d(N-1)` that a query can reach, and explain it."""
    for clause in _reachable_rules(query, database):
        for goal in subgoals(clause.body, database):
            if key_of(goal) != clause.key:
                continue
            for position, argument in enumerate(arguments_of(goal)):
                if _looks_computed(argument) and _never_taken_apart(clause, position, database):
                    return _needs_is(clause, goal, position)
    return None


def _reachable_rules(query: Term, database: Database) -> Iterator[Clause]:
    seen: set[Key] = set()
    bodies: list[tuple[Term, ...]] = [(query,)]
    for body in bodies:
        for key in map(key_of, subgoals(body, database)):
            if key not in seen and key in database.predicates:
                seen.add(key)
                rules = [clause for clause in database.predicates[key].clauses if clause.body]
                bodies += [rule.body for rule in rules]
                yield from rules


def _looks_computed(term: Term) -> bool:
    return (
        type(term) is tuple
        and term[0] in ARITHMETIC
        and {type(operand) for operand in term[1:]} == {Var, int}
    )


def _never_taken_apart(clause: Clause, position: int, database: Database) -> bool:
    heads = (other.head for other in database.predicates[clause.key].clauses)
    return all(type(head[1 + position]) is not tuple for head in heads)


def _needs_is(clause: Clause, goal: Term, position: int) -> Diagnostic:
    expression = goal[1 + position]
    value = Var()
    value.ref = None
    value.name = next(format_term(part) for part in expression[1:] if type(part) is Var) + "1"
    repaired = (
        "," if clause.language is Language.PROLOG else "&",
        ("is", value, expression),
        (*goal[: 1 + position], value, *goal[2 + position :]),
    )
    return Diagnostic(
        f'{format_term(expression)} is passed on as it is written: only "is" does arithmetic',
        clause.position,
        f"Write: {format_term(repaired)}",
        "note",
    )
