"""The first half of a load: reads and checks every file that it involves, and changes nothing."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

from cilog.engine.database import Entry
from cilog.engine.protocol import Library
from cilog.errors import Diagnostic, ProgramError, Source
from cilog.session import statements
from cilog.session.locate import Fence, ProgramFile, locate
from cilog.session.statements import DECLARATIONS, Setting, refusal
from cilog.syntax import diagnostics, files, lint, parser
from cilog.syntax.statements import Statement
from cilog.terms.clause import Clause, Origin
from cilog.terms.model import Key, Term, has_functor, key_of

LOADS = ("load", "prload", "requires")
SETTINGS = {
    "bound": statements.bound_of,
    "occurs_check": statements.occurs_check_of,
    "strategy": statements.strategy_of,
    "prob_threshold": statements.threshold_of,
}
FILE_COMMANDS = (*LOADS, "provides", "ask", "tell", "allow", *SETTINGS, *DECLARATIONS)
DEEPEST_LOAD = 50
MOST_LOADS = 10_000


@dataclass(frozen=True, eq=False)
class Ask:
    goal: Term


@dataclass(frozen=True, eq=False)
class Load:
    program: Program
    only_missing: bool  # as `requires` does


class CreateNogoods:
    """Records the nogoods of the clauses so far."""


@dataclass(frozen=True, eq=False)
class Action:
    """Work of the caller's own, which sees the clauses so far and may change them."""

    run: Callable[[], None]


Step: TypeAlias = list[Entry] | Load | Ask | Setting | CreateNogoods | Action

# Is shown each statement of the outermost file. It returns the steps that the statement stands
# for, or None to leave it to the reader.
Claim: TypeAlias = Callable[[Statement], list[Step] | None]


@dataclass(eq=False)
class Part:
    """The statements from one `provides` to the next. Those before the first have no name."""

    origin: Origin
    steps: list[Step] = field(default_factory=list)
    defines: set[Key] = field(default_factory=set)

    def open_entries(self) -> list[Entry]:
        """Return the step that the next clause joins."""
        if self.steps and isinstance(self.steps[-1], list):
            return self.steps[-1]
        entries: list[Entry] = []
        self.steps.append(entries)
        return entries


@dataclass(eq=False)
class Program:
    """A file that has been checked, so that applying it cannot fail."""

    file: ProgramFile
    is_prolog: bool
    parts: list[Part]
    loads: int = 1  # how many files applying it goes through, counting repeats


