"""Warnings for goals that a Prolog beginner writes, and that cannot do what was meant."""

from collections import Counter
from collections.abc import Iterator

from cilog.errors import Diagnostic, Edit
from cilog.syntax.lint import brief, warning
from cilog.syntax.locating import goal_position
from cilog.syntax.statements import Statement, edited, goals_in
from cilog.terms.model import NIL, Float, Key, Term, Var, has_functor, is_callable, key_of, operands
from cilog.terms.walk import identical, occurrences, variables

COMPARISONS = ("<", ">", "=<", ">=", "=:=", "=\\=")
_OPERATIONS = ("+", "-", "*", "/", "//", "mod", "rem")
_AS_ARITHMETIC = {"=": "=:=", "==": "=:=", "\\=": "=\\=", "\\==": "=\\="}
_GATHERERS = (("bagof", 3), ("setof", 3))
# Called only for their effects, so that a fact for one is a goal that has lost its place.
_ACTIONS: set[Key] = {("nl", 0), ("op", 3), ("set_prolog_flag", 2)}
_ACTIONS |= {(name, 1) for name in ("write", "writeln", "assert", "asserta", "assertz")}
_ACTIONS |= {(name, 1) for name in ("dynamic", "discontiguous", "initialization", "use_module")}


def misplaced_goal(fact: Statement) -> Iterator[Diagnostic]:
    """Warn of `dynamic(seen/1).`, which lacks its `:-`."""
    if is_callable(fact.term) and (key := key_of(fact.term)) in _ACTIONS:
        if key[1] and (type(fact.term[1]) is Var or identical(fact.term[1], NIL)):
            return  # it begins a definition, as in `writeln([]).`
        message = f"this is not run: it is a fact, which replaces the built-in {key[0]}/{key[1]}"
        edit = Edit(fact.offset, fact.offset, ":- ")
        repair = f"To run it as the file loads, write: {edited(fact.source, *edit)}"
        repair += "\nIf it is a goal of the rule above, end the line above with a comma."
        yield warning(fact, fact.offset, message, repair, edit)


def goal_warnings(rule: Statement) -> Iterator[Diagnostic]:
    """Yield the warnings for the goals of a `:-` rule."""
    goals = [goal for goal, _ in goals_in(rule.term[2]) if type(goal) is tuple]
    found = [*_too_early(rule.term), *_assignments(goals), *_unevaluated_tests(goals)]
    for goal, variable in unquantified(rule.term):
        name = "X" if variable.name[0] == "_" else variable.name
        message = f"{goal[0]} gives a separate list for each value of {variable.name}"
        renaming = "" if name == variable.name else f"call it {name}, say, and "
        found.append((goal, message, f"For one list, {renaming}put {name}^ before the goal."))
    for goal, message, repair in found:
        yield Diagnostic(message, goal_position(rule.position, goal), repair, "warning")


def is_arithmetic(goal: Term) -> bool:
    """Say whether a goal is `is` or a comparison of numbers."""
    return type(goal) is tuple and len(goal) == 3 and goal[0] in ("is", *COMPARISONS)


def _is_operation(term: Term) -> bool:
    return type(term) is tuple and len(term) == 3 and term[0] in _OPERATIONS


def _too_early(rule: Term) -> Iterator[tuple[Term, str, str]]:
    """Find `N is M+1, len(T, M)`, where M is new."""
    seen, goals = set(variables(rule[1])), operands(rule[2], ",")
    last_use = {variable: index for index, goal in enumerate(goals) for variable in variables(goal)}
    for index, goal in enumerate(goals):
        needed = variables(goal[2] if goal[0] == "is" else goal) if is_arithmetic(goal) else []
        for variable in needed:
            if variable not in seen and last_use[variable] > index:
                later = (one for one in goals[index + 1 :] if variable in variables(one))
                if giver := next((one for one in later if _may_bind(one, variable)), None):
                    message = f"{variable.name} has no value yet here, and arithmetic needs one"
                    yield goal, message, f"Goals run in order. Put this after {brief(giver)}."
                return
        seen.update(variables(goal))


def _may_bind(goal: Term, variable: Var) -> bool:
    return not is_arithmetic(goal) or (goal[0] == "is" and goal[1] is variable)


def _assignments(goals: list[Term]) -> Iterator[tuple[Term, str, str]]:
    """Find `N is N+1` and `N = N+1`."""
    for goal in goals:
        if key_of(goal) in (("is", 2), ("=", 2)) and type(variable := goal[1]) is Var:
            is_update = _is_operation(goal[2]) and goal[2][0] in ("+", "-", "*")
            if is_update and any(part is variable for part in goal[2][1:]):
                name = variable.name
                message = f"this does not change {name}: a variable keeps its first value"
                yield goal, message, f"Use a new variable, as in: {name}1 is {brief(goal[2])}"


def _unevaluated_tests(goals: list[Term]) -> Iterator[tuple[Term, str, str]]:
    """Find `X mod 2 = 0`, whose sides can never unify."""
    for goal in goals:
        if len(goal) == 3 and goal[0] in _AS_ARITHMETIC:
            for expression, number in (goal[1:], goal[:0:-1]):
                if _is_operation(expression) and type(number) in (int, Float):
                    message = f"{goal[0]} does no arithmetic, and {brief(expression)} is no number"
                    test = f"{brief(goal[1])} {_AS_ARITHMETIC[goal[0]]} {brief(goal[2])}"
                    yield goal, message, f"To compare their values, write: {test}"


def unquantified(rule: Term) -> Iterator[tuple[Term, Var]]:
    """Find `setof(C, parent(_, C), L)`, with the variable by which its answers are grouped."""
    goals = goals_in(rule[2])
    gatherers = [goal for goal, _ in goals if type(goal) is tuple and key_of(goal) in _GATHERERS]
    uses = Counter(occurrences(rule)) if gatherers else Counter()
    for goal in gatherers:
        inner = goal[2]
        while has_functor(inner, "^", 2):
            inner = inner[2]
        # A goal that holds other goals, such as `\+`, may leave its variables unbound.
        plain = (part for part in operands(inner, ",") if len([*goals_in(part)]) == 1)
        lone = (v for part in plain if type(part) is tuple for v in part[1:] if type(v) is Var)
        if variable := next((v for v in lone if uses[v] == 1), None):
            yield goal, variable
