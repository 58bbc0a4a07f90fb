"""How the views of a game write its states, moves, values and tables."""

from collections.abc import Sequence

from cilog.pictures.scene import Cell, Table
from cilog.pictures.text import Column, heading_lines, number_text, row_line, shortened
from cilog.subjects.games import events
from cilog.subjects.games.events import Average, Branch
from cilog.subjects.games.problem import Move
from cilog.syntax.printer import format_term
from cilog.terms.frozen import Frozen, freeze, thaw
from cilog.terms.model import has_functor, split_list

MAX_STATE_CHARS = 72
LEAF = "leaf"  # the role of a node that is valued without its children
NAMED = ("max", "min", "chance", LEAF)  # as in max(Name, Trees)


def written(frozen: Frozen) -> str:
    """Return a state or a move as text."""
    return format_term(thaw(frozen), priority=999, limit=MAX_STATE_CHARS)


def subtrees_of(state: Frozen) -> list[Branch]:
    """Return the children of a state that is a tree written out, such as `max([3, 5])`."""
    term = thaw(state)
    if type(term) is tuple and term[0] in ("max", "min") and len(term) <= 3:
        return [Branch(freeze(tree), n) for n, tree in enumerate(split_list(term[-1])[0], 1)]
    return []


def state_name(state: Frozen) -> str:
    """Return a state as text, or just the name that a node of a written tree was given."""
    term = thaw(state)
    if any(has_functor(term, kind, 2) for kind in NAMED) and type(term[1]) is str:
        is_tree = type(term[2]) is list or term[0] == LEAF
        return format_term(term[1] if is_tree else term, priority=999, limit=MAX_STATE_CHARS)
    return written(state)


def branch_text(branch: Branch) -> str:
    parts = [] if branch.move is None else [written(branch.move)]
    parts += [] if branch.probability is None else [f"p={number_text(branch.probability)}"]
    return " ".join(parts)


def tie_text(best: Move, others: Sequence[Move], rule: str = "earliest") -> str:
    losers = shortened(others, written, MAX_STATE_CHARS)
    return f"tie: the {rule} move, {written(best)}, is kept over {losers}"


def value_text(valued: events.Valued) -> str:
    return valued.bound.value + number_text(valued.value)


def window_text(window: tuple[float, float] | None) -> str:
    return f"alpha={number_text(window[0])} beta={number_text(window[1])}" if window else ""


def table_of(averages: Sequence[Average]) -> Table:
    has_playouts = any(average.playouts is not None for average in averages)
    table = Table(("move", "mean value", "playouts")[: 2 + has_playouts])
    for average in averages:
        texts = written(average.move), number_text(average.value), f"{average.playouts or 0:,}"
        table.rows.append(tuple(map(Cell, texts[: len(table.headings)])))
    return table


def lines_of(table: Table) -> list[str]:
    rows = [[cell.label for cell in row] for row in table.rows]
    columns = [
        Column(title, max((len(row[n]) for row in rows), default=0), is_numeric=n > 0)
        for n, title in enumerate(table.headings)
    ]
    lines = [*heading_lines(columns, "text"), *(row_line(columns, row, "text") for row in rows)]
    return [f"  {line}" for line in lines]
