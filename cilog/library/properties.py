"""Builtins that say which predicates there are, and what each is like."""

from collections.abc import Iterator, Sequence

from cilog.engine.database import DYNAMIC, Database
from cilog.engine.predicate import Predicate
from cilog.engine.run import Context
from cilog.library.database import is_readable, most_general, unqualified, wrong
from cilog.library.declare import builtin
from cilog.terms.clause import Language
from cilog.terms.model import Key, Term, Var, deref, has_functor, is_callable, key_of


def _defined(database: Database) -> Sequence[Key]:
    return [key for key, one in database.predicates.items() if one.clauses or one.is_dynamic]


@builtin("current_predicate(?Predicate:term)")
def current_predicate(context: Context, indicator: Term) -> Iterator[Term]:
    """The program defines Name/Arity.

    cilog: tell likes(ann, tea).
    cilog: ask current_predicate(likes/N).
    Answer: current_predicate(likes/2).
    """
    bare = unqualified(indicator)
    is_indicator = has_functor(bare, "/", 2)
    name, arity = (unqualified(bare[1]), deref(bare[2])) if is_indicator else (bare, bare)
    if type(name) not in (Var, str) or type(arity) not in (Var, int):
        raise wrong("predicate_indicator", bare, "the name of a predicate")
    bindings = context.bindings
    for key in _defined(context.database):
        mark = len(bindings.trail)
        if bindings.unify(("/", name, arity) if is_indicator else bare, ("/", *key)):
            yield indicator
        bindings.undo(mark)


@builtin("current_predicate(?Name, ?Head:term)")
def current_predicate_head(context: Context, head: Term) -> Iterator[tuple[Term, Term]]:
    """The program defines a predicate of this Name, whose most general goal is Head.

    cilog: tell likes(ann, tea).
    cilog: ask current_predicate(likes, likes(a, b)).
    Answer: current_predicate(likes, likes(a, b)).
    """
    bare = unqualified(head)
    for key in _defined(context.database):
        if type(bare) is Var:
            yield key[0], most_general(key)
        elif is_callable(bare) and key_of(bare) == key:
            yield key[0], head


@builtin("predicate_property(?Head:term, ?Property)")
def predicate_property(context: Context, head: Term) -> Iterator[tuple[Term, Term]]:
    """Property is defined, visible, built_in, static, dynamic, tabled or number_of_clauses(N).
    A predicate of the library counts as built_in unless clause/2 can read it.

    cilog: ask predicate_property(atom(a), built_in).
    Answer: predicate_property(atom(a), built_in).
    """
    database, bare = context.database, unqualified(head)
    keys = _defined(database) if type(bare) is Var else [key_of(bare)] if is_callable(bare) else []
    for key in keys:
        predicate, properties = database.predicates.get(key), list[Term]()
        if predicate:
            properties += [DYNAMIC if predicate.is_dynamic else "static", "interpreted"]
            properties += [("number_of_clauses", len(predicate.clauses))]
            properties += ["tabled"] * any(one.kind == "table" for one in predicate.declarations)
        elif meaning := database.meaning(key, language=Language.PROLOG):
            is_open = isinstance(meaning, Predicate) and is_readable(meaning, database)
            properties += ["static", *(["interpreted"] if is_open else ["built_in", "system"])]
        for found in ["defined", "visible", *properties] if properties else []:
            yield most_general(key) if type(bare) is Var else head, found
