"""What text means. Expected terms are written out as Python values."""

import math
import random
import sys

import pytest

from cilog.errors import ProgramError, Source
from cilog.syntax.lexer import parse_number
from cilog.syntax.literals import MAX_DIGITS, format_integer
from cilog.syntax.parser import read_program, read_term, split_statements
from cilog.syntax.printer import format_term
from cilog.terms.model import Float, Text, make_list
from cilog.terms.walk import identical, occurrences


def read(text):
    statements, errors = read_program(Source("test.cil", text))
    assert errors == []
    return statements


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("1-2-3", ("-", ("-", 1, 2), 3)),
        ("2^3^4", ("^", 2, ("^", 3, 4))),
        ("2**3**4", ("**", 2, ("**", 3, 4))),
        ("2*(3+4)", ("*", 2, ("+", 3, 4))),
        ("3 -1", ("-", 3, 1)),
        ("3- -1", ("-", 3, -1)),
        ("3*-1", ("*", 3, -1)),
        ("- 1", ("-", 1)),
        ("-(1)", ("-", 1)),
        ("-(1,2)", ("-", 1, 2)),
        ("2** -a", ("**", 2, ("-", "a"))),
        ("x is(3)", ("is", "x", 3)),
        ("p:-(a,b;c)", (":-", "p", (";", (",", "a", "b"), "c"))),
        ("a&~b", ("&", "a", ("~", "b"))),
        ("a<-~~b", ("<-", "a", ("~", ("~", "b")))),
        ("~a=b & c", ("&", ("~", ("=", "a", "b")), "c")),
        ("f=1:2", (":", ("=", "f", 1), 2)),
        ("h <= a & b", ("<=", "h", ("&", "a", "b"))),
        ("w(a<-b, c)", ("w", ("<-", "a", "b"), "c")),
        ("[9,:,is,-|+]", make_list([9, ":", "is", "-"], "+")),
        ("a \\= table & b", ("&", ("\\=", "a", "table"), "b")),
        ("table = a", ("=", "table", "a")),
        ("p <- how & q", ("<-", "p", ("&", "how", "q"))),
        ("a =.. b", ("=..", "a", "b")),
        ("{a,b}", ("{}", (",", "a", "b"))),
        ("'a b'(c)", ("a b", "c")),
        ("f(007,0x1F,0o17,0b11,16'ff,1_000)", ("f", 7, 31, 15, 3, 255, 1000)),
        ("f(0'a,0''',0'\\n,0' ,0'%,0'.)", ("f", 97, 39, 10, 32, 37, 46)),
        ("f(1.5e-7,1e22,-2.0)", ("f", Float(1.5e-7), Float(1e22), Float(-2.0))),
        (r"f('it''s','\x41\\101\\u00e9\n','%/*')", ("f", "it's", "AAé\n", "%/*")),
        ('"s"', Text("s")),
        ("f(été,♠)", ("f", "été", "♠")),
        ("f(a,\u00a0'b\u00a0c')", ("f", "a", "b\u00a0c")),
        ("p <- /* One. /* Two. */ */ q &/**/ r % .", ("<-", "p", ("&", "q", "r"))),
        ("10 .", 10),
    ],
)
def test_terms(text, term):
    assert identical(read_term(text).term, term)


@pytest.mark.parametrize(
    ("text", "command", "term"),
    [
        ("ask p(X).", "ask", "p(X)"),
        ("ask (a;b).", "ask", "a ; b"),
        ("ask -1<X.", "ask", "-1<X"),
        ("ask =(X,a).", "ask", "X=a"),
        ("ask ~p.% try", "ask", "~p"),
        ("tell h <- b.", "tell", "h <- b"),
        ("prob a:0.3, b:0.7.", "prob", "a:0.3, b:0.7"),
        ("help is.", "help", "is"),
        ("listing is/2.", "listing", "(is)/2"),
        ("bound 10 .", "bound", "10"),
        ("listing.", None, "listing"),
        ("clear(a).", None, "clear(a)"),
        ("show <- q.", None, "show <- q"),
        ("show <-(a;b).", None, "show <- a ; b"),
        ("a<-~b.", None, "a <- ~b"),
        ("load <- q.", None, "load <- q"),
        ("a - b.", None, "a-b"),
        ("x is 3.", None, "x is 3"),
        ("A;_ <- call(A).", None, "A ; _ <- call(A)"),
        (":- what ever it says.", None, ':- "what ever it says"'),
    ],
)
def test_commands(text, command, term):
    (statement,) = read(text)
    assert (statement.command, format_term(statement.term)) == (command, term)


