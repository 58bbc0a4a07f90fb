:- op(1150, xfx, <-), op(950, xfy, &).
lit(L) <- light(L) & ok(L) & live(L).
live(l1) <- true.
light(l1) <- true.
ok(_) <- true.
prove(true).
prove(A & B) :- prove(A), prove(B).
prove(H) :- (H <- B), prove(B).
main :- prove(lit(X)), (lit(X) <- B), writeq((lit(X) <- B)), nl.
