"""The predicates of `library(clpfd)` that are written in Python."""

import operator
from collections.abc import Callable, Iterable

from cilog.engine.derivation import Timeline
from cilog.engine.run import Context
from cilog.library.arguments import read_signature
from cilog.library.declare import DeclaredBuiltin, builtin
from cilog.subjects.csp.fd import labeling
from cilog.subjects.csp.fd.conflicts import Objector
from cilog.subjects.csp.fd.constraints import IMPOSERS
from cilog.subjects.csp.fd.domains import Domain, bound_term, domain_term, size
from cilog.subjects.csp.fd.expressions import (
    COMPARISONS,
    disequations,
    impose_comparison,
    impose_disequations,
    linear_form,
    read_operand,
)
from cilog.subjects.csp.fd.linear import Relation, Sum
from cilog.subjects.csp.fd.store import Constraint, Observer, Store, store_of
from cilog.terms.model import Term, Var, deref
from cilog.terms.unify import Bindings

_IMPORT = "cilog: ?- use_module(library(clpfd))."
_SIMPLE = {"+": operator.add, "-": operator.sub, "*": operator.mul}
_TESTS: dict[str, Callable[[int, int], bool]] = {
    "#=": operator.eq,
    "#\\=": operator.ne,
    "#<": operator.lt,
    "#=<": operator.le,
    "#>": operator.gt,
    "#>=": operator.ge,
}


def _store(context: Context) -> Store:
    """Return the store. On the interpreter, whose runs are explained, it has an observer."""
    bindings = context.bindings
    if isinstance(bindings, Timeline) and Observer not in bindings.state:
        bindings.assign(bindings.state, Observer, Objector())
    store = store_of(bindings)
    store.remark = context.hint
    return store


def _post(context: Context, goal: Term, *parsed: Sum | None) -> bool:
    store, trail = context.bindings.state.get(Store) or _store(context), context.bindings.trail
    mark = len(trail)
    holds: bool = store.post(goal, IMPOSERS[goal[0]], *parsed)
    # A call that repeats an earlier one is no loop if the constraints have changed.
    context.bound.inputs += len(trail) > mark
    return holds


def _compare(context: Context, goal: Term) -> bool:
    """A test, or an equation in one unknown, needs no store unless it may have to be explained."""
    total = linear_form(goal)
    if total and len(total.terms) < 2 and not isinstance(context.bindings, Timeline):
        relation = COMPARISONS[goal[0]][2]
        if not total.terms:
            return relation.holds(total.constant)
        [(variable, a)] = total.terms.items()
        if a and relation is Relation.EQUAL:
            value, remainder = divmod(-total.constant, a)
            return not remainder and context.bindings.unify(variable, value)
    return _post(context, goal, total)


def _constraint(signature: str, text: str, goal: str, reply: str) -> DeclaredBuiltin:
    form = read_signature(signature)
    name = form.key[0]

    def post(context: Context, *arguments: Term) -> bool:
        return _post(context, (name, *arguments))

    def compare(context: Context, left: Term, right: Term) -> bool:
        # The commonest forms are tried first: `N #> 0`, and `M #= N - 1` with N known.
        value = right
        if type(right) is tuple and len(right) == 3 and right[0] in _SIMPLE:
            x, y = deref(right[1]), deref(right[2])
            value = _SIMPLE[right[0]](x, y) if type(x) is int and type(y) is int else right
        if type(value) is int and type(bindings := context.bindings) is Bindings:
            if type(left) is int:
                return _TESTS[name](left, value)
            if type(left) is Var and name == "#=":
                return bindings.unify(left, value)
        goal = (name, left, right)
        if name == "#\\=" and type(context.bindings) is Bindings and (form := disequations(goal)):
            store = context.bindings.state.get(Store) or _store(context)
            store.attach(Constraint(store, goal, impose_comparison), impose_disequations, *form)
            context.bound.inputs += 1
            return True
        return _compare(context, goal)

    function = compare if name in COMPARISONS else post
    return DeclaredBuiltin(form, function, f"{text}\n\n{_IMPORT}\ncilog: ?- {goal}.\n{reply}", None)


_EXPRESSIONS = """\
The two integer expressions are equal. Either may have unknowns, so this works in every direction.
An expression is made of integers, variables, `+`, `-`, `*`, `//`, `div`, `mod`, `rem`, `^`, `abs`,
`min` and `max`. One that divides by 0 has no value, and any comparison of it is false."""

