"""The commands of the prompt. To add one, declare it in its topic's module with `@command`."""

from cilog.session.command import Command
from cilog.session.commands import (
    abduction,
    clauses,
    comparing,
    compiling,
    conflict,
    declarations,
    failures,
    files,
    guide,
    heuristics,
    pictures,
    playing,
    probability,
    proofs,
    queries,
    showing,
    tables,
    tracing,
)

TOPICS = (
    queries,
    showing,
    pictures,
    playing,
    proofs,
    failures,
    tracing,
    comparing,
    heuristics,
    conflict,
    abduction,
    tables,
    probability,
    files,
    clauses,
    declarations,
    compiling,
    guide,
)


def command_table() -> dict[str, Command]:
    """Return every command by name, in the order that help lists them."""
    declared = (value for topic in TOPICS for value in vars(topic).values())
    return {value.name: value for value in declared if isinstance(value, Command)}
