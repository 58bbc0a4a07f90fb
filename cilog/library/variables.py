"""Builtins about the variables of terms: listing and naming them, subsumption, and cycles."""

from collections import Counter

from cilog.engine.run import Context
from cilog.library.arguments import items_of, read_compound
from cilog.library.declare import Tests, also, builtin, declare_tests
from cilog.library.terms import functor, parts_of, univ
from cilog.terms.cycles import is_cyclic
from cilog.terms.model import Term, Var, deref, make_list
from cilog.terms.residuals import copy_with_residuals
from cilog.terms.unify import Bindings
from cilog.terms.walk import copy, identical, occurrences, variables


@builtin("term_variables(@Term, -Variables:list)")
def term_variables(term: Term) -> list[Var]:
    """Variables lists the variables of Term that have no value, each once, from left to right.
    The list ends in Tail, if that is given.

    cilog: ask term_variables(f(X, g(Y, X)), L).
    Answer: term_variables(f(X, g(Y, X)), [X, Y]).
    """
    return variables(term)


with_tail = also(
    term_variables,
    "term_variables(@Term, -Variables, @Tail)",
    lambda term, tail: make_list(variables(term), tail),
)


@builtin("term_singletons(@Term, -Variables:list)")
def term_singletons(term: Term) -> list[Var]:
    """Variables lists the variables that occur just once in Term.

    cilog: ask term_singletons(f(X, Y, X), L).
    Answer: term_singletons(f(X, Y, X), [Y]).
    """
    return singletons(term)


def singletons(term: Term) -> list[Var]:
    """Return the variables that occur once in a term."""
    return [variable for variable, times in Counter(occurrences(term)).items() if times == 1]


@builtin("nonground(@Term, -Variable)")
def nonground(term: Term) -> Var | None:
    """Variable is the first variable of Term. It fails if there is none.

    cilog: ask nonground(f(a, X), V).
    Answer: nonground(f(a, X), X).
    """
    return next(iter(variables(term)), None)


@builtin("numbervars(?Term:term, +Start:int, -End)")
def numbervars(term: Term, start: int) -> tuple[Term, int]:
    """Binds the variables of Term to '$VAR'(N), with N from Start, or 0, up to End-1. Prolog's
    `write` and `print` show these as A, B and so on.

    cilog: ask numbervars(f(X, Y), 0, End).
    Answer: numbervars(f('$VAR'(0), '$VAR'(1)), 0, 2).
    """
    numbered: dict[Var, Term] = {v: ("$VAR", n) for n, v in enumerate(variables(term), start)}
    return copy(term, numbered), start + len(numbered)


from_zero = also(numbervars, "numbervars(?Term:term)", lambda term: numbervars.function(term, 0)[0])


@builtin("copy_term(@Term, -Copy, -Goals)")
def copy_with_goals(context: Context, term: Term) -> tuple[Term, Term]:
    """Copy is Term with new variables, and Goals are the constraints that wait on them.

    cilog: ask copy_term(f(X), Copy, Goals).
    Answer: copy_term(f(X), f(_A), []).
    """
    copied, residuals = copy_with_residuals(context.bindings, term)
    return copied, make_list([goal for _, goal in residuals])


@builtin("duplicate_term(@Term, -Copy)")
def duplicate_term(term: Term) -> Term:
    """Copy is Term with new variables, which have no constraints.

    cilog: ask duplicate_term(f(X), f(a)) & copy_term_nat(f(X), f(b)).
    Answer: duplicate_term(f(X), f(a)) & copy_term_nat(f(X), f(b)).
    """
    return copy(term)


without_constraints = also(duplicate_term, "copy_term_nat(@Term, -Copy)")


@builtin("compound_name_arguments(?Term:term, ?Name:term, ?Arguments:term)")
def compound_name_arguments(term: Term, name: Term, arguments: Term) -> tuple[Term, Term, Term]:
    """Term is a compound with this Name and these Arguments, or with Arity of them.

    cilog: ask compound_name_arguments(T, f, [a]) & compound_name_arity(T, Name, Arity).
    Answer: compound_name_arguments(f(a), f, [a]) & compound_name_arity(f(a), f, 1).
    """
    if type(term) is Var:
        items_of(arguments, "compound_name_arguments/3", "Arguments")
        term = univ.function(term, [name, arguments])[0]
    name, *parts = parts_of(read_compound(compound_name_arguments.signature.parameters[0], term))
    return term, name, make_list(parts)


