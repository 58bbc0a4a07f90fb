"""The one list of subjects, and the library, commands and sessions that are built from it."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from cilog.errors import Diagnostic
from cilog.library.catalog import CORE_TOPICS, StandardLibrary
from cilog.session.workspace import Workspace
from cilog.subjects.abduction.subject import SUBJECT as ABDUCTION
from cilog.subjects.csp.subject import SUBJECT as CSP
from cilog.subjects.games.subject import SUBJECT as GAMES
from cilog.subjects.probability.subject import SUBJECT as PROBABILITY
from cilog.subjects.search.subject import SUBJECT as SEARCH

if TYPE_CHECKING:
    from cilog.session.command import Command
    from cilog.session.loop import Session
    from cilog.session.messages import Message

SUBJECTS = (SEARCH, GAMES, CSP, ABDUCTION, PROBABILITY)

# `help` lists any other command after these.
HELP_ORDER = """
    ask bound strategy occurs_check seed stats show draw play proof explain whynot trace compare
    check_heuristic conflict abduce conflicts diagnoses create_nogoods nogoods
    endgame save_endgame read_endgame book save_book
    predict observe unobserve observations explanations worlds prob_threshold
    load prload reload cd allow programs tell replace listing clear check
    deterministic askable askables assumable assumables arbitrary arbitraries prob probs compiled
"""


@cache
def standard_library() -> StandardLibrary:
    """Return the library that every knowledge base starts with."""
    return StandardLibrary([*CORE_TOPICS, *(topic for one in SUBJECTS for topic in one.topics)])


@cache
def command_table() -> dict[str, Command]:
    """Return every command by name, in the order that `help` lists them."""
    from cilog.session.command import Command
    from cilog.session.command_table import TOPICS

    modules = [*TOPICS, *(module for subject in SUBJECTS for module in subject.commands())]
    declared = (value for module in modules for value in vars(module).values())
    commands = {value.name: value for value in declared if isinstance(value, Command)}
    return {name: commands[name] for name in [*HELP_ORDER.split(), *commands]}


def new_workspace(write: Callable[[str], None], report: Callable[[Diagnostic], None]) -> Workspace:
    """Return an empty knowledge base. `write` gets programs' output, and `report` warnings."""
    return Workspace(standard_library(), write, report)


def new_session(
    emit: Callable[[Message], None], record: Callable[[str], None] = lambda text: None
) -> Session:
    """Return a session with every subject. `emit` is given all that it says."""
    from cilog.session.loop import Session

    return Session(standard_library(), command_table, SUBJECTS, emit, record)
