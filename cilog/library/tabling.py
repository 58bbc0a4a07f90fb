"""Tabling: each call of a tabled predicate is solved once, and gives each answer once.

This is Zhou's linear tabling. A call that is a variant of one under way reads that one's table as
it grows. The oldest call of such a cycle, its leader, proves its clauses again until a round has
passed in which no reader missed an answer. Then every table of the cycle is complete.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import Any

from cilog.engine.blame import blame
from cilog.engine.builtin import Rewrite
from cilog.engine.database import Database
from cilog.engine.outcomes import MAX_SOLUTIONS, Hypotheses
from cilog.engine.predicate import Predicate
from cilog.engine.run import Context
from cilog.errors import GoalError, LimitError, Position
from cilog.library.database import indicated, listed_in, most_general
from cilog.library.declare import builtin
from cilog.syntax.printer import format_term
from cilog.terms.clause import TOLD, Declaration, Origin
from cilog.terms.model import (
    ATOMIC,
    Key,
    Term,
    Var,
    deref,
    has_functor,
    is_callable,
    key_of,
    new_var,
)
from cilog.terms.order import compare
from cilog.terms.unify import unifiable
from cilog.terms.walk import copy, is_ground, variables, variant_key

TABLE = "table"  # the kind of declaration
# For each mode, whether a new value replaces the old, given how the two compare.
MODES = {"min": (-1,), "max": (1,), "first": (), "-": (), "last": (-1, 1), "lattice": (-1, 1)}
# The goals whose truth may rest on a table's having no more answers.
NEGATIONS = ("~", "\\+", "not", "tnot", "forall", "findall", "bagof", "setof", "aggregate_all")
MAX_CYCLE_SHOWN = 10


class Table:
    """The answers to one call, as values for its variables."""

    def __init__(self, goal: Term, mode: str | None) -> None:
        self.goal = goal
        self.mode = mode  # of the last value
        self.answers: list[Term] = []  # None where a better one has replaced it
        self.places: dict[Hashable, int] = {}  # in `answers`
        self.proofs: dict[int, Any] = {}  # the interpreter's state for each
        self.is_ground = True
        self.is_complete = False
        self.fewest_read = MAX_SOLUTIONS  # by a reader that reached the end, in this round
        self.round = -1  # in which it was last filled
        # While it is being filled:
        self.caller: Table | None = None
        self.level = 0  # how many callers it has
        self.negated_level = 0  # of the nearest of them, or itself, that was called by a negation
        self.leader: Table | None = None  # the oldest unfinished table that it has read
        self.first_member = 0  # of the unfinished tables, the first that it led to
        self.context: tuple[object, object] = (None, None)  # the constraints and assumptions

    def proof_of(self, values: Term) -> Any:
        """Return the state in which the interpreter stored an answer."""
        place = self.places.get(_key(copy(values), self.mode))
        answers = enumerate(self.answers)
        found = (n for n, answer in answers if answer and unifiable(copy(answer), copy(values)))
        return self.proofs.get(next(found, -1) if place is None else place)


class Tables:
    """The tables of one run.

    The bindings say which are busy, so that an exception or a cut-off leaves none of them so.
    """

    def __init__(self) -> None:
        self.by_call: dict[Hashable, Table] = {}
        self.unfinished: list[Table] = []
        self.busy: dict[Table, bool] = {}
        self.round = 0
        self.negated: dict[Key, set[Key]] = {}

    def leader_of(self, table: Table | None) -> Table | None:
        """Return the busy table whose cycle an unfinished one is in, if that is up to date."""
        if table and table not in self.busy and table.round != self.round:
            return None
        while table and table not in self.busy:
            table = table.leader if table.leader is not table else None
        return table


def _tables(context: Context) -> Tables:
    tables: Tables = context.kept.get(Tables) or context.kept.setdefault(Tables, Tables())
    return tables


def prove_tabled(context: Context, predicate: Predicate, goal: Term) -> Iterator[Rewrite]:
    """The handler: have a call's table read, after filling it if need be."""
    declaration = next(one for one in predicate.declarations if one.kind == TABLE)
    place = declaration.place
    written = declaration.pattern[place] if place else None
    mode = key_of(written)[0] if place else None
    general = (*goal[:place], new_var(), *goal[place + 1 :]) if mode else goal
    shared = [v for v in variables(general) if not mode or v is not general[place]]
    wanted = ("values", *shared, *goal[place : place + 1]) if mode else ("values", *shared)
    tables, key = _tables(context), variant_key(general)
    table = tables.by_call.get(key) or tables.by_call.setdefault(key, Table(copy(general), mode))
    if table.is_complete or tables.leader_of(table):
        yield Rewrite(("read_table", table, wanted))
        return
    table.caller = caller = context.bindings.state.get(Table)
    table.level = caller.level + 1 if caller else 0
    table.leader, table.round = None, -1
    table.negated_level = caller.negated_level if caller else 0
    if caller and _negates(context, caller, table):
        table.negated_level = table.level
    table.first_member = len(tables.unfinished)
    tables.unfinished.append(table)
    # A copy, so that no constraint of the caller's keeps an answer out of the table.
    template = ("values", *shared, general[place]) if mode else wanted
    _, general, template = copy(("both", general, template))
    if mode == "lattice":
        yield Rewrite(("fill_lattice", table, general, template, _joiner(written), wanted))
    else:
        yield Rewrite(("fill_table", table, general, template, wanted))


