"""Stubs earn nothing, and exercises/ states each task as the reference does."""

from __future__ import annotations

import ast
import io
import os
import tokenize
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from ..course import Course, Exercise
from ..course.discovery import is_writable
from ..course.modules import Module, Subject, methods_of
from ..course.stubs import stub, stub_files
from ..disk import write_whole
from ..errors import InputError
from .bench import Bench
from .report import AuditRecord, PartPlan


def plan_stubs(bench: Bench) -> PartPlan:
    """Plan the grading of each stub, and its comparison with the one in exercises/."""
    summary = "{earn_nothing} of {stubs} stubs earn nothing."
    if (bench.course.root / "exercises").is_dir():
        summary += " {agree} in exercises/ have the reference's signature and docstring."
    return PartPlan(
        [partial(_audit_stub, bench, exercise) for exercise in bench.exercises],
        summary,
        "`grade audit --write-stubs` renews exercises/, and leaves all work in it as it is.",
    )


def write_stubs(course: Course, exercises: Sequence[Exercise]) -> Iterator[str]:
    """Renew the files of these exercises, and yield a line on each change and each refusal."""
    if not is_writable(course):
        raise InputError(f"{course.root} is an installed or read-only course.")
    modules = {exercise.module for exercise in exercises}
    members = [exercise for exercise in course.exercises.values() if exercise.module in modules]
    for name, fresh in stub_files(course, members).items():
        path = course.root / "exercises" / name
        path.parent.mkdir(exist_ok=True)
        old = Module(path) if path.exists() else None
        text = fresh
        if old and not _holds_only_stubs(old, fresh):
            own = [exercise for exercise in members if exercise.module == path.stem]
            if not own or course.reference.modules[path.stem].regions:
                # Given code that is out of date cannot be told from work on it.
                if "\n".join(old.lines) != fresh:
                    yield f"Left exercises/{name}, which is not the starter. Delete it to renew it."
                continue
            text = _renewed(old, own)
            for exercise in own:
                node = _function(old, exercise)
                if node and not _is_stub(old, node) and _difference(node, exercise):
                    yield f"Left {exercise.name} in exercises/{name}, as work on it has begun."
        if not old or text != "\n".join(old.lines):
            _replace(path, text)
            yield f"Wrote exercises/{name}."


def _audit_stub(bench: Bench, exercise: Exercise) -> AuditRecord:
    text = stub_files(bench.course, [exercise])[f"{exercise.module}.py"]
    result = bench.grade(exercise, text, bench.seed)
    earns = result.score > 0 or result.status != "not_started"
    problem = _disagreement(exercise)
    counts = {"stubs": 1, "earn_nothing": int(not earns), "agree": int(not problem)}
    if earns:
        problem = f"Its stub has the status {result.status}, with {result.score:g} points."
    return AuditRecord(exercise.name, counts, problem)


def _disagreement(exercise: Exercise) -> str:
    path = exercise.course.root / "exercises" / f"{exercise.module}.py"
    if not path.parent.is_dir():
        return ""
    node = _function(Module(path), exercise) if path.exists() else None
    if not node:
        return f"exercises/{path.name} lacks it."
    part = _difference(node, exercise)
    return part and f"exercises/{path.name}, line {node.lineno}: its {part} is not the reference's."


def _function(module: Module, exercise: Exercise) -> Subject | None:
    found = module.definitions.get(exercise.name)
    return found.node if found and isinstance(found.node, Subject) else None


def _difference(node: Subject, exercise: Exercise) -> str:
    """Return the part of the task that the definition states otherwise, if any."""
    [right] = ast.parse(stub(exercise)).body
    assert isinstance(right, Subject)
    own = {each.name: each for each in (node, *methods_of(node))}
    for wanted in (right, *methods_of(right)):
        found = own.get(wanted.name)
        if found is None or _signature(found) != _signature(wanted):
            return "signature"
        if (ast.get_docstring(found) or "").split() != (ast.get_docstring(wanted) or "").split():
            return "docstring"
    return ""


def _signature(node: Subject) -> list[str]:
    parts = node.bases if isinstance(node, ast.ClassDef) else [node.args, node.returns]
    return [ast.dump(part) for part in parts if part]


def _is_stub(module: Module, node: ast.stmt) -> bool:
    if not isinstance(node, Subject) or node.decorator_list:
        return False
    statements = node.body[bool(ast.get_docstring(node)) :]
    text = "\n".join(module.lines[node.lineno - 1 : node.end_lineno])
    if isinstance(node, ast.ClassDef):
        return all(_is_stub(module, each) for each in statements) and not _comments(text)
    body = [ast.unparse(each) for each in statements]
    return body == ["raise NotImplementedError"] and not _comments(text)


def _holds_only_stubs(module: Module, fresh: str) -> bool:
    """Return whether the file is untouched. Even a comment or an added import is work."""
    body = module.tree.body[bool(ast.get_docstring(module.tree)) :]
    return (
        all(isinstance(n, ast.Import | ast.ImportFrom) or _is_stub(module, n) for n in body)
        and _imports(module.tree) <= _imports(ast.parse(fresh))
        and not _comments("\n".join(module.lines))
    )


def _renewed(module: Module, exercises: Sequence[Exercise]) -> str:
    """Return the file with untouched stubs replaced and missing ones added. All else stays."""
    lines = list(module.lines)
    present = [(node, e) for e in exercises if (node := _function(module, e))]
    for node, exercise in sorted(present, key=lambda pair: -pair[0].lineno):
        if _is_stub(module, node):
            lines[node.lineno - 1 : node.end_lineno] = [stub(exercise)]
    missing = [f"\n\n{stub(e)}\n" for e in exercises if e.name not in module.definitions]
    return "".join(["\n".join(lines), *missing])


def _imports(tree: ast.Module) -> set[str]:
    nodes = [node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom)]
    return {ast.unparse(alias) for node in nodes for alias in node.names}


def _comments(text: str) -> bool:
    tokens = tokenize.generate_tokens(io.StringIO(text).readline)
    return any(token.type == tokenize.COMMENT for token in tokens)


def _replace(path: Path, text: str) -> None:
    """Write the text in the file's own encoding."""
    encoding = "utf-8"
    if path.exists():
        with tokenize.open(path) as file:
            encoding = file.encoding
    write_whole(path, text.replace("\n", os.linesep).encode(encoding))
