"""All that a subject adds to the language. `cilog/standard.py` lists the subjects."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from types import ModuleType, UnionType
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from cilog.engine.builtin import Handler
from cilog.engine.outcomes import Answer
from cilog.engine.predicate import Predicate
from cilog.engine.query import Query
from cilog.engine.run import Context, Observer, ReplayLog
from cilog.library.catalog import Topic
from cilog.session.statements import Declarer
from cilog.session.workspace import Workspace
from cilog.terms.model import Key, Term

if TYPE_CHECKING:
    from cilog.pictures.hints import DrawingHints
    from cilog.pictures.scene import Scene

Replay: TypeAlias = Any  # an `explain.replay.Replay`, which this layer does not import


class NativeCall:
    """One call of a native algorithm. The trail tells whether the query has backtracked over it."""

    def __init__(self) -> None:
        self.trailed: dict[str, bool] = {}

    @property
    def is_on_branch(self) -> bool:
        return bool(self.trailed)


class Observed(NamedTuple):
    """An event, and the call that sent it. One call may run inside another, or between answers."""

    call: object
    event: Any


def observer_of_call(context: Context) -> Observer | None:
    """Return the observer for one call of a native algorithm, if the query is being watched."""
    if not (observe := context.observe):
        return None
    call = NativeCall()

    def observe_call(event: Any) -> None:
        if not call.is_on_branch:
            context.bindings.assign(call.trailed, "on branch", True)
        observe(Observed(call, event))

    return observe_call


CONVENTIONS = "conventions"  # their name in the prover's state


class Convention(NamedTuple):
    """A declared default for an option of one subject's builtins."""

    subject: str
    name: str
    value: Any
    written: Term


def conventions_for(context: Context, subject: str) -> dict[str, Any]:
    """Return the defaults that are declared for a subject's options, by name."""
    return {one.name: one.value for one in context.log.state[CONVENTIONS] if one.subject == subject}


class View(NamedTuple):
    """How `show` draws a subject's algorithms, whether native or written in the user's clauses."""

    events: UnionType  # what its native algorithms send
    of_events: Callable[[list[Observed], DrawingHints], list[Scene]]
    # These two look for the algorithm in a replay, and give no scenes if it is not there.
    # The first is tried if there is an answer, which the replay may be behind; then the second.
    of_answer: Callable[[Replay, Query, Answer, DrawingHints], list[Scene]] | None = None
    of_calls: Callable[[Replay, DrawingHints], list[Scene]] | None = None
    # Returns a test of whether a replay already holds all that could be drawn.
    is_full: Callable[[Replay], Callable[[], bool]] | None = None
    results: tuple[type, ...] = ()  # the events that are kept however long a run is
    # Draws the problem from a scene's `start`, unless it is too large.
    problem: Callable[[Any, Context], Scene | None] | None = None
    on_replay: Callable[[Replay], None] | None = None  # is given each replay before it starts


class Comparison(NamedTuple):
    """What `compare` runs. Each query has a variable `Work`, and those that `results` read."""

    predicate: Key  # a program of this kind defines it
    methods: tuple[str, ...]  # the name of every one
    # The methods, as they would be typed, that suit the program, the starts and the options.
    defaults: Callable[[Workspace, list[Term], list[Term]], Sequence[str]]
    # Goals that give each default start's Name and Start; the first with answers is used.
    # With no goals, the problem has no starts and the table no column for them.
    starts: tuple[str, ...]
    work: str  # the option that counts a run's nodes
    results: Mapping[str, Callable[[Mapping[str, Term]], Term]]
    query: Callable[[Term, Term, list[Term]], Term]  # from a method, a start and options
    verdicts: tuple[str, str]  # for an answer, and for none


class Assuming(NamedTuple):
    """What `whynot` and `explain` need to know of assumptions. An obstacle is given in words."""

    # A set of assumptions is the engine's Hypotheses, or None if it is empty.
    # Each instance of a goal that is declared, with any obstacle to adding it to a set.
    ways: Callable[[Term, Predicate, Any, ReplayLog], Iterable[tuple[str, str | None]]]
    # A set with more terms in it, and any obstacle to that.
    extended: Callable[[Any, Sequence[Term], ReplayLog], tuple[Any, str | None]]
    conflict: Callable[[Sequence[Term], ReplayLog], str | None]  # why these cannot all be assumed


class Subject(NamedTuple):
    """It is read at start-up, so what is costly is behind a function that imports on first use."""

    topics: tuple[Topic, ...] = ()  # its builtins and library clauses
    commands: Callable[[], Iterable[ModuleType]] = tuple  # the modules that declare them
    view: Callable[[], View] | None = None
    comparison: Comparison | None = None
    declarers: tuple[Declarer, ...] = ()
    handler: Handler | None = None  # proves the goals that those declarations cover
    derived: tuple[tuple[Key, Key], ...] = ()  # defaults, and what a program must define for each
    advise: Callable[[Workspace, Term], None] | None = None  # may warn, before a query runs
    hypotheses: Callable[[], Assuming] | None = None  # one subject gives these
