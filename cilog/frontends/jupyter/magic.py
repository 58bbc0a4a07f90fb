"""The `%%cilog` magic: which cell is running, and on which knowledge base."""

import re
from dataclasses import replace
from typing import Any

from cilog.errors import Source
from cilog.frontends.jupyter.notebook import CellError, Notebook
from cilog.knowledge_base import KnowledgeBase
from cilog.session.cells import ANONYMOUS, Cell

VARIABLES = ("kb", "cilog_kb")
HEADING = re.compile(r"(?:(?P<name>\w[\w-]*)\s*)?(?:(?<!\S)--answers[ =]+(?P<most>[1-9]\d{0,8}))?")
USAGE = """\
error: only a name and --answers N can follow %%cilog, as in: %%cilog family --answers 20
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
        """%%cilog [NAME] [--answers N]

        Add the cell's clauses to the knowledge base `kb`, and run its commands. Running the cell
        again replaces its clauses. A query shows up to 10 answers, or N. Try "help." in a cell.
        """
        options = HEADING.fullmatch(heading.strip())
        if options is None:
            raise CellError(USAGE)
        self._share()
        cell = self._cell(options["name"], text)
        stopped = self._notebook.run(cell, int(options["most"]) if options["most"] else None)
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
