import ast
from pathlib import Path

from grader import classroom

# Each may import only from those before it, as the package's docstring says.
PARTS = ["lms", "gradebook", "similarity", "output", "grading", "summary"]


def test_the_parts_import_one_way():
    edges = {
        (path.parent.name, node.module.split(".")[0])
        for path in Path(classroom.__file__).parent.glob("*/*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.ImportFrom) and node.level == 2
    }
    assert ("gradebook", "lms") in edges
    assert {(a, b) for a, b in edges if PARTS.index(b) > PARTS.index(a)} == set()
