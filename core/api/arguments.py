"""What a caller gives as X, y and weights, checked and turned into the solvers' arrays."""

import warnings
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from marginlab import options
from marginlab.dataset import SIGNS, Dataset, Name, Roles
from marginlab.document import Document
from marginlab.solvers.arrays import Floats
from marginlab.solvers.bounds.settings import BoundSettings
from marginlab.solvers.fit import METHODS
from marginlab.solvers.model import Model

Labels = NDArray[Any]


@dataclass(frozen=True, eq=False)
class Arguments:
    """Its arrays are copies, so that the caller's later changes cannot reach a fit."""

    X: Floats  # (n, d)
    y: Floats  # as `Dataset.problem` gives it
    weights: Floats | None
    classes: Labels | None  # the caller's labels, sorted; None for a regression
    columns: tuple[str, ...] | None  # of a DataFrame
    y_name: Name
    model: Model
    bounds: BoundSettings

    @staticmethod
    def of(X: object, y: object, weights: object, keywords: Mapping[str, object]) -> "Arguments":
        model = options.model_from(keywords)
        refuse(keywords, (*options.model_options(), *options.BOUND_OPTIONS, "class_weight"))
        is_labelled = METHODS[model.method].labelled
        if y is None and is_labelled:
            raise ValueError(f"{model.method} needs y: only one-class learns without it")
        points = _points("X", X, may_be_flat=model.task == "regress")
        classes, n = None, len(points)
        if model.task == "regress":
            targets = _counted("y", vector("y", y), n)
        else:
            labels = _counted("y", _labels("y", y), n) if is_labelled else np.ones(n)
            classes = _classes_of(labels)
            targets = _coded("y", labels, classes)
        if (class_weight := keywords.get("class_weight")) is not None:
            if classes is None or not is_labelled:
                raise ValueError("class_weight needs classes: give each point its own, as weights")
            by_class = options.class_weights_from(class_weight, classes.tolist())
            model = replace(model, class_weights=by_class)
        return Arguments(
            points,
            targets,
            None if weights is None else _weights(weights, n),
            classes,
            _column_names(X),
            name if isinstance(name := getattr(y, "name", None), str) else None,
            model,
            options.bounds_from(keywords),
        )

    @property
    def is_multiclass(self) -> bool:
        return self.classes is not None and len(self.classes) > 2

    def like_X(self, name: str, Z: Any, *, needs_names: bool = False) -> Floats:
        """Other points with X's columns, which a DataFrame may have in any order, among others."""
        if self.columns and (given := _column_names(Z)) and given != self.columns:
            if not (missing := [each for each in self.columns if each not in given]):
                Z = Z[list(self.columns)]
            elif needs_names:
                raise ValueError(f"{name} has no column {missing[0]!r}, which X had")
            else:
                advice = "so its columns are taken in their order"
                warnings.warn(f"{name} has no column {missing[0]!r}, {advice}", stacklevel=3)
        width = self.X.shape[1]
        points = _points(name, Z, may_be_flat=width == 1)
        if len(points) and points.shape[1] != width:
            raise ValueError(f"{name} must have {width} columns like X, not {points.shape[1]}")
        return points.reshape(-1, width)

    def like_y(self, name: str, y: object, n: int) -> Floats:
        if self.classes is None:
            return _counted(name, vector(name, y), n)
        if y is None and not METHODS[self.model.method].labelled:
            return np.ones(n)
        return _coded(name, _counted(name, _labels(name, y), n), self.classes)

    @property
    def document(self) -> Document:
        """The same points and model for the window, with every column an input."""
        width, weights = self.X.shape[1], 1.0 if self.weights is None else self.weights
        columns: tuple[Name, ...] = self.columns or (None,) * width
        if self.classes is None:
            points = Dataset.of(np.column_stack([self.X, self.y]), weights=weights)
            roles = Roles(0, width, tuple(range(width)) if width > 1 else None)
            points = replace(points, columns=(*columns, self.y_name), roles=roles)
        else:
            points = Dataset.of(self.X, self.y if self.is_multiclass else self.y > 0, weights)
            roles = replace(points.roles, inputs=tuple(range(width)) if width > 2 else None)
            names = [None] * 2 if _are_signs(self.classes) else [*map(str, self.classes), None]
            classes = tuple(names[: len(points.classes)])
            points = replace(
                points, columns=columns, classes=classes, label_column=self.y_name, roles=roles
            )
        return Document(points, model=self.model, bounds=self.bounds)


