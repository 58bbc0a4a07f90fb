"""The working of AC-3 as a table, with a row and a step for each arc that is taken."""

from collections import Counter, deque
from collections.abc import Sequence
from itertools import islice

from cilog.pictures.scene import Cell, Listing, Mark, Row, Scene, Step, Table
from cilog.pictures.text import Column, row_line, shortened
from cilog.subjects.csp.network_view import constraint_text, values_text, written
from cilog.subjects.csp.problem import Arc, Constraint, Removed, Revised

MAX_ARCS_CHARS = 200
MAX_LISTED = 15  # arcs of the queue, on a page
MAX_RECORDED = 100  # arcs of the queue, in a step's facts

HEADINGS = ("arc", "constraint", "removed", "put back", "queue")
TITLE = "arc consistency (AC-3): the queue is first in, first out, and x->y revises x against y"


class ArcTable:
    """Keeps up with one queue, from when it is filled until it is empty."""

    def __init__(
        self, scene: Scene, arcs: Sequence[Arc], constraints: Sequence[Constraint]
    ) -> None:
        """Add the headings and the first queue to the scene's latest step."""
        self.queue = deque(arcs)
        self.removals: list[Removed] = []
        self._scene = scene
        self._scopes = Counter(frozenset(constraint.variables) for constraint in constraints)
        self._table = Table(HEADINGS)
        self._lines: list[tuple[Step, int, Sequence[str]]] = []  # where each row is said
        scene.tables.append(self._table)
        scene.record(arc=None, removed=[], put_back=[])
        self._say(HEADINGS)
        self._add_row("", "", "", "")
        self._list([], 0)

    def revise(self, revised: Revised) -> None:
        """Add a row to the scene's latest step."""
        arc, removed, put_back = revised
        self.queue.popleft()
        self.queue += put_back
        if removed:
            self.removals.append(Removed(arc.variable, removed, arc.constraint))
        self._scene.record(
            arc=self.name_of(arc),
            removed=lambda: [*map(written, removed)],
            put_back=lambda: [*map(self.name_of, put_back)],
        )
        loss = f"{values_text(removed)} from {written(arc.variable)}" if removed else ""
        again = self._names(put_back)
        self._add_row(self.name_of(arc), constraint_text(arc.constraint), loss or "-", again or "-")
        self._list([arc], len(put_back))
        caption = f"{self.name_of(arc)} removes {loss or 'nothing'}"
        self._scene.steps[-1].caption = caption + f", and puts back {again}" * bool(again)

    def align(self) -> None:
        """Write the rows into their steps, now that the width of each column is known."""
        texts = zip(*(row for _, _, row in self._lines), strict=True)
        columns = [Column("", max(map(len, column))) for column in texts]
        for step, index, row in self._lines:
            step.lines[index] = f"  {row_line(columns, row, 'text')}"

    def _add_row(self, *texts: str) -> None:
        waiting = [*islice(self.queue, MAX_RECORDED)]
        self._scene.record(queue=lambda: [*map(self.name_of, waiting)])
        row = (*texts, self._names(self.queue) or "(empty)")
        for cell in self._table.rows[-1] if self._table.rows else ():
            self._scene.mark(cell, Mark.WAITING)
        self._table.rows.append(tuple(map(Cell, row)))
        for cell in self._table.rows[-1]:
            self._scene.mark(cell, Mark.CURRENT if self.queue else Mark.WAITING)
        self._say(row)

    def _say(self, row: Sequence[str]) -> None:
        step = self._scene.steps[-1]
        self._lines.append((step, len(step.lines), row))
        self._scene.say("", is_listed=True)

    def _list(self, taken: Sequence[Arc], new: int) -> None:
        """List, for a page, the arc taken and then the queue, whose last arcs are new."""
        arcs, old = [("taken", arc, Mark.CURRENT) for arc in taken], len(self.queue) - new
        for place, arc in enumerate(self.queue, 1):
            if old < place <= old + MAX_LISTED:
                arcs.append((f"{place} new", arc, Mark.NEW))
            elif place <= MAX_LISTED:
                arcs.append((f"{place}", arc, Mark.WAITING))
        rows = [
            Row((status, self.name_of(arc), constraint_text(arc.constraint)), mark)
            for status, arc, mark in arcs
        ]
        if hidden := len(taken) + len(self.queue) - len(rows):
            rows.append(Row(("", f"and {hidden:,} more"), Mark.HIDDEN))
        self._scene.steps[-1].listing = Listing(("", *HEADINGS[:2]), tuple(rows))

    def _names(self, arcs: Sequence[Arc]) -> str:
        return shortened([*arcs], self.name_of, MAX_ARCS_CHARS)

    def name_of(self, arc: Arc) -> str:
        """An arc points to the other variable, if that is enough to tell its constraint."""
        scope = frozenset(arc.constraint.variables)
        if len(scope) == 2 and self._scopes[scope] == 1:
            [other] = scope - {arc.variable}
            return f"{written(arc.variable)}->{written(other)}"
        return f"{written(arc.variable)}->({constraint_text(arc.constraint)})"
