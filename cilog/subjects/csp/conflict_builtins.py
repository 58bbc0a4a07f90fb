"""Why the program's constraint problem has no solution."""

from cilog.engine.protocol import Context
from cilog.library.declare import builtin
from cilog.terms.frozen import thaw
from cilog.terms.model import Term, make_list


@builtin("csp_conflict(-Constraints:list)")
def csp_conflict(context: Context) -> list[Term] | None:
    """Constraints is a list of the program's constraints that cannot all hold, though they can
    without any one of them. It is empty if a domain is. No means that the problem has a solution.

    cilog: tell domain(x, [1, 2]).
    cilog: tell domain(y, [1, 2]).
    cilog: tell constraint([x, y], <).
    cilog: tell constraint([x, y], different).
    cilog: tell constraint([x, y], >).
    cilog: ask csp_conflict(Constraints).
    Answer: csp_conflict([constraint([x, y], <), constraint([x, y], >)]).
    """
    from cilog.subjects.csp.program import program_problem
    from cilog.subjects.csp.solver import minimal_conflict

    conflict = minimal_conflict(program_problem(context))
    if conflict is None:
        return None
    return [
        ("constraint", make_list([*map(thaw, each.variables)]), thaw(each.relation.name))
        for each in conflict
    ]
