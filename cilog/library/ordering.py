"""Comparing and sorting terms in the standard order."""

from cilog.library.declare import builtin
from cilog.library.signature import refusal
from cilog.terms.model import Term, deref, has_functor
from cilog.terms.order import compare, sort_terms
from cilog.terms.unify import unifiable
from cilog.terms.walk import identical


@builtin("@Left == @Right")
def same(left: Term, right: Term) -> bool:
    """The two terms are identical now. Unlike `=`, this binds no variable.

    cilog: ask X == a.
    No.
    """
    return identical(left, right)


@builtin("@Left \\== @Right")
def not_same(left: Term, right: Term) -> bool:
    r"""The two terms are not identical now. Unlike `\=`, this never waits.

    cilog: ask X \== a.
    Answer: X\==a.
    """
    return not identical(left, right)


@builtin("@Left #= @Right")
def cannot_unify(left: Term, right: Term) -> bool:
    """Left and Right cannot be unified as they are now. Unlike `\\=`, it never waits.

    cilog: ask X #= b.
    No.
    """
    return not unifiable(left, right)


@builtin("compare(?Order:atom, @Left, @Right)")
def order_of(order: str | None, left: Term, right: Term) -> str:
    """Order is `<`, `=` or `>`, by the standard order: variables, numbers, strings, atoms, then
    compound terms. Those go by arity, then name, then arguments.

    cilog: ask compare(Order, 2, a).
    Answer: compare(<, 2, a).
    """
    if order not in (None, "<", "=", ">"):
        raise refusal(order, "compare/3 needs <, = or > as Order")
    return "<=>"[compare(left, right) + 1]


@builtin("@Left @< @Right")
def before(left: Term, right: Term) -> bool:
    """Left comes before Right in the standard order of terms.

    cilog: ask apple @< pear.
    Answer: apple@<pear.
    """
    return compare(left, right) < 0


@builtin("@Left @> @Right")
def after(left: Term, right: Term) -> bool:
    """Left comes after Right in the standard order of terms.

    cilog: ask f(a) @> z.
    Answer: f(a)@>z.
    """
    return compare(left, right) > 0


@builtin("@Left @=< @Right")
def not_after(left: Term, right: Term) -> bool:
    """Left is identical to Right, or comes before it in the standard order of terms.

    cilog: ask a @=< a.
    Answer: a@=<a.
    """
    return compare(left, right) <= 0


@builtin("@Left @>= @Right")
def not_before(left: Term, right: Term) -> bool:
    """Left is identical to Right, or comes after it in the standard order of terms.

    cilog: ask 1 @>= a.
    No.
    """
    return compare(left, right) >= 0


@builtin("sort(+List:list, -Sorted:list)")
def sort(items: list[Term]) -> list[Term]:
    """Sorted has the items of List in the standard order, without duplicates.

    cilog: ask sort([b, 2, a, b], L).
    Answer: sort([b, 2, a, b], [2, a, b]).
    """
    return sort_terms(items, unique=True)


@builtin("msort(+List:list, -Sorted:list)")
def msort(items: list[Term]) -> list[Term]:
    """Sorted has the items of List in the standard order, with duplicates kept.

    cilog: ask msort([b, a, b], L).
    Answer: msort([b, a, b], [a, b, b]).
    """
    return sort_terms(items)


@builtin("keysort(+Pairs:list, -Sorted:list)")
def keysort(pairs: list[Term]) -> list[Term]:
    """Sorted has the Key-Value pairs in order of key. Pairs with equal keys keep their order.

    cilog: ask keysort([2-z, 1-b, 2-a], L).
    Answer: keysort([2-z, 1-b, 2-a], [1-b, 2-z, 2-a]).
    """
    for pair in pairs:
        if not has_functor(pair, "-", 2):
            raise refusal(pair, "keysort/2 needs each item to be a pair Key-Value")
    return sort_terms(pairs, [deref(pair[1]) for pair in pairs])


@builtin("sort(+Key:count, +Order:atom, +List:list, -Sorted:list)")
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
