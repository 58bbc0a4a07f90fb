"""Writes the steps that need no continuation: `=`, `\\=`, arithmetic and other simple builtins."""

from cilog.engine.compiled.building import build, match, stored
from cilog.engine.compiled.code import Code, Shape, packed
from cilog.engine.compiled.integers import COMPARISONS, IntegerCode
from cilog.engine.compiled.steps import Compute, Differ, Site, Step, Unify
from cilog.terms.model import ATOMIC, Term, Var


def write_in_place(code: Code, step: Step) -> None:
    if isinstance(step, Unify):
        _unify(code, *step.arguments)
    elif isinstance(step, Differ):
        _differ(code, *step.arguments)
    elif isinstance(step, Compute):
        written = False
        if step.builtin.key == ("is", 2):
            written = _evaluate(code, step)
        elif is_comparison(step):
            written = _compare(code, step)
        if not written:
            _compute(code, step)


def is_comparison(step: Step) -> bool:
    if not isinstance(step, Compute) or step.builtin.is_users:
        return False
    return step.builtin.key[0] in COMPARISONS and len(step.arguments) == 2


def place(code: Code, site: Site) -> str:
    """Return an expression for a site and its variables' values, from which to report an error."""
    values = (code.locals.get(variable, "None") for variable in site.variables)
    return packed(code.constant(site), *values)


def _unify(code: Code, left: Term, right: Term) -> None:
    def is_new(term: Term) -> bool:
        return type(term) is Var and term not in code.locals

    # Taking a value apart is cheaper than building a term to unify with it.
    if is_new(left) or (type(right) is Var and not is_new(right)):
        left, right = right, left
    match(code, right, stored(code, build(code, left)))


def _differ(code: Code, left: Term, right: Term) -> None:
    sides = [
        code.literal(side) if type(side) in ATOMIC else stored(code, build(code, side))
        for side in (left, right)
    ]
    unknown = [
        side
        for side, term in zip(sides, (left, right), strict=True)
        if type(term) not in ATOMIC and code.shapes.get(side) not in (Shape.ATOMIC, Shape.INTEGER)
    ]
    same = f"{sides[0]} == {sides[1]}"
    if unknown:
        code.may_bind = True
        atomic = " and ".join(map(Shape.ATOMIC.value.format, unknown))
        same += f" if {atomic} else not differ({sides[0]}, {sides[1]})"
    code.fail_if(same)


def _compute(code: Code, step: Compute) -> None:
    code.fail_if(f"(solution := {_call(code, step)}) is None")
    results = [code.temporary() for _ in step.builtin.outputs]
    if results:
        code.line(f"{', '.join(results)}, = solution")
    for position, result in zip(step.builtin.outputs, results, strict=True):
        match(code, step.arguments[position], result)


def _call(code: Code, step: Compute) -> str:
    inputs = [build(code, step.arguments[position]) for position in step.builtin.inputs]
    return f"compute({', '.join([place(code, step.site), *inputs])})"


def _integers(code: Code) -> IntegerCode:
    # Once this clause may have bound an argument, later clauses need it as it came.
    return IntegerCode(code.locals, code.shapes, code.arguments if code.may_bind else ())


def _compare(code: Code, step: Compute) -> bool:
    integers = _integers(code)
    test = integers.comparison(step.builtin.key[0], *step.arguments)
    if test and integers.condition:
        code.fail_if(f"not {test} if {integers.condition} else {_call(code, step)} is None")
    elif test:
        code.fail_if(f"not {test}")
    return bool(test)


def _evaluate(code: Code, step: Compute) -> bool:
    target, expression = step.arguments
    integers = _integers(code)
    value = integers.expression(expression)
    if not value:
        return False
    result = code.temporary()
    if integers.condition:
        call = _call(code, step)
        code.line(f"if {integers.condition}: {result} = {value}")
        code.line(f"elif solution := {call}: {result}, = solution")
        code.line(f"else: {code.failure}")
        code.may_fail = True
    else:
        code.line(f"{result} = {value}")
        code.shapes[result] = Shape.INTEGER
    match(code, target, result)
    return True
