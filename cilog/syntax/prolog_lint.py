"""Checks Prolog clauses: errors if ill-formed, and warnings for the classic slips."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile

from cilog.errors import Diagnostic, Edit
from cilog.syntax import lint
from cilog.syntax.lint import brief, kind_of, position_of, warning
from cilog.syntax.printer import format_term
from cilog.syntax.prolog_slips import goal_warnings, is_arithmetic, unquantified
from cilog.syntax.statements import Statement, edited, goals_in
from cilog.terms.clause import Clause
from cilog.terms.model import (
    Float,
    Key,
    Term,
    Var,
    conjunction,
    has_functor,
    is_callable,
    key_of,
    new_var,
    operands,
)
from cilog.terms.unify import Bindings
from cilog.terms.walk import copy, identical, occurrences, subterms, variables

_NEGATIONS = (("\\+", 1), ("not", 1), ("\\=", 2))
MAX_LATER_CLAUSES = 20  # that are compared with a clause that has a cut
_MAX_REPAIR_LENGTH = 200


def clause_errors(statement: Statement) -> list[Diagnostic]:
    """Return the reasons why a statement's term cannot be a Prolog clause."""
    term = statement.term
    head, body = term[1:] if has_functor(term, ":-", 2) else (term, "true")
    role = "a fact" if head is term else "the head of a rule"
    if not is_callable(head):
        repair = "Start with the name of a predicate, in lower case, as in: likes(sam, X)."
        return [Diagnostic(f"{kind_of(head)}, so it cannot be {role}", statement.position, repair)]
    if key_of(head) == (",", 2):
        repair = "End each fact with a period. If these are goals of the rule above, "
        repair += "end the line above with a comma."
        return [Diagnostic(f"a conjunction cannot be {role}", position_of(statement, ","), repair)]
    for goal in operands(body, ","):
        if type(goal) in (int, Float):
            repair = "A goal starts with the name of a predicate, as in: member(X, [1, 2])"
            position = position_of(statement, format_term(goal))
            return [Diagnostic(f"{kind_of(goal)}, so it cannot be a goal", position, repair)]
    return []


def without_clpfd(statement: Statement) -> Diagnostic:
    """Return the warning for a clause whose `#=` has CILog's meaning."""
    message = 'without library(clpfd), #= means "does not unify" and does no arithmetic'
    repair = "For a constraint, put this first: :- use_module(library(clpfd))."
    return Diagnostic(message, position_of(statement, "#="), repair, "warning")


def clause_warnings(statement: Statement, checks_singletons: bool) -> Iterator[Diagnostic]:
    """Yield the warnings for a clause or grammar rule that need no other clause."""
    if not statement.variables:
        return
    is_rule = has_functor(statement.term, ":-", 2) and is_callable(statement.term[1])
    if checks_singletons:
        # For these the usual repair, a name that starts with `_`, would not help.
        grouping = [variable for _, variable in unquantified(statement.term)] if is_rule else []
        yield from lint.singletons(statement, grouping)
        yield from _marked_but_shared(statement)
        yield from _alone_in_branches(statement)
    if is_rule:
        yield from lint.suspect_goals(statement)
        yield from goal_warnings(statement)
        yield from _unified_not_evaluated(statement)


def _marked_but_shared(statement: Statement) -> Iterator[Diagnostic]:
    marked = [name for name in statement.variables if name[0] == "_" and name[1].isupper()]
    uses = Counter(occurrences(statement.term)) if marked else Counter()
    for name in marked:
        if uses[statement.variables[name]] > 1:
            message = f"{name} is marked as used once, but it is used again, with the same value"
            repair = f"Write {name[1:]} if they are to be the same, or _ if any values will do."
            yield Diagnostic(message, position_of(statement, name), repair, "warning")
            return


def _alone_in_branches(statement: Statement) -> Iterator[Diagnostic]:
    """Warn of `( p(X) ; q(X) )` with no X outside it, as no branch sees another's bindings."""
    if not has_functor(statement.term, ":-", 2):
        return
    choices = [goal for goal in operands(statement.term[2], ",") if has_functor(goal, ";", 2)]
    total = Counter(occurrences(statement.term)) if choices else Counter()
    for choice in choices:
        inside = Counter(occurrences(choice))
        for branch in operands(choice, ";"):
            for variable, times in Counter(occurrences(branch)).items():
                if times == 1 < inside[variable] == total[variable] and variable.name[0] != "_":
                    name = variable.name
                    message = f"the variable {name} is used only once in one of these branches"
                    repair = "A branch does not see another's values. If any will do, write _."
                    yield Diagnostic(message, position_of(statement, name), repair, "warning")
                    return


