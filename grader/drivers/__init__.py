"""Drivers: the code that uses a class or a network, both in the child and in the judge."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

Driver = TypeVar("Driver", bound=Callable[..., Any])


def described(text: str) -> Callable[[Driver], Driver]:
    """Give a driver the words by which a failure tells a student how their code was used."""

    def describe(driver: Driver) -> Driver:
        vars(driver)["description"] = text
        return driver

    return describe
