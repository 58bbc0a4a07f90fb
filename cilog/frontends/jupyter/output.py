"""Puts what a cell says below it: text as text, and steps as pictures."""

import sys
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape

from IPython.display import display

from cilog.errors import Diagnostic
from cilog.session.dialog import diagnosed
from cilog.session.messages import Kind, Message

FRAME_STYLE = "width:100%;height:640px;border:1px solid #888;resize:vertical;background:white"


class Output:
    """The area below the running cell."""

    def __init__(self) -> None:
        self._mid_line = False  # a program's output has not ended its line
        self._held: list[Message] | None = None

    def say(self, message: Message) -> None:
        if self._held is not None:
            self._held.append(message)
        elif message.kind is Kind.OUTPUT:
            self._mid_line = not message.text.endswith("\n")
            sys.stdout.write(message.text)
        else:
            self.end_line()
            _show(message)

    def write(self, text: str) -> None:
        if text:
            self.say(Message(Kind.OUTPUT, text))

    def report(self, diagnostic: Diagnostic) -> None:
        self.say(diagnosed(diagnostic))

    def end_line(self) -> None:
        if self._mid_line:
            self.write("\n")

    @contextmanager
    def held(self) -> Iterator[list[Message]]:
        """Collect messages instead of showing them."""
        self._held = []
        try:
            yield self._held
        finally:
            self._held = None


def _show(message: Message) -> None:
    if message.scenes:
        display(_picture(message), raw=True)
    elif message.kind in (Kind.ERROR, Kind.WARNING):
        sys.stdout.flush()  # the two streams reach the notebook separately
        print(message.text, file=sys.stderr, flush=True)
    else:
        print(message.text)


def _picture(message: Message) -> dict[str, str]:
    """Return some steps in each form that a viewer might be able to show."""
    from cilog.pictures.html import html
    from cilog.pictures.svg import svg

    page, still = html(list(message.scenes)), svg(message.scenes[-1])
    image = f"data:image/svg+xml;base64,{b64encode(still.encode()).decode()}"
    # A viewer that strips frames still prefers HTML to SVG, so the HTML holds the still as well.
    framed = (
        f'<iframe sandbox="allow-scripts" title="Steps" style="{FRAME_STYLE}"'
        f' srcdoc="{escape(page)}"></iframe>'
        "<details><summary>The last step, as a still</summary>"
        f'<img alt="The last step" style="max-width:100%" src="{image}"></details>'
    )
    return {"text/html": framed, "image/svg+xml": still, "text/plain": message.text}
