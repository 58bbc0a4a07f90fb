"""The `why` dialog, which climbs from a goal through the rules that need it."""

from cilog.engine.query import Query
from cilog.explain.how import how_dialog, number_in, out_of_range, rule_lines
from cilog.explain.proof_text import LONGEST_GOAL
from cilog.explain.purpose import Purpose, purposes_of
from cilog.session.command import Conversation
from cilog.session.dialog import Dialog, Leave, Prompt, line, table, unknown_reply
from cilog.syntax.printer import format_term

WHY_PROMPT = Prompt("   [Number,why,help,ok]: ", ("why", "help", "ok"))
HELP = (
    ("why.", "show the rule that needs this rule's head"),
    ("1.", "show how an earlier goal was proved; the starred number goes back down"),
    ("ok.", "go back to the question"),
)


def why_dialog(conversation: Conversation, query: Query) -> Dialog[Leave]:
    """Explain the goal at which a query has stopped. PROMPT means that the user gave it up."""
    purposes, level = purposes_of(query), 0
    while level >= 0:
        purpose = purposes[level]
        yield line("\n".join(_lines(purpose)))
        reply = yield WHY_PROMPT
        number = number_in(reply)
        if number is None:
            if reply.choice == "ok":
                break
            if reply.choice != "why":
                yield table(HELP) if reply.choice == "help" else unknown_reply(reply)
            elif level + 1 < len(purposes):
                level += 1
            else:
                yield line("   This was the original query.")
        elif not 1 <= number <= len(purpose.body):
            yield out_of_range(number, len(purpose.body))
        elif number - 1 == purpose.current:
            level -= 1
        elif number - 1 > purpose.current:
            yield line("   You can't trace this, as it hasn't been proved.")
        elif (yield from how_dialog(conversation, purpose.body[number - 1])) is Leave.PROMPT:
            return Leave.PROMPT
    return Leave.OK


def _lines(purpose: Purpose) -> list[str]:
    goal = format_term(purpose.body[purpose.current].term, limit=LONGEST_GOAL)
    rule = rule_lines(purpose.head, purpose.body, purpose.current)
    return [f"   {goal} is used in the rule ", *rule]
