"""Whether a program leaves its process as it found it, so that the next may follow it there.

This guards against accidents: a setting of numpy's that one function changes must not cost
another its mark. It is no wall. Code that gets round it reaches only its author's other code.
"""

from __future__ import annotations

import marshal
import re
from dis import opmap
from types import CodeType

from .program import Program
from .standins import INERT_PACKAGES

_PLAIN_PACKAGES = INERT_PACKAGES | {
    *("__future__", "bisect", "collections", "copy", "functools", "gym", "gymnasium", "heapq"),
    *("itertools", "math", "numpy", "random", "statistics", "time", "typing"),
}
# Settings, files, and the ways to an attribute or a module that name neither.
_REACHING = re.compile(
    r"set(?!$|default$)|__(?!(future|annotations|doc|name)__$)|save|dump|load|register"
    r"|(open|tofile|memmap|exec|eval|compile|vars|globals|locals|getattr|delattr|sys|os)$"
)
_CHANGES_ATTRIBUTE = frozenset({opmap["STORE_ATTR"], opmap["DELETE_ATTR"]})
_IMPORT = opmap["IMPORT_NAME"]


def leaves_no_trace(program: Program) -> bool:
    own = {module for unit in program.units.values() for _, module, _ in unit.imports}
    codes = [marshal.loads(step.code) for step in program.steps if step.code]
    return not program.files and all(_is_plain(code, own) for code in codes)


def _is_plain(code: CodeType, own_modules: set[str]) -> bool:
    names, operations, operands = code.co_names, code.co_code[::2], code.co_code[1::2]
    if len(names) > 256 or any(map(_REACHING.match, names)):  # beyond 256, an operand has two bytes
        return False
    imported = {names[n] for op, n in zip(operations, operands, strict=True) if op == _IMPORT}
    return (
        _CHANGES_ATTRIBUTE.isdisjoint(operations)
        and {name.partition(".")[0] for name in imported - own_modules} <= _PLAIN_PACKAGES
        and all(_is_plain(c, own_modules) for c in code.co_consts if isinstance(c, CodeType))
    )
