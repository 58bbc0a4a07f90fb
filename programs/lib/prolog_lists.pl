% Prolog's variants of the relations in lists.cil. member and select look ahead, so as to leave no
% choicepoint at the last item. The others give a type error for what is not a list.

%! member(?Item, ?List)
member(Item, [First|Rest]) :- member_from(Rest, First, Item).

member_from(_, Item, Item).
member_from([Next|Rest], _, Item) :- member_from(Rest, Next, Item).

%! select(?Item, ?List, ?Rest)
select(Item, [First|Items], Rest) :- select_from(Items, First, Item, Rest).

select_from(Rest, Item, Item, Rest).
select_from([Next|Items], Other, Item, [Other|Rest]) :- select_from(Items, Next, Item, Rest).

%! memberchk(?Item, ?List)
memberchk(Item, [Item|_]) :- !.
memberchk(Item, [_|Rest]) :- !, memberchk(Item, Rest).
memberchk(_, End) :- End \== [], list_items(memberchk/2, End).

%! permutation(?List, ?Arranged)
permutation(List, Arranged) :-
    partial_list(permutation/2, List),
    partial_list(permutation/2, Arranged),
    same_length(List, Arranged),
    drawn_from(Arranged, List).

drawn_from([], []).
drawn_from([Item|Items], List) :- select(Item, List, Rest), drawn_from(Items, Rest).