def _unified_not_evaluated(statement: Statement) -> Iterator[Diagnostic]:
    """Warn of `M = N + 1`, where the clause counts or compares and nothing evaluates M."""
    _, head, body = statement.term
    goals = [goal for goal, _ in goals_in(body) if type(goal) is tuple]
    numeric = {v for goal in goals if is_arithmetic(goal) for v in variables(goal)}
    is_recursive = any(key_of(goal) == key_of(head) for goal in goals)
    for goal in goals:
        if not has_functor(goal, "=", 2) or type(goal[1]) is not Var or goal[1] in numeric:
            continue
        _, result, sum_ = goal
        if type(sum_) is not tuple or len(sum_) != 3 or not _is_expression(sum_):
            continue
        if result in variables(sum_):  # which has a warning of its own
            continue
        has_number = type(sum_[2]) is int or (sum_[0] != "-" and type(sum_[1]) is int)
        counts = is_recursive and has_number and sum_[0] in ("+", "-")
        computes = (has_number or sum_[0] in ("+", "*")) and numeric.intersection(variables(sum_))
        if counts or computes:
            tokens = statement.tokens()
            for name, sign in zip(tokens, tokens[1:], strict=False):
                if (name.text, sign.text) == (result.name, "="):
                    is_spaced = statement.source.text.startswith(" ", sign.end)
                    edit = Edit(name.end, sign.end, " is" if is_spaced else " is ")
                    repair = f"For its value, write: {edited(statement.source, *edit)}"
                    message = f"= does no arithmetic, so {name.text} is the term {brief(sum_)}"
                    yield warning(statement, sign.start, message, repair, edit)
                    return


def _is_expression(term: Term) -> bool:
    return all(
        type(part) in (Var, int, Float) or (type(part) is tuple and part[0] in ("+", "-", "*"))
        for part in subterms(term)
    )


def rule_warnings(
    statement: Statement,
    clause: Clause,
    later: Sequence[Clause],
    program: Mapping[Key, Sequence[Clause]],
) -> Iterator[Diagnostic]:
    """Yield the warnings for a rule, given the `later` clauses of its predicate and all others."""
    if not has_functor(statement.term, ":-", 2):
        return
    yield from _negation_too_early(statement, clause, program)
    yield from _red_cut(statement, clause, later)


def _negation_too_early(
    statement: Statement, clause: Clause, program: Mapping[Key, Sequence[Clause]]
) -> Iterator[Diagnostic]:
    """Warn of `\\+ p(X), q(X)` if X is new there, or is all that is asked and q lists values."""
    given, seen = set(variables(clause.head)), set[Var]()
    for index, goal in enumerate(clause.body):
        named = (v for v in variables(goal) if v.name[0] != "_") if _is_negation(goal) else ()
        if free := [variable for variable in named if variable not in seen]:
            later = [one for one in clause.body[index + 1 :] if not _is_negation(one)]
            if is_asked := given == set(free):
                later = [one for one in later if _lists_values(one, program)]
            givers = {v: one for one in reversed(later) for v in variables(one)}
            unbound = [v for v in free if v in givers and (is_asked or v not in given)]
            if unbound and (unbound == free or not is_asked):
                name, state = unbound[0].name, "may have" if is_asked else "has"
                message = f"{name} {state} no value yet, so this asks that no {name} will do"
                if goal[0] == "\\=":
                    message = f"{name} {state} no value yet, and then it unifies with anything"
                last = next(g for g in reversed(later) if any(givers[v] is g for v in unbound))
                repair = f"{goal[0]} binds nothing. Put it after {brief(last)}."
                yield Diagnostic(message, position_of(statement, goal[0]), repair, "warning")
                return
        seen.update(variables(goal))


def _is_negation(goal: Term) -> bool:
    return type(goal) is tuple and key_of(goal) in _NEGATIONS


def _lists_values(goal: Term, program: Mapping[Key, Sequence[Clause]]) -> bool:
    clauses = program.get(key_of(goal), ()) if type(goal) is tuple else ()
    return bool(clauses) and all(clause.is_row for clause in clauses[:MAX_LATER_CLAUSES])


def _red_cut(statement: Statement, clause: Clause, later: Sequence[Clause]) -> Iterator[Diagnostic]:
    """Warn of a comparison and a cut that a head's result can bypass, to reach a later fact."""
    head, body = clause.head, clause.body
    guard = list(takewhile(lambda goal: is_arithmetic(goal) and goal[0] != "is", body))
    rest = body[len(guard) :]
    if not (guard and rest and type(head) is tuple and len(head) > 2 and identical(rest[0], "!")):
        return
    inputs = set(variables(head[:-1]))
    if (type(head[-1]) is Var and head[-1] not in inputs) or inputs.isdisjoint(variables(guard[0])):
        return
    for other in later:
        if all(identical(goal, "!") for goal in other.body) and _answers_otherwise(clause, other):
            result = new_var("Result")
            goals = [*guard, "!", ("=", result, head[-1]), *rest[1:]]
            repaired = (":-", (*head[:-1], result), conjunction(goals, ","))
            line = other.position.line if other.position else "?"
            message = (
                f"if the last argument of {head[0]}/{len(head) - 1} is given, this cut can be "
                f"missed, and line {line} then accepts a wrong value"
            )
            shown = format_term(repaired, limit=_MAX_REPAIR_LENGTH)
            repair = f"Give the result after the cut: {shown}."
            yield Diagnostic(message, position_of(statement, "!"), repair, "warning")
            return


def _answers_otherwise(clause: Clause, other: Clause) -> bool:
    """Say whether another head takes all of this one's inputs, and gives another result."""
    head, fallback = copy(clause.head), copy(other.head)
    free = variables(head[:-1])
    if not Bindings().unify(head[:-1], fallback[:-1]):
        return False
    is_general = len(variables(head[:-1])) == len(free)
    is_definite = set(variables(fallback[-1])) <= set(variables(head[:-1]))
    return is_general and is_definite and not identical(head[-1], fallback[-1])
