"""One knowledge base with its prover: what the prompt and the Python API both work on."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from cilog.engine.database import Database, Entry
from cilog.engine.prover import Prover
from cilog.engine.run import Listener, SubjectState
from cilog.errors import Diagnostic, Source
from cilog.library.catalog import StandardLibrary
from cilog.session import advice
from cilog.session import loops as recursion_notes
from cilog.session.locate import WORKING_FOLDER, Fence, ProgramFile
from cilog.session.statements import Declarer, clause_of, entry_head
from cilog.syntax import lint
from cilog.syntax.statements import Statement
from cilog.terms.clause import TOLD, Clause, Declaration, Origin
from cilog.terms.model import Key, Term, Var, arguments_of, key_of, operands
from cilog.terms.unify import unifiable
from cilog.terms.walk import copy

SET_BY_FILES = ("bound", "occurs_check", "strategy")


class Workspace:
    """Every change is all or nothing: one that raises ProgramError leaves no trace."""

    def __init__(
        self,
        library: StandardLibrary,
        declarers: Iterable[Declarer],
        write: Callable[[str], None],
        report: Callable[[Diagnostic], None],
    ) -> None:
        """`write` is given programs' output; `report` is given warnings and notes."""
        self.library = library
        self.declarers = {declarer.kind: declarer for declarer in declarers}
        self.database = Database(library)
        self.prover = Prover(self.database)
        self.prover.listener = Listener(
            write,
            self._warn_of_undefined,
            lambda text: report(Diagnostic(text, severity="note")),
            lambda recursion: report(recursion_notes.still_searching(recursion)),
            lambda recursion: report(recursion_notes.set_aside(recursion)),
        )
        self.report = report
        self.folder = WORKING_FOLDER  # where files are looked for, which `cd` changes
        self.fence: Fence | None = None  # if set, it limits which files a load can find
        self.sources: dict[str, Source] = {}  # what to read in place of the files of these names
        # The files loaded by name, in the order of their last load, and whether each is Prolog.
        self.files: list[tuple[ProgramFile, bool]] = []

    def entries_in(self, statement: Statement, origin: Origin) -> list[Entry]:
        """Return the clause, or the declarations, that a statement makes."""
        term = statement.term
        if declarer := self.declarers.get(statement.command or ""):
            return declarer.read(declarer.kind, term, statement, origin)
        declarer = self.declarers.get(term[0]) if type(term) is tuple and len(term) == 2 else None
        if declarer and declarer.declares(term[1]):
            return declarer.read(declarer.kind, term[1], statement, origin)
        return [clause_of(statement, origin)]

    def definition(self, key: Key) -> list[Entry]:
        """Return the user's declarations and clauses for a predicate."""
        predicate = self.database.predicates.get(key)
        return [*predicate.declarations, *predicate.clauses] if predicate else []

    def matching(self, pattern: Term) -> Iterator[Entry]:
        """Yield the user's declarations and clauses whose heads unify with a pattern."""
        if type(pattern) is Var:
            yield from self.database.entries
        elif predicate := self.database.predicates.get(key_of(pattern)):
            for entries in (predicate.declarations, predicate.candidates(arguments_of(pattern))):
                yield from (e for e in entries if unifiable(copy(entry_head(e)), copy(pattern)))

    def with_alternatives(self, entries: Iterable[Entry]) -> set[Entry]:
        """Add the rest of any declaration of several atoms, which stand or fall together."""
        found = set(entries)
        for whole in [one.whole for one in found if isinstance(one, Declaration) and one.whole]:
            for _, atom, _ in operands(whole, ","):
                if predicate := self.database.predicates.get(key_of(atom)):
                    found.update(one for one in predicate.declarations if one.whole is whole)
        return found

    def tell(self, written: list[Statement]) -> None:
        """Add clauses and declarations after those already held."""
        entries: list[Entry] = []
        warnings: list[Diagnostic] = []
        for statement in written:
            entries += self.entries_in(statement, TOLD)
            if isinstance(entries[-1], Clause):
                warnings += lint.clause_warnings(statement, None)
        with self.all_or_nothing():
            self.database.add(entries)
            self.report_all(warnings)

    def replace(self, statement: Statement) -> None:
        """Make one clause the whole definition of its predicate."""
        clause = clause_of(statement, TOLD)
        with self.all_or_nothing():
            self.remove(self.definition(clause.key), clause)
            self.report_all(lint.clause_warnings(statement, None))

    def remove(self, entries: Iterable[Entry], successor: Clause | None = None) -> None:
        """Remove these clauses and declarations. A successor takes the place of the first."""
        with self.all_or_nothing():
            self.database.discard(self.with_alternatives(entries), successor)

    @contextmanager
    def writing_to(self, write: Callable[[str], None]) -> Iterator[None]:
        """Send the output of the queries that begin in this block elsewhere."""
        listener = self.prover.listener
        self.prover.listener = listener._replace(write=write)
        try:
            yield
        finally:
            self.prover.listener = listener

    def clear(self) -> None:
        """Forget every clause, declaration, file, reply, observation and nogood."""
        self.database.arrange([])
        self.database.reset_settings()
        self.files = []
        # Of what subjects keep, only a setting outlasts the clauses.
        self.prover.state = SubjectState(threshold=self.prover.state.get("threshold"))
        self.prover.store.kept.clear()
        self.prover.replies.forget(lambda goal: True)

    def note_loaded(self, file: ProgramFile, is_prolog: bool) -> None:
        """Make a file the last of those that `reload` reads."""
        self.files = [*(one for one in self.files if one[0].path != file.path), (file, is_prolog)]

    def own_keys(self) -> list[Key]:
        """Return the predicates that the user has defined."""
        return [*self.database.predicates, *self.database.functions]

    def suggestion(self, key: Key) -> str | None:
        """Return a question that names what an undefined predicate may be a slip for."""
        if self.database.meaning(key) is not None:
            return None
        return advice.suggestion(key, self.own_keys(), self.library.public_keys())

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """Roll back the clauses and all that a file can set, if the block raises."""
        settings = {name: getattr(self.prover, name) for name in SET_BY_FILES}
        saved = SubjectState(self.prover.state), self.files, self.folder
        try:
            with self.database.transaction():
                yield
        except BaseException:
            for name, value in settings.items():
                setattr(self.prover, name, value)
            self.prover.state, self.files, self.folder = saved
            raise

    def report_all(self, diagnostics: Iterable[Diagnostic]) -> None:
        for diagnostic in diagnostics:
            self.report(diagnostic)

    def _warn_of_undefined(self, key: Key) -> None:
        self.report(advice.undefined(key, self.own_keys(), self.library.public_keys()))
