"""Python source as it is being written, and the code that builds or matches a term."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from enum import Enum
from itertools import count, islice
from typing import Any

from cilog.engine.bound import DEPTH_MASK
from cilog.engine.delay import is_local
from cilog.terms.model import Term, Var, name_of
from cilog.terms.walk import is_ground, subterms, variables

CONSTANT_PREFIX = "constant"
_READABLE_NAME = re.compile(r"[A-Z][A-Za-z0-9]{0,20}")
_MAX_LITERAL = 10**18
# Python's parser limits the nesting of brackets, so deeper terms are built in pieces.
MAX_NESTING = 12
# A larger pattern is built whole and unified, which takes less code than taking it apart.
MAX_PATTERN = 120
MAX_WRITTEN = 12  # parts of a pattern that has code for a variable, as well as for a structure
# Whether a call must be shown to the depth bound. Once a sample has ended, and `limit` is no longer
# 0, the serial numbers that it left in some depths are dropped here.
IS_DEEP = f"d >= limit and (d := d & {DEPTH_MASK} if limit else d) >= limit"


class Shape(Enum):
    """What a Python local is known to hold. The value is the test for it."""

    LIST = "type({}) is list"
    COMPOUND = "type({}) is tuple"
    INTEGER = "type({}) is int"
    ATOMIC = "type({}) in ATOMIC"


class Code:
    """The lines of one straight stretch of a function."""

    def __init__(self, constant: Callable[[object], str], failure: str = "return None") -> None:
        self.constant = constant  # gives the name of a global that holds a value
        self.failure = failure  # the statement that gives this clause up
        self.lines: list[str] = []
        self.locals: dict[Var, str] = {}  # the clause's variables that exist so far
        self.shapes: dict[str, Shape] = {}
        self.arguments: Sequence[str] = ()  # the locals that later clauses also read
        self.unify = "unify"  # or the register with no occurs check, for a Prolog clause
        self.checked = "checked"  # likewise: it is true if binding a structure needs `unify`
        self.max_nesting = MAX_NESTING
        self.may_fail = False
        self.may_bind = False
        self._indent = ""
        self._numbers = count()
        self._taken: set[str] = set()

    def line(self, text: str) -> None:
        self.lines.append(self._indent + text)

    def extend(self, lines: Iterable[str]) -> None:
        self.lines += (self._indent + line for line in lines)

    @contextmanager
    def block(self, header: str | None) -> Iterator[None]:
        """Indent what is written inside under a header, if there is one."""
        outer = self._indent
        if header:
            self.line(f"{header}:")
            self._indent += "    "
        yield
        self._indent = outer

    def fail_if(self, condition: str) -> None:
        self.may_fail = True
        self.line(f"if {condition}: {self.failure}")

    def temporary(self, prefix: str = "t") -> str:
        return f"{prefix}{next(self._numbers)}"

    def define(self, variable: Var) -> str:
        """Return a new local for a variable. Only plain letters and digits of its name are used."""
        name = name_of(variable) or ""
        if not _READABLE_NAME.fullmatch(name) or name in self._taken:
            local = self.temporary("v")
        else:
            self._taken.add(name)
            local = f"{name}_"
        self.locals[variable] = local
        return local

    def literal(self, value: object) -> str:
        """Return an expression for a fixed value. Users' text is only ever a string constant."""
        if type(value) is str or (type(value) is int and abs(value) < _MAX_LITERAL):
            return repr(value)
        return self.constant(value)


class Globals:
    """The namespace of some generated functions."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self.namespace = namespace
        self._constants: dict[int, str] = {}

    def constant(self, value: object) -> str:
        if id(value) not in self._constants:
            name = f"{CONSTANT_PREFIX}{len(self._constants)}"
            self.namespace[name] = value
            self._constants[id(value)] = name
        return self._constants[id(value)]

    def define(self, source: str, exported: str | None = None) -> Any:
        """Add the functions in some source, but for an exported one, which is returned."""
        # Defined aside and added in one step, so that Ctrl-C leaves all of them or none.
        functions: dict[str, Any] = {}
        exec(compile(source, "<compiled clauses>", "exec"), self.namespace, functions)
        entry = functions.pop(exported) if exported else None
        self.namespace.update(functions)
        return entry


def stub(home: dict[str, Any], name: str, build: Callable[[], object]) -> None:
    """Stand in for a function until `build` has defined it."""

    def stand_in(*arguments: Any) -> Any:
        if home[name] is stand_in:
            build()
        return home[name](*arguments)

    stand_in.__dict__.update(build=build, target=(home, name))
    home[name] = stand_in


def identifier(name: str) -> str:
    """Return the plain letters and digits of a predicate's name."""
    return re.sub(r"[^a-z0-9_]", "", name[:30].lower()).lstrip("0123456789_") or "goal"


