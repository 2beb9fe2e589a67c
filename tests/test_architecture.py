"""The package's structure: its layers, its imports, and the mistakes that it names."""

import ast
import functools
import graphlib
from pathlib import Path

import pytest

import grader
from grader import general_mistakes
from grader.course import load_course
from grader.course.discovery import builtin_root
from grader.course.settings import read_settings
from grader.course.variants import GENERAL_MISTAKES

PACKAGE = Path(grader.__file__).parent

# Each part may import only from the layers before its own, as docs/architecture.md lists them.
LAYERS = [
    {"disk", "errors", "general_mistakes", "parameters", "results", "seeds", "system"},
    {"drivers", "environments", "reports"},
    {"sandbox"},
    {"checks", "submission"},
    {"course"},
    {"leads", "questions", "recorded"},
    {"engine"},
    {"audit", "classroom", "plots"},
    {"student"},
    {"authoring", "kit", "practice", "review"},
    {"cli"},
    {"__main__"},
]
RANK = {name: rank for rank, layer in enumerate(LAYERS) for name in layer}


@functools.cache
def modules():
    """Return the syntax tree of each module, by its path: ``("grader", "cli", "__init__")``."""
    return {
        path.relative_to(PACKAGE.parent).with_suffix("").parts: ast.parse(path.read_bytes())
        for path in PACKAGE.rglob("*.py")
        if "starter" not in path.relative_to(PACKAGE).parts  # Those are a course's files.
    }


def module_at(*parts):
    """Return the module or package that a dotted name stands for, or None."""
    return next((each for each in (parts, (*parts, "__init__")) if each in modules()), None)


def imported_by(module):
    """Yield what a module imports of the package, also in functions and for annotations."""
    for node in ast.walk(modules()[module]):
        if isinstance(node, ast.Import):
            yield from (module_at(*alias.name.split(".")) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = [*module[: -node.level], *(node.module.split(".") if node.module else [])]
            yield from (module_at(*source, each.name) or module_at(*source) for each in node.names)


@functools.cache
def imports():
    return {module: set(filter(None, imported_by(module))) for module in modules()}


def test_a_part_imports_only_from_lower_layers():
    edges = {(a, b) for a in imports() for b in imports()[a] if b != ("grader", "__init__")}
    assert ("engine", "checks") in {(a[1], b[1]) for a, b in edges}
    upwards = {(a, b) for a, b in edges if a[1] != b[1] and RANK[b[1]] >= RANK[a[1]]}
    assert upwards == set()


def test_no_imports_form_a_cycle():
    try:
        graphlib.TopologicalSorter(imports()).prepare()
    except graphlib.CycleError as error:
        pytest.fail(" is imported by ".join(".".join(module) for module in error.args[1]))


def test_each_general_mistake_has_a_constant_and_an_explanation():
    constants = {value for name, value in vars(general_mistakes).items() if name.isupper()}
    assert constants == read_settings(GENERAL_MISTAKES).keys()


def test_only_the_constants_name_a_mistake():
    mistakes = load_course(builtin_root()).mistakes
    naming = {
        module
        for module, tree in modules().items()
        for node in ast.walk(tree)
        if isinstance(node, ast.Constant) and node.value in mistakes
    }
    assert naming == {("grader", "general_mistakes")}
