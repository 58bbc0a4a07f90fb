"""The dynamic database. A change lasts after the query that made it."""

from collections.abc import Iterable, Iterator

from cilog.engine.bound import Rerun
from cilog.engine.builtin import PROTECTED, Control
from cilog.engine.database import DYNAMIC, Database
from cilog.engine.predicate import Predicate
from cilog.engine.run import Context
from cilog.errors import GoalError, UnboundError
from cilog.library.declare import builtin
from cilog.syntax.printer import format_term
from cilog.syntax.statements import with_calls
from cilog.terms.clause import TOLD, Clause, Declaration, Language, clause_from
from cilog.terms.cycles import is_cyclic, steps_over
from cilog.terms.model import (
    ATOMIC,
    NIL,
    Key,
    Term,
    Var,
    arguments_of,
    conjunction,
    deref,
    has_functor,
    is_callable,
    key_of,
    make_compound,
    new_var,
)
from cilog.terms.unify import Bindings
from cilog.terms.walk import copy

MAX_ARITY = 1024
_CONNECTIVES = {(",", 2), (";", 2), ("->", 2), ("*->", 2), ("&", 2), ("\\+", 1)}
_ONLY_CILOGS = (("~", 1), ("&", 2))  # free for a Prolog program that declares the operator
_NOT_FACTS = (":-", "<-", ":")


def unqualified(term: Term) -> Term:
    steps = steps_over(term)
    while has_functor(term := deref(term), ":", 2):
        next(steps)
        term = term[2]
    return term


def _head(term: Term) -> Term:
    term = unqualified(term)
    if type(term) is Var:
        raise UnboundError(term, "the head of a clause must be known")
    if not is_callable(term):
        raise wrong("callable", term, "the head of a clause", "A head is a name, as p or p(a).")
    return term


def wrong(kind: str, term: Term, role: str, repair: str | None = None) -> GoalError:
    message = f"{format_term(term, limit=200)} cannot be {role}"
    return GoalError(message, repair, ("type_error", kind, term))


def _is_cilog_rule(term: Term, database: Database) -> bool:
    """A Prolog program that declares `<-`, as a meta-interpreter does, means a plain fact."""
    is_declared = "<-" in database.operators or ("<-", 2) in database.predicates
    return has_functor(term, "<-", 2) and not is_declared


def _parts(clause: Term, database: Database) -> tuple[Term, Term]:
    clause = unqualified(clause)
    if has_functor(clause, ":-", 2) or _is_cilog_rule(clause, database):
        return _head(clause[1]), deref(clause[2])
    return _head(clause), "true"


def _refused(action: str, kind: str, key: Key, is_users: bool) -> GoalError:
    name = format_term(indicator := ("/", *key))
    return GoalError(
        f"{name} is {'static' if is_users else 'built-in'}, so a program cannot {action} it",
        f'Put ":- dynamic {name}." above its clauses.' if is_users else "Choose another name.",
        ("permission_error", action, kind, indicator),
    )


def _is_system(key: Key, database: Database) -> bool:
    """Say whether a predicate is one of Prolog's own, which no program can change."""
    if key in database.predicates or (key in _ONLY_CILOGS and key[0] in database.operators):
        return False
    meaning = database.meaning(key, language=Language.PROLOG)
    return key in PROTECTED or isinstance(meaning, Control) or database.library.is_system(key)


def _is_static(predicate: Predicate) -> bool:
    """CILog has no such declaration, so only clauses in Prolog can be static."""
    return not predicate.is_dynamic and any(
        c.language is Language.PROLOG for c in predicate.clauses
    )


def declare_dynamic(database: Database, key: Key) -> Predicate:
    """Return a predicate, after making sure that it is dynamic."""
    predicate = database.predicates.get(key)
    if not (predicate and predicate.is_dynamic):
        if _is_system(key, database):
            raise _refused("modify", "static_procedure", key, is_users=False)
        database.add([Declaration(DYNAMIC, most_general(key))])
    return database.predicates[key]


def most_general(key: Key) -> Term:
    return make_compound(key[0], [new_var("_") for _ in range(key[1])])


def _modifiable(context: Context, key: Key) -> Predicate:
    database = context.database
    predicate = database.predicates.get(key)
    if predicate and predicate.is_dynamic:
        return predicate
    if predicate and _is_static(predicate):
        raise _refused("modify", "static_procedure", key, is_users=True)
    hides_library = not predicate and database.meaning(key, language=context.language)
    predicate = declare_dynamic(database, key)
    if hides_library and not context.proof_state and context.log.is_complete:
        # Compiled code that is under way would still call the library's.
        context.log.state["binds_late"] = True
        raise Rerun(context.bound.restriction)
    return predicate


def _as_body(body: Term) -> Term:
    """Check a copy of a body, and put `call` round each variable that stands as a goal in it."""
    goals = [body]
    for goal in goals:
        if type(goal) is not Var and not is_callable(goal):
            message = f"{format_term(goal, limit=200)} cannot be a goal in the body of a clause"
            raise GoalError(message, None, ("type_error", "callable", body))
        if type(goal) is tuple and key_of(goal) in _CONNECTIVES:
            goals += goal[1:]
    return with_calls(body, _CONNECTIVES)


