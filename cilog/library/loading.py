"""The two kinds of library, a file of clauses and a module of builtins. Each loads at first use.

Until then only its text is read, which is enough to tell that it does not define a predicate.
"""

import re
from collections.abc import Sequence
from functools import cached_property
from importlib import import_module
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from cilog import resources
from cilog.engine.builtin import CONTROLS, Builtin, Control
from cilog.errors import ProgramError, Source
from cilog.library.declare import DeclaredBuiltin
from cilog.syntax.operators import CILOG_OPERATORS, LIBRARY_OPERATORS, PROLOG_OPERATORS
from cilog.syntax.parser import read_program
from cilog.terms.clause import Clause, Language, clause_from
from cilog.terms.model import (
    Key,
    Term,
    arguments_of,
    has_functor,
    is_callable,
    key_of,
    make_compound,
)

_DOC_COMMENT = r"(?m)^((?:%! .+\n)+)((?:%(?: .*)?\n)*)"
_ONE = r"[-+?@:][A-Z]\w*(?::\w+)?"
# A string that is a signature. A bare name must be a decorator's, `also`'s, or a table's key.
_SIGNATURE = rf"""(?x)
    (?:(?:\n@\w+\(|\n\ {{4}}(?="\w+":\ \(\n)|also\(\S+\ )"(?P<word>\w+)
    |"(?P<signature>[^\s"(]+\({_ONE}(?:,\ {_ONE})*\)|(?:{_ONE}\ )?[^\s"]+\ {_ONE}))"
    (?=(?P<rest>.*))"""


class Export(NamedTuple):
    """What a library offers to others. With a `language`, only that language's callers get it."""

    key: Key
    signature: str
    text: str
    topic: str | None = None
    language: Language | None = None
    private: bool = False  # only library clauses can call it


class LibraryFile:
    """A file in `programs/lib`: CILog, or Prolog if its name ends in `.pl`.

    A comment that starts with `%!` and a signature exports a predicate, and the `%` lines below it
    are its help text. Several signatures can share one text, and a nonterminal's ends in `//`.
    With no help it is only for other library code. Every other predicate is local to the file.
    """

    def __init__(self, name: str, language: Language | None = None) -> None:
        self._name = name
        self._language = language

    @cached_property
    def _source(self) -> Source:
        path = resources.folder("programs") / "lib" / self._name
        return Source(f"lib/{self._name}", path.read_text(encoding="utf-8"))

    @cached_property
    def _headings(self) -> str:
        return "".join(re.findall(r"%!.*", self._source.text))

    def may_export(self, key: Key) -> bool:
        """Say, without loading, whether the library could export a predicate."""
        return f" {key[0]}" in self._headings and key in self.listed

    @cached_property
    def listed(self) -> dict[Key, bool]:
        """Each predicate that is exported, and whether it is public, found without loading."""
        return {export.key: not export.private for export in self.exports}

    @cached_property
    def exports(self) -> list[Export]:
        return [
            self._export(heading.removeprefix("%! "), comment)
            for headings, comment in re.findall(_DOC_COMMENT, self._source.text)
            for heading in headings.splitlines()
        ]

    def _export(self, signature: str, comment: str) -> Export:
        text = "\n".join(line[2:] for line in comment.splitlines())
        is_private = not text and not self._language
        return Export(signature_key(signature), signature, text, None, self._language, is_private)

    def definition(self, export: Export) -> Sequence[Clause] | None:
        """Return the clauses for an export; None for a control construct, which has only help."""
        return self.predicates.get(export.key)

    @cached_property
    def predicates(self) -> dict[Key, list[Clause]]:
        """The clauses of each predicate. A local one is named as in `lists.cil:last_after`."""
        clauses = _clauses_in(self._source)
        local = {clause.key for clause in clauses} - self.listed.keys()
        predicates: dict[Key, list[Clause]] = {}
        for clause in clauses:
            clause.head = _qualified(clause.head, self._name, local)
            clause.body = tuple(_qualified(goal, self._name, local) for goal in clause.body)
            predicates.setdefault(clause.key, []).append(clause)
        return predicates


