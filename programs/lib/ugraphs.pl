% Directed graphs, as sorted lists of Vertex-Neighbours pairs. CILog programs often leave such
% names as edges/2 for another file to define, so only Prolog callers get these.

%! vertices_edges_to_ugraph(+Vertices, +Edges, -Graph)
% Graph is a sorted list of Vertex-Neighbours pairs, for these vertices and From-To edges.
%
% cilog: ?- vertices_edges_to_ugraph([c], [a-b], G).
% Answer: vertices_edges_to_ugraph([c], [a-b], [a-[b], b-[], c-[]]).
vertices_edges_to_ugraph(Vertices, Edges, Graph) :-
    sort(Edges, Arcs),
    pairs_keys_values(Arcs, Froms, Tos),
    append([Vertices, Froms, Tos], Mentioned),
    sort(Mentioned, All),
    group_pairs_by_key(Arcs, Groups),
    with_isolated(All, Groups, Graph).

with_isolated([], _, []).
with_isolated([Vertex|Vertices], Groups, [Vertex-Neighbours|Graph]) :-
    (   Groups = [From-Tos|Rest], From == Vertex -> Neighbours = Tos
    ;   Neighbours = [], Rest = Groups
    ),
    with_isolated(Vertices, Rest, Graph).

%! vertices(+Graph, -Vertices)
%! edges(+Graph, -Edges)
% The vertices of Graph, or its From-To edges, in order.
%
% cilog: ?- vertices([a-[b], b-[]], V), edges([a-[b], b-[]], E).
% Answer: vertices([a-[b], b-[]], [a, b]), edges([a-[b], b-[]], [a-b]).
vertices(Graph, Vertices) :- pairs_keys(Graph, Vertices).
edges([], []).
edges([From-Tos|Graph], Edges) :- edges_from(Tos, From, Rest, Edges), edges(Graph, Rest).

edges_from([], _, Rest, Rest).
edges_from([To|Tos], From, Rest, [From-To|Edges]) :- edges_from(Tos, From, Rest, Edges).

%! neighbours(+Vertex, +Graph, -Neighbours)
%! neighbors(+Vertex, +Graph, -Neighbours)
% Graph has an edge from Vertex to each of Neighbours.
%
% cilog: ?- neighbours(a, [a-[b], b-[]], N), neighbors(b, [a-[b], b-[]], M).
% Answer: neighbours(a, [a-[b], b-[]], [b]), neighbors(b, [a-[b], b-[]], []).
neighbours(Vertex, Graph, Neighbours) :-
    once(( member(From-Tos, Graph), From == Vertex )),
    Neighbours = Tos.
neighbors(Vertex, Graph, Neighbours) :- neighbours(Vertex, Graph, Neighbours).

%! add_vertices(+Graph, +Vertices, -Larger)
%! add_edges(+Graph, +Edges, -Larger)
%! ugraph_union(+Graph, +Other, -Larger)
% Larger is Graph with more vertices or edges, or with all of another graph.
%
% cilog: ?- add_vertices([], [a], G), add_edges([], [a-a], H).
% Answer: add_vertices([], [a], [a-[]]), add_edges([], [a-a], [a-[a]]).
% cilog: ?- ugraph_union([a-[]], [b-[]], G).
% Answer: ugraph_union([a-[]], [b-[]], [a-[], b-[]]).
add_vertices(Graph, Vertices, Larger) :- enlarged(Graph, Vertices, [], Larger).
add_edges(Graph, Edges, Larger) :- enlarged(Graph, [], Edges, Larger).
ugraph_union(Graph, Other, Larger) :-
    vertices(Other, Vertices), edges(Other, Edges),
    enlarged(Graph, Vertices, Edges, Larger).

enlarged(Graph, NewVertices, NewEdges, Larger) :-
    vertices(Graph, OldVertices), append(OldVertices, NewVertices, Vertices),
    edges(Graph, OldEdges), append(OldEdges, NewEdges, Edges),
    vertices_edges_to_ugraph(Vertices, Edges, Larger).

