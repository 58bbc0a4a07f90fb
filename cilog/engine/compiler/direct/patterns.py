"""Call patterns: what a call's arguments look like, apart from the values in them.

In `member(edge(A, To), Edges)`, with To free, the pattern is `member(edge(GIVEN, To), GIVEN)`. The
plan for it has two inputs and one output, and is a partial evaluation of the clauses.
"""

from collections.abc import Sequence

from cilog.engine.compiler.direct.closures import Closures
from cilog.engine.compiler.direct.matching import Stretch, is_small_constant
from cilog.engine.compiler.direct.plan import Plan, Refusal
from cilog.engine.predicate import Predicate
from cilog.terms.model import Float, Term, Var, new_var
from cilog.terms.walk import copy, occurrences, subterms, variables

GIVEN = object()
# A recursion can make its pattern grow for ever.
MAX_PATTERNS = 24  # of one predicate
MAX_PARTS = 40


def moded(predicate: Predicate, outputs: frozenset[int]) -> Term:
    """Return the pattern in which each whole argument is an input or an output."""
    return ("call", *(new_var() if p in outputs else GIVEN for p in range(predicate.key[1])))


def call_pattern(
    stretch: Stretch, callee: Predicate, arguments: Sequence[Term], caller: Plan
) -> tuple[Term, list[Term], Sequence[Term]]:
    """Return a call's pattern, the terms for its inputs, and those to match its outputs with."""
    if callee.is_table or not any(clause.body for clause in callee.clauses):
        # Facts have no cut, error or loop to tell that an argument is matched after the call.
        outputs = [position for position, term in enumerate(arguments) if stretch.free(term)]
        given = [term for position, term in enumerate(arguments) if position not in outputs]
        wanted = [stretch.resolved(arguments[position]) for position in outputs]
        return moded(callee, frozenset(outputs)), given, wanted
    given, parts = [], iter(range(MAX_PARTS + len(arguments)))

    def abstracted(term: Term) -> Term:
        if next(parts, None) is None:
            raise Refusal(f"it gives {callee.key[0]}/{callee.key[1]} a large, partly unknown term")
        if not stretch.free(term):
            given.append(term)
            return GIVEN
        if type(term) is tuple:
            return (term[0], *map(abstracted, term[1:]))
        return term if type(term) is Var else list(map(abstracted, term))

    # One constant could otherwise lead to another, and so to a plan for each step of the search.
    may_fold = all(map(variables, caller.arguments))
    pattern: Term = ("call",)
    for position, term in enumerate(map(stretch.resolved, arguments)):
        is_folded = may_fold and _is_folded(callee, position, term, caller)
        pattern += (term if is_folded else abstracted(term),)
    return pattern, given, variables(pattern)


def _is_folded(callee: Predicate, position: int, term: Term, caller: Plan) -> bool:
    """Say whether an argument is a constant for which the callee gets a plan of its own.

    Such are a structure that a lone clause takes apart, and the atom that ends a recursion over
    a structure that is known, as `true` does a meta-interpreter's.
    """
    if type(term) is str:
        return callee is caller.predicate and type(caller.arguments[position]) is not Var
    if len(callee.clauses) != 1 or type(term) not in (tuple, list) or not is_small_constant(term):
        return False
    if Float in map(type, subterms(term)):  # 0.0 and -0.0 would share a plan
        return False
    (clause,) = callee.clauses
    return type(clause.head[position + 1]) is type(term)


def new_plan(predicate: Predicate, pattern: Term, closures: Closures) -> Plan:
    """Return a plan that has no body yet, so that recursive calls can refer to it."""
    inputs: list[Var] = []

    def filled(part: Term) -> Term:
        if part is GIVEN:
            inputs.append(new_var())
            return inputs[-1]
        return type(part)(map(filled, part)) if type(part) in (tuple, list) else part

    wanted = variables(pattern := copy(pattern))
    _, *arguments = filled(pattern)
    plan = Plan(predicate.key[0], inputs, len(wanted))
    plan.predicate, plan.arguments, plan.wanted = predicate, arguments, wanted
    plan.closures = {arguments[position]: key for position, key in closures}
    return plan


def is_plain_output(argument: Term, plan: Plan) -> bool:
    """Say whether one of a plan's arguments is a variable with no value, which no other holds."""
    is_output = type(argument) is Var and argument in plan.wanted
    return is_output and occurrences(("call", *plan.arguments)).count(argument) == 1
