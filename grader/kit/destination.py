"""Writes a release. It replaces only what an earlier release wrote and nobody has changed."""

from __future__ import annotations

import hashlib
import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..disk import read_versioned, write_whole
from ..errors import InputError
from .autograder_settings import is_secret, new_secret

FORMAT = 2  # format 1 has no secret
MANIFEST = ".release.json"
_DIGEST = re.compile("[0-9a-f]{64}")


class Manifest(NamedTuple):
    """What a release leaves for the next one to the same folder."""

    files: dict[str, list[str]]  # the digests that each may have
    secret: str  # of Gradescope's seeds, which a new release must not change


def write_release(folder: Path, files: Mapping[str, bytes], secret: str) -> None:
    """Write the files and their manifest, and remove those that only the last release had."""
    earlier = refuse_changed(folder).files
    for name, content in files.items():
        path = folder / name
        if name not in earlier and os.path.lexists(path) and not _holds(path, [_digest(content)]):
            raise _occupied(path)
    # Both versions count as ours until the end, so that an interrupted release can be repeated.
    digests = {name: [_digest(content)] for name, content in files.items()}
    both = {name: [*earlier.get(name, []), *digests.get(name, [])] for name in earlier | digests}
    _save_manifest(folder, Manifest(both, secret))
    for name, content in files.items():
        write_whole(folder / name, content)
    for name in earlier.keys() - files.keys():
        (folder / name).unlink(missing_ok=True)
        with suppress(OSError):  # it stops at a folder that is not empty, as `folder` never is
            os.removedirs((folder / name).parent)
    _save_manifest(folder, Manifest(digests, secret))


def refuse_changed(folder: Path) -> Manifest:
    """Return what the last release wrote there, with a new secret if it left none.

    A changed file is not kept quietly, since whatever was typed into it would go out to students.
    """
    path = folder / MANIFEST
    if not path.exists():
        return Manifest({}, new_secret())
    try:
        manifest = read_versioned(path, 1, FORMAT)
        secret = new_secret() if manifest["format"] == 1 else manifest["secret"]
        if not is_secret(secret):
            raise ValueError("its secret is damaged")
        earlier = {name: list(digests) for name, digests in manifest["files"].items()}
        if any("\0" in name for name in earlier):
            raise ValueError("it lists an impossible name")
        if not all(_DIGEST.fullmatch(digest) for each in earlier.values() for digest in each):
            raise ValueError("a checksum in it is damaged")
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(f"{path} cannot be read ({error}). Release to a new folder.") from error
    for name, digests in earlier.items():
        file = folder / name
        inside = file.resolve().is_relative_to(folder.resolve())
        if not inside or (os.path.lexists(file) and not _holds(file, digests)):
            raise _occupied(file)
    return Manifest(earlier, secret)


def _occupied(path: Path) -> InputError:
    return InputError(
        f"{path} is not as a release left it, and may be somebody's work, so nothing was written. "
        "Move it away, or release to a new folder."
    )


def _holds(path: Path, digests: list[str]) -> bool:
    return path.is_file() and _digest(path.read_bytes()) in digests


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _save_manifest(folder: Path, manifest: Manifest) -> None:
    write_whole(folder / MANIFEST, json.dumps({"format": FORMAT, **manifest._asdict()}).encode())
