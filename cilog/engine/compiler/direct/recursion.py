"""Finds the calls that a function makes of itself, and that need no room on Python's stack.

A last call is a loop. So is one whose outputs only end lists that the clause returns: those cells
are made first, with a hole for the tail. This is tail recursion modulo cons. Any other linear
recursion is a loop down, which keeps what is needed on a stack, and then a loop back.
A generator that still has alternatives at a last call hands that call over to a driver.
"""

from typing import NamedTuple

from cilog.engine.compiler.direct.determinism import enumerates
from cilog.engine.compiler.direct.kinds import Kind, Variant
from cilog.engine.compiler.direct.plan import (
    Body,
    Call,
    Choice,
    If,
    Negation,
    Step,
    Succeed,
    cuts,
    paths,
    steps_in,
)
from cilog.terms.model import Term, Var, split_list
from cilog.terms.walk import variables


class Loops(NamedTuple):
    """The self-calls that become loops."""

    last: dict[Step, list[list[Term]]]  # with the items that go in front of each output
    stacked: dict[Step, Body]  # with the steps that follow

    @property
    def holes(self) -> list[int]:
        """The outputs that are built from the front."""
        return sorted({n for fronts in self.last.values() for n, one in enumerate(fronts) if one})


def loops_of(variant: Variant, is_generator: bool) -> Loops:
    """Return the loops of a variant's function."""
    sites = _last_chances(variant, variant.plan.body)
    found = {call: _fronts(call, rest) for call, rest in sites.items()}
    last = {call: fronts for call, fronts in found.items() if fronts is not None}
    every = [step for step, callee in variant.callees.items() if callee is variant]
    is_linear = len(every) == len(sites) and not any(
        enumerates(step) for rest in sites.values() for step in steps_in(rest)
    )
    if len(last) == len(sites) or is_generator or not is_linear or not variant.plan.is_semidet:
        return Loops(last, {})
    if any(step in sites for rest in sites.values() for step in steps_in(rest)):
        return Loops(last, {})
    plain = {call: fronts for call, fronts in last.items() if not any(fronts)}
    return Loops(plain, {call: rest for call, rest in sites.items() if call not in plain})


def is_lasting(variant: Variant) -> bool:
    """Say whether a generator's outputs are ground terms that its later answers leave alone."""
    reached = [variant]
    for one in reached:
        reached += set(one.callees.values()).difference(reached)
    refills = (not one.plan.is_semidet and loops_of(one, True).holes for one in reached)
    return max(variant.outputs) <= Kind.GROUND and not any(refills)


def handed_over(variant: Variant, loops: Loops) -> list[Step]:
    """Return the last calls of a generator that cannot be loops."""
    ends = (path[-2:] for path in paths(variant.plan.body) if len(path) > 1 and not loops.holes)
    return [
        call
        for (call, _), (end, _) in ends
        if type(call) is Call and variant.callees[call] is variant and call not in loops.last
        if _fronts(call, (end,)) == [[]] * len(call.results)
    ]


def kept_for(call: Step, rest: Body) -> list[Var]:
    """Return the locals that the steps after a call read, and that were made before it."""
    return [local for local in _live(rest) if local not in call.results]


def _live(body: Body) -> dict[Var, None]:
    """Return the locals that a body reads before it gives them values."""
    live: dict[Var, None] = {}
    for step in reversed(body):
        inner = [*step.branches]
        if isinstance(step, If):
            inner[0] = (*step.condition, *step.then)
        elif isinstance(step, Negation):
            inner.append(step.condition)
        live = {local: None for local in live if local not in step.results}
        live |= dict.fromkeys(variables(("read", *step.terms)))
        for branch in inner:
            live |= _live(branch)
    return live


def _last_chances(variant: Variant, whole: Body) -> dict[Step, Body]:
    """Return the self-calls whose failure is the function's, each with the steps after it."""
    sites: dict[Step, Body] = {}
    pending = [(whole, False)]
    while pending:
        body, is_open = pending.pop()
        for n, step in enumerate(body):
            if type(step) is Call and variant.callees[step] is variant and not is_open:
                sites[step] = body[n + 1 :]
            if enumerates(step) and not (type(step) is Call and cuts(body[n + 1])):
                break  # the rest is inside a `for`
            is_open = is_open and not cuts(step)
        else:
            last = body[-1]
            alternatives = last.alternatives if isinstance(last, Choice) else ()
            for n, branch in enumerate(last.branches, 1):
                pending.append((branch, is_open or n < len(alternatives)))
    return sites


def _fronts(call: Step, rest: Body) -> list[list[Term]] | None:
    """Return what a clause puts in front of each of a call's outputs, if it does no more."""
    if not isinstance(rest[0], Succeed):
        return None
    fronts = []
    for result, term in zip(call.results, rest[0].terms, strict=True):
        items, tail = split_list(term)
        if tail is not result or set(variables(("items", *items))).intersection(call.results):
            return None
        fronts.append(items)
    return fronts
