% Sets as sorted lists without duplicates. Each operation merges, so takes linear time.

%! list_to_ord_set(+List, -Set)
% Set is the items of List in the standard order, each once.
%
% cilog: ask list_to_ord_set([b, a, b], S).
% Answer: list_to_ord_set([b, a, b], [a, b]).
list_to_ord_set(List, Set) :- sort(List, Set).

%! is_ordset(@Term)
% Term is a list whose items rise in the standard order.
%
% cilog: ask is_ordset([b, a]).
% No.
is_ordset(Term) :- is_list(Term), sort(Term, Sorted), Sorted == Term.

%! ord_empty(?Set)
% Set is the empty set.
%
% cilog: ask ord_empty(S).
% Answer: ord_empty([]).
ord_empty([]).

%! ord_seteq(+One, +Other)
% The two sets are identical.
%
% cilog: ask ord_seteq([a], [a]).
% Answer: ord_seteq([a], [a]).
ord_seteq(One, Other) :- One == Other.

%! ord_memberchk(@Item, +Set)
% Set has an item that is identical to Item.
%
% cilog: ask ord_memberchk(b, [a, b]).
% Answer: ord_memberchk(b, [a, b]).
ord_memberchk(Item, Set) :-
    (   var(Set) -> list_items(ord_memberchk/2, Set)
    ;   Set = [First|Rest], ( First @< Item -> ord_memberchk(Item, Rest) ; First == Item )
    ).

%! ord_add_element(+Set, @Item, -Larger)
%! ord_del_element(+Set, @Item, -Smaller)
% Set with Item, or without it.
%
% cilog: ask ord_add_element([a, c], b, S) & ord_del_element([a, c], c, T).
% Answer: ord_add_element([a, c], b, [a, b, c]) & ord_del_element([a, c], c, [a]).
ord_add_element([], Item, [Item]).
ord_add_element([First|Rest], Item, Larger) :-
    (   First @< Item -> Larger = [First|Others], ord_add_element(Rest, Item, Others)
    ;   First == Item -> Larger = [First|Rest]
    ;   Larger = [Item, First|Rest]
    ).

ord_del_element([], _, []).
ord_del_element([First|Rest], Item, Smaller) :-
    (   First @< Item -> Smaller = [First|Others], ord_del_element(Rest, Item, Others)
    ;   First == Item -> Smaller = Rest
    ;   Smaller = [First|Rest]
    ).

%! ord_selectchk(?Item, ?Set, ?Rest)
% Set has the first item that unifies with Item, and Rest has its others.
%
% cilog: ask ord_selectchk(b, Set, [a, c]).
% Answer: ord_selectchk(b, [a, b, c], [a, c]).
ord_selectchk(Item, Set, Rest) :-
    (   var(Set) -> \+ ord_memberchk(Item, Rest), ord_add_element(Rest, Item, Set)
    ;   selectchk(Item, Set, Rest)
    ).

%! ord_union(+Sets, -Union)
%! ord_union(+One, +Other, -Union)
%! ord_union(+One, +Other, -Union, -New)
% Union has the items that are in any of the sets. New has those of Other that One lacks.
%
% cilog: ask ord_union([a, c], [b, c], S).
% Answer: ord_union([a, c], [b, c], [a, b, c]).
ord_union(Sets, Union) :- append(Sets, Items), sort(Items, Union).
ord_union(One, Other, Union) :- merged(ord_union/3, One, Other, keep(yes, yes, yes), Union).
ord_union(One, Other, Union, New) :- ord_union(One, Other, Union), ord_subtract(Other, One, New).

%! ord_intersection(+Sets, -Common)
%! ord_intersection(+One, +Other, -Common)
%! ord_intersection(+One, +Other, -Common, -New)
% Common has the items that are in all the sets. New has those of Other that One lacks.
%
% cilog: ask ord_intersection([a, c], [b, c], S).
% Answer: ord_intersection([a, c], [b, c], [c]).
ord_intersection([Set|Sets], Common) :- common(Sets, Set, Common).
ord_intersection(One, Other, Common) :-
    merged(ord_intersection/3, One, Other, keep(no, yes, no), Common).
ord_intersection(One, Other, Common, New) :-
    ord_intersection(One, Other, Common),
    ord_subtract(Other, One, New).

common([], Common, Common).
common([Set|Sets], SoFar, Common) :- ord_intersection(SoFar, Set, Next), common(Sets, Next, Common).

%! ord_subtract(+One, +Other, -Rest)
%! ord_symdiff(+One, +Other, -Either)
% Rest has the items that are only in One, and Either those that are in just one of the sets.
%
% cilog: ask ord_subtract([a, c], [b, c], S) & ord_symdiff([a, c], [b, c], T).
% Answer: ord_subtract([a, c], [b, c], [a]) & ord_symdiff([a, c], [b, c], [a, b]).
ord_subtract(One, Other, Rest) :- merged(ord_subtract/3, One, Other, keep(yes, no, no), Rest).
ord_symdiff(One, Other, Either) :- merged(ord_symdiff/3, One, Other, keep(yes, no, yes), Either).

%! ord_subset(+Some, +Set)
% Each of Some is in Set.
%
% cilog: ask ord_subset([a, c], [a, b, c]).
% Answer: ord_subset([a, c], [a, b, c]).
ord_subset(Some, Set) :- merged(ord_subset/2, Some, Set, keep(yes, no, no), []).

%! ord_disjoint(+One, +Other)
%! ord_intersect(+One, +Other)
%! ord_intersect(+One, +Other, -Common)
% The sets have no item in common, or have some. `ord_intersect/3` is `ord_intersection/3`.
%
% cilog: ask ord_disjoint([a], [b]) & ord_intersect([a], [a, b]).
% Answer: ord_disjoint([a], [b]) & ord_intersect([a], [a, b]).
ord_disjoint(One, Other) :- ord_intersection(One, Other, []).
ord_intersect(One, Other) :- ord_intersection(One, Other, [_|_]).
ord_intersect(One, Other, Common) :- ord_intersection(One, Other, Common).

% Keep says whether to keep an item that is only in the first set, in both, or only in the second.
merged(Predicate, One, Other, Keep, Merged) :-
    list_items(Predicate, One),
    list_items(Predicate, Other),
    merged(One, Other, Keep, Merged).

merged([], Other, keep(_, _, Right), Merged) :- ( Right == yes -> Merged = Other ; Merged = [] ).
merged([A|As], Other, Keep, Merged) :-
    Keep = keep(Left, Both, Right),
    (   Other = [B|Bs]
    ->  compare(Order, A, B),
        (   Order == (<) -> kept(Left, A, Rest, Merged), merged(As, Other, Keep, Rest)
        ;   Order == (>) -> kept(Right, B, Rest, Merged), merged([A|As], Bs, Keep, Rest)
        ;   kept(Both, A, Rest, Merged), merged(As, Bs, Keep, Rest)
        )
    ;   Left == yes -> Merged = [A|As]
    ;   Merged = []
    ).

kept(yes, Item, Rest, [Item|Rest]).
kept(no, _, Rest, Rest).
