"""Type tests, taking terms apart and building them, and the standard order. None of them delays."""

from collections.abc import Sequence
from functools import partial

from cilog.engine.run import Context
from cilog.library.arguments import check_length, is_nil, items_of, refusal
from cilog.library.declare import Tests, builtin, declare_tests
from cilog.terms.model import (
    CONS,
    Float,
    Term,
    Text,
    Var,
    deref,
    has_functor,
    is_callable,
    make_compound,
    make_list,
    new_var,
    split_list,
)
from cilog.terms.order import compare, sort_terms
from cilog.terms.residuals import copy_with_attributes
from cilog.terms.unify import unifiable
from cilog.terms.walk import identical, is_ground

TYPE_TESTS: Tests = {
    "var(@Term)": (
        lambda term: type(term) is Var,
        "Term is a variable with no value yet.",
        ("var(X).", "Answer: var(X)."),
    ),
    "nonvar(@Term)": (
        lambda term: type(term) is not Var,
        "Term has a value, though there may be variables inside it.",
        ("nonvar(f(X)).", "Answer: nonvar(f(X))."),
    ),
    "ground(@Term)": (
        is_ground,
        "Term has no variable without a value, anywhere inside it.",
        ("ground(f(X)).", "No."),
    ),
    "atom(@Term)": (
        lambda term: type(term) is str,
        "Term is an atom. The empty list counts as one.",
        ("atom(pear).", "Answer: atom(pear)."),
    ),
    "number(@Term)": (
        lambda term: type(term) is int or type(term) is Float,
        "Term is an integer or a float. An expression is neither.",
        ("number(1+2).", "No."),
    ),
    "integer(@Term)": (
        lambda term: type(term) is int,
        "Term is an integer.",
        ("integer(3.0).", "No."),
    ),
    "float(@Term)": (
        lambda term: type(term) is Float,
        "Term is a float.",
        ("float(3.0).", "Answer: float(3.0)."),
    ),
    "string(@Term)": (
        lambda term: type(term) is Text,
        "Term is a string, written in double quotes.",
        ('string("pear").', 'Answer: string("pear").'),
    ),
    "atomic(@Term)": (
        lambda term: type(term) not in (Var, tuple, list),
        "Term is an atom, a number or a string.",
        ("atomic(3).", "Answer: atomic(3)."),
    ),
    "compound(@Term)": (
        lambda term: type(term) is tuple or type(term) is list,
        "Term has arguments. A list with an item in it is compound.",
        ("compound(f(a)).", "Answer: compound(f(a))."),
    ),
    "callable(@Term)": (
        is_callable,
        "Term has the form of a goal: an atom or a compound term, but not a list.",
        ("callable(likes(ann, bob)).", "Answer: callable(likes(ann, bob))."),
    ),
    "is_list(@Term)": (
        lambda term: is_nil(split_list(term)[1]),
        "Term is a list that is known to its end.",
        ("is_list([a|Rest]).", "No."),
    ),
}
type_tests = declare_tests(TYPE_TESTS, "Type tests")


structure = partial(builtin, topic="Building terms")


def parts_of(term: Term) -> tuple[Term, ...]:
    """Return a term's name followed by its arguments."""
    if type(term) is tuple:
        return term
    return (CONS, *term) if type(term) is list else (term,)


def _built(name: Term, arguments: Sequence[Term], predicate: str) -> Term:
    if type(name) is str:
        return make_compound(name, arguments)
    if arguments or type(name) in (Var, tuple, list):
        is_compound = type(name) in (tuple, list) and (predicate == "functor/3" or not arguments)
        need = f"{predicate} needs an atom to name the term that it builds"
        raise refusal(name, need, of_type="atomic" if is_compound else "atom")
    return name


@structure("functor(?Term:term, ?Name:term, ?Arity:count)")
def functor(term: Term, name: Term, arity: int | None) -> tuple[Term, Term, int]:
    """Term has this Name, and Arity arguments. Given only those, it builds a term.

    cilog: ask functor(edge(a, b), Name, Arity) & functor(T, Name, 1).
    Answer: functor(edge(a, b), edge, 2) & functor(edge(_A), edge, 1).
    """
    if type(term) is not Var:
        parts = parts_of(term)
        return term, parts[0], len(parts) - 1
    if arity is None:
        raise refusal(term, "functor/3 needs either Term, or both Name and Arity")
    check_length(arity, "functor/3")
    return _built(name, [new_var() for _ in range(arity)], "functor/3"), name, arity


@structure("arg(?N:int, +Term:compound, ?Argument)", many=True)
def arg(n: int | None, term: Term) -> list[tuple[int, Term]]:
    """Argument is argument number N of Term, counting from 1.

    cilog: ask arg(2, edge(a, b), X).
    Answer: arg(2, edge(a, b), b).
    """
    parts = parts_of(term)
    if n is None:
        return list(enumerate(parts[1:], start=1))
    return [(n, parts[n])] if 0 < n < len(parts) else []


@structure("?Term:term =.. ?List:term")
def univ(term: Term, parts: Term) -> tuple[Term, Term]:
    """List is the name of Term followed by its arguments.

    cilog: ask T =.. [edge, a, b].
    Answer: edge(a, b)=..[edge, a, b].
    """
    if type(term) is not Var:
        return term, make_list(parts_of(term))
    if type(parts) is not list:
        need = "=.. needs either a term, or a list that starts with a name"
        raise refusal(
            parts, need, of_type=None if is_nil(parts) else "list", domain="non_empty_list"
        )
    name, *arguments = items_of(parts, "=..", "List")
    return _built(name, arguments, "=.."), parts


