"""pytest loads this in every project, so it imports nothing until it meets an exercises folder."""

from __future__ import annotations

from pathlib import Path

import pytest

NOTES = pytest.StashKey[list[str]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("grade").addoption(
        "--grade-seed", type=int, metavar="N", help="seed for the checks of exercises/"
    )


def pytest_report_collectionfinish(config: pytest.Config) -> list[str]:
    return config.stash.get(NOTES, [])


@pytest.hookimpl(tryfirst=True, optionalhook=True)
def pytest_collect_directory(path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if path.name != "exercises":
        return None
    from .pytest_items import claim

    return claim(path, parent, NOTES)
