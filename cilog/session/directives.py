"""Prolog's directives. Those that load files are carried out here, and any other is a query."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress

from cilog.engine.builtin import CONTROLS, PROTECTED
from cilog.engine.database import DYNAMIC, Database, Entry
from cilog.engine.outcomes import Answer, BoundReached
from cilog.errors import Diagnostic, GoalError, Halt, LimitError, ProgramError, Source
from cilog.session.command import SessionState
from cilog.session.locate import ProgramFile, locate
from cilog.session.loops import cut_off_lines
from cilog.session.messages import MAX_GOAL_LENGTH
from cilog.session.reader import MAX_LOAD_DEPTH, MAX_LOADS
from cilog.session.statements import file_name_of, refusal
from cilog.syntax.operators import COMPARISON_PRIORITY
from cilog.syntax.parser import ProgramText
from cilog.syntax.printer import format_term
from cilog.syntax.statements import Statement
from cilog.terms.clause import Clause, Declaration, Language
from cilog.terms.model import (
    NIL,
    Key,
    Term,
    has_functor,
    is_callable,
    key_of,
    make_compound,
    new_var,
    split_list,
)
from cilog.terms.walk import subterms

# For each goal that loads files, whether it loads one again that this load has been through.
LOADING_GOALS: dict[Key, bool] = {
    ("consult", 1): True,
    ("reconsult", 1): True,
    ("load_files", 2): True,
    ("ensure_loaded", 1): False,
    **{(name, n): False for name in ("use_module", "reexport", "autoload") for n in (1, 2)},
}
ASSERTING = ("assert", "asserta", "assertz", "retractall")


class Loads:
    """What the files of one load share. `apply` loads one that another names."""

    def __init__(self, apply: Callable[[ProgramFile, bool, Loads], None]) -> None:
        self.apply = apply
        self.open: list[ProgramFile] = []
        self.done: set[str] = set()
        self.count = 0
        self.has_halted = False

    def admits(self, file: ProgramFile, statement: Statement) -> bool:
        """Count a file that is about to be read, unless it is being read already."""
        if any(one.path == file.path for one in self.open):
            return False
        self.count += 1
        if len(self.open) >= MAX_LOAD_DEPTH:
            raise refusal(statement, f"files load other files more than {MAX_LOAD_DEPTH} deep")
        if self.count > MAX_LOADS:
            raise refusal(statement, f"this would load files more than {MAX_LOADS:,} times")
        return True


class _Conditional:
    def __init__(self, statement: Statement, is_active: bool, is_settled: bool) -> None:
        self.statement = statement  # its `:- if`
        self.is_active = is_active
        self.is_settled = is_settled  # no later branch of it can be active


class Conditionals:
    """The `:- if` directives of a file that have not yet met their `:- endif`."""

    KEYS = (("if", 1), ("elif", 1), ("else", 0), ("endif", 0))

    def __init__(self) -> None:
        self._open: list[_Conditional] = []

    @property
    def is_active(self) -> bool:
        """Whether the clauses at this point are to be loaded."""
        return not self._open or self._open[-1].is_active

    def take(self, statement: Statement, goal: Term, holds: Callable[[Term], bool]) -> None:
        word = key_of(goal)[0]
        if word == "if":
            self._open.append(_Conditional(statement, False, not self.is_active))
        elif not self._open:
            raise refusal(statement, f"this {word} has no if before it", "Remove it.")
        elif word == "endif":
            self._open.pop()
            return
        branch = self._open[-1]
        branch.is_active = not branch.is_settled and (word == "else" or holds(goal[1]))
        branch.is_settled |= branch.is_active

    def unended(self) -> list[Diagnostic]:
        repair = "Put this where it ends: :- endif."
        return [
            Diagnostic("this if never ends", one.statement.position, repair) for one in self._open
        ]


def is_directive(term: Term) -> bool:
    """Say whether a term is `:- Goal` or `?- Goal`."""
    return type(term) is tuple and len(term) == 2 and term[0] in (":-", "?-")


def unqualified(term: Term) -> Term:
    """Drop `Module:`, as all modules share one name space."""
    while has_functor(term, ":", 2) and type(term[1]) is str and is_callable(term[2]):
        term = term[2]
    return term


def keys_in(term: Term) -> frozenset[Key]:
    """Return the predicates that a declaration names as `p/2`, or as the nonterminal `p//0`."""
    return frozenset(
        (part[1], part[2] + 2 * (part[0] == "//"))
        for part in subterms(term)
        if has_functor(part, "/", 2) or has_functor(part, "//", 2)
        if type(part[1]) is str and type(part[2]) is int
    )


def implied_dynamic(database: Database, entries: Sequence[Entry]) -> list[Entry]:
    """Declare dynamic each name of the library's that some rules assert, as `time/1` in a game.

    A rule that is already running when the first clause is asserted then calls the program's.
    """
    found: dict[Key, Entry] = {}
    for rule in (entry for entry in entries if isinstance(entry, Clause) and entry.body):
        for part in subterms(("body", *rule.body)):
            if type(part) is tuple and len(part) == 2 and part[0] in ASSERTING:
                head = part[1][1] if has_functor(part[1], ":-", 2) else part[1]
                if is_callable(head) and _is_replaceable(key := key_of(head), database):
                    pattern = make_compound(key[0], [new_var("_") for _ in range(key[1])])
                    found[key] = Declaration(DYNAMIC, pattern, rule.position, rule.origin)
    return list(found.values())


def _is_replaceable(key: Key, database: Database) -> bool:
    library = database.library
    if key in database.predicates or key in CONTROLS or key in PROTECTED or library.is_system(key):
        return False
    return library.is_public(key, Language.PROLOG, database.imported)


def read_without_clpfd(database: Database, source: Source, failed: ProgramText) -> list[Statement]:
    """Read again a clause that could not be read, if it lacks only the operator `#=`."""
    text = ProgramText(source)
    text.offset = failed.start
    with suppress(ProgramError):
        operators = database.operators.declaring(COMPARISON_PRIORITY, "xfx", "#=")
        written = text.read(operators, database.double_quotes)
        if text.offset == failed.offset:
            return written
    return []


def is_loading(goal: Term) -> bool:
    """Say whether a goal is one such as `consult(family)` or `[family]`."""
    return type(goal) is list or (is_callable(goal) and key_of(goal) in LOADING_GOALS)


def files_in(goal: Term) -> list[Term]:
    """Return the terms that name the files or libraries which a loading goal loads."""
    named = goal if type(goal) is list else goal[1]
    is_list = type(named) is list or (type(named) is str and named == NIL)
    return split_list(named)[0] if is_list else [named]


def find_file(state: SessionState, statement: Statement, name: Term, loads: Loads) -> ProgramFile:
    """Return the file that a directive names."""
    workspace, loading = state.workspace, loads.open[-1] if loads.open else None
    beside = None if loading and loading.cell else loading
    text = file_name_of(statement, name)
    if text == "user":
        repair = "At the prompt, type: ?- [user]."
        raise refusal(statement, "a file cannot ask for clauses through [user]", repair)
    return locate(text, beside, statement.position, workspace.folder, workspace.fence, True)


def reads_as_prolog(file: ProgramFile) -> bool:
    """Say whether a loading goal takes a file as Prolog, as it does all but a `.cil` file."""
    return file.path.suffix.lower() != ".cil"


def load_named(state: SessionState, statement: Statement, goal: Term, loads: Loads) -> None:
    """Load the files and libraries that a loading goal names."""
    from cilog.library.settings import import_library

    is_again = type(goal) is list or LOADING_GOALS[key_of(goal)]
    for name in files_in(goal):
        if has_functor(name, "library", 1):
            try:
                import_library(state.workspace.database, file_name_of(statement, name[1]))
            except GoalError as error:
                raise refusal(statement, error.message, error.repair) from None
            continue
        file = find_file(state, statement, name, loads)
        if (is_again or file.identity not in loads.done) and loads.admits(file, statement):
            loads.apply(file, reads_as_prolog(file), loads)


def first_answer(state: SessionState, statement: Statement, goal: Term) -> Answer | bool:
    """Prove a goal once. Return False if it fails, and True if it was stopped, with a warning."""
    try:
        outcome = state.workspace.prover.query(goal, language=Language.PROLOG).next()
    except Halt:
        raise
    except GoalError as error:
        is_here = error.position is None
        message = f"this directive stopped at an error{f': {error.message}' if is_here else ''}"
        repair = error.repair if is_here else str(error)
    except LimitError as error:
        message, repair = f"this directive was stopped: {error}", None
    else:
        if not isinstance(outcome, BoundReached):
            return outcome if isinstance(outcome, Answer) else False
        message, repair = "this directive was cut off", "\n".join(cut_off_lines(outcome))
    state.workspace.report(Diagnostic(message, statement.position, repair, "warning"))
    return True


def run_goal(state: SessionState, statement: Statement, goal: Term) -> None:
    """Prove a directive's goal once, and warn if that cannot be done."""
    if first_answer(state, statement, goal) is False:
        shown = format_term(goal, limit=MAX_GOAL_LENGTH)
        repair = f"To see why, type: whynot {format_term(goal, priority=999)}."
        message = f"the directive {shown} failed"
        fits = len(repair) < MAX_GOAL_LENGTH
        state.workspace.report(
            Diagnostic(message, statement.position, repair if fits else None, "warning")
        )
