"""The dialogs `how`, which walks down a proof, and `why`, which climbs from a goal to the query."""

from collections.abc import Sequence

from cilog.engine.delay import opened
from cilog.engine.query import Query
from cilog.explain.proof import (
    MAX_PROOF_GOAL_LENGTH,
    OpenRule,
    ProofNode,
    Reason,
    open_rules,
    tree_message,
)
from cilog.session.command import SessionState
from cilog.session.dialog import Dialog, Leave, Prompt, Request, line, table, unknown_reply
from cilog.session.messages import Message
from cilog.syntax.printer import format_term
from cilog.terms.clause import Language
from cilog.terms.model import Term, Var, deref, has_functor, new_var, split_list
from cilog.terms.walk import copy

_REPLIES = ("up", "retry", "ok", "prompt", "proof", "help")
RULE_PROMPT = Prompt("   How? [Number,up,retry,ok,prompt,help]: ", _REPLIES)
LIST_PROMPT = Prompt("   How? [Number,up,whynot,ok,prompt,help]: ", (*_REPLIES, "whynot"))
HELP = (
    ("1.", "show how the goal with this number was proved"),
    ("up.", "go back to the rule that used this one"),
    ("proof.", "show the whole proof from here down, as a tree"),
    ("retry.", "look for another proof of the query"),
    ("ok.", "stop looking at this proof"),
    ("prompt.", "give up the query"),
)
LIST_HELP = (("whynot.", "examine the goal, to find out why an item is missing"),)
LEAVES = {
    Reason.FACT: "{} is a fact",
    Reason.BUILTIN: "{} is built-in.",
    Reason.ASSUMED: "{} is assumed.",
    Reason.TOLD: "You told me {} is true.",
    Reason.DECIDED: "{} was not proved: you let it succeed.",
    Reason.WAITING: "{} is waiting for its variables to have values.",
    Reason.NEGATION: "{} finitely failed. You can examine the search space.",
}
WAYS_OUT = {"retry": Leave.RETRY, "ok": Leave.OK, "prompt": Leave.PROMPT}
WHY_PROMPT = Prompt("   [Number,why,help,ok]: ", ("why", "help", "ok"))
WHY_HELP = (
    ("why.", "show the rule that needs this rule's head"),
    ("1.", "show how an earlier goal was proved; the starred number goes back down"),
    ("ok.", "go back to the question"),
)


def how_dialog(state: SessionState, proof: ProofNode) -> Dialog[Leave]:
    """Let the user explore a proof, and return the way they left it."""
    path = [proof]
    while path:
        proof = path[-1]
        if proof.reason is Reason.COLLECTED or proof.children:
            step = yield from _visit(state, proof)
        else:
            step = yield from _leaf(state, proof)
        if isinstance(step, ProofNode):
            path.append(step)
        elif step is Leave.UP:
            path.pop()
        else:
            return step
    return Leave.UP


def rule_lines(head: ProofNode, body: Sequence[ProofNode], starred: int | None = None) -> list[str]:
    """Return a rule with the goals of its body numbered."""
    names: dict[Var, str] = {}
    neck = ":-" if body and body[0].language is Language.PROLOG else "<-"
    return [f"   {_shown(head.term, names)} {neck}"] + [
        f"   {'**' if index == starred else '  '} {index + 1}: {_shown(goal.term, names)}"
        for index, goal in enumerate(body)
    ]


def number_in(reply: Request) -> int | None:
    """Return the N of `N.` or `how N.`"""
    return reply.argument if reply.word == "how" and type(reply.argument) is int else reply.number


def out_of_range(number: int, count: int) -> Message:
    return line(f"Number out of range: {format_term(number)}. Use number in range: [1,{count}].")


def _visit(state: SessionState, proof: ProofNode) -> Dialog[ProofNode | Leave]:
    is_list, children = proof.reason is Reason.COLLECTED, proof.children
    while True:
        yield line("\n".join(_list_lines(proof) if is_list else rule_lines(proof, children)))
        reply = yield LIST_PROMPT if is_list else RULE_PROMPT
        if (number := number_in(reply)) is not None:
            if 1 <= number <= len(children):
                return children[number - 1]
            yield out_of_range(number, len(children))
        elif reply.choice == "up":
            return Leave.UP
        elif reply.choice in WAYS_OUT:
            return WAYS_OUT[reply.choice]
        elif reply.choice == "proof":
            yield tree_message(proof)
        elif reply.choice == "whynot" and is_list:
            left = yield from state.whynot(
                state, _collected_goal(proof), proof.bound, proof.language
            )
            if left is not Leave.UP:
                return left
        elif reply.choice == "help":
            yield table(HELP + LIST_HELP * is_list)
        else:
            yield line(f'Illegal Command: {reply}   Type "help." for help.')


def _leaf(state: SessionState, proof: ProofNode) -> Dialog[Leave]:
    if proof.term == "!":
        yield line("   ! is the cut: it commits to this clause, and to the answers before it.")
        return Leave.UP
    if proof.reason is not Reason.NEGATION:
        yield line("   " + LEAVES[proof.reason].format(_shown(proof.term)))
        return Leave.UP
    negated = opened(copy(proof.term[1]))
    yield line("   " + LEAVES[proof.reason].format(_shown(negated)))
    return (yield from state.whynot(state, negated, proof.bound, proof.language))


def _collected_goal(proof: ProofNode) -> Term:
    goal = deref(proof.term[2])
    while has_functor(goal, "^", 2):
        goal = deref(goal[2])
    return copy(goal)


def _list_lines(proof: ProofNode) -> list[str]:
    names: dict[Var, str] = {}
    *call, result = proof.term
    variable = new_var("List")
    opening = f"   The call {_shown((*call, variable), names)} returned with {names[variable]}"
    items = split_list(result)[0]
    return [f"{opening} containing{'' if items else ' nothing'}"] + [
        f"     {number}: {_shown(item, names)}" for number, item in enumerate(items, 1)
    ]


def _shown(term: Term, names: dict[Var, str] | None = None) -> str:
    return format_term(term, names, limit=MAX_PROOF_GOAL_LENGTH)


def why_dialog(state: SessionState, query: Query) -> Dialog[Leave]:
    """Explain the goal at which a query has stopped. PROMPT means that the user gave it up."""
    rules, level = open_rules(query), 0
    while level >= 0:
        used_in = rules[level]
        yield line("\n".join(_use_lines(used_in)))
        reply = yield WHY_PROMPT
        number = number_in(reply)
        if number is None:
            if reply.choice == "ok":
                break
            if reply.choice != "why":
                yield table(WHY_HELP) if reply.choice == "help" else unknown_reply(reply)
            elif level + 1 < len(rules):
                level += 1
            else:
                yield line("   This was the original query.")
        elif not 1 <= number <= len(used_in.body):
            yield out_of_range(number, len(used_in.body))
        elif number - 1 == used_in.current:
            level -= 1
        elif number - 1 > used_in.current:
            yield line("   You can't trace this, as it hasn't been proved.")
        elif (yield from how_dialog(state, used_in.body[number - 1])) is Leave.PROMPT:
            return Leave.PROMPT
    return Leave.OK


def _use_lines(used_in: OpenRule) -> list[str]:
    goal = format_term(used_in.body[used_in.current].term, limit=MAX_PROOF_GOAL_LENGTH)
    rule = rule_lines(used_in.head, used_in.body, used_in.current)
    return [f"   {goal} is used in the rule ", *rule]