CONSTRAINTS = [
    _constraint("@Left #= @Right", _EXPRESSIONS, "7 #= X + 2", "Answer: 7#=5+2."),
    _constraint(
        "@Left #\\= @Right",
        "The two integer expressions differ.",
        "X #\\= 2",
        "Answer: X#\\=2.\n  provided X in inf..1\\/3..sup.",
    ),
    _constraint(
        "@Left #< @Right",
        "The integer expression Left is less.",
        "X #< 2",
        "Answer: X#<2.\n  provided X in inf..1.",
    ),
    _constraint(
        "@Left #=< @Right",
        "The integer expression Left is no greater.",
        "X #=< 2",
        "Answer: X#=<2.\n  provided X in inf..2.",
    ),
    _constraint(
        "@Left #> @Right",
        "The integer expression Left is greater.",
        "X #> 2",
        "Answer: X#>2.\n  provided X in 3..sup.",
    ),
    _constraint(
        "@Left #>= @Right",
        "The integer expression Left is no less.",
        "X #>= 2",
        "Answer: X#>=2.\n  provided X in 2..sup.",
    ),
    _constraint(
        "@X in @Domain",
        "X is in Domain: an integer, `Low..High`, or several of those joined by `\\/`.\n"
        "Low may be `inf`, and High may be `sup`.",
        "X in 1..3 \\/ 7..sup",
        "Answer: X in 1..3\\/7..sup.\n  provided X in 1..3\\/7..sup.",
    ),
    _constraint(
        "@Xs ins @Domain",
        "Each of the list Xs is in Domain.",
        "[X, Y] ins 0..9",
        "Answer: [X, Y] ins 0..9.\n  provided X in 0..9.\n  provided Y in 0..9.",
    ),
    _constraint(
        "@P #<==> @Q",
        "P and Q are both true or both false. Each is a formula: a comparison such as `#=`, an\n"
        "`in`, a variable that is 0 or 1, or formulas joined by the connectives below.",
        "X in 5..9, (B #<==> X #> 3)",
        "Answer: X in 5..9, 1#<==>X#>3.\n  provided X in 5..9.",
    ),
    _constraint(
        "@P #==> @Q", "If the formula P is true, so is Q.", "1 #==> X #= 3", "Answer: 1#==>3#=3."
    ),
    _constraint(
        "@P #<== @Q", "The formula P is true if Q is.", "X #= 3 #<== 1", "Answer: 3#=3#<==1."
    ),
    _constraint(
        "@P #/\\ @Q", "Both formulas are true.", "X #> 1 #/\\ X #< 3", "Answer: 2#>1#/\\2#<3."
    ),
    _constraint(
        "@P #\\/ @Q", "At least one formula is true.", "X #= 1 #\\/ 2 #= 3", "Answer: 1#=1#\\/2#=3."
    ),
    _constraint("@P #\\ @Q", "Exactly one of the formulas is true.", "B #\\ 1", "Answer: 0#\\1."),
    _constraint(
        "#\\ @P",
        "The formula P is false.",
        "#\\ X in 1..3",
        "Answer: #\\X in 1..3.\n  provided X in inf..0\\/4..sup.",
    ),
    _constraint(
        "zcompare(@Order, @X, @Y)",
        "Order is `<`, `=` or `>`, as the integer X is to Y. Any of them may be unknown.",
        "X in 1..2, zcompare(Order, X, 5)",
        "Answer: X in 1..2, zcompare(<, X, 5).\n  provided X in 1..2.",
    ),
    _constraint(
        "all_different(@Xs)",
        "No two of Xs are equal. A value is removed from the others once a variable has it.",
        "X in 1..2, all_different([X, 1])",
        "Answer: 2 in 1..2, all_different([2, 1]).",
    ),
    _constraint(
        "all_distinct(@Xs)",
        "No two of Xs are equal. This is kept arc consistent, so it removes more, at more cost.",
        "[X, Y, Z] ins 1..2, all_distinct([X, Y, Z])",
        "No.",
    ),
    _constraint(
        "sum(@Xs, @Relation, @Expression)",
        "The sum of Xs stands in Relation, such as `#=`, to Expression.",
        "sum([1, X, 3], #=, 10)",
        "Answer: sum([1, 6, 3], #=, 10).",
    ),
    _constraint(
        "scalar_product(@Factors, @Xs, @Relation, @Expression)",
        "The sum of each of Xs times its integer factor stands in Relation to Expression.",
        "scalar_product([2, 3], [X, 2], #=, 10)",
        "Answer: scalar_product([2, 3], [2, 2], #=, 10).",
    ),
    _constraint(
        "element(@N, @Xs, @X)",
        "X is item N of Xs, counted from 1. This is kept arc consistent.",
        "element(N, [10, 20, 30], 20)",
        "Answer: element(2, [10, 20, 30], 20).",
    ),
    _constraint(
        "tuples_in(@Tuples, @Rows)",
        "Each list in Tuples is one of Rows, which are lists of integers. This is kept arc\n"
        "consistent.",
        "tuples_in([[X, 3]], [[1, 2], [2, 3]])",
        "Answer: tuples_in([[2, 3]], [[1, 2], [2, 3]]).",
    ),
    _constraint(
        "global_cardinality(@Xs, @Pairs)",
        "Pairs is a list of `Value-Count`. Each of Xs is one of the values, and each value occurs\n"
        "Count times.",
        "global_cardinality([1, X, Y], [1-1, 2-N])",
        "Answer: global_cardinality([1, 2, 2], [1-1, 2-2]).",
    ),
    _constraint(
        "chain(@Xs, @Relation)",
        "Each of Xs stands in Relation, such as `#<`, to the next.",
        "chain([1, X, 3], #<)",
        "Answer: chain([1, 2, 3], #<).",
    ),
    _constraint(
        "circuit(@Successors)",
        "Item N of the list is the node after node N, on one cycle through all the nodes.",
        "circuit([2, X, Y])",
        "Answer: circuit([2, 3, 1]).",
    ),
]


