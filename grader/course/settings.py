"""Reads a course's TOML files, with errors that name the file and the field."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import tomli

from ..errors import CourseError, suggestion

FORMAT = 1
KINDS = {str: "text", dict: "a table", list: "a list", bool: "true or false", float: "a number"}


def read_settings(path: Path) -> dict[str, Any]:
    """Return a TOML file's fields, less its `format`."""
    try:
        settings = tomli.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise CourseError(f"{path}: {error}") from error
    if settings.pop("format", None) != FORMAT:
        raise CourseError(f"{path}: format: this version of grade reads `format = {FORMAT}`")
    return settings


def require(table: Mapping[str, Any], key: str, kind: type, where: object) -> Any:
    """Return the field's value, or raise CourseError unless it is of that type."""
    value = table.get(key)
    if type(value) is not kind and not (kind is float and type(value) is int):
        found = "it is missing" if value is None else f"found {value!r}"
        raise CourseError(f"{where}: {key}: expected {KINDS[kind]}, but {found}")
    return value


def refuse_unknown(names: Collection[str], known: Collection[str], where: object) -> None:
    """Raise CourseError, with a suggestion, for the first name that is not known."""
    for name in names:
        if not isinstance(name, str):
            raise CourseError(f"{where}: expected a name in quotes, but found {name!r:.60}")
        if name not in known:
            raise CourseError(f"{where}: {name}: unknown name.{suggestion(name, known)}")
