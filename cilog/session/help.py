"""Help, completion of half-typed input, and the ways out."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, takewhile
from pathlib import Path
from textwrap import fill, indent

from cilog.session import statements
from cilog.session.command import Command, SessionState, command
from cilog.session.dialog import Dialog, Request, line, table
from cilog.session.locate import bundled_programs, programs_in
from cilog.session.messages import Message, format_key, listed
from cilog.syntax import parser
from cilog.syntax.printer import format_term
from cilog.terms.model import Term, has_functor

WIDTH = 88
ARTICLES = {
    "syntax": """\
  parent(ann, bob).                 a fact; every clause ends with a period
  old(X) <- age(X, A) & A > 80.     a rule: <- is "if", & is "and"
  free(X) <- cell(X) & ~wall(X).    ~ is "cannot be proved"
  ann  'Ann Lee'  42  2.5  "text"   constants
  X  Who  _                         variables; each _ is a new one
  [a, b, c]  [First|Rest]  []       lists
  M is N - 1                        arithmetic happens only in "is" and comparisons
  % to the end of the line          a comment, as is /* this */""",
    "abduction": """\
  assumable ok(Part).               a proof may assume these; its answer lists them
  arbitrary colour(Thing)=Value.    it may assume one value for each thing
  tell false <- lit & dark.         says what cannot be true together
  create_nogoods.  nogoods.         make ask obey the clauses for false; list the result
  abduce QUERY.                     the minimal sets of assumptions that explain a query
  conflicts.                        the minimal sets that prove false
  diagnoses.                        the minimal sets to give up
For an example, type "help doorbell.\"""",
    "prob": """\
  predict QUERY.                    its probability, given the observations
  observe QUERY.  unobserve.        add an observation; take the last one back
  observations.  probs.             list the observations; list the declarations
  explanations.  worlds.            show the cases in which the observations hold
  prob_threshold P.                 drop proofs that are less likely, and give an interval""",
    "advanced": """\
  askable GOAL.                     the user is asked whether it is true
  deterministic GOAL.               only the first proof of each call is kept
  bound N.  strategy NAME.          how deep proofs go, and the order of the search
  explain.  whynot.  trace.  check. find out why a program goes wrong
  prload FILE.  cd FOLDER.          load Prolog; look for files elsewhere
See also "help abduction.", "help prob." and "help builtins.\"""",
    "provides": """\
In a file, "provides NAME." opens a part, which runs to the next one. A knowledge base
holds one part of each name, so loading a part removes the old one, and replaces every
predicate that it defines. The bundled programs use the names problem and strategy.""",
    "requires": """\
In a file, "requires FILE." loads only those parts of FILE that are missing: there is no
part of that name yet, and none of its predicates is defined.""",
}
NAMES_PREDICATES = {"QUERY", "CLAUSE", "GOAL", "NAME"}
NAMING_A_FILE = re.compile(r"(?:^\s*|\.\s+)(\w+)[ (]+('[^'\n]*|[\w/]*)\Z")
PLAIN_WORD = re.compile(r"[a-z]\w*")


def help_topics(state: SessionState) -> list[str]:
    """Return every word that `help` knows."""
    documented = state.workspace.library.documentation()
    names = [*state.commands, "builtins", *ARTICLES, *bundled_programs()]
    return list(dict.fromkeys([*names, *(entry.key[0] for entry in documented)]))


@command("help [TOPIC]")
def help_(state: SessionState, request: Request) -> Dialog[None]:
    """Explain a command, a builtin or a bundled program.

    For example:
        help bound.
        help append.
        help psearch.
    """
    if request.argument is None:
        commands = (one for one in state.commands.values() if one.is_listed)
        yield line("Each command ends with a period.")
        for title, group in groupby(commands, lambda one: state.commands.group_of(one.name)):
            yield line(f"\n{title}:")
            yield table((f"{one.usage}.", one.summary) for one in group)
        yield line('\nTry "help ask.", "help syntax." or "help builtins." for more.')
    elif found := list(_explanations(state, request.argument)):
        yield line("\n\n".join(message.text for message in found))
    else:
        from difflib import get_close_matches

        topic = format_term(request.argument, limit=60)
        near = get_close_matches(topic.partition("/")[0], help_topics(state))
        repair = f"Did you mean {listed(near, 'or')}?" if near else 'Type "help." for the commands.'
        raise statements.refusal(request.typed, f"there is no help on {topic}", repair)


@command("quit")
def quit_(state: SessionState, request: Request) -> None:
    """Leave CILog."""
    state.finished = True


