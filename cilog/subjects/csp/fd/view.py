"""Draws a recording of `library(clpfd)` as the constraint network that `solve_csp` has."""

from itertools import product
from math import isqrt

from cilog.pictures.hints import MAX_SIDE, DrawingHints
from cilog.pictures.scene import GAP, MAX_STEPS, Grid, Mark, Scene, left_out
from cilog.pictures.text import shortened
from cilog.session.subject import Replay
from cilog.subjects.csp.fd.domains import (
    INTEGERS,
    SUP,
    Domain,
    bound_term,
    intervals,
    size,
    union,
    values,
)
from cilog.subjects.csp.fd.names import distinct_names
from cilog.subjects.csp.fd.recording import Kind, Recording, Round
from cilog.subjects.csp.fd.store import Constraint, Observer
from cilog.subjects.csp.network_view import (
    LAST_SOLUTION,
    MAX_CONSTRAINT_CHARS,
    MAX_DOMAIN_CHARS,
    MAX_TIES_CHARS,
    MIN_RUN,
    NetworkDiagram,
    counted,
    name_text,
    possibilities_text,
)
from cilog.syntax.printer import format_term
from cilog.terms.model import Term, Var, new_var, split_list
from cilog.terms.walk import variables

MAX_REASONS = 2  # for one variable in one step


def record(replay: Replay) -> None:
    """Have a replay's propagations recorded."""
    if "clpfd" in replay.search.database.imported:
        replay.search.bindings.state[Observer] = Recording(replay)


def recorded_scenes(replay: Replay, hints: DrawingHints) -> list[Scene]:
    """Return the scene of a replay's constraints, if it has any."""
    recording = replay.search.bindings.state.get(Observer)
    if not isinstance(recording, Recording) or not recording.rounds:
        return []
    drawing = _Drawing(recording)
    scene = drawing.scene
    if recording.is_full or replay.is_behind or scene.note:
        scene.note = left_out(len(scene.steps))
        if solution := recording.solutions.get(len(replay.solutions) - 1):
            drawing.skip_to(solution)
    return [scene]


