"""Abduction and diagnosis: what they add to the language."""

from collections.abc import Iterable
from types import ModuleType

from cilog.library.catalog import Topic
from cilog.session.subject import Subject
from cilog.subjects.abduction import builtins


def _commands() -> Iterable[ModuleType]:
    from cilog.subjects.abduction import commands

    return [commands]


SUBJECT = Subject((Topic("Abduction and diagnosis", "abduction.cil", builtins),), _commands)
