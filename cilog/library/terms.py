"""Type tests, taking terms apart and building them, and the standard order. None of them delays."""

from collections.abc import Sequence
from functools import partial

from cilog.library.declare import builtin, check_length, is_nil, items_of, refusal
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
from cilog.terms.unify import unifiable
from cilog.terms.walk import copy, identical, is_ground

type_test = partial(builtin, topic="Type tests")


@type_test("var(@Term)")
def var(term: Term) -> bool:
    """Term is a variable with no value yet.

    cilog: ask var(X).
    Answer: var(X).
    """
    return type(term) is Var


@type_test("nonvar(@Term)")
def nonvar(term: Term) -> bool:
    """Term has a value, though there may be variables inside it.

    cilog: ask nonvar(f(X)).
    Answer: nonvar(f(X)).
    """
    return type(term) is not Var


@type_test("ground(@Term)")
def ground(term: Term) -> bool:
    """Term has no variable without a value, anywhere inside it.

    cilog: ask ground(f(X)).
    No.
    """
    return is_ground(term)


@type_test("atom(@Term)")
def atom(term: Term) -> bool:
    """Term is an atom. The empty list counts as one.

    cilog: ask atom(pear).
    Answer: atom(pear).
    """
    return type(term) is str


@type_test("number(@Term)")
def number(term: Term) -> bool:
    """Term is an integer or a float. An expression is neither.

    cilog: ask number(1+2).
    No.
    """
    return type(term) is int or type(term) is Float


@type_test("integer(@Term)")
def integer(term: Term) -> bool:
    """Term is an integer.

    cilog: ask integer(3.0).
    No.
    """
    return type(term) is int


@type_test("float(@Term)")
def is_float(term: Term) -> bool:
    """Term is a float.

    cilog: ask float(3.0).
    Answer: float(3.0).
    """
    return type(term) is Float


@type_test("string(@Term)")
def string(term: Term) -> bool:
    """Term is a string, written in double quotes.

    cilog: ask string("pear").
    Answer: string("pear").
    """
    return type(term) is Text


@type_test("atomic(@Term)")
def atomic(term: Term) -> bool:
    """Term is an atom, a number or a string.

    cilog: ask atomic(3).
    Answer: atomic(3).
    """
    return type(term) not in (Var, tuple, list)


@type_test("compound(@Term)")
def compound(term: Term) -> bool:
    """Term has arguments. A list with an item in it is compound.

    cilog: ask compound(f(a)).
    Answer: compound(f(a)).
    """
    return type(term) is tuple or type(term) is list


@type_test("callable(@Term)")
def can_be_called(term: Term) -> bool:
    """Term has the form of a goal: an atom or a compound term, but not a list.

    cilog: ask callable(likes(ann, bob)).
    Answer: callable(likes(ann, bob)).
    """
    return is_callable(term)


@type_test("is_list(@Term)")
def is_list(term: Term) -> bool:
    """Term is a list that is known to its end.

    cilog: ask is_list([a|Rest]).
    No.
    """
    return is_nil(split_list(term)[1])


structure = partial(builtin, topic="Building terms")


def _parts(term: Term) -> tuple[Term, ...]:
    """Return a term's name followed by its arguments."""
    if type(term) is tuple:
        return term
    return (CONS, *term) if type(term) is list else (term,)


def _built(name: Term, arguments: Sequence[Term], predicate: str) -> Term:
    if type(name) is str:
        return make_compound(name, arguments)
    if arguments or type(name) in (Var, tuple, list):
        raise refusal(name, f"{predicate} needs an atom to name the term that it builds")
    return name


@structure("functor(?Term:term, ?Name:term, ?Arity:count)")
def functor(term: Term, name: Term, arity: int | None) -> tuple[Term, Term, int]:
    """Term has this Name, and Arity arguments. Given only those, it builds a term.

    cilog: ask functor(edge(a, b), Name, Arity) & functor(T, Name, 1).
    Answer: functor(edge(a, b), edge, 2) & functor(edge(_A), edge, 1).
    """
    if type(term) is not Var:
        parts = _parts(term)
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
    parts = _parts(term)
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
        return term, make_list(_parts(term))
    if type(parts) is not list:
        raise refusal(parts, "=.. needs either a term, or a list that starts with a name")
    name, *arguments = items_of(parts, "=..", "List")
    return _built(name, arguments, "=.."), parts


