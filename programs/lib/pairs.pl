% Lists of Key-Value pairs.

%! pairs_keys_values(?Pairs, ?Keys, ?Values)
% Pairs joins each of Keys to the item at the same place in Values.
%
% cilog: ask pairs_keys_values(Pairs, [a, b], [1, 2]).
% Answer: pairs_keys_values([a-1, b-2], [a, b], [1, 2]).
pairs_keys_values([], [], []).
pairs_keys_values([Key-Value|Pairs], [Key|Keys], [Value|Values]) :-
    pairs_keys_values(Pairs, Keys, Values).

%! pairs_keys(?Pairs, ?Keys)
%! pairs_values(?Pairs, ?Values)
% The left sides of Pairs, or the right sides.
%
% cilog: ask pairs_keys([a-1], Keys) & pairs_values([a-1], Values).
% Answer: pairs_keys([a-1], [a]) & pairs_values([a-1], [1]).
pairs_keys(Pairs, Keys) :- pairs_keys_values(Pairs, Keys, _).
pairs_values(Pairs, Values) :- pairs_keys_values(Pairs, _, Values).

%! group_pairs_by_key(+Pairs, -Groups)
% Groups has Key-Values for each run of Pairs with identical keys. Use `keysort` first.
%
% cilog: ask group_pairs_by_key([a-1, a-2, b-3], Groups).
% Answer: group_pairs_by_key([a-1, a-2, b-3], [a-[1, 2], b-[3]]).
group_pairs_by_key([], []).
group_pairs_by_key([Key-Value|Pairs], [Key-[Value|Values]|Groups]) :-
    run_of(Pairs, Key, Values, Rest),
    group_pairs_by_key(Rest, Groups).

run_of(Pairs, Key, Values, Rest) :-
    (   Pairs = [Other-Value|Later], Other == Key
    ->  Values = [Value|More], run_of(Later, Key, More, Rest)
    ;   Values = [], Rest = Pairs
    ).

%! transpose_pairs(+Pairs, -Swapped)
% Swapped has Value-Key for each pair, sorted by Value.
%
% cilog: ask transpose_pairs([a-2, b-1], L).
% Answer: transpose_pairs([a-2, b-1], [1-b, 2-a]).
transpose_pairs(Pairs, Swapped) :-
    pairs_keys_values(Pairs, Keys, Values),
    pairs_keys_values(Unsorted, Values, Keys),
    keysort(Unsorted, Swapped).

%! map_list_to_pairs(:Goal, +Items, -Pairs)
% Pairs has Key-Item for each item, where `call(Goal, Item, Key)` holds.
%
% cilog: ask map_list_to_pairs(length, [[a], []], Pairs).
% Answer: map_list_to_pairs(length, [[a], []], [1-[a], 0-[]]).
map_list_to_pairs(Goal, Items, Pairs) :-
    maplist(Goal, Items, Keys),
    pairs_keys_values(Pairs, Keys, Items).
