"""What the text of a failed function shows that its runs cannot. It only words the report."""

from __future__ import annotations

import ast
from collections.abc import Sequence

from .lines import Function, Line
from .listing import Listing

# Attributes by which tutorials put an environment into a state of their choosing.
_STATE_ATTRIBUTES = ("s", "state", "player", "dealer", "agent_pos", "position")


def signature_notice(function: Function, asked: Sequence[str]) -> str:
    """Return how the function is called, if its parameters do not fit those of the stub."""
    own = function.args
    given = [each.arg for each in (*own.posonlyargs, *own.args)]
    moved = [name for n, name in enumerate(given) if name in asked and asked.index(name) != n]
    names = [*given, *(each.arg for each in own.kwonlyargs)]
    too_few = len(names) < len(asked) and not own.vararg
    too_many = len(given) - len(own.defaults) > len(asked)
    # Further parameters with defaults are harmless, as long as the stub's own come first.
    is_foreign = len(given) > len(asked) and given[: len(asked)] != list(asked)
    if not (moved or too_few or too_many or is_foreign):
        return ""
    cause = f"Your parameter `{moved[0]}` is out of place. " if moved else ""
    return f"{cause}Your function is called as `{function.name}({', '.join(asked)})`."


def sets_the_state(listing: Listing) -> list[Line]:
    """Return the lines that try to choose the environment's state, which has no effect."""

    def is_attempt(node: ast.AST) -> bool:
        match node:
            case ast.Attribute(ctx=ast.Store(), value=ast.Attribute(attr="unwrapped" | "env")):
                return True
            case ast.Attribute(ctx=ast.Store(), value=ast.Name("env"), attr=name):
                return name in _STATE_ATTRIBUTES
            case ast.Call(func=ast.Attribute(attr="reset"), keywords=keywords):
                options = [ast.unparse(each.value) for each in keywords if each.arg == "options"]
                return any(text not in ("None", "{}") for text in options)
        return False

    return [line for line in listing.lines if any(map(is_attempt, line.parts))]


def state_notice(listing: Listing) -> str:
    """Return a warning if the code tries to choose the environment's state, or else ""."""
    places = [line.place for line in sets_the_state(listing)]
    if not places:
        return ""
    return (
        f"{places[0].file}, line {places[0].line} has no effect: this `env` chooses its own "
        "states, and ignores both `options` and what you store in it. Start from the state "
        "that `env.reset()` returns."
    )
