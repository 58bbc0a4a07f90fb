"""The depth bound: which calls are cut off. Both engines ask it in the same way.

Depth counts up from 0. A call whose depth is at least `limit` is shown to `enter`, and any other
costs one comparison. `bound auto` lowers `limit` to 0 now and then, to sample the calls of the
present branch, and restricts a recursion only once a sample has shown it to be at fault.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import Enum
from math import inf
from typing import NamedTuple, TypeAlias

from cilog.engine.database import Database
from cilog.engine.outcomes import StepLimit
from cilog.engine.recursion import Ancestor, Branch, reachable
from cilog.terms.model import Key, Term
from cilog.terms.unify import Bindings

LOOP_BOUND = 30  # the original's default
MAX_DEPTH = 5_000_000

# Work is counted in steps of the trampoline, so that results repeat.
WORK_BEFORE_LOOP_NOTICE = 300_000
WORK_BEFORE_SETTING_ASIDE = 4_000_000
WORK_FOR_DEEPER_SEARCH = 500_000
CELLS_PER_STEP = 16  # that a builtin can read of a growing argument
MIN_GROWING_DEPTH = 1_000

FIRST_SAMPLE = 200  # calls
SAMPLE_AFTER_ANSWER = 10_000
MAX_SAMPLED_ANSWERS = 30
FIRST_SAMPLING_WORK = 8_000
SAMPLED_SHARE = 512  # of later work, one step in this many
FIRST_SAMPLE_PARTS = 2_000  # of arguments, to compare

# A sampled call passes its serial number to its children, in the high bits of their depth.
SERIAL_SHIFT = 28
DEPTH_MASK = (1 << SERIAL_SHIFT) - 1
UNLIMITED = (1 << 30) - 1  # the greatest int that Python compares at full speed


class _Auto(Enum):
    AUTO = "auto"


AUTO = _Auto.AUTO
Bound: TypeAlias = int | None | _Auto


class Fault(Enum):
    """Why `bound auto` restricts a recursion."""

    LOOP = "loop"  # a call repeated an ancestor
    GROWTH = "growth"  # it only grew, and has been set aside
    RUNAWAY = "runaway"  # it reached MAX_DEPTH


class Restriction(NamedTuple):
    """Cuts off the calls at `depth` or below: those of some predicates, or with None of all."""

    depth: int
    predicates: frozenset[Key] | None = None
    fault: Fault | None = None
    culprit: Key | None = None

    @classmethod
    def of(cls, bound: Bound) -> Restriction:
        """Return what a setting restricts before a query has begun."""
        return cls(bound) if isinstance(bound, int) else cls(LOOP_BOUND, frozenset())

    @property
    def deepest(self) -> int:
        """The depth down to which `bound auto` lets every call go on."""
        return self.depth if self.predicates else MAX_DEPTH

    def cuts_off(self, key: Key, depth: int) -> bool:
        return depth >= self.depth and (self.predicates is None or key in self.predicates)


class Rerun(Exception):
    """Branches have been searched that this restriction cuts off, so the run must begin again."""

    def __init__(self, restriction: Restriction) -> None:
        self.restriction = restriction


class Looping(Exception):
    """A call runs into a loop, and its caller has asked to be told."""


class DepthBound:
    """A restriction that never changes: `bound N`, `bound none`, or that of a run to replay."""

    def __init__(self, restriction: Restriction) -> None:
        self.restriction = restriction
        self.limit = UNLIMITED if restriction.predicates == frozenset() else restriction.depth
        self.work = 0
        self.max_work = inf  # past which StepLimit is raised
        self.inputs = 0  # random choices and replies, after which a repeated call is no loop
        self.effects = 0
        self.refuses_loops = False  # raise Looping rather than restrict
        # Until a branch passes LOOP_BOUND, every run of a query takes the same path.
        self.has_passed = False

    def enter(self, d: int, key: Key, arguments: Sequence[Term], bindings: Bindings) -> int | None:
        """Return the depth at which a call goes on, or None if it is cut off."""
        return None if self.restriction.cuts_off(key, d) else d

    def worked(self, steps: int) -> None:
        """Count work. An engine calls this between steps, and then reads `limit` again."""
        self.work += steps
        if self.work > self.max_work:
            raise StepLimit

    def answered(self) -> None:
        """Note that an answer was given, and that the search is to go on."""

    @property
    def is_sampling(self) -> bool:
        """Whether it holds marks on the trail."""
        return False


class AutoBound(DepthBound):
    """Lets every branch run, until a sample shows that one loops or only grows."""

    def __init__(self, restriction: Restriction, database: Database) -> None:
        super().__init__(restriction)
        self.can_rerun: Callable[[], bool] = lambda: True
        self.on_long_loop: Callable[[Restriction], None] = lambda restriction: None
        # Given the restriction that would set a branch aside, and the work that it has taken.
        self.on_growth: Callable[[Restriction, int], None] = lambda restriction, work: None
        self.is_endless: Callable[[Term, bool], bool] = lambda goal, is_idle: True
        self._database = database
        self._sample: dict[int, Ancestor] = {}
        self._serial = 0
        self._calls_left = 0
        self._next_sample = FIRST_SAMPLING_WORK
        self._answers = 0
        self._work_at_answer = 0
        self._effects_at_passing = 0
        self._deepest = 0  # at the end of any sample
        self._records = 0  # how many samples in a row have ended well below all earlier ones
        self._begin_sample(FIRST_SAMPLE)

    @property
    def is_sampling(self) -> bool:
        return self._calls_left > 0

    def enter(self, d: int, key: Key, arguments: Sequence[Term], bindings: Bindings) -> int | None:
        depth = d & DEPTH_MASK
        if self._calls_left:
            parent = self._sample.get(d >> SERIAL_SHIFT)
            events = self.effects + self._answers
            fields = key, arguments, bindings.mark(), self.inputs, events, parent
            call = tuple.__new__(Ancestor, fields)  # which takes half the constructor's time
            self._serial += 1
            self._sample[self._serial] = call
            self._calls_left -= 1
            d = depth | self._serial << SERIAL_SHIFT
            is_due = not (self._calls_left and self.has_passed)
            if is_due and depth >= LOOP_BOUND and key not in (self.restriction.predicates or ()):
                self._examine(Branch(call, bindings), depth)
            if not self._calls_left:
                self._begin_sample(0)
        else:
            d = depth
            if depth >= MAX_DEPTH or (depth >= LOOP_BOUND and not self.has_passed):
                self._begin_sample(FIRST_SAMPLE)
        if depth < LOOP_BOUND:
            return d
        if not self.has_passed:
            self.has_passed, self._effects_at_passing = True, self.effects
            self._begin_sample(min(self._calls_left, FIRST_SAMPLE), anew=False)
        return None if self.restriction.cuts_off(key, depth) else d

    def worked(self, steps: int) -> None:
        super().worked(steps)
        if self.work >= self._next_sample and self.has_passed:
            self._next_sample = 2 * self.work
            if not self._calls_left:
                self._begin_sample(LOOP_BOUND + self.work // SAMPLED_SHARE)
        is_slow = self.work - self._work_at_answer > WORK_BEFORE_LOOP_NOTICE
        if is_slow and self.restriction.fault is Fault.LOOP:
            self.on_long_loop(self.restriction)

    def answered(self) -> None:
        self._work_at_answer = self.work
        self._answers += 1
        # A loop that gives answers must be known by depth 30, or it would give deeper ones.
        if not self.has_passed and self._answers < MAX_SAMPLED_ANSWERS:
            self._begin_sample(SAMPLE_AFTER_ANSWER, anew=False)

    def _begin_sample(self, calls: int, anew: bool = True) -> None:
        if anew or not calls:
            self._sample = {}
        self._calls_left = calls
        if calls:
            self.limit = 0
        elif not self.has_passed:
            self.limit = LOOP_BOUND
        else:
            self.limit = self.restriction.deepest

    def _examine(self, branch: Branch, depth: int) -> None:
        loop = branch.loop(FIRST_SAMPLE_PARTS + 2 * self.work // SAMPLED_SHARE)
        # A Prolog program may well repeat a call to give ever more answers, as nat/1 does.
        is_tolerated = loop and self._database.is_prolog(loop.keys[0]) and not self.refuses_loops
        if loop and (
            not is_tolerated or depth >= MAX_DEPTH or self.is_endless(loop.goal, loop.is_idle)
        ):
            self._restrict(loop.keys, Fault.LOOP)
        elif loop:
            if loop.is_idle and self.work - self._work_at_answer > WORK_BEFORE_SETTING_ASIDE:
                self.on_long_loop(self._restricting(loop.keys, Fault.LOOP))
        elif depth >= MAX_DEPTH:
            self._restrict(branch.recursion(), Fault.RUNAWAY)
        else:
            self._records = self._records + 1 if depth > 1.1 * self._deepest else 0
            self._deepest = max(depth, self._deepest)
            is_pure = self.effects == self._effects_at_passing
            if is_pure and self._records > 1 and depth >= MIN_GROWING_DEPTH:
                self._offer_to_set_aside(branch, depth)

    def _offer_to_set_aside(self, branch: Branch, depth: int) -> None:
        size = branch.growing_size()
        if size is not None and not self.refuses_loops:
            # What builtins do is not counted, so each level is taken to read what has grown.
            work = self.work - self._work_at_answer + depth * size // CELLS_PER_STEP
            if work >= WORK_BEFORE_SETTING_ASIDE and self.can_rerun():
                self.on_growth(self._restricting(branch.recursion(), Fault.GROWTH), work)

    def _restrict(self, keys: list[Key], fault: Fault) -> None:
        if self.refuses_loops:
            self._begin_sample(FIRST_SAMPLE)
            raise Looping
        restriction = self._restricting(keys, fault)
        if self.has_passed and self.can_rerun():
            raise Rerun(restriction)
        self.restriction = restriction

    def _restricting(self, keys: list[Key], fault: Fault) -> Restriction:
        """Return the restriction that also holds a recursion, and all that it calls, at 30."""
        depth, earlier, *_ = self.restriction
        return Restriction(
            depth, reachable(keys, self._database).union(earlier or ()), fault, keys[0]
        )
