"""What the proof procedures add to the language: only commands."""

from collections.abc import Iterable
from types import ModuleType

from cilog.session.subject import Subject


def _commands() -> Iterable[ModuleType]:
    from cilog.subjects.proofs import commands

    return [commands]


SUBJECT = Subject(commands=_commands)
