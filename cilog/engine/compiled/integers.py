"""Translates arithmetic to Python's own, for when every value turns out to be an integer."""

from collections.abc import Container
from dataclasses import dataclass, field

from cilog.engine.compiled.code import Shape
from cilog.terms.model import Term, Var
from cilog.terms.walk import subterms

COMPARISONS = {"<": "<", ">": ">", "=<": "<=", ">=": ">=", "=:=": "==", "=\\=": "!="}
OPERATIONS = {
    ("+", 2): "({} + {})",
    ("-", 2): "({} - {})",
    ("*", 2): "({} * {})",
    ("/\\", 2): "({} & {})",
    ("\\/", 2): "({} | {})",
    ("xor", 2): "({} ^ {})",
    ("mod", 2): "({} % {})",
    ("div", 2): "({} // {})",
    ("//", 2): "quotient({}, {})",
    ("min", 2): "min({}, {})",
    ("max", 2): "max({}, {})",
    ("abs", 1): "abs({})",
    ("-", 1): "(-{})",
}
DIVISIONS = ("mod", "div", "//")
LARGEST_EXPRESSION = 40
# Larger factors go to the evaluator, which enforces the limit on the size of integers.
LARGEST_FACTOR = 2**64


def quotient(dividend: int, divisor: int) -> int:
    """Divide as `//` does: towards zero."""
    return dividend // divisor if (dividend < 0) == (divisor < 0) else -(-dividend // divisor)


@dataclass
class IntegerCode:
    """Python expressions, and the conditions, in order, under which they are right."""

    locals: dict[Var, str]
    shapes: dict[str, Shape]
    fixed: Container[str]  # locals that must go on holding a variable, even once it is bound
    conditions: dict[str, None] = field(default_factory=dict)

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
        if len(parts) > LARGEST_EXPRESSION:
            return None
        stack: list[str] = []
        for part in reversed(parts):
            if type(part) is int and abs(part) < LARGEST_FACTOR:
                stack.append(repr(part))
            elif type(part) is Var and part in self.locals:
                stack.append(self._integer(self.locals[part]))
            elif type(part) is tuple and (part[0], len(part) - 1) in OPERATIONS:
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
        if term[0] == "*" and int not in map(type, term[1:]):
            self.conditions[f"abs({operands[0]}) < {LARGEST_FACTOR}"] = None
        return OPERATIONS[term[0], len(operands)].format(*operands)
