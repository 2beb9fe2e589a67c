"""Rewrites a solution so that it does the same, with meaningless names and no comments.

Only the names that the grader or a library looks up stay: those of the exercises and their
parameters, of modules, and of attributes that a library may own.
"""

import ast
import collections
import math
import random
import re
from pathlib import PurePosixPath

import gymnasium
import numpy as np

FUNCTIONS = (ast.FunctionDef, ast.Lambda)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
LIBRARY_OBJECTS = (
    *(math, random, np, np.random, np.ndarray, np.random.Generator),
    *(list, set, str, collections.Counter, collections.defaultdict, collections.deque),
    *(gymnasium.Wrapper, gymnasium.spaces.Discrete(1)),
)
LIBRARY_ATTRIBUTES = {name for each in LIBRARY_OBJECTS for name in dir(each)}


def renamed(files, exercises):
    """Return the files, by path, with every name that the writer was free to choose replaced."""
    trees = {path: ast.parse(content) for path, content in files.items()}
    for tree in trees.values():
        _drop_docstrings(tree)
    renamer = _Renamer(trees, exercises)
    for tree in trees.values():
        renamer.visit(tree)
    return {path: ast.unparse(tree).encode() for path, tree in trees.items()}


def _drop_docstrings(tree):
    for node in ast.walk(tree):
        can_have_one = isinstance(node, ast.Module | ast.FunctionDef | ast.ClassDef)
        if can_have_one and ast.get_docstring(node) is not None:
            node.body = node.body[1:] or [ast.Pass()]


def _bound_names(nodes):
    """Yield the names that these nodes bind in their own scope."""
    for node in nodes:
        if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.ExceptHandler) and node.name:
            yield node.name
        elif isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            yield node.id
        elif isinstance(node, ast.alias) and (node.asname or node.name.isidentifier()):
            yield node.asname or node.name
        if isinstance(node, COMPREHENSIONS):
            yield from (n.target.id for n in ast.walk(node) if isinstance(n, ast.NamedExpr))
        elif not isinstance(node, (*FUNCTIONS, ast.ClassDef)):
            yield from _bound_names(ast.iter_child_nodes(node))


def _is_own_import(node, modules):
    return (node.module or "").rpartition(".")[2] in modules


def _library_imports(nodes, modules):
    imports = [n for n in nodes if isinstance(n, ast.ImportFrom) and not _is_own_import(n, modules)]
    return set(_bound_names(imports))


def _used_on_self(nodes):
    attributes = [node for node in nodes if isinstance(node, ast.Attribute)]
    return [node for node in attributes if ast.unparse(node.value) == "self"]


def _never_assigned(nodes):
    """Return the attributes of `self` that are read, and that no statement assigns."""
    used = _used_on_self(nodes)
    return {n.attr for n in used} - {n.attr for n in used if isinstance(n.ctx, ast.Store)}


def _own_attributes(nodes):
    """Return the attributes that the solution defines, and that nothing else can mean."""
    names = {node.attr for node in _used_on_self(nodes)}
    for node in nodes:
        if isinstance(node, ast.ClassDef):
            names.update(_bound_names(node.body))
    # A string may name an attribute, as the fields of a namedtuple do.
    strings = [n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)]
    return names - LIBRARY_ATTRIBUTES - set(re.findall(r"\w+", " ".join(strings)))


