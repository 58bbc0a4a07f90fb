"""Direct code that goes from one state's key to the next one's, and builds neither term.

In `move([A, 0], [0, A])` the clause itself gives both structures. So the plan for the call pattern
`move([GIVEN, GIVEN, ...], Next)` takes the constants of a key as its inputs, and its outputs can be
frozen in advance. This is unboxing by the worker/wrapper transformation.
"""

from collections.abc import Callable, Iterator, Sequence
from operator import itemgetter
from typing import Any
from weakref import WeakSet

from cilog.engine.compiler.direct.kinds import Kind
from cilog.engine.compiler.direct.patterns import GIVEN
from cilog.engine.compiler.direct.plan import Call, Collect, Let, Plan, Succeed, steps_in
from cilog.engine.compiler.direct.program import Program
from cilog.engine.compiler.direct.runtime import Caution
from cilog.terms.frozen import Frozen, Opening, freeze, is_flat, thaw
from cilog.terms.model import NIL, Term, Text, Var
from cilog.terms.walk import identical, occurrences, substitute, variables

MAX_PARTS = 100  # of a key

_GIVING_KEYS: WeakSet[Plan] = WeakSet()  # a plan must not change once it has been compiled


def unboxed(
    program: Program, general: Plan, caution: Caution, sample: Any, is_listed: bool
) -> Callable[[Frozen], Iterator[Any] | None] | None:
    """Return a function from a key to its frozen answers, or to None if it is unlike the sample.

    There is no such function unless every output is a structure of constants that a clause shows.
    With `is_listed`, the predicate must be one `findall`, and the answers are those of its goal.
    """
    if is_flat(sample) or (size := len(sample)) > MAX_PARTS:
        return None
    fixed = [n for n, part in enumerate(sample) if type(part) is Opening]
    fixed += [n + 1 for n in fixed if sample[n].size > 0]  # the names of compounds
    places = [n for n in range(size) if n not in fixed]
    state = thaw(tuple(part if n in fixed else GIVEN for n, part in enumerate(sample)))
    depth = int(is_listed and general.key is not None)
    rule = _collected(general) if is_listed else general
    if len(places) < 2 or not rule or not (plan := _worker(program, rule, [state])):
        return None
    _freeze_outputs(program, plan)
    each, kinds = program.function(plan, Kind.ATOMIC, True, caution)
    if max(kinds) > Kind.FLAT:
        return None
    structure_of, constants_of = itemgetter(*fixed), itemgetter(*places)
    structure = structure_of(sample)

    def answers(key: Frozen) -> Any:
        if type(key) is tuple and len(key) == size and structure_of(key) == structure:
            return each(*constants_of(key), depth)
        return None

    return answers


def _collected(plan: Plan) -> Plan | None:
    """Return the plan for `q`, if this one is `p(S, L) <- findall(T, q(S, T), L)`."""
    findall = _sole_call(plan)
    call = _sole_call(findall.plan) if type(findall) is Collect else None
    return call.plan if type(call) is Call else None


def _sole_call(plan: Plan) -> Any:
    """Return a plan's step, if it has just one, which has the plan's own input and output."""
    step, end = plan.body[0], plan.body[-1]
    if len(plan.body) != 2 or not isinstance(end, Succeed) or len(plan.inputs) != 1:
        return None
    is_same = identical(("f", *step.terms, *step.results), ("f", *plan.inputs, *end.terms))
    return step if is_same and len(step.terms) == 1 else None


def _worker(program: Program, plan: Plan, inputs: Sequence[Term]) -> Plan | None:
    """Return a plan like this one, for inputs that are patterns, of which one is a structure.

    It is ours to change: no clause calls it, as a call gives a known argument whole.
    """
    predicate = plan.predicate
    if not predicate or plan.closures or all(clause.is_row for clause in predicate.clauses):
        return None
    pattern = substitute(("call", *plan.arguments), dict(zip(plan.inputs, inputs, strict=True)))
    worker = program.plan_for(predicate, pattern)
    return None if worker.refusal else worker


def _freeze_outputs(program: Program, plan: Plan) -> None:
    """Make a plan give keys, and so the plans whose answers it passes on."""
    if plan in _GIVING_KEYS:
        return
    steps = list(steps_in(plan.body))
    built = {step.results[0]: step.terms[0] for step in steps if isinstance(step, Let)}

    def structure(term: Term) -> Term:
        return built.get(term) or term if type(term) is Var else term

    for body in (plan.body, *(branch for step in steps for branch in step.branches)):
        if isinstance(end := body[-1], Succeed):
            end.terms = tuple(_key_with_locals(structure(term)) for term in end.terms)
            if body[:-1] and type(call := body[-2]) is Call and not call.plan.is_recursive:
                _call_worker(program, call, list(map(structure, call.terms)))
    read = set(variables(("read", *(term for step in steps for term in step.terms))))
    for step in steps:
        if isinstance(step, Let) and step.results[0] not in read:
            step.terms = (NIL,)  # so the structure is not built
    _GIVING_KEYS.add(plan)


def _call_worker(program: Program, call: Call, terms: list[Term]) -> None:
    given = [local for term in terms for local in (occurrences(term) if _is_open(term) else [term])]
    patterns = [
        substitute(term, dict.fromkeys(variables(term), GIVEN)) if _is_open(term) else GIVEN
        for term in terms
    ]
    if any(map(_is_open, terms)) and (worker := _worker(program, call.plan, patterns)):
        _freeze_outputs(program, worker)
        call.plan, call.terms = worker, tuple(given)


def _is_open(term: Term) -> bool:
    """Say whether a term is a structure with locals in it."""
    return type(term) in (tuple, list) and bool(variables(term))


def _key_with_locals(term: Term) -> Term:
    """Return what a term's key will be, provided that its locals hold constants."""
    if type(term) is tuple and type(term[0]) is Opening:  # by a pass that Ctrl-C stopped
        return term
    stand_ins = {local: Text("") for local in variables(term)}
    local_of = {id(constant): local for local, constant in stand_ins.items()}
    key: Any = freeze(substitute(term, stand_ins))
    return term if is_flat(key) else tuple(local_of.get(id(part), part) for part in key)
