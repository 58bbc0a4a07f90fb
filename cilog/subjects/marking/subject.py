"""`mark_trace/3`, and the marking commands."""

import sys
from collections.abc import Iterable
from types import ModuleType

from cilog.engine.run import Context
from cilog.library.catalog import Topic
from cilog.library.declare import builtin
from cilog.session.subject import Subject
from cilog.terms.model import Term


@builtin("mark_trace(+Goal, +Trace:list, -Verdict)")
def mark_trace(context: Context, goal: Term, written: list[Term]) -> Term:
    """Verdict compares a hand trace with that of a native search, game or constraint call.

    Trace is the nodes expanded, with or without the goal at the end; the values of the leaves
    evaluated; or the assignments tried, as `Variable=Value`. Verdict is `correct`, or
    `wrong(Step, Expected, Got)` for the first difference, with `end` for a trace that has run out.

    cilog: load psearch.
    cilog: ask mark_trace(search(breadth_first, a, _), [a, b, d], Verdict).
    Answer: mark_trace(search(breadth_first, a, _A), [a, b, d], wrong(3, c, d)).
    """
    from cilog.subjects.marking.marker import marked

    return marked(context.query, goal, written).verdict


def _commands() -> Iterable[ModuleType]:
    from cilog.subjects.marking import commands

    return [commands]


SUBJECT = Subject((Topic("Marking a hand trace", module=sys.modules[__name__]),), _commands)
