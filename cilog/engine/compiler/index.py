"""Clause indexing: cheap tests on the arguments that tell which clauses are worth trying."""

from collections.abc import Iterable, Sequence, Set
from itertools import takewhile
from typing import TypeAlias

from cilog.engine.compiler.code import Code, Shape
from cilog.engine.compiler.inline import TYPE_TESTS, IntegerCode, is_comparison, is_type_test
from cilog.engine.compiler.steps import Compute, Differ, Rule
from cilog.engine.predicate import index_key
from cilog.terms.model import ATOMIC, Term, Var

Case: TypeAlias = dict[int, Shape]  # what is known of some arguments

# With this many clauses, a variable that is repeated or tested is worth a case of its own.
MANY_CLAUSES = 4
# Past this many different tests, leaving a choicepoint is cheaper than looking ahead.
MAX_LOOKAHEAD_TESTS = 16
COMPLEMENTS = ((" < ", " >= "), (" > ", " <= "), (" == ", " != "))


def cases_for(rules: Sequence[Rule], inputs: Sequence[int]) -> list[Case]:
    """Return the shapes of call that deserve code of their own. `{}` covers every call."""
    structured = [p for p in inputs if any(type(rule.head[p]) in (list, tuple) for rule in rules)]
    if structured and len(rules) > 1:
        position = min(structured, key=lambda p: sum(type(r.head[p]) is Var for r in rules))
        kinds = {type(rule.head[position]) for rule in rules}
        shapes = [Shape.LIST] * (list in kinds) + [Shape.COMPOUND] * (tuple in kinds)
        return [{position: shape} for shape in (*shapes, Shape.ATOMIC)]
    if len(rules) < 2:
        return [{}]
    case: Case = {}
    for rule in rules:
        patterns = [rule.head[position] for position in inputs]
        for position, pattern in zip(inputs, patterns, strict=True):
            if type(pattern) is Var and pattern in _compared(rule):
                case[position] = Shape.INTEGER
            elif type(pattern) in ATOMIC or (
                type(pattern) is Var
                and len(rules) >= MANY_CLAUSES
                and (patterns.count(pattern) > 1 or pattern in _told_from_constants(rule))
            ):
                case.setdefault(position, Shape.ATOMIC)
    return [dict(sorted(case.items()))]


def _compared(rule: Rule) -> list[Var]:
    return rule.steps[0].variables if rule.steps and is_comparison(rule.steps[0]) else []


def _tested(rule: Rule) -> list[Var]:
    """Return the variables that a rule's first step compares, or tests the type of."""
    is_typed = rule.steps and is_type_test(rule.steps[0])
    return rule.steps[0].variables if is_typed else _compared(rule)


def _told_from_constants(rule: Rule) -> list[Var]:
    """Return the X of each `X \\= constant` that a rule opens with."""
    opening = [step.arguments for step in takewhile(lambda s: isinstance(s, Differ), rule.steps)]
    return [left for left, right in opening if type(left) is Var and type(right) in ATOMIC]


def examined(rules: Sequence[Rule], inputs: Sequence[int]) -> list[int]:
    """Return the arguments that selectors look at, which are best dereferenced first."""
    return [
        position
        for position in inputs
        if any(
            type(rule.head[position]) is not Var or rule.head[position] in _tested(rule)
            for rule in rules
        )
    ]


class Selector:
    """Tests that bind nothing, and that a call must pass for a clause to apply."""

    def __init__(self, rule: Rule, number: int) -> None:
        self.rule = rule
        self.number = number
        self.exact: list[str] = []  # these decide, and need not be done again
        self.matched: set[int] = set()  # the arguments whose functors they match
        self.has_guard = False  # whether they include the first step
        self.partial: list[str] = []  # these can only rule the clause out

    @property
    def test(self) -> str:
        return " and ".join(self.exact + self.partial)


def selectors_for(
    code: Code, rules: Sequence[Rule], inputs: Sequence[int], case: Case
) -> list[Selector]:
    """Return a selector for each clause that can apply in a case."""
    return [
        _selector(code, Selector(rule, number), inputs, case)
        for number, rule in enumerate(rules)
        if all(_fits(rule.head[position], shape) for position, shape in case.items())
    ]


