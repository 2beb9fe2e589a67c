"""Decides whose work is whose. What is ambiguous stays unmatched."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from .roster import Person, name_words
from .sheets import heading_key

# These number their users themselves, and such a number may well equal someone's other id.
NUMBERING_PLATFORMS = ("canvas", "moodle")


class Work(Protocol):
    """A submission, or a mark, that may be some person's."""

    @property
    def ids(self) -> Sequence[str]:
        """Its ids, the main one first."""

    @property
    def name(self) -> str:
        """Its owner's name, or "" if that is not known."""

    @property
    def layout(self) -> str:
        """The LMS that gave it these ids."""


@dataclass
class Identity:
    """What a piece of work says of its owner."""

    ids: Sequence[str]
    name: str
    layout: str


def pair(people: Sequence[Person], works: Sequence[Work]) -> dict[int, int]:
    """Return each person's work, by their places in the two lists."""
    works = _without_repository_prefix(people, works)
    paired: dict[int, int] = {}
    teams = _teams(people, works)
    # A Moodle team's number is the group's id, which may well be some participant's too.
    barred = {index for team in teams.values() for index in team if works[index].layout == "moodle"}

    def pair_by(
        of_person: Callable[[Person], Iterable[str]], of_work: Callable[[Work], Iterable[str]]
    ) -> None:
        owners = defaultdict(set)
        for index, person in enumerate(people):
            for key in of_person(person):
                owners[key].add(index)
        taken, claims = {*paired.values(), *barred}, {}
        for index, work in enumerate(works):
            found = {owner for key in of_work(work) if key for owner in owners.get(key, ())}
            if len(found) == 1 and index not in taken:
                claims[index] = found.pop()
        rivals = Counter(claims.values())
        for index, owner in claims.items():
            if rivals[owner] == 1 and _plausible(people[owner], works[index]):
                paired.setdefault(owner, index)

    pair_by(
        lambda person: [_key(person.handle)],
        lambda work: map(_key, work.ids) if work.layout == "github" else [],
    )
    pair_by(lambda person: person.ids[:1], lambda work: work.ids[:1])
    pair_by(lambda person: map(_key, person.ids), lambda work: map(_key, work.ids))
    # Brightspace's downloads carry no id that its sheets have, unless a site puts one in the name.
    pair_by(lambda person: map(_key, person.ids), _ids_in_name)
    pair_by(lambda person: [_name_key(person.name)], _names)
    for index, member in enumerate(people):
        if len(team := teams.get(_group_key(member.group), [])) == 1:
            paired.setdefault(index, team[0])
    return paired


def identify(person: Person, work: Work | None) -> tuple[list[str], str]:
    """Return the ids, the main one first, and the name of a person who was paired with the work."""
    if work is None or _is_teams(person, work):
        return person.ids, person.name
    # A repository's name differs from one assignment to the next.
    ids = [*person.ids, *work.ids] if person.handle else [*work.ids, *person.ids]
    return list(dict.fromkeys(ids)), person.name or work.name


def _is_teams(person: Person, work: Work) -> bool:
    group, name = _group_key(person.group), _group_key(work.name or work.ids[0])
    is_repository = bool(person.handle) and not _key(work.ids[0]).endswith(_key(person.handle))
    return bool(group) and (group == name or (is_repository and name.endswith(group)))


def _without_repository_prefix(people: Sequence[Person], works: Sequence[Work]) -> Sequence[Work]:
    """Return the works, with the assignment's prefix taken off the names of repositories.

    GitHub Classroom names a repository ASSIGNMENT-HANDLE, or ASSIGNMENT-GROUP. Both parts may hold
    hyphens, so the prefix is the one that leaves most names on the roster.
    """
    handles = {_key(person.handle) for person in people if person.handle}
    groups = {_group_key(person.group) for person in people if person.handle and person.group}
    if not handles:
        return works
    known: Counter[str] = Counter()
    users: Counter[str] = Counter()
    for name in (work.ids[0] for work in works if work.layout == "plain"):
        for start in (0, *(hyphen.end() for hyphen in re.finditer("-", name))):
            prefix, rest = name[:start], name[start:]
            known[prefix] += _key(rest) in handles or _group_key(rest) in groups
            users[prefix] += 1
    ranks = {prefix: (count, users[prefix]) for prefix, count in known.items() if count}
    top = max(ranks.values(), default=None)
    best = [prefix for prefix, rank in ranks.items() if rank == top]
    if len(best) != 1:
        return works
    return [
        Identity([work.ids[0].removeprefix(best[0])], "", "github")
        if work.layout == "plain" and work.ids[0].startswith(best[0])
        else work
        for work in works
    ]


def _teams(people: Sequence[Person], works: Sequence[Work]) -> dict[str, list[int]]:
    """Return the places of the works that bear each group's name.

    Only work in a group's name is shared, since a group may be a mere tutorial group.
    """
    groups = {_group_key(person.group) for person in people} - {""}
    ids = {_key(id) for person in people for id in person.ids}
    individuals = {(person.ids[0], _name_key(person.name)) for person in people}
    teams = defaultdict(list)
    for index, work in enumerate(works):
        name = _group_key(work.name or work.ids[0])
        if work.name:
            is_ones_own = (work.ids[0], _name_key(work.name)) in individuals
        else:
            is_ones_own = _key(work.ids[0]) in ids
        if name in groups and not is_ones_own:
            teams[name].append(index)
    return teams


def _plausible(person: Person, work: Work) -> bool:
    """Return whether the rest of what is known agrees with a match of ids."""
    is_same_platform = work.layout == person.lms and work.layout in NUMBERING_PLATFORMS
    if is_same_platform and work.ids[0].isdigit() and _key(work.ids[0]) != _key(person.ids[0]):
        return False
    if work.layout == "github" and person.handle and _key(person.handle) != _key(work.ids[0]):
        return False
    # Moodle numbers groups and participants alike, and Brightspace's number is in no sheet.
    if work.layout not in ("moodle", "brightspace") or not (person.name and work.name):
        return True
    theirs = set(name_words(person.name))
    return any(
        theirs <= words or words <= theirs
        for words in (set(name_words(name)) for name in (work.name, _less_ids(work.name)))
    )


def _ids_in_name(work: Work) -> list[str]:
    words = work.name.split() if work.layout == "brightspace" else []
    # A lone word that has no digit could be a first name that is also somebody's username.
    return [_key(word.strip("(),")) for word in words if len(words) > 2 or _has_digit(word)]


def _names(work: Work) -> set[str]:
    if work.layout != "brightspace":
        return set()
    return {_name_key(work.name), _name_key(_less_ids(work.name))}


def _less_ids(name: str) -> str:
    """Return a name without the id that a site has put before it."""
    first, _, rest = name.partition(" ")
    return rest if rest and _has_digit(first) else name


def _has_digit(word: str) -> bool:
    return any(character.isdigit() for character in word)


def _key(id: str) -> str:
    """Return an id in the form in which it is compared. A spreadsheet may save 007 as 7 or 7.0."""
    number = re.fullmatch(r"0*(\d+)(?:[.,]0)?", id)
    return number[1] if number else unicodedata.normalize("NFKC", id).casefold()


def _group_key(name: str) -> str:
    """Return a group's name without the spaces and punctuation that Canvas and GitHub change."""
    return heading_key(_key(name))


def _name_key(name: str) -> str:
    return " ".join(name_words(name))
