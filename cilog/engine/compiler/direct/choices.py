"""Clause selection: cuts that change nothing, and tests that clauses can share.

A cut is green if the clauses that it discards would all have failed, with no error on the way.
With green cuts in place, a predicate whose clauses exclude each other is plainly deterministic.
"""

from collections.abc import Sequence
from itertools import groupby, pairwise, takewhile

from cilog.engine.compiler.direct.plan import (
    FAIL,
    Body,
    Call,
    Choice,
    Commit,
    Compare,
    Descend,
    Different,
    Evaluate,
    Expect,
    Ground,
    Negation,
    Same,
    Step,
    Unpack,
)
from cilog.engine.predicate import index_key
from cilog.terms.model import Term, Var
from cilog.terms.walk import identical, is_ground, variables

# The signs that `Left - Right` can have when a comparison holds.
SIGNS = {"<": {-1}, "=<": {-1, 0}, "=:=": {0}, ">=": {0, 1}, ">": {1}, "=\\=": {-1, 1}}


def selection(clauses: list[Body]) -> Body:
    """Return the body that tries these clauses."""
    body = _factored([_with_cut(body, clauses[n:]) for n, body in enumerate(clauses, 1)])
    if isinstance(body[0], Choice) and len(body[0].branches) == 2:
        base, (test, *rest) = body[0].branches
        if isinstance(base[0], Same) and isinstance(test, Unpack) and _contradicts(base[0], test):
            return (Choice([(test, Commit(), *rest), base]),)  # the recursive case is the usual one
    return body


def _guard(body: Body) -> list[Step]:
    return list(takewhile(_is_test, body))


def _is_test(step: Step) -> bool:
    tests = (Unpack, Same, Different, Compare, Evaluate, Ground, Negation, Descend)
    return isinstance(step, tests) or (type(step) is Call and not step.results)


def _with_cut(body: Body, later: Sequence[Body]) -> Body:
    """Put a cut after the shortest part of a clause's guard that rules out all the later ones."""
    guard, length = _guard(body), 0
    if not later:
        return body
    expected: list[Step] = []
    for other in later:
        found = _exclusion(guard, _guard(other))
        if found is None:
            return body
        length = max(length, found[0])
        expected += found[1]
    if isinstance(body[length], Commit):
        return body
    cut = Commit([step.plan for step in guard[:length] if isinstance(step, Call)])
    return (*body[:length], *dict.fromkeys(expected), cut, *body[length:])


def _exclusion(guard: list[Step], other: list[Step]) -> tuple[int, list[Step]] | None:
    """Return how much of a guard makes another fail, and what must be checked at run time."""
    needed = 0
    checks: list[Step] = []
    for test, following in zip(other, [*other[1:], None], strict=False):
        if isinstance(test, Ground):  # if the `~` had to wait, its clause would go on
            read = {
                v for one in guard if following and _negates(following, one) for v in _read(one)
            }
            if not read.issuperset(_read(test)):
                break
            checks.append(test)
            continue
        if test in guard:
            needed = max(needed, guard.index(test) + 1)
            continue
        for length, known in enumerate(guard, 1):
            if _contradicts(known, test):
                return max(needed, length), checks
            if isinstance(known, Same) and isinstance(test, Compare) and _is_strict(known, test):
                return max(needed, length), [Expect((test,))]  # they may not be numbers
        if not isinstance(test, Unpack | Same | Different):
            break  # it may give an error, which a cut would hide
    return None


def _read(step: Step) -> list[Var]:
    return variables(("terms", *step.terms))


def _is_strict(known: Same, test: Compare) -> bool:
    return _direction(known, test) != 0 and 0 not in SIGNS[test.builtin.key[0]]


