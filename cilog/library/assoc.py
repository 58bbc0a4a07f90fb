"""Association lists as AVL trees: `t` or `t(Key, Value, Balance, Left, Right)`.

Balance is `<`, `-` or `>`, and points to the taller side. Rotations are written once, for either
side: a node is seen from a side as its `near` and `far` subtrees, and a tilt towards the near one.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import TypeAlias

from cilog.errors import GoalError, UnboundError
from cilog.library.arguments import shown
from cilog.library.declare import builtin
from cilog.terms.model import Term, Var, deref, has_functor, make_list
from cilog.terms.order import compare, sort_terms

MAX_HEIGHT = 100  # which no balanced tree that fits in memory has, but a cyclic one does
EMPTY = "t"
LEFT, RIGHT = -1, 1
TILTS = {"<": LEFT, "-": 0, ">": RIGHT}
BALANCES = {tilt: balance for balance, tilt in TILTS.items()}

Path: TypeAlias = list[tuple[Term, int]]  # the nodes from the root, each with the side taken


def _is_node(term: Term) -> bool:
    if type(term) is not tuple or len(term) != 6 or term[0] != "t":
        return False
    return type(balance := deref(term[3])) is str and balance in TILTS


def _tree(term: Term, depth: int = 0) -> Term:
    """Return a node, or None for the empty tree."""
    match term:  # a node with no variable in the way needs no call
        case ("t", _, _, "<" | "-" | ">", _, _) if depth < MAX_HEIGHT:
            return term
    term = deref(term)
    if _is_node(term) and depth < MAX_HEIGHT:
        return term
    if type(term) is str and term == EMPTY:
        return None
    repair = "Make one with empty_assoc/1 or list_to_assoc/2."
    if type(term) is Var:
        raise UnboundError(term, "an association list is needed", repair)
    formal = ("type_error", "btree", term)
    raise GoalError(f"{shown(term)} is not an association list", repair, formal=formal)


def _child(node: Term, side: int) -> Term:
    return node[4 if side == LEFT else 5]


def _parts(term: Term, side: int) -> tuple[Term, Term, int, Term, Term]:
    if (node := _tree(term)) is None:
        raise GoalError("an association list has wrong balances", "Build it with put_assoc/4.")
    tilt = TILTS[deref(node[3])] * side
    return node[1], node[2], tilt, _child(node, side), _child(node, -side)


def _node(key: Term, value: Term, tilt: int, near: Term, far: Term, side: int) -> Term:
    left, right = (near, far) if side == LEFT else (far, near)
    return ("t", key, value, BALANCES[tilt * side], left, right)


def _rotated(key: Term, value: Term, tall: Term, short: Term, side: int) -> tuple[Term, int]:
    """Balance a node whose near side is taller by two. Return it and the change in its height."""
    tall_key, tall_value, tilt, outer, inner = _parts(tall, side)
    if tilt >= 0:
        lowered = _node(key, value, 1 - tilt, inner, short, side)
        return _node(tall_key, tall_value, tilt - 1, outer, lowered, side), -tilt
    top_key, top_value, tilt, near, far = _parts(inner, side)
    near = _node(tall_key, tall_value, max(-tilt, 0), outer, near, side)
    far = _node(key, value, min(-tilt, 0), far, short, side)
    return _node(top_key, top_value, 0, near, far, side), -1


def _rebuilt(path: Path, tree: Term, growth: int) -> Term:
    """Return the root, with a subtree whose height has changed put at the end of a path."""
    for node, side in reversed(path):
        if not growth:
            tree = (*node[:4], tree, node[5]) if side == LEFT else (*node[:5], tree)
            continue
        key, value, before, _, far = _parts(node, side)
        tilt, change = before + growth, 0
        if tilt == 2:
            tree, change = _rotated(key, value, tree, far, side)
        elif tilt == -2:
            tree, change = _rotated(key, value, far, tree, -side)
        else:
            tree = _node(key, value, tilt, tree, far, side)
        growth = max(tilt, 0) - max(before, 0) + change
    return tree


def _search(key: Term, tree: Term) -> tuple[Path, Term]:
    """Return the path to where a key belongs, and its node if it is there."""
    path: Path = []
    while (node := _tree(tree, len(path))) and (order := compare(key, node[1])):
        side, tree = (LEFT, node[4]) if order < 0 else (RIGHT, node[5])
        path.append((node, side))
    return path, node


def _outermost(node: Term, side: int) -> tuple[Path, Term]:
    path: Path = []
    while child := _tree(_child(node, side), len(path)):
        path.append((node, side))
        node = child
    return path, node


def _entries(tree: Term) -> Iterator[Term]:
    """Yield the nodes in the order of their keys."""
    above: list[tuple[Term, int]] = []
    depth = 0
    while (node := _tree(tree, depth)) or above:
        if node:
            above.append((node, depth := depth + 1))
            tree = node[4]
        else:
            node, depth = above.pop()
            yield node
            tree = node[5]


def _balanced(pairs: list[Term]) -> Term:
    """Return the tree of sorted pairs. This recurses only as deep as the tree is tall."""
    if not pairs:
        return EMPTY
    middle = len(pairs) // 2
    left, right = pairs[:middle], pairs[middle + 1 :]
    tilt = len(left).bit_length() - len(right).bit_length()
    return _node(pairs[middle][1], pairs[middle][2], tilt, _balanced(left), _balanced(right), LEFT)


def _keys(pairs: list[Term]) -> list[Term]:
    for pair in pairs:
        if type(pair) is Var:
            raise UnboundError(pair, "an association list is made of Key-Value pairs")
        if not has_functor(pair, "-", 2):
            formal = ("type_error", "pair", pair)
            raise GoalError(f"{shown(pair)} is not a Key-Value pair", formal=formal)
    return [deref(pair[1]) for pair in pairs]


def _ascend(keys: list[Term]) -> bool:
    return all(compare(one, other) < 0 for one, other in pairwise(keys))


@builtin("empty_assoc(-Assoc)")
def empty_assoc() -> Term:
    """Assoc has no keys. An association list is a balanced tree that maps keys to values.

    cilog: ask empty_assoc(A).
    Answer: empty_assoc(t).
    """
    return EMPTY


@builtin("get_assoc(@Key, @Assoc, -Value)")
def get_assoc(key: Term, tree: Term) -> Term | None:
    """Key has Value in Assoc. This takes logarithmic time.

    cilog: ask get_assoc(a, t(a, 1, -, t, t), V).
    Answer: get_assoc(a, t(a, 1, -, t, t), 1).
    """
    node = _search(key, tree)[1]
    return node[2] if node else None


@builtin("put_assoc(@Key, @Assoc, @Value, -Changed)")
def put_assoc(key: Term, tree: Term, value: Term) -> Term:
    """Changed is Assoc with Value for Key. This takes logarithmic time.

    cilog: ask put_assoc(a, t, 1, A).
    Answer: put_assoc(a, t, 1, t(a, 1, -, t, t)).
    """
    path, node = _search(key, tree)
    if node:
        return _rebuilt(path, ("t", key, value, *node[3:]), 0)
    return _rebuilt(path, ("t", key, value, "-", EMPTY, EMPTY), 1)


@builtin("del_assoc(@Key, @Assoc, -Value, -Rest)")
def del_assoc(key: Term, tree: Term) -> tuple[Term, Term] | None:
    """Key has Value in Assoc, and Rest is Assoc without it.

    cilog: ask del_assoc(a, t(a, 1, -, t, t), V, Rest).
    Answer: del_assoc(a, t(a, 1, -, t, t), 1, t).
    """
    path, node = _search(key, tree)
    if not node:
        return None
    side = RIGHT if deref(node[3]) == ">" else LEFT
    if not (child := _tree(_child(node, side))):
        return node[2], _rebuilt(path, _child(node, -side), -1)
    below, heir = _outermost(child, -side)
    path += [(("t", heir[1], heir[2], *node[3:]), side), *below]
    return node[2], _rebuilt(path, _child(heir, side), -1)


def _without_outermost(tree: Term, side: int) -> tuple[Term, Term, Term] | None:
    if not (root := _tree(tree)):
        return None
    path, node = _outermost(root, side)
    return node[1], node[2], _rebuilt(path, _child(node, -side), -1)


@builtin("del_min_assoc(@Assoc, -Key, -Value, -Rest)")
def del_min_assoc(tree: Term) -> tuple[Term, Term, Term] | None:
    """Key is the least in Assoc, and Rest is Assoc without it.

    cilog: ask del_min_assoc(t(a, 1, -, t, t), K, V, Rest).
    Answer: del_min_assoc(t(a, 1, -, t, t), a, 1, t).
    """
    return _without_outermost(tree, LEFT)


@builtin("del_max_assoc(@Assoc, -Key, -Value, -Rest)")
def del_max_assoc(tree: Term) -> tuple[Term, Term, Term] | None:
    """Key is the greatest in Assoc, and Rest is Assoc without it.

    cilog: ask del_max_assoc(t(a, 1, -, t, t), K, V, Rest).
    Answer: del_max_assoc(t(a, 1, -, t, t), a, 1, t).
    """
    return _without_outermost(tree, RIGHT)


@builtin("min_assoc(@Assoc, -Key, -Value)")
def min_assoc(tree: Term) -> Term | None:
    """Key is the least in Assoc.

    cilog: ask min_assoc(t(a, 1, -, t, t), K, V).
    Answer: min_assoc(t(a, 1, -, t, t), a, 1).
    """
    return _outermost(root, LEFT)[1][1:3] if (root := _tree(tree)) else None


@builtin("max_assoc(@Assoc, -Key, -Value)")
def max_assoc(tree: Term) -> Term | None:
    """Key is the greatest in Assoc.

    cilog: ask max_assoc(t(a, 1, -, t, t), K, V).
    Answer: max_assoc(t(a, 1, -, t, t), a, 1).
    """
    return _outermost(root, RIGHT)[1][1:3] if (root := _tree(tree)) else None


@builtin("list_to_assoc(+Pairs:list, -Assoc)")
def list_to_assoc(pairs: list[Term]) -> Term:
    """Assoc has the Key-Value pairs. It is an error for a key to occur twice.

    cilog: ask list_to_assoc([a-1], A).
    Answer: list_to_assoc([a-1], t(a, 1, -, t, t)).
    """
    ordered = sort_terms(pairs, _keys(pairs), unique=True)
    if len(ordered) < len(pairs):
        raise GoalError(
            f"list_to_assoc/2 needs different keys, but got {shown(make_list(pairs))}",
            formal=("domain_error", "unique_key_pairs", make_list(pairs)),
        )
    return _balanced(ordered)


@builtin("ord_list_to_assoc(+Pairs:list, -Assoc)")
def ord_list_to_assoc(pairs: list[Term]) -> Term:
    """Like `list_to_assoc`, for pairs whose keys are already in order.

    cilog: ask ord_list_to_assoc([a-1], A).
    Answer: ord_list_to_assoc([a-1], t(a, 1, -, t, t)).
    """
    if not _ascend(_keys(pairs)):
        raise GoalError(
            f"ord_list_to_assoc/2 needs rising keys, but got {shown(make_list(pairs))}",
            formal=("domain_error", "key_ordered_pairs", make_list(pairs)),
        )
    return _balanced(pairs)


@builtin("assoc_to_list(@Assoc, -Pairs:list)")
def assoc_to_list(tree: Term) -> list[Term]:
    """Pairs has each Key-Value of Assoc, in the order of the keys.

    cilog: ask assoc_to_list(t(a, 1, -, t, t), L).
    Answer: assoc_to_list(t(a, 1, -, t, t), [a-1]).
    """
    return [("-", node[1], node[2]) for node in _entries(tree)]


@builtin("assoc_to_keys(@Assoc, -Keys:list)")
def assoc_to_keys(tree: Term) -> list[Term]:
    """Keys has the keys of Assoc, in order.

    cilog: ask assoc_to_keys(t(a, 1, -, t, t), L).
    Answer: assoc_to_keys(t(a, 1, -, t, t), [a]).
    """
    return [node[1] for node in _entries(tree)]


@builtin("assoc_to_values(@Assoc, -Values:list)")
def assoc_to_values(tree: Term) -> list[Term]:
    """Values has the values of Assoc, in the order of their keys.

    cilog: ask assoc_to_values(t(a, 1, -, t, t), L).
    Answer: assoc_to_values(t(a, 1, -, t, t), [1]).
    """
    return [node[2] for node in _entries(tree)]


@builtin("is_assoc(@Term)")
def is_assoc(tree: Term) -> bool:
    """Term is a tree whose keys are in order, and whose balances are right.

    cilog: ask is_assoc(t(a, 1, <, t, t)).
    No.
    """
    try:
        nodes = list(_entries(tree))
    except GoalError:
        return False
    return _ascend([node[1] for node in nodes]) and all(
        _height(node[5]) - _height(node[4]) == TILTS[deref(node[3])] for node in nodes
    )


def _height(tree: Term) -> int:
    """Return the height that a tree has if its balances are right."""
    height = 0
    while node := _tree(tree):
        tree, height = _child(node, TILTS[deref(node[3])] or LEFT), height + 1
    return height
