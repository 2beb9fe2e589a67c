"""A course, its assignments and its exercises. Checks and mistakes are read when first needed."""

from __future__ import annotations

import ast
import math
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..disk import visible_files
from ..errors import CourseError, InputError, suggestion
from ..parameters import Parameters
from ..sandbox.pytorch import NAME as TORCH
from .author_files import run_course_file
from .costs import COST_FIELDS, DEFAULT_COST, FULL_COST, CostSettings
from .modules import parameters_of
from .overlay import DEADLINE_FIELDS, OVERLAY_FILE, Overlay
from .packages import Packages
from .reference import Reference
from .settings import read_settings, refuse_unknown, require
from .skeletons import PROMPT
from .stubs import given_files, refuse_bad_markers, starter_texts
from .variants import Variant, read_mistakes, read_variants

if TYPE_CHECKING:
    from ..checks.base import Check
    from ..sandbox.program import Program
    from ..submission.expected import Expected

# The chance that a right submission loses any point. Exercises get equal shares of it.
FALSE_FAILURE_BOUND = 1e-6
# In a student's kit, the reference is only stubs, and this folder has its recorded answers.
RECORDED = "recorded-answers"


@dataclass(frozen=True, eq=False)
class Exercise:
    """One function or class of the reference that students write, with its points."""

    name: str
    points: float
    assignment: Assignment

    def __reduce__(self) -> tuple[Any, ...]:
        return _load_exercise, (self.course, self.name)

    @property
    def course(self) -> Course:
        """The course of its assignment."""
        return self.assignment.course

    @property
    def folder(self) -> Path:
        """The assignment's folder, which holds the checks and their data."""
        return self.assignment.folder

    @property
    def reference_file(self) -> Path:
        """The file that holds its solution."""
        return self.course.reference.functions[self.name][0].path

    @property
    def module(self) -> str:
        """The stem of its file, in the reference and in the student's work."""
        return self.reference_file.stem

    @cached_property
    def parameters(self) -> Parameters:
        """Those of the function, or of a class's constructor."""
        return parameters_of(self.course.reference.functions[self.name][1])

    @property
    def is_class(self) -> bool:
        """Whether students write a class, and not a function."""
        return isinstance(self.course.reference.functions[self.name][1], ast.ClassDef)

    @property
    def docstring(self) -> str:
        """The reference's, which states the task."""
        return ast.get_docstring(self.course.reference.functions[self.name][1]) or ""

    @cached_property
    def result_names(self) -> list[str]:
        """What messages call the result: V for "Return V, ...", or each part of a tuple."""
        named = re.match(r"Return (?:\((\w+(?:, \w+)+)\)|(\w+),)", self.docstring)
        return (named[1] or named[2]).split(", ") if named else ["result"]

    @cached_property
    def checks(self) -> Sequence[Check]:
        """Its checks, in the order in which they run."""
        return self.assignment.checks[self.name]

    @property
    def checked_points(self) -> float:
        """Return the points that its checks share."""
        return self.points

    @property
    def level(self) -> float:
        """The chance of failing right code that each of its statistical checks is allowed."""
        statistical = sum(check.statistical for check in self.checks)
        return FALSE_FAILURE_BOUND / len(self.course.exercises) / max(statistical, 1)

    @property
    def gives_partial_credit(self) -> bool:
        """Whether wrong code can keep any points. The last setting that says so wins."""
        gives = True
        for settings in self.assignment.cost_settings:
            gives = settings.partial_credit.get(self.name, gives)
        return gives

    @cached_property
    def changed_costs(self) -> dict[str, float]:
        """The costs that settings give in place of the mistakes' own."""
        return {
            mistake: share
            for settings in self.assignment.cost_settings
            for mistake, cost in settings.costs.items()
            if (share := cost.get(self.name, None)) is not None
        }

    def cost_of(self, mistake: str) -> float:
        """Return the share of this exercise's points that the mistake costs, from 0 to 1."""
        if not self.gives_partial_credit:
            return FULL_COST
        known = self.course.mistakes.get(mistake)
        own = known.cost.get(self.name, DEFAULT_COST) if known else DEFAULT_COST
        return float(self.changed_costs.get(mistake, own))

    def prepared(self, program: Program) -> Program:
        """Return an answer's program, set to start with PyTorch loaded if it is to use it."""
        is_imported = any(each.library == TORCH for each in program.statements)
        packages = self.assignment.packages if is_imported else self.assignment.own_packages
        return replace(program, uses_torch=packages.declares(TORCH))

    def points_for(self, check: Check) -> float:
        """Return the check's points: hundredths by weight, rounded so that they add up."""
        weights = [each.weight for each in self.checks]
        index = self.checks.index(check)
        points = self.checked_points
        before, after = (
            round(points * sum(weights[:end]) / sum(weights), 2) for end in (index, index + 1)
        )
        return round(after - before, 2)


