larger(X, Y, Z), X >= Y => Z = X.
larger(_, Y, Z) => Z = Y.
size([], N) => N = 0.
size([_|T], N) => size(T, M), N is M + 1.
same(X, X) => true.
same(_, _) => fail.
ready => write(ready), nl.
main :- larger(1, 2, A), \+ larger(3, 2, 2), size([a, b], N), \+ same(_, _), write(A-N), nl, ready,
    catch(size(foo, _), error(existence_error(Kind, _), _), (write(Kind), nl)),
    catch(size(_, _), error(existence_error(_, _), _), (write(unbound), nl)).
