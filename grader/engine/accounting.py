"""Goes through an exercise's checks as a marker does, carrying each error forward.

Once a mistake is named, the reference with that mistake is the standard for the check that failed
and for all later ones. That finds further mistakes, or shows that nothing else is wrong.
"""

from __future__ import annotations

import warnings
from dataclasses import dataclass

from ..checks import Check, Finding, HiddenDraws
from ..checks.actions import Actions
from ..course.trial import ExerciseTrial
from ..errors import CourseError
from ..general_mistakes import (
    KEEPS_STATE,
    LEARNS_NOTHING,
    NO_EXPERIENCE,
    SEED_INSIDE_FUNCTION,
    WRONG_FORM,
)
from ..sandbox.host import SandboxError
from .answer_key import AnswerKey, Hypothesis, examine
from .combinations import fitting_mistakes
from .diagnosis import keeps_state
from .guesses import guess_from_source
from .lenient_trial import CRASH, LenientTrial
from .no_learning import ignores_the_data, is_constant

MAX_CARRIED = 4  # a longer chain of known mistakes is more likely a coincidence than the truth


@dataclass
class Failure:
    """One thing that is wrong, as one check found it."""

    check: Check
    finding: Finding
    key: AnswerKey  # the standard that it was found against
    names: tuple[str, ...] = ()  # of the mistakes that the code's behaviour shows
    is_carried: bool = False  # whether the checks could go on past it
    guess: str | None = None  # a name from the source, which only words the message

    @property
    def shown_names(self) -> tuple[str, ...]:
        """The mistakes that the report names."""
        return (self.guess,) if self.guess else self.names

    @property
    def is_in_long_run(self) -> bool:
        """Whether the run that failed is one of a long scenario."""
        return bool(self.finding.run and self.finding.run.scenario.long)

    @property
    def is_crash(self) -> bool:
        """Whether the code raised or was stopped, with no mistake named for that."""
        run = self.finding.run
        return bool(run and run.outcome.fault and not self.names)


