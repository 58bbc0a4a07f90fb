"""Prolog's reader and writer: terms read back, and SWI-Prolog reads and writes them alike."""

import re
import shutil
import subprocess
from random import Random

import pytest

from cilog.errors import ProgramError, Source
from cilog.syntax.operators import PROLOG_OPERATORS
from cilog.syntax.parser import read_program, read_term
from cilog.syntax.printer import format_term, write_term
from cilog.terms.model import Float, Text, make_list
from cilog.terms.walk import identical

DECLARED = [(700, "xfx", "likes"), (200, "xf", "done"), (300, "yf", "++"), (650, "fy", "no")]
DECLARED += [(600, "xfy", "&"), (150, "fx", "#"), (400, "yfx", "<+>"), (900, "fx", "if")]
TABLE = PROLOG_OPERATORS
for declaration in DECLARED:
    TABLE = TABLE.declaring(*declaration)
ATOMS = ["a", "bc", "[]", "{}", "!", ";", ",", "|", "", "A b", "it's", "\n", "@@", ".", "é", "/*"]
# SWI-Prolog's errors, its `f()`, and its guesses at which of several bare operators is an atom.
OUT_OF_SCOPE = r"error|f\(\)|\(([-+*^=#:\\;]+|no|done|likes)\)"
needs_swipl = pytest.mark.skipif(not shutil.which("swipl"), reason="swipl is not installed")


def random_term(rng, depth):
    def part():
        return random_term(rng, depth - 1)

    names = sorted({name for name, _ in TABLE})
    match rng.randrange(10 if depth else 3):
        case 0:
            return rng.choice([0, 7, -3, Float(2.5), Float(-1e-7), Float(1e22), Text('a"b')])
        case 1:
            return rng.choice(ATOMS)
        case 2:
            return rng.choice(["a", "b", 1, rng.choice(names)])
        case 3:
            return make_list([part() for _ in range(rng.randint(1, 2))], rng.choice(["[]", part()]))
        case 4:
            return (
                rng.choice(["f", "{}", "A b", *names]),
                *(part() for _ in range(rng.choice([1, 3]))),
            )
        case 5 | 6:
            return (rng.choice([*TABLE.prefix, *TABLE.postfix, "-", "-", "\\+"]), part())
    return (rng.choice([*TABLE.infix, ",", "-"]), part(), part())


def corpus(count):
    rng = Random(13)
    return [random_term(rng, rng.randint(1, 3)) for _ in range(count)]


def read(text, **options):
    return read_term(text, "test", TABLE, **options).term


def canonical(term):
    return write_term(term, TABLE, quoted=True, ignore_ops=True).replace("\n", " ")


def swipl(tmp_path, goal, lines):
    """Return what a goal writes for each line of text, which it is given as `Line`."""
    operators = "".join(f":- op({p}, {kind}, {name}).\n" for p, kind, name in DECLARED)
    (tmp_path / "each.pl").write_text(
        f":- encoding(utf8).\n{operators}main :- read_line_to_string(user_input, Line), "
        f"(Line == end_of_file -> true ; catch(({goal}), _, write(error)), nl, main).",
        encoding="utf-8",
    )
    setup = "set_stream(user_input, encoding(utf8)), set_stream(user_output, encoding(utf8))"
    command = ["swipl", "-g", f"{setup}, prompt(_, ''), main", "-t", "halt", tmp_path / "each.pl"]
    done = subprocess.run(command, input="\n".join(lines), capture_output=True, encoding="utf-8")
    return done.stdout.splitlines()


def test_terms_read_back():
    for term in corpus(500):
        texts = [write_term(term, TABLE, quoted=True), canonical(term)]
        for text in [*texts, format_term(term, operators=TABLE)]:
            assert identical(read(text), term), text
        shown = format_term(term, operators=TABLE.with_cilog)
        assert identical(read_term(shown, "test", TABLE.with_cilog).term, term), shown


@pytest.mark.thorough
@needs_swipl
@pytest.mark.parametrize("spacing", ["standard", "next_argument"])
def test_terms_are_written_as_swipl_writes_them(tmp_path, spacing):
    terms = corpus(5000)
    goal = f"term_string(T, Line), write_term(T, [quoted(true), spacing({spacing})])"
    theirs = swipl(tmp_path, goal, map(canonical, terms))
    ours = [write_term(term, TABLE, quoted=True, spacing=spacing) for term in terms]
    assert [pair for pair in zip(ours, theirs, strict=True) if pair[0] != pair[1]] == []