def _is_flat_fact(term: Term) -> bool:
    """Say whether a term is a fact with only constants as arguments, which needs no copy."""
    return type(term) is tuple and term[0] not in _NOT_FACTS and ATOMIC.issuperset(map(type, term))


def _clause_for(term: Term, language: Language, database: Database) -> Clause:
    if is_cyclic(term):
        formal = ("representation_error", "acyclic_term")
        raise GoalError("a clause that contains itself cannot be asserted", formal=formal)
    head, body = _parts(term := copy(unqualified(term)), database)
    if _is_cilog_rule(term, database):
        return clause_from(("<-", head, _as_body(body)))
    if has_functor(term, ":-", 2):
        return clause_from((":-", head, _as_body(body)), language=Language.PROLOG)
    return Clause(head, language=language)


def asserted(context: Context, term: Term, first: bool) -> Clause:
    if _is_flat_fact(term) or (type(term) is tuple and _is_flat_fact(term := (*map(deref, term),))):
        clause = Clause(term, (), None, 0, TOLD, True, context.language)
    else:
        clause = _clause_for(term, context.language, context.database)
    database = context.changing()
    predicate = database.predicates.get(key := key_of(clause.head))
    if not (predicate and predicate.is_dynamic):
        predicate = _modifiable(context, key)
    database.insert(predicate, clause, first)
    return clause


@builtin("assertz(+Clause)")
def assertz(context: Context, term: Term) -> bool:
    """Adds a copy of Clause after the others of its predicate, which must be dynamic or new.
    A call that is under way does not see it.

    cilog: ask assertz(seen(a)) & assertz(seen(b)) & findall(X, seen(X), L).
    Answer: assertz(seen(a)) & assertz(seen(b)) & findall(X, seen(X), [a, b]).
    """
    return bool(asserted(context, term, False))


@builtin("assert(+Clause)")
def assert_(context: Context, term: Term) -> bool:
    """The same as assertz/1.

    cilog: ask assert(seen(a)) & seen(X).
    Answer: assert(seen(a)) & seen(a).
    """
    return bool(asserted(context, term, False))


@builtin("asserta(+Clause)")
def asserta(context: Context, term: Term) -> bool:
    """Adds a copy of Clause before the others of its predicate.

    cilog: ask asserta(seen(a)) & asserta(seen(b)) & findall(X, seen(X), L).
    Answer: asserta(seen(a)) & asserta(seen(b)) & findall(X, seen(X), [b, a]).
    """
    return bool(asserted(context, term, True))


def _matching(
    bindings: Bindings, predicate: Predicate, head: Term, body: Term, joiner: str = ","
) -> Iterable[Clause]:
    """Give each clause that unifies with a head and a body, with those bindings made.

    If only one can, the result is a list, which leaves no choicepoint.
    """
    candidates = predicate.candidates(arguments_of(head), enough=1)
    if len(candidates) != 1:
        return _each_matching(bindings, candidates, head, body, joiner) if candidates else []
    mark, (clause,) = len(bindings.trail), candidates
    if _unifies(bindings, clause, head, body, joiner):
        return [clause]
    bindings.undo(mark)
    return []


def _each_matching(
    bindings: Bindings, candidates: Iterable[Clause], head: Term, body: Term, joiner: str
) -> Iterator[Clause]:
    for clause in candidates:
        mark = len(bindings.trail)
        if _unifies(bindings, clause, head, body, joiner):
            yield clause
        bindings.undo(mark)


def _unifies(bindings: Bindings, clause: Clause, head: Term, body: Term, joiner: str) -> bool:
    if not clause.is_row:
        written = copy((":-", clause.head, conjunction(clause.body, joiner)))
        return bindings.unify((":-", head, body), written)
    is_fact = type(body) is str and body == "true"
    return bindings.unify(head, clause.head, False) and (is_fact or bindings.unify(body, "true"))


@builtin("retract(+Clause)", many=True)
def retract(context: Context, term: Term) -> Iterable[bool]:
    """Removes a clause that unifies with Clause, and on backtracking the next.

    cilog: ask assertz(seen(a)) & retract(seen(X)) & ~seen(X).
    Answer: assertz(seen(a)) & retract(seen(a)) & ~seen(a).
    """
    database, head, body, joiner = context.database, term, "true", ","
    if type(term) is not tuple or term[0] in _NOT_FACTS:
        head, body = _parts(term, database)
        joiner = "&" if _is_cilog_rule(term, database) else ","
    predicate = database.predicates.get(key := key_of(head))
    if not (predicate and predicate.is_dynamic):
        if _is_static(predicate) if predicate else _is_system(key, database):
            raise _refused("modify", "static_procedure", key, is_users=bool(predicate))
        if predicate is None:
            return []
    matches = _matching(context.bindings, predicate, head, body, joiner)
    if type(matches) is list:
        return matches and [context.changing().delete(predicate, matches[0])]
    return (context.changing().delete(predicate, clause) for clause in matches)


