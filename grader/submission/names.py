"""Works out which global names a top-level statement reads, binds, changes and calls."""

from __future__ import annotations

import ast
from collections.abc import Iterable
from dataclasses import dataclass, field

Chain = tuple[str, ...]  # `np.random.seed` is ("np", "random", "seed")
Import = ast.Import | ast.ImportFrom
Function = ast.FunctionDef | ast.AsyncFunctionDef

# A method whose result is thrown away is taken to change its object, with these exceptions.
_NOT_SET_UP = {"seed", "show", "plot", "render", "close"}
_CHANGING_METHODS = {"setdefault", "pop", "append", "add", "update", "extend", "register"}
_CHANGE_FIRST_ARGUMENT = {"setattr", "shuffle", "fill_diagonal", "copyto", "put", "at", "heappush"}


@dataclass
class Usage:
    """What a piece of code does with global names."""

    reads: set[Chain] = field(default_factory=set)
    binds: set[str] = field(default_factory=set)
    stores: set[Chain] = field(default_factory=set)  # `x[k] = …` gives x, and `x.a = …` gives x.a
    methods: set[Chain] = field(default_factory=set)  # calls that may change their object
    calls: set[Chain] = field(default_factory=set)
    passes: set[tuple[Chain, Chain]] = field(default_factory=set)  # (function, its argument)
    aliases: set[tuple[str, Chain]] = field(default_factory=set)  # `row = table[0]`
    imports: list[Import] = field(default_factory=list)


@dataclass
class Names:
    now: Usage = field(default_factory=Usage)  # when the statement runs
    later: Usage = field(default_factory=Usage)  # when a function that it defines is called
    strings: set[str] = field(default_factory=set)
    changes_argument: bool = False


class _Scope:
    def __init__(self, parent: _Scope | None, kind: str, parameters: Iterable[str] = ()) -> None:
        self.parent, self.kind = parent, kind
        self.deferred: bool = kind == "function" or (parent is not None and parent.deferred)
        self.parameters = set(parameters)
        self.declared_global: set[str] = set()
        self.usage = Usage(binds=set(self.parameters))

    def owner(self, name: str) -> _Scope | None:
        """The scope to which the name is local, or None if it is global."""
        scope = self
        while scope.parent is not None and name not in scope.declared_global:
            if name in scope.usage.binds and (scope is self or scope.kind != "class"):
                return scope
            scope = scope.parent
        return None


def chain_of(node: ast.AST) -> Chain:
    """The dotted name at the root of an expression, up to its first subscript; empty if none."""
    parts: list[str] = []
    while isinstance(node, ast.Attribute | ast.Subscript):
        parts = [node.attr, *parts] if isinstance(node, ast.Attribute) else []
        node = node.value
    return (node.id, *parts) if isinstance(node, ast.Name) else ()


def bound_by(node: Import, alias: ast.alias) -> str:
    return alias.asname or (alias.name.split(".")[0] if type(node) is ast.Import else alias.name)


def analyse(statement: ast.stmt) -> Names:
    walker = _Walker(statement)
    names = Names(strings=walker.strings)
    for scope in walker.scopes:
        seen, usage = scope.usage, names.later if scope.deferred else names.now
        for name, chain in sorted(seen.aliases):
            if any(changed[0] == name for changed in seen.stores | seen.methods):
                seen.stores.add(chain)
        free = {chain[0] for chain in seen.reads if scope.owner(chain[0]) is None}
        # An import inside a function binds a local name that leads to another file's globals.
        free |= {bound_by(node, alias) for node in seen.imports for alias in node.names}
        # A class body may read a global and bind the same name: `alpha = alpha`.
        usage.reads |= {c for c in seen.reads if c[0] in free or scope.kind == "class"}
        usage.binds |= {name for name in seen.binds if scope.owner(name) is None}
        usage.stores |= {chain for chain in seen.stores if chain[0] in free}
        usage.methods |= {chain for chain in seen.methods if chain[0] in free}
        usage.calls |= {chain for chain in seen.calls if chain[0] in free}
        usage.passes |= {pair for pair in seen.passes if pair[1][0] in free}
        usage.aliases |= {pair for pair in seen.aliases if scope.parent is None}
        usage.imports += seen.imports
        for name, *_ in seen.stores | seen.methods:  # also an outer function's, as decorators do
            if (owner := scope.owner(name)) and name in owner.parameters:
                names.changes_argument = True
    return names