def _joiner(mode: Term) -> Term:
    """Return the name in `lattice(Name/3)` or `lattice(Name)`, and None for any other term."""
    named: Term = deref(mode[1]) if has_functor(mode, "lattice", 1) else None
    name = deref(named[1]) if has_functor(named, "/", 2) else named
    return name if type(name) is str else None


@builtin("begin_round(@Table)", private=True)
def begin_round(context: Context, table: Table) -> bool:
    """Marks Table as being filled, until backtracking."""
    bindings = context.bindings
    table.context = bindings.suspensions, bindings.state.get(Hypotheses)
    bindings.assign(bindings.state, Table, table)
    bindings.assign(_tables(context).busy, table, True)
    context.bound.inputs += 1  # a call that repeats one of an earlier round may have more answers
    return True


def _key(values: Term, mode: str | None) -> Hashable:
    indexed = values[:-1] if mode else values
    return indexed if ATOMIC.issuperset(map(type, indexed)) else (None, *variant_key(indexed))


@builtin("store_answer(@Table, @Template)", private=True)
def store_answer(context: Context, table: Table, template: Term) -> bool:
    """Adds an answer to Table, unless that has it, or a better one."""
    key: Hashable
    values = key = tuple(map(deref, template))
    if not (is_flat := ATOMIC.issuperset(map(type, values))):
        values = copy(values)
    if table.mode or not is_flat:
        key = _key(values, table.mode)
    place, answers = table.places.get(key), table.answers
    if place is not None:
        if not table.mode or compare(values[-1], answers[place][-1]) not in MODES[table.mode]:
            return True
        answers[place] = None
    if len(context.bindings.state) > 1:
        _refuse_conditions(context, table)
    if len(answers) == MAX_SOLUTIONS:
        goal = format_term(table.goal, limit=200)
        raise LimitError(f"the table for {goal} has {MAX_SOLUTIONS:,} answers, which is the limit")
    if context.proof_state:
        table.proofs[len(answers)] = context.proof_state()
    table.is_ground &= is_flat or is_ground(values)
    table.places[key] = len(answers)
    answers.append(values)
    return True


@builtin("rival_answer(@Table, @Template, -Old, -New, -Joined, -Replacement)", private=True)
def rival_answer(table: Table, template: Term) -> tuple[Term, Term, Term, Term] | None:
    """Table has Old where Template has New. Replacement is Template with Joined there."""
    place, joined = table.places.get(_key(copy(template), table.mode)), new_var()
    if place is None:
        return None
    return copy(table.answers[place][-1]), template[-1], joined, (*template[:-1], joined)


def _refuse_conditions(context: Context, table: Table) -> None:
    bindings, (suspensions, assumed) = context.bindings, table.context
    if bindings.residual_goals(suspensions) or bindings.state.get(Hypotheses) is not assumed:
        error = GoalError(
            f"an answer to {format_term(table.goal, limit=200)} rests on an assumption, or on a "
            "goal that still waits, and a table holds only answers that are simply true",
            "Give the variables values inside the tabled predicate, or do not table it.",
        )
        raise _blamed(error, table, context.database)


def _blamed(error: GoalError, table: Table, database: Database) -> GoalError:
    """Pin an error on a tabled call. The goal that raised it holds a Table, which is no term."""
    declarations = database.predicates[key_of(table.goal)].declarations
    position = next(one.position for one in declarations if one.kind == TABLE)
    return blame(error, table.goal, table.goal, table.goal, position)


@builtin("needs_round(@Table)", private=True)
def needs_round(context: Context, table: Table) -> bool:
    """Table leads a cycle in which a reader has missed an answer. Otherwise it is done with."""
    tables = _tables(context)
    table.round = tables.round
    if table.leader not in (None, table):
        return False
    members = dict.fromkeys(tables.unfinished[table.first_member :])
    del tables.unfinished[table.first_member + 1 :]
    if any(member.fewest_read < len(member.answers) for member in members):
        tables.round += 1
        for member in members:
            member.fewest_read = MAX_SOLUTIONS
        return True
    tables.unfinished.pop()
    for member in members:  # but not one that an exception or a cut-off left half filled
        member.is_complete = member.round >= 0
    return False


@builtin("read_table(@Table, ?Values)", many=True, private=True)
def read_table(context: Context, table: Table) -> Iterator[Term]:
    """Values is an answer in Table, which may grow while it is read."""
    if not table.is_complete:
        _join_cycle(context, table)
    return _answers(table)


