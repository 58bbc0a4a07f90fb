"""Folds the events of constraint solving and propagation into scenes."""

from collections.abc import Iterable, Sequence

from cilog.pictures.hints import DrawingHints
from cilog.pictures.scene import GAP, MAX_STEPS, Mark, Scene, left_out
from cilog.pictures.text import shortened
from cilog.session.subject import Observed
from cilog.subjects.csp.arc_view import TITLE, ArcTable
from cilog.subjects.csp.network_view import (
    LAST_SOLUTION,
    MAX_TIES_CHARS,
    NetworkDiagram,
    constraint_text,
    counted,
    possibilities_text,
    values_text,
    written,
)
from cilog.subjects.csp.problem import (
    Assigned,
    Backtracked,
    Constraint,
    Event,
    Exhausted,
    Inference,
    Method,
    Moved,
    Propagated,
    QueueFilled,
    Removed,
    Restarted,
    Revised,
    RoundBegan,
    Selected,
    Solved,
    Started,
    Value,
    Violated,
    WipedOut,
)

MAX_DRAWN_CONSTRAINTS = 10_000
MAX_REASONS_CHARS = 70

# The events that begin no step of their own.
Detail = Selected | Removed | WipedOut | Violated


def csp_scenes(recorded: Iterable[Observed], hints: DrawingHints) -> list[Scene]:
    """Return a scene for each call of the solver, in the order that they began."""
    runs: dict[object, DomainRun] = {}
    steps = 0
    for call, event in recorded:
        steps += not isinstance(event, Detail)
        if steps > MAX_STEPS:
            scene = [*runs.values()][-1].scene
            scene.note = scene.note or left_out(MAX_STEPS)
            if not isinstance(event, Solved | Propagated) or call not in runs:
                continue
            runs[call].scene.note = GAP
        if isinstance(event, Started):
            runs[call] = DomainRun(event, hints)
        else:
            runs[call].take(event)
    for run in runs.values():
        run.end_round()
    return [run.scene for run in runs.values()]


