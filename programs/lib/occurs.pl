% Relations between a term and its subterms.

%! sub_term(?Part, @Term)
% Part unifies with Term, or with a term at any depth inside it, from left to right.
%
% cilog: ask sub_term(X, f(a)).
% Answer: sub_term(f(a), f(a)).
% Answer: sub_term(a, f(a)).
sub_term(Term, Term).
sub_term(Part, Term) :- compound(Term), arg(_, Term, Argument), sub_term(Part, Argument).

%! contains_term(?Part, @Term)
%! free_of_term(?Part, @Term)
% Part unifies with some subterm of Term, or with none.
%
% cilog: ask contains_term(g(X), f(g(a))) & free_of_term(b, f(a)).
% Answer: contains_term(g(a), f(g(a))) & free_of_term(b, f(a)).
contains_term(Part, Term) :- once(sub_term(Part, Term)).
free_of_term(Part, Term) :- \+ sub_term(Part, Term).

%! contains_var(@Part, @Term)
%! sub_var(@Part, @Term)
%! free_of_var(@Part, @Term)
% Part is identical to some subterm of Term. For `free_of_var` it is identical to none.
%
% cilog: ask contains_var(X, f(X)) & sub_var(X, X) & free_of_var(X, f(Y)).
% Answer: contains_var(X, f(X)) & sub_var(X, X) & free_of_var(X, f(Y)).
contains_var(Part, Term) :- once(( sub_term(Found, Term), Found == Part )).
sub_var(Part, Term) :- contains_var(Part, Term).
free_of_var(Part, Term) :- \+ contains_var(Part, Term).

%! occurrences_of_term(@Part, @Term, -Count)
%! occurrences_of_var(@Part, @Term, -Count)
% Count subterms of Term unify with Part, or are identical to it.
%
% cilog: ask occurrences_of_term(a, f(a, X), M) & occurrences_of_var(a, f(a, X), N).
% Answer: occurrences_of_term(a, f(a, X), 2) & occurrences_of_var(a, f(a, X), 1).
occurrences_of_term(Part, Term, Count) :-
    findall(x, sub_term(Part, Term), Marks),
    length(Marks, Count).
occurrences_of_var(Part, Term, Count) :-
    findall(x, ( sub_term(Found, Term), Found == Part ), Marks),
    length(Marks, Count).
