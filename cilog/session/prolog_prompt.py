"""The `?-` prompt, at which whatever is not a command or a reply is a Prolog query."""

import re
from collections.abc import Iterator

from cilog.errors import Source
from cilog.session.dialog import Request
from cilog.session.repl import INPUT, Session
from cilog.syntax import parser
from cilog.syntax.lexer import is_functor, scan_statement
from cilog.syntax.statements import Statement
from cilog.terms.model import has_functor

PROLOG_PROMPT = "?- "
MORE_CHOICES = ("more", "ok", "how", "proof")
# What a line stands for when an answer is waiting.
_KEYS = {";": "more.", "n": "more.", "": "ok.", ".": "ok."}
_HABITS = {"make.": "reload.", "notrace.": "trace off.", "trace.": "trace on."}
BANNER = (
    "cilog, answering as Prolog does. After an answer, ; finds another and how. explains it.\n"
    'Type "[FILE]." to load a program, "help." for the commands, or "halt." to leave.'
)


class PrologSession(Session):
    """A session for someone who is following a Prolog course."""

    banner = BANNER
    top_prompt = PROLOG_PROMPT
    is_prolog = True

    @property
    def offers_more(self) -> bool:
        return self._question is not None and self._question.choices == MORE_CHOICES

    def needs_more(self, text: str) -> bool:
        return not (self.offers_more and text.strip() in _KEYS) and super().needs_more(text)

    def _statements_in(self, text: str) -> Iterator[str | None]:
        for line in re.split(r"\r\n?|\n", text):
            if self.offers_more and not self.pending and line.strip() in _KEYS:
                line = _KEYS[line.strip()]
            elif line.strip() == ";" and not self.pending and self.prompt == PROLOG_PROMPT:
                continue  # a script cannot know that the last answer left no choice
            yield from super()._statements_in(line)

    def _split(self, text: str) -> tuple[list[str], str]:
        return parser.split_statements(text, self.workspace.database.operators)

    def _read(self, text: str) -> list[Statement]:
        if text in _HABITS and not self._defines(text[:-1]):
            text = _HABITS[text]
        if self._is_for_cilog(text):
            return super()._read(text)
        return [
            one if has_functor(one.term, "?-", 1) else one.with_term(("?-", one.term))
            for one in self._read_prolog(Source(INPUT, text.rstrip()))
        ]

    def _is_reply(self, request: Request) -> bool:
        if self.offers_more or self.prompt == PROLOG_PROMPT:
            return self._is_choice(request.choice)
        return super()._is_reply(request)

    def _is_for_cilog(self, text: str) -> bool:
        """Say whether a statement is a command or a reply. The program's own `go.` is neither."""
        first, *rest = scan_statement(text, 0)[0]
        is_asked = self._question and not self.offers_more and self.prompt != PROLOG_PROMPT
        if is_asked and self._question and (self._question.takes_terms or first.type == "NUMBER"):
            return True
        if first.type != "WORD" or not rest:
            return False
        is_known = self._is_choice(first.text) or first.text in self.state.commands
        if rest[0].type == "END":
            is_own = self._defines(first.text) or first.text == "listing"
            is_own = is_own and not self._is_choice(first.text)
            return (is_known or first.text in MORE_CHOICES) and not is_own
        if first.text == "help" and is_functor(first, rest[0]):  # as in `help(append).`
            return ("help", 1) not in self.workspace.database.predicates
        is_infix = rest[0].text in self.workspace.database.operators.infix
        is_operand = len(rest) > 1 and (rest[1].type == "END" or is_functor(*rest[:2]))
        has_argument = not is_functor(first, rest[0]) and (is_operand or not is_infix)
        return has_argument and (is_known or bool(is_asked) or first.text == "how")

    def _defines(self, name: str) -> bool:
        return (name, 0) in self.workspace.database.predicates
