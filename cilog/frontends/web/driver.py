"""Drives a session inside the page's worker. All that it says to the page is JSON.

A static host cannot give a page the means to interrupt its worker, so Stop ends the worker. The
page keeps each statement that changed the knowledge base, and has the next worker replay them.
"""

import json
import time
from collections import deque
from collections.abc import Callable

from cilog.session.messages import Kind, Message
from cilog.session.repl import TOP_PROMPT
from cilog.standard import new_session

BATCH_SECONDS = 0.2
UNBATCHED = 40  # messages in that time that go at once, as nothing may follow to push them out
MAX_CHARACTERS = 200_000  # in a batch; the page keeps no more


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
        self._session = new_session(self._show, self._record)

    def replay(self, statement: str) -> None:
        """Run a recorded statement again, in silence."""
        self._is_replaying = True
        try:
            self._session.send(statement)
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
            self._session = new_session(self._show, self._record)
            self._post("forget")
            self._show(Message(Kind.HINT, "Starting again, with an empty knowledge base."))
        self._ready()

    def interrupt(self) -> None:
        """Drop any half-typed statement and any dialog."""
        self._session.interrupt()
        self._ready()

    def _ready(self) -> None:
        """Tell the page which prompt is waiting."""
        self._output.flush()
        session = self._session
        prompt = "...: ".rjust(len(TOP_PROMPT)) if session.pending else session.prompt
        self._post("ready", prompt=prompt, inside=prompt != TOP_PROMPT)

    def _show(self, message: Message) -> None:
        if self._is_replaying or message.kind is Kind.PROMPT:
            return
        self._output.add(message.kind, message.text + ("" if message.kind is Kind.OUTPUT else "\n"))
        if message.scenes:
            from cilog.pictures.formats import html

            self._post("picture", html=html(list(message.scenes)))

    def _record(self, statement: str) -> None:
        if not self._is_replaying:
            self._post("record", statement=statement)

    def _post(self, event: str, **fields: object) -> None:
        self._post_json(json.dumps({"type": event, **fields}))
