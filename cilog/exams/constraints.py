"""Questions on arc consistency and on backtracking search."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random

from cilog.exams import networks
from cilog.exams.program import Program
from cilog.exams.question import (
    Block,
    Bullets,
    Code,
    Draft,
    Kind,
    Listing,
    Paragraph,
    Picture,
    Question,
    Rows,
    Unfit,
    Words,
    refusal,
    settings_of,
    tie_flaw,
)
from cilog.pictures.hints import DrawingHints
from cilog.session.subject import Convention
from cilog.subjects.csp import problem as events
from cilog.subjects.csp.arc_view import HEADINGS, ArcTable
from cilog.subjects.csp.blank import network_blank
from cilog.subjects.csp.network_view import constraint_text
from cilog.subjects.csp.problem import Problem, Value, Variable
from cilog.subjects.csp.program import program_problem
from cilog.subjects.csp.solver import Solver, propagate
from cilog.syntax.printer import format_term
from cilog.terms.frozen import thaw
from cilog.terms.model import Term

MAX_VARIABLES, MAX_CONSTRAINTS, MAX_VALUES = 12, 30, 12  # of an instructor's own problem
MAX_ROWS = 200

MEANINGS = {"\\=": "differs from", "=\\=": "differs from", "=<": "is at most"}

INFERENCES = {
    "none": "Check a constraint as soon as all its variables have values. Remove no values.",
    "forward_checking": "After each assignment, remove the values of unassigned variables that "
    "conflict with those assigned (forward checking). Backtrack if a domain empties.",
    "arc_consistency": "Make the network arc consistent at the start and after each assignment. "
    "Backtrack if a domain empties. A variable with one value left needs no assignment.",
}
SELECTIONS = {
    "in_order": "Take the variables in the order listed.",
    "smallest_domain": "Take next the variable with the fewest values left.",
    "degree": "Take next the variable in the most constraints with other unassigned variables.",
    "smallest_domain_then_degree": "Take next the variable with the fewest values left, and of "
    "those the one in the most constraints with other unassigned variables.",
}
ORDERS = {
    "in_order": "Try a variable's values in the order listed.",
    "least_constraining": "Try first the value that rules out the fewest values of the others.",
}
# Unlike solve_csp's defaults, these leave a search to do by hand.
DEFAULTS = {"inference": "forward_checking", "select": "in_order", "values": "in_order"}


class _NetworkKind(Kind):
    sizes, default_size, size_counts = range(3, 8), 4, "variables"
    needs = "A constraint problem has domain/2 and constraint/2."

    def is_given_by(self, program: Program) -> bool:
        return program.defines(("domain", 2))

    def _stated(self, program: Program) -> tuple[Problem, list[Block]]:
        """Return the problem, and the blocks that state it."""
        context = program.context()
        problem = program_problem(context)
        for count, most, things in [
            (len(problem.domains), MAX_VARIABLES, "variables"),
            (len(problem.constraints), MAX_CONSTRAINTS, "constraints"),
            (max(map(len, problem.domains.values()), default=0), MAX_VALUES, "values in a domain"),
        ]:
            if count > most:
                message = f"the problem has {count:,} {things}, too many to do by hand"
                raise refusal(message, f"A question may have up to {most}.")
        scene = network_blank(problem, DrawingHints(positions=context.relation("position", 1, 2)))
        relations = [thaw(one.relation.name) for one in problem.constraints]
        constraints = ", ".join(map(constraint_text, problem.constraints))
        words = ["The constraints are, in order: ", Code(constraints or "none"), "."]
        for name, meaning in MEANINGS.items():
            if any(type(relation) is str and relation == name for relation in relations):
                words += " The sign ", Code(name), f" means “{meaning}”."
        blocks: list[Block] = [
            Picture(scene, "The constraint network"),
            Paragraph(("The variables and their domains are: ", _domains(problem.domains), ".")),
            Paragraph(tuple(words)),
        ]
        if clauses := program.listing(leaving_out=_PROBLEM_KEYS):
            blocks += Paragraph("The relations are defined by these clauses."), Listing(clauses)
        return problem, blocks


_PROBLEM_KEYS = [("domain", 2), ("constraint", 2), ("position", 3), ("board", 2)]


class ArcConsistencyKind(_NetworkKind):
    name, title = "arc_consistency", "Arc consistency"

    def draft(
        self, random: Random, size: int, conventions: Sequence[Convention], ties: bool
    ) -> Draft:
        network, recorded = networks.random_network(random, size), list[events.Event]()
        propagate(network.problem, events.Inference.ARC_CONSISTENCY, (), recorded.append)
        if flaw := networks.propagation_flaw(recorded):
            raise Unfit(flaw)
        return Draft(network.clauses, effort=[*map(type, recorded)].count(events.Revised))

    def pose(self, program: Program, start: Term) -> Question:
        problem, stated = self._stated(program)
        solved = program.solve("propagate(arc_consistency, [], Domains)")
        scene = network_blank(problem, DrawingHints())
        domains = {variable: [*values] for variable, values in problem.domains.items()}
        table, first, before = None, "", list[Words]()
        revisions = [event for event in solved.events if isinstance(event, events.Revised)]
        for event in solved.events:
            match event:
                case events.QueueFilled(arcs):
                    table = ArcTable(scene, arcs, problem.constraints)
                    first = ", ".join(map(table.name_of, arcs))
                case events.Revised(arc, removed) if table:
                    table.revise(event)
                    _remove(domains, arc.variable, removed)
                case events.Removed(variable, removed):
                    before.append(f"First, {_removal(event)}.")
                    _remove(domains, variable, removed)
        rows = [[cell.label for cell in row] for one in scene.tables for row in one.rows]
        _check_length(rows)
        result: Words = "A domain empties, so the problem has no solution."
        if solved.answer:
            result = "The arc-consistent domains are: ", _domains(domains), "."
        rules: list[Words] = [
            (
                "Revising the arc ",
                Code("x->y"),
                " removes each value of x that no value of y supports.",
            ),
            ("The queue is first in, first out. It starts as: ", Code(first or "empty"), "."),
            "When x loses values, add each arc that points to x from another constraint, unless it "
            "is in the queue. Add them in the order of their constraints.",
        ]
        rules += ["Apply the constraints on one variable first."] * bool(before)
        task = (
            "For each arc that is taken, give the values removed and the arcs put back. "
            "Give the domains at the end. Follow these conventions."
        )
        opening = Paragraph("Make this constraint network arc consistent, with AC-3.")
        asked = [opening, *stated, Paragraph(task), Bullets(rules)]
        worked: list[Block] = [Bullets([result]), *map(Paragraph, before)]
        worked += [Rows([heading.capitalize() for heading in HEADINGS], rows)] * bool(rows)
        return Question(
            solved.query,
            solved.answer_text,
            None,
            len(revisions),
            asked,
            worked,
        )


class BacktrackingKind(_NetworkKind):
    name, title = "backtracking", "Backtracking search"
    subject = "constraints"
    can_tie = True

    def draft(
        self, random: Random, size: int, conventions: Sequence[Convention], ties: bool
    ) -> Draft:
        network, recorded = networks.random_network(random, size), list[events.Event]()
        rules = _rules_in(conventions)
        settings = events.Settings(
            inference=events.Inference(rules["inference"]),
            select=events.Select(rules["select"]),
            values=events.Values(rules["values"]),
        )
        next(Solver(network.problem, settings, recorded.append).solutions(), None)
        flaw = networks.search_flaw(recorded, settings.inference, size)
        if flaw := flaw or tie_flaw(networks.has_tie(recorded), ties):
            raise Unfit(flaw)
        return Draft(network.clauses, effort=[*map(type, recorded)].count(events.Assigned))

    def pose(self, program: Program, start: Term) -> Question:
        problem, stated = self._stated(program)
        declared = settings_of(program.conventions(self.subject))
        chosen = _rules_in(program.conventions(self.subject))
        options = [f"{name}({value})" for name, value in chosen.items()]
        options += ["method(backtracking)"] * ("method" in declared)
        options += ["given([])"] * ("given" in declared)
        solved = program.solve(f"solve_csp([{', '.join(options)}], Solution)")
        rows = [*_search_rows(problem, solved.events, chosen["inference"] != "none")]
        _check_length(rows)
        tried = [_choice(*e[:2]) for e in solved.events if isinstance(e, events.Assigned)]
        result: Words = "There is no solution."
        for event in solved.events:
            if isinstance(event, events.Solved):
                pairs = map(_choice, problem.domains, event.values)
                result = "First solution: ", Code(", ".join(pairs)), "."
        rules = [SELECTIONS[chosen["select"]], ORDERS[chosen["values"]]]
        if chosen["select"] != "in_order" or chosen["values"] != "in_order":
            rules.append("A tie goes to the variable or the value that is listed first.")
        task = (
            "List the assignments in the order that they are tried, including those that fail. "
            "Give the first solution, if there is one. Follow these conventions."
        )
        opening = Paragraph("Solve this constraint problem by backtracking search.")
        headings = ["Step", "Assignment", "What follows", "Domains afterwards"][: len(rows[0])]
        summary = [("Assignments tried: ", Code(", ".join(tried) or "none"), "."), result]
        return Question(
            solved.query,
            solved.answer_text,
            tried,
            len(tried),
            [opening, *stated, Paragraph(task), Bullets([*rules, INFERENCES[chosen["inference"]]])],
            [Bullets(summary), Rows(headings, rows)],
            has_tie=networks.has_tie(solved.events),
        )


def _rules_in(conventions: Sequence[Convention]) -> dict[str, str]:
    declared = settings_of(conventions)
    return {name: declared.get(name, default) for name, default in DEFAULTS.items()}


def _search_rows(
    problem: Problem, recorded: Sequence[events.Event], with_domains: bool
) -> Iterator[list[str]]:
    """Yield a row for the start, and one for each assignment."""
    domains = {variable: [*values] for variable, values in problem.domains.items()}
    saved: list[dict[Variable, list[Value]]] = []
    number, choice, notes, shown = 0, "", ["start"], domains

    def row() -> list[str]:
        cells = [f"{number or ''}", choice, "; ".join(notes) or "-"]
        return cells + [_domains(shown)] * with_domains

    for event in recorded:
        match event:
            case events.Assigned(variable, value):
                yield row()
                saved.append(domains)
                shown = domains = domains | {variable: [value]}
                number, choice, notes = number + 1, _choice(variable, value), []
            case events.Removed(variable, removed):
                notes.append(_removal(event))
                _remove(domains, variable, removed)
            case events.WipedOut(variable):
                notes.append(f"{_written(variable)} has no value left")
            case events.Violated(constraint):
                notes.append(f"{constraint_text(constraint)} is false")
            case events.Backtracked(variable, value):
                domains = saved.pop()
                notes.append(f"take back {_choice(variable, value)}")
            case events.Solved():
                notes.append("solved")
    yield row()


def _check_length(rows: Sequence[object]) -> None:
    if len(rows) > MAX_ROWS:
        message = f"the working takes {len(rows):,} steps, too many to do by hand"
        raise refusal(message, f"A question may take up to {MAX_ROWS}.")


def _remove(
    domains: dict[Variable, list[Value]], variable: Variable, gone: Sequence[Value]
) -> None:
    domains[variable] = [value for value in domains[variable] if value not in gone]


def _removal(removed: events.Removed) -> str:
    variable, values, constraint = removed
    listed = ", ".join(map(_written, values))
    return f"{constraint_text(constraint)} removes {listed} from {_written(variable)}"


def _domains(domains: Mapping[Variable, Sequence[Value]]) -> Code:
    texts = (f"{_written(v)} {{{', '.join(map(_written, left))}}}" for v, left in domains.items())
    return Code(", ".join(texts))


def _choice(variable: Variable, value: Value) -> str:
    return format_term(("=", thaw(variable), thaw(value)), priority=999)


def _written(frozen: Value) -> str:
    return format_term(thaw(frozen), priority=999)
