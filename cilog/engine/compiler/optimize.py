"""Two source-to-source optimisations: unification factoring and call specialisation."""

from collections.abc import Container, Sequence

from cilog.engine.compiler.steps import Definition, Invoke, Procedure, Rule, Step
from cilog.engine.goals import Call, Goal, Scope, goal_tree, has_cut
from cilog.engine.predicate import Predicate, index_key
from cilog.errors import Position
from cilog.terms.clause import Clause, Language
from cilog.terms.model import Term, Var, arguments_of, has_functor, new_var
from cilog.terms.walk import copy, is_larger, occurrences, substitute, variables

MIN_FACTORED_CLAUSES = 4
MAX_SKELETON = 100
MAX_SPECIALISED_CLAUSES = 6
MAX_STRUCTURE = 30


def definition_of(
    head: Sequence[Term], body: Sequence[Goal | Step], position: Position | None, is_cilog: bool
) -> Definition:
    """Return a clause whose cuts are its own."""
    cuts = has_cut([part for part in body if isinstance(part, Goal)])
    barrier = new_var("Barrier") if cuts else None
    return Definition(tuple(head), tuple(body), position, barrier, barrier, is_cilog=is_cilog)


def factored(procedure: Procedure, inputs: Sequence[int]) -> Rule | None:
    """Return one rule that does a procedure's work, if its inputs have a skeleton in common.

    The 24 facts `move([0,B,C,...], ...)`, `move([A,0,C,...], ...)` become one clause that unpacks
    nine tiles, and 24 that differ in plain arguments, where indexing can see the difference.
    """
    definitions = procedure.definitions
    if len(definitions) < MIN_FACTORED_CLAUSES:
        return None
    holes = [new_var() for _ in range(procedure.arity)]
    columns = [[one.head[position] for one in definitions] for position in range(procedure.arity)]
    if not any(_is_shared(columns[p]) and type(columns[p][0]) in (list, tuple) for p in inputs):
        return None
    leaves: dict[Var, list[Term]] = {}
    for position, hole in enumerate(holes):
        leaves |= (
            _skeleton(hole, columns[position]) if position in inputs else {hole: columns[position]}
        )
    if len(leaves) > MAX_SKELETON:
        return None
    flat = [
        old._replace(head=tuple(column[row] for column in leaves.values()))
        for row, old in enumerate(definitions)
    ]
    head = copy(("head", *holes), {leaf: leaf for leaf in leaves})
    return Rule(head[1:], (Invoke(tuple(leaves), Procedure(procedure.name, len(leaves), flat)),))


def _skeleton(root: Var, terms: list[Term]) -> dict[Var, list[Term]]:
    """Bind `root` to what the terms share, and return what each has in each of its holes."""
    leaves = {}
    pending = [(root, terms)]
    while pending:
        hole, column = pending.pop()
        if not _is_shared(column):
            leaves[hole] = column
        elif type(column[0]) in (list, tuple):
            start = int(type(column[0]) is tuple)
            places = range(start, len(column[0]))
            inside = [(new_var(), [term[place] for term in column]) for place in places]
            hole.ref = type(column[0])([*column[0][:start], *(part for part, _ in inside)])
            pending += reversed(inside)
        else:
            hole.ref = column[0]
    return leaves


def _is_shared(column: list[Term]) -> bool:
    return Var not in map(type, column) and len(set(map(index_key, column))) == 1


