% What ISO Prolog says about streams, for the three that a program has.

%! stream_property(?Stream, ?Property)
%! is_stream(@Term)
% Stream is user_input, user_output or user_error. Property is its `alias(A)`, `mode(M)`, `input`,
% `output`, `type(text)`, `reposition(false)`, `eof_action(A)` or `encoding(utf8)`.
%
% cilog: ?- stream_property(S, input), is_stream(S).
% Answer: stream_property(user_input, input), is_stream(user_input).
stream_property(Stream, Property) :-
    ( var(Stream) -> true ; known(Stream) ),
    standard(Stream, Mode),
    (   ground(Property) -> once(property(Stream, Mode, Property))
    ;   property(Stream, Mode, Property)
    ).
is_stream(Term) :- atom(Term), standard(Term, _).

standard(user_input, read).
standard(user_output, write).
standard(user_error, write).

known(Stream) :-
    must_be(nonvar, Stream),
    (   is_stream(Stream) -> true
    ;   atom(Stream) -> existence_error(stream, Stream)
    ;   domain_error(stream_or_alias, Stream)
    ).

property(_, Mode, mode(Mode)).
property(_, read, input).
property(_, write, output).
property(Stream, _, alias(Stream)).
property(_, read, eof_action(reset)).
property(_, _, reposition(false)).
property(_, _, type(text)).
property(_, _, encoding(utf8)).

%! set_stream(+Stream, +Property)
% Accepts `encoding(utf8)` and `buffer(How)`, which change nothing. Any other is an error.
%
% cilog: ?- set_stream(user_output, buffer(false)).
% Answer: set_stream(user_output, buffer(false)).
set_stream(Stream, Property) :-
    known(Stream),
    must_be(nonvar, Property),
    ( memberchk(Property, [encoding(utf8), buffer(_)]) -> true ; refused(set_stream, 2) ).

%! read_stream_to_codes(+Stream, -Codes)
%! read_string(+Stream, ?Length, -String)
% Gives the rest of the input, or at most Length characters of it.
%
% cilog: ?- read_string(user_input, 2, S) ; fail, read_stream_to_codes(user_input, _).
% |: abc
% Answer: read_string(user_input, 2, "ab") ; fail, read_stream_to_codes(user_input, _A).
read_stream_to_codes(Stream, Codes) :- next_codes(Stream, -1, Read), Codes = Read.
read_string(Stream, Length, String) :-
    (   var(Length) -> next_codes(Stream, -1, Codes), length(Codes, Length)
    ;   must_be(nonneg, Length), next_codes(Stream, Length, Codes)
    ),
    string_codes(Read, Codes),
    String = Read.

next_codes(Stream, Most, Codes) :-
    (   Most =\= 0, get_code(Stream, Code), Code >= 0
    ->  Codes = [Code|Rest], Fewer is Most - 1, next_codes(Stream, Fewer, Rest)
    ;   Codes = []
    ).

%! get_byte(?Byte)
%! get_byte(+Stream, ?Byte)
%! peek_byte(?Byte)
%! peek_byte(+Stream, ?Byte)
%! put_byte(+Byte)
%! put_byte(+Stream, +Byte)
% The same as their forms for codes. The streams hold text, so a byte over 127 is an error.
%
% cilog: ?- peek_byte(A), get_byte(B), put_byte(B), nl.
% |: a
% a
% Answer: peek_byte(97), get_byte(97), put_byte(97), nl.
get_byte(Byte) :- get_byte(user_input, Byte).
get_byte(Stream, Byte) :- get_code(Stream, Code), ascii(Code), Byte = Code.
peek_byte(Byte) :- peek_byte(user_input, Byte).
peek_byte(Stream, Byte) :- peek_code(Stream, Code), ascii(Code), Byte = Code.
put_byte(Byte) :- current_output(Stream), put_byte(Stream, Byte).
put_byte(Stream, Byte) :-
    must_be(nonvar, Byte),
    ( integer(Byte), between(0, 255, Byte) -> ascii(Byte) ; type_error(byte, Byte) ),
    put_code(Stream, Byte).

ascii(Code) :- ( Code < 128 -> true ; throw(error(representation_error(encoding), _)) ).

%! set_stream_position(+Stream, +Position)
% Is an error, as none of the streams can be repositioned.
%
% cilog: ?- catch(set_stream_position(user_input, 0), _, fail).
% No.
set_stream_position(Stream, Position) :-
    known(Stream),
    must_be(nonvar, Position),
    permission_error(reposition, stream, Stream).
