"""Recognises the ways in which code draws, and in which it picks the best of several values."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Mapping
from functools import lru_cache

Function = ast.FunctionDef
CACHED_NODES = 10_000

UNIFORMS = frozenset({"random", "rand", "random_sample", "ranf", "uniform"})
# Only a replay knows whether the owner of such a method is a generator.
DRAWS = UNIFORMS | {
    "binomial", "integers", "randint", "randrange", "choice", "choices", "sample", "multinomial",
}  # fmt: skip
OTHER_DRAWS = {
    "normal", "standard_normal", "randn", "gauss", "normalvariate", "multivariate_normal",
    "shuffle", "permutation", "permuted", "beta", "betavariate", "gamma",
    "gammavariate", "dirichlet", "exponential", "expovariate", "geometric", "gumbel", "laplace",
    "poisson", "triangular", "random_integers", "getrandbits",
}  # fmt: skip
GENERATORS = frozenset({"default_rng", "RandomState", "Generator", "Random", "SystemRandom"})
_ARGMAX = frozenset({"argmax", "argmin", "nanargmax", "nanargmin"})
_LIBRARIES = frozenset({"np", "numpy", "torch", "jnp"})
# These hand on the tied options that they are given, in another container.
_CONTAINERS = {
    "flatnonzero", "where", "nonzero", "argwhere", "list", "sorted", "array", "asarray", "flatten",
    "ravel", "tolist",
}  # fmt: skip


def name_of(node: ast.AST) -> str:
    """Return the last name of `a` or `x.y.a`, or of a call of either."""
    match node:
        case ast.Name(name) | ast.Attribute(_, name) | ast.Call(ast.Name(name)):
            return name
        case ast.Call(ast.Attribute(_, name)):
            return name
    return ""


# Trees are never changed in place, and a reference shares most of its tree with its mistakes.
@lru_cache(maxsize=CACHED_NODES)
def own_nodes(node: ast.AST, private: frozenset[str] = frozenset()) -> tuple[ast.AST, ...]:
    """Return the node and all below it in source order, except what has a scope of its own.

    That is the inside of a function, and the `private` variables of a comprehension.
    """
    if isinstance(node, ast.Name) and node.id in private:
        return ()
    if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Lambda):
        return (node,)
    for loop in getattr(node, "generators", ()):
        private |= {each.id for each in ast.walk(loop.target) if isinstance(each, ast.Name)}
    children = list(ast.iter_child_nodes(node))
    if isinstance(node, ast.Assign):
        children.reverse()  # the value is worked out first
    return (node, *(each for child in children for each in own_nodes(child, private)))


def nodes_of(block: list[ast.stmt]) -> list[ast.AST]:
    """Return the `own_nodes` of all the block's statements."""
    return [node for statement in block for node in own_nodes(statement)]


def argmax_values(node: ast.AST, own: Mapping[str, object]) -> ast.expr | None:
    """Return the `q` of `np.argmax(q)` or `q.argmax()`. `own` are the reference's functions."""
    match node:
        case ast.Call(ast.Attribute(ast.Name(owner), name), [values, *_]) if owner in _LIBRARIES:
            return values if name in _ARGMAX else None
        case ast.Call(ast.Attribute(values, name), rest) if name in _ARGMAX:
            is_axis = all(isinstance(each, ast.Constant | ast.UnaryOp) for each in rest)
            return values if is_axis and name not in own else None
        case ast.Call(ast.Name(name), [values, *_]) if name in _ARGMAX and name not in own:
            return values
    return None


def is_best_item(node: ast.AST) -> bool:
    """Return whether it is `max(items, key=...)`, or the `max` of pairs made on the spot."""
    match node:
        case ast.Call(ast.Name("max" | "min"), [items], keywords):
            pairs = isinstance(getattr(items, "elt", None), ast.Tuple) or name_of(items) == "zip"
            return pairs or any(each.arg == "key" for each in keywords)
    return False


