"""Turns code into shingles: hashes of its short runs of tokens, which copies have in common.

Tokens come from the syntax tree, so layout, comments and annotations leave no trace. A variable is
known only by where else it stands in the run, so its name leaves none either.
"""

from __future__ import annotations

import ast
import builtins
import keyword
import re
import warnings
import zlib
from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

Shingles = NDArray[np.uint64]  # sorted, and each once

LENGTH = 10  # tokens, about a line: short enough that one idiom is one run, common in a class
MAX_TOKENS = 5000  # of one statement: what is longer is pasted data
VARIABLE = "$"  # begins the token of a name that the writer was free to choose
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # any large odd number mixes the bits
_BUILTINS = frozenset(dir(builtins))
_UNSEEN = (ast.expr_context, ast.Import, ast.ImportFrom, ast.Pass, ast.Assert)


def shingles_of(statements: Iterable[str]) -> Shingles:
    """Return the shingles of a function and its helpers, given as top-level statements."""
    own: set[str] = set()
    token_lists = [_tokens(text, own)[:MAX_TOKENS] for text in statements]
    # An attribute or a built-in that the writer never binds means the same to everyone.
    free = {token for tokens in token_lists for token in tokens if token.startswith(VARIABLE)}
    names = {token: token.removeprefix(VARIABLE) for token in free}
    fixed = {t: n for t, n in names.items() if n not in own and (n[0] == "." or n in _BUILTINS)}
    hashes = [_hashes([fixed.get(token, token) for token in tokens]) for tokens in token_lists]
    return np.unique(np.concatenate([np.zeros(0, np.uint64), *hashes]))


def given_shingles(files: Iterable[str]) -> Shingles:
    """Return the shingles of starter code, as they may stand in an answer.

    Whether an attribute is the writer's own depends on the other statements that an answer uses.
    So each statement is read alone, with its file, and with all the files.
    """
    by_file = [[ast.unparse(node) for node in ast.parse(text).body] for text in files]
    statements = [statement for file in by_file for statement in file]
    groups = [statements, *by_file, *([statement] for statement in statements)]
    return np.unique(np.concatenate([shingles_of(group) for group in groups]))


def without(shingles: Shingles, others: Shingles) -> Shingles:
    """Return the shingles that are not among the others."""
    return np.setdiff1d(shingles, others, assume_unique=True)


def _hashes(tokens: list[str]) -> Shingles:
    last_seen: dict[str, int] = {}
    kinds, gaps = [], []
    for place, token in enumerate(tokens):
        is_variable = token.startswith(VARIABLE)
        kinds.append(_code(VARIABLE if is_variable else token))
        gaps.append(place - last_seen.get(token, place) if is_variable else 0)
        last_seen[token] = place
    count = max(len(tokens) - LENGTH + 1, 0)
    kind, gap = np.array(kinds, np.uint64), np.array(gaps, np.uint64)
    hashes = np.zeros(count, np.uint64)
    for offset in range(LENGTH):
        part = slice(offset, offset + count)
        hashes = hashes * _MULTIPLIER + kind[part] + gap[part] * (gap[part] <= offset)
    return hashes


@cache
def _code(token: str) -> int:
    return zlib.crc32(token.encode("utf-8", "replace"))


def _tokens(text: str, own: set[str]) -> list[str]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of escapes in the student's strings
            tree = ast.parse(text)
        return [token for statement in tree.body for token in _walk(statement, own)]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return _words(text)


def _walk(node: ast.AST, own: set[str]) -> Iterator[str]:
    """Yield a node's tokens, and add the names that it binds to `own`."""
    if isinstance(node, ast.Name):
        if not isinstance(node.ctx, ast.Load):
            own.add(node.id)
        yield VARIABLE + node.id
        return
    if isinstance(node, _UNSEEN) or _is_remark(node):
        return
    children: Iterable[ast.AST] = ast.iter_child_nodes(node)
    if isinstance(node, ast.FunctionDef):  # an exercise's signature is the stub's
        own.update(each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg))
        own.add(f".{node.name}")  # it may be a method
        token, children = "def", node.body
    elif isinstance(node, ast.AnnAssign):
        token, children = "Assign", [node.target, *filter(None, [node.value])]
    elif isinstance(node, ast.Attribute):
        if isinstance(node.ctx, ast.Store):
            own.add(f".{node.attr}")
        token = f"{VARIABLE}.{node.attr}"
    elif isinstance(node, ast.Constant):
        token = _constant(node.value)
    elif isinstance(node, ast.BinOp):
        token, children = type(node.op).__name__, [node.left, node.right]
    else:
        token = type(node).__name__
    yield token
    for child in children:
        yield from _walk(child, own)


def _constant(value: object) -> str:
    """Return one token for 1 and 1.0, and one for all strings, which are easily reworded."""
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return repr(value) if isinstance(value, int) and abs(value) < 2**64 else type(value).__name__


def _is_remark(node: ast.AST) -> bool:
    """Return whether it is a docstring or a call of `print`, which a copy gains or loses freely."""
    value = node.value if isinstance(node, ast.Expr) else None
    if isinstance(value, ast.Call):
        return isinstance(value.func, ast.Name) and value.func.id == "print"
    return isinstance(value, ast.Constant)


def _words(text: str) -> list[str]:
    """Return rough tokens for code that does not parse, less its signature and docstring."""
    body = re.sub(r'(?s)\A.*?""".*?"""|#[^\n]*', "", text)
    words = re.findall(r"\.?\w+|\S", body)
    return [VARIABLE + w if w.isidentifier() and not keyword.iskeyword(w) else w for w in words]
