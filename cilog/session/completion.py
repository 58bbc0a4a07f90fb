"""What could come next in half-typed input."""

import re
from collections.abc import Iterable
from pathlib import Path

from cilog.session.command import Command, Conversation
from cilog.session.guide_commands import help_topics
from cilog.session.locate import bundled_programs, programs_in
from cilog.syntax import parser

NAMES_PREDICATES = {"QUERY", "CLAUSE", "GOAL", "NAME"}
NAMING_A_FILE = re.compile(r"(?:^\s*|\.\s+)(\w+)[ (]+('[^'\n]*|[\w/]*)\Z")
PLAIN_WORD = re.compile(r"[a-z]\w*")


def completions(conversation: Conversation, typed: str, replies: Iterable[str]) -> list[str]:
    """Return the whole words that the last word of some text could become."""
    if naming := NAMING_A_FILE.search(typed):
        command = conversation.commands.get(naming[1])
        if command and "FILE" in command.arguments:
            return _files(naming[2], conversation.workspace.folder)
    _, statement = parser.split_statements(f"{typed}_")  # a period being typed ends nothing yet
    statement = statement[:-1]
    if not statement and typed.rpartition("\n")[2].lstrip().startswith("%"):
        return []
    name, rest = re.findall(r"(\w*)(.*)", statement, re.DOTALL)[0]
    if not rest:
        return _starting(name, [*replies, *sorted(conversation.commands)])
    command = conversation.commands.get(name)
    if command is None:
        return []
    word = re.split(r"\W", rest)[-1]
    return _starting(word, _arguments(conversation, command, word))


def _starting(prefix: str, words: Iterable[str]) -> list[str]:
    return [word for word in dict.fromkeys(words) if word.startswith(prefix)]


def _arguments(conversation: Conversation, command: Command, typed: str) -> list[str]:
    words = [word for word in command.arguments if word.islower()]
    if "TOPIC" in command.arguments:
        words += sorted(help_topics(conversation))
    if NAMES_PREDICATES.intersection(command.arguments):
        workspace = conversation.workspace
        words += sorted(name for name, _ in workspace.own_keys())
        if typed:
            words += sorted(name for name, _ in workspace.library.public_keys())
    return [word for word in words if PLAIN_WORD.fullmatch(word)]


def _files(typed: str, working: Path) -> list[str]:
    """Complete a file's name, in quotes if it needs them or has them."""
    quoted = typed.startswith("'")
    folder, slash, _ = typed.removeprefix("'").rpartition("/")
    names = [folder + slash + name for name in programs_in(working / (folder + slash))]
    names += [] if slash else bundled_programs()
    return [
        name if not quoted and PLAIN_WORD.fullmatch(name) else "'" + name.replace("'", "''") + "'"
        for name in _starting(typed.removeprefix("'"), names)
        # What was typed must be the start of the completion, so no quote can be put before it.
        if quoted or not typed or PLAIN_WORD.fullmatch(name)
    ]
