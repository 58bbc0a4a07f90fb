"""Python source as it is being written, and the code that builds or matches a term."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from enum import Enum
from itertools import count
from typing import Any

from cilog.engine.bound import DEPTH_MASK
from cilog.engine.delay import is_local
from cilog.terms.model import Term, Var, name_of
from cilog.terms.walk import is_ground, is_larger, subterms, variables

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
        self.checked = "checked"  # likewise: it says whether there is an occurs check
        self.max_nesting = MAX_NESTING
        self.keeps_names = False  # of the variables that it makes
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
        code.define(variable)
        _create(code, variable)
    return code.locals[variable]


def _create(code: Code, variable: Var) -> None:
    local = code.locals[variable]
    code.line(f"{local} = Var(); {local}.ref = None")
    if is_local(variable):
        code.line(f"{local}.local = True")
    if code.keeps_names and name_of(variable):
        code.line(f"{local}.name = {variable.name!r}")


def _is_marked(code: Code, variable: Var) -> bool:
    return is_local(variable) or (code.keeps_names and bool(name_of(variable)))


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
    if type(pattern) in (list, tuple) and is_larger(pattern, MAX_PATTERN):
        code.may_bind = True
        may_cycle = not is_ground(pattern)
        code.fail_if(f"not {code.unify}({local}, {build(code, pattern)}, {may_cycle})")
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
    else:
        unify_locals(code, code.locals[variable], value)


def unify_locals(code: Code, earlier: str, value: str, is_assignment: bool = False) -> None:
    """Unify two values. The second is the likelier to be unbound, unless it is an assignment."""
    general = f"{code.unify}({earlier}, {value})"
    if is_assignment:
        earlier, value = value, earlier
    if _is_atomic(code, value):
        earlier, value = value, earlier
    if _is_atomic(code, earlier):
        _match_constant(code, earlier, value)
        return
    code.may_bind = code.may_fail = True
    code.line(f"if {value} is {earlier}: pass")
    is_free = f"type({value}) is Var and {value}.ref is None and type({earlier}) is not Var"
    with code.block(f"elif {is_free}"):
        _bind(code, value, earlier, [earlier])
    bound = f"value := {value}.ref if type({value}) is Var else {value}"
    with code.block(f"elif type({earlier}) in ATOMIC and type({bound}) in ATOMIC"):
        code.fail_if(f"{earlier} != value")
    code.line(f"elif not {general}: {code.failure}")


def _bind(code: Code, variable: str, term: str, older: Iterable[str] = ()) -> None:
    """Bind an unbound variable to a term. Only its older parts can contain the variable."""
    checks = [
        f"type({one}) not in ATOMIC and occurs({variable}, {one})"
        for one in older
        if not _is_atomic(code, one)
    ]
    if checks:
        code.fail_if(f"{code.checked} and ({' or '.join(checks)})")
    code.line(f"{variable}.ref = {term}; trail.append({variable})")
    code.fail_if(f"watched and not wake({variable})")


def dereference(code: Code, local: str) -> None:
    code.line(f"while type({local}) is Var and {local}.ref is not None: {local} = {local}.ref")


def dereferenced(code: Code, expression: str) -> str:
    """Return a local that holds a value, dereferenced."""
    local = stored(code, expression)
    if local in code.shapes:
        return local
    if code.may_bind and local in code.arguments:  # later clauses need it as it came
        code.line(f"{(local := code.temporary())} = {expression}")
    dereference(code, local)
    return local


def _match_constant(code: Code, constant: str, value: str) -> None:
    if value in code.shapes:
        code.fail_if(f"{value} != {constant}")
        return
    code.may_bind = True
    # The usual cases are spelled out, as a call of `unify` would cost more than the rest.
    with code.block(f"if type({value}) is not Var"):
        code.fail_if(f"{value} != {constant}")
    with code.block(f"elif {value}.ref is None"):
        _bind(code, value, constant)
    with code.block(f"elif {value}.ref != {constant}"):
        code.fail_if(f"type({value}.ref) is not Var or not unify({value}, {constant})")


def _take_apart(code: Code, pattern: Term, value: str, known: bool) -> list[tuple[Term, str]]:
    """Match a structure's outer layer. Return the arguments still to match, with their locals."""
    older, held, remaining = dict(code.locals), [], []
    for argument in pattern if type(pattern) is list else pattern[1:]:
        if type(argument) is Var and argument not in code.locals:
            held.append(code.define(argument))
        else:
            held.append(code.temporary())
            remaining.append((argument, held[-1]))
    targets = ", ".join(["_"] * (type(pattern) is tuple) + held)
    if known:
        code.line(f"{targets} = {value}")
        return remaining
    code.may_bind = True
    is_marked = any(v not in older and _is_marked(code, v) for v in variables(pattern))
    if is_marked:  # only write mode gives a new variable its marks, so it must not be passed by
        value = dereferenced(code, value)
    with _unless_read(code, pattern, value, held, targets):
        code.fail_if(f"type({value}) is not Var")
        is_written = is_marked or not is_larger(pattern, MAX_WRITTEN)
        if is_written:
            with code.block(f"if {value}.ref is None"):
                _write(code, pattern, value, held, remaining, older)
        with code.block("else" if is_written else None):
            code.line(f"{targets} = {_opened(code, pattern, value)}")
    return remaining


@contextmanager
def _unless_read(
    code: Code, pattern: Term, value: str, held: list[str], targets: str
) -> Iterator[None]:
    """Write the WAM's read mode, and open a block for a value that does not plainly fit."""
    if len(held) > 1 and type(pattern) is tuple:  # a list cell would fit one argument too
        with code.block(f"match {value}"):
            code.line(f"case {packed(repr(pattern[0]), *held)}: pass")
            with code.block("case _"):
                yield
        return
    code.line(f"if {_fits(pattern, value)}: {targets} = {value}")
    with code.block("else"):
        yield


def _fits(pattern: Term, local: str) -> str:
    if type(pattern) is list:
        return f"type({local}) is list"
    functor = f"{local}[0] == {pattern[0]!r} and len({local}) == {len(pattern)}"
    return f"type({local}) is tuple and {functor}"


def _write(
    code: Code,
    pattern: Term,
    value: str,
    held: list[str],
    remaining: list[tuple[Term, str]],
    older: dict[Var, str],
) -> None:
    """Write the WAM's write mode: the arguments are built, and the variable is bound to them."""
    known = dict(code.locals)
    for variable in list(known)[len(older) :]:
        _create(code, variable)
    for argument, local in remaining:
        code.line(f"{local} = {build(code, argument)}")
    code.locals = known
    whole = f"[{', '.join(held)}]" if type(pattern) is list else packed(repr(pattern[0]), *held)
    _bind(code, value, whole, [older[v] for v in variables(pattern) if v in older])


def _opened(code: Code, pattern: Term, variable: str) -> str:
    """Return a local for the structure that a variable leads to, made now if there is none."""
    local = code.temporary()
    code.line(f"{local} = {variable}.ref")
    functor = "" if type(pattern) is list else f", {pattern[0]!r}, {len(pattern) - 1}"
    made = f"({local} := {'as_compound' if functor else 'as_cell'}({variable}{functor}))"
    code.fail_if(f"not ({_fits(pattern, local)} or type({local}) in UNSETTLED and {made})")
    return local


def _is_atomic(code: Code, local: str) -> bool:
    return code.shapes.get(local) in (Shape.ATOMIC, Shape.INTEGER)
