% An expert system, with operators and read/1, that finds what ails a houseplant.
% It chains backwards, asks about each symptom at most once, and then shows its reasoning.
%
% cilog: ask diagnose.
% Are the leaves yellow? Type yes. or no.
% |: no.
% Is the plant drooping? Type yes. or no.
% |: yes.
% Is the soil wet? Type yes. or no.
% |: no.
% ailment(thirst)
%   drooping
%   no wet_soil
% Answer: diagnose.

:- op(900, fx, if).
:- op(890, xfx, then).
:- op(880, xfy, or).
:- op(870, xfy, and).
:- op(860, fy, no).

:- dynamic reply/2.

if yellow_leaves and soggy_roots then ailment(overwatering).
if drooping and no wet_soil then ailment(thirst).
if webs or sticky_leaves then ailment(pests).
if yellow_leaves and long_pale_stems then ailment(too_little_light).
if wet_soil and sour_smell then soggy_roots.

question(yellow_leaves, 'Are the leaves yellow?').
question(wet_soil, 'Is the soil wet?').
question(sour_smell, 'Does the pot smell sour?').
question(drooping, 'Is the plant drooping?').
question(webs, 'Are there fine webs on it?').
question(sticky_leaves, 'Are the leaves sticky?').
question(long_pale_stems, 'Are the stems long and pale?').

diagnose :-
    retractall(reply(_, _)),
    (   holds(ailment(_), Reasons)
    ->  show_reasons(Reasons, 0)
    ;   writeln('No rule fits.')
    ).

% holds(+Condition, -Reasons): Reasons is a list of Fact-Reasons.
holds(A and B, Reasons) :- !, holds(A, As), holds(B, Bs), append(As, Bs, Reasons).
holds(A or B, Reasons) :- !, ( holds(A, Reasons) ; holds(B, Reasons) ).
holds(no A, [(no A)-[]]) :- !, \+ holds(A, _).
holds(Fact, [Fact-[]]) :- question(Fact, Text), !, reply_to(Fact, Text, Reply), Reply == yes.
holds(Fact, [Fact-Reasons]) :- (if Condition then Fact), holds(Condition, Reasons).

reply_to(Fact, _, Reply) :- reply(Fact, Reply), !.
reply_to(Fact, Text, Reply) :-
    repeat,
    format('~w Type yes. or no.~n', [Text]),
    read(Reply),
    ( Reply == yes ; Reply == (no) ; Reply == end_of_file ),
    !,
    assertz(reply(Fact, Reply)).

show_reasons(Reasons, Indent) :-
    Deeper is Indent + 2,
    forall(member(Fact-Why, Reasons),
           ( tab(Indent), writeln(Fact), show_reasons(Why, Deeper) )).
