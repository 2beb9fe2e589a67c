"""Each mechanical mutant of the reference is rejected, or is on record as right code."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from ..course import Course, Exercise
from ..course.given import students_write
from ..course.reference import Definition
from ..errors import CourseError
from ..seeds import derive
from .bench import Bench
from .equivalents import FILE, Equivalent, read_equivalents, spelling
from .mutation import Mutant, mutants_of
from .report import AuditRecord, PartPlan, Task

ADVICE = f"""\
Give each survivor a case that brings it out. If it is right code, say why in reference/{FILE}:

    format = 1

    [[equivalent]]
    reason = "..."
    mutants = ["function: old => new"]"""


@dataclass
class Target:
    """An exercise's function, or a helper or constant. Any exercise that uses it may reject it."""

    name: str
    definition: Definition
    judges: list[Exercise]
    shared: bool = False  # whether it also serves a function that is in no assignment


def targets(course: Course) -> dict[str, Target]:
    """Return every definition that an exercise uses, by name."""
    found: dict[str, Target] = {}
    for exercise in course.exercises.values():
        for definition in course.reference.parts(exercise.name):
            if definition.is_import:
                continue
            name = next(n for n, d in definition.module.definitions.items() if d is definition)
            if name == exercise.name or name not in course.exercises:
                target = found.setdefault(name, Target(name, definition, []))
                target.judges.append(exercise)
    dropped = course.reference.functions.keys() - found.keys()
    serving = {definition for name in dropped for definition in course.reference.parts(name)}
    for name, target in found.items():
        target.shared = name not in course.exercises and target.definition in serving
    return found


def plan_mutants(bench: Bench) -> PartPlan:
    """Plan the grading of each mutant, or of a sample, and find stale equivalents."""
    everything = targets(bench.course)
    equivalents = read_equivalents(bench.course.reference.folder)
    recorded = {(each.name, spelling(each.change)): each for each in equivalents}
    chosen = {n: t for n, t in everything.items() if any(e in bench.exercises for e in t.judges)}
    mutants = [
        (t, m)
        for t in chosen.values()
        for m in mutants_of(t.definition.text)
        if students_write(bench.course, t.definition.module, t.definition.line + m.line - 1)
    ]
    # What only dropped exercises use is still defined, and its record may stay.
    defined = {name for m in bench.course.reference.modules.values() for name in m.definitions}
    made = {(target.name, spelling(mutant.change)) for target, mutant in mutants}
    tasks: list[Callable[[], AuditRecord] | AuditRecord] = [
        AuditRecord(
            f"{each.name}: {each.change}",
            failure=f"{each.path.name} lists this mutant, but the code has it no more. Remove it.",
        )
        for key, each in recorded.items()
        if key not in made and (each.name in chosen or each.name not in defined)
    ]
    size = min(bench.budget.sampled_mutants or len(mutants), len(mutants))
    # Each mutant has a rank of its own, so that a change to one function leaves the others' alone.
    ranks = [derive(bench.seed, target.name, mutant.change) for target, mutant in mutants]
    for index in sorted(sorted(range(len(mutants)), key=ranks.__getitem__)[:size]):
        target, mutant = mutants[index]
        equivalent = recorded.get((target.name, spelling(mutant.change)))
        name = target.name, target.shared, mutant.source, equivalent and equivalent.reason
        tasks.append(Task(name, target.judges, partial(_try, bench, target, mutant, equivalent)))
    among = f"{size:,} drawn from " if size < len(mutants) else ""
    return PartPlan(
        tasks,
        f"Of {among}{len(mutants):,} mutants, " + "the checks reject {rejected:,}. On record as "
        "right code: {recorded:,}. Plainly right: {plain:,}. Survivors: {survived:,}.",
        ADVICE,
    )


def _try(
    bench: Bench, target: Target, mutant: Mutant, equivalent: Equivalent | None
) -> AuditRecord:
    subject = f"{target.name}: {mutant.change}"
    if mutant.plainly_equivalent:
        return AuditRecord(subject, {"plain": 1}, figures={"reason": mutant.plainly_equivalent})
    edits = [(target.definition.text, mutant.source)]
    place = f"{target.definition.module.path.name}, line {target.definition.line + mutant.line - 1}"

    def miss(seed: int) -> str:
        for judge in sorted(target.judges, key=lambda judge: judge not in bench.exercises):
            try:
                if bench.rejects(judge, bench.course.reference.source(judge.name, edits), seed):
                    return ""
            except CourseError:
                if judge in bench.exercises:  # the others may not have their bands yet
                    raise
        return "passes"

    try:
        record = _verdict(bench, subject, place, miss, equivalent)
    except Exception as error:  # as in a grading, whatever goes wrong on our side gives no mark
        return AuditRecord(subject, failure=f"{place}: it could not be judged: {error}")
    if target.shared and "survived" in record.counts:
        note = f"{record.failure} That code may serve only a dropped exercise."
        return AuditRecord(subject, record.counts, note=note)
    return record


def _verdict(
    bench: Bench,
    subject: str,
    place: str,
    miss: Callable[[int], str],
    equivalent: Equivalent | None,
) -> AuditRecord:
    if equivalent:
        record = AuditRecord(subject, {"recorded": 1}, figures={"reason": equivalent.reason})
        if not all(map(miss, bench.seeds(bench.budget.mutants, subject))):
            record.failure = (
                f"{place}: {equivalent.path.name} lists this mutant as right code, but it is "
                "rejected. Either that record is stale, or a check is unfair."
            )
        return record
    misses = bench.count_misses(miss, bench.budget.mutants, subject)
    description = misses.description and f"{place}: {misses.description}"
    if misses.broken:
        return AuditRecord(subject, {"survived": 1}, failure=description)
    return AuditRecord(subject, {"rejected": 1}, note=description)
