% Sudoku with library(clpfd): each row, column and box of a 9 by 9 grid has every digit once.
%
% cilog: ?- forall(solve(hard, Grid), maplist(writeln, Grid)).
% [8,1,2,7,5,3,6,4,9]
% [9,4,3,6,8,2,1,7,5]
% [6,7,5,4,9,1,2,8,3]
% [1,5,4,2,3,7,8,9,6]
% [3,6,9,8,4,5,7,2,1]
% [2,8,7,1,6,9,5,3,4]
% [5,2,1,9,7,4,3,6,8]
% [4,3,8,5,2,6,9,1,7]
% [7,9,6,3,1,8,4,5,2]
% Answer: forall(solve(hard, Grid), maplist(writeln, Grid)).
%   [ok,more,how,help]: ok.
%
% "show solve(easy, Grid)." gives each step.

:- use_module(library(clpfd)).

solve(Name, Grid) :-
    puzzle(Name, Grid),
    sudoku(Grid),
    append(Grid, Cells),
    labeling([ff], Cells).

% sudoku(Grid) states the constraints. They solve an easy puzzle with no search.
sudoku(Grid) :-
    append(Grid, Cells),
    Cells ins 1..9,
    transpose(Grid, Columns),
    boxes(Grid, Boxes),
    append([Grid, Columns, Boxes], Units),
    maplist(all_distinct, Units).

% boxes(Rows, Boxes): each band of three rows is cut into three boxes.
boxes([], []).
boxes([Top, Middle, Bottom|Rows], [Left, Centre, Right|Boxes]) :-
    maplist(thirds, [Top, Middle, Bottom], Lefts, Centres, Rights),
    maplist(append, [Lefts, Centres, Rights], [Left, Centre, Right]),
    boxes(Rows, Boxes).

thirds([A, B, C, D, E, F, G, H, I], [A, B, C], [D, E, F], [G, H, I]).

puzzle(easy, [[_, _, 3, _, 2, _, 6, _, _],
              [9, _, _, 3, _, 5, _, _, 1],
              [_, _, 1, 8, _, 6, 4, _, _],
              [_, _, 8, 1, _, 2, 9, _, _],
              [7, _, _, _, _, _, _, _, 8],
              [_, _, 6, 7, _, 8, 2, _, _],
              [_, _, 2, 6, _, 9, 5, _, _],
              [8, _, _, 2, _, 3, _, _, 9],
              [_, _, 5, _, 1, _, 3, _, _]]).

puzzle(hard, [[8, _, _, _, _, _, _, _, _],
              [_, _, 3, 6, _, _, _, _, _],
              [_, 7, _, _, 9, _, 2, _, _],
              [_, 5, _, _, _, 7, _, _, _],
              [_, _, _, _, 4, 5, 7, _, _],
              [_, _, _, 1, _, _, _, 3, _],
              [_, _, 1, _, _, _, _, 6, 8],
              [_, _, 8, 5, _, _, _, 1, _],
              [_, 9, _, _, _, _, 4, _, _]]).
