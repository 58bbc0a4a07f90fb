/* A family, laid out as in a first chapter. **/
parent( ada, ben).   parent( ada, cy).
parent( ben, dot).	parent( cy, 'Ed Jr.').%no space
ancestor( X, Z)  :-       % the first rule
   parent( X, Z).
ancestor( X, Z)  :-
   parent( X, Y)
 , ancestor( Y, Z)
 .
main:-ancestor(ada,X),writeq(X),nl,fail;true.
