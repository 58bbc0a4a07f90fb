"""Runs a query so that its steps can be shown: as text, in a file or in a notebook."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from cilog.engine.builtin import CutOff
from cilog.engine.outcomes import Answer, Exhausted, Outcome
from cilog.engine.query import Query
from cilog.engine.run import Context, NeedsInput
from cilog.errors import GoalError, LimitError
from cilog.explain.ask import Advance, next_outcome
from cilog.explain.proof import MAX_LINES, ProofNode, in_preorder, note_on, proof_in, tree_lines
from cilog.explain.replay import MAX_INFERENCES, Replay
from cilog.pictures.hints import DrawingHints
from cilog.pictures.scene import GAP, Edge, Listing, Mark, Node, Recorder, Row, Scene, left_out
from cilog.pictures.text import pages
from cilog.session.command import SessionState
from cilog.session.dialog import Dialog
from cilog.session.messages import Kind, Message, answer_lines, refuted
from cilog.session.subject import Subject, View
from cilog.syntax.printer import format_term
from cilog.terms.model import Var
from cilog.terms.walk import subterms

TOO_LONG = (
    f"No proof is shown, as finding it takes over {MAX_INFERENCES:,} inferences. "
    '"proof" and "how" have no such limit.'
)
MAX_ABOVE = 10  # of the goals that a page lists above a goal
MAX_LABEL_LENGTH = 100
MAX_QUERY_LENGTH = 300


class ShownQuery:
    """A query with an observer. It gives the same outcomes as any other.

    `keep` is handed the scenes whenever they are made.
    """

    def __init__(
        self,
        query: Query,
        subjects: Sequence[Subject],
        keep: Callable[[list[Scene]], None] | None = None,
    ) -> None:
        self.query = query
        self._views = [one.view() for one in subjects if one.view]
        self._keep = keep
        self.latest: list[Scene] = []  # what `scenes` last returned
        results = tuple(kind for view in self._views for kind in view.results)
        self._recorder = Recorder(lambda one: isinstance(one.event, results))
        query.new_observer = self._recorder.new_observer
        self._replay: Replay | None = None
        self._is_proof = False
        self._shown: list[str] = []
        self._answers: list[str] = []
        self._answering: set[object] = set()  # the native calls that led to those

    @property
    def is_cumulative(self) -> bool:
        """Whether the latest scenes take in the earlier ones, as a proof does not."""
        return not self._is_proof

    def next(self) -> Outcome:
        """Return the query's next outcome."""
        return self.query.next()

    def scenes(self, outcome: Outcome | None) -> list[Scene]:
        """Return the run from its start to its latest outcome, or with None to where it stopped.

        That is the native algorithms that ran, or else a game or path search in clauses,
        or else the proof.
        Call this, or `new_pages`, once for each outcome.
        """
        self._answers += answer_lines(outcome) if isinstance(outcome, Answer) else []
        self.latest = scenes = self._scenes(outcome)
        for scene in scenes:
            scene.query = format_term(self.query.goal, limit=MAX_QUERY_LENGTH)
        if scenes and self._answers:
            scenes[-1].verdict = "\n".join(self._answers)
        elif scenes and isinstance(outcome, Exhausted):
            scenes[-1].verdict = refuted(self.query.goal)
        if self._keep:
            self._keep(self.latest)
        return self.latest

    def new_pages(self, outcome: Outcome | None) -> list[str]:
        """Return the text of each step up to an outcome, less what earlier calls returned."""
        texts = pages(self.scenes(outcome))
        if self._is_proof:
            return texts
        shown, self._shown = self._shown, texts
        for index, (old, new) in enumerate(zip(shown, texts, strict=False)):
            if old != new:
                return [new.removeprefix(f"{old}\n"), *texts[index + 1 :]]
        return texts[len(shown) :]

    def _scenes(self, outcome: Outcome | None) -> list[Scene]:
        self._is_proof = False
        if isinstance(outcome, Answer):
            calls = {one.call for one in self._recorder.events}
            self._answering |= {call for call in calls if call.is_on_branch}
        return self._native_scenes() or self._replayed_scenes(outcome)

    def _hints(self) -> DrawingHints:
        relation = self.query.new_run().relation  # which is silent
        return DrawingHints(
            boards=relation("board", 1, 1),
            positions=relation("position", 1, 2),
            neighbors=relation("neighbors", 1, 1),
            costs=relation("cost", 2, 1),
            grid_size=relation("grid_size", 0, 2),
            walls=relation("wall", 2, 0),
            moves=relation("move", 2, 1),
            goals=relation("is_goal", 1, 0),
        )

    def _with_problems(self, view: View, scenes: list[Scene]) -> list[Scene]:
        for scene in scenes:
            if view.problem and scene.start is not None:
                scene.problem = partial(self._problem, view.problem, scene.start)
        return scenes

    def _problem(self, draw: Callable[[Any, Context], Scene | None], start: Any) -> Scene | None:
        # The part of the problem that the run never reached may have an error in it.
        with suppress(GoalError, LimitError, CutOff, NeedsInput):
            return draw(start, self.query.new_run())
        return None

    def _native_scenes(self) -> list[Scene]:
        """Draw the runs that led to an answer. If none did, draw them all."""
        recorded = self._recorder.events
        recorded = [one for one in recorded if one.call in self._answering] or recorded
        scenes: list[Scene] = []
        for view in self._views:
            if events := [one for one in recorded if isinstance(one.event, view.events)]:
                scenes += self._with_problems(view, view.of_events(events, self._hints()))
        named = {part[0] for part in subterms(self.query.goal) if type(part) is tuple}
        scenes = [s for s in scenes if s.steps and (not s.only_for or s.only_for in named)]
        if scenes and self._recorder.is_full and not scenes[-1].note:
            steps = sum(len(scene.steps) for scene in scenes)
            scenes[-1].note = GAP if scenes[-1].line else left_out(steps)
        return scenes

    def _replayed_scenes(self, outcome: Outcome | None) -> list[Scene]:
        if (
            self._replay is None
            or self._replay.restriction != self.query.restriction
            or outcome is None
        ):
            self._replay = Replay(self.query)
            for view in self._views:
                if view.on_replay:
                    view.on_replay(self._replay)
        replay = self._replay
        answer = outcome if isinstance(outcome, Answer) else None
        tests = [view.is_full(replay) for view in self._views if view.is_full]
        is_proved = replay.reach(answer, lambda: any(is_full() for is_full in tests))
        if outcome is None:
            self._replay = None  # an error has left it unable to go on
        hints = self._hints()
        for view in self._views:
            if (
                answer
                and view.of_answer
                and (scenes := view.of_answer(replay, self.query, answer, hints))
            ):
                return self._with_problems(view, scenes)
        for view in self._views:
            if view.of_calls and (scenes := view.of_calls(replay, hints)):
                return self._with_problems(view, scenes)
        if is_proved:
            self._is_proof = True
            return [proof_scene(proof_in(replay.search))]
        return [Scene("the proof", note=TOO_LONG)] if answer else []


