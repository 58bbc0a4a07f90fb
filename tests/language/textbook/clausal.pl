:- op(200,fx,~), op(400,xfy,#), op(400,xfy,&), op(700,xfy,->>), op(700,xfy,<->).
out((P <-> Q),((P1 & Q1) # (~P1 & ~Q1))) :- !, out(P,P1), out(Q,Q1).
out((P ->> Q),(~P1 # Q1)) :- !, out(P,P1), out(Q,Q1).
out(~P,~P1) :- !, out(P,P1).
out(P,P).
true_in(A, M) :- atom(A), member(A, M).
main :- out(((a->>b)<-> ~c),F), writeq(F), nl, writeq(~(~a)), nl, writeq(a&(b#c)&d), nl,
    (true_in(a,[a]) -> writeq([~,&,(#)]) ; true), nl.
