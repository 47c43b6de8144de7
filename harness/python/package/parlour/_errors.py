"""The package's exceptions, and the text of a user's."""

import traceback

_TRACEBACK_LINES = 40


class Undecided(ValueError):
    """The work does not fit the limits of time and memory."""


class FileError(OSError, ValueError):
    """A file could not be read or written."""


class Refusal(ValueError):
    """Bad input that the package itself has found, so that its traceback tells a user nothing."""

    is_parlours = True


def describe(exception: BaseException, place: str) -> str:
    """A headline and a traceback. The exception gets the place as a note, for when it is raised."""
    lines = "".join(traceback.format_exception(exception)).splitlines()
    summary = [type(exception).__name__, *str(exception).splitlines()[:1]]
    notes = getattr(exception, "__notes__", [])
    if (note := f"Raised {place}") not in notes:
        exception.__dict__["__notes__"] = [*notes, note]
    return "\n".join([f"raised {': '.join(summary)} {place}", *lines[-_TRACEBACK_LINES:]])