class Assignment:
    """A folder of assignments/: its exercises, checks, packages and deadline."""

    def __init__(self, course: Course, folder: Path) -> None:
        self.course, self.folder, self.name = course, folder, folder.name
        self.aliases = aliases_of(self.name)
        path = folder / "assignment.toml"
        self.settings = read_settings(path)
        fields = ("title", "exercises", "packages", *DEADLINE_FIELDS, *COST_FIELDS)
        refuse_unknown(self.settings, fields, path)
        self._listed_packages = require({"packages": [], **self.settings}, "packages", list, path)
        self._has_all_packages = False
        self.title: str = require(self.settings, "title", str, path)
        points = require(self.settings, "exercises", dict, path)
        refuse_unknown(points, course.reference.functions, f"{path}: exercises")
        self.exercises = [Exercise(name, points[name], self) for name in points]
        for exercise in self.exercises:
            if not 0 <= require(points, exercise.name, float, f"{path}: exercises") < math.inf:
                raise CourseError(f"{path}: exercises: {exercise.name}: points are 0 or more")
            module, node = course.reference.functions[exercise.name]
            is_described = node.body[1:] and ast.get_docstring(node, clean=False)
            if not (is_described or exercise.is_class or module.regions):
                raise CourseError(f"{module.path}: {exercise.name}: needs a docstring and a body")
        table, where = course.overlay.table_of(self.aliases)
        # From the weakest to the strongest.
        self.cost_settings = [
            course.read_costs(course.settings, course.reference.functions, course.settings_file),
            course.read_costs(self.settings, points, path),
            course.read_costs(
                course.overlay.settings, course.reference.functions, course.overlay.path
            ),
            course.read_costs(table, points, where),
        ]
        self._places = dict.fromkeys(DEADLINE_FIELDS, str(path))
        if "late" in course.overlay.settings and ("due" in table or "due" in self.settings):
            self._overlay_deadline(course.overlay.settings, str(course.overlay.path))
        self._overlay_deadline(table, where)

    def _overlay_deadline(self, table: Mapping[str, Any], where: str) -> None:
        for field in table.keys() & DEADLINE_FIELDS:
            self.settings[field], self._places[field] = table[field], where

    @property
    def has_own_packages(self) -> bool:
        """Whether it declares any. Its checks may then import them, so are read only to be run."""
        return bool(self._listed_packages)

    @cached_property
    def own_packages(self) -> Packages:
        """Those of assignment.toml. Parsing them is slow enough to put off until it is needed."""
        return Packages(self._listed_packages, f"{self.folder / 'assignment.toml'}: packages")

    @cached_property
    def packages(self) -> Packages:
        """All that its answers may import: the course's packages and its own."""
        return Packages.joined([self.course.packages, self.own_packages])

    def missing_packages(self) -> list[str]:
        """Return its own requirements that are unmet. A notebook may install them at any time."""
        missing = [] if self._has_all_packages else self.own_packages.missing()
        self._has_all_packages = not missing
        return missing

    def place_of(self, field: str) -> str:
        """Return where the `due` or `late` of `settings` was set, for an error message."""
        return self._places[field]

    @cached_property
    def checks(self) -> dict[str, Sequence[Check]]:
        """The `CHECKS` of its checks.py, validated, by the name of the exercise."""
        from ..checks.validation import validate

        path = self.folder / "checks.py"
        table = require(run_course_file(path), "CHECKS", dict, path)
        for exercise in self.exercises:
            checks = require(table, exercise.name, list, f"{path}: CHECKS")
            if checks or not self.course.is_kit:  # all may have been withheld from a kit
                validate(checks, f"{path}: CHECKS: {exercise.name}")
        return table

    def marking_files(self) -> list[Path]:
        """Return the checks' files, and the data beside them that their source mentions."""
        sources = [path for path in self.folder.glob("*.py") if path.name != "experiments.py"]
        code = "\n".join(path.read_text("utf-8", "replace") for path in sources)
        found = {*sources, *self.folder.glob("bands.json")}
        for path in self.folder.iterdir():
            name, ending = re.escape(path.name), re.escape(path.suffix or path.name)
            if re.search(rf"(['\"]|import |from ){name}\b|{ending}['\"]", code):
                found.update(visible_files(path) if path.is_dir() else [path])
        return sorted(found)

    def lesson(self) -> str:
        """Return the text of lesson.md, or only a title if there is none."""
        path = self.folder / "lesson.md"
        if not path.exists():
            return f"# {self.title}\n"
        try:
            return path.read_text(encoding="utf-8-sig")
        except UnicodeError as error:
            raise CourseError(f"{path}: save it with the encoding UTF-8 ({error})") from error


