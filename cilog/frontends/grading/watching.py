"""Runs a check again on the interpreter, to see which clauses it uses or where its time goes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress

from cilog.engine.bound import LOOP_BOUND, Fault, Restriction
from cilog.engine.builtin import CONTROLS
from cilog.engine.derivation import State, ancestors
from cilog.engine.interpreter import Interpreter
from cilog.engine.loops import bound_reached
from cilog.engine.query import Query
from cilog.engine.recursion import reachable
from cilog.engine.strategies import Tracer
from cilog.explain.mismatch import cited, place_of, shown
from cilog.frontends.grading.checks import Check, Examiner
from cilog.frontends.grading.questions import ReferenceQuestion
from cilog.library.catalog import StandardLibrary
from cilog.session.loops import still_searching
from cilog.session.workspace import Workspace
from cilog.standard import SUBJECTS
from cilog.terms.clause import Clause
from cilog.terms.model import Key, Term, deref, is_callable, key_of
from cilog.terms.walk import subterms

MAX_STEPS = 10_000
RUNAWAY_DEPTH = 200  # calls of one predicate, each inside the last
MAX_CLAUSES_LISTED = 2_000
READERS = (("clause", 2), ("retract", 1), ("retractall", 1))  # they use clauses as data


class _Enough(Exception):
    """The steps that may be spent on watching are spent."""


class _Watch(Tracer):
    """The first steps of a check, or of the first of its queries that is long."""

    def __init__(self, check: Check, workspace: Workspace, is_per_query: bool = False) -> None:
        self._is_per_query = is_per_query
        self.uses: Counter[Clause] = Counter()
        self.read: set[Key] = set()
        self.steps = 0
        self.is_complete = False
        self.query: Query | None = None
        self.search: Interpreter | None = None
        self.calls_natively = False  # a native algorithm called clauses, which no tracer sees
        examiner = Examiner(workspace, self._watch)
        examiner.reset()
        with suppress(_Enough), workspace.database.in_use():
            check.question.judge(examiner)
            self.is_complete = self.search is not None
        self._leave()
        self.reset = examiner.reset

    def _watch(self, query: Query) -> None:
        self.query, query.on_start = query, self._start
        if self._is_per_query:
            self.uses, self.steps = Counter(), 0

    def _start(self, search: Interpreter) -> None:
        self._leave()
        self.search, search.tracer = search, self

    def _leave(self) -> None:
        self.calls_natively |= bool(self.search and self.search.run.has_called_back)

    def selected(self, state: State | None) -> None:
        if state and state.history and not state.more and (clause := state.history[0].clause):
            self.uses[clause] += 1

    def called(self, state: State) -> None:
        goal = deref(state.resolvent[0].term)
        if is_callable(goal) and key_of(goal) in READERS:
            self.read.update(key_of(part) for part in subterms(goal[1]) if is_callable(part))
        self.steps += 1
        if self.steps == MAX_STEPS:
            raise _Enough


class Coverage:
    """Which of a submission's clauses the checks use. In doubt, a clause counts as used."""

    def __init__(self, clauses: Sequence[Clause], workspace: Workspace) -> None:
        self._clauses = clauses if len(clauses) <= MAX_CLAUSES_LISTED else []
        self._workspace = workspace
        self._unused = set(range(len(self._clauses)))

    def titles(self) -> tuple[str, ...]:
        with self._workspace.database.in_use():
            return tuple(shown(clause.head) + place_of(clause) for clause in self._clauses)

    def used_by(self, check: Check, has_failed: bool) -> frozenset[int]:
        """Return the numbers of the clauses that a check uses, less some that earlier ones did."""
        if not self._unused:
            return frozenset()
        if has_failed and isinstance(check.question, ReferenceQuestion):
            return self.within_reach(check)  # as it did not get to its other inputs
        watch = _Watch(check, self._workspace)
        watch.reset()
        if watch.calls_natively:
            used = frozenset(self._unused)
        elif watch.is_complete:
            clauses = enumerate(self._clauses)
            used = frozenset(n for n, one in clauses if one in watch.uses or one.key in watch.read)
        else:
            used = self.within_reach(check)
        self._unused -= used
        return used

    def within_reach(self, check: Check) -> frozenset[int]:
        """Return the numbers of the clauses whose names a check leads to, with any arity."""
        workspace = self._workspace
        own = {key[0] for key in workspace.database.predicates}
        native = {key[0] for key in _native_keys()} - own
        names = set[str]()
        pending: list[Term] = list(check.question.goals)
        while pending:
            new = {key_of(part)[0] for part in subterms(pending.pop()) if is_callable(part)} - names
            names |= new
            for key, predicate in workspace.database.predicates.items() if new & own else ():
                if key[0] in new:
                    pending += (clause.as_term() for clause in predicate.clauses)
        clauses = enumerate(self._clauses)
        return frozenset(n for n, one in clauses if one.key[0] in names or names & native)


def _native_keys() -> Iterator[Key]:
    """Yield the predicates of the subjects, which call a program's own by their fixed names."""
    subjects = StandardLibrary(topic for subject in SUBJECTS for topic in subject.topics)
    return (key for key in subjects.public_keys() if key not in CONTROLS)


def overrun_lines(check: Check, workspace: Workspace) -> list[str]:
    """Name the recursion, or else the clause, in which a check that was stopped spends its time."""
    watch = _Watch(check, workspace, is_per_query=True)
    with workspace.database.in_use():
        lines = list(_busy_lines(check, watch))
    watch.reset()
    return lines


def _busy_lines(check: Check, watch: _Watch) -> Iterator[str]:
    query, search = watch.query, watch.search
    if not (query and search) or watch.is_complete:
        yield "No one clause is to blame: the work is in a built-in predicate, or in many queries."
        return
    if isinstance(check.question, ReferenceQuestion):
        yield f"The smallest input that takes long is in {shown(query.goal)}."
    chain = [goal for goal in ancestors(search.state.resolvent[0]) if not goal.in_library]
    depths = Counter(g.parent.clause.key for g in chain if g.parent.clause and g.parent.goal)
    restriction, database = search.run.bound.restriction, search.database
    if not restriction.fault and depths and max(depths.values()) >= RUNAWAY_DEPTH:
        ((key, _),) = depths.most_common(1)
        restriction = Restriction(LOOP_BOUND, reachable([key], database), Fault.GROWTH, key)
    if restriction.fault:
        found = bound_reached(restriction, database, query.goal, lambda _, r: query.interpreter(r))
        if cause := still_searching(found).repair:
            yield from (line for line in cause.splitlines() if '"bound none."' not in line)
            return
    yield f"After {MAX_STEPS:,} steps it is at the goal {shown(chain[0].term)}"
    caller = next((g.parent.clause for g in chain if g.parent.clause and g.parent.goal), None)
    yield f"  in: {cited(caller)}" if caller else "  in the query"
    rules = Counter({one: n for one, n in watch.uses.items() if one.body and one.origin.file})
    for clause, count in rules.most_common(1):
        if count > 1:
            yield f"The busiest rule has been used {count:,} times by then:"
            yield f"  {cited(clause)}"
