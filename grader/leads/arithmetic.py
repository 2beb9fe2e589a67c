"""Shows the first wrong update as a sum in numbers, and never as the reference's code."""

from __future__ import annotations

import ast

import numpy as np

from ..checks.wording import entry_name, number
from .comparison import Comparison, Numbers, updates
from .execution_traces import Event, ExecutionTrace
from .listing import Listing

DIGITS = 4
MAX_LENGTH = 62  # of a worked sum, so that its row fits a terminal
MAX_EXPANSIONS = 3  # how deep a variable is replaced by the sum that gave it
# Each operator's symbol and precedence.
_OPERATORS: dict[type, tuple[str, int]] = {
    ast.Add: ("+", 1),
    ast.Sub: ("-", 1),
    ast.Mult: ("*", 2),
    ast.Div: ("/", 2),
    ast.Pow: ("**", 3),
}
_ATOM = 4

Index = tuple[int, ...]


def first_wrong_update(comparison: Comparison) -> str:
    """Return a paragraph that sets the reference's first missed update beside the student's own.

    Returns "" where the traces do not show which update that is.
    """
    missed, counterpart = comparison.missed, comparison.counterpart
    if not missed:
        return ""
    # Code may rightly skip the values on the way, as by dividing a total once at the end.
    if not (counterpart or _is_final(missed, comparison.right)):
        return ""
    lacking = Numbers.of(comparison.mine.events).lacking(missed)
    index = _index_of(missed, missed.numbers.index(lacking[0]))
    rows = [("the rule", _worked(missed, index, comparison.right))]
    if counterpart:
        rows.append(("yours", _worked(counterpart, index, comparison.mine)))
    entry = _entry(missed, index, comparison.right)
    if not missed.step:  # a driver takes the steps, and the two may store their values differently
        heading = "The first update that goes wrong is:"
    elif counterpart:
        heading = f"The first update that goes wrong is of {entry}, after step {missed.step}:"
    else:
        heading = (
            f"The rule updates {entry} after step {missed.step}, to a value that yours never has:"
        )
    return "\n".join([heading, *(_row(*row) for row in rows)])


def own_wrong_update(trace: ExecutionTrace, listing: Listing, expected: Numbers) -> str:
    """Return a paragraph on the student's first update that left a wrong entry in the result.

    It needs only the expected result, so it serves in a kit, and where `first_wrong_update` cannot.
    """
    wrong = Numbers(each for each in trace.run.numbers if each not in expected)
    for update in updates(trace, listing):
        for position, value in enumerate(update.numbers):
            if value in wrong and " = " in (
                text := _worked(update, _index_of(update, position), trace)
            ):
                whose = f"After step {update.step}, your" if update.step else "Your"
                return f"{whose} code worked out a wrong entry as:\n{_row('yours', text)}"
    return ""


def _row(label: str, text: str) -> str:
    return f"    {label:10} {text}"


def _is_final(update: Event, trace: ExecutionTrace) -> bool:
    """Return whether the update's value is still there in what the function returns."""
    returned = [each for each in trace.events if each.site.is_stored][-1]
    return not Numbers.of(returned.walk()).lacking(update)


def _index_of(event: Event, position: int) -> Index:
    return tuple(map(int, np.unravel_index(position, event.shape))) if event.shape else ()


def _entry(update: Event, index: Index, trace: ExecutionTrace) -> str:
    """Return the name of the entry that the update sets, such as `Q[0, 1]`."""
    target = update.line.targets[0]
    if not isinstance(target, ast.Subscript):
        return entry_name(ast.unparse(target), index)
    evaluations = [each for each in trace.events if each.site.node is target.slice]
    nearest = min(evaluations, key=lambda each: abs(each.time - update.time), default=None)
    inside = nearest.numbers if nearest and not index else []
    return entry_name(ast.unparse(target.value), [int(each) for each in inside])


def _worked(event: Event, index: Index, trace: ExecutionTrace) -> str:
    """Return the sum that gave one entry of the event's value, as fully as fits, and its value."""
    value = number(_at(event, index))
    for depth in range(MAX_EXPANSIONS, -1, -1):
        text, precedence = _sum(event, index, trace, depth)
        if len(text) <= MAX_LENGTH:
            return value if precedence == _ATOM or text == value else f"{text} = {value}"
    return value


def _sum(event: Event, index: Index, trace: ExecutionTrace, depth: int) -> tuple[str, int]:
    """Return the expression in numbers, and the precedence of its outermost operator."""
    node, inputs = event.site.node, event.inputs
    operator = _OPERATORS.get(type(getattr(node, "op", None)))
    if operator and len(inputs) == 2 and all(_fits(each, event) for each in inputs):
        symbol, precedence = operator
        (left, on_left), (right, on_right) = (_sum(each, index, trace, depth) for each in inputs)
        if on_left < precedence or (symbol == "**" and left.startswith("-")):
            left = f"({left})"
        is_grouped = on_right == precedence and symbol not in "+*"
        if on_right < precedence or is_grouped or right.startswith("-"):
            right = f"({right})"
        return f"{left} {symbol} {right}", precedence
    if isinstance(node, ast.IfExp) and inputs and inputs[-1].numbers == event.numbers:
        return _sum(inputs[-1], index, trace, depth)
    if depth and (source := _source(event, trace)):
        return _sum(source, index, trace, depth - 1)
    return number(_at(event, index), DIGITS), _ATOM


def _source(event: Event, trace: ExecutionTrace) -> Event | None:
    """Return the assignment that gave a variable its value, or the `return` that gave a call's."""
    node = event.site.node
    if event.site.role != "value" or not isinstance(node, ast.Name | ast.Call):
        return None
    for earlier in reversed(trace.events[: event.time]):
        if not earlier.site.is_stored:
            continue
        if isinstance(node, ast.Call):
            is_source = isinstance(earlier.line.node, ast.Return) and earlier.time == event.time - 1
        elif node.id not in {name for _, name in earlier.line.binds | earlier.line.changes}:
            continue
        else:  # a table's last change would repeat the update before this one
            is_source = earlier.is_scalar or not earlier.line.changes
        return earlier if is_source and earlier.numbers == event.numbers else None
    return None


def _fits(operand: Event, result: Event) -> bool:
    """Return whether the operand has an entry for each of the result's, as numpy spreads it."""
    pairs = zip(operand.shape[::-1], result.shape[::-1], strict=False)
    is_spread = all(size in (1, full) for size, full in pairs)
    return bool(operand.numbers) and len(operand.shape) <= len(result.shape) and is_spread


def _at(event: Event, index: Index) -> float:
    own = index[len(index) - len(event.shape) :]
    entry = tuple(min(each, size - 1) for each, size in zip(own, event.shape, strict=True))
    return float(np.reshape(event.numbers, event.shape)[entry])
