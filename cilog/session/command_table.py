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

TOPICS = (
    queries,
    showing,
    pictures,
    proofs,
    failures,
    tracing,
    comparing,
    files,
    clauses,
    declarations,
    compiling,
    guide,
)
