solution( [] ).
solution( [X/Y | Others] ) :- solution( Others), member( Y, [1,2,3,4,5] ), safe( X/Y, Others).
safe( _, [] ).
safe( X/Y, [X1/Y1 | Others] ) :- Y =\= Y1, Y1-Y =\= X1-X, Y1-Y =\= X-X1, safe( X/Y, Others).
member( Item, [Item | _] ).
member( Item, [_ | Rest] ) :- member( Item, Rest).
main :- S = [1/_,2/_,3/_,4/_,5/_], solution(S), !, write(S), nl.