def signature_key(signature: str) -> Key:
    """Return the name and arity in a signature, where a nonterminal has two more arguments."""
    name, arity = re.subn(_ONE, "", signature)
    return name.partition("(")[0].strip(), arity + 2 * signature.endswith(")//")


def _clauses_in(source: Source) -> list[Clause]:
    is_prolog = source.name.endswith(".pl")
    language = Language.PROLOG if is_prolog else Language.CILOG
    operators = PROLOG_OPERATORS if is_prolog else CILOG_OPERATORS
    for declaration in LIBRARY_OPERATORS.get(Path(source.name).stem, ()):
        operators = operators.declaring(*declaration)
    statements, errors = read_program(source, operators)
    if errors:
        raise ProgramError(*errors)
    return [
        clause_from(_translated(statement.term), source, statement.offset, language=language)
        for statement in statements
    ]


def _translated(term: Term) -> Term:
    if not has_functor(term, "-->", 2):
        return term
    from cilog.syntax.dcg import translate_rule

    return translate_rule(term)


def _qualified(goal: Term, prefix: str, local: set[Key]) -> Term:
    """Rename the local predicates in a goal. `call` runs the user's, so it is left alone."""
    if not is_callable(goal):
        return goal
    key, arguments = key_of(goal), arguments_of(goal)
    control = CONTROLS.get(key)
    if key in local:
        return make_compound(f"{prefix}:{key[0]}", arguments)
    if control is Control.FINDALL:
        return (key[0], goal[1], _qualified(goal[2], prefix, local), goal[3])
    if control is Control.CATCH:
        return (
            key[0],
            _qualified(goal[1], prefix, local),
            goal[2],
            _qualified(goal[3], prefix, local),
        )
    if control in (None, Control.CALL, Control.UNIFY, Control.DIFFER):
        return goal
    return make_compound(key[0], [_qualified(part, prefix, local) for part in arguments])


class LibraryModule:
    """A module of builtins, or its name, which may be relative to this package.

    One that is given by name must have each signature written out as a plain string.
    """

    def __init__(self, module: ModuleType | str) -> None:
        self._module = module

    @cached_property
    def _text(self) -> str:
        spec = find_spec(str(self._module), __package__)
        assert spec and spec.origin, self._module
        return Path(spec.origin).read_text(encoding="utf-8")

    def may_export(self, key: Key) -> bool:
        """Say, without loading, whether the library could export a predicate."""
        if isinstance(self._module, ModuleType):
            return key in self.listed
        name, arity = key
        marks = [f'"{name}(' if arity else f'"{name}"']
        if arity in (1, 2):  # as an operator, in which a backslash may be written twice
            operator = name.rpartition("\\")[2]
            marks += (f"{operator} {mode}" for mode in "-+?@:")
        return any(mark in self._text for mark in marks) and key in self.listed

    @cached_property
    def listed(self) -> dict[Key, bool]:
        """Each predicate that is exported, and whether it is public, found without loading."""
        if isinstance(self._module, ModuleType):
            return {export.key: not export.private for export in self.exports}
        return {
            signature_key((found["word"] or found["signature"]).replace("\\\\", "\\")): "private"
            not in found["rest"]
            for found in re.finditer(_SIGNATURE, self._text)
        }

    @cached_property
    def _declared(self) -> dict[Export, DeclaredBuiltin]:
        module = self._module
        if isinstance(module, str):
            module = import_module(module, __package__)
        families = (one if type(one) is list else [one] for one in vars(module).values())
        return {
            _export(one): one
            for one in chain.from_iterable(families)
            if isinstance(one, DeclaredBuiltin)
        }

    @cached_property
    def exports(self) -> list[Export]:
        return list(self._declared)

    def definition(self, export: Export) -> Builtin:
        """Return the builtin for an export."""
        return self._declared[export].builtin


def _export(one: DeclaredBuiltin) -> Export:
    signature = one.signature
    return Export(signature.key, signature.text, one.text, one.topic, one.language, one.private)
