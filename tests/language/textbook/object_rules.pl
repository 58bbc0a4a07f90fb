:- op(1100, xfx, <-), op(900, xfy, &), op(500, fy, ~).
:- dynamic (<-)/2, (&)/2, (~)/1.
a <- b & c.
b <- true.
c <- ~d.
prove(true) :- !.
prove(A & B) :- !, prove(A), prove(B).
prove(~A) :- !, \+ prove(A).
prove(H) :- (H <- B), prove(B).
report :- ( prove(a) -> writeln(yes) ; writeln(no) ).
main :-
    report, assertz((d <- true)), report, retract((d <- _)), report,
    assertz(~p), ~X, assertz(p & q), Y & Z, print([X, Y, Z]), nl.
