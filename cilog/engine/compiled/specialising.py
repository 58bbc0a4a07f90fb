"""Moves a structure from a call into the heads of the clauses that it would be unified with.

`member(house(red, _, Pet), Street)` becomes a call of a copy of `member` whose first clause has
`house(red, _, Pet)` in its head. Matching a head is far quicker than general unification, and the
variables that nothing else uses are never made.
"""

from collections.abc import Container

from cilog.engine.compiled.steps import Invoke, Procedure
from cilog.terms.clause import Clause
from cilog.terms.model import Term, Var, arguments_of, has_functor
from cilog.terms.walk import copy, occurrences, substitute, subterms, variables

MOST_CLAUSES = 6
LARGEST_STRUCTURE = 30


def specialised(call: Invoke, used_elsewhere: Container[Var]) -> Invoke:
    """Return a call that does the same, to a copy of the procedure if that is quicker."""
    original = call.procedure
    if len(original.clauses) > MOST_CLAUSES:
        return call
    moved = [
        position
        for position, term in enumerate(call.arguments)
        if type(term) in (tuple, list)
        and sum(1 for _ in subterms(term)) <= LARGEST_STRUCTURE
        and _is_only_unified(original, position)
    ]
    # Of two arguments that a head unifies with each other, only one can take the variable's place.
    for clause in original.clauses:
        moved = sorted({clause.head[p + 1]: p for p in reversed(moved)}.values())
    if not moved:
        return call
    kept = [position for position in range(original.arity) if position not in moved]
    structures = ("moved", *(call.arguments[position] for position in moved))
    in_kept = set(variables(("kept", *(call.arguments[position] for position in kept))))
    passed = [v for v in variables(structures) if v in used_elsewhere or v in in_kept]
    clauses: list[Clause] = []
    procedure = Procedure(
        original.name, len(passed) + len(kept), clauses, original.in_library, original.costs_depth
    )
    for clause in original.clauses:
        (_, *terms), (_, *parameters) = copy(("both", structures, ("passed", *passed)))[1:]
        values = {clause.head[p + 1]: term for p, term in zip(moved, terms, strict=True)}
        head = (original.name, *parameters, *(clause.head[p + 1] for p in kept))
        body = tuple(
            (procedure, *parameters, *(goal[p + 1] for p in kept))
            if has_functor(goal, original.name, original.arity)
            else goal
            for goal in clause.body
        )
        clauses.append(Clause(substitute(head, values), body, clause.source, clause.offset))
    return Invoke((*passed, *(call.arguments[position] for position in kept)), procedure)


def _is_only_unified(procedure: Procedure, position: int) -> bool:
    """Say whether some head unifies an argument, and all that any body does is to hand it on."""
    is_unified = False
    for clause in procedure.clauses:
        variable: Term = arguments_of(clause.head)[position]
        if type(variable) is not Var:
            return False
        in_head = occurrences(clause.head).count(variable)
        in_body = occurrences(("body", *clause.body)).count(variable)
        calls = [g for g in clause.body if has_functor(g, procedure.name, procedure.arity)]
        if calls:
            if (len(calls), in_head, in_body) != (1, 1, 1) or calls[0][
                position + 1
            ] is not variable:
                return False
        elif in_body:
            return False
        is_unified |= in_head > 1
    return is_unified
