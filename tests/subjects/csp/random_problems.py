"""Seeded random constraint problems, and what brute force says of them."""

from itertools import product
from random import Random

from cilog.subjects.csp.problem import Constraint, Problem, Relation, all_different

VALUES = range(5)


def random_problem(seed):
    """Any arity up to four, shared relations, repeated variables, and now and then no values."""
    random = Random(seed)
    names = [f"v{number}" for number in range(random.randint(1, 5))]
    sizes = [0] + [1] * 8 + [2, 3, 4] * 20
    domains = {name: tuple(random.sample(VALUES, random.choice(sizes))) for name in names}
    relations = {arity: [_relation(random, arity) for _ in range(2)] for arity in range(5)}
    constraints = []
    for _ in range(random.randint(0, 6)):
        arity = random.choice([0, 1, 1, *[2] * 8, 3, 3, 3, 4, 4])
        may_repeat = random.random() < 0.15 or arity > len(names)
        scope = random.choices(names, k=arity) if may_repeat else random.sample(names, arity)
        is_distinct = random.random() < (0.05 if may_repeat else 0.4)
        relation = all_different() if is_distinct else random.choice(relations[arity])
        constraints.append(Constraint(tuple(scope), relation))
    return Problem(domains, constraints)


def _relation(random, arity):
    density = random.choice([0.4, 0.7, 0.9])
    true = {values for values in product(VALUES, repeat=arity) if random.random() < density}
    return Relation(f"r{arity}", lambda *values: values in true)


def random_given(problem, seed):
    random = Random(seed)
    names = random.choices(list(problem.domains), k=random.randint(0, 2))
    return [(name, random.choice(problem.domains[name] or VALUES)) for name in names]


def holds(constraint, assignment):
    return constraint.relation.holds(*(assignment[name] for name in constraint.variables))


def assignments(domains):
    return [dict(zip(domains, values, strict=True)) for values in product(*domains.values())]


def brute_force(problem, given=()):
    """Return the solutions, in the order of the domains."""
    return [
        tuple(assignment.values())
        for assignment in assignments(problem.domains)
        if all(assignment[name] == value for name, value in given)
        and all(holds(constraint, assignment) for constraint in problem.constraints)
    ]


def narrowed(problem, given, applies):
    """Remove unsupported values, wherever `applies(constraint, variable)`, until none is left."""
    domains = {
        name: tuple(v for v in values if all(v == value for n, value in given if n == name))
        for name, values in problem.domains.items()
    }
    before = None
    while before != domains:
        before = dict(domains)
        for constraint in problem.constraints:
            scope = {name: domains[name] for name in constraint.variables}
            true = [each for each in assignments(scope) if holds(constraint, each)]
            if not scope and not true:
                return None
            for name in scope:
                if applies(constraint, name):
                    domains[name] = tuple(v for v in scope[name] if any(t[name] == v for t in true))
    return domains if all(domains.values()) else None