@pytest.mark.parametrize(
    ("text", "path"),
    [
        (r"load 'hw\new\t.cil'.", r"hw\new\t.cil"),
        (r"prload 'hw\\new.pl'.", r"hw\new.pl"),
        (r"cd 'c:\users\'.", "c:\\users\\"),
        ("load ../dir/8-puzzle.cil.", "../dir/8-puzzle.cil"),
        ("load Family. % mine", "Family"),
    ],
)
def test_paths_are_taken_as_written(text, path):
    assert read(text)[0].term == path


def test_variables():
    statement = read_term("p(Y, _, X, _, Y, _Z)")
    assert list(statement.variables) == ["Y", "X", "_Z"]
    assert len(set(occurrences(statement.term))) == 5


def test_the_short_cut_for_facts_agrees_with_the_grammar():
    choose = random.Random(1).choice
    constants = ["a", "is", "table", "007", "-3", "1.5", "'a, (b]'", '"s"', "[]", "''", "1e3", "-a"]

    def argument(depth):
        if not depth or choose([0, 1]):
            return choose(constants)
        inside = choose([",", ", "]).join(argument(depth - 1) for _ in range(choose([1, 2])))
        return choose(["f({})", "[{}]"]).format(inside)

    facts = [f"e({argument(3)},{argument(2)})" for _ in range(1500)]
    statements = read("".join(f"{fact}. % note\n" for fact in facts))
    assert sum(statement.is_row for statement in statements) > 500
    for line, (statement, fact) in enumerate(zip(statements, facts, strict=True), 1):
        assert identical(statement.term, read_term(fact).term), fact
        assert statement.position.line == line


@pytest.mark.parametrize("fact", ["e(a,).", "e([a,]).", "e([a)).", "e(f()).", "e(a b).", "e(1a)."])
def test_the_short_cut_lets_no_mistake_through(fact):
    statements, errors = read_program(Source("test.cil", " " * 30_000 + fact))
    assert (statements, len(errors)) == ([], 1)


@pytest.mark.parametrize(
    ("text", "complete", "rest"),
    [
        ("a. b.\nc(", ["a.", "b."], "c("),
        ("a. % done\n/* too */ ", ["a."], ""),
        ("a('. '). X =.. 1.5", ["a('. ')."], "X =.. 1.5"),
        ("a. /* b. ", ["a."], "/* b. "),
        ("ask p('a).\nask q('b').\n", ["ask p('a).", "ask q('b')."], ""),
        ("load 'a\\'. b.", ["load 'a\\'.", "b."], ""),
    ],
)
def test_split_statements(text, complete, rest):
    assert split_statements(text) == (complete, rest)


@pytest.mark.parametrize("text", ["", "% only", "a. b.", "ask p(X)"])
def test_read_term_wants_exactly_one_term(text):
    with pytest.raises(ProgramError):
        read_term(text)


def test_long_integers_need_no_change_of_setting():
    setting = sys.get_int_max_str_digits()
    assert read_term("-1" + "0" * 9000).term == -(10**9000)
    assert format_integer(-(10**9000) + 1) == "-" + "9" * 9000
    assert parse_number(format_integer(7**20000)) == 7**20000
    assert sys.get_int_max_str_digits() == setting
    with pytest.raises(ProgramError, match="at most 1,000,000 digits"):
        read_term("1" * (MAX_DIGITS + 1))


def test_read_number():
    assert [parse_number(t) for t in (" 12", "+3", "-0x10", "2.5")] == [12, 3, -16, Float(2.5)]
    assert parse_number("1.0Inf") == Float(math.inf)
    for text in ("", "-", "+-1", "1 ", "1.", "a", "inf", "1e999", "2'3", "٣"):
        assert parse_number(text) is None