def _name_and_arity(term: Term, name: Term, arity: int | None) -> tuple[Term, ...]:
    found: tuple[Term, ...] = functor.function(term, name, arity)
    read_compound(name_and_arity.signature.parameters[0], found[0])
    return found


name_and_arity = also(
    compound_name_arguments,
    "compound_name_arity(?Term:term, ?Name:term, ?Arity:count)",
    _name_and_arity,
)


@builtin("unify_with_occurs_check(?Left:term, @Right)")
def unify_soundly(left: Term, right: Term) -> Term | None:
    """Left and Right unify, and no variable is bound to a term that contains it.

    cilog: ask unify_with_occurs_check(X, f(X)).
    No.
    """
    return None if Bindings(occurs_check=True).unifier(left, right) is None else right


@builtin("unifiable(@Left, @Right, -Equations:list)")
def unifiable(context: Context, left: Term, right: Term) -> list[Term] | None:
    """Equations are the bindings that would unify Left and Right, last first. None is made.

    cilog: ask unifiable(f(X), f(a), L).
    Answer: unifiable(f(X), f(a), [X=a]).
    """
    needed = context.bindings.unifier(left, right)
    if needed is None:
        return None
    values = dict(needed)
    return [("=", v, values[v]) for v in reversed(variables(("=", left, right))) if v in values]


def subsumes(general: Term, specific: Term) -> bool:
    """Say whether binding only the first term's variables could make two terms identical."""
    fixed, trial = variables(specific), Bindings(occurs_check=False)
    try:
        if not trial.unify(general, specific):
            return False
        return len({value for value in map(deref, fixed) if type(value) is Var}) == len(fixed)
    finally:
        trial.undo(0)


def is_variant(left: Term, right: Term) -> bool:
    """Say whether two terms differ only by a renaming of their variables."""
    own, others = variables(left), variables(right)
    if len(own) != len(others):
        return False
    return identical(copy(left, dict(zip(own, others, strict=True))), right)


TESTS: Tests = {
    "subsumes_term(@General, @Specific)": (
        subsumes,
        "Specific is an instance of General. No variable is bound.",
        ("subsumes_term(f(X), f(a)).", "Answer: subsumes_term(f(X), f(a))."),
    ),
    "=@=(@Left, @Right)": (
        is_variant,
        "The terms are variants: they differ only in the names of their variables.",
        ("'=@='(f(X, X), f(Y, Z)).", "No."),
    ),
    "variant(@Left, @Right)": (
        is_variant,
        "The same as `=@=`.",
        ("variant(f(X), f(a)).", "No."),
    ),
    r"\=@=(@Left, @Right)": (
        lambda left, right: not is_variant(left, right),
        "The terms are not variants.",
        (r"\=@=(f(X), f(Y)).", "No."),
    ),
    "?=(@Left, @Right)": (
        lambda context, left, right: not context.bindings.unifier(left, right),
        "The terms are identical or cannot unify, so no binding can change which.",
        ("?=(X, a).", "No."),
    ),
    "same_term(@Left, @Right)": (
        identical,
        "The terms are identical.",
        ("same_term(a, b).", "No."),
    ),
    "cyclic_term(@Term)": (
        is_cyclic,
        "Term contains itself, as it can when the occurs check is off.",
        ("cyclic_term(f(X)).", "No."),
    ),
    "acyclic_term(@Term)": (
        lambda term: not is_cyclic(term),
        "Term does not contain itself.",
        ("acyclic_term(f(X)).", "Answer: acyclic_term(f(X))."),
    ),
    "rational(@Term)": (
        lambda term: type(term) is int,
        "Term is an integer. There are no other rational numbers here.",
        ("rational(0.5).", "No."),
    ),
}
tests = declare_tests(TESTS)
