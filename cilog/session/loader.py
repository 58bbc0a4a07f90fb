"""The second half of a load: applies checked programs to the knowledge base, in order."""

from collections.abc import Callable, Iterator
from operator import is_

from cilog.engine.collector import collector_paused
from cilog.engine.database import Database, Entry, entry_key
from cilog.errors import Diagnostic, Source
from cilog.session.command import Action, Ask, SessionState
from cilog.session.directives import Loads
from cilog.session.locate import ProgramFile, is_bundled, is_cell, locate
from cilog.session.messages import format_key, listed
from cilog.session.reader import MULTIFILE, CheckedFile, Claim, Consult, Load, Part, Reader, Step
from cilog.session.workspace import Workspace
from cilog.terms.clause import Clause
from cilog.terms.model import Key


def load(state: SessionState, name: str, is_prolog: bool = False) -> None:
    """Load the file or bundled program that a name stands for."""
    workspace = state.workspace
    file = locate(name, None, None, workspace.folder, workspace.fence, is_prolog)
    load_program(state, file, is_prolog)


def load_program(
    state: SessionState, file: ProgramFile, is_prolog: bool = False, claim: Claim | None = None
) -> None:
    """Load a file that has been found, all or nothing, less the statements that `claim` takes."""
    _load(state, [(file, is_prolog)], is_reload=False, claim=claim)
    state.workspace.note_loaded(file, is_prolog)


def load_typed(state: SessionState, text: str) -> None:
    """Load the Prolog that was typed after `[user].` Like a cell, it has no file to reload."""
    workspace, reader = state.workspace, Reader(state)
    identity = f"<cell typed {workspace.database.generation}>"
    file = ProgramFile(workspace.folder / "user", "user", identity)
    with workspace.database.in_use():
        program = reader.checked(file, True, source=Source(file.name, text))
        workspace.report_all(reader.found)
        Loader(workspace).apply([program])


def reload(state: SessionState) -> None:
    """Load again every file that was loaded by name, and the user's files that they require."""
    _load(state, state.workspace.files, is_reload=True)


def _load(
    state: SessionState,
    files: list[tuple[ProgramFile, bool]],
    is_reload: bool,
    claim: Claim | None = None,
    loads: Loads | None = None,
) -> None:
    reader = Reader(state, claim)
    with collector_paused(), state.workspace.database.in_use():
        programs = [reader.checked(file, is_prolog) for file, is_prolog in files]
        state.workspace.report_all(reader.found)
        Loader(state.workspace, is_reload, loads).apply(programs)


def new_loads(state: SessionState) -> Loads:
    """Return what the Prolog files of a new load are to share."""
    return Loads(
        lambda file, is_prolog, loads: _load(state, [(file, is_prolog)], False, None, loads)
    )


class Cursor:
    """A mark among the entries: a file's next clause goes just before it."""


