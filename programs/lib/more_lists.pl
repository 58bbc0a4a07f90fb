% The less common relations on lists. They are apart from lists.cil so that it loads quickly.

%! append(+Lists, ?Whole)
% Whole is the items of each of Lists in turn.
%
% cilog: ask append([[a], [], [b, c]], L).
% Answer: append([[a], [], [b, c]], [a, b, c]).
append(Lists, Whole) :- list_items(append/2, Lists), joined(Lists, Whole).

joined([], []).
joined([List|Lists], Whole) :- append(List, Rest, Whole), joined(Lists, Rest).

%! prefix(?Front, ?Whole)
% Whole begins with the items of Front.
%
% cilog: ask prefix(Front, [a]).
% Answer: prefix([], [a]).
% Answer: prefix([a], [a]).
prefix(Front, Whole) :- append(Front, _, Whole).

%! nextto(?Left, ?Right, ?List)
% Right comes just after Left in List.
%
% cilog: ask nextto(a, X, [a, b, c]).
% Answer: nextto(a, b, [a, b, c]).
nextto(Left, Right, [Left, Right|_]).
nextto(Left, Right, [_|Rest]) :- nextto(Left, Right, Rest).

%! select(?Old, ?Olds, ?New, ?News)
% News is Olds with New in the place of one occurrence of Old.
%
% cilog: ask select(b, [a, b], x, L).
% Answer: select(b, [a, b], x, [a, x]).
select(Old, [Old|Rest], New, [New|Rest]).
select(Old, [Other|Olds], New, [Other|News]) :- select(Old, Olds, New, News).

%! selectchk(?Item, ?List, ?Rest)
%! selectchk(?Old, ?Olds, ?New, ?News)
% The first answer of `select`.
%
% cilog: ask selectchk(a, [a, b, a], L).
% Answer: selectchk(a, [a, b, a], [b, a]).
selectchk(Item, List, Rest) :- once(select(Item, List, Left)), Rest = Left.
selectchk(Old, Olds, New, News) :- once(select(Old, Olds, New, News)).

%! nth0(?Index, ?List, ?Item, ?Rest)
%! nth1(?Index, ?List, ?Item, ?Rest)
% Item is at place Index of List, and Rest is the other items. This can remove or insert one.
%
% cilog: ask nth0(1, [a, b], X, Rest) & nth1(1, L, X, Rest).
% Answer: nth0(1, [a, b], b, [a]) & nth1(1, [b, a], b, [a]).
nth0(Index, List, Item, Rest) :- nth(0, nonneg, Index, List, Item, Rest).
nth1(Index, List, Item, Rest) :- nth(1, positive_integer, Index, List, Item, Rest).

nth(First, Type, Index, List, Item, Rest) :-
    (   var(Index) -> counted(First, Index, List, Item, Rest)
    ;   must_be(Type, Index), Before is Index - First, skipped(Before, List, Item, Rest)
    ).

counted(Index, Index, [Item|Rest], Item, Rest).
counted(Here, Index, [Other|List], Item, [Other|Rest]) :-
    Next is Here + 1,
    counted(Next, Index, List, Item, Rest).

skipped(Count, [First|List], Item, Rest) :-
    (   Count =:= 0 -> First = Item, List = Rest
    ;   Rest = [First|Others], Fewer is Count - 1, skipped(Fewer, List, Item, Others)
    ).

%! delete(+List, @Pattern, -Kept)
% Kept is the items of List that do not unify with Pattern.
%
% cilog: ask delete([a, b, a], a, L).
% Answer: delete([a, b, a], a, [b]).
delete([], _, []).
delete([Item|Items], Pattern, Kept) :-
    ( Item \= Pattern -> Kept = [Item|Rest] ; Kept = Rest ),
    delete(Items, Pattern, Rest).

%! subtract(+List, +Others, -Kept)
%! intersection(+List, +Others, -Kept)
% Kept is the items of List that are not in Others, or those that are. Both use `memberchk`.
%
% cilog: ask subtract([a, b], [b], L) & intersection([a, b], [b], M).
% Answer: subtract([a, b], [b], [a]) & intersection([a, b], [b], [b]).
subtract(List, Others, Kept) :- list_items(subtract/3, List), absent(List, Others, [], Kept).
intersection(List, Others, Kept) :- list_items(intersection/3, List), present(List, Others, Kept).

absent([], _, Tail, Tail).
absent([Item|Items], Others, Tail, Kept) :-
    ( memberchk(Item, Others) -> Kept = Rest ; Kept = [Item|Rest] ),
    absent(Items, Others, Tail, Rest).

present([], _, []).
present([Item|Items], Others, Kept) :-
    ( memberchk(Item, Others) -> Kept = [Item|Rest] ; Kept = Rest ),
    present(Items, Others, Rest).

%! union(+List, +Others, -Union)
% Union is the items of List that are not in Others, followed by Others.
%
% cilog: ask union([a, b], [b, c], L).
% Answer: union([a, b], [b, c], [a, b, c]).
union(List, Others, Union) :- list_items(union/3, List), absent(List, Others, Others, Union).

%! subset(+Some, +List)
% `memberchk` finds each of Some in List. This tests: it does not generate subsets.
%
% cilog: ask subset([c, a], [a, b, c]).
% Answer: subset([c, a], [a, b, c]).
subset(Some, List) :- list_items(subset/2, Some), all_in(Some, List).

all_in([], _).
all_in([Item|Items], List) :- memberchk(Item, List), all_in(Items, List).

%! max_member(:AtMost, -Greatest, +List)
%! min_member(:AtMost, -Least, +List)
% The first item of List that is greatest, or least, in the order `call(AtMost, A, B)`.
%
% cilog: ask max_member(=<, X, [1, 3]) & min_member(=<, Y, [1, 3]).
% Answer: max_member(=<, 3, [1, 3]) & min_member(=<, 1, [1, 3]).
max_member(AtMost, Greatest, [First|Items]) :- greatest(Items, AtMost, First, Greatest).
min_member(AtMost, Least, [First|Items]) :- least(Items, AtMost, First, Least).

greatest([], _, Best, Best).
greatest([Item|Items], AtMost, SoFar, Best) :-
    ( call(AtMost, Item, SoFar) -> Next = SoFar ; Next = Item ),
    greatest(Items, AtMost, Next, Best).

least([], _, Best, Best).
least([Item|Items], AtMost, SoFar, Best) :-
    ( call(AtMost, SoFar, Item) -> Next = SoFar ; Next = Item ),
    least(Items, AtMost, Next, Best).

%! sumlist(+Numbers, -Sum)
% An older name for `sum_list`.
%
% cilog: ask sumlist([1, 2], S).
% Answer: sumlist([1, 2], 3).
sumlist(Numbers, Sum) :- sum_list(Numbers, Sum).
