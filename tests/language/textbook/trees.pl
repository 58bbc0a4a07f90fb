show(nil, _).
show(t(L,X,R), In) :- I2 is In+2, show(R,I2), tab(In), write(X), nl, show(L,I2).
add(nil,X,t(nil,X,nil)).
add(t(L,Y,R),X,t(L1,Y,R)):-X@<Y,!,add(L,X,L1).
add(t(L,Y,R),X,t(L,Y,R1)):-add(R,X,R1).
build([],T,T). build([X|Xs],T0,T):-add(T0,X,T1),build(Xs,T1,T).
main:-build([5,-3,1-2,2**3,- a,1.5,f(-),{x,y}],nil,T),show(T,0).
end_of_file.
Nothing after that is read.
