"""The `%%cilog` magic: runs cells, one after another, on a knowledge base.

A cell is loaded as a file that has no path, and may hold any command of the prompt.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from cilog.engine.database import Entry, entry_key
from cilog.errors import Diagnostic, ProgramError, Source
from cilog.frontends.jupyter.commands import CellOutput, Commands, NoInputBox
from cilog.knowledge_base import KnowledgeBase, borrowed
from cilog.session import statements
from cilog.session.command import Action, CommandTable, SessionState
from cilog.session.loader import Loader
from cilog.session.locate import ProgramFile, folder_called
from cilog.session.messages import format_key, listed, released
from cilog.session.reader import CheckedFile, Load, Reader, Step
from cilog.session.workspace import Workspace
from cilog.standard import new_state
from cilog.syntax import diagnostics
from cilog.syntax.statements import Statement
from cilog.terms.clause import Clause
from cilog.terms.model import Term, has_functor

ANONYMOUS = "<cell>"  # the identity of every cell that cannot be told from the others


@dataclass(frozen=True)
class Cell:
    source: Source
    identity: str = ANONYMOUS  # what its clauses' origin records
    formerly: str | None = None  # its identity when it last ran
    is_prolog: bool = False


def load_cell(state: SessionState, cell: Cell, run: Callable[[Statement], None]) -> None:
    """Replace a cell's clauses, all or nothing. `run` is given its commands in their turn."""
    workspace, reader = state.workspace, Reader(state)
    reader.claim = partial(_command_action, reader, state.commands, run, cell.is_prolog)
    file = ProgramFile(workspace.folder / ANONYMOUS, cell.source.name, cell.identity)
    program = reader.checked(file, cell.is_prolog, source=cell.source)
    for part in program.parts:
        part.steps = list(_noting_loads(workspace, part.steps))
    workspace.report_all(reader.found)
    Loader(workspace).apply([program], _replaced_by(workspace, cell, program))


def _command_action(
    reader: Reader,
    commands: CommandTable,
    run: Callable[[Statement], None],
    is_prolog: bool,
    statement: Statement,
) -> Action | None:
    """Return the action that runs a command of the prompt, or None for what a file could hold."""
    word, term = statement.command, statement.term
    if has_functor(term, "?-", 1) and word is None:
        return partial(run, statement)
    if is_prolog:  # any word may be a fact
        return None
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


class CellError(Exception):
    """Why a cell did not finish. It stops "Run All", as an error in Python does."""

    def _render_traceback_(self) -> list[str]:
        """Give IPython the lines to show in the place of a traceback."""
        return str(self).split("\n")


class Notebook:
    """A knowledge base, and what its cells remember from one to the next."""

    def __init__(self, knowledge_base: KnowledgeBase) -> None:
        self.knowledge_base = knowledge_base
        self._output = CellOutput()
        self._state: SessionState | None = None
        self._observed: dict[str, list[Term]] = {}  # by each cell
        self._stopped: str | None = None  # why the running cell's commands are being skipped

    def run(self, cell: Cell, max_answers: int | None) -> str | None:
        """Replace a cell's clauses and run its commands, or raise CellError and change nothing.

        If a command was stopped, return the words for why.
        """
        output, self._stopped = self._output, None
        try:
            with borrowed(self.knowledge_base, output.write, output.report) as workspace:
                self._load(workspace, cell, max_answers)
        except ProgramError as error:
            cause = str(error)
        except (KeyboardInterrupt, MemoryError) as stop:
            cause = f"{released(stop)}."
        else:
            return self._stopped
        finally:
            output.end_line()
        raise CellError(f"{cause}\nThis cell has changed nothing.")

    def _load(self, workspace: Workspace, cell: Cell, max_answers: int | None) -> None:
        if self._state is None:
            self._state = new_state(workspace, self._output.say)
        commands = Commands(self._state, self._output, max_answers)
        prover, before = workspace.prover, workspace.prover.state["observations"]
        key = cell.source.text if cell.identity == ANONYMOUS else cell.identity
        stale = {
            id(goal) for one in (key, cell.formerly or "") for goal in self._observed.get(one, ())
        }
        prover.state["observations"] = tuple(goal for goal in before if id(goal) not in stale)
        others = {id(goal) for goal in prover.state["observations"]}
        try:
            load_cell(self._state, cell, partial(self._run_command, commands))
        except BaseException:
            prover.state["observations"] = before
            raise
        self._observed[key] = [
            goal for goal in prover.state["observations"] if id(goal) not in others
        ]

    def _run_command(self, commands: Commands, statement: Statement) -> None:
        """Run a command. Stopping it skips the later commands, but not the later clauses."""
        if self._stopped:
            return
        try:
            commands.run(statement)
        except NoInputBox as missing:
            self._stopped = str(missing)
        except (KeyboardInterrupt, MemoryError) as stop:
            self._stopped = f"{released(stop)}. The knowledge base is kept."


