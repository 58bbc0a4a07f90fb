"""Looks for a call that repeats one of its ancestors, in a search that was cut off."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass

from cilog.engine.outcomes import Call, StepLimit
from cilog.engine.predicate import Predicate
from cilog.engine.stepping.search import SteppingSearch
from cilog.engine.stepping.state import Goal, Inference, Rule, State, ancestors
from cilog.errors import CilogError
from cilog.terms.clause import Clause
from cilog.terms.model import Key, Term, deref, is_callable, key_of
from cilog.terms.unify import unifiable
from cilog.terms.walk import copy, variant_key

# The look must cost little beside the search itself. A loop that it misses ends at the last bound.
MOST_STEPS = 30_000
MOST_STEPS_AFTER_A_CUT_OFF = 4_000
MOST_TERM_CELLS = 300_000
MOST_LOOKUP_GOALS = 200


@dataclass(frozen=True, eq=False)
class Link(Call):
    """A call of a loop, with what the rest of the program says about its cure."""

    lookups: tuple[int, ...]  # the goals of the body that use only facts, and rules over facts
    later_fact: Clause | None  # one that matches the call, if all such come after the clause
    is_enclosed: bool  # in a `~`, a `findall` or a condition, which must end under any strategy


class _Found(Exception):
    def __init__(self, loop: tuple[Call, ...]) -> None:
        self.loop = loop


class LoopFinder:
    """Runs a search, and examines the chain of calls that leads to each cut-off."""

    def __init__(self, search: SteppingSearch) -> None:
        self._search = search
        self._keys: dict[Inference, Hashable] = {}
        self._cells = 0
        self._first_cut_off = 0

    def find(self) -> tuple[Call, ...]:
        """Return the calls of a loop, outermost first; none if no loop was found."""
        self._search.resolver.on_cut_off = self._examine
        try:
            self._search.run_through(MOST_STEPS)
        except _Found as found:
            return found.loop
        except CilogError:
            pass
        return ()

    def _examine(self, state: State) -> None:
        self._first_cut_off = self._first_cut_off or self._search.steps
        if self._search.steps - self._first_cut_off > MOST_STEPS_AFTER_A_CUT_OFF:
            raise StepLimit
        # Each link is a goal in the body of one of the user's clauses.
        links = [g for g in ancestors(state.agenda[0]) if g.parent.goal and _in_users_clause(g)]
        links.reverse()
        uses = Counter(link.parent.clause.key for link in links if link.parent.clause)
        seen: dict[Hashable, int] = {}
        for number, link in enumerate(links):
            if link.parent.clause and uses[link.parent.clause.key] > 1:
                first = seen.setdefault(self._key(link.parent), number)
                if first != number:
                    raise _Found(tuple(map(self._call, links[first:number])))
        self._search.timeline.move_to(state.moment)

    def _key(self, inference: Inference) -> Hashable:
        if inference not in self._keys and inference.goal:
            self._search.timeline.move_to(inference.moment)
            self._keys[inference] = key = variant_key(inference.goal.term)
            self._cells += len(key)
            if self._cells > MOST_TERM_CELLS:
                raise StepLimit
        return self._keys[inference]

    def _call(self, link: Goal) -> Call:
        inference = link.parent
        assert inference.goal and inference.clause
        self._search.timeline.move_to(inference.moment)
        goal, clause = copy(inference.goal.term), inference.clause
        lookups = tuple(n for n, term in enumerate(clause.body) if self._is_lookup(term))
        is_enclosed = any(map(_is_enclosed, ancestors(link)))
        return Link(goal, clause, link.index, lookups, self._later_fact(goal, clause), is_enclosed)

    def _is_lookup(self, goal: Term) -> bool:
        """Say whether a goal ends and raises no error, whichever of its arguments have values."""
        pending: list[tuple[Term, tuple[Key, ...]]] = [(goal, ())]
        for _ in range(MOST_LOOKUP_GOALS):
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
        clauses = self._search.database.predicates[rule.key].clauses
        matching = (c for c in clauses if not c.body and unifiable(copy(c.head), goal))
        fact = next(matching, None)
        return fact if fact and clauses.index(fact) > clauses.index(rule) else None


def _is_enclosed(goal: Goal) -> bool:
    outer = goal.parent
    if outer.rule is Rule.CONTROL and outer.goal:
        term = deref(outer.goal.term)
        is_condition = len(outer.subgoals) == 2 and term[0] in ("->", ";") and goal.index == 0
        return is_condition or term[0] == "once"
    return outer.rule in (Rule.NEGATION, Rule.FINDALL)


def _in_users_clause(goal: Goal) -> bool:
    return goal.parent.clause is not None and not goal.in_library
