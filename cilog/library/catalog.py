"""The standard library: every topic's builtins and library clauses, and their documentation.

To add a topic, list it in CORE_TOPICS or in a subject. A file, or a module that is given by name,
is loaded only when one of its predicates is first used.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from types import ModuleType
from typing import NamedTuple, TypeAlias

from cilog.engine.builtin import CONTROLS, PRIVATE_CONTROLS, Builtin, Handler
from cilog.library.loading import Export, LibraryFile, LibraryModule
from cilog.library.unsupported import is_iso_predicate, is_swi_predicate, unsupported
from cilog.terms.clause import Clause, Language
from cilog.terms.model import Key


class Topic(NamedTuple):
    """A file in `programs/lib`, a module of builtins, or both. A title can have several."""

    title: str
    file: str | None = None
    module: ModuleType | str | None = None
    library: str | None = None  # if set, it exists only after `use_module(library(...))` of this
    language: Language | None = None  # if set, the file is only for callers in this language


CORE_TOPICS = (
    Topic("Control", "control.cil", ".control"),
    Topic("Control", "calls.pl", ".calls"),
    Topic("Exceptions", "exceptions.cil", ".exceptions"),
    Topic("Arithmetic", module=".arithmetic"),
    Topic("Lists", "lists.cil", ".lists"),
    Topic("Lists", "more_lists.pl", ".list_items"),
    Topic("Lists", "prolog_lists.pl", language=Language.PROLOG),
    Topic("Goals over lists", "apply.cil"),
    Topic("Goals over lists", "more_apply.pl"),
    Topic("Lambda expressions", "yall.pl"),
    Topic("Pairs", "pairs.pl"),
    Topic("Ordered sets", "ordsets.pl"),
    Topic("Association lists", module=".assoc"),
    Topic("Association lists", "assoc.pl"),
    Topic("Red-black trees, in Prolog only", "rbtrees.pl", language=Language.PROLOG),
    Topic("Heaps", "heaps.pl"),
    Topic("Graphs, in Prolog only", "ugraphs.pl", language=Language.PROLOG),
    Topic("All solutions", "solutions.cil", ".control"),
    Topic("Sequences of solutions", "sequences.pl", ".sequences"),
    Topic("Comparing and sorting", module=".terms"),
    Topic("Type tests", module=".terms"),
    Topic("Building terms", module=".terms"),
    Topic("Building terms", module=".variants"),
    Topic("Building terms", module=".mutation"),
    Topic("Building terms", "occurs.pl"),
    Topic("Variables in terms", module=".variables"),
    Topic("Checking arguments", module=".checking"),
    Topic("Atoms and text", module=".atoms"),
    Topic("Strings", module=".strings"),
    Topic("Strings", module=".characters"),
    Topic("Output", module=".control"),
    Topic("Output", module=".writing"),
    Topic("Output", module=".format"),
    Topic("Output", "output.cil", ".streams"),
    Topic("Input", module=".reading"),
    Topic("Input", module=".terminal"),
    Topic("Streams, in Prolog only", "streams.pl", language=Language.PROLOG),
    Topic("Time", "time.cil", ".clock"),
    Topic("Dates, in Prolog only", module=".dates", language=Language.PROLOG),
    Topic("Grammar rules", "grammar.cil", ".programs"),
    Topic("Nonterminals for text", "dcg/basics.pl", library="dcg/basics"),
    Topic("Higher-order nonterminals", "dcg/high_order.pl", library="dcg/high_order"),
    Topic("Listing clauses", module=".programs"),
    Topic("Operators and flags", module=".settings"),
    Topic("Random choices", "random.pl", ".arithmetic"),
    Topic("The dynamic database", module=".database"),
    Topic("The dynamic database", module=".properties"),
    Topic("Clause references, in Prolog only", module=".references", language=Language.PROLOG),
    Topic("Global variables", module=".global_variables"),
    Topic("Coroutines", "coroutines.cil", ".coroutines"),
    Topic("Tabling", "tabling.cil", ".tabling"),
    Topic("Unit tests", module=".plunit"),
    Topic("Debugging, in Prolog only", "depth_limit.pl", ".debugging", language=Language.PROLOG),
    Topic("Debugging, in Prolog only", "debugging.pl", language=Language.PROLOG),
    Topic("Scripts and macros, in Prolog only", "scripts.pl", language=Language.PROLOG),
    Topic("Older names, in Prolog only", "edinburgh.pl", language=Language.PROLOG),
    Topic("Older names, in Prolog only", "older.pl", language=Language.PROLOG),
)

_Unit: TypeAlias = LibraryFile | LibraryModule


class Documented(NamedTuple):
    """The help for one public predicate. `text` is a description, a blank line and an example."""

    key: Key
    signature: str
    topic: str
    text: str
    library: str | None = None  # that a program must import
    language: Language | None = None  # if only its callers get this


class StandardLibrary:
    """The predicates of some topics. They never change, so knowledge bases can share them."""

    def __init__(
        self,
        topics: Iterable[Topic],
        handlers: Sequence[Handler] = (),
        derived: Iterable[tuple[Key, Key]] = (),
    ) -> None:
        self.handlers = handlers
        self.derived = dict(derived)
        self._files: dict[str, LibraryFile] = {}
        self._topics: list[tuple[Topic, _Unit]] = []
        self._units: dict[str | None, dict[_Unit, None]] = {None: {}}  # by library
        self._exports: dict[tuple[Key, str | None], list[tuple[Export, _Unit]]] = {}
        modules: dict[object, LibraryModule] = {}
        for topic in topics:
            if topic.file:
                self._files[topic.file] = file = LibraryFile(topic.file, topic.language)
                self._add(topic, file)
            if topic.module:
                self._add(topic, modules.setdefault(topic.module, LibraryModule(topic.module)))

    def _add(self, topic: Topic, unit: _Unit) -> None:
        self._topics.append((topic, unit))
        self._units.setdefault(topic.library, {})[unit] = None

    def _exports_of(self, key: Key, library: str | None) -> list[tuple[Export, _Unit]]:
        """Return a library's definitions of a predicate, with any variant first."""
        if (key, library) not in self._exports:
            units = [unit for unit in self._units.get(library, ()) if unit.may_export(key)]
            found = [(one, unit) for unit in units for one in unit.exports if one.key == key]
            self._exports[key, library] = sorted(found, key=lambda pair: not pair[0].language)
        return self._exports[key, library]

    def _visible(
        self, key: Key, language: Language, imported: Collection[str]
    ) -> Iterator[tuple[Export, _Unit]]:
        """Yield the definitions that a caller can see. The first hides the others."""
        for library in (*sorted(imported), None):
            for export, unit in self._exports_of(key, library):
                if export.language in (None, language):
                    yield export, unit

    def find(
        self, key: Key, language: Language = Language.CILOG, imported: Collection[str] = ()
    ) -> Builtin | Sequence[Clause] | None:
        """Return a definition, public or private."""
        if ":" in key[0] and (file := self._files.get(key[0].partition(":")[0])):
            return file.predicates.get(key)
        for export, unit in self._visible(key, language, imported):
            return unit.definition(export)
        return unsupported(key) if language is Language.PROLOG and is_swi_predicate(key) else None

    def is_public(
        self, key: Key, language: Language = Language.CILOG, imported: Collection[str] = ()
    ) -> bool:
        """Say whether users' programs can call this."""
        if key in CONTROLS:
            return key not in PRIVATE_CONTROLS
        for export, _ in self._visible(key, language, imported):
            return not export.private
        return language is Language.PROLOG and is_swi_predicate(key)

    def is_system(self, key: Key) -> bool:
        """Say whether this is one of ISO's predicates, which a Prolog program cannot assert."""
        return is_iso_predicate(key)

    def public_keys(self, imported: Collection[str] = ()) -> Iterable[Key]:
        """Return all that both languages can call, the controls included. This loads nothing."""
        units = [
            unit
            for topic, unit in self._topics
            if topic.library in (None, *imported) and not topic.language
        ]
        keys = [key for unit in units for key, is_public in unit.listed.items() if is_public]
        return dict.fromkeys([*keys, *filter(self.is_public, CONTROLS)]).keys()

    def topic_of(self, key: Key) -> str | None:
        """Return the title of the first topic that has a predicate. This loads nothing."""
        return next((topic.title for topic, unit in self._topics if unit.may_export(key)), None)

    def documentation(self) -> list[Documented]:
        """Return the help for every public predicate, topic by topic. This loads every module."""
        titles: dict[str, list[Documented]] = {topic.title: [] for topic, _ in self._topics}
        for topic, unit in self._topics:
            for export in unit.exports:
                if export.topic in (None, topic.title) and self._has_help(export, topic):
                    entry = export.key, export.signature, topic.title, export.text, topic.library
                    titles[topic.title].append(Documented(*entry, topic.language))
        return [entry for entries in titles.values() for entry in entries]

    def help_on(self, key: Key, language: Language, imported: Collection[str]) -> str | None:
        """Return the signature and help of the predicate that a caller sees, loading no other."""
        seen = [one for one, _ in self._visible(key, language, imported) if one.text]
        return f"{seen[0].signature}\n{seen[0].text}" if seen and not seen[0].private else None

    def _has_help(self, export: Export, topic: Topic) -> bool:
        """A variant shares the help of the general definition."""
        languages = [other.language for other, _ in self._exports_of(export.key, topic.library)]
        if languages.count(export.language) > 1:
            raise ValueError(f"declared twice: {export.signature}")
        return not export.private and (export.language is None or None not in languages)
