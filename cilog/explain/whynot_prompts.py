"""The prompts of `whynot`, and its remarks on goals that need no search."""

from collections.abc import Sequence

from cilog.engine.askables import Reply, Value
from cilog.explain.mismatch import shown
from cilog.session.dialog import Dialog, Leave, Prompt, line, table, unknown_reply
from cilog.session.messages import Message
from cilog.terms.model import (
    Term,
)
from cilog.terms.unify import unifiable
from cilog.terms.walk import identical

TRACE_CHOICES = ("yes", "no", "up", "ok", "help")
RULE_PROMPT = Prompt("    Trace this rule? [yes,no,up,help]: ", TRACE_CHOICES)
GOAL_PROMPT = Prompt("    Trace this goal? [yes,no,up,help]: ", TRACE_CHOICES)
TRACE_HELP = (
    ("yes.", "this should have succeeded: look inside it"),
    ("no.", "this is right to fail: go on to the next"),
    ("up.", "go back to the rule that led here"),
    ("ok.", "leave whynot"),
)
PROOF_PROMPT = Prompt(
    "   Should this answer lead to a successful proof? [yes,no,debug,help]: ",
    ("yes", "no", "debug", "up", "ok", "help"),
)
PROOF_HELP = (
    ("yes.", "this answer is the right one: go on to the goals after it"),
    ("no.", "it is true, but not the one that is needed: look for another"),
    ("debug.", "it should be false: show how it was proved"),
    ("up.", "go back to the rule that led here"),
    ("ok.", "leave whynot"),
)


class Left(Exception):
    """The user has left the whole dialog."""

    def __init__(self, leave: Leave) -> None:
        self.leave = leave


def choice_at(said: str, prompt: Prompt, choices: Sequence[tuple[str, str]]) -> Dialog[str]:
    """Repeat a line and a prompt until the reply is one that moves on."""
    while True:
        yield line(said)
        reply = yield prompt
        if reply.choice == "ok":
            raise Left(Leave.OK)
        if reply.choice in prompt.choices and reply.choice != "help":
            return str(reply.choice)
        yield table(choices) if reply.choice == "help" else unknown_reply(reply)


def is_undecided(difference: Term) -> bool:
    return unifiable(difference[1], difference[2]) and not identical(difference[1], difference[2])


def difference_lines(goal: Term, waits: bool) -> Dialog[None]:
    if identical(goal[1], goal[2]):
        yield line(f"   {shown(goal)} fails as they are identical.")
    elif is_undecided(goal) and waits:
        yield line(f"   {shown(goal)} waits, and fails only if they become identical.")
    elif is_undecided(goal):
        yield line(f"   {shown(goal)} fails as they can unify. dif/2 would wait for their values.")
    else:
        yield line(f"   {shown(goal)} succeeds as they can never unify.")


def told(goal: Term, reply: Reply | Value | None) -> str:
    if isinstance(reply, Value):
        return f"You told me {shown(goal[1])} is {shown(reply.term)}."
    if reply is None:
        return f"{shown(goal)} is askable, and no reply is remembered."
    return f"You told me {shown(goal)} is {'true' if reply is Reply.YES else 'false'}."


def cut_off(goal: Term) -> Message:
    return line(f"   {shown(goal)} fails because of the depth-bound.")
