"""Names the generated functions, compiles each when it is first called, and unlinks stale ones.

A predicate owns a Module, whose globals hold its continuations and auxiliary predicates. Entries
are exported to the Linker's registers, which every module has for Python's builtins, beside the
state of the machine that is running. So a caller always finds its callee's latest code.
"""

from __future__ import annotations

import builtins
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import count
from typing import TYPE_CHECKING, Any

from cilog.engine.builtin import CONTROLS
from cilog.engine.compiler.code import Globals, identifier, stub
from cilog.engine.compiler.direct.runtime import SPECULATIONS, Caution
from cilog.engine.compiler.emit import TWIN, Functions, Version, table_source
from cilog.engine.compiler.lower import lower
from cilog.engine.compiler.optimize import definition_of, factored, provenance
from cilog.engine.compiler.shapes import CONNECTIVES, Shape, skeleton
from cilog.engine.compiler.steps import Definition, Procedure, Site
from cilog.engine.database import Database
from cilog.engine.delay import enter_subsearch
from cilog.engine.goals import Scope, body_of, goal_tree
from cilog.engine.predicate import Predicate, index_key
from cilog.terms.clause import Clause, Language
from cilog.terms.model import (
    ATOMIC,
    Float,
    Key,
    Term,
    Var,
    arguments_of,
    deref,
)
from cilog.terms.walk import is_ground, subterms, variables

if TYPE_CHECKING:
    from cilog.engine.compiler.direct.program import Program

MAX_LEVEL = 40
MAX_ENTRIES = 2_000  # for goals that `call` has met

_PYTHON = ("abs", "int", "iter", "len", "list", "next", "str", "tuple", "type")
_RUNTIME = {name: getattr(builtins, name) for name in _PYTHON} | {
    "ATOMIC": ATOMIC,
    "Float": Float,
    "Var": Var,
    "UNSETTLED": (Var, type(None)),  # what a variable's `ref` is, unless it is the value itself
    "deref": deref,
    "enter_subsearch": enter_subsearch,
    "is_ground": is_ground,
}


