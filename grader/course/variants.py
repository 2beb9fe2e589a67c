"""Edits of the reference: the allowed readings of a docstring, and the known mistakes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import CourseError
from .costs import ByExercise, read_cost
from .edits import Change, Edit, Edits, Rewrite, Substitute
from .modules import Module, Subject
from .reference import Reference
from .settings import read_settings, refuse_unknown, require
from .vocabulary import text_pair

# Where a variant differs from the reference: in what it returns on the same experience, in the
# actions that it draws, or in its use of the environment and its inputs, which the engine
# recognises unaided.
SIGNS = ("result", "actions", "conduct")
FIELDS = ("title", "explanation", "cost", "shows_in", "forms")
FORM_FIELDS = ("exercises", "changes", "each", "function", "replaces", "edits")
GENERAL_MISTAKES = Path(__file__).with_name("general_mistakes.toml")
EACH = re.compile(r"\$each\b")


@dataclass(frozen=True)
class Form:
    """One way to write a variant, for the exercises in whose code its edits apply."""

    exercises: tuple[str, ...]
    edits: Edits
    path: Path
    number: int  # among the variant's forms in that file, from 1


@dataclass(frozen=True)
class Variant:
    """A known mistake or an allowed reading, with each form in which it can be written."""

    name: str
    title: str  # a few words, for a list or a heading
    explanation: str
    cost: ByExercise  # as its author gives it: `Exercise.cost_of` also heeds the settings
    shows_in: str
    forms: tuple[Form, ...]
    path: Path

    def edits_for(self, exercise: str) -> list[Edits]:
        """Return the edits of each of its forms that applies to the exercise."""
        return [form.edits for form in self.forms if exercise in form.exercises]


def read_mistakes(paths: Iterable[Path], reference: Reference) -> dict[str, Variant]:
    """Return the course's known mistakes, and the general ones that every course has."""
    general = read_settings(GENERAL_MISTAKES)
    defaults = {name: table | {"shows_in": "conduct"} for name, table in general.items()}
    return read_variants(paths, reference, defaults)


def read_variants(
    paths: Iterable[Path], reference: Reference, defaults: Mapping[str, dict[str, Any]] = {}
) -> dict[str, Variant]:
    """Return the variants by name. Each is explained in one file, and others may add forms to it.

    One of the `defaults` needs no forms, and takes from there each field that the files leave out.
    """
    forms: dict[str, list[Form]] = {name: [] for name in defaults}
    explained: dict[str, tuple[Path, dict[str, Any]]] = {}
    for path in paths:
        for name, table in read_settings(path).items():
            where = f"{path}: {name}"
            require({name: table}, name, dict, path)
            refuse_unknown(table, FIELDS, where)
            given = {"forms": [], **table} if name in defaults else table
            own = forms.setdefault(name, [])
            for number, form in enumerate(require(given, "forms", list, where), 1):
                own += _forms(form, reference, path, number, f"{where}: forms")
            if name not in explained or explained[name][1].keys() == {"forms"}:
                explained[name] = path, table
            elif table.keys() != {"forms"}:
                raise CourseError(f"{where}: already explained in {explained[name][0]}")
    for name in defaults:
        explained.setdefault(name, (GENERAL_MISTAKES, {}))
    return {
        name: _variant(name, defaults.get(name, {}) | table, forms[name], path, reference)
        for name, (path, table) in explained.items()
    }


def _variant(
    name: str, table: dict[str, Any], forms: list[Form], path: Path, reference: Reference
) -> Variant:
    where = f"{path}: {name}"
    explanation = " ".join(require(table, "explanation", str, where).split())
    shows_in = table.get("shows_in", SIGNS[0])
    refuse_unknown([shows_in], SIGNS, f"{where}: shows_in")
    cost = read_cost(table, "cost", reference.functions, where)
    title = _title(name, table, where)
    return Variant(name, title, explanation, cost, shows_in, tuple(forms), path)


def _title(name: str, table: dict[str, Any], where: str) -> str:
    """Return the variant's title. With none, `divides-by-beta` is called "Divides by beta"."""
    title = require(table, "title", str, where) if "title" in table else ""
    words = name.replace("-", " ")
    return " ".join(title.split()) or words[:1].upper() + words[1:]


def _exercises(form: dict[str, Any], reference: Reference, where: str) -> tuple[str, ...]:
    """Return the form's exercises. A group of the vocabulary stands for its members."""
    groups = reference.vocabulary.groups
    names = require(form, "exercises", list, where)
    refuse_unknown(names, reference.functions.keys() | groups.keys(), f"{where}: exercises")
    for group in groups.keys() & names:
        place = f"{reference.vocabulary.path}: groups: {group}"
        refuse_unknown(groups[group], reference.functions, place)
    return tuple(dict.fromkeys(each for name in names for each in groups.get(name, [name])))


def _forms(table: Any, reference: Reference, path: Path, number: int, where: str) -> list[Form]:
    """Return the form that a table states, or one for each value of its `each`."""
    require({"each": table}, "each", dict, where)
    refuse_unknown(table, FORM_FIELDS, where)
    exercises = _exercises(table, reference, where)
    edits: list[Edit] = []
    if table.keys() & {"function", "replaces"}:
        edits.append(_substitute(table, exercises, reference, path, where))
    if "edits" in table:
        pairs = require(table, "edits", list, where)
        edits += [text_pair(pair, f"{where}: edits") for pair in pairs]
    if not table.keys() & {"changes", "each"} and table.keys() != {"exercises"}:
        return [Form(exercises, tuple(edits), path, number)]
    rewrites = _rewrites(table, reference.vocabulary.changes, where)
    return [Form(exercises, (*edits, rewrite), path, number) for rewrite in rewrites]


def _rewrites(form: dict[str, Any], shared: Mapping[str, Change], where: str) -> list[Rewrite]:
    entries, place = require(form, "changes", list, where), f"{where}: changes"
    refuse_unknown([entry for entry in entries if isinstance(entry, str)], shared, place)
    changes = [shared[e] if isinstance(e, str) else Change(*text_pair(e, place)) for e in entries]
    if "each" not in form:
        return [Rewrite(tuple(changes))]
    values = require(form, "each", list, where)
    if not values or not all(type(value) in (str, int, float) for value in values):
        raise CourseError(f"{where}: each: expected numbers, or expressions in quotes")
    if not any(EACH.search(change.new) for change in changes):
        raise CourseError(f"{where}: each: no replacement has $each")
    return [
        Rewrite(tuple(c._replace(new=f"({value})".join(EACH.split(c.new))) for c in changes))
        for value in values
    ]


def _substitute(
    form: dict[str, Any], exercises: tuple[str, ...], reference: Reference, path: Path, where: str
) -> Substitute:
    """Return the form's function, from the Python file that has the TOML file's name."""
    function = require(form, "function", str, where)
    if "replaces" not in form and len(exercises) != 1:
        raise CourseError(f"{where}: replaces: name the function that {function} stands in for")
    replaced = form["replaces"] if "replaces" in form else exercises[0]
    refuse_unknown([replaced], reference.functions, f"{where}: replaces")
    definitions = Module(path.with_suffix(".py")).definitions
    functions = [name for name, d in definitions.items() if isinstance(d.node, Subject)]
    refuse_unknown([function], functions, f"{where}: function")
    return Substitute(replaced, definitions[function])