def running_bests(loop: ast.For) -> Iterator[ast.Compare]:
    """Yield the `q > top` of each `if q > top: top, best = q, action` in the loop."""
    targets = {each.id for each in ast.walk(loop.target) if isinstance(each, ast.Name)}
    for branch in loop.body:
        if not isinstance(branch, ast.If):
            continue
        assigned = [each for each in branch.body if isinstance(each, ast.Assign)]
        kept = {name_of(node) for each in assigned for node in ast.walk(each.targets[0])} - {""}
        values = [part for each in assigned for part in getattr(each.value, "elts", [each.value])]
        if not any(isinstance(value, ast.Name) and value.id in targets for value in values):
            continue
        for test in ast.walk(branch.test):
            match test:
                case ast.Compare(_, [ast.Gt() | ast.GtE() | ast.Lt() | ast.LtE()]):
                    if kept & {name_of(node) for node in ast.walk(test)}:
                        yield test


class Ties:
    """Recognises, in one function, collections of the options that are tied for best."""

    def __init__(self, body: list[ast.stmt], functions: Mapping[str, list[Function]]) -> None:
        self._functions = functions
        self._values: dict[str, list[ast.expr]] = {}
        self._gathered: set[str] = set()  # the lists that grow when two values are equal
        for node in nodes_of(body):
            match node:
                case ast.Assign([ast.Name(name) | ast.Tuple([ast.Name(name)])], value):
                    self._values.setdefault(name, []).append(value)
                case ast.If(test, statements) if _has_equality(test):
                    for statement in statements:
                        match statement:
                            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append"))):
                                self._gathered.add(name)

    def are_in(self, node: ast.AST, seen: frozenset[str] = frozenset()) -> bool:
        """Return whether the expression is such a collection."""
        name = name_of(node)
        if name in seen:
            return False
        match node:
            case ast.Name():
                values = self._values.get(name, [])
                return name in self._gathered or any(self.are_in(v, seen | {name}) for v in values)
            case ast.ListComp(_, loops) | ast.GeneratorExp(_, loops):
                return any(_has_equality(test) for loop in loops for test in loop.ifs)
            case ast.Subscript(value, position):
                return self._is_mask(position) or self.are_in(value, seen)
            case ast.Call(function, arguments) if name in _CONTAINERS and len(arguments) < 2:
                inner = arguments[0] if arguments else getattr(function, "value", function)
                finds = name.endswith(("nonzero", "where"))
                return self._is_mask(inner) if finds else self.are_in(inner, seen)
            case ast.Call():
                return any(
                    self._returns_ties(f, seen | {name}) for f in self._functions.get(name, [])
                )
        return False

    def is_index_of_best(self, node: ast.AST) -> bool:
        """Return whether it is `values.index(max(values))`, with or without a variable between."""
        match node:
            case ast.Call(ast.Attribute(_, "index"), [value]):
                values = self._values.get(value.id, []) if isinstance(value, ast.Name) else [value]
                return any(name_of(each) in ("max", "min", "amax", "amin") for each in values)
        return False

    def is_item(self, node: ast.AST) -> bool:
        """Return whether it takes the first or last of the tied options, or one by a draw."""
        match node:
            case ast.Subscript(ties, ast.Constant() | ast.UnaryOp() | ast.Call() as at, ast.Load()):
                is_position = not isinstance(at, ast.Call) or name_of(at) in DRAWS
                return is_position and self.are_in(ties)
        return False

    def _is_mask(self, node: ast.AST) -> bool:
        values = self._values.get(node.id, []) if isinstance(node, ast.Name) else [node]
        return any(map(_is_equality, values))

    def _returns_ties(self, function: Function, seen: frozenset[str]) -> bool:
        ties = Ties(function.body, self._functions)
        returns = [node for node in nodes_of(function.body) if isinstance(node, ast.Return)]
        return any(each.value and ties.are_in(each.value, seen) for each in returns)


def _has_equality(test: ast.AST) -> bool:
    return any(map(_is_equality, ast.walk(test)))


def _is_equality(node: ast.AST) -> bool:
    """Return whether it compares two values. `mask == 1` says which actions are legal."""
    match node:
        case ast.Compare(left, [ast.Eq() | ast.GtE()], [right]):
            return not (isinstance(left, ast.Constant) or isinstance(right, ast.Constant))
    return name_of(node) == "isclose"
