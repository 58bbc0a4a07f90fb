"""Runs a query on the interpreter, so as to show the working of a proof procedure."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from cilog.engine.interpreter import Interpreter
from cilog.engine.outcomes import Answer, Outcome
from cilog.engine.prover import Prover
from cilog.engine.query import Query
from cilog.engine.run import NeedsInput
from cilog.engine.strategies import DepthFirst
from cilog.errors import Diagnostic, GoalError, LimitError, ProgramError
from cilog.explain.replay import MAX_INFERENCES
from cilog.explain.show import ShownQuery
from cilog.pictures.scene import RecordFull, Scene
from cilog.pictures.text import pages
from cilog.session.subject import Subject
from cilog.subjects.proofs.bottom_up import consequences
from cilog.subjects.proofs.notation import Notation
from cilog.subjects.proofs.recording import Ending, Recording
from cilog.subjects.proofs.sld import Node, branch_to, derivation_of, tree_of
from cilog.subjects.proofs.unification import unification
from cilog.subjects.proofs.view import derivation_scene, tree_scene
from cilog.subjects.proofs.working_view import consequences_scene, unification_scene
from cilog.terms.model import has_functor

MAX_NODES = 1_000  # of a tree
MAX_STEPS = 500  # of a derivation

TOO_LONG = f"No derivation is shown, as finding it takes over {MAX_INFERENCES:,} inferences."
TOO_LARGE = (
    f"The tree is cut here, at the limit of {MAX_NODES:,} nodes or {MAX_INFERENCES:,} inferences, "
    'and may be endless. A small depth bound, such as "bound 4.", shows all its top levels.'
)


class _Recorded(ShownQuery):
    """A query whose live run is depth-first, and is recorded until the recording is full."""

    max_visits = 10 * MAX_INFERENCES

    def __init__(
        self,
        query: Query,
        subjects: Sequence[Subject] = (),
        keep: Callable[[list[Scene]], None] | None = None,
    ) -> None:
        super().__init__(query, (), keep)
        query.strategy = DepthFirst
        self.recording: Recording | None = None
        self.is_full = False
        query.new_observer, query.on_start = None, self._start

    def _start(self, interpreter: Interpreter) -> None:
        interpreter.tracer = self.recording = Recording(interpreter, self.max_visits)

    def stop_recording(self) -> None:
        self.query.on_start, self.is_full = None, True


class ShownDerivation(_Recorded):
    """Shows the derivation of each answer."""

    @property
    def is_cumulative(self) -> bool:
        return False

    def derivation(self) -> list[Node]:
        """Return the answer clauses of the latest answer; none if it took too long to find."""
        if self.is_full or not self.recording:
            return []
        return derivation_of(self.recording, branch_to(self.recording.current)[: MAX_STEPS + 1])

    def _scenes(self, outcome: Outcome | None) -> list[Scene]:
        if not isinstance(outcome, Answer):
            return []
        if not (nodes := self.derivation()):
            return [Scene("the derivation", note=TOO_LONG)]
        scene = derivation_scene(nodes, self.query.options.database.language)
        if nodes[-1].ending is not Ending.SUCCESS:
            scene.note = f"Only the first {MAX_STEPS:,} steps are shown."
        return [scene]

    def new_pages(self, outcome: Outcome | None) -> list[str]:
        return pages(self.scenes(outcome))


class ShownTree(_Recorded):
    """Searches the whole tree before it gives the first outcome, and shows the tree once."""

    max_visits = MAX_NODES

    def __init__(
        self,
        query: Query,
        subjects: Sequence[Subject] = (),
        keep: Callable[[list[Scene]], None] | None = None,
    ) -> None:
        super().__init__(query, subjects, keep)
        self.results: deque[Outcome | GoalError | LimitError] = deque()  # not yet given
        self._is_searched = False

    def search(self) -> None:
        """Go on to the end of the tree, an error or a limit. Raise NeedsInput to be resumed."""
        while not self._is_searched:
            try:
                self.results.append(outcome := self.query.next())
                self._is_searched = not isinstance(outcome, Answer)
            except NeedsInput:
                raise
            except (GoalError, LimitError) as error:
                self.results.append(error)
                self._is_searched = True
                if self.recording and isinstance(error, GoalError):
                    self.recording.current.ending = Ending.ERROR
            except RecordFull:
                self.stop_recording()
                self._is_searched = True

    def next(self) -> Outcome:
        self.search()
        result = self.results.popleft() if self.results else self.query.next()
        if isinstance(result, GoalError | LimitError):
            raise result
        return result

    def tree(self) -> Node:
        """Return the tree as far as it has been searched."""
        assert self.recording, "the search has not begun"
        return tree_of(self.recording)

    def _scenes(self, outcome: Outcome | None) -> list[Scene]:
        if self.latest or not self.recording:
            return self.latest
        if not self._is_searched:  # it was stopped in the middle of a step
            self.recording.current.ending = Ending.UNEXPLORED
        scene = tree_scene(self.tree(), self.query.options.database.language)
        scene.note = TOO_LARGE if self.is_full else ""
        return [scene]


class ShownUnification(ShownQuery):
    """Shows how the sides of an equation are unified."""

    def _scenes(self, outcome: Outcome | None) -> list[Scene]:
        goal, language = self.query.goal, self.query.options.database.language
        if self.latest or outcome is None:
            return self.latest
        if not has_functor(goal, "=", 2):
            repair = 'For example: --ask "p(X, b) = p(a, Y)"'
            raise ProgramError(Diagnostic("this view needs an equation", repair=repair))
        return [unification_scene(unification(goal[1], goal[2]), Notation.of(language))]


class ShownConsequences(ShownQuery):
    """Shows all that follows from the program, whatever the query is."""

    def __init__(self, prover: Prover, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._prover = prover

    def _scenes(self, outcome: Outcome | None) -> list[Scene]:
        if self.latest or outcome is None:
            return self.latest
        return [consequences_scene(consequences(self._prover))]


def views(prover: Prover) -> dict[str, Callable[..., ShownQuery]]:
    """Return what `--view` can choose."""
    return {
        "derivation": ShownDerivation,
        "sld": ShownTree,
        "unification": ShownUnification,
        "consequences": partial(ShownConsequences, prover),
    }
