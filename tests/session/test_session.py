import pytest
from transcripts import ARTICLES, COMMANDS, Kind, Screen


@pytest.fixture
def screen(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    screen = Screen()
    screen.type("tell p(1).", "tell p(2).")
    return screen


@pytest.mark.parametrize("body", ["d(N-1)", "N > 0 & d(N-1)"])
def test_arithmetic_without_is_is_explained(screen, body):
    screen.type(f"bound 30. tell d(0). tell d(N) <- {body}. ask d(2).")
    assert "N1 is N-1 & d(N1)" in screen.said(Kind.HINT)[0]


def test_prompts_that_were_answered_ahead_are_shown(screen):
    screen.messages.clear()
    assert screen.type("ask p(X). more. ok").splitlines() == [
        "Answer: p(1).",
        "  [ok,more,how,help]: ",
        "Answer: p(2).",
        "  [ok,more,how,help]: ",
    ]


@pytest.mark.parametrize("word", ["quit", "quit.", "exit", " exit. ", "quit % bye"])
@pytest.mark.parametrize("before", ["", "ask p(X)."])
def test_ways_out(screen, before, word):
    assert not screen.session.needs_more(word)
    shown = screen.type(before, f"{word}\nask write(late).")
    assert screen.session.finished
    assert "late" not in shown


def test_half_a_statement(screen):
    session = screen.session
    assert session.needs_more("ask p('a. b')")
    assert session.needs_more("listing")
    assert not session.needs_more("% only a comment")
    screen.type("tell q <-")
    assert session.pending
    session.interrupt()
    assert screen.type("listing.") == "p(1).\np(2).\n"
    screen.type("ask p(X)")
    session.close()
    assert "period" in screen.said(Kind.ERROR)[0]


@pytest.mark.parametrize("stop", [KeyboardInterrupt, MemoryError])
def test_a_stopped_query_keeps_the_clauses(screen, stop):
    screen.stop_at_output(stop)
    assert "kept" in screen.type("ask p(X) & nl. clear.")
    assert screen.type("listing.") == "p(1).\np(2).\n"


@pytest.mark.parametrize("name", [name for name in COMMANDS if name not in ("quit", "exit")])
def test_no_argument_breaks_a_command(screen, name):
    for argument in ["", "X", "3", "2.5", '"s"', "[]", "[a]", "f(X)", "a/b", "p/(-1)", "(a, B)"]:
        screen.type(f"{name} {argument}.")
    assert "Answer" in screen.type("clear. bound 30. ask true.")


def test_check_looks_inside_other_goals(screen):
    screen.type("tell a <- p(1) & ~p(3) & findall(X, (q(X) ; member(X, [])), _).")
    warnings = [line for line in screen.type("check.").splitlines() if line.startswith("Warning")]
    assert [warning.split()[4] for warning in warnings] == ["p(3)", "q(X)"]


def test_help_covers_every_command_and_builtin(screen):
    overview = screen.type("help")
    for command in COMMANDS.values():
        assert (command.usage in overview) or not command.is_listed
        assert command.summary in screen.type(f"help {command.name}.")
    for topic in [*ARTICLES, "builtins", "psearch", "append/3", "is"]:
        assert screen.type(f"help {topic}.")
    assert not screen.said(Kind.ERROR)


def test_completions(screen, tmp_path):
    (tmp_path / "my file.cil").touch()
    screen.type("tell parent(a, b).")
    complete = screen.session.completions
    assert complete("lo") == ["load"]
    assert complete("load ps") == ["psearch"]
    assert complete("load 'my") == ["'my file'"]
    assert complete("bound 3. ask p(X) & pare") == ["parent"]
    assert complete("bound n") == ["none"]
    assert complete("help appe") == ["append"]
    assert complete("mo") == []
    screen.type("ask p(X).")
    assert complete("mo") == ["more"]


def test_a_seed_repeats_the_numbers(screen):
    draw = "ask random_between(1, 1000000000, X)."
    first, second, again = (screen.type(s, draw) for s in ("seed 5.", "ok.", "seed 5."))
    assert first == again != second


def test_a_predicate_is_not_suggested_for_itself():
    shown = Screen().type("ask neighbors(a, X).")
    assert "neighbors/2 has no clauses" in shown
    assert "Did you mean neighbors/2" not in shown


def test_check_reports_every_fault_and_suggests_names_for_the_first(screen):
    screen.type(*(f"tell rule{n} <- rule{n}x." for n in range(60)))
    shown = screen.type("check.")
    assert (shown.count("Warning: no clauses"), shown.count("Did you mean")) == (60, 50)


def test_a_command_word_is_an_ordinary_name_in_a_file(screen, tmp_path):
    (tmp_path / "words.cil").write_text("bound. load(x). quit. prob(heads). ask(me). bound 7.")
    screen.type("load words.")
    assert "Answer:" in screen.type("ask bound & load(x) & quit & prob(heads) & ask(me).")
    assert screen.type("bound.") == "Current depth bound is 7\n"
