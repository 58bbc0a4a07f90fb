"""Unifies terms with a renaming of a clause, for `clause/2` and so for meta-interpreters.

A clause that is asked for often gets a function, which builds only the parts that meet a variable.
"""

from functools import lru_cache
from itertools import islice
from typing import Any

from cilog.engine.compiler.code import Code, Globals, build, stored
from cilog.terms.clause import Clause
from cilog.terms.model import Term, Var, conjunction, deref, name_of
from cilog.terms.unify import Bindings
from cilog.terms.walk import copy, subterms, variables

USES_BEFORE_COMPILING = 50
MAX_MATCHERS = 512
MAX_HEAD = 40  # parts; the code grows with the square of a head's depth


class Matcher:
    """One clause, with its body as one term."""

    def __init__(self, clause: Clause, joiner: str) -> None:
        self._written = (":-", clause.head, conjunction(clause.body, joiner))
        self._uses = 0
        self._function: Any = None

    def unifies(self, bindings: Bindings, head: Term, body: Term) -> bool:
        if self._function and type(bindings) is Bindings:
            return bool(self._function(bindings.unify, head, body))
        self._uses += 1
        if self._uses == USES_BEFORE_COMPILING:
            self._function = self._compiled()
        return bindings.unify((":-", head, body), copy(self._written))

    def _compiled(self) -> Any:
        _, head, body = self._written
        if any(True for _ in islice(subterms(head), MAX_HEAD, None)):
            return None
        names = Globals({"Var": Var, "deref": deref})
        code = Code(names.constant, "return False")
        with code.block("def match(unify, head, body)"):
            _match(code, head, "head")
            code.line(f"return unify(body, {_built(code, body)})")
        return names.define("\n".join(code.lines), "match")


matcher = lru_cache(MAX_MATCHERS)(Matcher)


def _match(code: Code, pattern: Term, local: str) -> None:
    if type(pattern) is Var and pattern not in code.locals:
        code.line(f"{code.define(pattern)} = {local}")
    elif type(pattern) is not tuple and type(pattern) is not list:
        other = build(code, pattern)
        code.fail_if(f"{local} is not {stored(code, other)} and not unify({local}, {other})")
    else:
        _match_structure(code, pattern, local)


def _match_structure(code: Code, pattern: Term, local: str) -> None:
    """Write read mode and then write mode, which leave the same locals defined."""
    parts = {code.temporary(): part for part in pattern[type(pattern) is tuple :]}
    before = dict(code.locals)
    code.line(f"if type({local}) is Var: {local} = deref({local})")
    with code.block(f"if type({local}) is {type(pattern).__name__}"):
        if type(pattern) is tuple:
            code.fail_if(f"{local}[0] != {pattern[0]!r} or len({local}) != {len(pattern)}")
        code.line(f"{', '.join(['_'] * (type(pattern) is tuple) + list(parts))} = {local}")
        for name, part in parts.items():
            _match(code, part, name)
    with code.block("else"):
        code.fail_if(f"type({local}) is not Var")
        for variable in variables(pattern):
            if variable not in before:
                _create(code, variable)
        code.fail_if(f"not unify({local}, {build(code, pattern)})")


def _built(code: Code, term: Term) -> str:
    for variable in variables(term):
        if variable not in code.locals:
            code.define(variable)
            _create(code, variable)
    return build(code, term)


def _create(code: Code, variable: Var) -> None:
    local = code.locals[variable]
    code.line(f"{local} = Var(); {local}.ref = None")
    code.extend([f"{local}.name = {name_of(variable)!r}"] * bool(name_of(variable)))
    code.extend([f"{local}.local = True"] * hasattr(variable, "local"))
