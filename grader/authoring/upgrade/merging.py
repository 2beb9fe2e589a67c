"""Merges one file that both the instructor and the release have changed.

Lines that merge cleanly can still mean something that neither side wrote, so each kind of file has
its own test of the result.
"""

from __future__ import annotations

import ast
import json
import symtable
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath
from typing import Any

import tomli

from .lines import ConflictError, combine, hunks, is_text


def merge(name: str, base: bytes, own: bytes, new: bytes) -> bytes:
    """Return the merge of three normalised versions, or raise ConflictError."""
    if not all(map(is_text, (base, own, new))):
        raise ConflictError("you and the release both changed it, and it is not UTF-8 text")
    path = PurePosixPath(name)
    try:
        if path.name == "bands.json":
            return _merge_bands(base, own, new)
        if path.suffix == ".py":
            return _merge_python(base, own, new)
        merged = combine(base, hunks(base, own), hunks(base, new), stack=True)
        if path.suffix == ".toml":
            _verify_fields(*(tomli.loads(each.decode()) for each in (base, own, new, merged)))
        return merged
    except (SyntaxError, ValueError, LookupError, TypeError) as error:
        raise ConflictError(f"it cannot be read, as it is or once merged: {error}") from error


def _merge_bands(*versions: bytes) -> bytes:
    """Take the release's bands, except those that the instructor has measured or removed."""
    base, own, new = (json.loads(each) for each in versions)
    for key in {**base["bands"], **own["bands"]}:
        if key not in own["bands"]:
            new["bands"].pop(key, None)
        elif own["bands"][key] != base["bands"].get(key):
            new["bands"][key] = own["bands"][key]
    return versions[1] if new == own else json.dumps(new).encode() + b"\n"


def _verify_fields(
    base: Mapping[str, Any],
    own: Mapping[str, Any],
    new: Mapping[str, Any],
    merged: Mapping[str, Any],
) -> None:
    """Raise unless each TOML field that at most one side changed is as that side has it."""
    for key in {**own, **new, **merged}:
        old, mine, theirs, result = (each.get(key) for each in (base, own, new, merged))
        if old in (mine, theirs) or mine == theirs:
            if result != (theirs if mine == old else mine):
                raise ConflictError(f"merging it would change the meaning of `{key}`")
        elif mine is None:
            if result is not None:
                raise ConflictError(f"the release changed `{key}`, which you have removed")
        elif all(isinstance(each, dict) for each in (old, mine, theirs, result)):
            _verify_fields(base[key], own[key], new[key], merged[key])


def _merge_python(base: bytes, own: bytes, new: bytes) -> bytes:
    old, mine, theirs = map(_functions, (base, own, new))
    for name in sorted(mine.keys() & theirs.keys()):
        if len({old.get(name), mine[name], theirs[name]}) == 3:
            raise ConflictError(f"you and the release both changed `{name}`")
    edits, release = hunks(base, own), hunks(base, new)
    merged = combine(base, edits, release, stack=False)
    expected = _undefined(own) | _undefined(new)  # such as the built-in names
    if not (lost := _undefined(merged) - expected):
        return merged
    # The release often drops an import that it no longer needs and the instructor now does.
    for deletion in sorted((h for h in release if not h.lines), key=lambda h: h.end - h.start):
        merged = combine(base, edits, [h for h in release if h != deletion], stack=False)
        if _undefined(merged) <= expected:
            return merged
    raise ConflictError(f"once merged, it would use `{min(lost)}` and no longer define it")


def _functions(source: bytes) -> dict[str, str]:
    """Return the code of each top-level function and class, less its docstring and comments."""
    found = {}
    for node in ast.parse(source).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            if ast.get_docstring(node) is not None:
                del node.body[0]
            found[node.name] = ast.dump(node)
    return found


def _undefined(source: bytes) -> set[str]:
    """Return the global names that a module uses and does not define."""
    module = symtable.symtable(source.decode(), "the merged file", "exec")
    defined = {s.get_name() for s in module.get_symbols() if s.is_assigned() or s.is_imported()}
    return set(_globals_in(module)) - defined


def _globals_in(scope: symtable.SymbolTable) -> Iterator[str]:
    yield from (symbol.get_name() for symbol in scope.get_symbols() if symbol.is_global())
    for inner in scope.get_children():
        yield from _globals_in(inner)
