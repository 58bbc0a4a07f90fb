"""Questions on game trees."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from random import Random
from string import ascii_lowercase

from cilog.engine.arithmetic import to_term
from cilog.exams.game_working import Working
from cilog.exams.program import Program
from cilog.exams.question import (
    Block,
    Bullets,
    Code,
    Draft,
    Kind,
    Paragraph,
    Picture,
    Question,
    Rows,
    Words,
    refusal,
    settings_of,
    unworded,
)
from cilog.pictures.text import number_text
from cilog.session.subject import Convention
from cilog.subjects.games.blank import MAX_NODES, TreeDrawing, tree_drawing
from cilog.subjects.games.problem import Player
from cilog.subjects.games.program import program_game, start_state
from cilog.syntax.printer import format_term
from cilog.terms.model import Term

MAX_STARTS = 1_000

TITLES = {
    "minimax": "Minimax",
    "alphabeta": "Alpha-beta pruning",
    "expectiminimax": "Expectiminimax",
}
# Halves and quarters are exact in floating point, and easy by hand.
ODDS: dict[int, list[tuple[float, ...]]] = {
    2: [(0.5, 0.5), (0.25, 0.75), (0.75, 0.25)],
    3: [(0.5, 0.25, 0.25), (0.25, 0.5, 0.25), (0.25, 0.25, 0.5)],
}


class GameKind(Kind):
    subject = "games"
    sizes, default_size, size_counts = range(4, 25), 12, "leaves"
    start_option = "--start"
    needs = "A game has to_move/2, move/3 and terminal/2."
    can_tie = True

    def __init__(self, name: str) -> None:
        self.name, self.title = name, TITLES[name]

    def draft(
        self, random: Random, size: int, conventions: Sequence[Convention], ties: bool
    ) -> Draft:
        has_chance = self.name == "expectiminimax"
        players = ["max", "chance", "min"] if has_chance else ["max", "min", "max"]
        pool = range(0, 2 * size + 6, 2) if has_chance else range(1, max(10, size + 6))
        values = random.choices(pool[:9], k=size) if ties else random.sample(pool, size)
        names, leaves = iter(ascii_lowercase), (f"n{number}" for number in count(1))
        turns: list[str] = []
        moves: list[str] = []
        outcomes: list[str] = []
        level, depth = [(next(names), size)], 2 if size < 8 else 3
        for below, player in zip(reversed(range(depth)), players, strict=False):
            parents, level = level, []
            for parent, share in parents:
                children = [
                    (next(names if below else leaves), n) for n in _split(random, share, below)
                ]
                level += children
                turns.append(f"to_move({parent}, {player}).")
                if player == "chance":
                    odds = zip(random.choice(ODDS[len(children)]), children, strict=True)
                    outcomes += (f"outcome({parent}, {p}, {child})." for p, (child, _) in odds)
                else:
                    moves += (f"move({parent}, {child}, {child})." for child, _ in children)
        ends = [f"terminal({leaf}, {v})." for (leaf, _), v in zip(level, values, strict=True)]
        groups = [["initial(a)."], turns, moves, outcomes, ends]
        return Draft("\n\n".join("\n".join(group) for group in groups if group) + "\n", "a")

    def is_given_by(self, program: Program) -> bool:
        return program.defines(("to_move", 2))

    def starts_in(self, program: Program) -> Sequence[Term]:
        for key, goal in [(("start", 2), "start(_, Start)"), (("initial", 1), "initial(Start)")]:
            if program.defines(key):
                return program.values(goal, "Start", MAX_STARTS)
        return []

    def pose(self, program: Program, start: Term) -> Question:
        conventions, context = program.conventions(self.subject), program.context()
        settings = settings_of(conventions)
        if "time" in settings:
            raise refusal("a key cannot depend on the clock", "Use the convention depth(N).")
        game = program_game(context)
        drawing = tree_drawing(context, game, start_state(start), settings.get("depth"))
        if drawing is None:
            repair = 'Give a later position with --start, or declare "conventions depth(2)."'
            raise refusal(f"the game tree has over {MAX_NODES} nodes, too many to draw", repair)
        state = format_term(start, priority=999)
        if drawing.root.player in (Player.MAX, Player.MIN):
            solved = program.solve(f"best_move({self.name}, {state}, [], Move, Value)")
        else:
            solved = program.solve(f"game_value({self.name}, {state}, [], Value)")
        working = Working(drawing, solved.events)
        rules = [*self._rules(settings, working), *unworded(conventions, ["prune", "depth"])]
        return Question(
            solved.query,
            solved.answer_text,
            [*map(_exact, working.leaves)],
            len(working.leaves) if working.prunes else len(drawing.positions),
            [*self._task(drawing, working), Bullets(rules)],
            self._key(working),
            self._flaw(working),
            working.has_tie,
        )

    def _flaw(self, working: Working) -> str | None:
        if working.prunes and len(working.cut) < (2 if len(working.leaves) > 6 else 1):
            return "had too few cuts"
        if any(value != int(value) for value in working.values):
            return "had a value that is not a whole number"
        return None

    def _task(self, drawing: TreeDrawing, working: Working) -> list[Block]:
        name = "minimax with alpha-beta pruning" if self.name == "alphabeta" else self.name
        opening = f"Carry out {name} on this game tree. The number at a leaf is its value to max."
        if any(position.player is Player.CHANCE for position in drawing.positions):
            opening += " An arc from a chance node shows its probability."
        wanted = ["Give the value of each node."]
        if working.prunes:
            wanted = [
                "List the values of the leaves that are evaluated, in order.",
                "Mark each cut, with alpha and beta at that moment. Give the value of the root.",
            ]
        wanted += ["Give the best move at the root."] * bool(working.move)
        return [
            Paragraph(opening),
            Picture(drawing.blank(), "The game tree"),
            Paragraph(" ".join([*wanted, "Follow these conventions."])),
        ]

    def _rules(self, settings: Mapping[str, Term], working: Working) -> Iterator[Words]:
        if not settings.keys() & {"order", "history"}:
            yield "Visit a node's children from left to right."
        if working.prunes:
            test = ">" if settings.get("prune") == "strict" else "≥"
            yield "At the root, alpha is -∞ and beta is ∞. A child starts with its parent's."
            yield f"Cut a node's remaining children as soon as alpha {test} beta."
            yield "A node gives its parent the best value that it saw, even if that is a bound."
        if self.name == "expectiminimax":
            yield "A chance node is worth the average of its children, weighted by probability."
        yield "Of equally good moves, choose the one that was tried first."

    def _key(self, working: Working) -> list[Block]:
        results: list[Words] = [f"Value of the root: {number_text(working.value)}."]
        if working.move:
            results.append(("Best move: ", Code(working.move), "."))
        if working.prunes:
            results.append(f"Leaves evaluated: {_listed(map(number_text, working.leaves))}.")
            results.append(("Not visited: ", Code(_listed(working.cut)), "."))
        return [
            Bullets(results),
            Picture(working.scene, "The game tree, with its values"),
            Rows(working.headings, working.rows),
        ]


def _split(random: Random, leaves: int, depth: int) -> list[int]:
    """Share leaves among two or three trees of this depth, whose nodes all branch in that way."""
    shares = range(2**depth, 3**depth + 1)
    ways = [[a, b, c] for a in shares for b in shares for c in shares if a + b + c == leaves]
    return random.choice(ways + [[a, leaves - a] for a in shares if leaves - a in shares])


def _listed(texts: Iterable[str]) -> str:
    return ", ".join(texts) or "none"


def _exact(value: float) -> str:
    return format_term(to_term(value))
