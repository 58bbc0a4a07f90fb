"""Finds the calls and clauses of a recursion that `bound auto` has restricted, for its report."""

from collections import Counter
from collections.abc import Callable, Hashable
from contextlib import suppress
from operator import indexOf

from cilog.engine.bound import LOOP_BOUND, MAX_DEPTH, Fault, Restriction
from cilog.engine.database import Database
from cilog.engine.derivation import Inference, State, Subgoal, ancestors
from cilog.engine.goals import Findall, IfThenElse, Not
from cilog.engine.interpreter import Interpreter
from cilog.engine.outcomes import BoundReached, Link, StepLimit
from cilog.engine.predicate import Predicate
from cilog.engine.strategies import Tracer
from cilog.errors import CilogError
from cilog.terms.clause import Clause
from cilog.terms.model import Key, Term, deref, is_callable, key_of
from cilog.terms.unify import unifiable
from cilog.terms.walk import copy, subterms, variant_key

# The report must cost little beside the search itself.
MAX_STEPS = 30_000
MAX_STEPS_TO_REPEAT = 3_000
MAX_CUT_OFFS = 200
MAX_TERM_CELLS = 300_000
MAX_LOOKUP_GOALS = 200
LONG_LOOP_BOUND = 4_000  # at which to look for a loop that is longer than LOOP_BOUND


def bound_reached(
    restriction: Restriction,
    database: Database,
    goal: Term,
    replay: Callable[[Term, Restriction], Interpreter],
) -> BoundReached:
    """Return the outcome of a search under a restriction, with the recursion that is at fault."""
    if restriction.culprit is None:
        return BoundReached(restriction.depth)
    is_loop = restriction.fault is Fault.LOOP
    links: tuple[Link, ...] = ()
    tries = [(goal, LOOP_BOUND)]
    for start, depth in tries:
        search = replay(start, restriction._replace(depth=depth))
        finder = _Finder(search, restriction)
        if links := finder.find():
            break
        if search.run.cut_off_call and start is goal:
            tries.append((search.run.cut_off_call, LOOP_BOUND))
        elif finder.cut_offs and depth == LOOP_BOUND:
            tries.append((start, LONG_LOOP_BOUND))
    links = links or _as_written(restriction, database)
    if is_loop:
        return BoundReached(restriction.depth, loop=links)
    return BoundReached(MAX_DEPTH, growth=links)


def is_endless(search: Interpreter, is_idle: bool) -> bool:
    """Say whether Prolog's search for a goal that repeats itself can come to nothing new.

    That is so if it repeats itself before it has a proof. It is also so if the goal is ground, and
    `is_idle` says that no answer or effect came of its proofs, as the next would be no different.
    """
    search.tracer = repeats = _Repeats(search)
    with suppress(CilogError, StepLimit):
        if search.next(MAX_STEPS_TO_REPEAT):
            return is_idle and not search.values
    return repeats.is_found


class _Repeats(Tracer):
    def __init__(self, search: Interpreter) -> None:
        self.is_found = False
        self._first = search.root.subgoals[0]
        self._key = variant_key(self._first.term)

    def called(self, state: State) -> None:
        goal = state.resolvent[0]
        is_alike = goal is not self._first and key_of(self._first.term) == _key_of_goal(goal)
        if is_alike and variant_key(goal.term) == self._key:
            self.is_found = True
            raise StepLimit


def _key_of_goal(goal: Subgoal) -> Key | None:
    return key_of(term) if is_callable(term := deref(goal.term)) else None


def _as_written(restriction: Restriction, database: Database) -> tuple[Link, ...]:
    """Name a recursive clause, when the search is too long to replay as far as its calls."""
    culprit = database.predicates.get(restriction.culprit or ("", 0))
    rules = [clause for clause in culprit.clauses if clause.body] if culprit else []
    for keys in ([restriction.culprit], restriction.predicates or ()):
        for rule in rules:
            for position, goal in enumerate(rule.body):
                if any(is_callable(part) and key_of(part) in keys for part in subterms(goal)):
                    return (Link(rule.head, rule, _number(rule, database), position),)
    return ()


