:- op( 800, fx, if).
:- op( 700, xfx, then).
:- op( 300, xfy, or).
:- op( 200, xfy, and).
:- dynamic( fact/1).
if hall_wet and kitchen_dry then leak_upstairs.
if window_shut or no_rain then no_water_outside.
if leak_upstairs and (no_water_outside or doubt) then call_plumber.
fact( hall_wet).  fact( kitchen_dry).  fact( no_rain).
forward :- new( P), !, write( 'Derived: '), write( P), nl, assert( fact( P)), forward
           ; write( 'No more facts'), nl.
new( C) :- if Cond then C, \+ fact( C), holds( Cond).
holds( C) :- fact( C).
holds( A and B) :- holds( A), holds( B).
holds( A or B) :- holds( A) ; holds( B).
main :- forward, forall(if A then B, (writeq(if A then B), nl)), listing(fact/1).
