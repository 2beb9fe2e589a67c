"""A function and its helpers as a list of lines, with the flow of values between them.

The flow is read from the text, and ignores the order of the lines. It is a guess, which is enough
to word a report.
"""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property

from .lines import LOOPS, Function, Line, Variable, called_name, lines_of

JUMPS = (ast.Break, ast.Continue, ast.Return)
# The methods by which lists, sets, dicts and arrays change themselves.
MUTATORS = frozenset(
    {"append", "appendleft", "extend", "insert", "add", "update", "setdefault", "fill"}
    | {"pop", "popleft", "remove", "discard", "clear", "sort", "reverse"}
)


class Listing:
    """`statements` are top-level, each with its file. `name` is the function or class tested."""

    def __init__(self, statements: Iterable[tuple[str, ast.stmt]], name: str) -> None:
        self.lines = [line for file, node in statements for line in lines_of(file, node, None)]
        self.functions = {
            line.node.name: line.node for line in self.lines if isinstance(line.node, Function)
        }
        self.is_class = any(
            isinstance(line.node, ast.ClassDef) and line.node.name == name for line in self.lines
        )
        self.entry = self.functions.get(name)
        self.parameters: list[Variable] = []
        if self.entry:
            self.parameters = [(self.entry, each) for each in _parameters(self.entry)]
        self._locals = self._find_locals()
        stores = [leaf for line in self.lines for each in line.targets for leaf in _leaves(each)]
        self._attributes = {leaf.attr for leaf in stores if isinstance(leaf, ast.Attribute)}
        # For each variable, the lines that give it a value, each with the variables that it uses.
        self.sources: dict[Variable, list[tuple[Line, set[Variable]]]] = defaultdict(list)
        self._views: dict[Variable, set[Variable]] = defaultdict(set)
        for line in self.lines:
            self._follow_assignments(line)
            self._follow_calls(line)
        for line in self.lines:
            self._follow_changes(line)

    def line_at(self, file: str, number: int) -> Line | None:
        """Return the innermost statement that spans that line of the file."""
        spanning = [
            line
            for line in self.lines
            if line.file == file and line.node.lineno <= number <= (line.node.end_lineno or 0)
        ]
        return spanning[-1] if spanning else None

    def variable(self, line: Line, node: ast.AST) -> Variable | None:
        """Return the variable that the node is, or is an entry of."""
        match node:
            case ast.Name(id=name):
                if name in self.functions and not line.scopes:
                    return None, name
                owners = (scope for scope in line.scopes if name in self._locals[scope])
                return next(owners, None), name
            case ast.Attribute(attr=name) if name in self.functions or name in self._attributes:
                return None, name
            case ast.Subscript(value=inner) | ast.Starred(value=inner):
                return self.variable(line, inner)
        return None

    def variables(self, line: Line, root: ast.AST) -> set[Variable]:
        """Return the variables that an expression of that line reads."""
        nodes = list(ast.walk(root))
        inner = {node.arg for node in nodes if isinstance(node, ast.arg)}
        for loop in (node for node in nodes if isinstance(node, ast.comprehension)):
            inner |= {node.id for node in ast.walk(loop.target) if isinstance(node, ast.Name)}
        loads = [n for n in nodes if isinstance(n, ast.Name | ast.Attribute)]
        found = (self.variable(line, n) for n in loads if isinstance(n.ctx, ast.Load))
        return {variable for variable in found if variable and variable[1] not in inner}

    def aliases(self, variable: Variable) -> set[Variable]:
        """Return the variable, and those whose object it may share."""
        found, waiting = {variable}, [variable]
        while waiting:
            new = self._views[waiting.pop()] - found
            found |= new
            waiting += new
        return found

    def writers(self, variables: Iterable[Variable]) -> list[Line]:
        """Return the lines that give any of the variables a value."""
        return list({line: None for each in variables for line, _ in self.sources[each]})

    def feeders(
        self, variables: Iterable[Variable], stop: Collection[Variable] = ()
    ) -> dict[Line, int]:
        """Return the lines that the variables' values come from, each with its distance from 1.

        An `if` around such a line counts too. The variables in `stop` are not followed.
        """
        distances: dict[Line, int] = {}
        seen, level, distance = set(stop), set(variables), 0
        while level := level - seen:
            seen |= level
            distance += 1
            sources = [source for variable in level for source in self.sources[variable]]
            level = set()
            for line, used in sources:
                distances.setdefault(line, distance)
                level |= used
                for test in self.conditions(line):
                    distances.setdefault(test, distance)
                    level |= test.reads
        return distances

    def conditions(self, line: Line) -> list[Line]:
        """Return the `if`s that decide whether the line runs: around it, or jumping past it."""
        around = [head for head in line.heads if isinstance(head.node, ast.If)]
        past = [
            jump.parent
            for jump in self._jumps
            if jump.parent and isinstance(jump.parent.node, ast.If)
            if jump.parent.parent in line.heads and jump.node.lineno < line.node.lineno
        ]
        return list(dict.fromkeys([*around, *past]))

    def exits(self, loop: Line) -> list[Line]:
        """Return the `if`s by which that loop, and not one inside it, is cut short."""
        return [
            jump.parent
            for jump in self._jumps
            if jump.parent and isinstance(jump.parent.node, ast.If) and loop in jump.heads
            if isinstance(jump.node, ast.Return) or self.loops_around(jump)[0] is loop
        ]

    def loops_around(self, line: Line, depth: int = 0) -> list[Line]:
        """Return the loops around the line, innermost first, then those around its callers."""
        loops = []
        for head in line.heads:
            if isinstance(head.node, Function):
                callers = [each for each in self.lines if each.calls_of(head.node.name)]
                if head.node is not self.entry and depth < len(self.functions):
                    loops += self.loops_around(callers[-1], depth + 1) if callers else []
                break
            if isinstance(head.node, LOOPS):
                loops.append(head)
        return loops

    @cached_property
    def returns(self) -> list[Line]:
        """The `return`s of the function under test, or of all a class's methods."""
        if self.is_class:
            return [line for line in self.lines if isinstance(line.node, ast.Return)]
        return self.writers([(None, self.entry.name)]) if self.entry else []

    @cached_property
    def returned(self) -> set[Variable]:
        """The function's own variables that its result is made of, or a class's tables."""
        if self.is_class:
            changed = (
                each for line in self.lines for v in line.changes for each in self.aliases(v)
            )
            return {each for each in changed if each[0] is None and each[1] in self._attributes}
        read = {each for line in self.returns for each in line.reads} - {*self.parameters}
        return {each for each in read if self.sources[each] and each[1] not in self.functions}

    @cached_property
    def results(self) -> set[Variable]:
        """The variables that are returned, and those that share an object with them."""
        views = {each for each in list(self._views) if self.aliases(each) & self.returned}
        return self.returned | views

    @cached_property
    def updates(self) -> list[Line]:
        """The lines that change the result in place, or give it a new value in a loop."""
        return [
            line
            for line in self.lines
            if line.changes & self.results
            or (line.binds & self.returned and self.loops_around(line))
        ]

    @cached_property
    def _jumps(self) -> list[Line]:
        return [line for line in self.lines if isinstance(line.node, JUMPS)]

    def _find_locals(self) -> dict[Function, set[str]]:
        names = {
            line.node: set(_parameters(line.node))
            for line in self.lines
            if isinstance(line.node, Function)
        }
        shared: dict[Function, set[str]] = defaultdict(set)
        for line in filter(lambda line: line.scopes, self.lines):
            if isinstance(line.node, ast.Global | ast.Nonlocal):
                shared[line.scopes[0]].update(line.node.names)
            for target in line.targets:
                names[line.scopes[0]] |= {n.id for n in _leaves(target) if isinstance(n, ast.Name)}
        return {scope: own - shared[scope] for scope, own in names.items()}

    def _follow_assignments(self, line: Line) -> None:
        node = line.node
        for child in ast.iter_child_nodes(node):
            if child in line.parts:
                line.reads |= self.variables(line, child)
        if isinstance(node, ast.Return) and line.scopes:
            self.sources[None, line.scopes[0].name].append((line, line.reads))
        value = getattr(node, "value", None)
        whole = node.iter if isinstance(node, ast.For) else value
        for target, given in (pair for each in line.targets for pair in _paired(each, value)):
            if not (variable := self.variable(line, target)):
                continue
            if isinstance(target, ast.Subscript) or isinstance(node, ast.AugAssign):
                line.reads.add(variable)
                line.changes.add(variable)
                continue
            line.binds.add(variable)
            used = self.variables(line, given) if given else line.reads
            # What the environment answers is no fault of the lines that chose the action.
            self.sources[variable].append((line, set() if line.calls_of("step") else used))
            self._note_view(line, variable, given or whole)

    def _follow_calls(self, line: Line) -> None:
        for call in line.calls:
            if function := self.functions.get(called_name(call)):
                names = [name for name in _parameters(function) if name != "self"]
                named = [(each.arg, each.value) for each in call.keywords if each.arg]
                if isinstance(call.func, ast.Attribute):
                    self._note_view(line, (function, "self"), call.func.value)
                for name, argument in [*zip(names, call.args, strict=False), *named]:
                    self.sources[function, name].append((line, self.variables(line, argument)))
                    self._note_view(line, (function, name), argument)
            elif isinstance(call.func, ast.Attribute) and call.func.attr in MUTATORS:
                line.changes.update(filter(None, [self.variable(line, call.func.value)]))

    def _follow_changes(self, line: Line) -> None:
        # `G += r` rebinds a number, whereas `row[a] += r` changes whatever `row` is part of.
        rebinds = any(isinstance(target, ast.Name) for target in line.targets)
        for variable in line.changes:
            for each in {variable} if rebinds else self.aliases(variable):
                self.sources[each].append((line, line.reads))

    def _note_view(self, line: Line, variable: Variable, value: ast.AST | None) -> None:
        """Note that the variable may share its object with those that the value names."""
        match value:
            case ast.Call(ast.Attribute(attr="asarray"), [inner, *_]):
                self._note_view(line, variable, inner)
            case ast.Call(ast.Attribute(value=inner, attr="reshape" | "ravel" | "view")):
                self._note_view(line, variable, inner)
            case ast.IfExp() | ast.Tuple():
                parts = value.elts if isinstance(value, ast.Tuple) else [value.body, value.orelse]
                for part in parts:
                    self._note_view(line, variable, part)
            case ast.Subscript(slice=ast.Tuple()) | ast.Subscript(value=ast.Subscript()):
                pass  # a single entry
            case ast.AST() if other := self.variable(line, value):
                self._views[variable].add(other)


def _parameters(function: Function) -> list[str]:
    given = function.args
    return [each.arg for each in (*given.posonlyargs, *given.args, *given.kwonlyargs)]


def _leaves(target: ast.expr) -> list[ast.expr]:
    return [leaf for leaf, _ in _paired(target, None)]


def _paired(target: ast.expr, value: ast.expr | None) -> Iterator[tuple[ast.expr, ast.expr | None]]:
    """Yield each single target of an assignment, with its own value where the text shows one."""
    if isinstance(target, ast.Starred):
        yield target.value, None
    elif not isinstance(target, ast.Tuple | ast.List):
        yield target, value
    elif isinstance(value, ast.Tuple) and len(value.elts) == len(target.elts):
        for pair in zip(target.elts, value.elts, strict=True):
            yield from _paired(*pair)
    else:
        for each in target.elts:
            yield from _paired(each, None)
