"""The line editor, driven by keys sent down a pipe."""

import io

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from cilog.frontends.streams import Console
from cilog.frontends.terminal.editor import (
    FILE_NAME,
    LineEditor,
    SessionCompleter,
    open_history,
    tokens,
)
from cilog.standard import new_session

ENTER, CTRL_C, CTRL_D, ALT_ENTER = "\r", "\x03", "\x04", "\x1b\r"


@pytest.fixture
def session():
    return new_session(lambda message: None)


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    return tmp_path


@pytest.fixture
def press(session, home):
    with create_pipe_input() as keyboard, create_app_session(keyboard, DummyOutput()):
        editor = LineEditor(session, Console(io.StringIO(), io.StringIO()))

        def press(keys):
            keyboard.send_text(keys)
            text = editor.read()
            session.send(text)
            return text

        yield press


@pytest.mark.parametrize(
    ("keys", "text"),
    [
        ("tell p.\r", "tell p."),
        ("tell p <-\r\tq.\r", "tell p <-\n    q."),
        ("tell p(1.5, 'a. b')\r. % done\r", "tell p(1.5, 'a. b')\n. % done"),
        ("tell p. tell\rq.\r", "tell p. tell\nq."),
        (f"tell p.{ALT_ENTER}tell q.\r", "tell p.\ntell q."),
        ("\x1b[200~tell p.\r\ntell q.\x1b[201~\r", "tell p.\ntell q."),
        ("help\r", "help"),
        ("\r", ""),
    ],
)
def test_enter_sends_only_whole_statements(press, keys, text):
    assert press(keys) == text


def test_ctrl_c_drops_the_half_typed_statement(press):
    with pytest.raises(KeyboardInterrupt):
        press(f"tell p <-{ENTER}q{CTRL_C}")
    assert press("tell r.\r") == "tell r."


def test_ctrl_d_is_the_end_of_input(press):
    with pytest.raises(EOFError):
        press(CTRL_D)


def test_history_keeps_commands_for_the_next_run_but_not_replies(press):
    for keys in ("tell p <-\rtrue.\r", "ask p.\r", "ok\r", "ask p.\r", "more.\r"):
        press(keys)
    assert list(open_history().load_history_strings()) == ["ask p.", "tell p <-\ntrue."]


def test_history_lasts_for_the_run_when_its_file_is_unusable(home):
    (home / FILE_NAME).mkdir()
    history = open_history()
    assert list(history.load_history_strings()) == []
    history.append_string("ask p.")
    assert history.get_strings() == ["ask p."]


@pytest.mark.parametrize(
    ("typed", "completed"),
    [("lis", "listing"), ("load pse", "load psearch"), ("ask true & neig", "ask true & neighbors")],
)
def test_completion_replaces_the_word_being_typed(session, typed, completed):
    session.send("tell neighbors(a, []).")
    offers = SessionCompleter(session).get_completions(Document(typed), CompleteEvent())
    results = [typed[: len(typed) + offer.start_position] + offer.text for offer in offers]
    assert any(result.startswith(completed) for result in results)


def test_highlighting_names_each_token_and_loses_no_text():
    text = "ask p(X, 1.5, 'A. b') & ask. /* a /* B */\nC */ help % Z\n'open"
    pieces = list(tokens(text))
    assert "".join(piece for _, piece in pieces) == text
    assert [piece for piece in pieces if piece[0] not in ("space", "other", "word", "end")] == [
        ("command", "ask"),
        ("variable", "X"),
        ("number", "1.5"),
        ("quoted", "'A. b'"),
        ("connective", "&"),
        ("comment", "/* a /* B */\nC */"),
        ("command", "help"),
        ("comment", "% Z"),
        ("quoted", "'open"),
    ]
