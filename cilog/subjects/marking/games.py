"""The trace of a game search: the values of the leaves that it evaluates."""

from collections.abc import Iterator
from math import inf

from cilog.engine.arithmetic import to_term
from cilog.explain.mismatch import shown
from cilog.subjects.games import events
from cilog.subjects.games.events import Event, ValueSource
from cilog.subjects.marking.trace import Trace, Variant, described, with_options
from cilog.terms.model import Float, Term, has_functor

Window = tuple[float, float]


def _number(term: Term) -> float | None:
    return term.value if type(term) is Float else term if type(term) is int else None


def _window(window: Window) -> str:
    alpha, beta = ({inf: "inf", -inf: "-inf"}.get(one) or shown(to_term(one)) for one in window)
    return f"alpha={alpha} and beta={beta}"


class GameTrace(Trace):
    question = "What is the value of the next leaf?"
    form = "the values of the leaves evaluated, as in [3, 12, 8]"

    def step_in(self, event: Event) -> Term | None:
        self.is_over = isinstance(event, events.Decided)
        leaves = (ValueSource.TERMINAL, ValueSource.EVALUATION)
        is_leaf = isinstance(event, events.Valued) and event.source in leaves
        return to_term(event.value) if is_leaf and isinstance(event, events.Valued) else None

    def matches(self, number: int, written: Term) -> bool:
        return number < len(self.steps) and _number(self.steps[number]) == _number(written)

    def fault_in(self, written: Term) -> str | None:
        return "is not a number" if _number(written) is None else None

    def _cutoffs(self, number: int) -> Iterator[str]:
        window = None
        for event in self.leading_to(number):
            if isinstance(event, events.Improved):
                window = event.alpha, event.beta
            elif isinstance(event, events.Valued):
                window = None
            elif isinstance(event, events.Cutoff):
                count = len(event.branches)
                rest = "its last child is" if count == 1 else f"its {count} other children are"
                cause = f"has {_window(window)}" if window else "cannot change the result"
                yield f"A node above the last leaf now {cause}, so {rest} cut."

    def _standing(self, number: int) -> str:
        if not self.started.prunes:
            return (
                f"{self.started.algorithm} cuts nothing, and takes the leaves from left to right."
            )
        entered = [one for one in self.leading_to(number) if isinstance(one, events.Entered)]
        if not entered:
            return "No branch is left."
        return f"Its branch is entered with {_window(entered[0][1:])}, so it is not cut."

    def reason(self, number: int, written: Term | None) -> str:
        cutoffs = list(self._cutoffs(number))
        if number == len(self.steps):
            return " ".join([*cutoffs, "No other leaf is evaluated."])
        lead = f"Next is the leaf {shown(self.steps[number])}."
        return " ".join([*cutoffs, lead] if cutoffs else [lead, self._standing(number)])

    def hint(self, number: int) -> str:
        return " ".join(self._cutoffs(number)) or "Nothing is cut after the last leaf."

    def variants(self, goal: Term) -> Iterator[list[Variant]]:
        if has_functor(goal, "game_value", 4) or has_functor(goal, "best_move", 5):
            name, algorithm, state, options, *results = goal
            for change in [("prune", "strict")], [("prune", "equal")]:
                changed = with_options(options, change)
                yield [(described(change), (name, algorithm, state, changed, *results))]
            others = ("minimax", "alphabeta")
            yield [(f"for {other}", (name, other, state, options, *results)) for other in others]
