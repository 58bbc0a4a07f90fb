% The names of library(rbtrees). The trees themselves are those of assoc.

%! rb_new(-Tree)
%! rb_empty(?Tree)
%! list_to_rbtree(+Pairs, -Tree)
%! ord_list_to_rbtree(+Pairs, -Tree)
% Tree is empty, or has the `Key-Value` Pairs. It is the same term as an association list.
%
% cilog: ?- rb_new(T), rb_empty(T), list_to_rbtree([], T), ord_list_to_rbtree([], T).
% Answer: rb_new(t), rb_empty(t), list_to_rbtree([], t), ord_list_to_rbtree([], t).
rb_new(Tree) :- empty_assoc(Tree).
rb_empty(Tree) :- empty_assoc(Tree).
list_to_rbtree(Pairs, Tree) :- sort(Pairs, Sorted), ord_list_to_rbtree(Sorted, Tree).
ord_list_to_rbtree(Pairs, Tree) :- empty_assoc(Empty), with_pairs(Pairs, Empty, Tree).

with_pairs([], Tree, Tree).
with_pairs([Key-Value|Pairs], Old, Tree) :-
    put_assoc(Key, Old, Value, New),
    with_pairs(Pairs, New, Tree).

%! rb_insert(+Tree, +Key, ?Value, -Changed)
%! rb_insert_new(+Tree, +Key, ?Value, -Changed)
%! rb_update(+Tree, +Key, ?Value, -Changed)
%! rb_update(+Tree, +Key, ?Old, ?Value, -Changed)
%! rb_apply(+Tree, +Key, :Goal, -Changed)
% Changed has Value for Key, or what Goal makes of the old one. For `rb_insert_new` the key must be
% new, and for `rb_update` and `rb_apply` it must not.
%
% cilog: ?- rb_insert(t, a, 1, T), rb_update(T, a, 2, U), rb_apply(U, a, succ, V), rb_insert_new(V, a, 0, _).
% No.
rb_insert(Tree, Key, Value, Changed) :- put_assoc(Key, Tree, Value, Changed).
rb_insert_new(Tree, Key, Value, Changed) :-
    \+ get_assoc(Key, Tree, _),
    put_assoc(Key, Tree, Value, Changed).
rb_update(Tree, Key, Value, Changed) :- rb_update(Tree, Key, _, Value, Changed).
rb_update(Tree, Key, Old, Value, Changed) :- get_assoc(Key, Tree, Old, Changed, Value).
rb_apply(Tree, Key, Goal, Changed) :- rb_update(Tree, Key, Old, New, Changed), call(Goal, Old, New).

%! rb_delete(+Tree, +Key, -Rest)
%! rb_delete(+Tree, +Key, ?Value, -Rest)
%! rb_del_min(+Tree, -Key, -Value, -Rest)
%! rb_del_max(+Tree, -Key, -Value, -Rest)
% Rest is Tree without Key: the one given, or the least or greatest.
%
% cilog: ?- rb_delete(t, a, _) ; rb_del_min(t, _, _, _) ; rb_del_max(t, _, _, _).
% No.
rb_delete(Tree, Key, Rest) :- del_assoc(Key, Tree, _, Rest).
rb_delete(Tree, Key, Value, Rest) :- del_assoc(Key, Tree, Value, Rest).
rb_del_min(Tree, Key, Value, Rest) :- del_min_assoc(Tree, Key, Value, Rest).
rb_del_max(Tree, Key, Value, Rest) :- del_max_assoc(Tree, Key, Value, Rest).

%! rb_lookup(+Key, ?Value, +Tree)
%! rb_in(?Key, ?Value, +Tree)
%! rb_min(+Tree, -Key, -Value)
%! rb_max(+Tree, -Key, -Value)
% Tree has Value for Key: the one given, each in turn, or the least or greatest.
%
% cilog: ?- rb_lookup(a, _, t) ; rb_in(_, _, t) ; rb_min(t, _, _) ; rb_max(t, _, _).
% No.
rb_lookup(Key, Value, Tree) :- get_assoc(Key, Tree, Value).
rb_in(Key, Value, Tree) :- gen_assoc(Key, Tree, Value).
rb_min(Tree, Key, Value) :- min_assoc(Tree, Key, Value).
rb_max(Tree, Key, Value) :- max_assoc(Tree, Key, Value).

%! rb_visit(+Tree, -Pairs)
%! rb_keys(+Tree, -Keys)
%! rb_size(+Tree, -Size)
%! rb_map(+Tree, :Goal, -Mapped)
%! rb_fold(:Goal, +Tree, +Start, -End)
% These take the whole of Tree, in the order of its keys. `rb_fold` gives Goal each `Key-Value`.
%
% cilog: ?- rb_visit(t, P), rb_keys(t, K), rb_size(t, N), rb_map(t, succ, T), rb_fold(p, t, 0, E).
% Answer: rb_visit(t, []), rb_keys(t, []), rb_size(t, 0), rb_map(t, succ, t), rb_fold(p, t, 0, 0).
rb_visit(Tree, Pairs) :- assoc_to_list(Tree, Pairs).
rb_keys(Tree, Keys) :- assoc_to_keys(Tree, Keys).
rb_size(Tree, Size) :- assoc_to_keys(Tree, Keys), length(Keys, Size).
rb_map(Tree, Goal, Mapped) :- map_assoc(Goal, Tree, Mapped).
rb_fold(Goal, Tree, Start, End) :- assoc_to_list(Tree, Pairs), foldl(Goal, Pairs, Start, End).
