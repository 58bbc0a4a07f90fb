% Random choices that are made from simpler ones.

%! random(+Low, +High, -X)
% X is a random number from Low up to, but not including, High: an integer if both are.
%
% cilog: ask random(1, 7, Die).
% Answer: random(1, 7, 4).
random(Low, High, X) :-
    must_be(number, Low),
    must_be(number, High),
    (   integer(Low), integer(High)
    ->  Size is High - Low,
        ( Size < 1 -> domain_error(not_less_than_one, Size) ; X is Low + random(Size) )
    ;   random(Share), X is Low + Share * (High - Low)
    ).

%! maybe
%! maybe(+Probability)
%! maybe(+K, +N)
% Holds at random: half the time, with a probability, or K times in N.
%
% cilog: ask maybe(1).
% Answer: maybe(1).
maybe :- maybe(1, 2).
maybe(Probability) :- must_be(between(0.0, 1.0), Probability), random(X), X < Probability.
maybe(K, N) :-
    must_be(nonneg, K),
    must_be(nonneg, N),
    ( K > N -> domain_error(not_less_than_zero, N-K) ; random(N) < K ).

%! random_select(?Item, ?List, ?Rest)
% Rest is List without one random Item. Given Rest, it puts Item at a random place.
%
% cilog: ask random_select(X, [a, b, c], Rest).
% Answer: random_select(b, [a, b, c], [a, c]).
random_select(Item, List, Rest) :-
    (   proper_length(List, Length) -> true
    ;   list_items(random_select/3, Rest), length([Item|Rest], Length)
    ),
    random_between(1, Length, Index),
    nth1(Index, List, Item, Rest).

%! randseq(+K, +N, -List)
%! randset(+K, +N, -Set)
% K different random integers from 1 to N: in a random order, or sorted.
%
% cilog: ask randseq(2, 9, L) & randset(2, 9, S).
% Answer: randseq(2, 9, [9, 7]) & randset(2, 9, [5, 9]).
randseq(K, N, List) :-
    must_be(nonneg, K),
    K =< N,
    First is N - K + 1,
    sample(First, N, t, Chosen),
    assoc_to_keys(Chosen, Set),
    random_permutation(Set, List).
randset(K, N, Set) :- randseq(K, N, List), sort(List, Set).

% Floyd's algorithm, whose time does not depend on N.
sample(Top, N, Before, Chosen) :-
    (   Top > N -> Chosen = Before
    ;   random_between(1, Top, Pick),
        ( get_assoc(Pick, Before, _) -> New = Top ; New = Pick ),
        put_assoc(New, Before, chosen, After),
        Next is Top + 1,
        sample(Next, N, After, Chosen)
    ).

%! random_numlist(+Probability, +Low, +High, -List)
% List has each integer from Low to High with a probability.
%
% cilog: ask random_numlist(0.5, 1, 6, L).
% Answer: random_numlist(0.5, 1, 6, [3, 4, 6]).
random_numlist(Probability, Low, High, List) :-
    findall(N, ( between(Low, High, N), maybe(Probability) ), List).

%! random_subseq(+List, -Chosen, -Rest)
% Each item of List is put in Chosen or in Rest, at random.
%
% cilog: ask random_subseq([a, b, c], Chosen, Rest).
% Answer: random_subseq([a, b, c], [c], [a, b]).
random_subseq([], [], []).
random_subseq([Item|Items], Chosen, Rest) :-
    ( maybe -> Chosen = [Item|Cs], Rest = Rs ; Chosen = Cs, Rest = [Item|Rs] ),
    random_subseq(Items, Cs, Rs).
