"""Questions on proof procedures: unification, SLD trees and bottom-up proof."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from cilog.engine.outcomes import Answer, Exhausted
from cilog.errors import CilogError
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
)
from cilog.pictures.text import pages
from cilog.session.subject import Convention
from cilog.subjects.proofs import bottom_up, text
from cilog.subjects.proofs.notation import Notation
from cilog.subjects.proofs.recording import Ending
from cilog.subjects.proofs.sld import preorder
from cilog.subjects.proofs.unification import Action, unification
from cilog.subjects.proofs.watching import ShownTree
from cilog.syntax.printer import format_term
from cilog.terms.model import Term, has_functor, is_callable, new_var, operands
from cilog.terms.walk import is_ground

# Of an instructor's own problem.
MAX_CLAUSE_LINES = 60
MAX_TREE_NODES = 60
MAX_ATOMS = 100

ATOMS = "abcdefghjkmnpqrs"
CONSTANTS = "abcd"
FIRST_BODIES = ["q(X, Y) & r(Y)", "q(Y, X) & r(Y)", "r(Y) & q(X, Y)", "q(X, Y) & q(Y, X)"]
SECOND_BODIES = ["r(X) & s(X)", "s(X) & r(X)", "s(Y) & q(Y, X)", "s(X) & q(X, Y) & s(Y)"]


class UnificationKind(Kind):
    name, title = "unification", "Unification"
    sizes, default_size, size_counts = range(2, 7), 3, "arguments"
    start_option = "--query"
    needs = 'Give two terms, as in --query "p(X, b) = p(a, Y)".'

    def draft(
        self, random: Random, size: int, conventions: Sequence[Convention], ties: bool
    ) -> Draft:
        """One pair of terms unifies, and one does not."""
        pairs = [_random_pair(random, size, unifies) for unifies in random.sample([True, False], 2)]
        comments = "".join(f"%   {pair}\n" for pair in pairs)
        return Draft(f"% These equations need no clauses.\n{comments}", " & ".join(pairs))

    def is_given_by(self, program: Program) -> bool:
        return False

    def pose(self, program: Program, start: Term) -> Question:
        """The query is the first equation that has a solution."""
        equations = [*operands(start, "," if program.is_prolog else "&")]
        if not all(has_functor(one, "=", 2) for one in equations):
            raise refusal("a unification question needs an equation", self.needs)
        works = [unification(one[1], one[2]) for one in equations]
        notation = Notation.of(program.language)
        pairs: list[Words] = []
        worked: list[Block] = []
        for work in works:
            named = text.naming(work, notation)
            left, right = (Code(named.term(side, priority=699)) for side in work[:2])
            pairs.append((left, " and ", right))
            worked += Paragraph(pairs[-1]), Listing([*text.unification_lines(work, notation)])
        task = (
            f"Give the most general unifier of {'each pair of' if pairs[1:] else 'these'} terms, "
            "or say why there is none. Show each step."
        )
        rules = [
            "A name that starts with a capital is a variable. One that is in both terms is shared.",
            "Take the arguments from left to right, and make the occurs check.",
            "To unify two variables, bind the left one.",
        ]
        asked: list[Block] = [Paragraph(task), Bullets(pairs)]
        first = next((n for n, work in enumerate(works) if work.unifier is not None), 0)
        solved = program.solve_goal(equations[first])
        unifiers = [None if w.unifier is None else notation.substitution(w.unifier) for w in works]
        return Question(
            solved.query,
            solved.answer_text,
            None,
            sum(len(work.steps) for work in works),
            [*asked, Paragraph("Follow these conventions."), Bullets(rules)],
            worked,
            results={"equations": [*map(notation.term, equations)], "unifiers": unifiers},
        )


def _random_pair(random: Random, size: int, unifies: bool) -> str:
    """Return an equation in which earlier bindings matter to later arguments."""
    variables = [new_var(name) for name in "XYZWVUT"[: size + 1]]

    def simple() -> Term:
        return random.choice(variables) if random.random() < 0.75 else random.choice("ab")

    def argument() -> Term:
        return random.choice([simple(), simple(), ("f", simple()), ("g", simple(), simple())])

    for _ in range(200):
        left, right = (("p", *(argument() for _ in range(size))) for _ in range(2))
        work = unification(left, right)
        actions = [step.action for step in work.steps]
        is_rich = (
            actions.count(Action.BIND) >= size - (not unifies) and Action.DELETE not in actions
        )
        if is_rich and (work.unifier is not None) == unifies and len(actions) > size + unifies:
            return f"{format_term(left)} = {format_term(right)}"
    raise Unfit("were too simple")


class _ProgramKind(Kind):
    def is_given_by(self, program: Program) -> bool:
        return bool(program.workspace.database.entries)

    def _listing(self, program: Program) -> Listing:
        lines = program.listing()
        if not lines or len(lines) > MAX_CLAUSE_LINES:
            message = f"the program has {len(lines):,} lines of clauses"
            raise refusal(message, f"A {self.name} question prints from 1 to {MAX_CLAUSE_LINES}.")
        return Listing(lines)


class SldKind(_ProgramKind):
    name, title = "sld", "SLD resolution"
    sizes, default_size, size_counts = range(6, 10), 7, "facts"
    start_option = "--query"

    def draft(
        self, random: Random, size: int, conventions: Sequence[Convention], ties: bool
    ) -> Draft:
        """Facts are chosen to prove each rule for a different X, and then at random."""
        bodies = [random.choice(FIRST_BODIES), random.choice(SECOND_BODIES)]
        random.shuffle(bodies)
        facts: set[str] = set()
        for body, x in zip(bodies, random.sample(CONSTANTS, 2), strict=True):
            facts.update(body.replace("X", x).replace("Y", random.choice(CONSTANTS)).split(" & "))
        goals = " & ".join(bodies).split(" & ")
        while len(facts) < size:
            x, y = random.choices(CONSTANTS, k=2)
            facts.add(random.choice(goals).replace("X", x).replace("Y", y))
        rules = [f"p(X) <- {body}." for body in bodies]
        return Draft("\n".join([*rules, "", *(f"{fact}." for fact in sorted(facts)), ""]), "p(A)")

    def pose(self, program: Program, start: Term) -> Question:
        if not is_callable(start):
            raise refusal(f"{format_term(start)} is not a query", 'For example: --query "p(X)"')
        listing, notation = self._listing(program), Notation.of(program.language)
        shown = ShownTree(program.query(start))
        shown.search()
        if isinstance(last := shown.results[-1] if shown.results else None, CilogError):
            raise last
        if (
            not isinstance(last, Exhausted)
            or sum(1 for _ in preorder(shown.tree())) > MAX_TREE_NODES
        ):
            message = f"the SLD tree of {notation.term(start)} has over {MAX_TREE_NODES} nodes"
            raise refusal(f"{message}, or is cut off", "Choose a query with a smaller tree.")
        [scene] = shown.scenes(None)
        endings = [node.ending for node in preorder(shown.tree())]
        found = [one for one in shown.results if isinstance(one, Answer)]
        answers = [notation._replace(names={}).term(one.goal) for one in found]
        task = (
            "Draw the SLD tree of the query ",
            Code(notation.term(start)),
            ". Label each arc with the clause used and the unifier, and mark each leaf as a "
            "success or a dead end. List the answers in the order that they are found.",
        )
        rules = [
            "Select the leftmost goal.",
            "Try the clauses from top to bottom, and number them within their predicate.",
            "Rename a clause's variables by adding the depth of the step: X is X1 in the first.",
        ]
        flaw = None
        if not 2 <= len(answers) == len(set(answers)) or endings.count(Ending.FAILURE) < 2:
            flaw = "lacked two different answers or two dead ends"
        solved = program.solve_goal(start)
        return Question(
            solved.query,
            solved.answer_text,
            None,
            len(endings),
            [Paragraph(task), listing, Paragraph("Follow these conventions."), Bullets(rules)],
            [
                Bullets([("Answers: ", Code("; ".join(answers) or "none"), ".")]),
                Picture(replace(scene, title=""), "The SLD tree"),
                Listing("\n".join(pages([scene])).splitlines()),
            ],
            flaw,
            results={"answers": answers},
        )


class ConsequencesKind(_ProgramKind):
    name, title = "consequences", "Bottom-up proof"
    sizes, default_size, size_counts = range(7, 17), 8, "atoms"

    def draft(
        self, random: Random, size: int, conventions: Sequence[Convention], ties: bool
    ) -> Draft:
        """Two atoms are facts, and two do not follow. Each other one follows from earlier ones."""
        missing, stuck, *atoms = random.sample(ATOMS[:size], size)
        rules = [(stuck, [missing, random.choice(atoms)])]
        for place in range(2, len(atoms)):
            body = random.sample(atoms[max(0, place - 3) : place], random.choice([1, 2, 2]))
            rules.append((atoms[place], body))
        for head in random.sample(atoms[2:], size // 4):
            is_after = atoms.index(head) > atoms.index(rules[0][1][1])
            other = random.choice(atoms[: atoms.index(head)])
            rules.append((head, [stuck if is_after else missing, other]))
        clauses = [f"{head} <- {' & '.join(sorted(body))}." for head, body in rules]
        return Draft("\n".join([*sorted([*clauses, *(f"{atom}." for atom in atoms[:2])]), ""]))

    def pose(self, program: Program, start: Term) -> Question:
        listing = self._listing(program)
        found, limit = bottom_up.consequences(program.workspace.prover)
        if limit or len(found) > MAX_ATOMS:
            raise refusal(
                f"the program has over {MAX_ATOMS} consequences, too many to find by hand"
            )
        rows = [(f"{one.round}", *text.consequence_row(one, {})) for one in found]
        atoms = [atom for _, atom, _ in rows]
        task = (
            "Find all the consequences of these clauses by bottom-up proof. For each round, list "
            "the new atoms, each with a clause that gives it."
        )
        rules = [
            "The first round gives the facts.",
            "Each later round applies every clause to the atoms of earlier rounds.",
            "Stop when a round gives no new atom.",
        ]
        if found and found[-1].stratum > 1:
            rules.append("Finish a stratum before any clause negates an atom of it.")
        keys = program.workspace.own_keys()
        flaw = None if found and found[-1].round >= 4 else "took too few rounds"
        # No predicate proves bottom-up, so the query proves the same atoms top-down.
        if all(arity == 0 for _, arity in keys):
            heads = ", ".join(format_term(name, priority=999) for name, _ in keys)
            query = f"findall(Atom, member(Atom, [{heads}]) & once(Atom), Atoms)"
        else:
            goals = (one.atom for one in found if is_ground(one.atom))
            query = " & ".join(format_term(goal, priority=699) for goal in goals) or "true"
        solved = program.solve(query)
        return Question(
            solved.query,
            solved.answer_text,
            None,
            len(found),
            [Paragraph(task), listing, Paragraph("Follow these conventions."), Bullets(rules)],
            [
                Bullets([("Consequences: ", Code(", ".join(atoms) or "none"), ".")]),
                Rows(("Round", "Atom", "Reason"), rows),
            ],
            flaw,
            results={"atoms": atoms},
        )