def refuse(keywords: Iterable[str], known: Collection[str]) -> None:
    for name in keywords:
        if name not in known:
            raise ValueError(f"there is no keyword {name!r}: use {', '.join(known)}")


def vector(name: str, values: object) -> Floats:
    return _flat(name, _numbers(name, values))


def _numbers(name: str, values: Any) -> Floats:
    try:
        given = np.asarray(values)
        if given.dtype.kind not in "biufO" or np.ma.is_masked(values):
            raise TypeError
        numbers = given.astype(np.float64, order="C")
    except (TypeError, ValueError, OverflowError):
        for column in _column_names(values) or ():
            if np.ndim(values[column]) == 1:
                _numbers(f"the column {column!r} of {name}", values[column])
        raise ValueError(f"{name} must be a rectangular array of real numbers") from None
    if not np.isfinite(numbers).all():
        row = int(np.argwhere(~np.isfinite(np.atleast_1d(numbers)))[0, 0])
        raise ValueError(f"{name} has a missing or infinite value in row {row}")
    return numbers


def _points(name: str, values: object, may_be_flat: bool) -> Floats:
    numbers = _numbers(name, values)
    if numbers.ndim == 1 and (may_be_flat or not len(numbers)):
        return numbers[:, None]
    if numbers.ndim != 2 or not numbers.shape[1]:
        raise ValueError(
            f"{name} must have one row a point and at least one column, not the shape "
            f"{numbers.shape}"
        )
    return numbers


def _column_names(table: object) -> tuple[str, ...] | None:
    names = tuple(getattr(table, "columns", ()))
    return names if names and all(isinstance(each, str) for each in names) else None


def _flat(name: str, values: Labels) -> Labels:
    if values.ndim != 1:
        raise ValueError(f"{name} must have one dimension, not the shape {values.shape}")
    return values


def _counted(name: str, values: Labels, n: int) -> Labels:
    if len(values) != n:
        raise ValueError(f"{name} has {len(values)} values for {n} points")
    return values


def _labels(name: str, values: object) -> Labels:
    """Words, or else numbers in their own type."""
    labels = _flat(name, np.asarray(values))
    if labels.dtype.kind in "US":
        return labels
    if labels.dtype.kind == "O" and any(is_word := [isinstance(each, str) for each in labels]):
        if not all(is_word):
            row = is_word.index(False)
            raise ValueError(
                f"{name} has {labels[row]!r} in row {row}, among labels that are words"
            )
        return labels
    numbers = _numbers(name, values)
    if len(fractions := numbers[numbers != np.rint(numbers)]):
        raise ValueError(
            f"{name} has {fractions[0]:g}, which is not a label. For a regression choose a method "
            "such as ridge or svr, and for classes give whole numbers or words"
        )
    return numbers if labels.dtype.kind == "O" else labels


def _are_signs(labels: Labels) -> bool:
    return labels.dtype.kind in "if" and bool((np.abs(labels) == 1).all())


def _classes_of(labels: Labels) -> Labels:
    return np.array(SIGNS) if _are_signs(labels) else np.unique(labels)


def _coded(name: str, labels: Labels, classes: Labels) -> Floats:
    if _are_signs(classes) and _are_signs(labels):
        return labels.astype(np.float64)
    places = {label: place for place, label in enumerate(classes.tolist())}
    try:
        indices = np.array([places[label] for label in labels.tolist()], dtype=np.float64)
    except KeyError as unknown:
        raise ValueError(f"{name} has the label {unknown}, which y did not have") from None
    return indices if len(classes) > 2 else 2 * indices - 1


def _weights(given: object, n: int) -> Floats:
    weights = _counted("weights", vector("weights", given), n)
    for row in np.flatnonzero(weights <= 0):
        raise ValueError(f"weights must be above 0, and row {row} has {weights[row]:g}")
    return weights
