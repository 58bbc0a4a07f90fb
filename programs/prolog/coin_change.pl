% A memoised search for the fewest coins that make an amount.
% Taking the largest coin first can be wrong, so it tries them all. Remembering each amount that it
% solves makes the number of calls linear, where it was exponential.
%
% cilog: ask change(30, Coins).
% Answer: change(30, [10, 10, 10]).

:- dynamic solved/2.

coin(25).
coin(10).
coin(1).

% change(+Amount, -Coins): no shorter list of coins adds up to Amount.
change(Amount, Coins) :-
    (   solved(Amount, Best)
    ->  true
    ;   fewest(Amount, Best),
        assertz(solved(Amount, Best))
    ),
    Coins = Best.

fewest(0, []) :- !.
fewest(Amount, Coins) :-
    aggregate_all(min(Count, Some), way(Amount, Some, Count), min(_, Coins)).

way(Amount, [Coin|Coins], Count) :-
    coin(Coin),
    Coin =< Amount,
    Rest is Amount - Coin,
    change(Rest, Coins),
    length([Coin|Coins], Count).
