"""Each mistake gets its place, its cause and the repaired text. ⏎ stands for a line break."""

import contextlib
import random
import re

import pytest
from sweeps import seeds_up_to

from cilog.errors import ProgramError, Source
from cilog.syntax.diagnostics import unknown_command
from cilog.syntax.lint import clause_errors, clause_warnings, query_errors
from cilog.syntax.parser import MAX_ERRORS, read_program, read_term, split_statements


def diagnose(text):
    statements, found = read_program(Source("a.cil", text.replace("⏎", "\n")))
    for previous, statement in zip([None, *statements], statements, strict=False):
        if statement.command == "ask":
            found += query_errors(statement)
        elif statement.command:
            found.append(unknown_command(statement, ["ask", "load"]))
        else:
            found += clause_errors(statement) or clause_warnings(statement, previous)
    return found


ERRORS = [
    ("e(a,b)⏎e(b,c).", "1:7", "period is missing", "e(a,b)."),
    ("e⏎e(b,c).", "1:2", "period is missing", "e."),
    ("p(a) % end", "1:5", "period is missing", "p(a). % end"),
    ("p <- q⏎   r.", "1:7", "& is missing", "p <- q &"),
    ("p <- q r.", "1:7", "between q and r", "p <- q & r."),
    ("p <- q &⏎⏎r <- s.", "3:3", "second <-", "line 1 with a period, not &: p <- q."),
    ("p <= q &⏎r <= s.", "2:3", "second <=", "p <= q."),
    ("p <- q &.", "1:8", "needs something after", "p <- q."),
    ("p <- & q.", "1:6", "needs something before", "p <-  q."),
    ("p(a).q(b).", "1:5", "space", "p(a). q(b)."),
    ("edge (a,b).", "1:5", "space", "edge(a,b)."),
    ("p <- edge (a,b).", "1:10", "space", "p <- edge(a,b)."),
    ("ask psearch([[a],X).", "1:13", "[ is never closed", "ask psearch([[a]],X)."),
    ("p(X <- q(X).", "1:2", "( is never closed", "p(X) <- q(X)."),
    ("p(a)).", "1:5", "closes no bracket", "p(a)."),
    ("p([a)).", "1:5", "does not match", "p([a])."),
    ("p().", "1:2", "empty", "p."),
    ("p(a,,b).", "1:5", "comma", "p(a,b)."),
    ("p(a b).", "1:4", "comma is missing", "p(a, b)."),
    ("p([a|b|c]).", "1:7", "|", "[A, B|Rest]"),
    ("Parent(a,b).", "1:1", "variable", "parent(a,b)."),
    ("p(3rd).", "1:3", "digit", "p('3rd')."),
    ("p :- q, \\+ r.", "1:3", ":-", "p <- q & ~r."),
    ("p <- f(a,b), q.", "1:12", "comma", "f(a, b) & q."),
    ("p <- findall(X, (a(X), b), _).", "1:22", "comma", "a(X) & b"),
    ("?- p, q.", "1:1", "ask", "ask p & q."),
    ("p <- q & !.", "1:10", "no cut", "once"),
    ("p(X) <- q & X <= 3 & r.", "1:15", "=<", "q & X =< 3 & r."),
    ("p(X) <- X <= 3 & X <= 4.", "1:11", "=<", "X =< 3"),
    ("p(X) <- X => 3.", "1:11", ">=", "X >= 3."),
    ("p(X) <- X != 3.", "1:11", "\\=", "X \\= 3."),
    ("p(X) <- X<-1.", "1:10", "arrow", "X < -1."),
    ("p(X) <- 1<X<3.", "1:12", "chained", "&"),
    ("p if q.", "1:3", "<-", "p <- q."),
    ("p(X) <- X.", "1:9", "variable", "call(X)."),
    ("p <- [a].", "1:6", "list", "predicate"),
    ("3.", "1:1", "number", "predicate"),
    ("~p <- q.", "1:1", "negation", "p is false"),
    ("a & b <- c.", "1:3", "conjunction", "a <- c. b <- c."),
    ("a <- (b <- c).", "1:9", "part of another rule", "period"),
    ("ask a <- b.", "1:7", "cannot be asked", "tell a <- b."),
    ("aks p(a).", "1:1", "not a command", "ask p(a)."),
    ("likes sam.", "1:1", "not a command", "likes(sam)."),
    ("load my file.cil.", "1:6", "quotes", "load 'my file.cil'."),
    ("/* notes⏎p(a).", "1:1", "never closed", "/* notes */"),
    ("a.⏎/* one⏎ two⏎⏎p(a).⏎/* more */ q(b).", "2:1", "p(a). on line 5", "line 3: two */"),
    ("# it's a note⏎", "1:1", "comment", "% it's a note"),
    ("city(‘York’).", "1:6", "left single quotation mark", "city('York')."),
    ("city(`York').", "1:6", "grave accent", "city('York')."),
    ("p ← q ∧ ¬r.", "1:3", "leftwards arrow", "p <- q & ~r."),
    ("v(−10).", "1:3", "minus sign", "v(-10)."),
    ("name(o'neil).", "1:7", "apostrophe", "name('o''neil')."),
    ("p('abc).⏎q('d').", "1:3", "not closed", "p('abc')."),
]
WARNINGS = [
    ("p(X) <- q(X).⏎  r(X).", "2:3", "true of everything", "p(X) <- q(X) &"),
    ("next(Node,M) <- e(Nod,M).", "1:19", "Nod is used only once", "e(Node,M)."),
    ("p(X,Y) <- q(X).", "1:5", "Y is used only once", "p(X,_Y)"),
    ("adj(WA,NT).", "1:5", "matches anything", "adj(wa,nt)."),
    ("d(0). d(N) <- d(N-1).", "1:17", "not worked out", "N1 is N-1 & d(N1)"),
    ("m(X,Y) <- X <= Y.", "1:13", "does not compare", "X =< Y."),
]


