"""Lets the user go through the steps of `show` one key at a time."""

from collections.abc import Sequence

from prompt_toolkit.application import Application, get_app
from prompt_toolkit.data_structures import Point
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import FormattedTextControl, HSplit, Layout, Window

KEYS = "Space next, b back, a all, q skip"


class Stepper:
    """Shows the steps so far above a line of help, and leaves the screen as it found it."""

    def __init__(self, pages: Sequence[str]) -> None:
        self._pages = pages
        self._shown = 1

    def run(self) -> int:
        """Take keys until the user has done, and return how many steps they want to keep."""
        steps = FormattedTextControl(self._text, get_cursor_position=self._end, show_cursor=False)
        status = FormattedTextControl(self._status)
        windows = [
            Window(steps, wrap_lines=True, dont_extend_height=True),
            Window(status, height=1, style="reverse", dont_extend_width=True),
        ]
        application: Application[int] = Application(
            Layout(HSplit(windows)), key_bindings=self._key_bindings(), erase_when_done=True
        )
        try:
            return application.run(handle_sigint=False)
        except EOFError:
            return len(self._pages)

    def _text(self) -> str:
        first = max(0, self._shown - get_app().output.get_size().rows)
        return "\n".join(self._pages[first : self._shown])

    def _end(self) -> Point:
        """The window scrolls to keep its cursor in view."""
        lines = self._text().split("\n")
        return Point(x=max(0, len(lines[-1]) - 1), y=len(lines) - 1)

    def _status(self) -> str:
        return f" {self._shown} of {len(self._pages)}: {KEYS} "

    def _key_bindings(self) -> KeyBindings:
        keys = KeyBindings()

        def forwards(event: KeyPressEvent) -> None:
            if self._shown == len(self._pages):
                event.app.exit(result=self._shown)
            else:
                self._shown += 1

        def backwards(event: KeyPressEvent) -> None:
            self._shown = max(1, self._shown - 1)

        def everything(event: KeyPressEvent) -> None:
            event.app.exit(result=len(self._pages))

        def skip(event: KeyPressEvent) -> None:
            event.app.exit(result=self._shown)

        def type_on(event: KeyPressEvent) -> None:
            """Someone who goes straight on to type `ok.` gets every step, and loses no key."""
            everything(event)
            event.app.key_processor.feed_multiple(event.key_sequence, first=True)

        actions = {
            forwards: (" ", "enter", "c-j", "right", "down"),
            backwards: ("b", "backspace", "left", "up"),
            everything: ("a", "end"),
            skip: ("q", "c-c", "c-d"),
            type_on: ("<any>", "<bracketed-paste>"),
        }
        for action, names in actions.items():
            for name in names:
                keys.add(name)(action)
        return keys
