"""Checks on the entries of a scene, whose refusals say where in the file the fault is."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import TypeVar

import msgspec

from marginlab.files.errors import FileError
from marginlab.files.scene import v1
from marginlab.wording import listed, printable, quoted

Record = TypeVar("Record", bound=msgspec.Struct)


def converted(entries: object, schema: type[Record]) -> Record:
    """Parsed JSON as a record of the format."""
    try:
        return msgspec.convert(entries, schema)
    except (msgspec.ValidationError, UnicodeError) as error:
        problem, _, where = str(error).replace("`", '"').partition(' - at "$.')
        where = printable(where.rstrip('"')) or "top level"
        raise FileError(f"In the scene's {where}: {printable(problem, 100)}.") from None


def wrong(where: str, wanted: str, value: object) -> FileError:
    """The refusal of a value. `where` is its path in the file, such as model.sigma."""
    shown = quoted(value) if isinstance(value, str) else printable(repr(value))
    return FileError(f"In the scene, {where} must be {wanted}, not {shown}.")


def count(value: v1.Whole, where: str) -> int:
    if not (value >= 0 and value % 1 == 0):
        raise wrong(where, "a whole number of 0 or more", value)
    return int(value)


def one_of(allowed: Collection[str], value: str, where: str) -> str:
    if value not in allowed:
        raise wrong(where, f"one of {listed(list(allowed))}", value)
    return value


@contextmanager
def inside(where: str) -> Iterator[None]:
    """Turns a ValueError into a refusal that names the entry."""
    try:
        yield
    except ValueError as error:
        raise FileError(f"In the scene's {where}: {str(error).rstrip('.')}.") from None
