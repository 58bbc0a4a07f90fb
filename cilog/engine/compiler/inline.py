"""Writes the steps that need no continuation: `=`, `\\=`, cuts and simple builtins.

Arithmetic is translated to Python's own, behind a guard that every value is an integer.
"""

from collections.abc import Container, Iterable

from cilog.engine.arithmetic import MAX_BITS
from cilog.engine.compiler.code import (
    Code,
    Shape,
    build,
    dereferenced,
    match,
    packed,
    stored,
    unify_locals,
)
from cilog.engine.compiler.shortcuts import is_blank, shortcut
from cilog.engine.compiler.steps import Commit, Compute, Differ, Fetch, Site, Step, Unify
from cilog.terms.model import ATOMIC, Term, Var
from cilog.terms.walk import occurrences, subterms

INLINE = (Unify, Differ, Compute, Commit, Fetch)

COMPARISONS = {"<": "<", ">": ">", "=<": "<=", ">=": ">=", "=:=": "==", "=\\=": "!="}
CONSTRAINTS = {"#<": "<", "#>": ">", "#=<": "=<", "#>=": ">=", "#=": "=:=", "#\\=": "=\\="}
OPERATIONS = {
    ("+", 2): "({} + {})",
    ("-", 2): "({} - {})",
    ("*", 2): "({} * {})",
    ("/\\", 2): "({} & {})",
    ("\\/", 2): "({} | {})",
    ("xor", 2): "({} ^ {})",
    ("mod", 2): "({} % {})",
    ("div", 2): "({} // {})",
    # These read an operand twice, so they store it. A call of a function would cost far more.
    ("//", 2): "({x} // {y} if ({x} := {0}) ^ ({y} := {1}) >= 0 else -(-{x} // {y}))",
    ("min", 2): "({x} if ({x} := {0}) < ({y} := {1}) else {y})",
    ("max", 2): "({x} if ({x} := {0}) > ({y} := {1}) else {y})",
    (">>", 2): "({} >> {})",
    ("<<", 2): "({} << {})",
    ("abs", 1): "abs({})",
    ("-", 1): "(-{})",
}
# Each is given a dereferenced term.
TYPE_TESTS = {
    "var": "type({0}) is Var",
    "nonvar": "type({0}) is not Var",
    "integer": "type({0}) is int",
    "number": "(type({0}) is int or type({0}) is Float)",
    "atomic": "(type({0}) in ATOMIC or type({0}) not in (Var, tuple, list))",
    "compound": "(type({0}) is tuple or type({0}) is list)",
}
IDENTITIES = {"==": "==", "\\==": "!="}
ORDERINGS = {"@<": "<", "@>": ">", "@=<": "<=", "@>=": ">="}
DIVISIONS = ("mod", "div", "//")
SHIFTS = ("<<", ">>")
MAX_SHIFT = 64
MAX_EXPRESSION = 40
# Larger factors go to the evaluator, which enforces the limit on the size of integers.
MAX_FACTOR_BITS = MAX_BITS // 2
MAX_LITERAL = 2**64


def is_translated(term: tuple[Term, ...]) -> bool:
    """Say whether an operation is written as Python's own, when its operands are integers."""
    if (term[0], len(term) - 1) not in OPERATIONS:
        return False
    return term[0] not in SHIFTS or (type(term[2]) is int and 0 <= term[2] <= MAX_SHIFT)


