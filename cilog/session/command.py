"""How a command is declared. One declaration gives its dispatch, its help and its completion."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from inspect import cleandoc
from typing import NamedTuple, TypeAlias

from cilog.session.dialog import Dialog, Request
from cilog.session.gallery import Gallery
from cilog.session.messages import Message
from cilog.session.subject import Subject
from cilog.session.workspace import Workspace
from cilog.terms.model import Key, Term


@dataclass
class Conversation:
    """All that a command can see and change."""

    workspace: Workspace
    command_table: Callable[[], Mapping[str, Command]]
    subjects: Sequence[Subject]
    say: Callable[[Message], None]  # for code that is called back, and so cannot yield
    reports_runtime: bool = False
    last_query: Term | None = None
    traced: frozenset[str | Key] | None = None  # None for no trace; empty for every predicate
    gallery: Gallery = field(default_factory=Gallery)
    finished: bool = False

    @property
    def commands(self) -> Mapping[str, Command]:
        return self.command_table()


# A command that has nothing to say or ask is a plain function.
Action: TypeAlias = Callable[[Conversation, Request], Dialog[None] | None]


class Command(NamedTuple):
    usage: str
    help: str  # one line, a blank line, and the rest
    run: Action
    is_listed: bool
    is_lasting: bool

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
        return re.findall(r"\w+", self.usage)[1:]


def command(
    usage: str, *, is_listed: bool = True, is_lasting: bool = False
) -> Callable[[Action], Command]:
    """Declare a command by its usage, such as `bound [N|none]`. The docstring is its help.

    Square brackets make the argument optional. FILE completes to programs, TOPIC to help topics,
    and QUERY, CLAUSE, GOAL and NAME to predicates. A lasting command can affect later ones without
    changing a clause, as a setting does.
    """
    return lambda run: Command(usage, cleandoc(run.__doc__ or ""), run, is_listed, is_lasting)
