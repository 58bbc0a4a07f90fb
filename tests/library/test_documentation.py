"""The help is complete, all its examples are true, and the reference page is current."""

import re
from pathlib import Path

import pytest
from transcripts import ARTICLES, COMMANDS, Kind, Screen

from cilog.frontends.reference import reference_page
from cilog.standard import standard_library

DOCUMENTED = standard_library().documentation()
HELP = {
    **{entry.signature: entry.text for entry in DOCUMENTED},
    **{f"{name} (command)": command.help for name, command in COMMANDS.items()},
    **{f"{name} (article)": str(text) for name, text in ARTICLES.items()},
}


def every_answer(screen, query, typed=()):
    """Return what a query shows as the help does: with no prompts, and with a bare No."""
    start = len(screen.messages)
    screen.type(query, *typed)
    while "more" in screen.session.prompt:
        screen.type("more.")
    screen.messages[start:] = [
        message for message in screen.messages[start:] if message.kind in (Kind.ANSWER, Kind.OUTPUT)
    ]
    return screen.shown(start) or "No.\n"


@pytest.mark.parametrize("topic", [topic for topic in HELP if "\ncilog: " in HELP[topic]])
def test_example_is_what_the_prompt_shows(topic):
    screen, errors = Screen(), []
    screen.watch = lambda message: message.kind is Kind.ERROR and errors.append(message.text)
    for exchange in HELP[topic].split("\ncilog: ")[1:]:
        typed, _, expected = exchange.partition("\n")
        if typed.startswith(("ask ", "?- ")) and expected:
            lines = re.findall(r"^\|: (.*)", expected, re.MULTILINE)  # which the program reads
            expected = re.sub(r"\|: .*\n", "", expected)
            shown = every_answer(screen, typed, lines)
            assert re.sub(r"[\d.]+(?= CPU seconds)", "...", shown).strip() == expected.strip()
            assert screen.session.prompt == "cilog: ", "the search was cut off"
        else:
            assert expected.strip() in screen.type(typed)
    assert not errors


@pytest.mark.parametrize("entry", DOCUMENTED, ids=lambda entry: entry.signature)
def test_a_predicate_has_a_description_and_an_example_that_uses_it(entry):
    description, _, example = entry.text.partition("\n\ncilog: ")
    assert description and entry.key[0] in example


def test_every_public_predicate_is_documented_and_defined():
    everywhere = [entry.key for entry in DOCUMENTED if not (entry.library or entry.language)]
    assert set(everywhere) == set(standard_library().public_keys())
    screen = Screen()
    screen.type("tell move(a, b).")  # which neighbors/2 is made from
    for name, arity in everywhere:
        if name in (",", "\\+", "!"):  # which a CILog clause cannot hold
            continue
        quoted = name.replace("\\", "\\\\")
        arguments = f"({', '.join(['true'] * arity)})" if arity else ""
        screen.type(f"tell uses <- '{quoted}'{arguments}.")
    assert "Warning" not in screen.type("check.")
    assert not screen.said(Kind.ERROR)


def test_reference_page_is_current():
    page = Path(__file__).parents[2] / "docs" / "builtins.md"
    repair = "run: python -m cilog.frontends.reference > docs/builtins.md"
    assert page.read_text(encoding="utf-8") == reference_page(), repair
