"""Errors that end a command with a message in place of a traceback."""

import errno
import traceback
from collections.abc import Collection
from pathlib import Path

# What a broken link, an impossible name or a damaged zip gives, on any machine.
_ERRNOS_OF_BAD_FILES = (None, errno.ENOENT, errno.ELOOP, errno.ENAMETOOLONG, errno.EINVAL)


class InputError(Exception):
    """Something the user gave us cannot be used. The message says what, and how to mend it."""


class CourseError(InputError):
    """A course's own file is wrong. The message names the file and the field."""


class UngradableError(InputError):
    """A submission cannot be read. That is not a zero: someone has to look at it."""

    @property
    def is_machines_fault(self) -> bool:
        """Whether the system refused to read the files, as with an I/O error or a permission."""
        cause = self.__cause__
        return isinstance(cause, OSError) and cause.errno not in _ERRNOS_OF_BAD_FILES


def not_in_kit(command: str) -> InputError:
    """Return the error for a command that a student's kit cannot run."""
    return InputError(
        f"`{command}` needs the reference solutions, and a student's kit holds none. "
        "`grade check` checks your own work. Instructors install the full rlgrade package."
    )


def suggestion(name: str, known: Collection[str]) -> str:
    """Return a sentence that offers the closest known name, or else lists them all."""
    from difflib import get_close_matches

    close = get_close_matches(name, list(known), n=1)
    return f" Did you mean {close[0]}?" if close else f" Choose from: {', '.join(known)}."


def course_error(error: BaseException, path: Path) -> CourseError:
    """Return the error, placed at the author's own line, in that file or in one beside it."""
    places = [(f.filename, f.lineno) for f in traceback.extract_tb(error.__traceback__)]
    cause = str(error)
    if isinstance(error, SyntaxError) and error.filename:
        places, cause = [*places, (error.filename, error.lineno)], error.msg
    own = [f"{file}, line {line}" for file, line in places if Path(file).parent == path.parent]
    return CourseError(f"{own[-1] if own else path}: {type(error).__name__}: {cause}")
