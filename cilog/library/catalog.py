"""The standard library: every topic's builtins and library clauses, and their documentation.

To add a topic, list it in CORE_TOPICS or in a subject. Its module is imported at start-up, so it
should import any heavy algorithm inside the functions that use it.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain
from types import ModuleType
from typing import NamedTuple

from cilog import resources
from cilog.engine.builtin import CONTROLS, PRIVATE_CONTROLS, Builtin, Handler
from cilog.errors import ProgramError, Source
from cilog.library import (
    arithmetic,
    atoms,
    control,
    coroutines,
    database,
    exceptions,
    global_variables,
    lists,
    programs,
    settings,
    tabling,
    terms,
)
from cilog.library.declare import DeclaredBuiltin, Signature, read_signature
from cilog.syntax.parser import read_program
from cilog.terms.clause import Clause, Language, clause_from
from cilog.terms.model import Key

_SYSTEM_NAMES = """
    abolish arg assert asserta assertz atom atom_chars atom_codes atom_length atomic callable clause
    compound copy_term fail false float functor halt integer length nl nonvar retract retractall
    sort throw var write =.. == \\== =:=
"""
_DOC_COMMENT = re.compile(r"^((?:%! .+\n)+)((?:%(?: .*)?\n)*)", re.MULTILINE)


class LibraryFile:
    """A file in `programs/lib`. Its clauses are parsed when one of them is first needed.

    A comment that starts with `%!` and a signature makes a predicate public, and the `%` lines
    below it are its help text. Several signatures can share one text.
    """

    def __init__(self, name: str) -> None:
        text = (resources.folder("programs") / "lib" / name).read_text(encoding="utf-8")
        self.source = Source(f"lib/{name}", text)

    def doc_comments(self) -> list[tuple[Signature, str]]:
        """Return the signature and help text of each public predicate."""
        return [
            (read_signature(heading[3:]), "\n".join(line[2:] for line in comment.splitlines()))
            for headings, comment in _DOC_COMMENT.findall(self.source.text)
            for heading in headings.splitlines()
        ]

    def may_define(self, name: str) -> bool:
        """Say, without parsing, whether the file could have a clause for this name."""
        return f"\n{name}" in self.source.text if name.isidentifier() else name in self.source.text

    @cached_property
    def predicates(self) -> dict[Key, list[Clause]]:
        """The clauses of each predicate in the file."""
        statements, errors = read_program(self.source)
        if errors:
            raise ProgramError(*errors)
        predicates: dict[Key, list[Clause]] = {}
        for statement in statements:
            clause = clause_from(statement.term, self.source, statement.offset)
            predicates.setdefault(clause.key, []).append(clause)
        return predicates


class Topic(NamedTuple):
    """A section of the reference: a file in `programs/lib`, a module of builtins, or both."""

    title: str
    file: str | None = None
    module: ModuleType | None = None


CORE_TOPICS = (
    Topic("Control", "control.cil", control),
    Topic("Exceptions", "exceptions.cil", exceptions),
    Topic("Arithmetic", module=arithmetic),
    Topic("Lists", "lists.cil", lists),
    Topic("Goals over lists", "apply.cil"),
    Topic("All solutions", "solutions.cil", control),
    Topic("Comparing and sorting", module=terms),
    Topic("Type tests", module=terms),
    Topic("Building terms", module=terms),
    Topic("Atoms and text", module=atoms),
    Topic("Output", module=control),
    Topic("Grammar rules", "grammar.cil", programs),
    Topic("Listing clauses", module=programs),
    Topic("Operators and flags", module=settings),
    Topic("Random choices", module=arithmetic),
    Topic("The dynamic database", module=database),
    Topic("Global variables", module=global_variables),
    Topic("Coroutines", "coroutines.cil", coroutines),
    Topic("Tabling", "tabling.cil", tabling),
)


class Documented(NamedTuple):
    """The help for one public predicate. `text` is a description, a blank line and an example."""

    key: Key
    signature: str
    topic: str
    text: str


class StandardLibrary:
    """The predicates of some topics. Nothing in it changes, so knowledge bases can share one."""

    def __init__(
        self,
        topics: Iterable[Topic],
        handlers: Sequence[Handler] = (),
        derived: Iterable[tuple[Key, Key]] = (),
    ) -> None:
        self.handlers = handlers
        self.derived = dict(derived)
        self._builtins: dict[tuple[Key, Language | None], DeclaredBuiltin] = {}
        self._files: list[LibraryFile] = []
        self._documented: dict[Key, Documented] = {}
        for topic in topics:
            if topic.file:
                self._files.append(file := LibraryFile(topic.file))
                for signature, text in file.doc_comments():
                    self._document(signature, topic, text)
            if topic.module:
                self._add_module(topic.module, topic)
        self._public = dict.fromkeys([*self._documented, *CONTROLS])
        for key in PRIVATE_CONTROLS:
            del self._public[key]

    def _add_module(self, module: ModuleType, topic: Topic) -> None:
        families = (one if type(one) is list else [one] for one in vars(module).values())
        for declared in chain.from_iterable(families):
            if isinstance(declared, DeclaredBuiltin) and declared.topic in (None, topic.title):
                self._builtins[declared.signature.key, declared.language] = declared
                if not (declared.private or declared.language):
                    self._document(declared.signature, topic, declared.text)

    def _document(self, signature: Signature, topic: Topic, text: str) -> None:
        if signature.key in self._documented:
            raise ValueError(f"declared twice: {signature.text}")
        entry = Documented(signature.key, signature.text, topic.title, text)
        self._documented[signature.key] = entry

    def find(
        self, key: Key, language: Language = Language.CILOG, imported: frozenset[str] = frozenset()
    ) -> Builtin | Sequence[Clause] | None:
        """Return a definition, public or private."""
        if declared := self._builtins.get((key, language)) or self._builtins.get((key, None)):
            return declared.builtin
        for file in self._files:
            if file.may_define(key[0]) and key in file.predicates:
                return file.predicates[key]
        return None

    def is_public(
        self, key: Key, language: Language = Language.CILOG, imported: frozenset[str] = frozenset()
    ) -> bool:
        """Say whether users' programs can call this."""
        return key in self._public

    def is_system(self, key: Key) -> bool:
        """Say whether this is one of Prolog's own predicates, which a program cannot change."""
        return (
            key in self._public
            and (key, None) in self._builtins
            and key[0] in _SYSTEM_NAMES.split()
        )

    def public_keys(self) -> Iterable[Key]:
        """Return all that users' programs can call, the controls included."""
        return self._public.keys()

    def documentation(self) -> list[Documented]:
        """Return the help for every public predicate, topic by topic."""
        return list(self._documented.values())
