"""What the canvas says about a picture that is a slice of the fit."""

from collections.abc import Mapping

from marginlab.dataset import Dataset
from marginlab.document import Document
from marginlab.files import dates
from marginlab.gui.formats import number, one_line
from marginlab.wording import counted

_MOST_NAMED = 3


def held_columns(document: Document) -> list[int]:
    """The inputs of the fit that are not plotted."""
    roles = document.points.roles
    return [each for each in roles.inputs_for(document.model.task) if each not in roles.plotted]


def written(points: Dataset, column: int, value: float) -> str:
    """A value of this column, which may be a date."""
    return (column in points.dated and dates.written(value)) or number(value)


def about_slice(document: Document, cuts: Mapping[int, float]) -> str:
    """Where the picture cuts the fit, and which axes the fit ignores. Empty for a whole picture."""
    points, task, titles = document.points, document.model.task, document.column_titles
    inputs, sentences = points.roles.inputs_for(task), []
    if held := held_columns(document):
        row, more = points.typical_row(cuts), len(held) - _MOST_NAMED
        places = ", ".join(
            f"{titles[k]}\N{NBSP}=\N{NBSP}{written(points, k, row[k])}" for k in held[:_MOST_NAMED]
        )
        places += f" and {more:,} more" * (more > 0)
        marks = "Residuals" if task == "regress" else "Errors"
        sentences += [
            f"A slice of the fit to {counted(len(inputs), 'input')}, at {places}.",
            f"{marks} and support vectors are those of the whole fit.",
        ]
    if ignored := [titles[k] for k in points.roles.plotted_inputs(task) if k not in inputs]:
        sentences.append(f"The fit does not use {' or '.join(ignored)}.")
    return one_line(" ".join(sentences))
