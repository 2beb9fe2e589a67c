"""Says how to install the packages that an assignment needs, when this Python lacks them."""

from __future__ import annotations

import sys
from collections.abc import Iterable

from ..errors import InputError
from ..sandbox.pytorch import NAME as TORCH
from ..system import shell_quote
from .model import Assignment
from .packages import Packages, pip_arguments

# On Linux, the build that pip takes by default brings gigabytes of CUDA, which grade never uses.
CPU_BUILDS = "https://download.pytorch.org/whl/cpu"


class MissingPackagesError(InputError):
    """Some assignments cannot be run here. No student is to blame."""


def require_installed(assignments: Iterable[Assignment]) -> None:
    """Raise MissingPackagesError if any of them lacks one of its own packages."""
    if lacking := [each for each in dict.fromkeys(assignments) if each.missing_packages()]:
        raise MissingPackagesError(describe_missing(lacking))


def describe_missing(assignments: list[Assignment]) -> str:
    """Return what these assignments lack, and the commands that install it."""
    missing = list(dict.fromkeys(need for each in assignments for need in each.missing_packages()))
    torch = Packages(missing).requirements_for(TORCH)
    pip = f"    {shell_quote(sys.executable)} -m pip install"
    names = ", ".join(each.name for each in assignments)
    lines = [f"This Python lacks {', '.join(missing)}, for {names}. To install:"]
    if others := [each for each in missing if each not in torch]:
        lines.append(f"{pip} {pip_arguments(others)}")
    if torch:
        lines.insert(1, f"{pip} {pip_arguments(torch)} --index-url {CPU_BUILDS}")
        lines.append(
            "That is the CPU build of PyTorch. Any build will do, such as the one that "
            '`pip install ".[deep]"` takes in the folder of grade\'s source.'
        )
    return "\n".join(lines)
