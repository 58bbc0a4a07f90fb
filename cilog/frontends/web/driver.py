"""Drives a session inside the page's worker. All that it says to the page is JSON.

Where the host does not let a page interrupt its worker, Stop ends the worker. So the page keeps
each statement that changed the knowledge base, and has the next worker replay them.
"""

import json
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Any

from cilog.errors import CilogError
from cilog.explain.ask import AFTER_NO
from cilog.frontends.web.loaded import LoadedFiles
from cilog.session.dialog import hint
from cilog.session.messages import Kind, Message, ProofRow
from cilog.session.repl import TOP_PROMPT
from cilog.standard import new_session

BATCH_SECONDS = 0.2
UNBATCHED = 40  # messages in that time that go at once, as nothing may follow to push them out
MAX_CHARACTERS = 200_000  # in a batch; the page keeps no more
AFTER_FAILURE = ("whynot", "explain")


class BatchedOutput:
    """Posts text at once while there is little, and in batches of bounded size in a flood."""

    def __init__(self, post: Callable[..., None], clock: Callable[[], float]) -> None:
        self._post = post
        self._clock = clock
        self._buffer: deque[tuple[str, str]] = deque()
        self._characters = 0
        self._is_cut = False
        self._due = 0.0
        self._allowance = 0

    def add(self, kind: Kind, text: str) -> None:
        self._is_cut |= len(text) > MAX_CHARACTERS
        text = text[-MAX_CHARACTERS:]
        self._buffer.append((kind.value, text))
        self._characters += len(text)
        while self._characters > MAX_CHARACTERS:
            self._characters -= len(self._buffer.popleft()[1])
            self._is_cut = True
        if (now := self._clock()) >= self._due:
            self._due = now + BATCH_SECONDS
            self._allowance = UNBATCHED if len(self._buffer) == 1 else 1
        if self._allowance:
            self._allowance -= 1
            self.flush()

    def flush(self) -> None:
        if self._buffer:
            self._post("text", pieces=list(self._buffer), cut=self._is_cut)
        self._buffer.clear()
        self._characters, self._is_cut = 0, False


class Driver:
    """What the worker calls. `post` is given each event, as a JSON object with a `type`."""

    def __init__(
        self, post: Callable[[str], None], clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._post_json = post
        self._output = BatchedOutput(self._post, clock)
        self._is_replaying = False
        self._has_failed = False  # the last thing said was a No
        self._game_prompt: str | None = None  # the one that followed a board with moves
        self._offers_moves = False
        self._begin()

    def replay(self, statement: str) -> None:
        """Run a recorded statement again, in silence."""
        self._is_replaying = True
        try:
            self._session.send(statement)
            self._loaded.update()
        finally:
            self._is_replaying = False

    def send(self, line: str) -> None:
        """Take a line that was typed at the prompt."""
        try:
            self._session.send(line)
        except Exception as fault:  # noqa: BLE001 - no user sees a traceback
            self._session.interrupt()
            cause = f"{type(fault).__name__}: {str(fault)[:200]}"
            advice = "This is a fault in cilog itself. Please report it, with what you typed."
            self._show(Message(Kind.ERROR, f"internal error: {cause}\n  {advice}"))
        if self._session.finished:
            self._begin()
            self._post("forget")
            self._show(hint("Starting again, with an empty knowledge base."))
        self._ready()

    def check(self, program: str, checks: str) -> None:
        """Give the grader's feedback on a program. The checks are as the manifest has them."""
        from cilog.frontends.web.checking import feedback

        given = json.loads(checks)
        try:
            score, *details = feedback(Path(program), given["name"], given["files"])
        except CilogError as error:
            self._show(Message(Kind.ERROR, str(error)))
        else:
            self._show(Message(Kind.ANSWER, score))
            for text in details:
                self._show(Message(Kind.LINE, text))
        self._ready()

    def leave(self, is_asked: bool = False) -> None:
        """Drop any half-typed statement and any dialog. A game is never left without a word."""
        if self._is_playing or is_asked:
            self._show(hint("You have left the game." if self._is_playing else "Stopped."))
        self._session.interrupt()
        self._ready()

    def stopped(self) -> None:
        """Recover from an interrupt that came while no statement was running."""
        self._session.interrupt()
        self._show(hint("Stopped. The knowledge base is kept."))
        self._ready()

    def consult(self, topic: str, *details: Any) -> str:
        """Answer one of the editor's questions, in JSON. This changes nothing."""
        if topic == "completions":
            return json.dumps(self._session.completions(*details))
        from cilog.frontends.web import editing

        try:
            return json.dumps(editing.TOPICS[topic](self._session.state, *details))
        except Exception:  # noqa: BLE001 - typing must go on, and Load reports any fault
            return "null"

    def _begin(self) -> None:
        self._session = new_session(self._show, self._record)
        self._loaded = LoadedFiles(self._session.workspace)

    @property
    def _is_playing(self) -> bool:
        return self._session.prompt == self._game_prompt

    def _ready(self) -> None:
        """Tell the page what is loaded, and which prompt is waiting."""
        self._output.flush()
        session = self._session
        if self._offers_moves and session.choices:
            self._game_prompt = session.prompt
        self._offers_moves = False
        self._loaded.update()
        if (files := self._loaded.news()) is not None:
            self._post("loaded", files=files)
        prompt = "...: ".rjust(len(TOP_PROMPT)) if session.pending else session.prompt
        choices = session.choices or (AFTER_FAILURE if self._has_failed else ())
        waiting = {
            "prompt": prompt,
            "choices": [] if session.pending else choices,
            "isInsideDialog": prompt != TOP_PROMPT,
            "isPlaying": self._is_playing,
        }
        self._post("prompt", waiting=waiting)

    def _show(self, message: Message) -> None:
        if self._is_replaying or message.kind is Kind.PROMPT:
            return
        self._has_failed = message.text == AFTER_NO
        if message.proof:
            self._output.flush()
            self._post("proof", rows=[*map(_proof_row, message.proof)])
        elif message.position:
            from cilog.frontends.web.boards import clickable

            self._output.flush()
            position = message.position()
            self._offers_moves = bool(position.moves)
            self._post("board", **clickable(position))
        else:
            self._output.add(message.kind, message.text + "\n" * (message.kind is not Kind.OUTPUT))
        if message.scenes:
            from cilog.pictures.formats import html

            self._post("picture", html=html(list(message.scenes)))

    def _record(self, statement: str) -> None:
        if not self._is_replaying:
            self._post("record", statement=statement)

    def _post(self, event: str, **fields: object) -> None:
        self._post_json(json.dumps({"type": event, **fields}))


def _proof_row(row: ProofRow) -> dict[str, object]:
    place = {"file": row.position.file, "line": row.position.line} if row.position else {}
    return {"level": row.level, "goal": row.goal, "note": row.note, **place}