def _answers(table: Table) -> Iterator[Term]:
    for answer in table.answers:
        if answer:
            yield answer if table.is_ground else copy(answer)
    table.fewest_read = min(table.fewest_read, len(table.answers))


def _join_cycle(context: Context, table: Table) -> None:
    reader: Table = context.bindings.state[Table]
    leader = _tables(context).leader_of(table)
    assert leader
    if reader.negated_level > leader.level or _negates(context, reader, table):
        raise _blamed(_unstratified(leader, reader, table), table, context.database)
    if reader.leader is None or leader.level < reader.leader.level:
        reader.leader = leader


def _negates(context: Context, caller: Table, callee: Table) -> bool:
    known, key = _tables(context).negated, key_of(caller.goal)
    if key not in known:
        known[key] = _negated_by(key, context.database)
    return key_of(callee.goal) in known[key]


def _negated_by(key: Key, database: Database) -> set[Key]:
    """Return what a predicate can call under a negation, by way of no other table."""
    seen = {(key, False)}
    pending = [(goal, False) for clause in database.predicates[key].clauses for goal in clause.body]
    while pending:
        goal, is_negated = pending.pop()
        if not is_callable(goal):
            continue
        predicate = database.predicates.get(called := key_of(goal))
        if predicate is None and type(goal) is tuple:
            is_condition = goal[0] == ";" and has_functor(goal[1], "->", 2)
            pending += [(goal[1][1], True)] if is_condition else []
            pending += ((part, is_negated or goal[0] in NEGATIONS) for part in goal[1:])
        elif predicate and (called, is_negated) not in seen:
            seen.add((called, is_negated))
            if not any(one.kind == TABLE for one in predicate.declarations):
                pending += ((part, is_negated) for c in predicate.clauses for part in c.body)
    return {called for called, is_negated in seen if is_negated}


def _unstratified(leader: Table, reader: Table, table: Table) -> GoalError:
    cycle = [reader]
    while cycle[-1] is not leader and (caller := cycle[-1].caller):
        cycle.append(caller)
    cycle = [*reversed(cycle), table, *[leader] * (table is not leader)]
    calls = [format_term(one.goal, limit=80) for one in cycle]
    if len(calls) > MAX_CYCLE_SHOWN:
        calls[MAX_CYCLE_SHOWN - 2 : -1] = ["..."]
    return GoalError(
        f"{calls[0]} depends on its own negation: {', which needs '.join(calls)}",
        "Negation through a table must be stratified: the goal under it cannot lead back to "
        "the goal that is being proved.",
        ("permission_error", "negate", "incomplete_table", table.goal),
    )


def table_declarations(
    term: Term, origin: Origin = TOLD, position: Position | None = None
) -> list[Declaration]:
    """Return what `table p/2, path(_, _, min)` declares."""
    items = list(listed_in(term)) or [term]
    return [_declaration(item, position, origin) for item in items]


def _is_mode(term: Term) -> bool:
    return term in MODES.keys() - {"lattice"} if type(term) is str else bool(_joiner(term))


def _declaration(item: Term, position: Position | None, origin: Origin) -> Declaration:
    if type(item) is not tuple or (item[0] in ("/", "//") and len(item) == 3):
        return Declaration(TABLE, most_general(indicated(item)), position, origin)
    arguments = enumerate(map(deref, item[1:]), 1)
    moded = [(place, one) for place, one in arguments if type(one) is not Var and one != "index"]
    if len(moded) > 1 or not all(_is_mode(mode) for _, mode in moded):
        raise GoalError(
            f"{format_term(item, limit=200)} is not a mode of tabling that cilog has",
            "Mark one argument min, max, first, last or lattice(Name/3), and the others _, "
            "as in path(_, _, min).",
            ("domain_error", "table_mode", item),
        )
    return Declaration(TABLE, copy(item), position, origin, place=moded[0][0] if moded else 0)


@builtin("table(+Predicates)")
def table_(context: Context, predicates: Term) -> bool:
    """Has each Name/Arity tabled, so that left recursion and cycles end, with each answer once.
    `path(_, _, min)` keeps only the least third argument for each value of the others.

    cilog: tell linked(X, Y) <- linked(Y, X).
    cilog: tell linked(a, b).
    cilog: ask table(linked/2) & linked(b, X).
    Answer: table(linked/2) & linked(b, a).
    """
    database = context.changing()
    for new in table_declarations(predicates):
        predicate = database.predicates.get(key_of(new.pattern))
        database.discard(
            [d for d in predicate.declarations if d.kind == TABLE] if predicate else []
        )
        database.add([new])
    return True


@builtin("abolish_all_tables")
def abolish_all_tables(context: Context) -> bool:
    """Forgets the complete tables, as after a change to the clauses. Each query begins with none.

    cilog: ask abolish_all_tables.
    Answer: abolish_all_tables.
    """
    tables = _tables(context)
    tables.by_call = {key: one for key, one in tables.by_call.items() if not one.is_complete}
    return True
