"""Says which constraint made a goal fail, for `explain`."""

from typing import NamedTuple

from cilog.session.messages import listed
from cilog.subjects.csp.fd.changes import Choice, Wipeout, representative
from cilog.subjects.csp.fd.domains import INTEGERS, Domain, domain_term, size
from cilog.subjects.csp.fd.store import Constraint, Store
from cilog.subjects.csp.network_view import counted
from cilog.syntax.printer import format_term
from cilog.terms.model import Term, Var, deref
from cilog.terms.walk import identical, variables

MAX_GIVEN = 6  # variables whose domains are listed
MAX_TERM_CHARS = 100


class Conflict(NamedTuple):
    """A failed propagation. `domains` are as they stood just before the failure."""

    cause: Constraint | Choice
    culprit: Constraint | None  # None if the cause itself was outside a domain
    emptied: Term
    domains: dict[Var, Domain]
    aliases: dict[Var, Var]


class Objector:
    """Observes a store, and leaves in the bindings an objection to the goal that is running."""

    def began(self, store: Store, cause: Constraint | Choice) -> None:
        self._cause = cause

    def narrowed(self, store: Store, variable: Var, old: Domain, new: Domain) -> None:
        pass

    def ended(self, store: Store, wipeout: Wipeout | None) -> None:
        if wipeout is None:
            return
        if isinstance(objection := store.bindings.objection, _Objection):
            objection.count += 1
            return
        culprit, emptied = store.active, wipeout.variable
        domains = {v: store.domain(v) for v in _constrained(culprit.goal, store)} if culprit else {}
        if emptied and not culprit:
            domains[emptied] = store.domains[emptied]
        aliases = {variable: representative(variable) for variable in domains}
        conflict = Conflict(self._cause, culprit, emptied, domains, aliases)
        store.bindings.objection = _Objection(conflict)

    def tied(self, store: Store, selection: str, best: list[Var]) -> None:
        pass

    def labelled(self, store: Store, is_solved: bool, cost: int | None = None) -> None:
        if isinstance(objection := store.bindings.objection, _Objection):
            objection.is_search = True


def _constrained(term: Term, store: Store) -> list[Var]:
    """Return the variables of a term that have had a domain, though they may be bound by now."""
    found, parts = [], [term]
    for part in parts:
        if type(part) is Var:
            found += [part] if part in store.domains else []
            parts.append(part.ref)
        elif type(part) is tuple or type(part) is list:
            parts += part
    return found


class _Objection:
    """The first conflict that a goal met, and how many it met in all."""

    def __init__(self, first: Conflict) -> None:
        self.first, self.count, self.is_search = first, 1, False

    def __call__(self, goal: Term) -> str:
        """Word it, with the bindings as they were when the goal was called."""
        names: dict[Var, str] = {}
        format_term(goal, names, limit=MAX_TERM_CHARS)  # so that they are named as in the goal

        def text(term: Term) -> str:
            return format_term(term, names, limit=MAX_TERM_CHARS)

        cause, culprit, emptied, domains, aliases = self.first
        made = cause.goal
        if culprit is None:
            allowed = f" in {text(domain_term(domains[emptied]))}" if emptied else ""
            if type(deref(made[2])) is Var:
                return f"It needs {text(made)}, but those two have no value in common."
            return f"It needs {text(made)}, but {text(made[1])} must be an integer{allowed}."
        own = [variable for variable in variables(culprit.goal) if variable in domains]
        # A variable that the goal has bound to another is known by the name that it had.
        emptied = next((v for v in own if aliases[v] is emptied), None)
        verdict = f"leaves no value for {text(emptied)}" if emptied else "cannot hold"
        own = [variable for variable in own if domains[variable] != INTEGERS]
        given = [text(_state(v, domains[v])) for v in own[:MAX_GIVEN]]
        given += ["others"] * (len(own) > MAX_GIVEN)
        verdict += f", given {listed(given)}." if given else "."
        if culprit is cause and identical(made, goal):
            return f"It {verdict}"
        verdict = f"the constraint {text(culprit.goal)} {verdict}"
        if self.is_search:
            return (
                f"Every choice fails, at {counted(self.count, 'dead end')}. At the first, {verdict}"
            )
        after = "" if culprit is cause or identical(made, goal) else f", through {text(made)}"
        return f"Once it is propagated{after}, {verdict}"


def _state(variable: Var, domain: Domain) -> Term:
    if size(domain) == 1:
        return ("=", variable, domain[0])
    return ("in", variable, domain_term(domain))