class IntegerCode:
    """Python expressions, and the conditions, in order, under which they are right."""

    def __init__(
        self, locals: dict[Var, str], shapes: dict[str, Shape], fixed: Container[str]
    ) -> None:
        self.locals = locals
        self.shapes = shapes
        self.fixed = fixed  # locals that must go on holding a variable, even once it is bound
        self.conditions: dict[str, None] = {}
        self._operations = 0

    @property
    def condition(self) -> str:
        return " and ".join(self.conditions)

    def comparison(self, name: str, left: Term, right: Term) -> str | None:
        """Return a test, or None if it needs the evaluator."""
        sides = self.expression(left), self.expression(right)
        return f"{sides[0]} {COMPARISONS[name]} {sides[1]}" if all(sides) else None

    def expression(self, term: Term) -> str | None:
        """Return an expression, or None if it needs the evaluator."""
        parts = list(subterms(term))
        if len(parts) > MAX_EXPRESSION:
            return None
        stack: list[str] = []
        for part in reversed(parts):
            if type(part) is int and abs(part) < MAX_LITERAL:
                stack.append(repr(part))
            elif type(part) is Var and part in self.locals:
                stack.append(self._integer(self.locals[part]))
            elif type(part) is tuple and is_translated(part):
                stack.append(self._operation(part, [stack.pop() for _ in part[1:]]))
            else:
                return None
        return stack[0]

    def _integer(self, local: str) -> str:
        if self.shapes.get(local) is not Shape.INTEGER:
            test = f"type({local}) is int"
            if local not in self.fixed:
                test = f"({test} or type({local} := deref({local})) is int)"
            self.conditions[test] = None
        return local

    def _operation(self, term: Term, operands: list[str]) -> str:
        if term[0] in DIVISIONS and not (type(term[2]) is int and term[2]):
            self.conditions[f"{operands[1]} != 0"] = None
        for factor, operand in (
            zip(term[1:], operands, strict=True) if term[0] in ("*", "<<") else ()
        ):
            if type(factor) is not int:
                self.conditions[f"{operand}.bit_length() < {MAX_FACTOR_BITS}"] = None
        self._operations += 1
        stores = {"x": f"x{self._operations}", "y": f"y{self._operations}"}
        return OPERATIONS[term[0], len(operands)].format(*operands, **stores)


def write_inline(code: Code, step: Step) -> None:
    if isinstance(step, Unify):
        _unify(code, *step.arguments)
    elif isinstance(step, Differ):
        left, right = step.arguments
        _differ(code, left, right, "differ" if step.waits else "clashes")
    elif isinstance(step, Commit):
        barrier = code.locals[step.arguments[0]]
        code.line(f"del choicepoints[{barrier}[0]:]")
        # After a cut-off, the cut may not be the first that an unbounded search would reach.
        code.line(f"if run.cut_offs != {barrier}[1]: return None")
    elif isinstance(step, Fetch):
        environment = code.locals[step.arguments[0]]
        code.extend(f"{code.define(v)} = {environment}[{slot}]" for v, slot in step.slots.items())
    elif isinstance(step, Compute):
        written = False
        if step.builtin.key == ("is", 2):
            written = _evaluate(code, step)
        elif is_comparison(step):
            written = _compare(code, step)
        elif not step.builtin.is_users:
            written = _test(code, step) or _constrain(code, step)
        if not written:
            _compute(code, step)


def is_comparison(step: Step) -> bool:
    if not isinstance(step, Compute) or step.builtin.is_users:
        return False
    return step.builtin.key[0] in COMPARISONS and len(step.arguments) == 2


def is_type_test(step: Step) -> bool:
    if not isinstance(step, Compute) or step.builtin.is_users:
        return False
    return step.builtin.key[0] in TYPE_TESTS and list(map(type, step.arguments)) == [Var]


def is_test(step: Step) -> bool:
    """Say whether a step is inline, and cannot be cut off."""
    if isinstance(step, Compute) and step.builtin.uses_context:
        return is_comparison(step) or step.builtin.key == ("is", 2)
    return isinstance(step, Unify | Differ | Compute)


def location(code: Code, site: Site) -> str:
    """Return an expression for a site and its variables' values, from which to report an error."""
    values = (code.locals.get(variable, "None") for variable in site.variables)
    return packed(code.constant(site), *values)


def _unify(code: Code, left: Term, right: Term) -> None:
    def is_new(term: Term) -> bool:
        return type(term) is Var and term not in code.locals

    if type(left) is type(right) is Var and not is_new(left) and not is_new(right):
        return unify_locals(code, code.locals[left], code.locals[right], is_assignment=True)
    # Taking a value apart is cheaper than building a term to unify with it.
    if is_new(left) or (type(right) is Var and not is_new(right)):
        left, right = right, left
    return match(code, right, stored(code, build(code, left)))


