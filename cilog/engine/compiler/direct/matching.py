"""Unification, done in advance: what is left for run time is to take inputs apart and test them."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import Any, TypeVar

from cilog.engine.compiler.direct.plan import FAIL, Let, Refusal, Same, Step, Unpack
from cilog.engine.predicate import index_key
from cilog.terms.model import ATOMIC, NIL, Float, Term, Var, name_of, new_var
from cilog.terms.walk import is_ground, is_larger, substitute, subterms, variables

MAX_PARTS = 120  # of a term with variables; Python's parser limits the nesting of brackets
MAX_UNPACKED_CONSTANT = 8  # parts; a larger one is compared whole

SomeStep = TypeVar("SomeStep", bound=Step)


class Locals:
    """The variables that have values at run time, and the tests that the clauses can share."""

    def __init__(self) -> None:
        self.all: set[Var] = set()
        self.closures: dict[Var, Term] = {}  # the inputs whose functors the mode gives
        self._steps: dict[Hashable, Step] = {}

    def new(self, like: Term = None) -> Var:
        """Return a local, named after the term that it stands for if that is a variable."""
        self.all.add(local := new_var(name_of(like) if type(like) is Var else None))
        return local

    def shared(self, step: SomeStep, *details: Hashable) -> SomeStep:
        """Return the first step that was made like this one. This is value numbering."""
        parts = subterms(("terms", *step.terms))
        key: Any = (type(step), *details, *map(_part_key, parts))
        earlier = self._steps.setdefault(key, step)
        assert isinstance(earlier, type(step))
        return earlier


class Stretch:
    """The steps of a clause so far, and what each of its variables is by then.

    A variable stands for a term over locals and free variables, or is itself still free.
    """

    def __init__(self, local: Locals) -> None:
        self.local = local
        self.values: dict[Var, Term] = {}
        self._wholes: dict[Any, Var] = {}  # the locals that have been taken apart, by parts
        self.steps: list[Step] = []

    def fork(self, is_apart: bool = False) -> Stretch:
        """Begin a branch, or a function of its own, which sees only the locals that it names."""
        other = Stretch(self.local)
        other.values, other._wholes = dict(self.values), {} if is_apart else dict(self._wholes)
        return other

    @property
    def has_failed(self) -> bool:
        return FAIL[0] in self.steps

    def resolved(self, term: Term) -> Term:
        while type(term) is Var and term in self.values:
            term = self.values[term]
        if type(term) is tuple or type(term) is list:
            while found := {v: self.values[v] for v in variables(term) if v in self.values}:
                if is_larger(term := substitute(term, found), 100 * MAX_PARTS):
                    raise Refusal("it has a very large term")
        return term

    def free(self, term: Term) -> list[Var]:
        """Return the variables in a term that have no value yet."""
        term = self.resolved(term)
        inside = variables(term) if _parts(term) else [term] * (type(term) is Var)
        return [variable for variable in inside if variable not in self.local.all]

    def read(self, terms: Iterable[Term]) -> list[Term]:
        """Return terms whose values are needed now."""
        resolved = [self.resolved(term) for term in terms]
        for term in resolved:
            if free := self.free(term):
                raise Refusal(f"{name_of(free[0]) or 'a variable'} is used before it has a value")
            if _parts(term) and is_larger(term, MAX_PARTS) and not is_ground(term):
                raise Refusal("it has a very large term")
        return resolved

    def passed(self, terms: Iterable[Term]) -> list[Term]:
        """Return terms to hand on, in which what was taken apart is not built again."""
        return list(map(self._reused, self.read(terms)))

    def _reused(self, term: Term) -> Term:
        if not self._wholes or not _parts(term) or is_ground(term):
            return term
        term = type(term)(map(self._reused, term))
        is_flat = not any(map(_parts, term))
        return self._wholes.get((type(term), *term), term) if is_flat else term

    def unify(self, lefts: Iterable[Term], rights: Iterable[Term]) -> None:
        """Unify pairs of terms. Shapes are tested before their parts, as clauses share them."""
        pending = list(zip(lefts, rights, strict=True))[::-1]
        wholes = {left for left, _ in pending if type(left) is Var}
        tests: list[Step] = []
        while pending and not self.has_failed:
            left, right = sorted(map(self.resolved, pending.pop()), key=self._rank)
            if left is right:
                continue
            if type(left) is not Var:
                if index_key(left) != index_key(right):
                    self.steps += FAIL
                pending += zip(_parts(left)[::-1], _parts(right)[::-1], strict=False)
            elif left not in self.local.all:
                self._bind(left, right)
            elif _parts(right) and not _is_large_constant(right):
                pending += zip(self.unpack(left, right)[::-1], _parts(right)[::-1], strict=True)
            else:
                is_early = type(right) in ATOMIC and (right == NIL or left in wholes)
                (self.steps if is_early else tests).append(self.local.shared(Same([left, right])))
        self.steps += [] if self.has_failed else tests

    def unpack(self, local: Var, pattern: Term) -> tuple[Var, ...]:
        """Test that a local has a pattern's functor, and return locals for its arguments."""
        name = pattern[0] if type(pattern) is tuple else None
        step = Unpack(local, name, [self.local.new(part) for part in _parts(pattern)])
        self.steps.append(step := self.local.shared(step, index_key(pattern)))
        self._wholes[type(pattern), *([] if name is None else [name]), *step.results] = local
        return step.results

    def _rank(self, term: Term) -> int:
        return 2 if type(term) is not Var else int(term in self.local.all)

    def _bind(self, variable: Var, term: Term) -> None:
        free = self.free(term)
        if variable in free:
            raise Refusal("a term in it contains itself")
        if _parts(term) and not free and not is_ground(term):
            self.steps.append(step := Let(self.passed([term]), [self.local.new(variable)]))
            term = step.results[0]
        self.values[variable] = term


def _part_key(part: Term) -> Hashable:
    if type(part) is Float:
        return (part.value.hex(),)  # 0.0 and -0.0 unify, but arithmetic can tell them apart
    return part if type(part) is Var else index_key(part)


def _parts(term: Term) -> Term:
    return term[1:] if type(term) is tuple else term if type(term) is list else ()


def _is_large_constant(term: Term) -> bool:
    return is_larger(term, MAX_UNPACKED_CONSTANT) and is_ground(term)


def is_small_constant(term: Term) -> bool:
    return not is_larger(term, MAX_PARTS) and is_ground(term)