@builtin("labeling(+Options:list, +Xs:list)", many=True)
def labeling_(context: Context, options: list[Term], items: list[Term]) -> Iterable[bool]:
    """Give each of Xs a value, in every way that the constraints allow. Domains must be finite.

    Options is a list. Of each kind, the first is the default:

    - The next variable: `leftmost`; `ff`, with the smallest domain; `ffc`, the same, and then in
      the most constraints; `min`, with the least lower bound; `max`, with the greatest upper one.
    - The order of values: `up` or `down`.
    - The choice: `step`, between `X = V` and `X #\\= V`; `enum`, among all the values; `bisect`,
      between the halves of the domain.
    - `min(Expression)` or `max(Expression)` gives the solutions in order, the best first.

    cilog: ?- use_module(library(clpfd)).
    cilog: ?- X in 1..3, labeling([down], [X]).
    Answer: 3 in 1..3, labeling([down], [3]).
    Answer: 2 in 1..3, labeling([down], [2]).
    Answer: 1 in 1..3, labeling([down], [1]).
    """
    chosen, operands = labeling.read_options(options), [*map(read_operand, items)]
    if Var not in map(type, operands) and not chosen.objectives:
        if observer := context.bindings.state.get(Observer):
            observer.labelled(_store(context), is_solved=True)
        return [True]
    labeling.check_finite(store := _store(context), operands)
    return labeling.solutions(store, operands, chosen)


@builtin("label(+Xs:list)", many=True)
def label(context: Context, items: list[Term]) -> Iterable[bool]:
    """The same as `labeling([], Xs)`.

    cilog: ?- use_module(library(clpfd)).
    cilog: ?- X in 1..2, label([X]).
    Answer: 1 in 1..2, label([1]).
    Answer: 2 in 1..2, label([2]).
    """
    found: Iterable[bool] = labeling_.function(context, [], items)
    return found


@builtin("indomain(@X)", many=True)
def indomain(context: Context, item: Term) -> Iterable[bool]:
    """The same as `label([X])`.

    cilog: ?- use_module(library(clpfd)).
    cilog: ?- X in 1..2, indomain(X).
    Answer: 1 in 1..2, indomain(1).
    Answer: 2 in 1..2, indomain(2).
    """
    found: Iterable[bool] = labeling_.function(context, [], [item])
    return found


def _domain(context: Context, term: Term) -> Domain:
    return _store(context).domain(read_operand(term))


@builtin("fd_var(@X)")
def fd_var(context: Context, term: Term) -> bool:
    """X is an unbound variable that has a domain.

    cilog: ?- use_module(library(clpfd)).
    cilog: ?- fd_var(X).
    No.
    """
    return type(term) is Var and term in _store(context).domains


@builtin("fd_dom(@X, -Domain)")
def fd_dom(context: Context, term: Term) -> Term:
    """Domain is what is now left of X's domain.

    cilog: ?- use_module(library(clpfd)).
    cilog: ?- X #> 3, fd_dom(X, Domain).
    Answer: X#>3, fd_dom(X, 4..sup).
      provided X in 4..sup.
    """
    return domain_term(_domain(context, term))


@builtin("fd_inf(@X, -Low)")
def fd_inf(context: Context, term: Term) -> Term:
    """Low is the least value that X can now have, or `inf`.

    cilog: ?- use_module(library(clpfd)).
    cilog: ?- X #> 3, fd_inf(X, Low).
    Answer: X#>3, fd_inf(X, 4).
      provided X in 4..sup.
    """
    return bound_term(_domain(context, term)[0])


@builtin("fd_sup(@X, -High)")
def fd_sup(context: Context, term: Term) -> Term:
    """High is the greatest value that X can now have, or `sup`.

    cilog: ?- use_module(library(clpfd)).
    cilog: ?- X #< 3, fd_sup(X, High).
    Answer: X#<3, fd_sup(X, 2).
      provided X in inf..2.
    """
    return bound_term(_domain(context, term)[-1] - 1)


@builtin("fd_size(@X, -Size)")
def fd_size(context: Context, term: Term) -> Term:
    """Size is how many values X can now have, or `sup`.

    cilog: ?- use_module(library(clpfd)).
    cilog: ?- X in 1..3, fd_size(X, Size).
    Answer: X in 1..3, fd_size(X, 3).
      provided X in 1..3.
    """
    return bound_term(size(_domain(context, term)))
