"""The help is complete, its examples are true, and the reference page is current."""

from pathlib import Path

import pytest

from cilog.frontends.reference import reference_page
from cilog.standard import standard_library
from cilog.syntax.printer import format_term

DOCUMENTED = standard_library().documentation()
# Examples that first load or tell something are run by their topics' tests.
ONE_QUERY = [entry for entry in DOCUMENTED if "\n\ncilog: ask " in entry.text]


@pytest.mark.parametrize("entry", ONE_QUERY, ids=lambda entry: entry.signature)
def test_example_is_what_the_query_gives(kb, entry):
    description, _, example = entry.text.partition("\n\ncilog: ask ")
    query, _, expected = example.partition("\n")
    assert description and entry.key[0] in query
    for answer in kb.answers(query):
        kb.written.append(f"Answer: {format_term(answer.goal)}.\n")
    assert ("".join(kb.written) or "No.\n") == expected + "\n"


def test_every_public_predicate_is_documented_and_defined(kb):
    kb.tell("move(a, b).")  # which neighbors/2 is made from
    assert {entry.key for entry in DOCUMENTED} == set(standard_library().public_keys())
    assert [entry.key for entry in DOCUMENTED if kb.database.meaning(entry.key) is None] == []


def test_reference_page_is_current():
    page = Path(__file__).parents[2] / "docs" / "builtins.md"
    repair = "run: python -m cilog.frontends.reference > docs/builtins.md"
    assert page.read_text(encoding="utf-8") == reference_page(), repair
