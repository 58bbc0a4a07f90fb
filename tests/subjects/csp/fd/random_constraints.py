"""Seeded random problems for library(clpfd), each with a test in Python for brute force."""

import operator
from itertools import pairwise, product

NAMES = "XYZ"


class Undefined(Exception):
    """A division by 0, or a power that is not an integer."""


def _truncated(x, y):
    return abs(x) // abs(y) * (1 if x * y > 0 else -1)


def _power(x, y):
    if y < 0 and abs(x) != 1:
        raise Undefined
    return x ** abs(y)


OPERATIONS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": _truncated,
    "div": operator.floordiv,
    "mod": operator.mod,
    "rem": lambda x, y: x - y * _truncated(x, y),
    "^": _power,
    "min": min,
    "max": max,
}
COMPARISONS = {
    "#=": operator.eq,
    "#\\=": operator.ne,
    "#<": operator.lt,
    "#=<": operator.le,
    "#>": operator.gt,
    "#>=": operator.ge,
}
CONNECTIVES = {
    "#/\\": operator.and_,
    "#\\/": operator.or_,
    "#\\": operator.xor,
    "#==>": operator.le,
    "#<==": operator.ge,
    "#<==>": operator.eq,
}


def operand(random):
    """Like each of these, return some text and its meaning as a function of the values."""
    if random.random() < 0.7:
        name = random.choice(NAMES)
        return name, lambda values: values[name]
    number = random.randint(-4, 4)
    return f"({number})", lambda values: number


def expression(random, depth):
    if not depth or random.random() < 0.25:
        return operand(random)
    text, value = expression(random, depth - 1)
    name = random.choice([*OPERATIONS, "+", "-", "abs", "negative"])
    if name == "abs":
        return f"abs({text})", lambda values: abs(value(values))
    if name == "negative":
        return f"(-({text}))", lambda values: -value(values)
    other, second = expression(random, 0 if name == "^" else depth - 1)
    written = f"{name}({text}, {other})" if name in ("min", "max") else f"({text} {name} {other})"
    return written, lambda values: OPERATIONS[name](value(values), second(values))


def comparison(random, depth):
    name = random.choice([*COMPARISONS])
    (left, first), (right, second) = expression(random, depth), expression(random, depth - 1)

    def holds(values):
        try:
            return COMPARISONS[name](first(values), second(values))
        except (Undefined, ZeroDivisionError):
            return False

    return f"({left} {name} {right})", holds


def membership(random, name, widest=4):
    low, high = random.randint(-widest, 1), random.randint(0, widest)
    lone = random.randint(-widest - 2, widest + 2)
    members = {*range(low, high + 1), lone}
    return f"({name} in ({low})..({high}) \\/ ({lone}))", lambda values: values[name] in members


def formula(random, depth):
    if not depth:
        if random.random() < 0.15:
            return membership(random, random.choice(NAMES))
        return comparison(random, random.choice([1, 1, 2]))
    text, holds = formula(random, depth - 1)
    if random.random() < 0.15:
        return f"(#\\ {text})", lambda values: not holds(values)
    name, (other, second) = random.choice([*CONNECTIVES]), formula(random, random.randrange(depth))
    return f"({text} {name} {other})", lambda v: CONNECTIVES[name](holds(v), second(v))


def global_constraint(random):
    (a, x), (b, y), (c, z), (d, w) = (operand(random) for _ in range(4))
    items, name = f"[{a}, {b}, {c}]", random.choice([*COMPARISONS])
    related, (i, j, k) = COMPARISONS[name], (random.randint(-3, 3) for _ in range(3))
    rows = [[random.randint(-2, 2) for _ in range(3)] for _ in range(40)]
    order, sign = random.choice([("<", -1), ("=", 0), (">", 1)])
    text, holds = random.choice(
        [
            (f"all_different({items})", lambda xs, n: len(set(xs)) == 3),
            (f"all_distinct([{a}, {b}, {c}, {d}])", lambda xs, n: len({*xs, n}) == 4),
            (f"sum({items}, {name}, {d})", lambda xs, n: related(sum(xs), n)),
            (
                f"scalar_product({[i, j, k]}, {items}, {name}, {d})",
                lambda xs, n: related(i * xs[0] + j * xs[1] + k * xs[2], n),
            ),
            (f"element({d}, [{a}, {b}], {c})", lambda xs, n: n in (1, 2) and xs[n - 1] == xs[2]),
            (f"tuples_in([{items}], {rows})", lambda xs, n: xs in rows),
            (
                f"global_cardinality({items}, [0-_, 1-{d}, 2-1, (-1)-_])",
                lambda xs, n: {*xs} <= {-1, 0, 1, 2} and (xs.count(1), xs.count(2)) == (n, 1),
            ),
            (f"chain({items}, #=<)", lambda xs, n: all(p <= q for p, q in pairwise(xs))),
            (f"circuit({items})", lambda xs, n: xs in ([2, 3, 1], [3, 1, 2])),
            (f"lex_chain([[{a}, {b}], [{c}, {d}]])", lambda xs, n: xs[:2] <= [xs[2], n]),
            (f"zcompare({order}, {a}, {d})", lambda xs, n: (xs[0] > n) - (xs[0] < n) == sign),
            (f"abs({a} - {b}) #\\= {i}", lambda xs, n: abs(xs[0] - xs[1]) != i),
            (f"abs({a} + {b} - 1) #\\= {i}", lambda xs, n: abs(xs[0] + xs[1] - 1) != i),
            (f"{a} #\\= {b} + ({i})", lambda xs, n: xs[0] != xs[1] + i),
            (f"2 * {a} #= 3 * {b} - {c}", lambda xs, n: 2 * xs[0] == 3 * xs[1] - xs[2]),
            (f"{a} = {d}", lambda xs, n: xs[0] == n),
        ]
    )
    return text, lambda values: holds([x(values), y(values), z(values)], w(values))


def problem(random, widest=4):
    """Return goals in a random order, and their solutions for X, Y and Z in ascending order."""
    parts = [membership(random, name, widest) for name in NAMES]
    span = range(-widest - 2, widest + 3)
    domains = [
        [n for n in span if holds({v: n})] for v, (_, holds) in zip(NAMES, parts, strict=True)
    ]
    for _ in range(random.randint(1, 3)):
        kind = random.randrange(3)
        parts.append(formula(random, 2 * kind) if kind < 2 else global_constraint(random))
    random.shuffle(parts)
    candidates = (dict(zip(NAMES, values, strict=True)) for values in product(*domains))
    solutions = [[*each.values()] for each in candidates if all(test(each) for _, test in parts)]
    return ", ".join(text for text, _ in parts), solutions
