"""A constraint network and its table of domains, as the parts of a scene and as lines of text."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from math import log10, prod

from cilog.pictures.hints import MAX_SIDE, DrawingHints, grid_filled_by, square_of
from cilog.pictures.scene import SOLUTION, Cell, Edge, Grid, Listing, Mark, Node, Row, Scene, Table
from cilog.pictures.text import shortened
from cilog.subjects.csp.problem import Constraint, Value, Variable
from cilog.syntax.printer import format_term
from cilog.terms.frozen import Frozen, thaw
from cilog.terms.model import Term, make_list

MAX_ROWS = 12  # of a whole table in text
MAX_CHANGED_ROWS = 5  # that stand for a larger one
MAX_LISTED = 30  # of a larger one, on a page
MAX_ARGUMENTS = 4  # of a constraint that is written out
MAX_NAME_CHARS = 30
MAX_DOMAIN_CHARS = 40
MAX_CONSTRAINT_CHARS = 80
MAX_TIES_CHARS = 24
MIN_RUN = 4  # of integers, that is written as 1..4
MAX_EXACT_POSSIBILITIES = 10**15

LAST_SOLUTION = "The picture has the last solution."

LEGEND = {
    Mark.CURRENT: "this step",
    Mark.WAITING: "open",
    Mark.GIVEN: "given",
    Mark.DONE: "assigned",
    Mark.PRUNED: "dead end",
    Mark.CHOSEN: "solution",
}


class NetworkDiagram:
    """Variables and constraints are known by number. `total` names the table's last row."""

    def __init__(
        self,
        title: str,
        frozen: Sequence[Variable],
        total: str,
        hints: DrawingHints,
        names: Sequence[str] = (),
    ) -> None:
        variables = [*map(thaw, frozen)]
        self.names = [*(names or map(name_text, variables))]
        grid = None if hints.positions else grid_filled_by(variables)
        nodes = [
            Node(name, at=(square_of if grid else hints.place)(variable), role="variable")
            for name, variable in zip(self.names, variables, strict=True)
        ]
        self._rows = [(Cell(name), Cell()) for name in self.names]
        self._total = (Cell(total), Cell())
        table = Table(("variable", "domain"), [*self._rows, self._total])
        self.scene = Scene(title, is_tree=False, nodes=nodes, tables=[table], legend=LEGEND)
        self.scene.terrain = grid
        self._variables, self._hints = variables, hints
        self._drawings: list[list[Node | Edge]] = []
        self._highlighted: list[int] = []
        self._solution: Node | None = None

    def add_constraint(self, label: str, scope: Iterable[int]) -> None:
        """Join two variables by an edge, or any other number of them to a node of their own."""
        ends = [self.scene.nodes[variable] for variable in dict.fromkeys(scope)]
        if isinstance(grid := self.scene.terrain, Grid) and (box := _box_of(ends)):
            self.scene.terrain = grid._replace(boxes=(*grid.boxes, box))
        if len(ends) == 2:
            hubs, edges = [], [Edge(ends[0], ends[1], label)]
        else:
            hubs = [Node(label, at=_middle(ends), role="constraint")]
            edges = [Edge(hubs[0], end) for end in ends]
        self.scene.nodes += hubs
        self.scene.edges += edges
        self._drawings.append([*hubs, *edges])

    def set_on_board(self, domains: Sequence[Sequence[Value]]) -> None:
        """Give each variable a row, if its value is a piece's column on the program's board."""
        columns = range(1, len(domains) + 1)
        if not 2 < len(domains) <= MAX_SIDE or not all({*d} <= {*columns} for d in domains):
            return
        diagonal = make_list([("=", *pair) for pair in zip(self._variables, columns, strict=True)])
        board = self._hints.board(diagonal)
        if [*map(len, board)] != [len(domains)] * len(domains):
            return
        piece = board[0][0]
        if all((s == piece) == (x == y) for y, row in enumerate(board) for x, s in enumerate(row)):
            self.scene.terrain = Grid(len(domains), len(domains), piece=piece)
            self.scene.nodes[:] = [
                replace(node, at=(1, row)) for row, node in enumerate(self.scene.nodes, 1)
            ]

    def reveal(self) -> None:
        """Show the constraints and the table's names."""
        for name, _ in [*self._rows, self._total]:
            self.scene.mark(name, Mark.WAITING)
        self._mark_constraints(range(len(self._drawings)), Mark.WAITING)

    def show_variable(
        self, variable: int, mark: Mark, domain: str, values: Sequence[Value] = ()
    ) -> None:
        each = tuple(map(written, values)) if len(values) <= MAX_SIDE else ()
        self.scene.mark(self.scene.nodes[variable], mark, domain, each)
        self.scene.mark(self._rows[variable][1], mark, domain)

    def show_solution(self, values: Sequence[Value]) -> None:
        """Show the program's board for a solution, if it has one, until the next `highlight`."""
        pairs = zip(self._variables, map(thaw, values), strict=True)
        solution = make_list([("=", *pair) for pair in pairs])
        if not self.scene.terrain and (board := self._hints.board(solution)):
            self._solution = Node("solution", board, role=SOLUTION)
            self.scene.nodes.append(self._solution)
            self.scene.mark(self._solution, Mark.CHOSEN)

    def show_total(self, count: str, remarks: Mapping[int, str] | None = None) -> None:
        """List the domains for a page, over their total. Of many, only those with remarks."""
        self.scene.mark(self._total[1], Mark.WAITING, count)
        remarks, rows = remarks or {}, []
        wanted = self._wanted(remarks)
        for variable in wanted[:MAX_LISTED]:
            mark, domain, _ = self.scene.style(self._rows[variable][1])
            rows.append(Row((self.names[variable], domain), mark, self.scene.nodes[variable]))
            rows += [Row((remarks[variable],), Mark.HIDDEN)] if remarks.get(variable) else []
        if hidden := len(wanted[MAX_LISTED:]):
            rows.append(Row((f"and {counted(hidden, 'more variable')}",), Mark.HIDDEN))
        rows.append(Row((self._total[0].label, count), Mark.DONE))
        self.scene.steps[-1].listing = Listing(("variable", "domain"), tuple(rows))

    def _wanted(self, remarks: Mapping[int, str]) -> list[int]:
        rows = range(len(self.names)) if len(self.names) <= MAX_ROWS else sorted(remarks)
        return [row for row in rows if self.scene.style(self._rows[row][1]).label]

    def highlight(self, constraints: Iterable[int], mark: Mark = Mark.CURRENT) -> None:
        """Pick out these constraints in place of those picked out before."""
        if self._solution:
            self.scene.mark(self._solution, Mark.HIDDEN)
        before, self._highlighted = self._highlighted, list(dict.fromkeys(constraints))
        self._mark_constraints(sorted(set(before) - set(self._highlighted)), Mark.WAITING)
        self._mark_constraints(self._highlighted, mark)

    def hide(self, constraints: Iterable[int]) -> None:
        """Take these constraints out of the picture, until they are picked out again."""
        self._mark_constraints(constraints, Mark.HIDDEN)

    def tabulate(self, remarks: Mapping[int, str], total: str) -> None:
        """Say the table as it stands. A large one keeps only the first rows with remarks."""
        is_small = len(self.names) <= MAX_ROWS
        wanted, say = self._wanted(remarks), partial(self.scene.say, is_listed=True)
        rows = [
            (self.names[row], self.scene.style(self._rows[row][1]).label, remarks.get(row, ""))
            for row in wanted[: MAX_ROWS if is_small else MAX_CHANGED_ROWS]
        ]
        widths = [max((len(row[column]) for row in rows), default=0) for column in (0, 1)]
        for name, domain, remark in rows:
            say(f"  {name:{widths[0]}}  {domain:{widths[1]}}  {remark}".rstrip())
        if hidden := len(wanted) - len(rows):
            say(f"  ... and {counted(hidden, 'more variable')}")
        say(f"  {self._total[0].label}: {total}")
        self.show_total(total, remarks)

    def _mark_constraints(self, constraints: Iterable[int], mark: Mark) -> None:
        for constraint in constraints:
            if constraint < len(self._drawings):
                for part in self._drawings[constraint]:
                    self.scene.mark(part, mark)


