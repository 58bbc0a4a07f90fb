"""Checks the arguments of `in` and of the global constraints, and gives each its propagators."""

from collections.abc import Callable
from itertools import pairwise

from cilog.errors import GoalError, UnboundError
from cilog.library.arguments import items_of, shown
from cilog.subjects.csp.fd.changes import Operand, Wipeout
from cilog.subjects.csp.fd.combinatorial import (
    Element,
    Excludes,
    Matching,
    NoSubtour,
    Occurrences,
    Table,
)
from cilog.subjects.csp.fd.domains import INTEGERS, of_values, read_domain, size
from cilog.subjects.csp.fd.expressions import (
    COMPARISONS,
    CONNECTIVES,
    Expressions,
    add,
    as_sum,
    as_value,
    impose_comparison,
    impose_formula,
    read_operand,
)
from cilog.subjects.csp.fd.linear import Relation, impose_linear
from cilog.subjects.csp.fd.reified import AwaitedOrder, Ordering
from cilog.subjects.csp.fd.store import Store
from cilog.terms.model import Term, Var, deref, has_functor


def _items(goal: Term, term: Term) -> list[Term]:
    return items_of(deref(term), f"{goal[0]}/{len(goal) - 1}", "its argument")


def _operand(store: Store, term: Term) -> Operand:
    return store.declared(read_operand(term))


def _operands(store: Store, goal: Term, term: Term) -> list[Operand]:
    return [_operand(store, item) for item in _items(goal, term)]


def _integer(goal: Term, term: Term) -> int:
    need = f"{goal[0]}/{len(goal) - 1} needs an integer there"
    if type(term := deref(term)) is int:
        return term
    if type(term) is Var:
        raise UnboundError(term, need)
    raise GoalError(f"{need}, but got {shown(term)}", formal=("type_error", "integer", term))


def _comparison(term: Term, allowed: list[str], kind: str) -> str:
    need = f"the relation must be one of {' '.join(allowed)}"
    if type(term := deref(term)) is str and term in allowed:
        return term
    if type(term) is Var:
        raise UnboundError(term, need)
    raise GoalError(f"{need}, but is {shown(term)}", formal=("domain_error", kind, term))


def _in(store: Store, goal: Term) -> None:
    domain = read_domain(goal[2])
    first = domain if size(domain) > 1 else INTEGERS  # with one value it must be bound
    for item in _items(goal, goal[1]) if goal[0] == "ins" else [goal[1]]:
        store.narrow(store.declared(read_operand(item), first), domain)


def _all_different(store: Store, goal: Term) -> None:
    operands = _operands(store, goal, goal[1])
    has_repeats = len(set(operands)) < len(operands)
    for index, operand in enumerate(operands):
        store.add(Excludes(operands, index), [operand], runs=has_repeats or type(operand) is int)
    if goal[0] != "all_different":
        store.add(Matching(operands))


def _circuit(store: Store, goal: Term) -> None:
    successors = _operands(store, goal, goal[1])
    for successor in successors:
        store.clamp(successor, 1, len(successors))
    _all_different(store, goal)
    store.add(NoSubtour(successors))


def _scalar_product(store: Store, goal: Term) -> None:
    *_, items, name, expression = goal
    operands = _operands(store, goal, items)
    factors = [1] * len(operands)
    if goal[0] == "scalar_product":
        factors = [_integer(goal, item) for item in _items(goal, goal[1])]
    name = _comparison(name, [*COMPARISONS], "scalar_product_relation")
    if len(factors) != len(operands):
        raise Wipeout
    total: Term = 0
    for factor, operand in zip(factors, operands, strict=True):
        total = ("+", total, ("*", factor, operand))
    impose_comparison(store, (name, total, expression))


def _chain(store: Store, goal: Term) -> None:
    name = _comparison(goal[2], [name for name in COMPARISONS if name != "#\\="], "chain_relation")
    for left, right in pairwise(_operands(store, goal, goal[1])):
        impose_comparison(store, (name, left, right))


def _element(store: Store, goal: Term) -> None:
    items = _operands(store, goal, goal[2])
    store.add(Element(_operand(store, goal[1]), items, _operand(store, goal[3])))


def _tuples_in(store: Store, goal: Term) -> None:
    rows = [tuple(_integer(goal, i) for i in _items(goal, row)) for row in _items(goal, goal[2])]
    for each in _items(goal, goal[1]):
        operands = _operands(store, goal, each)
        store.add(Table(operands, [row for row in rows if len(row) == len(operands)]))


def _global_cardinality(store: Store, goal: Term) -> None:
    items, pairs = _operands(store, goal, goal[1]), _items(goal, goal[2])
    counts: dict[int, Operand] = {}
    for pair in pairs:
        need = "global_cardinality/2 needs a list of Value-Count, each value once"
        if type(pair) is Var:
            raise UnboundError(pair, need)
        if not has_functor(pair, "-", 2) or _integer(goal, pair[1]) in counts:
            formal = ("domain_error", "gcc_pair", pair)
            raise GoalError(f"{need}, but got {shown(pair)}", formal=formal)
        counts[deref(pair[1])] = _operand(store, pair[2])
    for item in items:
        store.narrow(item, of_values(counts))
    total = -len(items)
    for value, count in counts.items():
        store.add(Occurrences(items, value, count))
        total = add(total, as_value(count))
    impose_linear(store, as_sum(total), Relation.EQUAL)


def _zcompare(store: Store, goal: Term) -> None:
    difference, _ = Expressions(store).compared("#=", *map(read_operand, goal[2:]))
    store.add(ordering := Ordering(order := deref(goal[1]), difference))
    if type(order) is Var:
        store.bindings.watch(order, AwaitedOrder(ordering))


# By the name of a goal.
IMPOSERS: dict[str, Callable[[Store, Term], None]] = {
    **dict.fromkeys(COMPARISONS, impose_comparison),
    **dict.fromkeys(CONNECTIVES, impose_formula),
    "in": _in,
    "ins": _in,
    "all_different": _all_different,
    "all_distinct": _all_different,
    "circuit": _circuit,
    "sum": _scalar_product,
    "scalar_product": _scalar_product,
    "chain": _chain,
    "element": _element,
    "tuples_in": _tuples_in,
    "global_cardinality": _global_cardinality,
    "zcompare": _zcompare,
}