def packed(*items: str) -> str:
    """Return the expression for a tuple."""
    return f"({items[0]},)" if len(items) == 1 else f"({', '.join(items)})"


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
    return (whole, depth) if depth < code.max_nesting else (stored(code, whole), 0)


def stored(code: Code, expression: str) -> str:
    """Return a local that holds the value of an expression."""
    if expression.isidentifier() and not expression.startswith(CONSTANT_PREFIX):
        return expression
    local = code.temporary()
    code.line(f"{local} = {expression}")
    return local


def match(code: Code, pattern: Term, local: str, functor_known: bool = False) -> None:
    """Unify a pattern with the term in a local, which is left as it is."""
    if type(pattern) in (list, tuple) and sum(1 for _ in subterms(pattern)) > MAX_PATTERN:
        _unify(code, local, build(code, pattern), ground=is_ground(pattern))
        return
    pending = [(pattern, local)]
    while pending:
        part, value = pending.pop()
        if type(part) is Var:
            _match_variable(code, part, value)
        elif type(part) is list or type(part) is tuple:
            known = functor_known and part is pattern
            if known or next(islice(subterms(part), MAX_WRITTEN, None), None) is not None:
                pending += reversed(_take_apart(code, part, value, known))
            else:
                _read_or_write(code, part, value)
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
    code.may_bind = code.may_fail = True
    is_free = f"type({value}) is Var and {value}.ref is None and type({earlier}) is not Var"
    with code.block(f"if type({earlier}) in ATOMIC and type({value}) in ATOMIC"):
        code.fail_if(f"{earlier} != {value}")
    with code.block(f"elif {is_free} and {_can_bind(code, [earlier])}"):
        code.line(f"{value}.ref = {earlier}; trail.append({value})")
    code.line(f"elif not {code.unify}({earlier}, {value}): {code.failure}")


def _can_bind(code: Code, inside: list[str]) -> str:
    """Return the test that a variable can just be set to a term, which holds these older locals."""
    atomic = [f"type({one}) in ATOMIC" for one in inside if not _is_atomic(code, one)]
    if not atomic:
        return "not watched"
    return f"(not {code.checked} or not watched and {' and '.join(atomic)})"


def dereference(code: Code, local: str) -> None:
    code.line(f"while type({local}) is Var and {local}.ref is not None: {local} = {local}.ref")


def dereferenced(code: Code, expression: str) -> str:
    """Return a new local that holds a value, dereferenced."""
    code.line(f"{(local := code.temporary())} = {expression}")
    dereference(code, local)
    return local


def _match_constant(code: Code, constant: str, value: str) -> None:
    if value in code.shapes:
        code.fail_if(f"{value} != {constant}")
        return
    code.may_bind = True
    code.may_fail = True
    # The usual cases are spelled out, as a call of `unify` would cost more than the rest.
    with code.block(f"if type({value}) is not Var"):
        code.fail_if(f"{value} != {constant}")
    with code.block(f"elif {value}.ref is None and not watched"):
        code.line(f"{value}.ref = {constant}; trail.append({value})")
    with code.block(f"elif {value}.ref != {constant}"):
        code.fail_if(f"type({value}.ref) in ATOMIC or not unify({value}, {constant})")


def _read_or_write(code: Code, pattern: Term, value: str) -> None:
    """Take a structure apart, or else bind a variable to the whole pattern: the WAM's two modes."""
    code.may_bind = True
    local, kind, older = code.temporary(), type(pattern).__name__, set(code.locals)
    is_bound = f"type({local}) is Var and {local}.ref is not None"
    bound = f"{local} := deref({local}) if type({local}.ref) is Var else {local}.ref"
    with code.block(
        f"if type({local} := {value}) is {kind} or {is_bound} and type({bound}) is {kind}"
    ):
        if type(pattern) is tuple:
            name = code.literal(pattern[0])
            code.fail_if(f"{local}[0] != {name} or len({local}) != {len(pattern)}")
        for part, held in _take_apart(code, pattern, local, known=True):
            match(code, part, held)
    with code.block("else"):
        code.fail_if(f"type({local}) is not Var")
        new = [code.locals[v] for v in variables(pattern) if v not in older]
        code.extend(f"{name} = Var(); {name}.ref = None" for name in new)
        old = [code.locals[v] for v in variables(pattern) if v in older]
        whole = build(code, pattern)
        code.line(f"if {_can_bind(code, old)}: {local}.ref = {whole}; trail.append({local})")
        code.line(f"elif not {code.unify}({local}, {whole}, {bool(old)}): {code.failure}")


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
    code.fail_if(f"not {code.unify}({left}, {right}{', False' if ground else ''})")


def _is_atomic(code: Code, local: str) -> bool:
    return code.shapes.get(local) in (Shape.ATOMIC, Shape.INTEGER)
