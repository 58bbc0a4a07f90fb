"""Builtins that treat a program as terms: they translate grammar rules, and list clauses."""

from functools import partial

from cilog.engine.predicate import Predicate
from cilog.engine.run import Context
from cilog.errors import GoalError, UnboundError
from cilog.library.arguments import is_nil, shown
from cilog.library.declare import builtin
from cilog.syntax import dcg
from cilog.syntax.literals import prolog_atom
from cilog.syntax.portray import portray_clause
from cilog.syntax.printer import format_clause
from cilog.terms.clause import Clause, Language
from cilog.terms.cycles import is_cyclic
from cilog.terms.model import Term, Var, deref, has_functor, split_list
from cilog.terms.walk import variables

grammars = partial(builtin, topic="Grammar rules")
listings = partial(builtin, topic="Listing clauses")


@grammars("grammar_goal(@Body, @Start, @End, -Goal)", private=True)
def grammar_goal(body: Term, start: Term, end: Term) -> Term:
    """Goal holds when the grammar body describes what the list Start has before End."""
    if type(body) is Var:
        raise UnboundError(body, "phrase needs a nonterminal")
    for words in (start, end):
        if type(words) not in (Var, list) and not is_nil(words):
            message = f"phrase needs a list, but got {shown(words)}"
            repair = "For text, take its codes first with string_codes/2."
            raise GoalError(message, repair, ("type_error", "list", words))
    if type(body) is tuple and not body[0].isidentifier():
        _refuse_cycle(body)
    return dcg.translate_body(body, start, end)


def _refuse_cycle(term: Term) -> None:
    if is_cyclic(term):
        formal = ("representation_error", "acyclic_term")
        raise GoalError("a grammar body cannot contain itself", None, formal)


@grammars("dcg_translate_rule(@Rule, -Clause)")
def dcg_translate_rule(rule: Term) -> Term | None:
    """Clause is what the grammar rule is stored as.

    cilog: ask dcg_translate_rule((s --> np, vp), C).
    Answer: dcg_translate_rule((s --> np, vp), (s(S0, S) :- np(S0, S1), vp(S1, S))).
    """
    _refuse_cycle(rule)
    return dcg.translate_rule(rule) if has_functor(rule, "-->", 2) else None


@listings("listing(+Predicates)")
def listing(context: Context, wanted: Term) -> bool:
    """Writes the clauses of each predicate that is given as `name`, `name/2` or `name//0`.

    cilog: tell pet(rex).
    cilog: ask listing(pet/1).
    pet(rex).

    Answer: listing(pet/1).
    """
    for one in split_list(wanted)[0] if type(wanted) is list else [wanted]:
        for predicate in _named(context, one):
            context.write(_listed(context, predicate))
    return True


@listings("listing")
def listing_all(context: Context) -> bool:
    """Writes all the program's clauses.

    cilog: ask listing.
    Answer: listing.
    """
    for predicate in list(context.database.predicates.values()):
        context.write(_listed(context, predicate))
    return True


def _named(context: Context, wanted: Term) -> list[Predicate]:
    name, arity = wanted, None
    if has_functor(wanted, "/", 2) or has_functor(wanted, "//", 2):
        name, given = deref(wanted[1]), deref(wanted[2])
        arity = given + 2 * (wanted[0] == "//") if type(given) is int else None
    elif type(wanted) is tuple:
        name, arity = wanted[0], len(wanted) - 1
    predicates = context.database.predicates
    found = [
        predicates[key]
        for key in sorted(predicates)
        if (type(name) is Var or (type(name) is str and key[0] == name)) and arity in (None, key[1])
    ]
    if not found:
        formal = ("existence_error", "procedure", wanted)
        raise GoalError(f"the program has no {shown(wanted)} to list", None, formal)
    return found


def _listed(context: Context, predicate: Predicate) -> str:
    (name, arity), operators = predicate.key, context.database.operators
    written = f"({prolog_atom(name)})" if name in operators else prolog_atom(name)
    lines = [f":- dynamic {written}/{arity}.\n\n"] if predicate.is_dynamic else []
    for clause in predicate.clauses:
        if clause.language is Language.PROLOG or not clause.body:
            lines.append(portray_clause(clause.as_term(), operators, _named_variables(clause)))
        else:
            lines.append(f"{format_clause(clause)}\n")
    return "".join(lines) + "\n"


def _named_variables(clause: Clause) -> list[Var]:
    """Return the variables whose names a file gave."""
    return variables(clause.as_written()) if clause.source else []
