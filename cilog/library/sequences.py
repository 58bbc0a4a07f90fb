"""What the clauses in sequences.pl need from Python: tallies, sorting and summaries."""

from collections.abc import Hashable
from functools import cached_property, reduce

from cilog.engine.arithmetic import evaluate, to_term
from cilog.errors import GoalError, UnboundError
from cilog.library.arguments import items_of, shown
from cilog.library.declare import builtin
from cilog.terms.model import (
    Term,
    Text,
    Var,
    deref,
    has_functor,
    is_callable,
    key_of,
    make_list,
    split_list,
)
from cilog.terms.order import sort_terms
from cilog.terms.walk import copy, substitute, variant_key

SUMMARIES = {("count", 0), ("max", 2), ("min", 2)} | {
    (name, 1) for name in ("sum", "max", "min", "bag", "set")
}


class _Tally(str):
    """What one call has seen of its goal's proofs, which backtracking must not undo.

    It travels as the value of an empty string, so that all code for terms can handle it.
    """

    proofs = 0
    level = 0  # the deepest that call_with_depth_limit/3 has tried

    @cached_property
    def seen(self) -> set[Hashable]:
        return set()

    @cached_property
    def chunk(self) -> list[Term]:
        return []


@builtin("new_tally(-Tally)", private=True)
def new_tally() -> Term:
    """Tally has seen nothing."""
    return Text(_Tally())


@builtin("tallied(@Tally, -Number)", private=True)
def tallied(tally: Term) -> int:
    """Counts one more proof."""
    tally.value.proofs += 1
    return int(tally.value.proofs)


@builtin("note_level(@Tally, +Level:int)", private=True)
def note_level(tally: Term, level: int) -> bool:
    """Notes that a call at this level was tried."""
    tally.value.level = max(tally.value.level, level)
    return True


@builtin("deepest_level(@Tally, -Level)", private=True)
def deepest_level(tally: Term) -> int:
    """Level is the deepest that was noted since this was last called, and at least 1."""
    level, tally.value.level = tally.value.level, 0
    return max(int(level), 1)


@builtin("is_unseen(@Tally, @Term)", private=True)
def is_unseen(tally: Term, term: Term) -> bool:
    """No variant of Term has been given before."""
    seen, key = tally.value.seen, variant_key(term)
    is_new = key not in seen
    seen.add(key)
    return is_new


@builtin("full_chunk(@Tally, +Size:int, @Item, -Chunk:list)", private=True)
def full_chunk(tally: Term, size: int, item: Term) -> list[Term] | None:
    """Keeps a copy of Item, and holds if that completes a chunk."""
    state = tally.value
    state.proofs += 1
    state.chunk.append(copy(item))
    return vars(state).pop("chunk") if len(state.chunk) == size else None


@builtin("last_chunk(@Tally, -Chunk:list)", private=True)
def last_chunk(tally: Term) -> list[Term] | None:
    """Chunk has the items left over. It is empty only if there never were any."""
    state = tally.value
    return list(state.chunk) if state.chunk or not state.proofs else None


@builtin("instances(+Variables:list, @Term, +Rows:list, -Instances:list)", private=True)
def instances(unbound: list[Var], term: Term, rows: list[Term]) -> list[Term]:
    """Each instance is Term with a row's values for Variables. Its other variables are shared."""
    return [substitute(term, dict(zip(unbound, split_list(row)[0], strict=True))) for row in rows]


def _refusal(term: Term, need: str, domain: str) -> GoalError:
    if type(term) is Var:
        return UnboundError(term, need)
    return GoalError(f"{need}, but got {shown(term)}", formal=("domain_error", domain, term))


@builtin("check_orders(@Orders)", private=True)
def check_orders(term: Term) -> bool:
    """It is an error unless Orders is what order_by needs."""
    need = "order_by/2 needs a list of asc(Term) and desc(Term)"
    if not (orders := items_of(term, "order_by/2", "Orders")):
        raise _refusal(term, need, "non_empty_list")
    for order in orders:
        if not (has_functor(order, "asc", 1) or has_functor(order, "desc", 1)):
            raise _refusal(order, need, "order_specifier")
    return True


@builtin("in_order(+Rows:list, -Sorted:list)", private=True)
def in_order(pairs: list[Term]) -> list[Term]:
    """Sorts Orders-Value pairs by their orders, and keeps the values."""
    rows = [(split_list(pair[1])[0], pair[2]) for pair in pairs]
    for place, order in reversed(list(enumerate(rows[0][0] if rows else []))):
        keys = [deref(orders[place][1]) for orders, _ in rows]
        rows = sort_terms(rows, keys, descending=order[0] == "desc")
    return [value for _, value in rows]


def _is_summary(term: Term) -> bool:
    return is_callable(term) and key_of(term) in SUMMARIES


@builtin("check_summary(@Summary)", private=True)
def check_summary(term: Term) -> bool:
    """It is an error unless Summary is one, or is a term whose arguments all are."""
    need = "aggregating needs count, sum(X), max(X), min(X), max(X, W), min(X, W), bag(X) or set(X)"
    for part in map(deref, term[1:]) if type(term) is tuple and not _is_summary(term) else [term]:
        if not _is_summary(part):
            raise _refusal(part, need, "aggregate_template")
    return True


@builtin("summarised(@Summary, +Rows:list, -Result)", private=True)
def summarised(term: Term, rows: list[Term]) -> Term | None:
    """Result sums up the rows, which are instances of Summary."""
    if _is_summary(term):
        return _summarised(term, rows)
    results = [
        _summarised(deref(term[place]), [deref(row[place]) for row in rows])
        for place in range(1, len(term))
    ]
    return None if any(result is None for result in results) else (term[0], *results)


def _summarised(summary: Term, rows: list[Term]) -> Term | None:
    name, arity = key_of(summary)
    if name == "count":
        return len(rows)
    values = [deref(row[1]) for row in rows]
    if name in ("bag", "set"):
        return make_list(values if name == "bag" else sort_terms(values, unique=True))
    if name == "sum":
        name, values = "+", [0, *values]
    if not values:
        return None
    if arity == 1:
        return to_term(evaluate(reduce(lambda so_far, value: (name, so_far, value), values)))
    numbers = [evaluate(value) for value in values]
    place = (max if name == "max" else min)(range(len(rows)), key=numbers.__getitem__)
    return (name, to_term(numbers[place]), rows[place][2])
