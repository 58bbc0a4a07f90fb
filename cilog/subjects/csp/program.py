"""The program's `domain/2` and `constraint/2`, checked, as a problem over frozen terms."""

from collections.abc import Collection, Hashable, Iterable
from difflib import get_close_matches

from cilog.engine.run import Context
from cilog.errors import GoalError
from cilog.library.arguments import is_nil, refusal, shown
from cilog.subjects.csp.problem import (
    Choice,
    Constraint,
    Problem,
    Relation,
    Value,
    Variable,
    all_different,
)
from cilog.terms.frozen import freeze, thaw
from cilog.terms.model import (
    Key,
    Term,
    deref,
    has_functor,
    is_callable,
    key_of,
    make_list,
    split_list,
)
from cilog.terms.unify import unifiable
from cilog.terms.walk import copy, substitute, subterms, variables, variant_key

CAPITALS = "A name that starts with a capital is a logical variable. Write wa, not WA."
DOMAIN = "A domain lists its values, as in domain(wa, [red, green, blue])."
RANGE = "For a range, write domain(x, Values) <- numlist(1, 9, Values)."
CONSTRAINT = "List the variables and name a relation, as in constraint([wa, nt], different)."


def program_problem(context: Context) -> Problem:
    """Return the problem that the program defines, or raise GoalError at its first fault."""
    program = _Program(context)
    return Problem(program.domains, program.constraints())


def read_given(context: Context, items: list[Term], problem: Problem) -> list[Choice]:
    """Return the choices that the items of a list such as `[sa=blue]` stand for."""
    given = []
    for item in items:
        if not has_functor(item, "=", 2):
            raise refusal(item, "a given choice must be Variable=Value", "Write [sa=blue, q=red].")
        variable, value = freeze(item[1]), freeze(item[2])
        if variable is None or value is None:
            raise GoalError(f"the given choice {shown(item)} is not fully known", CAPITALS)
        if variable not in problem.domains:
            message = f"{shown(item[1])} is given a value, but has no domain"
            raise GoalError(message, _declare(variable, problem.domains))
        if value not in problem.domains[variable]:
            absent = f"{shown(item[2])} is not in the domain of {shown(item[1])}."
            context.hint(f"{absent} {_nearest(value, problem.domains[variable])}".strip())
        given.append((variable, value))
    return given