class Transaction:
    """A database's entries with marks among them, so that a file can be replaced in place."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._items: list[Entry | Cursor] = [*database.entries]
        self._changed = False

    def entries(self) -> list[Entry]:
        return [item for item in self._items if not isinstance(item, Cursor)]

    def remove(self, unwanted: Callable[[Entry], bool], outer: Cursor | None = None) -> Cursor:
        """Remove some entries and mark where they began; with none, mark `outer` or the end."""
        items, cursor = self._items, Cursor()
        fallback = items.index(outer) if outer else len(items)
        at = next(
            (i for i, item in enumerate(items) if not isinstance(item, Cursor) and unwanted(item)),
            None,
        )
        if at is None:
            items.insert(fallback, cursor)
            return cursor
        # Entries right after the outer file's mark came from inside that file, and stay inside it.
        if at > fallback and all(isinstance(item, Cursor) for item in items[fallback:at]):
            at = fallback
        items.insert(at, cursor)
        self.discard(unwanted)
        return cursor

    def discard(self, unwanted: Callable[[Entry], bool]) -> list[Entry]:
        """Remove the entries that pass a test, with their alternatives, and return them."""
        entries = self.entries()
        removed = list(filter(unwanted, entries))
        if wholes := {id(whole) for one in removed if (whole := getattr(one, "whole", None))}:
            removed = [e for e in entries if unwanted(e) or id(getattr(e, "whole", None)) in wholes]
        if gone := set(removed):
            self._items = [item for item in self._items if item not in gone]
            self._changed = True
        return removed

    def insert(self, entries: list[Entry], cursor: Cursor) -> None:
        if entries:
            at = self._items.index(cursor)
            self._items[at:at] = entries
            self._changed = True

    def catch_up(self) -> None:
        """Take in what was done to the database, keeping each mark before its next entry."""
        held = self._database.entries
        remaining = set(held)
        marks_before: dict[Entry, list[Cursor]] = {}
        marks: list[Cursor] = []
        for item in self._items:
            if isinstance(item, Cursor):
                marks.append(item)
            elif marks and item in remaining:
                marks_before[item], marks = marks, []
        self._items = []
        for entry in held:
            self._items += [*marks_before.get(entry, ()), entry]
        self._items += marks

    def commit(self) -> None:
        """Make the database hold these entries. Appending keeps its indexes and compiled code."""
        if not self._changed:
            return
        wanted, held = self.entries(), self._database.entries
        if len(held) > len(wanted) or not all(map(is_, held, wanted)):
            self._database.arrange(wanted)
        else:
            self._database.add(wanted[len(held) :])
        self._changed = False


class Loader:
    """One load, with its nested loads."""

    def __init__(
        self, workspace: Workspace, is_reload: bool = False, loads: Loads | None = None
    ) -> None:
        self._loads = loads
        self._workspace = workspace
        self._is_reload = is_reload
        self._database = workspace.database
        self._transaction = Transaction(workspace.database)
        self._defined: dict[str | None, set[Key]] = {}  # by each file that was applied

    def apply(
        self, programs: list[CheckedFile], replacing: Callable[[Entry], bool] | None = None
    ) -> None:
        """Put each program in the place of the entries that pass a test, or else of its own."""
        with self._workspace.all_or_nothing():
            for program in programs:
                self._replace(program, self._transaction.remove(replacing or _given_by(program)))
            self._transaction.commit()
            self._workspace.report_all(self._spanning_predicates())

    def _replace(self, program: CheckedFile, cursor: Cursor) -> None:
        for part in program.parts:
            if part.origin.part is not None:
                self._make_way_for(part, program)
            self._apply(part, part.steps, cursor)

    def _supply_part(self, part: Part, cursor: Cursor) -> None:
        steps: list[Step] = [step for step in part.steps if not isinstance(step, Ask)]
        if self._may_have_been_edited(part):
            cursor = self._transaction.remove(lambda entry: entry.origin == part.origin, cursor)
        elif not self._is_missing(part):
            steps = [step for step in steps if isinstance(step, Load) and step.only_missing]
        self._apply(part, steps, cursor)

    def _may_have_been_edited(self, part: Part) -> bool:
        return (
            self._is_reload
            and not is_bundled(part.origin.file)
            and any(entry.origin == part.origin for entry in self._transaction.entries())
        )

    def _is_missing(self, part: Part) -> bool:
        name = part.origin.part
        if any(isinstance(step, Consult) for step in part.steps):
            return all(entry.origin != part.origin for entry in self._transaction.entries())
        return self._database.functions.keys().isdisjoint(part.defines) and not any(
            (name is not None and entry.origin.part == name) or part.is_defined_by(entry)
            for entry in self._transaction.entries()
        )

    def _make_way_for(self, part: Part, program: CheckedFile) -> None:
        """Remove the old part of this name, and others' clauses for what the new one defines."""

        def is_in_the_way(entry: Entry) -> bool:
            return entry.origin.file != part.origin.file and (
                entry.origin.part == part.origin.part or part.is_defined_by(entry)
            )

        removed = self._transaction.discard(is_in_the_way)
        by_file: dict[str | None, list[Entry]] = {}
        for entry in removed:
            by_file.setdefault(entry.origin.file, []).append(entry)
        for identity, entries in by_file.items():
            if not is_bundled(identity):
                keys = listed([*map(format_key, dict.fromkeys(map(entry_key, entries)))])
                message = f"{program.file.name} replaced {keys} from {_giver(entries[0])}"
                self._workspace.report(Diagnostic(message, severity="note"))

    def _apply(self, part: Part, steps: list[Step], cursor: Cursor) -> None:
        for step in steps:
            if isinstance(step, list):
                self._transaction.insert(step, cursor)
                self._defined.setdefault(part.origin.file, set()).update(part.defines)
            elif isinstance(step, Consult):
                from cilog.session.consult import Consultation

                self._loads = self._loads or new_loads(step.state)
                self._act((consultation := Consultation(step, self._loads)).run)
                self._defined.setdefault(part.origin.file, set()).update(consultation.defines)
            elif not isinstance(step, Load):
                self._act(step.answer if isinstance(step, Ask) else step)
            elif step.only_missing:
                for required in step.program.parts:
                    self._supply_part(required, cursor)
            else:
                self._replace(
                    step.program, self._transaction.remove(_given_by(step.program), cursor)
                )

    def _act(self, action: Action) -> None:
        self._transaction.commit()
        before = self._database.generation
        action()
        if self._database.generation != before:
            self._transaction.catch_up()

    def _spanning_predicates(self) -> Iterator[Diagnostic]:
        shared = self._database.settings.get(MULTIFILE, frozenset())
        for key in sorted(set().union(*self._defined.values()) - shared):
            predicate = self._database.predicates.get(key)
            last = {clause.origin.file: clause for clause in predicate.clauses} if predicate else {}
            if len(last) > 1:
                yield _spanning(key, list(last.values()))


def _given_by(program: CheckedFile) -> Callable[[Entry], bool]:
    identity = program.file.identity
    return lambda entry: entry.origin.file == identity


def _giver(entry: Entry) -> str:
    return entry.position.file if entry.origin.file and entry.position else "the prompt"


def _spanning(key: Key, clauses: list[Clause]) -> Diagnostic:
    givers = listed([*map(_giver, clauses)])
    cells = sum(is_cell(clause.origin.file) for clause in clauses)
    if all(clause.origin.file for clause in clauses) and cells in (0, len(clauses)):
        count = "two" if len(clauses) == 2 else len(clauses)
        message = f"{format_key(key)} spans {count} {'cells' if cells else 'files'}, {givers}"
    else:
        message = f"{format_key(key)} has clauses from {givers}"
    repair = "All its clauses are kept."
    if part := next((clause.origin.part for clause in clauses if clause.origin.part), None):
        repair += f' To replace the others, put "provides {part}." above yours.'
    return Diagnostic(message, repair=repair, severity="warning")
