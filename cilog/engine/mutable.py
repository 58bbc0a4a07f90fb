"""Terms that `setarg/3` can change in place.

A compound is a tuple, which cannot change, and compiled code shares those that a clause spells
out. So a query that reaches `setarg/3` begins again on the interpreter, with these bindings. They
copy each structure before a variable can refer to it, and put each argument of the copy in a cell:
a variable that is bound for good. Every reference to the copy then sees a change to a cell. A cell
itself never gets out, as the interpreter dereferences whatever it binds a variable to.
"""

from cilog.engine.derivation import Renaming, Timeline
from cilog.terms.model import Term, Var, deref, new_var


class Overwrite:
    """A trailed change to a cell. Like an Assignment, it passes for a variable on the trail."""

    __slots__ = ("cell", "new", "old")

    def __init__(self, cell: Var, new: Term) -> None:
        self.cell, self.old, self.new = cell, cell.ref, new

    def _apply(self, redo: bool | None) -> None:
        self.cell.ref = self.new if redo else self.old

    ref = property(lambda self: True, _apply)


class MutableTimeline(Timeline):
    """Bindings under which every structure that a variable stands for has cells."""

    def __init__(self, occurs_check: bool) -> None:
        super().__init__(occurs_check)
        self._with_cells: dict[int, Term] = {}  # by `id`

    def has_cells(self, term: Term) -> bool:
        return id(term) in self._with_cells

    def mutable(self, term: Term) -> Term:
        """Return a term in which each structure that had no cells is replaced by one that has."""
        root = new_var()
        pending = [(root, term)]
        copies: dict[int, Term] = {}
        while pending:
            cell, part = pending.pop()
            part = deref(part)
            if type(part) in (tuple, list) and not self.has_cells(part):
                if id(part) not in copies:
                    arguments = part[1:] if type(part) is tuple else part
                    cells = [new_var() for _ in arguments]
                    pending += zip(cells, arguments, strict=True)
                    made = copies[id(part)] = (part[0], *cells) if type(part) is tuple else cells
                    self._with_cells[id(made)] = made
                part = copies[id(part)]
            cell.ref = part
        return root.ref

    def unify(self, left: Term, right: Term, may_cycle: bool = True) -> bool:
        return super().unify(self.mutable(left), self.mutable(right), may_cycle)

    def match(self, pattern: Term, term: Term, renaming: Renaming) -> bool:
        return super().match(pattern, self.mutable(term), renaming)

    def overwrite(self, cell: Var, value: Term, is_lasting: bool) -> None:
        """Give a cell a new value, which backtracking takes back unless it is to last."""
        change = Overwrite(cell, self.mutable(value))
        change.ref = True
        if not is_lasting:
            self.trail.append(change)
