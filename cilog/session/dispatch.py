"""Runs what is typed at the top prompt, or says what it should have been."""

from cilog.errors import ProgramError
from cilog.session.command import Conversation
from cilog.session.dialog import Dialog, Request
from cilog.session.statements import refusal
from cilog.session.wording import sentence
from cilog.syntax import diagnostics, lint
from cilog.syntax.printer import format_term
from cilog.terms.model import Var, has_functor, is_callable

ANSWER_REPLIES = ("ok", "more", "how")
FILE_ONLY = ("provides", "requires")
FROM_PROLOG = {"halt": "quit", "consult": "load", "make": "reload", "abolish": "clear"}


def run_command(conversation: Conversation, request: Request) -> Dialog[None]:
    """Carry out a command. Raise ProgramError if it is not one."""
    command = conversation.commands.get(request.word or "")
    if command is None:
        raise _not_a_command(conversation, request)
    if request.argument is None and command.needs_argument:
        raise refusal(
            request.typed,
            f"{command.name} needs something after it",
            f'Write "{command.usage}." Type "help {command.name}." for more.',
        )
    if request.argument is not None and not command.takes_argument:
        if request.typed.command is None:
            raise _not_a_command(conversation, request)
        raise refusal(
            request.typed, f"{command.name} takes nothing after it", f"Type: {command.name}."
        )
    if dialog := command.run(conversation, request):
        yield from dialog


def _not_a_command(conversation: Conversation, request: Request) -> ProgramError:
    typed, term = request.typed, request.typed.term
    if typed.command in FILE_ONLY:
        return refusal(typed, f"{typed.command} belongs in a file", f"See: help {typed.command}.")
    if typed.command is not None:
        return ProgramError(diagnostics.unknown_command(typed, list(conversation.commands)))
    if request.choice in ANSWER_REPLIES:
        return refusal(
            typed, f"{request} is a reply to an answer, and none is waiting", "Ask a query first."
        )
    # What was typed is quoted as it stands, so that it can be copied whatever its length.
    written = " ".join(typed.source.text[typed.offset :].split("\n")).strip().removesuffix(".")
    if has_functor(term, ":-", 2):
        written = format_term(lint.from_prolog(typed).term)
    if has_functor(term, "<-", 2) or has_functor(term, ":-", 2):
        return refusal(typed, 'a rule needs "tell" in front', sentence(f"Type: tell {written}"))
    if has_functor(term, "?-", 1):
        return refusal(typed, 'a query starts with "ask"', f"Type: ask {written[2:].strip()}.")
    if not is_callable(term):
        cause = "a word with a capital is a variable, so " if type(term) is Var else ""
        return refusal(typed, f"{cause}this is not a command", 'Type "help." for the commands.')
    offers = [f"To ask it, type: ask {written}."]
    if not (type(term) is tuple and term[0] in ("&", ",", "~", "is", "=", "<", ">")):
        offers.insert(0, f"To add it as a fact, type: tell {written}.")
    if request.word:
        from difflib import get_close_matches

        meant = FROM_PROLOG.get(request.word, request.word)
        near = get_close_matches(meant, conversation.commands, 1, 0.75)
        offers += [f"Or did you mean the command {word}?" for word in near if word != request.word]
    return refusal(typed, "this is not a command", "\n".join(offers))
