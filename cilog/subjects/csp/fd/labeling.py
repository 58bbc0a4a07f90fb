"""Labelling: depth-first search that propagates each choice, with branch and bound for optima."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeAlias

from cilog.errors import GoalError, UnboundError
from cilog.library.arguments import shown
from cilog.subjects.csp.fd.changes import Choice, Operand
from cilog.subjects.csp.fd.domains import (
    INF,
    SUP,
    Domain,
    domain_term,
    is_finite,
    negated,
    size,
    values,
)
from cilog.subjects.csp.fd.expressions import impose_comparison
from cilog.subjects.csp.fd.store import Store
from cilog.terms.model import Term, Var, deref, has_functor, make_list, name_of, new_var
from cilog.terms.unify import Assignment, Bindings

Branches: TypeAlias = Iterator[Choice]

SHORT_TRAIL = 32  # entries since the last choicepoint, too few to be worth merging

# The variable of least rank is chosen, and the leftmost of those.
_RANKS: dict[str, Callable[[Store, Var], Any]] = {
    "ff": lambda store, v: size(store.domains[v]),
    "ffc": lambda store, v: (size(store.domains[v]), -sum(1 for _ in store.on(v))),
    "min": lambda store, v: store.domains[v][0],
    "max": lambda store, v: -store.domains[v][-1],
}
_KINDS = (("leftmost", *_RANKS), ("up", "down"), ("step", "enum", "bisect"))


class Options(NamedTuple):
    selection: str
    order: str
    branching: str
    objectives: list[Term]  # each is min(Expression) or max(Expression)


class Unlabelable(GoalError):
    """A variable has infinitely many values."""

    names_variables = True


def read_options(options: list[Term]) -> Options:
    """Check the options of labeling/2."""
    objectives: list[Term] = []
    chosen: dict[tuple[str, ...], str] = {}
    for option in options:
        if type(option) is Var:
            raise UnboundError(option, "labeling/2 needs to know its options")
        if has_functor(option, "min", 1) or has_functor(option, "max", 1):
            objectives.append(option)
        elif not (kind := next((k for k in _KINDS if type(option) is str and option in k), None)):
            repair = f"Use {', '.join(sum(_KINDS, ()))}, min(Expression) or max(Expression)."
            formal = ("domain_error", "labeling_option", option)
            raise GoalError(f"labeling/2 has no option {shown(option)}", repair, formal=formal)
        elif kind in chosen:
            fault = "nonrepeating" if chosen[kind] == option else "consistent"
            raise GoalError(
                f"labeling/2 got both {chosen[kind]} and {option}",
                f"Give at most one of {', '.join(kind)}.",
                formal=("domain_error", f"{fault}_labeling_options", make_list(options)),
            )
        else:
            chosen[kind] = option
    selection, order, branching = (chosen.get(kind, kind[0]) for kind in _KINDS)
    return Options(selection, order, branching, objectives)


def check_finite(store: Store, operands: Sequence[Operand]) -> None:
    """Refuse a search that could not cover a variable's values."""
    for number, operand in enumerate(operands, 1):
        if not is_finite(domain := store.domain(operand)):
            name = name_of(operand) or "_"
            who = f"variable {number} of the list" if name == "_" else name
            raise Unlabelable(
                f"{who} cannot be labelled, as its domain {shown(domain_term(domain))} is infinite",
                f"Bound it first, as with {'X' if name == '_' else name} in 0..100.",
                formal="instantiation_error",
            )


def solutions(store: Store, operands: Sequence[Operand], options: Options) -> Iterator[bool]:
    """Yield with the operands bound to each solution.

    An engine undoes a builtin's bindings before it asks for more, so they are first made again.
    """
    bindings: Bindings = store.bindings
    trail, start = bindings.trail, len(bindings.trail)
    for _ in _Search(store, operands, options).solutions():
        if store.observer:
            store.observer.labelled(store, is_solved=True)
        changes = [(entry, entry.ref) for entry in trail[start:]]
        yield True
        for entry, value in changes:
            entry.ref = value
            trail.append(entry)
    bindings.undo(start)
    if store.observer:
        store.observer.labelled(store, is_solved=False)