@command("exit", is_listed=False)
def exit_(state: SessionState, request: Request) -> None:
    """Leave CILog, as quit does."""
    state.finished = True


@command("prolog", is_listed=False)
def prolog(state: SessionState, request: Request) -> Dialog[None]:
    """In the original CILog, this returned to the Prolog that it ran in."""
    yield line(
        "This CILog does not run inside Prolog, so there is none to return to.\n"
        'Type "?- Goal." for a Prolog query, or start with "cilog --prolog" for a ?- prompt.'
    )


def _explanations(state: SessionState, topic: Term) -> Iterator[Message]:
    name, arity = topic[1:] if has_functor(topic, "/", 2) else (topic, None)
    if type(name) is tuple and arity is None:
        name, arity = name[0], len(name) - 1
    if type(name) is not str or not (arity is None or type(arity) is int):
        return
    if arity is None:
        yield from _on_word(state, name)
    for entry in state.workspace.library.documentation():
        if entry.key[0] == name and arity in (None, entry.key[1]):
            yield line(f"{entry.signature}\n{indent(entry.text, '  ')}")


def _on_word(state: SessionState, word: str) -> Iterator[Message]:
    if known := state.commands.get(word):
        yield line(f"{known.usage}.\n{indent(known.help, '  ')}")
    if word in ARTICLES:
        yield line(ARTICLES[word])
    if word == "builtins":
        yield _builtins(state)
    if path := bundled_programs().get(word):
        yield line(f"load {word}.\n{indent(_opening_comment(path), '  ')}")


def _builtins(state: SessionState) -> Message:
    topics: dict[str, list[str]] = {}
    for entry in state.workspace.library.documentation():
        topics.setdefault(entry.topic, []).append(format_key(entry.key))
    sections = [
        f"{topic}:\n{indent(fill('  '.join(keys), WIDTH, break_on_hyphens=False), '  ')}"
        for topic, keys in topics.items()
    ]
    return line("\n".join([*sections, 'Type "help NAME." for one of them.']))


def _opening_comment(path: Path) -> str:
    lines = path.read_text(encoding="utf-8").splitlines()
    return "\n".join(text[2:] for text in takewhile(lambda text: text.startswith("%"), lines))


def completions(state: SessionState, typed: str, replies: Iterable[str]) -> list[str]:
    """Return the whole words that the last word of some text could become."""
    if naming := NAMING_A_FILE.search(typed):
        command = state.commands.get(naming[1])
        if command and "FILE" in command.arguments:
            return _files(naming[2], state.workspace.folder)
    _, statement = parser.split_statements(f"{typed}_")  # a period being typed ends nothing yet
    statement = statement[:-1]
    if not statement and typed.rpartition("\n")[2].lstrip().startswith("%"):
        return []
    name, rest = re.findall(r"(\w*)(.*)", statement, re.DOTALL)[0]
    if not rest:
        return _starting(name, [*replies, *sorted(state.commands)])
    command = state.commands.get(name)
    if command is None:
        return []
    word = re.split(r"\W", rest)[-1]
    return _starting(word, _arguments(state, command, word))


def _starting(prefix: str, words: Iterable[str]) -> list[str]:
    return [word for word in dict.fromkeys(words) if word.startswith(prefix)]


def _arguments(state: SessionState, command: Command, typed: str) -> list[str]:
    words = [word for word in command.arguments if word.islower()]
    if "TOPIC" in command.arguments:
        words += sorted(help_topics(state))
    if NAMES_PREDICATES.intersection(command.arguments):
        workspace = state.workspace
        words += sorted(name for name, _ in workspace.own_keys())
        if typed:
            words += sorted(name for name, _ in workspace.library.public_keys())
    return [word for word in words if PLAIN_WORD.fullmatch(word)]


def _files(typed: str, working: Path) -> list[str]:
    """Complete a file's name, in quotes if it needs them or has them."""
    quoted = typed.startswith("'")
    folder, slash, _ = typed.removeprefix("'").rpartition("/")
    names = [folder + slash + name for name in programs_in(working / (folder + slash))]
    names += [] if slash else bundled_programs()
    return [
        name if not quoted and PLAIN_WORD.fullmatch(name) else "'" + name.replace("'", "''") + "'"
        for name in _starting(typed.removeprefix("'"), names)
        # What was typed must be the start of the completion, so no quote can be put before it.
        if quoted or not typed or PLAIN_WORD.fullmatch(name)
    ]
