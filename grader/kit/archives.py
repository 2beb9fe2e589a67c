"""Writes zips and wheels in memory. The same files always give the same bytes."""

from __future__ import annotations

import base64
import csv
import hashlib
import importlib.metadata
import io
import zipfile
from collections.abc import Mapping
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED

import tomli
from packaging.requirements import Requirement

from ..course.discovery import PACKAGE
from ..course.packages import Packages
from .package import INSTRUCTORS_PACKAGES

NAME = "rlgrade"
WHEEL = "Wheel-Version: 1.0\nGenerator: grade\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


class Project(NamedTuple):
    """What a wheel's metadata says about the grader."""

    version: str
    python: str
    requirements: list[str]
    entry_points: dict[str, dict[str, str]]  # by group


def zipped(files: Mapping[str, bytes]) -> bytes:
    """Return a zip of the files. One that starts with `#!` is executable."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # Unix, so that the modes count
            member.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            is_compressed = name.endswith((".zip", ".whl"))
            archive.writestr(member, data, ZIP_STORED if is_compressed else ZIP_DEFLATED)
    return buffer.getvalue()


def wheel(label: str, files: Mapping[str, bytes]) -> tuple[str, bytes]:
    """Return a wheel's name and bytes. Its version follows its content, so pip sees changes."""
    project = _project()
    hashes = {name: _hash(data) for name, data in files.items()}
    digest = hashlib.sha256(repr(hashes).encode()).hexdigest()[:8]
    version = f"{project.version.partition('+')[0]}+{label}.h{digest}"
    info = f"{NAME}-{version}.dist-info"
    metadata = [
        *("Metadata-Version: 2.1", f"Name: {NAME}", f"Version: {version}"),
        f"Requires-Python: {project.python}",
        *(f"Requires-Dist: {requirement}" for requirement in own_requirements()),
    ]
    entry_points = [
        line
        for group, members in project.entry_points.items()
        for line in (f"[{group}]", *(f"{name} = {value}" for name, value in members.items()))
    ]
    contents = {
        **files,
        f"{info}/METADATA": "\n".join([*metadata, ""]).encode(),
        f"{info}/entry_points.txt": "\n".join([*entry_points, ""]).encode(),
        f"{info}/WHEEL": WHEEL.encode(),
    }
    record = io.StringIO()
    rows = [(name, f"sha256={_hash(data)}", len(data)) for name, data in contents.items()]
    csv.writer(record).writerows([*rows, (f"{info}/RECORD", "", "")])
    contents[f"{info}/RECORD"] = record.getvalue().encode()
    return f"{NAME}-{version}-py3-none-any.whl", zipped(contents)


def own_requirements() -> list[str]:
    """Return the packages that installing either wheel brings."""
    needed = _project().requirements
    return [each for each in needed if Requirement(each).name not in INSTRUCTORS_PACKAGES]


def requirements_file(wheel_name: str, packages: Packages) -> bytes:
    """Return what has pip install the wheel beside it, and the course's packages."""
    return "\n".join([f"./{wheel_name}", *packages.requirements, ""]).encode()


def _hash(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")


def _project() -> Project:
    """Return the installed wheel's metadata, or in a checkout that of its pyproject.toml."""
    if not (PACKAGE / "builtin").is_dir():
        settings = tomli.loads((PACKAGE.parent / "pyproject.toml").read_text(encoding="utf-8"))
        table = settings["project"]
        groups = {"console_scripts": table["scripts"], **table.get("entry-points", {})}
        return Project(table["version"], table["requires-python"], table["dependencies"], groups)
    installed = importlib.metadata.distribution(NAME)
    groups = {}
    for point in installed.entry_points:
        groups.setdefault(point.group, {})[point.name] = point.value
    needed = [each for each in installed.requires or [] if "extra ==" not in each]
    return Project(installed.version, installed.metadata["Requires-Python"], needed, groups)