class _Search:
    def __init__(self, store: Store, operands: Sequence[Operand], options: Options) -> None:
        self._store, self._operands, self._options = store, operands, options
        self._costs = [(new_var("Objective"), goal) for goal in options.objectives]

    def solutions(self) -> Iterator[None]:
        """Yield at each solution, in the order of the objectives if there are any."""
        store = self._store
        if all(store.post(("#=", cost, goal[1]), impose_comparison) for cost, goal in self._costs):
            yield from self._leaves(self._by_objectives)

    def _leaves(
        self,
        branches: Callable[[int], tuple[Branches, int] | None],
        is_promising: Callable[[], bool] = lambda: True,
    ) -> Iterator[None]:
        """Search depth first. `branches` is told how many operands are known to be bound."""
        store, bindings = self._store, self._store.bindings
        choicepoints: list[tuple[int, Branches, int]] = []
        done, is_consistent = 0, True
        start, longest = len(bindings.trail), SHORT_TRAIL
        while True:
            if is_consistent:
                base = choicepoints[-1][0] if choicepoints else start
                if len(bindings.trail) - base > longest and type(bindings) is Bindings:
                    bindings.trail[base:] = kept = _net_changes(bindings.trail[base:])
                    longest = SHORT_TRAIL + 2 * len(kept)
                if node := branches(done):
                    choicepoints.append((len(bindings.trail), *node))
                else:
                    yield
            if not choicepoints:
                bindings.undo(start)
                return
            mark, untried, done = choicepoints[-1]
            bindings.undo(mark)
            if choice := next(untried, None):
                if choice.relation == "#\\=":  # the last branch needs no choicepoint
                    choicepoints.pop()
                is_consistent = _choose(store, choice) and is_promising()
            else:
                choicepoints.pop()
                is_consistent = False

    def _by_objectives(self, done: int) -> tuple[Branches, int] | None:
        """Branch on whether the first objective that is still open has its best value."""
        for cost, goal in self._costs:
            if type(cost := deref(cost)) is Var:
                best = self._optimum(cost, goal)
                relations = () if best is None else ("=", "#>" if goal[0] == "min" else "#<")
                return (Choice(cost, relation, best) for relation in relations), done
        return self._by_variables(done)

    def _optimum(self, cost: Var, goal: Term) -> int | None:
        """Branch and bound: after each solution, look only for better ones."""
        store, best = self._store, None
        relation = "#<" if goal[0] == "min" else "#>"

        def may_improve() -> bool:
            domain = store.domain(cost)
            if best is None or (domain[-1] <= best if relation == "#<" else domain[0] > best):
                return True
            return _choose(store, Choice(cost, relation, best, "require"))

        for _ in self._leaves(self._by_variables, may_improve):
            if type(best := deref(cost)) is not int:
                raise GoalError(
                    f"{shown(goal)} has no value once the variables are labelled",
                    "Add the variables that it depends on to the list.",
                    formal="instantiation_error",
                )
            if store.observer:
                store.observer.labelled(store, is_solved=True, cost=best)
        return best

    def _by_variables(self, done: int) -> tuple[Branches, int] | None:
        store, operands = self._store, self._operands
        while done < len(operands) and type(deref(operands[done])) is int:
            done += 1
        if done == len(operands):
            return None
        variable = deref(operands[done])
        if rank := _RANKS.get(self._options.selection):
            unbound = [operand for operand in map(deref, operands[done:]) if type(operand) is Var]
            variable = min(unbound, key=partial(rank, store))
            if store.observer:
                least = rank(store, variable)
                best = [other for other in unbound if rank(store, other) == least]
                store.observer.tied(store, self._options.selection, best)
        return self._split(variable, store.domains[variable]), done

    def _split(self, variable: Var, domain: Domain) -> Branches:
        low, high, is_up = domain[0], domain[-1] - 1, self._options.order == "up"
        if self._options.branching == "enum":
            each = values(domain) if is_up else (-value for value in values(negated(domain)))
            return (Choice(variable, "=", value) for value in each)
        if self._options.branching == "step":
            return (Choice(variable, r, low if is_up else high) for r in ("=", "#\\="))
        middle = min((low + high + (low + high < 0)) // 2, high - 1)  # rounded towards 0
        return (Choice(variable, r, middle) for r in (("#=<", "#>") if is_up else ("#>", "#=<")))


def _net_changes(entries: list[Any]) -> list[Any]:
    """Return a stretch of the trail with one entry for each thing that it changes.

    Each solution undoes and redoes the trail, so one that grew with every value tried would make
    the enumeration of a domain quadratic.
    """
    net: dict[object, Any] = {}
    for entry in entries:
        key = (id(entry.mapping), entry.key) if type(entry) is Assignment else entry
        if key in net:
            entry.old = net[key].old
        net[key] = entry
    return [*net.values()]


def _choose(store: Store, choice: Choice) -> bool:
    variable, relation, value, _ = choice
    if relation == "#\\=":
        return store.settle(choice, store.exclude, variable, value)
    low = value if relation == "=" else value + 1 if relation == "#>" else INF
    high = SUP if relation == "#>" else value - 1 if relation == "#<" else value
    return store.settle(choice, store.clamp, variable, low, high)
