"""The files of a new assignment, filled in from the starter's."""

from __future__ import annotations

import builtins
import keyword
import re
import sys
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from string import Template

from ..course import Course
from ..course.explanations import quoted
from ..errors import InputError

STARTER = Path(__file__).with_name("starter")
PLACES = {
    "reference.py.in": "reference/$function.py",
    "mistakes.toml.in": "reference/mistakes/$function.toml",
    "checks.py.in": "assignments/$folder/checks.py",
    "lesson.md.in": "assignments/$folder/lesson.md",
    "hints.toml.in": "assignments/$folder/hints.toml",
    # Last, so that the course loads at every moment.
    "assignment.toml.in": "assignments/$folder/assignment.toml",
}
LONGEST_NAME = 50


def starter_files(course: Course, name: str) -> tuple[str, dict[str, bytes]]:
    """Return the assignment's folder name, and its files by their place in the course."""
    folder, slug, title = naming(course, name)
    templates = {file: (STARTER / file).read_text(encoding="utf-8") for file in PLACES}
    function = free_name(course, slug.replace("-", "_"), templates["reference.py.in"])
    fields = {"folder": folder, "title": title, "function": function, "slug": slug}
    files = {
        Template(place).substitute(fields): Template(templates[file]).substitute(fields).encode()
        for file, place in PLACES.items()
    }
    refuse_existing(course, folder, files)
    return folder, files


def empty_course_files(title: str) -> dict[str, bytes]:
    """Return a course with no assignments."""
    settings = Template((STARTER / "course.toml.in").read_text(encoding="utf-8"))
    return {"course.toml": settings.substitute(title=quoted(title)).encode()}


def naming(course: Course, name: str) -> tuple[str, str, str]:
    """Return a new assignment's folder name, that name without its number, and its title."""
    number, words = _parse(name)
    slug, title = "-".join(words).lower(), " ".join(words)
    for assignment in course.assignments:
        if slug in assignment.aliases or (number and number.lstrip("0") in assignment.aliases):
            raise InputError(f"{assignment.folder} already has that name or number.")
    return f"{(number or _next_number(course)).zfill(2)}-{slug}", slug, title[0].upper() + title[1:]


def refuse_existing(course: Course, folder: str, files: Iterable[str]) -> None:
    """Raise InputError if the assignment's folder or any of its files is already there."""
    for path in (course.root / "assignments" / folder, *(course.root / file for file in files)):
        if path.exists():
            raise InputError(f"{path} is already there. Choose another name.")


def _parse(name: str) -> tuple[str, list[str]]:
    """Return a name's leading number, if any, and its words."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    match = re.fullmatch(r"(?:([0-9]+)[-_ ]+)?([A-Za-z0-9][A-Za-z0-9_ -]*)", plain.strip())
    if not match or len(plain) > LONGEST_NAME or not re.search("[A-Za-z]", match[2]):
        raise InputError(
            f"{name!r:.70} cannot name a folder and a function. Use up to {LONGEST_NAME} Latin "
            "letters, digits and hyphens, as in reward-shaping."
        )
    return match[1] or "", re.findall("[A-Za-z0-9]+", match[2])


def _next_number(course: Course) -> str:
    numbers = (re.match("[0-9]*", assignment.name) for assignment in course.assignments)
    return str(1 + max((int(number[0]) for number in numbers if number and number[0]), default=0))


def free_name(course: Course, wanted: str, code: str) -> str:
    """Return a name for the function and the student's file that shadows nothing."""
    taken = {*keyword.kwlist, *vars(builtins), *sys.stdlib_module_names, "grader", "exercises"}
    taken |= {*re.findall(r"\w+", re.sub(r'(?s)""".*?"""|#[^\n]*', "", code)), "matplotlib"}
    taken |= {*course.reference.modules, *course.reference.functions}
    while wanted in taken or not wanted.isidentifier():
        wanted = f"my_{wanted}"
    return wanted
