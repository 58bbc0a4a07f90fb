"""Loads a Prolog file. It is read as it is applied, since a directive can change what follows."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from cilog.engine.builtin import CONTROLS, PROTECTED
from cilog.engine.database import Entry
from cilog.engine.outcomes import Answer
from cilog.errors import Diagnostic, GoalError, Halt, ProgramError, Source
from cilog.session import directives
from cilog.session.command import Ask, Effect, Include, Provide, Tell
from cilog.session.directives import (
    Conditionals,
    Loads,
    is_directive,
    is_loading,
    keys_in,
    unqualified,
)
from cilog.session.expansion import HOOKS, expansions
from cilog.session.messages import format_key
from cilog.session.reader import MULTIFILE, Consult, effect_of
from cilog.session.statements import refusal
from cilog.syntax import dcg, files, prolog_lint, single_sided
from cilog.syntax.parser import MAX_ERRORS, ProgramText, too_many_errors
from cilog.syntax.prolog_slips import misplaced_goal
from cilog.syntax.statements import Statement, with_calls
from cilog.terms.clause import Clause, Language, Origin, Translation, clause_from
from cilog.terms.model import (
    Key,
    Term,
    conjunction,
    has_functor,
    is_callable,
    key_of,
    operands,
    split_list,
)
from cilog.terms.walk import subterms

if TYPE_CHECKING:
    from cilog.session.units import OpenUnit

# ISO lets a program define the rest of what CILog protects.
RESERVED = (PROTECTED | {(name, 2) for name in (";", "->", "*->", "=", ":-")}) - {
    ("~", 1),
    ("&", 2),
}
RESERVED |= {key for key in CONTROLS if key[0] in ("!", "\\+", "call", "catch")}
# After an error no other directive runs, but these decide how the rest of the file is read.
AFFECT_READING = (("op", 3), ("set_prolog_flag", 2))


class Consultation:
    """One Prolog file, with those that it includes. Any error raises ProgramError at the end."""

    def __init__(self, step: Consult, loads: Loads) -> None:
        self._step = step
        self._state = step.state
        self._database = step.state.workspace.database
        self._loads = loads
        self._origin = Origin(step.file.identity)
        self._errors: list[Diagnostic] = []
        self._warnings: list[Diagnostic] = []
        self._pending: list[Entry] = []  # to be added before the next directive runs
        self._clauses: dict[Key, list[Clause]] = {}
        self._rules: list[tuple[Statement, Clause, int]] = []  # each with its number
        self._single_sided: dict[Key, Clause] = {}  # the first `=>` rule of each predicate
        self._last: Key | None = None
        self._may_be_apart: set[Key] = set()
        self._unchecked: set[str] = set()  # the warnings that style_check/1 has turned off
        self._conditionals = Conditionals()
        self._unit: OpenUnit | None = None
        self._initializations: list[tuple[Statement, Term]] = []

    @property
    def defines(self) -> list[Key]:
        """The static predicates that the file has clauses for."""
        known = self._database.predicates
        return [key for key in self._clauses if key in known and not known[key].is_dynamic]

    def run(self) -> None:
        self._database.operators = self._database.operators  # from now on, terms are shown by it
        self._loads.done.add(self._step.file.identity)
        self._loads.open.append(self._step.file)
        held = set(self._database.entries)
        try:
            self._read(self._step.source)
            self._finish()
        except Halt as halt:
            self._loads.has_halted, self._state.exit_status = True, halt.status
        finally:
            self._loads.open.pop()
        # What its directives asserted is the file's too, so that a reload does not repeat it.
        for entry in self._database.entries:
            if isinstance(entry, Clause) and entry.origin.file is None and entry not in held:
                entry.origin = self._origin

    def _finish(self) -> None:
        self._end_tests()
        self._errors += self._conditionals.unended()
        if len(self._errors) > MAX_ERRORS:
            raise ProgramError(*too_many_errors(self._step.source, self._errors, "Prolog"))
        if self._errors:
            raise ProgramError(*self._errors)
        for statement, clause, number in self._rules:
            later = self._clauses[clause.key][number : number + prolog_lint.MAX_LATER_CLAUSES]
            self._warnings += prolog_lint.rule_warnings(statement, clause, later, self._clauses)
        for key, rule in self._single_sided.items():
            last = single_sided.last_rule(key)
            self._pending += [
                clause_from(last, rule.source, rule.offset, rule.origin, rule.language)
            ]
        self._flush()
        for statement, goal in self._initializations:
            self._directive(statement, goal)

    def _read(self, source: Source) -> None:
        text, database = ProgramText(source), self._database
        while len(self._errors) <= MAX_ERRORS:
            try:
                written = text.read(database.operators, database.double_quotes)
            except ProgramError as error:
                if not self._conditionals.is_active or self._took_as_cilog(source, text):
                    continue
                if not (written := directives.read_without_clpfd(database, source, text)):
                    self._errors += error.diagnostics
                    continue
                self._warnings.append(prolog_lint.without_clpfd(written[0]))
            if not written or (type(written[0].term) is str and written[0].term == "end_of_file"):
                return
            for statement in written:
                try:
                    self._take(statement)
                except ProgramError as error:
                    self._errors += error.diagnostics

    def _take(self, statement: Statement) -> None:
        term, claim = statement.term, self._step.claim
        if is_directive(term) and is_callable(term[1]) and key_of(term[1]) in Conditionals.KEYS:
            self._conditionals.take(statement, term[1], partial(self._holds, statement))
        elif not self._conditionals.is_active:
            return
        elif claim and (effect := claim(statement)) is not None:
            self._apply(effect, statement)
        elif any(hook in self._clauses or hook in self._database.predicates for hook in HOOKS):
            self._flush()
            for expanded in [statement] if self._errors else expansions(self._state, statement):
                self._take_expanded(expanded)
        else:
            self._take_expanded(statement)

    def _take_expanded(self, statement: Statement) -> None:
        if is_directive(statement.term):
            self._directive(statement, statement.term[1])
        elif statement.is_row and not self._unit:
            term, source, offset = statement.term, statement.source, statement.offset
            self._add(
                Clause(term, (), source, offset, self._origin, True, Language.PROLOG), statement
            )
        else:
            self._clause(statement)

    def _clause(self, statement: Statement) -> None:
        term = written = unqualified(statement.term)
        if single_sided.is_rule(term, statement.operators):
            term = single_sided.stored_rule(term)
        elif has_functor(term, "-->", 2):
            try:
                term = dcg.stored_rule(term)
            except GoalError as error:
                raise refusal(statement, error.message, error.repair) from None
        elif has_functor(term, ":-", 2):
            term = written = (":-", unqualified(term[1]), term[2])
            if (body := with_calls(term[2])) is not term[2]:
                term = (":-", term[1], body)
        if errors := prolog_lint.clause_errors(statement.with_term(term)):
            raise ProgramError(*errors)
        self._warnings += prolog_lint.clause_warnings(statement, "singleton" not in self._unchecked)
        clause = clause_from(
            term, statement.source, statement.offset, self._origin, Language.PROLOG
        )
        if term is not written:
            clause = Translation(clause, written)
        if self._unit:
            self._warnings += self._unit.take(clause, statement)
        elif self._add(clause, statement) and clause.body and statement.variables:
            self._rules.append((statement, clause, len(self._clauses[clause.key])))

    def _add(self, clause: Clause, statement: Statement) -> bool:
        key = clause.key
        if key != self._last:
            if key in RESERVED:
                message = f"{format_key(key)} is built-in, so this clause is left out"
                self._warn(statement, message, "Give your predicate another name.")
                return False
            if key in self._clauses:
                self._note_apart(key, statement)
            else:
                self._redefine(key, statement)
            self._last = key
            self._warnings += misplaced_goal(statement)
            if single_sided.is_rule(statement.term, statement.operators):
                self._single_sided[key] = clause
        self._clauses.setdefault(key, []).append(clause)
        self._pending.append(clause)
        return True

    def _redefine(self, key: Key, statement: Statement) -> None:
        """Remove another Prolog file's clauses for a static predicate, as Prolog does."""
        database, predicate = self._database, self._database.predicates.get(key)
        if not predicate or predicate.is_dynamic or key in database.settings.get(MULTIFILE, ()):
            return
        theirs = [one for one in predicate.clauses if one.language is Language.PROLOG]
        if theirs and (place := theirs[0].position) and not self._errors:
            database.discard(theirs)
            repair = "Files and modules share one name space. Rename one of the two, or put this "
            repair += f"first in both files to keep both: :- multifile {format_key(key)}."
            self._warn(statement, f"this replaces the {format_key(key)} of {place.file}", repair)

    def _note_apart(self, key: Key, statement: Statement) -> None:
        if key in self._may_be_apart or "discontiguous" in self._unchecked or not self._last:
            return
        self._may_be_apart.add(key)
        if (predicate := self._database.predicates.get(key)) and predicate.is_dynamic:
            return
        earlier, name = self._clauses[key][-1].position, format_key(key)
        repair = (
            f"The one before is on line {earlier.line if earlier else '?'}, and a clause of "
            f"{format_key(self._last)} comes between. All are kept.\n"
            f"Check that clause's name and periods, or put this first: :- discontiguous {name}."
        )
        self._warn(statement, f"the clauses of {name} are not together", repair)

    def _warn(self, statement: Statement, message: str, repair: str) -> None:
        self._warnings.append(Diagnostic(message, statement.position, repair, "warning"))

    def _flush(self) -> None:
        """Bring the database and the user up to this point in the file."""
        for clause, statement in self._unit.release() if self._unit else ():
            self._add(clause, statement)
        if not self._errors:
            self._database.add(self._pending)
            self._database.add(directives.implied_dynamic(self._database, self._pending))
            self._state.workspace.report_all(sorted(self._warnings, key=_line))
        self._pending, self._warnings = [], []

    def _directive(self, statement: Statement, goal: Term) -> None:
        """Carry out the goals that only a loader can, and prove each run of the others."""
        self._flush()
        plain: list[Term] = []
        for part in map(unqualified, operands(goal, ",")):
            if is_loading(part) or (is_callable(part) and key_of(part) in _DECLARATIONS):
                self._prove(statement, plain)
                self._declare(statement, part)
                plain = []
            else:
                plain.append(part)
        self._prove(statement, plain)

    def _prove(self, statement: Statement, goals: list[Term]) -> None:
        if self._errors:
            goals = [goal for goal in goals if is_callable(goal) and key_of(goal) in AFFECT_READING]
        if goals:
            directives.run_goal(self._state, statement, conjunction(goals, ","))

    def _declare(self, statement: Statement, goal: Term) -> None:
        if not is_loading(goal):
            _DECLARATIONS[key_of(goal)](self, statement, goal)
            return
        directives.load_named(self._state, statement, goal, self._loads)
        if self._loads.has_halted:
            raise Halt(self._state.exit_status or 0)

    def _initialization(self, statement: Statement, goal: Term) -> None:
        when = goal[2] if len(goal) > 2 and type(goal[2]) is str else "after_load"
        if when == "now":
            self._directive(statement, goal[1])
        elif when == "main":
            self._initializations += [(statement, goal[1]), (statement, "halt")]
        else:
            self._initializations.append((statement, goal[1]))

    def _include(self, statement: Statement, goal: Term) -> None:
        file = directives.find_file(self._state, statement, goal[1], self._loads)
        if not self._loads.admits(file, statement):
            raise refusal(statement, f"{file.name} includes itself", "Remove this line.")
        self._loads.open.append(file)
        try:
            self._read(files.read_source(file.path, file.name))
        finally:
            self._loads.open.pop()

    def _module(self, statement: Statement, goal: Term) -> None:
        self._prove(statement, [one for one in split_list(goal[2])[0] if has_functor(one, "op", 3)])

    def _discontiguous(self, statement: Statement, goal: Term) -> None:
        self._may_be_apart.update(keys_in(goal))

    def _multifile(self, statement: Statement, goal: Term) -> None:
        self._discontiguous(statement, goal)
        settings = self._database.settings
        settings[MULTIFILE] = settings.get(MULTIFILE, frozenset()) | keys_in(goal)

    def _table(self, statement: Statement, goal: Term) -> None:
        declaration = statement.as_command("table", goal[1])
        self._pending += self._state.workspace.entries_in(declaration, self._origin)
        self._flush()

    def _begin_tests(self, statement: Statement, goal: Term) -> None:
        from cilog.session.units import OpenUnit

        self._end_tests()
        self._unit = OpenUnit(statement, goal, self._database)

    def _end_tests(self, *_: object) -> None:
        if self._unit:
            self._flush()
            self._unit.close()
            self._unit = None

    def _style_check(self, statement: Statement, goal: Term) -> None:
        self._unchecked.update(
            part[1] for part in subterms(goal) if has_functor(part, "-", 1) and type(part[1]) is str
        )

    def _ignore(self, statement: Statement, goal: Term) -> None:
        """Accept advice for a compiler, or about modules, which changes no answer."""

    def _holds(self, statement: Statement, condition: Term) -> bool:
        self._flush()
        return isinstance(directives.first_answer(self._state, statement, condition), Answer)

    def _took_as_cilog(self, source: Source, prolog: ProgramText) -> bool:
        """Take what Prolog cannot read as a CILog rule or command, if it is one."""
        text = ProgramText(source)
        text.offset = prolog.start
        with suppress(ProgramError):
            statement = text.read(self._database.operators.with_cilog)[0]
            is_cilog = statement.command or has_functor(statement.term, "<-", 2)
            if is_cilog and text.offset == prolog.offset:
                effect = self._step.claim(statement) if self._step.claim else None
                self._apply(
                    effect_of(self._state, statement) if effect is None else effect, statement
                )
                return True
        return False

    def _apply(self, effect: Effect, statement: Statement) -> None:
        if isinstance(effect, Tell) and statement.operators.is_prolog:
            self._take_expanded(statement)
        elif isinstance(effect, Tell):
            self._pending += self._state.workspace.entries_in(statement, self._origin)
        elif isinstance(effect, Include):
            word = "ensure_loaded" if effect.only_missing else "consult"
            self._directive(statement, (word, effect.name))
        elif isinstance(effect, list):
            self._warnings += effect
        elif not (isinstance(effect, Provide) or self._errors):
            self._flush()
            (effect.answer if isinstance(effect, Ask) else effect)()


_DECLARATIONS: dict[Key, Callable[[Consultation, Statement, Term], None]] = {
    ("initialization", 1): Consultation._initialization,
    ("initialization", 2): Consultation._initialization,
    ("include", 1): Consultation._include,
    ("module", 2): Consultation._module,
    ("discontiguous", 1): Consultation._discontiguous,
    ("style_check", 1): Consultation._style_check,
    ("begin_tests", 1): Consultation._begin_tests,
    ("begin_tests", 2): Consultation._begin_tests,
    ("end_tests", 1): Consultation._end_tests,
    ("table", 1): Consultation._table,
    ("multifile", 1): Consultation._multifile,
    **{
        (name, 1): Consultation._ignore
        for name in ("meta_predicate", "module_transparent", "public", "volatile", "encoding")
    },
    **{(name, 1): Consultation._ignore for name in ("license", "mode", "det")},
}


def _line(diagnostic: Diagnostic) -> int:
    return diagnostic.position.line if diagnostic.position else 0
