"""pytest loads this in every project, so it imports nothing until it meets an exercises folder."""

from __future__ import annotations

from pathlib import Path

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("grade").addoption(
        "--grade-seed", type=int, metavar="N", help="seed for the checks of exercises/"
    )


@pytest.hookimpl(tryfirst=True, optionalhook=True)
def pytest_collect_directory(path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if path.name != "exercises":
        return None
    from .pytest_items import claim

    return claim(path, parent)