@structure("copy_term(@Term, -Copy)")
def copy_term(term: Term) -> Term:
    """Copy is Term with new variables.

    cilog: ask copy_term(f(X, X), f(a, Y)).
    Answer: copy_term(f(X, X), f(a, a)).
    """
    return copy(term)


ordering = partial(builtin, topic="Comparing and sorting")


@ordering("@Left == @Right")
def same(left: Term, right: Term) -> bool:
    """The two terms are identical now. Unlike `=`, this binds no variable.

    cilog: ask X == a.
    No.
    """
    return identical(left, right)


@ordering("@Left \\== @Right")
def not_same(left: Term, right: Term) -> bool:
    r"""The two terms are not identical now. Unlike `\=`, this never waits.

    cilog: ask X \== a.
    Answer: X\==a.
    """
    return not identical(left, right)


@ordering("@Left #= @Right")
def cannot_unify(left: Term, right: Term) -> bool:
    """Left and Right cannot be unified as they are now. Unlike `\\=`, it never waits.

    cilog: ask X #= b.
    No.
    """
    return not unifiable(left, right)


@ordering("compare(?Order:atom, @Left, @Right)")
def order_of(order: str | None, left: Term, right: Term) -> str:
    """Order is `<`, `=` or `>`, by the standard order: variables, numbers, strings, atoms, then
    compound terms. Those go by arity, then name, then arguments.

    cilog: ask compare(Order, 2, a).
    Answer: compare(<, 2, a).
    """
    if order not in (None, "<", "=", ">"):
        raise refusal(order, "compare/3 needs <, = or > as Order")
    return "<=>"[compare(left, right) + 1]


@ordering("@Left @< @Right")
def before(left: Term, right: Term) -> bool:
    """Left comes before Right in the standard order of terms.

    cilog: ask apple @< pear.
    Answer: apple@<pear.
    """
    return compare(left, right) < 0


@ordering("@Left @> @Right")
def after(left: Term, right: Term) -> bool:
    """Left comes after Right in the standard order of terms.

    cilog: ask f(a) @> z.
    Answer: f(a)@>z.
    """
    return compare(left, right) > 0


@ordering("@Left @=< @Right")
def not_after(left: Term, right: Term) -> bool:
    """Left is identical to Right, or comes before it in the standard order of terms.

    cilog: ask a @=< a.
    Answer: a@=<a.
    """
    return compare(left, right) <= 0


@ordering("@Left @>= @Right")
def not_before(left: Term, right: Term) -> bool:
    """Left is identical to Right, or comes after it in the standard order of terms.

    cilog: ask 1 @>= a.
    No.
    """
    return compare(left, right) >= 0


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
            raise refusal(pair, "keysort/2 needs each item to be a pair Key-Value")
    return sort_terms(pairs, [deref(pair[1]) for pair in pairs])


@ordering("sort(+Key:count, +Order:atom, +List:list, -Sorted:list)")
def sort_by(key: int, order: str, items: list[Term]) -> list[Term]:
    """Sorted is List in order of each item's argument number Key; 0 means the whole item. Order is
    `@=<` to rise or `@>=` to fall. `@<` and `@>` also drop all but the first of equal keys.

    cilog: ask sort(2, @>=, [a-1, b-3, c-1], L).
    Answer: sort(2, @>=, [a-1, b-3, c-1], [b-3, a-1, c-1]).
    """
    if order not in ("@<", "@=<", "@>", "@>="):
        raise refusal(order, "sort/4 needs @<, @=<, @> or @>= as Order")
    by = [_argument(item, key) for item in items] if key else None
    return sort_terms(items, by, descending=">" in order, unique="=" not in order)


def _argument(item: Term, number: int) -> Term:
    arguments = item[1:] if type(item) is tuple else item if type(item) is list else ()
    if number > len(arguments):
        raise refusal(item, "sort/4 needs each item to have at least Key arguments")
    return deref(arguments[number - 1])
