"""The manual's figures are the code's."""

from pathlib import Path

import pytest

from cilog.engine import arithmetic, callbacks, engines, goals
from cilog.frontends.terminal.watchdog import MAX_MEMORY
from cilog.library.declare import MAX_ITEMS
from cilog.session.reader import MAX_LOAD_DEPTH, MAX_LOADS
from cilog.subjects.games.problem import MAX_PLIES
from cilog.subjects.games.tables import MAX_BYTES
from cilog.syntax import files, literals, parser

PAGE = Path(__file__).parents[2] / "docs" / "limits.md"


@pytest.mark.parametrize(
    "row",
    [
        f"program's file | {files.MAX_BYTES // 10**6} MB",
        f"load each other | {MAX_LOAD_DEPTH} deep",
        f"one load | {MAX_LOADS:,} |",
        f"for a file | {parser.MAX_ERRORS} |",
        f"worked out | {literals.MAX_DIGITS:,} digits",
        f"worked out | {arithmetic.MOST_DIGITS:,} digits",
        f"`setof` | {goals.MOST_SOLUTIONS:,} |",
        f"`length(L, N)` | {MAX_ITEMS:,} |",
        f"depth-bound) | {engines.LAST_BOUND:,} |",
        f"through clauses | {callbacks.DEEPEST_NESTING} deep",
        f"game search | {MAX_PLIES:,} plies",
        f"endgame table | {MAX_BYTES // 10**6} MB",
        f"Memory | {MAX_MEMORY // 2**30} GB",
    ],
)
def test_the_page_states_the_limit(row):
    assert row in PAGE.read_text("utf-8")