@pytest.mark.thorough
@needs_swipl
def test_what_swipl_reads_is_read_alike(tmp_path):
    rng = Random(7)
    words = ["a", "1", "f(", "(", ")", "[", "]", ",", "|", "-", "-", "*", "^", "=", "\\+", ":-"]
    words += ["a", "b", "2", "no", "done", "likes", "++", "#", "{", "}", ";", "-1", "'q'"]
    texts = {" ".join(rng.choices(words, k=rng.randint(2, 6))) for _ in range(40_000)}
    texts = sorted(texts)
    theirs = swipl(tmp_path, "term_string(T, Line), write_term(T, [quoted(true)])", texts)
    wrong = []
    for text, wanted in zip(texts, theirs, strict=True):
        if not re.search(OUT_OF_SCOPE, wanted) and not re.search(r"\d \d", text):
            try:
                found = write_term(read(text), TABLE, quoted=True)
            except ProgramError:
                found = "error"
            wrong += [(text, found, wanted)] if found != wanted else []
    assert wrong == []


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("[0'a, 0' , 0''', 0'\\n, 0'\", 16'ff, 0b11, 0o7, 0xA]", "[97,32,39,10,34,255,3,7,10]"),
        ("[1_000, 1 000 000, 1e3, 1.0Inf, 1.5e300]", "[1000,1000000,1000.0,1.0Inf,1.5e+300]"),
        ("'a\\x41\\\\101\\\\\nb\nc'", "'aAAb\\nc'"),
        ('f(`ab`, "ab")', 'f([97,98],"ab")'),
        ("/* a /* b */ c", "c"),
        ("[- 1, -1, -(1), - a, 1 - 1, 1 -1]", "[-(1),-1,-(1),-(a),-(1,1),-(1,1)]"),
        ("f(a :- b, - , (a | b), {}(c))", "f(:-(a,b),-,'|'(a,b),{c})"),
        ("no a done likes # b", "likes(no(done(a)),#(b))"),
        ("a:b:c = - * 1", "=(:(a,:(b,c)),*(-,1))"),
    ],
)
def test_reading(text, wanted):
    assert canonical(read(text)) == wanted


def test_double_quotes_follow_the_flag_in_a_table_of_facts_too():
    source = Source("t.pl", 'p("ab").\n' * 3000)
    for flag, wanted in {"codes": "[97,98]", "chars": "[a,b]", "atom": "ab"}.items():
        assert canonical(read('"ab"', double_quotes=flag)) == wanted
    assert canonical(read_program(source, TABLE)[0][-1].term) == 'p("ab")'
    small = Source("t.pl", " " * 30_000 + 'p("ab").')
    assert canonical(read_program(small, TABLE, "atom")[0][-1].term) == "p(ab)"


@pytest.mark.parametrize(
    ("text", "place", "cause", "repair"),
    [
        ("p :- q\n  r.", "1:7", "a comma is missing", "p :- q,"),
        ("p :- q, !\n  r.", "1:10", "a comma is missing", "p :- q, !,"),
        ("p(a)\np(b).", "1:5", "a period is missing", "p(a)."),
        ("p :- q,\nr :- s.", "2:3", "second :-", "p :- q."),
        ("p(X) :- X <= 3.", "1:11", "is written =< in Prolog", "X =< 3"),
        ("p :- q && r.", "1:8", "is written , in Prolog", "q , r"),
        ("p(X) :- X != 3.", "1:11", "is written \\= in Prolog", "X \\= 3"),
        ("p :- not q.", "1:6", "is written \\+ in Prolog", "\\+ q"),
        ("p :- 1 < 2 < 3.", "1:12", "cannot be chained", "1 < X, X < 3"),
        ("p(X) :- X = \\+ a.", "1:13", "binds more loosely", "= (\\+ a)"),
        ("ann loves tea.", "1:5", "loves is not an operator", ":- op(700, xfx, loves)."),
        ("p(X) :- X #= 1.", "1:11", "#= is not an operator", "library(clpfd)"),
        ("p(X) :- X = +.\n", "1:14", "read as one symbol", "X = + ."),
        ("p('a).\nq('b').", "1:3", "not closed", "p('a')."),
        ("p(a, [b).", "1:6", "never closed", "p(a, [b])."),
        ('p :- write("a), nl.', "1:12", "not closed", 'write("a"), nl.'),
        ("p :- if a then b.", "1:6", "has no if", "Test -> Then"),
        ("p (a).", "1:2", "space between", "p(a)."),
        ("p :- q ∧ r.", "1:8", "not part of Prolog", "q , r"),
        ("/* a /* b */ */ p.", "1:14", "closes no comment", "do not nest"),
    ],
)
def test_mistakes_have_a_place_a_cause_and_a_repair(text, place, cause, repair):
    (found,) = read_program(Source("a.pl", text), PROLOG_OPERATORS)[1]
    assert (str(found.position), cause in found.message) == (f"a.pl:{place}", True), found
    assert repair in found.repair


def test_no_text_crashes_the_reader():
    rng = Random(3)
    marks = "a X ( ) [ ] { } , | . ' \" ` - = 0' 1 /* */ % :- --> ! \\ no done ∧ ’"
    pieces = [*marks.split(), "\n"]
    for _ in range(1500):
        text = rng.choice(["", " "]).join(rng.choices(pieces, k=rng.randint(1, 8)))
        statements, errors = read_program(Source("a.pl", f"{text} ."), TABLE)
        assert all(error.position for error in errors), text
        assert all(statement.tokens() for statement in statements), text


def test_an_operator_may_be_any_symbol():
    table = TABLE.declaring(600, "xfy", "→", "∧").declaring(200, "fy", "¬")
    assert write_term(read_term("¬ p ∧ q → r", "test", table).term, table) == "¬p∧q→r"


def test_depth_takes_no_stack():
    text = "f(" * 5000 + "- a" + ")" * 5000
    assert write_term(read(text), TABLE) == text.replace("- a", "-a")
