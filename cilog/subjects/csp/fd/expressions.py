"""Turns arithmetic expressions and reified formulas into sums and propagators.

A nonlinear subexpression gets an auxiliary variable, and so does the truth of a subformula.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

from cilog.errors import GoalError
from cilog.library.arguments import shown
from cilog.subjects.csp.fd.changes import Operand, Wipeout
from cilog.subjects.csp.fd.domains import BOOLEANS, read_domain
from cilog.subjects.csp.fd.linear import (
    Relation,
    Sum,
    Terms,
    impose_linear,
    impose_unequal,
    truth,
)
from cilog.subjects.csp.fd.nonlinear import DIVISIONS, OPERATIONS, Absolute, Function
from cilog.subjects.csp.fd.reified import ReifiedLinear, ReifiedMembership
from cilog.subjects.csp.fd.store import Store
from cilog.terms.cycles import is_cyclic
from cilog.terms.model import Float, Key, Term, Var, deref, has_functor

DEEP = 100_000  # parts of a term that wait, at which it is tested for a cycle

Value: TypeAlias = Any  # an int or a Sum

# `Left name Right` means `sign * (Left - Right) + offset RELATION 0`.
COMPARISONS = {
    "#=": (1, 0, Relation.EQUAL),
    "#\\=": (1, 0, Relation.UNEQUAL),
    "#=<": (1, 0, Relation.AT_MOST),
    "#<": (1, 1, Relation.AT_MOST),
    "#>=": (-1, 0, Relation.AT_MOST),
    "#>": (-1, 1, Relation.AT_MOST),
}
# Of two truth values, `P name Q` means `a*P + b*Q + offset RELATION 0`.
CONNECTIVES = {
    "#/\\": (-1, -1, 2, Relation.AT_MOST),
    "#\\/": (-1, -1, 1, Relation.AT_MOST),
    "#\\": (1, 1, -1, Relation.EQUAL),
    "#==>": (1, -1, 0, Relation.AT_MOST),
    "#<==": (-1, 1, 0, Relation.AT_MOST),
    "#<==>": (1, -1, 0, Relation.EQUAL),
}
_ARITHMETIC = {(name, 2) for name in ("+", "-", *OPERATIONS)} | {
    (name, 1) for name in ("-", "abs", "?", "#")
}
_LOGICAL = {(name, 2) for name in CONNECTIVES} | {("#\\", 1)}


def _fold(
    term: Term, inner: set[Key], leaf: Callable[[Term], Value], apply: Callable[..., Value]
) -> Value:
    """Evaluate a term from the bottom up. `apply` is given a name and its arguments' values."""
    pending: list[Any] = [term]
    done: list[Value] = []
    while pending:
        part = pending.pop()
        if part is None:
            name, arity = pending.pop()
            done[-arity:] = [apply(name, *done[-arity:])]
        elif type(part := deref(part)) is tuple and (key := (part[0], len(part) - 1)) in inner:
            pending += (key, None, *part[:0:-1])
            if DEEP <= len(pending) < DEEP + 3 and is_cyclic(term):
                raise GoalError("a constraint cannot be a term that contains itself")
        else:
            done.append(leaf(part))
    return done[0]


def add(left: Value, right: Value, factor: int = 1) -> Value:
    """Return `left + factor * right`. Either may be reused for the result."""
    if type(right) is int:
        if type(left) is int:
            return left + factor * right
        left.constant += factor * right
        return left
    if type(left) is int:
        return right.scaled(factor, left)
    if factor == 1 and len(right.terms) > len(left.terms):
        left, right = right, left
    for variable, a in right.terms.items():
        left.terms[variable] = left.terms.get(variable, 0) + factor * a
    left.constant += factor * right.constant
    return left


def as_sum(value: Value) -> Sum:
    return Sum({}, value) if type(value) is int else value


def as_value(operand: Operand) -> Value:
    return operand if type(operand) is int else Sum({operand: 1})


def as_operand(store: Store, value: Value) -> Operand:
    """Return an integer or a variable that equals a value."""
    terms, constant = as_sum(value).current()
    if not terms:
        return constant
    if not constant and list(terms.values()) == [1]:
        return next(iter(terms))
    result = store.auxiliary()
    impose_linear(store, Sum({**terms, result: -1}, constant), Relation.EQUAL)
    return result