class _Program:
    """Calls the clauses, and checks what they give."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._database = context.store.database
        self._relations: dict[Hashable, Relation] = {}
        self.domains: dict[Variable, tuple[Value, ...]] = {}
        declarations = context.relation("domain", 0, 2)
        if declarations is None:
            raise GoalError(
                "a constraint problem needs domain/2, and the program has none",
                self._near_predicates(("domain", 2))
                + 'Declare each variable, as in domain(x, [1, 2]), or try "load australia."',
            )
        # A call may be run again from its start, so the reader keeps nothing itself.
        for variable, values in declarations.all(self._domain):
            if variable in self.domains:
                raise self._declared_twice(variable, values)
            self.domains[variable] = values
        self._is_flat = not any(tuple in map(type, values) for values in self.domains.values())

    def constraints(self) -> list[Constraint]:
        stated = self._context.relation("constraint", 0, 2)
        if stated is None:
            if near := self._near_predicates(("constraint", 2)):
                self._context.hint(
                    f"There is no constraint/2, so any values will do. {near}".strip()
                )
            return []
        # A constraint with two proofs is still one constraint.
        found = dict.fromkeys(stated.all(self._constraint))
        return [Constraint(scope, relation) for scope, relation in found]

    def _domain(self, name: Term, listed: Term) -> tuple[Variable, tuple[Value, ...]]:
        fact = ("domain", name, listed)
        variable = freeze(name)
        if variable is None:
            raise self._fault(fact, f"{shown(fact)} does not fully name its variable", CAPITALS)
        items, end = split_list(listed)
        values = tuple(dict.fromkeys(map(freeze, items)))
        if is_nil(end) and None not in values:
            return variable, values
        subject = f"the domain of {shown(name)} is {shown(listed)}"
        if not is_nil(end):
            raise self._fault(fact, f"{subject}, which is not a list", f"{DOMAIN}\n{RANGE}")
        repair = "Every value must be fully known. Write red, not Red."
        raise self._fault(fact, f"{subject}, which has a logical variable in it", repair)

    def _declared_twice(self, variable: Variable, values: tuple[Value, ...]) -> GoalError:
        fact = ("domain", thaw(variable), make_list([thaw(value) for value in values]))
        return self._fault(
            fact,
            f"the variable {shown(thaw(variable))} is declared twice",
            "domain/2 must give one answer for each variable, with all its values in one list.\n"
            "To narrow a domain, add a constraint on that variable alone.",
            latest=True,
        )

    def _constraint(self, listed: Term, goal: Term) -> tuple[tuple[Variable, ...], Relation]:
        fact = ("constraint", listed, goal := deref(goal))
        items, end = split_list(listed)
        if not is_nil(end):
            raise self._fault(fact, f"{shown(fact)} does not have a list of variables", CONSTRAINT)
        scope = tuple(map(freeze, items))
        for item, variable in zip(items, scope, strict=True):
            if variable is None:
                message = f"{shown(fact)} does not fully name its variables"
                raise self._fault(fact, message, CAPITALS)
            if variable not in self.domains:
                message = f"{shown(fact)} uses {shown(item)}, which has no domain"
                raise self._fault(fact, message, _declare(variable, self.domains))
        if not is_callable(goal):
            raise self._fault(fact, f"{shown(fact)} does not name a relation", CONSTRAINT)
        name = freeze(goal)
        key = (name is None, variant_key(goal) if name is None else name, len(scope))
        if key not in self._relations:
            self._relations[key] = self._relation(fact, copy(goal), len(scope))
        return scope, self._relations[key]

    def _relation(self, fact: Term, goal: Term, values: int) -> Relation:
        name = freeze(substitute(goal, dict.fromkeys(variables(goal), "_")))
        called = self._context.relation(goal, values, 0)
        is_ours = called is None or not called.is_users
        if is_ours and (name == "all_different" or (name == "different" and values == 2)):
            return all_different(name)
        if called is None:
            raise self._undefined(fact, goal, values)
        if self._is_flat:  # so each value is its own term
            return Relation(name, called.holds)
        return Relation(name, lambda *frozen: called.holds(*map(thaw, frozen)))

    def _undefined(self, fact: Term, goal: Term, values: int) -> GoalError:
        name, own = key_of(goal)
        needed = f"{shown(name)}/{own + values}"
        scope = [freeze(item) for item in split_list(fact[1])[0]]
        if own and any(freeze(part) in scope for part in list(subterms(goal))[1:]):
            arguments = ", ".join(f"V{number}" for number in range(1, values + 1))
            return self._fault(
                fact,
                f"{shown(fact)} has a formula where the name of a relation belongs",
                f"Write constraint({shown(fact[1])}, fits), and define the relation on the values, "
                f"in that order:\nfits({arguments}) <- ...\n"
                "For example, a = b+1 is fits(V1, V2) <- V1 =:= V2 + 1.",
            )
        return self._fault(
            fact,
            f"{shown(fact)} needs {needed}, which is not defined",
            self._near_predicates((name, own + values), self._database.library.public_keys())
            + f"The value of each variable is added as an argument, so this calls {needed}.",
        )

    def _near_predicates(self, wanted: Key, library: Iterable[Key] = ()) -> str:
        """Return a line that suggests predicates like an undefined one, or nothing."""
        keys = sorted({*self._database.predicates, *self._database.functions, *library})
        near = []
        for name in get_close_matches(wanted[0], {name for name, _ in keys}, 2, 0.7):
            arities = [arity for other, arity in keys if other == name]
            if name == "all_different" or wanted[1] in arities:
                near.append(f"{shown(name)}/{wanted[1]}")
            else:
                near.append(f"{shown(name)}/{arities[0]}")
        return f"Did you mean {' or '.join(near)}?\n" if near else ""

    def _fault(self, fact: Term, message: str, repair: str, latest: bool = False) -> GoalError:
        """Return an error at the clause that gave a fact, if the heads are enough to tell which."""
        error, key = GoalError(message, repair), variant_key(fact)
        predicate = self._database.predicates.get(key_of(fact))
        found = [c for c in predicate.clauses if unifiable(copy(c.head), fact)] if predicate else []
        if stated := [clause for clause in found if variant_key(clause.head) == key]:
            error.position = stated[-1 if latest else 0].position
        elif len(found) == 1:
            error.position = found[0].position
        return error


def _declare(variable: Variable, declared: Collection[Variable]) -> str:
    """Return the repair for a variable that has no domain."""
    declaration = f"Declare each variable, as in domain({shown(thaw(variable))}, [1, 2, 3])."
    return f"{_nearest(variable, declared)}\n{declaration}".strip()


def _nearest(mistaken: Hashable, known: Collection[Hashable]) -> str:
    near = get_close_matches(shown(thaw(mistaken)), [shown(thaw(each)) for each in known], 1)
    return f"Did you mean {near[0]}?" if near else ""