%! del_vertices(+Graph, +Vertices, -Smaller)
%! del_edges(+Graph, +Edges, -Smaller)
% Smaller is Graph without some vertices and their edges, or without some edges.
%
% cilog: ?- del_vertices([a-[b], b-[]], [b], G), del_edges([a-[a]], [a-a], G).
% Answer: del_vertices([a-[b], b-[]], [b], [a-[]]), del_edges([a-[a]], [a-a], [a-[]]).
del_vertices(Graph, Vertices, Smaller) :- sort(Vertices, Gone), without(Graph, Gone, Smaller).
del_edges(Graph, Edges, Smaller) :-
    vertices(Graph, Vertices), edges(Graph, Old),
    sort(Edges, Gone), ord_subtract(Old, Gone, Kept),
    vertices_edges_to_ugraph(Vertices, Kept, Smaller).

without([], _, []).
without([From-Tos|Graph], Gone, Smaller) :-
    (   ord_memberchk(From, Gone) -> Smaller = Rest
    ;   ord_subtract(Tos, Gone, Kept), Smaller = [From-Kept|Rest]
    ),
    without(Graph, Gone, Rest).

%! transpose_ugraph(+Graph, -Reversed)
% Reversed has each edge of Graph the other way round.
%
% cilog: ?- transpose_ugraph([a-[b], b-[]], G).
% Answer: transpose_ugraph([a-[b], b-[]], [a-[], b-[a]]).
transpose_ugraph(Graph, Reversed) :-
    vertices(Graph, Vertices), edges(Graph, Edges),
    transpose_pairs(Edges, Swapped),
    vertices_edges_to_ugraph(Vertices, Swapped, Reversed).

%! reachable(+Vertex, +Graph, -Vertices)
%! transitive_closure(+Graph, -Closure)
% Vertices is Vertex and all that a path leads to from it. Closure has an edge for each path.
%
% cilog: ?- reachable(a, [a-[b], b-[]], V), transitive_closure([a-[a]], G).
% Answer: reachable(a, [a-[b], b-[]], [a, b]), transitive_closure([a-[a]], [a-[a]]).
reachable(Vertex, Graph, Vertices) :- explored([Vertex], Graph, [Vertex], Vertices).
transitive_closure(Graph, Closure) :- closed(Graph, Graph, Closure).

closed([], _, []).
closed([From-Tos|Rest], Graph, [From-Reached|Closure]) :-
    explored(Tos, Graph, Tos, Reached),
    closed(Rest, Graph, Closure).

explored([], _, Reached, Reached).
explored([Vertex|Frontier], Graph, Seen, Reached) :-
    neighbours(Vertex, Graph, Neighbours),
    ord_union(Seen, Neighbours, More, New),
    append(New, Frontier, Next),
    explored(Next, Graph, More, Reached).

%! top_sort(+Graph, -Order)
% Order has each vertex before those that its edges lead to. This fails if there is a cycle.
%
% cilog: ?- top_sort([a-[], b-[a]], Order).
% Answer: top_sort([a-[], b-[a]], [b, a]).
top_sort(Graph, Order) :-
    pairs_keys_values(Graph, Vertices, Lists),
    append(Lists, Ends),
    subtract(Vertices, Ends, Ready),
    in_order(Ready, Graph, Ends, Order).

% Ends has a vertex once for each edge to it from a vertex that is not yet placed.
in_order([], _, [], []).
in_order([Vertex|Ready], Graph, Ends, [Vertex|Order]) :-
    neighbours(Vertex, Graph, Tos),
    released(Tos, Ends-Ready, Left-Next),
    in_order(Next, Graph, Left, Order).

released([], State, State).
released([To|Tos], Ends-Ready, State) :-
    selectchk(To, Ends, Left),
    ( memberchk(To, Left) -> Next = Ready ; Next = [To|Ready] ),
    released(Tos, Left-Next, State).
