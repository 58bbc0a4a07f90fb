?- op(300, xfy, ^^).
?- op(200, fy, ~).
d(X,X,1):-!.
d(C,_,0):-atomic(C).
d(~U,X,~A):-d(U,X,A).
d(U+V,X,A+B):-d(U,X,A),d(V,X,B).
d(U-V,X,A-B):-d(U,X,A),d(V,X,B).
d(U*V,X,B*U+A*V):-d(U,X,A),d(V,X,B).
d(U^^C,X,C*U^^(C-1)*W):-atomic(C),C\=X,d(U,X,W).
d(log(U),X,A*U^^(-1)):-d(U,X,A).
main:-d(~(x*x-2)+log(x^^3),x,D),write(D),nl,print(- (1)- -1),nl,write_canonical(D),nl.
