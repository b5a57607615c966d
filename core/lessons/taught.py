"""Leaving out the bounds that a lesson has not reached."""

from dataclasses import replace
from typing import TypeVar

from marginlab.document import Document
from marginlab.studies.curves import Sweep
from marginlab.studies.repeat import Repeats

Result = TypeVar("Result")


def taught_part(result: Result, document: Document) -> Result:
    """A study's result, less the bounds that the step on show withholds."""
    if document.taught_bounds is None:
        return result
    if isinstance(result, Sweep):
        return replace(result, bounds=tuple(c for c in result.bounds if document.shows(c.key)))
    if isinstance(result, Repeats):
        return replace(result, tallies=tuple(t for t in result.tallies if document.shows(t.name)))
    return result
