"""Finds the errors and warnings that loading a file would give, and runs none of its program."""

from contextlib import suppress

from cilog.errors import ProgramError, Source
from cilog.session import directives
from cilog.session.command import Effect, Include, SessionState, Tell
from cilog.session.consult import AFFECT_READING, Consultation
from cilog.session.directives import Loads
from cilog.session.locate import ProgramFile
from cilog.session.reader import Consult, Reader
from cilog.syntax.statements import Statement
from cilog.terms.model import Term, is_callable, key_of


def proofread(
    state: SessionState, file: ProgramFile, source: Source | None, loads: Loads | None = None
) -> None:
    """Report all that is found to the workspace, which should be one that can be thrown away."""

    def nested(other: ProgramFile, is_prolog: bool, loads: Loads) -> None:
        proofread(state, other, None, loads)

    workspace, reader = state.workspace, Reader(state)
    with workspace.database.in_use():
        with suppress(ProgramError):  # the reader keeps the errors among the warnings
            for step in reader.checked(file, False, source).parts[0].steps:
                if isinstance(step, Consult):
                    _Proofreading(step, loads or Loads(nested)).run()
        workspace.report_all(reader.found)


class _Proofreading(Consultation):
    """Carries out only the directives that decide how the rest of a Prolog file is read."""

    def _finish(self) -> None:
        try:
            super()._finish()
        except ProgramError as error:
            self._state.workspace.report_all([*error.diagnostics, *self._warnings])

    def _prove(self, statement: Statement, goals: list[Term]) -> None:
        for goal in goals:
            if is_callable(goal) and key_of(goal) in AFFECT_READING:
                directives.run_goal(self._state, statement, goal)

    def _expansions(self, statement: Statement) -> list[Statement]:
        return [statement]

    def _holds(self, statement: Statement, condition: Term) -> bool:
        return False

    def _apply(self, effect: Effect, statement: Statement) -> None:
        if isinstance(effect, Tell | Include | list):
            super()._apply(effect, statement)
