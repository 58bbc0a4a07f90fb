"""Bottom-up proof: the least fixed point of each stratum in turn, by semi-naive evaluation.

A round applies every rule to the atoms of earlier rounds. After a stratum's first round, some atom
of the body must be from the round just before, as any other match has been tried already.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from operator import attrgetter, itemgetter
from typing import NamedTuple

from cilog.engine.collector import collector_paused
from cilog.engine.delay import awaited_variable
from cilog.engine.outcomes import StepLimit
from cilog.engine.prover import Prover
from cilog.engine.pruning import PrologInterpreter
from cilog.engine.run import NeedsCopy, NeedsInput, NeedsMutableTerms
from cilog.errors import GoalError, Halt, LimitError, ProgramError
from cilog.session.messages import MAX_GOAL_LENGTH
from cilog.subjects.proofs.model import Consequence, Relation, Row, row_of, subsumes
from cilog.subjects.proofs.notation import Notation
from cilog.subjects.proofs.rules import Body, Kind, Literal, Rule, refused, strata_of
from cilog.subjects.proofs.unification import size_of
from cilog.terms.clause import Clause
from cilog.terms.cycles import is_cyclic
from cilog.terms.model import ATOMIC, Key, Term, Var, arguments_of, deref, key_of, new_var
from cilog.terms.unify import Bindings
from cilog.terms.walk import copy, identical, variables, variant_key

MAX_ROUNDS = 10_000
MAX_SYMBOLS = 500_000  # in all the atoms
MAX_MATCHES = 3_000_000
MAX_BUILTIN_STEPS = 50_000  # for all the solutions of one call
FEW_CANDIDATES = 4  # too few to be worth sifting


class Consequences(NamedTuple):
    atoms: list[Consequence]  # in the order derived
    limit: str | None  # why it stopped short of the fixed point, if it did


class _Goal(NamedTuple):
    """A literal in a join, with the numbers of the atoms that it may match."""

    literal: Literal
    place: int  # in the body
    numbers: range


def consequences(prover: Prover) -> Consequences:
    """Derive all that follows from the clauses. Raise ProgramError if one cannot be used."""
    proof = _BottomUp(prover)
    with collector_paused():
        try:
            for number, rules in enumerate(strata_of(prover.database), 1):
                proof.saturate(number, rules)
        except LimitError as error:
            return Consequences(proof.atoms, str(error))
    return Consequences(proof.atoms, None)


class _BottomUp:
    def __init__(self, prover: Prover) -> None:
        self.atoms: list[Consequence] = []
        self.bindings = Bindings()
        self._prover = prover
        self._relations: defaultdict[Key, Relation] = defaultdict(Relation)
        self._builtins: dict[Hashable, list[Term]] = {}  # the solutions of each call
        self._stratum = self._round = self._symbols = self._matches = 0
        self._clause = Clause("true")  # that is being applied

    def saturate(self, stratum: int, written: list[Rule]) -> None:
        """Apply the rules of one stratum until they give nothing new."""
        self._stratum = stratum
        users: defaultdict[Key, set[int]] = defaultdict(set)
        for number, rule in enumerate(written):
            for literal in rule.body:
                if literal.kind is Kind.ATOM:
                    users[key_of(literal.term)].add(number)
        due, newest = written, None
        while due:
            start = len(self.atoms)
            self._apply_all(due, newest)
            newest = range(start, len(self.atoms))
            keys = {one.clause.key for one in self.atoms[start:]}
            due = [written[n] for n in sorted({n for key in keys for n in users[key]})]

    def _apply_all(self, rules: list[Rule], newest: range | None) -> None:
        """Make one round. What it found before meeting a limit is kept."""
        usable = range(len(self.atoms))
        try:
            for rule in rules:
                found: list[Consequence] = []
                try:
                    for goals in _joins(rule.body, usable, newest):
                        found += self._apply(rule, goals)
                finally:
                    self.atoms += sorted(found, key=attrgetter("premises"))
        finally:
            for number in range(len(usable), len(self.atoms)):
                self.atoms[number].number = number
                self._relations[self.atoms[number].clause.key].add(self.atoms[number])
        self._round += len(self.atoms) > len(usable)

    def _apply(self, rule: Rule, goals: list[_Goal]) -> Iterator[Consequence]:
        clause, head, _, renaming = rule
        self._clause, relation = clause, self._relations[clause.key]
        for premises in self._solutions(goals, head):
            row: Row = tuple(map(deref, arguments_of(head)))
            is_flat = ATOMIC.issuperset(map(type, row))  # a constant is its own key
            size = 1 + len(row) if is_flat else size_of(head, MAX_SYMBOLS)
            if not is_flat:
                row = row_of(head) if size <= MAX_SYMBOLS else (None,)
            if row in relation.rows:
                continue
            if self._symbols + size > MAX_SYMBOLS:
                raise _limit(f"the atoms would have over {MAX_SYMBOLS:,} symbols in all")
            bound = [variable for variable, own in renaming.items() if own.ref is not None]
            values = [deref(renaming[variable]) for variable in bound]
            if is_flat and type(head) is tuple and ATOMIC.issuperset(map(type, values)):
                atom: Term = (head[0], *row)
            else:
                _, atom, *values = copy(("instance", head, *values))
            if relation.general:
                self._count(sum(min(size, one.size) for one in relation.general))
                if any(subsumes(one.atom, atom) for one in relation.general):
                    continue
            if self._round == MAX_ROUNDS:
                raise _limit(f"there are new atoms after {MAX_ROUNDS:,} rounds")
            self._symbols += size
            substitution = tuple(zip(bound, values, strict=True))
            found = Consequence(
                atom, clause, substitution, premises, row, size, self._stratum, self._round + 1
            )
            relation.note(found)
            yield found

    def _solutions(self, goals: Sequence[_Goal], head: Term = None) -> Iterator[tuple[int, ...]]:
        """Bind a body's variables in each way that makes it true, and yield the atoms used."""
        tests = [goal.literal for goal in goals if goal.literal.waits]
        goals = [goal for goal in goals if not goal.literal.waits]
        used: dict[int, int] = {}
        branch: list[Iterator[int | None]] = [iter([None])]
        while branch:
            for number in branch[-1]:
                if number is not None:
                    used[goals[len(branch) - 2].place] = number
                # A test that can be decided guards the builtins after it, as it does top-down.
                is_last = len(branch) > len(goals)
                is_due = is_last or goals[len(branch) - 1].literal.kind is Kind.BUILTIN
                if is_due and tests and not self._passes(tests, is_last):
                    continue
                if is_last:
                    yield tuple([used[place] for place in sorted(used)])
                else:
                    sifting = head if len(branch) == len(goals) else None
                    branch.append(self._matches_of(goals[len(branch) - 1], sifting))
                    break
            else:
                branch.pop()

    def _matches_of(self, goal: _Goal, head: Term) -> Iterator[int | None]:
        """Make a literal true in each way, and yield the number of any atom that it matched."""
        literal, bindings = goal.literal, self.bindings
        if literal.kind is Kind.NEGATION:
            if not self._has_solution(literal.negated):
                yield None
            return
        instances: list[tuple[Term, int | None]]
        if literal.kind is Kind.BUILTIN:
            instances = [(_apart(one), None) for one in self._builtin_solutions(literal.term)]
        else:
            relation = self._relations[key_of(literal.term)]
            ground, general = relation.candidates(row_of(literal.term), goal.numbers)
            if head is not None and len(ground) > FEW_CANDIDATES:
                ground = self._sifted(ground, literal.term, head)
            instances = [(one.atom, one.number) for one in ground]
            instances += [(_apart(one.atom), one.number) for one in general]
        self._count(1 + len(instances))
        mark = len(bindings.trail)
        for instance, number in instances:
            if bindings.unify(literal.term, instance):
                yield number
            bindings.undo(mark)

    def _sifted(self, atoms: list[Consequence], goal: Term, head: Term) -> list[Consequence]:
        """Drop the matches of a body's last goal that would give a known head, unifying nothing.

        In a dense relation, nearly all matches are of this kind.
        """
        row = row_of(head)
        places = {deref(a): n for n, a in enumerate(arguments_of(goal)) if type(deref(a)) is Var}
        sources = []
        for position, argument in enumerate(map(deref, arguments_of(head))):
            if row[position] is not None:
                sources.append(position)
            elif type(argument) is Var and argument in places:
                sources.append(len(row) + places[argument])
            else:
                return atoms
        if len(sources) < 2:  # `itemgetter` would give no tuple
            return atoms
        self._count(len(atoms) // 16)
        pick, known = itemgetter(*sources), self._relations[key_of(head)].rows
        return [one for one in atoms if pick(row + one.row) not in known]

    def _passes(self, tests: list[Literal], is_last: bool) -> bool:
        """Say whether no test is false. One that is still undecided at the end is an error."""
        undecided = None
        for test in tests:
            if test.kind is Kind.DIFFER:
                if identical(*test.term[1:]):
                    return False
                if self.bindings.unifier(*test.term[1:]):
                    undecided = test
            elif awaited_variable(test.term):
                undecided = test
            elif self._has_solution(test.negated):
                return False
        if undecided and is_last:
            raise self._refusal(
                undecided.term,
                "cannot be decided, as the rest of the body leaves a variable in it with no value",
                "Add an atom to the body that gives the variable its values.",
            )
        return True

    def _has_solution(self, bodies: tuple[Body, ...]) -> bool:
        mark, complete = len(self.bindings.trail), range(len(self.atoms))
        joins = (join for body in bodies for join in _joins(body, complete, None))
        solutions = (used for join in joins for used in self._solutions(join))
        holds = next(solutions, None) is not None
        self.bindings.undo(mark)
        return holds

    def _builtin_solutions(self, goal: Term) -> list[Term]:
        key = self._clause.language, variant_key(goal)
        if key not in self._builtins:
            try:
                self._builtins[key] = self._run(goal)
            except StepLimit:
                message = f"{self._written(goal)} takes over {MAX_BUILTIN_STEPS:,} steps"
                raise _limit(message) from None
            except GoalError as error:
                raise refused(self._clause, error.message, error.repair) from None
        return self._builtins[key]

    def _run(self, goal: Term) -> list[Term]:
        run = self._prover.quiet_query(goal, None, self._clause.language).new_run()
        search, solutions = PrologInterpreter(run, goal), []
        try:
            while search.next(MAX_BUILTIN_STEPS - search.steps):
                if search.bindings.residual_goals():
                    repair = "Put first the atoms that give its variables their values."
                    raise self._refusal(goal, "leaves a constraint undecided", repair)
                if not is_cyclic(solution := search.root.subgoals[0].term):
                    solutions.append(copy(solution))
            has_effect = bool(run.bound.effects or run.bound.inputs)
        except (NeedsCopy, NeedsMutableTerms, NeedsInput, Halt):
            has_effect = True
        if has_effect:
            repair = 'Take it out, or try "sld QUERY."'
            raise self._refusal(goal, "has an effect, which bottom-up proof cannot order", repair)
        self._count(10 * search.steps)
        return solutions

    def _count(self, matches: int) -> None:
        self._matches += matches
        if self._matches > MAX_MATCHES:
            raise _limit(f"the rules have taken over {MAX_MATCHES:,} matches")

    def _written(self, goal: Term) -> str:
        notation = Notation.of(self._clause.language)
        return notation.term(goal, MAX_GOAL_LENGTH)

    def _refusal(self, goal: Term, message: str, repair: str) -> ProgramError:
        return refused(self._clause, f"{self._written(goal)} {message}", repair)


def _limit(passed: str) -> LimitError:
    return LimitError(f"{passed}, which is the limit")


def _apart(term: Term) -> Term:
    """Return a copy whose variables have no names, so that none reads as one of a clause's."""
    return copy(term, {variable: new_var() for variable in variables(term)})


def _joins(body: Body, usable: range, newest: range | None) -> Iterator[list[_Goal]]:
    """Yield joins that together try each match with one of the newest atoms once; or with any."""
    if newest is None:
        yield [_Goal(literal, place, usable) for place, literal in enumerate(body)]
        return
    older, run_start = range(newest.start), 0
    for chosen, literal in enumerate(body):
        if literal.kind is Kind.ATOM:
            goals = [_Goal(one, n, older if n < chosen else usable) for n, one in enumerate(body)]
            del goals[chosen]
            # The newest atoms are fewest, so they go first; but a builtin needs what is before it.
            goals.insert(run_start, _Goal(literal, chosen, newest))
            yield goals
        elif not literal.waits:
            run_start = chosen + 1
