"""Refusals and remarks, worded for the person who brought the file."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Literal, NamedTuple

from marginlab.wording import printable

# The matters that a user can settle, with an option or in the import dialog.
Question = Literal[
    "columns",
    "inputs",
    "label",
    "target",
    "classes",
    "matching",
    "decimal",
    "dates",
    "header",
    "comments",
    "encoding",
    "rows",
]


class Remark(NamedTuple):
    """What the user should know about a reading. With a question, it could be read otherwise."""

    text: str
    about: Question | None = None


Listener = Callable[[Remark], None]


def unheard(remark: Remark) -> None:
    """The listener of a caller who wants no remarks."""


class FileError(ValueError):
    """A file cannot be read or written. Messages about reading leave its name to the caller."""


class NoTable(FileError):
    """There is nothing here that looks like data."""


class NeedsChoice(FileError):
    """A table can be read in several ways. `guess` gives a Choice to start from."""

    def __init__(self, message: str, about: Question) -> None:
        super().__init__(message, about)
        self.about = about

    def __str__(self) -> str:
        return str(self.args[0])


@contextmanager
def damaged(kind: str) -> Iterator[None]:
    """Around a library's reader, which may raise anything at all on a damaged file."""
    try:
        yield
    except (FileError, MemoryError):
        raise
    except Exception as error:
        raise FileError(f"The {kind} is damaged ({printable(str(error), 80)}).") from None
