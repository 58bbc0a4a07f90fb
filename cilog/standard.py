"""The one list of subjects, and the library, commands and sessions that are built from it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache
from types import ModuleType
from typing import TYPE_CHECKING, Any

from cilog.engine.askables import ASKABLE
from cilog.engine.bound import Bound
from cilog.engine.builtin import Handler, Rewrite
from cilog.errors import Diagnostic
from cilog.library.catalog import CORE_TOPICS, StandardLibrary
from cilog.session.command import CommandTable, SessionState
from cilog.session.dialog import Dialog, Leave
from cilog.session.messages import Message
from cilog.session.statements import CORE_DECLARERS
from cilog.session.workspace import Workspace
from cilog.subjects.abduction.subject import SUBJECT as ABDUCTION
from cilog.subjects.csp.subject import SUBJECT as CSP
from cilog.subjects.games.subject import SUBJECT as GAMES
from cilog.subjects.marking.subject import SUBJECT as MARKING
from cilog.subjects.probability.subject import SUBJECT as PROBABILITY
from cilog.subjects.proofs.subject import SUBJECT as PROOFS
from cilog.subjects.search.subject import SUBJECT as SEARCH
from cilog.terms.clause import Language
from cilog.terms.model import Term

if TYPE_CHECKING:
    from cilog.session.repl import Session

SUBJECTS = (SEARCH, GAMES, CSP, ABDUCTION, PROBABILITY, PROOFS, MARKING)

# `help` lists the commands under these titles, and any other after them. A word that stands alone
# in a file is a fact unless it is here.
HELP_GROUPS = {
    "To begin with": "load ask show explain help quit",
    "Programs": "programs tell replace listing clear check reload prload cd",
    "Proving": "bound strategy occurs_check seed stats table deterministic askable askables",
    "Explanations": "proof whynot trace compiled",
    "Proof procedures": "derivation sld consequences unify",
    "Search and constraints": "draw compare conventions mark quiz check_heuristic conflict",
    "Games": "play endgame save_endgame read_endgame book save_book",
    "Abduction": """assumable assumables arbitrary arbitraries abduce conflicts diagnoses
        create_nogoods nogoods""",
    "Probability": """prob probs predict observe unobserve observations explanations worlds
        prob_threshold""",
}


@cache
def standard_library() -> StandardLibrary:
    """Return the library that every knowledge base starts with."""
    return StandardLibrary(
        [*CORE_TOPICS, *(topic for one in SUBJECTS for topic in one.topics)],
        [
            *(one.handler for one in SUBJECTS if one.handler),
            ASKABLE,
            Handler(("table",), _prove_tabled),
        ],
        [pair for one in SUBJECTS for pair in one.derived],
    )


def _prove_tabled(*call: Any) -> Iterable[Rewrite]:
    from cilog.library.tabling import prove_tabled

    return prove_tabled(*call)


def _loading_commands() -> Iterable[ModuleType]:
    from cilog.session import commands

    return [commands]


def _asking_commands() -> Iterable[ModuleType]:
    from cilog.explain import ask

    return [ask]


def _clause_commands() -> Iterable[ModuleType]:
    from cilog.session import clause_commands

    return [clause_commands]


def _prompt_commands() -> Iterable[ModuleType]:
    from cilog.explain import commands, toplevel
    from cilog.session import help
    from cilog.subjects import compare, conventions

    return [toplevel, commands, compare, conventions, help]


@cache
def command_table() -> CommandTable:
    """Return every command. Those that files use most are looked at first."""
    of_subjects = (one.commands for one in sorted(SUBJECTS, key=lambda one: not one.declarers))
    sources = [
        _loading_commands,
        _asking_commands,
        _clause_commands,
        *of_subjects,
        _prompt_commands,
    ]
    return CommandTable(sources, {title: names.split() for title, names in HELP_GROUPS.items()})


def new_workspace(write: Callable[[str], None], report: Callable[[Diagnostic], None]) -> Workspace:
    """Return an empty knowledge base. `write` gets programs' output, and `report` warnings."""
    declarers = [*CORE_DECLARERS, *(declarer for one in SUBJECTS for declarer in one.declarers)]
    return Workspace(standard_library(), declarers, write, report)


def new_state(
    workspace: Workspace,
    say: Callable[[Message], None] = lambda message: None,
    on_file_query: Callable[[Term], None] | None = None,
) -> SessionState:
    """Return what commands and loads need in order to work on a knowledge base."""
    return SessionState(workspace, command_table(), SUBJECTS, say, _whynot, on_file_query)


def new_session(
    emit: Callable[[Message], None],
    record: Callable[[str], None] = lambda text: None,
    is_prolog: bool = False,
) -> Session:
    """Return a session with every subject. `emit` is given all that it says."""
    from cilog.session.prolog_prompt import PrologSession
    from cilog.session.repl import Session

    return (PrologSession if is_prolog else Session)(
        lambda write, report, say: new_state(new_workspace(write, report), say), emit, record
    )


def _whynot(state: SessionState, goal: Term, bound: Bound, language: Language) -> Dialog[Leave]:
    from cilog.explain.whynot import whynot_dialog

    return whynot_dialog(state, goal, bound, language)
