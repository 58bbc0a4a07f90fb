goal_expansion(twice(X, Y), Y is 2 * X).
goal_expansion(fourfold(X, Z), (twice(X, Y), twice(Y, Z))).
goal_expansion(print(X), (print(X), nl)).
main :-
    findall(Y, (member(X, [1, 2]), fourfold(X, Y)), L), \+ twice(1, 3), print(L).