def read_operand(term: Term) -> Operand:
    """Check that a term is an integer or a variable."""
    term = deref(term)
    if type(term) is int or type(term) is Var:
        return term
    repair = None
    if type(term) is tuple and (term[0], len(term) - 1) in _ARITHMETIC:
        repair = f"Give the expression a variable of its own first: V #= {shown(term)}."
    elif type(term) is list:
        repair = "For a list of variables use ins, and join a list of lists with append/2."
    message = f"this constraint needs an integer or a variable, but got {shown(term)}"
    raise GoalError(message, repair, formal=("type_error", "integer", term))


def _not_an_expression(term: Term) -> GoalError:
    repair = "Use integers, variables, +, -, *, //, div, mod, rem, ^, abs, min and max."
    if has_functor(term, "/", 2):
        repair = "Write // for division that truncates, or multiply both sides by the divisor."
    elif type(term) is Float:
        repair = "These constraints are over integers only."
    formal = ("domain_error", "clpfd_expression", term)
    return GoalError(f"{shown(term)} is not an integer expression", repair, formal=formal)


class Expressions:
    """Reads the expressions of one comparison.

    A division by 0 or a negative power has no value, which makes its comparison false. If that is
    reified, `conditions` gathers the truth values that say each such operation is defined.
    """

    def __init__(self, store: Store, is_reified: bool = False) -> None:
        self._store, self._is_reified = store, is_reified
        self.conditions: list[Value] = []

    def value(self, term: Term) -> Value:
        """Return an expression's value. Its variables are the program's own."""
        if total := _flattened([(term, 1)]):
            _declare(self._store, total.terms)
            return total if total.terms else total.constant
        return _fold(term, _ARITHMETIC, self._leaf, self._apply)

    def compared(self, name: str, left: Term, right: Term) -> tuple[Sum, Relation]:
        """Return a comparison as a linear constraint."""
        sign, offset, relation = COMPARISONS[name]
        first, second = self.value(left), self.value(right)
        difference = add(first, second, -1) if sign > 0 else add(second, first, -1)
        return as_sum(add(difference, offset)), relation

    def _leaf(self, term: Term) -> Value:
        if type(term) is int:
            return term
        if type(term) is Var:
            return Sum({self._store.declared(term): 1})
        raise _not_an_expression(term)

    def _apply(self, name: str, left: Value, right: Value = None) -> Value:
        store = self._store
        if right is None:
            if name != "abs":
                return add(0, left, -1) if name == "-" else left
            if type(left) is int:
                return abs(left)
            store.add(Absolute(as_operand(store, left), result := store.auxiliary()))
            return as_value(result)
        if name in ("+", "-"):
            return add(left, right, 1 if name == "+" else -1)
        if name == "*" and int in (type(left), type(right)):
            return add(0, right, left) if type(left) is int else add(0, left, right)
        x, y = as_operand(store, left), as_operand(store, right)
        if self._is_reified:
            y = self._made_total(name, x, y)
        if type(x) is int and type(y) is int:
            if (value := OPERATIONS[name].apply(x, y)) is None:
                raise Wipeout
            return value
        store.add(Function(OPERATIONS[name], x, y, result := store.auxiliary()))
        return as_value(result)

    def _made_total(self, name: str, x: Operand, y: Operand) -> Operand:
        """Return a right operand that is `y` where the operation is defined, and else harmless."""
        store = self._store
        if name in DIVISIONS:
            defined = reified(store, as_sum(as_value(y)), Relation.UNEQUAL)
            self.conditions.append(as_value(defined))
            return as_operand(store, add(add(as_value(y), 1), as_value(defined), -1))
        if name == "^" and store.domain(y)[0] < 0:
            natural = reified(store, as_sum(add(0, as_value(y), -1)), Relation.AT_MOST)
            unit = reified(store, as_sum(add(self._apply("abs", as_value(x)), -1)), Relation.EQUAL)
            defined = reified(store, *_connected("#\\/", as_value(natural), as_value(unit)))
            self.conditions.append(as_value(defined))
            return as_operand(store, self._apply("*", as_value(y), as_value(defined)))
        return y


def reified(store: Store, total: Sum, relation: Relation) -> Operand:
    """Return the truth value of a linear constraint."""
    if (holds := truth(store, total, relation)) is not None:
        return int(holds)
    store.add(ReifiedLinear(flag := store.auxiliary(BOOLEANS), total, relation))
    return flag


def _connected(name: str, left: Value, right: Value) -> tuple[Sum, Relation]:
    a, b, offset, relation = CONNECTIVES[name]
    return as_sum(add(add(offset, left, a), right, b)), relation


