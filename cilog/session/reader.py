"""The first half of a load: reads and checks every file that it involves, and changes nothing."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

from cilog.engine.database import Entry, entry_key
from cilog.errors import Diagnostic, ProgramError, Source
from cilog.session import statements
from cilog.session.command import Action, Ask, Effect, Include, Provide, SessionState, Tell
from cilog.session.locate import ProgramFile, locate
from cilog.session.statements import refusal
from cilog.syntax import diagnostics, files, language, lint, parser
from cilog.syntax.statements import Statement
from cilog.terms.clause import Clause, Origin
from cilog.terms.model import Key, has_functor, key_of

MAX_LOAD_DEPTH = 50
MAX_LOADS = 10_000
MULTIFILE = "multifile"  # the setting that holds the predicates which several files may define


class Load:
    def __init__(self, program: CheckedFile, only_missing: bool) -> None:
        self.program = program
        self.only_missing = only_missing  # as `requires` does


# Is shown each statement of the outermost file. It returns the statement's effect, or None to
# leave it to the table of commands.
Claim: TypeAlias = Callable[[Statement], Effect | None]


class Consult:
    """A Prolog file. It can be read only as it is applied."""

    def __init__(
        self, state: SessionState, file: ProgramFile, source: Source, claim: Claim | None
    ) -> None:
        self.state = state
        self.file = file
        self.source = source
        self.claim = claim


Step: TypeAlias = list[Entry] | Load | Consult | Ask | Action


class Part:
    """The statements from one `provides` to the next. Those before the first have no name."""

    def __init__(self, origin: Origin) -> None:
        self.origin = origin
        self.steps: list[Step] = []
        self.defines: set[Key] = set()

    def is_defined_by(self, entry: Entry) -> bool:
        """Say whether an entry helps to define one of this part's predicates."""
        return entry_key(entry) in self.defines and statements.is_defining(entry)

    def open_entries(self) -> list[Entry]:
        """Return the step that the next clause joins."""
        if self.steps and isinstance(self.steps[-1], list):
            return self.steps[-1]
        entries: list[Entry] = []
        self.steps.append(entries)
        return entries


class CheckedFile:
    """A file that has been checked, so that applying it cannot fail unless it is Prolog."""

    def __init__(self, file: ProgramFile, is_prolog: bool, parts: list[Part]) -> None:
        self.file = file
        self.is_prolog = is_prolog
        self.parts = parts
        self.loads = 1  # how many files applying it goes through, counting repeats


