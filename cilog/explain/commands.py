"""Commands that show and explain what a query does."""

from __future__ import annotations

from cilog.engine.outcomes import Answer, BoundReached
from cilog.explain.ask import answer_query, next_outcome, verdict
from cilog.explain.proof import proof_of, tree_message
from cilog.session import statements
from cilog.session.command import SessionState, command
from cilog.session.dialog import Dialog, Request, line
from cilog.session.loops import cut_off_lines
from cilog.session.messages import format_key, listed
from cilog.session.runs import END, MAX_RUNS, STILLS, Format, Moment
from cilog.session.statements import file_name_of, refusal
from cilog.syntax.literals import format_atom
from cilog.terms.model import Key, Term, has_functor, operands


@command("show QUERY")
def show(state: SessionState, request: Request) -> Dialog[None]:
    """Ask a query, and show the steps that lead to each answer.

    For a search, native or in your own clauses, a step is the frontier and the path being
    considered. A query with no search in it shows its proof. For example:
        show psearch([[a]], Path).
    """
    from cilog.explain.show import watched

    return answer_query(state, statements.goal_of(request.statement), watched)


@command("draw FILE")
def draw(state: SessionState, request: Request) -> Dialog[None]:
    """Draw the last "show" in an .html, .svg, .tex or .dot file, or as a table in .md or .csv.

    The page steps forwards and backwards. An .svg or a .tex, which is TikZ, is a still of the
    last step, of step(N), or with "blank" of the problem alone. "table" makes a .tex a table.
    Add a number to put the last few side by side:
        draw 'search.svg'.
        draw 'both.html', 2.
        draw 'slide.tex', step(3).
    """
    file, *rest = operands(request.argument, ",")
    name, recent = file_name_of(request.statement, file), state.recent
    form, count, moment = _drawing(request, name, rest)
    if len(recent.runs) < count:
        message = f"only {len(recent.runs)} of the {count} runs" if recent.runs else "nothing"
        verb = "have" if len(recent.runs) > 1 else "has"
        raise refusal(request.typed, f"{message} {verb} been shown", 'Type "show QUERY." first.')
    recent.write(name, form, count, state.workspace.folder, moment)
    yield line(f"Wrote {name}.")


def _drawing(request: Request, name: str, options: list[Term]) -> tuple[Format, int, Moment]:
    """Return the format, the number of runs and the moment that `draw` is asked for."""
    if (form := Format.of(name)) is None:
        message = "a picture's name ends in .html, .svg, .tex or .dot, and a table's in .md or .csv"
        raise refusal(request.typed, message, "For example: draw 'search.html'.")
    counts, moments = list[int](), list[Moment]()
    for option in options:
        word = option if type(option) is str else None
        if word == "table" and Format.TABLE.fits(name):
            form = Format.TABLE
        elif word == "blank":
            moments.append(Moment(is_blank=True))
        elif has_functor(option, "step", 1) and type(option[1]) is int and option[1] >= 0:
            moments.append(Moment(option[1]))
        elif type(option) is int and 1 <= option <= MAX_RUNS and not counts:
            counts.append(option)
        else:
            message = f"after the file comes a number of runs, from 1 to {MAX_RUNS}"
            repair = "For example: draw 'both.html', 2.\nA .tex also takes step(N), blank or table."
            raise refusal(request.typed, message, repair)
    if len(moments) > (form in STILLS):
        message = "only an .svg or a .tex picture can be blank or at a step, and not both"
        raise refusal(request.typed, message, "For example: draw 'slide.tex', step(3).")
    return form, counts[0] if counts else 1, moments[0] if moments else END


@command("proof [QUERY]")
def proof(state: SessionState, request: Request) -> Dialog[None]:
    """Show the first proof of a query as a tree, with the line of each clause.

    With no query, it takes the last one asked. After an answer, "proof." shows that
    answer's proof, and "how." walks through it a rule at a time.
    """
    goal = state.last_query
    if request.argument is not None:
        goal = state.last_query = statements.goal_of(request.statement)
    if goal is None:
        raise refusal(request.typed, "no query has been asked", "Type: proof QUERY.")
    query = state.query(goal)
    if outcome := (yield from next_outcome(state, query)):
        yield from verdict(state.workspace, goal, outcome)
        if isinstance(outcome, Answer):
            yield tree_message(proof_of(query))


@command("explain [QUERY]")
def explain(state: SessionState, request: Request) -> Dialog[None]:
    """Say why a query fails; alone, the last query.

    It names the goal that got furthest, the clause that it is in, and what did not match.
    To choose for yourself which rules to look into, use whynot.
    """
    from cilog.explain.failure import account_lines, account_of

    workspace, goal = state.workspace, _query_of(state, request)
    query = workspace.prover.quiet_query(goal, language=state.language_of(goal))
    if outcome := (yield from next_outcome(state, query)):
        lines = account_lines(account_of(query, outcome, workspace.suggestion, state.hypotheses))
        if isinstance(outcome, BoundReached):
            lines += cut_off_lines(outcome)[1:]
        yield line("\n".join(lines))


@command("whynot [QUERY]")
def whynot(state: SessionState, request: Request) -> Dialog[None]:
    """Step through the rules for a query that fails; alone, the last query.

    Reply "yes." to a rule that should have worked, and "no." to pass it by.
    "up." goes back a rule, and "ok." leaves.
    """
    goal = _query_of(state, request)
    yield from state.whynot(state, goal, state.workspace.prover.bound, state.language_of(goal))


def _query_of(state: SessionState, request: Request) -> Term:
    if request.argument is not None:
        return statements.goal_of(request.statement)
    if state.last_query is None:
        raise refusal(
            request.typed,
            "no query has been asked yet",
            f"Ask one first, or name it: {request.word} parent(X, bob).",
        )
    return state.last_query


@command("trace [on|off|NAME]", is_lasting=True)
def trace(state: SessionState, request: Request) -> Dialog[None]:
    """Show each call, exit, redo and failure of the queries that follow.

    "trace on." shows every predicate, and "trace off." none. To see only some, name them:
        trace choose/3, psearch.
    """
    argument = request.argument
    if type(argument) is str and argument in ("on", "off"):
        state.traced = frozenset() if argument == "on" else None
    elif argument is not None:
        named = [_predicate(part, request) for part in operands(argument, ",")]
        state.traced = frozenset(named)
        workspace = state.workspace
        keys = [*workspace.own_keys(), *workspace.library.public_keys()]
        known = {*keys, *(name for name, _ in keys)}
        for unknown in (one for one in named if one not in known):
            yield line(f"Nothing defines {_written(unknown)} yet.")
    yield line(_setting(state.traced))


def _predicate(term: Term, request: Request) -> str | Key:
    if type(term) is str:
        return term
    if key := statements.indicator_of(term):
        return key
    raise refusal(
        request.typed,
        "trace takes on, off, or the names of predicates",
        "For example: trace choose/3, psearch.",
    )


def _setting(traced: frozenset[str | Key] | None) -> str:
    if traced is None:
        return "Tracing is off."
    return f"Tracing {listed(sorted(map(_written, traced))) or 'every predicate'}."


def _written(predicate: str | Key) -> str:
    return format_atom(predicate) if isinstance(predicate, str) else format_key(predicate)
