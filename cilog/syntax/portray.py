"""Lays a clause out as portray_clause/1 does: a goal to a line, with branches in columns."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count

from cilog.syntax.literals import is_symbol
from cilog.syntax.operators import ARGUMENT_PRIORITY, MAX_PRIORITY, Operators
from cilog.syntax.writer import variable_name, write_term
from cilog.terms.cycles import is_cyclic
from cilog.terms.model import Key, Term, Var, deref, has_functor, key_of, name_of
from cilog.terms.walk import occurrences

INDENT = 4
_BRANCHING = (";", "->", "*->", "|")
# The arguments that are goals, counting from 1.
_GOAL_ARGUMENTS: dict[Key, tuple[int, ...]] = {
    ("forall", 2): (1, 2),
    ("catch", 3): (1, 3),
    **{(name, 1): (1,) for name in ("call", "once", "ignore", "not")},
    **{(name, 3): (2,) for name in ("findall", "bagof", "setof", "aggregate_all")},
}

_Piece = str | tuple[Term, int]  # text, or a body and the column at which it starts


def portray_clause(term: Term, operators: Operators, named: Iterable[Var] = ()) -> str:
    """Return a clause with its period. Variables not `named` become A, B, or `_` if used once."""
    term = deref(term)
    layout = _Layout(operators, _names(term, named))
    pending: list[_Piece] = [layout.written(term)] if is_cyclic(term) else layout.clause(term)[::-1]
    pieces = []
    while pending:
        piece = pending.pop()
        if isinstance(piece, str):
            pieces.append(piece)
        else:
            pending += reversed(list(layout.body(deref(piece[0]), piece[1])))
    text = "".join(pieces)
    return f"{text} .\n" if is_symbol(text[-1]) else f"{text}.\n"


def _names(term: Term, named: Iterable[Var]) -> dict[Var, str]:
    uses = Counter(occurrences(term))
    names = {variable: "_" for variable, times in uses.items() if times == 1}
    taken = {"_"}
    for variable in named:
        name = name_of(variable) or "_"
        if name not in taken and not (variable in names and name[0] == "_"):
            names[variable] = name
            taken.add(name)
    letters = (name for name in map(variable_name, count()) if name not in taken)
    return {variable: names.get(variable) or next(letters) for variable in uses}


def _is_branching(goal: Term) -> bool:
    return type(goal) is tuple and len(goal) == 3 and goal[0] in _BRANCHING


def _is_control(goal: Term) -> bool:
    return has_functor(goal, ",", 2) or _is_branching(goal) or has_functor(goal, "\\+", 1)


def _line_at(column: int) -> str:
    return "\n" + " " * column


class _Layout:
    """Each method gives the pieces of one construct, and leaves those inside it for later."""

    def __init__(self, operators: Operators, names: dict[Var, str]) -> None:
        self.operators = operators
        self.names = names

    def written(self, term: Term, priority: int = ARGUMENT_PRIORITY) -> str:
        return write_term(
            term,
            self.operators,
            quoted=True,
            numbervars=True,
            spacing="next_argument",
            priority=priority,
            names=self.names,
        )

    def clause(self, term: Term) -> list[_Piece]:
        if has_functor(term, ":-", 2) or has_functor(term, "-->", 2):
            head, body = self.written(term[1], MAX_PRIORITY - 1), deref(term[2])
            if term[0] == ":-" and type(body) is str and body == "true":
                return [head]
            return [f"{head} {term[0]}{_line_at(INDENT)}", (body, INDENT)]
        if has_functor(term, ":-", 1):
            return [
                ":- ",
                (term[1], len(":- ")) if _is_control(deref(term[1])) else self.written(term[1]),
            ]
        is_goal = _is_control(term) or has_functor(term, "{}", 1)
        return [(term, 0) if is_goal else self.written(term, MAX_PRIORITY - 1)]

    def body(self, goal: Term, column: int) -> Iterator[_Piece]:
        if has_functor(goal, ",", 2):
            yield from self.enclosed(goal[1], column)
            yield from (f",{_line_at(column)}", (goal[2], column))
        elif _is_branching(goal):
            yield from self.branches(goal, column)
        elif has_functor(goal, "\\+", 1):
            yield "\\+ "
            yield from self.enclosed(goal[1], column + len("\\+ "))
        elif has_functor(goal, "{}", 1):
            yield from ("{ ", (goal[1], column + 2), f"{_line_at(column)}}}")
        elif type(goal) is tuple and any(
            _is_control(deref(goal[index])) for index in _GOAL_ARGUMENTS.get(key_of(goal), ())
        ):
            yield from self.meta_call(goal, column)
        elif column and (text := self.written(goal, MAX_PRIORITY)) != self.written(goal):
            yield f"( {text}{_line_at(column)})"
        else:
            yield self.written(goal)

    def enclosed(self, goal: Term, column: int) -> list[_Piece]:
        if has_functor(deref(goal), ",", 2):
            return ["( ", (goal, column + 2), f"{_line_at(column)})"]
        return [(goal, column)]

    def branches(self, goal: Term, column: int) -> Iterator[_Piece]:
        mark, inside, line = "(", column + INDENT, ""
        while goal is not None:
            is_choice = _is_branching(goal) and goal[0] in (";", "|")
            branch, goal = (deref(goal[1]), deref(goal[2])) if is_choice else (goal, None)
            yield f"{line}{mark:{INDENT}}"
            mark, line = ";", _line_at(column)
            if _is_branching(branch) and branch[0] in ("->", "*->"):
                yield from ((branch[1], inside), f"{line}{branch[0]:{INDENT}}", (branch[2], inside))
            else:
                yield (branch, inside)
        yield f"{line})"

    def meta_call(self, goal: Term, column: int) -> Iterator[_Piece]:
        opening = f"{goal[0]}("
        column += len(opening)
        for index, argument in enumerate(goal[1:], 1):
            yield opening if index == 1 else f",{_line_at(column)}"
            if index in _GOAL_ARGUMENTS[key_of(goal)]:
                yield from self.enclosed(argument, column)
            else:
                yield self.written(argument)
        yield ")"