class Linker:
    """The compiled code of one database."""

    def __init__(self, database: Database) -> None:
        assert database.linker is None
        self.database, database.linker = database, self
        self.registers: dict[str, Any] = dict(_RUNTIME)
        self.machine: Any = None  # whose state the registers now hold
        self._numbers = count()
        self._caches: list[dict[Any, Version]] = []  # of the call sites that have one in use
        self._closed: frozenset[Any] | None = None
        self.linked: dict[Version, None] = {}  # the exports that have been called
        self._exports: dict[tuple[Predicate, frozenset[int], bool], Version] = {}
        self._entries: dict[tuple[Shape, Sequence[int], bool, Language, bool], Version] = {}

    def reset(self) -> None:
        """Forget the entries, as a name that one of them uses has changed."""
        self._entries = {}
        while self._caches:
            self._caches.pop().clear()
        self.__dict__.pop("connectives", None)

    def named(self, version: Version, level: int, home: dict[str, Any]) -> Version:
        callee = version.callee
        name = callee.key[0] if isinstance(callee, Predicate) else callee.name
        version.name = f"{identifier(name)}_{next(self._numbers)}"
        version.level, version.home = level % MAX_LEVEL, home
        return version

    def export(
        self, predicate: Predicate, outputs: frozenset[int], is_coroutining: bool, level: int = 0
    ) -> Version:
        """Return the version of a predicate for a mode. Its name outlasts any change of clauses."""
        mode = (predicate, outputs, is_coroutining)
        if mode not in self._exports:
            version = self.named(Version(*mode), level, self.registers)
            self.unlink(version)
            self._exports[mode] = version
        return self._exports[mode]

    def unlink(self, version: Version) -> None:
        """Have an exported version linked when it is next called."""

        def build() -> None:
            self.linked[version] = None
            entry = self._gate(version)
            if not entry and self._may_be_direct(version):
                with suppress(RecursionError):
                    entry = self.direct.dispatcher(version, partial(self._choose, version))
            self.registers[version.name] = entry or self.general(version)

        stub(self.registers, version.name, build)

    def _gate(self, version: Version, closures: Any = ()) -> Any:
        plan = self.open_plan(version, closures)
        return plan and plan.outweighs_gate and self.direct.gate(version, plan, self.caution(plan))

    def _choose(self, version: Version, closures: Any) -> Any:
        """Return the entry for some closures. If they have no gate, stop looking at closures."""
        if gate := self._gate(version, closures):
            return gate
        self.registers[version.name] = self.general(version)
        return self.registers[version.name]

    def general(self, version: Version) -> Any:
        """Return the general code of an exported version."""
        if not version.general:
            module = self._module(version.callee)
            module.exports.append(version)
            version.general = module.define(module.source(version), version.name)
        return version.general

    def _module(self, predicate: Any) -> Module:
        module: Module = predicate.code or Module(self, predicate)
        predicate.code = module
        return module

    @cached_property
    def direct(self) -> Program:
        """The direct code. A short query never needs it."""
        from cilog.engine.compiler.direct.program import Program

        return Program(self.database, self.registers, self._module)

    def _may_be_direct(self, version: Version) -> bool:
        is_plain = isinstance(version.callee, Predicate) and not version.callee.has_handlers
        return is_plain and self._closed is not None and not version.is_coroutining

    def open_plan(self, version: Version, closures: Any = ()) -> Any:
        """Return the plan for a version's direct code, if the running machine may use it."""
        if not self._may_be_direct(version):
            return None
        try:
            plan = self.direct.plan(version.callee, version.outputs, closures)
        except RecursionError:
            return None
        # To redo a call after an answer would be wrong if the facts had changed in between.
        if plan.refusal or (not plan.is_semidet and plan.may_change):
            return None
        return None if plan in (self._closed or ()) else plan

    def caution(self, plan: Any) -> Caution:
        """Return the speculations that have failed the running machine in a plan's code."""
        return Caution(*((failure, plan) in (self._closed or ()) for failure in SPECULATIONS))

    def admit(self, closed: frozenset[Any] | None) -> None:
        """Open the gates to direct code, but for those of some plans. None closes them all."""
        if closed == frozenset() and self.direct.language is not self.database.language:
            del self.direct
            self._relink()
        if closed != self._closed:
            self._relink()
            self._closed = closed

    def changed(self, predicate: Predicate) -> None:
        """Drop the direct code if it rests on a predicate that has been reset."""
        if "direct" in self.__dict__ and not self.direct.survives(predicate):
            self._relink()
            del self.direct

    def _relink(self) -> None:
        for version in self.linked:
            self.unlink(version)
        self.linked = {}

    @cached_property
    def connectives(self) -> frozenset[Key]:
        """The control constructs that a cut passes through, unless the user has redefined them."""
        meaning = partial(self.database.meaning, dependent=self)
        return frozenset(key for key in (*CONNECTIVES, (":", 2)) if meaning(key) is CONTROLS[key])

    def entry(
        self,
        shape: Shape,
        outputs: Sequence[int],
        is_coroutining: bool,
        language: Language,
        in_library: bool = False,
    ) -> Version:
        """Return a version that proves any goal of some shape, for `call` and for callbacks."""
        mode = (shape, outputs, is_coroutining, language, in_library)
        if version := self._entries.get(mode):
            return version
        if len(self._entries) > MAX_ENTRIES:
            self.reset()
        goal = skeleton(shape, CONNECTIVES if in_library else self.connectives)
        tree = goal_tree(goal, Scope(self.database, in_library, self, language))
        predicate = getattr(tree, "meaning", None)
        if isinstance(predicate, Predicate) and not predicate.has_handlers:
            version = self.export(predicate, frozenset(outputs), is_coroutining)
        else:
            head = variables(goal)
            procedure = Procedure(
                "call", len(head), [definition_of(head, [tree], None, language is Language.CILOG)]
            )
            version = Module(self).local(procedure, frozenset(outputs), is_coroutining)
        self._entries[mode] = version
        return version

    def remember(self, site: Site, goal: Term, version: Version) -> None:
        """Keep the entry for a goal's functor at the site that called it: an inline cache."""
        callee = version.callee
        # What a builtin's name means to the library depends on the language of the whole program.
        is_settled = site.language or (isinstance(callee, Predicate) and not callee.in_library)
        if is_settled and not version.is_coroutining:
            self._caches += [] if site.targets else [site.targets]
            site.targets[index_key(goal)] = version

    def query(self, goal: Term, language: Language) -> tuple[Version, Sequence[Term]]:
        """Return a version that proves a goal, and its arguments. The variables are outputs."""
        asked, tree = variables(goal), goal_tree(goal, Scope(self.database, language=language))
        if isinstance(callee := getattr(tree, "meaning", None), Predicate):
            given = arguments_of(tree.term)
            outputs = {p: term for p, term in enumerate(given) if not is_ground(term)}
            if list(outputs.values()) == asked and not callee.has_handlers:  # nothing to compile
                return self.export(callee, frozenset(outputs), False), given
        definition = definition_of(asked, [tree], None, language is Language.CILOG)
        procedure = Procedure("query", len(asked), [definition])
        return Module(self).local(procedure, frozenset(range(len(asked))), False), asked