@structure("copy_term(@Term, -Copy)")
def copy_term(context: Context, term: Term) -> Term:
    """Copy is Term with new variables. They get the constraints of `dif`, `freeze` and clpfd too.

    cilog: ask copy_term(f(X, X), f(a, Y)).
    Answer: copy_term(f(X, X), f(a, a)).
    """
    return copy_with_attributes(context.bindings, term)


ordering = partial(builtin, topic="Comparing and sorting")


IDENTITY_TESTS: Tests = {
    "@Left == @Right": (
        identical,
        "The two terms are identical now. Unlike `=`, this binds no variable.",
        ("X == a.", "No."),
    ),
    r"@Left \== @Right": (
        lambda left, right: not identical(left, right),
        r"The two terms are not identical now. Unlike `\=`, this never waits.",
        (r"X \== a.", r"Answer: X\==a."),
    ),
    "@Left #= @Right": (
        lambda left, right: not unifiable(left, right),
        r"Left and Right cannot be unified as they are now. Unlike `\=`, it never waits.",
        ("X #= b.", "No."),
    ),
}
identity_tests = declare_tests(IDENTITY_TESTS, "Comparing and sorting")


@ordering("compare(?Order:atom, @Left, @Right)")
def order_of(order: str | None, left: Term, right: Term) -> str:
    """Order is `<`, `=` or `>`, by the standard order: variables, numbers, strings, atoms, then
    compound terms. Those go by arity, then name, then arguments.

    cilog: ask compare(Order, 2, a).
    Answer: compare(<, 2, a).
    """
    if order not in (None, "<", "=", ">"):
        raise refusal(order, "compare/3 needs <, = or > as Order", domain="order")
    return "<=>"[compare(left, right) + 1]


ORDER_TESTS: Tests = {
    "@Left @< @Right": (
        lambda left, right: compare(left, right) < 0,
        "Left comes before Right in the standard order of terms.",
        ("apple @< pear.", "Answer: apple@<pear."),
    ),
    "@Left @> @Right": (
        lambda left, right: compare(left, right) > 0,
        "Left comes after Right in the standard order of terms.",
        ("f(a) @> z.", "Answer: f(a)@>z."),
    ),
    "@Left @=< @Right": (
        lambda left, right: compare(left, right) <= 0,
        "Left is identical to Right, or comes before it in the standard order of terms.",
        ("a @=< a.", "Answer: a@=<a."),
    ),
    "@Left @>= @Right": (
        lambda left, right: compare(left, right) >= 0,
        "Left is identical to Right, or comes after it in the standard order of terms.",
        ("1 @>= a.", "No."),
    ),
}
order_tests = declare_tests(ORDER_TESTS, "Comparing and sorting")


@ordering("sort(+List:list, -Sorted:list)")
def sort(items: list[Term]) -> list[Term]:
    """Sorted has the items of List in the standard order, without duplicates.

    cilog: ask sort([b, 2, a, b], L).
    Answer: sort([b, 2, a, b], [2, a, b]).
    """
    return sort_terms(items, unique=True)


@ordering("msort(+List:list, -Sorted:list)")
def msort(items: list[Term]) -> list[Term]:
    """Sorted has the items of List in the standard order, with duplicates kept.

    cilog: ask msort([b, a, b], L).
    Answer: msort([b, a, b], [a, b, b]).
    """
    return sort_terms(items)


@ordering("keysort(+Pairs:list, -Sorted:list)")
def keysort(pairs: list[Term]) -> list[Term]:
    """Sorted has the Key-Value pairs in order of key. Pairs with equal keys keep their order.

    cilog: ask keysort([2-z, 1-b, 2-a], L).
    Answer: keysort([2-z, 1-b, 2-a], [1-b, 2-z, 2-a]).
    """
    for pair in pairs:
        if not has_functor(pair, "-", 2):
            raise refusal(pair, "keysort/2 needs each item to be a pair Key-Value", of_type="pair")
    return sort_terms(pairs, [deref(pair[1]) for pair in pairs])


@ordering("sort(+Key:count, +Order:atom, +List:list, -Sorted:list)")
def sort_by(key: int, order: str, items: list[Term]) -> list[Term]:
    """Sorted is List in order of each item's argument number Key; 0 means the whole item. Order is
    `@=<` to rise or `@>=` to fall. `@<` and `@>` also drop all but the first of equal keys.

    cilog: ask sort(2, @>=, [a-1, b-3, c-1], L).
    Answer: sort(2, @>=, [a-1, b-3, c-1], [b-3, a-1, c-1]).
    """
    if order.removeprefix("@") not in ("<", "=<", ">", ">="):
        raise refusal(order, "sort/4 needs @<, @=<, @> or @>= as Order", domain="order")
    by = [_argument(item, key) for item in items] if key else None
    return sort_terms(items, by, descending=">" in order, unique="=" not in order)


def _argument(item: Term, number: int) -> Term:
    arguments = item[1:] if type(item) is tuple else item if type(item) is list else ()
    if number > len(arguments):
        error = refusal(
            item, "sort/4 needs each item to have at least Key arguments", of_type="compound"
        )
        if arguments:
            error.formal = ("existence_error", "argument", number, item)
        raise error
    return deref(arguments[number - 1])
