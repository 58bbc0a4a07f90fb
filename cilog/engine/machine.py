"""The control constructs of compiled code.

Every construct that prunes uses one barrier: the height of the choicepoint stack, and the count of
cut-offs, when it began. A sub-search that was cut off decides nothing, unless it proved a negated
goal.

Code for a program that delays no goal never looks at the queue of woken goals. Once one has been
delayed, the machine runs each continuation's coroutining twin in its place, which returns to the
trampoline after every goal.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Container, Iterator, Sequence
from math import inf
from typing import Any

from cilog.engine import delay
from cilog.engine.blame import not_callable, unknown_predicate
from cilog.engine.builtin import Alternative, CutOff, Handler, Relation, Rewrite
from cilog.engine.callbacks import Callback
from cilog.engine.compiler.linker import Module, twin_of
from cilog.engine.compiler.quoting import is_worth_quoting, quoted
from cilog.engine.compiler.shapes import shape_of
from cilog.engine.compiler.steps import Site
from cilog.engine.gates import DirectTrampoline
from cilog.engine.goals import extended
from cilog.engine.outcomes import Solutions
from cilog.engine.trampoline import DONE, Frame, Location, enter
from cilog.errors import GoalError, LimitError
from cilog.terms.clause import Clause, Language
from cilog.terms.model import (
    Term,
    Var,
    arguments_of,
    conjunction,
    deref,
    is_callable,
    key_of,
    new_var,
)
from cilog.terms.unify import unifiable
from cilog.terms.walk import copy, subterms

# Native algorithms that call each other through clauses do so on Python's stack.
MAX_NESTING = 40


class Choice:
    """The state of one catch/3 or soft cut, which backtracking to its second clause must keep."""

    __slots__ = ("catcher", "cut_offs", "error", "height", "is_proved", "outer")

    def __init__(self, height: int, cut_offs: int) -> None:
        self.height = height  # of the choicepoint for that clause
        self.cut_offs = cut_offs
        self.is_proved = False  # the condition, at least once
        self.error: GoalError | None = None  # that has been thrown to it
        self.catcher: Term = None
        self.outer: Choice | None = None  # the catch/3 that was active before


class Machine(DirectTrampoline):
    """A trampoline that also proves `call`, `findall`, `~` and goals that have a handler."""

    METHODS = (
        *DirectTrampoline.METHODS,
        *("call", "declared", "undefined", "commit", "try_rule"),
        *("begin_findall", "collect", "end_findall", "negate", "refuted", "unrefuted"),
        *("begin_choice", "enter_catch", "exit_catch", "recover", "soft_commit", "soft_otherwise"),
        *("by_clauses", "clause"),
    )

    def relation(
        self, goal: Term, inputs: int, outputs: int, in_library: bool = False, depth: int = 0
    ) -> Relation | None:
        if self.run.nesting >= MAX_NESTING:
            raise LimitError(f"native algorithms call each other over {MAX_NESTING} deep")
        callback = Callback(self, goal, inputs, outputs, in_library, depth)
        return callback if self.run.database.meaning(callback.key, in_library) else None

    def call(
        self, location: Location, arguments: Sequence[Term], outputs: Any, d: int, k: Frame
    ) -> Frame:
        """Call the first argument with the others added; some of those may be destinations."""
        goal, linker = deref(arguments[0]), self.linker
        if type(goal) is tuple:
            name, parts = goal[0], (*goal[1:], *arguments[1:])
        else:
            name, parts = goal, tuple(arguments[1:])
        shape: Any = ((name, len(parts)),)
        is_plain = (
            type(name) is str and name not in ("[]", ":") and shape[0] not in linker.connectives
        )
        if is_plain:
            if outputs:
                outputs = tuple([len(parts) - len(arguments) + position for position in outputs])
        else:
            added = list(arguments[1:])
            for position in outputs:
                added[position - 1] = arguments[position][1] = new_var()
            if not is_callable(goal):
                return k if self.override(not_callable(goal), location) else None
            goal, outputs = extended(goal, added), ()
            try:
                shape, parts = shape_of(goal, linker.connectives)
            except GoalError as error:
                return k if self.override(error, location) else None
        language = location[0].language or self.run.language
        version = linker.entry(shape, outputs, self.is_coroutining, language)
        if is_plain:
            linker.remember(location[0], goal, version)
        return (enter, version.home[version.name], (*parts, d, k))

    def clause(
        self, location: Location, head: Term, body: Term, is_output: bool, d: int, k: Frame
    ) -> Frame:
        """Prove clause/2, by compiled code if the same clauses are read again and again."""
        if type(head) is Var:
            head = deref(head)
        run = self.run
        if type(head) is tuple and (found := run.database.predicates.get((head[0], len(head) - 1))):
            mode = (is_output, self.is_coroutining, run.language is Language.PROLOG)
            if mode not in found.quoted and is_worth_quoting(found):
                facts, outputs = quoted(found, run.language), [len(head) - 1] * is_output
                version = Module(self.linker).local(facts, frozenset(outputs), self.is_coroutining)
                found.quoted[mode] = version.compiled()
            if mode in found.quoted:
                return found.quoted[mode](*head[1:], body, d, k)
        if is_output:
            body[1] = body = new_var()
        return self.solve(location, (head, body), (), d, k)

    def undefined(self, location: Location, arguments: Sequence[Term], d: int, k: Frame) -> Frame:
        site = location[0]
        key = key_of(site.goal)
        if key in self.run.database.predicates:  # it was asserted after this code began to run
            return self.call(location, (key[0], *arguments), (), d, k)
        if d < self.run.bound.limit or self.deeper(d, key, *arguments) is not None:
            error, catch = unknown_predicate(key), self.bindings.state.get(Choice)
            while catch and not unifiable(catch.catcher, error.ball):
                catch = catch.outer
            if catch or self.run.database.flags.get("unknown") == "error":
                return k if self.override(error, location) else None
            self.run.undefined(key)
        return None

    # Cuts.

    def _otherwise(self, frame: Frame) -> Frame:
        """Try a table's next clauses, unless a branch that was cut off might have met the cut."""
        if self.run.cut_offs != frame[2][1]:
            return None
        return frame[3] if self.is_coroutining else frame[3][0](frame[3])

    def commit(self, barrier: tuple[int, int], d: int, k: Frame) -> Frame:
        """End the sub-search for a condition. Code that is not coroutining does this inline."""
        if not self._is_settled():
            return None
        del self.choicepoints[barrier[0] :]
        delay.leave_subsearch(self.bindings)
        # After a cut-off this may not be the first proof, which is the only one that counts.
        return k if self.run.cut_offs == barrier[1] else None

    def try_rule(self, rule: Any, clause: Clause, later: Frame, *arguments: Any) -> Frame:
        """Call one clause of a table, leaving a choicepoint for the later ones if there are any."""
        version, cuts = rule(clause, self.is_coroutining)
        if version is None:
            return self._match_rule(clause, cuts, later, arguments)
        if cuts:
            barrier = (len(self.choicepoints), self.run.cut_offs)
            later = later and (self._otherwise, later[1], barrier, later)
            arguments = (barrier, *arguments)
        if later:
            self.choicepoints.append(later)
        return (enter, version.home[version.name], arguments)

    def _match_rule(
        self, clause: Clause, outputs: Container[int], later: Frame, arguments: Sequence[Any]
    ) -> Frame:
        """Try a clause that was asserted, and so may soon be retracted, without compiling it."""
        *given, d, k = arguments
        _, head, *body = copy(("clause", clause.head, *clause.body))
        height = len(self.choicepoints)
        if later:
            self.choicepoints.append(later)
        for position, (argument, pattern) in enumerate(zip(given, arguments_of(head), strict=True)):
            if position in outputs:
                argument[1] = pattern
            elif not self.bindings.unify(argument, pattern):
                return None
        is_neck_cut = bool(body) and type(body[0]) is str and body[0] == "!"
        if goals := body[is_neck_cut:]:
            site = Site("true", None, None, clause.language)
            k = (enter, self.call, ((site,), (conjunction(goals, "&"),), (), d, k))
        return (self._neck_cut, height, k) if is_neck_cut else k

    def _neck_cut(self, frame: Frame) -> Frame:
        del self.choicepoints[frame[1] :]
        return frame[2]

    def begin_choice(self) -> Choice:
        return Choice(len(self.choicepoints), self.run.cut_offs)

    def soft_commit(self, choice: Choice, d: int, k: Frame) -> Frame:
        choice.is_proved = True
        return k

    def soft_otherwise(self, choice: Choice, d: int, k: Frame) -> Frame:
        return None if choice.is_proved or choice.cut_offs != self.run.cut_offs else k

    # Exceptions. The innermost active catch/3 is kept in the bindings' state.

    def enter_catch(self, catch: Choice, catcher: Term, d: int, k: Frame) -> Frame:
        catch.catcher, catch.outer = catcher, self.bindings.state.get(Choice)
        self.bindings.assign(self.bindings.state, Choice, catch)
        return k

    def exit_catch(self, catch: Choice, d: int, k: Frame) -> Frame:
        if len(self.choicepoints) == catch.height + 1:
            self.choicepoints.pop()
        self.bindings.assign(self.bindings.state, Choice, catch.outer)
        return k

    def _unwinds(self, error: GoalError, barrier: int) -> bool:
        catch = self.bindings.state.get(Choice)
        if not (catch and error.is_catchable and catch.height >= barrier):
            return False
        del self.choicepoints[catch.height + 1 :]
        catch.error = error.with_traceback(None)
        return True

    def recover(self, catch: Choice, catcher: Term, d: int, k: Frame) -> Frame:
        if catch.error is None:
            return None
        if not self.bindings.unify(catcher, copy(catch.error.ball)):
            raise catch.error
        return k if catch.cut_offs == self.run.cut_offs else None

    # Goals with handlers.

    def declared(self, location: Location, arguments: Sequence[Term], d: int, k: Frame) -> Frame:
        (goal,), predicate = arguments, location[0].meaning
        if predicate.is_declared("deterministic", goal):
            k = (self._first_proof_only, len(self.choicepoints), k)
            delay.enter_subsearch(self.bindings)
        handlers = self.run.database.handlers(predicate)
        then: Frame = None
        if predicate.clauses or not handlers:
            then = (enter, self.by_clauses, (goal, d, k))
        for handler in reversed(handlers):
            then = (self._handle, handler.prove, (predicate, goal), location, then, d, k)
        return then

    def by_clauses(self, goal: Term, d: int, k: Frame) -> Frame:
        if predicate := self.run.database.predicates.get(key_of(goal := deref(goal))):
            version = self.linker.export(predicate, frozenset(), self.is_coroutining)
            return (enter, version.home[version.name], (*arguments_of(goal), d, k))
        return None

    def _in_library(self, goal: Term, d: int, k: Frame) -> Frame:
        mode = (self.is_coroutining, self.run.language)
        version = self.linker.entry((key_of(goal),), (), *mode, in_library=True)
        return (enter, version.home[version.name], (*arguments_of(goal), d, k))

    def _first_proof_only(self, frame: Frame) -> Frame:
        return self.commit((frame[1], self.run.cut_offs), 0, frame[2])

    def _handle(self, frame: Frame) -> Frame:
        alternatives = iter(frame[1](self.run, *frame[2]))
        return (self._next_alternative, len(self.bindings.trail), alternatives, frame)

    def _next_alternative(self, frame: Frame) -> Frame:
        alternatives: Iterator[Alternative | Rewrite] = frame[2]
        _, _, _, location, then, d, k = start = frame[3]
        try:
            alternative = next(alternatives, None)
        except (CutOff, GoalError) as error:
            return k if self.survives(error, location, retry=start) else None
        if alternative is None or alternative is Alternative.PASS:
            return alternative and then
        if isinstance(alternative, Rewrite):
            return self._in_library(alternative.goal, d, k)
        self.choicepoints.append((frame[0], frame[1], alternatives, start))
        return k

    # findall is two clauses: one collects each solution and fails, and the other ends it.

    def begin_findall(self) -> tuple[Solutions, int]:
        return Solutions(self.bindings), self.run.cut_offs

    def collect(self, findall: Any, template: Term, d: int, k: Frame) -> Frame:
        if not self.is_coroutining or self._is_settled():
            findall[0].add(template)
            if (bound := self.run.bound).max_work < inf:  # the items may grow with the depth
                bound.work += sum(1 for _ in subterms(template))

    def end_findall(self, findall: Any, result: Term, d: int, k: Frame) -> Frame:
        return k if self.run.cut_offs == findall[1] and findall[0].finish(result) else None

    # Negation. Its choicepoint is `(unrefuted, mark, cut-offs so far, k)`.

    def refuted(self, frame: Frame) -> Frame:
        if not self.is_coroutining or self._is_settled():
            self.run.cut_offs = self.choicepoints[frame[1]][2]
            del self.choicepoints[frame[1] :]

    def unrefuted(self, frame: Frame) -> Frame:
        return frame[3] if self.run.cut_offs == frame[2] else None

    def negate(self, location: Location, arguments: Sequence[Term], d: int, k: Frame) -> Frame:
        """Prove a `~` that may have to wait, or that has a handler."""
        (negated,) = arguments
        if delay.awaited_variable(negated):
            delay.delay(self.bindings, delay.DelayedGoal(negated, (location, d)))
            self.begin_coroutining()
            return k
        handler: Handler | None = location[0].meaning
        if handler and not self.run.nesting:
            return (self._handle, handler.negate, (negated,), location, None, d, k)
        return self._in_library(("unprovable", delay.opened(negated)), d, k)

    # Coroutining.

    def begin_coroutining(self) -> None:
        if not self.is_coroutining:
            self.is_coroutining = True
            deque(self.ticks, 0)  # which ends the slice, so that the trampoline notices

    def _coroutine(self, k: Frame) -> Frame:
        if woken := delay.take_woken(self.bindings):
            if isinstance(woken, delay.FrozenGoal):
                return self._in_library(woken.goal, 0, k)
            location, d = woken.origin
            return self.negate(location, (woken.negated,), d, k)
        if k is DONE:
            return self._is_settled() or None
        return twin_of(k[0])(k)

    def _is_settled(self) -> bool:
        """End a proof. A `~` that still waits now would wait for ever."""
        return all(
            self.override(delay.floundered(goal.negated), goal.origin[0])
            for goal in delay.queue_of(self.bindings).delayed
        )
