"""Loads a notebook's cell: a file that has no path, and may hold any command of the prompt."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial

from cilog.engine.database import Entry
from cilog.errors import Diagnostic, ProgramError, Source
from cilog.session import statements
from cilog.session.locate import ProgramFile, folder_called
from cilog.session.reading import FILE_COMMANDS, Action, Load, Program, Reader, Step
from cilog.session.wording import format_key, listed
from cilog.session.workspace import Workspace
from cilog.syntax import diagnostics
from cilog.syntax.statements import Statement
from cilog.terms.clause import Clause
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
    reader = Reader(workspace.library, workspace.folder, workspace.fence)
    reader.claim = partial(_command_steps, reader, commands, run)
    file = ProgramFile(workspace.folder / ANONYMOUS, cell.source.name, cell.identity)
    program = reader.checked(file, is_prolog=False, source=cell.source)
    for part in program.parts:
        part.steps = list(_noting_loads(workspace, part.steps))
    for warning in reader.found:
        workspace.report(warning)
    workspace.apply([program], ask, replacing=_replaced_by(workspace, cell, program))


def _command_steps(
    reader: Reader,
    commands: Mapping[str, bool],
    run: Callable[[Statement], None],
    statement: Statement,
) -> list[Step] | None:
    """Return the step that runs a command of the prompt, or None for what a file could hold."""
    word = statement.command
    if word is None:
        if type(statement.term) is not str or commands.get(statement.term, True):
            return None
    elif word == "ask":
        statements.goal_of(statement)  # so that a bad query stops the cell before it starts
    elif word in FILE_COMMANDS:
        return None
    elif word not in commands:
        known = dict.fromkeys([*FILE_COMMANDS, *commands])
        raise ProgramError(diagnostics.unknown_command(statement, known))
    elif word == "cd":  # the loads after it are read before it runs
        name = statements.file_name_of(statement)
        reader.folder = folder_called(name, reader.folder, statement.position)
    return [Action(partial(run, statement))]


def _noting_loads(workspace: Workspace, steps: list[Step]) -> Iterator[Step]:
    """Have each load count as one typed at the prompt, so that `reload` finds its file."""
    for step in steps:
        yield step
        if isinstance(step, Load) and not step.only_missing:
            yield Action(partial(workspace.note_loaded, step.program.file, step.program.is_prolog))


def _replaced_by(workspace: Workspace, cell: Cell, program: Program) -> Callable[[Entry], bool]:
    """Return the test for the entries that a cell replaces, and report any of another cell's."""
    entries = workspace.database.entries
    defined = set().union(*(part.defines for part in program.parts))
    own = {cell.identity, cell.formerly} - {ANONYMOUS, None}

    def is_replaced(entry: Entry) -> bool:
        if entry.origin.file == ANONYMOUS:
            return statements.entry_key(entry) in defined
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
    return statements.with_alternatives(is_replaced, entries)