class _Drawing:
    def __init__(self, recording: Recording) -> None:
        for stand_in, name in distinct_names(recording.candidates).items():
            stand_in.name = name
        self._goals = recording.goals
        self._givens: dict[Var, Domain] = {}
        squares = self._squares(recording)
        self._numbers = {v: n for n, v in enumerate(squares or recording.candidates)}
        names = [variable.name for variable in self._numbers]
        self._network = NetworkDiagram(
            "propagation and labelling",
            [*squares.values()] or names,
            "possibilities",
            DrawingHints(),
            names,
        )
        self.scene = self._network.scene
        self._constraints: dict[Constraint | None, int] = {}
        for constraint, goal in recording.goals.items():
            scope = [self._numbers[v] for v in variables(goal) if v in self._numbers]
            if len(scope) > 1 and goal[0] != "ins":
                self._constraints[constraint] = len(self._constraints)
                self._network.add_constraint(goal[0], scope)
        self._shown: dict[Var, tuple[Mark, Domain]] = {}
        self._latest: Round | None = None
        self._solution: Round | None = None
        self._add_boxes(squares)
        self._fold(recording.rounds)

    def skip_to(self, solution: Round) -> None:
        """End with a solution, if it lies in the part of the run that is left out."""
        if solution is not self._solution:
            self._announce(solution)
            self.scene.note = GAP

    def _add_boxes(self, squares: dict[Var, tuple[str, int, int]]) -> None:
        """Outline a Sudoku's boxes, if some constraint lies in one of them, and not in a line."""
        grid = self.scene.terrain
        if not isinstance(grid, Grid) or not grid.rows == grid.columns == isqrt(grid.rows) ** 2:
            return
        side = isqrt(grid.rows)
        for goal in self._goals.values():
            scope = [squares[variable][1:] for variable in variables(goal) if variable in squares]
            axes = [{square[axis] - 1 for square in scope} for axis in (0, 1)]
            if all(len(axis) > 1 and min(axis) // side == max(axis) // side for axis in axes):
                corners = product(range(1, grid.rows, side), repeat=2)
                boxes = (((x, y), (x + side - 1, y + side - 1)) for x, y in corners)
                self.scene.terrain = grid._replace(boxes=tuple(boxes))
                return

    def _squares(self, recording: Recording) -> dict[Var, tuple[str, int, int]]:
        """If the variables and some given integers fill a matrix, say where each one is."""
        if not (matrix := recording.matrix):
            return {}
        squares, givens = {}, {}
        for row, items in enumerate(split_list(matrix.value)[0], 1):
            for column, item in enumerate(split_list(items)[0], 1):
                if type(value := item) is int:
                    item = new_var(str(matrix._replace(path=(row, column))))
                    givens[item] = (value, value + 1)
                elif type(item) is not Var:
                    return {}
                squares[item] = ("at", row, column)
        if squares.keys() - givens.keys() != recording.candidates.keys():
            return {}
        self._givens = givens
        return squares

    def _fold(self, rounds: list[Round]) -> None:
        """Give each round a step, but only one to constraints in a row that remove nothing."""
        runs: list[list[Round]] = []
        for each in rounds:
            last = runs[-1][-1] if runs else None
            if last and each.parent is last and last.is_quiet and each.is_quiet:
                runs[-1].append(each)
            else:
                runs.append([each])
        for run in runs:
            if len(self.scene.steps) + 2 > MAX_STEPS:  # a run may need a backtrack too
                self.scene.note = left_out(len(self.scene.steps))
                return
            first = run[0]
            if first.parent is not self._latest and first.kind is not Kind.EXHAUSTED:
                self._backtrack(first.parent)
            if first.kind in (Kind.SOLVED, Kind.IMPROVED, Kind.EXHAUSTED):
                self._announce(first)
            else:
                self._propagate(run)

    def _step(self, line: str) -> None:
        self.scene.step(line)
        if len(self.scene.steps) == 1:
            self._network.reveal()
            self._network.hide(self._constraints.values())
        self._network.highlight([])

    def _propagate(self, run: list[Round]) -> None:
        latest = self._latest = run[-1]
        first, last = _text(run[0].goal), _text(latest.goal)
        what = f"{counted(len(run), 'constraint')}, from {first} to {last}" if run[1:] else last
        self._step(f"{latest.kind.value} {what}")
        if latest.tie:
            selection, (chosen, *others) = latest.tie
            tie = f"{_text(chosen)} ties with {shortened(others, _text, MAX_TIES_CHARS)}"
            self.scene.say(f"  tie on {selection}: {tie}, and is leftmost")
        busy = [each.posted for each in run] + [by for _, _, by in latest.removals]
        self._network.highlight(self._constraints[c] for c in busy if c in self._constraints)
        before = latest.parent.domains if latest.parent else {}
        domains = latest.domains | ({latest.emptied: ()} if latest.emptied else {})
        changed = [v for v, domain in domains.items() if domain != before.get(v, INTEGERS)]
        self._draw(domains, changed)
        if latest.is_quiet:
            self.scene.say("  no value is removed yet")
            self._network.show_total(_possibilities(domains))
            return
        reasons = self._reasons(latest)
        remarks = {self._numbers[variable]: reasons.get(variable, "") for variable in changed}
        self._network.tabulate(remarks, "0" if latest.is_failure else _possibilities(domains))
        if latest.is_failure:
            self._fail(latest)

    def _reasons(self, latest: Round) -> dict[Var, str]:
        """Say which constraint removed which values, unless it is the one just posted."""
        found: dict[Var, dict[Constraint, list[Domain]]] = {}
        for variable, removed, constraint in latest.removals:
            if constraint in self._goals and constraint is not latest.posted:
                found.setdefault(variable, {}).setdefault(constraint, []).append(removed)
        reasons = {}
        for variable, own in found.items():
            parts = [f"{domain_text(union(own[c]))} by {_text(self._goals[c])}" for c in own]
            parts[MAX_REASONS:] = ["more by others"] * (len(parts) > MAX_REASONS)
            reasons[variable] = f"removed {'; '.join(parts)}"
        return reasons

    def _fail(self, latest: Round) -> None:
        if latest.culprit in self._constraints:
            self._network.highlight([self._constraints[latest.culprit]], Mark.PRUNED)
        cause = _text(self._goals.get(latest.culprit, latest.goal))  # type: ignore[arg-type]
        if latest.emptied:
            self.scene.say(f"  wipe-out: {_text(latest.emptied)} has no value left after {cause}")
        else:
            self.scene.say(f"  dead end: {cause} cannot hold")

    def _backtrack(self, target: Round | None) -> None:
        """Go back to a round of the present branch."""
        undone, latest = [], self._latest
        while latest and latest is not target:
            undone.append(latest)
            latest = latest.parent
        self._latest = target
        self._step(f"backtrack: take back {_text(undone[-1].goal)}" if undone else "go on")
        self._network.hide(
            self._constraints[r.posted] for r in undone if r.posted in self._constraints
        )
        self._draw(domains := target.domains if target else {}, [])
        self._network.show_total(_possibilities(domains))

    def _announce(self, event: Round) -> None:
        cost = f": {event.goal}" if event.kind is Kind.IMPROVED else ""
        self._step(f"{event.kind.value}{cost}")
        if event.kind is Kind.SOLVED:
            self._solution = event
        elif event.kind is Kind.EXHAUSTED and self._solution:
            self.scene.steps[-1].caption = LAST_SOLUTION
        if self._solution and event.kind is not Kind.IMPROVED:
            self._draw(self._solution.domains, [*self._solution.domains], Mark.CHOSEN)

    def _draw(
        self, domains: dict[Var, Domain], picked: list[Var], mark: Mark = Mark.CURRENT
    ) -> None:
        marks = dict.fromkeys(picked, mark)
        for variable, number in self._numbers.items():
            if (domain := domains.get(variable, self._givens.get(variable))) is None:
                look = Mark.HIDDEN, ()
            else:
                usual = Mark.DONE if size(domain) == 1 else Mark.WAITING
                usual = Mark.GIVEN if variable in self._givens else usual
                look = marks.get(variable, usual) if domain else Mark.PRUNED, domain
            if look != self._shown.get(variable, (Mark.HIDDEN, ())):
                self._shown[variable] = look
                text = "" if domain is None else domain_text(domain)
                each = [*values(domain)] if domain and size(domain) <= MAX_SIDE else []
                self._network.show_variable(number, look[0], text, each)


def _text(term: Term) -> str:
    return format_term(term, limit=MAX_CONSTRAINT_CHARS)


def domain_text(domain: Domain) -> str:
    """Write a domain as `solve_csp` does, with a long run as `1..9`."""
    parts: list[str] = []
    for low, high in intervals(domain):
        if high - low + 1 < MIN_RUN:
            parts += map(name_text, range(low, high + 1))
        else:
            parts.append(f"{name_text(bound_term(low))}..{name_text(bound_term(high))}")
    return shortened(parts, str, MAX_DOMAIN_CHARS) if parts else "(empty)"


def _possibilities(domains: dict[Var, Domain]) -> str:
    sizes = [*map(size, domains.values())]
    return "infinitely many" if SUP in sizes else possibilities_text(sizes)