class Course:
    """A folder with a course.toml, a reference and assignments."""

    def __init__(self, root: Path, overlay: Path | None = None) -> None:
        """Read the course. `overlay` is a grade.toml, by default any beside course.toml."""
        self.root = root
        self._arguments = root, overlay
        beside = root / OVERLAY_FILE
        self.overlay = Overlay(overlay or (beside if beside.is_file() else None))
        self.is_kit = (root / RECORDED).is_dir()
        self.settings_file = path = root / "course.toml"
        self.settings = settings = {"rules": "", "packages": [], **read_settings(path)}
        refuse_unknown(settings, ("title", "rules", "packages", *COST_FIELDS), path)
        self.title: str = require(settings, "title", str, path)
        self.rules: str = require(settings, "rules", str, path)
        self.packages = Packages(require(settings, "packages", list, path), f"{path}: packages")
        self.reference = Reference(root / "reference")
        files = sorted(root.glob("assignments/*/assignment.toml"))
        self.assignments = [Assignment(self, file.parent) for file in files]
        self.exercises: dict[str, Exercise] = {}
        for assignment in self.assignments:
            for exercise in assignment.exercises:
                first = self.exercises.setdefault(exercise.name, exercise)
                if first is not exercise:
                    raise CourseError(
                        f"{assignment.folder / 'assignment.toml'}: exercises: {exercise.name}: "
                        f"already part of {first.assignment.name}"
                    )
        if not self.is_kit:
            refuse_bad_markers(self)
            aliases = (sorted(each.aliases, key=len, reverse=True) for each in self.assignments)
            self.overlay.refuse_unknown_assignments([name for each in aliases for name in each])

    def __reduce__(self) -> tuple[Any, ...]:
        return load_course, self._arguments

    @cached_property
    def modules(self) -> Expected:
        """The usual file of each exercise, and the given files: what a `Submission` needs."""
        from ..submission.expected import Expected
        from ..submission.starters import Starters

        stems = {name: exercise.module for name, exercise in self.exercises.items()}
        return Expected(stems, given_files(self), Starters(starter_texts(self), stems, PROMPT))

    def read_costs(
        self, table: Mapping[str, Any], exercises: Collection[str], where: object
    ) -> CostSettings:
        """Read the costs that one table of settings gives.

        Names are not checked in a kit, which has only some of the exercises and mistakes.
        """
        settings = CostSettings(table, None if self.is_kit else exercises, where)
        if settings.costs and not self.is_kit:
            refuse_unknown(settings.costs, self.mistakes, settings.where)
        return settings

    @cached_property
    def readings(self) -> dict[str, Variant]:
        """The allowed readings of the docstrings, by name."""
        return read_variants(self.reference.folder.glob("readings.toml"), self.reference)

    @cached_property
    def mistakes(self) -> dict[str, Variant]:
        """The known mistakes, the general ones included, by name."""
        paths = sorted(self.reference.folder.glob("mistakes/*.toml"))
        return read_mistakes(paths, self.reference)

    def is_dropped(self, name: str) -> bool:
        """Return whether a function is in no assignment. A kit cannot tell that it lacks one."""
        return name not in self.exercises and (self.is_kit or name in self.reference.functions)

    def explanation(self, mistake: str) -> str | None:
        """Return what students are told of a mistake, or None if it is unknown."""
        return self.mistakes[mistake].explanation if mistake in self.mistakes else None

    def assignment(self, name: str) -> Assignment:
        """Return the assignment with this name or number, or raise InputError."""
        for assignment in self.assignments:
            if name in assignment.aliases:
                return assignment
        known = [assignment.name for assignment in self.assignments]
        raise InputError(f"There is no assignment {name}.{suggestion(name, known)}")

    def named(self, names: Sequence[str]) -> list[str]:
        """Return the exercises meant by names of exercises, of their files or of assignments."""
        meant = []
        for name in names:
            stem = Path(name).stem
            in_file = [each for each, module in self.modules.items() if module == stem]
            in_assignment = [
                exercise.name
                for exercise in self.exercises.values()
                if name in exercise.assignment.aliases
            ]
            meant += [name] if name in self.exercises else in_file or in_assignment or [name]
        return meant

    def select(self, assignment: str | None = None, only: Sequence[str] = ()) -> list[Exercise]:
        """Return the exercises of the assignment or the course, or `only` the named ones."""
        chosen = self.assignment(assignment).exercises if assignment else self.exercises.values()
        names = [exercise.name for exercise in chosen]
        for name in only:
            if name not in names:
                place = f" in {assignment}" if assignment else ""
                raise InputError(f"There is no exercise {name}{place}.{suggestion(name, names)}")
        if not names:
            raise CourseError(f"{self.root}: the course has no exercises yet")
        return [exercise for exercise in chosen if not only or exercise.name in only]

    def files(self, assignments: Sequence[Assignment]) -> dict[str, bytes]:
        """Return the files that these assignments need, by their place in the course.

        The whole reference comes too, since exercises call each other across assignments.
        """
        folders = [self.reference.folder, *(assignment.folder for assignment in assignments)]
        paths = [self.root / "course.toml", *(p for each in folders for p in visible_files(each))]
        return {path.relative_to(self.root).as_posix(): path.read_bytes() for path in paths}


def aliases_of(folder: str) -> set[str]:
    """Return the names by which commands and settings may refer to the assignment in a folder."""
    number, _, rest = folder.partition("-")
    return {folder, number, number.lstrip("0"), rest} if number.isdigit() else {folder}


def assignments_of(exercises: Iterable[Exercise]) -> list[Assignment]:
    """Return the exercises' assignments, in order and once each."""
    return list(dict.fromkeys(exercise.assignment for exercise in exercises))


@cache
def load_course(root: Path, overlay: Path | None = None) -> Course:
    """Return the course in a folder. It is read once in each process."""
    return Course(root.resolve(), overlay)


def _load_exercise(course: Course, name: str) -> Exercise:
    return course.exercises[name]
