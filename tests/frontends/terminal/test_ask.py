"""`cilog --ask`, as a script sees it."""

import json
import re
import sys
from pathlib import Path

import pytest

from cilog.frontends.terminal.cli import parse_options

COLOURS = [f"Answer: colour({colour})." for colour in ("red", "green", "blue")]


def answers(output):
    return [line for line in output.splitlines() if line.startswith("Answer:")]


def test_the_output_is_the_answer_alone(cilog):
    result = cilog.process("psearch", "--ask", "psearch([[a]],X)")
    assert result == (0, "Answer: psearch([[a]], [j, e, b, a]).\n", "")


@pytest.mark.parametrize(("flags", "count"), [([], 1), (["--max", "2"], 2), (["--all"], 3)])
def test_how_many_answers(cilog, flags, count):
    status, out, _ = cilog("--ask", "colour(X)", *flags, "example")
    assert (status, answers(out)) == (0, COLOURS[:count])


@pytest.mark.parametrize(
    ("arguments", "wanted"),
    [
        (["--ask", "colour(pink)"], 1),
        (["--ask", "colour(X"], 2),
        (["--ask", "X is 1/0"], 2),
        (["missing", "--ask", "true"], 2),
        (["--ask", "natural(9)", "--bound", "5"], 3),
        (["--ask", "spin", "--timeout", "0.1"], 3),
    ],
)
def test_exit_status_without_an_answer(cilog, arguments, wanted):
    status, out, err = cilog("example", *arguments)
    assert (status, answers(out)) == (wanted, [])
    assert ("No. " in out) == (wanted == 1)
    if wanted == 2:
        assert (out, "error" in err) == ("", True)


def test_json_is_not_mixed_with_the_loading(cilog):
    (cilog.folder / "noisy.cil").write_text("ask write(hello) & nl.\n")
    _, out, _ = cilog("example", "noisy", "--ask", "colour(X)", "--json")
    assert json.loads(out)["answers"][0]["values"] == {"X": "red"}


def test_a_file_keeps_its_output_but_not_its_answers(cilog):
    (cilog.folder / "noisy.cil").write_text("ask write(hello) & nl.\n")
    assert cilog("noisy", "--ask", "true")[1] == "hello\nAnswer: true.\n"


@pytest.mark.parametrize("bound", ["50", "none", "auto"])
def test_the_bound_overrules_the_program(cilog, bound):
    (cilog.folder / "low.cil").write_text("bound 1.\na <- b.\nb <- c.\nc.\n")
    assert cilog("low", "--ask", "a", "--bound", bound)[0] == 0


def test_the_seed_decides_the_random_numbers(cilog):
    query = "random_between(1, 1000000000, X)"
    first, again, other = (cilog("--ask", query, "--seed", seed)[1] for seed in "112")
    assert first == again != other


def test_the_time_limit_covers_loading(cilog):
    (cilog.folder / "slow.cil").write_text("load example.\nask spin.\n")
    status, out, err = cilog("slow", "--ask", "true", "--timeout", "0.3")
    assert (status, out) == (3, "")
    assert "time limit of 0.3 s" in err


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces this ulimit")
def test_a_runaway_query_is_stopped_before_the_ulimit(cilog):
    import resource

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (400 * 2**20, 400 * 2**20))

    status, _, err = cilog.process(
        "example", "--bound", "none", "--ask", "grow([])", preexec_fn=cap
    )
    assert status == 3
    assert "memory" in err


def test_a_closed_pipe_ends_the_query_quietly(cilog):
    with cilog.start("--ask", "between(1, 100000000, X)", "--all") as process:
        assert process.stdout.readline().startswith(b"Answer:")
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 3)


def test_help_into_a_closed_pipe_is_quiet(cilog):
    with cilog.start("--help") as process:
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_an_error(cilog):
    with Path("/dev/full").open("wb") as full:
        status, _, err = cilog.process("--ask", "true", stdout=full)
    assert (status, "cannot write" in err) == (2, True)


def test_a_console_that_lacks_a_character_gets_an_escape(cilog):
    cilog.environment["PYTHONIOENCODING"] = "ascii"
    (cilog.folder / "city.cil").write_text("city('東京').", encoding="utf-8")
    status, out, _ = cilog.process("city", "--ask", "city(X)")
    assert (status, "\\u6771" in out) == (0, True)


def test_the_line_editor_is_not_imported_without_a_terminal(cilog):
    cilog.environment["PYTHONPROFILEIMPORTTIME"] = "1"
    _, _, imports = cilog.process(typed="ask true.\n")
    assert "cilog.session" in imports
    assert "prompt_toolkit" not in imports


def test_version(cilog):
    assert re.fullmatch(r"cilog \d+\.\d+\.\d+\n", cilog("--version")[1])


@pytest.mark.parametrize(
    "flags",
    [
        "--all",
        "--json",
        "--ask p --all --max 2",
        "--ask p --max 0",
        "--bound -1",
        "--bound deep",
        "--timeout 0",
        "--timeout nan",
        "--timeout soon",
        "--seed ²",
    ],
)
def test_bad_options_are_refused_by_name(flags, capsys):
    with pytest.raises(SystemExit, match="2"):
        parse_options(flags.split())
    assert re.findall(r"--\w+", flags)[-1] in capsys.readouterr().err.splitlines()[-1]
