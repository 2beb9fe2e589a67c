"""Errors that end a command with a message in place of a traceback."""


class InputError(Exception):
    """Something the user gave us cannot be used. The message says what, and how to mend it."""


class CourseError(InputError):
    """A course's own file is wrong. The message names the file and the field."""


class UngradableError(InputError):
    """A submission cannot be read. That is not a zero: someone has to look at it."""


def not_in_kit(command: str) -> InputError:
    return InputError(
        f"`{command}` needs the reference solutions, and a student's kit holds none. "
        "`grade check` checks your own work. Instructors install the full rlgrade package."
    )
