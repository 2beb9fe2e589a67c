"""A short signature of what wrong code does, so that answers with one fault can be grouped."""

from __future__ import annotations

import hashlib
from contextlib import suppress

from ..checks import Scenario
from ..checks.cases import problem_of
from ..checks.entries import numbers_in
from ..checks.recipes.simpler import with_one_action
from .accounting import Account, Failure
from .diagnosis import MISMATCH_ERRORS

FIXED_SEED = 0  # its cases move no point, so it does no harm that they can be known
CASES = 9  # the smallest of the check's first scenario
NEGLIGIBLE = 1e-6  # a smaller number counts as zero
DIGEST_LENGTH = 6  # hex digits
MAX_NAME_LENGTH = 40  # of an exception's class, which the student may have named
DIGITS = 3  # coarse, so that float32 and the order of a sum seldom matter


def signature(account: Account, failure: Failure) -> str:
    """Return the check, and then the kind of error or a digest of results on fixed cases."""
    check, run = failure.check, failure.finding.run
    if run and (fault := run.outcome.fault):
        kind = fault.error_type if fault.kind == "exception" else fault.kind
        return f"{check.name}: {kind[:MAX_NAME_LENGTH]}"
    if failure.is_in_long_run:
        return f"{check.name}: long runs"
    if check.statistical or not check.scenarios or account.strict.stopped:
        return check.name
    digest = _digest(account, check.scenarios[0])
    return f"{check.name}: {digest}" if digest else check.name


def _digest(account: Account, scenario: Scenario) -> str:
    """Return a digest of the results on fixed cases, or "" if they depend on hidden draws."""
    trial = account.trial
    cases = scenario.cases(FIXED_SEED)[:CASES]
    forced = [with_one_action(case) if problem_of(case) else case for case in cases]
    fixed = scenario.with_cases("fixed cases", lambda rng: filter(None, forced))
    if not any(forced) or _has_hidden_draws(account, scenario):
        return ""
    calls = [trial.lenient(call) for _, call in fixed.calls(trial.exercise.parameters, FIXED_SEED)]
    results = [
        [f"{number:.{DIGITS}g}" for number in numbers_in(outcome.value) if abs(number) > NEGLIGIBLE]
        for outcome in trial.make(calls, scenario.seconds)
    ]
    # Sorted and without zeros, since a mapping has its own order and leaves zeros out.
    return hashlib.sha256(repr(list(map(sorted, results))).encode()).hexdigest()[:DIGEST_LENGTH]


def _has_hidden_draws(account: Account, scenario: Scenario) -> bool:
    for run in account.trial.runs(scenario):
        with suppress(*MISMATCH_ERRORS):
            if run.plays and len(account.strict_key.right.candidates(run)) > 1:
                return True
    return False