def _contradicts(known: Step, test: Step) -> bool:
    """Say whether a test is sure to fail, without an error, once another has passed."""
    if _negates(known, test) or _negates(test, known):
        return True
    if isinstance(known, Compare) and isinstance(test, Compare):
        direction = _direction(known, test)
        signs = {direction * sign for sign in SIGNS[known.builtin.key[0]]}
        return direction != 0 and signs.isdisjoint(SIGNS[test.builtin.key[0]])
    if {type(known), type(test)} == {Same, Different}:
        return _direction(known, test) != 0
    if isinstance(known, Same) and isinstance(test, Compare):
        return _is_false(test, *known.terms)
    if isinstance(known, Compare) and isinstance(test, Same):
        is_apart = known.builtin.key[0] in ("<", ">") and _direction(known, test) != 0
        return is_apart or _is_false(known, *test.terms)
    functors = _functor(known), _functor(test)
    if not all(functors) or known.terms[0] is not test.terms[0]:
        return False
    if isinstance(known, Same) and isinstance(test, Same):
        return not identical(known.terms[1], test.terms[1])
    return functors[0] != functors[1]


def _is_complement(one: Step, other: Step) -> bool:
    """Say whether exactly one of two tests passes, so that the second need not be made."""
    if isinstance(one, Compare) and isinstance(other, Compare):
        signs = len(SIGNS[one.builtin.key[0]]) + len(SIGNS[other.builtin.key[0]])
        return signs == 3 and _contradicts(one, other)
    is_pair = {type(one), type(other)} == {Same, Different} and _contradicts(one, other)
    # A call that is sure to succeed must still be made, as it may do so more than once.
    return is_pair or _negates(other, one) or (_negates(one, other) and type(other) is not Call)


def _negates(negation: Step, test: Step) -> bool:
    if not isinstance(negation, Negation) or len(negation.condition) != 1:
        return False
    (negated,) = negation.condition
    if type(negated) is Call and type(test) is Call:
        return negated.plan is test.plan and all(map(identical, negated.terms, test.terms))
    return negated is test


def _direction(one: Step, other: Step) -> int:
    """Return 1 if two tests have the same operands, -1 if they are swapped, or else 0."""
    if all(map(identical, one.terms, other.terms)):
        return 1
    return -1 if all(map(identical, one.terms, other.terms[::-1])) else 0


def _is_false(test: Compare, local: Term, value: Term) -> bool:
    """Say whether a comparison is false when a local holds some constant."""
    left, right = (value if term is local else term for term in test.terms)
    if type(local) is not Var or type(left) is not int or type(right) is not int:
        return False
    is_about = any(term is local for term in test.terms)
    return is_about and (left > right) - (left < right) not in SIGNS[test.builtin.key[0]]


def _functor(step: Step) -> tuple[object] | None:
    """Return the index key of the local that a step has matched, in a tuple."""
    if isinstance(step, Unpack):
        return (list if step.name is None else (step.name, len(step.results) + 1),)
    if isinstance(step, Same) and type(step.terms[0]) is Var and is_ground(step.terms[1]):
        return (index_key(step.terms[1]),)
    return None


def _unchecked(body: Body) -> list[Step]:
    """Return a body without its checks for variables, which never fail."""
    return [step for step in body if not isinstance(step, Ground)]


def _factored(bodies: list[Body]) -> Body:
    """Do once the steps that neighbouring alternatives begin with. This makes a trie."""
    alternatives: list[Body] = []
    for _, run in groupby((body for body in bodies if body != FAIL), lambda body: body[0]):
        group = list(run)
        if len(group) == 1:
            alternatives += group
            continue
        columns = zip(*group, strict=False)
        length = len(list(takewhile(lambda same: len(set(same)) == 1, columns)))
        length = min(length, len(group[0]) - 1)
        alternatives.append((*group[0][:length], *_factored([body[length:] for body in group])))
    for n, (body, following) in enumerate(pairwise(alternatives), 1):
        (test, *rest), (other, *_) = _unchecked(body), _unchecked(following)
        if rest and isinstance(rest[0], Commit) and _is_complement(test, other):
            place = following.index(other)
            alternatives[n] = following[:place] + following[place + 1 :]
    return alternatives[0] if len(alternatives) == 1 else (Choice(alternatives),)
