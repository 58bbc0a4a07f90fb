"""Picks out the statements that would bring a new session to the state of this one."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from cilog.session.workspace import Workspace


class Record:
    """`keep` is given each statement that had a lasting effect, once it has run."""

    def __init__(self, workspace: Workspace, keep: Callable[[str], None]) -> None:
        self._workspace = workspace
        self._keep = keep
        self._exchange: list[str] = []  # the last command and its replies, if not yet kept

    @contextmanager
    def running(self, text: str, is_reply: bool, is_lasting: bool) -> Iterator[None]:
        """Watch one statement run. One that is interrupted is not kept."""
        database, prover = self._workspace.database, self._workspace.prover
        state, observations = database.state, prover.observations
        yield
        self._exchange = [*self._exchange, text] if is_reply else [text]
        if is_lasting or database.state != state:
            self._keep(text)
            self._exchange = []
        elif prover.observations is not observations:  # which depends on the replies too
            for statement in self._exchange:
                self._keep(statement)
            self._exchange = []