def name_text(term: Term) -> str:
    return format_term(term, limit=MAX_NAME_CHARS)


def written(frozen: Frozen) -> str:
    return name_text(thaw(frozen))


def constraint_text(constraint: Constraint) -> str:
    """Write a constraint as the call that tests it, with variables in place of their values."""
    relation, variables = thaw(constraint.relation.name), [*map(thaw, constraint.variables)]
    called = relation if type(relation) is tuple else (relation,)
    if len(variables) > MAX_ARGUMENTS:
        first, last = name_text(variables[0]), name_text(variables[-1])
        arguments = [*map(name_text, called[1:]), first, "...", last]
        return f"{name_text(called[0])}({', '.join(arguments)})"
    return format_term((*called, *variables) if variables else relation, limit=MAX_CONSTRAINT_CHARS)


def values_text(values: Sequence[Value]) -> str:
    """Write values in about MAX_DOMAIN_CHARS characters, with a run of integers as `1..9`."""
    parts: list[list[Term]] = []
    for offset, pairs in groupby(enumerate(map(thaw, values)), key=_offset):
        run = [value for _, value in pairs]
        is_range = offset is not None and len(run) >= MIN_RUN
        parts += [run] if is_range else [[value] for value in run]
    return shortened(parts, _run_text, MAX_DOMAIN_CHARS, len) if parts else "(empty)"


def possibilities_text(sizes: Sequence[int]) -> str:
    """Write the product of the domains' sizes."""
    power = sum(map(log10, sizes)) if all(sizes) else 0
    if power < log10(MAX_EXACT_POSSIBILITIES):
        return f"{prod(sizes) if all(sizes) else 0:,}"
    digits, _, carry = f"{10 ** (power % 1):.1e}".partition("e")
    return f"about {digits} x 10^{int(power) + int(carry)}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _offset(numbered: tuple[int, Term]) -> int | None:
    """Return what consecutive integers have in common."""
    place, value = numbered
    return value - place if type(value) is int else None


def _run_text(run: list[Term]) -> str:
    return name_text(run[0]) if len(run) == 1 else f"{name_text(run[0])}..{name_text(run[-1])}"


def _box_of(nodes: Sequence[Node]) -> tuple[tuple[int, int], tuple[int, int]] | None:
    """Return the corners of the block of squares that these fill, unless it is a mere line."""
    xs, ys = (sorted({int(node.at[axis]) for node in nodes if node.at}) for axis in (0, 1))
    if min(len(xs), len(ys)) < 2 or (xs[-1] - xs[0] + 1) * (ys[-1] - ys[0] + 1) != len(nodes):
        return None
    return (xs[0], ys[0]), (xs[-1], ys[-1])


def _middle(nodes: Sequence[Node]) -> tuple[float, float] | None:
    places = [node.at for node in nodes if node.at]
    if len(nodes) < 2 or len(places) < len(nodes):
        return None
    return sum(x for x, _ in places) / len(places), sum(y for _, y in places) / len(places)