def _flattened(parts: list[tuple[Term, int]], constant: int = 0) -> Sum | None:
    """Add up multiples of terms that are plainly linear. This is quick, and needs no store."""
    terms: Terms = {}
    for part, factor in parts:
        while type(part) is Var and part.ref is not None:
            part = part.ref
        if type(part) is int:
            constant += factor * part
        elif type(part) is Var:
            terms[part] = terms.get(part, 0) + factor
        elif type(part) is not tuple or len(part) != 3 or len(parts) > DEEP:
            return None
        elif (name := part[0]) == "+" or name == "-":
            parts += (part[1], factor), (part[2], factor if name == "+" else -factor)
        else:
            x, y = deref(part[1]), deref(part[2])
            if name == "*" and (type(x) is int or type(y) is int):
                parts.append((y, factor * x) if type(x) is int else (x, factor * y))
            elif type(x) is int and type(y) is int and name in OPERATIONS:
                parts.append((OPERATIONS[name].apply(x, y), factor))
            else:
                return None
    return Sum(terms, constant)


def linear_form(goal: Term) -> Sum | None:
    """Return the sum that a comparison relates to 0, if it is plainly linear."""
    sign, offset, _ = COMPARISONS[goal[0]]
    return _flattened([(goal[1], sign), (goal[2], -sign)], offset)


def _declare(store: Store, terms: Terms) -> None:
    for variable in terms:
        if variable not in store.origins:
            store.declared(variable)


def disequations(goal: Term) -> tuple[Terms, list[int]] | None:
    """Return `#\\=` as linear terms in several variables, and constants that they must not cancel.

    `abs(Sum) #\\= N` has two, which remove values that an auxiliary variable's bounds would not.
    """
    left, right = deref(goal[1]), deref(goal[2])
    if type(left) is int:
        left, right = right, left
    if type(right) is int and right >= 0 and has_functor(left, "abs", 1):
        inside = left[1]
        if type(inside) is tuple and len(inside) == 3 and inside[0] == "-":  # a distance
            x, y = deref(inside[1]), deref(inside[2])
            if type(x) is type(y) is Var and x is not y:
                return {x: -1, y: 1}, [right, -right]
        total = _flattened([(inside, 1)])
        constants = [total.constant - right, total.constant + right] if total else []
    else:
        total = _flattened([(left, 1), (right, -1)])
        constants = [total.constant] if total else []
    if total and len(total.terms) > 1 and 0 not in total.terms.values():
        return total.terms, constants
    return None


def impose_comparison(store: Store, goal: Term, total: Sum | None = None) -> None:
    """Impose `Left #= Right` or one of its like. `total` is its linear form, if that is known."""
    if total:
        _declare(store, total.terms)
        impose_linear(store, total, COMPARISONS[goal[0]][2])
    elif goal[0] == "#\\=" and (form := disequations(goal)):
        impose_disequations(store, *form)
    else:
        impose_linear(store, *Expressions(store).compared(*goal))


def impose_disequations(store: Store, terms: Terms, constants: list[int]) -> None:
    """Impose what `disequations` gave. This narrows nothing, and wakes nothing."""
    _declare(store, terms)
    impose_unequal(store, terms, constants)


def impose_formula(store: Store, goal: Term) -> None:
    """Impose a formula of `#/\\`, `#==>` and their like."""

    def apply(name: str, left: Value, right: Value = None) -> Value:
        if right is None:
            return add(1, left, -1)
        return as_value(reified(store, *_connected(name, left, right)))

    whole = _fold(goal, _LOGICAL, lambda part: _truth_value(store, part), apply)
    impose_linear(store, as_sum(add(whole, -1)), Relation.EQUAL)


def _truth_value(store: Store, term: Term) -> Value:
    if type(term) is Var or (type(term) is int and term in (0, 1)):
        store.narrow(store.declared(term), BOOLEANS)
        return as_value(term)
    if has_functor(term, "in", 2):
        operand, domain = store.declared(read_operand(term[1])), read_domain(term[2])
        store.add(ReifiedMembership(flag := store.auxiliary(BOOLEANS), operand, domain))
        return as_value(flag)
    if type(term) is tuple and len(term) == 3 and term[0] in COMPARISONS:
        expressions = Expressions(store, is_reified=True)
        value = as_value(reified(store, *expressions.compared(*term)))
        for condition in expressions.conditions:
            value = as_value(reified(store, *_connected("#/\\", value, condition)))
        return value
    repair = "It can be 0, 1, a variable, `in`, a comparison such as #=, or a formula of those."
    if has_functor(term, ",", 2):
        repair = "Inside a formula, write #/\\ for `and`."
    formal = ("domain_error", "clpfd_reifiable_expression", term)
    raise GoalError(f"{shown(term)} has no truth value as a constraint", repair, formal=formal)