VARIABLES = ("kb", "cilog_kb")
HEADING = re.compile(
    r"(?:(?P<name>\w[\w-]*)\s*)?"
    r"(?:(?<!\S)(?:--answers[ =]+(?P<answers>[1-9]\d{0,8})|(?P<prolog>--prolog))\s*)*"
)
USAGE = """\
error: only a name, --prolog and --answers N can follow %%cilog, as in: %%cilog family --answers 20
  Clauses and commands start on the next line."""


class Magic:
    """What one IPython shell knows of its cells."""

    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._cell_id: str | None = None
        self._identities: dict[str, str] = {}  # under which each cell id last ran
        self._notebook = Notebook(KnowledgeBase())

    def install(self) -> None:
        self._shell.events.register("pre_run_cell", self._note_cell)
        self._shell.register_magic_function(self.cilog, "cell", "cilog")
        self._share()

    def cilog(self, heading: str, text: str) -> None:
        """%%cilog [NAME] [--prolog] [--answers N]

        Add the cell's clauses to the knowledge base `kb`, and run its commands. Running the cell
        again replaces its clauses. A query shows up to 10 answers, or N. Try "help." in a cell.
        With --prolog, the cell is a Prolog program, whose queries begin with ?-.
        """
        options = HEADING.fullmatch(heading.strip())
        if options is None:
            raise CellError(USAGE)
        self._share()
        cell = replace(self._cell(options["name"], text), is_prolog=bool(options["prolog"]))
        stopped = self._notebook.run(cell, int(options["answers"]) if options["answers"] else None)
        # A name belongs to the cell that used it last.
        self._identities = {c: i for c, i in self._identities.items() if i != cell.identity}
        if self._cell_id:
            self._identities[self._cell_id] = cell.identity
        if stopped:
            raise CellError(stopped)

    def _note_cell(self, info: Any) -> None:
        # A Python cell may run many magics, and its id would make each replace the one before.
        is_ours = (info.raw_cell or "").lstrip().startswith("%%cilog")
        self._cell_id = info.cell_id if is_ours else None

    def _cell(self, name: str | None, text: str) -> Cell:
        number = len(self._shell.history_manager.input_hist_raw) - 1
        # The %%cilog line is line 1 of the cell.
        source = Source(name or f"In[{number}]", "\n" + re.sub(r"\r\n?", "\n", text))
        cell = Cell(source, ANONYMOUS, self._identities.get(self._cell_id or ""))
        if name:
            return replace(cell, identity=f"<cell named {name}>")
        return replace(cell, identity=f"<cell {self._cell_id}>") if self._cell_id else cell

    def _share(self) -> None:
        """Use the knowledge base that the variable holds, or give one to a free variable."""
        names = self._shell.user_ns
        for variable in VARIABLES:
            if isinstance(held := names.get(variable), KnowledgeBase):
                if held is not self._notebook.knowledge_base:
                    self._notebook = Notebook(held)
                return
        free = next((variable for variable in VARIABLES if variable not in names), None)
        if free == VARIABLES[0]:
            self._notebook = Notebook(KnowledgeBase())
        elif free:
            print(f"The name {VARIABLES[0]} is in use, so the knowledge base is called {free}.")
        if free:
            names[free] = self._notebook.knowledge_base
