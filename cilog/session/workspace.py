"""One knowledge base with its prover: what the prompt and the Python API both work on."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from cilog.engine.collector import collector_paused
from cilog.engine.database import Database, Entry
from cilog.engine.prover import Prover
from cilog.errors import Diagnostic
from cilog.library.catalog import StandardLibrary
from cilog.session import advice, statements
from cilog.session.draft import Draft
from cilog.session.loading import Loader
from cilog.session.locate import WORKING_FOLDER, Fence, ProgramFile, locate
from cilog.session.reading import Claim, Program, Reader
from cilog.subjects.abduction.nogoods import NogoodRecord
from cilog.syntax import lint
from cilog.syntax.statements import Statement
from cilog.terms.clause import TOLD, Clause
from cilog.terms.model import Key, Term

SET_BY_FILES = ("bound", "occurs_check", "strategy", "threshold", "nogoods")


class Workspace:
    """Every change is all or nothing: one that raises ProgramError leaves no trace."""

    def __init__(
        self,
        library: StandardLibrary,
        write: Callable[[str], None],
        report: Callable[[Diagnostic], None],
    ) -> None:
        """`write` is given programs' output; `report` is given warnings and notes."""
        self.library = library
        self.database = Database(self.library)
        self.prover = Prover(self.database)
        self.prover.write = write
        self.prover.undefined = self._warn_of_undefined
        self.prover.hint = lambda text: report(Diagnostic(text, severity="note"))
        self.report = report
        self.nogoods = NogoodRecord(self.prover, report)
        self.folder = WORKING_FOLDER  # where files are looked for, which `cd` changes
        self.fence: Fence | None = None  # if set, it limits which files a load can find
        # The files loaded by name, in the order of their last load, and whether each is Prolog.
        self.files: list[tuple[ProgramFile, bool]] = []

    def load(self, name: str, ask: Callable[[Term], None], is_prolog: bool = False) -> None:
        """Load a file. `ask` is given each of its queries in its turn."""
        self.load_file(locate(name, folder=self.folder, fence=self.fence), ask, is_prolog)

    def load_file(
        self,
        file: ProgramFile,
        ask: Callable[[Term], None],
        is_prolog: bool = False,
        claim: Claim | None = None,
    ) -> None:
        """Load a file that has been found, less the statements that `claim` takes."""
        self._load([(file, is_prolog)], ask, is_reload=False, claim=claim)
        self.note_loaded(file, is_prolog)

    def note_loaded(self, file: ProgramFile, is_prolog: bool) -> None:
        """Make a file the last of those that `reload` reads."""
        self.files = [loaded for loaded in self.files if loaded[0].path != file.path]
        self.files.append((file, is_prolog))

    def reload(self, ask: Callable[[Term], None]) -> None:
        """Load again every file that was loaded by name, and the user's files that they require."""
        self._load(self.files, ask, is_reload=True)

    def apply(
        self,
        programs: list[Program],
        ask: Callable[[Term], None],
        is_reload: bool = False,
        replacing: Callable[[Entry], bool] | None = None,
    ) -> None:
        """Load checked programs, in the place of their own old entries or of those named."""
        create = self.nogoods.create
        with self._all_or_nothing():
            loader = Loader(self.database, self.prover, self.report, ask, create, is_reload)
            loader.load(programs, replacing)

    def tell(self, written: list[Statement]) -> None:
        """Add clauses and declarations after those already held."""
        entries: list[Entry] = []
        warnings: list[Diagnostic] = []
        for statement in written:
            entries += statements.entries_of(statement, TOLD)
            if isinstance(entries[-1], Clause):
                warnings += lint.clause_warnings(statement, None)
        with self._all_or_nothing():
            self.database.add(entries)
            self._report_all(warnings)

    def replace(self, statement: Statement) -> None:
        """Make one clause the whole definition of its predicate."""
        clause = statements.clause_of(statement, TOLD)
        draft = Draft(self.database)
        place = draft.vacate(
            statements.with_alternatives(
                lambda entry: statements.entry_key(entry) == clause.key, self.database.entries
            )
        )
        draft.insert([clause], place)
        with self._all_or_nothing():
            draft.publish()
            self._report_all(lint.clause_warnings(statement, None))

    def remove(self, unwanted: Callable[[Entry], bool]) -> list[Entry]:
        """Remove the clauses and declarations that pass a test, and return them."""
        with self._all_or_nothing():
            return self.database.remove(
                statements.with_alternatives(unwanted, self.database.entries)
            )

    def clear(self) -> None:
        """Forget every clause, declaration, file, reply, observation and nogood."""
        self.remove(lambda entry: True)
        self.files = []
        self.prover.observations = ()
        self.nogoods.forget()
        self.prover.store.kept.clear()
        self.prover.replies.forget(lambda goal: True)

    def own_keys(self) -> list[Key]:
        """Return the predicates that the user has defined."""
        return [*self.database.predicates, *self.database.functions]

    def suggestion(self, key: Key) -> str | None:
        """Return a question that names what an undefined predicate may be a slip for."""
        if self.database.meaning(key) is not None:
            return None
        return advice.suggestion(key, self.own_keys(), self.library.public_keys())

    def _load(
        self,
        files: list[tuple[ProgramFile, bool]],
        ask: Callable[[Term], None],
        is_reload: bool,
        claim: Claim | None = None,
    ) -> None:
        reader = Reader(self.library, self.folder, self.fence, claim)
        with collector_paused():
            programs = [reader.checked(file, is_prolog) for file, is_prolog in files]
            self._report_all(reader.found)
            self.apply(programs, ask, is_reload)

    @contextmanager
    def _all_or_nothing(self) -> Iterator[None]:
        settings = {name: getattr(self.prover, name) for name in SET_BY_FILES}
        made_from, files, folder = self.nogoods.made_from, self.files, self.folder
        try:
            with self.database.transaction():
                yield
        except BaseException:
            for name, value in settings.items():
                setattr(self.prover, name, value)
            self.nogoods.made_from, self.files, self.folder = made_from, files, folder
            raise

    def _report_all(self, diagnostics: list[Diagnostic]) -> None:
        for diagnostic in diagnostics:
            self.report(diagnostic)

    def _warn_of_undefined(self, key: Key) -> None:
        self.report(advice.undefined(key, self.own_keys(), self.library.public_keys()))
