% The predicates of library(clpfd) that are built from its other constraints.

%! transpose(+Rows, ?Columns)
% Columns has the columns of Rows, which are lists of one length.
%
% cilog: ?- use_module(library(clpfd)).
% cilog: ?- transpose([[1, 2, 3], [4, 5, 6]], Columns).
% Answer: transpose([[1, 2, 3], [4, 5, 6]], [[1, 4], [2, 5], [3, 6]]).
transpose(Rows, Columns) :-
    must_be(list, Rows),
    (   Rows = [First|_]
    ->  must_be(list, First), columns(First, Rows, Columns)
    ;   Columns = []
    ).

columns([], Rows, []) :- maplist(=([]), Rows).
columns([_|Later], Rows, [Column|Columns]) :-
    heads_and_tails(Rows, Column, Rests),
    columns(Later, Rests, Columns).

heads_and_tails([], [], []).
heads_and_tails([[Head|Tail]|Rows], [Head|Heads], [Tail|Tails]) :-
    heads_and_tails(Rows, Heads, Tails).

%! lex_chain(+Lists)
% Lists, which are of one length, are in lexicographic order. Equal ones are allowed.
%
% cilog: ?- use_module(library(clpfd)).
% cilog: ?- X in 0..2, lex_chain([[2, 1], [X, 5]]).
% Answer: 2 in 0..2, lex_chain([[2, 1], [2, 5]]).
lex_chain(Lists) :-
    must_be(list, Lists),
    (   Lists = [First|Others]
    ->  lex_after(Others, First)
    ;   true
    ).

lex_after([], _).
lex_after([Ys|Lists], Xs) :- lex_pair(Xs, Ys, 1), lex_after(Lists, Ys).

% Tied is 1 if the lists are equal so far.
lex_pair([], [], _).
lex_pair([X|Xs], [Y|Ys], Tied) :-
    Tied #==> X #=< Y,
    StillTied #<==> Tied #/\ X #= Y,
    lex_pair(Xs, Ys, StillTied).

%! serialized(+Starts, +Durations)
% No two of the tasks with these starts and durations overlap.
%
% cilog: ?- use_module(library(clpfd)).
% cilog: ?- S in 0..3, serialized([0, S], [3, 2]).
% Answer: 3 in 0..3, serialized([0, 3], [3, 2]).
serialized(Starts, Durations) :-
    must_be(list, Durations),
    spans(Durations, Starts, Spans),
    pairwise_apart(Spans).

spans([], [], []).
spans([Duration|Durations], [Start|Starts], [[Start-Duration]|Spans]) :-
    spans(Durations, Starts, Spans).

%! disjoint2(+Rectangles)
% No two of Rectangles overlap. Each is a term such as `r(X, Width, Y, Height)`.
%
% cilog: ?- use_module(library(clpfd)).
% cilog: ?- X in 0..2, disjoint2([r(0, 2, 0, 2), r(X, 1, 1, 1)]).
% Answer: 2 in 0..2, disjoint2([r(0, 2, 0, 2), r(2, 1, 1, 1)]).
disjoint2(Rectangles) :-
    must_be(list, Rectangles),
    boxes(Rectangles, Boxes),
    pairwise_apart(Boxes).

boxes([], []).
boxes([Rectangle|Rectangles], [[X-Width, Y-Height]|Boxes]) :-
    Rectangle =.. [_, X, Width, Y, Height|_],
    boxes(Rectangles, Boxes).

% A box is a list of Start-Length, one for each dimension.
pairwise_apart([]).
pairwise_apart([Box|Boxes]) :- apart_from(Boxes, Box), pairwise_apart(Boxes).

apart_from([], _).
apart_from([Other|Boxes], Box) :-
    gap(Box, Other, Gap),
    call(Gap),
    apart_from(Boxes, Box).

gap([A-M|As], [B-N|Bs], Gap) :-
    Here = (A + M #=< B #\/ B + N #=< A),
    (   As == []
    ->  Gap = Here
    ;   Gap = (Here #\/ Elsewhere), gap(As, Bs, Elsewhere)
    ).

%! cumulative(+Tasks)
%! cumulative(+Tasks, +Options)
% The tasks that run at any one time use at most N of a resource, where Options is `[limit(N)]`.
% The default is 1. A task is `task(Start, Duration, End, Use, Name)`.
%
% cilog: ?- use_module(library(clpfd)).
% cilog: ?- S in 0..2, cumulative([task(0, 2, _, 1, a), task(S, 1, E, 1, b)]), indomain(S).
% Answer: 2 in 0..2, cumulative([task(0, 2, 2, 1, a), task(2, 1, 3, 1, b)]), indomain(2).
cumulative(Tasks) :- cumulative(Tasks, []).

cumulative(Tasks, Options) :-
    must_be(list, Tasks),
    (   Options = []
    ->  Limit = 1
    ;   Options = [limit(Limit)]
    ->  must_be(integer, Limit)
    ;   domain_error(cumulative_options_empty_or_limit, Options)
    ),
    well_formed(Tasks),
    within_limit(Tasks, Tasks, Limit).

well_formed([]).
well_formed([task(Start, Duration, End, Use, _)|Tasks]) :-
    Duration #> 0, Use #>= 0, End #= Start + Duration,
    well_formed(Tasks).

% The load is at its highest when some task starts.
within_limit([], _, _).
within_limit([task(Time, _, _, _, _)|Later], Tasks, Limit) :-
    load(Tasks, Time, Load),
    Load #=< Limit,
    within_limit(Later, Tasks, Limit).

load([], _, 0).
load([task(Start, _, End, Use, _)|Tasks], Time, Load + Use * Runs) :-
    (   Start == Time
    ->  Runs = 1
    ;   Runs #<==> Start #=< Time #/\ Time #< End
    ),
    load(Tasks, Time, Load).