class Reader:
    """Reads one file and all that it loads, each once, collecting every error and warning."""

    def __init__(self, state: SessionState, claim: Claim | None = None) -> None:
        self._state = state
        self.folder = state.workspace.folder
        self.claim = claim
        self.found: list[Diagnostic] = []
        self._programs: dict[tuple[str, bool], CheckedFile] = {}
        self._open: list[ProgramFile] = []

    def checked(
        self, file: ProgramFile, is_prolog: bool, source: Source | None = None
    ) -> CheckedFile:
        """Return a file's program, or raise ProgramError with all that is wrong.

        `source` is its text, if that is not on disk.
        """
        program = self._read(file, is_prolog, source)
        if errors := [one for one in self.found if one.severity == "error"]:
            raise ProgramError(*sorted(errors, key=_place))
        return program

    def _read(
        self, file: ProgramFile, is_prolog: bool, source: Source | None = None
    ) -> CheckedFile:
        if known := self._programs.get((file.identity, is_prolog)):
            return known
        source = source or self._state.workspace.sources.get(file.name)
        source = source or files.read_source(file.path, file.name)
        self.found += source.notes
        program = CheckedFile(file, is_prolog, [Part(Origin(file.identity))])
        operators = self._state.workspace.database.operators
        if is_prolog or language.is_prolog(file.path, source.text, operators, self._is_command):
            claim = None if self._open else self.claim
            program.parts[0].steps.append(Consult(self._state, file, source, claim))
        else:
            written, found = parser.read_program(source)
            self.found += found
            self._open.append(file)
            self._take_all(written, program)
            self._open.pop()
        self._programs[file.identity, is_prolog] = program
        return program

    def _is_command(self, word: str) -> bool:
        return self._state.commands.directive(word) is not None

    def _take_all(self, written: list[Statement], program: CheckedFile) -> None:
        previous = None
        # One ground fact is as well formed as another of its predicate, so a table is checked once.
        tables: set[Key] = set()
        origin, entries = program.parts[-1].origin, program.parts[-1].open_entries()
        for statement in written:
            if statement.is_row and statement.command is None and key_of(statement.term) in tables:
                entries.append(
                    Clause(statement.term, (), statement.source, statement.offset, origin, True)
                )
            else:
                self._take(statement, previous, program)
                origin, entries = program.parts[-1].origin, program.parts[-1].open_entries()
                if statement.command == "provides":
                    tables.clear()
                elif entries and isinstance(last := entries[-1], Clause) and last.is_row:
                    # A later statement with one of these names may be more than a fact.
                    is_plain = last.key[1] and last.key[0] not in self._state.workspace.declarers
                    tables.update([last.key] if is_plain else [])
            previous = statement

    def _take(self, statement: Statement, previous: Statement | None, program: CheckedFile) -> None:
        part = program.parts[-1]
        try:
            effect = self.claim(statement) if self.claim and len(self._open) == 1 else None
            if effect is None:
                effect = effect_of(self._state, statement)
            if isinstance(effect, Tell):
                self._take_entries(statement, previous, part)
            elif isinstance(effect, Provide):
                program.parts.append(_new_part(effect.name, statement, program))
            elif isinstance(effect, Include):
                part.steps.append(self._nested_load(effect, statement, program))
            elif isinstance(effect, list):
                self.found += effect
            else:
                part.steps.append(effect)
        except ProgramError as error:
            self.found += error.diagnostics

    def _take_entries(self, statement: Statement, previous: Statement | None, part: Part) -> None:
        for entry in self._state.workspace.entries_in(statement, part.origin):
            part.open_entries().append(entry)
            if isinstance(entry, Clause):
                self.found += lint.clause_warnings(statement, previous)
            if statements.is_defining(entry):
                part.defines.add(entry_key(entry))

    def _nested_load(self, include: Include, statement: Statement, program: CheckedFile) -> Load:
        beside = None if program.file.cell else program.file
        file = locate(
            include.name,
            beside,
            statement.position,
            self.folder,
            self._state.workspace.fence,
            include.is_prolog,
        )
        paths = [one.path for one in self._open]
        if file.path in paths:
            circle = [one.name for one in (*self._open[paths.index(file.path) :], file)]
            raise refusal(
                statement,
                f"this would go on for ever: {' loads '.join(circle)}",
                "Remove one of these loads.",
            )
        if len(paths) >= MAX_LOAD_DEPTH:
            raise refusal(statement, f"files load other files more than {MAX_LOAD_DEPTH} deep")
        nested = self._read(file, include.is_prolog)
        if program.loads + nested.loads > MAX_LOADS:
            raise refusal(statement, f"this would load files more than {MAX_LOADS:,} times")
        program.loads += nested.loads
        return Load(nested, include.only_missing)


def effect_of(state: SessionState, statement: Statement) -> Effect:
    """A word is a command only with its argument after a space, or alone if it takes none."""
    commands, word, term = state.commands, statement.command, statement.term
    if word is None and type(term) is not str:
        return [_skipped_directive(statement)] if has_functor(term, ":-", 1) else Tell()
    if word is None and not commands.is_grouped(term):
        return Tell()  # to look in vain for a command would import them all
    found = commands.directive(word or term)
    if found and found.in_file and found.takes_argument == (word is not None):
        return found.in_file(state, statement)
    if word is None:
        return Tell()
    if word == "cd":
        repair = "A file's loads look beside it first, so write: load 'folder/name'."
        raise refusal(statement, "cd works only at the prompt", repair)
    raise ProgramError(diagnostics.unknown_command(statement, commands.directives()))


def _new_part(name: str, statement: Statement, program: CheckedFile) -> Part:
    if any(part.origin.part == name for part in program.parts):
        raise refusal(
            statement,
            f"this file already provides {name}, and a knowledge base holds only one",
            "Join the two parts, or move one to a file of its own.",
        )
    return Part(Origin(program.file.identity, name))


def _skipped_directive(statement: Statement) -> Diagnostic:
    message = "CILog has no Prolog directives, so this one is skipped"
    repair = "If this program is in Prolog, give its file a name that ends in .pl."
    return Diagnostic(message, statement.position, repair, "warning")


def _place(diagnostic: Diagnostic) -> tuple[str, int, int]:
    at = diagnostic.position
    return (at.file, at.line, at.column) if at else ("", 0, 0)