def specialised(
    call: Invoke, scope: Scope, used_elsewhere: Container[Var], may_forward: bool = True
) -> Invoke:
    """Move structures from a call into the heads of a copy of its callee, if that is quicker.

    `member(house(red, _, Pet), Street)` then calls a `member` whose first clause has
    `house(red, _, Pet)` in its head. Matching a head is far quicker than general unification, and
    the variables that nothing else uses are never made. A structure that the callee only forwards
    to such a predicate is moved on into that one.
    """
    callee = call.callee
    assert isinstance(callee, Predicate)
    scope = scope._replace(in_library=callee.in_library)
    if callee.is_dynamic or len(callee.clauses) > MAX_SPECIALISED_CLAUSES:
        return call
    moved = [
        p
        for p, term in enumerate(call.arguments)
        if type(term) in (tuple, list) and not is_larger(term, MAX_STRUCTURE)
        if _is_only_unified(callee, p) or (may_forward and _forwards(callee, p, scope))
    ]
    # Of two arguments that a head unifies with each other, only one can take the variable's place.
    for clause in callee.clauses:
        moved = sorted({clause.head[p + 1]: p for p in reversed(moved)}.values())
    if not moved:
        return call
    kept = [position for position in range(len(call.arguments)) if position not in moved]
    structures = ("moved", *(call.arguments[position] for position in moved))
    in_kept = set(variables(("kept", *(call.arguments[position] for position in kept))))
    passed = [v for v in variables(structures) if v in used_elsewhere or v in in_kept]
    definitions: list[Definition] = []
    key = None if callee.in_library else callee.key
    procedure = Procedure(callee.key[0], len(passed) + len(kept), definitions, key)
    for clause in callee.clauses:
        (_, *terms), (_, *parameters) = copy(("both", structures, ("passed", *passed)))[1:]
        values = {clause.head[p + 1]: term for p, term in zip(moved, terms, strict=True)}
        head = substitute(("head", *parameters, *(clause.head[p + 1] for p in kept)), values)
        body = [
            Invoke((*parameters, *(goal[p + 1] for p in kept)), procedure)
            if has_functor(goal, *callee.key)
            else _forwarding(goal, values, head, scope._replace(language=clause.language))
            for goal in clause.body
        ]
        definitions.append(definition_of(head[1:], body, *provenance(clause, callee)))
    return Invoke((*passed, *(call.arguments[position] for position in kept)), procedure)


def _forwarding(goal: Term, moved: dict[Var, Term], head: Term, scope: Scope) -> Goal | Step:
    """Return a goal of a specialised clause, itself specialised if it is given a structure."""
    tree = goal_tree(substitute(goal, moved) if moved.keys() & variables(goal) else goal, scope)
    if tree.term is goal or not isinstance(tree, Call) or not isinstance(tree.meaning, Predicate):
        return tree
    call = Invoke(arguments_of(tree.term), tree.meaning)
    return specialised(call, scope, variables(head), may_forward=False)


def provenance(clause: Clause, predicate: Predicate) -> tuple[Position | None, bool]:
    """Return a clause's `position` and `is_cilog`, for its Definition."""
    if predicate.in_library:
        return None, False
    return clause.position if clause.body else None, clause.language is Language.CILOG


def _is_only_unified(callee: Predicate, position: int) -> bool:
    """Say whether some head unifies an argument, and all that any body does is to hand it on."""
    is_unified = False
    for clause in callee.clauses:
        variable: Term = arguments_of(clause.head)[position]
        if type(variable) is not Var:
            return False
        in_head = occurrences(clause.head).count(variable)
        in_body = occurrences(("body", *clause.body)).count(variable)
        calls = [g for g in clause.body if has_functor(g, *callee.key)]
        if calls:
            is_handed_on = calls[0][position + 1] is variable
            if (len(calls), in_head, in_body) != (1, 1, 1) or not is_handed_on:
                return False
        elif in_body:
            return False
        is_unified |= in_head > 1
    return is_unified


def _forwards(callee: Predicate, position: int, scope: Scope) -> bool:
    """Say whether each clause is one call of a predicate that only unifies this argument."""
    for clause in callee.clauses:
        variable = arguments_of(clause.head)[position]
        if len(clause.body) != 1 or type(variable) is not Var:
            return False
        (goal,) = clause.body
        target = scope._replace(language=clause.language).meaning(goal)
        if not isinstance(target, Predicate) or target is callee or target.has_handlers:
            return False
        places = [place for place, term in enumerate(arguments_of(goal)) if term is variable]
        is_once = occurrences(("clause", clause.head, goal)).count(variable) == 2
        if not (places and is_once and _is_only_unified(target, places[0])):
            return False
    return bool(callee.clauses)
