"""Looks for a call that repeats one of its ancestors, in a search that was cut off."""

from collections import Counter
from collections.abc import Hashable

from cilog.engine.outcomes import Call, StepLimit
from cilog.engine.stepping.search import SteppingSearch
from cilog.engine.stepping.state import Goal, Inference, State, ancestors
from cilog.errors import CilogError
from cilog.terms.walk import copy, variant_key

# The look must cost little beside the search itself. A loop that it misses ends at the last bound.
MOST_STEPS = 30_000
MOST_STEPS_AFTER_A_CUT_OFF = 4_000
MOST_TERM_CELLS = 300_000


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
        return Call(copy(inference.goal.term), inference.clause, link.index)


def _in_users_clause(goal: Goal) -> bool:
    return goal.parent.clause is not None and not goal.in_library
