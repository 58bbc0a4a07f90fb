% The relations on association lists that search or call a goal. The rest are in assoc.py.

%! gen_assoc(?Key, +Assoc, ?Value)
% Key has Value in Assoc. The answers come in the order of the keys.
%
% cilog: tell entry(Pairs, K) <- list_to_assoc(Pairs, A) & gen_assoc(K, A, _).
% cilog: ask entry([b-1, a-2], K).
% Answer: entry([b-1, a-2], a).
% Answer: entry([b-1, a-2], b).
gen_assoc(Key, Assoc, Value) :-
    (   ground(Key) -> get_assoc(Key, Assoc, Value)
    ;   assoc_to_list(Assoc, Pairs), member(Key-Value, Pairs)
    ).

%! get_assoc(+Key, +Assoc, ?Old, -Changed, ?New)
% Key has the value Old in Assoc, and New in Changed.
%
% cilog: ask get_assoc(a, t(a, 1, -, t, t), Old, Changed, 2).
% Answer: get_assoc(a, t(a, 1, -, t, t), 1, t(a, 2, -, t, t), 2).
get_assoc(Key, Assoc, Old, Changed, New) :-
    get_assoc(Key, Assoc, Old),
    put_assoc(Key, Assoc, New, Changed).

%! map_assoc(:Goal, +Assoc)
%! map_assoc(:Goal, +Assoc, -Mapped)
% Goal holds of each value in Assoc, and of the value for the same key in Mapped.
%
% cilog: ask map_assoc(succ, t(a, 1, -, t, t), Mapped).
% Answer: map_assoc(succ, t(a, 1, -, t, t), t(a, 2, -, t, t)).
map_assoc(Goal, Assoc) :- assoc_to_values(Assoc, Values), maplist(Goal, Values).
map_assoc(Goal, Assoc, Mapped) :- mapped(Assoc, Goal, Mapped).

mapped(t, _, t).
mapped(t(Key, Old, Balance, Left, Right), Goal, t(Key, New, Balance, NewLeft, NewRight)) :-
    mapped(Left, Goal, NewLeft),
    call(Goal, Old, New),
    mapped(Right, Goal, NewRight).
