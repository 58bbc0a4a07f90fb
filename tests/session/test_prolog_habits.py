import pytest
from transcripts import Kind, Screen


@pytest.mark.parametrize(
    ("query", "advice"),
    [("not(a = b)", "~p(X)"), ("dif(a, b)", "X \\= Y"), ("assertz(p)", "cannot change")],
)
def test_a_prolog_predicate_gets_its_cilog_form(query, advice):
    screen = Screen()
    screen.type(f"ask {query}.")
    assert advice in screen.said(Kind.WARNING)[0]


@pytest.mark.parametrize(("typed", "command"), [("halt.", "quit"), ("consult(family).", "load")])
def test_a_prolog_command_gets_its_cilog_name(typed, command):
    screen = Screen()
    screen.type(typed)
    assert f"did you mean the command {command}?" in screen.said(Kind.ERROR)[0]
