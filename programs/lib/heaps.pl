% Priority queues, as pairing heaps: heap(Tree, Size), where a Tree is nil or
% t(Item, Priority, Subtrees). The least priority in the standard order is at the root.

%! empty_heap(?Heap)
% Heap has no items.
%
% cilog: ask empty_heap(H).
% Answer: empty_heap(heap(nil, 0)).
empty_heap(heap(nil, 0)).

%! singleton_heap(?Heap, ?Priority, ?Item)
% Heap has one item.
%
% cilog: ask singleton_heap(H, 1, a).
% Answer: singleton_heap(heap(t(a, 1, []), 1), 1, a).
singleton_heap(heap(t(Item, Priority, []), 1), Priority, Item).

%! add_to_heap(+Heap, +Priority, ?Item, -Larger)
% Larger is Heap with one more item. This takes constant time.
%
% cilog: ask empty_heap(H) & add_to_heap(H, 1, a, Larger).
% Answer: empty_heap(heap(nil, 0)) & add_to_heap(heap(nil, 0), 1, a, heap(t(a, 1, []), 1)).
add_to_heap(heap(Tree, Size), Priority, Item, heap(Melded, More)) :-
    meld(Tree, t(Item, Priority, []), Melded),
    More is Size + 1.

%! get_from_heap(+Heap, ?Priority, ?Item, -Rest)
% Item has the least priority, and Rest is Heap without it. It fails for an empty heap.
%
% cilog: tell best(Pairs, X) <- list_to_heap(Pairs, H) & get_from_heap(H, _, X, _).
% cilog: ask best([2-a, 1-b], X).
% Answer: best([2-a, 1-b], b).
get_from_heap(heap(t(Item, Priority, Subtrees), Size), Priority, Item, heap(Tree, Fewer)) :-
    meld_in_pairs(Subtrees, Tree),
    Fewer is Size - 1.

%! min_of_heap(+Heap, ?Priority, ?Item)
%! min_of_heap(+Heap, ?Priority, ?Item, ?NextPriority, ?Next)
% Item has the least priority, and Next the least after that.
%
% cilog: tell best(Pairs, X) <- list_to_heap(Pairs, H) & min_of_heap(H, _, X).
% cilog: ask best([2-a, 1-b], X).
% Answer: best([2-a, 1-b], b).
min_of_heap(heap(t(Item, Priority, _), _), Priority, Item).
min_of_heap(Heap, Priority, Item, NextPriority, Next) :-
    get_from_heap(Heap, Priority, Item, Rest),
    min_of_heap(Rest, NextPriority, Next).

%! delete_from_heap(+Heap, ?Priority, +Item, -Rest)
% Rest is Heap without the best entry that unifies with Item. This may take linear time.
%
% cilog: tell rank(Pairs, X, P) <- list_to_heap(Pairs, H) & delete_from_heap(H, P, X, _).
% cilog: ask rank([2-a, 1-b], a, P).
% Answer: rank([2-a, 1-b], a, 2).
delete_from_heap(Heap, Priority, Item, Rest) :-
    get_from_heap(Heap, Least, First, Others),
    (   Least-First = Priority-Item -> Rest = Others
    ;   delete_from_heap(Others, Priority, Item, Kept), add_to_heap(Kept, Least, First, Rest)
    ).

%! merge_heaps(+One, +Other, -Both)
% Both has the items of two heaps.
%
% cilog: ask empty_heap(H) & merge_heaps(H, H, Both).
% Answer: empty_heap(heap(nil, 0)) & merge_heaps(heap(nil, 0), heap(nil, 0), heap(nil, 0)).
merge_heaps(heap(One, M), heap(Other, N), heap(Both, Size)) :-
    meld(One, Other, Both),
    Size is M + N.

%! heap_size(+Heap, -Size)
% Heap has Size items.
%
% cilog: ask empty_heap(H) & heap_size(H, N).
% Answer: empty_heap(heap(nil, 0)) & heap_size(heap(nil, 0), 0).
heap_size(heap(_, Size), Size).

%! list_to_heap(+Pairs, -Heap)
%! heap_to_list(+Heap, -Pairs)
% Heap has the Priority-Item pairs. `heap_to_list` gives the least first.
%
% cilog: tell heapsort(Pairs, Sorted) <- list_to_heap(Pairs, H) & heap_to_list(H, Sorted).
% cilog: ask heapsort([2-a, 1-b], L).
% Answer: heapsort([2-a, 1-b], [1-b, 2-a]).
list_to_heap(Pairs, Heap) :- list_items(list_to_heap/2, Pairs), added(Pairs, heap(nil, 0), Heap).
heap_to_list(heap(Tree, _), Pairs) :- drained(Tree, Pairs).

added([], Heap, Heap).
added([Priority-Item|Pairs], Before, Heap) :-
    add_to_heap(Before, Priority, Item, After),
    added(Pairs, After, Heap).

drained(nil, []).
drained(t(Item, Priority, Subtrees), [Priority-Item|Pairs]) :-
    meld_in_pairs(Subtrees, Tree),
    drained(Tree, Pairs).

%! is_heap(@Term)
% Term is a heap.
%
% cilog: ask is_heap([]).
% No.
is_heap(Term) :-
    nonvar(Term), Term = heap(Tree, Size), integer(Size),
    (   Tree == nil -> Size =:= 0
    ;   nonvar(Tree), Tree = t(_, Least, Subtrees), none_below(Subtrees, Least)
    ).

none_below(Trees, Least) :-
    is_list(Trees),
    \+ ( member(Tree, Trees),
         \+ ( nonvar(Tree), Tree = t(_, Priority, Subtrees),
              Least @=< Priority, none_below(Subtrees, Priority) ) ).

meld(nil, Tree, Tree).
meld(t(A, P, As), Other, Melded) :-
    (   Other = t(B, Q, Bs)
    ->  ( P @< Q -> Melded = t(A, P, [Other|As]) ; Melded = t(B, Q, [t(A, P, As)|Bs]) )
    ;   Melded = t(A, P, As)
    ).

meld_in_pairs([], nil).
meld_in_pairs([First|Trees], Melded) :-
    (   Trees = [Second|Others]
    ->  meld(First, Second, Pair), meld_in_pairs(Others, Rest), meld(Pair, Rest, Melded)
    ;   Melded = First
    ).
