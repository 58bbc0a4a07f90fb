"""Commands. One declaration gives the dispatch at the prompt and in files, help and completion."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from inspect import cleandoc
from types import ModuleType
from typing import NamedTuple, TypeAlias

from cilog.engine.bound import Bound
from cilog.engine.prover import Prover
from cilog.engine.query import Query
from cilog.errors import Diagnostic, ProgramError
from cilog.session.dialog import Dialog, Leave, Request, line
from cilog.session.messages import Message, sentence
from cilog.session.runs import RecentRuns
from cilog.session.statements import refusal
from cilog.session.subject import Assuming, Subject
from cilog.session.workspace import Workspace
from cilog.syntax import diagnostics, lint
from cilog.syntax.printer import format_term
from cilog.syntax.statements import Statement
from cilog.terms.clause import Language
from cilog.terms.model import Key, Term, Var, has_functor, is_callable

ANSWER_REPLIES = ("ok", "more", "how")
FROM_PROLOG = {"halt": "quit", "consult": "load", "make": "reload", "abolish": "clear"}


class SessionState:
    """All that a command can see and change."""

    def __init__(
        self,
        workspace: Workspace,
        commands: CommandTable,
        subjects: Sequence[Subject],
        say: Callable[[Message], None],
        whynot: Callable[[SessionState, Term, Bound, Language], Dialog[Leave]],
        on_file_query: Callable[[Term], None] | None = None,
    ) -> None:
        self.workspace = workspace
        self.commands = commands
        self.subjects = subjects
        self.say = say  # for code that is called back, and so cannot yield
        # `how` opens `whynot` through this, since `whynot` imports `how`.
        self.whynot = whynot
        self.on_file_query = on_file_query  # if set, it answers the queries in files
        self.reports_runtime = False
        self.last_query: Term | None = None
        self.prolog_query: Term | None = None  # the latest that was asked with `?-`
        self.prloaded: set[str] = set()  # files that `listing` shows as CILog
        self.traced: frozenset[str | Key] | None = None  # None for no trace; empty for them all
        self.recent = RecentRuns()
        self.finished = False
        self.exit_status: int | None = None  # set by halt, for a front end that then ends
        self.is_prolog_prompt = False  # queries are answered as a Prolog toplevel answers them

    @property
    def hypotheses(self) -> Assuming:
        return next(one.hypotheses() for one in self.subjects if one.hypotheses)

    def language_of(self, goal: Term) -> Language:
        """Return the language in which a query was written."""
        is_prolog = self.is_prolog_prompt or goal is self.prolog_query
        return Language.PROLOG if is_prolog else Language.CILOG

    def query(self, goal: Term) -> Query:
        return self.workspace.prover.query(goal, language=self.language_of(goal))

    def advise(self, goal: Term = "true") -> None:
        """Let each subject warn about a query that is about to run."""
        for subject in self.subjects:
            if subject.advise:
                subject.advise(self.workspace, goal)


class Tell:
    """Add the statement's clause or declarations to the file's own."""


class Provide(NamedTuple):
    """Open a part of the file."""

    name: str


class Include(NamedTuple):
    """Load another file at this point."""

    name: str
    is_prolog: bool = False
    only_missing: bool = False  # as `requires` does


class Ask(NamedTuple):
    """Answer a query in its turn, unless the file is only required."""

    answer: Callable[[], None]


# Work that waits until the whole load is checked. It sees the clauses so far, and may change them.
Action: TypeAlias = Callable[[], None]
Effect: TypeAlias = Tell | Provide | Include | Ask | Action | list[Diagnostic]
# Checks a command in a file, changing nothing, and returns its effect. A list is of warnings.
Directive: TypeAlias = Callable[[SessionState, Statement], Effect]
# Runs a command at the prompt. One that has nothing to say or ask is a plain function.
Handler: TypeAlias = Callable[[SessionState, Request], Dialog[None] | None]


class Command(NamedTuple):
    usage: str
    help: str = ""  # one line, a blank line, and the rest
    run: Handler | None = None  # None if it stands only in files
    in_file: Directive | None = None  # None if it stands only at the prompt
    is_listed: bool = True
    is_lasting: bool = False

    @property
    def name(self) -> str:
        return self.usage.split()[0]

    @property
    def summary(self) -> str:
        return self.help.partition("\n")[0]

    @property
    def takes_argument(self) -> bool:
        return " " in self.usage

    @property
    def needs_argument(self) -> bool:
        return self.takes_argument and not self.usage.endswith("]")

    @property
    def arguments(self) -> list[str]:
        """What may follow the name: a word in lower case, or a kind of thing in capitals."""
        return re.findall(r"\w+", self.usage.partition(" ")[2])


def command(
    usage: str,
    *,
    in_file: Directive | None = None,
    is_listed: bool = True,
    is_lasting: bool = False,
) -> Callable[[Handler], Command]:
    """Declare a command by its usage, such as `bound [N|none]`. The docstring is its help.

    Square brackets make the argument optional. FILE completes to programs, TOPIC to help topics,
    and QUERY, CLAUSE, GOAL and NAME to predicates. A lasting command can affect later ones without
    changing a clause, as a setting does.
    """
    return lambda run: Command(
        usage, cleandoc(run.__doc__ or ""), run, in_file, is_listed, is_lasting
    )


def telling(usage: str, text: str) -> Command:
    """Declare a command that adds a clause or a declaration, at the prompt or in a file."""
    return Command(
        usage,
        cleandoc(text),
        lambda state, request: state.workspace.tell([request.statement]),
        lambda state, statement: Tell(),
    )


def setting(
    usage: str, name: str, read: Callable[[Statement], object], of_subject: bool = False
) -> Callable[[Callable[[Prover], str]], Command]:
    """Declare a command that sets an attribute of the prover, or a name in its subjects' state.

    The decorated function words the present value, for when the command stands alone.
    """

    def in_file(state: SessionState, statement: Statement) -> Action:
        prover, value = state.workspace.prover, read(statement)
        if of_subject:
            return lambda: prover.state.update({name: value})
        return partial(setattr, prover, name, value)

    def declare(describe: Callable[[Prover], str]) -> Command:
        def run(state: SessionState, request: Request) -> Dialog[None]:
            if request.argument is None:
                yield line(describe(state.workspace.prover))
            else:
                in_file(state, request.statement)()

        return Command(usage, cleandoc(describe.__doc__ or ""), run, in_file, is_lasting=True)

    return declare


class CommandTable(Mapping[str, Command]):
    """The commands of the prompt, by name. Their modules are imported on first need."""

    def __init__(
        self,
        sources: Iterable[Callable[[], Iterable[ModuleType]]],
        groups: Mapping[str, Sequence[str]],
    ) -> None:
        self._unread = list(sources)
        self._groups = groups
        self._order = [name for names in groups.values() for name in names]
        self._found: dict[str, Command] = {}

    def __getitem__(self, name: str) -> Command:
        if (found := self._find(name)) and found.run:
            return found
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return (one.name for one in self._all() if one.run)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def directive(self, name: str) -> Command | None:
        """Return the command of this name, if it may stand in a file."""
        return found if (found := self._find(name)) and found.in_file else None

    def is_grouped(self, name: str) -> bool:
        """Say, without importing any command, whether a name is in one of the groups."""
        return name in self._order

    def group_of(self, name: str) -> str:
        """Return the title under which `help` lists a command."""
        return next((title for title, names in self._groups.items() if name in names), "Others")

    def directives(self) -> list[str]:
        """Return the words that can start a command in a file."""
        return [one.name for one in self._all() if one.in_file and one.takes_argument]

    def _all(self) -> list[Command]:
        self._find(None)
        return [self._found[name] for name in dict.fromkeys([*self._order, *self._found])]

    def _find(self, name: str | None) -> Command | None:
        for source in self._unread[:]:
            if name in self._found:
                break
            declared = (value for module in source() for value in vars(module).values())
            self._found |= {one.name: one for one in declared if isinstance(one, Command)}
            self._unread = [other for other in self._unread if other is not source]
        return self._found.get(name or "")


def run_command(state: SessionState, request: Request) -> Dialog[None]:
    """Carry out a command. Raise ProgramError if it is not one."""
    command = state.commands.get(request.word or "")
    if command is None or command.run is None:
        raise _not_a_command(state, request)
    if request.argument is None and command.needs_argument:
        raise refusal(
            request.typed,
            f"{command.name} needs something after it",
            f'Write "{command.usage}." Type "help {command.name}." for more.',
        )
    if request.argument is not None and not command.takes_argument:
        if request.typed.command is None:
            raise _not_a_command(state, request)
        raise refusal(
            request.typed, f"{command.name} takes nothing after it", f"Type: {command.name}."
        )
    if dialog := command.run(state, request):
        yield from dialog


def _not_a_command(state: SessionState, request: Request) -> ProgramError:
    typed, term = request.typed, request.typed.term
    if typed.command and state.commands.directive(typed.command):
        return refusal(typed, f"{typed.command} belongs in a file", f"See: help {typed.command}.")
    if typed.command is not None:
        return ProgramError(diagnostics.unknown_command(typed, list(state.commands)))
    if request.choice in ANSWER_REPLIES:
        return refusal(
            typed, f"{request} is a reply to an answer, and none is waiting", "Ask a query first."
        )
    # What was typed is quoted as it stands, so that it can be copied whatever its length.
    written = " ".join(typed.source.text[typed.offset :].split("\n")).strip().removesuffix(".")
    if has_functor(term, ":-", 2):
        if errors := lint.clause_errors(typed.with_term(rule := lint.in_cilog(term))):
            return ProgramError(*errors)
        written = format_term(rule)
    if has_functor(term, "<-", 2) or has_functor(term, ":-", 2):
        return refusal(typed, 'a rule needs "tell" in front', sentence(f"Type: tell {written}"))
    if not is_callable(term):
        cause = "a word with a capital is a variable, so " if type(term) is Var else ""
        return refusal(typed, f"{cause}this is not a command", 'Type "help." for the commands.')
    offers = [f"To ask it, type: ask {written}."]
    if not (type(term) is tuple and term[0] in ("&", ",", "~", "is", "=", "<", ">")):
        offers.insert(0, f"To add it as a fact, type: tell {written}.")
    if request.word:
        from difflib import get_close_matches

        meant = FROM_PROLOG.get(request.word, request.word)
        near = get_close_matches(meant, state.commands, 1, 0.75)
        offers += [f"Or did you mean the command {word}?" for word in near if word != request.word]
    return refusal(typed, "this is not a command", "\n".join(offers))
