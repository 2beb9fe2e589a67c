"""The lists of students that a marker steps through."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass

from ..reports.class_page import Overview, Standing

MISTAKE, GROUP = "mistake:", "group:"  # prefixes of a queue's name


@dataclass
class Queue:
    """A named list of students, such as those who failed an exercise."""

    name: str
    label: str
    students: list[Standing]

    def place_of(self, id: str) -> int | None:
        """Return a student's place, counted from 1, or None if they are not in the queue."""
        return next((n for n, each in enumerate(self.students, 1) if each.id == id), None)


def queues_for(overview: Overview, exercise: str, chosen: str) -> dict[str, Queue]:
    """Return the usual queues of an exercise, or of the whole assignment, and the chosen one."""

    def parts(student: Standing) -> Collection:
        return [student.parts[exercise]] if exercise else student.parts.values()

    tests: dict[str, tuple[str, Callable[[Standing], object]]] = {
        "all": ("Everyone", lambda each: True),
        "failed": ("Failed", lambda each: any(part.checked == "failed" for part in parts(each))),
        "unmarked": (
            "To mark",
            lambda each: any(part.status == "unmarked" for part in parts(each)),
        ),
        "manual": (
            "Marked by hand",
            lambda each: any(part.status == "manual" for part in parts(each)),
        ),
        "attention": ("Need attention", lambda each: each.attention),
    }
    if chosen.startswith(MISTAKE):
        mistake = chosen.removeprefix(MISTAKE)
        title = overview.title_of(mistake)
        tests[chosen] = title, lambda each: any(mistake in part.mistakes for part in parts(each))
    elif chosen.startswith(GROUP):
        members = set(overview.groups.get((exercise, chosen.removeprefix(GROUP)), ()))
        tests[chosen] = "Failed alike", members.__contains__
    queues = (
        Queue(name, label, [*filter(test, overview.students)])
        for name, (label, test) in tests.items()
    )
    return {queue.name: queue for queue in queues if queue.students or queue.name == chosen}


def neighbour(
    overview: Overview, queue: Queue, id: str, backwards: bool, busy: Collection[str]
) -> Standing | None:
    """Return the queue's next student after `id`, who may since have left it, or its first.

    Work to mark goes round, and skips the `busy` students, so that markers share it out.
    """
    order = list(reversed(overview.students) if backwards else overview.students)
    place = next((n for n, each in enumerate(order) if each.id == id), -1)
    ahead, members = order[place + 1 :], set(queue.students)
    if queue.name == "unmarked":
        ahead = [each for each in ahead + order[: max(place, 0)] if each.id not in busy]
    return next((each for each in ahead if each in members), None)
