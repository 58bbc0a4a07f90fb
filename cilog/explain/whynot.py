"""The `whynot` dialog: the user steers through the rules that should have proved a goal."""

from collections.abc import Generator, Sequence
from itertools import count
from typing import Any, TypeAlias

from cilog.engine.askables import Reply
from cilog.engine.bound import Bound
from cilog.engine.delay import awaited_variable, opened
from cilog.engine.goals import (
    Call,
    Catch,
    Differ,
    Goal,
    IfThenElse,
    MetaCall,
    Not,
    Or,
    Scope,
    extended,
    goal_tree,
)
from cilog.engine.outcomes import Answer, BoundReached, Outcome
from cilog.engine.predicate import Predicate
from cilog.engine.query import Query
from cilog.errors import GoalError
from cilog.explain.ask import next_outcome
from cilog.explain.cuts import CutSite, commitment_in, split_at_cut
from cilog.explain.how import how_dialog
from cilog.explain.mismatch import cited, shown
from cilog.explain.proof import proof_of
from cilog.explain.whynot_prompts import (
    GOAL_PROMPT,
    PROOF_HELP,
    PROOF_PROMPT,
    RULE_PROMPT,
    TRACE_HELP,
    Left,
    choice_at,
    cut_off,
    difference_lines,
    is_undecided,
    told,
)
from cilog.session.command import SessionState
from cilog.session.dialog import Dialog, Leave, Prompt, line
from cilog.session.messages import Message
from cilog.syntax.dcg import translate_body
from cilog.syntax.printer import format_clause
from cilog.terms.clause import Clause, Language
from cilog.terms.model import (
    NIL,
    Term,
    arguments_of,
    conjunction,
    has_functor,
    is_callable,
    key_of,
    make_list,
    operands,
)
from cilog.terms.unify import Bindings
from cilog.terms.walk import copy, is_ground

COLLECTORS = (("findall", 3), ("bagof", 3), ("setof", 3))
PHRASES = (("phrase", 2), ("phrase", 3))

# A dialog that can also yield another, which runs to its end first. So nesting takes no stack.
Inquiry: TypeAlias = Generator["Message | Prompt | Inquiry", Any, None]


def whynot_dialog(
    state: SessionState, goal: Term, bound: Bound, language: Language
) -> Dialog[Leave]:
    """Examine why a goal fails. Return UP unless the user left by `ok.` or gave up a query."""
    inquiries = [_Examiner(state, language).body(copy(goal), bound)]
    reply = None
    while inquiries:
        try:
            step, reply = inquiries[-1].send(reply), None
        except StopIteration:
            inquiries.pop()
            reply = None
        except Left as left:
            return left.leave
        else:
            if isinstance(step, Message | Prompt):
                reply = yield step
            else:
                inquiries.append(step)
    return Leave.UP