class _Renamer(ast.NodeVisitor):
    """A name gets one replacement everywhere, so imports and keyword arguments still match."""

    def __init__(self, trees, exercises):
        nodes = [node for tree in trees.values() for node in ast.walk(tree)]
        self.exercises = set(exercises)
        self.modules = {PurePosixPath(path).stem for path in trees}
        self.attributes = _own_attributes(nodes)
        # A keyword argument may become an attribute, as by `vars(self).update(settings)`.
        self.kept = self.exercises | (_never_assigned(nodes) - self.attributes)
        self.helpers = {n.name for n in nodes if isinstance(n, ast.FunctionDef | ast.ClassDef)}
        # A function that stands in for a missing library is called as the library is.
        self.fixed_signatures = self.exercises | _library_imports(nodes, self.modules)
        self.helpers -= self.fixed_signatures
        self.replacements = {}
        self.scope = {}  # the replacement of each name that is visible here
        self.class_scope = {}  # the same for a class's body, which its methods cannot see

    def replacement(self, name):
        if name in self.kept or re.fullmatch(r"__\w+__", name):
            return name
        return self.replacements.setdefault(name, f"v{len(self.replacements)}")

    def replaced(self, names):
        return {name: self.replacement(name) for name in names}

    def attribute(self, name):
        return self.replacement(name) if name in self.attributes else name

    def lookup(self, name):
        return self.class_scope.get(name) or self.scope.get(name, name)

    def visit_inside(self, nodes, names, class_names=None):
        outer = self.scope, self.class_scope
        self.scope, self.class_scope = self.scope | names, class_names or {}
        for node in nodes:
            self.visit(node)
        self.scope, self.class_scope = outer

    def visit_Module(self, node):
        shared = [n for each in ast.walk(node) if isinstance(each, ast.Global) for n in each.names]
        self.visit_inside(node.body, self.replaced([*_bound_names(node.body), *shared]))

    def visit_ClassDef(self, node):
        node.name = self.lookup(node.name)
        for each in [*node.bases, *node.keywords, *node.decorator_list]:
            self.visit(each)
        members = {name: self.attribute(name) for name in _bound_names(node.body)}
        self.visit_inside(node.body, {}, members)

    def visit_FunctionDef(self, node):
        is_fixed = node.name in self.fixed_signatures and not self.class_scope
        node.name = self.lookup(node.name)
        for each in filter(None, [*node.decorator_list, node.returns]):
            self.visit(each)
        self.visit_function(node.args, node.body, keep_parameters=is_fixed)

    def visit_Lambda(self, node):
        self.visit_function(node.args, [node.body], keep_parameters=False)

    def visit_function(self, arguments, body, keep_parameters):
        self.visit(arguments)  # defaults and annotations belong to the enclosing scope
        parameters = [n for n in ast.iter_child_nodes(arguments) if isinstance(n, ast.arg)]
        names = self.replaced(_bound_names(body))
        for statement in body:
            if isinstance(statement, ast.Nonlocal):
                names |= {name: self.scope[name] for name in statement.names}
        for parameter in parameters:
            old = parameter.arg
            parameter.arg = names[old] = old if keep_parameters else self.replacement(old)
        self.visit_inside(body, names)

    def visit_comprehension_scope(self, node):
        first = node.generators[0]
        self.visit(first.iter)  # the one part that is evaluated in the enclosing scope
        rest = [each for each in ast.iter_child_nodes(node) if each is not first]
        names = self.replaced(_bound_names(each.target for each in node.generators))
        self.visit_inside([first.target, *first.ifs, *rest], names)

    visit_ListComp = visit_SetComp = visit_comprehension_scope
    visit_DictComp = visit_GeneratorExp = visit_comprehension_scope

    def visit_Name(self, node):
        node.id = self.lookup(node.id)

    def visit_Global(self, node):
        node.names = [self.lookup(name) for name in node.names]

    visit_Nonlocal = visit_Global

    def visit_ExceptHandler(self, node):
        node.name = node.name and self.lookup(node.name)
        self.generic_visit(node)

    def visit_Attribute(self, node):
        node.attr = self.attribute(node.attr)
        self.generic_visit(node)

    def visit_Call(self, node):
        if self.is_helper(node.func):
            for keyword in node.keywords:
                keyword.arg = keyword.arg and self.replacement(keyword.arg)
        self.generic_visit(node)

    def is_helper(self, callee):
        if isinstance(callee, ast.Attribute):
            return callee.attr in self.helpers and callee.attr in {*self.attributes, "__init__"}
        return isinstance(callee, ast.Name) and callee.id in self.helpers & self.scope.keys()

    def visit_alias(self, node):
        bound = node.asname or node.name
        if bound.isidentifier() and self.lookup(bound) != node.name:
            node.asname = self.lookup(bound)

    def visit_ImportFrom(self, node):
        self.generic_visit(node)
        if _is_own_import(node, self.modules):
            for alias in node.names:
                alias.name = alias.name if alias.name == "*" else self.replacement(alias.name)
                alias.asname = None if alias.asname == alias.name else alias.asname
