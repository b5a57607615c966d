"""Labelled, weighted points: what their columns and classes are called, and which are in use."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from string import ascii_uppercase

import numpy as np
from numpy.typing import ArrayLike

from marginlab.solvers.arrays import Floats, Indices, Mask
from marginlab.solvers.model import Task

Name = str | None  # the user's own word, or None where the data gave none
SIGNS = (-1, 1)  # of class 0 and class 1, as solvers and files have them


@dataclass(frozen=True)
class Roles:
    """Which columns are plotted, and which are fitted. A regression predicts what is plotted up."""

    across: int = 0
    up: int | None = 1  # None plots the label upwards, and f as a curve
    inputs: tuple[int, ...] | None = None  # None: those that are plotted

    @property
    def plotted(self) -> tuple[int, ...]:
        return (self.across,) if self.up is None else (self.across, self.up)

    def plotted_inputs(self, task: Task) -> tuple[int, ...]:
        """The inputs of a fit that the picture can show whole."""
        return self.plotted[:1] if task == "regress" else self.plotted

    def inputs_for(self, task: Task) -> tuple[int, ...]:
        chosen = (each for each in self.inputs or () if task == "classify" or each != self.up)
        return tuple(chosen) or self.plotted_inputs(task)

    def is_slice(self, task: Task) -> bool:
        """Whether the fit's inputs are other than the picture's."""
        return self.inputs_for(task) != self.plotted_inputs(task)


@dataclass(frozen=True, eq=False)
class Dataset:
    """Immutable: each edit gives a new one, with the same names.

    Regression ignores the labels but keeps them, so a change of task loses none.
    """

    values: Floats = field(default_factory=lambda: np.empty((0, 2)))  # (n, d)
    labels: Indices = field(default_factory=lambda: np.empty(0, np.intp))  # (n,), into classes
    weights: Floats = field(default_factory=lambda: np.empty(0))  # (n,)
    columns: tuple[Name, ...] = (None, None)  # d of them
    classes: tuple[Name, ...] = (None, None)
    label_column: Name = None
    dated: tuple[int, ...] = ()  # the columns that hold dates, as days since 1970-01-01
    roles: Roles = field(default_factory=Roles)

    def __post_init__(self) -> None:
        for array in self._arrays:
            array.flags.writeable = False

    @staticmethod
    def of(values: ArrayLike, labels: ArrayLike = 1, weights: ArrayLike = 1.0) -> "Dataset":
        """Unnamed points from copies of the arguments. One label or weight serves for all."""
        table = np.array(values, dtype=np.float64, ndmin=2)
        n, d = table.shape
        indices = np.full(n, labels, dtype=np.intp)
        if (indices < 0).any():
            raise ValueError("Labels count the classes from 0. For ±1, use Dataset.from_signs.")
        classes = (None,) * (indices.max(initial=1) + 1)
        each, roles = np.full(n, weights, dtype=np.float64), Roles(up=1 if d > 1 else None)
        return Dataset(table, indices, each, (None,) * d, classes, roles=roles)

    @staticmethod
    def from_signs(values: ArrayLike, signs: ArrayLike) -> "Dataset":
        """Like `of`, for two classes that are given as ±1."""
        return Dataset.of(values, np.asarray(signs) > 0)

    def __len__(self) -> int:
        return len(self.values)

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Dataset)
            and self._names == other._names
            and all(map(np.array_equal, self._arrays, other._arrays))
        )

    @property
    def _arrays(self) -> tuple[Floats, Indices, Floats]:
        return self.values, self.labels, self.weights

    @property
    def _names(self) -> tuple[tuple[Name, ...], tuple[Name, ...], Name, tuple[int, ...], Roles]:
        return self.columns, self.classes, self.label_column, self.dated, self.roles

    @property
    def titles(self) -> tuple[str, ...]:
        """The columns' names, with x and y, or x1, x2, …, where the data gave none."""
        d = len(self.columns)
        usual = ["x", "y"] if d == 2 else [f"x{k + 1}" for k in range(d)]
        return tuple(name or other for name, other in zip(self.columns, usual, strict=True))

    @property
    def class_titles(self) -> tuple[str, ...]:
        """The classes' names, with −1 and +1, or A, B, C, …, where the data gave none."""
        count = len(self.classes)
        letters = [*ascii_uppercase, *map(str, range(count))]
        usual = letters if self.is_multiclass else ["−1", "+1"]
        spare = (each for each in letters[count:] if each not in self.classes)
        return tuple(
            name or (next(spare, other) if other in self.classes and count > 2 else other)
            for name, other in zip(self.classes, usual, strict=False)
        )

    @property
    def signs(self) -> Floats:
        """The labels of two classes as ±1, (n,)."""
        return np.array(SIGNS, dtype=np.float64)[self.labels]

    @property
    def is_weighted(self) -> bool:
        return bool((self.weights != 1).any())

    @property
    def is_multiclass(self) -> bool:
        return len(self.classes) > 2

    @cached_property
    def plane(self) -> Floats:
        """Where the points are plotted, (n, 2). Upwards, labels run evenly from −1 to 1."""
        across, up = self.roles.across, self.roles.up
        if (across, up, self.values.shape[1]) == (0, 1, 2):
            return self.values
        heights = (
            2 * self.labels / (len(self.classes) - 1) - 1 if up is None else self.values[:, up]
        )
        plane = np.column_stack([self.values[:, across], heights])
        plane.flags.writeable = False
        return plane

    def problem(self, task: Task) -> tuple[Floats, Floats]:
        """The inputs X and targets y of a fit. y is ±1 for two classes, and 0, 1, … for more."""
        columns = self.roles.inputs_for(task)
        is_whole = columns == tuple(range(self.values.shape[1]))
        X = self.values if is_whole else self.values.take(columns, axis=1)
        if task == "regress":
            return X, self.plane[:, 1]
        return X, self.labels.astype(np.float64) if self.is_multiclass else self.signs

    def named_like(self, other: "Dataset") -> "Dataset":
        return Dataset(self.values, self.labels, self.weights, *other._names)

    def unnamed(self) -> "Dataset":
        columns, classes = (None,) * len(self.columns), (None,) * len(self.classes)
        return Dataset(self.values, self.labels, self.weights, columns, classes, roles=self.roles)

    def joined(self, other: "Dataset") -> "Dataset":
        """With the other's points after its own. They must mean the same columns and classes."""
        values = np.vstack([self.values, other.values])
        labels, weights = np.r_[self.labels, other.labels], np.r_[self.weights, other.weights]
        return Dataset(values, labels, weights, *self._names)._with_every_class()

    def only(self, which: Indices | Mask) -> "Dataset":
        return Dataset(self.values[which], self.labels[which], self.weights[which], *self._names)

    def without(self, which: Indices | Mask) -> "Dataset":
        return self.only(np.delete(np.arange(len(self)), which))

    def emptied(self) -> "Dataset":
        return self.only(np.empty(0, np.intp))

    def moved(self, which: Indices, to: ArrayLike) -> "Dataset":
        """With new values, (len(which), d), for some of the points."""
        values = self.values.copy()
        values[which] = to
        return replace(self, values=values)

    def placed(self, which: Indices, xy: ArrayLike) -> "Dataset":
        """With some of the points at new places in the plane. Their other columns stay."""
        rows, plotted = self.values[which], self.roles.plotted
        rows[:, plotted] = np.reshape(xy, (-1, 2))[:, : len(plotted)]
        return self.moved(which, rows)

    def typical_row(self, given: Mapping[int, float]) -> Floats:
        """The given values of some columns, and the medians of the others, (d,)."""
        row = np.median(self.values, axis=0) if len(self) else np.zeros(len(self.columns))
        for column in set(given) & set(range(len(row))):
            row[column] = given[column]
        return row

    def added(self, xy: ArrayLike, labels: ArrayLike, rest: Mapping[int, float]) -> "Dataset":
        """With new points at these places in the plane, and the `typical_row` elsewhere."""
        places = np.reshape(xy, (-1, 2))
        new = Dataset.of(np.tile(self.typical_row(rest), (len(places), 1)), labels)
        return self.joined(new.named_like(self).placed(np.arange(len(places)), places))

    def reweighted(self, which: Indices, weights: ArrayLike) -> "Dataset":
        changed = self.weights.copy()
        changed[which] = weights
        return replace(self, weights=changed)

    def relabelled(self, which: Indices, labels: ArrayLike) -> "Dataset":
        changed = self.labels.copy()
        changed[which] = labels
        return replace(self, labels=changed)._with_every_class()

    def _with_every_class(self) -> "Dataset":
        """A label beyond the last class makes a new one."""
        missing = int(self.labels.max(initial=0)) + 1 - len(self.classes)
        return replace(self, classes=self.classes + (None,) * missing) if missing > 0 else self
