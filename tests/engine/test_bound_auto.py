"""What `bound auto` does when a search passes depth 30."""

from io import StringIO

import pytest
from queries import kb_with, outcomes
from transcripts import Screen

DOWN = "d(0). d(N) <- N>0 & M is N-1 & d(M). "
# At bound 30, `wide` leaves 2**25 ways to reach the same cut-off.
WIDE = DOWN + "two. two. wide(0). wide(N) <- N>0 & two & M is N-1 & wide(M). "


def test_going_deeper_repeats_no_output_and_shows_no_dead_end():
    program = (
        "c(0). c(N) <- N>0 & write(N) & M is N-1 & c(M). go <- c(40). go <- write(lost) & fail."
    )
    written = StringIO()
    assert kb_with(program, output=written).ask("go")
    assert written.getvalue() == "".join(str(n) for n in range(40, 0, -1))


def test_a_query_without_variables_does_not_wait_for_a_hopeless_shallow_search():
    assert kb_with(WIDE).ask("wide(25) & d(50)")


@pytest.mark.parametrize(("last", "shown"), [("true", ""), ("write(deep)", "deep")])
def test_an_answer_that_the_scout_found_shows_its_output_once_and_can_be_replayed(last, shown):
    written = StringIO()
    kb = kb_with(WIDE + "step <- d(50). step <- write(lost) & fail.", output=written)
    assert next(kb.ask(f"wide(25) & step & {last}")).proof().children
    assert written.getvalue() == shown


def test_shallow_answers_come_first_however_long_they_take():
    program = WIDE + "p(deep) <- wide(14) & d(50). p(shallow)."
    assert outcomes(kb_with(program), "p(X)", most=2) == ["p(shallow)", "p(deep)"]


def test_a_trace_resumes_at_the_cut_off():
    shown = Screen().type(
        "tell d(0).", "tell d(N) <- N > 0 & M is N-1 & d(M).", "trace d.", "ask d(40)."
    )
    before, after = shown.split("Going deeper")
    assert "Cut off: d(40)" in before
    assert "Fail" not in before
    assert all(shown.count(f"Call: d({n})") == 1 for n in range(41))
    assert "Exit: d(40)" in after