@pytest.mark.parametrize(("text", "place", "cause", "repair"), ERRORS + WARNINGS)
def test_mistakes(text, place, cause, repair):
    (found,) = diagnose(text)
    assert str(found.position) == f"a.cil:{place}"
    assert cause in found.message
    assert repair in found.repair
    assert found.severity == ("error" if (text, place, cause, repair) in ERRORS else "warning")


@pytest.mark.parametrize(
    "text",
    [
        "p(_Unused, _) <- q. % end",
        "prove(H) <- (H <= B) & prove(B).⏎h <= a & b.",
        "A;_ <- call(A).⏎X = X.⏎p(G) <- (G ; q).",
        "p((a, b), !) <- q((c :- d)).",
        "  p <- q.⏎  r.",
        "p <- q.⏎⏎  r.",
    ],
)
def test_sound_programs_draw_no_remark(text):
    assert diagnose(text) == []


def test_every_error_is_reported_and_the_rest_is_read():
    text = "a(1)\nb(2)\nc(3).\nd(.\ne.\nf('x).\ng.\n"
    statements, errors = read_program(Source("a.cil", text))
    assert [error.position.line for error in errors] == [1, 2, 4, 6]
    assert [statement.term for statement in statements] == ["e", "g"]


@pytest.mark.parametrize("piece", ["e(a)\n", "a b. ", "(", "/*", "'", "\\'", "~", "‘", "a&", "%\n"])
def test_long_bad_input_gives_a_bounded_report(piece):
    _, errors = read_program(Source("a.cil", piece * 10_000 + " )"))
    assert 0 < len(errors) <= MAX_ERRORS + 1
    assert all(len(str(error)) < 1000 for error in errors)


PIECES = r"""p q( f(X) X _ Node Nod ask load table is not if 1 0' 2'9 1e999 N-1 ( ) [ ] { } , | ; !
    <- :- ?- <= => & ~ ~~ &~ - = / \ \+ . .. ' 'a' '\q' " /* */ % # ? ‘ ’ ← ♠ ²""".split()  # noqa: SIM905
PIECES += [" ", " ", "\n", ". ", ".\n  ", "\0", "\ud800", "p <- ", "p(X) <- "]


@pytest.mark.parametrize("seed", seeds_up_to(1, 4))
def test_any_text_gives_a_result_or_our_own_error(seed):
    rng = random.Random(seed)
    for _ in range(1500):
        text = rng.choice(["", " "]).join(rng.choices(PIECES, k=rng.randint(1, 7))) + "."
        for found in diagnose(text):
            assert found.position, text
            assert not re.search(r"_OPEN|_CLOSE|INFIX|\$END|Token", str(found)), text
        complete, rest = split_statements(text)
        assert all(part in text for part in [*complete, rest])
        with contextlib.suppress(ProgramError):
            query_errors(read_term(text))
