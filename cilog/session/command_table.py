"""The commands of the prompt. To add one, declare it in its topic's module with `@command`."""

from cilog.explain import failure_commands as failures
from cilog.explain import picture_commands as pictures
from cilog.explain import proof_commands as proofs
from cilog.explain import show_commands as showing
from cilog.explain import trace_commands as tracing
from cilog.session import clauses_commands as clauses
from cilog.session import comparing_commands as comparing
from cilog.session import compiling_commands as compiling
from cilog.session import declarations_commands as declarations
from cilog.session import files_commands as files
from cilog.session import guide_commands as guide
from cilog.session import queries_commands as queries
from cilog.session.command import Command
from cilog.subjects.abduction import commands as abduction
from cilog.subjects.csp import commands as conflict
from cilog.subjects.games import commands as playing
from cilog.subjects.games import table_commands as tables
from cilog.subjects.probability import commands as probability
from cilog.subjects.search import commands as heuristics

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
