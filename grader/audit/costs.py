"""Each known mistake earns what its cost leaves, and would not earn much more if it had no name."""

from __future__ import annotations

from ..course import Exercise
from ..course.trial import ExerciseTrial
from ..course.variants import Variant
from ..engine.answer_key import Hypothesis
from ..engine.live_key import LiveKey
from ..engine.marks import LEAST_LOSS
from ..engine.verdicts import run_checks
from ..general_mistakes import LEARNS_NOTHING
from ..results import ExerciseResult
from .bench import Bench

# A further fault may hide a mistake's name. The mark then rests on evidence alone, and should not
# rise by more than this share of the points.
MAX_GAIN_WITHOUT_A_NAME = 0.35
ROUNDING = 0.011  # scores are in hundredths of a point


class _KeyWithoutMistakes(LiveKey):
    """A key that can name nothing, so that a mark rests on evidence alone."""

    def mistakes(self, sign: str | None) -> list[Hypothesis]:
        return []


def wrong_mark(exercise: Exercise, mistake: Variant, result: ExerciseResult) -> str:
    """Return what is wrong with the mark of a form that was rightly named, if anything."""
    if result.score >= result.max_score > 0:
        return "Gets full marks"
    due = 0.0 if LEARNS_NOTHING in result.mistakes else _left_by(exercise, mistake)
    excess = result.score - due * result.max_score
    # Some forms of conduct, such as a crash on every input, leave too little to be judged.
    may_earn_less = mistake.shows_in == "conduct" or not exercise.checks[0].sign
    if excess > ROUNDING or (excess < -ROUNDING and not may_earn_less):
        return f"Should keep {due:.0%} of the points ({result.why})"
    return ""


def gain_without_name(
    bench: Bench, exercise: Exercise, mistake: Variant, source: str, seed: int
) -> str:
    """Return a remark if the form would earn far more with no known mistakes to name it."""
    if mistake.shows_in == "conduct" or mistake.name in exercise.changed_costs:
        return ""
    if _left_by(exercise, mistake) + MAX_GAIN_WITHOUT_A_NAME + ROUNDING >= 1 - LEAST_LOSS:
        return ""  # no mark of wrong code could be so much higher
    with bench.load(exercise, source) as runner:
        result = run_checks(
            ExerciseTrial(exercise, runner, seed), _KeyWithoutMistakes(exercise), ""
        )
    if result.status != "failed" or not result.max_score:
        return ""
    share, due = result.score / result.max_score, _left_by(exercise, mistake)
    if share - due <= MAX_GAIN_WITHOUT_A_NAME + ROUNDING:
        return ""
    return (
        f"Its cost leaves {due:.0%}, but with no name it would earn {share:.0%}, so a further "
        "fault could raise the mark."
    )


def _left_by(exercise: Exercise, mistake: Variant) -> float:
    return 1 - max(exercise.cost_of(mistake.name), LEAST_LOSS)
