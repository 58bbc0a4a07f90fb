% N queens on an N by N board, so that none attacks another, with library(clpfd).
%
% cilog: ask queens(8, Rows).
% Answer: queens(8, [1, 5, 8, 6, 3, 7, 2, 4]).
%   [ok,more,how,help]: ok.
%
% Try "show queens(4, Rows)." and "explain queens(3, Rows)." too.

:- use_module(library(clpfd)).

% queens(N, Rows): item I of Rows is the row of the queen in column I.
% First fail (ff) places next the queen that has the fewest rows left.
queens(N, Rows) :-
    length(Rows, N),
    Rows ins 1..N,
    all_different(Rows),
    off_diagonals(Rows),
    labeling([ff], Rows).

off_diagonals([]).
off_diagonals([Row|Rows]) :-
    clear_of(Rows, Row, 1),
    off_diagonals(Rows).

% clear_of(Others, Row, Distance): the first of Others is Distance columns to the right.
clear_of([], _, _).
clear_of([Other|Others], Row, Distance) :-
    abs(Row - Other) #\= Distance,
    Further #= Distance + 1,
    clear_of(Others, Row, Further).
