"""What the judge asks of a student's function, and what comes back."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple, Protocol

from ..general_mistakes import (
    MISSING_RESET,
    STEPS_AFTER_TERMINATED,
    STEPS_AFTER_TRUNCATED,
    TOO_MANY_EPISODES,
    TOO_MANY_STEPS,
)

RESET = -1  # stands for `env.reset()` in a log of actions
# A log holds RESET, a discrete action's number, or a list of a continuous action's numbers.
Log = list[Any]
# The mistakes that the environment names. A name has a cost, so a child may claim no other.
NAMED_MISUSES = (
    MISSING_RESET,
    TOO_MANY_EPISODES,
    TOO_MANY_STEPS,
    STEPS_AFTER_TERMINATED,
    STEPS_AFTER_TRUNCATED,
)

FaultKind = Literal[
    "exception",  # the function raised
    "not_implemented",  # it reached a stub; `function` says whose
    "broken_file",  # it needs a statement that does not compile
    "misuse",  # it broke the environment's rules; `mistake` says which
    "setting",  # the course's environment or arguments raised; the runner finds out why
    "interrupted",  # the environment ended the call on purpose, which is no fault of the code
    "stopped",  # it met a limit or ended its process; nothing more can be called
]
# The course's code that uses a function or class: `driver(subject, *arguments)` returns the result.
Driver = Callable[..., Any]


class Rng:
    """Stands in an argument list for a generator, which the child makes from the call's seed."""


class Seed(int):
    """Stands in an argument list for a seed, which the child takes from the call's own."""


class Part(NamedTuple):
    """What a child is told of one part of a result."""

    name: str | None  # None if it is not graded
    states_of: str | None = None  # a function is called on each state of this part or argument


@dataclass(frozen=True)
class Call:
    """One call of a student's function: its arguments, seeds and limits."""

    arguments: tuple[Any, ...]  # an `Rng` becomes a generator, and a `Problem` an environment
    seed: int  # of the student's sources of randomness
    env_seed: int = 0
    repeat: int | None = None  # call this many times, and return the list of results
    max_episodes: int | None = None
    habits: tuple[str, ...] = ()  # that the environment goes along with, for partial credit
    names: tuple[str, ...] = ()  # of the arguments
    driver: Driver | None = None
    max_steps: int | None = None
    keywords: tuple[str, ...] = ()  # the last of `names`, which are passed by keyword
    parts: tuple[Part, ...] = ()  # of the result, unless all are sent as they are

    @property
    def positional(self) -> tuple[Any, ...]:
        """The arguments that are passed by position."""
        return self.arguments[: len(self.arguments) - len(self.keywords)]

    def wrapped(
        self, subject: Callable[..., Any], wrap: Callable[[Driver], Driver]
    ) -> tuple[Callable[..., Any], Call]:
        """Return the subject and the call, with `wrap` around whatever is called first."""
        if self.driver:
            return subject, replace(self, driver=wrap(self.driver))
        return wrap(subject), self

    def make(self, subject: Callable[..., Any], arguments: Sequence[Any]) -> Any:
        """Call the function or class with these live arguments, through the driver if any."""
        named = {}
        if self.keywords:
            first = -len(self.keywords)
            named = dict(zip(self.keywords, arguments[first:], strict=True))
            arguments = arguments[:first]
        if self.driver:
            return self.driver(subject, *arguments, **named)
        return subject(*arguments, **named)


@dataclass
class Fault:
    """Why a call gave no result."""

    kind: FaultKind
    message: str  # complete for a student: the cause, then their own frames, indented
    function: str | None = None  # the innermost function of the student's that was running
    mistake: str | None = None
    missing_module: str | None = None  # the package whose absence caused it
    # The file and line of each of the student's frames, outermost first.
    places: list[tuple[str, int]] = field(default_factory=list)
    code: str = ""  # the student's line in the innermost of those
    error_type: str = ""  # the name of the exception's class
    error_text: str = ""  # the first line of what it says, or of the failure that led to it
    missing_name: str | None = None  # the global name whose absence it reports

    @property
    def identity(self) -> tuple[str, str, str]:
        """What two faults with one cause have in common, wherever they happened."""
        return self.kind, self.error_type, self.error_text


@dataclass
class Outcome:
    """What came of one call, as untrusted code reports it. Only its types are validated."""

    value: Any = None  # as `plain_data.py` describes
    log: Log = field(default_factory=list)  # actions and RESET, in order
    same_seed: bool = False  # every one of many resets was given the same seed
    modified: list[int] = field(default_factory=list)  # positions of arguments that it changed
    fault: Fault | None = None


class Runner(Protocol):
    """One loaded function of one submission. All calls share a process and an import."""

    def run(self, calls: Sequence[Call], seconds: float) -> list[Outcome]:
        """Make the calls, and return their outcomes, up to the first that has a fault.

        `seconds` is the CPU time allowed between two signs of progress.
        """

    @property
    def output(self) -> str:
        """What the code has printed so far, capped."""

    @property
    def notes(self) -> list[str]:
        """What a failure's report should add: top-level lines that were skipped or that failed."""

    @property
    def global_envs(self) -> list[str]:
        """Global names, needed by the function, that hold an environment."""