class DomainRun:
    """Keeps up with one run's domains."""

    def __init__(self, started: Started, hints: DrawingHints) -> None:
        problem = started.problem
        self._select = started.settings.select.value
        self._is_local = started.settings.method is Method.MIN_CONFLICTS
        self._numbers = {variable: n for n, variable in enumerate(problem.domains)}
        self._constraints = {constraint: n for n, constraint in enumerate(problem.constraints)}
        self._domains = [tuple(values) for values in problem.domains.values()]
        self._branch: list[list[tuple[Value, ...]]] = []  # the domains before each choice
        self._recorded: dict[int, tuple[Value, ...]] = {}  # as the steps' facts last gave them
        self._chosen: set[int] = set()
        self._current: list[int] = []  # the variables that the latest step is about
        self._selected: Selected | None = None
        self._solution: Sequence[Value] = ()  # the latest
        self._round: list[Removed] = []
        self._arcs: ArcTable | None = None  # while AC-3 is under way
        total = "conflicts" if self._is_local else "possibilities"
        self._network = NetworkDiagram(_title(started), [*problem.domains], total, hints)
        self.scene = self._network.scene
        self.scene.start = problem
        if not started.searches and started.settings.inference is Inference.NONE:
            self.scene.only_for = "propagate"  # solvers in clauses call it to check the problem
        self._network.set_on_board(self._domains)
        self._givens = {n for n, values in enumerate(self._domains) if len(values) == 1}
        self._begin(problem.constraints)

    def take(self, event: Event) -> None:
        if isinstance(event, Removed):
            self._round.append(event)
            return
        if isinstance(event, Revised):
            self._revise(event)
            return
        self.end_round()
        match event:
            case Selected():
                self._selected = event
            case Assigned():
                self._choose(event)
            case RoundBegan():
                self._step(self._heading(event))
            case QueueFilled(arcs):
                self._step(TITLE)
                self._arcs = ArcTable(self.scene, arcs, [*self._constraints])
            case WipedOut() | Violated():
                self._fail(event)
            case Backtracked():
                self._backtrack(event)
            case Restarted():
                self._restart(event)
            case Moved():
                self._move(event)
            case Solved(values):
                self._solve(values)
            case Exhausted():
                self._step("no choices are left to try")
                if self._solution:
                    self.scene.steps[-1].caption = LAST_SOLUTION
                    self._show(self._solution)
            case Propagated(domains):
                self._step("propagation ends")
                for variable, left in enumerate(domains):
                    if len(left) != len(self._domains[variable]):  # in steps that are left out
                        self._set(variable, left)
                self._network.show_total(possibilities_text([*map(len, self._domains)]))

    def follow(self, domains: Sequence[tuple[Value, ...]]) -> None:
        """Show the domains that a solver in clauses now holds, if they have changed."""
        changes = {n: new for n, new in enumerate(domains) if {*new} != {*self._domains[n]}}
        if not changes:
            return
        goes_back = any({*new} - {*self._domains[n]} for n, new in changes.items())
        names = self._network.names
        parts = [f"{names[n]} to {values_text(new)}" for n, new in changes.items()]
        verb = "backtrack, and set" if goes_back else "narrow"
        self._step(f"{verb} {shortened(parts, str, MAX_REASONS_CHARS)}")
        self._chosen = {n for n, new in enumerate(domains) if len(new) == 1}
        for variable, new in changes.items():
            self._set(variable, new)
        self._tabulate(dict.fromkeys(changes, ""))

    def end_round(self) -> None:
        """Show what the round has removed, if one is under way."""
        if self._arcs:
            self._arcs.align()
            self._round, self._arcs = self._arcs.removals, None
            if self._round:
                self._step("the domains after these arcs")
        if not self._round:
            return
        removals: dict[int, list[Removed]] = {}
        for removal in self._round:
            removals.setdefault(self._numbers[removal.variable], []).append(removal)
        for variable, own in removals.items():
            gone = {value for removal in own for value in removal.values}
            self._set(variable, [value for value in self._domains[variable] if value not in gone])
        self._network.highlight(self._constraints[removal.constraint] for removal in self._round)
        self._round = []
        self._tabulate({variable: _reasons(own) for variable, own in removals.items()})

    def _revise(self, event: Revised) -> None:
        self._step()
        variable = self._numbers[event.arc.variable]
        self._set(variable, [v for v in self._domains[variable] if v not in event.removed])
        self._network.highlight([self._constraints[event.arc.constraint]])
        self._network.show_total(possibilities_text([*map(len, self._domains)]))
        if self._arcs:
            self._arcs.revise(event)

    def _begin(self, constraints: Sequence[Constraint]) -> None:
        for constraint in constraints[:MAX_DRAWN_CONSTRAINTS]:
            scope = map(self._numbers.__getitem__, constraint.variables)
            self._network.add_constraint(written(constraint.relation.name), scope)
        sizes = counted(len(self._domains), "variable"), counted(len(constraints), "constraint")
        self.scene.step(f"start: {', '.join(sizes)}")
        if len(constraints) > MAX_DRAWN_CONSTRAINTS:
            self.scene.say(f"  (a picture has only the first {MAX_DRAWN_CONSTRAINTS:,})")
        self._network.reveal()
        self._record("start")
        for variable in range(len(self._domains)):
            self._draw(variable)
        if not self._is_local:
            self._tabulate(dict.fromkeys(range(len(self._domains)), ""))

    def _heading(self, began: RoundBegan) -> str:
        if began.level is Inference.ARC_CONSISTENCY:
            return f"round {began.number}: arc consistency"
        kind = "forward checking" if self._branch else "the constraints on one variable"
        return f"round {began.number}: {kind}"

    def _choose(self, event: Assigned) -> None:
        variable = self._numbers[event.variable]
        given = " (given)" if event.is_given else ""
        self._step(f"choose {written(event.variable)} = {written(event.value)}{given}")
        selected, self._selected = self._selected, None
        if selected and selected.ties:
            tie = f"{written(event.variable)} ties with {_ties(selected.ties)}"
            self.scene.say(f"  tie on {self._select}: {tie}, and is declared first")
        if event.ties:
            tie = f"{written(event.value)} ties with {_ties(event.ties)}"
            self.scene.say(f"  tie on least_constraining: {tie}, and is listed first")
        self._branch.append(list(self._domains))
        self._chosen.add(variable)
        self._set(variable, [event.value])
        self._tabulate({})

    def _fail(self, event: WipedOut | Violated) -> None:
        self.scene.record(dead_end=True)
        if event.constraint:
            self._network.highlight([self._constraints[event.constraint]], Mark.PRUNED)
        if isinstance(event, Violated):
            self.scene.say(f"  dead end: {constraint_text(event.constraint)} cannot hold")
            return
        variable, name = self._numbers[event.variable], written(event.variable)
        if self._domains[variable]:
            self.scene.say(f"  dead end: {name} cannot have the value given to it")
            self._draw(variable, Mark.PRUNED)
            return
        cause = f" after {constraint_text(event.constraint)}" if event.constraint else ""
        self.scene.say(f"  wipe-out: {name} has no value left{cause}")

    def _backtrack(self, event: Backtracked) -> None:
        self._step(f"backtrack: take back {written(event.variable)} = {written(event.value)}")
        self._chosen.discard(self._numbers[event.variable])
        before = self._branch.pop() if self._branch else self._domains
        after, self._domains = self._domains, before
        for variable, domain in enumerate(before):
            if domain is not after[variable]:
                self._draw(variable)
        self._network.show_total(possibilities_text([*map(len, before)]))

    def _restart(self, event: Restarted) -> None:
        self._step(f"try {event.number:,}: a first value for each variable")
        for variable, value in enumerate(event.values):
            self._domains[variable] = (value,)
            self._draw(variable)
        self._network.tabulate(dict.fromkeys(range(len(event.values)), ""), f"{event.conflicts:,}")

    def _move(self, event: Moved) -> None:
        name, old, new = written(event.variable), written(event.old), written(event.value)
        move = f"keep {name} at {old}" if old == new else f"move {name} from {old} to {new}"
        self._step(f"{move}  conflicts: {event.conflicts:,}")
        if event.ties:
            tie = f"{new} ties with {_ties(event.ties)}"
            self.scene.say(f"  tie on min_conflicts: {tie}, and is drawn at random")
        self._set(self._numbers[event.variable], [event.value])
        self._network.show_total(f"{event.conflicts:,}")

    def _solve(self, values: Sequence[Value]) -> None:
        self._step("solved")
        names = self._network.names
        pairs = zip(names, values, strict=True)
        self.scene.steps[-1].facts["domains"] |= {name: [written(value)] for name, value in pairs}
        self._solution = values
        self._show(values)

    def _show(self, values: Sequence[Value]) -> None:
        self._current = list(range(len(values)))
        for variable, value in enumerate(values):
            self._network.show_variable(variable, Mark.CHOSEN, written(value), [value])
            if variable in self._givens:
                self._draw(variable)
        self._network.show_solution(values)

    def _step(self, *lines: str) -> None:
        """Begin a step, in which nothing is picked out yet."""
        self.scene.step(*lines)
        self._record("".join(lines[:1]).partition(": the queue")[0] or "revise")
        self._network.highlight([])
        for variable in self._current:
            self._draw(variable)
        self._current = []

    def _record(self, action: str) -> None:
        self.scene.record(action=action, domains={})

    def _set(self, variable: int, values: Iterable[Value]) -> None:
        self._domains[variable] = tuple(values)
        self._current.append(variable)
        self._draw(variable, Mark.CURRENT)

    def _draw(self, variable: int, mark: Mark | None = None) -> None:
        domain = self._domains[variable]
        if domain != self._recorded.get(variable):
            self._recorded[variable] = domain
            changed = self.scene.steps[-1].facts["domains"]
            changed[self._network.names[variable]] = lambda: [*map(written, domain)]
        mark = mark or (Mark.GIVEN if variable in self._givens else None)
        mark = mark or (Mark.DONE if variable in self._chosen else Mark.WAITING)
        self._network.show_variable(
            variable, mark if domain else Mark.PRUNED, values_text(domain), domain
        )

    def _tabulate(self, remarks: dict[int, str]) -> None:
        self._network.tabulate(remarks, possibilities_text([*map(len, self._domains)]))


def _title(started: Started) -> str:
    settings = started.settings
    if settings.method is Method.MIN_CONFLICTS:
        return "min_conflicts"
    task = settings.method.value if started.searches else "propagation"
    return f"{task} with inference({settings.inference.value})"


def _reasons(removals: Sequence[Removed]) -> str:
    """Say which constraint removed which values, and count those that there is no room for."""
    removed: dict[Constraint, list[Value]] = {}
    for removal in removals:
        removed.setdefault(removal.constraint, []).extend(removal.values)
    reasons: list[str] = []
    unexplained = sum(map(len, removed.values()))
    for constraint, values in removed.items():
        reason = f"{values_text(values)} by {constraint_text(constraint)}"
        if reasons and sum(map(len, reasons)) + len(reason) > MAX_REASONS_CHARS:
            reasons.append(f"{unexplained:,} more by others")
            break
        reasons.append(reason)
        unexplained -= len(values)
    return f"removed {'; '.join(reasons)}"


def _ties(tied: Sequence[Value]) -> str:
    return shortened(tied, written, MAX_TIES_CHARS)
