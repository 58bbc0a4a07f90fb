% The less common goals over lists. They are apart from apply.cil so that it loads quickly.

%! maplist(:Goal, ?As, ?Bs, ?Cs, ?Ds, ?Es)
%! maplist(:Goal, ?As, ?Bs, ?Cs, ?Ds, ?Es, ?Fs)
% `maplist` over five or six lists.
%
% cilog: tell total(A, B, C, D, Sum) <- Sum is A + B + C + D.
% cilog: ask maplist(total, [1], [2], [3], [4], Sums).
% Answer: maplist(total, [1], [2], [3], [4], [10]).
maplist(_, [], [], [], [], []).
maplist(Goal, [A|As], [B|Bs], [C|Cs], [D|Ds], [E|Es]) :-
    call(Goal, A, B, C, D, E),
    maplist(Goal, As, Bs, Cs, Ds, Es).

maplist(_, [], [], [], [], [], []).
maplist(Goal, [A|As], [B|Bs], [C|Cs], [D|Ds], [E|Es], [F|Fs]) :-
    call(Goal, A, B, C, D, E, F),
    maplist(Goal, As, Bs, Cs, Ds, Es, Fs).

%! foldl(:Goal, ?As, ?Bs, ?Cs, ?Start, ?End)
%! foldl(:Goal, ?As, ?Bs, ?Cs, ?Ds, ?Start, ?End)
% `foldl` over three or four lists.
%
% cilog: tell add(A, B, C, Before, After) <- After is Before + A*B*C.
% cilog: ask foldl(add, [1, 2], [3, 4], [5, 6], 0, Sum).
% Answer: foldl(add, [1, 2], [3, 4], [5, 6], 0, 63).
foldl(_, [], [], [], End, End).
foldl(Goal, [A|As], [B|Bs], [C|Cs], Before, End) :-
    call(Goal, A, B, C, Before, After),
    foldl(Goal, As, Bs, Cs, After, End).

foldl(_, [], [], [], [], End, End).
foldl(Goal, [A|As], [B|Bs], [C|Cs], [D|Ds], Before, End) :-
    call(Goal, A, B, C, D, Before, After),
    foldl(Goal, As, Bs, Cs, Ds, After, End).

%! scanl(:Goal, ?As, ?Start, ?Values)
%! scanl(:Goal, ?As, ?Bs, ?Start, ?Values)
% Like `foldl`, but Values has Start and every value after it.
%
% cilog: ask scanl(plus, [1, 2, 3], 0, Sums).
% Answer: scanl(plus, [1, 2, 3], 0, [0, 1, 3, 6]).
scanl(Goal, As, Start, [Start|Values]) :- scanned(As, Goal, Start, Values).
scanl(Goal, As, Bs, Start, [Start|Values]) :- scanned(As, Bs, Goal, Start, Values).

scanned([], _, _, []).
scanned([A|As], Goal, Before, [After|Values]) :-
    call(Goal, A, Before, After),
    scanned(As, Goal, After, Values).

scanned([], [], _, _, []).
scanned([A|As], [B|Bs], Goal, Before, [After|Values]) :-
    call(Goal, A, B, Before, After),
    scanned(As, Bs, Goal, After, Values).

%! convlist(:Goal, +As, -Bs)
% Bs has the first B of `call(Goal, A, B)` for each of As. An A that has none is left out.
%
% cilog: ask convlist(last, [[a], [], [b, c]], L).
% Answer: convlist(last, [[a], [], [b, c]], [a, c]).
convlist(_, [], []).
convlist(Goal, [A|As], Bs) :-
    ( call(Goal, A, B) -> Bs = [B|Rest] ; Bs = Rest ),
    convlist(Goal, As, Rest).

%! partition(:Test, +List, -Passed, -Failed)
% Passed is the items of List for which `call(Test, Item)` holds, and Failed is the others.
%
% cilog: ask partition(number, [a, 1, b], Yes, No).
% Answer: partition(number, [a, 1, b], [1], [a, b]).
partition(_, [], [], []).
partition(Test, [Item|Items], Passed, Failed) :-
    (   call(Test, Item) -> Passed = [Item|Yes], Failed = No
    ;   Passed = Yes, Failed = [Item|No]
    ),
    partition(Test, Items, Yes, No).

%! partition(:Compare, +List, -Less, -Equal, -Greater)
% Splits List by whether `call(Compare, Item, Order)` gives `<`, `=` or `>`.
%
% cilog: tell sign(X, Order) <- compare(Order, X, 0).
% cilog: ask partition(sign, [1, 0, -1], L, E, G).
% Answer: partition(sign, [1, 0, -1], [-1], [0], [1]).
partition(_, [], [], [], []).
partition(Compare, [Item|Items], Less, Equal, Greater) :-
    call(Compare, Item, Order),
    (   Order == (<) -> Less = [Item|Ls], Equal = Es, Greater = Gs
    ;   Order == (=) -> Less = Ls, Equal = [Item|Es], Greater = Gs
    ;   Order == (>) -> Less = Ls, Equal = Es, Greater = [Item|Gs]
    ;   must_be(oneof([<, =, >]), Order)
    ),
    partition(Compare, Items, Ls, Es, Gs).

%! predsort(:Compare, +List, -Sorted)
% Sorts by `call(Compare, Order, A, B)`, which gives `<`, `=` or `>`. Of equal items, one is kept.
%
% cilog: ask predsort(compare, [b, a, b], L).
% Answer: predsort(compare, [b, a, b], [a, b]).
predsort(Compare, List, Sorted) :-
    list_items(predsort/3, List),
    length(List, Length),
    ( Length =:= 0 -> Result = [] ; sorted_front(Length, Compare, List, [], Result) ),
    Sorted = Result.

% A merge sort of the first Length items.
sorted_front(Length, Compare, List, Rest, Sorted) :-
    (   Length =:= 1 -> List = [Item|Rest], Sorted = [Item]
    ;   Half is Length // 2,
        Other is Length - Half,
        sorted_front(Half, Compare, List, Middle, Left),
        sorted_front(Other, Compare, Middle, Rest, Right),
        merged(Left, Right, Compare, Sorted)
    ).

merged([], Right, _, Right).
merged([A|As], Right, Compare, Merged) :- merged(Right, A, As, Compare, Merged).

merged([], A, As, _, [A|As]).
merged([B|Bs], A, As, Compare, Merged) :-
    call(Compare, Order, A, B),
    placed(Order, A, As, B, Bs, Compare, Merged).

placed(<, A, As, B, Bs, Compare, [A|Rest]) :- merged(As, [B|Bs], Compare, Rest).
placed(=, A, As, _, Bs, Compare, [A|Rest]) :- merged(As, Bs, Compare, Rest).
placed(>, A, As, B, Bs, Compare, [B|Rest]) :- merged(Bs, A, As, Compare, Rest).