class Account:
    """All that is wrong with one function. Call `judge` for each check in order, then `probe`."""

    def __init__(self, trial: ExerciseTrial, key: AnswerKey) -> None:
        self.strict, self.strict_key = trial, key
        self.trial, self.key = LenientTrial(trial), key.tolerant()  # these carry the errors
        self.failures: list[Failure] = []
        self.judged: set[str] = set()  # checks in which the carried errors explain every run
        self.internal_error = ""  # an error of ours in explaining a failure
        self._has_fixed_seed = False

    def judge(self, check: Check, finding: Finding | None) -> None:
        """Account for one check: name what failed, and carry it forward.

        `finding` is what the check found against the reference itself, if it could run.
        """
        if check.name in self.strict.passed:
            # Some of its scenarios may have waited for a check that is now accounted for.
            waited = {scenario.needs for scenario in check.scenarios} - self.strict.passed
            if waited.isdisjoint(self.trial.passed):
                self.trial.passed.add(check.name)
                return
        if not self.trial.passed.issuperset(check.needs):
            return
        try:
            # Known mistakes divide by zero and the like, which is no news to whoever is marking.
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", RuntimeWarning)
                self._account_for(check, finding)
                self._forgive_consequences()
        except (CourseError, SandboxError):
            raise  # these leave no mark at all
        except Exception as error:
            self.internal_error = repr(error)
            if finding and not self.failures_of(check):
                self.failures.append(Failure(check, finding, self.strict_key))

    def probe(self) -> None:
        """Give each check that passed its last test, which may end the child."""
        for check in self.trial.exercise.checks:
            if check.name in self.trial.passed and (finding := check.probe(self.trial)):
                names = (finding.mistake,) if finding.mistake else ()
                self.failures.append(Failure(check, finding, self.key, names, is_carried=True))

    def _forgive_consequences(self) -> None:
        """Drop each crash that the mistakes named since would cause in the reference too."""
        for failure in [each for each in self.failures if each.is_crash and each.is_carried]:
            assert failure.finding.run
            explained = self.key is not failure.key and self.failures_of(failure.check)[1:]
            if explained and self.trial.standard_diverges(failure.finding.run.call):
                self.failures.remove(failure)

    def failures_of(self, check: Check) -> list[Failure]:
        """Return the check's failures, in the order in which they were found."""
        return [failure for failure in self.failures if failure.check is check]

    def _account_for(self, check: Check, finding: Finding | None) -> None:
        if any(failure.is_carried for failure in self.failures):
            if not self._can_carry_into(check):
                if finding is None or check.sign is None or self._has_fixed_seed:
                    self.trial.passed.add(check.name)
                    return
                self.key = self.strict_key  # it knows this sign's mistakes only one by one
            finding = examine(self.trial, check, self.key)
        while finding:
            run = finding.run
            if finding.mistake == WRONG_FORM and run and self.trial.drop_unplayed_entries(run):
                finding = examine(self.trial, check, self.key)
                continue
            failure = Failure(check, finding, self.key)
            self.failures.append(failure)
            self._explain(failure)
            if not failure.is_carried:
                return
            finding = examine(self.trial, check, self.key) if self._can_carry_into(check) else None
        # Runs that were all set aside show nothing, and the checks that need this one must wait.
        if check.sign is None or next(self.trial.all_runs(check.scenarios), None):
            self.trial.passed.add(check.name)
            if self.key.answers_every_case:
                self.judged.add(check.name)

    def _can_carry_into(self, check: Check) -> bool:
        """Return whether the check can judge code by a mistaken standard.

        A band or an assertion holds for right code, and says nothing about a mistaken one.
        """
        if check.sign is None or (check.statistical and self._has_fixed_seed):
            return False
        if self.key.combines_mistakes:
            return True
        mistakes = self.trial.exercise.course.mistakes
        return all(mistakes[name].shows_in == check.sign for name in self.key.carried)

    def _explain(self, failure: Failure) -> None:
        """Name the failure's mistakes, and carry them forward where that can be done."""
        check, finding = failure.check, failure.finding
        if check.sign is None:
            failure.names = (finding.mistake,) if finding.mistake else ()
        elif finding.disagreement:
            self._explain_disagreement(failure)
        elif finding.run:
            self._explain_conduct(failure)
        if not failure.names or failure.names == (NO_EXPERIENCE,):
            failure.guess = guess_from_source(self.trial, check, finding)

    def _explain_conduct(self, failure: Failure) -> None:
        run, name = failure.finding.run, failure.finding.mistake
        assert run
        fault = run.outcome.fault
        if fault and (habits := self.trial.adopt_habit(run)):
            failure.names, failure.is_carried = habits, True
            return
        failure.names = (name,) if name else ()
        excuse = name or (CRASH if fault else None)
        if excuse not in (None, WRONG_FORM, *self.trial.excused):
            self.trial.excuse(str(excuse))
            failure.is_carried = True

    def _explain_disagreement(self, failure: Failure) -> None:
        check, finding = failure.check, failure.finding
        if check is self.trial.exercise.checks[0] and ignores_the_data(self.trial, check):
            # A table of zeros is also what several known mistakes give, and shows none of them.
            fitting = [] if is_constant(self.trial, check) else self._known_mistakes(failure)
            # Many pairs of mistakes cancel an update between them, so only a lone one is believed.
            lone = [hypothesis.names for hypothesis in fitting[:1] if len(hypothesis.names) == 1]
            failure.names = (*(lone[0] if lone else ()), LEARNS_NOTHING)
        elif isinstance(check, Actions) and check.has_fixed_seed(self.trial, self.key.right):
            failure.names = (SEED_INSIDE_FUNCTION,)
            failure.is_carried = self._has_fixed_seed = True
        elif fitting := self._known_mistakes(failure):
            failure.names, failure.is_carried = fitting[0].names, True
            self.key = self.key.carrying(fitting)
            self.trial.expect(self.key.right.function)
        elif not self.strict.stopped and keeps_state(self.trial, finding, self.key):
            failure.names = (KEEPS_STATE,)

    def _may_name_another(self, failure: Failure) -> bool:
        """Return whether this failure may be explained by a further mistake.

        Draws are only fitted, so on little evidence a second name would patch the first.
        """
        check = failure.check
        is_named_here = any(each.key is not failure.key for each in self.failures_of(check))
        if not self.key.combines_mistakes:
            return not is_named_here
        if not (isinstance(check, Actions) and self.key.carried):
            return True
        # Hidden draws are read from results, which a mistake in the update rule makes doubtful.
        is_doubtful = isinstance(check, HiddenDraws) and not self.strict.passed >= set(check.needs)
        return not (is_named_here or is_doubtful) and check.can_follow(self.trial, self.key.right)

    def _known_mistakes(self, failure: Failure) -> list[Hypothesis]:
        if len(self.key.carried) >= MAX_CARRIED or not self._may_name_another(failure):
            return []
        return fitting_mistakes(self.trial, failure.check, failure.finding, self.key)
