"""Makes the variants of one kind of question: random ones, or those of an instructor's problem."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from random import Random
from statistics import median_low
from typing import NamedTuple

from cilog.exams.program import NewState, Program
from cilog.exams.question import Kind, Question, Unfit, refusal, tie_flaw
from cilog.session.locate import is_bundled
from cilog.syntax.printer import format_term

MAX_DRAFTS = 10_000  # for one variant
MAX_WORKED = 400  # of those, that are loaded and run
PILOT_VARIANTS = 7  # whose median effort all the variants come close to

PROBLEM = "problem.cil"
GIVEN = "given"  # the folder for copies of an instructor's files


class Variant(NamedTuple):
    """A question, and the files of its problem by their names."""

    kind: Kind
    question: Question
    files: dict[str, bytes]


class Setter(NamedTuple):
    """What the questions of an exam have in common. Drafts are loaded from the `scratch` folder."""

    new_state: NewState
    course: Program
    scratch: Path
    seed: int
    ties: bool
    limit: Callable[[], AbstractContextManager[None]]  # on each run of an instructor's clauses

    def random_variants(self, kind: Kind, size: int, place: int) -> Iterator[Variant]:
        """Yield different problems of like difficulty. `place` is the question's, on its sheet."""
        pilot = Random(f"pilot {kind.name} {size}")
        efforts = [self._next(kind, size, pilot).question.effort for _ in range(PILOT_VARIANTS)]
        least = median_low(efforts)
        band = range(least, least + max(1, least // 6) + 1)
        random, seen = Random(f"{self.seed} {kind.name} {size} {place}"), set[bytes]()
        while True:
            variant = self._next(kind, size, random, band, seen)
            seen.add(variant.files[PROBLEM])
            yield variant

    def _next(
        self,
        kind: Kind,
        size: int,
        random: Random,
        band: range | None = None,
        seen: set[bytes] | None = None,
    ) -> Variant:
        conventions, ties = self.course.conventions(kind.subject), self.ties and kind.can_tie
        declared = ", ".join(format_term(one.written) for one in conventions)
        flaws, worked = Counter[str](), 0
        while flaws.total() < MAX_DRAFTS and worked < MAX_WORKED:
            try:
                draft = kind.draft(random, size, conventions, ties)
                _check_effort(draft.effort, band)
                text = f"conventions {declared}.\n\n" * bool(declared) + draft.clauses
                worked += 1
                if seen and text.encode() in seen:
                    raise Unfit("repeated an earlier variant")
                question = self._posed(kind, text, draft.start)
                if flaw := question.flaw or tie_flaw(question.has_tie, ties):
                    raise Unfit(flaw)
                _check_effort(question.effort, band)
                return Variant(kind, question, {PROBLEM: text.encode()})
            except Unfit as unfit:
                flaws[str(unfit)] += 1
        reasons = "; ".join(f"{count:,} {flaw}" for flaw, count in flaws.most_common())
        repair = "Try another --size, or other conventions."
        repair += " With --ties, a question has a tie." * ("had a tie" in flaws)
        message = f"no {kind.name} question of size {size} is worth setting"
        raise refusal(f"{message}. Of {flaws.total():,} problems tried: {reasons}", repair)

    def _posed(self, kind: Kind, text: str, start: str | None) -> Question:
        path = self.scratch / PROBLEM
        path.write_bytes(text.encode())
        program = Program(self.new_state, [str(path)])
        with program.workspace.database.in_use():
            return kind.pose(program, None if start is None else program.read(start))

    def given_variants(self, kind: Kind, starts: Sequence[str], count: int) -> list[Variant]:
        """Return a question on the course's own problem from each of so many starts."""
        course, option = self.course, kind.start_option
        with course.workspace.database.in_use():
            terms = [course.read(text, f"<{option}>", course.is_prolog) for text in starts]
            with self.limit():
                terms = terms or [*kind.starts_in(course)]
            if not terms:
                example = "s" if option == "--start" else '"p(X)"'
                message = f"the {kind.name} question on your program needs {option}"
                raise refusal(message, f"For example: {option} {example}")
            if len(terms) < count or len(starts) > count:
                message = f"your program gives {len(terms)} {kind.name} question"
                repair = f"Ask for --variants {len(terms)}"
                repair += f", or give {option} once for each variant." if option else "."
                plural = "s" * (len(terms) > 1)
                raise refusal(f"{message}{plural}, but --variants is {count}", repair)
            files = _copies(self.new_state, course)
            variants = []
            for term in terms[:count]:
                with self.limit():
                    variants.append(Variant(kind, kind.pose(course, term), files))
            return variants


def _check_effort(effort: int | None, band: range | None) -> None:
    if effort is not None and band is not None and effort not in band:
        raise Unfit("were easier or harder than the other variants")


def _copies(new_state: NewState, course: Program) -> dict[str, bytes]:
    """Return the course's files, laid out as they were, and a problem file that loads them."""
    found: list[Path] = []

    def note(path: Path) -> bool:
        found.append(path)
        return True

    Program(new_state, course.names, fence=note)
    own = [path for path in dict.fromkeys(found) if not is_bundled(str(path))]
    top = Path(os.path.commonpath([path.parent for path in own])) if own else Path()
    names = {path: f"{GIVEN}/{path.relative_to(top).as_posix()}" for path in own}
    loads = (names.get(file.path, file.path.stem) for file, _ in course.workspace.files)
    problem = "".join(f"load {format_term(name)}.\n" for name in loads)
    return {PROBLEM: problem.encode()} | {name: path.read_bytes() for path, name in names.items()}
