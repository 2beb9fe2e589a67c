"""The drivers: each calls a function on live arguments, and returns a record of what it did."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import Any

import numpy as np

from . import inputs
from .events import Kind, Recorder

Subject = Callable[..., Any]


def call_and_backward(subject: Subject, *positional: Any, **named: Any) -> Recorder:
    """Record the result, the gradients that `backward` then leaves, and any change of an input."""
    import torch

    from . import live

    recorder, arguments = Recorder(), [*positional, *named.values()]
    given = live.make_live(arguments, recorder)
    # Code that should draw nothing, and does, then makes the same draws as a known mistake.
    torch.default_generator.manual_seed(0)
    live.note_result(_call(subject, given, named), recorder)
    for owner, (described, each) in enumerate(zip(arguments, given, strict=True)):
        if isinstance(described, inputs.Network):
            each.note_gradient()
        elif isinstance(described, inputs.Tensor) and described.grad:
            recorder.note(Kind.GRADIENT, owner, live.gradient_of(each))
    for owner, (described, each) in enumerate(zip(arguments, given, strict=True)):
        if _is_modified(described, each):
            recorder.note(Kind.MODIFIED, owner)
    networks = [each for each in given if isinstance(each, live.Network)]
    for number, network in enumerate(networks):
        recorder.note(Kind.MOVED, network.owner, network.weights() - network.scripted_weights)
        for other in networks[:number]:
            if live.shares_memory(network, other):
                recorder.note(Kind.SHARED, network.owner, [other.owner])
    return recorder


def train(subject: Subject, *positional: Any, **named: Any) -> Recorder:
    """Record each `add`, `sample` and optimizer step of a training loop, and what it returns."""
    from . import live

    recorder, arguments = Recorder(), [*positional, *named.values()]
    given = live.make_live(arguments, recorder)
    for each in given:
        # In a replay, one object is both the environment and the generator.
        if hasattr(each, "action_space") and not isinstance(each.step, _CountedStep):
            each.step = _CountedStep(each.step, recorder)
            recorder.action_space = each.action_space
    result = _call(subject, given, named)
    networks = [each for each in given if isinstance(each, live.Network)]
    for network in networks:
        drift = network.weights() - network.scripted_weights
        if not np.abs(drift).max() < inputs.GRID:
            recorder.note(Kind.STRAYED, network.owner)
            recorder.note(Kind.DRIFT, network.owner, drift)
    for number, part in enumerate(result if isinstance(result, tuple | list) else (result,)):
        is_network = isinstance(part, live.Network)
        same = [each.owner for each in networks if is_network and part.weights() == each.weights()]
        recorder.note(Kind.RETURNED, number, same[:1])
    return recorder


def count_updates(subject: Subject, *positional: Any, **named: Any) -> tuple[int, int]:
    """Run a training loop for its actions, and return two counts of optimizer steps.

    The first is of all steps, from which the weights follow. The second is of those with a changed
    learning rate.
    """
    from . import live

    recorder = Recorder(is_on=False)
    _call(subject, live.make_live([*positional, *named.values()], recorder), named)
    return recorder.updates, recorder.updates_at_other_rates


def _call(subject: Subject, given: Sequence[Any], keywords: Collection[str]) -> Any:
    """Call the function, with the last arguments by keyword."""
    first = len(given) - len(keywords)
    return subject(*given[:first], **dict(zip(keywords, given[first:], strict=True)))


class _CountedStep:
    """An environment's `step`, which tells the recorder how far the run has come."""

    def __init__(self, step: Subject, recorder: Recorder) -> None:
        self._step, self._recorder = step, recorder

    def __call__(self, action: Any) -> Any:
        self._recorder.steps += 1
        self._recorder.action = action
        return self._step(action)


def _is_modified(described: Any, live: Any) -> bool:
    if isinstance(described, inputs.Batch):
        return any(map(_is_modified, described, live))
    return isinstance(described, inputs.Tensor) and described.values.tolist() != live.tolist()
