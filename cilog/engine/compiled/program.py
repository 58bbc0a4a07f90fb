"""The compiled form of a database. Each function is compiled when it is first called."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from itertools import count
from typing import Any

from cilog.engine.compiled.code import CONSTANT_PREFIX
from cilog.engine.compiled.factoring import factored
from cilog.engine.compiled.functions import Functions, Version
from cilog.engine.compiled.integers import quotient
from cilog.engine.compiled.lowering import Lowering, Mode
from cilog.engine.compiled.steps import Procedure, Rule
from cilog.engine.compiled.tables import table_source
from cilog.engine.database import Database
from cilog.engine.predicate import Predicate
from cilog.terms.clause import Clause
from cilog.terms.model import ATOMIC, Key, Term, Var, deref, make_compound, new_var
from cilog.terms.walk import is_ground

HIGHEST_LEVEL = 40
NO_OUTPUTS: frozenset[int] = frozenset()


class Program:
    """Generated functions and their globals, for one version of a database."""

    def __init__(self, database: Database, careful: bool, for_callbacks: bool = False) -> None:
        self.database = database
        self.database_version = database.version
        self.careful = careful
        self.makes_choices = "prob" in database.declared and not for_callbacks
        self.namespace: dict[str, Any] = {
            "ATOMIC": ATOMIC,
            "Var": Var,
            "deref": deref,
            "is_ground": is_ground,
            "quotient": quotient,
        }
        self.owner: Any = None  # the Machine that the globals now point at
        self._uncompiled: dict[str, Callable[[], str]] = {}
        self._numbers = count()
        self._constants: dict[int, str] = {}
        self._procedures: dict[Predicate, Procedure] = {}
        self._versions: dict[tuple[Procedure, frozenset[int]], Version] = {}
        self._entries: dict[tuple[Key, tuple[int, ...], bool], str] = {}

    def constant(self, value: object) -> str:
        if id(value) not in self._constants:
            name = f"{CONSTANT_PREFIX}{next(self._numbers)}"
            self.namespace[name] = value
            self._constants[id(value)] = name
        return self._constants[id(value)]

    def jump(self, arity: int) -> str:
        name = f"jump{arity}"
        if name not in self.namespace:
            arguments = ", ".join(f"a{position}" for position in range(arity))
            self._run(f"def {name}(frame):\n _, f, {arguments} = frame\n return f({arguments})")
        return name

    def procedure(self, predicate: Predicate) -> Procedure:
        if predicate not in self._procedures:
            name, arity = predicate.key
            procedure = Procedure(
                name,
                arity,
                predicate.clauses,
                predicate.in_library,
                not predicate.in_library,
                predicate,
            )
            self._procedures[predicate] = procedure
        return self._procedures[predicate]

    def version(self, procedure: Procedure, outputs: frozenset[int], level: int = 0) -> Version:
        if (procedure, outputs) not in self._versions:
            word = re.sub(r"[^a-z0-9_]", "", procedure.name[:30].lower()).lstrip("0123456789_")
            name = f"{word or 'goal'}_{next(self._numbers)}"
            version = Version(procedure, outputs, name, level % HIGHEST_LEVEL)
            self._defer(name, lambda: self.source(version))
            self._versions[procedure, outputs] = version
        return self._versions[procedure, outputs]

    def function(self, procedure: Procedure, outputs: frozenset[int] = NO_OUTPUTS) -> Any:
        return self.namespace[self.version(procedure, outputs).name]

    def entry(
        self,
        key: Key,
        outputs: tuple[int, ...] = (),
        in_library: bool = False,
        at_once: bool = False,
    ) -> Any:
        """Return a function that proves any goal with this name and arity, for `call`."""
        if (key, outputs, in_library) not in self._entries:
            meaning = self.database.meaning(key, in_library)
            if isinstance(meaning, Predicate) and not meaning.declarations:
                procedure = self.procedure(meaning)
            else:
                goal = make_compound(key[0], [new_var() for _ in range(key[1])])
                procedure = Procedure(*key, [Clause(goal, (goal,))], in_library)
            version = self.version(procedure, frozenset(outputs))
            self._entries[key, outputs, in_library] = version.name
        name = self._entries[key, outputs, in_library]
        if at_once:
            self._compile(name)
        return self.namespace[name]

    def conditional(self) -> Any:
        """Return a function that proves `(C -> T ; E)`, given C, T and E."""
        key = (("if", 3), (), True)
        if key not in self._entries:
            condition, then, other = parts = [new_var() for _ in range(3)]
            clause = Clause(("if", *parts), ((";", ("->", condition, then), other),))
            self._entries[key] = self.version(Procedure("if", 3, [clause], True), NO_OUTPUTS).name
        return self.namespace[self._entries[key]]

    def query(self, goal: Term, asked: Sequence[Var]) -> Any:
        """Return a function that proves a goal, with these variables as its outputs."""
        procedure = Procedure("query", len(asked), [Clause(("query", *asked), (goal,))], False)
        return self.function(procedure, frozenset(range(len(asked))))

    def source(self, version: Version) -> str:
        """Return the Python for a version."""
        procedure = version.procedure
        if procedure.predicate and procedure.is_table:
            return table_source(version, procedure.predicate, self._clause_functions(version), self)
        merged = factored(procedure, version.inputs)
        rules = [merged] if merged else [self._lower(c, procedure) for c in procedure.clauses]
        general = f"{version.name}_general"
        self._defer(general, lambda: Functions(version, rules, self, general).general())
        return Functions(version, rules, self, version.name).entry(general)

    def _lower(self, clause: Clause, owner: Procedure) -> Rule:
        # Only written clauses make copies: copies that made copies might do so for ever.
        is_written = owner.predicate is not None
        return Lowering(
            clause,
            owner.in_library,
            self.database,
            self.procedure,
            Mode(self.careful, is_written and not self.careful, self.makes_choices),
        ).rule()

    def _clause_functions(self, version: Version) -> Callable[[Clause], Any]:
        whole = version.procedure

        @cache
        def name_of(clause: Clause) -> str:
            alone = Procedure(whole.name, whole.arity, [clause], whole.in_library)
            return self.version(alone, version.outputs).name

        return lambda clause: self.namespace[name_of(clause)]

    def _defer(self, name: str, source: Callable[[], str]) -> None:
        def first_call(*arguments: Any) -> Any:
            self._compile(name)
            return self.namespace[name](*arguments)

        self._uncompiled[name] = source
        self.namespace[name] = first_call

    def _compile(self, name: str) -> None:
        if name in self._uncompiled:
            self._run(self._uncompiled[name]())
            del self._uncompiled[name]

    def _run(self, source: str) -> None:
        # Defined aside and added in one step, so that Ctrl-C leaves all of them or none.
        functions: dict[str, Any] = {}
        exec(compile(source, "<compiled clauses>", "exec"), self.namespace, functions)
        self.namespace.update(functions)
