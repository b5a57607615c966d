"""What a fit says of some points, in the data's own words."""

from collections.abc import Sequence

import numpy as np

from marginlab.dataset import SIGNS, Dataset
from marginlab.evaluation import predicted, values_at
from marginlab.files.unlabelled import Unlabelled
from marginlab.files.writing import Cell, distinct
from marginlab.solvers.arrays import Floats, Mask, Progress, unwatched
from marginlab.solvers.multiclass import Fitted, Multiclass, Part

Columns = dict[str, Sequence[Cell]]

MOST_SHOWN = 20_000


def class_names(points: Dataset, fit: Fitted) -> list[str]:
    """By index. Two classes with no names are -1 and 1, as are one-class's outside and inside."""
    if isinstance(fit, Multiclass):
        return list(points.class_titles)
    names = points.classes if fit.method.labelled else (None, None)
    return [name or str(sign) for name, sign in zip(names, SIGNS, strict=False)]


def part_title(part: Part, names: Sequence[str]) -> str:
    """Its f is above 0 for the class that is named first."""
    positive = names[part.positive]
    return positive if part.negative is None else f"{positive} against {names[part.negative]}"


def predictions(points: Dataset, fit: Fitted, values: Floats) -> list[Cell]:
    """A class's name, or a regression's f, for each row of `values`."""
    if fit.model.task == "regress":
        return list((values + 0.0).tolist())
    names = class_names(points, fit)
    return [names[index] for index in predicted(fit, values).tolist()]


def value_columns(points: Dataset, fit: Fitted, values: Floats) -> Columns:
    """f, or with three or more classes each of the functions."""
    if not isinstance(fit, Multiclass):
        return {"f": (values + 0.0).tolist()}
    titles = distinct([f"f: {part_title(part, points.class_titles)}" for part in fit.parts])
    return dict(zip(titles, (values.T + 0.0).tolist(), strict=True))


def inputs_of(new: Unlabelled, points: Dataset, fit: Fitted) -> tuple[Floats, Mask]:
    """The inputs of the rows that have them all, and which rows those are."""
    X = new.values[:, points.roles.inputs_for(fit.model.task)]
    complete: Mask = np.isnan(X).sum(axis=1) == 0
    return X[complete], complete


def as_points(
    new: Unlabelled, points: Dataset, fit: Fitted, progress: Progress = unwatched
) -> Dataset:
    """Those that can be plotted, each with its predicted class, or at the height of its f."""
    X, complete = inputs_of(new, points, fit)
    rows, values = new.values[complete][:MOST_SHOWN], values_at(fit, X[:MOST_SHOWN], progress)
    is_regression = fit.model.task == "regress"
    if is_regression and points.roles.up is not None:
        rows[:, points.roles.up] = values
    found = Dataset.of(rows, 1 if is_regression else predicted(fit, values)).named_like(points)
    return found.only(np.flatnonzero(np.isfinite(found.plane).all(axis=1)))


def prediction_table(
    new: Unlabelled, points: Dataset, fit: Fitted, progress: Progress = unwatched
) -> tuple[list[str], list[Sequence[Cell]]]:
    """The file's own rows, with f and the prediction. Those are empty where an input is missing."""
    X, complete = inputs_of(new, points, fit)
    values = values_at(fit, X, progress)
    added = value_columns(points, fit, values) | {"prediction": predictions(points, fit, values)}
    cells = np.full((len(added), len(complete)), None)
    cells[:, complete] = np.array([*added.values()], dtype=object)
    rows = zip(*new.columns, *cells.tolist(), strict=True)
    return [*new.header, *distinct([*added], new.header)], list(rows)
