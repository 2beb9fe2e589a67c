"""The pytest plugin. It loads in every project, so it imports little until it meets exercises/."""

from __future__ import annotations

from pathlib import Path

import pytest

NOTES = pytest.StashKey[list[str]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    """Add `--grade-seed`."""
    parser.getgroup("grade").addoption(
        "--grade-seed", type=int, metavar="N", help="seed for the checks of exercises/"
    )


def pytest_report_collectionfinish(config: pytest.Config) -> list[str]:
    """Return the notes on what a kit checks only at marking."""
    return config.stash.get(NOTES, [])


@pytest.hookimpl(tryfirst=True, optionalhook=True)
def pytest_collect_directory(path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    """Return our collector for a course's exercises/, and None for any other folder."""
    if path.name != "exercises":
        return None
    from .pytest_items import claim

    return claim(path, parent, NOTES)
