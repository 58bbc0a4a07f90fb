"""Analyses of the call graph: which plans can run, which recurse, and which have one answer."""

from collections.abc import Sequence

from cilog.engine.compiler.direct.plan import Apply, Call, Lookup, Plan, Step, Unpack, cuts, paths

# Python refuses more than 20 loops, or 100 indents, one inside another.
MAX_LOOPS = 16
MAX_NESTED_STEPS = 90


def analyse(plans: Sequence[Plan]) -> None:
    """Fill in what is known of new plans. It is quickest if callees come before their callers."""
    callees = {plan: list(dict.fromkeys(call.plan for call in plan.calls)) for plan in plans}
    for plan in plans:
        plan.reachable = _reachable(plan, callees)
    # Each plan is taken to have one answer until it is seen to have more: a greatest fixpoint.
    while [plan for plan in plans if plan.is_semidet and _is_found_to_branch(plan)]:
        pass
    for plan in plans:
        plan.is_linear = all(
            sum(isinstance(step, Call) and plan in step.plan.reachable for step in steps) < 2
            for steps in _open_steps(plan)
        )
        if _is_too_nested(plan):
            plan.refusal = plan.refusal or "it has a very long clause"
    # The plans of one recursion are optimistic together, or each level would need a generator.
    for plan in [plan for plan in plans if not plan.is_linear]:
        for other in plan.reachable:
            other.is_linear &= other.is_semidet or plan not in other.reachable
    for plan in [plan for plan in plans if not plan.refusal]:
        if refused := [other for other in callees[plan] if not _can_run(other)]:
            key = refused[0].predicate and refused[0].predicate.key
            plan.refusal = f"it calls {key[0]}/{key[1]}" if key else "it calls general code"


def enumerates(step: Step) -> bool:
    """Say whether a step can succeed more than once."""
    if isinstance(step, Lookup):
        return step.unique is None
    if isinstance(step, Apply):
        return step.many
    return type(step) is Call and not step.plan.is_semidet


def _can_run(plan: Plan) -> bool:
    return not plan.refusal and not any(other.refusal for other in plan.reachable)


def _reachable(plan: Plan, callees: dict[Plan, list[Plan]]) -> set[Plan]:
    found: set[Plan] = set()
    pending = list(callees[plan])
    while pending:
        if (callee := pending.pop()) not in found:
            found.add(callee)
            if callee.reachable or callee not in callees:
                found |= callee.reachable
            else:
                pending += callees[callee]
    return found


def _open_steps(plan: Plan) -> list[list[Step]]:
    """For each way to succeed, return the steps that still have alternatives then."""
    ways = []
    for path in paths(plan.body):
        steps: list[Step] = []
        for step, is_open in path:
            if cuts(step):
                steps = []
            elif is_open or enumerates(step):
                steps.append(step)
        ways.append(steps)
    return ways


def _is_found_to_branch(plan: Plan) -> bool:
    plan.is_semidet = plan.answers.most == 1 if plan.answers else not any(_open_steps(plan))
    return not plan.is_semidet


def _is_too_nested(plan: Plan) -> bool:
    pending = [(plan.body, 0, 0)]
    while pending:
        body, steps, loops = pending.pop()
        steps += len(body) + 2 * sum(
            isinstance(one, Unpack) and one.name is not None for one in body
        )
        loops += sum(map(enumerates, body))
        if steps > MAX_NESTED_STEPS or loops > MAX_LOOPS:
            return True
        pending += ((branch, steps, loops) for branch in body[-1].branches)
    return False