class _Walker:
    """Notes each use of a name in its scope. It keeps its own stack, so depth is no danger."""

    def __init__(self, statement: ast.stmt) -> None:
        self.scopes = [_Scope(None, "module")]
        self.strings: set[str] = set()
        self._stack: list[tuple[ast.AST, _Scope]] = [(statement, self.scopes[0])]
        while self._stack:
            node, scope = self._stack.pop()
            self._push(self._visit(node, scope), scope)

    def _push(self, nodes: Iterable[ast.AST | None], scope: _Scope) -> None:
        self._stack += [(node, scope) for node in nodes if node and node._fields]

    def _enter(self, scope: _Scope, nodes: Iterable[ast.AST]) -> None:
        self.scopes.append(scope)
        self._push(nodes, scope)

    def _visit(self, node: ast.AST, scope: _Scope) -> Iterable[ast.AST | None]:
        """Note what the node does, and return its children that lie in the same scope."""
        usage = scope.usage
        match node:
            case ast.Name(id=name, ctx=context):
                if isinstance(context, ast.Load):
                    usage.reads.add((name,))
                elif isinstance(context, ast.Store) or scope.parent is not None:
                    usage.binds.add(name)
                return ()
            case ast.Constant(value=value):
                if isinstance(value, str) and len(value) < 256:
                    self.strings.add(value)
                return ()
            case ast.Attribute() | ast.Subscript():
                chain = chain_of(node)
                if chain and not isinstance(node.ctx, ast.Load):
                    usage.stores.add(chain)
                root: ast.expr = node
                while isinstance(root, ast.Attribute):
                    root = root.value
                if isinstance(root, ast.Name):
                    usage.reads.add(chain)
                    return ()
            case ast.Call():
                self._call(node, usage, discarded=False)
            case ast.Expr(value=ast.Call() as call):
                self._call(call, usage, discarded=True)
            case ast.AugAssign(target=ast.Name(id=name)):
                usage.reads.add((name,))
            case (
                ast.Assign(targets=[ast.Name(id=name)], value=source)
                | ast.For(target=ast.Name(id=name), iter=source)
            ):
                if chain := chain_of(source):
                    usage.aliases.add((name, chain))
            case ast.AnnAssign() if scope.kind != "class":  # dataclasses read their annotations
                return (node.target, node.value) if node.value else ()
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.Lambda() | ast.ClassDef():
                return self._definition(node, scope)
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                self._enter(_Scope(scope, "comprehension"), ast.iter_child_nodes(node))
                return (node.generators[0].iter,)
            case ast.NamedExpr(target=ast.Name(id=name)):
                while scope.kind == "comprehension" and scope.parent:
                    scope = scope.parent
                scope.usage.binds.add(name)
                return (node.value,)
            case ast.Import() | ast.ImportFrom():
                usage.imports.append(node)
                usage.binds.update(bound_by(node, alias) for alias in node.names)
            case ast.Global():
                scope.declared_global.update(node.names)
            case (
                ast.ExceptHandler(name=str(name))
                | ast.MatchAs(name=str(name))
                | ast.MatchStar(name=str(name))
                | ast.MatchMapping(rest=str(name))
            ):
                usage.binds.add(name)
        return ast.iter_child_nodes(node)

    def _call(self, call: ast.Call, usage: Usage, discarded: bool) -> None:
        if not (function := chain_of(call.func)):
            return
        usage.calls.add(function)
        method = call.func.attr if isinstance(call.func, ast.Attribute) else None
        if method in _CHANGING_METHODS or (discarded and method and method not in _NOT_SET_UP):
            usage.methods.add(function)
        arguments = [chain_of(value) for value in (*call.args, *(k.value for k in call.keywords))]
        usage.passes.update((function, argument) for argument in arguments if argument)
        if function[-1] in _CHANGE_FIRST_ARGUMENT and arguments and arguments[0]:
            usage.stores.add(arguments[0])

    def _definition(
        self, node: Function | ast.Lambda | ast.ClassDef, scope: _Scope
    ) -> list[ast.AST | None]:
        outside: list[ast.AST | None] = []
        if not isinstance(node, ast.Lambda):
            scope.usage.binds.add(node.name)
            for decorator in node.decorator_list:
                self._call(ast.Call(decorator, [], []), scope.usage, discarded=False)
            outside += node.decorator_list
        if isinstance(node, ast.ClassDef):
            self._enter(_Scope(scope, "class"), node.body)
            return [*outside, *node.bases, *node.keywords]
        given = node.args
        parameters = (*given.posonlyargs, *given.args, *given.kwonlyargs, given.vararg, given.kwarg)
        inner = _Scope(scope, "function", (parameter.arg for parameter in parameters if parameter))
        self._enter(inner, [node.body] if isinstance(node, ast.Lambda) else node.body)
        return [*outside, *given.defaults, *given.kw_defaults]
