"""The conversation through pipes."""

import io
import subprocess
import sys

import pytest
from transcripts import Session

from cilog.frontends.streams import LineReader
from cilog.frontends.terminal.cli import main

LINES = ["tell city('Zürich').", "", "ask city(X)."]


class Trickle(io.BytesIO):
    def read1(self):
        return super().read1(1)


def all_lines(stream):
    reader, lines = LineReader(stream), []
    with pytest.raises(EOFError):
        while True:
            lines.append(reader.read_line())
    return lines


@pytest.mark.parametrize("stream", [io.BytesIO, Trickle])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_any_encoding_and_line_end_reads_alike(stream, encoding):
    for end in ("\n", "\r\n", "\r"):
        for last in ("", end):
            assert all_lines(stream((end.join(LINES) + last).encode(encoding))) == LINES


def test_a_line_is_returned_without_reading_ahead():
    stream = Trickle(b"a\rmore")
    assert (LineReader(stream).read_line(), stream.tell()) == ("a", 2)


def test_prompts_and_replies_go_to_standard_output_with_no_echo(cilog):
    status, out, err = cilog.process(
        "example", typed="ask\n  colour(X).\nmore.\nok.\nquit.\nask true.\n"
    )
    assert (status, err) == (0, "")
    assert out.endswith(
        "\ncilog: Answer: colour(red).\n  [ok,more,how,help]: Answer: colour(green).\n"
        "  [ok,more,how,help]: cilog: "
    )


def test_errors_go_to_standard_error_in_order(cilog):
    typed = "ask 1 < 2.\nok.\nask p(.\nask 2 < 3.\n"
    _, out, err = cilog(typed=typed)
    assert ("error" in out, "error" in err) == (False, True)
    _, both, _ = cilog.process(typed=typed, stderr=subprocess.STDOUT)
    assert both.index("Answer: 1") < both.index("error") < both.index("Answer: 2")


@pytest.mark.parametrize("typed", ["", "ask colour(X).", "ask colour(", "/* open"])
def test_the_input_may_end_anywhere(cilog, typed):
    status, out, _ = cilog("example", typed=typed)
    assert (status, out[-1]) == (0, "\n")


def test_a_driving_program_sees_each_prompt(cilog):
    def read_to(prompt):
        seen = b""
        while not seen.endswith(prompt):
            seen += process.stdout.read(1) or pytest.fail(f"ended after {seen}")
        return seen

    with cilog.start("example", bufsize=0) as process:
        read_to(b"cilog: ")
        process.stdin.write(b"ask colour(X).\n")
        assert b"colour(red)" in read_to(b"help]: ")


def test_the_time_limit_stops_one_command_and_keeps_the_clauses(cilog):
    _, out, err = cilog("example", "--timeout", "0.5", typed="ask spin.\nask colour(X).\n")
    assert "time limit" in err
    assert "Answer: colour(red)." in out


def test_an_internal_fault_leaves_a_working_prompt(monkeypatch, capsys):
    send = Session.send

    def faulty_send(session, line):
        return {}[line] if line == "fault" else send(session, line)

    monkeypatch.setattr(Session, "send", faulty_send)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"tell p.\nfault\nask p.\n")))
    assert main([]) == 0
    out, err = capsys.readouterr()
    assert err.startswith("internal error: KeyError")
    assert "Answer: p." in out
