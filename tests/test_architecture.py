import ast
from pathlib import Path

import grader

# Each may import only from the layers above it, as docs/architecture.md lists them.
LAYERS = [
    {"disk", "errors", "parameters", "results", "seeds", "system"},
    {"drivers", "environments", "reports"},
    {"sandbox"},
    {"checks", "submission"},
    {"recorded"},
    {"course"},
    {"leads", "questions"},
    {"engine"},
    {"audit", "classroom", "plots"},
    {"student"},
    {"authoring", "kit", "practice", "review"},
    {"cli"},
    {"__main__", "__init__"},
]
RANK = {name: rank for rank, layer in enumerate(LAYERS) for name in layer}


def imports(node):
    """Those that run: an import for annotations alone ties nothing together."""
    if isinstance(node, ast.ImportFrom) and node.level:
        yield node
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from imports(child)


def test_imports_run_one_way():
    package, edges = Path(grader.__file__).parent, set()
    for path in package.rglob("*.py"):
        parts = path.relative_to(package).with_suffix("").parts
        for node in imports(ast.parse(path.read_bytes())) if "starter" not in parts else ():
            target = [*parts[: -node.level], *(node.module or node.names[0].name).split(".")]
            edges.add((parts[0], target[0]))
    assert ("engine", "checks") in edges
    assert {(a, b) for a, b in edges if a != b and RANK[b] >= RANK[a]} == set()
