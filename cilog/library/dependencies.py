"""Finds the clauses that some predicates depend on, to tell whether a cached result still holds."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from hashlib import sha256

from cilog.engine.builtin import Builtin
from cilog.engine.database import Database
from cilog.library.arguments import Mode, read_signature
from cilog.library.catalog import CORE_TOPICS, StandardLibrary
from cilog.terms.model import Key, Term, Var, arguments_of, is_callable, key_of
from cilog.terms.walk import variant_key

# A library predicate of these topics calls no clause of the user's, unless it is given as a goal.
SELF_CONTAINED = {
    *("Control", "Arithmetic", "Lists", "Goals over lists", "All solutions", "Type tests"),
    *("Comparing and sorting", "Building terms", "Atoms and text", "Output", "Random choices"),
    *("Pairs", "Ordered sets", "Association lists", "Heaps"),
}
# How many arguments these add to the goal that they are given, less their own arity.
ADDS_ARGUMENTS = {"call": -1, "maplist": -1, "foldl": -1, "include": -2, "exclude": -2}
# These add arguments too, so what they call is taken to be unclear.
TAKE_CLOSURES = {
    *("apply", "convlist", "map_assoc", "map_list_to_pairs", "max_member", "min_member"),
    *("partition", "predsort", "scanl"),
}


@dataclass(frozen=True)
class Rules:
    """Equal for two programs in which these clauses are the same, up to the names of variables."""

    fingerprint: str
    functions: tuple[Builtin, ...]  # in Python, which the fingerprint cannot cover
    asks_user: bool


def rules_behind(roots: Iterable[Key], database: Database) -> Rules:
    """Return what identifies some predicates, and all that they can call."""
    keys = sorted(_reachable(roots, database))
    predicates = [database.predicates[key] for key in keys if key in database.predicates]
    digest = sha256()
    for predicate in predicates:
        for clause in predicate.clauses:
            digest.update(_spelling(clause.as_term()))
        for declaration in predicate.declarations:
            digest.update(b"!" + _spelling((declaration.kind, declaration.pattern)))
    return Rules(
        digest.hexdigest(),
        tuple(database.functions[key] for key in keys if key in database.functions),
        any(d.kind == "askable" for predicate in predicates for d in predicate.declarations),
    )


def _spelling(term: Term) -> bytes:
    # Python refuses to write a huge integer in decimal.
    return ascii([(hex(p),) if type(p) is int else p for p in variant_key(term)]).encode()


def _reachable(roots: Iterable[Key], database: Database) -> set[Key]:
    """Return the user's predicates that these can call: all of them, if that is unclear."""
    own = {*database.predicates, *database.functions}
    reachable: set[Key] = set()
    pending: list[Term] = [(name, *[0] * arity) if arity else name for name, arity in roots]
    while pending:
        goal = pending.pop()
        if type(goal) is Var:
            return own
        if not is_callable(goal) or (key := key_of(goal)) in reachable:
            continue
        if key in own:
            reachable.add(key)
            clauses = database.predicates[key].clauses if key in database.predicates else ()
            pending += (inner for clause in clauses for inner in clause.body)
        elif key in _meta_arguments():
            pending += _goals_given(goal)
        elif database.meaning(key) is not None:
            return own
    return reachable


def _goals_given(goal: Term) -> Iterator[Term]:
    """Yield the goals that a library predicate is given to call."""
    name, arity = key = key_of(goal)
    arguments = arguments_of(goal)
    for index in _meta_arguments()[key]:
        given = arguments[index]
        if name in ADDS_ARGUMENTS and is_callable(given):
            added = [Var() for _ in range(arity + ADDS_ARGUMENTS[name])]
            given = (key_of(given)[0], *arguments_of(given), *added) if added else given
        yield given


@cache
def _meta_arguments() -> dict[Key, list[int]]:
    """Return the indexes of the arguments that are goals, for each self-contained predicate."""
    topics = [topic for topic in CORE_TOPICS if topic.title in SELF_CONTAINED]
    return {
        entry.key: [
            index
            for index, parameter in enumerate(read_signature(entry.signature).parameters)
            if parameter.mode is Mode.GOAL
        ]
        for entry in StandardLibrary(topics).documentation()
        if entry.key[0] not in TAKE_CLOSURES
    }