class Module(Globals):
    """The functions of one predicate, or of one goal, and the constants that they use."""

    def __init__(self, linker: Linker, predicate: Predicate | None = None) -> None:
        super().__init__({"__builtins__": linker.registers, "__module__": self})
        self.exports: list[Version] = []
        self._linker = linker
        self._predicate = predicate
        self._versions: dict[tuple[Procedure, frozenset[int], bool], Version] = {}
        self._twins: dict[str, Callable[[], str]] = {}

    def unlink(self) -> None:
        """Withdraw the entries. A search that is under way keeps the continuations that it has."""
        for version in self.exports:
            version.general = None
            self._linker.unlink(version)
        if self._predicate:
            self._linker.changed(self._predicate)

    def jump(self, arity: int) -> str:
        name, registers = f"jump{arity}", self._linker.registers
        if name not in registers:
            arguments = ", ".join(f"a{position}" for position in range(arity))
            source = f"def {name}(frame):\n _, f, {arguments} = frame\n return f({arguments})"
            exec(source, {}, registers)
        return name

    def version(
        self, callee: Predicate | Procedure, outputs: frozenset[int], of: Version
    ) -> Version:
        if isinstance(callee, Predicate):
            return self._linker.export(callee, outputs, of.is_coroutining, of.level + 1)
        return self.local(callee, outputs, of.is_coroutining, of.level + 1)

    def local(
        self, procedure: Procedure, outputs: frozenset[int], is_coroutining: bool, level: int = 0
    ) -> Version:
        """Return the version of an auxiliary predicate for a mode."""
        mode = (procedure, outputs, is_coroutining)
        if mode not in self._versions:
            version = self._linker.named(Version(*mode), level, self.namespace)
            self.defer(version.name, partial(self.source, version))
            self._versions[mode] = version
        return self._versions[mode]

    def source(self, version: Version) -> str:
        """Return the Python for a version."""
        callee = version.callee
        if isinstance(callee, Procedure):
            # Specialise only source clauses; otherwise specialisation may not end.
            rules = [lower(definition, may_specialise=False) for definition in callee.definitions]
        elif callee.is_table:
            return table_source(version, callee, self._table_rules(callee, version.outputs), self)
        else:
            definitions = [self._definition(clause, callee) for clause in callee.clauses]
            merged = factored(Procedure(*callee.key, definitions), version.inputs)
            rules = [merged] if merged else [lower(one, may_specialise=True) for one in definitions]
        return Functions(version, rules, self, version.name).entry()

    def _definition(self, clause: Clause, predicate: Predicate) -> Definition:
        body = body_of(clause, predicate, self._linker.database)
        return definition_of(arguments_of(clause.head), body, *provenance(clause, predicate))

    def _table_rules(
        self, predicate: Predicate, outputs: frozenset[int]
    ) -> Callable[[Clause, bool], tuple[Version | None, Any]]:
        """Return a function that gives a clause's code, and whether that takes a barrier.

        An asserted clause is matched as a term instead. For it, that gives None and the outputs.
        """
        known: dict[tuple[Clause, bool], tuple[Version, bool]] = {}

        def rule(clause: Clause, is_coroutining: bool) -> tuple[Version | None, Any]:
            if predicate.is_dynamic and clause.source is None and not _cuts_late(clause):
                return None, outputs
            if (clause, is_coroutining) not in known:
                alone = self._definition(clause, predicate)
                if cuts := alone.barrier is not None:
                    alone = alone._replace(head=(alone.barrier, *alone.head), barrier=None)
                procedure = Procedure(predicate.key[0], len(alone.head), [alone])
                mode = frozenset(position + cuts for position in outputs)
                known[clause, is_coroutining] = self.local(procedure, mode, is_coroutining), cuts
            return known[clause, is_coroutining]

        return rule

    def defer(self, name: str, source: Callable[[], str]) -> None:
        stub(self.namespace, name, lambda: self.define(source()))

    def note_twin(self, name: str, source: Callable[[], str]) -> None:
        self._twins[name] = source

    def twin(self, function: Any) -> Any:
        name = function.__name__
        if name not in self._twins:
            return function
        if name + TWIN not in self.namespace:
            self.define(self._twins[name]())
        return self.namespace[name + TWIN]


def _cuts_late(clause: Clause) -> bool:
    """Say whether a clause may have a cut anywhere but straight after its head."""
    goals = clause.body[clause.body[:1] == ("!",) :]
    return any(type(part) is str and part == "!" for part in subterms(("body", *goals)))


def twin_of(function: Any) -> Any:
    """Return the function that takes the same frame, and looks for woken goals as it goes."""
    if hasattr(function, "build"):
        home, name = function.target
        if home[name] is function:
            function.build()
        function = home[name]
    module = function.__globals__.get("__module__")
    return module.twin(function) if module else function


def source_of(predicate: Predicate, database: Database) -> str:
    """Return the Python for a predicate whose last argument is an output."""
    scratch = database.copy_at(database.savepoint())  # so that no code in use is touched
    copied = scratch.meaning(predicate.key)
    assert isinstance(copied, Predicate)
    linker, predicate, arity = Linker(scratch), copied, predicate.key[1]
    version = linker.export(predicate, frozenset([arity - 1] if arity > 1 else []), False)
    general = Module(linker).source(version).rstrip("\n")
    return f"{general}\n\n{linker.direct.described(predicate, version.outputs)}"
