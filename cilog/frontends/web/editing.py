"""What the editor asks as the user types: problems, names to complete, and help on a name."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

from cilog.errors import Diagnostic, ProgramError, Source
from cilog.session.command import SessionState
from cilog.session.locate import ProgramFile
from cilog.session.messages import format_key
from cilog.session.proofread import proofread
from cilog.standard import new_state, new_workspace
from cilog.syntax import files
from cilog.syntax.language import PROLOG_SUFFIXES
from cilog.terms.clause import Language
from cilog.terms.model import Key

Json: TypeAlias = dict[str, Any]

MAX_PROBLEMS = 50
MAX_HELP_CHARACTERS = 600  # of a user's comment and clause
_HEAD = re.compile(r"^[a-z]\w*(?=\(|\s*(?:<-|:-|-->|\.))", re.MULTILINE)
_IMPORT = re.compile(r"library\(([\w/]+)\)")


def problems(state: SessionState, name: str, text: str) -> list[Json]:
    """Return what loading this text would report about it."""
    found: list[Diagnostic] = []
    source = Source(name, text)
    scratch = new_state(new_workspace(lambda output: None, found.append))
    scratch.workspace.database.operators = state.workspace.database.operators
    proofread(scratch, ProgramFile(Path(name).resolve(), name), source)

    def in_utf16(offset: int) -> int:
        return len(text[:offset].encode("utf-16-le", "surrogatepass")) // 2

    placed = [(at, one) for one in found if (at := one.position) and at.source is source]
    return [
        {
            "line": at.line,
            "offset": in_utf16(at.offset),
            "severity": one.severity,
            "message": one.message,
            "repair": one.repair,
            "edit": one.edit
            and {
                "from": in_utf16(one.edit.start),
                "to": in_utf16(one.edit.end),
                "insert": one.edit.text,
            },
        }
        for at, one in sorted(placed, key=lambda pair: pair[0].offset)[:MAX_PROBLEMS]
    ]


def names(state: SessionState, name: str, text: str) -> list[Json]:
    """Return the predicates of the text, of the knowledge base and of the library."""
    own = state.workspace.own_keys()
    arities: dict[str, list[str]] = {head: [] for head in _HEAD.findall(text)}
    is_own = {*arities, *(word for word, _ in own)}
    for word, arity in sorted({*own, *_library_keys(state, text)}):
        arities.setdefault(word, []).append(f"/{arity}")
    return [
        {"name": word, "detail": " ".join(details), "isOwn": word in is_own}
        for word, details in arities.items()
        if word.isidentifier()
    ]


def help_on(state: SessionState, name: str, text: str, word: str) -> str:
    """Return the user's own account of a predicate if there is one, or else the library's."""
    workspace = state.workspace
    for head in _HEAD.finditer(text):
        if head[0] == word:
            return _definition(Source(name, text), head.start())
    for key, predicate in workspace.database.predicates.items():
        first = next(iter(predicate.clauses), None) if key[0] == word else None
        if first and first.source and first.origin.file:
            return _definition(first.source, first.offset)
        if first:
            return f"{format_key(key)} was added at the prompt, or by a program."
    is_prolog = Path(name).suffix.lower() in PROLOG_SUFFIXES
    language = Language.PROLOG if is_prolog else Language.CILOG
    keys = sorted(key for key in _library_keys(state, text) if key[0] == word)
    texts = [workspace.library.help_on(key, language, _IMPORT.findall(text)) for key in keys]
    if not is_prolog and not keys and (command := state.commands.get(word)):
        texts.append(f"{command.usage}.\n{command.help}")
    return "\n\n".join(filter(None, texts))


def decoded(state: SessionState, name: str, content: Any) -> Json:
    """Return the text of a file from the user's disk, which is a JavaScript array of bytes."""
    try:
        return {"text": files.decode(bytes(content), name).text}
    except ProgramError as error:
        return {"error": str(error)}


def _library_keys(state: SessionState, text: str) -> list[Key]:
    return list(state.workspace.library.public_keys(_IMPORT.findall(text)))


def _definition(source: Source, offset: int) -> str:
    """Return a clause's place, the comment above it and its first line."""
    at = source.position(offset)
    above, lines = source.text[:offset].split("\n")[:-1], [at.text]
    while above and above[-1].startswith("%"):
        lines.append(above.pop())
    return f"{at.file}:{at.line}\n" + "\n".join(reversed(lines))[:MAX_HELP_CHARACTERS]


TOPICS: dict[str, Callable[..., object]] = {
    "problems": problems,
    "names": names,
    "help": help_on,
    "decoded": decoded,
}
