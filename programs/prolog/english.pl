% A grammar that gives English sentences their meaning in logic.
% It checks that subject and verb agree, and can run backwards, from a formula to its words.
%
% cilog: ask meaning([every, cat, sleeps], Formula).
% Answer: meaning([every, cat, sleeps], all(_A, cat(_A) implies sleeps(_A))).
%   [ok,more,how,help]: ok.
% cilog: ask meaning(Words, feeds(ada, tom)).
% Answer: meaning([ada, feeds, tom], feeds(ada, tom)).

:- op(800, xfy, and).
:- op(850, xfy, implies).

meaning(Words, Formula) :- phrase(sentence(Formula), Words).

% A phrase that is about X has the meaning X^Formula.
sentence(Formula) --> noun_phrase(Number, X^Claim, Formula), verb_phrase(Number, X^Claim).

noun_phrase(singular, Name^Claim, Claim) --> [Name], { proper_name(Name) }.
noun_phrase(Number, X^Claim, Formula) -->
    determiner(Number, X, Kind, Claim, Formula),
    noun(Number, X^Noun),
    relative_clause(Number, X^Noun, Kind).

relative_clause(_, _^Noun, Noun) --> [].
relative_clause(Number, X^Noun, Noun and Claim) --> [that], verb_phrase(Number, X^Claim).

verb_phrase(Number, X^Claim) --> word(intransitive, Number, Verb), { Claim =.. [Verb, X] }.
verb_phrase(Number, X^Formula) -->
    word(transitive, Number, Verb),
    { Claim =.. [Verb, X, Y] },
    noun_phrase(_, Y^Claim, Formula).

determiner(singular, X, Kind, Claim, all(X, Kind implies Claim)) --> [every].
determiner(singular, X, Kind, Claim, some(X, Kind and Claim)) --> [a].
determiner(plural, X, Kind, Claim, all(X, Kind implies Claim)) --> [].

noun(Number, X^Formula) --> word(noun, Number, Noun), { Formula =.. [Noun, X] }.

word(Class, singular, Singular) --> [Singular], { lexicon(Class, Singular, _) }.
word(Class, plural, Singular) --> [Plural], { lexicon(Class, Singular, Plural) }.

lexicon(noun, cat, cats).
lexicon(noun, mouse, mice).
lexicon(noun, student, students).
lexicon(intransitive, sleeps, sleep).
lexicon(intransitive, sings, sing).
lexicon(transitive, chases, chase).
lexicon(transitive, feeds, feed).

proper_name(ada).
proper_name(tom).
