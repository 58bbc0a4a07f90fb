"""What a session says. Front ends decide where it goes and how it looks."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from cilog.pictures.scene import Scene


class Kind(Enum):
    LINE = "line"  # part of the conversation
    ANSWER = "answer"  # a line that a front end may want to stand out
    STEPS = "steps"  # lines that a front end may let the user go through a page at a time
    OUTPUT = "output"  # what a program wrote; it ends a line only if it says so
    PROMPT = "prompt"  # a prompt that was answered by text typed ahead of it
    ERROR = "error"
    WARNING = "warning"
    HINT = "hint"


class Message(NamedTuple):
    """Some text. Apart from OUTPUT and PROMPT, it is whole lines without the last newline."""

    kind: Kind
    text: str
    pages: tuple[str, ...] = ()  # of STEPS: the same text, a step at a time
    scenes: tuple[Scene, ...] = ()  # of STEPS: the run so far, for a front end that draws

    @classmethod
    def of_steps(cls, pages: Sequence[str], scenes: Sequence[Scene] = ()) -> Message:
        return cls(Kind.STEPS, "\n".join(pages), tuple(pages), tuple(scenes))
