"""Cells, run in a real IPython shell."""

import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

import pytest

from cilog import CilogWarning, KnowledgeBase

InteractiveShell = pytest.importorskip("IPython.core.interactiveshell").InteractiveShell
from IPython.core.error import StdinNotImplementedError  # noqa: E402
from IPython.utils.capture import capture_output  # noqa: E402
from traitlets.config import Config  # noqa: E402

COUNTING = "n(0).\nn(X) <- n(Y) & X is Y + 1.\n"


class Page:
    """A notebook as its user sees it."""

    def __init__(self, shell):
        self.shell = shell
        self.replies = []

    def python(self, code, cell_id=None):
        with capture_output() as seen:
            self.failed = not self.shell.run_cell(code, store_history=True, cell_id=cell_id).success
        self.pictures = [output.data for output in seen.outputs]
        return seen.stdout + seen.stderr

    def cell(self, text, cell_id=None, heading="", replies=()):
        self.replies = list(replies)
        return self.python(f"%%cilog {heading}\n{text}", cell_id)

    def input(self, prompt):
        if not self.replies:
            raise StdinNotImplementedError
        print(prompt + self.replies[0])
        return self.replies.pop(0)

    @property
    def kb(self):
        return self.shell.user_ns["kb"]

    def values(self, query="p(X)"):
        return [answer["X"] for answer in self.kb.ask(query)]


