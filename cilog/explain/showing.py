"""Runs a query so that its steps can be shown: as text, in a file or in a notebook."""

from collections.abc import Callable
from types import UnionType
from typing import Any

from cilog.engine.outcomes import Answer, Outcome
from cilog.engine.query import Query
from cilog.explain.proof import proof_in
from cilog.explain.proof_view import proof_scene
from cilog.explain.replay import MOST_INFERENCES, Replay
from cilog.pictures.board import Artwork
from cilog.pictures.recorder import MOST_STEPS, Recorder, RecordFull, left_out
from cilog.pictures.scene import Scene, Subject
from cilog.pictures.text import pages
from cilog.subjects.csp import events as csp_events
from cilog.subjects.csp.view import csp_scenes
from cilog.subjects.games import events as game_events
from cilog.subjects.games.clause_view import clause_events
from cilog.subjects.games.program import program_game
from cilog.subjects.games.view import game_scenes
from cilog.subjects.search import events as search_events
from cilog.subjects.search.clause_frontier import enough_rounds, find_frontier
from cilog.subjects.search.clause_view import frontier_scene
from cilog.subjects.search.rounds import Rounds
from cilog.subjects.search.view import search_scenes

# Each family of algorithms: its events, and the view that folds them into scenes.
VIEWS: tuple[tuple[UnionType, Callable[[list[Any], Artwork], list[Scene]]], ...] = (
    (search_events.Event, search_scenes),
    (game_events.Event, game_scenes),
    (csp_events.Event, csp_scenes),
)

TOO_LONG = (
    f"No proof is shown, as finding it takes over {MOST_INFERENCES:,} inferences. "
    '"proof" and "how" have no such limit.'
)


class Showing:
    """A query that is watched. It gives the same outcomes as any other.

    `keep` is handed the scenes whenever they are made.
    """

    def __init__(self, query: Query, keep: Callable[[list[Scene]], None] | None = None) -> None:
        self.query = query
        self._keep = keep
        self.latest: list[Scene] = []  # what `scenes` last returned
        self._recorder = Recorder()
        query.new_observer = self._recorder.new_observer
        self._replay: Replay | None = None
        self._is_proof = False
        self._shown: list[str] = []

    def next(self) -> Outcome:
        """Return the query's next outcome."""
        try:
            return self.query.next()
        except RecordFull:
            self.stop_recording()
            return self.query.next()

    def stop_recording(self) -> None:
        """Let the query go on unwatched, after it has raised RecordFull."""
        self.query.new_observer = None

    def scenes(self, outcome: Outcome | None) -> list[Scene]:
        """Return the run from its start to its latest outcome, or with None to where it stopped.

        That is the native algorithms that ran, or else a game or path search in clauses,
        or else the proof.
        Call this, or `new_pages`, once for each outcome.
        """
        self._is_proof = False
        self.latest = self._native_scenes() or self._replayed_scenes(outcome)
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

    def _artwork(self) -> Artwork:
        relation = self.query.stepping().attempt.relation  # which is silent
        return Artwork(
            boards=relation("board", 1, 1),
            positions=relation("position", 1, 2),
            neighbors=relation("neighbors", 1, 1),
            costs=relation("cost", 2, 1),
            grid_size=relation("grid_size", 0, 2),
            walls=relation("wall", 2, 0),
        )

    def _native_scenes(self) -> list[Scene]:
        scenes: list[Scene] = []
        for family, view in VIEWS:
            if events := [event for event in self._recorder.events if isinstance(event, family)]:
                scenes += view(events, self._artwork())
        if scenes and self._recorder.is_full and not scenes[-1].note:
            scenes[-1].note = left_out(sum(len(scene.steps) for scene in scenes))
        return scenes

    def _replayed_scenes(self, outcome: Outcome | None) -> list[Scene]:
        if self._replay is None or self._replay.bound != self.query.bound or outcome is None:
            self._replay = Replay(self.query)
        replay = self._replay
        answer = outcome if isinstance(outcome, Answer) else None
        is_proved = replay.reach(answer, enough_rounds(replay, MOST_STEPS))
        if outcome is None:
            self._replay = None  # an error has left it unable to go on
        if answer and is_proved and ("move", 3) in replay.calls:
            game = program_game(self.query.stepping().attempt)
            if events := clause_events(replay, game, answer):
                return game_scenes(events, self._artwork())
        if form := find_frontier(replay):
            return [frontier_scene(Rounds(replay, form), not replay.is_behind, self._artwork())]
        if is_proved:
            self._is_proof = True
            return [proof_scene(proof_in(replay.search))]
        return [Scene("the proof", note=TOO_LONG, subject=Subject.PROOF)] if answer else []