def _differ(code: Code, left: Term, right: Term, function: str) -> None:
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
        same += f" if {atomic} else not {function}({sides[0]}, {sides[1]})"
    code.fail_if(same)


def _test(code: Code, step: Compute) -> bool:
    """Write the commonest tests on terms, if this is one of them."""
    (name, arity), arguments = step.builtin.key, step.arguments
    is_known = (
        name in (*TYPE_TESTS, "atom")
        if arity == 1
        else name in IDENTITIES | ORDERINGS and arity == 2
    )
    is_simple = (type(t) in ATOMIC or (type(t) is Var and t in code.locals) for t in arguments)
    if not is_known or not all(is_simple):
        return False
    values = [
        dereferenced(code, code.locals[term])
        if type(term) is Var
        else stored(code, build(code, term))
        for term in arguments
    ]
    slowly = f"{_call(code, step)} is not None"
    if name == "atom":  # the languages differ on `[]`
        test = f"type({values[0]}) is str and ({values[0]} != '[]' or {slowly})"
    elif arity == 1:
        test = TYPE_TESTS[name].format(*values)
    elif name in ORDERINGS:
        test = ordering(name, values, slowly)
    else:
        simple = " or ".join(f"type({value}) in ATOMIC or type({value}) is Var" for value in values)
        test = f"{values[0]} {IDENTITIES[name]} {values[1]} if {simple} else {slowly}"
    code.fail_if(f"not ({test})")
    return True


def ordering(name: str, sides: Iterable[str], otherwise: str) -> str:
    """Return a test of the standard order, which is Python's own for two integers or two atoms."""
    left, right = sides
    is_plain = f"type({left}) is type({right}) and type({left}) in ATOMIC"
    return f"({left} {ORDERINGS[name]} {right} if {is_plain} else {otherwise})"


def _compute(code: Code, step: Compute) -> None:
    code.may_bind |= step.builtin.uses_context
    if quick := shortcut(step.builtin):
        terms, uses = step.arguments, occurrences(("goal", *step.arguments))
        new = {v for v in uses if v not in code.locals and uses.count(v) == 1}
        given = [
            "None" if is_blank(step.builtin, p, term, new) else build(code, term)
            for p, term in enumerate(terms)
        ]
        known = dict(code.locals)
        with code.block(f"if not (solution := {code.constant(quick)}({', '.join(given)}))"):
            code.fail_if(f"(solution := {_call(code, step)}) is None")
        code.locals = known  # any variable that was made for the builtin is in its solution
    else:
        code.fail_if(f"(solution := {_call(code, step)}) is None")
    results = [code.temporary() for _ in step.builtin.outputs]
    if results:
        code.line(f"{', '.join(results)}, = solution")
    for position, result in zip(step.builtin.outputs, results, strict=True):
        term = step.arguments[position]
        is_echo = position in step.builtin.inputs and type(term) is Var and term in code.locals
        with code.block(f"if {result} is not {code.locals[term]}" if is_echo else None):
            match(code, term, result)


def _call(code: Code, step: Compute) -> str:
    inputs = [build(code, step.arguments[position]) for position in step.builtin.inputs]
    return f"compute({', '.join([location(code, step.site), *inputs])})"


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


def _constrain(code: Code, step: Compute) -> bool:
    """Write a comparison of library(clpfd), which on integers is a test or an `is`."""
    if step.builtin.key[0] not in CONSTRAINTS or not step.builtin.uses_context:
        return False  # CILog's own `#=` is a test on terms, and needs no context
    name, (left, right), integers = step.builtin.key[0], step.arguments, _integers(code)
    is_new = name == "#=" and type(left) is Var and left not in code.locals
    quick = (
        integers.expression(right)
        if is_new
        else integers.comparison(CONSTRAINTS[name], left, right)
    )
    if not quick:
        return False
    with code.block(f"if not ({integers.condition or True})"):
        _compute(code, step)
    if is_new:
        code.line(f"else: {code.locals[left]} = {quick}")
    else:
        code.line(f"elif not {quick}: {code.failure}")
    return True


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
