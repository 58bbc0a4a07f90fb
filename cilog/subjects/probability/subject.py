"""Probability: what it adds to the language."""

from collections.abc import Iterable
from types import ModuleType

from cilog.session.subject import Subject


def _commands() -> Iterable[ModuleType]:
    from cilog.subjects.probability import commands

    return [commands]


SUBJECT = Subject(commands=_commands)