@pytest.fixture
def blank(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # the shell replaces it
    page = Page(InteractiveShell.instance(config=Config(HistoryManager={"enabled": False})))
    monkeypatch.setattr("builtins.input", page.input)
    yield page
    InteractiveShell.clear_instance()


@pytest.fixture
def page(blank):
    assert blank.python("%load_ext cilog") == ""
    return blank


def test_cells_and_python_share_clauses(page):
    page.cell("p(1).")
    page.kb.tell("p(2).")
    assert page.values() == [1, 2]
    assert page.cell("ask p(X).") == "Answer: p(1).\nAnswer: p(2).\nNo more answers.\n"


def test_warnings_go_to_whoever_asked(page):
    assert "nothing/0" in page.cell("ask nothing.")
    with pytest.warns(CilogWarning):
        list(page.kb.ask("nobody"))


def test_a_users_variable_is_kept(blank):
    blank.python("kb = 1024")
    assert "cilog_kb" in blank.python("%load_ext cilog")
    blank.cell("p(1).")
    assert blank.kb == 1024
    assert blank.shell.user_ns["cilog_kb"].ask("p(1)")


def test_cells_follow_the_variable(page):
    page.cell("p(1).", "a")
    page.shell.user_ns["kb"] = KnowledgeBase()
    page.cell("p(2).", "b")
    assert page.values() == [2]
    page.python("kb = 'other'")
    assert "Answer: p(2)." in page.cell("ask p(X).")


def test_an_edited_cell_is_replaced_in_place(page):
    for number, cell_id in enumerate("abc"):
        page.cell(f"p({number}). q({number}).", cell_id)
    page.cell("p(7).\nask p(7).\nreplace r.\np(8).", "b")
    assert page.values() == [0, 7, 8, 2]
    assert page.values("q(X)") == [0, 2]


def test_naming_or_renaming_a_cell_leaves_no_copy(page):
    for number, heading in enumerate(["", "one", "two", ""]):
        page.cell(f"p({number}).", "a", heading)
        assert page.values() == [number]


def test_with_no_ids_a_name_tells_cells_apart(page):
    page.cell("p(1). q(1).", heading="one")
    page.cell("p(2).", heading="two")
    page.cell("p(3).", heading="one")
    assert page.values() == [3, 2]
    assert "q(1)" not in page.cell("listing.")


def test_with_no_id_or_name_a_cell_replaces_its_predicates(page):
    page.cell("p(1). q(1).")
    assert page.cell("p(1). q(1).") == ""
    assert "replaced p/1" in page.cell("p(2).")
    assert (page.values(), page.values("q(X)")) == ([2], [1])


def test_magics_called_from_one_python_cell_are_separate(page):
    page.python("for t in 'p(1).', 'q(1).': get_ipython().run_cell_magic('cilog', '', t)", "a")
    assert page.values("p(X) & q(X)") == [1]


@pytest.mark.parametrize("fault", ["p(3", "aks p(X).", "load nowhere.", "seed many.", "ask 3."])
def test_a_cell_with_an_error_changes_nothing(page, fault):
    page.cell("p(1).", "a")
    shown = page.cell(f"p(2).\nbound 5.\n{fault}\n", "a")
    assert page.failed
    assert "In[3]:4:" in shown
    assert "Traceback" not in shown
    assert (page.values(), page.kb.bound) == ([1], "auto")


@pytest.mark.parametrize("heading", ["p(1).", "a b", "--answers 0", "--answers", "a--answers 2"])
def test_a_bad_heading_is_explained(page, heading):
    assert "--answers N" in page.cell("p(1).", heading=heading)
    assert page.failed


def test_answers_stop_at_the_limit_and_say_whether_there_are_more(page):
    shown = page.cell(f"{COUNTING}ask n(X).")
    assert shown.count("Answer:") == 10
    assert "There are more answers." in shown
    shown = page.cell("ask member(X, [a, b]).", heading="--answers 2")
    assert shown.endswith("Answer: member(b, [a, b]).\nNo more answers.\n")


def test_looking_for_more_asks_nothing(page):
    shown = page.cell("askable q. p(1). p(2) <- q. ask p(X).", heading="--answers 1")
    assert "There may be more answers." in shown
    assert not page.failed


def test_a_cut_off_or_an_error_in_a_goal_needs_no_reply(page):
    shown = page.cell(f"{COUNTING}bound 3. ask n(9). ask X is 1/0. ask n(0).")
    assert "depth-bound" in shown
    assert "zero" in shown
    assert "Answer: n(0)." in shown
    assert not page.failed


def test_commands_see_the_clauses_above_them(page):
    page.cell("p(0).", "a")
    shown = page.cell("clear.\np(1).\nlisting.\np(2).", "b")
    assert "p(1)" in shown
    assert "p(2)" not in shown
    assert page.values() == [1, 2]


def test_quit_is_not_taken_for_a_fact(page):
    assert page.cell("quit.\np(1).\nlisting.") == "quit does nothing in a notebook.\np(1).\n"


def test_files_are_loaded_and_reloaded(page):
    Path("week").mkdir()
    Path("week/f.cil").write_text("p(1).")
    page.cell("cd week.\nload f.", "a")
    Path("week/f.cil").write_text("p(2).")
    page.cell("reload.", "b")
    assert page.values() == [2]


def test_questions_use_the_input_box(page):
    page.cell("askable q.\np(1) <- q.")
    shown = page.cell("ask p(X).", replies=["", "why", "ok", "(", "yes"])
    assert "Answer: p(1)." in shown
    assert page.values() == [1]


def test_a_program_reads_from_the_input_box(page):
    assert "Answer: read(f(1))." in page.cell("ask read(X).", replies=["f(", "1)."])


def test_how_and_whynot_use_the_input_box(page):
    page.cell("p(1) <- q.\nq <- r.\nr.")
    assert "q <-" in page.cell("how p(X).", replies=["1", "ok.", "ok"])
    assert not page.failed
    assert "How?" in page.cell("how.", replies=["quit"])
    assert "Trace this rule?" in page.cell("s <- q & p(2).\nwhynot s.", replies=["quit"])


def test_with_no_input_box_the_cell_says_so_and_keeps_its_clauses(page):
    shown = page.cell("askable q.\nask q.\np(1).")
    assert "there is no input box" in shown
    assert "Traceback" not in shown
    assert page.failed
    assert page.values() == [1]


def test_running_an_observation_again_does_not_repeat_it(page):
    page.cell("prob a : 0.5.\nprob b : 0.5.\nc <- a.\nc <- b.", "a")
    first = page.cell("observe c.\npredict a.", "b")
    assert "0.66" in first
    assert page.cell("observe c.\npredict a.", "b") == first
    page.cell("observe b.", "b")
    assert page.kb.observations == ("b",)


def test_an_interrupt_keeps_the_knowledge_base(page):
    @page.kb.predicate("interrupt(+X)")
    def interrupt(_):
        raise KeyboardInterrupt

    page.cell("p(1).", "a")
    shown = page.cell("p(2).\nask interrupt(1).\np(3).\nask p(X).", "b")
    assert "Stopped. The knowledge base is kept." in shown
    assert "Answer" not in shown
    page.cell("p(2). p(3).", "b", "named")
    assert page.values() == [1, 2, 3]


def test_steps_are_drawn_in_a_sandbox_with_a_still_beside_it(page):
    shown = page.cell("load psearch.\nshow psearch([[a]], Path).")
    [picture] = page.pictures
    tags = {}
    reader = HTMLParser()
    reader.handle_starttag = lambda tag, attributes: tags.update({tag: dict(attributes)})
    reader.feed(picture["text/html"])
    assert set(tags) == {"iframe", "details", "summary", "img"}
    assert tags["iframe"]["sandbox"] == "allow-scripts"
    assert tags["iframe"]["srcdoc"].lower().startswith("<!doctype html>")
    assert "<svg" in picture["image/svg+xml"]
    assert shown == "Answer: psearch([[a]], [j, e, b, a]).\n"


def test_nothing_else_imports_ipython():
    code = (
        "import cilog.frontends.terminal.cli, sys; cilog.KnowledgeBase(); "
        "print('IPython' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_a_spread_predicate_is_said_to_be_in_cells_or_in_files(page):
    page.cell("p(1).", heading="one")
    assert "p/1 spans two cells, one and two" in page.cell("p(2).", heading="two")
    Path("f.cil").write_text("p(3).")
    assert "p/1 has clauses from one, two and f.cil" in page.cell("load f.")


def test_a_cell_that_fails_keeps_the_folder_and_the_files(page):
    Path("week").mkdir()
    Path("week/f.cil").write_text("p(1).")
    before = page.cell("cd.\nreload.")
    assert "changed nothing" in page.cell("cd week.\nload f.\nseed many.")
    assert page.cell("cd.\nreload.") == before


def test_a_prolog_cell_answers_its_queries_and_can_be_explained(page):
    program = ":- op(700, xfx, owns).\nann owns rex.\nann owns tib.\npet(X) :- _ owns X, !.\n"
    shown = page.cell(f"{program}?- ann owns X.\n?- pet(X), X = tib.", heading="pets --prolog")
    assert "Answer: ann owns rex.\nAnswer: ann owns tib.\n" in shown
    assert "The cut at pets:5 removed a clause" in page.cell("explain.")
    page.cell("pet(moo).", heading="pets --prolog")
    assert page.values("pet(X)") == ["moo"]
