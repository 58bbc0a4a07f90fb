"""Loads a notebook's cell: a file that has no path, and may hold any command of the prompt."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from cilog.engine.database import Entry, entry_key
from cilog.errors import Diagnostic, ProgramError, Source
from cilog.session import statements
from cilog.session.command import Action, CommandTable, SessionState
from cilog.session.loader import Loader
from cilog.session.locate import ProgramFile, folder_called
from cilog.session.messages import format_key, listed
from cilog.session.reader import CheckedFile, Load, Reader, Step
from cilog.session.workspace import Workspace
from cilog.syntax import diagnostics
from cilog.syntax.statements import Statement
from cilog.terms.clause import Clause

ANONYMOUS = "<cell>"  # the identity of every cell that cannot be told from the others


@dataclass(frozen=True)
class Cell:
    source: Source
    identity: str = ANONYMOUS  # what its clauses' origin records
    formerly: str | None = None  # its identity when it last ran


def load_cell(state: SessionState, cell: Cell, run: Callable[[Statement], None]) -> None:
    """Replace a cell's clauses, all or nothing. `run` is given its commands in their turn."""
    workspace, reader = state.workspace, Reader(state)
    reader.claim = partial(_command_action, reader, state.commands, run)
    file = ProgramFile(workspace.folder / ANONYMOUS, cell.source.name, cell.identity)
    program = reader.checked(file, is_prolog=False, source=cell.source)
    for part in program.parts:
        part.steps = list(_noting_loads(workspace, part.steps))
    workspace.report_all(reader.found)
    Loader(workspace).apply([program], _replaced_by(workspace, cell, program))


def _command_action(
    reader: Reader, commands: CommandTable, run: Callable[[Statement], None], statement: Statement
) -> Action | None:
    """Return the action that runs a command of the prompt, or None for what a file could hold."""
    word, term = statement.command, statement.term
    if word is None:
        found = commands.get(term) if type(term) is str else None
        if term != "how" and (found is None or found.needs_argument):
            return None
    elif word == "ask":
        statements.goal_of(statement)  # so that a bad query stops the cell before it starts
    elif word in commands.directives():
        return None
    elif word not in commands and word != "how":
        known = dict.fromkeys([*commands.directives(), *commands, "how"])
        raise ProgramError(diagnostics.unknown_command(statement, known))
    elif word == "cd":  # the loads after it are read before it runs
        name = statements.file_name_of(statement)
        reader.folder = folder_called(name, reader.folder, statement.position)
    return partial(run, statement)


def _noting_loads(workspace: Workspace, steps: list[Step]) -> Iterator[Step]:
    """Have each load count as one typed at the prompt, so that `reload` finds its file."""
    for step in steps:
        yield step
        if isinstance(step, Load) and not step.only_missing:
            yield partial(workspace.note_loaded, step.program.file, step.program.is_prolog)


def _replaced_by(workspace: Workspace, cell: Cell, program: CheckedFile) -> Callable[[Entry], bool]:
    """Return the test for the entries that a cell replaces, and report any of another cell's."""
    entries = workspace.database.entries
    defined = set().union(*(part.defines for part in program.parts))
    own = {cell.identity, cell.formerly} - {ANONYMOUS, None}

    def is_replaced(entry: Entry) -> bool:
        if entry.origin.file == ANONYMOUS:
            return entry_key(entry) in defined
        return entry.origin.file in own

    lost = dict.fromkeys(
        format_key(entry.key)
        for entry in entries
        if isinstance(entry, Clause)
        and entry.origin.file == ANONYMOUS
        and entry.key in defined
        and entry.source is not None
        and entry.source.text != cell.source.text
    )
    if lost and cell.identity == ANONYMOUS:
        message = f"this cell replaced {listed([*lost])} from an earlier cell"
        repair = 'To keep both, give each cell a name, as in "%%cilog family".'
        workspace.report(Diagnostic(message, repair=repair, severity="note"))
    return is_replaced
