"""The second half of a load: applies checked programs to the knowledge base, in order."""

from collections.abc import Callable, Iterator

from cilog.engine.database import Database, Entry
from cilog.engine.prover import Prover
from cilog.errors import Diagnostic
from cilog.session.draft import Draft, Place
from cilog.session.locate import is_bundled, is_cell
from cilog.session.reading import Action, Ask, CreateNogoods, Load, Part, Program, Step
from cilog.session.statements import entry_key, with_alternatives
from cilog.session.wording import format_key, listed
from cilog.terms.clause import Clause
from cilog.terms.model import Key, Term


class Loader:
    """One load, with its nested loads. The caller makes it all or nothing."""

    def __init__(
        self,
        database: Database,
        prover: Prover,
        report: Callable[[Diagnostic], None],
        ask: Callable[[Term], None],
        create_nogoods: Callable[[], None],
        is_reload: bool,
    ) -> None:
        self._create_nogoods = create_nogoods
        self._is_reload = is_reload
        self._database = database
        self._prover = prover
        self._report = report
        self._ask = ask
        self._draft = Draft(database)
        self._defined: dict[str | None, set[Key]] = {}  # by each file that was applied

    def load(self, programs: list[Program], replacing: Callable[[Entry], bool] | None) -> None:
        """Put each program in the place of the entries that pass a test, or else of its own."""
        for program in programs:
            self._replace(program, self._draft.vacate(replacing or _given_by(program)))
        self._draft.publish()
        for warning in self._spanning_predicates():
            self._report(warning)

    def _replace(self, program: Program, place: Place) -> None:
        for part in program.parts:
            if part.origin.part is not None:
                self._make_way_for(part, program)
            self._apply(part, part.steps, place)

    def _supply_missing(self, program: Program, place: Place) -> None:
        for part in program.parts:
            self._supply_part(part, place)

    def _supply_part(self, part: Part, place: Place) -> None:
        steps: list[Step] = [step for step in part.steps if not isinstance(step, Ask)]
        if self._may_have_been_edited(part):
            place = self._draft.vacate(lambda entry: entry.origin == part.origin, place)
        elif not self._is_missing(part):
            steps = [step for step in steps if isinstance(step, Load) and step.only_missing]
        self._apply(part, steps, place)

    def _may_have_been_edited(self, part: Part) -> bool:
        return (
            self._is_reload
            and not is_bundled(part.origin.file)
            and any(entry.origin == part.origin for entry in self._draft.entries())
        )

    def _is_missing(self, part: Part) -> bool:
        name = part.origin.part
        return self._database.functions.keys().isdisjoint(part.defines) and not any(
            (name is not None and entry.origin.part == name) or _defines(entry, part)
            for entry in self._draft.entries()
        )

    def _make_way_for(self, part: Part, program: Program) -> None:
        """Remove the old part of this name, and others' clauses for what the new one defines."""

        def is_in_the_way(entry: Entry) -> bool:
            return entry.origin.file != part.origin.file and (
                entry.origin.part == part.origin.part or _defines(entry, part)
            )

        removed = self._draft.remove(with_alternatives(is_in_the_way, self._draft.entries()))
        by_file: dict[str | None, list[Entry]] = {}
        for entry in removed:
            by_file.setdefault(entry.origin.file, []).append(entry)
        for identity, entries in by_file.items():
            if not is_bundled(identity):
                keys = listed([*map(format_key, dict.fromkeys(map(entry_key, entries)))])
                message = f"{program.file.name} replaced {keys} from {_giver(entries[0])}"
                self._report(Diagnostic(message, severity="note"))

    def _apply(self, part: Part, steps: list[Step], place: Place) -> None:
        for step in steps:
            if isinstance(step, list):
                self._draft.insert(step, place)
                self._defined.setdefault(part.origin.file, set()).update(part.defines)
            elif isinstance(step, Ask):
                self._draft.publish()
                self._ask(step.goal)
            elif isinstance(step, CreateNogoods):
                self._draft.publish()
                self._create_nogoods()
            elif isinstance(step, Action):
                self._act(step)
            elif not isinstance(step, Load):
                setattr(self._prover, step.name, step.value)
            elif step.only_missing:
                self._supply_missing(step.program, place)
            else:
                self._replace(step.program, self._draft.vacate(_given_by(step.program), place))

    def _act(self, action: Action) -> None:
        self._draft.publish()
        before = self._database.state
        action.run()
        if self._database.state != before:
            self._draft.catch_up()

    def _spanning_predicates(self) -> Iterator[Diagnostic]:
        for key in sorted(set().union(*self._defined.values())):
            predicate = self._database.predicates.get(key)
            last = {clause.origin.file: clause for clause in predicate.clauses} if predicate else {}
            if len(last) > 1:
                yield _spanning(key, list(last.values()))


def _given_by(program: Program) -> Callable[[Entry], bool]:
    identity = program.file.identity
    return lambda entry: entry.origin.file == identity


def _defines(entry: Entry, part: Part) -> bool:
    """Say whether an entry helps to define one of a part's predicates."""
    return entry_key(entry) in part.defines and (
        isinstance(entry, Clause) or entry.kind != "deterministic"
    )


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