class Reader:
    """Reads one file and all that it loads, each once, collecting every error and warning."""

    def __init__(
        self, library: Library, folder: Path, fence: Fence | None = None, claim: Claim | None = None
    ) -> None:
        self._library = library
        self.folder = folder
        self._fence = fence
        self.claim = claim
        self.found: list[Diagnostic] = []
        self._programs: dict[tuple[str, bool], Program] = {}
        self._open: list[ProgramFile] = []

    def checked(self, file: ProgramFile, is_prolog: bool, source: Source | None = None) -> Program:
        """Return a file's program, or raise ProgramError with all that is wrong.

        `source` is its text, if that is not on disk.
        """
        program = self._read(file, is_prolog, source)
        if errors := [one for one in self.found if one.severity == "error"]:
            raise ProgramError(*sorted(errors, key=_place))
        return program

    def _read(self, file: ProgramFile, is_prolog: bool, source: Source | None = None) -> Program:
        if known := self._programs.get((file.identity, is_prolog)):
            return known
        written, found = parser.read_program(source or files.read_source(file.path, file.name))
        self.found += found
        program = Program(file, is_prolog, [Part(Origin(file.identity))])
        self._open.append(file)
        self._take_all(written, program)
        self._open.pop()
        self._programs[file.identity, is_prolog] = program
        return program

    def _take_all(self, written: list[Statement], program: Program) -> None:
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
                    is_plain = last.key[0] not in (*DECLARATIONS, "create_nogoods")
                    tables.update([last.key] if is_plain else [])
            previous = statement

    def _take(self, statement: Statement, previous: Statement | None, program: Program) -> None:
        try:
            steps = self.claim(statement) if self.claim and len(self._open) == 1 else None
            if steps is not None:
                program.parts[-1].steps += steps
                return
            if program.is_prolog:
                statement = lint.from_prolog(statement)
            if statement.command is None and has_functor(statement.term, ":-", 1):
                self.found.append(_skipped_directive(statement))
            elif statement.command is None and _is_word(statement.term, "create_nogoods"):
                program.parts[-1].steps.append(CreateNogoods())
            elif statement.command == "allow":
                self.found += statements.allow_warnings(statement, self._library)
            elif statement.command in (None, "tell", *DECLARATIONS):
                self._take_entries(statement, previous, program.parts[-1])
            elif statement.command == "provides":
                program.parts.append(_new_part(statement, program))
            else:
                program.parts[-1].steps.append(self._step(statement, program))
        except ProgramError as error:
            self.found += error.diagnostics

    def _take_entries(self, statement: Statement, previous: Statement | None, part: Part) -> None:
        for entry in statements.entries_of(statement, part.origin):
            part.open_entries().append(entry)
            if isinstance(entry, Clause):
                self.found += lint.clause_warnings(statement, previous)
            if isinstance(entry, Clause) or entry.kind != "deterministic":
                part.defines.add(statements.entry_key(entry))

    def _step(self, statement: Statement, program: Program) -> Step:
        if statement.command in LOADS:
            return self._nested_load(statement, program)
        if statement.command == "ask":
            return Ask(statements.goal_of(statement))
        if statement.command in SETTINGS:
            return SETTINGS[statement.command](statement)
        if statement.command == "cd":
            repair = "A file's loads look beside it first, so write: load 'folder/name'."
            raise refusal(statement, "cd works only at the prompt", repair)
        raise ProgramError(diagnostics.unknown_command(statement, FILE_COMMANDS))

    def _nested_load(self, statement: Statement, program: Program) -> Load:
        name = statements.file_name_of(statement)
        beside = None if program.file.cell else program.file
        file = locate(name, beside, statement.position, self.folder, self._fence)
        paths = [one.path for one in self._open]
        if file.path in paths:
            circle = [one.name for one in (*self._open[paths.index(file.path) :], file)]
            raise refusal(
                statement,
                f"this would go on for ever: {' loads '.join(circle)}",
                "Remove one of these loads.",
            )
        if len(paths) >= DEEPEST_LOAD:
            raise refusal(statement, f"files load other files more than {DEEPEST_LOAD} deep")
        nested = self._read(file, is_prolog=statement.command == "prload")
        if program.loads + nested.loads > MOST_LOADS:
            raise refusal(statement, f"this would load files more than {MOST_LOADS:,} times")
        program.loads += nested.loads
        return Load(nested, only_missing=statement.command == "requires")


def _is_word(term: Term, word: str) -> bool:
    return type(term) is str and term == word


def _new_part(statement: Statement, program: Program) -> Part:
    name = statement.term
    if type(name) is not str:
        raise refusal(statement, "provides needs one word", "For example: provides problem.")
    if any(part.origin.part == name for part in program.parts):
        raise refusal(
            statement,
            f"this file already provides {name}, and a knowledge base holds only one",
            "Join the two parts, or move one to a file of its own.",
        )
    return Part(Origin(program.file.identity, name))


def _skipped_directive(statement: Statement) -> Diagnostic:
    message = "CILog has no Prolog directives, so this one is skipped"
    return Diagnostic(message, statement.position, severity="warning")


def _place(diagnostic: Diagnostic) -> tuple[str, int, int]:
    at = diagnostic.position
    return (at.file, at.line, at.column) if at else ("", 0, 0)