@builtin("retractall(+Head)")
def retractall(context: Context, head: Term) -> bool:
    """Removes every clause whose head unifies with Head. It always holds, and binds nothing.

    cilog: ask assertz(seen(a)) & retractall(seen(_)) & ~seen(a).
    Answer: assertz(seen(a)) & retractall(seen(_A)) & ~seen(a).
    """
    head = _head(head)
    context.changing()
    predicate = _modifiable(context, key_of(head))
    candidates = predicate.candidates(arguments_of(head))
    for clause in _each_matching(context.bindings, candidates, head, new_var(), ","):
        context.changing().delete(predicate, clause)
    return True


@builtin("clause(+Head, @Body)", many=True)
def clause_(context: Context, head: Term, body: Term) -> Iterable[bool]:
    """The program has a clause with this head and body. The body of a fact is `true`.

    cilog: tell likes(ann, tea).
    cilog: ask clause(likes(Who, tea), Body).
    Answer: clause(likes(ann, tea), true).
    """
    matches = matching_clauses(context, head, body)
    return [True] * len(matches) if type(matches) is list else (True for _ in matches)


def matching_clauses(context: Context, head: Term, body: Term) -> Iterable[Clause]:
    if type(head) is not tuple or head[0] == ":":
        head = _head(head)
    database, joiner = context.database, "," if context.language is Language.PROLOG else "&"
    predicate = database.predicates.get(key := key_of(head)) or _librarys(key, database)
    return _matching(context.bindings, predicate, head, body, joiner) if predicate else []


def _librarys(key: Key, database: Database) -> Predicate | None:
    meaning = database.meaning(key, language=Language.PROLOG)
    if meaning is None or (isinstance(meaning, Predicate) and is_readable(meaning, database)):
        return meaning
    raise _refused("access", "private_procedure", key, is_users=False)


def is_readable(predicate: Predicate, database: Database) -> bool:
    """Say whether a program could prove the bodies of some clauses for itself."""
    if not predicate.in_library:
        return True
    goals = (goal for clause in predicate.clauses for goal in clause.body)
    is_plain = all(is_callable(goal) and key_of(goal) == predicate.key for goal in goals)
    return is_plain and not _is_system(predicate.key, database)


def indicated(term: Term) -> Key:
    """Return the predicate that `Name/Arity`, or `Name//Arity` for a grammar rule, stands for."""
    term = unqualified(term)
    is_indicator = has_functor(term, "/", 2) or has_functor(term, "//", 2)
    name, arity = (unqualified(term[1]), deref(term[2])) if is_indicator else (term, term)
    for part in (name, arity):
        if type(part) is Var:
            raise UnboundError(part, "a predicate is named as Name/Arity")
    example = "A predicate is named as Name/Arity, such as seen/1."
    if not is_indicator:
        raise wrong("predicate_indicator", term, "the name of a predicate", example)
    if type(name) is not str:
        raise wrong("atom", name, "the name of a predicate", example)
    if type(arity) is not int:
        raise wrong("integer", arity, "a number of arguments", example)
    if not 0 <= arity <= MAX_ARITY:
        too_low = ("domain_error", "not_less_than_zero", arity)
        formal = too_low if arity < 0 else ("representation_error", "max_procedure_arity")
        raise GoalError(f"a predicate has from 0 to {MAX_ARITY:,} arguments", None, formal)
    return name, arity + 2 * (term[0] == "//")


def listed_in(term: Term) -> Iterator[Term]:
    """Yield the items of a declaration: one, several with commas, or a list."""
    pending, steps = [term], steps_over(term)
    while pending:
        next(steps)
        term = unqualified(pending.pop())
        if type(term) is list or has_functor(term, ",", 2):
            pending += (term[-1], term[-2])
        elif has_functor(term, "as", 2):
            pending.append(term[1])
        elif not (type(term) is str and term == NIL):
            yield term


@builtin("dynamic(+Predicates)")
def dynamic(context: Context, predicates: Term) -> bool:
    """Lets a program add and remove the clauses of each Name/Arity. With none, a call just fails.

    cilog: ask dynamic(seen/1) & ~seen(a).
    Answer: dynamic(seen/1) & ~seen(a).
    """
    for key in [*map(indicated, listed_in(predicates))]:
        declare_dynamic(context.changing(), key)
    return True


@builtin("abolish(+Predicate)")
def abolish(context: Context, indicator: Term) -> bool:
    """Removes all the clauses of Name/Arity. A static predicate is then undefined.

    cilog: ask assertz(seen(a)) & abolish(seen/1) & ~clause(seen(a), true).
    Answer: assertz(seen(a)) & abolish(seen/1) & ~clause(seen(a), true).
    """
    key, database = indicated(indicator), context.changing()
    if _is_system(key, database):
        raise _refused("modify", "static_procedure", key, is_users=False)
    if predicate := database.predicates.get(key):
        database.discard([*predicate.declarations, *predicate.clauses])
    return True
