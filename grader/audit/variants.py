"""The reference and its allowed readings get full marks; each known mistake fails, by name."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable
from functools import partial

from ..course import Exercise
from ..course.reference import EditError
from ..course.variants import Form, Variant
from ..general_mistakes import LEARNS_NOTHING
from ..results import ExerciseResult
from ..seeds import derive
from .bench import ALLOWED_MISSES, Bench
from .binomial import at_least
from .costs import gain_without_name, wrong_mark
from .report import AuditRecord, PartPlan, Task
from .right_variants import right_variants

SEEDS_PER_VARIANT_SEED = 8  # a check that fails a right variant does so on nearly every seed
POOLED_SIGNIFICANCE = 1e-4  # of the verdict that all the forms together are missed too often
Edited = tuple[Variant, Form, Exercise, str]  # the last is the edited source


def plan_right_code(bench: Bench) -> PartPlan:
    """Plan the grading of the reference, of each allowed reading and of right variants."""
    reference = bench.course.reference
    readings, unusable = _edited(bench, bench.course.readings.values())
    solutions = [(e, e.name, reference.source(e.name)) for e in bench.exercises]
    solutions += [(e, f"{e.name}, read as {v.name}", source) for v, _, e, source in readings]
    tasks = [
        Task((subject, source), [exercise], partial(_right, bench, exercise, subject, source))
        for exercise, subject, source in solutions
    ]
    for exercise in bench.exercises:
        for style, source in right_variants(exercise).items():
            subject = f"{exercise.name}, with {style}"
            seeds = math.ceil(bench.budget.right / SEEDS_PER_VARIANT_SEED)
            grade = partial(_right, bench, exercise, subject, source, seeds)
            tasks.append(Task((subject, source), [exercise], grade))
    return PartPlan(
        [*unusable, *tasks],
        "Full marks in {full_marks:,} of {gradings:,} gradings of the reference, of each allowed "
        "reading, and of variants with other tie-breaks, generators and forms of result.",
    )


def plan_mistakes(bench: Bench) -> PartPlan:
    """Plan the grading of each form of each known mistake, or of a sample."""
    forms, unusable = _edited(bench, bench.course.mistakes.values())
    chosen = _sample(forms, bench.budget.sampled_forms, bench.seed)
    among = f"{len(chosen):,} of " if len(chosen) < len(forms) else ""
    tasks = [
        Task(
            (_place(bench, mistake, form), exercise.name, source),
            [exercise],
            partial(_wrong, bench, mistake, form, exercise, source),
        )
        for mistake, form, exercise, source in chosen
    ]
    return PartPlan(
        [*unusable, *tasks],
        "Failed, rightly named and marked by its cost in {named:,} of {gradings:,} gradings, over "
        f"{among}{len(forms):,} forms of {len({form[0].name for form in forms})} mistakes.",
        "A mistake that passes needs a case that brings it out. Two that are taken for each "
        "other need a case that tells them apart, or are one mistake. One that "
        "keeps the wrong share of the points has a fault that its edits do not account for.",
        _pooled,
    )


def _edited(bench: Bench, variants: Iterable[Variant]) -> tuple[list[Edited], list[AuditRecord]]:
    """Return each form in each chosen exercise, and a failure for each that cannot be made."""
    edited, unusable = [], []
    for variant in variants:
        for form in variant.forms:
            for name in form.exercises:
                exercise = bench.course.exercises.get(name)
                if exercise not in bench.exercises:
                    continue
                assert exercise
                try:
                    source = bench.course.reference.source(name, form.edits)
                    edited.append((variant, form, exercise, source))
                except (EditError, SyntaxError) as error:
                    is_syntax = isinstance(error, SyntaxError)
                    broken = f"they break the syntax of {name}: " if is_syntax else ""
                    unusable.append(
                        AuditRecord(_place(bench, variant, form), failure=f"edits: {broken}{error}")
                    )
    return edited, unusable


def _place(bench: Bench, variant: Variant, form: Form) -> str:
    path = form.path.relative_to(bench.course.root).as_posix()
    return f"{path}: {variant.name}: form {form.number}"


def _sample(forms: list[Edited], size: int | None, seed: int) -> list[Edited]:
    """Return a random form of every mistake, and further forms until there are `size`."""
    seen: Counter[str] = Counter()
    turns = {}
    # Each form has a rank of its own, so that a change to one leaves the rest of the sample alone.
    ranks = [derive(seed, m.name, form.number, e.name) for m, form, e, _ in forms]
    for index in sorted(range(len(forms)), key=ranks.__getitem__):
        seen[forms[index][0].name] += 1
        turns[index] = seen[forms[index][0].name]
    if size is not None:
        size = max(size, len(seen))
    return [forms[index] for index in sorted(sorted(turns, key=turns.__getitem__)[:size])]


def _right(
    bench: Bench, exercise: Exercise, subject: str, source: str, seeds: int = 0
) -> AuditRecord:
    seeds = seeds or bench.budget.right
    record = AuditRecord(subject, {"gradings": seeds, "full_marks": 0})
    for seed in bench.seeds(seeds, subject):
        result = bench.grade(exercise, source, seed)
        if result.status == "passed":
            record.counts["full_marks"] += 1
        elif not record.failure:
            record.failure = f"On seed {seed}, {first_failure(result)}"
    return record


def first_failure(result: ExerciseResult) -> str:
    """Return the first failed check's name and first paragraph."""
    check = next(check for check in result.checks if check.status != "passed")
    return f'"{check.name}" says: ' + check.message.partition("\n\n")[0]


def _wrong(
    bench: Bench, mistake: Variant, form: Form, exercise: Exercise, source: str
) -> AuditRecord:
    def miss(seed: int) -> str:
        result = bench.grade(exercise, source, seed)
        names = set(result.mistakes)
        if result.status == "passed":
            return "Passes"
        if result.status != "failed":
            return f"Is not graded, as {first_failure(result)}"
        # A form whose result ignores the data is rightly told so, whatever else it is.
        if others := sorted(names - {mistake.name, LEARNS_NOTHING}):
            verb = "Is also" if mistake.name in names else "Is"
            return f"{verb} taken for {', '.join(others)}"
        return wrong_mark(exercise, mistake, result) if names else "Fails, but is not named"

    subject = f"{_place(bench, mistake, form)}, in {exercise.name}"
    misses = bench.count_misses(miss, bench.budget.mistakes, subject)
    record = misses.record(subject, "named")
    if not record.failure:
        [seed] = bench.seeds(1, "no name", subject)
        remark = gain_without_name(bench, exercise, mistake, source, seed)
        record.note = " ".join(filter(None, [record.note, remark]))
    return record


def _pooled(counts: Counter[str]) -> list[AuditRecord]:
    """Return a failure if forms that each miss now and then break the promise together."""
    missed = counts["gradings"] - counts["named"]
    if at_least(missed, counts["gradings"], ALLOWED_MISSES) > POOLED_SIGNIFICANCE:
        return []
    share = counts["named"] / counts["gradings"]
    return [AuditRecord("All forms together", failure=f"{share:.1%} are named, and 99% should be.")]
