"""What is known of the results of pure builtins, and of how many there are."""

from cilog.engine.compiler.direct.plan import Apply
from cilog.terms.model import Key

# Builtins that can enumerate, but have one solution at most if these arguments have values.
SEMIDET_GIVEN: dict[Key, set[int]] = {
    ("length", 2): {0},
    ("arg", 3): {0},
    ("nth0", 3): {0},
    ("nth1", 3): {0},
    ("between", 3): {2},
    ("atom_concat", 3): {0, 1},
    ("sub_atom", 5): {1, 2},
}

# Which of a builtin's results is an integer.
INTEGER_RESULTS = {("between", 3): 0, ("length", 2): 1, ("nth0", 3): 0, ("nth1", 3): 0}

_NEVER_MAKE_VARIABLES = """
    =.. arg compare msort sort keysort list_to_set flatten numlist sum_list max_list min_list
    max_member min_member succ plus between name atom_codes atom_chars atom_length atom_number
    atom_concat atomic_list_concat sub_atom char_code number_codes number_chars upcase_atom
    empty_assoc list_to_assoc put_assoc get_assoc del_assoc del_min_assoc assoc_to_list
    assoc_to_keys assoc_to_values
""".split()  # noqa: SIM905
_MAKE_VARIABLES_WITHOUT = {"functor": 0, "length": 0, "nth0": 1, "nth1": 1}  # this input


def keeps_ground(step: Apply) -> bool:
    """Say whether a call's results are sure to be ground if the inputs that it is given are."""
    name = step.builtin.key[0]
    if name in _MAKE_VARIABLES_WITHOUT:
        return step.terms[_MAKE_VARIABLES_WITHOUT[name]] is not None
    return name in _NEVER_MAKE_VARIABLES
