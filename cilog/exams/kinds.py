"""The kinds of question, by name."""

import re
from difflib import get_close_matches

from cilog.exams.constraints import ArcConsistencyKind, BacktrackingKind
from cilog.exams.games import TITLES, GameKind
from cilog.exams.logic import ConsequencesKind, SldKind, UnificationKind
from cilog.exams.question import Kind, refusal
from cilog.exams.search import SearchKind
from cilog.subjects.search.strategies import STRATEGIES, beam, depth_bounded

DEFAULT_ARGUMENTS = {"depth_bounded": 3, "beam": 2}
SHORT_NAMES = {"dfs": "depth_first", "bfs": "breadth_first", "ucs": "lowest_cost_first"}
SHORT_NAMES |= {"greedy": "best_first", "ac3": "arc_consistency", "unify": "unification"}

KINDS: dict[str, Kind] = {
    kind.name: kind
    for kind in (
        *(SearchKind(name, strategy) for name, strategy in STRATEGIES.items()),
        *map(GameKind, TITLES),
        ArcConsistencyKind(),
        BacktrackingKind(),
        UnificationKind(),
        SldKind(),
        ConsequencesKind(),
    )
}


def kind_called(name: str) -> Kind:
    """Return a kind, which may have an argument as in `beam(3)`. Raise ProgramError if none is."""
    if name in KINDS:
        return KINDS[name]
    if called := re.fullmatch(r"(beam|depth_bounded)(?:\(([1-9][0-9]?)\))?", name):
        number = int(called[2] or DEFAULT_ARGUMENTS[called[1]])
        if called[1] == "beam":
            return SearchKind(f"beam({number})", beam(number), number)
        return SearchKind(f"depth_bounded({number})", depth_bounded(number))
    names = [*KINDS, *(f"{one}({number})" for one, number in DEFAULT_ARGUMENTS.items())]
    near = get_close_matches(SHORT_NAMES.get(name, name), names, 1)
    repair = f"Did you mean {near[0]}?" if near else f"The kinds are {', '.join(names)}."
    raise refusal(f"there is no kind of question called {name!r}", repair)
