"""autograder.json, which a release writes and Gradescope reads, and the seed that it decides."""

from __future__ import annotations

import hashlib
import hmac
import json
import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from ..course import Course, Exercise
from ..course.settings import refuse_unknown, require
from ..disk import read_versioned
from ..errors import CourseError

FORMAT = 2  # format 1 has no secret
SECRET_BYTES = SEED_BYTES = 16


@dataclass
class AutograderSettings:
    """What an autograder grades, and how."""

    exercises: list[Exercise]
    unconfined: bool  # whether they may run where nothing confines them
    secret: str


def new_secret() -> str:
    """Return a random secret, from which submissions' seeds are derived."""
    return secrets.token_hex(SECRET_BYTES)


def is_secret(value: object) -> bool:
    """Return whether the value has the form of a secret."""
    return isinstance(value, str) and bool(re.fullmatch(f"[0-9a-f]{{{2 * SECRET_BYTES}}}", value))


def encode_settings(assignments: list[str], unconfined: bool, secret: str) -> bytes:
    """Return the content of autograder.json."""
    settings = {"assignments": assignments, "unconfined": unconfined, "secret": secret}
    return json.dumps({"format": FORMAT, **settings}, indent=2).encode()


def read_settings(path: Path, course: Course) -> AutograderSettings:
    """Return the file's settings. Format 1 gets a new secret, and so a fresh seed on each run."""
    try:
        settings = read_versioned(path, 1, FORMAT)
    except (OSError, ValueError) as error:
        raise CourseError(f"{path} cannot be read ({error}). Release it again.") from error
    names = require(settings, "assignments", list, path)
    refuse_unknown(names, [each.name for each in course.assignments], f"{path}: assignments")
    exercises = [each for each in course.select() if each.assignment.name in names]
    if not exercises:
        raise CourseError(f"{path}: assignments: there is nothing to grade")
    secret = new_secret() if settings["format"] == 1 else settings.get("secret", "")
    if not is_secret(secret):
        raise CourseError(f"{path}: secret: it is missing or damaged. Release it again.")
    return AutograderSettings(exercises, require(settings, "unconfined", bool, path), secret)


def submission_seed(secret: str, metadata: Path, files: Mapping[str, bytes]) -> int:
    """Return a seed that a regrade repeats, and that nobody without the secret can foresee.

    It follows Gradescope's id of the submission. Without one, as in a trial, it follows the files.
    """
    identity = _submission_id(metadata)
    if identity is None:
        identity = ascii([(name, hashlib.sha256(data).digest()) for name, data in files.items()])
    digest = hmac.digest(secret.encode(), identity.encode(), "sha256")
    return int.from_bytes(digest[:SEED_BYTES], "big")


def _submission_id(metadata: Path) -> str | None:
    try:
        # Only the id matters, so a name in another encoding must not make the file unreadable.
        found = json.loads(metadata.read_text("utf-8-sig", "replace"))["id"]
    except (FileNotFoundError, ValueError, LookupError, TypeError):
        return None
    return None if found is None else ascii(str(found))
