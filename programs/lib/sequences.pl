% Predicates that count, filter, order or summarise the proofs of a goal.

%! findall(?Template, :Goal, -List, ?Tail)
% Like `findall/3`, but List ends in Tail.
%
% cilog: ask findall(X, between(1, 2, X), L, [end]).
% Answer: findall(X, between(1, 2, X), [1, 2, end], [end]).
findall(Template, Goal, List, Tail) :-
    findall(Template, call(Goal), Found),
    append(Found, Tail, List).

%! aggregate_all(+Summary, :Goal, -Result)
%! aggregate_all(+Summary, ?Distinct, :Goal, -Result)
% Result sums up all the proofs of Goal. Summary is `count`, `sum(X)`, `max(X)`, `min(X)`,
% `max(X, Witness)`, `min(X, Witness)`, `bag(X)`, `set(X)`, or a term with several of these as
% its arguments. With Distinct, proofs that agree on that and on Summary count once.
%
% cilog: ask aggregate_all(r(count, max(X)), member(X, [3, 5]), R).
% Answer: aggregate_all(r(count, max(X)), member(X, [3, 5]), r(2, 5)).
aggregate_all(Summary, Goal, Result) :-
    check_summary(Summary),
    findall(Summary, call(Goal), Rows),
    summarised(Summary, Rows, Result).
aggregate_all(Summary, Distinct, Goal, Result) :-
    check_summary(Summary),
    findall(Distinct-Summary, call(Goal), Pairs),
    sort(Pairs, Set),
    pairs_values(Set, Rows),
    summarised(Summary, Rows, Result).

%! aggregate(+Summary, :Goal, -Result)
%! aggregate(+Summary, ?Distinct, :Goal, -Result)
% Like `aggregate_all`, but with an answer for each value of Goal's other variables, as in `bagof`.
%
% cilog: ask aggregate(sum(X), member(K-X, [a-1, a-2]), S).
% Answer: aggregate(sum(X), member(a-X, [a-1, a-2]), 3).
aggregate(Summary, Goal, Result) :-
    check_summary(Summary),
    bagof(Summary, Goal, Rows),
    summarised(Summary, Rows, Result).
aggregate(Summary, Distinct, Goal, Result) :-
    check_summary(Summary),
    setof(Distinct-Summary, Goal, Set),
    pairs_values(Set, Rows),
    summarised(Summary, Rows, Result).

%! group_by(?By, ?Template, :Goal, -Bag)
% Like `bagof`, but only the variables of By split the answers.
%
% cilog: ask group_by(K, X, member(K-X, [a-1, a-2]), L).
% Answer: group_by(a, X, member(a-X, [a-1, a-2]), [1, 2]).
group_by(By, Template, Quantified, Bag) :-
    free_variables(By, Quantified, Others, _),
    bagof(Template, Others^Quantified, Bag).

%! foreach(:Generator, :Goal)
% Proves the conjunction of an instance of Goal for each proof of Generator. Unlike `forall`, this
% can bind Goal's other variables.
%
% cilog: ask length(L, 2) & foreach(between(1, 2, I), nth1(I, L, I)).
% Answer: length([1, 2], 2) & foreach(between(1, 2, I), nth1(I, [1, 2], I)).
foreach(Generator, Goal) :-
    term_variables(Generator, Variables),
    findall(Variables, call(Generator), Rows),
    instances(Variables, Goal, Rows, Goals),
    maplist(call, Goals).

%! limit(+Count, :Goal)
% The first Count proofs of Goal. Count can be `inf`.
%
% cilog: ask limit(2, between(1, inf, X)).
% Answer: limit(2, between(1, inf, 1)).
% Answer: limit(2, between(1, inf, 2)).
limit(Count, Goal) :-
    (   Count == infinite -> call(Goal)
    ;   Count > 0,
        new_tally(Tally),
        call(Goal),
        tallied(Tally, Number),
        ( Number >= Count -> ! ; true )
    ).

%! offset(+Count, :Goal)
% The proofs of Goal after the first Count.
%
% cilog: ask offset(2, between(1, 3, X)).
% Answer: offset(2, between(1, 3, 3)).
offset(Count, Goal) :-
    ( Count >= 0 -> true ; domain_error(not_less_than_zero, Count) ),
    call_nth(Goal, Number),
    Number > Count.

%! call_nth(:Goal, ?N)
% Goal holds by its Nth proof, counting from 1.
%
% cilog: ask call_nth(member(X, [a, b, c]), 2).
% Answer: call_nth(member(b, [a, b, c]), 2).
call_nth(Goal, N) :-
    (   var(N) -> new_tally(Tally), call(Goal), tallied(Tally, N)
    ;   must_be(integer, N), N < 1 -> domain_error(not_less_than_one, N)
    ;   new_tally(Tally), once(( call(Goal), tallied(Tally, N) ))
    ).

%! distinct(:Goal)
%! distinct(?Witness, :Goal)
% The proofs of Goal, leaving out any that repeats an earlier value of Witness, or of Goal.
%
% cilog: ask distinct(member(X, [a, a])).
% Answer: distinct(member(a, [a, a])).
distinct(Goal) :- distinct(Goal, Goal).
distinct(Witness, Goal) :- new_tally(Tally), call(Goal), is_unseen(Tally, Witness).

%! order_by(+Orders, :Goal)
% The proofs of Goal, sorted by a list of `asc(Term)` and `desc(Term)`.
%
% cilog: ask order_by([desc(X)], between(1, 2, X)).
% Answer: order_by([desc(2)], between(1, 2, 2)).
% Answer: order_by([desc(1)], between(1, 2, 1)).
order_by(Orders, Goal) :-
    check_orders(Orders),
    term_variables(Goal, Variables),
    findall(Orders-Variables, call(Goal), Rows),
    in_order(Rows, Sorted),
    member(Variables, Sorted).

%! findnsols(+Count, ?Template, :Goal, -List)
% Like `findall`, but each answer has the next Count proofs at most.
%
% cilog: ask findnsols(2, X, between(1, 3, X), L).
% Answer: findnsols(2, X, between(1, 3, X), [1, 2]).
% Answer: findnsols(2, X, between(1, 3, X), [3]).
findnsols(Count, Template, Goal, List) :-
    must_be(integer, Count),
    (   Count < 0 -> domain_error(not_less_than_zero, Count)
    ;   Count =:= 0 -> List = []
    ;   copy_term(Template-Goal, Item-Copy),
        new_tally(Tally),
        ( call(Copy), full_chunk(Tally, Count, Item, List) ; last_chunk(Tally, List) )
    ).
