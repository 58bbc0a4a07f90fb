"""Writes the code that builds a term, and the code that matches one."""

from cilog.engine.compiled.code import CONSTANT_PREFIX, Code, Shape, packed
from cilog.engine.negation import is_local
from cilog.terms.model import Term, Var
from cilog.terms.walk import is_ground, subterms

# Python's parser limits the nesting of brackets, so deeper terms are built in pieces.
DEEPEST_EXPRESSION = 12
# A larger pattern is built whole and unified, which takes less code than taking it apart.
LARGEST_PATTERN = 120


def build(code: Code, term: Term) -> str:
    """Return an expression for a term, creating the variables that do not exist yet."""
    # In reverse prefix order, each compound finds its arguments on the stack, first on top.
    built: list[tuple[str | None, int, Term]] = []  # an expression (None if ground), its depth
    for part in reversed(list(subterms(term))):
        if type(part) is Var:
            built.append((_variable(code, part), 0, part))
        elif type(part) is list or type(part) is tuple:
            inside = [built.pop() for _ in range(len(part) - (type(part) is tuple))]
            built.append((*_structure(code, part, inside), part))
        else:
            built.append((None, 0, part))
    return built[0][0] or code.literal(term)


def _variable(code: Code, variable: Var) -> str:
    if variable not in code.locals:
        local = code.define(variable)
        code.line(f"{local} = Var(); {local}.ref = None")
        if is_local(variable):
            code.line(f"{local}.local = True")
    return code.locals[variable]


def _structure(
    code: Code, term: Term, inside: list[tuple[str | None, int, Term]]
) -> tuple[str | None, int]:
    if not any(expression for expression, _, _ in inside):
        return None, 0
    parts = [expression or code.literal(part) for expression, _, part in inside]
    whole = f"[{', '.join(parts)}]" if type(term) is list else packed(code.literal(term[0]), *parts)
    depth = 1 + max(depth for _, depth, _ in inside)
    return (whole, depth) if depth < DEEPEST_EXPRESSION else (stored(code, whole), 0)


def stored(code: Code, expression: str) -> str:
    """Return a local that holds the value of an expression."""
    if expression.isidentifier() and not expression.startswith(CONSTANT_PREFIX):
        return expression
    local = code.temporary()
    code.line(f"{local} = {expression}")
    return local


def match(code: Code, pattern: Term, local: str, functor_known: bool = False) -> None:
    """Unify a pattern with the term in a local, which is left as it is."""
    if type(pattern) in (list, tuple) and sum(1 for _ in subterms(pattern)) > LARGEST_PATTERN:
        _unify(code, local, build(code, pattern), ground=is_ground(pattern))
        return
    pending = [(pattern, local)]
    while pending:
        part, value = pending.pop()
        if type(part) is Var:
            _match_variable(code, part, value)
        elif type(part) is list or type(part) is tuple:
            known = functor_known and part is pattern
            pending += reversed(_take_apart(code, part, value, known))
        else:
            _match_constant(code, code.literal(part), value)


def _match_variable(code: Code, variable: Var, value: str) -> None:
    if variable not in code.locals:
        code.locals[variable] = value
        return
    earlier = code.locals[variable]
    if _is_atomic(code, earlier) and _is_atomic(code, value):
        code.fail_if(f"{earlier} != {value}")
        return
    code.may_bind = True
    both_atomic = f"type({earlier}) in ATOMIC and type({value}) in ATOMIC"
    code.fail_if(f"{earlier} != {value} if {both_atomic} else not unify({earlier}, {value})")


def _match_constant(code: Code, constant: str, value: str) -> None:
    if value in code.shapes:
        code.fail_if(f"{value} != {constant}")
        return
    code.may_bind = True
    code.may_fail = True
    # The usual cases are spelled out, as a call of `unify` would cost more than the rest.
    with code.block(f"if type({value}) is not Var"):
        code.fail_if(f"{value} != {constant}")
    with code.block(f"elif type({value}.ref) in ATOMIC"):
        code.fail_if(f"{value}.ref != {constant}")
    with code.block(f"elif {value}.ref is None and not watched"):
        code.line(f"{value}.ref = {constant}; trail.append({value})")
    code.line(f"elif not unify({value}, {constant}): {code.failure}")


def _take_apart(code: Code, pattern: Term, value: str, known: bool) -> list[tuple[Term, str]]:
    """Check a structure's outer layer, and return each argument with the local that holds it."""
    if not known:
        value = _opened(code, pattern, value)
    arguments = pattern if type(pattern) is list else pattern[1:]
    targets, remaining = [] if type(pattern) is list else ["_"], []
    for argument in arguments:
        if type(argument) is Var and argument not in code.locals:
            targets.append(code.define(argument))
        else:
            targets.append(code.temporary())
            remaining.append((argument, targets[-1]))
    code.line(f"{', '.join(targets)} = {value}")
    return remaining


def _opened(code: Code, pattern: Term, value: str) -> str:
    """Return a local that holds a structure like the pattern's, made now if `value` is unbound."""
    code.may_bind = True
    local = code.temporary()
    code.line(f"{local} = {value}")
    if type(pattern) is list:
        code.fail_if(f"type({local}) is not list and ({local} := as_cell({local})) is None")
        return local
    name, size = code.literal(pattern[0]), len(pattern)
    made = f"({local} := as_compound({local}, {name}, {size - 1}))"
    code.fail_if(f"type({local}) is not tuple and {made} is None")
    code.fail_if(f"{local}[0] != {name} or len({local}) != {size}")
    return local


def _unify(code: Code, left: str, right: str, ground: bool) -> None:
    code.may_bind = True
    code.fail_if(f"not unify({left}, {right}{', False' if ground else ''})")


def _is_atomic(code: Code, local: str) -> bool:
    return code.shapes.get(local) in (Shape.ATOMIC, Shape.INTEGER)
