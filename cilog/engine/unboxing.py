"""Direct code that goes from one state's key to the next one's, and builds neither term.

In `move([A, 0], [0, A])` the clause itself gives both structures. So the plan for the call pattern
`move([GIVEN, GIVEN, ...], Next)` takes the constants of a key as its inputs, and its outputs can be
frozen in advance. This is unboxing by the worker/wrapper transformation.
"""

from collections.abc import Callable, Iterator
from operator import itemgetter
from typing import Any

from cilog.engine.compiler.direct.kinds import Kind
from cilog.engine.compiler.direct.patterns import GIVEN
from cilog.engine.compiler.direct.plan import Let, Plan, Succeed, steps_in
from cilog.engine.compiler.direct.program import Program
from cilog.engine.compiler.direct.runtime import Caution
from cilog.terms.frozen import Frozen, Opening, freeze, is_flat, thaw
from cilog.terms.model import Term, Text, Var, new_var
from cilog.terms.walk import substitute, variables

MAX_PARTS = 100  # of a key


def unboxed(
    program: Program, general: Plan, caution: Caution, sample: Any
) -> Callable[[Frozen], Iterator[Any] | None] | None:
    """Return a function from a key to its frozen answers, or to None if it is unlike the sample.

    There is no such function unless every output is a structure of constants that a clause shows.
    """
    predicate = general.predicate
    if not predicate or all(clause.is_row for clause in predicate.clauses):
        return None
    if is_flat(sample) or (size := len(sample)) > MAX_PARTS:
        return None
    fixed = [n for n, part in enumerate(sample) if type(part) is Opening]
    fixed += [n + 1 for n in fixed if sample[n].size > 0]  # the names of compounds
    if len(constants := [n for n in range(size) if n not in fixed]) < 2:
        return None
    state = thaw(tuple(part if n in fixed else GIVEN for n, part in enumerate(sample)))
    plan = program.plan_for(predicate, ("call", state, *(new_var() for _ in general.wanted)))
    if plan.refusal:
        return None
    _freeze_outputs(plan)
    each, kinds = program.function(plan, Kind.ATOMIC, True, caution)
    if max(kinds) > Kind.FLAT:
        return None
    structure_of, constants_of = itemgetter(*fixed), itemgetter(*constants)
    structure = structure_of(sample)

    def answers(key: Frozen) -> Any:
        if type(key) is tuple and len(key) == size and structure_of(key) == structure:
            return each(*constants_of(key), 0)
        return None

    return answers


def _freeze_outputs(plan: Plan) -> None:
    """Change a plan in place. No clause calls it, as a call gives a known argument whole."""
    steps = list(steps_in(plan.body))
    built = {step.results[0]: step.terms[0] for step in steps if isinstance(step, Let)}
    for step in steps:
        if isinstance(step, Succeed):
            outputs = (
                built.get(term) or term if type(term) is Var else term for term in step.terms
            )
            step.terms = tuple(map(_key_with_locals, outputs))


def _key_with_locals(term: Term) -> Term:
    """Return what a term's key will be, provided that its locals hold constants."""
    if type(term) is tuple and type(term[0]) is Opening:  # an earlier search has frozen it
        return term
    stand_ins = {local: Text("") for local in variables(term)}
    local_of = {id(constant): local for local, constant in stand_ins.items()}
    key: Any = freeze(substitute(term, stand_ins))
    return term if is_flat(key) else tuple(local_of.get(id(part), part) for part in key)