class _Examiner:
    """Examines goals. It works on copies of terms, so it leaves no binding behind."""

    def __init__(self, state: SessionState, language: Language) -> None:
        self._state = state
        self._language = language  # of the body that is being examined
        self._clause: Clause | None = None  # whose body that is
        self._prover = state.workspace.prover
        self._database = state.workspace.database
        self._log = self._prover.query("true").log
        self._hypotheses = state.hypotheses
        self._assumed: Any = None  # by the answers chosen on the way to the present goal

    def body(self, body: Term, bound: Bound) -> Inquiry:
        """Go along a conjunction by the answers that the user picks, to the goal that fails."""
        before = self._assumed, self._language, self._clause
        yield from self._conjuncts(body, bound)
        self._assumed, self._language, self._clause = before

    def _query(self, goal: Term, bound: Bound) -> Query:
        return self._prover.quiet_query(goal, bound, self._language)

    def _must_wait(self, goal: Term) -> bool:
        if has_functor(goal, "\\=", 2):
            return self._language is Language.CILOG and is_undecided(goal)
        return has_functor(goal, "~", 1) and awaited_variable(goal[1]) is not None

    def _up_to_cut(
        self, before: list[Term], after: list[Term], ordinal: int, bound: Bound
    ) -> Generator[Any, Any, list[Term]]:
        """Return the goals after a cut, as the only answer that passes it leaves them."""
        goal, cut = conjunction(before, ","), CutSite(self._clause, ordinal)
        query = self._query(goal, bound)
        if isinstance(first := (yield from self._next(query)), Answer):
            said = f"  The proof for {shown(first.goal)} succeeded, and the {cut} commits to it."
            choice = (yield from self._judged(said, query)) if before else "yes"
            if choice != "no":
                rest = self._instance(goal, first.goal, after) if choice == "yes" else None
                return rest or []
            if isinstance(other := (yield from self._next(query)), Answer):
                yield line(f"   The {cut} removes the next answer, {shown(other.goal)}.")
                return []
        yield self.body(goal, bound)
        return []

    def _conjuncts(self, body: Term, bound: Bound) -> Inquiry:
        goals = [goal for part in operands(body, "&") for goal in operands(part, ",")]
        for ordinal in count():
            before, after = split_at_cut(goals)
            if not after:
                break
            goals = yield from self._up_to_cut(before, after[1:], ordinal, bound)
        waiting: list[Term] = []
        while goals:
            first, *goals = goals
            if self._must_wait(first) and goals:
                yield line(f"   {shown(first)} waits until its variables have values.")
                waiting.append(first)
                continue
            if not goals and (not waiting or self._must_wait(first)):
                yield self._goal(first, bound)
                return
            answer = yield from self._chosen_answer(first, bound)
            if answer is None:
                return
            self._assumed, obstacle = self._hypotheses.extended(
                self._assumed, answer.assuming, self._log
            )
            if obstacle:
                needed = shown(make_list(answer.assuming))
                yield line(f"   That answer assumes {needed}, but {obstacle}.")
                return
            rest = self._instance(first, answer.goal, [*waiting, *answer.waiting, *goals])
            assert rest is not None
            held = rest[: len(rest) - len(goals)]
            waiting = [goal for goal in held if self._must_wait(goal)]
            goals = [goal for goal in held if not self._must_wait(goal)] + rest[len(held) :]
        for goal in waiting:
            yield self._goal(goal, bound)

    def _chosen_answer(self, goal: Term, bound: Bound) -> Generator[Any, Any, Answer | None]:
        """Offer a goal's answers. If the user takes none of them, examine the goal."""
        query = self._query(goal, bound)
        while isinstance(outcome := (yield from self._next(query)), Answer):
            choice = yield from self._judged(
                f"  The proof for {shown(outcome.goal)} succeeded.", query
            )
            if choice in ("yes", "up"):
                return outcome if choice == "yes" else None
        if isinstance(outcome, BoundReached) and bound != 0:
            yield line(
                f"  The search for {shown(goal)} was cut off at depth-bound {outcome.bound}."
            )
        yield self._goal(goal, bound)
        return None

    def _judged(self, said: str, query: Query) -> Dialog[str]:
        """Ask whether a query's latest answer is the right one: yes, no or up."""
        while (choice := (yield from choice_at(said, PROOF_PROMPT, PROOF_HELP))) == "debug":
            if (yield from self._how(query)) is Leave.RETRY:
                return "no"
        return choice

    def _goal(self, goal: Term, bound: Bound) -> Inquiry:
        if not is_callable(goal):
            return self._builtin(("call", goal), bound)
        match node := goal_tree(goal, Scope(self._database, language=self._language)):
            case Call(None | Predicate(in_library=False) as predicate):
                return self._atom(goal, predicate, bound)
            case Call() if key_of(goal) in PHRASES and is_callable(goal[1]):
                return self._phrase(goal, bound)
            case Call() if key_of(goal) == ("not", 1):
                return self._negation(goal, False, bound)
            case Not():
                return self._negation(goal, node.waits, bound)
            case Differ():
                return difference_lines(goal, node.waits)
            case Catch():
                return self._parts("It tries", [goal[1]], bound)
            case IfThenElse(parts=(condition, then, *otherwise)):
                return self._conditional(condition.term, then.term, otherwise, bound)
            case IfThenElse(parts=(condition,)) if is_callable(condition.term):
                return self.body(condition.term, bound)
            case Or():
                return self._parts("One alternative is", [part.term for part in node.parts], bound)
            case MetaCall() if is_callable(goal[1]):
                return self.body(extended(goal[1], goal[2:]), bound)
        return self._builtin(goal, bound)

    def _phrase(self, goal: Term, bound: Bound) -> Inquiry:
        try:
            body = translate_body(goal[1], goal[2], goal[3] if len(goal) > 3 else NIL)
        except GoalError:
            return self._builtin(goal, bound)
        return self.body(body, bound)

    def _atom(self, goal: Term, predicate: Predicate | None, bound: Bound) -> Inquiry:
        if predicate and (verdicts := self._on_assuming(goal, predicate)):
            yield line("\n".join(verdicts))
            if not predicate.clauses and not predicate.is_declared("askable", goal):
                return
        if predicate and predicate.is_declared("askable", goal):
            if self._prover.replies.recall(goal) is None:
                yield from self._first(goal, bound)
            if (reply := self._prover.replies.recall(goal)) is not Reply.UNKNOWN:
                yield line(f"   {told(goal, reply)}")
                return
        if bound == 0:
            yield cut_off(goal)
        elif predicate is None:
            yield line(f"  There is no applicable rule for {shown(goal)}.")
            self._prover.listener.undefined(key_of(goal))
        else:
            yield self._rules(goal, predicate, bound - 1 if isinstance(bound, int) else bound)

    def _on_assuming(self, goal: Term, predicate: Predicate) -> list[str]:
        try:
            return [
                f"   {instance} cannot be assumed, as {obstacle}."
                if obstacle
                else f"   {instance} can be assumed. It doesn't fail."
                for instance, obstacle in self._hypotheses.ways(
                    goal, predicate, self._assumed, self._log
                )
            ]
        except GoalError as error:
            return [f"   {shown(goal)} cannot be decided: {error.message}."]

    def _rules(self, goal: Term, predicate: Predicate, bound: Bound) -> Inquiry:
        is_fact, has_passed_cut = False, False
        cut = (
            commitment_in(self._query(goal, bound))
            if self._database.is_prolog(predicate.key)
            else None
        )
        for clause in predicate.candidates(arguments_of(goal)):
            if is_fact and not clause.body:
                continue
            _, head, *body = copy(("clause", clause.head, *clause.body))
            if (instance := self._instance(goal, head, [head, *body])) is None:
                continue
            if cut and has_passed_cut:
                query = self._prover.quiet_query(
                    conjunction(instance[1:], ","), bound, clause.language
                )
                holds = isinstance((yield from self._next(query)), Answer)
                fate = "would have succeeded" if holds else "would not have succeeded"
                yield line(f"   The {cut} removes a clause that {fate}:\n     {cited(clause)}")
            elif body:
                has_passed_cut = bool(cut and cut.clause is clause)
                self._language, self._clause = clause.language, clause
                rule = Clause(instance[0], tuple(instance[1:]), language=clause.language)
                said = f"  {format_clause(rule)}"
                if not (yield from self._offer(said, RULE_PROMPT, conjunction(rule.body), bound)):
                    return
            else:
                is_fact = True
                yield line(f"   {shown(instance[0])} is a fact. It doesn't fail.")
                if is_ground(goal):
                    return
        if not is_fact and not has_passed_cut:
            yield line(f"  There is no applicable rule for {shown(goal)}.")

    def _offer(
        self, said: str, prompt: Prompt, body: Term, bound: Bound
    ) -> Generator[Any, Any, bool]:
        """Examine a body as often as the user likes. Say whether to go on to the next."""
        while (choice := (yield from choice_at(said, prompt, TRACE_HELP))) == "yes":
            yield self.body(body, bound)
        return choice == "no"

    def _parts(self, lead: str, parts: Sequence[Term], bound: Bound) -> Inquiry:
        for part in parts:
            if not (yield from self._offer(f"  {lead} {shown(part)}.", GOAL_PROMPT, part, bound)):
                return

    def _conditional(
        self, condition: Term, then: Term, otherwise: list[Goal], bound: Bound
    ) -> Inquiry:
        outcome = yield from self._first(condition, bound)
        if isinstance(outcome, Answer):
            yield line(f"   The condition {shown(outcome.goal)} holds.")
            instance = self._instance(condition, outcome.goal, [*outcome.waiting, then])
            yield self.body(conjunction(instance or ()), bound)
        elif isinstance(outcome, BoundReached):
            yield cut_off(condition)
            yield self._parts("The condition is", [condition], bound)
        else:
            said = f"  The condition {shown(condition)} fails."
            if (yield from self._offer(said, GOAL_PROMPT, condition, bound)):
                yield self._parts("That leaves", [part.term for part in otherwise], bound)

    def _negation(self, goal: Term, waits: bool, bound: Bound) -> Inquiry:
        if waits and (variable := awaited_variable(goal[1])):
            yield line(f"    {shown(goal)} cannot be decided, as {shown(variable)} has no value.")
            return
        query = self._query(opened(goal[1]), bound)
        outcome = yield from self._next(query)
        if isinstance(outcome, BoundReached):
            yield cut_off(goal)
        elif not isinstance(outcome, Answer):
            yield line(f"    {shown(goal)} succeeds, as {shown(goal[1])} finitely fails.")
        while isinstance(outcome, Answer):
            yield line(f"    {shown(goal)} failed as {shown(outcome.goal)} succeeded. Here is how:")
            if (yield from self._how(query)) is not Leave.RETRY:
                return
            outcome = yield from self._next(query)
            if not isinstance(outcome, Answer):
                yield line(f"    No other proof of {shown(goal[1])} was found.")

    def _builtin(self, goal: Term, bound: Bound) -> Inquiry:
        outcome = yield from self._first(goal, bound)
        if isinstance(outcome, BoundReached):
            yield cut_off(goal)
        elif isinstance(outcome, Answer):
            yield line(f"   {shown(outcome.goal)} is built-in and succeeds.")
        else:
            yield line(f"   {shown(goal)} is built-in and fails.")
        if key_of(goal) in COLLECTORS:
            inner = goal[2]
            while has_functor(inner, "^", 2):
                inner = inner[2]
            yield self._parts("It collects the answers to", [inner], bound)

    def _first(self, goal: Term, bound: Bound) -> Dialog[Outcome]:
        return self._next(self._query(goal, bound))

    def _next(self, query: Query) -> Dialog[Outcome]:
        outcome = yield from next_outcome(self._state, query)
        if outcome is None:
            raise Left(Leave.PROMPT)
        return outcome

    def _how(self, query: Query) -> Dialog[Leave]:
        leave = yield from how_dialog(self._state, proof_of(query))
        if leave in (Leave.OK, Leave.PROMPT):
            raise Left(leave)
        return leave

    def _instance(self, goal: Term, other: Term, terms: list[Term]) -> list[Term] | None:
        """Return copies of terms as they are once two goals are unified; None if they cannot be."""
        bindings = Bindings(self._prover.occurs_check is not False)
        try:
            return list(copy(("all", *terms))[1:]) if bindings.unify(goal, other) else None
        finally:
            bindings.undo(0)