class _Finder(Tracer):
    """Examines the chain of calls that leads to each cut-off."""

    def __init__(self, search: Interpreter, restriction: Restriction) -> None:
        self.cut_offs = 0
        self._search = search
        self._restriction = restriction
        self._found: tuple[Link, ...] = ()
        self._keys: dict[Inference, Hashable] = {}
        self._cells = 0

    def find(self) -> tuple[Link, ...]:
        search = self._search
        search.tracer = self
        with suppress(CilogError):
            search.run_through(MAX_STEPS)
        return self._found

    def cut_off(self, state: State) -> None:
        self.cut_offs += 1
        # Each link is a goal in the body of one of the user's clauses.
        goals = reversed(list(ancestors(state.resolvent[0])))
        links = [g for g in goals if g.parent.goal and g.parent.clause and not g.in_library]
        if self._restriction.fault is Fault.LOOP:
            links = self._loop(links)
        else:
            links = [link for link in links if _key(link) == self._restriction.culprit]
            links = links[-LOOP_BOUND:] if len(links) > 1 else []
        self._found = tuple(map(self._link, links))
        if self._found or self.cut_offs == MAX_CUT_OFFS:
            raise StepLimit
        self._search.bindings.move_to(state.moment)

    def _loop(self, links: list[Subgoal]) -> list[Subgoal]:
        uses = Counter(map(_key, links))
        seen: dict[Hashable, int] = {}
        for number, link in enumerate(links):
            if uses[_key(link)] > 1:
                first = seen.setdefault(self._variant_key(link.parent), number)
                if first != number:
                    return links[first:number]
        return []

    def _variant_key(self, inference: Inference) -> Hashable:
        if inference not in self._keys and inference.goal:
            self._search.bindings.move_to(inference.moment)
            self._keys[inference] = key = variant_key(inference.goal.term)
            self._cells += len(key)
            if self._cells > MAX_TERM_CELLS:
                raise StepLimit
        return self._keys[inference]

    def _link(self, link: Subgoal) -> Link:
        inference = link.parent
        assert inference.goal and inference.clause
        self._search.bindings.move_to(inference.moment)
        goal, clause = copy(inference.goal.term), inference.clause
        lookups = tuple(n for n, term in enumerate(clause.body) if self._is_lookup(term))
        is_enclosed = any(map(_opens_subsearch, ancestors(link)))
        number, later_fact = _number(clause, self._search.database), self._later_fact(goal, clause)
        return Link(goal, clause, number, link.index, lookups, later_fact, is_enclosed)

    def _is_lookup(self, goal: Term) -> bool:
        """Say whether a goal ends and raises no error, whichever of its arguments have values."""
        pending: list[tuple[Term, tuple[Key, ...]]] = [(goal, ())]
        for _ in range(MAX_LOOKUP_GOALS):
            if not pending:
                return True
            goal, callers = pending.pop()
            predicate = self._search.database.meaning(key_of(goal)) if is_callable(goal) else None
            if not isinstance(predicate, Predicate) or predicate.in_library:
                return False
            if predicate.declarations or predicate.key in callers:
                return False
            callers = (*callers, predicate.key)
            pending += ((term, callers) for clause in predicate.clauses for term in clause.body)
        return False

    def _later_fact(self, goal: Term, rule: Clause) -> Clause | None:
        is_later = False
        for clause in self._search.database.predicates[rule.key].clauses:
            is_later |= clause is rule
            if not clause.body and unifiable(copy(clause.head), goal):
                return clause if is_later else None
        return None


def _number(clause: Clause, database: Database) -> int:
    return indexOf(database.predicates[clause.key].clauses, clause) + 1


def _key(link: Subgoal) -> Key | None:
    return link.parent.clause.key if link.parent.clause else None


def _opens_subsearch(goal: Subgoal) -> bool:
    """Say whether a goal is the one that a `~`, a `findall` or a condition searches for."""
    node = goal.parent.goal.node if goal.parent.goal else None
    return isinstance(node, Not | Findall) or (
        isinstance(node, IfThenElse) and goal.node is node.parts[0]
    )
