"""Loads a submission by itself, into a knowledge base of its own."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path

from cilog.engine.database import Database
from cilog.errors import Diagnostic, Position, ProgramError, Source
from cilog.frontends.grading.checks import Checks
from cilog.frontends.grading.intake import Submission, programs_in
from cilog.session.command import Effect
from cilog.session.directives import is_directive, is_loading, unqualified
from cilog.session.loader import load_program
from cilog.session.locate import SUFFIXES, Fence, ProgramFile, locate
from cilog.standard import new_state, new_workspace
from cilog.syntax.language import PROLOG_SUFFIXES
from cilog.syntax.operators import CILOG_OPERATORS, PROLOG_OPERATORS
from cilog.syntax.statements import Statement, scan
from cilog.terms.model import Term, has_functor, is_callable, key_of, operands

MAX_REPAIRS = 20  # rounds of leaving out clauses, as one mistake can hide another
_DECLARING = """
    op dynamic discontiguous multifile table module include set_prolog_flag style_check
    if elif else endif begin_tests end_tests assert asserta assertz retractall nb_setval
"""
DECLARING = _DECLARING.split()
_MARGIN = re.compile(r"\n(?=[a-z']|:-)")  # where a clause most likely begins


def loaded(
    submission: Submission, checks: Checks, runs_directives: bool
) -> tuple[Database, list[str]]:
    """Return a database that holds a submission, and notes on what was left out of it."""
    if submission.fault:
        raise ProgramError(Diagnostic(submission.fault))
    fence = _fence(submission, checks)
    files = _files_of(submission, checks, fence)
    sources: dict[str, Source] = {}
    notes = ["Its directives did not finish, so it is loaded without them."] * (not runs_directives)
    for repairs in count():
        scratch = new_workspace(write=lambda text: None, report=lambda diagnostic: None)
        scratch.folder = submission.path if submission.path.is_dir() else submission.path.parent
        scratch.fence, scratch.sources = fence, sources
        try:
            for file in files:
                state = new_state(scratch, on_file_query=lambda goal: None)
                load_program(state, file, claim=partial(_skipped, runs_directives))
            break
        except ProgramError as error:
            mistakes = [(one, one.position) for one in error.diagnostics if one.position]
            if not (checks.skips_syntax_errors and mistakes and repairs < MAX_REPAIRS):
                raise
            for mistake, position in mistakes:
                assert position.source
                text = sources.get(position.file, position.source).text
                sources[position.file] = Source(position.file, _without(text, position))
                notes.append(f"A clause is left out, and the rest are marked:\n{mistake}")
    return scratch.database, notes


def _without(text: str, position: Position) -> str:
    """Blank out the statement with a mistake, as far as the next line that begins a clause."""
    assert position.source
    original, at = position.source.text, position.offset
    is_prolog = position.file.lower().endswith(PROLOG_SUFFIXES)
    operators = PROLOG_OPERATORS if is_prolog else CILOG_OPERATORS
    start = end = 0
    while end <= at:
        tokens, end = scan(original, end, operators)
        if not tokens:
            end = len(original)
            break
        start = min(tokens[0].start, at)
    if following := _MARGIN.search(original, at, end):
        end = following.start()
    return text[:start] + re.sub(r"[^\n]", " ", text[start:end]) + text[end:]


def _skipped(runs_directives: bool, statement: Statement) -> Effect | None:
    """Skip a directive that starts the program, runs its tests or ends the run."""
    if not (statement.operators.is_prolog and is_directive(statement.term)):
        return None
    goal = unqualified(statement.term[1])
    if has_functor(goal, "initialization", 2) and type(goal[2]) is str and goal[2] == "main":
        return []
    names = set(map(_name_of, goals_of(goal)))
    if names <= {"halt", "run_tests"}:
        return []
    return None if runs_directives or names <= {*DECLARING, "consult"} else []


def goals_of(directive: Term) -> Iterator[Term]:
    """Yield the goals that a directive runs, now or after the file."""
    for goal in map(unqualified, operands(directive, ",")):
        is_later = type(goal) is tuple and goal[0] == "initialization"
        yield from map(unqualified, operands(goal[1], ",")) if is_later else [goal]


def _name_of(goal: Term) -> str:
    return "consult" if is_loading(goal) else key_of(goal)[0] if is_callable(goal) else ""


def _fence(submission: Submission, checks: Checks) -> Fence:
    if submission.path.is_symlink():
        repair = "A link could lead to someone else's work. Name the real file or folder."
        raise ProgramError(Diagnostic(f"{submission.name} is a link", repair=repair))
    # Only a file itself is relative to a file, so a loose one cannot reach its neighbours.
    own = submission.path.resolve()
    private = [checks.file.path, *([checks.reference.path] if checks.reference else [])]
    return lambda file: file.is_relative_to(own) and (file not in private or file == own)


def _files_of(submission: Submission, checks: Checks, fence: Fence) -> list[ProgramFile]:
    folder, name = submission.path, Path(submission.name)
    if not folder.is_dir():
        return [ProgramFile(folder.resolve(), submission.name)]
    programs = programs_in(folder)
    if checks.main_file:
        spellings = {(checks.main_file + suffix).lower() for suffix in ("", *SUFFIXES)}
        named = [one.name for one in programs if one.name.lower() in spellings]
        exact = [one for one in named if one.removeprefix(checks.main_file) in ("", *SUFFIXES)]
        wanted = named[0] if named and not exact else checks.main_file
        main = locate(wanted, folder=folder, fence=fence)
        found = [ProgramFile(main.path, str(name / main.name))]
    else:
        found = [ProgramFile(one.resolve(), str(name / one.name)) for one in programs]
    if files := [file for file in found if fence(file.path)]:
        return files
    wanted = f"file called '{checks.main_file}'" if checks.main_file else "program"
    raise ProgramError(Diagnostic(f"there is no {wanted} in {submission.name}"))
