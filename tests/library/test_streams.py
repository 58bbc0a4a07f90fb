"""Where a program's input comes from, and where its output goes, outside the prompt."""

from commands import run_cilog

PROGRAM = """
sum(S) :- read(X), ( X == end_of_file -> S = 0 ; sum(T), S is T + X ).
lines(Ls) :- read_line_to_string(user_input, L),
    ( L == end_of_file -> Ls = [] ; Ls = [L|Rest], lines(Rest) ).
report :- write(out), format(user_error, "err~n", []), nl.
"""


def run(tmp_path, query, typed="", program=PROGRAM):
    (tmp_path / "io.pl").write_text(program, "utf-8")
    return run_cilog(str(tmp_path / "io.pl"), "--ask", query, typed=typed)


def test_ask_reads_standard_input_to_its_end(tmp_path):
    numbers = "".join(f"{n}.\n" for n in range(1, 201))
    assert run(tmp_path, "sum(S)", numbers).stdout == "Answer: sum(20100).\n"
    assert run(tmp_path, "lines(L)", "a\r\n\nb").stdout == 'Answer: lines(["a", "", "b"]).\n'


def test_a_query_reads_on_from_where_a_directive_stopped(tmp_path):
    done = run(tmp_path, "read(X)", "a. b.\n", ":- read(X), write(X), nl.\n")
    assert done.stdout == "a\nAnswer: read(b).\n"


def test_user_error_is_standard_error(tmp_path):
    done = run(tmp_path, "report")
    assert (done.stdout, done.stderr) == ("out\nAnswer: report.\n", "err\n")


def test_the_end_of_input_at_the_prompt_is_given_to_a_program_once(tmp_path):
    (tmp_path / "io.pl").write_text(PROGRAM, "utf-8")
    done = run_cilog(str(tmp_path / "io.pl"), typed="ask sum(S).\n1. 2.\n")
    assert "Answer: sum(3)." in done.stdout
    endless = run_cilog(typed="ask repeat, read(X), writeln(X), fail.\n")
    assert endless.stdout.count("end_of_file") == 1