def proof_scene(proof: ProofNode) -> Scene:
    """Return the tree of a proof's goals. Its text is what the `proof` command prints."""
    names: dict[Var, str] = {}
    title = f"the proof of {format_term(proof.term, names, limit=MAX_LABEL_LENGTH)}"
    scene = Scene(title, legend={Mark.CURRENT: "this goal", Mark.DONE: "proved"})
    above: list[Node] = []
    for line, (part, level) in zip(tree_lines(proof), in_preorder(proof), strict=True):
        if len(scene.steps) == MAX_LINES:
            scene.note = line.removeprefix("... ")
            break
        scene.step()
        scene.say(line, is_listed=True)
        if scene.nodes:
            scene.mark(scene.nodes[-1], Mark.DONE)
        node = Node(format_term(part.term, names, limit=MAX_LABEL_LENGTH))
        scene.nodes.append(node)
        scene.record(depth=level, goal=node.label, reason=note_on(part))
        scene.mark(node, Mark.CURRENT, note_on(part))
        above[level:] = [node]
        rows = [Row(("for", goal.label), Mark.DONE, goal) for goal in above[-2::-1][:MAX_ABOVE]]
        own = Row(("goal", node.label), Mark.CURRENT, node), Row(("", note_on(part)), Mark.HIDDEN)
        scene.steps[-1].listing = Listing(("", ""), (*own, *rows))
        if level:
            scene.edges.append(Edge(above[level - 1], node))
            scene.mark(scene.edges[-1], Mark.DONE)
    scene.mark(scene.nodes[-1], Mark.DONE)
    return scene


def watched(state: SessionState, query: Query, kind: type[ShownQuery] = ShownQuery) -> Advance:
    """Return the way to go on to a query's next outcome, showing the steps that lead there."""
    keep = state.recent.begin(state.workspace).update
    return partial(_shown_outcome, state, kind(query, state.subjects, keep))


def _shown_outcome(state: SessionState, shown: ShownQuery) -> Dialog[Outcome | None]:
    """Search on and show the steps, even if the search is stopped: they tell why it was long."""
    try:
        outcome = yield from _with_steps_before_errors(state, shown)
    except KeyboardInterrupt as stop:
        stop.__traceback__ = None  # it holds the frames of the search, and so all its memory
        yield from _steps(shown, None)
        raise
    if outcome:
        yield from _steps(shown, outcome)
    return outcome


def _with_steps_before_errors(state: SessionState, shown: ShownQuery) -> Dialog[Outcome | None]:
    dialog, reply = next_outcome(state, shown.query), None
    while True:
        try:
            said = dialog.send(reply)
        except StopIteration as end:
            outcome: Outcome | None = end.value
            return outcome
        if isinstance(said, Message) and said.kind is Kind.ERROR:
            yield from _steps(shown, None)
        reply = yield said


def _steps(shown: ShownQuery, outcome: Outcome | None) -> Iterator[Message]:
    if pages := shown.new_pages(outcome):
        yield Message.of_steps(pages, shown.latest)
