"""Keeps the gradebook's copy of the roster in step with the file that it came from."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from ..lms.matching import Work, pair
from ..lms.roster import Person, people_in, read_class_sheet
from .book import Gradebook


def store_roster(book: Gradebook, path: Path, people: Sequence[Person]) -> None:
    """Store the roster, and the path from which it was read."""
    rows = [vars(person) for person in people]
    if rows != book.get("roster") or str(path.resolve()) != book.get("roster_file"):
        book.set(roster=rows, roster_file=str(path.resolve()))


def refresh_roster(book: Gradebook) -> list[str]:
    """Read the roster's file again, and return what the instructor should know of that."""
    if not book.get("roster_file"):
        return []
    path = Path(book.get("roster_file"))
    kept = "The roster is as it was last read. Give --roster to `grade class` to replace it."
    if not path.is_file():
        return [f"{path} is gone. {kept}"]
    people, records = people_in(read_class_sheet(path)), book.records()
    before = [Person(**person) for person in book.get("roster", [])]
    if _is_another_class(before, people, records):
        return [f"{path} now lists other students, or is another assignment's. {kept}"]
    store_roster(book, path, people)
    return []


def _is_another_class(
    before: Sequence[Person], now: Sequence[Person], works: Sequence[Work]
) -> bool:
    """Return whether a roster's file now seems to be of another class or assignment.

    Next week's worksheet is easily saved under the same name, and has other ids in Moodle.
    """
    ids = {person.ids[0] for person in now}
    if any(person.ids[0] in ids for person in before):
        return False
    is_worksheet = before and before[0].lms == now[0].lms == "moodle"
    return bool(is_worksheet or (pair(before, works) and not pair(now, works)))
