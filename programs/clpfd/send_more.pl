% SEND + MORE = MONEY, where each letter is a different digit, with library(clpfd).
%
% cilog: ask puzzle(Sum).
% Answer: puzzle([9, 5, 6, 7]+[1, 0, 8, 5]=[1, 0, 6, 5, 2]).
%   [ok,more,how,help]: ok.
%
% "ask letters(Digits)." gives what propagation finds alone, and "show puzzle(Sum)." each step.

:- use_module(library(clpfd)).

% letters(Digits) states the constraints, and makes no choice.
letters([S, E, N, D, M, O, R, Y]) :-
    [S, M] ins 1..9,
    [E, N, D, O, R, Y] ins 0..9,
    all_different([S, E, N, D, M, O, R, Y]),
    1000*(S + M) + 100*(E + O) + 10*(N + R) + (D + E) #= 10000*M + 1000*O + 100*N + 10*E + Y.

puzzle([S, E, N, D] + [M, O, R, E] = [M, O, N, E, Y]) :-
    Digits = [S, E, N, D, M, O, R, Y],
    letters(Digits),
    label(Digits).
