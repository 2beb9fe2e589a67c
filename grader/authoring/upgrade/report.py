"""Says what an upgrade did."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence

from .applying import UNMERGED, Upgrade
from .planning import Action

HEADINGS: dict[Action, str] = {
    "updated": "Updated, as you had not edited them:",
    "merged": "Merged, with your edits kept:",
    "added": "Added:",
    "removed": "Removed, as the release no longer has them:",
    "left deleted": "Changed in the release, and not brought back, as you had deleted them:",
}


def render(done: Upgrade, dry_run: bool) -> str:
    """Return what an upgrade did, or would do, as text."""
    plan = done.plan
    parts = [f"{title}\n{_indented(lines)}" for title, lines in _sections(done) if lines]
    if not done.is_copy:
        parts.insert(0, "This course is not a copy of the built-in one, so nothing is merged.")
    if done.backup:
        parts.append(f"The files as they were are in {done.backup.as_posix()}.")
    if dry_run and (plan.changes or plan.migrated):
        parts.append("This was a dry run, so nothing was changed.")
    elif plan.changes or plan.migrated:
        parts.append("Next, test the course with `grade audit --quick`, and release it again.")
    elif not done.errors:
        parts.append(f"The course is up to date with grade {done.version}.")
    return "\n\n".join(parts)


def needs_attention(done: Upgrade) -> bool:
    """Return whether anything is left for the instructor to mend or merge."""
    return bool(done.errors) or any(c.action == "unmerged" for c in done.plan.changes.values())


def _sections(done: Upgrade) -> Iterator[tuple[str, Sequence[str]]]:
    changes = done.plan.changes
    for action, heading in HEADINGS.items():
        yield heading, [name for name, change in changes.items() if change.action == action]
    yield "Dropped `only_for`, so these cases now run for everyone:", list(_migrated(done))
    yield "Generated again:", done.regenerated
    yield (
        "New in the release, and not added. To add one, run "
        "`grade init COPY --course --assignment NAME` outside the copy:",
        done.plan.not_added,
    )
    yield (
        "Could not be merged, so your version stays in use. Take over what you want by hand:",
        list(_unmerged(done)),
    )
    yield (
        f"Left in {UNMERGED}/ by an earlier upgrade. Delete each once you have dealt with it:",
        done.left_from_before,
    )
    yield "These need mending:", done.errors


def _migrated(done: Upgrade) -> Iterator[str]:
    """Yield the scenarios that lost `only_for`, less those that the release has removed."""
    contents = done.plan.contents()
    for name, scenarios in done.plan.scenarios.items():
        change = done.plan.changes.get(name)
        if change and change.is_written:
            code = ast.unparse(ast.parse(contents.get(name, b"")))
            scenarios = [each for each in scenarios if each in code]
        if scenarios:
            yield f"{name}: {', '.join(scenarios)}"


def _unmerged(done: Upgrade) -> Iterator[str]:
    for name, change in done.plan.changes.items():
        if change.action == "unmerged":
            yield f"{name}: {change.reason}"
            if change.new is not None:
                yield f"    The release's version: {(UNMERGED / name).as_posix()}"


def _indented(lines: Sequence[str]) -> str:
    return "\n".join(f"    {line}" for text in lines for line in text.splitlines())
