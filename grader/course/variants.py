"""Edits of the reference: the allowed readings of a docstring, and the known mistakes."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import CourseError
from .costs import ByExercise, read_cost
from .reference import Edits
from .settings import read_settings, refuse_unknown, require

# Where a variant differs from the reference: in what it returns on the same experience, in the
# actions that it draws, or in its use of the environment and its inputs, which the engine
# recognises unaided.
SIGNS = ("result", "actions", "conduct")
FIELDS = ("title", "explanation", "cost", "shows_in", "forms")


@dataclass(frozen=True)
class Form:
    """One way to write a variant, for the exercises in whose code its edits apply."""

    exercises: tuple[str, ...]
    edits: Edits
    path: Path
    number: int  # among the variant's forms in that file, from 1


@dataclass(frozen=True)
class Variant:
    name: str
    title: str  # a few words, for a list or a heading
    explanation: str
    cost: ByExercise  # as its author gives it: `Exercise.cost_of` also heeds the settings
    shows_in: str
    forms: tuple[Form, ...]
    path: Path

    def edits_for(self, exercise: str) -> list[Edits]:
        return [form.edits for form in self.forms if exercise in form.exercises]


def read_variants(paths: Iterable[Path], functions: Collection[str]) -> dict[str, Variant]:
    """A later file may add forms to a variant, so that each is explained only once."""
    tables = [(path, *item) for path in paths for item in read_settings(path).items()]
    forms: dict[str, list[Form]] = {}
    for path, name, table in tables:
        require({name: table}, name, dict, path)
        refuse_unknown(table, FIELDS, f"{path}: {name}")
        forms.setdefault(name, []).extend(
            Form(*_form(form, functions, f"{path}: {name}: forms"), path, number)
            for number, form in enumerate(require(table, "forms", list, f"{path}: {name}"), 1)
        )
    variants: dict[str, Variant] = {}
    for path, name, table in sorted(tables, key=lambda entry: "explanation" not in entry[2]):
        where = f"{path}: {name}"
        if name not in variants:
            explanation = " ".join(require(table, "explanation", str, where).split())
            shows_in = table.get("shows_in", SIGNS[0])
            refuse_unknown([shows_in], SIGNS, f"{where}: shows_in")
            title, cost = _title(name, table, where), read_cost(table, "cost", functions, where)
            own_forms = tuple(forms[name])
            variants[name] = Variant(name, title, explanation, cost, shows_in, own_forms, path)
        elif table.keys() != {"forms"}:
            raise CourseError(f"{where}: already explained in {variants[name].path}")
    return variants


def _title(name: str, table: dict[str, Any], where: str) -> str:
    """With no title, `divides-by-beta` is called "Divides by beta"."""
    title = require(table, "title", str, where) if "title" in table else ""
    words = name.replace("-", " ")
    return " ".join(title.split()) or words[:1].upper() + words[1:]


def _form(table: Any, functions: Collection[str], where: str) -> tuple[tuple[str, ...], Edits]:
    require({"each": table}, "each", dict, where)
    refuse_unknown(table, ("exercises", "edits"), where)
    exercises = require(table, "exercises", list, where)
    refuse_unknown(exercises, functions, f"{where}: exercises")
    edits = require(table, "edits", list, where)
    if not all(type(edit) is list and list(map(type, edit)) == [str, str] for edit in edits):
        raise CourseError(f'{where}: edits: expected pairs such as [["old", "new"]]')
    return tuple(exercises), tuple((old, new) for old, new in edits)
