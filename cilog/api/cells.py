"""Loads a notebook's cell: a file that has no path, and may hold any command of the prompt."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from cilog.api import statements
from cilog.api.draft import Draft, Place
from cilog.api.loading import Loader
from cilog.api.locate import ProgramFile, folder_called
from cilog.api.reading import FILE_COMMANDS, Ask, Load, Part, Program, Reader, Step
from cilog.api.wording import format_key, listed
from cilog.api.workspace import Workspace
from cilog.engine.database import Entry
from cilog.errors import Diagnostic, ProgramError, Source
from cilog.syntax import diagnostics, parser
from cilog.syntax.statements import Statement
from cilog.terms.clause import Clause, Origin
from cilog.terms.model import Term

ANONYMOUS = "<cell>"  # the identity of every cell that cannot be told from the others


@dataclass(frozen=True)
class Cell:
    source: Source
    identity: str = ANONYMOUS  # what its clauses' origin records
    formerly: str | None = None  # its identity when it last ran


def load_cell(
    workspace: Workspace,
    cell: Cell,
    commands: Mapping[str, bool],
    run: Callable[[Statement], None],
    ask: Callable[[Term], None],
) -> None:
    """Replace a cell's clauses, all or nothing.

    `commands` says of each command whether it needs an argument. `run` is given the cell's commands
    in their turn, and `ask` the queries of the files that it loads.
    """
    reader = _CellReader(workspace, cell, commands)
    program = reader.program()
    workspace._report_all(reader.found)
    kept = workspace.files, workspace.folder, workspace.prover.observations
    try:
        with workspace._all_or_nothing():
            _CellLoader(workspace, cell, run, ask).load([program])
    except BaseException:
        workspace.files, workspace.folder, workspace.prover.observations = kept
        raise


@dataclass(frozen=True, eq=False)
class _Command(Ask):
    statement: Statement


@dataclass(frozen=True)
class _CellFile(ProgramFile):
    """Its path only says which folder the cell's loads look in."""

    cell: str

    @property
    def identity(self) -> str:
        return self.cell


class _CellReader(Reader):
    def __init__(self, workspace: Workspace, cell: Cell, commands: Mapping[str, bool]) -> None:
        super().__init__(workspace.folder)
        self._source = cell.source
        self._commands = commands
        file = _CellFile(workspace.folder.resolve() / ANONYMOUS, cell.source.name, cell.identity)
        self._program = Program(file, False, [Part(Origin(cell.identity))])

    def program(self) -> Program:
        """Return the cell's program, or raise ProgramError with all that is wrong."""
        written, found = parser.read_program(self._source)
        self.found += found
        self._take_all(written, self._program)
        if errors := [one for one in self.found if one.severity == "error"]:
            raise ProgramError(
                *sorted(errors, key=lambda one: one.position.line if one.position else 0)
            )
        return self._program

    def _take(self, statement: Statement, previous: Statement | None, program: Program) -> None:
        word = statement.term if type(statement.term) is str else ""
        stands_alone = statement.command is None and not self._commands.get(word, True)
        if program is self._program and stands_alone:
            program.parts[-1].steps.append(_Command(word, statement))
        else:
            super()._take(statement, previous, program)

    def _step(self, statement: Statement, program: Program) -> Step:
        word = statement.command
        if program is not self._program or (word in FILE_COMMANDS and word != "ask"):
            return super()._step(statement, program)
        if word not in self._commands:
            known = dict.fromkeys([*FILE_COMMANDS, *self._commands])
            raise ProgramError(diagnostics.unknown_command(statement, known))
        if word == "ask":
            statements.goal_of(statement)
        elif word == "cd":  # the loads after it are read before it runs
            name = statements.file_name_of(statement)
            self._folder = folder_called(name, self._folder, statement.position)
            program.file = replace(program.file, path=self._folder / ANONYMOUS)
        return _Command(statement.term, statement)


class _CellDraft(Draft):
    def catch_up(self) -> None:
        """Take in what a command did to the database, keeping each mark before its next entry."""
        held = self._database.entries
        remaining = set(held)
        marks_before: dict[Entry, list[Place]] = {}
        marks: list[Place] = []
        for item in self._items:
            if isinstance(item, Place):
                marks.append(item)
            elif marks and item in remaining:
                marks_before[item], marks = marks, []
        self._items = []
        for entry in held:
            self._items += [*marks_before.get(entry, ()), entry]
        self._items += marks


class _CellLoader(Loader):
    _draft: _CellDraft

    def __init__(
        self,
        workspace: Workspace,
        cell: Cell,
        run: Callable[[Statement], None],
        ask: Callable[[Term], None],
    ) -> None:
        database, create = workspace.database, workspace.nogoods.create
        super().__init__(database, workspace.prover, workspace.report, ask, create, False)
        self._draft = _CellDraft(database)
        self._workspace = workspace
        self._cell = cell
        self._run = run

    def _replace_file(self, program: Program, outer: Place | None) -> None:
        if not isinstance(program.file, _CellFile):
            super()._replace_file(program, outer)
            return
        place = self._draft.vacate(self._replaced_by(program))
        for part in program.parts:
            if part.origin.part is not None:
                self._make_way_for(part, program)
            for step in part.steps:
                self._take_step(part, step, place)

    def _take_step(self, part: Part, step: Step, place: Place) -> None:
        if isinstance(step, _Command):
            self._draft.publish()
            before = self._database.state
            self._run(step.statement)
            if self._database.state != before:
                self._draft.catch_up()
            return
        self._apply(part, [step], place)
        if isinstance(step, Load) and not step.only_missing:  # so that `reload` finds it
            file = step.program.file
            others = [one for one in self._workspace.files if one[0].path != file.path]
            self._workspace.files = [*others, (file, step.program.is_prolog)]

    def _replaced_by(self, program: Program) -> Callable[[Entry], bool]:
        cell = self._cell
        defined = set().union(*(part.defines for part in program.parts))
        own = {cell.identity, cell.formerly} - {ANONYMOUS, None}

        def is_replaced(entry: Entry) -> bool:
            if entry.origin.file == ANONYMOUS:
                return statements.entry_key(entry) in defined
            return entry.origin.file in own

        lost = dict.fromkeys(
            format_key(entry.key)
            for entry in self._database.entries
            if isinstance(entry, Clause)
            and entry.origin.file == ANONYMOUS
            and entry.key in defined
            and entry.source is not None
            and entry.source.text != cell.source.text
        )
        if lost and cell.identity == ANONYMOUS:
            message = f"this cell replaced {listed([*lost])} from an earlier cell"
            repair = 'To keep both, give each cell a name, as in "%%cilog family".'
            self._report(Diagnostic(message, repair=repair, severity="note"))
        return statements.with_alternatives(is_replaced, self._database.entries)
