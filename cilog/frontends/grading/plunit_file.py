"""Reads a file of plunit tests as a checks file, with a check for each test."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from cilog.engine.database import Database
from cilog.errors import CilogError, Diagnostic, ProgramError, Source
from cilog.frontends.grading.checks import Check, Checks
from cilog.frontends.grading.intake import Submission, programs_in
from cilog.frontends.grading.loading import goals_of
from cilog.frontends.grading.questions import UnitQuestion
from cilog.library.unit_tests import units_of
from cilog.session.command import Effect
from cilog.session.directives import files_in, is_loading
from cilog.session.statements import file_name_of
from cilog.standard import new_workspace
from cilog.syntax import files
from cilog.syntax.parser import MAX_ERRORS, ProgramText
from cilog.syntax.statements import Statement
from cilog.terms.clause import Language
from cilog.terms.model import Term, has_functor, split_list
from cilog.terms.walk import subterms

RUNNERS = ("run_tests", "halt", "load_test_files")


class Directives:
    """Decides which of a plunit file's directives to skip, as the grader does their work.

    Such a file often loads the program under test. The submission takes the place of each file that
    it loads, or else a solution that lay beside it would earn every student full marks. If it
    names a submission, then its other files are its own.
    """

    def __init__(self, submissions: Sequence[Submission]) -> None:
        self._stems = {Path(one.name).stem.lower() for one in submissions}
        self._loaded: set[str] = set()
        self._is_named = False

    def reconsider(self) -> bool:
        """Say whether a reading skipped a file of the tests' own, which the next one will load."""
        self._is_named = bool(self._loaded & self._stems and self._loaded - self._stems)
        return self._is_named

    def effect_of(self, statement: Statement) -> Effect | None:
        goal = statement.term[1]
        names = (part[0] if type(part) is tuple else part for part in subterms(goal))
        if any(type(name) is str and name in RUNNERS for name in names):
            return []
        stems = {name.stem.lower() for name in _loaded(statement) if name.suffix != ".plt"}
        self._loaded |= stems
        if stems & self._stems:
            return []
        if self._is_named or not (stems and self._stems):
            return None
        message = "each submission takes the place of what this loads"
        repair = "Data for the tests belongs in this file, or in another that ends in .plt."
        return [Diagnostic(message, statement.position, repair, "note")]


def _loaded(statement: Statement) -> Iterator[Path]:
    for goal in goals_of(statement.term[1]):
        if is_loading(goal) or has_functor(goal, "include", 1):
            named = (name for name in files_in(goal) if not has_functor(name, "library", 1))
            for name in named:
                is_aliased = type(name) is tuple and len(name) == 2  # as in `src(solution)`
                yield Path(file_name_of(statement, name[1] if is_aliased else name))


def unit_checks(checks: Checks) -> Iterator[Check]:
    """Yield a check, worth one point, for each test that has been loaded."""
    for unit in units_of(checks.workspace.database).values():
        for test in unit.tests:
            yield Check(UnitQuestion(unit, test), f"{unit.name}:{test.name}", 1, test.position)


def syntax_of(submission: Submission) -> Database:
    """Return a database with the operators that a submission declares or imports.

    Nothing else in it is run, as this is done outside any limit.
    """
    workspace = new_workspace(write=lambda text: None, report=lambda diagnostic: None)
    database, path = workspace.database, submission.path
    with suppress(CilogError):
        for file in programs_in(path) if path.is_dir() else [path]:
            for goal in _declarations(files.read_source(file, file.name), database):
                with suppress(CilogError):
                    workspace.prover.query(goal, language=Language.PROLOG).next()
    return database


def _declarations(source: Source, database: Database) -> Iterator[Term]:
    text, errors = ProgramText(source), 0
    while errors < MAX_ERRORS:
        try:
            if not (statements := text.read(database.operators)):
                return
        except ProgramError:
            errors += 1
            continue
        for goal in goals_of(term[1]) if has_functor(term := statements[0].term, ":-", 1) else ():
            for part in split_list(goal[2])[0] if has_functor(goal, "module", 2) else [goal]:
                if has_functor(part, "op", 3) or has_functor(part, "use_module", 1):
                    yield part
