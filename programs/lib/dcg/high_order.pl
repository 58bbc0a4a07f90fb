% Nonterminals that are given other nonterminals.

%! sequence(:Element, ?Items)//
%! sequence(:Element, :Separator, ?Items)//
%! sequence(:Start, :Element, :Separator, :End, ?Items)//
% `call(Element, Item)` matches for each of Items, with Separator between them. The longest match
% comes first. A Separator commits to another item.
%
% cilog: ?- use_module(library(dcg/high_order)).
% cilog: tell item(X, [X|Rest], Rest).
% cilog: ?- phrase(sequence(item, [and], X), [a, and, b]).
% Answer: phrase(sequence(item, [and], [a, b]), [a, and, b]).
sequence(Element, [Item|Items]) --> call(Element, Item), sequence(Element, Items).
sequence(_, []) --> [].

sequence(Element, Separator, Items) -->
    (   { Items = [Item|Rest] }, call(Element, Item) -> separated(Element, Separator, Rest)
    ;   { Items = [] }
    ).

sequence(Start, Element, Separator, End, Items) -->
    body(Start), sequence(Element, Separator, Items), body(End), !.

separated(Element, Separator, Items) -->
    (   { Items = [Item|Rest] }, body(Separator)
    ->  call(Element, Item), !, separated(Element, Separator, Rest)
    ;   { Items = [] }
    ).

body(Body, Before, After) :- phrase(Body, Before, After).

%! optional(:Match, :Default)//
% Match if it can, and otherwise Default.
%
% cilog: ?- use_module(library(dcg/high_order)).
% cilog: ?- phrase(optional([X], {X = none}), []).
% Answer: phrase(optional([none], {none=none}), []).
optional(Match, Default) --> ( body(Match) -> [] ; body(Default) ), !.

%! foreach(:Generator, :Element)//
%! foreach(:Generator, :Element, :Separator)//
% An instance of Element for each proof of Generator, with Separator between them.
%
% cilog: ?- use_module(library(dcg/high_order)).
% cilog: ?- phrase(foreach(between(1, 2, N), [N], [and]), X).
% Answer: phrase(foreach(between(1, 2, N), [N], [and]), [1, and, 2]).
foreach(Generator, Element) --> foreach(Generator, Element, []).
foreach(Generator, Element, Separator) -->
    {   term_variables(Generator, Variables),
        findall(Variables, call(Generator), Rows),
        instances(Variables, Element, Rows, Bodies)
    },
    joined(Bodies, Separator).

joined([], _) --> [].
joined([Body|Bodies], Separator) -->
    body(Body),
    ( { Bodies == [] } -> [] ; body(Separator), joined(Bodies, Separator) ).
