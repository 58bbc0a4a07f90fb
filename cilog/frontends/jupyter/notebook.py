"""Runs cells, one after another, on a knowledge base."""

from functools import partial

from cilog.errors import ProgramError
from cilog.frontends.jupyter.commands import Commands, NoInputBox
from cilog.frontends.jupyter.output import Output
from cilog.knowledge_base import KnowledgeBase, borrowed
from cilog.session import proving
from cilog.session.cells import ANONYMOUS, Cell, load_cell
from cilog.session.command import Conversation
from cilog.session.consulting import released
from cilog.session.workspace import Workspace
from cilog.standard import SUBJECTS, command_table
from cilog.syntax.statements import Statement
from cilog.terms.model import Term


class CellError(Exception):
    """Why a cell did not finish. It stops "Run All", as an error in Python does."""

    def _render_traceback_(self) -> list[str]:
        """Give IPython the lines to show in the place of a traceback."""
        return str(self).split("\n")


class Notebook:
    """A knowledge base, and what its cells remember from one to the next."""

    def __init__(self, knowledge_base: KnowledgeBase) -> None:
        self.knowledge_base = knowledge_base
        self._output = Output()
        self._conversation: Conversation | None = None
        self._observed: dict[str, list[Term]] = {}  # by each cell
        self._stopped: str | None = None  # why the running cell's commands are being skipped

    def run(self, cell: Cell, most_answers: int | None) -> str | None:
        """Replace a cell's clauses and run its commands, or raise CellError and change nothing.

        If a command was stopped, return the words for why.
        """
        output, self._stopped = self._output, None
        try:
            with borrowed(self.knowledge_base, output.write, output.report) as workspace:
                self._load(workspace, cell, most_answers)
        except ProgramError as error:
            cause = str(error)
        except (KeyboardInterrupt, MemoryError) as stop:
            cause = f"{released(stop)}."
        else:
            return self._stopped
        finally:
            output.end_line()
        raise CellError(f"{cause}\nThis cell has changed nothing.")

    def _load(self, workspace: Workspace, cell: Cell, most_answers: int | None) -> None:
        if self._conversation is None:
            self._conversation = Conversation(workspace, command_table, SUBJECTS, self._output.say)
        commands = Commands(self._conversation, self._output, most_answers)
        prover, before = workspace.prover, workspace.prover.observations
        key = cell.source.text if cell.identity == ANONYMOUS else cell.identity
        stale = {
            id(goal) for one in (key, cell.formerly or "") for goal in self._observed.get(one, ())
        }
        prover.observations = tuple(goal for goal in before if id(goal) not in stale)
        others = {id(goal) for goal in prover.observations}
        run, ask = partial(self._run_command, commands), partial(self._show_first, workspace)
        try:
            load_cell(workspace, cell, commands.needing_argument(), run, ask)
        except BaseException:
            prover.observations = before
            raise
        self._observed[key] = [goal for goal in prover.observations if id(goal) not in others]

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

    def _show_first(self, workspace: Workspace, goal: Term) -> None:
        for message in proving.first_answer(workspace, goal):
            self._output.say(message)