def _fits(pattern: Term, shape: Shape) -> bool:
    kinds: dict[Shape, Set[type]] = {
        Shape.LIST: {list},
        Shape.COMPOUND: {tuple},
        Shape.INTEGER: {int},
        Shape.ATOMIC: ATOMIC,
    }
    return type(pattern) is Var or type(pattern) in kinds[shape]


def _selector(code: Code, selector: Selector, inputs: Sequence[int], case: Case) -> Selector:
    first: dict[Var, int] = {}
    atomic = {p for p, shape in case.items() if shape in (Shape.ATOMIC, Shape.INTEGER)}
    for position in inputs:
        pattern, argument = selector.rule.head[position], f"a{position}"
        if type(pattern) is Var:
            earlier = first.setdefault(pattern, position)
            if earlier != position and {earlier, position} <= atomic:
                selector.exact.append(f"a{earlier} == {argument}")
                selector.matched.add(position)
        elif position in case:
            selector.exact += _outer_tests(code, pattern, argument)
            selector.matched.add(position)
        else:
            tests = _outer_tests(code, pattern, argument)
            if type(pattern) in (list, tuple):
                tests.insert(0, f"type({argument}) is {type(pattern).__name__}")
            selector.partial.append(f"({' and '.join(tests)} or type({argument}) is Var)")
    _selector_guard(selector, first, case)
    return selector


def _outer_tests(code: Code, pattern: Term, argument: str) -> list[str]:
    if type(pattern) is list:
        return []
    if type(pattern) is tuple:
        name = code.literal(pattern[0])
        return [f"{argument}[0] == {name}", f"len({argument}) == {len(pattern)}"]
    return [f"{argument} == {code.literal(pattern)}"]


def _selector_guard(selector: Selector, first: dict[Var, int], case: Case) -> None:
    # Only the first step is looked at: to skip a clause on a later one could hide an error.
    guard = selector.rule.steps[0] if selector.rule.steps else None
    if not isinstance(guard, Compute):
        return
    arguments = {variable: f"a{position}" for variable, position in first.items()}
    if is_type_test(guard) and (tested := arguments.get(guard.arguments[0])):
        holds = TYPE_TESTS[guard.builtin.key[0]].format(tested)
        selector.partial.append(f"({holds} or type({tested}) is Var)")  # which the head may bind
    if not is_comparison(guard):
        return
    shapes = {f"a{position}": shape for position, shape in case.items()}
    integers = IntegerCode(arguments, shapes, fixed=arguments.values())
    test = integers.comparison(guard.builtin.key[0], *guard.arguments)
    if test and integers.condition:
        selector.partial.append(f"(not ({integers.condition}) or {test})")
    elif test:
        selector.exact.append(test)
        selector.has_guard = True


def lookahead(current: Selector, later: Iterable[Selector], case: Case) -> str | None:
    """Return the test for whether a later clause may apply too: "" if one may always, or None."""
    later = [s for s in later if not _is_complement(current, s)]
    tests = dict.fromkeys(s.test for s in later if not _excludes(current.rule, s.rule, case))
    if not tests:
        return None
    if "" in tests or current.test in tests or len(tests) > MAX_LOOKAHEAD_TESTS:
        return ""
    return " or ".join(tests)


def _is_complement(one: Selector, other: Selector) -> bool:
    """Say whether two guards compare the same integers, so that exactly one of them holds."""
    if not (one.has_guard and other.has_guard):
        return False
    return any(
        first in one.exact[-1] and one.exact[-1].replace(first, second) == other.exact[-1]
        for pair in COMPLEMENTS
        for first, second in (pair, pair[::-1])
    )


def _excludes(one: Rule, other: Rule, case: Case) -> bool:
    pairs = ((one.head[position], other.head[position]) for position in case)
    return any(Var not in map(type, pair) and len(set(map(index_key, pair))) > 1 for pair in pairs)
