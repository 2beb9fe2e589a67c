"""Right helpers that the judge computes for a child, so that no reference code enters the child.

The child sends a call's arguments as plain numbers, and the judge sends back the result. Tensors
and networks go by way of `drivers/networks/serving.py`, which keeps their gradients.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

Function = Callable[..., Any]
Ask = Callable[[str, list[Any]], Any]  # sends a call to the judge, and returns its answer

# The judge has no limits of its own, so the arguments must be small.
MAX_NUMBERS = 50_000
MAX_INTEGER = 10**6
WITH_TENSORS = "with tensors"  # heads the arguments of a call that has some
